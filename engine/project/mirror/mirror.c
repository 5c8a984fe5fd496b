/* mirror.c: brings a workspace's mirror to a tree. A *ledger* lists the files that were put there,
 * so that only those are ever removed, and so that an unchanged one need not be read. */
#include <fcntl.h>
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/packing.h"
#include "engine/project/mirror/tree.h"

typedef struct {
    Text version;   /* the TreeFile's that was last written */
    Text stamp;     /* of the copy, once written; empty if it was removed */
    bool is_synced; /* by the last sync, and not only by workspace_take_files */
    Digest digest;  /* of what the last sync put there */
} LedgerEntry;

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    Interner paths;
    VECTOR(LedgerEntry) entries; /* by number in paths */
    /* All files of one sync get one time, so that make takes none for newer than another. */
    struct timespec now;
} Mirror;

typedef struct {
    mode_t mode;
    Text bytes; /* for a link, its target */
} Content;

static const char *ledger_path(const Mirror *mirror) {
    return path_join(mirror->arena, mirror->workspace->folder, TEXT("ledger")).bytes;
}

static LedgerEntry *ledger_entry(Mirror *mirror, Text path) {
    const uint32_t number = interner_add_copy(mirror->arena, &mirror->paths, path);
    if (number == mirror->entries.count)
        VECTOR_PUSH(mirror->arena, &mirror->entries, (LedgerEntry){0});
    return &mirror->entries.items[number];
}

static Mirror mirror_open(Arena *arena, const Workspace *workspace) {
    Mirror mirror = {.arena = arena, .workspace = workspace};
    clock_gettime(CLOCK_REALTIME, &mirror.now);
    Unpacker ledger = {0};
    Error ignored;
    if (!file_read(arena, ledger_path(&mirror), &ledger.rest, &ignored))
        return mirror;
    while (ledger.rest.length) {
        const Text path = unpack_text(&ledger);
        LedgerEntry entry = {.version = unpack_text(&ledger)};
        entry.stamp = unpack_text(&ledger);
        entry.is_synced = unpack_unsigned(&ledger);
        entry.digest = unpack_digest(&ledger);
        if (ledger.failed || !path_stays_inside(path))
            break;
        *ledger_entry(&mirror, path) = entry;
    }
    return mirror;
}

static bool ledger_write(const Mirror *mirror, Error *error) {
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < mirror->entries.count; i++) {
        const LedgerEntry *entry = &mirror->entries.items[i];
        if (!entry->stamp.length && !entry->is_synced)
            continue;
        pack_text(&out, mirror->paths.texts.items[i]);
        pack_text(&out, entry->version);
        pack_text(&out, entry->stamp);
        pack_unsigned(&out, entry->is_synced);
        pack_digest(&out, entry->digest);
    }
    return file_replace(ledger_path(mirror), buffer_text(&out), error);
}

static Text in_mirror(const Mirror *mirror, Text path) {
    return path_join(mirror->arena, mirror->workspace->mirror, path);
}

/* Empty if there is no such file. */
static Text stamp_of_copy(const Mirror *mirror, Text path) {
    struct stat status;
    if (lstat(in_mirror(mirror, path).bytes, &status) != 0)
        return TEXT("");
    return file_stamp(mirror->arena, &status);
}

static bool content_read(Arena *arena, const char *path, Content *content, Error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return error_system(error, path, "read");
    if (!S_ISLNK(status.st_mode)) {
        content->mode = status.st_mode & S_IXUSR ? 0755 : 0644;
        return file_read_regular(arena, path, SIZE_MAX / 2, &content->bytes, error);
    }
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);
    if (length < 0)
        return error_system(error, path, "read");
    *content = (Content){S_IFLNK, arena_copy_text(arena, (Text){target, (size_t)length})};
    return true;
}

static Digest content_digest(const Content *content) {
    const Text mode = {(const char *)&content->mode, sizeof content->mode};
    return digest_combine(digest_of(mode), digest_of(content->bytes));
}

/* A link into the project must lead into the mirror, and one out of it to where it led. */
static bool read_origin(Arena *arena, const Workspace *workspace, const TreeFile *file,
                        Content *content, Error *error) {
    if (!content_read(arena, file->origin.bytes, content, error))
        return false;
    if (content->mode != S_IFLNK)
        return true;
    const Text folder = path_folder(path_join(arena, workspace->top, file->path));
    const Text target = path_normalize(arena, path_join(arena, folder, content->bytes));
    if (!path_is_within(target, workspace->top))
        content->bytes = target;
    else if (text_starts_with(content->bytes, "/"))
        content->bytes = arena_format(arena, "%s%s", workspace->mirror.bytes,
                                      target.bytes + workspace->top.length);
    return true;
}

