/* demand.c: works backwards from a hint that met a variable, along the edges by which its state
 * was reached, to what must change for it to be constant. */
#include "engine/rewrite/specialize/evaluator.h"
#include "engine/semantics/integer.h"

enum { LONGEST_CHAIN = 9 };

/* A variable in a state, on which the hint depends. */
typedef struct {
    NodeId node;
    uint32_t state;
    uint32_t user; /* the dependency that led here, or LLVM_NONE */
    bool remote;   /* a phi or a load lies between it and the hint */
} Dependency;

typedef struct {
    const Evaluator *evaluator;
    VECTOR(Dependency) dependencies; /* in breadth-first order from the hint */
    HandleMap seen;
    HandleVector pins, choices; /* the phis to pin, and the values to split */
} Demand;

/* Adds a key to a set; whether it was new. */
static bool add_once(Arena *arena, HandleMap *set, uint64_t key) {
    if (handle_map_get(set, key) != TABLE_NONE)
        return false;
    handle_map_set(arena, set, key, 0);
    return true;
}

static void add_dependency(Demand *demand, Dependency added) {
    const Evaluator *evaluator = demand->evaluator;
    if (added.node == NO_NODE)
        return;
    if (!add_once(evaluator->arena, &demand->seen, (uint64_t)added.state << 32 | added.node))
        return;
    if (!is_known(state_value(evaluator, &evaluator->states.items[added.state], added.node)))
        VECTOR_PUSH(evaluator->arena, &demand->dependencies, added);
}

/* If the node can only be zero or one other value, as compilers spell a condition, that value.
 * Else 0. */
static uint64_t other_value(const MutableFunction *code, const Node *node) {
    const LlvmType *type = &code->module->types[node->type];
    if (!is_small_integer(type) || node_is(node, LLVM_INVOKE))
        return 0;
    if (type->bits == 1)
        return 1;
    if (node->kind != NODE_COPY || !node->operands.count)
        return 0;
    const NodeId last = node->operands.items[node->operands.count - 1];
    if (node_at(code, last)->kind != NODE_CONSTANT)
        return 0;
    const uint64_t operand = known_literal(code, last).bits;
    switch (node->origin->opcode) {
    case LLVM_AND: return operand & (operand - 1) ? 0 : operand; /* a single bit */
    case LLVM_LSHR: return operand == type->bits - 1;
    case LLVM_ASHR: return operand == type->bits - 1 ? integer_mask(type->bits) : 0;
    case LLVM_UREM: return operand == 2;
    default:
        return llvm_intrinsic(node_callee(code, node))->id == LLVM_INTRINSIC_UMIN && operand == 1;
    }
}

/* The first position in the block's body at which a user of the value may be put. */
static uint32_t position_after(const MutableFunction *code, const Block *block, NodeId id) {
    const NodeKind kind = node_at(code, id)->kind;
    if (kind == NODE_ARGUMENT)
        return block->body.count - 1; /* after the allocas */
    if (kind == NODE_PHI)
        return node_is(node_at(code, block->body.items[0]), LLVM_LANDINGPAD) ? 1 : 0;
    uint32_t position = 0;
    while (block->body.items[position] != id)
        position++;
    return position + 1;
}

/* Branches on the value just after it is made, and gives its users a pinned phi of its two values.
 * The head of its block goes to the tail directly for zero, and through a side block otherwise. */
