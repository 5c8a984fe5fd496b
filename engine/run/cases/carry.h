/* carry.h: carries a recorded case over to structs that have changed since.
 *
 * A case holds bytes, and no types. Each of its objects gets the type of the pointers that lead to
 * it, starting from the parameters and the globals. An object that holds a changed struct is then
 * converted member by member: new members are zero, arrays get their new stride, and the pointers
 * in and into the object move along. */
#pragma once

#include "engine/run/cases/layouts.h"

/* The bound case for the code's layouts, without the expectations that depend on the old ones. NULL
 * if it is not certain what its bytes are, and then error says why. Linear in the case. */
const Case *carry_case(Arena *arena, const BoundCase *bound, const LayoutChanges *changes,
                       Error *error);
