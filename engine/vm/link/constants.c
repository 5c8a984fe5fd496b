/* constants.c: evaluates constants, constant expressions among them. A constant need not have the
 * type that its place calls for, so every write is bounded by the room that is left. */
#include <stdlib.h>

#include "engine/llvm/operations.h"
#include "engine/vm/link/program.h"

typedef struct {
    VmProgram *program;
    uint32_t unit;
    const LlvmModule *module;
} Scope;

static bool evaluate(const Scope *scope, uint32_t index, uint64_t *word);
static bool write_constant(const Scope *scope, uint32_t index, uint8_t *bytes, uint64_t room);

static Shape shape_of_constant(const Scope *scope, uint32_t index) {
    return shape_of(scope->module, scope->module->constants[index].type);
}

static bool evaluate_address(const Scope *scope, const LlvmConstant *constant, uint64_t *word) {
    LlvmTypeId type = constant->source_type;
    for (uint32_t i = 1; i < constant->element_count; i++) {
        uint64_t index, offset;
        if (!evaluate(scope, constant->elements[i], &index))
            return false;
        index = integer_signed(shape_of_constant(scope, constant->elements[i]).bits, index);
        if (i == 1)
            offset = index * scope->module->types[type].size;
        else if (!type_step(scope->module, &type, index, &offset))
            return false;
        *word += offset;
    }
    return true;
}

/* Objects lie too far apart for 32 bits, so remember what a difference of addresses stands for. */
static bool note_relative(VmProgram *program, VmAddress target, VmAddress base) {
    const VmAddress reached = base + (uint64_t)integer_signed(32, target - base);
    if (reached == target || handle_map_get(&program->relative_numbers, reached) != TABLE_NONE)
        return true;
    return VECTOR_PUSH(program->arena, &program->relative_targets, target) &&
           handle_map_set(program->arena, &program->relative_numbers, reached,
                          program->relative_targets.count - 1);
}

VmAddress constant_relative_target(const VmProgram *program, VmAddress base, uint32_t entry) {
    const VmAddress reached = base + (uint64_t)integer_signed(32, entry);
    const uint32_t number = handle_map_get(&program->relative_numbers, reached);
    return number == TABLE_NONE ? reached : program->relative_targets.items[number];
}

static bool evaluate_cast(LlvmOpcode opcode, Shape from, Shape to, uint64_t *word) {
    const bool sign = opcode == LLVM_SEXT || opcode == LLVM_SITOFP || opcode == LLVM_FPTOSI;
    if (opcode == LLVM_SITOFP || opcode == LLVM_UITOFP)
        *word = (uint64_t)float_from_integer(to.format, from.bits, sign, *word);
    else if (opcode == LLVM_FPTOSI || opcode == LLVM_FPTOUI)
        *word = (uint64_t)float_to_integer(from.format, to.bits, sign, *word);
    else if (opcode == LLVM_FPEXT || opcode == LLVM_FPTRUNC)
        *word = (uint64_t)float_convert(from.format, to.format, *word);
    else
        *word = integer_resize(from.bits, to.bits, sign, *word);
    return true;
}

static bool evaluate_binary(const Scope *scope, const LlvmConstant *constant, Shape shape,
                            uint64_t *word) {
    const uint64_t left = *word;
    uint64_t right;
    if (constant->element_count != 2 || !evaluate(scope, constant->elements[1], &right))
        return false;
    right &= integer_mask(shape.bits);
    IntegerOperation operation;
    IntegerPredicate predicate;
    FloatOperation float_operation;
    FloatPredicate float_predicate;
    if (constant->opcode == LLVM_ICMP && llvm_integer_predicate(constant->predicate, &predicate))
        *word = integer_compare(predicate, shape.bits, left, right);
    else if (constant->opcode == LLVM_FCMP &&
             llvm_float_predicate(constant->predicate, &float_predicate))
        *word = float_compare(float_predicate, shape.format, left, right);
    else if (llvm_float_operation(constant->opcode, &float_operation))
        *word = (uint64_t)float_binary(float_operation, shape.format, left, right);
    else if (llvm_integer_operation(constant->opcode, &operation) &&
             !integer_faults(operation, shape.bits, left, right))
        *word = integer_binary(operation, shape.bits, left, right);
    else
        return false;
    return constant->opcode != LLVM_SUB || note_relative(scope->program, left, right);
}

static bool evaluate_expression(const Scope *scope, const LlvmConstant *constant, uint64_t *word) {
    if (constant->element_count == 0)
        return false;
    if (constant->opcode == LLVM_BITCAST)
        return write_constant(scope, constant->elements[0], (uint8_t *)word, sizeof *word);
    if (!evaluate(scope, constant->elements[0], word))
        return false;
    const Shape first = shape_of_constant(scope, constant->elements[0]);
    if (constant->opcode == LLVM_GETELEMENTPTR)
        return evaluate_address(scope, constant, word);
    if (constant->opcode == LLVM_SELECT)
        return constant->element_count == 3 &&
               evaluate(scope, constant->elements[*word ? 1 : 2], word);
    if (llvm_opcodes[constant->opcode].shape == LLVM_SHAPE_CAST)
        return evaluate_cast(constant->opcode, first, shape_of(scope->module, constant->type),
                             word);
    return evaluate_binary(scope, constant, first, word);
}

