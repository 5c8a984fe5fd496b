/* elf_fuzz.c: any ELF file or archive is refused by its name, or else all of it is listed. */
#include <stdlib.h>

#include "engine/formats/binary/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED(arena_release) Arena arena = {0};
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (!elf_is_binary(content))
        return -1; /* not worth keeping */
    Unit unit;
    Error error;
    if (!unit_read(&arena, "fuzz.o", content, &unit, &error)) {
        if (strcmp(error.file, "fuzz.o") != 0)
            abort();
        return 0;
    }
    for (uint32_t item = 0; item < unit.item_count; item++) {
        Listing listing;
        if (!unit.reader->list(&arena, &unit, item, &listing, &(Metrics){0}, &error))
            abort();
    }
    return 0;
}
