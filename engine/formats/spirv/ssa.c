/* ssa.c: SPIR-V's values and statements, its sources of divergence and its integer operations. */
#include <assert.h>

#include "engine/formats/common/flat_ssa.h"
#include "engine/formats/spirv/module.h"

#define SIGNED(relation) ((relation) | RELATION_SIGNED)

static const OperationRow operations[] = {
    INTEGER_ROW("OpIAdd", INTEGER_ADD),
    INTEGER_ROW("OpISub", INTEGER_SUB),
    INTEGER_ROW("OpIMul", INTEGER_MUL),
    INTEGER_ROW("OpUDiv", INTEGER_UDIV),
    INTEGER_ROW("OpSDiv", INTEGER_SDIV),
    INTEGER_ROW("OpUMod", INTEGER_UREM),
    INTEGER_ROW("OpSRem", INTEGER_SREM),
    INTEGER_ROW("OpShiftLeftLogical", INTEGER_SHL),
    INTEGER_ROW("OpShiftRightLogical", INTEGER_LSHR),
    INTEGER_ROW("OpShiftRightArithmetic", INTEGER_ASHR),
    INTEGER_ROW("OpBitwiseAnd OpLogicalAnd", INTEGER_AND),
    INTEGER_ROW("OpBitwiseOr OpLogicalOr", INTEGER_OR),
    INTEGER_ROW("OpBitwiseXor", INTEGER_XOR),
    COMPARE_ROW("OpIEqual OpLogicalEqual", RELATION_EQUAL),
    COMPARE_ROW("OpINotEqual OpLogicalNotEqual", RELATION_UNEQUAL),
    COMPARE_ROW("OpULessThan", RELATION_LESS),
    COMPARE_ROW("OpULessThanEqual", RELATION_LESS | RELATION_EQUAL),
    COMPARE_ROW("OpUGreaterThan", RELATION_GREATER),
    COMPARE_ROW("OpUGreaterThanEqual", RELATION_GREATER | RELATION_EQUAL),
    COMPARE_ROW("OpSLessThan", SIGNED(RELATION_LESS)),
    COMPARE_ROW("OpSLessThanEqual", SIGNED(RELATION_LESS | RELATION_EQUAL)),
    COMPARE_ROW("OpSGreaterThan", SIGNED(RELATION_GREATER)),
    COMPARE_ROW("OpSGreaterThanEqual", SIGNED(RELATION_GREATER | RELATION_EQUAL)),
    {"OpNot OpLogicalNot", {OPERATION_NOT}},
    {"OpSNegate", {OPERATION_NEGATE}},
    {"OpUConvert", {OPERATION_ZERO_EXTEND}},
    {"OpSConvert", {OPERATION_SIGN_EXTEND}},
    {"OpCopyObject", {OPERATION_COPY}},
    {"OpBitcast", {OPERATION_BITCAST}},
    {"OpSelect", {OPERATION_SELECT}},
    {"OpFunctionCall", {OPERATION_CALL}},
    {"OpReturn OpReturnValue", {OPERATION_RETURN}},
    {0},
};

typedef struct {
    Arena *arena;
    const SpirvModule *module;
    uint32_t own;
    FlatFunction *function;
    HandleMap values; /* by id */
} Translator;

/* The width of a boolean or an integer type of up to 64 bits; else 0. */
static uint32_t integer_width(const SpirvInstruction *type) {
    if (text_is(type->opcode, "OpTypeBool"))
        return 1;
    int64_t width;
    if (!text_is(type->opcode, "OpTypeInt") || !parse_integer(spirv_operand_text(type, 0), &width))
        return 0;
    if (width < 1 || width > 64)
        return 0;
    return (uint32_t)width;
}

static Fact fact_of(const SpirvModule *module, const SpirvInstruction *definition) {
    const uint32_t width = integer_width(spirv_definition(module, spirv_operand_id(definition, 0)));
    if (!width)
        return fact_other();
    if (word_in(definition->opcode, "OpConstantTrue OpConstantFalse OpConstantNull"))
        return fact_integer(width, text_is(definition->opcode, "OpConstantTrue"));
    int64_t value;
    if (text_is(definition->opcode, "OpConstant") &&
        parse_integer(spirv_operand_text(definition, 1), &value))
        return fact_integer(width, (uint64_t)value);
    return fact_any_integer(width);
}

