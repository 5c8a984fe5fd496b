/* conversion.c: plans for each type where its members go, and follows those plans. */
#include "engine/run/cases/conversion.h"

/* More than this between two members is no padding, but a member that was larger. */
enum { MOST_PADDING_BITS = 63 * 8 };

/* ---- Plans */

static void obstruct(Converter *converter, Plan *plan, const DataType *type, Text member,
                     const char *reason) {
    if (!plan->obstacle.length)
        plan->obstacle = arena_format(converter->arena, "%.*s%s%.*s %s", TEXT_FORMAT(type->name),
                                      member.length ? "." : "", TEXT_FORMAT(member), reason);
}

/* From a member to the next, or to the end. */
static uint64_t room_of(const RecordedLayout *old, const RecordedMember *member) {
    uint64_t end = GREATER(old->size * 8, member->offset);
    for (uint32_t i = 0; i < old->members.count; i++)
        if (old->members.items[i].offset > member->offset)
            end = LESSER(end, old->members.items[i].offset);
    return end - member->offset;
}

/* Works out the old width where the layout has none. False if the types are too unlike. */
static bool settle_width(Converter *converter, const RecordedLayout *old, Move *move) {
    const DataType *type = move->member->type;
    const uint64_t room = room_of(old, &move->old);
    const bool is_scalar = type->kind == DATA_NUMBER || type->kind == DATA_POINTER;
    const uint64_t expected =
        is_scalar ? move->member->bits : conversion_plan(converter, type)->old_size * 8;
    if (!move->old.has_width)
        move->old.bits = LESSER(expected, room);
    const uint64_t bits = move->old.bits;
    if (!layouts_sorts_agree(&move->old, move->member) || move->old.offset + bits > old->size * 8)
        return false;
    if (!move->old.has_width && room - bits > MOST_PADDING_BITS)
        return false;
    if (type->kind == DATA_NUMBER && bits != expected && type->sort == 'f')
        return bits + expected == 32 + 64;
    if (type->kind == DATA_NUMBER)
        return bits == expected || GREATER(bits, expected) <= 64;
    if (type->kind != DATA_ARRAY) /* a base class may lend its padding to the next member */
        return bits == expected || (!move->old.has_width && !move->old.name.length);
    const uint64_t element_bits = conversion_plan(converter, type->element)->old_size * 8;
    if (move->old.has_width)
        return move->old.element_bits == element_bits;
    /* A larger array may have more elements or wider ones. */
    return bits == expected || element_bits == 8 || type->element->kind == DATA_STRUCT;
}

/* Members without names pair in their order, so the first that is free has the name. */
static uint32_t find_free(const DataType *type, const bool *is_taken, const RecordedMember *old,
                          bool by_name) {
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        if (is_taken[i])
            continue;
        if (by_name ? text_equal(member->name, old->name)
                    : member->offset == old->offset && layouts_sorts_agree(old, member))
            return i;
    }
    return TABLE_NONE;
}

static bool unnamed_members_pair(const RecordedLayout *old, const DataType *type) {
    uint32_t before = 0, after = 0;
    for (uint32_t i = 0; i < old->members.count; i++)
        before += !old->members.items[i].name.length;
    for (uint32_t i = 0; i < type->members.count; i++)
        after += !type->members.items[i].name.length;
    return !before || !after || before == after;
}

static void plan_recorded(Converter *converter, const DataType *type, const RecordedLayout *old,
                          Plan *plan) {
    bool *is_taken = ARENA_ARRAY(converter->arena, bool, type->members.count);
    bool *is_moved = ARENA_ARRAY(converter->arena, bool, old->members.count);
    plan->old_size = old->size;
    for (int by_name = 1; by_name >= 0; by_name--) {
        for (uint32_t i = 0; i < old->members.count; i++) {
            const RecordedMember *member = &old->members.items[i];
            const uint32_t index =
                is_moved[i] ? TABLE_NONE : find_free(type, is_taken, member, by_name);
            plan->old_end =
                GREATER(plan->old_end, (member->offset + GREATER(member->bits, 1) + 7) / 8);
            if (index == TABLE_NONE)
                continue;
            is_taken[index] = true;
            is_moved[i] = true;
            Move move = {&type->members.items[index], *member};
            if (!settle_width(converter, old, &move))
                obstruct(converter, plan, type, member->name, "has another type");
            plan->old_end = GREATER(plan->old_end, (move.old.offset + move.old.bits + 7) / 8);
            VECTOR_PUSH(converter->arena, &plan->moves, move);
        }
    }
    if (!unnamed_members_pair(old, type))
        obstruct(converter, plan, type, (Text){0}, "has other bases or unnamed members");
    /* The data of a member that is gone may belong in one of the new ones. */
    for (uint32_t i = 0; plan->moves.count < type->members.count && i < old->members.count; i++)
        if (!is_moved[i])
            obstruct(converter, plan, type, old->members.items[i].name,
                     "gave way to other members");
}

