/* evaluate.c: copies each block once for every state that reaches it, folding what is constant.
 * Every variable that enters a state gets a phi there; tidying removes most. */
#include "engine/rewrite/specialize/evaluator.h"

enum { DEEPEST_CONDITION = 4, NODES_PER_STATE = 16 };

static void mark_live(Evaluator *evaluator, NodeId id, BlockId block, NodeId *marks,
                      HandleVector *pending, PairVector *pairs) {
    const MutableFunction *source = evaluator->source;
    (void)VECTOR_PUSH(evaluator->arena, pending, block);
    while (pending->count) {
        block = pending->items[--pending->count];
        if (marks[block] == id || block == routine_node(source, id)->block)
            continue;
        marks[block] = id;
        (void)VECTOR_PUSH(evaluator->arena, pairs, (Pair){block, id});
        const BlockSpan predecessors = graph_predecessors(&source->graph, block);
        for (uint32_t i = 0; i < predecessors.count; i++)
            (void)VECTOR_PUSH(evaluator->arena, pending, predecessors.ids[i]);
    }
}

static bool find_live_values(Evaluator *evaluator) {
    const MutableFunction *source = evaluator->source;
    PairVector uses = {0}, live = {0};
    for (BlockId id = 0; id < source->blocks.count; id++) {
        const Block *block = routine_block(source, id);
        for (uint32_t i = 0; i < block->phis.count + block->body.count; i++) {
            const Node *user = routine_node(source, i < block->phis.count
                                                        ? block->phis.items[i]
                                                        : block->body.items[i - block->phis.count]);
            for (uint32_t j = 0; j < user->operands.count; j++)
                if (routine_node(source, user->operands.items[j])->kind >= NODE_PHI)
                    (void)VECTOR_PUSH(evaluator->arena, &uses,
                                      (Pair){user->operands.items[j], user->kind == NODE_PHI
                                                                          ? user->incoming.items[j]
                                                                          : id});
        }
    }
    Lists blocks;
    HandleVector pending = {0};
    NodeId *marks = arena_handle_array(evaluator->arena, source->blocks.count);
    if (!marks || !lists_group(evaluator->arena, &uses, source->nodes.count, &blocks))
        return false;
    for (NodeId id = 0; id < source->nodes.count; id++)
        for (uint32_t i = 0; i < lists_get(&blocks, id).count; i++)
            mark_live(evaluator, id, lists_get(&blocks, id).ids[i], marks, &pending, &live);
    return !evaluator->arena->failed &&
           lists_group(evaluator->arena, &live, source->blocks.count, &evaluator->live);
}

uint32_t state_value_count(const Evaluator *evaluator, const State *state, bool with_body) {
    const Block *block = routine_block(evaluator->source, state->block);
    return lists_get(&evaluator->live, state->block).count + block->phis.count +
           (with_body ? block->body.count : 0);
}

NodeId state_node(const Evaluator *evaluator, const State *state, uint32_t position) {
    const Block *block = routine_block(evaluator->source, state->block);
    const BlockSpan live = lists_get(&evaluator->live, state->block);
    if (position < live.count)
        return live.ids[position];
    position -= live.count;
    return position < block->phis.count ? block->phis.items[position]
                                        : block->body.items[position - block->phis.count];
}

static Known value_of(const Evaluator *evaluator, NodeId id) {
    const Node *node = routine_node(evaluator->source, id);
    return node->kind == NODE_ARGUMENT ? evaluator->arguments[id].value
           : node->kind < NODE_PHI     ? known_literal(evaluator->source, id)
                                       : evaluator->current[id];
}

Known state_value(const Evaluator *evaluator, const State *state, NodeId id) {
    const uint32_t count = routine_node(evaluator->source, id)->kind < NODE_PHI
                               ? 0
                               : state_value_count(evaluator, state, true);
    for (uint32_t i = 0; i < count; i++)
        if (state_node(evaluator, state, i) == id)
            return state->values[i];
    return value_of(evaluator, id);
}

