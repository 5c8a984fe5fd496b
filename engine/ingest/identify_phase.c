/* identify_phase.c: the commit's name and its base. */
#include <time.h>

#include "engine/base/files.h"
#include "engine/ingest/bases.h"
#include "engine/ingest/folder_names.h"
#include "engine/ingest/phases.h"

enum { MOST_LISTED_FILES = 5 };

static bool take_given_base(Ingest *ingest, const Lineage *lineage, const char *folder,
                            Error *error) {
    StoredCommit *commit = &ingest->result->commit, base;
    if (!commit_require(ingest->arena, ingest->store, folder, ingest->request->base, &base, error))
        return false;
    if (text_equal(base.name, commit->name))
        return error_set(error, "'%s' cannot be its own base", commit->name.bytes);
    if (lineage_rests_on(lineage, &base, commit->name))
        return error_set(error,
                         "'%s' comes after '%s' and cannot be its base; `irlens check --base` "
                         "compares any two commits",
                         base.name.bytes, commit->name.bytes);
    commit->base = base.name;
    commit->base_given = true;
    commit->base_reason = TEXT("named with --base");
    return true;
}

static bool find_base(Ingest *ingest, const Lineage *lineage, BaseSearch *search, Error *error) {
    StoredCommit *commit = &ingest->result->commit;
    const IngestRequest *request = ingest->request;
    if (request->base)
        return take_given_base(ingest, lineage, search->repository, error);
    search->base_branch = text_of(request->base_branch);
    if (!request->base_branch)
        search->base_branch = ingest->set->settings.base_branch;
    BaseChoice choice;
    if (!base_choose(ingest->arena, lineage, search, commit, &choice, error))
        return false;
    commit->base = choice.base ? choice.base->name : TEXT("");
    commit->base_reason = choice.reason;
    return true;
}

static void warn_of_refusal(Ingest *ingest, Text refusal) {
    const Text message =
        arena_format(ingest->arena, "the commit gets no hash or parents, as git says: %.*s",
                     TEXT_FORMAT(refusal));
    VECTOR_PUSH(ingest->arena, &ingest->result->warnings, (Problem){.message = message});
}

/* A captured folder may lie anywhere; the commit is that of the project it came from. */
static const char *project_folder(const Ingest *ingest) {
    if (ingest->request->repository)
        return ingest->request->repository;
    const FileRoot *root = &ingest->set->roots.items[0];
    if (!root->manifest || !root->manifest->roots.count)
        return root->folder.bytes;
    const char *captured = root->manifest->roots.items[0].folder.bytes;
    return folder_exists(captured) ? captured : root->folder.bytes;
}

static Text subject_of_edits(Arena *arena, const TextVector *modified) {
    SCOPED(buffer_release) Buffer subject = {0};
    buffer_add_string(&subject, "Uncommitted changes to ");
    const uint32_t listed = LESSER(modified->count, MOST_LISTED_FILES);
    for (uint32_t i = 0; i < listed; i++)
        buffer_format(&subject, "%s%.*s", i ? ", " : "", TEXT_FORMAT(modified->items[i]));
    if (listed < modified->count)
        buffer_format(&subject, " and %u more", modified->count - listed);
    return buffer_finish(&subject, arena);
}

/* Fills in all but the branch and the base; lineage.h tells the kinds of commit apart. */
static void describe_checkout(Ingest *ingest, const Lineage *lineage, const GitCommit *git,
                              const CiJob *job) {
    StoredCommit *commit = &ingest->result->commit;
    const bool is_dirty = git->modified.count > 0;
    /* Nobody edits a CI job's checkout, unless the job has stored the commit as it was. */
    const bool is_part = ingest->part.config.length || ingest->part.shard.length;
    const bool was_stored_clean = !is_part && lineage_find(lineage, git->hash);
    const bool is_edited = is_dirty && (!text_equal(job->commit, git->hash) || was_stored_clean);
    if (is_edited) {
        commit->parents = git->hash;
    } else {
        commit->parents = git->parents;
        commit->subject = git->subject;
        commit->time = git->time;
    }
    if (ingest->request->commit)
        return;
    if (is_edited)
        commit->subject = subject_of_edits(ingest->arena, &git->modified);
    /* The jobs of a matrix must agree on the name, whichever of them modifies a file. */
    commit->name = git->hash;
    if (is_edited || (is_dirty && !is_part))
        commit->name = arena_format(ingest->arena, "%s" DIRTY_SUFFIX, git->hash.bytes);
}

static Text branch_of(const IngestRequest *request, const GitCommit *git, const CiJob *job) {
    if (request->branch)
        return text_of(request->branch);
    if (git->branch.length)
        return git->branch;
    /* CI checks out a commit without a branch, and names the branch in a variable. */
    const bool is_of_job = request->commit && text_is(job->commit, request->commit);
    return git->hash.length || is_of_job ? job->branch : TEXT("");
}

bool phase_identify(Ingest *ingest, Error *error) {
    const IngestRequest *request = ingest->request;
    const char *folder = project_folder(ingest);
    GitCommit git;
    if (!git_describe(ingest->arena, folder, request->commit, &git, error))
        return false;
    if (git.refusal.length)
        warn_of_refusal(ingest, git.refusal);
    Lineage lineage;
    if (!lineage_load(ingest->arena, ingest->store, &lineage, error))
        return false;
    const CiJob job = ci_job(ingest->arena);
    StoredCommit *commit = &ingest->result->commit;
    *commit = (StoredCommit){.name = text_of(request->commit),
                             .branch = branch_of(request, &git, &job),
                             .parents = TEXT(""),
                             .subject = TEXT(""),
                             .time = time(NULL)};
    if (git.hash.length)
        describe_checkout(ingest, &lineage, &git, &job);
    else if (!request->commit && !name_after_folder(ingest, &lineage, &commit->name, error))
        return false;

    BaseSearch search = {.repository = folder, .checkout = &git, .job = &job};
    if (!find_base(ingest, &lineage, &search, error))
        return false;
    const StoredCommit *base = lineage_find(&lineage, commit->base);
    ingest->base = base ? base->id : NO_COMMIT;
    return true;
}

bool phase_successors(Ingest *ingest, Error *error) {
    const Arrival arrival = {.repository = project_folder(ingest),
                             .base_branch = ingest->request->base_branch,
                             .options = &ingest->request->options,
                             .warnings = &ingest->result->warnings};
    return bases_follow_ingest(ingest->arena, ingest->store, &arrival, ingest->result->commit.name,
                               error);
}
