/* intrinsics.c: lowers a call of an llvm.* function. What each one means comes from the table in
 * engine/llvm/intrinsics.h, and for x86's own from operations/x86/. */
#include "engine/vm/lower/lower.h"
#include "engine/vm/machine/machine.h"

#define INTRINSIC_ARGUMENTS 6 /* the most that a supported one takes */

/* The call that is being lowered. An argument that is missing, or is metadata, is zero. */
typedef struct {
    Operand result, arguments[INTRINSIC_ARGUMENTS];
} IntrinsicCall;

static IntrinsicCall read_call(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    const LlvmOperand *written = llvm_operands(lowerer->body, instruction) + 1;
    IntrinsicCall call;
    for (uint32_t i = 0; i < INTRINSIC_ARGUMENTS; i++) {
        const bool given = i < instruction->argument_count &&
                           lowerer->module->types[written[i].type].kind != LLVM_TYPE_METADATA;
        call.arguments[i] = given ? nth_operand(lowerer, 1 + i) : immediate_operand(64, 0);
    }
    call.result = result_operand(lowerer);
    return call;
}

/* Emits the operation with the call's arguments and result. */
static void emit_for_call(Lowerer *lowerer, const IntrinsicCall *call, VmOperation operation) {
    operation.result = call->result;
    memcpy(operation.operands, call->arguments, sizeof operation.operands);
    emit_operation(lowerer, operation);
}

static void lower_constant(Lowerer *lowerer, const IntrinsicCall *call, uint64_t value) {
    lower_cast(lowerer, CAST_RESIZE, false, call->result, immediate_operand(64, value));
}

/* Answers "unknown", which is 0 for the least size and -1 for the greatest. */
static void lower_object_size(Lowerer *lowerer, const IntrinsicCall *call) {
    const bool asks_least = call->arguments[1].bits;
    lower_cast(lowerer, CAST_RESIZE, true, call->result, immediate_operand(1, !asks_least));
}

/* ---- Integers */

static void lower_integer_unary(Lowerer *lowerer, const IntrinsicCall *call,
                                IntegerUnary operation) {
    const Operand result = call->result, value = call->arguments[0];
    if (!shape_is_word(result.shape)) {
        emit_operation(lowerer, (VmOperation){.run = operation_integer_unary,
                                              .variant = operation,
                                              .result = result,
                                              .operands = {value}});
        return;
    }
    const uint32_t source = register_of(lowerer, value);
    emit(lowerer, OP_UNARY,
         (Op){.a = result.offset, .b = source, .d = result.shape.bits, .e = operation});
}

static void lower_funnel(Lowerer *lowerer, const IntrinsicCall *call, bool rightwards) {
    const Operand result = call->result, *arguments = call->arguments;
    const uint32_t width = result.shape.bits, amount = arguments[2].bits % width;
    if (!shape_is_word(result.shape) || !arguments[2].immediate || amount == 0) {
        emit_for_call(lowerer, call, (VmOperation){.run = operation_funnel, .variant = rightwards});
        return;
    }
    const uint32_t up = rightwards ? width - amount : amount;
    const uint32_t high = register_of(lowerer, arguments[0]);
    const uint32_t low = register_of(lowerer, arguments[1]);
    emit(lowerer, OP_FUNNEL,
         (Op){.a = result.offset, .b = high, .c = low, .d = up, .e = width - up, .f = width});
}

static void lower_with_overflow(Lowerer *lowerer, const IntrinsicCall *call,
                                const LlvmIntrinsic *intrinsic) {
    const Operand left = call->arguments[0], right = call->arguments[1];
    const Operand value = temporary_operand(lowerer, member_shape(lowerer, 0));
    const Operand flag = temporary_operand(lowerer, member_shape(lowerer, 1));
    lower_integer(lowerer, intrinsic->integer, value, left, right);
    if (shape_is_word(value.shape)) {
        Op op = {.a = flag.offset,
                 .d = value.shape.bits,
                 .e = intrinsic->integer,
                 .f = intrinsic->is_signed};
        op.b = register_of(lowerer, left);
        op.c = register_of(lowerer, right);
        emit(lowerer, OP_OVERFLOWS, op);
    } else {
        emit_operation(lowerer, (VmOperation){.run = operation_overflows,
                                              .variant = intrinsic->integer,
                                              .sign = intrinsic->is_signed,
                                              .result = flag,
                                              .operands = {left, right}});
    }
    lower_set_member(lowerer, 0, value);
    lower_set_member(lowerer, 1, flag);
}

