/* delta.h: one version of a file, the target, in terms of another, the base.
 *
 * Between two builds, compiler output differs mostly in numbers that all shift alike: source lines,
 * metadata nodes, labels. So a delta copies lines regardless of their numbers, then corrects them.
 *
 *   shape        a line without its numbers; any line of the base with the same shape can be copied
 *   instruction  "add this many literal bytes, then copy that range of the base"
 *   shift        what a copied number gains on its way from the base to the target
 *   correction   the error of a shift that was guessed wrongly
 *
 * The invariant: making and applying run the same guesser over the same numbers of the base, and
 * tell it each true shift. So they make the same guesses, and only the wrong ones are written down.
 *
 *   base     call void @f(), !dbg !17        target   call void @f(), !dbg !19
 *            ret void, !dbg !18                       ret void, !dbg !20
 *
 * Here one instruction copies both lines. The guess for !17 is a shift of 0, so a correction says
 * +2. The guess for !18 is then +2, which is right and costs nothing.
 *
 * Any bytes will do as input, below 4 GiB. Time is linear in both sizes. */
#pragma once

#include "engine/base/buffer.h"

/* Both append to out. Shapes are compared by their hashes, so try a delta before relying on it. */
void delta_make(Text base, Text target, Buffer *out);
/* False if the delta is damaged, or does not give exactly size bytes. */
bool delta_apply(Text base, Text delta, size_t size, Buffer *out);
