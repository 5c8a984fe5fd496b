/* evaluate.c: copies each block once for every state that reaches it, folding what is constant.
 * Every variable that enters a state gets a phi there; tidying removes most. */
#include "engine/rewrite/specialize/evaluator.h"

enum { DEEPEST_CONDITION = 4, NODES_PER_STATE = 16 };

/* Walks back from a use in `block` to the definition, and notes the value as live on the way. */
static void mark_live(Evaluator *evaluator, NodeId id, BlockId block, NodeId *marks,
                      HandleVector *pending, PairVector *pairs) {
    const MutableFunction *source = evaluator->source;
    VECTOR_PUSH(evaluator->arena, pending, block);
    while (pending->count) {
        block = pending->items[--pending->count];
        if (marks[block] == id || block == node_at(source, id)->block)
            continue;
        marks[block] = id;
        VECTOR_PUSH(evaluator->arena, pairs, (Pair){block, id});
        const BlockSpan predecessors = graph_predecessors(&source->graph, block);
        for (uint32_t i = 0; i < predecessors.count; i++)
            VECTOR_PUSH(evaluator->arena, pending, predecessors.ids[i]);
    }
}

/* By value: the blocks that use it. A phi uses its input in the block that brings it. */
static Lists find_using_blocks(Arena *arena, const MutableFunction *source) {
    PairVector uses = {0};
    for (BlockId id = 0; id < source->blocks.count; id++) {
        const Block *block = block_at(source, id);
        for (uint32_t i = 0; i < block_node_count(block); i++) {
            const Node *user = node_at(source, block_node(block, i));
            for (uint32_t j = 0; j < user->operands.count; j++) {
                const NodeId used = user->operands.items[j];
                const BlockId where = user->kind == NODE_PHI ? user->incoming.items[j] : id;
                if (node_stands_in_block(node_at(source, used)))
                    VECTOR_PUSH(arena, &uses, (Pair){used, where});
            }
        }
    }
    Lists blocks;
    lists_group(arena, &uses, source->nodes.count, &blocks);
    return blocks;
}

static void find_live_values(Evaluator *evaluator) {
    const MutableFunction *source = evaluator->source;
    const Lists using_blocks = find_using_blocks(evaluator->arena, source);
    NodeId *marks = arena_handle_array(evaluator->arena, source->blocks.count);
    HandleVector pending = {0};
    PairVector live = {0};
    for (NodeId id = 0; id < source->nodes.count; id++) {
        const BlockSpan blocks = lists_get(&using_blocks, id);
        for (uint32_t i = 0; i < blocks.count; i++)
            mark_live(evaluator, id, blocks.ids[i], marks, &pending, &live);
    }
    lists_group(evaluator->arena, &live, source->blocks.count, &evaluator->live);
}

uint32_t state_value_count(const Evaluator *evaluator, const State *state, bool with_body) {
    const Block *block = block_at(evaluator->source, state->block);
    return lists_get(&evaluator->live, state->block).count + block->phis.count +
           (with_body ? block->body.count : 0);
}

NodeId state_node(const Evaluator *evaluator, const State *state, uint32_t position) {
    const Block *block = block_at(evaluator->source, state->block);
    const BlockSpan live = lists_get(&evaluator->live, state->block);
    if (position < live.count)
        return live.ids[position];
    return block_node(block, position - live.count);
}

static Known value_of(const Evaluator *evaluator, NodeId id) {
    const Node *node = node_at(evaluator->source, id);
    if (node->kind == NODE_ARGUMENT)
        return evaluator->arguments[id].value;
    if (node_is_literal(node))
        return known_literal(evaluator->source, id);
    return evaluator->current[id];
}

Known state_value(const Evaluator *evaluator, const State *state, NodeId id) {
    if (node_stands_in_block(node_at(evaluator->source, id))) {
        const uint32_t count = state_value_count(evaluator, state, true);
        for (uint32_t i = 0; i < count; i++)
            if (state_node(evaluator, state, i) == id)
                return state->values[i];
    }
    return value_of(evaluator, id);
}

static Known input_value(const Evaluator *evaluator, const Node *phi, BlockId from) {
    const NodeId input = phi_input(phi, from);
    return input == NO_NODE ? (Known){.kind = KNOWN_NULL} : value_of(evaluator, input);
}

