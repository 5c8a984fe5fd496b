/* undefined.c: checks each scalar operation of up to 64 bits against its flags. */
#include "engine/run/undefined.h"

#include <math.h>

#include "engine/listing/names.h"
#include "engine/model/contrast.h"

typedef struct {
    Arena *arena;
    Text found;
} Watcher;

static __int128 widen(uint64_t bits, unsigned width, bool is_signed) {
    const unsigned spare = 64 - width;
    return is_signed ? (__int128)((int64_t)(bits << spare) >> spare) : (__int128)bits;
}

static bool overflows(LlvmOpcode opcode, unsigned width, bool is_signed, uint64_t left,
                      uint64_t right, uint64_t result) {
    const __int128 first = widen(left, width, is_signed), second = widen(right, width, is_signed);
    __int128 exact = opcode == LLVM_ADD ? first + second : first - second;
    if (opcode == LLVM_MUL || opcode == LLVM_SHL)
        if (__builtin_mul_overflow(first, opcode == LLVM_MUL ? second : (__int128)1 << right,
                                   &exact))
            return true;
    return exact != widen(result, width, is_signed);
}

static const char *check_integers(const LlvmInstruction *instruction, unsigned width, uint64_t left,
                                  uint64_t right, uint64_t result) {
    const LlvmOpcode opcode = instruction->opcode;
    if ((opcode == LLVM_SHL || opcode == LLVM_LSHR || opcode == LLVM_ASHR) && right >= width)
        return "shifts by its width or more";
    if (opcode != LLVM_ADD && opcode != LLVM_SUB && opcode != LLVM_MUL && opcode != LLVM_SHL)
        return NULL;
    if (llvm_has_flag(instruction->flags, LLVM_FLAG_NSW) &&
        overflows(opcode, width, true, left, right, result))
        return "overflows as a signed number";
    if (llvm_has_flag(instruction->flags, LLVM_FLAG_NUW) &&
        overflows(opcode, width, false, left, right, result))
        return "overflows as an unsigned number";
    return NULL;
}

static const char *check_conversion(bool is_signed, unsigned width, ValueKind kind, uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    const double limit = ldexp(1, (int)width - is_signed);
    const bool fits = trunc(real) >= (is_signed ? -limit : 0) && real < limit;
    return kind != VALUE_FLOAT || fits ? NULL : "converts a number that does not fit";
}

static void check_statement(void *context, Vm *vm, const VmFunction *function,
                            StatementId statement, const uint64_t *value) {
    Watcher *watcher = context;
    const LlvmInstruction *instruction = &function->body->instructions[statement];
    const LlvmType *type = &function->module->types[instruction->type];
    const LlvmOperand *operands = llvm_operands(function->body, instruction);
    if (!value || watcher->found.length || type->kind != LLVM_TYPE_INTEGER || type->bits > 64)
        return;
    const char *fault = NULL;
    const bool is_conversion =
        instruction->opcode == LLVM_FPTOSI || instruction->opcode == LLVM_FPTOUI;
    if (!is_conversion && (instruction->operand_count != 2 || instruction->opcode == LLVM_PHI))
        return;
    const uint64_t *left = vm_value(vm, operands[0].value),
                   *right = is_conversion ? left : vm_value(vm, operands[1].value);
    uint64_t bits = 0;
    if (left && is_conversion) {
        const ValueKind kind = vm_value_shown(function->module, operands[0].type, left, &bits);
        fault =
            check_conversion(instruction->opcode == LLVM_FPTOSI, (unsigned)type->bits, kind, bits);
    } else if (left && right) {
        fault = check_integers(instruction, (unsigned)type->bits, *left, *right, *value);
    }
    if (fault)
        watcher->found = arena_format(
            watcher->arena, "The cause is undefined behaviour in the program: in %s, `%s` %s.",
            text_brief(watcher->arena, name_display(watcher->arena, function->name.symbol)).bytes,
            text_brief(watcher->arena, llvm_text(function->module, instruction->span)).bytes,
            fault);
}

static VmWatch watch_all(void *context, const VmFunction *function) {
    (void)context;
    (void)function;
    return VM_WATCH_STATEMENTS;
}

Text undefined_find(Arena *arena, const BoundCase *bound) {
    Watcher watcher = {arena};
    const VmObserver observer = {
        .context = &watcher, .watch = watch_all, .statement = check_statement};
    RunSummary summary;
    case_run_once(arena, bound, &(CaseWatch){.observer = &observer}, &summary);
    if (!watcher.found.length && summary.outcome == OUTCOME_TRAPPED)
        return arena_format(arena, "The program is at fault: before any pass it %.*s.",
                            TEXT_FORMAT(run_describe_end(arena, &summary)));
    return watcher.found;
}
