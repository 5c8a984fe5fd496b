/* fold.c: operations on known integers and addresses. */
#include "engine/llvm/operations.h"
#include "engine/rewrite/specialize/values.h"

/* How many arguments folding the intrinsic reads; 0 if a call of it stays in the residual. */
static uint32_t folded_argument_count(const LlvmIntrinsic *intrinsic) {
    switch (intrinsic->id) {
    /* The bits of an address are not known until the residual runs. */
    case LLVM_INTRINSIC_PTRMASK: return 0;
    /* The other identities tell later passes something, so their calls stay. */
    case LLVM_INTRINSIC_EXPECT: return 1;
    default: break;
    }
    switch (intrinsic->class) {
    case LLVM_CLASS_INTEGER_UNARY: return 1;
    case LLVM_CLASS_INTEGER: return 2;
    case LLVM_CLASS_FUNNEL: return 3;
    default: return 0;
    }
}

static bool call_can_fold(const MutableFunction *code, const Node *call) {
    const uint32_t needed = folded_argument_count(llvm_intrinsic(node_callee(code, call)));
    return needed > 0 && call->operands.count > needed;
}

/* Of a pointer or a small integer; 0 for any other type. */
static unsigned width_of(const MutableFunction *code, LlvmTypeId id) {
    const LlvmType *type = &code->module->types[id];
    if (id == LLVM_PTR || is_small_integer(type))
        return type->bits;
    return 0;
}

bool node_can_fold(const MutableFunction *code, const Node *node) {
    if (node->kind != NODE_COPY)
        return node->kind == NODE_NONZERO || node->kind == NODE_OFFSET ||
               node->kind == NODE_TO_INTEGER;
    IntegerOperation operation;
    switch (node->origin->opcode) {
    case LLVM_SELECT: return true;
    case LLVM_LOAD:
        return !llvm_has_flag(node->origin->flags, LLVM_FLAG_VOLATILE) &&
               width_of(code, node->type);
    case LLVM_ICMP:
    case LLVM_TRUNC:
    case LLVM_ZEXT:
    case LLVM_SEXT:
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR:
    case LLVM_BITCAST:
    case LLVM_FREEZE:
    case LLVM_GETELEMENTPTR: break;
    case LLVM_CALL:
        if (!call_can_fold(code, node))
            return false;
        break;
    default:
        if (!llvm_integer_operation(node->origin->opcode, &operation))
            return false;
    }
    return width_of(code, node->type) &&
           width_of(code, node_at(code, node->operands.items[0])->type);
}

static bool share_object(Known left, Known right) {
    return known_is_address(left) && left.kind == right.kind && left.base == right.base;
}

static bool is_never_null(const LlvmModule *module, Known value) {
    if (value.kind == KNOWN_GLOBAL)
        return module->globals[value.base].defined;
    return value.kind == KNOWN_BUFFER;
}

static Known fold_comparison(const MutableFunction *code, const Node *node, unsigned width,
                             Known left, Known right) {
    IntegerPredicate predicate;
    if (!llvm_integer_predicate(node->origin->predicate, &predicate))
        return known_nothing();
    if (left.kind == right.kind && (left.kind == KNOWN_INTEGER || left.kind == KNOWN_NULL))
        return known_integer(integer_compare(predicate, width, left.bits, right.bits));
    /* An offset before the object's start is still below the others. */
    if (share_object(left, right))
        return known_integer(integer_compare(predicate, 64, left.bits + (UINT64_C(1) << 62),
                                             right.bits + (UINT64_C(1) << 62)));
    if (predicate != INTEGER_EQ && predicate != INTEGER_NE)
        return known_nothing();
    if (left.kind == KNOWN_NULL && is_never_null(code->module, right))
        return known_integer(predicate == INTEGER_NE);
    if (right.kind == KNOWN_NULL && is_never_null(code->module, left))
        return known_integer(predicate == INTEGER_NE);
    return known_nothing();
}

static Known move_address(Known address, uint64_t offset) {
    if (!known_is_address(address))
        return known_nothing();
    address.bits += offset;
    return address;
}

