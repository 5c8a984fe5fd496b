/* promote.c: local memory into values. Each offset of an alloca that is loaded or stored is a
 * slot. A load asks for its slot's value, phis are made wherever that takes them, and tidying
 * removes the many that have one input. */
#include "engine/rewrite/specialize/values.h"
#include "engine/semantics/integer.h"

enum { MOST_INDICES = 8, MOST_ROUNDS = 16 };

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
    MutableFunction *code;
    Address *addresses;         /* by node */
    bool *refused;              /* by alloca */
    VECTOR(Slot) slots;         /* sorted */
    HandleMap at_entry, at_end; /* from a block and a slot to a node */
    PairVector unfilled;        /* a phi and its slot */
} Promotion;

static Known literal_of(const MutableFunction *code, NodeId id) {
    return node_is_literal(node_at(code, id)) ? known_literal(code, id) : known_nothing();
}

/* Whether the node adds a constant to its first operand, a pointer. */
static bool adds_constant_offset(const MutableFunction *code, const Node *node, uint64_t *offset) {
    *offset = 0;
    if (node_is(node, LLVM_BITCAST))
        return node->type == LLVM_PTR;
    if (!node_is(node, LLVM_GETELEMENTPTR) || node->operands.count > MOST_INDICES)
        return false;
    Known operands[MOST_INDICES];
    for (uint32_t i = 0; i < node->operands.count; i++)
        operands[i] = literal_of(code, node->operands.items[i]);
    return known_offset(code, node, operands, offset);
}

static Address find_address(const Promotion *promotion, NodeId id) {
    const Node *node = node_at(promotion->code, id);
    if (node_is(node, LLVM_ALLOCA) && !node->operands.count)
        return (Address){.alloca = id};
    uint64_t offset;
    if (!adds_constant_offset(promotion->code, node, &offset))
        return (Address){.alloca = NO_NODE};
    const Address base = promotion->addresses[node->operands.items[0]];
    return (Address){.alloca = base.alloca, .offset = base.offset + offset};
}

static bool is_fill(const Promotion *promotion, const Node *node, Fill *fill) {
    const MutableFunction *code = promotion->code;
    if (!node_is(node, LLVM_CALL) || node->operands.count != 5)
        return false;
    const LlvmIntrinsicId intrinsic = llvm_intrinsic(node_callee(code, node))->id;
    if (intrinsic != LLVM_INTRINSIC_MEMCPY && intrinsic != LLVM_INTRINSIC_MEMSET)
        return false;
    const Known is_volatile = literal_of(code, node->operands.items[4]);
    if (is_volatile.kind != KNOWN_INTEGER || is_volatile.bits)
        return false;
    const Known length = literal_of(code, node->operands.items[3]);
    *fill = (Fill){
        .address = promotion->addresses[node->operands.items[1]],
        .length = length.bits,
        .source = literal_of(code, node->operands.items[2]),
        .copies = intrinsic == LLVM_INTRINSIC_MEMCPY,
    };
    if (fill->address.alloca == NO_NODE || length.kind != KNOWN_INTEGER)
        return false;
    return fill->source.kind == (fill->copies ? KNOWN_GLOBAL : KNOWN_INTEGER);
}

/* The operand that is a plain load's or store's address, or LLVM_NONE. */
static uint32_t accessed_operand(const Node *node) {
    if (node->kind != NODE_COPY || node->origin->flags)
        return LLVM_NONE;
    switch (node->origin->opcode) {
    case LLVM_LOAD: return 0;
    case LLVM_STORE: return 1;
    default: return LLVM_NONE;
    }
}

static Slot slot_of(const Promotion *promotion, const Node *access) {
    const NodeId *operands = access->operands.items;
    if (node_is(access, LLVM_LOAD))
        return (Slot){.address = promotion->addresses[operands[0]], .type = access->type};
    return (Slot){.address = promotion->addresses[operands[1]],
                  .type = node_at(promotion->code, operands[0])->type};
}

