/* guest_cases.h: the cases that --inputs and --case choose, for exec and trace. */
#pragma once

#include "cmd/guest.h"

/* clang-format off */
#define GUEST_CASE_OPTIONS                                                                         \
    {"inputs", 0, "FILE", "run the recorded cases in FILE instead of main"},                       \
    {"case", 0, "NAME", "only this case"},                                                        \
    {"source-root", 0, "DIR", "also let the cases name files below DIR; repeatable"},              \
    {"settings", 0, "FILE", "the cases' limits (default: the nearest irlens.yaml above FILE)"}
/* clang-format on */

/* Runs a case that fits or is stale, with case_run, and returns an exit status. What it allocates
 * in arena is released when it returns. */
typedef int GuestCaseVisitor(void *context, Arena *arena, const BoundCase *bound);

/* Prints the mistake of each case that has one, and visits the others. Returns the
 * highest exit status among them all. */
int guest_visit_cases(const Arguments *arguments, PathProgram *guest, GuestCaseVisitor *visit,
                      void *context);

/* Tells on stderr if a case was stale, stopped or missed its expectation, and returns its exit
 * status: EXIT_FOUND if it missed it. */
int guest_judge_case(const BoundCase *bound, const RunSummary *summary);