static ValueId add_value(Translator *translator, uint32_t id, SsaValueKind kind) {
    const SpirvModule *module = translator->module;
    const SpirvInstruction *definition = spirv_definition(module, id);
    const uint32_t type = spirv_operand_id(definition, 0);
    const bool is_source = kind == VALUE_ARGUMENT && !module->ids.items[translator->own].kernel;
    const FlatValue value = {.kind = kind,
                             .uniformity = is_source ? UNIFORMITY_NEVER : UNIFORMITY_INHERITED,
                             .name = text_from(module->spellings.texts.items[id], 1),
                             .type =
                                 type == SPIRV_NONE ? TEXT("") : module->ids.items[type].name.text,
                             .fact = fact_of(module, definition)};
    const ValueId number = translator->function->values.count;
    VECTOR_PUSH(translator->arena, &translator->function->values, value);
    handle_map_set(translator->arena, &translator->values, id, number);
    return number;
}

static bool makes_value(const SpirvModule *module, const SpirvInstruction *instruction) {
    const SpirvInstruction *type = spirv_definition(module, spirv_operand_id(instruction, 0));
    return instruction->result != SPIRV_NONE && !text_is(type->opcode, "OpTypeVoid");
}

/* NO_VALUE for a literal, a label, a type, a function or an instruction set. */
static ValueId operand_value(Translator *translator, const SpirvInstruction *user, uint32_t index) {
    const uint32_t id = spirv_operand_id(user, index);
    const Text opcode = spirv_definition(translator->module, id)->opcode;
    if (id == SPIRV_NONE || word_in(opcode, "OpLabel OpType* OpFunction OpExtInstImport"))
        return NO_VALUE;
    const ValueId known = handle_map_get(&translator->values, id);
    if (known != TABLE_NONE)
        return known;
    return add_value(translator, id, text_is(opcode, "OpUndef") ? VALUE_UNDEFINED : VALUE_CONSTANT);
}

static void add_operands(Translator *translator, const SpirvInstruction *instruction,
                         SsaStatement *statement) {
    ValueId *ids = ARENA_ARRAY(translator->arena, ValueId, (size_t)instruction->count + 1);
    const bool is_phi = text_is(instruction->opcode, "OpPhi");
    BlockId *incoming = is_phi ? ARENA_ARRAY(translator->arena, BlockId, instruction->count) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < instruction->count; i++) {
        const ValueId value = operand_value(translator, instruction, i);
        if (value == NO_VALUE)
            continue;
        if (is_phi) { /* each value is followed by the block that it comes from */
            incoming[count] =
                spirv_operand_block(translator->module, translator->own, instruction, i + 1);
            if (incoming[count] == NO_BLOCK)
                continue;
        }
        ids[count++] = value;
    }
    statement->operands = (ValueSpan){ids, count};
    statement->incoming = incoming;
    if (makes_value(translator->module, instruction)) {
        ids[count] = handle_map_get(&translator->values, instruction->result);
        statement->results = (ValueSpan){ids + count, 1};
    }
}

static bool derives_pointer(const SpirvInstruction *instruction) {
    return text_contains(instruction->opcode, "AccessChain") ||
           word_in(instruction->opcode, "OpBitcast OpCopyObject");
}

/* An invocation's own memory differs from the others'. So does the storage class Input, except
 * for the built-ins that describe the whole dispatch. */
static bool loads_divergent(const SpirvModule *module, const SpirvInstruction *load) {
    enum { LONGEST_CHAIN = 64 };
    uint32_t pointer = spirv_operand_id(load, 1);
    const SpirvInstruction *definition = spirv_definition(module, pointer);
    const Text storage =
        spirv_operand_text(spirv_definition(module, spirv_operand_id(definition, 0)), 0);
    if (!text_is(storage, "Input"))
        return word_in(storage, "Function Private Generic Output");
    for (int i = 0; i < LONGEST_CHAIN && derives_pointer(definition); i++) {
        pointer = spirv_operand_id(definition, 1);
        definition = spirv_definition(module, pointer);
    }
    if (pointer == SPIRV_NONE)
        return true;
    return !word_in(spirv_decoration(module, pointer, "BuiltIn"),
                    "WorkgroupId NumWorkgroups WorkgroupSize GlobalSize GlobalOffset WorkDim "
                    "EnqueuedWorkgroupSize SubgroupSize SubgroupMaxSize NumSubgroups SubgroupId "
                    "NumEnqueuedSubgroups");
}

static Uniformity uniformity_of(const SpirvModule *module, const SpirvInstruction *instruction) {
    const Text opcode = instruction->opcode;
    if (word_in(opcode, "OpGroupNonUniformBroadcast* OpGroupNonUniformBallot OpGroupNonUniformAll* "
                        "OpGroupNonUniformAny OpGroupBroadcast OpGroupAll OpGroupAny "
                        "OpSubgroupBallotKHR OpSubgroupFirstInvocationKHR"))
        return UNIFORMITY_ALWAYS;
    if (word_in(opcode, "OpGroup*") && text_is(spirv_operand_text(instruction, 2), "Reduce"))
        return UNIFORMITY_ALWAYS;
    if (text_is(opcode, "OpLoad") && loads_divergent(module, instruction))
        return UNIFORMITY_NEVER;
    if (word_in(opcode, "OpAtomic* OpFunctionCall OpGroup* OpSubgroup* "
                        "OpDPd* OpFwidth* OpIsHelperInvocationEXT"))
        return UNIFORMITY_NEVER;
    return UNIFORMITY_INHERITED;
}

