/* promote.c: local memory into values. Each offset of an alloca that is loaded or stored is a
 * slot. A load asks for its slot's value, phis are made wherever that takes them, and tidying
 * removes the many that have one input. */
#include "engine/rewrite/specialize/values.h"
#include "engine/semantics/integer.h"

enum { MOST_INDICES = 8 };

typedef struct {
    NodeId alloca; /* NO_NODE if the value is no address in one */
    uint64_t offset;
} Address;

typedef struct {
    Address address;
    LlvmTypeId type;
} Slot;

/* A memset of a known byte, or a memcpy from a known address. */
typedef struct {
    Address address;
    uint64_t length;
    Known source;
    bool copies;
} Fill;

typedef struct {
    MutableFunction *routine;
    uint32_t node_count;        /* before this round adds any */
    Address *addresses;         /* by node */
    bool *refused;              /* by alloca */
    VECTOR(Slot) slots;         /* sorted */
    HandleMap at_entry, at_end; /* from a block and a slot to a node */
    PairVector unfilled;        /* a phi and its slot */
} Promotion;

static Known literal_of(const MutableFunction *routine, NodeId id) {
    const NodeKind kind = routine_node(routine, id)->kind;
    return kind > NODE_ARGUMENT && kind < NODE_PHI ? known_literal(routine, id)
                                                   : (Known){KNOWN_NOTHING};
}

static Address find_address(const Promotion *promotion, NodeId id) {
    const MutableFunction *routine = promotion->routine;
    const Node *node = routine_node(routine, id);
    if (node_is(node, LLVM_ALLOCA) && !node->operands.count)
        return (Address){id};
    Known operands[MOST_INDICES];
    uint64_t offset = 0;
    for (uint32_t i = 0; i < node->operands.count && i < MOST_INDICES; i++)
        operands[i] = literal_of(routine, node->operands.items[i]);
    if (!(node_is(node, LLVM_BITCAST) && node->type == LLVM_PTR) &&
        !(node_is(node, LLVM_GETELEMENTPTR) && node->operands.count <= MOST_INDICES &&
          known_offset(routine, node, operands, &offset)))
        return (Address){NO_NODE};
    const Address base = promotion->addresses[node->operands.items[0]];
    return (Address){base.alloca, base.offset + offset};
}

static bool is_fill(const Promotion *promotion, const Node *node, Fill *fill) {
    const MutableFunction *routine = promotion->routine;
    const LlvmGlobal *callee = node_is(node, LLVM_CALL) ? routine_callee(routine, node) : NULL;
    if (!callee || node->operands.count != 5)
        return false;
    const Known length = literal_of(routine, node->operands.items[3]),
                is_volatile = literal_of(routine, node->operands.items[4]);
    *fill = (Fill){promotion->addresses[node->operands.items[1]], length.bits,
                   literal_of(routine, node->operands.items[2]),
                   text_starts_with(callee->name, "llvm.memcpy.")};
    return (fill->copies || text_starts_with(callee->name, "llvm.memset.")) &&
           fill->address.alloca != NO_NODE && length.kind == KNOWN_INTEGER &&
           is_volatile.kind == KNOWN_INTEGER && !is_volatile.bits &&
           fill->source.kind == (fill->copies ? KNOWN_GLOBAL : KNOWN_INTEGER);
}

/* The operand that is a plain load's or store's address, or LLVM_NONE. */
static uint32_t accessed_operand(const Node *node) {
    const bool plain =
        (node_is(node, LLVM_LOAD) || node_is(node, LLVM_STORE)) && !node->origin->flags;
    return plain ? node_is(node, LLVM_STORE) : LLVM_NONE;
}

static Slot slot_of(const Promotion *promotion, const Node *access) {
    return (Slot){promotion->addresses[access->operands.items[accessed_operand(access)]],
                  node_is(access, LLVM_LOAD)
                      ? access->type
                      : routine_node(promotion->routine, access->operands.items[0])->type};
}

