/* carry.c: types the objects of a case, then converts them. */
#include "engine/run/cases/carry.h"

#include "engine/run/cases/call_images.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"

/* A buffer or a global. Its *view* is the part of it whose type is known. */
typedef struct {
    const CaseBuffer *old; /* NULL for a global that the case only points to */
    uint64_t size;
    uint8_t *bytes;        /* made when first needed */
    const DataType *class; /* that its vtable tells; or NULL */
    const DataType *type;  /* of the view, which is an array if several lie in a row; or NULL */
    uint64_t start, extent;
    uint64_t rank; /* a view gives way only to one of a larger type */
    bool is_vague; /* a pointer that has no type leads to it */
    bool is_pending;
} Node;

typedef struct {
    Converter converter;
    Arena *arena;
    const BoundCase *bound;
    Error *error;
    VECTOR(Node *) nodes;
    VECTOR(Node *) pending;
    HandleMap numbers; /* of nodes, by the address of a buffer or of an LlvmGlobal */
    HandleMap arrays;  /* into array_types, by the address of the element's type */
    DataTypeList array_types;
} Carrier;

static const Plan *plan_of(Carrier *carrier, const DataType *type) {
    return conversion_plan(&carrier->converter, type);
}

static bool changes(Carrier *carrier, const Node *node) {
    return node->type && plan_of(carrier, node->type)->differs;
}

/* ---- Nodes */

static void visit_later(Carrier *carrier, Node *node) {
    if (!node->is_pending)
        VECTOR_PUSH(carrier->arena, &carrier->pending, node);
    node->is_pending = true;
}

static Node *find_node(const Carrier *carrier, const void *key) {
    const uint32_t number = handle_map_get(&carrier->numbers, (uintptr_t)key);
    return number == TABLE_NONE ? NULL : carrier->nodes.items[number];
}

static Node *add_node(Carrier *carrier, const void *key, const CaseBuffer *old) {
    Node *node = ARENA_NEW(carrier->arena, Node);
    *node = (Node){.old = old, .size = old ? old->size : 0};
    for (uint32_t i = 0; old && i < old->pointer_count; i++)
        if (!old->pointers[i].offset && old->pointers[i].target.kind == CASE_GLOBAL)
            node->class =
                data_type_of_vtable(carrier->bound->program, old->pointers[i].target.text);
    handle_map_set(carrier->arena, &carrier->numbers, (uintptr_t)key, carrier->nodes.count);
    VECTOR_PUSH(carrier->arena, &carrier->nodes, node);
    visit_later(carrier, node);
    return node;
}

static Node *buffer_node(Carrier *carrier, const CaseBuffer *buffer) {
    Node *node = find_node(carrier, buffer);
    return node ? node : add_node(carrier, buffer, buffer);
}

/* A global has its declared type, whatever points to it. */
static Node *global_node(Carrier *carrier, Text name, const CaseBuffer *content) {
    const BoundCase *bound = carrier->bound;
    const GlobalMatch match = symbols_find_global(bound->program, bound->entry, name);
    if (!match.address)
        return NULL;
    Node *node = find_node(carrier, match.global);
    if (node)
        return node;
    node = add_node(carrier, match.global, content);
    node->rank = UINT64_MAX;
    const DataType *type = data_type_of_global(bound->program, match.module, match.global);
    node->is_vague = content && !type;
    if (!type)
        return node;
    node->type = type;
    node->extent = plan_of(carrier, type)->old_size;
    if (!content)
        node->size = node->extent;
    return node;
}

/* NULL for a value that points to nothing. */
static Node *target_of(Carrier *carrier, const CaseValue *value) {
    if (value->kind == CASE_BUFFER)
        return buffer_node(carrier, value->buffer);
    if (value->kind == CASE_OBJECT)
        return buffer_node(carrier, &carrier->bound->subject->objects.items[value->object]);
    return value->kind == CASE_GLOBAL ? global_node(carrier, value->text, NULL) : NULL;
}

static OldValue view_of(Carrier *carrier, Node *node) {
    if (node->old && !node->bytes) {
        node->bytes = ARENA_ARRAY(carrier->arena, uint8_t, node->size + 1);
        case_buffer_fill(node->old, node->bytes);
        for (uint32_t i = 0; i < node->old->pointer_count; i++)
            memcpy(node->bytes + node->old->pointers[i].offset, &(uint64_t){DATA_ANY_ADDRESS},
                   sizeof(VmAddress));
    }
    return (OldValue){node->type, node->bytes ? node->bytes + node->start : NULL, node->extent};
}

