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
    return slash == TEXT_NOT_FOUND ? TEXT(".") : text_slice(path, 0, slash ? slash : 1);
}

Text path_extension(Text path) {
    const Text name = path_base_name(path);
    const size_t dot = text_find_last(name, '.');
    return dot == TEXT_NOT_FOUND ? TEXT("") : text_from(name, dot + 1);
}

Text path_without_gzip(Text path) {
    return text_is_ignoring_case(path_extension(path), "gz") ? text_slice(path, 0, path.length - 3)
                                                             : path;
}

Text path_join(Arena *arena, Text folder, Text name) {
    if (!folder.length || text_starts_with(name, "/"))
        return arena_copy_text(arena, name);
    return arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(folder),
                        text_ends_with(folder, "/") ? "" : "/", TEXT_FORMAT(name));
}

Text path_normalize(Arena *arena, Text path) {
    char *bytes = arena_allocate(arena, path.length + 2);
    if (!bytes)
        return (Text){0};
    const size_t root = text_starts_with(path, "/");
    size_t length = root;
    bytes[0] = '/';
    for (Text step; text_split(&path, '/', &step);) {
        const Text last = path_base_name((Text){bytes, length});
        if (text_is(step, "..") && last.length && !text_is(last, "..")) {
            length -= last.length;
            length -= length > root;
        } else if (step.length && !text_is(step, ".") && !(root && text_is(step, ".."))) {
            if (length > root)
                bytes[length++] = '/';
            memcpy(bytes + length, step.bytes, step.length);
            length += step.length;
        }
    }
    if (!length)
        bytes[length++] = '.';
    bytes[length] = 0;
    return (Text){bytes, length};
}

Text path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_copy_text(arena, text_of(resolved)) : (Text){0};
}

bool path_stays_inside(Text path) {
    if (!path.length || path.bytes[0] == '/' || memchr(path.bytes, 0, path.length))
        return false;
    for (Text step; text_split(&path, '/', &step);)
        if (text_is(step, ".."))
            return false;
    return true;
}
