/* demand.c: works backwards from a hint that met a variable, along the edges by which its state
 * was reached, to what must change for it to be constant. */
#include "engine/rewrite/specialize/evaluator.h"
#include "engine/semantics/integer.h"

enum { LONGEST_CHAIN = 9 };

/* A variable in a state, on which the hint depends. */
typedef struct {
    NodeId node;
    uint32_t state;
    uint32_t user; /* the step that led here, or LLVM_NONE */
    bool remote;   /* a phi or a load lies between it and the hint */
} Step;

typedef struct {
    const Evaluator *evaluator;
    VECTOR(Step) steps;
    HandleMap seen;
    HandleVector pins, choices;
} Demand;

static void add_step(Demand *demand, Step step) {
    const Evaluator *evaluator = demand->evaluator;
    const uint64_t key = (uint64_t)step.state << 32 | step.node;
    if (step.node != NO_NODE && handle_map_get(&demand->seen, key) == TABLE_NONE &&
        state_value(evaluator, &evaluator->states.items[step.state], step.node).kind ==
            KNOWN_NOTHING)
        (void)(handle_map_set(evaluator->arena, &demand->seen, key, 0) &&
               VECTOR_PUSH(evaluator->arena, &demand->steps, step));
}

/* If the node can only be zero or one other value, as compilers spell a condition, that value. */
static uint64_t other_value(const MutableFunction *routine, const Node *node) {
    const LlvmType *type = &routine->module->types[node->type];
    if (type->kind != LLVM_TYPE_INTEGER || type->bits > 64 || node_is(node, LLVM_INVOKE))
        return 0;
    if (type->bits == 1)
        return 1;
    const NodeId last = node->kind == NODE_COPY && node->operands.count
                            ? node->operands.items[node->operands.count - 1]
                            : NO_NODE;
    if (last == NO_NODE || routine_node(routine, last)->kind != NODE_CONSTANT)
        return 0;
    const uint64_t operand = known_literal(routine, last).bits;
    const LlvmGlobal *callee = routine_callee(routine, node);
    if (node_is(node, LLVM_AND))
        return operand & (operand - 1) ? 0 : operand;
    if (node_is(node, LLVM_LSHR) || node_is(node, LLVM_ASHR))
        return operand != type->bits - 1  ? 0
               : node_is(node, LLVM_LSHR) ? 1
                                          : integer_mask(type->bits);
    return (node_is(node, LLVM_UREM) && operand == 2) ||
           (callee && text_starts_with(callee->name, "llvm.umin.") && operand == 1);
}

/* Branches on the value just after it is made, and gives its users a pinned phi of its two values.
 */
static void split_choice(MutableFunction *routine, NodeId id) {
    const Node value = *routine_node(routine, id);
    const BlockId head = value.kind == NODE_ARGUMENT ? 0 : value.block;
    const Block old = *routine_block(routine, head);
    const BlockId tail = routine_add_block(routine, old.frame, old.origin),
                  side = routine_add_block(routine, old.frame, old.origin);
    const NodeId phi =
        routine_append(routine, tail,
                       (Node){NODE_PHI, value.type, .frame = value.frame, .origin = value.origin,
                              .pinned = true, .pinned_by = NO_NODE},
                       NO_NODE);
    if (routine->arena->failed)
        return;
    for (NodeId user = 0; user < routine->nodes.count; user++) {
        const Node *node = routine_node(routine, user);
        for (uint32_t i = 0; i < node->operands.count; i++)
            node->operands.items[i] = node->operands.items[i] == id ? phi : node->operands.items[i];
        for (uint32_t i = 0; i < node->incoming.count; i++)
            node->incoming.items[i] =
                node->incoming.items[i] == head ? tail : node->incoming.items[i];
    }
    uint32_t cut = value.kind == NODE_ARGUMENT ? old.body.count - 1 : 0;
    while (value.kind > NODE_PHI && old.body.items[cut++] != id)
        continue;
    cut += !cut && node_is(routine_node(routine, old.body.items[0]), LLVM_LANDINGPAD);
    for (uint32_t i = cut; i < old.body.count; i++) {
        routine_node(routine, old.body.items[i])->block = tail;
        routine_push(routine, &routine_block(routine, tail)->body, old.body.items[i]);
    }
    routine_block(routine, tail)->successors = old.successors;
    routine_block(routine, head)->successors = (HandleVector){0};
    routine_block(routine, head)->body.count = cut;
    const Node made = {NODE_NONZERO, LLVM_I1, .frame = value.frame, .origin = value.origin};
    const NodeId condition = value.type == LLVM_I1 ? id : routine_append(routine, head, made, id);
    routine_append(routine, head, (Node){NODE_BRANCH, .frame = value.frame, .origin = value.origin},
                   condition);
    routine_push(routine, &routine_block(routine, head)->successors, side);
    routine_push(routine, &routine_block(routine, head)->successors, tail);
    routine_jump(routine, side, tail);
    routine_add_incoming(routine, phi, side,
                         routine_add(routine, (Node){NODE_INTEGER, value.type,
                                                     .bits = other_value(routine, &value)}));
    routine_add_incoming(routine, phi, head,
                         routine_add(routine, (Node){NODE_INTEGER, value.type}));
}

