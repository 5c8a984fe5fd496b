/* ssa.c: numbers the values of an LLVM function. */
#include "engine/formats/llvm/ssa.h"

#include "engine/formats/llvm/lattice_values.h"
#include "engine/formats/llvm/reader.h"
#include "engine/llvm/metadata.h"

static uint32_t value_count(const void *function) {
    return ((const LlvmSsa *)function)->values.count;
}

static SsaValueKind value_kind(const void *function, ValueId id) {
    const LlvmSsa *ssa = function;
    const LlvmValue value = ssa->values.items[id];
    const LlvmConstant *constant = llvm_constant(ssa->module, value);
    if (!constant)
        return llvm_value_kind(value) == LLVM_RESULT ? VALUE_RESULT : VALUE_ARGUMENT;
    return constant->kind == LLVM_CONSTANT_UNDEF || constant->kind == LLVM_CONSTANT_POISON
               ? VALUE_UNDEFINED
               : VALUE_CONSTANT;
}

static uint32_t statement_count(const void *function, BlockId block) {
    return ((const LlvmSsa *)function)->body->blocks[block].statement_count;
}

static SsaStatement statement(const void *function, StatementId id) {
    const LlvmSsa *ssa = function;
    const LlvmInstruction *instruction = &ssa->body->instructions[id];
    const LlvmBlock *block = &ssa->body->blocks[instruction->block];
    SsaStatement found = {
        .results = {&ssa->results[id], ssa->results[id] != NO_VALUE},
        .operands = {ssa->operands + instruction->first_operand, instruction->operand_count},
        .terminator = id + 1 == block->first_statement + block->statement_count};
    if (instruction->opcode == LLVM_PHI) {
        found.operands.count /= 2;
        found.incoming = found.operands.ids + found.operands.count;
    } else if (instruction->opcode == LLVM_CALL || instruction->opcode == LLVM_INVOKE) {
        const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, instruction);
        found.callee =
            callee && callee->kind == LLVM_GLOBAL_FUNCTION && callee->function != LLVM_NONE
                ? ssa->shared->function_ids[callee->function]
                : NO_FUNCTION;
        found.calls = found.callee != NO_FUNCTION;
    }
    return found;
}

static Text value_name(const void *function, ValueId id) {
    const LlvmSsa *ssa = function;
    const uint32_t index = llvm_value_index(ssa->values.items[id]);
    return id < ssa->body->parameter_count ? ssa->body->parameters[index].name
                                           : ssa->body->instructions[index].name;
}

static LlvmTypeId type_of(const LlvmSsa *ssa, ValueId id) {
    const LlvmValue value = ssa->values.items[id];
    switch (llvm_value_kind(value)) {
    case LLVM_RESULT: return ssa->body->instructions[llvm_value_index(value)].type;
    case LLVM_ARGUMENT: return ssa->body->parameters[llvm_value_index(value)].type;
    default: return llvm_constant(ssa->module, value)->type;
    }
}

static void spell_type(const void *function, ValueId id, Buffer *out) {
    const LlvmSsa *ssa = function;
    llvm_spell_type(ssa->module, type_of(ssa, id), out);
}

static const SsaOps llvm_ssa_ops = {value_count, value_kind, statement_count,
                                    statement,   value_name, spell_type};

/* NO_VALUE if memory runs out. */
static ValueId number_operand(Arena *arena, LlvmSsa *ssa, LlvmValue value) {
    const uint32_t index = llvm_value_index(value);
    if (llvm_value_kind(value) != LLVM_CONSTANT)
        return llvm_value_kind(value) == LLVM_RESULT ? ssa->results[index] : index;
    ValueId *id = &ssa->shared->constant_values[index];
    if (*id < ssa->values.count && ssa->values.items[*id] == value)
        return *id;
    *id = ssa->values.count;
    return VECTOR_PUSH(arena, &ssa->values, value) ? *id : NO_VALUE;
}

/* A phi that has one constant throughout must be seen to, though the module may hold it twice. */
static void number_phi(Arena *arena, LlvmSsa *ssa, const LlvmInstruction *phi) {
    const LlvmOperand *operands = llvm_operands(ssa->body, phi), *first = NULL;
    const uint32_t count = phi->operand_count / 2;
    for (uint32_t i = 0; i < count; i++) {
        const LlvmOperand *operand = &operands[2 * i];
        const LlvmConstant *constant = llvm_constant(ssa->module, operand->value);
        if (constant && constant->kind != LLVM_CONSTANT_UNDEF &&
            constant->kind != LLVM_CONSTANT_POISON) {
            if (!first)
                first = operand;
            else if (text_equal(llvm_text(ssa->module, first->span),
                                llvm_text(ssa->module, operand->span)))
                operand = first;
        }
        ssa->operands[phi->first_operand + i] = number_operand(arena, ssa, operand->value);
        ssa->operands[phi->first_operand + count + i] = llvm_value_index(operands[2 * i + 1].value);
    }
}