/* The first of the folders above path that is in fact a file or a link; or empty. Nothing is
 * written or removed through a link, which may lead out of the mirror. */
static Text find_obstacle(const Mirror *mirror, Text path) {
    for (size_t end = 1; end < path.length; end++) {
        if (path.bytes[end] != '/')
            continue;
        const Text folder = text_slice(path, 0, end);
        struct stat status;
        if (lstat(in_mirror(mirror, folder).bytes, &status) == 0 && !S_ISDIR(status.st_mode))
            return folder;
    }
    return TEXT("");
}

static void remove_copy(Mirror *mirror, Text path) {
    LedgerEntry *entry = ledger_entry(mirror, path);
    if (!entry->stamp.length)
        return;
    entry->stamp = TEXT("");
    if (find_obstacle(mirror, path).length)
        return;
    unlink(in_mirror(mirror, path).bytes);
    Text folder = path_folder(path);
    while (!text_is(folder, ".") && rmdir(in_mirror(mirror, folder).bytes) == 0)
        folder = path_folder(folder);
}

static bool write_copy(const Mirror *mirror, Text path, const Content *content,
                       struct timespec time, Error *error) {
    const Text obstacle = find_obstacle(mirror, path);
    if (!folder_remove(in_mirror(mirror, obstacle.length ? obstacle : path).bytes, error))
        return false;
    const char *copy = in_mirror(mirror, path).bytes;
    if (!folder_create_for(copy, error))
        return false;
    if (content->mode == S_IFLNK) {
        if (symlink(content->bytes.bytes, copy) != 0)
            return error_system(error, copy, "write");
        return true;
    }
    if (!file_write(copy, content->bytes, error))
        return false;
    const struct timespec times[] = {time, time};
    if (chmod(copy, content->mode) != 0 || utimensat(AT_FDCWD, copy, times, 0) != 0)
        return error_system(error, copy, "write");
    return true;
}

static bool copy_file(Mirror *mirror, const TreeFile *file, Digest *digest, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Content wanted = {0}, present = {0};
    if (!read_origin(&scratch, mirror->workspace, file, &wanted, error))
        return false;
    *digest = content_digest(&wanted);
    Error ignored;
    const bool exists =
        content_read(&scratch, in_mirror(mirror, file->path).bytes, &present, &ignored);
    const Digest present_digest = content_digest(&present);
    LedgerEntry *entry = ledger_entry(mirror, file->path);
    /* A program or library may be left from the user's own build, and then has no counters. It gets
     * an early time, so that make replaces it, unless no build has ever written to the copy. */
    const bool is_compiled =
        text_starts_with(wanted.bytes, "\177ELF") || text_starts_with(wanted.bytes, "!<arch>");
    const bool is_untouched = exists && digest_equal(present_digest, entry->digest);
    const struct timespec time =
        is_compiled && !is_untouched ? (struct timespec){.tv_sec = 1} : mirror->now;
    const bool is_right = exists && digest_equal(present_digest, *digest);
    if (!is_right && !write_copy(mirror, file->path, &wanted, time, error))
        return false;
    entry->version = file->version;
    entry->stamp = stamp_of_copy(mirror, file->path);
    return true;
}

static bool is_up_to_date(Mirror *mirror, const TreeFile *file) {
    const LedgerEntry *entry = ledger_entry(mirror, file->path);
    if (!entry->is_synced || !entry->stamp.length || !text_equal(entry->version, file->version))
        return false;
    return text_equal(entry->stamp, stamp_of_copy(mirror, file->path));
}

static bool sync_files(Mirror *mirror, Tree *tree, Error *error) {
    for (uint32_t i = 0; i < mirror->entries.count; i++) {
        const Text path = mirror->paths.texts.items[i];
        if (interner_find(&tree->paths, path) != TABLE_NONE)
            continue;
        remove_copy(mirror, path);
        mirror->entries.items[i].is_synced = false;
    }
    HandleVector changed = {0};
    for (uint32_t i = 0; i < tree->files.count; i++) {
        const TreeFile *file = &tree->files.items[i];
        if (is_up_to_date(mirror, file))
            continue;
        VECTOR_PUSH(mirror->arena, &changed, i);
        ledger_entry(mirror, file->path)->stamp = TEXT("unwritten");
    }
    /* The ledger names each file before it is written, in case the sync is interrupted. */
    if (!ledger_write(mirror, error))
        return false;
    if (!tree_extract(tree, &changed, error))
        return false;
    for (uint32_t i = 0; i < changed.count; i++) {
        const TreeFile *file = &tree->files.items[changed.items[i]];
        Digest digest;
        if (!copy_file(mirror, file, &digest, error))
            return false;
        LedgerEntry *entry = ledger_entry(mirror, file->path);
        entry->digest = digest;
        entry->is_synced = true;
    }
    return ledger_write(mirror, error);
}

