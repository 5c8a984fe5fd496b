/* intrinsics.c: the llvm.* functions that are the same on every target. A new one is a row. */
#include "engine/vm/lower/lower.h"
#include "engine/vm/machine/machine.h"

#define LOWERING(name)                                                                             \
    static void name(Lowerer *lowerer, __attribute__((unused)) const IntrinsicLowering *intrinsic, \
                     __attribute__((unused)) Operand result,                                       \
                     __attribute__((unused)) const Operand *arguments)

static void run_operation(Lowerer *lowerer, const IntrinsicLowering *intrinsic, Operand result,
                          const Operand *arguments) {
    emit_operation(lowerer, (VmOperation){.run = intrinsic->run,
                                          .variant = intrinsic->variant,
                                          .sign = intrinsic->sign,
                                          .result = result,
                                          .operands = {arguments[0], arguments[1], arguments[2],
                                                       arguments[3]}});
}

LOWERING(ignored) { (void)lowerer; }
LOWERING(identity) { emit_move(lowerer, result, arguments[0]); }
LOWERING(constant) {
    lower_cast(lowerer, CAST_RESIZE, false, result, immediate_operand(64, intrinsic->variant));
}
LOWERING(trap) { emit_stop(lowerer, OUTCOME_TRAPPED, "abort: a trap instruction was reached"); }
LOWERING(integer) {
    lower_integer(lowerer, intrinsic->variant, result, arguments[0], arguments[1]);
}
LOWERING(floating) { lower_float(lowerer, intrinsic->variant, result, arguments[0], arguments[1]); }
LOWERING(float_function) { lower_float_unary(lowerer, intrinsic->variant, result, arguments[0]); }

/* "Unknown", which is 0 for the least size and -1 for the greatest. */
LOWERING(object_size) {
    lower_cast(lowerer, CAST_RESIZE, true, result, immediate_operand(1, !arguments[1].bits));
}

LOWERING(type_selector) {
    lower_cast(lowerer, CAST_RESIZE, false, result,
               immediate_operand(32, unwind_selector(arguments[0].bits)));
}

LOWERING(unary) {
    if (shape_is_word(result.shape))
        emit(lowerer, OP_UNARY,
             (Op){.a = result.offset,
                  .b = register_of(lowerer, arguments[0]),
                  .d = result.shape.bits,
                  .e = intrinsic->variant});
    else
        emit_operation(lowerer, (VmOperation){.run = operation_integer_unary,
                                              .variant = intrinsic->variant,
                                              .result = result,
                                              .operands = {arguments[0]}});
}

LOWERING(funnel) {
    const uint32_t width = result.shape.bits, amount = arguments[2].bits % width;
    if (!shape_is_word(result.shape) || !arguments[2].immediate || amount == 0) {
        run_operation(lowerer, intrinsic, result, arguments);
        return;
    }
    const uint32_t up = intrinsic->variant ? width - amount : amount;
    const uint32_t high = register_of(lowerer, arguments[0]),
                   low = register_of(lowerer, arguments[1]);
    emit(lowerer, OP_FUNNEL,
         (Op){.a = result.offset, .b = high, .c = low, .d = up, .e = width - up, .f = width});
}

LOWERING(with_overflow) {
    const Operand value = temporary_operand(lowerer, member_shape(lowerer, 0));
    const Operand flag = temporary_operand(lowerer, member_shape(lowerer, 1));
    lower_integer(lowerer, intrinsic->variant, value, arguments[0], arguments[1]);
    if (shape_is_word(value.shape)) {
        const uint32_t left = register_of(lowerer, arguments[0]),
                       right = register_of(lowerer, arguments[1]);
        emit(lowerer, OP_OVERFLOWS,
             (Op){.a = flag.offset,
                  .b = left,
                  .c = right,
                  .d = value.shape.bits,
                  .e = intrinsic->variant,
                  .f = intrinsic->sign});
    } else {
        run_operation(lowerer, intrinsic, flag, arguments);
    }
    lower_set_member(lowerer, 0, value);
    lower_set_member(lowerer, 1, flag);
}