static void split_choice(MutableFunction *code, NodeId id) {
    const Node value = *node_at(code, id);
    const BlockId head = value.kind == NODE_ARGUMENT ? 0 : value.block;
    const Block old = *block_at(code, head);
    const BlockId tail = function_add_block(code, old.frame, old.origin);
    const BlockId side = function_add_block(code, old.frame, old.origin);
    const Node pinned = {.kind = NODE_PHI,
                         .type = value.type,
                         .frame = value.frame,
                         .origin = value.origin,
                         .pinned = true,
                         .pinned_by = NO_NODE};
    const NodeId phi = function_append(code, tail, pinned, NO_NODE);
    for (NodeId user = 0; user < code->nodes.count; user++) {
        replace_handles(&node_at(code, user)->operands, id, phi);
        replace_handles(&node_at(code, user)->incoming, head, tail);
    }

    const uint32_t cut = position_after(code, &old, id);
    for (uint32_t i = cut; i < old.body.count; i++)
        function_place(code, tail, old.body.items[i]);
    block_at(code, tail)->successors = old.successors;
    block_at(code, head)->successors = (HandleVector){0};
    block_at(code, head)->body.count = cut;

    const Node test = {
        .kind = NODE_NONZERO, .type = LLVM_I1, .frame = value.frame, .origin = value.origin};
    const Node branch = {.kind = NODE_BRANCH, .frame = value.frame, .origin = value.origin};
    NodeId condition = id;
    if (value.type != LLVM_I1)
        condition = function_append(code, head, test, id);
    function_append(code, head, branch, condition);
    function_add_edge(code, head, side);
    function_add_edge(code, head, tail);
    function_jump(code, side, tail);

    const Node other = {
        .kind = NODE_INTEGER, .type = value.type, .bits = other_value(code, &value)};
    const Node zero = {.kind = NODE_INTEGER, .type = value.type};
    function_add_incoming(code, phi, side, function_add_node(code, other));
    function_add_incoming(code, phi, head, function_add_node(code, zero));
}

static NodeId object_of(const MutableFunction *code, NodeId address) {
    for (unsigned depth = 0; depth < LLVM_NESTING_LIMIT; depth++) {
        const Node *node = node_at(code, address);
        if (!node_is(node, LLVM_GETELEMENTPTR) && !node_is(node, LLVM_BITCAST))
            break;
        address = node->operands.items[0];
    }
    return address;
}

/* The alloca that the node loads from, or NO_NODE. */
static NodeId loaded_alloca(const MutableFunction *code, const Node *node) {
    if (!node_is(node, LLVM_LOAD))
        return NO_NODE;
    const NodeId object = object_of(code, node->operands.items[0]);
    return node_is(node_at(code, object), LLVM_ALLOCA) ? object : NO_NODE;
}

/* As follow does, for an operation in the state's own block. */
static const char *follow_operands(Demand *demand, uint32_t index) {
    const Evaluator *evaluator = demand->evaluator;
    const Dependency dependency = demand->dependencies.items[index];
    const State *state = &evaluator->states.items[dependency.state];
    const Node *node = node_at(evaluator->source, dependency.node);
    const bool load = node_is(node, LLVM_LOAD);
    if (loaded_alloca(evaluator->source, node) != NO_NODE ||
        (load && is_known(state_value(evaluator, state, node->operands.items[0]))))
        return "loaded from writable memory";
    if (!node_can_fold(evaluator->source, node))
        return node_is_call(node) ? "the result of a call" : "an operation that is not folded";

    /* A select on a known condition depends only on the operand that it chooses. */
    uint32_t chosen = LLVM_NONE;
    if (node_is(node, LLVM_SELECT)) {
        const Known condition = state_value(evaluator, state, node->operands.items[0]);
        if (is_known(condition))
            chosen = condition.bits ? 1 : 2;
    }
    Dependency operand = {
        .state = dependency.state, .user = index, .remote = dependency.remote || load};
    bool all_known = true;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        operand.node = node->operands.items[i];
        all_known &= is_known(state_value(evaluator, state, operand.node));
        if (chosen == LLVM_NONE || chosen == i)
            add_dependency(demand, operand);
    }
    return all_known ? "an operation that is not folded" : NULL;
}

/* Adds what a variable depends on. Returns why it can never be constant, or NULL. */
static const char *follow(Demand *demand, uint32_t index) {
    const Evaluator *evaluator = demand->evaluator;
    Dependency dependency = demand->dependencies.items[index];
    const State *state = &evaluator->states.items[dependency.state];
    const Node *node = node_at(evaluator->source, dependency.node);
    /* A condition that only chooses the next position is the guest's data: pinning what it
     * compares would run the guest here. */
    if (dependency.remote && other_value(evaluator->source, node)) {
        VECTOR_PUSH(evaluator->arena, &demand->choices, dependency.node);
        return NULL;
    }
    if (node->kind == NODE_ARGUMENT)
        return "an argument that is not known";
    if (node->block != state->block) {
        dependency.state = state->parent;
        add_dependency(demand, dependency);
        return NULL;
    }
    if (node->kind == NODE_PHI) {
        VECTOR_PUSH(evaluator->arena, &demand->pins, dependency.node);
        const NodeId input = phi_input(node, evaluator->states.items[state->parent].block);
        add_dependency(
            demand,
            (Dependency){.node = input, .state = state->parent, .user = index, .remote = true});
        return NULL;
    }
    return follow_operands(demand, index);
}