NodeId phi_input(const Node *phi, BlockId from) {
    for (uint32_t i = 0; i < phi->incoming.count; i++)
        if (phi->incoming.items[i] == from)
            return phi->operands.items[i];
    return NO_NODE;
}

static Known input_value(const Evaluator *evaluator, const Node *phi, BlockId from) {
    const NodeId input = phi_input(phi, from);
    return input == NO_NODE ? (Known){KNOWN_NULL} : value_of(evaluator, input);
}

static NodeId copy_literal(Evaluator *evaluator, NodeId id) {
    return routine_add(&evaluator->residual, *routine_node(evaluator->source, id));
}

/* The residual's node for a value. */
static NodeId place_value(Evaluator *evaluator, BlockId block, Known value, LlvmTypeId type) {
    if (value.kind == KNOWN_NOTHING)
        return value.base;
    return value.kind == KNOWN_CONSTANT && value.base != NO_NODE
               ? copy_literal(evaluator, value.base)
               : known_place(&evaluator->residual, block, value, type);
}

/* The successor that a terminator takes on that condition, or LLVM_NONE. */
static uint32_t choose_successor(const MutableFunction *source, const Node *terminator,
                                 Known condition) {
    const HandleVector *successors = &routine_block(source, terminator->block)->successors;
    if (node_is(terminator, LLVM_INDIRECTBR) && condition.kind == KNOWN_CONSTANT &&
        condition.base == NO_NODE)
        for (uint32_t i = 0; i < successors->count; i++)
            if (routine_block(source, successors->items[i])->origin ==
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
    const Node *node = routine_node(evaluator->source, id);
    if (node->kind < NODE_PHI || node->block != to)
        return value_of(evaluator, id);
    if (node->kind == NODE_PHI)
        return input_value(evaluator, node, from);
    Known operands[3];
    if (depth == DEEPEST_CONDITION || node->operands.count > COUNT_OF(operands) ||
        !node_can_fold(evaluator->source, node))
        return (Known){KNOWN_NOTHING};
    for (uint32_t i = 0; i < node->operands.count; i++)
        operands[i] = foresee(evaluator, node->operands.items[i], from, to, depth + 1);
    return known_fold(evaluator->source, evaluator->arguments, node, operands);
}

/* The value that enters a state at a position; a little constant does not pass an unpinned phi. */
static Known entering(const Evaluator *evaluator, const State *state, uint32_t position,
                      BlockId from, bool *stays) {
    const NodeId id = state_node(evaluator, state, position);
    const Node *node = routine_node(evaluator->source, id);
    const bool phi = position >= lists_get(&evaluator->live, state->block).count;
    const Known value = phi ? input_value(evaluator, node, from) : value_of(evaluator, id);
    *stays = value.kind != KNOWN_NOTHING && (!phi || value.concrete || node->pinned);
    return value;
}

static bool add_state(Evaluator *evaluator, State state, BlockId from) {
    const Block *block = routine_block(evaluator->source, state.block);
    const BlockId copy = routine_add_block(&evaluator->residual, block->frame, block->origin);
    state.values = ARENA_ARRAY(evaluator->arena, Known, state_value_count(evaluator, &state, true));
    if (evaluator->arena->failed)
        return false;
    routine_block(&evaluator->residual, copy)->state = copy;
    for (uint32_t i = 0; i < state_value_count(evaluator, &state, false); i++) {
        bool stays;
        state.values[i] = entering(evaluator, &state, i, from, &stays);
        const Node phi = {NODE_PHI,
                          routine_node(evaluator->source, state_node(evaluator, &state, i))->type};
        if (!stays)
            state.values[i] = (Known){
                KNOWN_NOTHING, .base = routine_append(&evaluator->residual, copy, phi, NO_NODE)};
    }
    return VECTOR_PUSH(evaluator->arena, &evaluator->states, state);
}

static bool follow_edge(Evaluator *evaluator, uint32_t from_state, BlockId to) {
    const MutableFunction *source = evaluator->source;
    const BlockId from = evaluator->states.items[from_state].block;
    const HandleVector *body = &routine_block(source, to)->body;
    const Node *terminator = routine_node(source, body->items[body->count - 1]);
    State state = {to, from_state, LLVM_NONE};
    if (terminator->operands.count)
        state.forced = choose_successor(
            source, terminator, foresee(evaluator, terminator->operands.items[0], from, to, 0));
    const uint32_t count = state_value_count(evaluator, &state, false);
    bool stays;
    evaluator->key.length = 0;
    buffer_add(&evaluator->key, (uint32_t[]){to, state.forced}, 2 * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        const Known value = entering(evaluator, &state, i, from, &stays);
        /* Being concrete only keeps a constant longer, so it need not tell states apart. */
        const uint64_t key[] = {(uint64_t)i << 40 | (uint64_t)value.kind << 32 |
                                    (value.kind == KNOWN_CONSTANT ? 0 : value.base),
                                value.bits};
        buffer_add(&evaluator->key, key, stays ? sizeof key : 0);
    }
    const uint32_t target =
        interner_add_copy(evaluator->arena, &evaluator->state_keys, buffer_text(&evaluator->key)) +
        1;
    if (!target || evaluator->key.failed ||
        (target == evaluator->states.count && !add_state(evaluator, state, from)))
        return false;
    MutableFunction *residual = &evaluator->residual;
    for (uint32_t i = 0; i < count; i++) {
        const Known value = entering(evaluator, &state, i, from, &stays);
        if (stays)
            continue;
        const NodeId phi = evaluator->states.items[target].values[i].base;
        const Node known = *routine_node(residual, phi);
        /* Two edges from one block must bring the very same value. */
        const bool again =
            known.incoming.count && known.incoming.items[known.incoming.count - 1] == from_state;
        routine_add_incoming(residual, phi, from_state,
                             again ? known.operands.items[known.operands.count - 1]
                                   : place_value(evaluator, from_state, value, known.type));
    }
    routine_push(residual, &routine_block(residual, from_state)->successors, target);
    return !evaluator->arena->failed;
}

/* Makes the node's copy, and leaves it to the caller to put that in its block. */
static NodeId copy_node(Evaluator *evaluator, BlockId block, const Node *node) {
    Node copy = *node;
    copy.operands = (HandleVector){0};
    copy.block = block;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        const NodeId id = node->operands.items[i];
        const Node *operand = routine_node(evaluator->source, id);
        routine_push(&evaluator->residual, &copy.operands,
                     operand->kind != NODE_ARGUMENT && operand->kind < NODE_PHI
                         ? copy_literal(evaluator, id)
                         : place_value(evaluator, block, value_of(evaluator, id), operand->type));
    }
    return routine_add(&evaluator->residual, copy);
}