LOWERING(multiply_add) {
    static const Opcode forms[2][2] = {{OP_FMULADD_32, OP_FMULADD_32_K},
                                       {OP_FMULADD_64, OP_FMULADD_64_K}};
    const uint32_t bits = fast_float_bits(result.shape);
    if (bits) {
        const Operand left = arguments[arguments[0].immediate],
                      right = arguments[!arguments[0].immediate];
        const uint32_t b = register_of(lowerer, left), d = register_of(lowerer, arguments[2]);
        const uint32_t c = right.immediate ? 0 : register_of(lowerer, right);
        emit(lowerer, forms[bits == 64][right.immediate],
             (Op){.a = result.offset, .b = b, .c = c, .d = d, .k = right.bits});
        return;
    }
    const Operand product = temporary_operand(lowerer, result.shape);
    lower_float(lowerer, FLOAT_MUL, product, arguments[0], arguments[1]);
    lower_float(lowerer, FLOAT_ADD, result, product, arguments[2]);
}

static Operand apply(Lowerer *lowerer, FloatUnary function, Operand value) {
    const Operand result = temporary_operand(lowerer, value.shape);
    lower_float_unary(lowerer, function, result, value);
    return result;
}

LOWERING(round_to_integer) {
    lower_cast(lowerer, CAST_TO_INTEGER, true, result,
               apply(lowerer, intrinsic->variant, arguments[0]));
}

LOWERING(sine_and_cosine) {
    lower_set_member(lowerer, 0, apply(lowerer, FLOAT_SIN, arguments[0]));
    lower_set_member(lowerer, 1, apply(lowerer, FLOAT_COS, arguments[0]));
}

/* For frexp and modf, whose operation gives the member that `operation` names. */
LOWERING(pair) {
    for (uint32_t member = 0; member < 2; member++) {
        const Operand value = temporary_operand(lowerer, member_shape(lowerer, member));
        emit_operation(lowerer, (VmOperation){.run = intrinsic->run,
                                              .variant = member,
                                              .result = value,
                                              .operands = {arguments[0]}});
        lower_set_member(lowerer, member, value);
    }
}

LOWERING(fill_memory) {
    const Operand size = arguments[2];
    const bool known = size.immediate && size.bits <= UINT32_MAX;
    if (intrinsic->variant == OP_MEMMOVE)
        note_access(lowerer, EVENT_LOAD, arguments[1], size);
    note_access(lowerer, EVENT_STORE, arguments[0], size);
    const uint32_t to = register_of(lowerer, arguments[0]),
                   from = register_of(lowerer, arguments[1]);
    emit(lowerer, intrinsic->variant,
         (Op){.a = to,
              .b = from,
              .c = known ? to : register_of(lowerer, size),
              .d = known ? size.bits : 0,
              .k = known ? 0 : UINT64_MAX});
}

/* Until LLVM 22 an alignment stands between the address and the mask. */
LOWERING(masked) {
    const bool stores = intrinsic->run == operation_masked_store;
    const Operand *mask = &arguments[stores + 1];
    mask += !mask->shape.vector;
    emit_operation(lowerer, (VmOperation){.run = intrinsic->run,
                                          .variant = intrinsic->variant,
                                          .result = result,
                                          .operands = {arguments[stores], *mask,
                                                       stores ? arguments[0] : mask[1]}});
}

LOWERING(start_variadic) {
    const LlvmModule *module = lowerer->module;
    if (!module->types[module->globals[lowerer->body->global].type].variadic)
        emit_unsupported(lowerer, "va_start in a function that is not variadic");
    run_operation(lowerer, intrinsic, result, arguments);
}

LOWERING(cast) { lower_cast(lowerer, intrinsic->variant, intrinsic->sign, result, arguments[0]); }

