/* dialect.h: PTX's instructions, virtual registers and metrics. */
#pragma once

#include "engine/formats/assembly/body.h"

extern const Dialect ptx_dialect;

/* What the opcode of a load or a store says. */
typedef struct {
    Text space, type;
    unsigned lanes;
    bool is_generic; /* it names no space, and counts as global */
} PtxAccess;

PtxAccess ptx_read_access(Text opcode);
uint64_t ptx_type_bytes(Text type);