static void lower_fixed_point(Lowerer *lowerer, IntrinsicCall call, const LlvmGlobal *callee) {
    const LlvmIntrinsic *intrinsic = llvm_intrinsic(callee);
    if (call.result.shape.bits > 64)
        emit_unsupported(lowerer, "fixed-point numbers of more than 64 bits");
    call.arguments[3] = immediate_operand(1, text_contains(callee->name, ".sat."));
    emit_for_call(lowerer, &call,
                  (VmOperation){.run = operation_fixed_point,
                                .variant = intrinsic->integer,
                                .sign = intrinsic->is_signed});
}

/* ---- Floats */

static void lower_fmuladd(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_multiply_add(lowerer, call->result, call->arguments);
}

/* These two take the bits of a half in an i16. */
static Operand as_half(Operand bits) {
    bits.shape.kind = SHAPE_FLOAT;
    bits.shape.format = FLOAT_HALF;
    return bits;
}

static void lower_to_fp16(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_cast(lowerer, CAST_FLOAT, false, as_half(call->result), call->arguments[0]);
}

static void lower_from_fp16(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_cast(lowerer, CAST_FLOAT, false, call->result, as_half(call->arguments[0]));
}

/* Gives a temporary that holds function(value). */
static Operand apply(Lowerer *lowerer, FloatUnary function, Operand value) {
    const Operand result = temporary_operand(lowerer, value.shape);
    lower_float_unary(lowerer, function, result, value);
    return result;
}

static void lower_sincos(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_set_member(lowerer, 0, apply(lowerer, FLOAT_SIN, call->arguments[0]));
    lower_set_member(lowerer, 1, apply(lowerer, FLOAT_COS, call->arguments[0]));
}

/* For frexp and modf, whose operations give the one of two members that their variant names. */
static void lower_pair(Lowerer *lowerer, const IntrinsicCall *call, OperationFunction *run) {
    for (uint32_t member = 0; member < 2; member++) {
        const Operand value = temporary_operand(lowerer, member_shape(lowerer, member));
        emit_operation(lowerer, (VmOperation){.run = run,
                                              .variant = member,
                                              .result = value,
                                              .operands = {call->arguments[0]}});
        lower_set_member(lowerer, member, value);
    }
}

/* The predicate is the third argument, as in `metadata !"ole"`. */
static void lower_constrained_compare(Lowerer *lowerer, const IntrinsicCall *call, bool signals) {
    /* In the order of FloatPredicate, from 1 on. */
    static const char *const names[] = {"\"oeq", "\"ogt", "\"oge", "\"olt", "\"ole",
                                        "\"one", "\"ord", "\"uno", "\"ueq", "\"ugt",
                                        "\"uge", "\"ult", "\"ule", "\"une"};
    const Text written = llvm_text(lowerer->module, lowered_instruction(lowerer)->span);
    FloatPredicate predicate = 1;
    while (predicate < COUNT_OF(names) && !text_contains(written, names[predicate - 1]))
        predicate++;
    emit_operation(lowerer, (VmOperation){.run = operation_float_compare,
                                          .variant = predicate,
                                          .sign = signals,
                                          .result = call->result,
                                          .operands = {call->arguments[0], call->arguments[1]}});
}

/* ---- Vectors and matrices */

/* All that is left, up to the number of lanes. */
static void lower_vector_length(Lowerer *lowerer, const IntrinsicCall *call) {
    const Operand left = call->arguments[0], least = temporary_operand(lowerer, left.shape);
    lower_integer(lowerer, INTEGER_UMIN, least, left,
                  immediate_operand(left.shape.bits, call->arguments[1].bits));
    lower_cast(lowerer, CAST_RESIZE, false, call->result, least);
}

static void lower_matrix_product(Lowerer *lowerer, const IntrinsicCall *call) {
    IntrinsicCall product = *call;
    const bool fuses =
        may_contract(lowered_instruction(lowerer)) && target_fuses(lowerer, call->result.shape);
    product.arguments[4] = immediate_operand(1, fuses);
    emit_for_call(lowerer, &product, (VmOperation){.run = operation_matrix_product});
}

