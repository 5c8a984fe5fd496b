/* operations.c: which of the machine's operations an instruction becomes, and how many. */
#include "engine/cost/operations.h"

#include "engine/cost/operation_table.h"
#include "engine/cost/processor.h"
#include "engine/llvm/features.h"

#define AS_CONSTANT(name, ...) DO_##name,
typedef enum { MACHINE_OPERATIONS(AS_CONSTANT) } MachineOperation;

#define AS_ROW(name, slots, unit, busy, latency) {slots, UNIT_##unit, busy, latency},
static const struct {
    double slots;
    ExecutionUnit unit;
    double busy, latency;
} machine_operations[] = {MACHINE_OPERATIONS(AS_ROW)};

enum { LARGEST_INLINE_COPY = 128, LARGEST_INLINE_COMPARISON = 32, SAVED_REGISTERS = 4 };

/* How a result is used. It is none of these if it is not used at all. */
enum { AS_ADDRESS = 1, AS_INDEX = 2, AS_CONDITION = 4, AS_VALUE = 8 };

/* ---- The function */

static void read_target(Pricing *pricing) {
    const LlvmFeatures target = llvm_function_features(pricing->module, pricing->body);
    pricing->vector_bits = target.has_avx ? WIDEST_VECTOR : 128;
    pricing->has_fma = target.has_fma;
    pricing->has_sse4 = target.has_sse4;
}

static uint8_t use_by(const LlvmInstruction *user, uint32_t operand) {
    switch (user->opcode) {
    case LLVM_LOAD: return AS_ADDRESS;
    case LLVM_STORE: return operand == 1 ? AS_ADDRESS : AS_VALUE;
    case LLVM_GETELEMENTPTR: return operand == 0 ? AS_ADDRESS : AS_INDEX;
    case LLVM_BR: return AS_CONDITION;
    default: return AS_VALUE;
    }
}

Pricing pricing_start(Arena *arena, const LlvmModule *module, const LlvmFunction *body) {
    Pricing pricing = {.module = module,
                       .body = body,
                       .uses = ARENA_ARRAY(arena, uint8_t, body->instruction_count)};
    read_target(&pricing);
    for (StatementId id = 0; id < body->instruction_count; id++) {
        const LlvmInstruction *user = &body->instructions[id];
        const LlvmOperand *operands = llvm_operands(body, user);
        if (llvm_opcodes[user->opcode].shape == LLVM_SHAPE_CALL) {
            const LlvmGlobal *callee = llvm_callee(module, body, user);
            if (llvm_intrinsic(callee)->class == LLVM_CLASS_NO_EFFECT)
                continue;
            const bool returns = user->opcode != LLVM_CALL || user[1].opcode != LLVM_UNREACHABLE;
            pricing.makes_calls |= returns && !(callee && llvm_is_reserved(callee->name));
        }
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (llvm_value_kind(operands[i].value) == LLVM_RESULT)
                pricing.uses[llvm_value_index(operands[i].value)] |= use_by(user, i);
    }
    return pricing;
}

/* ---- One instruction */

typedef struct {
    const Pricing *pricing;
    const LlvmInstruction *instruction;
    const LlvmOperand *operands; /* of a call, its arguments */
    uint32_t operand_count;
    uint8_t uses;
    /* Of the widest of its result and its first operand. */
    const LlvmType *lane;
    bool is_vector;
    double lanes, pieces; /* pieces are registers */
    OperationCost cost;
} Priced;

/* `count` of them side by side. */
static void issue(Priced *priced, MachineOperation operation, double count) {
    priced->cost.slots += count * machine_operations[operation].slots;
    priced->cost.busy[machine_operations[operation].unit] +=
        count * machine_operations[operation].busy;
    priced->cost.latency += machine_operations[operation].latency;
}

static void issue_either(Priced *priced, MachineOperation scalar, MachineOperation vector) {
    issue(priced, priced->is_vector ? vector : scalar, priced->pieces);
}

static void measure_shape(Priced *priced) {
    const LlvmType *types = priced->pricing->module->types;
    const LlvmType *type = &types[priced->instruction->type];
    const LlvmType *first = priced->operand_count ? &types[priced->operands[0].type] : type;
    if (first->store_size > type->store_size || type->kind == LLVM_TYPE_STRUCT)
        type = first;
    priced->is_vector = type->kind == LLVM_TYPE_VECTOR;
    priced->lane = priced->is_vector ? &types[type->element] : type;
    priced->lanes = priced->is_vector ? (double)type->count : 1;
    const uint64_t register_bytes = priced->is_vector ? priced->pricing->vector_bits / 8 : 8;
    const uint64_t registers = (type->store_size + register_bytes - 1) / register_bytes;
    priced->pieces = llvm_is_float_kind(type->kind) ? 1 : (double)GREATER(registers, 1);
}

