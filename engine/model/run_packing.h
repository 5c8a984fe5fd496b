/* run_packing.h: the pieces that packed runs and traces share. */
#pragma once

#include "engine/base/packing.h"
#include "engine/model/run.h"

void function_name_pack(FunctionName name, Buffer *out);
FunctionName function_name_unpack(Unpacker *unpacker);
/* A number below limit; anything else fails. */
uint64_t unpack_below(Unpacker *unpacker, uint64_t limit);
/* Whether the blob was sound and is used up; if not, error says that a stored `what` is damaged. */
bool unpack_end(const Unpacker *unpacker, const char *what, Error *error);