static NodeId copy_literal(Evaluator *evaluator, NodeId id) {
    return function_add_node(&evaluator->residual, *node_at(evaluator->source, id));
}

/* The residual's node for a value. */
static NodeId place_value(Evaluator *evaluator, BlockId block, Known value, LlvmTypeId type) {
    if (value.kind == KNOWN_NOTHING)
        return value.base;
    if (value.kind == KNOWN_CONSTANT && value.base != NO_NODE)
        return copy_literal(evaluator, value.base);
    return known_place(&evaluator->residual, block, value, type);
}

/* The successor that a terminator takes on that condition, or LLVM_NONE. */
static uint32_t choose_successor(const MutableFunction *source, const Node *terminator,
                                 Known condition) {
    const HandleVector *successors = &block_at(source, terminator->block)->successors;
    const bool is_block_address = condition.kind == KNOWN_CONSTANT && condition.base == NO_NODE;
    if (node_is(terminator, LLVM_INDIRECTBR) && is_block_address)
        for (uint32_t i = 0; i < successors->count; i++)
            if (block_at(source, successors->items[i])->origin ==
                source->module->constants[condition.bits].bits)
                return i;
    if (condition.kind != KNOWN_INTEGER)
        return LLVM_NONE;
    if (terminator->kind == NODE_BRANCH || node_is(terminator, LLVM_BR))
        return !condition.bits;
    if (!node_is(terminator, LLVM_SWITCH))
        return LLVM_NONE;
    for (uint32_t i = 1; i < terminator->operands.count; i++)
        if (known_literal(source, terminator->operands.items[i]).bits == condition.bits)
            return i;
    return 0;
}

/* What a value of block `to` would be if all constants that its phis get from `from` stayed. */
static Known foresee(const Evaluator *evaluator, NodeId id, BlockId from, BlockId to,
                     unsigned depth) {
    const Node *node = node_at(evaluator->source, id);
    if (!node_stands_in_block(node) || node->block != to)
        return value_of(evaluator, id);
    if (node->kind == NODE_PHI)
        return input_value(evaluator, node, from);
    Known operands[3];
    if (depth == DEEPEST_CONDITION || node->operands.count > COUNT_OF(operands) ||
        !node_can_fold(evaluator->source, node))
        return known_nothing();
    for (uint32_t i = 0; i < node->operands.count; i++)
        operands[i] = foresee(evaluator, node->operands.items[i], from, to, depth + 1);
    return known_fold(evaluator->source, evaluator->arguments, node, operands);
}

/* The value that enters a state at a position; a little constant does not pass an unpinned phi. */
static Known entering(const Evaluator *evaluator, const State *state, uint32_t position,
                      BlockId from, bool *stays) {
    const NodeId id = state_node(evaluator, state, position);
    const Node *node = node_at(evaluator->source, id);
    if (position < lists_get(&evaluator->live, state->block).count) {
        const Known value = value_of(evaluator, id);
        *stays = is_known(value);
        return value;
    }
    const Known input = input_value(evaluator, node, from);
    *stays = is_known(input) && (input.concrete || node->pinned);
    return input;
}

static void add_state(Evaluator *evaluator, State state, BlockId from) {
    MutableFunction *residual = &evaluator->residual;
    const Block *block = block_at(evaluator->source, state.block);
    const BlockId copy = function_add_block(residual, block->frame, block->origin);
    assert(copy == evaluator->states.count);
    block_at(residual, copy)->state = copy;
    state.values = ARENA_ARRAY(evaluator->arena, Known, state_value_count(evaluator, &state, true));
    for (uint32_t i = 0; i < state_value_count(evaluator, &state, false); i++) {
        bool stays;
        state.values[i] = entering(evaluator, &state, i, from, &stays);
        if (stays)
            continue;
        const Node *original = node_at(evaluator->source, state_node(evaluator, &state, i));
        const Node phi = {.kind = NODE_PHI, .type = original->type};
        state.values[i] = known_variable(function_append(residual, copy, phi, NO_NODE));
    }
    VECTOR_PUSH(evaluator->arena, &evaluator->states, state);
}