static NodeId object_of(const MutableFunction *routine, NodeId address) {
    for (unsigned depth = 0; depth < LLVM_NESTING_LIMIT; depth++) {
        const Node *node = routine_node(routine, address);
        if (!node_is(node, LLVM_GETELEMENTPTR) && !node_is(node, LLVM_BITCAST))
            break;
        address = node->operands.items[0];
    }
    return address;
}

/* Adds the steps behind a variable. Returns why it is dynamic, if it is. */
static const char *follow(Demand *demand, uint32_t index) {
    const Evaluator *evaluator = demand->evaluator;
    MutableFunction *source = evaluator->source;
    const Step step = demand->steps.items[index];
    const State *state = &evaluator->states.items[step.state];
    const Node *node = routine_node(source, step.node);
    /* A condition that only chooses the next position is the guest's data: pinning what it
     * compares would run the guest here. */
    if (step.remote && other_value(source, node)) {
        (void)VECTOR_PUSH(evaluator->arena, &demand->choices, step.node);
        return NULL;
    }
    if (node->kind == NODE_ARGUMENT)
        return "an argument that is not known";
    if (node->block != state->block) {
        add_step(demand, (Step){step.node, state->parent, step.user, step.remote});
        return NULL;
    }
    if (node->kind == NODE_PHI) {
        (void)VECTOR_PUSH(evaluator->arena, &demand->pins, step.node);
        add_step(demand, (Step){phi_input(node, evaluator->states.items[state->parent].block),
                                state->parent, index, true});
        return NULL;
    }
    const bool load = node_is(node, LLVM_LOAD);
    if (load &&
        (node_is(routine_node(source, object_of(source, node->operands.items[0])), LLVM_ALLOCA) ||
         state_value(evaluator, state, node->operands.items[0]).kind))
        return "loaded from writable memory";
    if (!node_can_fold(source, node))
        return node_is(node, LLVM_CALL) || node_is(node, LLVM_INVOKE)
                   ? "the result of a call"
                   : "an operation that is not folded";
    const Known condition = node_is(node, LLVM_SELECT)
                                ? state_value(evaluator, state, node->operands.items[0])
                                : (Known){KNOWN_NOTHING};
    bool variable = false;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        variable |= !state_value(evaluator, state, node->operands.items[i]).kind;
        if (!condition.kind || i == (condition.bits ? 1 : 2))
            add_step(demand,
                     (Step){node->operands.items[i], step.state, index, step.remote || load});
    }
    return variable ? NULL : "an operation that is not folded";
}

