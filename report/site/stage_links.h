/* stage_links.h: which entries are one function at several stages. */
#pragma once

#include "report/site/site.h"

/* Sets first_stage, next_stage and made_from of each entry that has a page. */
void stage_links_make(Arena *arena, Site *site);
