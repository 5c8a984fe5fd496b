/* guest_cases.h: the cases that --inputs and --case choose, for exec and trace. */
#pragma once

#include "cmd/guest.h"
#include "engine/run/cases/run_case.h"

/* clang-format off */
#define GUEST_CASE_OPTIONS                                                                         \
    {"inputs", 0, "FILE", "run the recorded cases in FILE instead of main"},                       \
    {"case", 0, "NAME", "only this case"}
/* clang-format on */

/* Runs a case that fits or is stale, with case_run, and returns an exit status. What it allocates
 * in arena is released when it returns. */
typedef int GuestCaseVisitor(void *context, Arena *arena, const BoundCase *bound);

/* Reads the cases and their files, prints each one's mistake, and visits the others. Returns the
 * highest exit status among them all. */
int guest_visit_cases(const Arguments *arguments, const Guest *guest, GuestCaseVisitor *visit,
                      void *context);

/* Tells on stderr if a case was stale, stopped or missed its expectation, and returns its exit
 * status: EXIT_FOUND if it missed it. */
int guest_judge_case(const BoundCase *bound, const RunSummary *summary);

/* Appends each --function of trace or record. False if memory runs out. */
bool guest_function_patterns(const Arguments *arguments, TextVector *patterns);
