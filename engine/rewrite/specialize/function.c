/* function.c: adding to a mutable function, and looking things up in it. */
#include "engine/rewrite/specialize/function.h"

NodeId function_add_node(MutableFunction *code, Node node) {
    node.replacement = NO_NODE;
    VECTOR_PUSH(code->arena, &code->nodes, node);
    return code->nodes.count - 1;
}

void function_place(MutableFunction *code, BlockId block, NodeId id) {
    node_at(code, id)->block = block;
    VECTOR_PUSH(code->arena, &block_at(code, block)->body, id);
}

NodeId function_append(MutableFunction *code, BlockId block, Node node, NodeId operand) {
    node.block = block;
    if (operand != NO_NODE)
        VECTOR_PUSH(code->arena, &node.operands, operand);
    const NodeId id = function_add_node(code, node);
    Block *holder = block_at(code, block);
    HandleVector *nodes = node.kind == NODE_PHI ? &holder->phis : &holder->body;
    VECTOR_PUSH(code->arena, nodes, id);
    return id;
}

BlockId function_add_block(MutableFunction *code, uint32_t frame, BlockId origin) {
    VECTOR_PUSH(code->arena, &code->blocks, (Block){.frame = frame, .origin = origin});
    return code->blocks.count - 1;
}

void function_add_edge(MutableFunction *code, BlockId from, BlockId to) {
    VECTOR_PUSH(code->arena, &block_at(code, from)->successors, to);
}

void function_add_incoming(MutableFunction *code, NodeId phi, BlockId from, NodeId value) {
    Node *node = node_at(code, phi);
    assert(node->kind == NODE_PHI);
    VECTOR_PUSH(code->arena, &node->operands, value);
    VECTOR_PUSH(code->arena, &node->incoming, from);
}

void function_jump(MutableFunction *code, BlockId from, BlockId to) {
    function_append(code, from, (Node){.kind = NODE_JUMP}, NO_NODE);
    function_add_edge(code, from, to);
}

NodeId node_resolve(const MutableFunction *code, NodeId id) {
    NodeId last = id;
    while (node_at(code, last)->replacement != NO_NODE)
        last = node_at(code, last)->replacement;
    /* Shorten the chain for the next time. */
    for (NodeId next; id != last; id = next) {
        next = node_at(code, id)->replacement;
        node_at(code, id)->replacement = last;
    }
    return last;
}

const LlvmGlobal *node_callee(const MutableFunction *code, const Node *call) {
    if (!node_is_call(call))
        return NULL;
    const Node *target = node_at(code, call->operands.items[0]);
    switch (target->kind) {
    case NODE_GLOBAL: return &code->module->globals[target->bits];
    case NODE_CONSTANT: return llvm_constant_global(code->module, (uint32_t)target->bits);
    default: return NULL;
    }
}

NodeId phi_input(const Node *phi, BlockId from) {
    for (uint32_t i = 0; i < phi->incoming.count; i++)
        if (phi->incoming.items[i] == from)
            return phi->operands.items[i];
    return NO_NODE;
}

void replace_handles(const HandleVector *handles, uint32_t old, uint32_t replacement) {
    for (uint32_t i = 0; i < handles->count; i++)
        if (handles->items[i] == old)
            handles->items[i] = replacement;
}
