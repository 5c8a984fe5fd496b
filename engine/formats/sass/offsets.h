/* offsets.h: SASS gives some places in its code as byte offsets, which one inserted instruction
 * shifts. This turns them into labels, and the padding after a section's code into notes. */
#pragma once

#include "engine/formats/assembly/assembly.h"

/* `start` is the offset of the function's first instruction in its section. Returns the offset
 * after its last, and adds the number of padding instructions to *padding. */
uint64_t sass_label_offsets(Assembly *assembly, Definition *function, uint64_t start,
                            int64_t *padding);