static const LlvmConstant *constant_operand(const Priced *priced, uint32_t index) {
    if (index >= priced->operand_count)
        return NULL;
    return llvm_constant(priced->pricing->module, priced->operands[index].value);
}

static bool is_power_of_two(const LlvmConstant *constant) {
    return constant && constant->kind == LLVM_CONSTANT_INTEGER &&
           !(constant->bits & (constant->bits - 1));
}

static bool first_operand_is(const Priced *priced, LlvmOpcode opcode) {
    const LlvmInstruction *source =
        priced->operand_count ? llvm_definition(priced->pricing->body, priced->operands->value)
                              : NULL;
    return source && source->opcode == opcode;
}

static bool mentions(const Priced *priced, const char *word) {
    return text_contains(llvm_text(priced->pricing->module, priced->instruction->span), word);
}

static void price_multiplication(Priced *priced) {
    const uint32_t bits = priced->lane->bits;
    const LlvmConstant *factor = constant_operand(priced, 1);
    if (!priced->is_vector && factor && bits <= 64 && factor->bits <= 9)
        issue(priced, DO_SIMPLE, 1);
    else if (!priced->is_vector)
        issue(priced, DO_MULTIPLY, priced->pieces);
    else if (bits > 32)
        issue(priced, DO_VECTOR_MULTIPLY_64, priced->pieces);
    else if (bits == 16 || priced->pricing->has_sse4)
        issue(priced, DO_VECTOR_MULTIPLY, priced->pieces * (bits == 16 ? 1 : 2));
    else
        issue(priced, DO_VECTOR_MULTIPLY_32, priced->pieces);
}

static void price_division(Priced *priced, bool is_remainder) {
    const LlvmConstant *divisor = constant_operand(priced, 1);
    const uint32_t bits = priced->lane->bits;
    if (is_power_of_two(divisor) ||
        (divisor && llvm_has_flag(priced->instruction->flags, LLVM_FLAG_EXACT)))
        issue(priced, DO_SATURATE, priced->pieces);
    else if (bits > 64)
        priced->cost.library_function = "__divti3";
    else if (divisor && priced->is_vector && bits <= 32)
        issue(priced, DO_VECTOR_MULTIPLY_32, priced->pieces * (1 + is_remainder));
    else if (divisor)
        issue(priced, is_remainder ? DO_REMAINDER_BY_CONSTANT : DO_DIVIDE_BY_CONSTANT,
              priced->lanes);
    else
        issue(priced, bits > 32 ? DO_DIVIDE_64 : DO_DIVIDE_32, priced->lanes);
}

/* The divider takes 128 bits at a time. */
static void price_in_divider(Priced *priced, MachineOperation single, MachineOperation wide) {
    const double halves = priced->lanes * priced->lane->bits / 128;
    issue(priced, priced->lane->bits <= 32 ? single : wide, GREATER(halves, 1));
}

static void price_float(Priced *priced, MachineOperation operation) {
    if (priced->lane->kind == LLVM_TYPE_FP128)
        priced->cost.library_function = "__multf3";
    else if (operation == DO_DIVIDE_FLOATS)
        price_in_divider(priced, DO_DIVIDE_FLOATS, DO_DIVIDE_DOUBLES);
    else
        issue(priced, operation,
              priced->pieces * (priced->lane->kind == LLVM_TYPE_X86_FP80 ? 2 : 1));
}

/* A load or store has room for a base, one scaled index and an offset. */
static void price_address(Priced *priced) {
    uint32_t indices = 0;
    for (uint32_t i = 1; i < priced->operand_count; i++)
        indices += !constant_operand(priced, i);
    const LlvmType *types = priced->pricing->module->types;
    const LlvmType *element = &types[priced->instruction->source_type];
    for (uint32_t i = 2; i < priced->operand_count && element->kind == LLVM_TYPE_ARRAY; i++)
        element = &types[element->element];
    const bool is_scalable = element->size <= 8 && !(element->size & (element->size - 1));
    uint32_t count = (priced->uses & ~AS_ADDRESS) != 0;
    if (indices)
        count += indices - is_scalable;
    if (count)
        issue(priced, priced->is_vector ? DO_VECTOR_SIMPLE : DO_SIMPLE, count * priced->pieces);
}

