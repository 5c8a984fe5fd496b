/* git.c: asks the git program, in ways that no configuration or language changes. */
#include "engine/project/git.h"

#include <stdlib.h>

#include "engine/base/process.h"

#define FARTHEST_ANCESTOR "20000"

typedef struct {
    Arena *arena;
    const char *folder;
    Text input;
    Text complaint; /* of the last question that failed */
    Error *error;
} Git;

/* *answer is git's output, or empty if git fails or is not installed. */
static bool ask(Git *git, const char *const *arguments, Text *answer) {
    /* A hook inherits the last three, which would overrule the folder. */
    static const char *const environment[] = {"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C",       "GIT_DIR",
                                              "GIT_WORK_TREE",        "GIT_INDEX_FILE", NULL};
    *answer = TEXT("");
    if (!process_find(git->arena, "git"))
        return !git->arena->failed || error_memory(git->error);
    const ProcessRequest request = {arguments, git->folder, environment, git->input};
    ProcessResult result;
    if (!process_run(git->arena, &request, &result, git->error))
        return false;
    if (result.status == 0)
        *answer = arena_copy_text(git->arena, text_trim(result.output));
    else
        git->complaint = text_trim(result.messages);
    return answer->bytes || error_memory(git->error);
}

#define ASK(git, answer, ...) ask(git, (const char *[]){"git", __VA_ARGS__, NULL}, answer)

static bool read_object(Arena *arena, Text object, GitCommit *commit) {
    SCOPED(buffer_release) Buffer parents = {0};
    for (Text line; text_split(&object, '\n', &line) && line.length;)
        if (text_skip(&line, "parent "))
            buffer_format(&parents, "%s%.*s", parents.length ? " " : "", TEXT_FORMAT(line));
        else if (text_skip(&line, "committer ")) {
            line = text_slice(line, 0, text_find_last(line, ' '));
            text_to_signed(text_from(line, text_find_last(line, ' ') + 1), &commit->time);
        }
    text_split(&object, '\n', &commit->subject);
    commit->parents = buffer_finish(&parents, arena);
    return commit->parents.bytes;
}

/* CI checks out a bare commit, and tells the branch in its own way. */
static Text branch_from_environment(void) {
    static const char *const names[] = {"GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"};
    Text branch = TEXT("");
    for (size_t i = 0; i < COUNT_OF(names) && !branch.length; i++)
        branch = text_of(getenv(names[i]));
    return branch;
}

bool git_resolve(Arena *arena, const char *folder, const char *name, Text *hash, Error *error) {
    const Text peeled = arena_format(arena, "%s^{commit}", name);
    *hash = TEXT("");
    if (!peeled.bytes)
        return error_memory(error);
    /* git would take it for an option. */
    return *name == '-' || ASK(&((Git){arena, folder, .error = error}), hash, "rev-parse", "-q",
                               "--verify", peeled.bytes);
}

bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error) {
    *commit = (GitCommit){0};
    Git *git = &(Git){arena, folder, .error = error};
    Text object, changes = {0};
    if (revision && strlen(revision) >= GIT_SHORT_HASH &&
        !revision[strspn(revision, "0123456789abcdef")] &&
        !git_resolve(arena, folder, revision, &commit->hash, error))
        return false;
    const bool of_head = !commit->hash.length;
    if (of_head && !ASK(git, &commit->hash, "rev-parse", "-q", "--verify", "HEAD"))
        return false;
    if (!commit->hash.length) {
        commit->refusal =
            text_contains(git->complaint, "not a git repository") ? TEXT("") : git->complaint;
        return true;
    }
    /* With --short, a tag named like the branch would turn "main" into "heads/main". */
    if (!ASK(git, &object, "cat-file", "-p", commit->hash.bytes) ||
        !ASK(git, &commit->branch, "symbolic-ref", "-q", "HEAD") ||
        (of_head && !ASK(git, &changes, "status", "--porcelain", "--untracked-files=no")))
        return false;
    commit->dirty = changes.length > 0;
    if (!text_skip(&commit->branch, "refs/heads/"))
        commit->branch = branch_from_environment();
    return read_object(arena, object, commit) || error_memory(error);
}

bool git_ancestors(Arena *arena, const char *folder, Text parents, Text *hashes, Error *error) {
    SCOPED(buffer_release) Buffer lines = {0};
    /* They may come from another's store, and must not pass for options. */
    for (Text parent; text_split(&parents, ' ', &parent);)
        if (parent.length && byte_hex_value(parent.bytes[0]) >= 0)
            buffer_format(&lines, "%.*s\n", TEXT_FORMAT(parent));
    Git git = {arena, folder, buffer_finish(&lines, arena), .error = error};
    return git.input.bytes ? ASK(&git, hashes, "rev-list", "--date-order", "--max-count",
                                 FARTHEST_ANCESTOR, "--ignore-missing", "--stdin")
                           : error_memory(error);
}
