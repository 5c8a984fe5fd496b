/* loops.h: a loop pass dumps only its loop, with the preheader and the exit blocks. These put such
 * blocks back into the function. Both take text as lines.h leaves it. */
#pragma once

#include "engine/base/buffer.h"

/* Whether each of the blocks stands in the function as it is. */
bool loop_is_in_function(Text function, Text blocks);
/* Appends the function with the blocks in place of their earlier selves, and the rest renumbered.
 * False if the pass must have changed more than it shows: the control flow, the number of values
 * before a block, or a value that other blocks use. */
bool loop_complete(Text function, Text blocks, Buffer *out);
