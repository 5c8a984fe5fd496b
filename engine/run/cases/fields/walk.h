/* walk.h: what the parts of a walk over a run's objects share. Private to this folder and fields.c.
 */
#pragma once

#include "engine/run/cases/fields.h"
#include "engine/run/cases/type_pairs.h"

typedef struct {
    Text path;
    Digest identity;
    bool is_shortened;
    bool is_pointee; /* it is what `path` points to */
} FieldPlace;

/* Bytes of the machine, or of an argument. */
typedef struct {
    const uint8_t *bytes;
    uint64_t size;
    VmAddress address; /* or 0 */
} FieldSpan;

/* An object. Its *view* is the part of it whose type is known. */
typedef struct {
    MemoryObject object;
    const TypePair *type; /* of the view; or NULL */
    uint64_t start, extent;
    uint64_t rank; /* a view gives way only to one of a larger type */
    bool is_row;   /* of as many as fit of the type that points to it */
    bool is_pending, is_placed;
    FieldPlace place;
} ReachedObject;

typedef struct {
    Arena *arena;   /* for the fields */
    Arena *scratch; /* for all else */
    Vm *vm;
    TypePairer pairer;
    bool follows_globals;
    bool is_listing; /* this is the second walk */
    bool is_in_constant;
    Buffer *merged; /* if set, it gets the fields' bytes in their place */
    FieldList fields;
    VECTOR(ReachedObject *) reached;
    VECTOR(ReachedObject *) pending;
    HandleMap numbers;   /* into reached, by address */
    HandleMap constants; /* into constant_labels, by address and type */
    TextVector constant_labels;
} FieldWalk;

static inline FieldSpan span_within(FieldSpan span, uint64_t offset, uint64_t size) {
    offset = LESSER(offset, span.size);
    return (FieldSpan){span.bytes + offset, LESSER(size, span.size - offset),
                       span.address ? span.address + offset : 0};
}

static inline FieldSpan span_of(const MemoryObject *object) {
    return (FieldSpan){object->bytes, object->size, object->start};
}

static inline uint64_t length_without_zeros(FieldSpan span) {
    while (span.size && !span.bytes[span.size - 1])
        span.size--;
    return span.size;
}

typedef enum {
    STEP_MEMBER,
    STEP_ELEMENT,
    STEP_BYTE,
    STEP_TARGET,
    STEP_BEFORE,
    STEP_AFTER,
    STEP_REST,
    STEP_TAG
} FieldStep;

/* places.c */
FieldPlace fields_place_within(FieldWalk *walk, FieldPlace outer, FieldStep step, uint64_t number,
                               Text name);
FieldPlace fields_place_at(FieldWalk *walk, FieldPlace outer, FieldStep step, uint64_t number);
FieldPlace fields_root_place(FieldWalk *walk, Text path, Text key);
void fields_add_field(FieldWalk *walk, FieldPlace place, Field field);

/* objects.c */
void fields_visit_later(FieldWalk *walk, ReachedObject *reached);
void fields_offer_view(FieldWalk *walk, ReachedObject *reached, const TypePair *type,
                       uint64_t offset);
void fields_view_as_global(FieldWalk *walk, ReachedObject *reached, FieldsGlobal own,
                           FieldsGlobal other);
bool fields_is_followed(const FieldWalk *walk, const MemoryObject *object);
ReachedObject *fields_reach(FieldWalk *walk, const MemoryObject *object);

/* pointers.c */
uint64_t fields_member_size(const TypePair *type, const MemberPair *member, uint64_t size);
Text fields_follow(FieldWalk *walk, FieldPlace place, VmAddress address, const MemoryObject *object,
                   const TypePair *type);

/* values.c */
/* False if the span holds no address. */
bool fields_add_if_address(FieldWalk *walk, FieldPlace place, const TypePair *target,
                           FieldSpan span);
/* One field with zeros for the addresses in it, and one for each of those. */
void fields_add_bytes(FieldWalk *walk, FieldPlace place, FieldSpan span, Field field);
void fields_add_elements(FieldWalk *walk, FieldPlace place, const TypePair *element,
                         FieldSpan span);
void fields_add_value(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span);
/* What looks like several structs may be one larger struct that starts with one, as the nodes of a
 * map do. Then it has data in what looks like padding, and pointers in what look like numbers. */
void fields_add_doubts(FieldWalk *walk, FieldPlace place, const TypePair *element, FieldSpan span);
