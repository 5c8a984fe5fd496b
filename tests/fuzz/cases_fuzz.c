/* cases_fuzz.c: any inputs file is read or refused, and what was read can be written. */
#include "engine/model/cases/cases.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Buffer out = {0};
    Source source;
    CaseFile file;
    Error error;
    const Text content = arena_copy_text(&arena, (Text){(const char *)data, size});
    if (content.bytes && source_decode(&arena, "fuzz", content, &source, &error) &&
        cases_merge(&arena, &source, &(CaseFile){0}, &error) &&
        cases_read(&arena, &source, NULL, &file, &error))
        for (uint32_t i = 0; i < file.cases.count; i++)
            if (!file.cases.items[i].mistake.length)
                cases_write(&(CaseFile){.cases = {&file.cases.items[i], 1}}, &out);
    buffer_release(&out);
    arena_release(&arena);
    return 0;
}
