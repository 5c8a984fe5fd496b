/* objects.c: the objects that a walk has reached, and the type that each is viewed as. */
#include "engine/run/cases/fields/walk.h"

#include "engine/run/cases/symbols.h"

void fields_visit_later(FieldWalk *walk, ReachedObject *reached) {
    if (!reached->is_pending)
        VECTOR_PUSH(walk->scratch, &walk->pending, reached);
    reached->is_pending = true;
}

void fields_offer_view(FieldWalk *walk, ReachedObject *reached, const TypePair *type,
                       uint64_t offset) {
    if (!type || type->kind == DATA_OPAQUE || !type->own->size || !type->other->size)
        return;
    const uint64_t size = type->own->size, whole = reached->object.size;
    const uint64_t rank = (size + type->other->size) * 2 + (type->kind == DATA_STRUCT);
    const bool is_open = data_type_is_open(type->own) || data_type_is_open(type->other);
    const bool is_node = type->own->is_node;
    if (is_node && (offset || size != whole || reached->type))
        return;
    const bool is_row = !is_open && !is_node && offset % size == 0 && whole % size == 0;
    if (rank <= reached->rank || (!is_row && size > whole - offset))
        return;
    reached->rank = rank;
    reached->is_row = is_row;
    reached->type = is_row ? type_pair_row(&walk->pairer, type) : type;
    reached->start = is_row ? 0 : offset;
    reached->extent = is_row || is_open ? whole - reached->start : size;
    fields_visit_later(walk, reached);
}

void fields_view_as_global(FieldWalk *walk, ReachedObject *reached, FieldsGlobal own,
                           FieldsGlobal other) {
    reached->rank = UINT64_MAX;
    reached->extent = reached->object.size;
    if (other.global)
        reached->type =
            type_pair(&walk->pairer, data_type_of_global(own.program, own.module, own.global),
                      data_type_of_global(other.program, other.module, other.global));
}

static void view_by_symbol(FieldWalk *walk, ReachedObject *reached) {
    const MemoryObject *object = &reached->object;
    CaseProgram *program = walk->pairer.own, *other = walk->pairer.other;
    const VmUnit *unit = &program->units[object->unit];
    /* Several modules may have a static variable of one name. */
    VmFunction from = {0};
    for (uint32_t i = 0; i < other->unit_count; i++)
        if (text_equal(other->units[i].name, unit->name))
            from.unit = i;
    const GlobalMatch match = symbols_find_global(other, &from, object->symbol);
    fields_view_as_global(walk, reached, (FieldsGlobal){program, unit->module, object->global},
                          (FieldsGlobal){other, match.module, match.global});
}

static void view_by_vtable(FieldWalk *walk, ReachedObject *reached) {
    VmAddress first = 0;
    MemoryObject vtable;
    memcpy(&first, reached->object.bytes, LESSER(reached->object.size, sizeof first));
    if (!memory_find(walk->vm, first, &vtable))
        return;
    const DataType *own = data_type_of_vtable(walk->pairer.own, vtable.symbol);
    const DataType *other = data_type_of_vtable(walk->pairer.other, vtable.symbol);
    fields_offer_view(walk, reached, type_pair(&walk->pairer, own, other), 0);
}

bool fields_is_followed(const FieldWalk *walk, const MemoryObject *object) {
    return !object->symbol.length ||
           (walk->follows_globals && object->global && !object->read_only);
}

ReachedObject *fields_reach(FieldWalk *walk, const MemoryObject *object) {
    const uint32_t known = handle_map_get(&walk->numbers, object->start);
    if (known != TABLE_NONE)
        return walk->reached.items[known];
    ReachedObject *reached = ARENA_NEW(walk->scratch, ReachedObject);
    reached->object = *object;
    handle_map_set(walk->scratch, &walk->numbers, object->start, walk->reached.count);
    VECTOR_PUSH(walk->scratch, &walk->reached, reached);
    if (object->global)
        view_by_symbol(walk, reached);
    else
        view_by_vtable(walk, reached);
    if (fields_is_followed(walk, object) && !walk->is_listing)
        fields_visit_later(walk, reached);
    return reached;
}
