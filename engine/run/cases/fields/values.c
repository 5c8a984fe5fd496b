/* values.c: turns a stretch of memory into fields, by its type. */
#include "engine/run/cases/fields/walk.h"

#include <stdlib.h>

#include "engine/run/cases/parameters.h"

enum { MOST_NAMED_ELEMENTS = 4096 }; /* the rest of an array of structs is one field */

/* One field for where it leads, and one for the other bits. False if word holds no address. */
static bool add_if_tagged(FieldWalk *walk, FieldPlace place, const TypePair *target, uint64_t word,
                          VmAddress at) {
    TaggedPointer pointer;
    if (!memory_find_tagged(walk->vm, word, &pointer))
        return false;
    Text label = fields_follow(walk, place, pointer.address, &pointer.object, target);
    if (pointer.shift)
        label = arena_format(walk->scratch, "%.*s %s %d", TEXT_FORMAT(label),
                             pointer.shift < 0 ? ">>" : "<<", abs(pointer.shift));
    fields_add_field(walk, place, (Field){.is_pointer = true, .address = at, .bytes = label});
    fields_add_field(walk, fields_place_at(walk, place, STEP_TAG, 0),
                     (Field){.element = {'u', sizeof pointer.tag},
                             .address = at,
                             .bytes = {(const char *)&pointer.tag, sizeof pointer.tag}});
    return true;
}

bool fields_add_if_address(FieldWalk *walk, FieldPlace place, const TypePair *target,
                           FieldSpan span) {
    VmAddress address;
    MemoryObject object;
    if (span.size != sizeof address)
        return false;
    memcpy(&address, span.bytes, sizeof address);
    if (!memory_find(walk->vm, address, &object))
        return add_if_tagged(walk, place, target, address, span.address);
    if (!object.live && add_if_tagged(walk, place, target, address, span.address))
        return true;
    const Text label = fields_follow(walk, place, address, &object, target);
    fields_add_field(walk, place,
                     (Field){.is_pointer = true, .address = span.address, .bytes = label});
    return true;
}

static void add_pointer(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span) {
    if (fields_add_if_address(walk, place, type_pair_target(&walk->pairer, type), span))
        return;
    unsigned long long number = 0;
    memcpy(&number, span.bytes, LESSER(span.size, sizeof number));
    const Text label = number ? arena_format(walk->scratch, "0x%llx", number) : TEXT("null");
    fields_add_field(walk, place,
                     (Field){.is_pointer = true, .address = span.address, .bytes = label});
}

/* Puts zeros in place of the address at that offset, and notes the offset. */
static void take_address(Buffer *plain, uint64_t at, Buffer *offsets) {
    memset(plain->bytes + at, 0, sizeof(VmAddress));
    buffer_add(offsets, &at, sizeof at);
}

void fields_add_bytes(FieldWalk *walk, FieldPlace place, FieldSpan span, Field field) {
    const MemoryObject object = {.bytes = (uint8_t *)span.bytes, .size = span.size};
    SCOPED(buffer_release) Buffer plain = {0};
    SCOPED(buffer_release) Buffer offsets = {0};
    uint64_t word;
    buffer_add(&plain, span.bytes, span.size);
    for (uint64_t at = 0; memory_next_pointer(walk->vm, &object, &at, &word); at += sizeof word)
        take_address(&plain, at, &offsets);
    /* Only aligned words can be tagged pointers, and only those that no plain pointer overlaps. */
    for (uint64_t at = -span.address % sizeof word; at + sizeof word <= span.size;
         at += sizeof word) {
        TaggedPointer tagged;
        memcpy(&word, span.bytes + at, sizeof word);
        if (memcmp(&word, plain.bytes + at, sizeof word) == 0 &&
            memory_find_tagged(walk->vm, word, &tagged))
            take_address(&plain, at, &offsets);
    }
    field.address = span.address;
    field.bytes = buffer_text(&plain);
    fields_add_field(walk, place, field);
    for (size_t i = 0; i < offsets.length; i += sizeof(uint64_t)) {
        uint64_t at;
        memcpy(&at, offsets.bytes + i, sizeof at);
        fields_add_if_address(walk, fields_place_at(walk, place, STEP_BYTE, at), NULL,
                              span_within(span, at, sizeof word));
    }
}

