/* git.c: asks the git program, in ways that no configuration or language changes. */
#include "engine/project/git.h"

#include "engine/base/process.h"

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
    static const char *const environment[] = {
        "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C", "GIT_DIR",
        "GIT_WORK_TREE",        "GIT_INDEX_FILE",      NULL};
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

/* Hashes may come from someone else's store, so none may look like an option. */
static bool looks_like_hash(Text hash) { return hash.length && byte_hex_value(hash.bytes[0]) >= 0; }

static void add_lines_of_hashes(Buffer *lines, Text hashes) {
    for (Text hash; text_split(&hashes, ' ', &hash);)
        if (looks_like_hash(hash))
            buffer_format(lines, "%.*s\n", TEXT_FORMAT(hash));
}

/* Of "NAME <ADDRESS> SECONDS ZONE". */
static int64_t time_of_signature(Text signature) {
    const Text without_zone = text_slice(signature, 0, text_find_last(signature, ' '));
    int64_t time = 0;
    text_to_signed(text_from(without_zone, text_find_last(without_zone, ' ') + 1), &time);
    return time;
}

/* A commit object is some lines of headers, an empty line, and the message. */
static bool read_object(Git *git, Text hash, GitCommit *commit) {
    Text object;
    if (!ASK(git, &object, "cat-file", "-p", arena_copy_text(git->arena, hash).bytes))
        return false;
    SCOPED(buffer_release) Buffer parents = {0};
    for (Text line; text_split(&object, '\n', &line) && line.length;) {
        if (text_skip(&line, "parent "))
            buffer_format(&parents, "%s%.*s", parents.length ? " " : "", TEXT_FORMAT(line));
        else if (text_skip(&line, "author "))
            commit->author_time = time_of_signature(line);
        else if (text_skip(&line, "committer "))
            commit->time = time_of_signature(line);
    }
    text_split(&object, '\n', &commit->subject);
    commit->parents = buffer_finish(&parents, git->arena);
    return true;
}

/* Each entry is two letters, a blank and the path. The first has lost its leading blank. */
static bool list_modified_files(Git *git, TextVector *paths) {
    Text entries;
    if (!ASK(git, &entries, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"))
        return false;
    for (Text entry; text_split(&entries, '\0', &entry);)
        VECTOR_PUSH(git->arena, paths, text_trim(text_from(entry, 2)));
    return true;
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
    if (!read_object(&git, commit->hash, commit))
        return false;
    /* With --short, a tag named like the branch would turn "main" into "heads/main". */
    if (!ASK(&git, &commit->branch, "symbolic-ref", "-q", "HEAD"))
        return false;
    if (!text_skip(&commit->branch, "refs/heads/"))
        commit->branch = TEXT("");
    if (!of_head)
        return true;
    return list_modified_files(&git, &commit->modified);
}

bool git_default_branch(Arena *arena, const char *folder, Text *branch, Error *error) {
    Git git = {.arena = arena, .folder = folder, .error = error};
    if (!ASK(&git, branch, "symbolic-ref", "-q", "refs/remotes/origin/HEAD"))
        return false;
    text_skip(branch, "refs/remotes/origin/");
    return true;
}

bool git_is_foreign_to(Arena *arena, const char *folder, Text hashes, bool *foreign, Error *error) {
    *foreign = false;
    Git git = {.arena = arena, .folder = folder, .error = error};
    Text shallow;
    if (!ASK(&git, &shallow, "rev-parse", "--is-shallow-repository"))
        return false;
    if (!text_is(shallow, "false"))
        return true;
    SCOPED(buffer_release) Buffer lines = {0};
    add_lines_of_hashes(&lines, hashes);
    git.input = buffer_text(&lines);
    Text known;
    if (!ASK(&git, &known, "rev-list", "--no-walk", "--ignore-missing", "--stdin"))
        return false;
    *foreign = !known.length && !git.complaint.length;
    return true;
}

bool git_first_parents(Arena *arena, const char *folder, Text start, uint32_t count, Text *hashes,
                       Text *next, Error *error) {
    *next = TEXT("");
    SCOPED(buffer_release) Buffer lines = {0};
    add_lines_of_hashes(&lines, start);
    Git git = {.arena = arena, .folder = folder, .input = buffer_text(&lines), .error = error};
    const Text limit = arena_format(arena, "--max-count=%u", count);
    if (!ASK(&git, hashes, "rev-list", "--first-parent", limit.bytes, "--ignore-missing",
             "--stdin"))
        return false;
    if (!hashes->length)
        return true;
    git.input = TEXT("");
    GitCommit last = {0};
    if (!read_object(&git, text_from(*hashes, text_find_last(*hashes, '\n') + 1), &last))
        return false;
    text_split(&last.parents, ' ', next);
    return true;
}

bool git_ancestors(Arena *arena, const char *folder, Text starts, Text after, Text *hashes,
                   Error *error) {
    SCOPED(buffer_release) Buffer lines = {0};
    add_lines_of_hashes(&lines, starts);
    const bool is_bounded = looks_like_hash(after);
    if (is_bounded)
        buffer_format(&lines, "^%.*s\n", TEXT_FORMAT(after));
    Git git = {.arena = arena, .folder = folder, .input = buffer_text(&lines), .error = error};
    return ASK(&git, hashes, "rev-list", "--date-order", "--ignore-missing", "--stdin",
               is_bounded ? "--ancestry-path" : NULL);
}

bool git_path_between(Arena *arena, const char *folder, Text from, Text to, Text *hashes,
                      Error *error) {
    Git git = {.arena = arena, .folder = folder, .error = error};
    const Text range = arena_format(arena, "%.*s..%.*s", TEXT_FORMAT(from), TEXT_FORMAT(to));
    if (!ASK(&git, hashes, "rev-list", "--first-parent", "--ancestry-path", "--reverse",
             range.bytes))
        return false;
    if (hashes->length)
        return true;
    /* `from` came in by a merge. */
    return ASK(&git, hashes, "rev-list", "--ancestry-path", "--topo-order", "--reverse",
               range.bytes);
}

bool git_merge_base(Arena *arena, const char *folder, Text hash, Text *base, Error *error) {
    Git git = {.arena = arena, .folder = folder, .error = error};
    return ASK(&git, base, "merge-base", "HEAD", arena_copy_text(arena, hash).bytes);
}

bool git_changed_files(Arena *arena, const char *folder, Text from, Text to, TextVector *paths,
                       Error *error) {
    *paths = (TextVector){0};
    if (!looks_like_hash(from) || !looks_like_hash(to))
        return true;
    Git git = {.arena = arena, .folder = folder, .error = error};
    Text list;
    if (!ASK(&git, &list, "diff-tree", "-r", "-z", "--name-only",
             arena_copy_text(arena, from).bytes, arena_copy_text(arena, to).bytes))
        return false;
    for (Text path; text_split(&list, '\0', &path);)
        VECTOR_PUSH(arena, paths, path);
    return true;
}
