/* constants.c: evaluates constants, constant expressions among them. A constant need not have the
 * type that its place calls for, so every write is bounded by the room that is left. */

#include "engine/llvm/operations.h"
#include "engine/vm/machine/objects.h"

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

/* Adds the offsets of a getelementptr to its base, which is in *word. */
static bool evaluate_address(const Scope *scope, const LlvmConstant *constant, uint64_t *word) {
    LlvmTypeId type = constant->source_type;
    for (uint32_t i = 1; i < constant->element_count; i++) {
        uint64_t index, offset;
        if (!evaluate(scope, constant->elements[i], &index))
            return false;
        index = integer_signed(shape_of_constant(scope, constant->elements[i]).bits, index);
        if (i == 1)
            offset = index * scope->module->types[type].size;
        else if (!type_select_member(scope->module, &type, index, &offset))
            return false;
        *word += offset;
    }
    return true;
}

/* Objects lie too far apart for 32 bits, so remember what a difference of addresses stands for. */
static void note_relative(VmProgram *program, VmAddress target, VmAddress base) {
    const VmAddress reached = base + (uint64_t)integer_signed(32, target - base);
    if (reached == target || handle_map_get(&program->relative_numbers, reached) != TABLE_NONE)
        return;
    const uint32_t number = program->relative_targets.count;
    VECTOR_PUSH(program->arena, &program->relative_targets, target);
    handle_map_set(program->arena, &program->relative_numbers, reached, number);
}

VmAddress constant_relative_target(const VmProgram *program, VmAddress base, uint32_t entry) {
    const VmAddress reached = base + (uint64_t)integer_signed(32, entry);
    const uint32_t number = handle_map_get(&program->relative_numbers, reached);
    return number == TABLE_NONE ? reached : program->relative_targets.items[number];
}

static uint64_t cast_word(LlvmOpcode opcode, Shape from, Shape to, uint64_t word) {
    switch (opcode) {
    case LLVM_SITOFP:
    case LLVM_UITOFP:
        return (uint64_t)float_from_integer(to.format, from.bits, opcode == LLVM_SITOFP, word);
    case LLVM_FPTOSI:
    case LLVM_FPTOUI:
        return (uint64_t)float_to_integer(from.format, to.bits, opcode == LLVM_FPTOSI, word);
    case LLVM_FPEXT:
    case LLVM_FPTRUNC: return (uint64_t)float_convert(from.format, to.format, word);
    default: return integer_resize(from.bits, to.bits, opcode == LLVM_SEXT, word);
    }
}

/* The left operand is in *word, and has this shape. */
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
    if (constant->opcode == LLVM_SUB)
        note_relative(scope->program, left, right);
    return true;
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
    if (constant->opcode == LLVM_SELECT) {
        if (constant->element_count != 3)
            return false;
        return evaluate(scope, constant->elements[*word ? 1 : 2], word);
    }
    if (llvm_opcodes[constant->opcode].shape == LLVM_SHAPE_CAST) {
        *word = cast_word(constant->opcode, first, shape_of(scope->module, constant->type), *word);
        return true;
    }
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
    case LLVM_CONSTANT_BLOCK_ADDRESS: *word = scope->program->layout.blocks + constant->bits; break;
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
        memcpy(bytes, source, LESSER(size, room));
}

static bool write_vector(const Scope *scope, const LlvmConstant *constant, uint8_t *bytes,
                         uint64_t room) {
    const Shape shape = shape_of(scope->module, constant->type);
    const bool splat = constant->kind == LLVM_CONSTANT_SPLAT;
    if (!shape.vector || shape.stored_size > room)
        return false;
    if (constant->element_count != (splat ? 1 : shape.lanes))
        return false;
    /* Lanes may be packed in memory, so build the vector as in registers first. */
    SCOPED(object_bytes_release) uint8_t *lanes = object_bytes_create(shape.size);
    for (uint32_t i = 0; i < shape.lanes; i++) {
        const uint32_t element = constant->elements[splat ? 0 : i];
        if (!write_constant(scope, element, lanes + (size_t)i * shape.stride, shape.stride))
            return false;
    }
    shape_encode(shape, lanes, bytes);
    return true;
}

static bool write_aggregate(const Scope *scope, const LlvmConstant *constant, uint8_t *bytes,
                            uint64_t room) {
    if (scope->module->types[constant->type].kind == LLVM_TYPE_VECTOR)
        return write_vector(scope, constant, bytes, room);
    for (uint32_t i = 0; i < constant->element_count; i++) {
        LlvmTypeId type = constant->type;
        uint64_t offset;
        if (!type_select_member(scope->module, &type, i, &offset) || offset > room)
            return false;
        if (!write_constant(scope, constant->elements[i], bytes + offset, room - offset))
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
    case LLVM_CONSTANT_INTEGER:
    case LLVM_CONSTANT_FLOAT:
        if (constant->words)
            write_bytes(bytes, room, constant->words, size);
        else
            write_bytes(bytes, room, &constant->bits, LESSER(size, sizeof constant->bits));
        return true;
    case LLVM_CONSTANT_EXPRESSION:
        if (constant->opcode == LLVM_BITCAST && constant->element_count == 1)
            return write_constant(scope, constant->elements[0], bytes, room);
        break;
    default: break;
    }
    uint64_t word;
    if (!evaluate(scope, index, &word))
        return false;
    write_bytes(bytes, room, &word, LESSER(size, sizeof word));
    return true;
}

static Scope scope_of(VmProgram *program, uint32_t unit) {
    return (Scope){.program = program, .unit = unit, .module = program->units[unit].given.module};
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
    if (!shape.size)
        return NULL;
    uint8_t *registers = arena_zeroed_array(arena, 2, shape.size);
    uint8_t *stored = registers + shape.size;
    if (!constant_write(program, unit, constant, stored, shape.stored_size))
        return NULL;
    shape_decode(shape, stored, registers);
    return (const uint64_t *)registers;
}