static Operation branch_operation(Translator *translator, const SpirvInstruction *branch) {
    const SpirvModule *module = translator->module;
    const BlockId first = spirv_operand_block(module, translator->own, branch, 1);
    if (text_is(branch->opcode, "OpBranchConditional")) {
        const BlockId second = spirv_operand_block(module, translator->own, branch, 2);
        const bool sound = first != NO_BLOCK && second != NO_BLOCK;
        return (Operation){sound ? OPERATION_BRANCH : OPERATION_UNKNOWN, .target = first,
                           .otherwise = second};
    }
    SwitchCase *cases = ARENA_ARRAY(translator->arena, SwitchCase, branch->count / 2);
    Operation operation = {OPERATION_SWITCH, .otherwise = first, .cases = cases};
    for (uint32_t i = 2; i < branch->count; i += 2) {
        const BlockId target = spirv_operand_block(module, translator->own, branch, i + 1);
        int64_t value;
        if (target == NO_BLOCK || !parse_integer(spirv_operand_text(branch, i), &value))
            return (Operation){OPERATION_UNKNOWN};
        cases[operation.case_count++] = (SwitchCase){(uint64_t)value, target};
    }
    return first == NO_BLOCK ? (Operation){OPERATION_UNKNOWN} : operation;
}

static void add_statement(Translator *translator, const SpirvInstruction *instruction) {
    const SpirvModule *module = translator->module;
    FlatStatement flat = {.uniformity = uniformity_of(module, instruction),
                          .undefined = text_is(instruction->opcode, "OpUndef")};
    add_operands(translator, instruction, &flat.statement);
    flat.statement.terminator = word_in(instruction->opcode, "OpBranch* OpSwitch OpReturn* OpKill "
                                                             "OpUnreachable OpTerminate*");
    if (word_in(instruction->opcode, "OpBranchConditional OpSwitch"))
        flat.operation = branch_operation(translator, instruction);
    else
        flat.operation = flat_find_operation(operations, instruction->opcode);
    const uint32_t callee = spirv_operand_id(instruction, 1);
    if (flat.operation.kind == OPERATION_CALL && callee != SPIRV_NONE) {
        const SpirvId *called = &module->ids.items[callee];
        flat.statement.calls = called->kind == ID_FUNCTION && called->item != SPIRV_NONE;
        flat.statement.callee = called->item;
        /* OpenCL's built-in functions, where they are still calls. */
        if (word_in(called->name.raw, "_Z12get_group_id* _Z14get_local_size* _Z14get_num_groups* "
                                      "_Z15get_global_size* _Z12get_work_dim*"))
            flat.precisely_inherited = true;
    }
    VECTOR_PUSH(translator->arena, &translator->function->statements, flat);
    assert(translator->function->block_sizes.count > 0); /* the reader asks for a label first */
    translator->function->block_sizes.items[translator->function->block_sizes.count - 1]++;
}

static bool make_ssa(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa,
                     Error *error) {
    (void)shared;
    (void)error;
    const SpirvModule *module = unit->state;
    Translator translator = {.arena = arena,
                             .module = module,
                             .own = module->items.items[item],
                             .function = ARENA_NEW(arena, FlatFunction)};
    const SpirvId *own = &module->ids.items[translator.own];
    /* Values come first, since a phi may use one that is defined further down. */
    for (uint32_t i = own->definition + 1; i < own->end; i++) {
        const SpirvInstruction *instruction = &module->instructions.items[i];
        if (text_is(instruction->opcode, "OpFunctionParameter") &&
            instruction->result != SPIRV_NONE)
            add_value(&translator, instruction->result, VALUE_ARGUMENT);
        else if (spirv_is_statement(instruction) && makes_value(module, instruction))
            add_value(&translator, instruction->result, VALUE_RESULT);
    }
    for (uint32_t i = own->definition + 1; i < own->end; i++) {
        const SpirvInstruction *instruction = &module->instructions.items[i];
        if (spirv_is_statement(instruction))
            add_statement(&translator, instruction);
        else if (text_is(instruction->opcode, "OpLabel") && instruction->result != SPIRV_NONE)
            VECTOR_PUSH(arena, &translator.function->block_sizes, 0);
    }
    translator.function->has_threads = true;
    *ssa = (Ssa){&flat_ssa_ops, translator.function};
    return true;
}

const FormatAnalyses spirv_analyses = {
    .ssa = make_ssa, .divergence = &flat_divergence, .lattice = &flat_lattice};
