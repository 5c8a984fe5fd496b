/* function.c: adding to a routine. */
#include "engine/rewrite/specialize/function.h"

NodeId routine_add(MutableFunction *routine, Node node) {
    node.replacement = NO_NODE;
    return VECTOR_PUSH(routine->arena, &routine->nodes, node) ? routine->nodes.count - 1 : 0;
}

void routine_push(MutableFunction *routine, HandleVector *vector, uint32_t handle) {
    (void)VECTOR_PUSH(routine->arena, vector, handle);
}

NodeId routine_append(MutableFunction *routine, BlockId block, Node node, NodeId operand) {
    node.block = block;
    if (operand != NO_NODE)
        routine_push(routine, &node.operands, operand);
    const NodeId id = routine_add(routine, node);
    Block *holder = routine_block(routine, block);
    routine_push(routine, node.kind == NODE_PHI ? &holder->phis : &holder->body, id);
    return id;
}

BlockId routine_add_block(MutableFunction *routine, uint32_t frame, BlockId origin) {
    const Block block = {.frame = frame, .origin = origin};
    return VECTOR_PUSH(routine->arena, &routine->blocks, block) ? routine->blocks.count - 1 : 0;
}

void routine_add_incoming(MutableFunction *routine, NodeId phi, BlockId from, NodeId value) {
    routine_push(routine, &routine_node(routine, phi)->operands, value);
    routine_push(routine, &routine_node(routine, phi)->incoming, from);
}

void routine_jump(MutableFunction *routine, BlockId from, BlockId to) {
    routine_append(routine, from, (Node){.kind = NODE_JUMP}, NO_NODE);
    routine_push(routine, &routine_block(routine, from)->successors, to);
}

NodeId routine_resolve(const MutableFunction *routine, NodeId id) {
    NodeId last = id;
    while (routine_node(routine, last)->replacement != NO_NODE)
        last = routine_node(routine, last)->replacement;
    for (NodeId next; id != last; id = next) {
        next = routine_node(routine, id)->replacement;
        routine_node(routine, id)->replacement = last;
    }
    return last;
}

const LlvmGlobal *routine_callee(const MutableFunction *routine, const Node *call) {
    if (!node_is(call, LLVM_CALL) && !node_is(call, LLVM_INVOKE))
        return NULL;
    const Node *target = routine_node(routine, call->operands.items[0]);
    return target->kind == NODE_GLOBAL ? &routine->module->globals[target->bits]
           : target->kind == NODE_CONSTANT
               ? llvm_constant_global(routine->module, (uint32_t)target->bits)
               : NULL;
}
