/* items.h: one function or global of a unit, as a summary and a listing. */
#pragma once

#include "engine/formats/reader.h"

/* All of it lives in arena, and borrows from the unit. */
bool item_describe(Arena *arena, Unit *unit, uint32_t item, ItemSummary *summary, Listing *listing,
                   Error *error);
/* What the unit says of its file; borrows from it. */
void unit_describe(const Unit *unit, FileSummary *file);
