/* fact.c: making facts, and their order. An aggregate's fields are no aggregates, so the recursion
 * here is one deep. */
#include "engine/ssa/lattice/fact.h"

Fact fact_other(void) { return (Fact){.sort = FACT_OTHER}; }

Fact fact_of_integers(IntegerFact integer) {
    return (Fact){.sort = FACT_INTEGER, .integer = integer};
}

static bool is_integer_width(uint32_t width) { return width >= 1 && width <= 64; }
static bool is_float_width(uint32_t width) { return width == 32 || width == 64; }

Fact fact_any_integer(uint32_t width) {
    if (!is_integer_width(width))
        return fact_other();
    return fact_of_integers(integer_fact_any(width));
}

Fact fact_integer(uint32_t width, uint64_t bits) {
    if (!is_integer_width(width))
        return fact_other();
    return fact_of_integers(integer_fact_constant(width, bits));
}

Fact fact_integer_range(uint32_t width, uint64_t low, uint64_t high) {
    if (!is_integer_width(width))
        return fact_other();
    return fact_of_integers(integer_fact_range(width, low, high));
}

Fact fact_any_float(uint32_t width) {
    if (!is_float_width(width))
        return fact_other();
    return (Fact){.sort = FACT_FLOAT, .integer = integer_fact_any(width)};
}

Fact fact_float(uint32_t width, uint64_t bits) {
    if (!is_float_width(width))
        return fact_other();
    return (Fact){.sort = FACT_FLOAT, .integer = integer_fact_constant(width, bits)};
}

static Fact pointer_fact(bool may_be_null, bool may_be_other) {
    return (Fact){.sort = FACT_POINTER,
                  .may_be_null = may_be_null,
                  .may_be_other = may_be_other,
                  .object = NO_OBJECT};
}

Fact fact_any_pointer(void) { return pointer_fact(true, true); }
Fact fact_null(void) { return pointer_fact(true, false); }
Fact fact_non_null(void) { return pointer_fact(false, true); }

Fact fact_object(uint32_t object, int64_t offset) {
    Fact fact = fact_non_null();
    fact.object = object;
    fact.integer = integer_fact_constant(64, (uint64_t)offset);
    return fact;
}

Fact fact_aggregate(const Fact *fields, uint32_t count) {
    if (count == 0 || count > FACT_FIELD_LIMIT)
        return fact_other();
    return (Fact){.sort = FACT_AGGREGATE, .field_count = count, .fields = fields};
}

bool fact_is_near_object(const Fact *pointer) {
    return pointer->object != NO_OBJECT &&
           integer_fact_greatest(&pointer->integer, false) <= INT32_MAX;
}

bool fact_excludes_null(const Fact *pointer) {
    return !pointer->may_be_null && (pointer->object == NO_OBJECT || fact_is_near_object(pointer));
}

bool fact_is_bare(const Fact *fact) {
    switch (fact->sort) {
    case FACT_NOTHING: return false;
    case FACT_INTEGER:
    case FACT_FLOAT: return integer_fact_is_any(&fact->integer);
    case FACT_POINTER: return fact->may_be_null && fact->may_be_other && fact->object == NO_OBJECT;
    case FACT_AGGREGATE:
        for (uint32_t i = 0; i < fact->field_count; i++)
            if (!fact_is_bare(&fact->fields[i]))
                return false;
        return true;
    default: return true;
    }
}

static bool same_type(const Fact *left, const Fact *right) {
    if (left->sort != right->sort)
        return false;
    switch (left->sort) {
    case FACT_INTEGER:
    case FACT_FLOAT: return left->integer.width == right->integer.width;
    default: return left->field_count == right->field_count;
    }
}

static bool join_integers(IntegerFact *fact, const IntegerFact *other) {
    if (integer_fact_covers(fact, other))
        return false;
    const IntegerFact before = *fact;
    *fact = integer_fact_join(fact, other);
    return !integer_fact_covers(&before, fact);
}

static bool join_pointers(Fact *fact, const Fact *other) {
    const Fact before = *fact;
    bool changed = false;
    if (!fact->may_be_other) {
        *fact = *other;
    } else if (other->may_be_other) {
        if (fact->object != other->object) {
            /* The object is forgotten, and an offset far from it may have wrapped around to null.
             */
            const bool non_null = fact_excludes_null(fact) && fact_excludes_null(other);
            *fact = non_null ? fact_non_null() : fact_any_pointer();
        } else if (fact->object != NO_OBJECT) {
            changed = join_integers(&fact->integer, &other->integer);
        }
    }
    fact->may_be_null |= before.may_be_null;
    fact->may_be_null |= other->may_be_null;
    if (changed || fact->object != before.object)
        return true;
    return fact->may_be_null != before.may_be_null || fact->may_be_other != before.may_be_other;
}