bool workspace_sync(const Workspace *workspace, const char *commit, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Tree tree = {.arena = &arena, .workspace = workspace};
    if (!tree_list(&tree, commit, error))
        return false;
    Mirror mirror = mirror_open(&arena, workspace);
    if (!sync_files(&mirror, &tree, error))
        return false;
    for (uint32_t i = 0; i < tree.empty_folders.count; i++)
        if (!folder_create(in_mirror(&mirror, tree.empty_folders.items[i]).bytes, error))
            return false;
    for (uint32_t i = 0; i < tree.repositories.count; i++)
        if (!repository_mirror(workspace, &tree.repositories.items[i], error))
            return false;
    return folder_create(workspace->source.bytes, error);
}

void workspace_list_files(Arena *arena, const Workspace *workspace, TextVector *paths) {
    const Mirror mirror = mirror_open(arena, workspace);
    for (uint32_t i = 0; i < mirror.entries.count; i++)
        if (mirror.entries.items[i].is_synced)
            VECTOR_PUSH(arena, paths, arena_copy_text(arena, mirror.paths.texts.items[i]));
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool workspace_list_changes(Arena *arena, const Workspace *workspace, const char *commit,
                            TextVector *paths, Error *error) {
    *paths = (TextVector){0};
    SCOPED(arena_release) Arena scratch = {0};
    Tree tree = {.arena = &scratch, .workspace = workspace};
    if (!tree_list(&tree, commit, error))
        return false;
    Mirror mirror = mirror_open(&scratch, workspace);
    for (uint32_t i = 0; i < mirror.entries.count; i++) {
        const Text path = mirror.paths.texts.items[i];
        if (mirror.entries.items[i].is_synced && interner_find(&tree.paths, path) == TABLE_NONE)
            VECTOR_PUSH(arena, paths, arena_copy_text(arena, path));
    }
    HandleVector doubtful = {0};
    for (uint32_t i = 0; i < tree.files.count; i++)
        if (!is_up_to_date(&mirror, &tree.files.items[i]))
            VECTOR_PUSH(&scratch, &doubtful, i);
    if (!tree_extract(&tree, &doubtful, error))
        return false;
    for (uint32_t i = 0; i < doubtful.count; i++) {
        const TreeFile *file = &tree.files.items[doubtful.items[i]];
        SCOPED(arena_release) Arena bytes = {0};
        Content content = {0};
        if (!read_origin(&bytes, workspace, file, &content, error))
            return false;
        const LedgerEntry *entry = ledger_entry(&mirror, file->path);
        if (!entry->is_synced || !digest_equal(entry->digest, content_digest(&content)))
            VECTOR_PUSH(arena, paths, arena_copy_text(arena, file->path));
    }
    VECTOR_SORT(paths, compare_paths);
    return true;
}

bool workspace_take_files(const Workspace *workspace, const char *commit, const TextVector *paths,
                          Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Tree tree = {.arena = &arena, .workspace = workspace};
    if (!tree_list(&tree, commit, error))
        return false;
    Mirror mirror = mirror_open(&arena, workspace);
    HandleVector taken = {0};
    for (uint32_t i = 0; i < paths->count; i++) {
        const uint32_t number = interner_find(&tree.paths, paths->items[i]);
        if (number == TABLE_NONE)
            remove_copy(&mirror, paths->items[i]);
        else
            VECTOR_PUSH(&arena, &taken, number);
    }
    if (!tree_extract(&tree, &taken, error))
        return false;
    for (uint32_t i = 0; i < taken.count; i++) {
        const TreeFile *file = &tree.files.items[taken.items[i]];
        Digest digest;
        if (!copy_file(&mirror, file, &digest, error))
            return false;
        /* The entry's digest is still that of the last sync, which the next one must restore. */
        ledger_entry(&mirror, file->path)->version = TEXT("");
    }
    return ledger_write(&mirror, error);
}
