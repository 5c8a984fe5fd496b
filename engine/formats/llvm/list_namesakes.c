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

/* How many calls deep a shape looks: a thunk or a shim differs only in the instance it calls. */
enum { DEEPEST_SHAPE = 2 };

/* What an instruction computes with. A call's or a choice's numbers may be source positions. */
static uint64_t add_numbers(const LlvmModule *module, const LlvmFunction *function,
                            const LlvmInstruction *instruction, uint64_t shape) {
    if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL ||
        instruction->opcode == LLVM_PHI || instruction->opcode == LLVM_SELECT)
        return shape;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const LlvmConstant *constant =
            llvm_constant(module, llvm_operands(function, instruction)[i].value);
        if (constant && constant->kind <= LLVM_CONSTANT_FLOAT)
            shape = hash_of((Text){(const char *)&constant->bits, sizeof constant->bits}, shape);
    }
    return shape;
}

typedef struct {
    LlvmUnit *unit;
    bool *shared;                       /* by global: another has its key */
    uint64_t *known[DEEPEST_SHAPE + 1]; /* by depth and global; 0 until it is asked for */
} Shapes;

/* Hashes have no order that lasts, so instances of one generic are told apart by their shape. */
static uint64_t shape_of(Shapes *shapes, const LlvmGlobal *global, unsigned depth) {
    LlvmUnit *unit = shapes->unit;
    const LlvmModule *module = unit->module;
    uint64_t *known = &shapes->known[depth][global - module->globals];
    if (*known)
        return *known;
    const LlvmFunction *function =
        global->function == LLVM_NONE ? NULL : &module->functions[global->function];
    uint64_t shape = module->types[global->type].size + 1;
    for (StatementId i = 0; function && i < function->instruction_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[i];
        const LlvmGlobal *callee = llvm_callee(module, function, instruction);
        shape = hash_of(callee ? llvm_global_key(unit, callee) : TEXT(""),
                        shape + instruction->opcode + (module->types[instruction->type].size << 8));
        shape = add_numbers(module, function, instruction, shape);
        if (callee && depth < DEEPEST_SHAPE && shapes->shared[callee - module->globals])
            shape += shape_of(shapes, callee, depth + 1);
    }
    return *known = shape;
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
    Shapes shapes = {unit, ARENA_ARRAY(unit->arena, bool, module->global_count)};
    for (size_t depth = 0; depth < COUNT_OF(shapes.known); depth++)
        shapes.known[depth] = ARENA_ARRAY(unit->arena, uint64_t, module->global_count);
    if (unit->arena->failed)
        return;
    for (uint32_t i = 1; i < count; i++)
        if (text_equal(all[i - 1].key, all[i].key))
            shapes.shared[all[i - 1].global - module->globals] =
                shapes.shared[all[i].global - module->globals] = true;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const LlvmGlobal *global = all[i].global;
        first = text_equal(all[i].key, all[first].key) ? first : i;
        /* Whether a call goes to the same instance is settled when functions are paired. */
        if (text_equal(text_slice(global->name, 0, all[i].key.length), all[i].key))
            unit->marks[global - module->globals] = i - first;
        else if (shapes.shared[global - module->globals] && global->address_taken)
            unit->marks[global - module->globals] = shape_of(&shapes, global, 0);
    }
}
