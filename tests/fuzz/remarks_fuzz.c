/* remarks_fuzz.c: any text is read as remarks or refused, what was read survives packing, and any
 * bytes are safe to unpack. */
#include <stdlib.h>

#include "engine/formats/remarks/remarks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Source source;
    RemarkList remarks, restored;
    Error error;
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    const Text halves[] = {text_from(content, size / 4), text_slice(content, 0, size / 4)};
    (void)remarks_unpack(&arena, halves, &restored, &error);
    if (source_decode(&arena, "fuzz", content, &source, &error) &&
        remarks_read(&arena, &source, &remarks, &error)) {
        Buffer parts[REMARKS_PART_COUNT] = {0};
        remarks_pack(remarks, parts);
        const Text packed[] = {buffer_finish(&parts[0], &arena), buffer_finish(&parts[1], &arena)};
        if (!remarks_unpack(&arena, packed, &restored, &error) || restored.count != remarks.count)
            abort();
    }
    arena_release(&arena);
    return 0;
}
