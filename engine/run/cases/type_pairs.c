/* type_pairs.c: pairs two types, each pair once. */
#include "engine/run/cases/type_pairs.h"

typedef VECTOR(DataMember) MemberList;

Text type_pair_name(Text own, Text other) { return text_compare(own, other) > 0 ? own : other; }

/* A union with one member that holds anything, as in std::optional, is as good as a struct. */
static DataKind kind_of(const DataType *type) {
    if (type->kind != DATA_UNION)
        return type->kind;
    uint32_t count = 0;
    bool is_filled = false;
    for (uint32_t i = 0; i < type->members.count; i++) {
        count += !data_type_is_empty(type->members.items[i].type);
        is_filled |=
            type->members.items[i].bits == type->size * 8 && !type->members.items[i].offset;
    }
    return count == 1 && is_filled ? DATA_STRUCT : DATA_OPAQUE;
}

static void flatten(Arena *arena, const DataType *type, uint64_t offset, MemberList *list) {
    for (uint32_t i = 0; i < type->members.count; i++) {
        DataMember member = type->members.items[i];
        member.offset += offset;
        if (type->kind != DATA_CHOICE && data_type_is_empty(member.type))
            continue;
        if (!member.name.length && kind_of(member.type) == DATA_STRUCT)
            flatten(arena, member.type, member.offset, list);
        else
            VECTOR_PUSH(arena, list, member);
    }
}

/* Any order will do, if it does not depend on which side asks. */
static int compare_lists(const MemberList *left, const MemberList *right) {
    for (uint32_t i = 0; i < LESSER(left->count, right->count); i++) {
        const DataMember *a = &left->items[i], *b = &right->items[i];
        if (!text_equal(a->name, b->name))
            return text_compare(a->name, b->name);
        if (a->offset != b->offset)
            return a->offset < b->offset ? -1 : 1;
    }
    return (left->count > right->count) - (left->count < right->count);
}

/* The surest first. BY_ORDER is for as many members gone as come: renamed and moved at once. */
typedef enum { BY_NAME, BY_PLACE, BY_ORDER } Likeness;

static bool are_alike(const DataMember *a, const DataMember *b, Likeness likeness) {
    if (likeness == BY_NAME)
        return text_equal(a->name, b->name);
    if (likeness == BY_PLACE)
        return a->offset == b->offset && (a->type->kind == b->type->kind || a->bits == b->bits);
    return a->bits == b->bits && data_types_are_alike(a->type, b->type);
}

/* For each member of `leader`, its partner in `follower`; or NULL. */
static const DataMember **find_partners(Arena *arena, const MemberList *leader,
                                        const MemberList *follower, Likeness weakest) {
    const DataMember **partners = ARENA_ARRAY(arena, const DataMember *, leader->count);
    bool *is_taken = ARENA_ARRAY(arena, bool, follower->count);
    for (Likeness likeness = BY_NAME; likeness <= weakest; likeness++) {
        for (uint32_t i = 0; i < leader->count; i++) {
            for (uint32_t j = 0; j < follower->count && !partners[i]; j++) {
                if (is_taken[j] || !are_alike(&leader->items[i], &follower->items[j], likeness))
                    continue;
                is_taken[j] = true;
                partners[i] = &follower->items[j];
            }
        }
    }
    return partners;
}

static void pair_members(TypePairer *pairer, TypePair *pair) {
    MemberList own = {0}, other = {0};
    flatten(pairer->arena, pair->own, 0, &own);
    flatten(pairer->arena, pair->other, 0, &other);
    const bool own_leads = compare_lists(&own, &other) <= 0;
    const MemberList *leader = own_leads ? &own : &other;
    Likeness weakest = own.count == other.count ? BY_ORDER : BY_PLACE;
    if (pair->kind == DATA_CHOICE) /* variants all have one place */
        weakest = own.count == other.count ? BY_PLACE : BY_NAME;
    const DataMember **partners =
        find_partners(pairer->arena, leader, own_leads ? &other : &own, weakest);
    for (uint32_t i = 0; i < leader->count; i++) {
        if (!partners[i])
            continue;
        const DataMember *mine = own_leads ? &leader->items[i] : partners[i];
        const DataMember *theirs = own_leads ? partners[i] : &leader->items[i];
        const MemberPair member = {type_pair_name(mine->name, theirs->name), mine->offset,
                                   mine->bits, type_pair(pairer, mine->type, theirs->type),
                                   mine == &own.items[own.count - 1]};
        pair->is_same &=
            member.type->is_same && mine->offset == theirs->offset && mine->bits == theirs->bits;
        VECTOR_PUSH(pairer->arena, &pair->members, member);
    }
    pair->is_same &= pair->members.count == own.count && own.count == other.count;
}

static uint64_t key_of(const void *first, const void *second) {
    const void *const both[] = {first, second};
    return hash_of((Text){(const char *)both, sizeof both}, 0);
}

static const TypePair *find_pair(const TypePairer *pairer, uint64_t key) {
    const uint32_t number = handle_map_get(&pairer->numbers, key);
    return number == TABLE_NONE ? NULL : pairer->pairs.items[number];
}

static TypePair *add_pair(TypePairer *pairer, uint64_t key) {
    TypePair *pair = ARENA_NEW(pairer->arena, TypePair);
    handle_map_set(pairer->arena, &pairer->numbers, key, pairer->pairs.count);
    VECTOR_PUSH(pairer->arena, &pairer->pairs, pair);
    return pair;
}

static const TypePair *make_pair(TypePairer *pairer, const DataType *own, const DataType *other) {
    TypePair *pair = add_pair(pairer, key_of(own, other));
    *pair = (TypePair){own, other, kind_of(own), .is_same = own->size == other->size};
    if (pair->kind != kind_of(other))
        pair->kind = DATA_OPAQUE;
    if (pair->kind == DATA_NUMBER)
        pair->is_same &= (own->sort == 'f') == (other->sort == 'f');
    if (pair->kind == DATA_ARRAY) {
        pair->element = type_pair(pairer, own->element, other->element);
        pair->is_same &= pair->element->is_same;
    }
    if (pair->kind == DATA_STRUCT || pair->kind == DATA_CHOICE)
        pair_members(pairer, pair);
    return pair;
}

const TypePair *type_pair(TypePairer *pairer, const DataType *own, const DataType *other) {
    if (!own || !other)
        return NULL;
    const TypePair *known = find_pair(pairer, key_of(own, other));
    return known ? known : make_pair(pairer, own, other);
}

const TypePair *type_pair_target(TypePairer *pairer, const TypePair *pointer) {
    return type_pair(pairer, data_type_target(pairer->own, pointer->own),
                     data_type_target(pairer->other, pointer->other));
}

const TypePair *type_pair_row(TypePairer *pairer, const TypePair *element) {
    const TypePair *known = find_pair(pairer, key_of(element, NULL));
    if (known)
        return known;
    DataType *array = ARENA_NEW(pairer->arena, DataType);
    *array = (DataType){.kind = DATA_ARRAY, .sort = 'b', .element = element->own};
    TypePair *row = add_pair(pairer, key_of(element, NULL));
    *row = (TypePair){array, array, DATA_ARRAY, element->is_same, element};
    return row;
}
