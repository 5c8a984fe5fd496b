/* tidy.c: removes what evaluation and promotion leave behind. */
#include "engine/rewrite/specialize/function.h"

static void find_graph(MutableFunction *code) {
    PairVector edges = {0};
    for (BlockId block = 0; block < code->blocks.count; block++) {
        const HandleVector *targets = &block_at(code, block)->successors;
        for (uint32_t i = 0; i < targets->count; i++)
            VECTOR_PUSH(code->arena, &edges, (Pair){block, targets->items[i]});
    }
    Lists successors;
    lists_group(code->arena, &edges, code->blocks.count, &successors);
    graph_from_lists(code->arena, code->blocks.count, successors, 0, &code->graph);
}

static bool has_edge(const MutableFunction *code, BlockId from, BlockId to) {
    const HandleVector *successors = &block_at(code, from)->successors;
    for (uint32_t i = 0; i < successors->count; i++)
        if (successors->items[i] == to)
            return true;
    return false;
}

static void drop_unreachable(MutableFunction *code) {
    find_graph(code);
    bool dropped = false;
    for (BlockId id = 0; id < code->blocks.count; id++) {
        Block *block = block_at(code, id);
        if (graph_reaches(&code->graph, id))
            continue;
        dropped |= block->successors.count > 0;
        block->phis.count = block->body.count = block->successors.count = 0;
    }
    /* A phi keeps only the inputs whose edges are still there. */
    for (BlockId id = 0; id < code->blocks.count; id++)
        for (uint32_t i = 0; i < block_at(code, id)->phis.count; i++) {
            Node *phi = node_at(code, block_at(code, id)->phis.items[i]);
            uint32_t kept = 0;
            for (uint32_t j = 0; j < phi->operands.count; j++)
                if (has_edge(code, phi->incoming.items[j], id)) {
                    phi->operands.items[kept] = phi->operands.items[j];
                    phi->incoming.items[kept++] = phi->incoming.items[j];
                }
            phi->operands.count = phi->incoming.count = kept;
        }
    if (dropped)
        find_graph(code);
}

static bool are_same(const MutableFunction *code, NodeId left, NodeId right) {
    const Node *first = node_at(code, left), *second = node_at(code, right);
    if (node_stands_in_block(first))
        return left == right;
    return first->kind == second->kind && first->bits == second->bits;
}

/* The one value other than itself that a phi has, or NO_NODE. */
static NodeId sole_input(const MutableFunction *code, NodeId id) {
    const Node *phi = node_at(code, id);
    NodeId sole = NO_NODE;
    for (uint32_t i = 0; i < phi->operands.count; i++) {
        const NodeId input = node_resolve(code, phi->operands.items[i]);
        if (input == id)
            continue;
        if (sole != NO_NODE && !are_same(code, input, sole))
            return NO_NODE;
        sole = input;
    }
    return sole;
}

static void replace_phis(MutableFunction *code) {
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t position = 0; position < code->graph.reached_count; position++) {
            HandleVector *phis = &block_at(code, block_in_order(code, position))->phis;
            uint32_t kept = 0;
            for (uint32_t i = 0; i < phis->count; i++) {
                const NodeId phi = phis->items[i];
                const NodeId sole = sole_input(code, phi);
                node_at(code, phi)->replacement = sole;
                if (sole == NO_NODE)
                    phis->items[kept++] = phi;
            }
            changed |= kept != phis->count;
            phis->count = kept;
        }
    }
}

