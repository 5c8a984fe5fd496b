/* written_types.c: finds a type among those that a global's text holds. */
#include "engine/rewrite/written_types.h"

/* Adds the first type that the global spells from offset on, and returns it. */
static LlvmTypeId add_type_at(const LlvmModule *module, const LlvmGlobal *global, uint32_t offset,
                              Buffer *out) {
    const LlvmTypeUse *uses = module->type_uses + global->first_type_use;
    uint32_t low = 0, high = global->type_use_count - 1; /* it has its own type at least */
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (uses[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    buffer_add_text(out, llvm_text(module, uses[low].span));
    return uses[low].type;
}

static void add_star(uint32_t address_space, Buffer *out) {
    if (address_space)
        buffer_format(out, " addrspace(%u)", address_space);
    buffer_add_byte(out, '*');
}

void written_operand_type(const LlvmModule *module, const LlvmFunction *function,
                          const LlvmInstruction *instruction, uint32_t operand, Buffer *out) {
    const LlvmGlobal *global = &module->globals[function->global];
    const LlvmOperand *operands = llvm_operands(function, instruction);
    const LlvmShape shape = llvm_opcodes[instruction->opcode].shape;
    const bool callee = shape == LLVM_SHAPE_CALL && operand == 0;
    /* A phi or comparison has one type for all, and a call starts with its result's. */
    const bool leads = callee || shape == LLVM_SHAPE_PHI || shape == LLVM_SHAPE_COMPARE;
    const uint32_t start = leads ? instruction->operation_start : operands[operand].type_start;
    const LlvmTypeId type = add_type_at(module, global, start, out);
    if (!callee)
        return;
    /* Only a variadic call spells the whole type of its callee. Others spell the result's. */
    if (module->types[type].kind != LLVM_TYPE_FUNCTION) {
        buffer_add_string(out, " (");
        for (uint32_t i = 1; i <= instruction->argument_count; i++) {
            if (i > 1)
                buffer_add_string(out, ", ");
            add_type_at(module, global, operands[i].type_start, out);
        }
        buffer_add_byte(out, ')');
    }
    add_star(module->types[operands->type].address_space, out);
}

void written_parameter_type(const LlvmModule *module, const LlvmFunction *function,
                            uint32_t parameter, Buffer *out) {
    add_type_at(module, &module->globals[function->global],
                function->parameters[parameter].span.start, out);
}

void written_global_type(const LlvmModule *module, const LlvmGlobal *global, Buffer *out) {
    add_type_at(module, global, global->span.start, out);
    if (global->kind == LLVM_GLOBAL_FUNCTION) {
        const LlvmFunction *function = &module->functions[global->function];
        buffer_add_string(out, " (");
        for (uint32_t i = 0; i < function->parameter_count; i++) {
            if (i > 0)
                buffer_add_string(out, ", ");
            written_parameter_type(module, function, i, out);
        }
        if (module->types[global->type].variadic)
            buffer_add_string(out, function->parameter_count ? ", ..." : "...");
        buffer_add_byte(out, ')');
    }
    add_star(global->address_space, out);
}
