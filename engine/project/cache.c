/* cache.c: it is where the XDG specification puts caches. */
#include "engine/project/cache.h"

#include <stdlib.h>

#include "engine/base/files.h"

bool cache_folder_open(Arena *arena, Text *cache, Error *error) {
    Text folder = text_of(getenv("XDG_CACHE_HOME"));
    const Text home = text_of(getenv("HOME"));
    if (!text_starts_with(folder, "/")) {
        if (!home.length)
            return error_set(error, "there is no folder to build in; set XDG_CACHE_HOME or HOME");
        folder = path_join(arena, home, TEXT(".cache"));
    }
    folder = path_join(arena, folder, TEXT("irlens"));
    if (!folder_create(folder.bytes, error))
        return false;
    *cache = path_resolve(arena, folder.bytes);
    if (!cache->bytes)
        return error_system(error, folder.bytes, "open");
    return true;
}
