/* comparison.h: two snapshots, paired. It lives in one arena and borrows from both snapshots. */
#pragma once

#include "engine/base/table.h"
#include "engine/compare/snapshot.h"
#include "engine/listing/diff.h"

typedef struct {
    ItemRef before, after; /* an added item has no before, and a removed one no after */
    Status status;         /* at least STATUS_MOVED if it was renamed or relocated */
    uint32_t module;       /* index into the comparison's modules */
    bool renamed;          /* its name differs by more than hashes and counters */
    bool relocated;        /* it is in another module now */
    uint64_t reach[2];     /* by side: a hash of the code, with all that it names in its module */
} ItemPair;

/* Whether the sources and headers that a module was compiled from have changed. */
typedef struct {
    enum {
        SOURCES_UNKNOWN,
        SOURCES_SAME,
        SOURCES_REDEFINED, /* the same, but they name a definition that has changed */
        SOURCES_EDITED
    } state;
    Text edited; /* the name of one that was */
} ModuleSources;

/* One module at one stage, which may be several files. */
typedef struct ModulePair {
    Text module, stage;
    const FileSummary *before, *after; /* the first file of each side, or NULL */
    /* A file of it is unreadable on some side. Then nothing counts as added or removed. */
    bool unreadable;
    bool has_items[2], has_problem[2]; /* by Side */
    bool no_functions;                 /* it was read, and on neither side was a function found */
    const struct ModulePair *renamed_to,
        *renamed_from;               /* for one that is on one side only; or NULL */
    bool flags_changed;              /* its MODULE_FLAGS_ITEM is among the changed globals */
    bool toolchain_changed;          /* its compiler, target, CPU or flags of code generation did */
    ModuleSources sources;           /* looked into only if the toolchain of some module changed */
    uint32_t first_pair, pair_count; /* its items, those that moved here included */
    uint32_t functions[STATUS_COUNT], globals[STATUS_COUNT];
} ModulePair;

typedef struct {
    const RunSummary *before, *after; /* either may be NULL */
    bool same_case;                   /* both exist, and had the same input */
} RunPair;

typedef struct {
    const char *aspect; /* "compiler", "target", "cpu" or "flags" */
    Text before, after;
    uint32_t module_count;
} ToolchainChange;

typedef struct Comparison {
    const Snapshot *before, *after; /* before is NULL if there is no base */
    /* Ordered by module and stage. */
    VECTOR(ModulePair) modules;
    /* Module by module, in the order of the files, then those that were removed. With no base every
     * item is here as STATUS_ADDED, but none is counted. */
    VECTOR(ItemPair) pairs;
    VECTOR(RunPair) runs;
    VECTOR(ToolchainChange) toolchain;
    uint32_t functions[STATUS_COUNT], globals[STATUS_COUNT];
    uint32_t renamed_count, relocated_count;       /* of functions */
    uint32_t unreadable_count, no_functions_count; /* of modules */
    uint32_t redefined_count;                      /* of modules for which a definition changed */
    uint32_t edited_data_count; /* of those with a changed global, and maybe an edit behind it */
    HandleMap runs_by_name[2];  /* by Side: from hashes of names to runs */
    HandleMap by_name[2], exported[2]; /* from hashes of names to pairs */
} Comparison;

/* Which files pair, where it is not those of one module and stage. Start with {0}. */
typedef struct {
    bool ignores_names; /* each side is one module, whatever it is called */
    Text stages[2];     /* by Side: only this stage of each module takes part */
} ComparisonScope;

/* before may be NULL. The settings of `after` apply. */
bool comparison_make(Arena *arena, const Snapshot *before, const Snapshot *after,
                     ComparisonScope scope, Comparison *comparison, Error *error);
/* A comparison of just two items, whatever they are called. */
bool comparison_of_items(Arena *arena, const Snapshot *before, ItemRef before_item,
                         const Snapshot *after, ItemRef after_item, Comparison *comparison,
                         Error *error);

/* The module at that stage, or NULL; for a comparison with no scope. O(log n). */
const ModulePair *comparison_find_module(const Comparison *comparison, Text module, Text stage);
/* What the commit calls a module of the base: the same, unless it was renamed. */
Text comparison_later_module(const Comparison *comparison, Text module, Text stage);
/* The runs of the case that has this name on that side, or NULL. O(1). */
const RunPair *comparison_find_run(const Comparison *comparison, Side side, Text module, Text stage,
                                   Text case_name);
/* The pair that has this item on that side, or NULL. O(1). */
const ItemPair *comparison_find(const Comparison *comparison, Side side, FunctionName name);
/* The function that a symbol means in code of `from`: one of its module, else an external
 * one of that stage. NULL if there is none. */
const ItemPair *comparison_resolve(const Comparison *comparison, Side side, ItemRef from,
                                   Text symbol);
/* Loads both listings, masks them as the settings say, and aligns them. Thread-safe. */
bool comparison_diff(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                     ListingDiff *diff, Error *error);
/* Whether all was read, and all is `same` or `moved`. */
bool comparison_is_quiet(const Comparison *comparison);
/* "1 changed, 2 added, 120 same" */
void comparison_describe_counts(const uint32_t counts[STATUS_COUNT], Buffer *out);

/* module may be NULL. A module that holds nothing counts as missing. */
bool module_is_readable(const ModulePair *module, Side side);

/* The side that names a pair: the after side, unless it was removed. */
static inline ItemRef pair_item(const ItemPair *pair) {
    return pair->after.item ? pair->after : pair->before;
}
