/* capture_fuzz.c: any manifest is read or refused, and any command line splits into words. */
#include "engine/project/capture/compilation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Buffer out = {0};
    Manifest manifest = {0};
    Error error;
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (manifest_parse(&arena, "fuzz", content, &manifest, &error))
        manifest_write(&manifest, &out);
    Compilation unit = {.directory = TEXT("/build"), .source = TEXT("/a.c")};
    words_split(&arena, content, &unit.arguments);
    TextVector flags =
        flags_keep(&arena, &unit, size % 2 ? COMPILER_GCC : COMPILER_NVCC, &manifest);
    flags_drop_rejected(&arena, &flags, content, &(TextVector){0});
    buffer_release(&out);
    arena_release(&arena);
    return 0;
}
