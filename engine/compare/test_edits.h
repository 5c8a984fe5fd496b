/* test_edits.h: whether a test is still the test that it was. Its IR does not tell, since
 * the library is inlined into it; so this goes by the source text of its own functions. */
#pragma once

#include "engine/compare/comparison.h"

bool pair_is_of_tests(const ItemPair *pair);
/* Whether it is a run in the VM of the main of a program that the project's test runner starts. */
bool run_is_of_test_program(const Comparison *comparison, Side side, const RunSummary *run);

/* For a changed pair of tests. Sets *edited if its own text, or an inlined helper's, has changed.
 */
bool test_function_was_edited(const Comparison *comparison, const ItemPair *pair, bool *edited,
                              Error *error);
/* Whether the text of a test's function that the profile reached has changed, or a table beside it.
 * profile is that of the side before. */
bool test_was_edited(const Comparison *comparison, const RunProfile *profile, bool *edited,
                     Error *error);