/* ---- Typing */

static const DataType *array_of(Carrier *carrier, const DataType *element) {
    const uint32_t known = handle_map_get(&carrier->arrays, (uintptr_t)element);
    if (known != TABLE_NONE)
        return carrier->array_types.items[known];
    DataType *array = ARENA_NEW(carrier->arena, DataType);
    *array = (DataType){.kind = DATA_ARRAY, .sort = 'b', .element = element};
    handle_map_set(carrier->arena, &carrier->arrays, (uintptr_t)element,
                   carrier->array_types.count);
    VECTOR_PUSH(carrier->arena, &carrier->array_types, array);
    return array;
}

static void offer_view(Carrier *carrier, Node *node, const DataType *type, uint64_t offset) {
    const Plan *plan = plan_of(carrier, type);
    const uint64_t size = plan->old_size, rank = size * 2 + plan->differs;
    if (type->is_declared || !size || rank <= node->rank || offset > node->size)
        return;
    if (type->is_node && (offset || size != node->size || node->type))
        return;
    const bool is_open = !type->is_node && data_type_is_open(type);
    const bool is_row = !is_open && !type->is_node && offset % size == 0 && node->size % size == 0;
    if (!is_row && size > node->size - offset)
        return;
    node->rank = rank;
    node->type = is_row ? array_of(carrier, type) : type;
    node->start = is_row ? 0 : offset;
    node->extent = is_row || is_open ? node->size - node->start : size;
    visit_later(carrier, node);
}

/* A pointer to `type` has that value. */
static void reach(Carrier *carrier, const CaseValue *value, const DataType *type, bool is_vague) {
    Node *node = target_of(carrier, value);
    if (!node)
        return;
    if (node->class)
        offer_view(carrier, node, node->class, 0);
    if (type)
        offer_view(carrier, node, type, (uint64_t)value->offset);
    if (is_vague && !node->is_vague) {
        node->is_vague = true;
        visit_later(carrier, node);
    }
}

static bool is_in_view(const Node *node, uint64_t offset) {
    return node->type && offset >= node->start && offset - node->start < node->extent;
}

/* What holds one of the node's pointers. */
static Spot slot_of(Carrier *carrier, Node *node, const CasePointer *pointer) {
    if (!is_in_view(node, pointer->offset))
        return (Spot){0};
    return conversion_locate(&carrier->converter, view_of(carrier, node),
                             pointer->offset - node->start, NULL);
}

static bool visit(Carrier *carrier, Node *node) {
    const DataType *type = node->class ? node->class : node->type;
    if (type && plan_of(carrier, type)->obstacle.length)
        return error_set(carrier->error, "%s", plan_of(carrier, type)->obstacle.bytes);
    if (node->type && plan_of(carrier, node->type)->obstacle.length)
        return error_set(carrier->error, "%s", plan_of(carrier, node->type)->obstacle.bytes);
    if (node->extent > node->size ||
        (node->rank == UINT64_MAX && node->type && node->extent < node->size))
        return error_set(carrier->error, "the global %.*s has another size",
                         TEXT_FORMAT(node->old->name));
    for (uint32_t i = 0; node->old && i < node->old->pointer_count; i++) {
        const CasePointer *pointer = &node->old->pointers[i];
        const Spot slot = slot_of(carrier, node, pointer);
        const DataType *target = data_type_target(carrier->bound->program, slot.type);
        bool is_vague = !node->type && node->is_vague;
        /* What a standard type holds is no matter, unless its template arguments say so. */
        if (slot.type && !slot.type->is_standard)
            is_vague = !target || (target->is_declared && !target->is_standard);
        reach(carrier, &pointer->target, target, is_vague);
    }
    return true;
}

/* An object of no known type might be a changed struct, or a row of them. */
static bool check_untyped(Carrier *carrier, const Node *node) {
    const LayoutChanges *changes = carrier->converter.changes;
    if (!node->is_vague || !node->size || node->type)
        return true;
    for (uint32_t i = 0; i < changes->structs.count; i++) {
        const RecordedLayout *old = &changes->structs.items[i];
        if (old->is_changed && old->size && node->size % old->size == 0)
            return error_set(carrier->error, "an object of no known type may hold it");
    }
    return true;
}

