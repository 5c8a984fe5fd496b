/* output.c: telling an earlier report from the user's files. */
#include "report/site/output.h"

#include "engine/base/files.h"
#include "report/paths.h"

#define LIST_NAME "irlens-files.txt"

static bool read_inside(Arena *arena, const char *folder, const char *name, Text *content,
                        Error *error) {
    const Text path = path_join(arena, text_of(folder), text_of(name));
    *content = TEXT("");
    if (!file_is_regular(path.bytes))
        return true;
    return file_read(arena, path.bytes, content, error);
}

/* Anybody may have edited the list, so only paths that a report can have count. */
static void claim_listed(Destination *output, Text list) {
    for (Text path; text_split(&list, '\n', &path);) {
        path = text_trim(path);
        if (!page_path_is_possible(path))
            continue;
        destination_claim(output, path);
        destination_claim(output, TEXT(LIST_NAME));
    }
}

bool output_start(Destination *output, const Overwriting *overwriting, const char *folder,
                  Error *error) {
    destination_start(output, overwriting, folder);
    SCOPED(arena_release) Arena scratch = {0};
    Text list;
    if (!read_inside(&scratch, folder, LIST_NAME, &list, error))
        return false;
    claim_listed(output, list);
    if (list.length)
        return true;
    /* A report that was copied without its list is still known by its index. */
    Text index;
    if (!read_inside(&scratch, folder, PAGE_INDEX, &index, error))
        return false;
    if (text_contains(index, "name=\"generator\" content=\"irlens\""))
        destination_claim_by_name(output, page_path_is_possible);
    return true;
}

bool output_check(Destination *output, Error *error) {
    for (const char *const *path = page_fixed_paths; *path; path++)
        if (!destination_check(output, text_of(*path), error))
            return false;
    return destination_check(output, TEXT(LIST_NAME), error);
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool output_finish(Destination *output, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const TextVector *added = destination_paths(output);
    TextVector paths = {0};
    for (uint32_t i = 0; i < added->count; i++)
        VECTOR_PUSH(&scratch, &paths, added->items[i]);
    /* Sorted, the list does not depend on which thread came first. */
    VECTOR_SORT(&paths, compare_paths);
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < paths.count; i++)
        buffer_format(&list, "%.*s\n", TEXT_FORMAT(paths.items[i]));
    if (!destination_add(output, TEXT(LIST_NAME), buffer_text(&list), error))
        return false;
    return destination_finish(output, LIST_NAME, error);
}