/* Notes the slots that the node accesses, and refuses each alloca whose address it lets escape. */
static void check_uses(Promotion *promotion, NodeId id) {
    const Node *node = node_at(promotion->code, id);
    for (uint32_t i = 0; i < node->operands.count; i++) {
        const NodeId alloca = promotion->addresses[node->operands.items[i]].alloca;
        if (alloca == NO_NODE)
            continue;
        if (i == 0 && promotion->addresses[id].alloca == alloca)
            continue; /* it gives another address that is tracked */
        Fill fill;
        if (i == 1 && is_fill(promotion, node, &fill))
            continue;
        if (i == accessed_operand(node))
            VECTOR_PUSH(promotion->code->arena, &promotion->slots, slot_of(promotion, node));
        else
            promotion->refused[alloca] = true;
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

static bool slot_fits(const MutableFunction *code, const Slot *slot) {
    const LlvmType *types = code->module->types;
    const uint64_t room = types[node_at(code, slot->address.alloca)->origin->source_type].size;
    const uint64_t size = types[slot->type].store_size;
    return size > 0 && slot->address.offset <= room && size <= room - slot->address.offset;
}

/* Sorts the slots and drops repeats. Accesses must fit their alloca, and be the same or apart. */
static void settle_slots(Promotion *promotion) {
    const LlvmType *types = promotion->code->module->types;
    VECTOR_SORT(&promotion->slots, compare_slots);
    Slot *slots = promotion->slots.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < promotion->slots.count; i++) {
        const Slot slot = slots[i];
        const NodeId alloca = slot.address.alloca;
        if (kept && slots[kept - 1].address.alloca == alloca) {
            const Slot *last = &slots[kept - 1];
            if (last->address.offset == slot.address.offset && last->type == slot.type)
                continue;
            if (last->address.offset + types[last->type].store_size > slot.address.offset)
                promotion->refused[alloca] = true;
        }
        if (!slot_fits(promotion->code, &slot))
            promotion->refused[alloca] = true;
        slots[kept++] = slot;
    }
    promotion->slots.count = kept;
}

static uint64_t slot_key(BlockId block, uint32_t slot) { return (uint64_t)block << 32 | slot; }

/* What a fill writes to a slot that starts `within` bytes into it. */
static Known filled_value(const LlvmModule *module, const Fill *fill, uint64_t within,
                          LlvmTypeId id) {
    const LlvmType *type = &module->types[id];
    Known source = fill->source;
    if (fill->copies) {
        source.bits += within;
        return known_load(module, NULL, source, id);
    }
    if (is_small_integer(type))
        return known_integer(source.bits * UINT64_C(0x0101010101010101) & integer_mask(type->bits));
    return (Known){.kind = source.bits ? KNOWN_NOTHING : KNOWN_NULL};
}

/* With block NO_BLOCK, only checks that each slot it touches gets a known value. */
static void apply_fill(Promotion *promotion, const Fill *fill, BlockId block) {
    MutableFunction *code = promotion->code;
    const NodeId alloca = fill->address.alloca;
    for (uint32_t i = find_slot(promotion, (Address){.alloca = alloca}); i < promotion->slots.count;
         i++) {
        const Slot *slot = &promotion->slots.items[i];
        if (slot->address.alloca != alloca)
            break;
        const uint64_t size = code->module->types[slot->type].store_size;
        const uint64_t within = slot->address.offset - fill->address.offset;
        const bool starts_before = slot->address.offset < fill->address.offset;
        if (slot->address.offset + size <= fill->address.offset)
            continue;
        if (!starts_before && within >= fill->length)
            continue;
        const Known value = filled_value(code->module, fill, within, slot->type);
        if (block != NO_BLOCK) {
            const NodeId placed = known_place(code, block, value, slot->type);
            handle_map_set(code->arena, &promotion->at_end, slot_key(block, i), placed);
            continue;
        }
        const bool partly_filled = starts_before || within + size > fill->length;
        if (partly_filled || !is_known(value) || value.kind == KNOWN_UNDEFINED)
            promotion->refused[alloca] = true;
    }
}

/* The slot's value at the point of the block that has been reached. */
static NodeId current_value(Promotion *promotion, BlockId block, uint32_t slot) {
    MutableFunction *code = promotion->code;
    const uint64_t key = slot_key(block, slot);
    NodeId value = handle_map_get(&promotion->at_end, key);
    if (value == NO_NODE)
        value = handle_map_get(&promotion->at_entry, key);
    if (value != NO_NODE)
        return value;
    const Slot *found = &promotion->slots.items[slot];
    if (block == 0) /* nothing was stored yet */
        return function_add_node(code, (Node){.kind = NODE_ZERO, .type = found->type});
    const Node *alloca = node_at(code, found->address.alloca);
    const Node phi = {
        .kind = NODE_PHI, .type = found->type, .frame = alloca->frame, .origin = alloca->origin};
    value = function_append(code, block, phi, NO_NODE);
    VECTOR_PUSH(code->arena, &promotion->unfilled, (Pair){value, slot});
    handle_map_set(code->arena, &promotion->at_entry, key, value);
    return value;
}

static bool is_promoted(const Promotion *promotion, Address address) {
    return address.alloca != NO_NODE && !promotion->refused[address.alloca];
}

/* If the node accesses promoted memory, does its work on values instead and returns true. */
static bool promote_access(Promotion *promotion, BlockId block, NodeId id) {
    MutableFunction *code = promotion->code;
    const Node node = *node_at(code, id);
    Fill fill;
    if (is_fill(promotion, &node, &fill) && is_promoted(promotion, fill.address)) {
        apply_fill(promotion, &fill, block);
        return true;
    }
    if (accessed_operand(&node) == LLVM_NONE)
        return false;
    const Address address = slot_of(promotion, &node).address;
    if (!is_promoted(promotion, address))
        return false;
    const uint32_t slot = find_slot(promotion, address);
    if (node_is(&node, LLVM_STORE)) {
        handle_map_set(code->arena, &promotion->at_end, slot_key(block, slot),
                       node.operands.items[0]);
        return true;
    }
    NodeId value = node_resolve(code, current_value(promotion, block, slot));
    /* Only code that is not valid can store a value before it loads it. */
    if (value == id)
        value = function_add_node(code, (Node){.kind = NODE_ZERO, .type = node.type});
    node_at(code, id)->replacement = value;
    return true;
}

static void rewrite_block(Promotion *promotion, BlockId block) {
    MutableFunction *code = promotion->code;
    const HandleVector body = block_at(code, block)->body;
    block_at(code, block)->body = (HandleVector){0};
    for (uint32_t i = 0; i < body.count; i++)
        if (!promote_access(promotion, block, body.items[i]))
            VECTOR_PUSH(code->arena, &block_at(code, block)->body, body.items[i]);
}

/* Asking a predecessor for a slot's value may make further phis. */
static void fill_phis(Promotion *promotion) {
    MutableFunction *code = promotion->code;
    while (promotion->unfilled.count) {
        const Pair phi = promotion->unfilled.items[--promotion->unfilled.count];
        const BlockSpan predecessors =
            graph_predecessors(&code->graph, node_at(code, phi.key)->block);
        for (uint32_t i = 0; i < predecessors.count; i++) {
            const NodeId input = current_value(promotion, predecessors.ids[i], phi.id);
            function_add_incoming(code, phi.key, predecessors.ids[i], input);
        }
    }
}

/* Finds the addresses and slots. Returns whether any alloca can be promoted. */
static bool choose_allocas(Promotion *promotion) {
    const MutableFunction *code = promotion->code;
    for (NodeId id = 0; id < code->nodes.count; id++)
        promotion->addresses[id].alloca = NO_NODE;
    for (uint32_t position = 0; position < code->graph.reached_count; position++) {
        const HandleVector *body = &block_at(code, block_in_order(code, position))->body;
        for (uint32_t i = 0; i < body->count; i++)
            promotion->addresses[body->items[i]] = find_address(promotion, body->items[i]);
    }
    for (uint32_t position = 0; position < code->graph.reached_count; position++) {
        const Block *block = block_at(code, block_in_order(code, position));
        for (uint32_t i = 0; i < block_node_count(block); i++)
            check_uses(promotion, block_node(block, i));
    }
    settle_slots(promotion);
    for (NodeId id = 0; id < code->nodes.count; id++) {
        Fill fill;
        if (is_fill(promotion, node_at(code, id), &fill))
            apply_fill(promotion, &fill, NO_BLOCK);
    }
    for (NodeId id = 0; id < code->nodes.count; id++)
        if (is_promoted(promotion, promotion->addresses[id]))
            return true;
    return false;
}

/* A promoted slot may have held another alloca's address, which frees that one in turn. */
void function_promote(MutableFunction *code) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Promotion promotion = {
            .code = code,
            .addresses = ARENA_ARRAY(code->arena, Address, code->nodes.count),
            .refused = ARENA_ARRAY(code->arena, bool, code->nodes.count),
        };
        if (!choose_allocas(&promotion))
            return;
        for (uint32_t position = 0; position < code->graph.reached_count; position++)
            rewrite_block(&promotion, block_in_order(code, position));
        fill_phis(&promotion);
        function_tidy(code);
    }
}