static void check_uses(Promotion *promotion, const HandleVector *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        const Node *node = routine_node(promotion->routine, nodes->items[i]);
        Fill fill;
        for (uint32_t j = 0; j < node->operands.count; j++) {
            const NodeId alloca = promotion->addresses[node->operands.items[j]].alloca;
            if (alloca == NO_NODE ||
                (j == 0 && promotion->addresses[nodes->items[i]].alloca == alloca) ||
                (j == 1 && is_fill(promotion, node, &fill)))
                continue;
            if (j == accessed_operand(node))
                (void)VECTOR_PUSH(promotion->routine->arena, &promotion->slots,
                                  slot_of(promotion, node));
            else
                promotion->refused[alloca] = true;
        }
    }
}

static int compare_slots(const void *left, const void *right) {
    const Address *first = left, *second = right;
    if (first->alloca != second->alloca)
        return first->alloca < second->alloca ? -1 : 1;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

/* The first slot that does not lie before the address. */
static uint32_t find_slot(const Promotion *promotion, Address address) {
    uint32_t low = 0, high = promotion->slots.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (compare_slots(&promotion->slots.items[middle], &address) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Accesses must lie within their alloca, and be the same or apart. */
static void settle_slots(Promotion *promotion) {
    const LlvmType *types = promotion->routine->module->types;
    VECTOR_SORT(&promotion->slots, compare_slots);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < promotion->slots.count; i++) {
        const Slot slot = promotion->slots.items[i],
                   *last = kept ? &promotion->slots.items[kept - 1] : NULL;
        const uint64_t size =
            types[routine_node(promotion->routine, slot.address.alloca)->origin->source_type].size;
        if (last && compare_slots(last, &slot) == 0 && last->type == slot.type)
            continue;
        promotion->refused[slot.address.alloca] |=
            slot.address.offset > size ||
            types[slot.type].store_size > size - slot.address.offset ||
            !types[slot.type].store_size ||
            (last && last->address.alloca == slot.address.alloca &&
             last->address.offset + types[last->type].store_size > slot.address.offset);
        promotion->slots.items[kept++] = slot;
    }
    promotion->slots.count = kept;
}

static uint64_t slot_key(BlockId block, uint32_t slot) { return (uint64_t)block << 32 | slot; }

/* With block NO_BLOCK, only checks that each slot it touches gets a known value. */
static void apply_fill(Promotion *promotion, const Fill *fill, BlockId block) {
    MutableFunction *routine = promotion->routine;
    for (uint32_t i = find_slot(promotion, (Address){fill->address.alloca});
         i < promotion->slots.count &&
         promotion->slots.items[i].address.alloca == fill->address.alloca;
         i++) {
        const Slot *slot = &promotion->slots.items[i];
        const LlvmType *type = &routine->module->types[slot->type];
        const uint64_t start = slot->address.offset, within = start - fill->address.offset;
        if (start + type->store_size <= fill->address.offset ||
            (start >= fill->address.offset && within >= fill->length))
            continue;
        Known value = fill->source;
        value.bits += fill->copies ? within : 0;
        if (fill->copies)
            value = known_load(routine->module, NULL, value, slot->type);
        else if (type->kind == LLVM_TYPE_INTEGER && type->bits <= 64)
            value.bits = value.bits * UINT64_C(0x0101010101010101) & integer_mask(type->bits);
        else
            value.kind = value.bits ? KNOWN_NOTHING : KNOWN_NULL;
        if (block == NO_BLOCK)
            promotion->refused[fill->address.alloca] |=
                start < fill->address.offset || within + type->store_size > fill->length ||
                value.kind == KNOWN_NOTHING || value.kind == KNOWN_UNDEFINED;
        else
            handle_map_set(routine->arena, &promotion->at_end, slot_key(block, i),
                           known_place(routine, block, value, slot->type));
    }
}

/* The slot's value at the point of the block that has been reached. */
static NodeId current_value(Promotion *promotion, BlockId block, uint32_t slot) {
    MutableFunction *routine = promotion->routine;
    NodeId value = handle_map_get(&promotion->at_end, slot_key(block, slot));
    if (value != NO_NODE ||
        (value = handle_map_get(&promotion->at_entry, slot_key(block, slot))) != NO_NODE)
        return value;
    const Slot *found = &promotion->slots.items[slot];
    const Node *alloca = routine_node(routine, found->address.alloca);
    if (!block)
        return routine_add(routine, (Node){NODE_ZERO, found->type});
    value = routine_append(
        routine, block,
        (Node){NODE_PHI, found->type, .frame = alloca->frame, .origin = alloca->origin}, NO_NODE);
    (void)(VECTOR_PUSH(routine->arena, &promotion->unfilled, (Pair){value, slot}) &&
           handle_map_set(routine->arena, &promotion->at_entry, slot_key(block, slot), value));
    return value;
}

static bool is_promoted(const Promotion *promotion, Address address) {
    return address.alloca != NO_NODE && !promotion->refused[address.alloca];
}

static bool rewrite_block(Promotion *promotion, BlockId block) {
    MutableFunction *routine = promotion->routine;
    const HandleVector body = routine_block(routine, block)->body;
    routine_block(routine, block)->body = (HandleVector){0};
    for (uint32_t i = 0; i < body.count; i++) {
        const Node node = *routine_node(routine, body.items[i]);
        const Address address = accessed_operand(&node) == LLVM_NONE
                                    ? (Address){NO_NODE}
                                    : slot_of(promotion, &node).address;
        Fill fill;
        if (is_promoted(promotion, address) && node_is(&node, LLVM_STORE))
            handle_map_set(routine->arena, &promotion->at_end,
                           slot_key(block, find_slot(promotion, address)), node.operands.items[0]);
        else if (is_promoted(promotion, address)) {
            const NodeId value = routine_resolve(
                routine, current_value(promotion, block, find_slot(promotion, address)));
            /* Only code that is not valid can store a value before it loads it. */
            routine_node(routine, body.items[i])->replacement =
                value == body.items[i] ? routine_add(routine, (Node){NODE_ZERO, node.type}) : value;
        } else if (is_fill(promotion, &node, &fill) && is_promoted(promotion, fill.address))
            apply_fill(promotion, &fill, block);
        else
            routine_push(routine, &routine_block(routine, block)->body, body.items[i]);
    }
    return !routine->arena->failed;
}

/* Sets *any if it promoted an alloca. */
static bool promote_once(MutableFunction *routine, bool *any) {
    Promotion promotion = {routine, routine->nodes.count,
                           ARENA_ARRAY(routine->arena, Address, routine->nodes.count),
                           ARENA_ARRAY(routine->arena, bool, routine->nodes.count)};
    const uint32_t block_count = routine->graph.reached_count;
    if (routine->arena->failed)
        return false;
    for (NodeId id = 0; id < promotion.node_count; id++)
        promotion.addresses[id].alloca = NO_NODE;
    for (uint32_t position = 0; position < block_count; position++) {
        const HandleVector *body =
            &routine_block(routine, routine_ordered(routine, position))->body;
        for (uint32_t i = 0; i < body->count; i++)
            promotion.addresses[body->items[i]] = find_address(&promotion, body->items[i]);
    }
    for (uint32_t position = 0; position < block_count; position++) {
        check_uses(&promotion, &routine_block(routine, routine_ordered(routine, position))->phis);
        check_uses(&promotion, &routine_block(routine, routine_ordered(routine, position))->body);
    }
    settle_slots(&promotion);
    Fill fill;
    for (NodeId id = 0; id < promotion.node_count; id++)
        if (is_fill(&promotion, routine_node(routine, id), &fill))
            apply_fill(&promotion, &fill, NO_BLOCK);
    *any = false;
    for (NodeId id = 0; id < promotion.node_count; id++)
        *any |= is_promoted(&promotion, promotion.addresses[id]);
    for (uint32_t position = 0; *any && position < block_count; position++)
        if (!rewrite_block(&promotion, routine_ordered(routine, position)))
            return false;
    while (promotion.unfilled.count && !routine->arena->failed) {
        const Pair phi = promotion.unfilled.items[--promotion.unfilled.count];
        const BlockSpan predecessors =
            graph_predecessors(&routine->graph, routine_node(routine, phi.key)->block);
        for (uint32_t i = 0; i < predecessors.count; i++)
            routine_add_incoming(routine, phi.key, predecessors.ids[i],
                                 current_value(&promotion, predecessors.ids[i], phi.id));
    }
    return !routine->arena->failed && (!*any || routine_tidy(routine));
}

/* A promoted slot may have held another alloca's address, which frees that one in turn. */
bool routine_promote(MutableFunction *routine) {
    enum { MOST_ROUNDS = 16 };
    bool any = true;
    for (int round = 0; any && round < MOST_ROUNDS; round++)
        if (!promote_once(routine, &any))
            return false;
    return true;
}