/* Fails with a message that lists the nodes from the hint to the origin. */
static bool report_chain(const Demand *demand, uint32_t origin, const char *reason) {
    const Evaluator *evaluator = demand->evaluator;
    const MutableFunction *source = evaluator->source;
    HandleVector chain = {0};
    HandleMap listed = {0};
    for (uint32_t at = origin; at != LLVM_NONE; at = demand->dependencies.items[at].user) {
        const NodeId id = demand->dependencies.items[at].node;
        if (add_once(evaluator->arena, &listed, id))
            VECTOR_PUSH(evaluator->arena, &chain, id);
    }
    VECTOR_PUSH(evaluator->arena, &chain, evaluator->stopped_hint);
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = chain.count; i-- > 0;) {
        const bool in_middle = i >= LONGEST_CHAIN / 2 && chain.count - i > LONGEST_CHAIN / 2;
        if (in_middle && chain.count > LONGEST_CHAIN) {
            if (i == LONGEST_CHAIN / 2)
                buffer_add_string(&text, "\n  ...");
            continue;
        }
        buffer_add_string(&text, "\n  ");
        describe_place(source, chain.items[i], &text);
        buffer_add_string(&text, ": ");
        describe_operation(source, chain.items[i], &text);
    }
    const Node *hint = node_at(source, evaluator->stopped_hint);
    return error_at(
        evaluator->error, (Location){source->module->source.path, hint->origin->line},
        "this %s cannot be made constant, as it depends on a dynamic value:%s\n  which is %s",
        hint->kind == NODE_HINT ? "hint" : "computed jump", buffer_string(&text), reason);
}

/* Whether the callee is newly marked. */
static bool mark_inlined(const MutableFunction *code, const Node *call, bool *inlined) {
    const LlvmGlobal *callee = llvm_resolve_alias(code->module, node_callee(code, call));
    if (!function_can_be_inlined(code->module, callee) || inlined[callee->function])
        return false;
    inlined[callee->function] = true;
    return true;
}

/* Whether the callee neither writes through that operand nor keeps it. */
static bool only_reads(const MutableFunction *code, const Node *call, uint32_t operand) {
    static const char *const readers[] = {"strlen", "strcmp", "strncmp", "memcmp", "bcmp",
                                          "puts",   "printf", "atoi",    "atol"};
    const LlvmModule *module = code->module;
    const LlvmGlobal *callee = node_callee(code, call);
    if (!callee || callee->function == LLVM_NONE || !operand)
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (text_is(callee->name, readers[i]))
            return true;
    const LlvmFunction *function = &module->functions[callee->function];
    if (operand > function->parameter_count)
        return false;
    const LlvmSpan attributes = function->parameters[operand - 1].attributes;
    if (!llvm_find_attribute(module, attributes, "readonly", NULL))
        return false;
    return llvm_find_attribute(module, attributes, "nocapture", NULL) ||
           text_contains(llvm_text(module, attributes), "captures(none)");
}

typedef enum { ADDRESS_PASSED_ON, ADDRESS_ONLY_READ, ADDRESS_GIVEN_AWAY } AddressUse;

static AddressUse use_of_address(const Node *user) {
    if (user->kind == NODE_PHI || user->kind == NODE_HINT)
        return ADDRESS_PASSED_ON;
    if (user->kind != NODE_COPY)
        return ADDRESS_GIVEN_AWAY;
    switch (user->origin->opcode) {
    case LLVM_GETELEMENTPTR:
    case LLVM_SELECT:
    case LLVM_BITCAST:
    case LLVM_FREEZE: return ADDRESS_PASSED_ON;
    case LLVM_LOAD:
    case LLVM_ICMP:
    case LLVM_PTRTOINT:
    case LLVM_RET: return ADDRESS_ONLY_READ;
    default: return ADDRESS_GIVEN_AWAY;
    }
}

