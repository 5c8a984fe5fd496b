/* selector.h: what select.c and select_tests.c share. */
#pragma once

#include "engine/compare/evidence.h"

typedef struct {
    Arena *arena;
    Evidence *evidence;
    const Settings *settings;
    VECTOR(const TestRun *) earlier_runs;
    HandleMap earlier_by_input; /* into earlier_runs */
    Error *error;
} Selector;

/* select.c */
void selector_note_compared(Selector *selector, const Reference *reference, const RunSummary *run);
/* Both runs happened, with the same input. */
bool select_pair(Selector *selector, const Reference *reference, const RunPair *pair);

/* select_tests.c */
void selector_index_earlier_tests(Selector *selector);
/* For a test that ran on the reference, whatever has become of it. */
bool select_test(Selector *selector, const Reference *reference, const RunPair *pair);
/* For a case that ran a test program's main in the VM on both sides, with the same input. */
bool select_test_program(Selector *selector, const Reference *reference, const RunPair *pair);
