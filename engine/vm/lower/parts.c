/* parts.c: the members of aggregates and the lanes of vectors. */
#include "engine/vm/lower/lower.h"

/* Whether a part at offset lies within the whole; if not, the statement is refused. */
static bool part_fits(Lowerer *lowerer, Shape whole, uint64_t offset, Shape part) {
    const bool fits = offset <= whole.size && part.stored_size <= whole.size - offset;
    if (!fits)
        emit_unsupported(lowerer, "a member that its aggregate does not have");
    return fits;
}

Shape member_shape(Lowerer *lowerer, uint32_t index) {
    LlvmTypeId type = lowered_instruction(lowerer)->type;
    uint64_t offset;
    const bool found = type_select_member(lowerer->module, &type, index, &offset);
    const Shape shape = shape_of(lowerer->module, type);
    return found && shape.size ? shape : shape_of_integer(64);
}

void lower_set_member(Lowerer *lowerer, uint32_t index, Operand value) {
    const Operand result = result_operand(lowerer);
    LlvmTypeId type = lowered_instruction(lowerer)->type;
    uint64_t offset = UINT64_MAX;
    type_select_member(lowerer->module, &type, index, &offset);
    if (part_fits(lowerer, result.shape, offset, value.shape))
        lower_encode(lowerer, result.offset + offset, value);
}

/* Of the member that the operands from `first` on select; UINT64_MAX if there is none. */
static uint64_t member_offset(Lowerer *lowerer, const LlvmInstruction *instruction,
                              uint32_t first) {
    LlvmTypeId type = llvm_operands(lowerer->body, instruction)->type;
    uint64_t total = 0, offset;
    for (uint32_t i = first; i < instruction->operand_count; i++) {
        if (!type_select_member(lowerer->module, &type, nth_operand(lowerer, i).bits, &offset))
            return UINT64_MAX;
        total += offset;
    }
    return total;
}

static void lower_member(Lowerer *lowerer, const LlvmInstruction *instruction, bool inserts) {
    const Operand result = result_operand(lowerer), whole = nth_operand(lowerer, 0);
    const Operand part = inserts ? nth_operand(lowerer, 1) : result;
    const uint64_t offset = member_offset(lowerer, instruction, 1 + inserts);
    if (!part_fits(lowerer, inserts ? result.shape : whole.shape, offset, part.shape))
        return;
    if (inserts) {
        emit_move(lowerer, result, whole);
        lower_encode(lowerer, result.offset + offset, part);
    } else {
        lower_decode(lowerer, result, register_of(lowerer, whole) + offset);
    }
}

/* A lane that can be read or written in place as a word of its stride. */
static bool is_known_lane(Shape vector, Shape element, Operand index) {
    if (!index.immediate || index.bits >= vector.lanes)
        return false;
    return shape_has_word_lanes(vector) && shape_is_word(element);
}

static Operand as_stored_lane(Operand element, Shape vector) {
    element.shape = shape_of_integer(8 * vector.stride);
    return element;
}

static void lower_extract(Lowerer *lowerer) {
    const Operand result = result_operand(lowerer);
    const Operand vector = nth_operand(lowerer, 0), index = nth_operand(lowerer, 1);
    if (is_known_lane(vector.shape, result.shape, index))
        lower_decode(lowerer, as_stored_lane(result, vector.shape),
                     register_of(lowerer, vector) + index.bits * vector.shape.stride);
    else
        emit_operation(
            lowerer,
            (VmOperation){.run = operation_extract, .result = result, .operands = {vector, index}});
}

static void lower_insert(Lowerer *lowerer) {
    const Operand result = result_operand(lowerer), vector = nth_operand(lowerer, 0);
    const Operand element = nth_operand(lowerer, 1), index = nth_operand(lowerer, 2);
    if (!is_known_lane(result.shape, element.shape, index)) {
        emit_operation(lowerer, (VmOperation){.run = operation_insert,
                                              .result = result,
                                              .operands = {vector, element, index}});
        return;
    }
    emit_move(lowerer, result, vector);
    lower_encode(lowerer, result.offset + index.bits * result.shape.stride,
                 as_stored_lane(element, result.shape));
}

static void lower_splat(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const Operand result = result_operand(lowerer);
    const LlvmInstruction *insertion =
        fused_definition(lowerer, llvm_operands(lowerer->body, instruction)->value);
    Operand element;
    if (insertion) {
        element = value_operand(lowerer, &llvm_operands(lowerer->body, insertion)[1]);
    } else {
        element = temporary_operand(lowerer, shape_of_integer(64));
        const uint32_t vector = register_of(lowerer, nth_operand(lowerer, 0));
        lower_decode(lowerer, as_stored_lane(element, result.shape), vector);
    }
    /* Multiplying by k repeats a lane across a word. */
    emit(lowerer, OP_SPLAT,
         (Op){.a = result.offset,
              .b = register_of(lowerer, element),
              .d = result.shape.size,
              .k = UINT64_MAX / integer_mask(8 * result.shape.stride)});
}

static void lower_shuffle(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const Operand result = result_operand(lowerer), left = nth_operand(lowerer, 0);
    const Operand right = nth_operand(lowerer, 1), mask = nth_operand(lowerer, 2);
    uint32_t *indices = ARENA_ARRAY(lowerer->program->arena, uint32_t, result.shape.lanes);
    if (!mask.constant) {
        emit_unsupported(lowerer, "a 'shufflevector' whose mask is no constant vector");
        return;
    }
    const LlvmConstant *written =
        llvm_constant(lowerer->module, llvm_operands(lowerer->body, instruction)[2].value);
    for (uint32_t lane = 0; lane < result.shape.lanes; lane++) {
        const LlvmConstant *index = written;
        if (written->kind == LLVM_CONSTANT_AGGREGATE && lane < written->element_count)
            index = &lowerer->module->constants[written->elements[lane]];
        indices[lane] = llvm_is_undefined(index) ? UINT32_MAX : lane_word(&mask, NULL, lane);
    }
    emit_operation(lowerer, (VmOperation){.run = operation_shuffle,
                                          .data = indices,
                                          .result = result,
                                          .operands = {left, right}});
}

static void lower_landing_pad(Lowerer *lowerer) {
    for (uint32_t member = 0; member < 2; member++) {
        const Operand value = temporary_operand(lowerer, member_shape(lowerer, member));
        emit_operation(lowerer,
                       (VmOperation){.run = operation_landing, .variant = member, .result = value});
        lower_set_member(lowerer, member, value);
    }
}

bool lower_parts(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    switch (instruction->opcode) {
    case LLVM_EXTRACTVALUE: lower_member(lowerer, instruction, false); break;
    case LLVM_INSERTVALUE: lower_member(lowerer, instruction, true); break;
    case LLVM_EXTRACTELEMENT: lower_extract(lowerer); break;
    case LLVM_INSERTELEMENT: lower_insert(lowerer); break;
    case LLVM_SHUFFLEVECTOR:
        if (is_splat(lowerer, instruction))
            lower_splat(lowerer, instruction);
        else
            lower_shuffle(lowerer, instruction);
        break;
    case LLVM_LANDINGPAD: lower_landing_pad(lowerer); break;
    default: return false;
    }
    return true;
}
