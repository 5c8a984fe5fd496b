/* tree.c: lists the files of a working tree, of a folder outside git, or of a commit. */
#include "engine/project/mirror/tree.h"

#include <dirent.h>

#include "engine/base/files.h"
#include "engine/model/manifest.h"
#include "engine/project/capture/words.h"

Text file_stamp(Arena *arena, const struct stat *status) {
    return arena_format(arena, "%o %lld %lld.%ld %lld.%ld", status->st_mode,
                        (long long)status->st_size, (long long)status->st_mtim.tv_sec,
                        status->st_mtim.tv_nsec, (long long)status->st_ctim.tv_sec,
                        status->st_ctim.tv_nsec);
}

static Text in_project(const Tree *tree, Text path) {
    return path_join(tree->arena, tree->workspace->top, path);
}

static void add_file(Tree *tree, TreeFile file) {
    if (interner_add(tree->arena, &tree->paths, file.path) == tree->files.count)
        VECTOR_PUSH(tree->arena, &tree->files, file);
}

/* What a build system, a cache or irlens made, known by a file that each leaves in its folder. */
static bool is_output_folder(const Tree *tree, Text path) {
    static const char *const marks[] = {"CACHEDIR.TAG",   ".rustc_info.json", "meson-private",
                                        "CMakeCache.txt", MANIFEST_NAME,      "irlens-files.txt"};
    const Text folder = in_project(tree, path);
    if (text_equal(folder, path_folder(tree->workspace->folder)))
        return true;
    if (word_matches(path_base_name(path), "CMakeFiles .hg .svn .jj"))
        return true;
    if (folder_holds(folder.bytes, "CMakeLists.txt")) /* sources, even if built in place */
        return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (folder_holds(folder.bytes, marks[i]))
            return true;
    return false;
}

/* An object that the user's own build left would pass for one with counters. */
static bool is_output_file(Text path) {
    return word_matches(path_base_name(path),
                        "irlens.db irlens.db-* CMakeCache.txt *.o *.lo *.gch");
}

static bool list_working_tree(Tree *tree, Text repository, Error *error);
static bool list_folder(Tree *tree, Text path, Error *error);

/* A path that is gone, or that is a pipe or a device, is passed over. */
static bool add_from_disk(Tree *tree, Text path, Error *error) {
    const Text origin = in_project(tree, path);
    struct stat status;
    if (lstat(origin.bytes, &status) != 0)
        return true;
    if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
        add_file(tree, (TreeFile){.path = path,
                                  .version = file_stamp(tree->arena, &status),
                                  .repository = IN_WORKING_TREE,
                                  .origin = origin});
    if (!S_ISDIR(status.st_mode))
        return true;
    words_add(tree->arena, &tree->empty_folders, path);
    if (!tree->workspace->is_in_git)
        return list_folder(tree, path, error);
    if (folder_holds(origin.bytes, ".git"))
        return list_working_tree(tree, path, error);
    return true;
}

static bool list_folder(Tree *tree, Text path, Error *error) {
    const char *origin = in_project(tree, path).bytes;
    SCOPED(folder_close) DIR *folder = opendir(origin);
    if (!folder)
        return error_system(error, origin, "list");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (word_matches(text_of(entry->d_name), ". .. .git"))
            continue;
        const Text inner = path_join(tree->arena, path, text_of(entry->d_name));
        if (is_output_file(inner) || is_output_folder(tree, inner))
            continue;
        if (!add_from_disk(tree, inner, error))
            return false;
    }
    return true;
}

/* The folders that have been asked about, since each holds many files. */
typedef struct {
    Interner paths;
    VECTOR(bool) is_output;
} KnownFolders;

static bool lies_in_output(const Tree *tree, KnownFolders *known, Text path) {
    for (size_t end = 1; end < path.length; end++) {
        if (path.bytes[end] != '/')
            continue;
        const Text folder = text_slice(path, 0, end);
        const uint32_t number = interner_add(tree->arena, &known->paths, folder);
        if (number == known->is_output.count)
            VECTOR_PUSH(tree->arena, &known->is_output,
                        is_output_folder(tree, arena_copy_text(tree->arena, folder)));
        if (known->is_output.items[number])
            return true;
    }
    return false;
}

static bool list_working_tree(Tree *tree, Text repository, Error *error) {
    Arena *arena = tree->arena;
    GitCall git = {.arena = arena, .folder = in_project(tree, repository)};
    GIT_TRY(&git, "rev-parse", "-q", "--verify", "HEAD");
    VECTOR_PUSH(arena, &tree->repositories, (TreeRepository){repository, git_call_line(&git)});
    if (!GIT_TRY(&git, "ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"))
        return git_call_fail(&git, error);
    KnownFolders known = {0};
    /* Each is a letter, a blank and the path. That of a repository ends with a slash. */
    for (Text entry; text_split(&git.result.output, '\0', &entry);) {
        const Text path = path_normalize(arena, path_join(arena, repository, text_from(entry, 2)));
        const bool is_tracked = !text_starts_with(entry, "?");
        if (!is_tracked && (lies_in_output(tree, &known, path) || is_output_file(path)))
            continue;
        if (!add_from_disk(tree, path, error))
            return false;
    }
    return true;
}

