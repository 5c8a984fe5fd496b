/* conversion.h: one value, from the layout that a case recorded to the one that the code has.
 *
 * The old types are known only by their recorded layouts, so each is taken to be the code's type of
 * that name, with the members where the layout puts them. Members pair by name; one that has a new
 * name pairs by its place. "Old" and "new" sizes and offsets are in bytes. */
#pragma once

#include "engine/run/cases/layouts.h"

typedef struct {
    const DataMember *member;
    RecordedMember old; /* with its width worked out */
} Move;

typedef struct {
    bool differs;  /* it is a changed struct, or holds one by value */
    Text obstacle; /* why it cannot be converted; or empty */
    uint64_t old_size;
    uint64_t old_end; /* of a struct: at least one byte into its last member */
    VECTOR(Move) moves;
} Plan;

/* Start with the first three members. */
typedef struct {
    Arena *arena;
    CaseProgram *program;
    const LayoutChanges *changes;
    VECTOR(const Plan *) plans;
    HandleMap plan_numbers, leads;
} Converter;

const Plan *conversion_plan(Converter *converter, const DataType *type);
/* Whether it differs, or leads through pointers or template arguments to a type that does. */
bool conversion_leads_to_change(Converter *converter, const DataType *type);

/* Old bytes that hold a type; for an array, or a struct that ends in one, any number of elements.
 */
typedef struct {
    const DataType *type;
    const uint8_t *bytes; /* with no zero where a pointer is; NULL if they are not known */
    uint64_t size;
} OldValue;

/* These three need a type whose plan has no obstacle. */

uint64_t conversion_new_size(Converter *converter, OldValue old);
/* bytes holds `size` zeros. False if a number or an array's elements do not fit. */
bool conversion_apply(Converter *converter, OldValue old, uint8_t *bytes, uint64_t size,
                      Error *error);

typedef struct {
    const DataType *type; /* of what is there; NULL in padding or in a member that is gone */
    uint64_t offset;      /* the new one */
    /* The library's container that it is part of, if that holds or leads to a changed struct. */
    const DataType *container;
    bool is_in_element; /* so no container further out has it as a part of its own */
} Spot;

/* Where an old offset is in the new layout. A struct and its first member start at one offset, so
 * `wanted` says which is meant; NULL asks for the innermost. */
Spot conversion_locate(Converter *converter, OldValue old, uint64_t offset, const DataType *wanted);