/* (address, stride, volatile, rows, columns), and for a store the values before those. */
static void lower_matrix_access(Lowerer *lowerer, const IntrinsicCall *call) {
    const bool stores = lowered_instruction(lowerer)->type == LLVM_VOID;
    const Operand *rest = call->arguments + stores;
    emit_operation(lowerer,
                   (VmOperation){.run = operation_matrix_access,
                                 .variant = stores,
                                 .result = call->result,
                                 .operands = {rest[0], rest[1], rest[3], call->arguments[0]}});
}

/* ---- Memory */

/* opcode is OP_MEMMOVE or OP_MEMSET. */
static void lower_bulk_memory(Lowerer *lowerer, const IntrinsicCall *call, Opcode opcode) {
    const Operand target = call->arguments[0], source = call->arguments[1];
    const Operand size = call->arguments[2];
    if (opcode == OP_MEMMOVE)
        note_access(lowerer, EVENT_LOAD, source, size);
    note_access(lowerer, EVENT_STORE, target, size);
    Op op = {.a = register_of(lowerer, target)};
    op.b = register_of(lowerer, source);
    /* The op's size is (register c & k) + d, so a constant size needs no register of its own. */
    if (size.immediate && size.bits <= UINT32_MAX) {
        op.c = op.a;
        op.d = size.bits;
    } else {
        op.c = register_of(lowerer, size);
        op.k = UINT64_MAX;
    }
    emit(lowerer, opcode, op);
}

/* A load's arguments are (address, mask, values to keep), and a store's (values, address, mask). */
static void lower_masked(Lowerer *lowerer, const IntrinsicCall *call, LlvmLanes lanes,
                         bool stores) {
    const Operand *address = &call->arguments[stores], *mask = address + 1;
    /* Before LLVM 22, an alignment stands between the address and the mask. */
    if (!mask->shape.vector)
        mask++;
    const Operand values = stores ? call->arguments[0] : mask[1];
    emit_operation(lowerer,
                   (VmOperation){.run = stores ? operation_masked_store : operation_masked_load,
                                 .variant = lanes,
                                 .result = call->result,
                                 .operands = {*address, *mask, values}});
}

/* That of the System V ABI of x86-64, or of AArch64 but for Apple's and Microsoft's. */
static bool has_known_va_list(Text triple) {
    if (text_contains(triple, "windows") || text_contains(triple, "uefi") ||
        text_ends_with(triple, "x32"))
        return false;
    if (text_starts_with(triple, "aarch64-"))
        return !text_contains(triple, "apple");
    return !triple.length || text_starts_with(triple, "x86_64");
}

static void lower_va_start(Lowerer *lowerer, const IntrinsicCall *call) {
    if (!has_known_va_list(lowerer->module->triple))
        emit_unsupported(lowerer, "va_start on the target %.*s",
                         TEXT_FORMAT(text_slice(lowerer->module->triple, 0, 100)));
    if (!function_type(lowerer->function)->variadic)
        emit_unsupported(lowerer, "va_start in a function that is not variadic");
    emit_for_call(lowerer, call, (VmOperation){.run = operation_va_start});
}

/* ---- Choosing */

/* The intrinsics of LLVM_CLASS_OTHER that are an operation on their arguments and nothing more. */
static OperationFunction *const plain_operations[LLVM_INTRINSIC_COUNT] = {
    [LLVM_INTRINSIC_LOAD_RELATIVE] = operation_load_relative,
    [LLVM_INTRINSIC_STACKSAVE] = operation_stack_save,
    [LLVM_INTRINSIC_STACKRESTORE] = operation_stack_restore,
    [LLVM_INTRINSIC_FRAMEADDRESS] = operation_frame_address,
    [LLVM_INTRINSIC_VA_COPY] = operation_va_copy,
    [LLVM_INTRINSIC_FMA] = operation_fma,
    [LLVM_INTRINSIC_POWI] = operation_power,
    [LLVM_INTRINSIC_LDEXP] = operation_scale,
    [LLVM_INTRINSIC_IS_FPCLASS] = operation_float_class,
    [LLVM_INTRINSIC_PARTIAL_REDUCE_ADD] = operation_partial_sums,
    [LLVM_INTRINSIC_PARTIAL_REDUCE_FADD] = operation_partial_sums,
    [LLVM_INTRINSIC_STACKADDRESS] = operation_frame_address,
    [LLVM_INTRINSIC_ADDRESSOFRETURNADDRESS] = operation_frame_address,
    [LLVM_INTRINSIC_SPONENTRY] = operation_frame_address,
    [LLVM_INTRINSIC_MEMSET_PATTERN] = operation_set_pattern,
    [LLVM_INTRINSIC_CLMUL] = operation_carryless,
    [LLVM_INTRINSIC_GET_ROUNDING] = operation_get_rounding,
    [LLVM_INTRINSIC_FLT_ROUNDS] = operation_get_rounding,
    [LLVM_INTRINSIC_SET_ROUNDING] = operation_set_rounding,
    [LLVM_INTRINSIC_STEPVECTOR] = operation_steps,
    [LLVM_INTRINSIC_CTTZ_ELTS] = operation_first_set,
    [LLVM_INTRINSIC_ACTIVE_LANE_MASK] = operation_lanes_below,
    [LLVM_INTRINSIC_COMPRESS] = operation_compress,
    [LLVM_INTRINSIC_LAST_ACTIVE] = operation_last_active,
    [LLVM_INTRINSIC_MATCH] = operation_match,
};

