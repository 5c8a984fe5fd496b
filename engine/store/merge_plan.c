/* merge_plan.c: compares two stores' builds of a commit. */
#include "engine/store/merge_plan.h"

/* The same build in the list of another store, or NULL. */
static const StoredBuild *find_build(const BuildList *builds, const StoredBuild *wanted) {
    for (uint32_t i = 0; i < builds->count; i++) {
        const StoredBuild *build = &builds->items[i];
        if (text_equal(build->token, wanted->token) && parts_equal(&build->part, &wanted->part))
            return build;
    }
    return NULL;
}

static const StoredBuild *find_part(const BuildList *builds, const CommitPart *part) {
    for (uint32_t i = 0; i < builds->count; i++)
        if (parts_equal(&builds->items[i].part, part))
            return &builds->items[i];
    return NULL;
}

/* Whether the store that is merged into had our build before their job ran. */
static bool theirs_came_later(const StoredBuild *theirs, const StoredBuild *ours) {
    return theirs->built > GREATER(ours->built, ours->merged);
}

/* Their store may be a job's, and is known to be an archive only if the build was merged into it.
 */
static bool ours_came_later(const StoredBuild *ours, const StoredBuild *theirs) {
    return theirs->merged != 0 && ours->built > theirs->merged;
}

static Rows select_files(Access *access, const CommitPart *part) {
    return SQL_ROWS(access,
                    "SELECT path, digest, role = 'module' FROM stored_file JOIN stored_blob"
                    " ON id = blob WHERE commit_id = ? AND config = ? AND shard = ?",
                    sql_integer(part->commit), sql_text(part->config), sql_text(part->shard));
}

typedef struct {
    bool has_other_files; /* theirs has one that ours lacks, or has with other content */
    bool shares_module;   /* by its path */
} Overlap;

/* Of one part in the two stores. */
static bool find_overlap(const MergePlan *plan, const CommitPart *theirs, Overlap *overlap,
                         Error *error) {
    *overlap = (Overlap){0};
    SCOPED(access_leave) Access here = access_enter(plan->store, error);
    SCOPED(access_leave) Access there = access_enter(plan->other, error);
    Rows files = select_files(&there, theirs);
    while (!here.failed && rows_next(&files)) {
        Rows same = SQL_ROWS(&here,
                             "SELECT count(*), total(digest = ?) FROM stored_file JOIN stored_blob"
                             " ON id = blob WHERE commit_id = ? AND path = ? AND config = ?"
                             " AND shard = ?",
                             sql_bytes(row_view(&files, 1)), sql_integer(plan->commit),
                             sql_text(row_view(&files, 0)), sql_text(theirs->config),
                             sql_text(theirs->shard));
        if (!rows_next(&same))
            break;
        overlap->shares_module |= row_integer(&same, 0) && row_integer(&files, 2);
        overlap->has_other_files |= !row_integer(&same, 1);
    }
    return access_leave(&there) && access_leave(&here);
}

/* Whether the later of two builds would replace the earlier. */
static bool are_rivals(const StoredBuild *ours, const StoredBuild *theirs, const Overlap *overlap) {
    if (!text_equal(ours->part.config, theirs->part.config))
        return false;
    if (part_shard_count(&ours->part) != part_shard_count(&theirs->part))
        return true;
    return parts_equal(&ours->part, &theirs->part) && overlap->shares_module;
}

/* Their build is not replaced in either store. It arrives, unless it is here or is out of date. */
static bool plan_arrival(Arena *arena, MergePlan *plan, const StoredBuild *theirs, Error *error) {
    const bool is_here = find_build(&plan->ours, theirs) != NULL;
    if (is_here && theirs->token.length)
        return true;
    Overlap overlap = {0};
    if (find_part(&plan->ours, &theirs->part) &&
        !find_overlap(plan, &theirs->part, &overlap, error))
        return false;
    /* Builds without a token are told apart by their files. */
    if (is_here && !overlap.has_other_files)
        return true;
    const uint32_t leaving_before = plan->leaving.count;
    for (uint32_t i = 0; i < plan->ours.count; i++) {
        const StoredBuild *ours = &plan->ours.items[i];
        if (ours->replaced || !are_rivals(ours, theirs, &overlap) ||
            find_build(&plan->theirs, ours))
            continue;
        if (ours_came_later(ours, theirs)) {
            plan->leaving.count = leaving_before;
            VECTOR_PUSH(arena, &plan->outdated, *theirs);
            return true;
        }
        if (theirs_came_later(theirs, ours))
            VECTOR_PUSH(arena, &plan->leaving, *ours);
    }
    VECTOR_PUSH(arena, &plan->arriving, *theirs);
    return true;
}

bool merge_plan_make(Arena *arena, MergePlan *plan, Error *error) {
    if (!builds_load(plan->store, arena, plan->commit, &plan->ours, error))
        return false;
    if (!builds_load(plan->other, arena, plan->other_commit, &plan->theirs, error))
        return false;
    for (uint32_t i = 0; i < plan->theirs.count; i++) {
        const StoredBuild *theirs = &plan->theirs.items[i];
        const StoredBuild *ours = find_build(&plan->ours, theirs);
        if (ours && ours->replaced)
            continue;
        if (theirs->replaced && ours)
            VECTOR_PUSH(arena, &plan->leaving, *ours);
        else if (theirs->replaced)
            VECTOR_PUSH(arena, &plan->outdated, *theirs);
        else if (!plan_arrival(arena, plan, theirs, error))
            return false;
    }
    return true;
}

const StoredBuild *merge_plan_arrival(const MergePlan *plan, const CommitPart *part) {
    return find_part(&plan->arriving, part);
}

bool merge_plan_overrides(const MergePlan *plan, const StoredBuild *arriving,
                          const CommitPart *ours) {
    for (uint32_t i = 0; i < plan->ours.count; i++) {
        const StoredBuild *build = &plan->ours.items[i];
        if (build->replaced || !parts_equal(&build->part, ours))
            continue;
        const bool overrode_there =
            find_build(&plan->theirs, build) && arriving->built > build->built;
        const bool is_rebuild = plan->leaving.count > 0 && theirs_came_later(arriving, build);
        if (!overrode_there && !is_rebuild)
            return false;
    }
    return true;
}
