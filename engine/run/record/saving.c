/* saving.c: the new data is written first, then the inputs file, and last the old data goes. */
#include "engine/run/record/saving.h"

#include <unistd.h>

#include "engine/base/destination.h"
#include "engine/base/files.h"
#include "engine/run/record/data_files.h"

Text recording_data_folder(Arena *arena, const char *path) {
    Text name = path_base_name(text_of(path));
    if (text_ends_with(name, ".json"))
        name.length -= strlen(".json");
    return arena_format(arena, "%.*s.data", TEXT_FORMAT(name));
}

bool recording_may_join(Text content) {
    SCOPED(arena_release) Arena scratch = {0};
    Source source;
    CaseFile file;
    Error ignored;
    if (!source_decode(&scratch, "", content, &source, &ignored))
        return false;
    return !text_trim(source.text).length || cases_read(&scratch, &source, NULL, &file, &ignored);
}

static bool write_data(Text folder, const CasePairList *data, uint64_t *bytes, Error *error) {
    if (data->count == 0)
        return true;
    SCOPED(destination_release) Destination destination = {0};
    destination_start(&destination, &(Overwriting){0}, folder.bytes);
    destination_claim_by_name(&destination, data_file_is_named);
    if (!destination_open(&destination, error))
        return false;
    for (uint32_t i = 0; i < data->count; i++) {
        if (!destination_add(&destination, path_base_name(data->items[i].name),
                             data->items[i].value, error))
            return false;
        *bytes += data->items[i].value.length;
    }
    return destination_finish(&destination, NULL, error);
}

static Interner list_named(Arena *arena, const CaseFile *file) {
    Interner paths = {0};
    for (uint32_t i = 0; i < file->cases.count; i++)
        data_files_list(arena, &file->cases.items[i], &paths);
    return paths;
}

static void remove_unnamed(Arena *arena, const char *path, const Source *old,
                           const CaseFile *merged) {
    CaseFile before;
    Error ignored;
    if (!cases_read(arena, old, NULL, &before, &ignored))
        return;
    for (uint32_t i = 0; i < merged->cases.count; i++)
        if (merged->cases.items[i].mistake.length) /* it is not known what that one names */
            return;
    const Text own_folder = recording_data_folder(arena, path);
    const Interner was = list_named(arena, &before), is = list_named(arena, merged);
    for (uint32_t i = 0; i < was.texts.count; i++) {
        const Text named = was.texts.items[i];
        if (interner_find(&is, named) == TABLE_NONE && text_equal(path_folder(named), own_folder) &&
            data_file_is_named(path_base_name(named)))
            unlink(path_join(arena, path_folder(text_of(path)), named).bytes);
    }
}

bool recording_save(Arena *arena, const char *path, Recording *recording, uint64_t *bytes,
                    Error *error) {
    Text content = TEXT("");
    if (file_is_regular(path) && !file_read(arena, path, &content, error))
        return false;
    Source old = {0};
    if (recording_may_join(content) && !source_decode(arena, path, content, &old, error))
        return false;
    const bool has_old = text_trim(old.text).length > 0;
    if (!cases_merge(arena, has_old ? &old : NULL, &recording->file, error))
        return false;
    SCOPED(buffer_release) Buffer json = {0};
    cases_write(&recording->file, &json);
    *bytes = json.length;
    const Text folder =
        path_join(arena, path_folder(text_of(path)), recording_data_folder(arena, path));
    if (!write_data(folder, &recording->data, bytes, error) ||
        !file_replace(path, buffer_text(&json), error))
        return false;
    if (has_old)
        remove_unnamed(arena, path, &old, &recording->file);
    return true;
}
