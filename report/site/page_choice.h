/* page_choice.h: which functions, modules, cases and raw files get a page. */
#pragma once

#include "report/site/site.h"

/* The entries have their findings and what was observed of them. */
void pages_choose(Arena *arena, Site *site);
