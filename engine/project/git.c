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

/* Sets *answer to git's output, or to the empty text if git fails or is not installed. */
static bool ask(Git *git, const char *const *arguments, Text *answer) {
    /* A git hook inherits the last three variables, which would overrule the folder. */
    static const char *const environment[] = {"GIT_OPTIONAL_LOCKS=0", "LC_ALL=C",       "GIT_DIR",
                                              "GIT_WORK_TREE",        "GIT_INDEX_FILE", NULL};
    *answer = TEXT("");
    if (!process_find(git->arena, "git"))
        return true;
    const ProcessRequest request = {.arguments = arguments,
                                    .folder = git->folder,
                                    .environment = environment,
                                    .input = git->input};
    ProcessResult result;
    if (!process_run(git->arena, &request, &result, git->error))
        return false;
    if (result.status == 0)
        *answer = arena_copy_text(git->arena, text_trim(result.output));
    else
        git->complaint = text_trim(result.messages);
    return true;
}

#define ASK(git, answer, ...) ask(git, (const char *[]){"git", __VA_ARGS__, NULL}, answer)

/* A commit object is some lines of headers, an empty line, and the message. */
static void read_object(Arena *arena, Text object, GitCommit *commit) {
    SCOPED(buffer_release) Buffer parents = {0};
    for (Text line; text_split(&object, '\n', &line) && line.length;) {
        if (text_skip(&line, "parent ")) {
            buffer_format(&parents, "%s%.*s", parents.length ? " " : "", TEXT_FORMAT(line));
        } else if (text_skip(&line, "committer ")) {
            /* "NAME <ADDRESS> SECONDS ZONE" */
            line = text_slice(line, 0, text_find_last(line, ' '));
            text_to_signed(text_from(line, text_find_last(line, ' ') + 1), &commit->time);
        }
    }
    text_split(&object, '\n', &commit->subject);
    commit->parents = buffer_finish(&parents, arena);
}

/* CI checks out a commit without a branch, and names the branch in a variable. */
static Text branch_from_environment(void) {
    static const char *const names[] = {"GITHUB_HEAD_REF", "GITHUB_REF_NAME", "CI_COMMIT_REF_NAME"};
    Text branch = TEXT("");
    for (size_t i = 0; i < COUNT_OF(names) && !branch.length; i++)
        branch = text_of(getenv(names[i]));
    return branch;
}

bool git_resolve(Arena *arena, const char *folder, const char *name, Text *hash, Error *error) {
    *hash = TEXT("");
    if (*name == '-') /* git would take it for an option */
        return true;
    Git git = {.arena = arena, .folder = folder, .error = error};
    const Text peeled = arena_format(arena, "%s^{commit}", name);
    return ASK(&git, hash, "rev-parse", "-q", "--verify", peeled.bytes);
}

static bool may_be_hash(const char *revision) {
    if (!revision || strlen(revision) < GIT_SHORT_HASH)
        return false;
    return strspn(revision, "0123456789abcdef") == strlen(revision);
}

bool git_describe(Arena *arena, const char *folder, const char *revision, GitCommit *commit,
                  Error *error) {
    *commit = (GitCommit){0};
    Git git = {.arena = arena, .folder = folder, .error = error};
    if (may_be_hash(revision) && !git_resolve(arena, folder, revision, &commit->hash, error))
        return false;
    const bool of_head = !commit->hash.length;
    if (of_head && !ASK(&git, &commit->hash, "rev-parse", "-q", "--verify", "HEAD"))
        return false;
    if (!commit->hash.length) {
        if (!text_contains(git.complaint, "not a git repository"))
            commit->refusal = git.complaint;
        return true;
    }
    Text object;
    if (!ASK(&git, &object, "cat-file", "-p", commit->hash.bytes))
        return false;
    read_object(arena, object, commit);
    /* With --short, a tag named like the branch would turn "main" into "heads/main". */
    if (!ASK(&git, &commit->branch, "symbolic-ref", "-q", "HEAD"))
        return false;
    if (!text_skip(&commit->branch, "refs/heads/"))
        commit->branch = branch_from_environment();
    if (!of_head)
        return true;
    Text changes;
    if (!ASK(&git, &changes, "status", "--porcelain", "--untracked-files=no"))
        return false;
    commit->dirty = changes.length > 0;
    return true;
}

bool git_ancestors(Arena *arena, const char *folder, Text parents, Text *hashes, Error *error) {
    SCOPED(buffer_release) Buffer lines = {0};
    /* The parents may come from someone else's store, so none may look like an option. */
    for (Text parent; text_split(&parents, ' ', &parent);)
        if (parent.length && byte_hex_value(parent.bytes[0]) >= 0)
            buffer_format(&lines, "%.*s\n", TEXT_FORMAT(parent));
    Git git = {.arena = arena, .folder = folder, .input = buffer_text(&lines), .error = error};
    return ASK(&git, hashes, "rev-list", "--date-order", "--max-count", FARTHEST_ANCESTOR,
               "--ignore-missing", "--stdin");
}