static bool evaluate(const Scope *scope, uint32_t index, uint64_t *word) {
    const LlvmConstant *constant = &scope->module->constants[index];
    const Shape shape = shape_of(scope->module, constant->type);
    *word = 0;
    if (!shape_is_word(shape))
        return false;
    switch ((LlvmConstantKind)constant->kind) {
    case LLVM_CONSTANT_INTEGER:
    case LLVM_CONSTANT_FLOAT: *word = constant->bits; break;
    case LLVM_CONSTANT_ZERO:
    case LLVM_CONSTANT_UNDEF:
    case LLVM_CONSTANT_POISON: break;
    case LLVM_CONSTANT_GLOBAL:
        *word = program_address(scope->program, scope->unit, constant->global);
        break;
    case LLVM_CONSTANT_BLOCK_ADDRESS: *word = BLOCK_ADDRESSES + constant->bits; break;
    case LLVM_CONSTANT_EXPRESSION:
        if (!evaluate_expression(scope, constant, word))
            return false;
        break;
    default: return false;
    }
    *word &= integer_mask(shape.bits);
    return true;
}

static void write_bytes(uint8_t *bytes, uint64_t room, const void *source, uint64_t size) {
    if (size && room)
        memcpy(bytes, source, size < room ? size : room);
}

static bool write_vector(const Scope *scope, const LlvmConstant *constant, uint8_t *bytes,
                         uint64_t room) {
    const Shape shape = shape_of(scope->module, constant->type);
    const bool splat = constant->kind == LLVM_CONSTANT_SPLAT;
    if (!shape.vector || shape.stored_size > room ||
        constant->element_count != (splat ? 1 : shape.lanes))
        return false;
    uint8_t *lanes = calloc(1, shape.size);
    bool written = lanes != NULL;
    scope->program->arena->failed |= !lanes;
    for (uint32_t i = 0; written && i < shape.lanes; i++)
        written = write_constant(scope, constant->elements[splat ? 0 : i],
                                 lanes + (size_t)i * shape.stride, shape.stride);
    if (written)
        shape_encode(shape, lanes, bytes);
    free(lanes);
    return written;
}

static bool write_aggregate(const Scope *scope, const LlvmConstant *constant, uint8_t *bytes,
                            uint64_t room) {
    if (scope->module->types[constant->type].kind == LLVM_TYPE_VECTOR)
        return write_vector(scope, constant, bytes, room);
    for (uint32_t i = 0; i < constant->element_count; i++) {
        LlvmTypeId type = constant->type;
        uint64_t offset;
        if (!type_step(scope->module, &type, i, &offset) || offset > room ||
            !write_constant(scope, constant->elements[i], bytes + offset, room - offset))
            return false;
    }
    return true;
}

static bool write_constant(const Scope *scope, uint32_t index, uint8_t *bytes, uint64_t room) {
    const LlvmConstant *constant = &scope->module->constants[index];
    const uint64_t size = (scope->module->types[constant->type].bits + 7) / 8;
    switch ((LlvmConstantKind)constant->kind) {
    case LLVM_CONSTANT_ZERO:
    case LLVM_CONSTANT_UNDEF:
    case LLVM_CONSTANT_POISON: return true;
    case LLVM_CONSTANT_BYTES:
        write_bytes(bytes, room, constant->text.bytes, constant->text.length);
        return true;
    case LLVM_CONSTANT_AGGREGATE:
    case LLVM_CONSTANT_SPLAT: return write_aggregate(scope, constant, bytes, room);
    case LLVM_CONSTANT_EXPRESSION:
        if (constant->opcode == LLVM_BITCAST && constant->element_count == 1)
            return write_constant(scope, constant->elements[0], bytes, room);
        break;
    default: break;
    }
    uint64_t word = constant->bits;
    const bool literal =
        constant->kind == LLVM_CONSTANT_INTEGER || constant->kind == LLVM_CONSTANT_FLOAT;
    if (literal && constant->words)
        write_bytes(bytes, room, constant->words, size);
    else if (literal || evaluate(scope, index, &word))
        write_bytes(bytes, room, &word, size < sizeof word ? size : sizeof word);
    else
        return false;
    return true;
}

static Scope scope_of(VmProgram *program, uint32_t unit) {
    return (Scope){program, unit, program->units[unit].given.module};
}

bool constant_write(VmProgram *program, uint32_t unit, uint32_t constant, uint8_t *bytes,
                    uint64_t room) {
    const Scope scope = scope_of(program, unit);
    return write_constant(&scope, constant, bytes, room);
}

bool constant_word(VmProgram *program, uint32_t unit, uint32_t constant, uint64_t *word) {
    const Scope scope = scope_of(program, unit);
    return evaluate(&scope, constant, word);
}

const uint64_t *constant_registers(VmProgram *program, uint32_t unit, uint32_t constant,
                                   Shape shape, Arena *arena) {
    uint8_t *registers = arena_zeroed_array(arena, 2, shape.size);
    if (!registers || !shape.size ||
        !constant_write(program, unit, constant, registers + shape.size, shape.stored_size))
        return NULL;
    shape_decode(shape, registers + shape.size, registers);
    return (const uint64_t *)registers;
}
