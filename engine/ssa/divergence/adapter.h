/* adapter.h: what a format tells the divergence analysis. `function` is the Ssa's.
 * With `precise` false the answers are LLVM's; with it true they may know better. */
#pragma once

#include "engine/ssa/ssa.h"

typedef enum {
    UNIFORMITY_INHERITED, /* divergent only if an operand or the control flow makes it so */
    UNIFORMITY_NEVER,     /* a source of divergence */
    UNIFORMITY_ALWAYS,
} Uniformity;

typedef struct {
    /* Whether the function runs as several threads in lockstep. If not, nothing else is asked. */
    bool (*has_threads)(const void *function);
    /* A divergent statement makes its results divergent; a divergent terminator, its branch. */
    Uniformity (*statement)(const void *function, StatementId statement, bool precise);
    /* Optional; asked of every value. NEVER makes an argument a source. ALWAYS keeps one result
     * uniform whatever its statement is, as a scalar register is. */
    Uniformity (*value)(const void *function, ValueId value, bool precise);
    /* Optional: whether a statement only makes an undefined value, which a join ignores. */
    bool (*is_undefined)(const void *function, StatementId statement);
} DivergenceAdapter;
