/* delta.h: one version of a file in terms of another. Between two builds, compiler output differs
 * mostly in numbers that all shift alike: source lines, metadata nodes, labels. So a delta copies
 * lines whatever their numbers, both sides guess each number from those before it, and only the
 * wrong guesses are written down. Any bytes will do as input. Time is linear in both sizes. */
#pragma once

#include "engine/base/buffer.h"

/* Both append to out, whose `failed` tells if memory ran out. Neither text may reach 4 GiB. */
void delta_make(Text base, Text target, Buffer *out);
/* False if the delta is damaged, or does not give exactly size bytes. */
bool delta_apply(Text base, Text delta, size_t size, Buffer *out);