static bool evaluate_terminator(Evaluator *evaluator, uint32_t state, NodeId id) {
    const Node *node = routine_node(evaluator->source, id);
    const HandleVector *successors = &routine_block(evaluator->source, node->block)->successors;
    uint32_t chosen = evaluator->states.items[state].forced;
    if (chosen == LLVM_NONE && successors->count)
        chosen = node->operands.count
                     ? choose_successor(evaluator->source, node,
                                        value_of(evaluator, node->operands.items[0]))
                     : 0;
    /* The blocks whose addresses it could take do not survive, so it must be decided here. */
    if (chosen == LLVM_NONE && node_is(node, LLVM_INDIRECTBR)) {
        evaluator->stopped_hint = id;
        return true;
    }
    const NodeId copy = chosen == LLVM_NONE
                            ? copy_node(evaluator, state, node)
                            : routine_add(&evaluator->residual, (Node){NODE_JUMP, .block = state});
    evaluator->current[id] = (Known){KNOWN_NOTHING, .base = copy};
    for (uint32_t i = 0; i < successors->count; i++)
        if ((chosen == LLVM_NONE || chosen == i) &&
            !follow_edge(evaluator, state, successors->items[i]))
            return false;
    routine_push(&evaluator->residual, &routine_block(&evaluator->residual, state)->body, copy);
    return true;
}