static void keep_fields(Arena *arena, Fact *fact, const Fact *fields) {
    const size_t size = fact->field_count * sizeof *fields;
    fact->fields = memcpy(arena_allocate(arena, size), fields, size);
}

static bool combine_fields(Arena *arena, Fact *fact, const Fact *other,
                           bool (*combine)(Arena *, Fact *, const Fact *)) {
    Fact fields[FACT_FIELD_LIMIT];
    bool changed = false;
    for (uint32_t i = 0; i < fact->field_count; i++) {
        fields[i] = fact->fields[i];
        changed |= combine(arena, &fields[i], &other->fields[i]);
    }
    if (changed)
        keep_fields(arena, fact, fields);
    return changed;
}

bool fact_join(Arena *arena, Fact *fact, const Fact *other) {
    if (other->sort == FACT_NOTHING || fact->sort == FACT_OTHER)
        return false;
    if (!same_type(fact, other)) {
        *fact = fact->sort == FACT_NOTHING ? *other : fact_other();
        return true;
    }
    switch (fact->sort) {
    case FACT_POINTER: return join_pointers(fact, other);
    case FACT_AGGREGATE: return combine_fields(arena, fact, other, fact_join);
    case FACT_FLOAT:
        if (integer_fact_covers(&fact->integer, &other->integer))
            return false;
        *fact = fact_any_float(fact->integer.width);
        return true;
    default: return join_integers(&fact->integer, &other->integer);
    }
}

static bool meet_integers(Fact *fact, const IntegerFact *other) {
    if (integer_fact_covers(other, &fact->integer))
        return false;
    const IntegerFact before = fact->integer;
    if (!integer_fact_meet(&fact->integer, other)) {
        *fact = (Fact){0};
        return true;
    }
    return !integer_fact_covers(&fact->integer, &before);
}

static bool meet_pointers(Fact *fact, const Fact *other) {
    const Fact before = *fact;
    bool changed = false;
    if (!fact->may_be_other || !other->may_be_other) {
        /* One of them is null. */
        if (fact_excludes_null(fact) || fact_excludes_null(other)) {
            *fact = (Fact){0};
            return true;
        }
        *fact = fact_null();
        return before.may_be_other;
    }
    if (fact->object == NO_OBJECT) {
        /* An offset far from its object may wrap to null, so it cannot replace "not null". */
        if (other->object != NO_OBJECT && (fact->may_be_null || fact_is_near_object(other))) {
            *fact = *other;
            fact->may_be_null &= before.may_be_null;
        }
    } else if (fact->object == other->object && !fact->may_be_null && !other->may_be_null) {
        changed = meet_integers(fact, &other->integer);
    }
    fact->may_be_null &= !fact_excludes_null(other);
    return changed || fact->may_be_null != before.may_be_null || fact->object != before.object;
}

bool fact_meet(Arena *arena, Fact *fact, const Fact *other) {
    if (fact->sort == FACT_NOTHING || other->sort == FACT_OTHER)
        return false;
    if (other->sort == FACT_NOTHING) {
        *fact = *other;
        return true;
    }
    if (!same_type(fact, other))
        return false;
    switch (fact->sort) {
    case FACT_POINTER: return meet_pointers(fact, other);
    case FACT_AGGREGATE: return combine_fields(arena, fact, other, fact_meet);
    default: return meet_integers(fact, &other->integer);
    }
}

void fact_widen(Arena *arena, const Fact *old, Fact *fact, const uint64_t *limits, uint32_t count) {
    if (!same_type(old, fact))
        return;
    const bool same_object = fact_points_into_object(fact) && old->object == fact->object;
    if (fact->sort == FACT_INTEGER || same_object) {
        fact->integer = integer_fact_widen(&old->integer, &fact->integer, limits, count);
    } else if (fact->sort == FACT_AGGREGATE) {
        Fact fields[FACT_FIELD_LIMIT];
        for (uint32_t i = 0; i < fact->field_count; i++) {
            fields[i] = fact->fields[i];
            fact_widen(arena, &old->fields[i], &fields[i], limits, count);
        }
        keep_fields(arena, fact, fields);
    }
}
