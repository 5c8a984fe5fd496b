/* tidy.c: removes what evaluation and promotion leave behind. */
#include "engine/rewrite/specialize/function.h"

static bool find_graph(MutableFunction *routine) {
    PairVector edges = {0};
    Lists successors;
    for (BlockId block = 0; block < routine->blocks.count; block++)
        for (uint32_t i = 0; i < routine_block(routine, block)->successors.count; i++)
            (void)VECTOR_PUSH(routine->arena, &edges,
                              (Pair){block, routine_block(routine, block)->successors.items[i]});
    return !routine->arena->failed &&
           lists_group(routine->arena, &edges, routine->blocks.count, &successors) &&
           graph_from_lists(routine->arena, routine->blocks.count, successors, 0, &routine->graph);
}

static bool has_edge(const MutableFunction *routine, BlockId from, BlockId to) {
    const HandleVector *successors = &routine_block(routine, from)->successors;
    for (uint32_t i = 0; i < successors->count; i++)
        if (successors->items[i] == to)
            return true;
    return false;
}

static bool drop_unreachable(MutableFunction *routine) {
    if (!find_graph(routine))
        return false;
    bool dropped = false;
    for (BlockId id = 0; id < routine->blocks.count; id++) {
        Block *block = routine_block(routine, id);
        if (graph_reaches(&routine->graph, id))
            continue;
        dropped |= block->successors.count > 0;
        block->phis.count = block->body.count = block->successors.count = 0;
    }
    for (BlockId id = 0; id < routine->blocks.count; id++)
        for (uint32_t i = 0; i < routine_block(routine, id)->phis.count; i++) {
            Node *phi = routine_node(routine, routine_block(routine, id)->phis.items[i]);
            uint32_t kept = 0;
            for (uint32_t j = 0; j < phi->operands.count; j++)
                if (has_edge(routine, phi->incoming.items[j], id)) {
                    phi->operands.items[kept] = phi->operands.items[j];
                    phi->incoming.items[kept++] = phi->incoming.items[j];
                }
            phi->operands.count = phi->incoming.count = kept;
        }
    return !dropped || find_graph(routine);
}

static bool are_same(const MutableFunction *routine, NodeId left, NodeId right) {
    const Node *first = routine_node(routine, left), *second = routine_node(routine, right);
    return left == right ||
           (first->kind < NODE_PHI && first->kind == second->kind && first->bits == second->bits);
}

/* The one value other than itself that a phi has, or NO_NODE. */
static NodeId sole_input(const MutableFunction *routine, NodeId id) {
    const Node *phi = routine_node(routine, id);
    NodeId sole = NO_NODE;
    for (uint32_t i = 0; i < phi->operands.count; i++) {
        const NodeId input = routine_resolve(routine, phi->operands.items[i]);
        if (input != id && sole != NO_NODE && !are_same(routine, input, sole))
            return NO_NODE;
        sole = input == id ? sole : input;
    }
    return sole;
}

static void replace_phis(MutableFunction *routine) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t position = 0; position < routine->graph.reached_count; position++) {
            HandleVector *phis = &routine_block(routine, routine_ordered(routine, position))->phis;
            uint32_t kept = 0;
            for (uint32_t i = 0; i < phis->count; i++)
                if ((routine_node(routine, phis->items[i])->replacement =
                         sole_input(routine, phis->items[i])) == NO_NODE)
                    phis->items[kept++] = phis->items[i];
            changed |= kept != phis->count;
            phis->count = kept;
        }
    }
}

static bool has_effect(const MutableFunction *routine, const Node *node) {
    if (node->kind != NODE_COPY)
        return node->kind == NODE_HINT || node->kind >= NODE_JUMP;
    const LlvmGlobal *callee = routine_callee(routine, node);
    switch (node->origin->opcode) {
    case LLVM_CALL:
        return !callee || callee->function == LLVM_NONE ||
               !llvm_find_attribute(routine->module,
                                    routine->module->functions[callee->function].trailing,
                                    "speculatable", NULL);
    case LLVM_LOAD:
        return llvm_has_flag(node->origin->flags, LLVM_FLAG_VOLATILE) ||
               llvm_has_flag(node->origin->flags, LLVM_FLAG_ATOMIC);
    case LLVM_STORE:
    case LLVM_FENCE:
    case LLVM_CMPXCHG:
    case LLVM_ATOMICRMW:
    case LLVM_VA_ARG:
    case LLVM_LANDINGPAD: return true;
    default: return llvm_opcodes[node->origin->opcode].terminator;
    }
}

static void keep_used(HandleVector *nodes, const bool *used) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        if (used[nodes->items[i]])
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