static bool report_chain(const Demand *demand, uint32_t origin, const char *reason) {
    const Evaluator *evaluator = demand->evaluator;
    const MutableFunction *source = evaluator->source;
    HandleVector chain = {0};
    HandleMap listed = {0};
    for (uint32_t step = origin; step != LLVM_NONE; step = demand->steps.items[step].user) {
        const NodeId id = demand->steps.items[step].node;
        if (handle_map_get(&listed, id) == TABLE_NONE)
            (void)(handle_map_set(evaluator->arena, &listed, id, 0) &&
                   VECTOR_PUSH(evaluator->arena, &chain, id));
    }
    (void)VECTOR_PUSH(evaluator->arena, &chain, evaluator->stopped_hint);
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = chain.count; i-- > 0;) {
        if (i >= LONGEST_CHAIN / 2 && chain.count - i > LONGEST_CHAIN / 2 &&
            chain.count > LONGEST_CHAIN) {
            buffer_add_string(&text, i == LONGEST_CHAIN / 2 ? "\n  ..." : "");
            continue;
        }
        buffer_add_string(&text, "\n  ");
        describe_place(source, chain.items[i], &text);
        buffer_add_string(&text, ": ");
        describe_operation(source, chain.items[i], &text);
    }
    const Node *hint = routine_node(source, evaluator->stopped_hint);
    error_at(evaluator->error, (Location){source->module->source.path, hint->origin->line},
             "this %s cannot be made constant, as it depends on a dynamic value:%s\n  which is %s",
             hint->kind == NODE_HINT ? "hint" : "computed jump", buffer_string(&text), reason);
    const bool failed = text.failed || evaluator->arena->failed;
    buffer_release(&text);
    return failed && error_memory(evaluator->error);
}

static bool mark_inlined(const MutableFunction *routine, const Node *call, bool *inlined) {
    const LlvmGlobal *callee = llvm_resolve_alias(routine->module, routine_callee(routine, call));
    if (!function_can_be_inlined(routine->module, callee) || inlined[callee->function])
        return false;
    return inlined[callee->function] = true;
}

static bool only_reads(const MutableFunction *routine, const Node *call, uint32_t operand) {
    static const char *const readers[] = {"strlen", "strcmp", "strncmp", "memcmp", "bcmp",
                                          "puts",   "printf", "atoi",    "atol"};
    const LlvmModule *module = routine->module;
    const LlvmGlobal *callee = routine_callee(routine, call);
    if (!callee || callee->function == LLVM_NONE || !operand)
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (text_is(callee->name, readers[i]))
            return true;
    const LlvmFunction *function = &module->functions[callee->function];
    return operand <= function->parameter_count &&
           llvm_find_attribute(module, function->parameters[operand - 1].attributes, "readonly",
                               NULL) &&
           (llvm_find_attribute(module, function->parameters[operand - 1].attributes, "nocapture",
                                NULL) ||
            text_contains(llvm_text(module, function->parameters[operand - 1].attributes),
                          "captures(none)"));
}

static bool passes_address(const Node *node) {
    return node->kind == NODE_PHI || node->kind == NODE_HINT || node_is(node, LLVM_GETELEMENTPTR) ||
           node_is(node, LLVM_SELECT) || node_is(node, LLVM_BITCAST) || node_is(node, LLVM_FREEZE);
}

