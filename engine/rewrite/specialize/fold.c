/* fold.c: operations on known integers and addresses. */
#include "engine/llvm/operations.h"
#include "engine/rewrite/specialize/values.h"

typedef enum {
    INTRINSIC_BINARY,
    INTRINSIC_UNARY,
    INTRINSIC_FUNNEL,
    INTRINSIC_IDENTITY
} IntrinsicShape;

typedef struct {
    const char *prefix;
    IntrinsicShape shape;
    int operation;
} Intrinsic;

static const Intrinsic *find_intrinsic(const MutableFunction *routine, const Node *node) {
    static const Intrinsic intrinsics[] = {
        {"llvm.umin.", INTRINSIC_BINARY, INTEGER_UMIN},
        {"llvm.umax.", INTRINSIC_BINARY, INTEGER_UMAX},
        {"llvm.smin.", INTRINSIC_BINARY, INTEGER_SMIN},
        {"llvm.smax.", INTRINSIC_BINARY, INTEGER_SMAX},
        {"llvm.uadd.sat.", INTRINSIC_BINARY, INTEGER_UADD_SAT},
        {"llvm.usub.sat.", INTRINSIC_BINARY, INTEGER_USUB_SAT},
        {"llvm.abs.", INTRINSIC_UNARY, INTEGER_ABS},
        {"llvm.ctpop.", INTRINSIC_UNARY, INTEGER_CTPOP},
        {"llvm.ctlz.", INTRINSIC_UNARY, INTEGER_CTLZ},
        {"llvm.cttz.", INTRINSIC_UNARY, INTEGER_CTTZ},
        {"llvm.bswap.", INTRINSIC_UNARY, INTEGER_BSWAP},
        {"llvm.fshl.", INTRINSIC_FUNNEL, false},
        {"llvm.fshr.", INTRINSIC_FUNNEL, true},
        {"llvm.expect.", INTRINSIC_IDENTITY},
    };
    static const uint8_t argument_counts[] = {2, 1, 3, 1};
    const LlvmGlobal *callee = node_is(node, LLVM_CALL) ? routine_callee(routine, node) : NULL;
    for (size_t i = 0; callee && i < COUNT_OF(intrinsics); i++)
        if (text_starts_with(callee->name, intrinsics[i].prefix) &&
            node->operands.count > argument_counts[intrinsics[i].shape])
            return &intrinsics[i];
    return NULL;
}

static unsigned width_of(const MutableFunction *routine, LlvmTypeId id) {
    const LlvmType *type = &routine->module->types[id];
    return id == LLVM_PTR || (type->kind == LLVM_TYPE_INTEGER && type->bits <= 64) ? type->bits : 0;
}

bool node_can_fold(const MutableFunction *routine, const Node *node) {
    if (node->kind != NODE_COPY)
        return node->kind == NODE_NONZERO || node->kind == NODE_OFFSET ||
               node->kind == NODE_TO_INTEGER;
    IntegerOperation operation;
    switch (node->origin->opcode) {
    case LLVM_SELECT: return true;
    case LLVM_LOAD:
        return !llvm_has_flag(node->origin->flags, LLVM_FLAG_VOLATILE) &&
               width_of(routine, node->type);
    case LLVM_ICMP:
    case LLVM_TRUNC:
    case LLVM_ZEXT:
    case LLVM_SEXT:
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR:
    case LLVM_BITCAST:
    case LLVM_FREEZE:
    case LLVM_GETELEMENTPTR: break;
    default:
        if (!llvm_integer_operation(node->origin->opcode, &operation) &&
            !find_intrinsic(routine, node))
            return false;
    }
    return width_of(routine, node->type) &&
           width_of(routine, routine_node(routine, node->operands.items[0])->type);
}

static Known integer(uint64_t bits) { return (Known){KNOWN_INTEGER, .bits = bits}; }
static bool is_address(Known value) {
    return value.kind == KNOWN_GLOBAL || value.kind == KNOWN_BUFFER;
}
static bool share_object(Known left, Known right) {
    return is_address(left) && left.kind == right.kind && left.base == right.base;
}

static Known fold_comparison(const MutableFunction *routine, const Node *node, unsigned width,
                             Known left, Known right) {
    IntegerPredicate predicate;
    if (!llvm_integer_predicate(node->origin->predicate, &predicate))
        return (Known){KNOWN_NOTHING};
    if (left.kind == right.kind && (left.kind == KNOWN_INTEGER || left.kind == KNOWN_NULL))
        return integer(integer_compare(predicate, width, left.bits, right.bits));
    /* An offset before the object's start is still below the others. */
    if (share_object(left, right))
        return integer(integer_compare(predicate, 64, left.bits + (UINT64_C(1) << 62),
                                       right.bits + (UINT64_C(1) << 62)));
    const Known other = left.kind == KNOWN_NULL ? right : left;
    const bool differ =
        (left.kind == KNOWN_NULL || right.kind == KNOWN_NULL) && is_address(other) &&
        (other.kind == KNOWN_BUFFER || routine->module->globals[other.base].defined);
    return differ && predicate <= INTEGER_NE ? integer(predicate == INTEGER_NE)
                                             : (Known){KNOWN_NOTHING};
}