static double real_of(const DataType *type, uint64_t bits) {
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    if (type->sort != 'f')
        return type->sort == 'i' ? (double)(int64_t)bits : (double)bits;
    return type->size == sizeof narrow ? (double)narrow : wide;
}

/* In the wider of its two types. It has `bits` bits, from that bit of the span on. */
static void add_number(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span,
                       uint64_t first, uint64_t bits) {
    const DataType *own = type->own, *other = type->other;
    Field field = {.type = own->name, .element = data_type_spelling(own), .address = span.address};
    if (!field.element.size || !data_type_spelling(other).size || first + bits > span.size * 8 ||
        bits > 64) {
        fields_add_bytes(walk, place, span, field);
        return;
    }
    if (own->sort != 'f' && bits == 64) {
        if (fields_add_if_address(walk, place, NULL, span))
            return;
    } else if (bits > 32) {
        /* A bit-field may hold an address, and so may the payload of a NaN. */
        const uint64_t word = data_bits_load(span.bytes, first, bits, false);
        if (add_if_tagged(walk, place, NULL, word, span.address))
            return;
    }
    if (!walk->is_listing)
        return;
    uint64_t value = data_bits_load(span.bytes, first, bits, own->sort == 'i');
    field.element.size = (uint8_t)GREATER(own->size, other->size);
    if (!type->is_same && (own->sort == 'f' || other->sort == 'f')) {
        const double real = real_of(own, value);
        memcpy(&value, &real, sizeof value);
        field.element = (CaseElement){'f', sizeof real};
    }
    field.bytes = (Text){(const char *)&value, field.element.size};
    fields_add_field(walk, place, field);
}

void fields_add_elements(FieldWalk *walk, FieldPlace place, const TypePair *element,
                         FieldSpan span) {
    const uint64_t stride = element->own->size, count = span.size / stride;
    if (element->kind == DATA_NUMBER && element->is_same) {
        fields_add_bytes(
            walk, place, span,
            (Field){.type = element->own->name, .element = data_type_spelling(element->own)});
        return;
    }
    const uint64_t named = walk->merged ? count : LESSER(count, MOST_NAMED_ELEMENTS);
    for (uint64_t i = 0; i < named; i++) {
        FieldPlace inner = fields_place_at(walk, place, STEP_ELEMENT, i);
        if (count == 1 && place.is_pointee && element->kind == DATA_STRUCT) {
            inner.path = place.path;
            inner.is_pointee = true;
        }
        fields_add_value(walk, inner, element, span_within(span, i * stride, stride));
    }
    if (named == count)
        return;
    const FieldPlace rest = fields_place_at(walk, place, STEP_REST, named);
    SCOPED(buffer_release) Buffer merged = {0};
    walk->merged = &merged;
    fields_add_elements(walk, rest, element, span_within(span, named * stride, UINT64_MAX));
    walk->merged = NULL;
    fields_add_field(walk, rest, (Field){.bytes = buffer_text(&merged)});
}

/* Where its length is not the same on both sides, the zeros at its end are no elements. */
static void add_array(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span) {
    const uint64_t stride = type->element->own->size;
    const bool has_one_length =
        type->own->size > stride &&
        type->own->size / stride == type->other->size / type->element->other->size;
    if (!has_one_length)
        span = span_within(span, 0, (length_without_zeros(span) + stride - 1) / stride * stride);
    fields_add_elements(walk, place, type->element,
                        span_within(span, 0, span.size - span.size % stride));
    if (span.size % stride)
        fields_add_bytes(walk, fields_place_at(walk, place, STEP_AFTER, 0),
                         span_within(span, span.size - span.size % stride, UINT64_MAX), (Field){0});
}

static void add_members(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span) {
    for (uint32_t i = 0; i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        const FieldPlace inner = fields_place_within(walk, place, STEP_MEMBER, i, member->name);
        const uint64_t start = member->offset / 8, first = member->offset % 8;
        if (member->type->kind == DATA_NUMBER)
            add_number(walk, inner, member->type,
                       span_within(span, start, (first + member->bits + 7) / 8), first,
                       member->bits);
        else
            fields_add_value(walk, inner, member->type,
                             span_within(span, start, fields_member_size(type, member, span.size)));
    }
}