static void price_cast(Priced *priced) {
    const LlvmType *types = priced->pricing->module->types;
    const LlvmTypeId from = priced->operands->type, to = priced->instruction->type;
    switch (priced->instruction->opcode) {
    case LLVM_ZEXT:
    case LLVM_SEXT:
        if (priced->is_vector)
            issue(priced, DO_SHUFFLE, priced->pieces * (priced->pricing->has_sse4 ? 1 : 1.5));
        else if (priced->instruction->opcode == LLVM_SEXT && !first_operand_is(priced, LLVM_LOAD))
            issue(priced, DO_SIMPLE, 1);
        else if (from != LLVM_I32 && !first_operand_is(priced, LLVM_LOAD))
            issue(priced, DO_EXTEND, 1);
        break;
    case LLVM_TRUNC:
        if (priced->is_vector)
            issue(priced, DO_SHUFFLE, priced->pieces);
        break;
    case LLVM_BITCAST:
        if ((types[from].kind == LLVM_TYPE_INTEGER) != (types[to].kind == LLVM_TYPE_INTEGER))
            issue(priced, DO_MOVE_LANE, 1);
        break;
    case LLVM_PTRTOINT:
    case LLVM_PTRTOADDR:
    case LLVM_INTTOPTR:
    case LLVM_ADDRSPACECAST: break;
    default: issue(priced, DO_CONVERT, priced->pieces);
    }
}

uint64_t inline_copy_size(const LlvmModule *module, const LlvmFunction *body,
                          const LlvmInstruction *call) {
    const LlvmGlobal *callee = llvm_callee(module, body, call);
    if (!callee || call->argument_count < 3)
        return 0;
    const LlvmIntrinsicClass class = llvm_intrinsic(callee)->class;
    uint64_t largest = 0;
    if (class == LLVM_CLASS_COPY_MEMORY || class == LLVM_CLASS_SET_MEMORY)
        largest = LARGEST_INLINE_COPY;
    else if (text_is(callee->name, "bcmp") || text_is(callee->name, "memcmp"))
        largest = LARGEST_INLINE_COMPARISON;
    const LlvmConstant *size = llvm_constant(module, llvm_operands(body, call)[3].value);
    return size && size->kind == LLVM_CONSTANT_INTEGER && size->bits <= largest ? size->bits : 0;
}

/* The back end calls the library only where that has to set errno. */
static bool is_root(const LlvmGlobal *callee) {
    return callee && (text_is(callee->name, "sqrt") || text_is(callee->name, "sqrtf"));
}

bool call_is_inlined(const LlvmModule *module, const LlvmFunction *body,
                     const LlvmInstruction *call) {
    return inline_copy_size(module, body, call) || is_root(llvm_callee(module, body, call));
}

static void price_inline_copy(Priced *priced, LlvmIntrinsicClass class, uint64_t size) {
    const uint64_t width = priced->pricing->vector_bits / 8, moves = (size + width - 1) / width;
    if (class != LLVM_CLASS_SET_MEMORY)
        issue(priced, DO_LOAD, (double)moves);
    issue(priced, class == LLVM_CLASS_NONE ? DO_MINIMUM : DO_STORE, (double)moves);
}

static void price_reduction(Priced *priced, MachineOperation operation) {
    issue(priced, operation, priced->pieces);
    for (double lanes = priced->lanes / priced->pieces; lanes > 1; lanes /= 2) {
        issue(priced, DO_SHUFFLE, 1);
        issue(priced, operation, 1);
    }
}

static void price_multiply_add(Priced *priced) {
    price_float(priced, DO_FLOAT_MULTIPLY);
    if (priced->pricing->has_fma)
        return;
    price_float(priced, DO_FLOAT_ADD);
    priced->cost.addend_latency = machine_operations[DO_FLOAT_ADD].latency;
}