static Lists find_users(Arena *arena, const MutableFunction *code) {
    PairVector uses = {0};
    for (BlockId id = 0; id < code->blocks.count; id++) {
        const Block *block = block_at(code, id);
        for (uint32_t i = 0; i < block_node_count(block); i++) {
            const NodeId user = block_node(block, i);
            const HandleVector *operands = &node_at(code, user)->operands;
            for (uint32_t j = 0; j < operands->count; j++)
                VECTOR_PUSH(arena, &uses, (Pair){operands->items[j], user});
        }
    }
    Lists users;
    lists_group(arena, &uses, code->nodes.count, &users);
    return users;
}

bool inline_users(const MutableFunction *code, Arena *arena, NodeId object, bool *inlined,
                  bool *written) {
    const Lists all_users = find_users(arena, code);
    bool *seen = ARENA_ARRAY(arena, bool, code->nodes.count);
    bool marked = false;
    *written = false;
    HandleVector pending = {0};
    VECTOR_PUSH(arena, &pending, object);
    while (pending.count) {
        const NodeId address = pending.items[--pending.count];
        const BlockSpan users = lists_get(&all_users, address);
        for (uint32_t i = 0; i < users.count; i++) {
            const NodeId id = users.ids[i];
            const Node *user = node_at(code, id);
            const AddressUse use = use_of_address(user);
            if (use == ADDRESS_PASSED_ON && !seen[id]) {
                seen[id] = true;
                VECTOR_PUSH(arena, &pending, id);
            }
            if (use != ADDRESS_GIVEN_AWAY)
                continue;
            marked |= mark_inlined(code, user, inlined);
            for (uint32_t j = 0; j < user->operands.count; j++)
                if (user->operands.items[j] == address && !only_reads(code, user, j))
                    *written = true;
        }
    }
    return marked;
}

/* A dynamic origin may lie behind a call, or behind a condition that can be split instead. */
static bool avoid_origin(Demand *demand, uint32_t origin, const char *reason, bool *inlined,
                         bool *rebuild) {
    MutableFunction *source = demand->evaluator->source;
    const Node *node = node_at(source, demand->dependencies.items[origin].node);
    const NodeId alloca = loaded_alloca(source, node);
    bool written;
    if (alloca != NO_NODE)
        *rebuild = inline_users(source, demand->evaluator->arena, alloca, inlined, &written);
    else
        *rebuild = mark_inlined(source, node, inlined);
    if (*rebuild)
        return true;
    for (uint32_t at = origin; at != LLVM_NONE; at = demand->dependencies.items[at].user) {
        const NodeId id = demand->dependencies.items[at].node;
        if (node_at(source, id)->type == LLVM_I1 && other_value(source, node_at(source, id))) {
            split_choice(source, id);
            return true;
        }
    }
    return report_chain(demand, origin, reason);
}

static bool trace_back(Demand *demand, bool *inlined, bool *rebuild) {
    const Evaluator *evaluator = demand->evaluator;
    MutableFunction *source = evaluator->source;
    const Node *hint = node_at(source, evaluator->stopped_hint);
    add_dependency(demand, (Dependency){.node = hint->operands.items[0],
                                        .state = evaluator->stopped_state,
                                        .user = LLVM_NONE});
    for (uint32_t i = 0; i < demand->dependencies.count; i++) {
        const char *reason = follow(demand, i);
        if (reason)
            return avoid_origin(demand, i, reason, inlined, rebuild);
    }

    /* Every path ends in a constant or a choice. Without a change, the next pass stops here too. */
    bool changed = demand->choices.count > 0;
    for (uint32_t i = 0; i < demand->pins.count; i++) {
        Node *phi = node_at(source, demand->pins.items[i]);
        if (phi->pinned)
            continue;
        phi->pinned = true;
        phi->pinned_by = evaluator->stopped_hint;
        changed = true;
    }
    HandleMap split = {0};
    for (uint32_t i = 0; i < demand->choices.count; i++)
        if (add_once(evaluator->arena, &split, demand->choices.items[i]))
            split_choice(source, demand->choices.items[i]);
    if (!changed)
        return report_chain(demand, demand->dependencies.count - 1,
                            "not a constant that can be followed");
    return true;
}

bool meet_demand(const Evaluator *evaluator, bool *inlined, bool *rebuild) {
    Demand demand = {.evaluator = evaluator};
    if (!trace_back(&demand, inlined, rebuild))
        return false;
    function_tidy(evaluator->source);
    return true;
}