static Known fold_arithmetic(LlvmOpcode opcode, unsigned width, Known left, Known right) {
    IntegerOperation operation;
    llvm_integer_operation(opcode, &operation);
    if (left.kind == KNOWN_INTEGER && right.kind == KNOWN_INTEGER) {
        if (integer_faults(operation, width, left.bits, right.bits))
            return known_nothing();
        return known_integer(integer_binary(operation, width, left.bits, right.bits));
    }
    /* What is left is arithmetic on addresses that were cast to integers. */
    if (operation == INTEGER_ADD) {
        if (left.kind == KNOWN_INTEGER)
            return move_address(right, left.bits);
        if (right.kind == KNOWN_INTEGER)
            return move_address(left, right.bits);
    } else if (operation == INTEGER_SUB) {
        if (share_object(left, right))
            return known_integer(left.bits - right.bits);
        if (right.kind == KNOWN_INTEGER)
            return move_address(left, -right.bits);
    }
    return known_nothing();
}

static Known fold_intrinsic(const LlvmIntrinsic *intrinsic, unsigned width, const Known *arguments,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (arguments[i].kind != KNOWN_INTEGER)
            return known_nothing();
    switch (intrinsic->class) {
    case LLVM_CLASS_INTEGER:
        return known_integer(
            integer_binary(intrinsic->integer, width, arguments[0].bits, arguments[1].bits));
    case LLVM_CLASS_INTEGER_UNARY:
        return known_integer(integer_unary(intrinsic->integer_unary, width, arguments[0].bits));
    case LLVM_CLASS_FUNNEL:
        return known_integer(integer_funnel(intrinsic->rightwards, width, arguments[0].bits,
                                            arguments[1].bits, arguments[2].bits));
    default: assert(intrinsic->class == LLVM_CLASS_IDENTITY); return arguments[0];
    }
}

static Known fold_copy(const MutableFunction *code, const KnownArgument *arguments,
                       const Node *node, const Known *operands) {
    const unsigned width = width_of(code, node->type);
    const unsigned from = width_of(code, node_at(code, node->operands.items[0])->type);
    const LlvmOpcode opcode = node->origin->opcode;
    const Known first = operands[0];
    uint64_t offset;
    switch (opcode) {
    case LLVM_SELECT: return known_nothing(); /* known_fold has tried its condition */
    case LLVM_LOAD: return known_load(code->module, arguments, first, node->type);
    case LLVM_ICMP: return fold_comparison(code, node, from, first, operands[1]);
    case LLVM_TRUNC:
    case LLVM_ZEXT:
    case LLVM_SEXT:
        if (first.kind != KNOWN_INTEGER)
            return known_nothing();
        return known_integer(integer_resize(from, width, opcode == LLVM_SEXT, first.bits));
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR:
        if (width != 64 || from != 64)
            return known_nothing();
        return move_address(first, 0);
    case LLVM_BITCAST:
    case LLVM_FREEZE: return first.kind == KNOWN_CONSTANT ? known_nothing() : first;
    case LLVM_GETELEMENTPTR:
        if (!known_is_address(first) || !known_offset(code, node, operands, &offset))
            return known_nothing();
        return move_address(first, offset);
    case LLVM_CALL:
        return fold_intrinsic(llvm_intrinsic(node_callee(code, node)), width, operands + 1,
                              node->operands.count - 1);
    default: return fold_arithmetic(opcode, width, first, operands[1]);
    }
}

static Known fold_node(const MutableFunction *code, const KnownArgument *arguments,
                       const Node *node, const Known *operands) {
    switch (node->kind) {
    case NODE_COPY: return fold_copy(code, arguments, node, operands);
    case NODE_NONZERO:
        if (operands[0].kind != KNOWN_INTEGER)
            return known_nothing();
        return known_integer(operands[0].bits != 0);
    default: return move_address(operands[0], node->bits); /* NODE_OFFSET or NODE_TO_INTEGER */
    }
}

Known known_fold(const MutableFunction *code, const KnownArgument *arguments, const Node *node,
                 const Known *operands) {
    if (node_is(node, LLVM_SELECT) && operands[0].kind == KNOWN_INTEGER) {
        Known chosen = operands[operands[0].bits ? 1 : 2];
        if (is_known(chosen))
            chosen.concrete |= operands[0].concrete;
        return chosen;
    }
    if (!node_can_fold(code, node))
        return known_variable(NO_NODE);
    /* One concrete operand is enough to make the result concrete. */
    bool concrete = false;
    for (uint32_t i = 0; i < node->operands.count; i++) {
        if (!is_known(operands[i]))
            return known_variable(NO_NODE);
        concrete |= operands[i].concrete;
    }
    Known result = fold_node(code, arguments, node, operands);
    if (!is_known(result))
        return known_variable(NO_NODE);
    result.concrete = concrete;
    return result;
}