static void price_float_unary(Priced *priced, const LlvmIntrinsic *intrinsic) {
    const FloatUnary operation = intrinsic->float_unary;
    const bool rounds = operation == FLOAT_FLOOR || operation == FLOAT_CEIL ||
                        operation == FLOAT_TRUNC || operation == FLOAT_RINT ||
                        operation == FLOAT_NEARBYINT || operation == FLOAT_ROUNDEVEN;
    if (operation == FLOAT_ABS)
        issue(priced, DO_VECTOR_SIMPLE, priced->pieces);
    else if (operation == FLOAT_SQRT)
        price_in_divider(priced, DO_ROOT_OF_FLOAT, DO_ROOT_OF_DOUBLE);
    else if (rounds && priced->pricing->has_sse4)
        issue(priced, DO_CONVERT, priced->pieces);
    else
        priced->cost.library_function = intrinsic->name;
}

static void price_float_binary(Priced *priced, const LlvmIntrinsic *intrinsic) {
    switch (intrinsic->floating) {
    case FLOAT_ADD:
    case FLOAT_SUB: price_float(priced, DO_FLOAT_ADD); break;
    case FLOAT_MUL: price_float(priced, DO_FLOAT_MULTIPLY); break;
    case FLOAT_DIV: price_float(priced, DO_DIVIDE_FLOATS); break;
    case FLOAT_REM: priced->cost.library_function = "fmod"; break;
    case FLOAT_POW:
    case FLOAT_ATAN2: priced->cost.library_function = intrinsic->name; break;
    case FLOAT_COPYSIGN: issue(priced, DO_VECTOR_SELECT, priced->pieces); break;
    default: price_float(priced, DO_FLOAT_MINIMUM);
    }
}

/* The intrinsics that their class does not tell the cost of. False for the rest. */
static bool price_by_name(Priced *priced, const LlvmIntrinsic *intrinsic) {
    switch (intrinsic->id) {
    case LLVM_INTRINSIC_FMULADD: price_multiply_add(priced); break;
    case LLVM_INTRINSIC_FMA:
        if (priced->pricing->has_fma)
            price_multiply_add(priced);
        else
            priced->cost.library_function = "fma";
        break;
    case LLVM_INTRINSIC_POWI:
    case LLVM_INTRINSIC_LDEXP:
    case LLVM_INTRINSIC_FREXP:
    case LLVM_INTRINSIC_MODF:
    case LLVM_INTRINSIC_SINCOS: priced->cost.library_function = intrinsic->name; break;
    case LLVM_INTRINSIC_BITREVERSE: issue(priced, DO_COUNT_ONES_BY_HAND, priced->pieces); break;
    case LLVM_INTRINSIC_CTPOP:
        issue(priced, priced->pricing->has_sse4 ? DO_COUNT_ZEROS : DO_COUNT_ONES_BY_HAND,
              priced->pieces);
        break;
    case LLVM_INTRINSIC_CTLZ:
    case LLVM_INTRINSIC_CTTZ: issue(priced, DO_COUNT_ZEROS, priced->lanes); break;
    case LLVM_INTRINSIC_UMUL_WITH_OVERFLOW:
    case LLVM_INTRINSIC_SMUL_WITH_OVERFLOW: issue(priced, DO_MULTIPLY, priced->lanes); break;
    case LLVM_INTRINSIC_ABS: issue_either(priced, DO_MINIMUM, DO_VECTOR_SELECT); break;
    default: return false;
    }
    return true;
}