static void lower_type_selector(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_constant(lowerer, call, unwind_selector(lowerer->program, call->arguments[0].bits));
}

static void lower_frexp(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_pair(lowerer, call, operation_frexp);
}

static void lower_modf(Lowerer *lowerer, const IntrinsicCall *call) {
    lower_pair(lowerer, call, operation_modf);
}

/* The rest of that class. One that is in neither table is unsupported. */
static void (*const own_lowerings[LLVM_INTRINSIC_COUNT])(Lowerer *, const IntrinsicCall *) = {
    [LLVM_INTRINSIC_OBJECTSIZE] = lower_object_size,
    [LLVM_INTRINSIC_EH_TYPEID_FOR] = lower_type_selector,
    [LLVM_INTRINSIC_VA_START] = lower_va_start,
    [LLVM_INTRINSIC_FMULADD] = lower_fmuladd,
    [LLVM_INTRINSIC_TO_FP16] = lower_to_fp16,
    [LLVM_INTRINSIC_FROM_FP16] = lower_from_fp16,
    [LLVM_INTRINSIC_VECTOR_LENGTH] = lower_vector_length,
    [LLVM_INTRINSIC_MATRIX_MULTIPLY] = lower_matrix_product,
    [LLVM_INTRINSIC_MATRIX_LOAD] = lower_matrix_access,
    [LLVM_INTRINSIC_MATRIX_STORE] = lower_matrix_access,
    [LLVM_INTRINSIC_FREXP] = lower_frexp,
    [LLVM_INTRINSIC_MODF] = lower_modf,
    [LLVM_INTRINSIC_SINCOS] = lower_sincos,
};

static bool is_supported(const LlvmIntrinsic *intrinsic) {
    if (intrinsic->class == LLVM_CLASS_OTHER)
        return plain_operations[intrinsic->id] || own_lowerings[intrinsic->id];
    return intrinsic->class != LLVM_CLASS_NONE;
}

