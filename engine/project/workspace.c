/* workspace.c: finds a project's folder in the cache, and locks it. mirror/ fills it. */
#include "engine/project/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/project/cache.h"
#include "engine/project/mirror/tree.h"

enum { PATH_STEP = 80, HASH_DIGITS = 12 };

/* A folder that its repository ignores is a project outside git. */
static bool find_top(Arena *arena, Workspace *workspace, Error *error) {
    workspace->top = workspace->project;
    if (!process_find(arena, "git"))
        return true;
    GitCall git = {.arena = arena, .folder = workspace->project};
    if (!GIT_TRY(&git, "rev-parse", "--show-toplevel")) {
        if (text_contains(git.result.messages, "not a git repository"))
            return true;
        return git_call_fail(&git, error);
    }
    const Text top = path_resolve(arena, git_call_line(&git).bytes);
    if (!top.bytes || !path_is_within(workspace->project, top))
        return true;
    if (!text_equal(top, workspace->project) && GIT_TRY(&git, "check-ignore", "-q", "."))
        return true;
    workspace->top = top;
    workspace->is_in_git = true;
    return true;
}

/* Programs hold the mirror's path, as in __FILE__, and the optimizer folds its length into their
 * code. The name is padded so that this length is the same in any usual cache. */
static Text name_folder(Arena *arena, Text cache, Text project, Text flavour) {
    const DigestHex hash = digest_hex(digest_combine(digest_of(project), digest_of(flavour)));
    SCOPED(buffer_release) Buffer path = {0};
    buffer_format(&path, "%s/%.*s", cache.bytes, HASH_DIGITS, hash.digits);
    const Text name = arena_format(arena, "-%.*s", TEXT_FORMAT(path_base_name(project)));
    for (size_t i = 0; path.length % PATH_STEP; i++) {
        const char byte = i < name.length ? name.bytes[i] : '_';
        const bool is_plain = byte_is_letter(byte) || byte_is_digit(byte) || byte == '-';
        buffer_add_byte(&path, is_plain ? byte : '_');
    }
    return buffer_finish(&path, arena);
}

static bool take_lock(Arena *arena, Workspace *workspace, Error *error) {
    const char *path = path_join(arena, workspace->folder, TEXT("lock")).bytes;
    workspace->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (workspace->lock < 0)
        return error_system(error, path, "write");
    workspace->is_locked = true;
    while (flock(workspace->lock, LOCK_EX) != 0)
        if (errno != EINTR)
            return error_system(error, path, "lock");
    return true;
}

bool workspace_open(Arena *arena, const char *project, Text flavour, Workspace *workspace,
                    Error *error) {
    workspace->project = path_resolve(arena, project);
    if (!workspace->project.bytes)
        return error_system(error, project, "open");
    if (!folder_exists(project))
        return error_in_file(error, project, "this is a file; give the project's folder");
    Text cache = {0};
    if (!cache_folder_open(arena, &cache, error))
        return false;
    if (!find_top(arena, workspace, error))
        return false;
    workspace->folder = name_folder(arena, cache, workspace->project, flavour);
    workspace->mirror = path_join(arena, workspace->folder, TEXT("source"));
    workspace->build = path_join(arena, workspace->folder, TEXT("build"));
    const Text below_top = text_from(workspace->project, workspace->top.length);
    workspace->source =
        arena_format(arena, "%s%.*s", workspace->mirror.bytes, TEXT_FORMAT(below_top));
    if (!folder_create(workspace->mirror.bytes, error))
        return false;
    return take_lock(arena, workspace, error);
}

void workspace_release(Workspace *workspace) {
    if (workspace->is_locked)
        close(workspace->lock);
    workspace->is_locked = false;
}