static void price_intrinsic(Priced *priced, const LlvmIntrinsic *intrinsic) {
    if (price_by_name(priced, intrinsic))
        return;
    const bool has_blend = priced->pricing->has_sse4 || priced->lane->bits < 32;
    switch (intrinsic->class) {
    case LLVM_CLASS_NO_EFFECT:
    case LLVM_CLASS_IDENTITY:
    case LLVM_CLASS_QUERY:
    case LLVM_CLASS_TRAP: break;
    case LLVM_CLASS_COPY_MEMORY:
    case LLVM_CLASS_SET_MEMORY: issue(priced, DO_CALL, 1); break;
    case LLVM_CLASS_MASKED_LOAD:
    case LLVM_CLASS_MASKED_STORE:
        issue(priced, intrinsic->class == LLVM_CLASS_MASKED_LOAD ? DO_LOAD : DO_STORE,
              intrinsic->lanes == LLVM_LANES_IN_PLACE ? 2 * priced->pieces : priced->lanes);
        break;
    case LLVM_CLASS_INTEGER:
        issue_either(priced, DO_MINIMUM, has_blend ? DO_VECTOR_SIMPLE : DO_VECTOR_SELECT);
        break;
    case LLVM_CLASS_FUNNEL: issue_either(priced, DO_SIMPLE, DO_VECTOR_SELECT); break;
    case LLVM_CLASS_THREE_WAY: issue_either(priced, DO_SATURATE, DO_VECTOR_SELECT); break;
    case LLVM_CLASS_FLOAT: price_float_binary(priced, intrinsic); break;
    case LLVM_CLASS_FLOAT_UNARY: price_float_unary(priced, intrinsic); break;
    case LLVM_CLASS_ROUND_TO_INTEGER: priced->cost.library_function = intrinsic->name; break;
    case LLVM_CLASS_CAST: issue(priced, DO_CONVERT, priced->pieces); break;
    case LLVM_CLASS_SATURATING_CAST: issue(priced, DO_CONVERT, 3 * priced->lanes); break;
    case LLVM_CLASS_REDUCE: price_reduction(priced, DO_VECTOR_SIMPLE); break;
    case LLVM_CLASS_REDUCE_FLOAT:
    case LLVM_CLASS_REDUCE_FLOAT_FROM: price_reduction(priced, DO_FLOAT_ADD); break;
    default: issue_either(priced, DO_SIMPLE, DO_VECTOR_SIMPLE);
    }
}

/* A struct that is passed by value is copied to the stack. */
static void price_arguments(Priced *priced) {
    const Pricing *pricing = priced->pricing;
    issue(priced, DO_EXTEND, priced->operand_count);
    for (uint32_t i = 0; i < priced->operand_count; i++) {
        const LlvmSpan attributes = llvm_argument_attributes(&priced->operands[i]);
        if (!text_contains(llvm_text(pricing->module, attributes), "byval"))
            continue;
        const LlvmTypeId type =
            llvm_attribute_type(pricing->module, pricing->body, attributes, "byval");
        const uint64_t size = type == LLVM_NONE ? 0 : pricing->module->types[type].size;
        if (size <= LARGEST_INLINE_COPY) {
            price_inline_copy(priced, LLVM_CLASS_COPY_MEMORY, size);
            continue;
        }
        priced->cost.library_function = "memcpy";
        priced->cost.library_amount += size;
    }
}

static void price_call(Priced *priced) {
    const Pricing *pricing = priced->pricing;
    const LlvmInstruction *call = priced->instruction;
    const LlvmGlobal *callee = llvm_callee(pricing->module, pricing->body, call);
    const LlvmConstant *target = llvm_constant(pricing->module, priced->operands[-1].value);
    const uint64_t size = inline_copy_size(pricing->module, pricing->body, call);
    if (size) {
        price_inline_copy(priced, llvm_intrinsic(callee)->class, size);
    } else if (is_root(callee)) {
        price_in_divider(priced, DO_ROOT_OF_FLOAT, DO_ROOT_OF_DOUBLE);
    } else if (callee && llvm_is_reserved(callee->name)) {
        price_intrinsic(priced, llvm_intrinsic(callee));
    } else if (target && target->kind == LLVM_CONSTANT_ASSEMBLY) {
        const Text code = llvm_text(pricing->module, target->span);
        if (!text_contains(code, "\"\","))
            issue(priced, DO_SIMPLE, 1);
        priced->cost.atomic_updates = text_contains(code, "lock") || text_contains(code, "mfence");
    } else {
        price_arguments(priced);
        issue(priced, DO_CALL, 1);
    }
}

static void price_terminator(Priced *priced) {
    const LlvmBlock *block = &priced->pricing->body->blocks[priced->instruction->block];
    switch (priced->instruction->opcode) {
    case LLVM_RET:
        issue(priced, DO_SAVE_REGISTER, priced->pricing->makes_calls ? SAVED_REGISTERS : 0);
        issue(priced, DO_RETURN, 1);
        break;
    case LLVM_BR:
        if (priced->operand_count)
            issue(priced, DO_BRANCH, 1);
        else if (block->statement_count > block->phi_count + 1)
            issue(priced, DO_JUMP, 1);
        break;
    case LLVM_SWITCH:
    case LLVM_INDIRECTBR:
        if (block->edge_count > 4)
            issue(priced, DO_JUMP_BY_TABLE, 1);
        else
            issue(priced, DO_BRANCH, GREATER(block->edge_count, 2) - 1);
        break;
    case LLVM_RESUME: priced->cost.library_function = "_Unwind_Resume"; break;
    default: break;
    }
}

