/* paths.c: the path functions of files.h. */
#include <limits.h>
#include <stdlib.h>

#include "engine/base/files.h"

Text path_base_name(Text path) {
    const size_t slash = text_find_last(path, '/');
    return slash == TEXT_NOT_FOUND ? path : text_from(path, slash + 1);
}

Text path_folder(Text path) {
    const size_t slash = text_find_last(path, '/');
    if (slash == TEXT_NOT_FOUND)
        return TEXT(".");
    return text_slice(path, 0, GREATER(slash, 1)); /* the root keeps its slash */
}

Text path_extension(Text path) {
    const Text name = path_base_name(path);
    const size_t dot = text_find_last(name, '.');
    return dot == TEXT_NOT_FOUND ? TEXT("") : text_from(name, dot + 1);
}

Text path_without_gzip(Text path) {
    if (!text_is_ignoring_case(path_extension(path), "gz"))
        return path;
    return text_slice(path, 0, path.length - strlen(".gz"));
}

Text path_join(Arena *arena, Text folder, Text name) {
    if (!folder.length || text_starts_with(name, "/"))
        return arena_copy_text(arena, name);
    return arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(folder),
                        text_ends_with(folder, "/") ? "" : "/", TEXT_FORMAT(name));
}

Text path_normalize(Arena *arena, Text path) {
    char *bytes = arena_allocate(arena, path.length + 2);
    const bool is_absolute = text_starts_with(path, "/");
    const size_t root_length = is_absolute ? 1 : 0;
    size_t length = root_length;
    bytes[0] = '/';
    for (Text component; text_split(&path, '/', &component);) {
        if (!component.length || text_is(component, "."))
            continue;
        if (text_is(component, "..")) {
            /* It cancels the name before it. At the start of a relative path it has to stay. */
            const Text last = path_base_name((Text){bytes, length});
            if (last.length && !text_is(last, "..")) {
                length -= last.length;
                if (length > root_length)
                    length--;
                continue;
            }
            if (is_absolute)
                continue;
        }
        if (length > root_length)
            bytes[length++] = '/';
        memcpy(bytes + length, component.bytes, component.length);
        length += component.length;
    }
    if (!length)
        bytes[length++] = '.';
    bytes[length] = 0;
    return (Text){bytes, length};
}

Text path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        return (Text){0};
    return arena_copy_text(arena, text_of(resolved));
}

bool path_is_within(Text path, Text folder) {
    if (!text_equal(text_slice(path, 0, folder.length), folder))
        return false;
    return path.length == folder.length || path.bytes[folder.length] == '/' || text_is(folder, "/");
}

bool path_stays_inside(Text path) {
    if (!path.length || path.bytes[0] == '/' || memchr(path.bytes, 0, path.length))
        return false;
    for (Text component; text_split(&path, '/', &component);)
        if (text_is(component, ".."))
            return false;
    return true;
}
