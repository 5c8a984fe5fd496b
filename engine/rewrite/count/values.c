/* values.c: names and converts the values that the added code works on. */
#include "engine/rewrite/count/counting.h"
#include "engine/rewrite/written_types.h"

const char *value_compute(FunctionCounting *function, const char *format, ...) {
    Instrumenter *splicer = &function->counting->splicer;
    const Text name = arena_format(splicer->arena, "%%irlens.%u", splicer->name_count++);
    buffer_format(splicer->out, "%s = ", name.bytes);
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(splicer->out, format, arguments);
    va_end(arguments);
    buffer_add_string(splicer->out, "\n  ");
    return name.bytes;
}

const char *value_of_operand(const FunctionCounting *function, const LlvmInstruction *instruction,
                             uint32_t operand) {
    const Instrumenter *splicer = &function->counting->splicer;
    const LlvmSpan span = llvm_operands(function->body, instruction)[operand].span;
    return arena_copy_text(splicer->arena, llvm_text(splicer->module, span)).bytes;
}

/* pointer_type is how the module spells the value's type, if that is a pointer. */
static const char *to_word(FunctionCounting *function, LlvmTypeId type, const char *pointer_type,
                           const char *value) {
    const uint32_t bits = function->counting->splicer.module->types[type].bits;
    if (type == LLVM_PTR)
        return value_compute(function, "ptrtoint %s %s to i64", pointer_type, value);
    if (bits == 64)
        return value;
    return value_compute(function, "%s i%u %s to i64", bits < 64 ? "zext" : "trunc", bits, value);
}

const char *word_of_operand(FunctionCounting *function, const LlvmInstruction *instruction,
                            uint32_t operand) {
    const Instrumenter *splicer = &function->counting->splicer;
    const LlvmTypeId type = llvm_operands(function->body, instruction)[operand].type;
    SCOPED(buffer_release) Buffer written = {0};
    if (splicer->typed && type == LLVM_PTR)
        written_operand_type(splicer->module, function->body, instruction, operand, &written);
    else
        buffer_add_string(&written, "ptr");
    return to_word(function, type, buffer_string(&written),
                   value_of_operand(function, instruction, operand));
}

/* The library's functions return no other pointer than a char's. */
const char *word_of_result(FunctionCounting *function, const LlvmInstruction *call) {
    const Instrumenter *splicer = &function->counting->splicer;
    SCOPED(buffer_release) Buffer name = {0};
    llvm_spell_name('%', call->name, call->numbered, &name);
    return to_word(function, call->type, splicer->typed ? "i8*" : "ptr",
                   buffer_finish(&name, splicer->arena).bytes);
}