static void add_variant(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span) {
    const DataMember *variant = data_type_variant(type->own, span.bytes);
    for (uint32_t i = 0; variant && i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        if (member->type->own != variant->type)
            continue;
        fields_add_field(walk, place, (Field){.is_pointer = true, .bytes = member->name});
        fields_add_value(walk, fields_place_within(walk, place, STEP_MEMBER, i, member->name),
                         member->type, span);
        return;
    }
    if (variant)
        fields_add_field(walk, place, (Field){.is_pointer = true, .bytes = variant->name});
    else
        fields_add_bytes(walk, place, span, (Field){0});
}

void fields_add_value(FieldWalk *walk, FieldPlace place, const TypePair *type, FieldSpan span) {
    if (type->kind == DATA_ARRAY) {
        add_array(walk, place, type, span);
    } else if (type->kind == DATA_STRUCT) {
        add_members(walk, place, type, span);
    } else if (type->kind == DATA_CHOICE && span.size >= type->own->size) {
        add_variant(walk, place, type, span);
    } else if (type->kind == DATA_POINTER) {
        add_pointer(walk, place, type, span);
    } else if (type->kind == DATA_NUMBER) {
        add_number(walk, place, type, span, 0, span.size * 8);
    } else {
        if (!type->is_same)
            span = span_within(span, 0, (length_without_zeros(span) + 7) / 8 * 8);
        fields_add_bytes(walk, place, span, (Field){0});
    }
}

typedef enum { USE_PADDING, USE_NUMBER, USE_ANY } ByteUse;

static void mark_uses(const TypePair *type, uint8_t *uses, uint64_t size) {
    if (type->kind == DATA_STRUCT) {
        for (uint32_t i = 0; i < type->members.count; i++) {
            const MemberPair *member = &type->members.items[i];
            const uint64_t start = LESSER(member->offset / 8, size);
            mark_uses(member->type, uses + start,
                      LESSER((member->offset % 8 + member->bits + 7) / 8, size - start));
        }
    } else if (type->element && type->element->kind == DATA_STRUCT) {
        const uint64_t stride = type->element->own->size;
        for (uint64_t at = 0; at + stride <= size; at += stride)
            mark_uses(type->element, uses + at, stride);
    } else {
        const bool is_narrow =
            type->kind == DATA_NUMBER && (size < sizeof(VmAddress) || type->own->sort == 'f');
        memset(uses, is_narrow ? USE_NUMBER : USE_ANY, size);
    }
}

void fields_add_doubts(FieldWalk *walk, FieldPlace place, const TypePair *element, FieldSpan span) {
    const uint64_t stride = element->own->size;
    if (element->kind != DATA_STRUCT || !element->is_same || span.size <= stride)
        return;
    SCOPED(buffer_release) Buffer uses = {0};
    SCOPED(buffer_release) Buffer padding = {0};
    buffer_add_repeated(&uses, USE_PADDING, stride);
    mark_uses(element, (uint8_t *)uses.bytes, stride);
    for (uint64_t at = 0; at < span.size; at++) {
        const uint8_t use = (uint8_t)uses.bytes[at % stride];
        /* Where the first has something in its padding, that is what the others have too. */
        if (at < stride && use == USE_PADDING && span.bytes[at])
            return;
        const FieldSpan word = span_within(span, at, sizeof(VmAddress));
        if (at >= stride && at % sizeof(VmAddress) == 0 && use != USE_ANY)
            fields_add_if_address(walk, fields_place_at(walk, place, STEP_BYTE, at), NULL, word);
        if (use == USE_PADDING)
            buffer_add_byte(&padding, (char)span.bytes[at]);
    }
    if (padding.length)
        fields_add_field(walk, fields_place_at(walk, place, STEP_AFTER, 0),
                         (Field){.is_optional = true, .bytes = buffer_text(&padding)});
}
