/* destination.c: the rule on replacing files. A draft is renamed over the old file, so neither a
 * symbolic nor a hard link in an output folder is ever written through. */
#include "engine/base/destination.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"

#define DRAFTS_NAME ".irlens-drafts"

/* What all names of one file share. */
typedef struct {
    uint64_t device, node;
} FileIdentity;

static bool identify(const char *path, FileIdentity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (FileIdentity){.device = status.st_dev, .node = status.st_ino};
    return true;
}

static Text identity_text(const FileIdentity *identity) {
    return (Text){(const char *)identity, sizeof *identity};
}

static Interner identify_inputs(Arena *arena, const Overwriting *overwriting) {
    Interner inputs = {0};
    for (uint32_t i = 0; i < overwriting->inputs.count; i++) {
        FileIdentity identity;
        if (identify(overwriting->inputs.items[i].bytes, &identity))
            interner_add_copy(arena, &inputs, identity_text(&identity));
    }
    return inputs;
}

static bool is_input(const Interner *inputs, const char *path) {
    FileIdentity identity;
    if (!identify(path, &identity))
        return false;
    return interner_find(inputs, identity_text(&identity)) != TABLE_NONE;
}

static bool refuse_input(const char *path, Error *error) {
    return error_in_file(error, path,
                         "this is an input of the command, so it is not replaced; choose another "
                         "place with --out");
}

static bool refuse_foreign(const char *path, Error *error) {
    return error_in_file(error, path,
                         "irlens did not write this file as it is; choose another place with "
                         "--out, or replace it with --force");
}

/* The size of a regular file; -1 for anything else. */
static off_t regular_size(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return status.st_size;
}

static bool has_content(const char *path, Text wanted) {
    if (regular_size(path) != (off_t)wanted.length)
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Error ignored;
    return file_read(&scratch, path, &content, &ignored) && text_equal(content, wanted);
}

/* ---- One file */

bool destination_check_file(const Overwriting *overwriting, const char *path,
                            OutputRecognizer *is_own, Error *error) {
    if (regular_size(path) <= 0)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const Interner inputs = identify_inputs(&scratch, overwriting);
    if (is_input(&inputs, path))
        return refuse_input(path, error);
    if (overwriting->force)
        return true;
    Text content;
    if (!file_read(&scratch, path, &content, error))
        return false;
    if (!is_own(content))
        return refuse_foreign(path, error);
    return true;
}

bool destination_write_file(const Overwriting *overwriting, const char *path,
                            OutputRecognizer *is_own, Text content, Error *error) {
    if (!destination_check_file(overwriting, path, is_own, error))
        return false;
    /* An empty file may be one that the shell holds open, as behind /dev/stdout. */
    if (regular_size(path) <= 0)
        return file_write(path, content, error);
    return file_replace(path, content, error);
}

/* ---- A folder: checking */

void destination_start(Destination *destination, const Overwriting *overwriting,
                       const char *folder) {
    *destination = (Destination){.force = overwriting->force, .lock = PTHREAD_MUTEX_INITIALIZER};
    Arena *arena = &destination->arena;
    destination->folder = arena_copy_text(arena, text_of(folder));
    destination->resolved_folder = path_resolve(arena, folder);
    destination->inputs = identify_inputs(arena, overwriting);
}

void destination_claim(Destination *destination, Text path) {
    if (path_stays_inside(path))
        interner_add_copy(&destination->arena, &destination->own, path);
}

void destination_claim_by_name(Destination *destination, bool (*is_own_name)(Text path)) {
    destination->is_own_name = is_own_name;
}

static bool is_claimed(const Destination *destination, Text path) {
    if (destination->is_own_name && destination->is_own_name(path))
        return true;
    return interner_find(&destination->own, path) != TABLE_NONE;
}

static const char *whole_path(Arena *arena, const Destination *destination, Text path) {
    return path_join(arena, destination->folder, path).bytes;
}

static bool check_inner_folder(Destination *destination, Text folder, Error *error) {
    if (interner_find(&destination->inner_folders, folder) != TABLE_NONE)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const char *whole = whole_path(&scratch, destination, folder);
    if (file_exists(whole))
        return error_in_file(error, whole, "this file is in the way of a folder; move it");
    const Text resolved = path_resolve(&scratch, whole);
    if (resolved.bytes && !path_is_within(resolved, destination->resolved_folder))
        return error_in_file(error, whole, "this link leads out of %s, so nothing is written to it",
                             destination->folder.bytes);
    interner_add_copy(&destination->arena, &destination->inner_folders, folder);
    return true;
}

static bool check_folders_above(Destination *destination, Text path, Error *error) {
    for (size_t end = 0; end < path.length; end++)
        if (path.bytes[end] == '/' &&
            !check_inner_folder(destination, text_slice(path, 0, end), error))
            return false;
    return true;
}

