/* findings.h: findings as finding.html shows them, on the index and where their cause is. */
#pragma once

#include "report/site/sources.h"

void finding_describe(Page *page, View *view, const Finding *finding);
/* Adds the source line that causes it to the finding's view, where that line is known. */
bool finding_quote_source(View *view, const Finding *finding, Sources *sources, Error *error);