/* Its predicate is the third argument, as in `metadata !"ole"`. */
LOWERING(constrained_compare) {
    static const char *const names[] = {"\"oeq", "\"ogt", "\"oge", "\"olt", "\"ole",
                                        "\"one", "\"ord", "\"uno", "\"ueq", "\"ugt",
                                        "\"uge", "\"ult", "\"ule", "\"une"};
    const Text call = llvm_text(lowerer->module, lowered_instruction(lowerer)->span);
    FloatPredicate predicate = 1;
    while (predicate < COUNT_OF(names) && !text_contains(call, names[predicate - 1]))
        predicate++;
    emit_operation(lowerer, (VmOperation){.run = operation_float_compare,
                                          .variant = predicate,
                                          .result = result,
                                          .operands = {arguments[0], arguments[1]}});
}

#define FLOAT_ROW(constant, name) {#name, float_function, NULL, constant},

static const IntrinsicLowering generic_intrinsics[] = {
    {"assume", ignored},
    {"dbg", ignored},
    {"donothing", ignored},
    {"lifetime", ignored},
    {"experimental.noalias.scope.decl", ignored},
    {"fake.use", ignored},
    {"invariant.end", ignored},
    {"prefetch", ignored},
    {"pseudoprobe", ignored},
    {"sideeffect", ignored},
    {"va_end", ignored},
    {"var.annotation", ignored},
    {"instrprof", ignored},
    {"clear_cache", ignored},
    {"expect", identity},
    {"annotation", identity},
    {"ptr.annotation", identity},
    {"launder.invariant.group", identity},
    {"strip.invariant.group", identity},
    {"threadlocal.address", identity},
    {"ssa.copy", identity},
    {"arithmetic.fence", identity},
    {"canonicalize", identity},
    {"invariant.start", constant},
    {"is.constant", constant},
    {"returnaddress", constant},
    {"readcyclecounter", constant},
    {"public.type.test", constant, NULL, 1},
    {"get.rounding", constant, NULL, 1},
    {"flt.rounds", constant, NULL, 1},
    {"allow.runtime.check", constant, NULL, 1},
    {"allow.ubsan.check", constant, NULL, 1},
    {"objectsize", object_size},
    {"eh.typeid.for", type_selector},
    {"trap", trap},
    {"debugtrap", trap},
    {"ubsantrap", trap},

    {"memcpy", fill_memory, NULL, OP_MEMMOVE},
    {"memmove", fill_memory, NULL, OP_MEMMOVE},
    {"memset", fill_memory, NULL, OP_MEMSET},
    {"ptrmask", integer, NULL, INTEGER_AND},
    {"load.relative", NULL, operation_load_relative},
    {"stacksave", NULL, operation_stack_save},
    {"stackrestore", NULL, operation_stack_restore},
    {"frameaddress", NULL, operation_frame_address},
    {"va_start", start_variadic, operation_va_start},
    {"va_copy", NULL, operation_va_copy},
    {"masked.load", masked, operation_masked_load, LANES_IN_PLACE},
    {"masked.gather", masked, operation_masked_load, LANES_SCATTERED},
    {"masked.expandload", masked, operation_masked_load, LANES_COMPRESSED},
    {"masked.store", masked, operation_masked_store, LANES_IN_PLACE},
    {"masked.scatter", masked, operation_masked_store, LANES_SCATTERED},
    {"masked.compressstore", masked, operation_masked_store, LANES_COMPRESSED},

    {"abs", unary, NULL, INTEGER_ABS},
    {"ctpop", unary, NULL, INTEGER_CTPOP},
    {"ctlz", unary, NULL, INTEGER_CTLZ},
    {"cttz", unary, NULL, INTEGER_CTTZ},
    {"bswap", unary, NULL, INTEGER_BSWAP},
    {"bitreverse", unary, NULL, INTEGER_BITREVERSE},
    {"fshl", funnel, operation_funnel, false},
    {"fshr", funnel, operation_funnel, true},
    {"umin", integer, NULL, INTEGER_UMIN},
    {"umax", integer, NULL, INTEGER_UMAX},
    {"smin", integer, NULL, INTEGER_SMIN},
    {"smax", integer, NULL, INTEGER_SMAX},
    {"ucmp", NULL, operation_three_way, INTEGER_ULT},
    {"scmp", NULL, operation_three_way, INTEGER_SLT},
    {"uadd.sat", integer, NULL, INTEGER_UADD_SAT},
    {"sadd.sat", integer, NULL, INTEGER_SADD_SAT},
    {"usub.sat", integer, NULL, INTEGER_USUB_SAT},
    {"ssub.sat", integer, NULL, INTEGER_SSUB_SAT},
    {"ushl.sat", integer, NULL, INTEGER_USHL_SAT},
    {"sshl.sat", integer, NULL, INTEGER_SSHL_SAT},
    {"uadd.with.overflow", with_overflow, operation_overflows, INTEGER_ADD, false},
    {"sadd.with.overflow", with_overflow, operation_overflows, INTEGER_ADD, true},
    {"usub.with.overflow", with_overflow, operation_overflows, INTEGER_SUB, false},
    {"ssub.with.overflow", with_overflow, operation_overflows, INTEGER_SUB, true},
    {"umul.with.overflow", with_overflow, operation_overflows, INTEGER_MUL, false},
    {"smul.with.overflow", with_overflow, operation_overflows, INTEGER_MUL, true},

    {"fabs", float_function, NULL, FLOAT_ABS},
    {"nearbyint", float_function, NULL, FLOAT_RINT},
    {"roundeven", float_function, NULL, FLOAT_RINT},
    {"lrint", round_to_integer, NULL, FLOAT_RINT},
    {"llrint", round_to_integer, NULL, FLOAT_RINT},
    {"lround", round_to_integer, NULL, FLOAT_ROUND},
    {"llround", round_to_integer, NULL, FLOAT_ROUND},
    {"pow", floating, NULL, FLOAT_POW},
    {"atan2", floating, NULL, FLOAT_ATAN2},
    {"copysign", floating, NULL, FLOAT_COPYSIGN},
    {"minnum", floating, NULL, FLOAT_MINNUM},
    {"maxnum", floating, NULL, FLOAT_MAXNUM},
    {"minimumnum", floating, NULL, FLOAT_MINNUM},
    {"maximumnum", floating, NULL, FLOAT_MAXNUM},
    {"minimum", floating, NULL, FLOAT_MINIMUM},
    {"maximum", floating, NULL, FLOAT_MAXIMUM},
    {"fmuladd", multiply_add},
    {"fma", NULL, operation_fma},
    {"powi", NULL, operation_power},
    {"ldexp", NULL, operation_scale},
    {"frexp", pair, operation_frexp},
    {"modf", pair, operation_modf},
    {"sincos", sine_and_cosine},
    {"is.fpclass", NULL, operation_float_class},
    {"fptoui.sat", cast, NULL, CAST_TO_INTEGER_SATURATED},
    {"fptosi.sat", cast, NULL, CAST_TO_INTEGER_SATURATED, true},

    {"vector.partial.reduce.add", NULL, operation_partial_sums},
    {"vector.reduce.add", NULL, operation_reduce, INTEGER_ADD},
    {"vector.reduce.mul", NULL, operation_reduce, INTEGER_MUL},
    {"vector.reduce.and", NULL, operation_reduce, INTEGER_AND},
    {"vector.reduce.or", NULL, operation_reduce, INTEGER_OR},
    {"vector.reduce.xor", NULL, operation_reduce, INTEGER_XOR},
    {"vector.reduce.umin", NULL, operation_reduce, INTEGER_UMIN},
    {"vector.reduce.umax", NULL, operation_reduce, INTEGER_UMAX},
    {"vector.reduce.smin", NULL, operation_reduce, INTEGER_SMIN},
    {"vector.reduce.smax", NULL, operation_reduce, INTEGER_SMAX},
    {"vector.reduce.fadd", NULL, operation_reduce_float, FLOAT_ADD, true},
    {"vector.reduce.fmul", NULL, operation_reduce_float, FLOAT_MUL, true},
    {"vector.reduce.fmin", NULL, operation_reduce_float, FLOAT_MINNUM},
    {"vector.reduce.fmax", NULL, operation_reduce_float, FLOAT_MAXNUM},
    {"vector.reduce.fminimum", NULL, operation_reduce_float, FLOAT_MINIMUM},
    {"vector.reduce.fmaximum", NULL, operation_reduce_float, FLOAT_MAXIMUM},
    FLOAT_FUNCTIONS(FLOAT_ROW){0},
};

