/* struct_sizes.c: the list, packed. */
#include "engine/model/struct_sizes.h"

#include "engine/model/run_packing.h"

void struct_sizes_pack(const StructSizeList *sizes, Buffer *out) {
    for (uint32_t i = 0; i < sizes->count; i++) {
        pack_text(out, sizes->items[i].name);
        pack_unsigned(out, sizes->items[i].bytes);
    }
}

bool struct_sizes_unpack(Arena *arena, Text blob, StructSizeList *sizes, Error *error) {
    Unpacker unpacker = {.rest = blob};
    while (unpacker.rest.length) {
        StructSize size = {.name = unpack_text(&unpacker)};
        size.bytes = unpack_unsigned(&unpacker);
        VECTOR_PUSH(arena, sizes, size);
    }
    return unpack_end(&unpacker, "list of structs", error);
}