static bool number_locals(Arena *arena, LlvmSsa *ssa) {
    const LlvmFunction *body = ssa->body;
    ssa->results = arena_handle_array(arena, body->instruction_count);
    if (!ssa->results ||
        !VECTOR_RESERVE(arena, &ssa->values, body->parameter_count + body->instruction_count))
        return false;
    for (uint32_t i = 0; i < body->parameter_count; i++)
        ssa->values.items[ssa->values.count++] = llvm_value(LLVM_ARGUMENT, i);
    for (StatementId id = 0; id < body->instruction_count; id++) {
        const LlvmInstruction *instruction = &body->instructions[id];
        if (instruction->name.length) {
            ssa->results[id] = ssa->values.count;
            ssa->values.items[ssa->values.count++] = llvm_value(LLVM_RESULT, id);
        }
        if (ssa->operand_count < instruction->first_operand + instruction->operand_count)
            ssa->operand_count = instruction->first_operand + instruction->operand_count;
    }
    return true;
}

bool llvm_ssa_open(Arena *arena, LlvmSsaModule *shared, const LlvmFunction *body, Ssa *result) {
    LlvmSsa *ssa = ARENA_NEW(arena, LlvmSsa);
    if (!ssa)
        return false;
    *ssa = (LlvmSsa){.shared = shared, .module = shared->module, .body = body};
    if (!number_locals(arena, ssa))
        return false;
    ssa->operands = arena_handle_array(arena, ssa->operand_count);
    for (StatementId id = 0; !arena->failed && id < body->instruction_count; id++) {
        const LlvmInstruction *instruction = &body->instructions[id];
        const LlvmOperand *operands = llvm_operands(body, instruction);
        if (instruction->opcode == LLVM_PHI)
            number_phi(arena, ssa, instruction);
        else
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                ssa->operands[instruction->first_operand + i] =
                    number_operand(arena, ssa, operands[i].value);
    }
    *result = (Ssa){&llvm_ssa_ops, ssa};
    return !arena->failed && llvm_lattice_open(arena, ssa);
}

LlvmSsaModule *llvm_ssa_share(Arena *arena, const LlvmModule *module) {
    LlvmSsaModule *shared = ARENA_NEW(arena, LlvmSsaModule);
    if (!shared)
        return NULL;
    *shared = (LlvmSsaModule){.module = module,
                              .function_ids = arena_handle_array(arena, module->function_count),
                              .constant_values = arena_handle_array(arena, module->constant_count),
                              .lattice = llvm_lattice_share(arena, module)};
    if (arena->failed)
        return NULL;
    for (uint32_t i = 0; i < module->function_count; i++)
        shared->function_ids[i] = module->functions[i].block_count ? i : NO_FUNCTION;
    return shared;
}

static bool share_unit(Arena *arena, Unit *unit, void **result, Error *error) {
    LlvmSsaModule *shared = llvm_ssa_share(arena, llvm_unit_module(unit));
    if (!shared)
        return error_memory(error);
    memset(shared->function_ids, 0xff, shared->module->function_count * sizeof(FunctionId));
    for (uint32_t item = 0; item < unit->item_count; item++)
        if (unit->items[item].kind == ITEM_FUNCTION && !unit->items[item].alias)
            shared->function_ids[llvm_unit_function(unit, item) - shared->module->functions] = item;
    *result = shared;
    return true;
}

static bool open_item(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa,
                      Error *error) {
    return llvm_ssa_open(arena, shared, llvm_unit_function(unit, item), ssa) || error_memory(error);
}

static uint32_t item_size(const Unit *unit, uint32_t item) {
    return llvm_unit_function(unit, item)->instruction_count;
}

const FormatAnalyses llvm_analyses = {.share = share_unit,
                                      .ssa = open_item,
                                      .divergence = &llvm_divergence_adapter,
                                      .lattice = &llvm_lattice_adapter,
                                      .statement_count = item_size};