static void lower_by_class(Lowerer *lowerer, const IntrinsicCall *call, const LlvmGlobal *callee) {
    const LlvmIntrinsic *intrinsic = llvm_intrinsic(callee);
    const Operand result = call->result, first = call->arguments[0], second = call->arguments[1];
    switch (intrinsic->class) {
    case LLVM_CLASS_NONE:
    case LLVM_CLASS_NO_EFFECT: break;
    case LLVM_CLASS_IDENTITY: emit_move(lowerer, result, first); break;
    case LLVM_CLASS_QUERY: lower_constant(lowerer, call, intrinsic->answer); break;
    case LLVM_CLASS_TRAP:
        emit_stop(lowerer, OUTCOME_TRAPPED, "abort: a trap instruction was reached");
        break;
    case LLVM_CLASS_COPY_MEMORY: lower_bulk_memory(lowerer, call, OP_MEMMOVE); break;
    case LLVM_CLASS_SET_MEMORY: lower_bulk_memory(lowerer, call, OP_MEMSET); break;
    case LLVM_CLASS_MASKED_LOAD: lower_masked(lowerer, call, intrinsic->lanes, false); break;
    case LLVM_CLASS_MASKED_STORE: lower_masked(lowerer, call, intrinsic->lanes, true); break;
    case LLVM_CLASS_INTEGER:
        lower_integer(lowerer, intrinsic->integer, result, first, second);
        break;
    case LLVM_CLASS_INTEGER_UNARY:
        lower_integer_unary(lowerer, call, intrinsic->integer_unary);
        break;
    case LLVM_CLASS_FUNNEL: lower_funnel(lowerer, call, intrinsic->rightwards); break;
    case LLVM_CLASS_THREE_WAY:
        emit_for_call(lowerer, call,
                      (VmOperation){.run = operation_three_way, .variant = intrinsic->less});
        break;
    case LLVM_CLASS_WITH_OVERFLOW: lower_with_overflow(lowerer, call, intrinsic); break;
    case LLVM_CLASS_FLOAT: lower_float(lowerer, intrinsic->floating, result, first, second); break;
    case LLVM_CLASS_FLOAT_UNARY:
        lower_float_unary(lowerer, intrinsic->float_unary, result, first);
        break;
    case LLVM_CLASS_FLOAT_COMPARE:
        lower_constrained_compare(lowerer, call, intrinsic->id == LLVM_INTRINSIC_CONSTRAINED_FCMPS);
        break;
    case LLVM_CLASS_ROUND_TO_INTEGER:
        lower_cast(lowerer, CAST_TO_INTEGER, true, result,
                   apply(lowerer, intrinsic->float_unary, first));
        break;
    case LLVM_CLASS_CAST: lower_conversion(lowerer, intrinsic->opcode, result, first); break;
    case LLVM_CLASS_SATURATING_CAST:
        lower_cast(lowerer, CAST_TO_INTEGER_SATURATED, intrinsic->is_signed, result, first);
        break;
    case LLVM_CLASS_REDUCE:
        emit_for_call(lowerer, call,
                      (VmOperation){.run = operation_reduce, .variant = intrinsic->integer});
        break;
    case LLVM_CLASS_REDUCE_FLOAT:
    case LLVM_CLASS_REDUCE_FLOAT_FROM:
        emit_for_call(lowerer, call,
                      (VmOperation){.run = operation_reduce_float,
                                    .variant = intrinsic->floating,
                                    .sign = intrinsic->class == LLVM_CLASS_REDUCE_FLOAT_FROM});
        break;
    case LLVM_CLASS_FIXED_POINT: lower_fixed_point(lowerer, *call, callee); break;
    case LLVM_CLASS_REARRANGE: lower_rearrangement(lowerer, callee); break;
    case LLVM_CLASS_INTERLEAVE: lower_interleave(lowerer); break;
    case LLVM_CLASS_DEINTERLEAVE: lower_deinterleave(lowerer, intrinsic->parts); break;
    case LLVM_CLASS_HISTOGRAM:
        emit_for_call(lowerer, call,
                      (VmOperation){.run = operation_histogram, .variant = intrinsic->integer});
        break;
    case LLVM_CLASS_OTHER:
        if (own_lowerings[intrinsic->id])
            own_lowerings[intrinsic->id](lowerer, call);
        else
            emit_for_call(lowerer, call, (VmOperation){.run = plain_operations[intrinsic->id]});
        break;
    }
}

/* False for a variable, or an undefined weak symbol, that has an intrinsic's name. */
static bool is_function(Lowerer *lowerer, const LlvmGlobal *callee) {
    const uint32_t global = callee - lowerer->module->globals;
    const VmAddress address = program_address(lowerer->program, lowerer->function->unit, global);
    return program_callee(lowerer->program, address) != NULL;
}

void lower_intrinsic(Lowerer *lowerer, const LlvmGlobal *callee) {
    const LlvmIntrinsic *intrinsic = llvm_intrinsic(callee);
    const X86Intrinsic *x86 = x86_find_intrinsic(callee->name);
    const bool known = x86 || is_supported(intrinsic);
    if (!known || !is_function(lowerer, callee)) {
        emit_unsupported(lowerer, "the intrinsic '%.*s'",
                         TEXT_FORMAT(text_slice(callee->name, 0, 200)));
        return;
    }
    /* Its arguments are not even read: the address that llvm.lifetime takes may have no register.
     */
    if (intrinsic->class == LLVM_CLASS_NO_EFFECT)
        return;
    const IntrinsicCall call = read_call(lowerer);
    if (x86)
        emit_for_call(lowerer, &call,
                      (VmOperation){.run = x86->run, .variant = x86->variant, .sign = x86->sign});
    else
        lower_by_class(lowerer, &call, callee);
}