static Known fold_arithmetic(LlvmOpcode opcode, unsigned width, Known left, Known right) {
    IntegerOperation operation;
    llvm_integer_operation(opcode, &operation);
    if (left.kind == KNOWN_INTEGER && right.kind == KNOWN_INTEGER)
        return integer_faults(operation, width, left.bits, right.bits)
                   ? (Known){KNOWN_NOTHING}
                   : integer(integer_binary(operation, width, left.bits, right.bits));
    if (operation == INTEGER_SUB && share_object(left, right))
        return integer(left.bits - right.bits);
    Known address = operation == INTEGER_ADD && is_address(right) ? right : left;
    const Known step = operation == INTEGER_ADD && is_address(right) ? left : right;
    if (operation > INTEGER_SUB || !is_address(address) || step.kind != KNOWN_INTEGER)
        return (Known){KNOWN_NOTHING};
    address.bits = integer_binary(operation, 64, address.bits, step.bits);
    return address;
}

static Known fold_intrinsic(const Intrinsic *intrinsic, unsigned width, const Known *arguments,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (arguments[i].kind != KNOWN_INTEGER)
            return (Known){KNOWN_NOTHING};
    switch (intrinsic->shape) {
    case INTRINSIC_BINARY:
        return integer(
            integer_binary(intrinsic->operation, width, arguments[0].bits, arguments[1].bits));
    case INTRINSIC_UNARY:
        return integer(integer_unary(intrinsic->operation, width, arguments[0].bits));
    case INTRINSIC_FUNNEL:
        return integer(integer_funnel(intrinsic->operation, width, arguments[0].bits,
                                      arguments[1].bits, arguments[2].bits));
    default: return arguments[0];
    }
}

static Known fold_copy(const MutableFunction *routine, const KnownArgument *arguments,
                       const Node *node, const Known *operands) {
    const unsigned width = width_of(routine, node->type);
    const unsigned from = width_of(routine, routine_node(routine, node->operands.items[0])->type);
    const LlvmOpcode opcode = node->origin->opcode;
    Known first = operands[0];
    uint64_t offset;
    switch (opcode) {
    case LLVM_LOAD: return known_load(routine->module, arguments, first, node->type);
    case LLVM_ICMP: return fold_comparison(routine, node, from, first, operands[1]);
    case LLVM_TRUNC:
    case LLVM_ZEXT:
    case LLVM_SEXT:
        return first.kind == KNOWN_INTEGER
                   ? integer(integer_resize(from, width, opcode == LLVM_SEXT, first.bits))
                   : (Known){KNOWN_NOTHING};
    case LLVM_PTRTOINT:
    case LLVM_INTTOPTR:
        return is_address(first) && width == 64 && from == 64 ? first : (Known){KNOWN_NOTHING};
    case LLVM_BITCAST:
    case LLVM_FREEZE: return first.kind == KNOWN_CONSTANT ? (Known){KNOWN_NOTHING} : first;
    case LLVM_GETELEMENTPTR:
        if (!is_address(first) || !known_offset(routine, node, operands, &offset))
            return (Known){KNOWN_NOTHING};
        first.bits += offset;
        return first;
    case LLVM_CALL:
        return fold_intrinsic(find_intrinsic(routine, node), width, operands + 1,
                              node->operands.count - 1);
    default: return fold_arithmetic(opcode, width, first, operands[1]);
    }
}

Known known_fold(const MutableFunction *routine, const KnownArgument *arguments, const Node *node,
                 const Known *operands) {
    if (node_is(node, LLVM_SELECT) && operands[0].kind == KNOWN_INTEGER) {
        Known chosen = operands[operands[0].bits ? 1 : 2];
        chosen.concrete |= chosen.kind && operands[0].concrete;
        return chosen;
    }
    bool foldable = node_can_fold(routine, node) && !node_is(node, LLVM_SELECT), concrete = false;
    for (uint32_t i = 0; foldable && i < node->operands.count; i++) {
        foldable = operands[i].kind != KNOWN_NOTHING;
        concrete |= operands[i].concrete;
    }
    Known result = {KNOWN_NOTHING};
    if (foldable && node->kind == NODE_COPY)
        result = fold_copy(routine, arguments, node, operands);
    else if (foldable && node->kind == NODE_NONZERO && operands[0].kind == KNOWN_INTEGER)
        result = integer(operands[0].bits != 0);
    else if (foldable && node->kind != NODE_NONZERO && is_address(operands[0])) {
        result = operands[0];
        result.bits += node->bits;
    }
    if (!result.kind)
        return (Known){KNOWN_NOTHING, .base = NO_NODE};
    result.concrete = concrete;
    return result;
}