static uint64_t old_alignment_of(Converter *converter, const DataType *type) {
    const Plan *plan = conversion_plan(converter, type);
    if (!plan->differs)
        return data_type_alignment(type);
    if (type->element)
        return old_alignment_of(converter, type->element);
    uint64_t alignment = 1;
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        const Move *move = &plan->moves.items[i];
        const DataType *part = move->member->type;
        const bool is_whole_number =
            part->kind == DATA_NUMBER && move->member->bits == part->size * 8;
        const uint64_t inner =
            is_whole_number ? move->old.bits / 8 : old_alignment_of(converter, part);
        alignment = GREATER(alignment, inner);
    }
    return alignment;
}

static uint64_t members_end(const DataType *type) {
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->members.count; i++)
        end = GREATER(end, (type->members.items[i].offset + type->members.items[i].bits + 7) / 8);
    return end;
}

/* Lays the members out in turn, as C does, with their old sizes. False unless the new sizes give
 * the new layout that way. A base that is no plain struct lends its padding to the next member. */
static bool lay_out_again(Converter *converter, const DataType *type, Plan *plan) {
    uint64_t end = 0, alignment = 1;
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        Move *move = &plan->moves.items[i];
        const DataMember *member = move->member;
        const Plan *inner = conversion_plan(converter, member->type);
        if (data_type_is_empty(member->type) && !member->offset)
            continue;
        const bool is_base = !member->name.length && member->type->kind == DATA_STRUCT;
        const bool lends = is_base && member->type->is_indirect;
        const bool is_last = i + 1 == plan->moves.count;
        if (member->bits != member->type->size * 8 ||
            (is_base && !lends && !is_last && inner->old_end != inner->old_size))
            return false;
        if (member->offset != 8 * data_round_up(end, data_type_alignment(member->type)))
            return false;
        const uint64_t old_alignment = old_alignment_of(converter, member->type);
        const uint64_t old_offset = data_round_up(plan->old_end, old_alignment);
        move->old = (RecordedMember){.offset = old_offset * 8, .bits = inner->old_size * 8};
        plan->old_end = old_offset + (lends ? inner->old_end : inner->old_size);
        end = member->offset / 8 + (lends ? members_end(member->type) : member->type->size);
        alignment = GREATER(alignment, old_alignment);
    }
    plan->old_size = data_round_up(plan->old_end, alignment);
    return type->kind == DATA_STRUCT;
}

/* With no layout of its own, it is taken to have had the members that it has. */
static void plan_unrecorded(Converter *converter, const DataType *type, Plan *plan) {
    bool is_resized = false;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        const Plan *inner = conversion_plan(converter, member->type);
        is_resized |=
            inner->old_size != member->type->size || (inner->differs && !member->name.length);
        VECTOR_PUSH(converter->arena, &plan->moves,
                    (Move){member, {.offset = member->offset, .bits = member->bits}});
    }
    if (!is_resized)
        plan->old_end = members_end(type);
    else if (!lay_out_again(converter, type, plan))
        obstruct(converter, plan, type, (Text){0}, "holds it in a way that was not recorded");
}

static void inherit(Plan *plan, const Plan *part) {
    plan->differs |= part->differs;
    if (!plan->obstacle.length)
        plan->obstacle = part->obstacle;
}

static void make_plan(Converter *converter, const DataType *type, Plan *plan) {
    if (type->element) {
        const Plan *element = conversion_plan(converter, type->element);
        inherit(plan, element);
        plan->old_size = type->size / type->element->size * element->old_size;
        return;
    }
    if (!type->members.count)
        return;
    for (uint32_t i = 0; i < type->members.count; i++)
        inherit(plan, conversion_plan(converter, type->members.items[i].type));
    const RecordedLayout *old = layouts_find(converter->changes, type);
    if (type->kind != DATA_STRUCT && plan->differs)
        obstruct(converter, plan, type, (Text){0}, "may hold it or something else");
    plan->differs |= old && old->is_changed;
    if (old && plan->differs)
        plan_recorded(converter, type, old, plan);
    else
        plan_unrecorded(converter, type, plan);
    for (uint32_t i = 0; type->kind != DATA_STRUCT && i < plan->moves.count; i++) {
        const Move *move = &plan->moves.items[i];
        if (plan->differs &&
            (move->member->offset || move->old.offset || move->old.bits != move->member->bits))
            obstruct(converter, plan, type, move->member->name, "shares its place with others");
    }
}

