/* sentence.h: a verdict in words. */
#pragma once

#include "engine/compare/verdict.h"

/* The headline, which says whether to act. */
bool sentence_of_verdict(const Verdict *verdict, Buffer *out, Error *error);
/* A few that say what was compared and run, and what was not. */
void sentences_of_coverage(const Verdict *verdict, Buffer *out);
