/* rearranging.c: the intrinsics that only move lanes, each as shuffles. */
#include "engine/vm/lower/lower.h"

static Operand argument(Lowerer *lowerer, uint32_t index) {
    return nth_operand(lowerer, 1 + index);
}

static uint32_t *new_indices(Lowerer *lowerer, Operand result) {
    return ARENA_ARRAY(lowerer->program->arena, uint32_t, result.shape.lanes);
}

static void emit_shuffle(Lowerer *lowerer, Operand result, Operand left, Operand right,
                         const uint32_t *indices) {
    emit_operation(lowerer, (VmOperation){.run = operation_shuffle,
                                          .data = indices,
                                          .result = result,
                                          .operands = {left, right}});
}

/* Since LLVM 22 the name gives the direction, where the offset's sign did. */
static uint32_t splice_start(Lowerer *lowerer, Text symbol, uint32_t lanes) {
    const int32_t offset = (int32_t)argument(lowerer, 2).bits;
    if (text_contains(symbol, ".right."))
        return lanes - (uint32_t)offset;
    return offset < 0 ? lanes + (uint32_t)offset : (uint32_t)offset;
}

void lower_rearrangement(Lowerer *lowerer, const LlvmGlobal *callee) {
    const LlvmIntrinsicId id = llvm_intrinsic(callee)->id;
    const bool takes_two = id == LLVM_INTRINSIC_SPLICE || id == LLVM_INTRINSIC_VECTOR_INSERT;
    const Operand result = result_operand(lowerer), first = argument(lowerer, 0);
    const Operand second = takes_two ? argument(lowerer, 1) : first;
    const Operand number = id == LLVM_INTRINSIC_REVERSE ? immediate_operand(32, 0)
                                                        : argument(lowerer, takes_two ? 2 : 1);
    const uint32_t lanes = result.shape.lanes, given = (uint32_t)number.bits;
    uint32_t *indices = new_indices(lowerer, result);
    if (!number.immediate)
        emit_unsupported(lowerer, "'%.*s' by a variable", TEXT_FORMAT(callee->name));
    for (uint32_t lane = 0; lane < lanes; lane++)
        switch (id) {
        case LLVM_INTRINSIC_REVERSE: indices[lane] = lanes - 1 - lane; break;
        case LLVM_INTRINSIC_SPLICE:
            indices[lane] = splice_start(lowerer, callee->name, lanes) + lane;
            break;
        case LLVM_INTRINSIC_VECTOR_EXTRACT: indices[lane] = given + lane; break;
        case LLVM_INTRINSIC_VECTOR_INSERT:
            indices[lane] = lane - given < second.shape.lanes ? lanes + lane - given : lane;
            break;
        default: { /* a matrix of `given` rows is transposed */
            const uint32_t columns = GREATER(lanes / GREATER(given, 1), 1);
            indices[lane] = lane % columns * given + lane / columns;
        }
        }
    emit_shuffle(lowerer, result, first, second, indices);
}

void lower_interleave(Lowerer *lowerer) {
    const uint32_t parts = lowered_instruction(lowerer)->argument_count;
    const Operand result = result_operand(lowerer);
    const Operand sofar[] = {temporary_operand(lowerer, result.shape),
                             temporary_operand(lowerer, result.shape)};
    const uint32_t lanes = result.shape.lanes;
    emit(lowerer, OP_ZERO, (Op){.a = sofar[0].offset, .d = result.shape.size});
    for (uint32_t part = 0; part < parts; part++) {
        uint32_t *indices = new_indices(lowerer, result);
        for (uint32_t lane = 0; lane < lanes; lane++)
            indices[lane] = lane % parts == part ? lanes + lane / parts : lane;
        emit_shuffle(lowerer, sofar[(part + 1) % 2], sofar[part % 2], argument(lowerer, part),
                     indices);
    }
    emit_move(lowerer, result, sofar[parts % 2]);
}

void lower_deinterleave(Lowerer *lowerer, uint32_t parts) {
    const Operand whole = argument(lowerer, 0);
    const Operand member = temporary_operand(lowerer, member_shape(lowerer, 0));
    for (uint32_t part = 0; part < parts; part++) {
        uint32_t *indices = new_indices(lowerer, member);
        for (uint32_t lane = 0; lane < member.shape.lanes; lane++)
            indices[lane] = lane * parts + part;
        emit_shuffle(lowerer, member, whole, whole, indices);
        lower_set_member(lowerer, part, member);
    }
}
