/* finding.h: one thing that a maintainer should know about a pair of commits. */
#pragma once

#include "engine/base/digest.h"
#include "engine/base/error.h"
#include "engine/model/handles.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_COUNT } Severity;

extern const char *const severity_names[SEVERITY_COUNT];

static inline bool severity_is_worse(Severity severity, Severity other) { return severity > other; }

typedef struct {
    Text id;   /* short, and stable from night to night; what `accept` takes */
    Text rule; /* "steps-up" */
    Severity severity;
    FunctionName function;       /* parts that do not apply are empty */
    Text display;                /* the function as people read it, or empty */
    Text case_name, case_module; /* or empty; the case may link the function from another module */
    Text message;                /* one sentence, which names the function or the case */
    Text before, after;          /* the figure or result on each side, or empty */
    Text cause;                  /* why, where it can be known, or empty */
    Text edit;                   /* "mix.c:14", the edited line that the cause names; or empty */
    Text source_file;
    uint32_t source_line;  /* 0 if unknown */
    StatementId statement; /* the causing one in `function`, or NO_STATEMENT */
    Text folded_under;     /* the id of the finding that this one only inherits, or empty */
    Text since;            /* for a finding that is still open: the commit that brought it */
    Text accepted;         /* the reason given to `accept`, or empty */
    /* Where the two runs of the case first differ, as steps of their traces. */
    bool has_difference;
    uint64_t step_before, step_after;
    /* With these, the rule can tell at a later commit whether the finding is still open. */
    Text subject;     /* the loop, callee or metric within the function, or empty */
    int64_t baseline; /* the figure before the regression */
    Digest evidence;  /* the result before it */
    Digest parts;     /* of just those parts of that result which then changed */
    Digest input;     /* of its case */
    /* It is about a native cost, so its id holds no figure, and an acceptance covers a ratio. */
    bool has_ratio;
    int64_t baseline_cycles; /* of its case, for a finding on time; else 0 */
    Text part;               /* of the cycles that grew most, or empty */
} Finding;

typedef struct {
    Finding *items;
    uint32_t count, capacity;
} FindingList;

/* The kind of stored blob that holds the findings which plugins gave for one file. Each finding is
 * packed by finding_pack, and those bytes are added with pack_text. */
#define SUPPLIED_FINDINGS "findings"

/* How many times its baseline the cost is, in thousandths; 0 for a finding without has_ratio. */
int64_t finding_ratio(const Finding *finding);

/* All in one text: "file:line: message cause". */
void finding_spell(const Finding *finding, Buffer *out);

/* The start of a git hash, or any other name whole. */
Text commit_short_name(Text commit);

/* False if no severity has that name. */
bool severity_named(Text name, Severity *severity);

void finding_pack(const Finding *finding, Buffer *out);
bool finding_unpack(Text blob, Finding *finding, Error *error); /* borrows from blob */