/* The number of the state that has this block and these constants. It is added if it is new. */
static uint32_t find_state(Evaluator *evaluator, State state, BlockId from) {
    evaluator->key.count = 0;
    VECTOR_PUSH(evaluator->arena, &evaluator->key, (uint64_t)state.block << 32 | state.forced);
    const uint32_t count = state_value_count(evaluator, &state, false);
    for (uint32_t i = 0; i < count; i++) {
        bool stays;
        const Known value = entering(evaluator, &state, i, from, &stays);
        if (!stays)
            continue;
        /* Being concrete only keeps a constant longer, so it need not tell states apart. */
        const uint32_t base = value.kind == KNOWN_CONSTANT ? 0 : value.base;
        VECTOR_PUSH(evaluator->arena, &evaluator->key,
                    (uint64_t)i << 40 | (uint64_t)value.kind << 32 | base);
        VECTOR_PUSH(evaluator->arena, &evaluator->key, value.bits);
    }
    const Text key = {(const char *)evaluator->key.items, evaluator->key.count * sizeof(uint64_t)};
    /* No edge leads to state 0, so it has no key. */
    const uint32_t number = interner_add_copy(evaluator->arena, &evaluator->state_keys, key) + 1;
    if (number == evaluator->states.count)
        add_state(evaluator, state, from);
    return number;
}

static void feed_phi(Evaluator *evaluator, NodeId id, uint32_t from_state, Known value) {
    const Node *phi = node_at(&evaluator->residual, id);
    const uint32_t count = phi->incoming.count;
    NodeId input;
    /* Two edges from one block must bring the very same value. */
    if (count && phi->incoming.items[count - 1] == from_state)
        input = phi->operands.items[count - 1];
    else
        input = place_value(evaluator, from_state, value, phi->type);
    function_add_incoming(&evaluator->residual, id, from_state, input);
}

static void follow_edge(Evaluator *evaluator, uint32_t from_state, BlockId to) {
    const MutableFunction *source = evaluator->source;
    const BlockId from = evaluator->states.items[from_state].block;
    const HandleVector *body = &block_at(source, to)->body;
    const Node *terminator = node_at(source, body->items[body->count - 1]);
    State state = {.block = to, .parent = from_state, .forced = LLVM_NONE};
    if (terminator->operands.count) {
        const Known condition = foresee(evaluator, terminator->operands.items[0], from, to, 0);
        state.forced = choose_successor(source, terminator, condition);
    }
    const uint32_t target = find_state(evaluator, state, from);
    const uint32_t count = state_value_count(evaluator, &state, false);
    for (uint32_t i = 0; i < count; i++) {
        bool stays;
        const Known value = entering(evaluator, &state, i, from, &stays);
        if (!stays)
            feed_phi(evaluator, evaluator->states.items[target].values[i].base, from_state, value);
    }
    function_add_edge(&evaluator->residual, from_state, target);
}

/* Makes the node's copy, and leaves it to the caller to put that in its block. */
static NodeId copy_node(Evaluator *evaluator, BlockId block, const Node *node) {
    Node copy = *node;
    copy.operands = (HandleVector){0};
    copy.block = block;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        const NodeId id = node->operands.items[i];
        const Node *operand = node_at(evaluator->source, id);
        const NodeId placed =
            node_is_literal(operand)
                ? copy_literal(evaluator, id)
                : place_value(evaluator, block, value_of(evaluator, id), operand->type);
        VECTOR_PUSH(evaluator->arena, &copy.operands, placed);
    }
    return function_add_node(&evaluator->residual, copy);
}

/* The one successor that the state goes on to, or LLVM_NONE. */
static uint32_t decide_terminator(const Evaluator *evaluator, uint32_t state, const Node *node) {
    const uint32_t forced = evaluator->states.items[state].forced;
    if (forced != LLVM_NONE || !block_at(evaluator->source, node->block)->successors.count)
        return forced;
    if (!node->operands.count)
        return 0;
    return choose_successor(evaluator->source, node, value_of(evaluator, node->operands.items[0]));
}

