/* export.c: a commit's input files, back on disk. */
#include "engine/base/files.h"
#include "engine/store/database.h"
#include "engine/store/read.h"
#include "engine/store/upkeep.h"

static bool export_file(Store *store, const ArchivedFile *file, const char *folder, Error *error) {
    /* A store may come from anywhere, so its paths are not trusted. */
    const bool holds_zero_byte = strlen(file->path.bytes) != file->path.length;
    if (holds_zero_byte || !path_stays_inside(file->path))
        return store_fail(store, error, "'%s' would be written outside %s", file->path.bytes,
                          folder);
    SCOPED(arena_release) Arena arena = {0};
    const Text path = path_join(&arena, text_of(folder), file->path);
    WORKING_ON_FILE(path);
    Text content;
    if (!store_load_blob(store, &arena, file->blob, &content, error))
        return false;
    return file_write(path.bytes, content, error);
}

bool store_export(Store *store, CommitId commit, const char *folder, uint32_t *count,
                  Error *error) {
    *count = 0;
    SCOPED(arena_release) Arena arena = {0};
    ArchivedFileList files;
    if (!store_list_archive(store, &arena, commit, &files, error))
        return false;
    if (!folder_create(folder, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const ArchivedFile *file = &files.items[i];
        if (file->outside || file->role == ROLE_DERIVED)
            continue;
        if (!export_file(store, file, folder, error))
            return false;
        ++*count;
    }
    return true;
}
