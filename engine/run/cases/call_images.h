/* call_images.h: a case's arguments as one piece of memory for each declared parameter.
 *
 * How a struct is passed depends on its size, so a new member can turn `f(i64)` into `f(i64, i32)`
 * or `f(ptr)`. An *image* is free of that: it is a pointer to the parameter's bytes. */
#pragma once

#include "engine/run/cases/conversion.h"
#include "engine/run/cases/parameters.h"

typedef struct {
    CaseValue *parameters; /* parallel to the signature's */
    CaseValue result;      /* the memory that it is returned through; else CASE_NULL */
} CallImages;

/* From the arguments of the case, which has the old layouts. False if its signature differs in more
 * than those explain. */
bool call_images_gather(Converter *converter, const BoundCase *bound,
                        const SourceSignature *signature, CallImages *images);
/* Sets the arguments of a case with the new layouts. False if an image is no buffer of the case. */
bool call_images_scatter(Arena *arena, const VmFunction *entry, const SourceSignature *signature,
                         const CallImages *images, Case *carried);
