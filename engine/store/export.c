/* export.c: a commit's input files, back on disk.
 *
 * An export holds nothing but those files, so no list tells what an earlier one wrote. Instead each
 * file gets its digest as an extended attribute. Copies and some file systems lose that, so a file
 * also counts as exported if some stored commit has this content at this path. */
#include <sys/xattr.h>

#include "engine/base/destination.h"
#include "engine/base/files.h"
#include "engine/store/database.h"
#include "engine/store/read.h"
#include "engine/store/upkeep.h"

#define DIGEST_ATTRIBUTE "user.irlens.exported"

typedef struct {
    Store *store;
    const char *folder;
    bool is_working_folder;
    Arena arena;
    Destination destination;
    VECTOR(const ArchivedFile *) changed; /* those that the folder lacks, or has in another form */
} Export;

static void export_release(Export *export) {
    destination_release(&export->destination);
    arena_release(&export->arena);
}

/* Files there that equal stored ones are the originals that were ingested, and not an export. */
static bool is_working_folder(Arena *arena, const Store *store, const char *folder) {
    const Text resolved = path_resolve(arena, folder);
    if (!resolved.bytes)
        return false;
    if (path_is_within(path_resolve(arena, "."), resolved))
        return true;
    if (path_is_within(path_resolve(arena, store->path), resolved))
        return true;
    return folder_holds(resolved.bytes, ".git");
}

static bool is_marked_with(const char *path, Digest digest) {
    Digest mark;
    if (lgetxattr(path, DIGEST_ATTRIBUTE, &mark, sizeof mark) != sizeof mark)
        return false;
    return digest_equal(mark, digest);
}

static bool find_stored(Store *store, Text path, Digest digest, bool *found, Error *error) {
    SCOPED(access_leave) Access access = access_enter(store, error);
    *found = SQL_RUN(&access,
                     "SELECT 1 FROM stored_commit c CROSS JOIN stored_file f"
                     " WHERE f.commit_id = c.id AND f.path = ?1 AND NOT f.outside"
                     " AND f.blob = (SELECT id FROM stored_blob WHERE digest = ?2) LIMIT 1",
                     sql_text(path), sql_digest(&digest));
    return access_leave(&access);
}

/* Claims the file that is in the way, if an export wrote it and nobody has edited it since. */
static bool inspect_existing(Export *export, const ArchivedFile *file, const char *path,
                             Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Error ignored;
    if (!file_read_regular(&scratch, path, FILE_SIZE_LIMIT, &content, &ignored)) {
        VECTOR_PUSH(&export->arena, &export->changed, file);
        return true;
    }
    const Digest digest = digest_of(content);
    if (digest_equal(digest, file->content))
        return true;
    VECTOR_PUSH(&export->arena, &export->changed, file);
    bool is_own = is_marked_with(path, digest);
    if (!is_own && !export->is_working_folder &&
        !find_stored(export->store, file->path, digest, &is_own, error))
        return false;
    if (is_own)
        destination_claim(&export->destination, file->path);
    return true;
}

static bool export_file(Export *export, const ArchivedFile *file, Error *error) {
    /* A store may come from anywhere, so its paths are not trusted. */
    if (!path_stays_inside(file->path))
        return store_fail(export->store, error, "'%s' would be written outside %s",
                          file->path.bytes, export->folder);
    SCOPED(arena_release) Arena arena = {0};
    const Text path = path_join(&arena, text_of(export->folder), file->path);
    WORKING_ON_FILE(path);
    if (!inspect_existing(export, file, path.bytes, error))
        return false;
    Text content;
    if (!store_load_blob(export->store, &arena, file->blob, &content, error))
        return false;
    return destination_add(&export->destination, file->path, content, error);
}

/* A file system without extended attributes is no failure. */
static void mark_written(Export *export) {
    for (uint32_t i = 0; i < export->changed.count; i++) {
        const ArchivedFile *file = export->changed.items[i];
        const Text path = path_join(&export->arena, text_of(export->folder), file->path);
        lsetxattr(path.bytes, DIGEST_ATTRIBUTE, &file->content, sizeof file->content, 0);
    }
}

bool store_export(Store *store, CommitId commit, const char *folder, bool force, uint32_t *count,
                  Error *error) {
    *count = 0;
    SCOPED(export_release) Export export = {.store = store, .folder = folder};
    ArchivedFileList files;
    if (!store_list_archive(store, &export.arena, commit, &files, error))
        return false;
    export.is_working_folder = is_working_folder(&export.arena, store, folder);
    Overwriting overwriting = {.force = force};
    VECTOR_PUSH(&export.arena, &overwriting.inputs, text_of(store->path));
    destination_start(&export.destination, &overwriting, folder);
    if (!destination_open(&export.destination, error))
        return false;
    for (uint32_t i = 0; i < files.count; i++) {
        const ArchivedFile *file = &files.items[i];
        if (file->outside || file->role == ROLE_DERIVED)
            continue;
        if (!export_file(&export, file, error))
            return false;
        ++*count;
    }
    if (!destination_finish(&export.destination, NULL, error))
        return false;
    mark_written(&export);
    return true;
}
