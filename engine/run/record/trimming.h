/* trimming.h: cuts a large buffer down to the part that its case reads; the rest becomes zeros.
 *
 * A later version of the function may read more, and must still find sound data there. So a buffer
 * stays whole if the reads are spread over an eighth of it, as those of a binary search are. */
#pragma once

#include "engine/run/cases/run_case.h"

/* From the first byte that was read before it was written, to just past the last. */
typedef struct {
    uint64_t start, end;
} ReadSpan;

typedef struct {
    ReadSpan *spans;  /* as case_named_buffer numbers them; NULL if the case was not watched */
    bool *used_files; /* by the case's files */
} CaseReads;

bool trimming_may_help(const Case *subject);
/* Runs the case. The result lives in arena. */
CaseReads trimming_watch(Arena *arena, const BoundCase *bound);

/* Equal buffers are stored once, so whether to cut one depends on all that use it. Start with an
 * arena, plan each case, and then apply. Equal patterns must be at one address. */
typedef struct {
    Arena *arena;
    HandleMap numbers;      /* from a pattern's address */
    VECTOR(uint64_t) needs; /* by number: the bytes that its users would keep, in all */
} Trimmer;

void trimming_plan(Trimmer *trimmer, const Case *subject, const CaseReads *reads);
/* Gives the bytes that its named buffers then hold. */
uint64_t trimming_apply(const Trimmer *trimmer, Case *subject, const CaseReads *reads);