static void evaluate_terminator(Evaluator *evaluator, uint32_t state, NodeId id) {
    const Node *node = node_at(evaluator->source, id);
    const HandleVector *successors = &block_at(evaluator->source, node->block)->successors;
    const uint32_t chosen = decide_terminator(evaluator, state, node);
    /* The residual has no blocks whose addresses are taken, so a computed jump acts as a hint. */
    if (chosen == LLVM_NONE && node_is(node, LLVM_INDIRECTBR)) {
        evaluator->stopped_hint = id;
        return;
    }
    const NodeId copy = chosen == LLVM_NONE
                            ? copy_node(evaluator, state, node)
                            : function_add_node(&evaluator->residual, (Node){.kind = NODE_JUMP});
    evaluator->current[id] = known_variable(copy);
    for (uint32_t i = 0; i < successors->count; i++)
        if (chosen == LLVM_NONE || chosen == i)
            follow_edge(evaluator, state, successors->items[i]);
    /* It comes last, since an edge may add the computation of an address to the block. */
    function_place(&evaluator->residual, state, copy);
}

static Known evaluate_node(Evaluator *evaluator, uint32_t state, NodeId id) {
    const Node *node = node_at(evaluator->source, id);
    VECTOR_RESERVE(evaluator->arena, &evaluator->operands, node->operands.count + 1);
    Known *operands = evaluator->operands.items;
    operands[0] = known_nothing();
    for (uint32_t i = 0; i < node->operands.count; i++)
        operands[i] = value_of(evaluator, node->operands.items[i]);
    if (node->kind == NODE_HINT) {
        operands[0].concrete = is_known(operands[0]);
        if (!is_known(operands[0]))
            evaluator->stopped_hint = id;
        return operands[0];
    }
    Known value = known_fold(evaluator->source, evaluator->arguments, node, operands);
    if (!is_known(value) && value.base == NO_NODE) {
        value.base = copy_node(evaluator, state, node);
        function_place(&evaluator->residual, state, value.base);
    }
    return value;
}

static void evaluate_state(Evaluator *evaluator, uint32_t number) {
    const State state = evaluator->states.items[number];
    const uint32_t entry_count = state_value_count(evaluator, &state, false);
    const uint32_t last = state_value_count(evaluator, &state, true) - 1;
    for (uint32_t i = 0; i < last; i++) {
        const NodeId id = state_node(evaluator, &state, i);
        if (i >= entry_count)
            state.values[i] = evaluate_node(evaluator, number, id);
        evaluator->current[id] = state.values[i];
        if (evaluator->stopped_hint != NO_NODE)
            return;
        if (state.values[i].kind == KNOWN_UNDEFINED) {
            function_append(&evaluator->residual, number, (Node){.kind = NODE_UNREACHABLE},
                            NO_NODE);
            return;
        }
    }
    evaluate_terminator(evaluator, number, state_node(evaluator, &state, last));
}

static bool is_over_limit(const Evaluator *evaluator) {
    return evaluator->states.count > evaluator->state_limit ||
           evaluator->residual.nodes.count / NODES_PER_STATE > evaluator->state_limit;
}

bool evaluate(Evaluator *evaluator) {
    const MutableFunction *source = evaluator->source;
    evaluator->residual = (MutableFunction){
        .arena = evaluator->arena, .module = source->module, .frames = source->frames};
    evaluator->stopped_hint = NO_NODE;
    evaluator->current = ARENA_ARRAY(evaluator->arena, Known, source->nodes.count);
    for (NodeId id = 0; node_at(source, id)->kind == NODE_ARGUMENT; id++)
        copy_literal(evaluator, id);
    /* Nothing uses this node, but it takes a number, and the names of casts show those numbers. */
    function_add_node(&evaluator->residual, (Node){.kind = NODE_ZERO, .type = LLVM_I1});

    find_live_values(evaluator);
    const BlockSpan live_at_entry = lists_get(&evaluator->live, 0);
    if (live_at_entry.count) {
        const Node *early = node_at(source, live_at_entry.ids[0]);
        const Location where = {source->module->source.path,
                                early->origin ? early->origin->line : 0};
        return error_at(evaluator->error, where,
                        "cannot specialize: this value is used on a path that does not define it");
    }

    add_state(evaluator, (State){.block = 0, .parent = LLVM_NONE, .forced = LLVM_NONE}, 0);
    for (uint32_t state = 0; state < evaluator->states.count; state++) {
        evaluator->stopped_state = state;
        evaluate_state(evaluator, state);
        if (is_over_limit(evaluator))
            return explain_runaway(evaluator);
        if (evaluator->stopped_hint != NO_NODE)
            break;
    }
    return true;
}
