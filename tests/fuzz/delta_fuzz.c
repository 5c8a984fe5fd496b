/* delta_fuzz.c: any bytes are safe to apply as a delta, and any two texts restore. */
#include <stdlib.h>

#include "engine/store/delta.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text input = {(const char *)data, size};
    const Text base = text_slice(input, 0, size / 2);
    const Text rest = text_from(input, size / 2);
    Buffer delta = {0};
    Buffer restored = {0};
    (void)delta_apply(base, rest, size, &restored);
    restored.length = 0;
    delta_make(base, rest, &delta);
    if (!delta_apply(base, buffer_text(&delta), rest.length, &restored) ||
        !text_equal(buffer_text(&restored), rest))
        abort();
    buffer_release(&delta);
    buffer_release(&restored);
    return 0;
}