bool inline_users(const MutableFunction *routine, Arena *arena, NodeId object, bool *inlined,
                  bool *written) {
    PairVector uses = {0};
    Lists users;
    HandleVector pending = {0};
    for (BlockId id = 0; id < routine->blocks.count; id++) {
        const Block *block = routine_block(routine, id);
        for (uint32_t i = 0; i < block->phis.count + block->body.count; i++) {
            const NodeId user = i < block->phis.count ? block->phis.items[i]
                                                      : block->body.items[i - block->phis.count];
            for (uint32_t j = 0; j < routine_node(routine, user)->operands.count; j++)
                (void)VECTOR_PUSH(arena, &uses,
                                  (Pair){routine_node(routine, user)->operands.items[j], user});
        }
    }
    bool *seen = ARENA_ARRAY(arena, bool, routine->nodes.count), marked = false;
    *written = !seen || !lists_group(arena, &uses, routine->nodes.count, &users) ||
               !VECTOR_PUSH(arena, &pending, object);
    while (pending.count) {
        const NodeId address = pending.items[--pending.count];
        for (uint32_t i = 0; i < lists_get(&users, address).count; i++) {
            const NodeId id = lists_get(&users, address).ids[i];
            const Node *user = routine_node(routine, id);
            if (passes_address(user) && !seen[id])
                seen[id] = VECTOR_PUSH(arena, &pending, id);
            if (passes_address(user) || node_is(user, LLVM_LOAD) || node_is(user, LLVM_ICMP) ||
                node_is(user, LLVM_PTRTOINT) || node_is(user, LLVM_RET))
                continue;
            marked |= mark_inlined(routine, user, inlined);
            for (uint32_t j = 0; j < user->operands.count; j++)
                *written |= user->operands.items[j] == address && !only_reads(routine, user, j);
        }
    }
    return marked;
}

/* A dynamic origin may lie behind a call, or behind a condition that can be split instead. */
static bool avoid_origin(Demand *demand, uint32_t origin, const char *reason, bool *inlined,
                         bool *rebuild) {
    MutableFunction *source = demand->evaluator->source;
    const Node *node = routine_node(source, demand->steps.items[origin].node);
    const NodeId object =
        node_is(node, LLVM_LOAD) ? object_of(source, node->operands.items[0]) : NO_NODE;
    bool written;
    *rebuild = object != NO_NODE && node_is(routine_node(source, object), LLVM_ALLOCA)
                   ? inline_users(source, demand->evaluator->arena, object, inlined, &written)
                   : mark_inlined(source, node, inlined);
    for (uint32_t step = origin; !*rebuild && step != LLVM_NONE;
         step = demand->steps.items[step].user)
        if (routine_node(source, demand->steps.items[step].node)->type == LLVM_I1 &&
            other_value(source, routine_node(source, demand->steps.items[step].node))) {
            split_choice(source, demand->steps.items[step].node);
            return true;
        }
    return *rebuild || report_chain(demand, origin, reason);
}

static bool trace_back(Demand *demand, bool *inlined, bool *rebuild) {
    const Evaluator *evaluator = demand->evaluator;
    MutableFunction *source = evaluator->source;
    const Node *hint = routine_node(source, evaluator->stopped_hint);
    add_step(demand, (Step){hint->operands.items[0], evaluator->stopped_state, LLVM_NONE});
    for (uint32_t i = 0; i < demand->steps.count; i++) {
        const char *reason = follow(demand, i);
        if (reason)
            return avoid_origin(demand, i, reason, inlined, rebuild);
    }
    bool progress = demand->choices.count > 0;
    for (uint32_t i = 0; i < demand->pins.count; i++) {
        Node *phi = routine_node(source, demand->pins.items[i]);
        progress |= !phi->pinned;
        phi->pinned_by = phi->pinned ? phi->pinned_by : evaluator->stopped_hint;
        phi->pinned = true;
    }
    HandleMap split = {0};
    for (uint32_t i = 0; i < demand->choices.count && !source->arena->failed; i++)
        if (handle_map_get(&split, demand->choices.items[i]) == TABLE_NONE &&
            handle_map_set(evaluator->arena, &split, demand->choices.items[i], 0))
            split_choice(source, demand->choices.items[i]);
    return progress ||
           report_chain(demand, demand->steps.count - 1, "not a constant that can be followed");
}

bool meet_demand(const Evaluator *evaluator, bool *inlined, bool *rebuild) {
    Demand demand = {evaluator};
    return trace_back(&demand, inlined, rebuild) &&
           ((!evaluator->arena->failed && !evaluator->source->arena->failed &&
             routine_tidy(evaluator->source)) ||
            error_memory(evaluator->error));
}