static void price_instruction(Priced *priced) {
    const LlvmInstruction *instruction = priced->instruction;
    const bool is_offset = priced->uses == AS_INDEX && constant_operand(priced, 1);
    switch (instruction->opcode) {
    case LLVM_PHI:
    case LLVM_ALLOCA:
    case LLVM_FREEZE:
    case LLVM_EXTRACTVALUE:
    case LLVM_INSERTVALUE:
    case LLVM_LANDINGPAD: break;
    case LLVM_ADD:
    case LLVM_OR:
        if (!is_offset)
            issue_either(priced, DO_SIMPLE, DO_VECTOR_SIMPLE);
        break;
    case LLVM_SHL:
    case LLVM_LSHR:
    case LLVM_ASHR:
        if (constant_operand(priced, 1))
            issue_either(priced, DO_SIMPLE, DO_VECTOR_SIMPLE);
        else
            issue_either(priced, DO_SHIFT_BY_VARIABLE, DO_VECTOR_SELECT);
        break;
    case LLVM_MUL: price_multiplication(priced); break;
    case LLVM_UDIV:
    case LLVM_SDIV: price_division(priced, false); break;
    case LLVM_UREM:
    case LLVM_SREM: price_division(priced, true); break;
    case LLVM_FNEG: issue(priced, DO_VECTOR_SIMPLE, priced->pieces); break;
    case LLVM_FADD:
    case LLVM_FSUB: price_float(priced, DO_FLOAT_ADD); break;
    case LLVM_FMUL: price_float(priced, DO_FLOAT_MULTIPLY); break;
    case LLVM_FDIV: price_float(priced, DO_DIVIDE_FLOATS); break;
    case LLVM_FREM: priced->cost.library_function = "fmod"; break;
    case LLVM_FCMP: price_float(priced, DO_FLOAT_COMPARE); break;
    case LLVM_ICMP:
        if (priced->uses & ~AS_CONDITION)
            issue_either(priced, DO_SIMPLE, DO_VECTOR_SIMPLE);
        break;
    case LLVM_SELECT:
        priced->is_vector |= llvm_is_float_kind(priced->lane->kind);
        issue_either(priced, DO_SIMPLE, DO_VECTOR_SELECT);
        break;
    case LLVM_EXTRACTELEMENT:
    case LLVM_INSERTELEMENT:
        issue(priced, llvm_is_float_kind(priced->lane->kind) ? DO_SHUFFLE : DO_MOVE_LANE, 1);
        break;
    case LLVM_SHUFFLEVECTOR: issue(priced, DO_SHUFFLE, priced->pieces); break;
    case LLVM_GETELEMENTPTR: price_address(priced); break;
    case LLVM_LOAD: issue(priced, DO_LOAD, priced->pieces); break;
    case LLVM_STORE:
        issue(priced, DO_STORE, priced->pieces);
        priced->cost.atomic_updates =
            llvm_has_flag(instruction->flags, LLVM_FLAG_ATOMIC) && mentions(priced, " seq_cst");
        break;
    case LLVM_FENCE:
        priced->cost.atomic_updates =
            mentions(priced, " seq_cst") && !mentions(priced, "singlethread");
        break;
    case LLVM_CMPXCHG:
    case LLVM_ATOMICRMW: priced->cost.atomic_updates = 1; break;
    default: issue_either(priced, DO_SIMPLE, DO_VECTOR_SIMPLE);
    }
}

OperationCost operation_cost(const Pricing *pricing, const LlvmInstruction *instruction) {
    const LlvmOpcodeRow *opcode = &llvm_opcodes[instruction->opcode];
    const bool is_call = opcode->shape == LLVM_SHAPE_CALL;
    Priced priced = {
        .pricing = pricing,
        .instruction = instruction,
        .operands = llvm_operands(pricing->body, instruction) + is_call,
        .operand_count = is_call ? instruction->argument_count : instruction->operand_count,
        .uses = pricing->uses[instruction - pricing->body->instructions],
    };
    measure_shape(&priced);
    if (is_call)
        price_call(&priced);
    else if (opcode->terminator)
        price_terminator(&priced);
    else if (opcode->shape == LLVM_SHAPE_CAST)
        price_cast(&priced);
    else
        price_instruction(&priced);
    priced.cost.library_calls = (uint32_t)priced.lanes;
    return priced.cost;
}