static bool type_nodes(Carrier *carrier, const SourceSignature *signature,
                       const CallImages *images) {
    const Case *subject = carrier->bound->subject;
    for (uint32_t i = 0; i < subject->globals.count; i++)
        global_node(carrier, subject->globals.items[i].name, &subject->globals.items[i]);
    reach(carrier, &images->result, signature->result.type, false);
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        reach(carrier, &images->parameters[i], signature->parameters.items[i].type, false);
    for (uint32_t i = 0; i < subject->objects.count; i++)
        buffer_node(carrier, &subject->objects.items[i]);
    for (uint32_t i = 0; i < carrier->pending.count; i++) {
        Node *node = carrier->pending.items[i];
        node->is_pending = false;
        if (!visit(carrier, node))
            return false;
    }
    for (uint32_t i = 0; i < carrier->nodes.count; i++)
        if (!check_untyped(carrier, carrier->nodes.items[i]))
            return false;
    return true;
}

/* ---- Converting */

static bool convert_buffer(Carrier *carrier, Node *node, CaseBuffer *buffer);

static bool move_target(Carrier *carrier, Node *node, const DataType *type, int64_t *offset) {
    if (type && type->is_node && node->type && !node->type->is_node)
        type = type->members.items[0].type;
    const bool is_changed_type = type && plan_of(carrier, type)->differs;
    if (!is_changed_type && (!changes(carrier, node) || (!type && !*offset)))
        return true;
    if (!node->type && !node->size) /* a global of no known type, or a row of no elements */
        return !*offset ||
               error_set(carrier->error, "a pointer leads into a global of no known type");
    const uint64_t inner = (uint64_t)*offset - node->start;
    Spot spot = {0};
    /* A `void *` means the outermost thing that starts where it points, which is what locating a
     * type that nothing has gives. */
    static const DataType nothing = {.kind = DATA_OPAQUE, .size = UINT64_MAX};
    if (node->type && inner <= node->extent)
        spot = conversion_locate(&carrier->converter, view_of(carrier, node), inner,
                                 type ? type : &nothing);
    if (!spot.type || (is_changed_type && !data_types_are_alike(spot.type, type)))
        return error_set(carrier->error,
                         "it is not certain what a pointer into an object leads to");
    *offset = (int64_t)(node->start + spot.offset);
    return true;
}

/* value is a pointer to `type`, if it is a pointer at all. */
static bool convert_pointer(Carrier *carrier, const DataType *type, CaseValue *value) {
    Node *node = target_of(carrier, value);
    if (!node)
        return true;
    if (!move_target(carrier, node, type, &value->offset))
        return false;
    if (value->kind != CASE_BUFFER)
        return true;
    CaseBuffer *buffer = ARENA_NEW(carrier->arena, CaseBuffer);
    value->buffer = buffer;
    return convert_buffer(carrier, node, buffer);
}

/* A container's nodes and blocks hold its elements in ways that their types do not tell. */
static bool hides_elements(Carrier *carrier, Node *node, const CasePointer *pointer, Spot slot) {
    const Node *held = target_of(carrier, &pointer->target);
    if (!slot.container || !held || held == node || held->class ||
        pointer->target.kind == CASE_GLOBAL)
        return false;
    const DataType *target = data_type_target(carrier->bound->program, slot.type);
    return !target || !conversion_leads_to_change(&carrier->converter, target) ||
           text_contains(slot.container->name, "eque") ||
           text_starts_with(slot.container->name, "__split_buffer");
}

static bool can_hold_pointer(const DataType *type) {
    return type->size >= sizeof(VmAddress) || type->size == 1;
}

static bool convert_pointers(Carrier *carrier, Node *node, uint64_t new_extent,
                             CaseBuffer *buffer) {
    VECTOR(CasePointer) pointers = {0};
    for (uint32_t i = 0; i < node->old->pointer_count; i++) {
        CasePointer pointer = node->old->pointers[i];
        const Spot slot = slot_of(carrier, node, &pointer);
        if (hides_elements(carrier, node, &pointer, slot))
            return error_set(carrier->error, "%.*s does not tell where its elements are",
                             TEXT_FORMAT(text_slice(slot.container->name, 0,
                                                    text_find(slot.container->name, "<"))));
        if (changes(carrier, node) && is_in_view(node, pointer.offset)) {
            if (!slot.type) /* its member is gone */
                continue;
            pointer.offset = node->start + slot.offset;
            if (!can_hold_pointer(slot.type) || pointer.offset + sizeof(VmAddress) > buffer->size)
                return error_set(carrier->error,
                                 "an object holds a pointer where its type has none");
        } else if (pointer.offset >= node->start + node->extent) {
            pointer.offset += new_extent - node->extent;
        }
        if (!convert_pointer(carrier, data_type_target(carrier->bound->program, slot.type),
                             &pointer.target))
            return false;
        VECTOR_PUSH(carrier->arena, &pointers, pointer);
    }
    buffer->pointers = pointers.items;
    buffer->pointer_count = pointers.count;
    return true;
}

