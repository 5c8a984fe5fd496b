/* diff.h: one function against its base, as changes.html shows it: the code, the source's own diff,
 * the graph, and the changes in figures and remarks. */
#pragma once

#include "report/site/sources.h"

/* remarks holds those of the entry's module, by Side. prefix starts every id. */
bool diff_describe(Page *page, View *view, const SiteEntry *entry, Sources *sources,
                   const RemarkList remarks[2], const char *prefix, Error *error);
/* Adds the list `metrics`, with only the figures that changed, or else with all that formats
 * share, and `figures` with the rest. */
void metrics_describe(View *view, const ItemPair *pair, bool only_changed);