/* With the default rounding and no flags to read, the rest of these are their generic namesakes. */
static const IntrinsicLowering constrained_intrinsics[] = {
    {"fadd", floating, NULL, FLOAT_ADD},
    {"fsub", floating, NULL, FLOAT_SUB},
    {"fmul", floating, NULL, FLOAT_MUL},
    {"fdiv", floating, NULL, FLOAT_DIV},
    {"frem", floating, NULL, FLOAT_REM},
    {"fcmp", constrained_compare},
    {"fcmps", constrained_compare},
    {"fpext", cast, NULL, CAST_FLOAT},
    {"fptrunc", cast, NULL, CAST_FLOAT},
    {"fptosi", cast, NULL, CAST_TO_INTEGER, true},
    {"fptoui", cast, NULL, CAST_TO_INTEGER},
    {"sitofp", cast, NULL, CAST_FROM_INTEGER, true},
    {"uitofp", cast, NULL, CAST_FROM_INTEGER},
    {0},
};

static const IntrinsicLowering *find_row(const IntrinsicLowering *rows, Text name) {
    for (; rows->name; rows++) {
        Text rest = name;
        if (text_skip(&rest, rows->name) && (rest.length == 0 || rest.bytes[0] == '.'))
            return rows;
    }
    return NULL;
}

