/* earlier_files.c: sorts what differs from a base into test files and others. */
#include "engine/ingest/testing/earlier_files.h"

#include "engine/base/files.h"
#include "engine/model/test_runs.h"
#include "engine/project/git.h"
#include "engine/store/read.h"

/* The project may itself lie in a folder that is called like a test's. */
static bool is_test_file(const Workspace *workspace, const Manifest *manifest, Text path) {
    for (uint32_t i = 0; manifest && i < manifest->files.count; i++) {
        const ManifestFile *file = &manifest->files.items[i];
        if (file->is_test_source && file->sources.count &&
            text_equal(file->sources.items[0]->name, path))
            return true;
    }
    const size_t project_folder = workspace->source.length - workspace->mirror.length;
    return path_is_of_tests(text_from(path, project_folder));
}

static bool find_in_git(Arena *arena, const Workspace *workspace, const Manifest *manifest,
                        EarlierFiles *files, Error *error) {
    TextVector changes = {0};
    if (!workspace_list_changes(arena, workspace, files->hash, &changes, error))
        return false;
    for (uint32_t i = 0; i < changes.count; i++) {
        if (is_test_file(workspace, manifest, changes.items[i]))
            VECTOR_PUSH(arena, &files->paths, changes.items[i]);
        else
            files->library_differs = true;
    }
    return true;
}

static void compare_source(Arena *arena, const Workspace *workspace, const Manifest *manifest,
                           const SourceLink *link, EarlierFiles *files) {
    const Text path = manifest_source(arena, manifest, link->name);
    if (!path.bytes || !path_is_within(path, workspace->mirror))
        return;
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Error ignored;
    if (file_read_regular(&scratch, path.bytes, FILE_SIZE_LIMIT, &content, &ignored) &&
        digest_equal(digest_of(content), link->content))
        return;
    const Text below = text_from(path, workspace->mirror.length + 1);
    if (!is_test_file(workspace, manifest, below)) {
        files->library_differs = true;
        return;
    }
    VECTOR_PUSH(arena, &files->paths, below);
    VECTOR_PUSH(arena, &files->contents, link->content);
}

static bool find_in_store(Arena *arena, const Workspace *workspace, Store *store, CommitId base,
                          const Manifest *manifest, EarlierFiles *files, Error *error) {
    StoredFileList modules = {0};
    if (!store_list_files(store, arena, base, &modules, error))
        return false;
    Interner seen = {0};
    for (uint32_t i = 0; i < modules.count; i++) {
        SourceLinkList links = {0};
        if (!store_load_source_links(store, arena, &modules.items[i], &links, error))
            return false;
        for (uint32_t j = 0; j < links.count; j++) {
            const uint32_t known = seen.texts.count;
            if (path_stays_inside(links.items[j].name) &&
                interner_add(arena, &seen, links.items[j].name) == known)
                compare_source(arena, workspace, manifest, &links.items[j], files);
        }
    }
    return true;
}

bool earlier_files_find(Arena *arena, const Workspace *workspace, Store *store,
                        const StoredCommit *base, const FileSet *set, EarlierFiles *files,
                        Error *error) {
    *files = (EarlierFiles){0};
    const Manifest *manifest = set->roots.items[0].manifest;
    Text hash = {0};
    const bool is_hash = base->name.length >= GIT_SHORT_HASH &&
                         strspn(base->name.bytes, "0123456789abcdef") == base->name.length;
    if (is_hash && !git_resolve(arena, workspace->project.bytes, base->name.bytes, &hash, error))
        return false;
    if (hash.length) {
        files->hash = hash.bytes;
        return find_in_git(arena, workspace, manifest, files, error);
    }
    if (!manifest)
        return true;
    return find_in_store(arena, workspace, store, base->id, manifest, files, error);
}

bool earlier_files_restore(const Workspace *workspace, Store *store, const EarlierFiles *files,
                           Error *error) {
    if (files->hash)
        return workspace_take_files(workspace, files->hash, &files->paths, error);
    for (uint32_t i = 0; i < files->paths.count; i++) {
        SCOPED(arena_release) Arena arena = {0};
        Text content;
        if (!store_load_content(store, &arena, files->contents.items[i], &content, error))
            return false;
        if (!file_replace(path_join(&arena, workspace->mirror, files->paths.items[i]).bytes,
                          content, error))
            return false;
    }
    return true;
}
