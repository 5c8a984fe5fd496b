/* typed_pointers.c: the written type of each value that is or holds a typed pointer. An instruction
 * does not always spell its result's type, but each of its users does. */
#include "engine/rewrite/specialize/function.h"
#include "engine/rewrite/written_types.h"

typedef struct {
    const MutableFunction *code;
    HandleMap numbers; /* from the offset of an instruction or a constant in the text */
    TextVector types;
} Uses;

static bool may_hold_pointer(const LlvmModule *module, LlvmTypeId type) {
    const LlvmTypeKind kind = module->types[type].kind;
    return kind == LLVM_TYPE_POINTER || kind == LLVM_TYPE_STRUCT || kind == LLVM_TYPE_ARRAY ||
           kind == LLVM_TYPE_VECTOR;
}

Text typed_operand(const MutableFunction *code, const LlvmFunction *function,
                   const LlvmInstruction *instruction, uint32_t operand) {
    SCOPED(buffer_release) Buffer type = {0};
    written_operand_type(code->module, function, instruction, operand, &type);
    return buffer_finish(&type, code->arena);
}

static void learn_from(Uses *uses, const LlvmFunction *function, const LlvmInstruction *user) {
    const MutableFunction *code = uses->code;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const LlvmOperand *operand = &llvm_operands(function, user)[i];
        const uint32_t offset =
            llvm_value_kind(operand->value) == LLVM_RESULT
                ? function->instructions[llvm_value_index(operand->value)].span.start
                : operand->span.start;
        if (!may_hold_pointer(code->module, operand->type) ||
            handle_map_get(&uses->numbers, offset) != TABLE_NONE)
            continue;
        handle_map_set(code->arena, &uses->numbers, offset, uses->types.count);
        VECTOR_PUSH(code->arena, &uses->types, typed_operand(code, function, user, i));
    }
}

static Text type_at(const Uses *uses, uint64_t offset) {
    const uint32_t number = handle_map_get(&uses->numbers, offset);
    return number == TABLE_NONE ? (Text){0} : uses->types.items[number];
}

static Text own_type(const Uses *uses, const Node *node) {
    const MutableFunction *code = uses->code;
    const LlvmModule *module = code->module;
    SCOPED(buffer_release) Buffer type = {0};
    switch (node->kind) {
    case NODE_COPY: return type_at(uses, node->origin->span.start);
    case NODE_OFFSET: return TEXT("i8*");
    case NODE_CONSTANT: /* one without a text is the address of a block */
        return node->text.length ? type_at(uses, node->text.bytes - module->source.text.bytes)
                                 : TEXT("i8*");
    case NODE_ARGUMENT:
        written_parameter_type(module, code->frames.items[0].function, node->bits, &type);
        break;
    case NODE_GLOBAL: written_global_type(module, &module->globals[node->bits], &type); break;
    default: return (Text){0};
    }
    return buffer_finish(&type, code->arena);
}

/* A phi takes the type of an input. One that only ever gets zeros may have any. */
static void type_phis(const MutableFunction *code, Text *types) {
    for (bool changed = true; changed;) {
        changed = false;
        for (NodeId id = 0; id < code->nodes.count; id++) {
            const Node *node = node_at(code, id);
            if (node->kind != NODE_PHI)
                continue;
            for (uint32_t i = 0; !types[id].length && i < node->operands.count; i++) {
                types[id] = types[node->operands.items[i]];
                changed |= types[id].length > 0;
            }
        }
    }
    for (NodeId id = 0; id < code->nodes.count; id++)
        if (node_at(code, id)->type == LLVM_PTR && !types[id].length)
            types[id] = TEXT("i8*");
}

const Text *typed_values(const MutableFunction *code) {
    Uses uses = {.code = code};
    Text *types = ARENA_ARRAY(code->arena, Text, code->nodes.count);
    for (uint32_t frame = 0; frame < code->frames.count; frame++) {
        const LlvmFunction *function = code->frames.items[frame].function;
        for (StatementId i = 0; i < function->instruction_count; i++)
            learn_from(&uses, function, &function->instructions[i]);
    }
    for (NodeId id = 0; id < code->nodes.count; id++)
        if (may_hold_pointer(code->module, node_at(code, id)->type))
            types[id] = own_type(&uses, node_at(code, id));
    type_phis(code, types);
    return types;
}
