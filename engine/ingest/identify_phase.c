/* identify_phase.c: the commit's name and its base. */
#include <time.h>

#include "engine/base/files.h"
#include "engine/ingest/bases.h"
#include "engine/ingest/phases.h"
#include "engine/project/git.h"
#include "engine/store/read.h"

static bool hash_file(const FileSet *inputs, CommitFile *file, Error *error) {
    if (file->hashed)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    if ((file->hashed = fileset_read(&arena, inputs, file, &content, error)))
        file->content = digest_of(content);
    arena_release(&arena);
    return file->hashed || !error->out_of_memory;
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
        if (archived->role > ROLE_MANIFEST ||
            !text_equal(archived->part.config, ingest->part.config) ||
            !text_equal(archived->part.shard, ingest->part.shard))
            continue;
        CommitFile *file = (CommitFile *)fileset_find(ingest->inputs, archived->path);
        if (file && !hash_file(ingest->inputs, file, error))
            return false;
        *other = !file || !digest_equal(file->content, archived->content);
        matched++;
    }
    for (uint32_t i = 0; i < ingest->inputs->files.count; i++)
        wanted += ingest->inputs->files.items[i].in_share;
    *other |= matched && matched != wanted;
    return true;
}

/* "night", then "night-2" and so on. Only the first and the latest of these can be a retry. */
static bool name_after_folder(Ingest *ingest, Text *name, Error *error) {
    const char *folder = ingest->inputs->roots.items[0].folder.bytes;
    const Text given = path_base_name(path_normalize(ingest->arena, text_of(folder)));
    const Text stem = text_is(given, ".") || text_is(given, "..")
                          ? path_base_name(path_resolve(ingest->arena, folder))
                          : given;
    StoredCommit latest = {0}, next;
    for (unsigned counter = 1;; counter++, latest = next) {
        *name = counter == 1 ? arena_copy_text(ingest->arena, stem.length ? stem : TEXT("root"))
                             : arena_format(ingest->arena, "%.*s-%u", TEXT_FORMAT(stem), counter);
        if (ingest->arena->failed)
            return error_memory(error);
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
    const BaseSearch search = {folder,
                               request->base_branch ? text_of(request->base_branch)
                                                    : ingest->inputs->settings.base_branch,
                               dirty};
    commit->base_given = request->base;
    commit->base_reason = TEXT("named with --base");
    if (!(request->base
              ? commit_require(ingest->arena, ingest->store, folder, request->base, &base, error)
              : base_choose(ingest->arena, ingest->store, &search, commit, &base, error)))
        return false;
    ingest->base = base.id;
    commit->base = base.name;
    return !text_equal(base.name, commit->name) ||
           error_set(error, "'%s' cannot be its own base", commit->name.bytes);
}

static bool warn_of_refusal(Ingest *ingest, Text refusal) {
    const Problem warning = {
        .message =
            arena_format(ingest->arena, "the commit gets no hash or parents, as git says: %.*s",
                         TEXT_FORMAT(refusal))};
    return warning.message.bytes && VECTOR_PUSH(ingest->arena, &ingest->result->warnings, warning);
}

bool phase_identify(Ingest *ingest, Error *error) {
    const IngestRequest *request = ingest->request;
    const FileRoot *root = &ingest->inputs->roots.items[0];
    /* A captured folder may lie anywhere; the commit is that of the project it came from. */
    const bool captured = root->manifest && root->manifest->roots.count &&
                          folder_exists(root->manifest->roots.items[0].folder.bytes);
    const char *folder =
        captured ? root->manifest->roots.items[0].folder.bytes : root->folder.bytes;
    GitCommit git;
    if (!git_describe(ingest->arena, folder, request->commit, &git, error))
        return false;
    if (git.refusal.length && !warn_of_refusal(ingest, git.refusal))
        return error_memory(error);
    StoredCommit *commit = &ingest->result->commit;
    *commit = (StoredCommit){.name = text_of(request->commit),
                             .branch = request->branch ? text_of(request->branch) : git.branch,
                             .parents = git.dirty ? git.hash : git.parents,
                             .subject = git.dirty ? TEXT("") : git.subject,
                             .time = git.hash.length && !git.dirty ? git.time : time(NULL)};
    if (!request->commit && git.hash.length)
        commit->name =
            arena_format(ingest->arena, "%s%s", git.hash.bytes, git.dirty ? "-dirty" : "");
    else if (!request->commit && !name_after_folder(ingest, &commit->name, error))
        return false;
    return commit->name.bytes ? find_base(ingest, folder, git.dirty, error) : error_memory(error);
}
