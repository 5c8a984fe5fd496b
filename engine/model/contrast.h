/* contrast.h: how two runs of one case differ, once all that depends on addresses is set aside. */
#pragma once

#include "engine/model/run.h"

/* In order of weight. */
typedef enum {
    RESULT_SAME,
    RESULT_VARIES,   /* only in parts that also differ from one address layout to the next */
    RESULT_INTERNAL, /* only in stderr, or in globals that no other module can see */
    RESULT_CHANGED,
} ResultChange;

static inline bool result_has_changed(ResultChange change) { return change >= RESULT_INTERNAL; }

typedef enum { SPOT_NONE, SPOT_MEMORY, SPOT_FILE, SPOT_STDOUT, SPOT_STDERR } SpotKind;

/* A few bytes of what a run leaves, under layout 0. */
typedef struct {
    SpotKind kind;
    uint64_t position; /* an address, or an offset in the file or stream */
    uint32_t size;
    Digest file; /* of its name */
} ResultSpot;

typedef struct {
    ResultChange change;
    /* The weightiest part that differs, as what each side does: "returns 7", "prints \"ok\"",
     * "leaves 5 in list->last", "writes \"a\" to out.txt". Empty for RESULT_SAME. */
    Text deeds[SIDE_COUNT];
    ResultSpot spots[SIDE_COUNT]; /* where that part differs */
    bool in_summary;              /* that part is the outcome, the return value or stdout */
    /* Of all the parts that differ, less what varies. A change that is undone has them swapped. */
    Digest digests[SIDE_COUNT];
    RunCosts least[SIDE_COUNT], greatest[SIDE_COUNT]; /* over the layouts that were tried */
} RunContrast;

/* "returns 7", "exits with 1" or "traps (division by zero)". */
Text run_describe_end(Arena *arena, const RunSummary *run);
/* The line of output in which byte `at` lies, in quotes; or "nothing" or "nothing more". */
Text output_quote(Arena *arena, Text output, size_t at);
/* Sets deeds to "prints ..." and the first line in which the two outputs differ. */
void outputs_describe(Arena *arena, Text before, Text after, Text deeds[SIDE_COUNT]);
