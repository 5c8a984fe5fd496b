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
    return llvm_is_undefined(constant) ? VALUE_UNDEFINED : VALUE_CONSTANT;
}

static uint32_t statement_count(const void *function, BlockId block) {
    return ((const LlvmSsa *)function)->body->blocks[block].statement_count;
}

/* NO_FUNCTION unless the call is direct and the file defines its callee. */
static FunctionId called_function(const LlvmSsa *ssa, const LlvmInstruction *call) {
    const LlvmGlobal *callee = llvm_callee(ssa->module, ssa->body, call);
    if (!callee || callee->kind != LLVM_GLOBAL_FUNCTION || callee->function == LLVM_NONE)
        return NO_FUNCTION;
    return ssa->shared->function_ids[callee->function];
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
        found.callee = called_function(ssa, instruction);
        found.calls = found.callee != NO_FUNCTION;
    }
    return found;
}

static Text value_name(const void *function, ValueId id) {
    const LlvmSsa *ssa = function;
    const uint32_t index = llvm_value_index(ssa->values.items[id]);
    if (id < ssa->body->parameter_count)
        return ssa->body->parameters[index].name;
    return ssa->body->instructions[index].name;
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

static const SsaOps llvm_ssa_ops = {.value_count = value_count,
                                    .value_kind = value_kind,
                                    .statement_count = statement_count,
                                    .statement = statement,
                                    .value_name = value_name,
                                    .spell_type = spell_type};

/* A constant gets its ValueId when the function first uses it. */
static ValueId number_operand(Arena *arena, LlvmSsa *ssa, LlvmValue value) {
    const uint32_t index = llvm_value_index(value);
    if (llvm_value_kind(value) == LLVM_RESULT)
        return ssa->results[index];
    if (llvm_value_kind(value) != LLVM_CONSTANT)
        return index;
    /* The entry may be left from another function, so it holds only if it leads back here. */
    ValueId *id = &ssa->shared->constant_values[index];
    if (*id < ssa->values.count && ssa->values.items[*id] == value)
        return *id;
    *id = ssa->values.count;
    VECTOR_PUSH(arena, &ssa->values, value);
    return *id;
}

/* The module may hold one constant twice. Operands that are written like the phi's first constant
 * get its ValueId, so that a phi with one constant throughout is seen as such. */
static void number_phi(Arena *arena, LlvmSsa *ssa, const LlvmInstruction *phi) {
    const LlvmOperand *operands = llvm_operands(ssa->body, phi), *first = NULL;
    const uint32_t count = phi->operand_count / 2;
    for (uint32_t i = 0; i < count; i++) {
        const LlvmOperand *operand = &operands[2 * i];
        const LlvmConstant *constant = llvm_constant(ssa->module, operand->value);
        if (constant && !llvm_is_undefined(constant)) {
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

static void number_locals(Arena *arena, LlvmSsa *ssa) {
    const LlvmFunction *body = ssa->body;
    ssa->results = arena_handle_array(arena, body->instruction_count);
    VECTOR_RESERVE(arena, &ssa->values, body->parameter_count + body->instruction_count);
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
}

void llvm_ssa_open(Arena *arena, LlvmSsaModule *shared, const LlvmFunction *body, Ssa *result) {
    assert(body->block_count > 0);
    LlvmSsa *ssa = ARENA_NEW(arena, LlvmSsa);
    *ssa = (LlvmSsa){.shared = shared, .module = shared->module, .body = body};
    number_locals(arena, ssa);
    ssa->operands = arena_handle_array(arena, ssa->operand_count);
    for (StatementId id = 0; id < body->instruction_count; id++) {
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
    llvm_lattice_open(arena, ssa);
}

LlvmSsaModule *llvm_ssa_share(Arena *arena, const LlvmModule *module) {
    LlvmSsaModule *shared = ARENA_NEW(arena, LlvmSsaModule);
    *shared = (LlvmSsaModule){.module = module,
                              .function_ids = arena_handle_array(arena, module->function_count),
                              .constant_values = arena_handle_array(arena, module->constant_count),
                              .lattice = llvm_lattice_share(arena, module)};
    for (uint32_t i = 0; i < module->function_count; i++)
        shared->function_ids[i] = module->functions[i].block_count ? i : NO_FUNCTION;
    return shared;
}

static bool share_unit(Arena *arena, Unit *unit, void **result, Error *error) {
    (void)error;
    LlvmSsaModule *shared = llvm_ssa_share(arena, llvm_unit_module(unit));
    /* In a unit, a function's FunctionId is its item. */
    memset(shared->function_ids, 0xff, shared->module->function_count * sizeof(FunctionId));
    for (uint32_t item = 0; item < unit->item_count; item++)
        if (unit->items[item].kind == ITEM_FUNCTION && !unit->items[item].alias)
            shared->function_ids[llvm_unit_function(unit, item) - shared->module->functions] = item;
    *result = shared;
    return true;
}

static bool open_item(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa,
                      Error *error) {
    (void)error;
    llvm_ssa_open(arena, shared, llvm_unit_function(unit, item), ssa);
    return true;
}

static uint32_t item_size(const Unit *unit, uint32_t item) {
    return llvm_unit_function(unit, item)->instruction_count;
}

const FormatAnalyses llvm_analyses = {.share = share_unit,
                                      .ssa = open_item,
                                      .divergence = &llvm_divergence_adapter,
                                      .lattice = &llvm_lattice_adapter,
                                      .gpu = &llvm_gpu_adapter,
                                      .statement_count = item_size};
