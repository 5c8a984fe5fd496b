/* export.c: a commit's input files, back on disk. */
#include "engine/base/files.h"
#include "engine/store/database.h"
#include "engine/store/read.h"
#include "engine/store/upkeep.h"

static bool export_file(Store *store, const ArchivedFile *file, const char *folder, Error *error) {
    /* A store may come from anywhere. */
    if (!path_stays_inside(file->path) || strlen(file->path.bytes) != file->path.length)
        return store_fail(store, error, "'%s' would be written outside %s", file->path.bytes,
                          folder);
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    const Text path = path_join(&arena, text_of(folder), file->path);
    const bool written = (path.bytes || error_memory(error)) &&
                         store_load_blob(store, &arena, file->blob, &content, error) &&
                         file_write(path.bytes, content, error);
    arena_release(&arena);
    return written;
}

bool store_export(Store *store, CommitId commit, const char *folder, uint32_t *count,
                  Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    ArchivedFileList files;
    bool exported =
        store_list_archive(store, &arena, commit, &files, error) && folder_create(folder, error);
    *count = 0;
    for (uint32_t i = 0; exported && i < files.count; i++) {
        const ArchivedFile *file = &files.items[i];
        if (!file->outside && file->role != ROLE_DERIVED) {
            exported = export_file(store, file, folder, error);
            ++*count;
        }
    }
    arena_release(&arena);
    return exported;
}
