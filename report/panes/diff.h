/* diff.h: one function against its base, as changes.html shows it: the code, the source's own diff,
 * the graph, and the changes in figures and remarks. */
#pragma once

#include "report/site/sources.h"

/* remarks holds those of the entry's module, by Side. prefix starts every id. */
bool diff_describe(Page *page, View *view, const SiteEntry *entry, Sources *sources,
                   const RemarkList remarks[SIDE_COUNT], const char *prefix, Error *error);
/* With only_changed, adds the figures that changed to the list `metrics`. Without it, adds there
 * those that all formats share, and the others to the list `figures`. */
void metrics_describe(View *view, const ItemPair *pair, bool only_changed);
