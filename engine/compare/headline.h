/* headline.h: the gravest finding of a verdict in plain words: the function, the effect, the cause.
 */
#pragma once

#include "engine/compare/verdict.h"

/* Appends "`mix_add` does 9.8 times the work, because its loop is no longer vectorized", with no
 * full stop. The verdict has a new error or warning. */
bool headline_add(const Verdict *verdict, Buffer *out, Error *error);
