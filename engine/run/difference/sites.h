/* sites.h: the statements by which two runs are compared (branches, stores and returns), named by
 * their place in the source, so that they pair up although the code differs. */
#pragma once

#include "engine/vm/vm.h"

#define NO_SITE UINT32_MAX

typedef enum { COMPARED_BRANCH, COMPARED_STORE, COMPARED_RETURN } ComparedKind;

/* Without debug info the line is the statement's own number, and the column its opcode. */
typedef struct {
    uint32_t function; /* a source function: a number of the table's `names` */
    uint32_t line;     /* 1 is the line where that function starts; 0 if unknown */
    uint32_t column;
    uint32_t kind; /* ComparedKind */
} SitePlace;

typedef struct {
    SitePlace place;
    /* A hash of all the function's statements at this place. It differs where the optimizer has
     * inlined, unrolled, vectorized, moved or removed them differently. */
    uint64_t shape;
} ComparedSite;

typedef struct {
    uint32_t name;
    uint32_t *site_of;    /* by statement, into the table's sites; or NO_SITE */
    uint32_t *like_calls; /* by statement: how many of the function's calls have its callee */
    uint32_t *depths;     /* by block: the cycles around it */
} FunctionSites;

typedef struct {
    uint32_t function, line, column;
} SourcePoint;

typedef VECTOR(SourcePoint) SourcePoints;

/* Shared by both runs, so that their numbers agree. Start with `arena`. */
typedef struct {
    Arena *arena;
    Interner names;
    VECTOR(ComparedSite) sites;
    SourcePoints points[SIDE_COUNT]; /* of every statement of the functions that were added */
    HandleMap operations; /* holds a hash of each that the before side's functions have */
} SiteTable;

void sites_add_function(SiteTable *table, int side, const VmFunction *function,
                        FunctionSites *sites);
/* Appends the source functions that were inlined to get to a statement, innermost first. */
void sites_inlined(SiteTable *table, const VmFunction *function, StatementId statement,
                   HandleVector *names);
/* With no file if there is no debug info. Code that was inlined from a system header or from Rust's
 * library has the place of the project's statement that called it. */
RunPlace sites_place(Arena *arena, const VmFunction *function, StatementId statement);
/* Whether the statement has no such place: it and all that it was inlined into are the system's. */
bool sites_is_system(const VmFunction *function, StatementId statement);
/* The statement that made `site` give another value, if that was inlined from another source
 * function: the earliest that feeds it and that the before side's code lacks. Else `site`. */
StatementId sites_inlined_cause(SiteTable *table, const VmFunction *function, StatementId site);

/* Both are keyed by source_line_key. */
typedef struct {
    /* From a line's number after to its number before. An edited line is in it only if the unedited
     * lines above and below it have moved by the same distance. */
    HandleMap before_of;
    HandleMap edited; /* holds the lines before whose code has moved to other columns */
} LinePairs;

void sites_pair_lines(SiteTable *table, LinePairs *pairs);

static inline uint64_t source_line_key(uint32_t function, uint32_t line) {
    return (uint64_t)function << 32 | line;
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ hash >> 29;
}