/* What lies before and after the view stays as it is. */
static bool convert_buffer(Carrier *carrier, Node *node, CaseBuffer *buffer) {
    *buffer = *node->old;
    if (!changes(carrier, node))
        return convert_pointers(carrier, node, node->extent, buffer);
    const OldValue view = view_of(carrier, node);
    const uint64_t extent = conversion_new_size(&carrier->converter, view);
    const uint64_t rest = node->size - node->start - node->extent;
    const uint64_t size = node->start + extent + rest;
    if (size > CASE_BYTES_LIMIT)
        return error_set(carrier->error, "an object would be too large");
    uint8_t *bytes = ARENA_ARRAY(carrier->arena, uint8_t, size + 1);
    memcpy(bytes, node->bytes, node->start);
    memcpy(bytes + node->start + extent, view.bytes + view.size, rest);
    if (!conversion_apply(&carrier->converter, view, bytes + node->start, extent, carrier->error))
        return false;
    *buffer = (CaseBuffer){
        .name = node->old->name, .pattern = {(const char *)bytes, size}, .repeat = 1, .size = size};
    return convert_pointers(carrier, node, extent, buffer);
}

static bool convert_named(Carrier *carrier, CaseBufferList *list, bool are_globals) {
    const CaseBuffer *old = list->items;
    list->items = ARENA_ARRAY(carrier->arena, CaseBuffer, list->count);
    list->capacity = list->count;
    for (uint32_t i = 0; i < list->count; i++) {
        Node *node =
            are_globals ? global_node(carrier, old[i].name, NULL) : buffer_node(carrier, &old[i]);
        list->items[i] = old[i];
        if (node && !convert_buffer(carrier, node, &list->items[i]))
            return false;
    }
    return true;
}

static bool holds_pointer(const CaseValue *value) {
    for (uint32_t i = 0; i < value->item_count; i++)
        if (holds_pointer(&value->items[i]))
            return true;
    return value->kind == CASE_BUFFER || value->kind == CASE_OBJECT || value->kind == CASE_GLOBAL;
}

static bool convert_case(Carrier *carrier, const SourceSignature *signature, CallImages *images,
                         Case *carried) {
    const DataType *result = signature->result.type;
    if (!convert_named(carrier, &carried->objects, false) ||
        !convert_named(carrier, &carried->globals, true))
        return false;
    if (!convert_pointer(carrier, result, &images->result))
        return false;
    for (uint32_t i = 0; i < signature->parameters.count; i++)
        if (!convert_pointer(carrier, signature->parameters.items[i].type, &images->parameters[i]))
            return false;
    const uint32_t old_count = carried->arguments.count;
    if (!call_images_scatter(carrier->arena, carrier->bound->entry, signature, images, carried))
        return error_set(carrier->error, "an argument that is passed by value has no buffer");
    if (carried->arguments.count != old_count)
        carried->known = (HandleVector){0};
    const CaseValue *returned = carried->expect.returned;
    if (returned && (holds_pointer(returned) || (result && plan_of(carrier, result)->differs)))
        carried->expect.returned = NULL;
    carried->expect.memory = TEXT("");
    return true;
}

const Case *carry_case(Arena *arena, const BoundCase *bound, const LayoutChanges *changes,
                       Error *error) {
    Carrier carrier = {
        {arena, bound->program, changes}, .arena = arena, .bound = bound, .error = error};
    const SourceSignature signature = parameters_read(arena, bound->program, bound->entry);
    CallImages images;
    if (!signature.is_matched ||
        !call_images_gather(&carrier.converter, bound, &signature, &images)) {
        error_set(error, "its arguments do not pair with the parameters of %.*s",
                  TEXT_FORMAT(layouts_signature(arena, bound->entry)));
        return NULL;
    }
    Case *carried = ARENA_NEW(arena, Case);
    *carried = *bound->subject;
    if (!type_nodes(&carrier, &signature, &images) ||
        !convert_case(&carrier, &signature, &images, carried))
        return NULL;
    return carried;
}
