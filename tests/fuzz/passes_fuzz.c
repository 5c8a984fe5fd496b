/* passes_fuzz.c: any text is refused, or gives a history that comes back from its blob, and whose
 * versions can all be rebuilt and tried. */
#include <stdlib.h>

#include "engine/passes/reader.h"
#include "engine/passes/versions.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    PassHistory history;
    Error error;
    if (!pass_dump_read(&arena, "fuzz.txt",
                        arena_copy_text(&arena, (Text){(const char *)data, size}), &history,
                        &error))
        return 0;
    pass_history_pack(&history, &packed);
    if (!pass_history_unpack(&arena, buffer_text(&packed), &history, &error))
        abort();
    const Definitions definitions = definitions_gather(&arena, &history);
    for (uint32_t i = 0; i < history.functions.count; i++) {
        SCOPED(version_cursor_release)
        VersionCursor cursor = {.function = &history.functions.items[i]};
        ListedVersion listed;
        while (version_cursor_next(&cursor))
            version_list(&arena, &definitions, cursor.function, cursor.version,
                         buffer_text(&cursor.text), &listed, &error);
        if (cursor.next != cursor.function->versions.count)
            abort();
    }
    SCOPED(buffer_release) Buffer module = {0};
    versions_add_module(&history, &definitions, history.steps.count / 2, &module);
    return 0;
}
