/* test_edits.h: whether a native test is still the test that it was. Its IR does not tell, since
 * the library is inlined into it; so this goes by the source text of its own functions. */
#pragma once

#include "engine/compare/comparison.h"

bool pair_is_of_tests(const ItemPair *pair);

/* Whether the text of a test's function that the profile reached has changed, or a table beside it.
 * profile is that of the side before. */
bool test_was_edited(const Comparison *comparison, const RunProfile *profile, bool *edited,
                     Error *error);
