/* repository.c: calls git for the mirror, and gives the mirror a repository of its own. */
#include "engine/base/files.h"
#include "engine/project/mirror/tree.h"

bool git_call(GitCall *git, const char *const *arguments) {
    Arena *arena = git->arena;
    VECTOR(const char *) words = {0};
    /* Each of these settings could make git write to the repository, or leave files out. */
    static const char *const start[] = {"git",
                                        "-c",
                                        "core.splitIndex=false",
                                        "-c",
                                        "core.sparseCheckout=false",
                                        "-c",
                                        "core.fsmonitor=false",
                                        "-c",
                                        "core.hooksPath=/dev/null"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        VECTOR_PUSH(arena, &words, start[i]);
    for (; *arguments; arguments++)
        VECTOR_PUSH(arena, &words, *arguments);
    VECTOR_PUSH(arena, &words, NULL);
    const char *index = "GIT_INDEX_FILE";
    if (git->index.length)
        index = arena_format(arena, "GIT_INDEX_FILE=%s", git->index.bytes).bytes;
    const char *const environment[] = {
        "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C", "GIT_DIR",
        "GIT_WORK_TREE",        "GIT_COMMON_DIR",      index,      NULL};
    const ProcessRequest request = {.arguments = words.items,
                                    .folder = git->folder.bytes,
                                    .environment = environment,
                                    .input = git->input};
    Error problem;
    if (process_run(arena, &request, &git->result, &problem))
        return git->result.status == 0;
    git->result = (ProcessResult){.status = 1, .messages = error_text(arena, &problem)};
    return false;
}

bool git_call_fail(const GitCall *git, Error *error) {
    return error_in_file(error, git->folder.bytes, "git fails: %.*s",
                         TEXT_FORMAT(text_trim(git->result.messages)));
}

Text git_call_line(const GitCall *git) {
    const Text output = git->result.output;
    return arena_copy_text(git->arena, text_slice(output, 0, text_find(output, "\n")));
}

/* Empty if there is no such file. */
static Text read_setting(Arena *arena, Text folder, const char *name) {
    Text content;
    Error ignored;
    if (!file_read(arena, path_join(arena, folder, text_of(name)).bytes, &content, &ignored))
        return TEXT("");
    return content;
}

/* A build may depend on these files' times, so one that is right is left alone. */
static bool write_setting(Arena *arena, Text folder, const char *name, Text content, Error *error) {
    if (text_equal(read_setting(arena, folder, name), content))
        return true;
    const char *path = path_join(arena, folder, text_of(name)).bytes;
    if (!content.length)
        return folder_remove(path, error);
    return file_write(path, content, error);
}

static bool borrow_history(GitCall *original, Text own, Error *error) {
    Arena *arena = original->arena;
    if (!GIT_TRY(original, "rev-parse", "--git-common-dir"))
        return git_call_fail(original, error);
    const Text shared = path_join(arena, original->folder, git_call_line(original));
    const Text objects = arena_format(arena, "%s/objects\n", shared.bytes);
    if (!write_setting(arena, own, "objects/info/alternates", objects, error))
        return false;
    if (!write_setting(arena, own, "shallow", read_setting(arena, shared, "shallow"), error))
        return false;
    if (!GIT_TRY(original, "for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                 "refs/remotes", "refs/tags"))
        return git_call_fail(original, error);
    return write_setting(arena, own, "packed-refs", original->result.output, error);
}

bool repository_mirror(const Workspace *workspace, const TreeRepository *repository, Error *error) {
    if (!repository->commit.length)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    GitCall original = {.arena = &arena,
                        .folder = path_join(&arena, workspace->top, repository->path)};
    GitCall copy = {.arena = &arena,
                    .folder = path_join(&arena, workspace->mirror, repository->path)};
    const Text own = path_join(&arena, copy.folder, TEXT(".git"));
    if (!folder_create(path_join(&arena, own, TEXT("refs")).bytes, error))
        return false;
    const Text config = repository->commit.length == 64
                            ? TEXT("[core]\nrepositoryformatversion = 1\n"
                                   "[extensions]\nobjectformat = sha256\n")
                            : TEXT("[core]\nrepositoryformatversion = 0\n");
    if (!folder_holds(own.bytes, "config") && !write_setting(&arena, own, "config", config, error))
        return false;
    if (!borrow_history(&original, own, error))
        return false;
    const Text head = arena_format(&arena, "%s\n", repository->commit.bytes);
    if (text_equal(read_setting(&arena, own, "HEAD"), head))
        return true;
    if (!write_setting(&arena, own, "HEAD", head, error))
        return false;
    if (!GIT_TRY(&copy, "read-tree", "HEAD"))
        return git_call_fail(&copy, error);
    /* It fails where the working tree has edits, which are then rightly seen as such. */
    GIT_TRY(&copy, "update-index", "-q", "--refresh");
    return true;
}
