/* findings.h: findings as finding.html shows them, on the index and where their cause is. */
#pragma once

#include "report/site/sources.h"

/* With `sources`, which may be NULL, the causing source line is quoted. */
bool finding_describe(Page *page, View *view, const Finding *finding, Sources *sources,
                      Error *error);
/* Adds each to the list `findings` of the page. */
bool findings_describe(Page *page, const FindingRefs *findings, Error *error);
