/* struct_sizes.h: the sizes of the project's structs and classes that one module knows of. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/base/error.h"
#include "engine/base/vector.h"

typedef struct {
    Text name;
    uint64_t bytes;
} StructSize;

typedef VECTOR(StructSize) StructSizeList;

/* The kind of stored blob that holds a module's list. */
#define STRUCT_SIZES "struct-sizes"

void struct_sizes_pack(const StructSizeList *sizes, Buffer *out);
bool struct_sizes_unpack(Arena *arena, Text blob, StructSizeList *sizes,
                         Error *error); /* borrows */
