/* identify_phase.c: the commit's name and its base. */
#include <time.h>

#include "engine/base/files.h"
#include "engine/ingest/bases.h"
#include "engine/ingest/phases.h"
#include "engine/project/git.h"
#include "engine/store/read.h"

/* One that cannot be read stays without a digest; phase_files reports it. */
static void hash_file(const FileSet *set, CommitFile *file) {
    if (file->hashed)
        return;
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    Error ignored;
    file->hashed = fileset_read(&arena, set, file, &content, &ignored);
    if (file->hashed)
        file->content = digest_of(content);
}

/* Whether this part of a stored commit holds anything but the files at hand. */
static bool has_other_content(Ingest *ingest, CommitId commit, bool *other, Error *error) {
    ArchivedFileList archive = {0};
    if (!store_list_archive_by_part(ingest->store, ingest->arena, commit, &archive, error))
        return false;
    uint32_t matched = 0, wanted = 0;
    *other = false;
    for (uint32_t i = 0; i < archive.count && !*other; i++) {
        const ArchivedFile *archived = &archive.items[i];
        if (!file_role_is_discovered(archived->role) ||
            !text_equal(archived->part.config, ingest->part.config) ||
            !text_equal(archived->part.shard, ingest->part.shard))
            continue;
        CommitFile *file = (CommitFile *)fileset_find(ingest->set, archived->path);
        if (file)
            hash_file(ingest->set, file);
        *other = !file || !digest_equal(file->content, archived->content);
        matched++;
    }
    for (uint32_t i = 0; i < ingest->set->files.count; i++)
        if (ingest->set->files.items[i].in_share)
            wanted++;
    if (matched && matched != wanted)
        *other = true;
    return true;
}

/* "night", then "night-2" and so on. Only the first and the latest of these can be a retry. */
static bool name_after_folder(Ingest *ingest, Text *name, Error *error) {
    const char *folder = ingest->set->roots.items[0].folder.bytes;
    const Text given = path_base_name(path_normalize(ingest->arena, text_of(folder)));
    const Text stem = text_is(given, ".") || text_is(given, "..")
                          ? path_base_name(path_resolve(ingest->arena, folder))
                          : given;
    StoredCommit latest = {0}, next;
    for (unsigned counter = 1;; counter++, latest = next) {
        *name = counter == 1 ? arena_copy_text(ingest->arena, stem.length ? stem : TEXT("root"))
                             : arena_format(ingest->arena, "%.*s-%u", TEXT_FORMAT(stem), counter);
        if (!store_find_commit(ingest->store, ingest->arena, *name, &next, error))
            return false;
        bool other = true;
        if (latest.id && (counter == 2 || !next.id) &&
            !has_other_content(ingest, latest.id, &other, error))
            return false;
        if (!other)
            *name = latest.name;
        if (!other || !next.id)
            return true;
    }
}

static bool find_base(Ingest *ingest, const char *folder, bool dirty, Error *error) {
    StoredCommit *commit = &ingest->result->commit, base = {0};
    const IngestRequest *request = ingest->request;
    if (request->base) {
        if (!commit_require(ingest->arena, ingest->store, folder, request->base, &base, error))
            return false;
        commit->base_given = true;
        commit->base_reason = TEXT("named with --base");
    } else {
        BaseSearch search = {
            .repository = folder, .base_branch = text_of(request->base_branch), .dirty = dirty};
        if (!request->base_branch)
            search.base_branch = ingest->set->settings.base_branch;
        if (!base_choose(ingest->arena, ingest->store, &search, commit, &base, error))
            return false;
    }
    ingest->base = base.id;
    commit->base = base.name;
    if (text_equal(base.name, commit->name))
        return error_set(error, "'%s' cannot be its own base", commit->name.bytes);
    return true;
}

static void warn_of_refusal(Ingest *ingest, Text refusal) {
    const Text message =
        arena_format(ingest->arena, "the commit gets no hash or parents, as git says: %.*s",
                     TEXT_FORMAT(refusal));
    VECTOR_PUSH(ingest->arena, &ingest->result->warnings, (Problem){.message = message});
}

/* A captured folder may lie anywhere; the commit is that of the project it came from. */
static const char *project_folder(const FileRoot *root) {
    if (!root->manifest || !root->manifest->roots.count)
        return root->folder.bytes;
    const char *captured = root->manifest->roots.items[0].folder.bytes;
    return folder_exists(captured) ? captured : root->folder.bytes;
}

bool phase_identify(Ingest *ingest, Error *error) {
    const IngestRequest *request = ingest->request;
    const char *folder = project_folder(&ingest->set->roots.items[0]);
    GitCommit git;
    if (!git_describe(ingest->arena, folder, request->commit, &git, error))
        return false;
    if (git.refusal.length)
        warn_of_refusal(ingest, git.refusal);
    StoredCommit *commit = &ingest->result->commit;
    *commit = (StoredCommit){.name = text_of(request->commit),
                             .branch = request->branch ? text_of(request->branch) : git.branch,
                             .parents = git.hash,
                             .subject = TEXT(""),
                             .time = time(NULL)};
    /* A changed working tree counts as a child of HEAD, made now. */
    if (git.hash.length && !git.dirty) {
        commit->parents = git.parents;
        commit->subject = git.subject;
        commit->time = git.time;
    }
    if (!request->commit && git.hash.length)
        commit->name =
            arena_format(ingest->arena, "%s%s", git.hash.bytes, git.dirty ? "-dirty" : "");
    else if (!request->commit && !name_after_folder(ingest, &commit->name, error))
        return false;
    return find_base(ingest, folder, git.dirty, error);
}
