/* addresses.c: the addresses in Julia's code, which differ from run to run. Each is recognized
 * by where it stands, never by its size alone: a mistake here would hide a change. */
#include "engine/formats/llvm/listing/lister.h"

enum { MOST_CASTS = 8 };

bool llvm_is_address(uint64_t number) { return number >> 32 && !(number >> 48); }

static const LlvmInstruction *definition_of(const Lister *lister, LlvmValue value) {
    const LlvmInstruction *found = NULL;
    for (unsigned depth = 0; depth < MOST_CASTS && llvm_value_kind(value) == LLVM_RESULT; depth++) {
        found = &lister->function->instructions[llvm_value_index(value)];
        if (llvm_opcodes[found->opcode].shape != LLVM_SHAPE_CAST)
            break;
        value = llvm_operands(lister->function, found)[0].value;
    }
    return found;
}

/* Whether value is the result of `opcode`, with `one` or `other` as its last operand. */
static bool ends_in(const Lister *lister, LlvmValue value, LlvmOpcode opcode, int one, int other) {
    const LlvmInstruction *found = definition_of(lister, value);
    if (!found || found->opcode != opcode)
        return false;
    const LlvmConstant *last = llvm_constant(
        lister->module, llvm_operands(lister->function, found)[found->operand_count - 1].value);
    return last && ((int64_t)last->bits == one || (int64_t)last->bits == other);
}

/* An object's type is an address in the word before it, whose low four bits are the collector's.
 * So such an address is passed to an allocation, stored before an object, or compared with a word
 * that was masked. */
static const LlvmOperand *find_type_tag(const Lister *lister, const LlvmInstruction *instruction) {
    const LlvmOperand *operands = llvm_operands(lister->function, instruction);
    const LlvmGlobal *callee = llvm_callee(lister->module, lister->function, instruction);
    if (callee && text_contains(callee->name, "gc_") && text_contains(callee->name, "alloc"))
        return &operands[instruction->argument_count];
    if (instruction->opcode == LLVM_STORE &&
        ends_in(lister, operands[1].value, LLVM_GETELEMENTPTR, -1, -8))
        return &operands[0];
    if (instruction->opcode == LLVM_ICMP && ends_in(lister, operands[0].value, LLVM_AND, -16, -16))
        return &operands[1];
    return NULL;
}

void list_find_addresses(Lister *lister) {
    const LlvmFunction *function = lister->function;
    if (!lister->unit->julia)
        return;
    for (StatementId i = 0; i < function->instruction_count; i++) {
        const LlvmOperand *tag = find_type_tag(lister, &function->instructions[i]);
        if (!tag)
            continue;
        const LlvmConstant *address = llvm_constant(lister->module, tag->value);
        if (address && llvm_is_address(address->bits))
            handle_map_set(lister->arena, &lister->addresses, address->bits, ADDRESS_UNLISTED);
    }
}
