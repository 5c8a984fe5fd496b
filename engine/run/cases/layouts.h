/* layouts.h: what a recorded case notes about its function, so that it can tell when its bytes no
 * longer mean what they did. Nothing here depends on the optimization level.
 *
 * A struct's *layout* reads "24 bytes: id@0:i32 tag@4:u8[4] next@8:p64 flag@16.1:u1": each member's
 * name, its offset in bytes and bits, its sort (see DataType), its width in bits, and the length of
 * an array. A layout may leave out the widths, and then marks only ":float" and ":pointer". */
#pragma once

#include "engine/run/cases/data_types.h"

/* The entries of a case's layouts that are no structs: the function's name with its template
 * arguments, and what tells it from its siblings (see lambdas.h). */
#define LAYOUT_INSTANCE "the instance"
#define LAYOUT_RANK "the lambda"
#define LAYOUT_VARIABLE "the lambda's variable"

/* "i32 (ptr, i64)". */
Text layouts_signature(Arena *arena, const VmFunction *function);

/* Sets the case's layouts: of the structs that the function's parameters and result and the case's
 * globals reach. They come from debug info; where that falls short, from the struct types that the
 * function indexes and the sizes that its parameters state. */
void layouts_record(Arena *arena, CaseProgram *program, const VmFunction *function, Case *subject);
/* The case's entry of that name; or empty. */
Text layouts_recorded(const Case *subject, const char *name);

typedef struct {
    Text name;
    uint64_t offset;       /* in bits */
    uint64_t bits;         /* of all of it, if has_width */
    uint64_t element_bits; /* of an array; else 0 */
    bool has_width;
    char sort; /* 0 if the layout does not say */
} RecordedMember;

typedef struct {
    Text name; /* as the code has it */
    uint64_t size;
    VECTOR(RecordedMember) members;
    bool is_changed;
} RecordedLayout;

typedef struct {
    VECTOR(RecordedLayout) structs; /* those that the code still has, changed or not */
    Text difference;                /* "the layout of item is now ..., was ..."; or empty */
    bool has_renamed;               /* some member has another name, which is no difference */
    bool lacks_names;               /* that difference is not one between named members */
} LayoutChanges;

LayoutChanges layouts_compare(Arena *arena, CaseProgram *program, const VmFunction *function,
                              const Case *subject);
/* NULL if the case does not say how that type was laid out. */
const RecordedLayout *layouts_find(const LayoutChanges *changes, const DataType *type);
/* Whether both are integers, or floats, or pointers, or arrays of one of these, or none of that. */
bool layouts_sorts_agree(const RecordedMember *old, const DataMember *member);

/* The number type that a parameter points to, if debug info tells and it is wider than a byte. */
CaseElement layouts_pointee(Arena *arena, CaseProgram *program, const VmFunction *function,
                            uint32_t parameter);