const Plan *conversion_plan(Converter *converter, const DataType *type) {
    const uint32_t known = handle_map_get(&converter->plan_numbers, (uintptr_t)type);
    if (known != TABLE_NONE)
        return converter->plans.items[known];
    Plan *plan = ARENA_NEW(converter->arena, Plan);
    plan->old_size = type->size;
    make_plan(converter, type, plan);
    if (plan->differs && !plan->old_size && !type->element)
        obstruct(converter, plan, type, (Text){0}, "had no size");
    handle_map_set(converter->arena, &converter->plan_numbers, (uintptr_t)type,
                   converter->plans.count);
    VECTOR_PUSH(converter->arena, &converter->plans, plan);
    return plan;
}

bool conversion_leads_to_change(Converter *converter, const DataType *type) {
    const uint32_t known = handle_map_get(&converter->leads, (uintptr_t)type);
    if (known != TABLE_NONE)
        return known;
    SCOPED(arena_release) Arena scratch = {0};
    DataTypeList pending = {0};
    HandleMap seen = {0};
    bool leads = false;
    VECTOR_PUSH(&scratch, &pending, type);
    for (uint32_t i = 0; i < pending.count && !leads; i++) {
        const DataType *next = pending.items[i];
        if (handle_map_get(&seen, (uintptr_t)next) != TABLE_NONE)
            continue;
        handle_map_set(&scratch, &seen, (uintptr_t)next, 0);
        leads = conversion_plan(converter, next)->differs;
        data_type_add_neighbours(&scratch, converter->program, next, &pending);
    }
    handle_map_set(converter->arena, &converter->leads, (uintptr_t)type, leads);
    return leads;
}

/* ---- Following them */

static OldValue part_of(OldValue whole, const DataType *type, uint64_t offset, uint64_t size) {
    offset = LESSER(offset, whole.size);
    return (OldValue){type, whole.bytes ? whole.bytes + offset : NULL,
                      LESSER(size, whole.size - offset)};
}

/* An open array takes all that lies beyond its struct. */
static bool takes_the_rest(Converter *converter, OldValue old, const Move *move) {
    const DataMember *last = &old.type->members.items[old.type->members.count - 1];
    if (move->member != last || !data_type_is_open(last->type))
        return false;
    return !last->bits || old.size > conversion_plan(converter, old.type)->old_size;
}

static OldValue member_of(Converter *converter, OldValue old, const Move *move) {
    const uint64_t size =
        takes_the_rest(converter, old, move) ? old.size : (move->old.bits + 7) / 8;
    return part_of(old, move->member->type, move->old.offset / 8, size);
}

uint64_t conversion_new_size(Converter *converter, OldValue old) {
    const Plan *plan = conversion_plan(converter, old.type);
    if (!plan->differs)
        return old.size;
    if (old.type->element)
        return old.size / conversion_plan(converter, old.type->element)->old_size *
               old.type->element->size;
    uint64_t size = old.type->size;
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        const Move *move = &plan->moves.items[i];
        if (!takes_the_rest(converter, old, move))
            continue;
        /* Such an object is allocated as its struct's size and its elements', padding and all. */
        const OldValue rest = member_of(converter, old, move);
        const uint64_t padding = old.type->size - (move->member->offset + move->member->bits) / 8;
        size = move->member->offset / 8 + conversion_new_size(converter, rest) + padding;
    }
    return GREATER(size, old.type->size);
}

static bool is_zero(const uint8_t *bytes, uint64_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool convert_float(const Move *move, const uint8_t *old, uint8_t *bytes) {
    float narrow;
    double wide;
    if (move->old.bits == 32) {
        memcpy(&narrow, old + move->old.offset / 8, sizeof narrow);
        wide = (double)narrow;
        memcpy(bytes + move->member->offset / 8, &wide, sizeof wide);
        return true;
    }
    memcpy(&wide, old + move->old.offset / 8, sizeof wide);
    narrow = (float)wide;
    memcpy(bytes + move->member->offset / 8, &narrow, sizeof narrow);
    return (double)narrow == wide;
}

static bool convert_number(const Move *move, const uint8_t *old, uint8_t *bytes) {
    const DataMember *member = move->member;
    if (member->type->sort == 'f' && move->old.bits != member->bits)
        return convert_float(move, old, bytes);
    const bool is_signed = (move->old.sort ? move->old.sort : member->type->sort) == 'i';
    const uint64_t value = data_bits_load(old, move->old.offset, move->old.bits, is_signed);
    data_bits_store(bytes, member->offset, member->bits, value);
    return member->bits >= move->old.bits ||
           data_bits_load(bytes, member->offset, member->bits, member->type->sort == 'i') == value;
}

static bool convert_members(Converter *converter, OldValue old, uint8_t *bytes, uint64_t size,
                            Error *error) {
    const Plan *plan = conversion_plan(converter, old.type);
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        const Move *move = &plan->moves.items[i];
        const DataMember *member = move->member;
        const uint64_t start = member->offset / 8;
        if (move->old.offset + move->old.bits > old.size * 8)
            continue;
        if (member->type->kind == DATA_NUMBER && member->bits <= 64) {
            if (!convert_number(move, old.bytes, bytes))
                return error_set(error, "%.*s.%.*s cannot hold its recorded value",
                                 TEXT_FORMAT(old.type->name), TEXT_FORMAT(member->name));
            continue;
        }
        /* An empty base or member has a byte, which it shares with another member. */
        if (member->bits && data_type_is_empty(member->type))
            continue;
        const uint64_t room =
            takes_the_rest(converter, old, move) ? size - start : member->bits / 8;
        if (!conversion_apply(converter, member_of(converter, old, move), bytes + start, room,
                              error))
            return false;
    }
    return true;
}

