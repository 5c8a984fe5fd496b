/* pointers.c: says in words where a pointer leads. */
#include "engine/run/cases/fields/walk.h"

#include "engine/listing/names.h"

enum { LONGEST_QUOTE = 40 };

static bool is_wanted(const TypePair *type, const TypePair *wanted) {
    return wanted && data_types_are_alike(type->own, wanted->own);
}

uint64_t fields_member_size(const TypePair *type, const MemberPair *member, uint64_t size) {
    /* An open array takes all that lies beyond its struct. */
    if (member->is_last && data_type_is_open(member->type->own) &&
        (size > type->own->size || !member->bits))
        return size - LESSER(size, member->offset / 8);
    return (member->bits + 7) / 8;
}

/* The member that holds an offset, or the array of `wanted` that ends there. */
static const MemberPair *member_at(const TypePair *type, uint64_t size, uint64_t offset,
                                   const TypePair *wanted) {
    const MemberPair *found = NULL;
    for (uint32_t i = 0; type->kind == DATA_STRUCT && i < type->members.count; i++) {
        const MemberPair *member = &type->members.items[i];
        const uint64_t inner = offset - member->offset / 8,
                       length = fields_member_size(type, member, size);
        const TypePair *element = member->type->element;
        const bool holds_wanted = is_wanted(element ? element : member->type, wanted);
        if (inner < length && holds_wanted)
            return member;
        if ((inner < length && !found) || (inner == length && element && holds_wanted))
            found = member;
    }
    return found;
}

/* Whether a `wanted` starts where type does, and is a part of it. */
static bool starts_with(const TypePair *type, const TypePair *wanted) {
    const MemberPair *first = member_at(type, type->own->size, 0, wanted);
    const TypePair *inner = first ? first->type : type->element;
    return inner && (is_wanted(inner, wanted) || starts_with(inner, wanted));
}

static Text spell_position(FieldWalk *walk, const ReachedObject *reached, uint64_t offset,
                           const TypePair *wanted) {
    FieldPlace place = reached->place;
    const TypePair *type = reached->type;
    uint64_t size = reached->extent;
    if (type && offset < reached->start) {
        place = fields_place_at(walk, place, STEP_BEFORE, 0);
        type = NULL;
    } else if (type) {
        offset -= reached->start;
    }
    if (type && !type->element && offset >= size) {
        place = fields_place_at(walk, place, STEP_AFTER, 0);
        offset -= size;
        type = NULL;
    }
    while (type && (offset || (!is_wanted(type, wanted) && starts_with(type, wanted)))) {
        const MemberPair *member = member_at(type, size, offset, wanted);
        if (member) {
            place = fields_place_within(walk, place, STEP_MEMBER,
                                        (uint64_t)(member - type->members.items), member->name);
            offset -= member->offset / 8;
            size = fields_member_size(type, member, size);
            type = member->type;
        } else if (type->element) {
            type = type->element;
            size = type->own->size;
            place = fields_place_at(walk, place, STEP_ELEMENT, offset / size);
            offset %= size;
        } else {
            break;
        }
    }
    SCOPED(buffer_release) Buffer out = {0};
    buffer_format(&out, "%s%s", place.is_pointee ? "" : "&", place.path.bytes);
    if (offset)
        buffer_format(&out, " + %llu", (unsigned long long)offset);
    if (place.is_shortened)
        buffer_format(&out, " (%.16s)", digest_hex(place.identity).digits);
    return buffer_finish(&out, walk->scratch);
}

/* Compilers rename, merge and copy their own constants, so only the contents of those count. */
static Text spell_constant(FieldWalk *walk, const MemoryObject *object, uint64_t offset,
                           const TypePair *type) {
    if (walk->is_in_constant || !walk->is_listing)
        return TEXT("a constant");
    const uint32_t known = handle_map_get(&walk->constants, object->start + offset);
    if (known != TABLE_NONE)
        return walk->constant_labels.items[known];
    const FieldSpan rest = span_within(span_of(object), offset, UINT64_MAX);
    SCOPED(buffer_release) Buffer contents = {0};
    Buffer *outer = walk->merged;
    walk->merged = &contents;
    walk->is_in_constant = true;
    if (type && !type->is_same && type->own->size && rest.size % type->own->size == 0)
        fields_add_value(walk, (FieldPlace){0}, type_pair_row(&walk->pairer, type), rest);
    else
        fields_add_bytes(walk, (FieldPlace){0}, rest, (Field){0});
    walk->is_in_constant = false;
    walk->merged = outer;
    const bool is_string =
        contents.length && contents.length <= LONGEST_QUOTE &&
        memchr(contents.bytes, 0, contents.length) == contents.bytes + contents.length - 1;
    const Text label = is_string
                           ? arena_format(walk->scratch, "\"%s\"", contents.bytes)
                           : arena_format(walk->scratch, "a constant (%.16s)",
                                          digest_hex(digest_of(buffer_text(&contents))).digits);
    handle_map_set(walk->scratch, &walk->constants, object->start + offset,
                   walk->constant_labels.count);
    VECTOR_PUSH(walk->scratch, &walk->constant_labels, label);
    return label;
}

Text fields_follow(FieldWalk *walk, FieldPlace place, VmAddress address, const MemoryObject *object,
                   const TypePair *type) {
    const uint64_t offset = address - object->start;
    if (!object->live)
        return TEXT("a dangling pointer");
    if (object->read_only && object->bytes && object->global && llvm_is_local(object->global))
        return spell_constant(walk, object, offset, type);
    const Text key = name_key(walk->scratch, object->symbol);
    if (!object->bytes || walk->is_in_constant)
        return arena_format(walk->scratch, "&%.*s", TEXT_FORMAT(name_display(walk->scratch, key)));
    ReachedObject *reached = fields_reach(walk, object);
    if (!walk->is_listing) {
        fields_offer_view(walk, reached, type, offset);
        return TEXT("");
    }
    if (reached->is_placed)
        return spell_position(walk, reached, offset, type);
    reached->is_placed = true;
    if (key.length)
        reached->place = fields_root_place(walk, name_display(walk->scratch, key), key);
    else
        reached->place = fields_place_at(walk, place, STEP_TARGET, 0);
    if (fields_is_followed(walk, object))
        fields_visit_later(walk, reached);
    if (!key.length && offset == reached->start)
        return TEXT("an object");
    return spell_position(walk, reached, offset, type);
}
