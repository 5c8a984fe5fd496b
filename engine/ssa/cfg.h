/* cfg.h: a function's blocks and edges, whatever its format. */
#pragma once

#include "engine/model/handles.h"

typedef struct {
    uint32_t (*block_count)(const void *function);
    /* In the format's own order; duplicates stay. */
    BlockSpan (*successors)(const void *function, BlockId block);
    /* As `analyze` prints it: no sigil or quotes, and a number for an unnamed block. */
    Text (*block_name)(const void *function, BlockId block);
} CfgOps;

typedef struct {
    const CfgOps *ops;
    const void *function;
} Cfg;