static const IntrinsicLowering *find_intrinsic(Text name) {
    text_skip(&name, "llvm.");
    if (text_skip(&name, "x86."))
        return find_row(sse_intrinsics, name);
    if (text_skip(&name, "experimental.constrained.") && find_row(constrained_intrinsics, name))
        return find_row(constrained_intrinsics, name);
    if (text_starts_with(name, "experimental.vector.")) /* until each was promoted */
        text_skip(&name, "experimental.");
    return find_row(generic_intrinsics, name);
}

void lower_intrinsic(Lowerer *lowerer, const LlvmGlobal *callee) {
    VmProgram *program = lowerer->program;
    VmSymbol *symbol = program_callee(program, program_address(program, lowerer->function->unit,
                                                               callee - lowerer->module->globals));
    if (symbol && !symbol->intrinsic)
        symbol->intrinsic = find_intrinsic(callee->name);
    const IntrinsicLowering *intrinsic = symbol ? symbol->intrinsic : NULL;
    if (!intrinsic) {
        emit_unsupported(lowerer, "the intrinsic '%.*s'",
                         TEXT_FORMAT(text_slice(callee->name, 0, 200)));
        return;
    }
    if (intrinsic->lower == ignored)
        return;
    const LlvmInstruction *call = lowered_instruction(lowerer);
    Operand arguments[INTRINSIC_ARGUMENTS + 1];
    for (uint32_t i = 0; i < COUNT_OF(arguments); i++) {
        const bool given =
            i < call->argument_count &&
            lowerer->module->types[llvm_operands(lowerer->body, call)[1 + i].type].kind !=
                LLVM_TYPE_METADATA;
        arguments[i] = given ? nth_operand(lowerer, 1 + i) : immediate_operand(64, 0);
    }
    (intrinsic->lower ? intrinsic->lower : run_operation)(lowerer, intrinsic,
                                                          result_operand(lowerer), arguments);
}