bool destination_check(Destination *destination, Text path, Error *error) {
    if (!check_folders_above(destination, path, error))
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    const char *whole = whole_path(&scratch, destination, path);
    struct stat status;
    if (lstat(whole, &status) != 0)
        return errno == ENOENT || error_system(error, whole, "write");
    if (S_ISDIR(status.st_mode))
        return error_in_file(error, whole, "this folder is in the way of a file; move it");
    if (is_input(&destination->inputs, whole))
        return refuse_input(whole, error);
    if (destination->force)
        return true;
    /* irlens writes no links, so one at a claimed path is the user's. */
    if (!S_ISREG(status.st_mode))
        return refuse_foreign(whole, error);
    if (status.st_size > 0 && !is_claimed(destination, path))
        return refuse_foreign(whole, error);
    return true;
}

/* ---- A folder: drafting */

bool destination_open(Destination *destination, Error *error) {
    Arena *arena = &destination->arena;
    const char *folder = destination->folder.bytes;
    if (!folder_create(folder, error))
        return false;
    destination->resolved_folder = path_resolve(arena, folder);
    if (!destination->resolved_folder.bytes)
        return error_system(error, folder, "open");
    destination->drafts = whole_path(arena, destination, TEXT(DRAFTS_NAME));
    if (!folder_remove(destination->drafts, error)) /* what an interrupted command left */
        return false;
    if (mkdir(destination->drafts, 0777) != 0)
        return error_system(error, folder, "write");
    return true;
}

static Destination *lock(Destination *destination) {
    pthread_mutex_lock(&destination->lock);
    return destination;
}

static void unlock(Destination *const *destination) { pthread_mutex_unlock(&(*destination)->lock); }

bool destination_has(Destination *destination, Text path) {
    SCOPED(unlock) Destination *locked = lock(destination);
    return interner_find(&locked->added, path) != TABLE_NONE;
}

/* TABLE_NONE if the path has a number already. */
static uint32_t number_new_path(Destination *destination, Text path) {
    SCOPED(unlock) Destination *locked = lock(destination);
    const uint32_t count = locked->added.texts.count;
    return interner_add_copy(&locked->arena, &locked->added, path) == count ? count : TABLE_NONE;
}

static const char *draft_path(Arena *arena, const Destination *destination, uint32_t number) {
    return arena_format(arena, "%s/%u", destination->drafts, number).bytes;
}

/* A file that already has the content gets no draft. */
bool destination_add(Destination *destination, Text path, Text content, Error *error) {
    const uint32_t number = number_new_path(destination, path);
    if (number == TABLE_NONE)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const char *whole = whole_path(&scratch, destination, path);
    if (has_content(whole, content))
        return true;
    if (file_write(draft_path(&scratch, destination, number), content, error))
        return true;
    error_blame_file(error, text_of(whole));
    return false;
}

/* ---- A folder: finishing */

static bool has_draft(const Destination *destination, uint32_t number) {
    SCOPED(arena_release) Arena scratch = {0};
    return file_exists(draft_path(&scratch, destination, number));
}

static bool place_draft(const Destination *destination, uint32_t number, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const char *draft = draft_path(&scratch, destination, number);
    const char *whole = whole_path(&scratch, destination, destination->added.texts.items[number]);
    if (rename(draft, whole) == 0)
        return true;
    if (!folder_create_for(whole, error))
        return false;
    if (rename(draft, whole) != 0)
        return error_system(error, whole, "write");
    return true;
}

/* Removes the file, and the folders above it that this leaves empty. */
static bool remove_stale(Destination *destination, Text path, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const char *whole = whole_path(&scratch, destination, path);
    Error ignored;
    if (!check_folders_above(destination, path, &ignored))
        return true;
    struct stat status;
    if (lstat(whole, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    if (is_input(&destination->inputs, whole))
        return true;
    if (unlink(whole) != 0)
        return error_system(error, whole, "remove");
    for (Text rest = path; text_contains(rest, "/");) {
        rest = path_folder(rest);
        if (rmdir(whole_path(&scratch, destination, rest)) != 0)
            break;
    }
    return true;
}

static bool remove_all_stale(Destination *destination, Error *error) {
    const TextVector *own = &destination->own.texts;
    for (uint32_t i = 0; i < own->count; i++)
        if (!destination_has(destination, own->items[i]) &&
            !remove_stale(destination, own->items[i], error))
            return false;
    return true;
}

bool destination_finish(Destination *destination, const char *list, Error *error) {
    const TextVector *paths = &destination->added.texts;
    HandleVector drafted = {0};
    for (uint32_t number = 0; number < paths->count; number++) {
        if (!has_draft(destination, number))
            continue;
        if (!destination_check(destination, paths->items[number], error))
            return false;
        VECTOR_PUSH(&destination->arena, &drafted, number);
        if (list && text_is(paths->items[number], list)) {
            drafted.items[drafted.count - 1] = drafted.items[0];
            drafted.items[0] = number;
        }
    }
    if (list && !remove_all_stale(destination, error))
        return false;
    for (uint32_t i = 0; i < drafted.count; i++)
        if (!place_draft(destination, drafted.items[i], error))
            return false;
    return true;
}

void destination_release(Destination *destination) {
    folder_discard(&destination->drafts);
    arena_release(&destination->arena);
}