bool conversion_apply(Converter *converter, OldValue old, uint8_t *bytes, uint64_t size,
                      Error *error) {
    const DataType *element = old.type->element;
    /* Member by member, even if it is unchanged: its padding may have been another's data. */
    if (old.type->kind == DATA_STRUCT)
        return convert_members(converter, old, bytes, size, error);
    uint64_t used = LESSER(old.size, size);
    if (element && conversion_plan(converter, element)->differs) {
        const uint64_t stride = conversion_plan(converter, element)->old_size;
        const uint64_t count = LESSER(old.size / stride, size / element->size);
        for (uint64_t i = 0; i < count; i++)
            if (!conversion_apply(converter, part_of(old, element, i * stride, stride),
                                  bytes + i * element->size, element->size, error))
                return false;
        used = count * stride;
    } else {
        memcpy(bytes, old.bytes, used);
    }
    if (!is_zero(old.bytes + used, old.size - used))
        return error_set(error, "an array or union is too short for its recorded contents");
    return true;
}

static bool is_wanted(const DataType *type, const DataType *wanted) {
    return type && wanted && data_types_are_alike(type, wanted);
}

static Spot locate_element(Converter *converter, OldValue old, uint64_t offset,
                           const DataType *wanted) {
    const DataType *element = old.type->element;
    const uint64_t stride = conversion_plan(converter, element)->old_size;
    const uint64_t index = offset / stride;
    Spot spot = {.type = element};
    if (offset < old.size || offset % stride)
        spot = conversion_locate(converter, part_of(old, element, index * stride, stride),
                                 offset % stride, wanted);
    spot.offset += index * element->size;
    return spot;
}

static Spot locate_member(Converter *converter, OldValue old, uint64_t offset,
                          const DataType *wanted) {
    const Plan *plan = conversion_plan(converter, old.type);
    Spot found = {0};
    for (uint32_t i = 0; i < plan->moves.count; i++) {
        const Move *move = &plan->moves.items[i];
        const OldValue part = member_of(converter, old, move);
        const uint64_t start = move->old.offset / 8;
        if (offset < start || offset - start > part.size)
            continue;
        /* A pointer may be just past the elements of an array. */
        const bool is_past = offset - start == part.size;
        if (is_past && !wanted)
            continue;
        Spot spot = conversion_locate(converter, part, offset - start, wanted);
        spot.offset += move->member->offset / 8;
        if (is_wanted(spot.type, wanted) && !is_past)
            return spot;
        if (is_wanted(spot.type, wanted) || (!is_past && !found.type))
            found = spot;
    }
    return found;
}

Spot conversion_locate(Converter *converter, OldValue old, uint64_t offset,
                       const DataType *wanted) {
    const DataType *type = old.type;
    if (is_wanted(type, wanted) && (!offset || offset == old.size))
        return (Spot){type, offset ? conversion_new_size(converter, old) : 0, NULL};
    if (type->element)
        return locate_element(converter, old, offset, wanted);
    const bool has_tag = type->kind == DATA_CHOICE && old.bytes && old.size >= type->size;
    const DataMember *variant = has_tag ? data_type_variant(type, old.bytes) : NULL;
    Spot spot = {type, offset, NULL};
    if (variant)
        spot =
            conversion_locate(converter, part_of(old, variant->type, 0, old.size), offset, wanted);
    else if (type->kind == DATA_STRUCT)
        spot = locate_member(converter, old, offset, wanted);
    if (wanted && !offset && !is_wanted(spot.type, wanted))
        return (Spot){type, 0, NULL};
    if (wanted || spot.is_in_element)
        return spot;
    spot.is_in_element =
        type->kind == DATA_STRUCT && (!type->is_library || text_starts_with(type->name, "pair<"));
    if (type->is_library && !spot.is_in_element && !spot.container &&
        conversion_leads_to_change(converter, type))
        spot.container = type;
    return spot;
}