static bool list_commit(Tree *tree, Text repository, const char *commit, Error *error) {
    Arena *arena = tree->arena;
    GitCall git = {.arena = arena, .folder = in_project(tree, repository)};
    const Text peeled = arena_format(arena, "%s^{commit}", commit);
    if (*commit == '-' || !GIT_TRY(&git, "rev-parse", "-q", "--verify", peeled.bytes))
        return error_in_file(error, git.folder.bytes,
                             "this repository lacks the commit %s; fetch it", commit);
    const uint32_t number = tree->repositories.count;
    const Text hash = git_call_line(&git);
    VECTOR_PUSH(arena, &tree->repositories, (TreeRepository){repository, hash});
    if (!GIT_TRY(&git, "ls-tree", "-r", "-z", "--full-tree", hash.bytes))
        return git_call_fail(&git, error);
    /* Each is "MODE TYPE HASH", a tab and the path. */
    for (Text entry; text_split(&git.result.output, '\0', &entry);) {
        Text version;
        text_split(&entry, '\t', &version);
        if (!path_stays_inside(entry))
            continue;
        const Text path = path_join(arena, repository, entry);
        if (!text_skip(&version, "160000 commit ")) {
            add_file(tree, (TreeFile){.path = path, .version = version, .repository = number});
            continue;
        }
        words_add(arena, &tree->empty_folders, path);
        if (!folder_holds(in_project(tree, path).bytes, ".git"))
            continue;
        if (!list_commit(tree, path, arena_copy_text(arena, version).bytes, error))
            return false;
    }
    return true;
}

/* Libraries often ignore their Cargo.lock. Without it cargo would choose other dependencies. */
static bool add_ignored_locks(Tree *tree, Error *error) {
    const uint32_t count = tree->files.count;
    for (uint32_t i = 0; i < count; i++) {
        const Text path = tree->files.items[i].path;
        if (!text_is(path_base_name(path), "Cargo.toml"))
            continue;
        const Text lock = arena_format(tree->arena, "%.*slock",
                                       TEXT_FORMAT(text_slice(path, 0, path.length - 4)));
        if (!add_from_disk(tree, lock, error))
            return false;
    }
    return true;
}

bool tree_list(Tree *tree, const char *commit, Error *error) {
    const Workspace *workspace = tree->workspace;
    if (!workspace->is_in_git && commit)
        return error_in_file(error, workspace->project.bytes,
                             "this is in no git repository, so there is no commit %s", commit);
    if (!workspace->is_in_git)
        return list_folder(tree, TEXT(""), error);
    const bool is_listed = commit ? list_commit(tree, TEXT(""), commit, error)
                                  : list_working_tree(tree, TEXT(""), error);
    if (!is_listed)
        return false;
    return add_ignored_locks(tree, error);
}

/* git checks the files out with an index of ours, so that line endings and filters apply. */
static bool extract_from(Tree *tree, uint32_t number, const HandleVector *chosen, Text folder,
                         Error *error) {
    Arena *arena = tree->arena;
    const TreeRepository *repository = &tree->repositories.items[number];
    const Text target = arena_format(arena, "%s/%u/", folder.bytes, number);
    SCOPED(buffer_release) Buffer paths = {0};
    for (uint32_t i = 0; i < chosen->count; i++) {
        TreeFile *file = &tree->files.items[chosen->items[i]];
        if (file->repository != number)
            continue;
        Text own_path = text_from(file->path, repository->path.length);
        text_skip(&own_path, "/");
        buffer_add_text(&paths, own_path);
        buffer_add_byte(&paths, '\0');
        file->origin = path_join(arena, target, own_path);
    }
    if (!paths.length)
        return true;
    GitCall git = {.arena = arena,
                   .folder = in_project(tree, repository->path),
                   .index = arena_format(arena, "%s/index-%u", folder.bytes, number)};
    if (!GIT_TRY(&git, "read-tree", repository->commit.bytes))
        return git_call_fail(&git, error);
    git.input = buffer_text(&paths);
    if (!GIT_TRY(&git, "checkout-index", "--prefix", target.bytes, "-z", "--stdin"))
        return git_call_fail(&git, error);
    return true;
}

bool tree_extract(Tree *tree, const HandleVector *chosen, Error *error) {
    const Text folder = path_join(tree->arena, tree->workspace->folder, TEXT("extracted"));
    if (!folder_remove(folder.bytes, error))
        return false;
    if (!folder_create(folder.bytes, error))
        return false;
    for (uint32_t i = 0; i < tree->repositories.count; i++)
        if (!extract_from(tree, i, chosen, folder, error))
            return false;
    return true;
}