static Known evaluate_node(Evaluator *evaluator, uint32_t state, NodeId id) {
    const Node *node = routine_node(evaluator->source, id);
    if (!VECTOR_RESERVE(evaluator->arena, &evaluator->operands, node->operands.count + 1))
        return (Known){KNOWN_UNDEFINED};
    Known *operands = evaluator->operands.items;
    operands[0] = (Known){KNOWN_NOTHING};
    for (uint32_t i = 0; i < node->operands.count; i++)
        operands[i] = value_of(evaluator, node->operands.items[i]);
    if (node->kind == NODE_HINT) {
        evaluator->stopped_hint = operands[0].kind ? NO_NODE : id;
        operands[0].concrete = operands[0].kind;
        return operands[0];
    }
    Known value = known_fold(evaluator->source, evaluator->arguments, node, operands);
    if (value.kind == KNOWN_NOTHING && value.base == NO_NODE) {
        value.base = copy_node(evaluator, state, node);
        routine_push(&evaluator->residual, &routine_block(&evaluator->residual, state)->body,
                     value.base);
    }
    return value;
}

static bool evaluate_state(Evaluator *evaluator, uint32_t number) {
    const State state = evaluator->states.items[number];
    const uint32_t entry_count = state_value_count(evaluator, &state, false),
                   last = state_value_count(evaluator, &state, true) - 1;
    for (uint32_t i = 0; i < last && evaluator->stopped_hint == NO_NODE; i++) {
        const NodeId id = state_node(evaluator, &state, i);
        if (i >= entry_count)
            state.values[i] = evaluate_node(evaluator, number, id);
        evaluator->current[id] = state.values[i];
        if (state.values[i].kind == KNOWN_UNDEFINED) {
            routine_append(&evaluator->residual, number, (Node){.kind = NODE_UNREACHABLE}, NO_NODE);
            return true;
        }
    }
    return evaluator->stopped_hint != NO_NODE ||
           evaluate_terminator(evaluator, number, state_node(evaluator, &state, last));
}

bool evaluate(Evaluator *evaluator) {
    const MutableFunction *source = evaluator->source;
    evaluator->residual =
        (MutableFunction){evaluator->arena, source->module, .frames = source->frames};
    evaluator->stopped_hint = NO_NODE;
    evaluator->current = ARENA_ARRAY(evaluator->arena, Known, source->nodes.count);
    for (NodeId id = 0; routine_node(source, id)->kind == NODE_ARGUMENT; id++)
        copy_literal(evaluator, id);
    routine_add(&evaluator->residual, (Node){NODE_ZERO, LLVM_I1});
    if (evaluator->arena->failed || !find_live_values(evaluator))
        return error_memory(evaluator->error);
    if (lists_get(&evaluator->live, 0).count) {
        const Node *early = routine_node(source, lists_get(&evaluator->live, 0).ids[0]);
        return error_at(
            evaluator->error,
            (Location){source->module->source.path, early->origin ? early->origin->line : 0},
            "cannot specialize: this value is used on a path that does not define it");
    }
    if (!add_state(evaluator, (State){0, LLVM_NONE, LLVM_NONE}, 0))
        return error_memory(evaluator->error);
    for (uint32_t state = 0; state < evaluator->states.count && evaluator->stopped_hint == NO_NODE;
         state++) {
        evaluator->stopped_state = state;
        if (!evaluate_state(evaluator, state) || evaluator->arena->failed)
            return error_memory(evaluator->error);
        if (evaluator->states.count > evaluator->state_limit ||
            evaluator->residual.nodes.count / NODES_PER_STATE > evaluator->state_limit)
            return explain_runaway(evaluator);
    }
    return true;
}
