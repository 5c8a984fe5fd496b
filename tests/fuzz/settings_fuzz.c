/* settings_fuzz.c: any text is read as settings or refused. */
#include "engine/compare/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Source source;
    Settings settings;
    Error error;
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (content.bytes && source_decode(&arena, "fuzz", content, &source, &error))
        (void)settings_parse(&arena, &source, &settings, &error);
    arena_release(&arena);
    return 0;
}
