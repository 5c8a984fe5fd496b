/* stage.h: one form of a module on its way through the compiler. The file "a/x.O2.ll" is the stage
 * "O2.ll" of the module "a/x". The residual that irlens makes of it for the case "small" is the
 * stage "O2.ll.residual.small".
 *
 * The store and the keys of functions and runs hold only a stage's name. stage_make is the one
 * place that takes a name apart; everything else reads the members. */
#pragma once

#include "engine/model/format.h"

/* Its texts are parts of the name that it was made from. */
typedef struct {
    Text name;  /* "O2.ll" */
    Text label; /* "O2"; or empty */
    /* What the file holds, once it has been read: IR may lie in a file named x.s. Until then, what
     * its extension promises. */
    const Format *format;
    unsigned order; /* a compiler reaches stages in this order, as far as their names tell */
    Text parent;    /* of a residual, the name of the stage that it was made from; else empty */
} Stage;

Stage stage_make(Text name);
/* The residual of parent for that case. Its name lives in arena. */
Stage stage_of_residual(Arena *arena, const Stage *parent, Text case_name);

static inline bool stage_is_residual(const Stage *stage) { return stage->parent.length > 0; }

/* By order and then by name; residuals come last. */
int stage_compare(const Stage *left, const Stage *right);
