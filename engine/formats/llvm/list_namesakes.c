/* list_namesakes.c: globals whose names differ only in a counter or a hash share a key. Code that
 * uses one in place of another has changed, so each gets a mark that is free of that noise. */
#include "engine/formats/llvm/lister.h"

typedef struct {
    Text key;
    const LlvmGlobal *global;
} Namesake;

/* Within a key, by counter. */
static int compare_namesakes(const void *left, const void *right) {
    const Namesake *first = left, *second = right;
    const Text one = first->global->name, other = second->global->name;
    const int order = text_compare(first->key, second->key);
    return order                        ? order
           : one.length != other.length ? (one.length < other.length ? -1 : 1)
                                        : text_compare(one, other);
}

/* Hashes have no order that lasts, so instances of one generic are told apart by their shape. */
static uint64_t shape_of(LlvmUnit *unit, const LlvmGlobal *global) {
    const LlvmModule *module = unit->module;
    const LlvmFunction *function =
        global->function == LLVM_NONE ? NULL : &module->functions[global->function];
    uint64_t shape = module->types[global->type].size + 1;
    for (StatementId i = 0; function && i < function->instruction_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[i];
        const LlvmGlobal *callee = llvm_callee(module, function, instruction);
        shape = hash_of(callee ? llvm_global_key(unit, callee) : TEXT(""),
                        shape + instruction->opcode + (module->types[instruction->type].size << 8));
    }
    return shape;
}

void llvm_mark_namesakes(LlvmUnit *unit) {
    const LlvmModule *module = unit->module;
    Namesake *all = ARENA_ARRAY(unit->arena, Namesake, module->global_count);
    uint32_t count = 0;
    for (uint32_t i = 0; all && i < module->global_count; i++)
        if (!llvm_is_dependency(&module->globals[i]) &&
            !text_starts_with(module->globals[i].name, "llvm."))
            all[count++] =
                (Namesake){llvm_global_key(unit, &module->globals[i]), &module->globals[i]};
    array_sort(all, count, sizeof *all, compare_namesakes);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const LlvmGlobal *global = all[i].global;
        first = text_equal(all[i].key, all[first].key) ? first : i;
        const bool shared = i > first || (i + 1 < count && text_equal(all[i].key, all[i + 1].key));
        /* Whether a call goes to the same instance is settled when functions are paired. */
        if (text_equal(text_slice(global->name, 0, all[i].key.length), all[i].key))
            unit->marks[global - module->globals] = i - first;
        else if (shared && global->address_taken)
            unit->marks[global - module->globals] = shape_of(unit, global);
    }
}
