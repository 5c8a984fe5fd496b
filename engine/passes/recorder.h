/* recorder.h: builds a history from the functions and loops that a dump shows, one pass at a time.
 */
#pragma once

#include "engine/passes/history.h"

/* What is known of one function while the dump is read. */
typedef struct {
    Buffer text;                         /* of its latest whole version */
    uint32_t last_run;                   /* in which it was shown whole */
    uint64_t last_loop, last_loop_label; /* hashes of the latest loop that was shown of it */
} RecordedFunction;

/* Start with `SCOPED(pass_recorder_release) PassRecorder recorder = {arena, history}`. */
typedef struct {
    Arena *arena;
    PassHistory *history;
    VECTOR(RecordedFunction) functions; /* parallel to the history's */
    bool shows_only_changes;            /* as -print-changed does */
    bool has_shown_module;
    bool is_before;  /* what is shown now is the input of a pass */
    uint32_t latest; /* the function that was last shown or named; or PRELUDE */
} PassRecorder;

void pass_recorder_release(PassRecorder *recorder);

/* Starts the next run of a pass. function is empty if its banner names none. */
void recorder_start_run(PassRecorder *recorder, Text pass, Text function, bool is_on_module);
/* An empty symbol is the prelude. */
void recorder_add_function(PassRecorder *recorder, Text symbol, Text text, bool is_machine);
/* The blocks of a loop of the latest function; empty if the pass removed the loop. */
void recorder_add_loop(PassRecorder *recorder, Text blocks);
/* The run has shown a whole module, so a function that it did not show is gone. */
void recorder_end_module(PassRecorder *recorder);