static bool drop_unused(MutableFunction *routine) {
    bool *used = ARENA_ARRAY(routine->arena, bool, routine->nodes.count);
    NodeId *pending = ARENA_ARRAY(routine->arena, NodeId, routine->nodes.count);
    if (!used || !pending)
        return false;
    uint32_t count = 0;
    for (NodeId id = 0; id < routine->nodes.count; id++)
        for (uint32_t i = 0; i < routine_node(routine, id)->operands.count; i++)
            routine_node(routine, id)->operands.items[i] =
                routine_resolve(routine, routine_node(routine, id)->operands.items[i]);
    for (BlockId block = 0; block < routine->blocks.count; block++)
        for (uint32_t i = 0; i < routine_block(routine, block)->body.count; i++) {
            const NodeId id = routine_block(routine, block)->body.items[i];
            if ((used[id] = has_effect(routine, routine_node(routine, id))))
                pending[count++] = id;
        }
    while (count) {
        const HandleVector *operands = &routine_node(routine, pending[--count])->operands;
        for (uint32_t i = 0; i < operands->count; i++) {
            if (!used[operands->items[i]])
                pending[count++] = operands->items[i];
            used[operands->items[i]] = true;
        }
    }
    for (BlockId block = 0; block < routine->blocks.count; block++) {
        keep_used(&routine_block(routine, block)->phis, used);
        keep_used(&routine_block(routine, block)->body, used);
    }
    return true;
}

bool routine_tidy(MutableFunction *routine) {
    if (!drop_unreachable(routine))
        return false;
    replace_phis(routine);
    return drop_unused(routine);
}

static bool only_jumps(const MutableFunction *routine, const Block *block) {
    const Node *last = routine_node(routine, block->body.items[block->body.count - 1]);
    return last->kind == NODE_JUMP || (node_is(last, LLVM_BR) && block->successors.count == 1);
}

static void rename_incoming(MutableFunction *routine, BlockId target, BlockId from, BlockId to) {
    for (uint32_t i = 0; i < routine_block(routine, target)->phis.count; i++) {
        const HandleVector *incoming =
            &routine_node(routine, routine_block(routine, target)->phis.items[i])->incoming;
        for (uint32_t j = 0; j < incoming->count; j++)
            incoming->items[j] = incoming->items[j] == from ? to : incoming->items[j];
    }
}

static void join_chain(MutableFunction *routine, BlockId id) {
    Block *block = routine_block(routine, id);
    BlockId last = id;
    while (block->body.count && only_jumps(routine, block) && !routine->arena->failed &&
           graph_predecessors(&routine->graph, block->successors.items[0]).count == 1) {
        Block *next = routine_block(routine, last = block->successors.items[0]);
        /* The joined block is known by where its first real work comes from. */
        if (block->body.count == 1 && !block->phis.count && id) {
            block->frame = next->frame;
            block->origin = next->origin;
            block->state = next->state;
        }
        block->body.count--;
        for (uint32_t i = 0; i < next->body.count; i++) {
            routine_node(routine, next->body.items[i])->block = id;
            routine_push(routine, &block->body, next->body.items[i]);
        }
        block->successors = next->successors;
        next->body = next->successors = (HandleVector){0};
    }
    for (uint32_t i = 0; last != id && i < block->successors.count; i++)
        rename_incoming(routine, block->successors.items[i], last, id);
}

/* A phi tells its predecessors apart, so a second edge from one block cannot be added to it. */
static void bypass_empty(MutableFunction *routine, BlockId id) {
    const HandleVector *successors = &routine_block(routine, id)->successors;
    for (uint32_t i = 0; i < successors->count; i++) {
        const BlockId skipped = successors->items[i];
        const Block *empty = routine_block(routine, skipped);
        if (empty->phis.count || empty->body.count != 1 || !only_jumps(routine, empty))
            continue;
        const BlockId target = empty->successors.items[0];
        const HandleVector *phis = &routine_block(routine, target)->phis;
        if (phis->count && has_edge(routine, id, target))
            continue;
        successors->items[i] = target;
        for (uint32_t j = 0; j < phis->count; j++) {
            const Node *phi = routine_node(routine, phis->items[j]);
            uint32_t edge = 0;
            while (edge < phi->incoming.count && phi->incoming.items[edge] != skipped)
                edge++;
            if (edge < phi->incoming.count)
                routine_add_incoming(routine, phis->items[j], id, phi->operands.items[edge]);
        }
    }
}

bool routine_straighten(MutableFunction *routine) {
    for (uint32_t position = 0; position < routine->graph.reached_count; position++)
        join_chain(routine, routine_ordered(routine, position));
    /* Successors first, so that a run of empty blocks is bypassed whole. */
    for (uint32_t i = 0; i < routine->graph.reached_count && !routine->arena->failed; i++)
        bypass_empty(routine, routine->graph.postorder[i]);
    return !routine->arena->failed && routine_tidy(routine);
}