static bool has_effect(const MutableFunction *code, const Node *node) {
    if (node->kind != NODE_COPY)
        return node->kind == NODE_HINT || node_is_new_terminator(node);
    const LlvmGlobal *callee = node_callee(code, node);
    switch (node->origin->opcode) {
    case LLVM_CALL:
        if (!callee || callee->function == LLVM_NONE)
            return true;
        return !llvm_find_attribute(
            code->module, code->module->functions[callee->function].trailing, "speculatable", NULL);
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

static void apply_replacements(MutableFunction *code) {
    for (NodeId id = 0; id < code->nodes.count; id++) {
        const HandleVector *operands = &node_at(code, id)->operands;
        for (uint32_t i = 0; i < operands->count; i++)
            operands->items[i] = node_resolve(code, operands->items[i]);
    }
}

static void drop_unused(MutableFunction *code) {
    bool *used = ARENA_ARRAY(code->arena, bool, code->nodes.count);
    NodeId *pending = ARENA_ARRAY(code->arena, NodeId, code->nodes.count);
    uint32_t count = 0;
    /* What has an effect is used, and so are the operands of what is used. */
    for (BlockId block = 0; block < code->blocks.count; block++) {
        const HandleVector *body = &block_at(code, block)->body;
        for (uint32_t i = 0; i < body->count; i++) {
            const NodeId id = body->items[i];
            used[id] = has_effect(code, node_at(code, id));
            if (used[id])
                pending[count++] = id;
        }
    }
    while (count) {
        const HandleVector *operands = &node_at(code, pending[--count])->operands;
        for (uint32_t i = 0; i < operands->count; i++) {
            if (!used[operands->items[i]])
                pending[count++] = operands->items[i];
            used[operands->items[i]] = true;
        }
    }
    for (BlockId block = 0; block < code->blocks.count; block++) {
        keep_used(&block_at(code, block)->phis, used);
        keep_used(&block_at(code, block)->body, used);
    }
}

void function_tidy(MutableFunction *code) {
    drop_unreachable(code);
    replace_phis(code);
    apply_replacements(code);
    drop_unused(code);
}

static bool only_jumps(const MutableFunction *code, const Block *block) {
    const Node *last = node_at(code, block->body.items[block->body.count - 1]);
    return last->kind == NODE_JUMP || (node_is(last, LLVM_BR) && block->successors.count == 1);
}

static void rename_incoming(MutableFunction *code, BlockId target, BlockId from, BlockId to) {
    const HandleVector *phis = &block_at(code, target)->phis;
    for (uint32_t i = 0; i < phis->count; i++)
        replace_handles(&node_at(code, phis->items[i])->incoming, from, to);
}

static void join_chain(MutableFunction *code, BlockId id) {
    Block *block = block_at(code, id);
    BlockId last = id;
    while (block->body.count && only_jumps(code, block)) {
        if (graph_predecessors(&code->graph, block->successors.items[0]).count != 1)
            break;
        last = block->successors.items[0];
        Block *next = block_at(code, last);
        /* The joined block is known by where its first real work comes from. */
        if (block->body.count == 1 && !block->phis.count && id) {
            block->frame = next->frame;
            block->origin = next->origin;
            block->state = next->state;
        }
        block->body.count--;
        for (uint32_t i = 0; i < next->body.count; i++)
            function_place(code, id, next->body.items[i]);
        block->successors = next->successors;
        next->body = next->successors = (HandleVector){0};
    }
    if (last == id)
        return;
    for (uint32_t i = 0; i < block->successors.count; i++)
        rename_incoming(code, block->successors.items[i], last, id);
}

/* A phi tells its predecessors apart, so a second edge from one block cannot be added to it. */
static void bypass_empty(MutableFunction *code, BlockId id) {
    const HandleVector *successors = &block_at(code, id)->successors;
    for (uint32_t i = 0; i < successors->count; i++) {
        const BlockId skipped = successors->items[i];
        const Block *empty = block_at(code, skipped);
        if (empty->phis.count || empty->body.count != 1 || !only_jumps(code, empty))
            continue;
        const BlockId target = empty->successors.items[0];
        const HandleVector *phis = &block_at(code, target)->phis;
        if (phis->count && has_edge(code, id, target))
            continue;
        successors->items[i] = target;
        for (uint32_t j = 0; j < phis->count; j++) {
            const NodeId input = phi_input(node_at(code, phis->items[j]), skipped);
            if (input != NO_NODE)
                function_add_incoming(code, phis->items[j], id, input);
        }
    }
}

void function_straighten(MutableFunction *code) {
    for (uint32_t position = 0; position < code->graph.reached_count; position++)
        join_chain(code, block_in_order(code, position));
    /* Successors first, so that a run of empty blocks is bypassed whole. */
    for (uint32_t i = 0; i < code->graph.reached_count; i++)
        bypass_empty(code, code->graph.postorder[i]);
    function_tidy(code);
}
