/* evidence.h: all that the rules are given about a commit and the commits that led to it.
 *
 * A *reference* is an earlier commit, paired with this one. The base is the first. Where the base
 * has a gap (gaps.h), the commit with the last good state is a further one. A *suspect* is a case
 * that has to be run again, because it differs from its reference or because the commit lacks it. A
 * *loss* is a case of a reference that the commit has no run of with the same input.
 *
 * select_evidence fills all of it in but for what confirm_suspects (engine/ingest) then finds. It
 * lives in one arena, and needs the store to stay open. */
#pragma once

#include "engine/compare/comparison.h"
#include "engine/compare/gaps.h"
#include "engine/model/contrast.h"

typedef struct {
    CommitId commit;
    Comparison comparison;
} Reference;

/* A run that the confirm phase made. */
typedef struct {
    const RunSummary *summary; /* NULL if it could not be made, as a plugin's cannot */
    Text profile;              /* packed; empty if it is a stored run over again */
} FreshRun;

typedef struct {
    const Reference *reference;
    const RunSummary *before; /* the reference's stored run */
    const RunSummary *after;  /* the commit's; NULL if the old case is to be run on the new code */
    /* For an old case: the module that it belongs to, the one to run it in, and the symbol of its
     * function if that is another. Where the function is only a guess, the case must then have the
     * input of `successor`. */
    Text module, host, function;
    const RunSummary *successor;
    bool
        keeps_old_tests; /* it runs a test program that was edited, so with the reference's tests */

    /* What the confirm phase found. */
    FreshRun replayed; /* `before` as it runs here and now; it outranks the stored run */
    FreshRun revived;  /* the old case on the new code */
    Text refusal;      /* why the old case could not be run there */
    bool lacks_shards; /* the commit does, so a case that cannot be run yet may be later */
    const RunContrast *contrast; /* NULL unless both sides could be run */
    RunDifference difference;    /* if the result has changed */
} Suspect;

typedef enum {
    LOSS_NOT_RUN,     /* the commit has the case, but it is stale or unsupported */
    LOSS_REPLACED,    /* the case has other inputs now */
    LOSS_ABSENT,      /* the case is gone, and its function is not */
    LOSS_NO_FUNCTION, /* both are gone */
    LOSS_NO_MODULE,   /* its module is gone or unreadable, and so is its function */
} LossKind;

typedef struct {
    const Reference *reference;
    const RunPair *pair; /* of the reference's comparison */
    LossKind kind;
    Text home;        /* the name that its module has now */
    bool is_new;      /* the reference is the base */
    bool is_orphan;   /* its module is gone or unreadable, and its function is in another */
    bool is_of_test;  /* a native one, or a test program in the VM */
    uint32_t suspect; /* which revives it; TABLE_NONE if that is not tried */
    const ItemPair
        *changed; /* something that the case reached and that has changed since; or NULL */
    Text reason;  /* for a test: why its earlier version could not take its place */
} Loss;

/* A module that the base lacks or could not read, paired with its last good state. */
typedef struct {
    const Reference *reference;
    const ModulePair *module;
} ReturnedModule;

typedef enum { REACH_UNCHANGED, REACH_NONE, REACH_ENTERED, REACH_CHANGE } Reach;

typedef struct {
    Reference base; /* its comparison has no `before` if there is no base */
    VECTOR(Reference *) older;
    VECTOR(Suspect) suspects; /* those of one reference, module and stage lie together */
    VECTOR(Loss) losses;
    VECTOR(ReturnedModule) returned;
    /* By run of the commit: the reference that it is compared with, or NULL; and the last suspect
     * about it, or TABLE_NONE. */
    const Reference **compared_with;
    uint32_t *suspect_of_run;
    Reach *reach; /* by pair of the base's comparison: whether a case ran what changed in it */

    GapList base_gaps;
    GapList lasting_gaps; /* those of the base that the commit has too, and that are no losses */
    /* The base's own findings, each with `since`, and with `accepted` where it is. */
    FindingList earlier;
    uint32_t first_mended;    /* from here on, `earlier` holds those that the base's gaps keep */
    const Comparison *pinned; /* against the pinned base; NULL if that is not stored or not set */
} Evidence;

/* Compares two stored commits. base is empty for none. */
bool comparison_load(Arena *arena, Store *store, Text commit, Text base, Comparison *comparison,
                     Error *error);

/* Loads the references, the gaps and the earlier findings. base->id is NO_COMMIT for none. The base
 * should have been judged against its own base before. */
bool evidence_load(Arena *arena, Store *store, const StoredCommit *commit, const StoredCommit *base,
                   Evidence *evidence, Error *error);
/* The reference that is this stored commit, or NULL. */
const Reference *evidence_reference(const Evidence *evidence, Text commit);

/* select.c: the first phase of judging. It reads only the snapshots. */
bool select_evidence(Arena *arena, Evidence *evidence, Error *error);

/* The report can show the traces around a first difference only for runs of the commit and its
 * base. */
static inline bool suspect_keeps_traces(const Evidence *evidence, const Suspect *suspect) {
    return suspect->after && suspect->reference == &evidence->base;
}

/* The old case's run on the new code, if that happened; else NULL. */
const RunSummary *loss_revived_run(const Evidence *evidence, const Loss *loss);
/* Whether code that the case used to check has changed, and the case could not check it. */
bool loss_hides_change(const Evidence *evidence, const Loss *loss);

/* next_gaps.c: the commit's own gaps, once its findings are known and their acceptances marked. */
GapList evidence_next_gaps(Arena *arena, const Evidence *evidence, const FindingList *findings);
