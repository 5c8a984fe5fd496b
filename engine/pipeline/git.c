/* git.c: asks the git program, by its plumbing commands. */
#include "engine/pipeline/git.h"

#include <stdlib.h>

#include "engine/base/process.h"

#define FARTHEST_ANCESTOR "20000"

/* *answer is git's output, or empty if git fails. */
static bool ask(Arena *arena, const char *folder, const char *const *arguments, Text *answer,
                Error *error) {
    static const char *const environment[] = {"GIT_OPTIONAL_LOCKS=0", NULL};
    ProcessResult result;
    if (!process_run(arena, &(ProcessRequest){arguments, folder, environment}, &result, error))
        return false;
    *answer = arena_copy_text(arena, result.status == 0 ? text_trim(result.output) : TEXT(""));
    return answer->bytes || error_memory(error);
}

#define ASK(answer, ...)                                                                           \
    ask(arena, folder, (const char *[]){"git", __VA_ARGS__, NULL}, answer, error)

static bool read_object(Arena *arena, Text object, GitCommit *commit) {
    Buffer parents = {0};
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

bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error) {
    *commit = (GitCommit){0};
    if (!process_find(arena, "git"))
        return !arena->failed || error_memory(error);
    Text object, changes = {0};
    if (revision && strlen(revision) >= 7 && !revision[strspn(revision, "0123456789abcdef")]) {
        const Text peeled = arena_format(arena, "%s^{commit}", revision);
        if (!(peeled.bytes ? ASK(&commit->hash, "rev-parse", "-q", "--verify", peeled.bytes)
                           : error_memory(error)))
            return false;
    }
    const bool of_head = !commit->hash.length;
    if (of_head && !ASK(&commit->hash, "rev-parse", "-q", "--verify", "HEAD"))
        return false;
    if (!commit->hash.length)
        return true;
    if (!ASK(&object, "cat-file", "-p", commit->hash.bytes) ||
        !ASK(&commit->branch, "symbolic-ref", "-q", "--short", "HEAD") ||
        (of_head && !ASK(&changes, "status", "--porcelain", "--untracked-files=no")))
        return false;
    commit->dirty = changes.length > 0;
    if (!commit->branch.length)
        commit->branch = branch_from_environment();
    return read_object(arena, object, commit) || error_memory(error);
}

bool git_ancestors(Arena *arena, const char *folder, const GitCommit *commit, TextVector *hashes,
                   Error *error) {
    Text parents = commit->parents, rest, hash;
    if (!ASK(&rest, "rev-list", "--date-order", "--skip=1", "--max-count", FARTHEST_ANCESTOR,
             commit->hash.bytes, "--"))
        return false;
    while (text_split(&parents, ' ', &hash) || text_split(&rest, '\n', &hash))
        if (!VECTOR_PUSH(arena, hashes, hash))
            return error_memory(error);
    return true;
}
