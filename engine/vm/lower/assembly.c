/* assembly.c: the inline assembly that runs: that without instructions, and x86's questions about
 * the processor. */
#include "engine/vm/lower/lower.h"

/* Whether it is empty, a hint to the processor, or one line of comment. */
static bool is_idle(Text code) {
    if (code.length == 0)
        return true;
    if (code.bytes[0] == '#' || text_starts_with(code, "/*"))
        return !text_contains(code, "\\0A");
    return text_is(code, "pause") || text_is(code, "nop") || text_is(code, "yield");
}

/* It only hides values from the optimizer, so its result is its input. */
static void lower_idle(Lowerer *lowerer, const LlvmInstruction *call) {
    if (call->type == LLVM_VOID)
        return;
    const Operand result = result_operand(lowerer);
    for (uint32_t i = call->argument_count; i >= 1; i--)
        if (llvm_operands(lowerer->body, call)[i].type == call->type) {
            emit_move(lowerer, result, nth_operand(lowerer, i));
            return;
        }
    if (call->argument_count)
        emit_unsupported(lowerer, "inline assembly with several results");
    emit(lowerer, OP_ZERO, (Op){.a = result.offset, .d = result.shape.size});
}

/* The compiler keeps ebx to itself, so code hands that one over in a register of any name. */
static X86Register register_named(Text constraint) {
    if (text_contains(constraint, "ax}"))
        return X86_EAX;
    if (text_contains(constraint, "cx}"))
        return X86_ECX;
    return text_contains(constraint, "dx}") ? X86_EDX : X86_EBX;
}

static void lower_question(Lowerer *lowerer, const LlvmInstruction *call, Text constraints,
                           OperationFunction *answer) {
    X86Register outputs[X86_REGISTER_COUNT];
    uint32_t output_count = 0, input_count = 0;
    Operand inputs[X86_REGISTER_COUNT] = {0};
    for (Text constraint; text_split(&constraints, ',', &constraint);) {
        const uint32_t tied = constraint.length == 1 ? (uint32_t)constraint.bytes[0] - '0' : 9;
        if (text_contains(constraint, "*"))
            emit_unsupported(lowerer, "inline assembly with an operand in memory");
        else if (text_starts_with(constraint, "=") && output_count < X86_REGISTER_COUNT)
            outputs[output_count++] = register_named(constraint);
        else if (!text_starts_with(constraint, "~") && input_count < call->argument_count)
            inputs[tied < output_count ? outputs[tied] : register_named(constraint)] =
                nth_operand(lowerer, ++input_count);
    }
    for (uint32_t i = 0; i < output_count; i++) {
        const Operand value = output_count == 1
                                  ? result_operand(lowerer)
                                  : temporary_operand(lowerer, member_shape(lowerer, i));
        emit_operation(lowerer, (VmOperation){.run = answer,
                                              .variant = outputs[i],
                                              .result = value,
                                              .operands = {inputs[X86_EAX], inputs[X86_ECX]}});
        if (output_count > 1)
            lower_set_member(lowerer, i, value);
    }
}

/* Takes the next quoted string off the front of rest. */
static Text take_quoted(Text *rest) {
    Text quoted = {0};
    text_split(rest, '"', &quoted);
    text_split(rest, '"', &quoted);
    return quoted;
}

void lower_assembly(Lowerer *lowerer, const LlvmInstruction *call) {
    Text rest = llvm_text(lowerer->module, llvm_operands(lowerer->body, call)->span);
    const Text code = text_trim(take_quoted(&rest)), constraints = take_quoted(&rest);
    /* Old assemblers did not know xgetbv, so code spells its bytes. */
    const bool is_xgetbv = text_is(code, "xgetbv") || text_is(code, ".byte 0x0f, 0x01, 0xd0") ||
                           text_is(code, ".byte 0x0f,0x01,0xd0");
    if (is_idle(code))
        lower_idle(lowerer, call);
    else if (text_contains(code, "cpuid"))
        lower_question(lowerer, call, constraints, operation_cpuid);
    else if (is_xgetbv)
        lower_question(lowerer, call, constraints, operation_xgetbv);
    else
        emit_unsupported(lowerer, "inline assembly \"%.*s\"",
                         TEXT_FORMAT(text_slice(code, 0, 100)));
}
