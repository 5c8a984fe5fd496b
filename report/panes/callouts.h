/* callouts.h: a function's findings, each at the statement that causes it. */
#pragma once

#include "report/panes/source_pane.h"

/* Sets *callouts to the markup under each statement, if there are findings. Those with no statement
 * go to the page's list `findings`, and the others to `pointers` too. */
bool callouts_describe(SourcePane *pane, const Subject *subject, const Text **callouts,
                       Error *error);
/* Adds all to `findings`, each with the `statement` from which a script finds its hunk. */
bool callouts_describe_for_diff(Page *page, const SiteEntry *entry, Error *error);
