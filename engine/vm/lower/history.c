/* history.c: the ops with which a watched frame keeps its own history in registers: a copy of
 * its arguments, and a coordinate for each loop that it is in. A loop's header adds one to its
 * coordinate, so that a back edge needs no op, and an edge into the header starts it at -1. */
#include "engine/vm/lower/lower.h"

static uint32_t coordinate_register(const Lowerer *lowerer, uint32_t depth) {
    return lowerer->registers->coordinates + 8 * (depth - 1);
}

static uint32_t loop_depth(const Lowerer *lowerer, BlockId block) {
    const Nest *nest = &lowerer->registers->loops.cycles;
    return nest_depth(nest, nest->innermost[block]);
}

static bool is_header(const Lowerer *lowerer, BlockId block) {
    const Nest *nest = &lowerer->registers->loops.cycles;
    const CycleId cycle = nest->innermost[block];
    return cycle != NO_CYCLE && nest->cycles[cycle].header == block;
}

void lower_saved_arguments(Lowerer *lowerer) {
    if (lowerer->watch < VM_WATCH_HISTORY)
        return;
    const RegisterMap *registers = lowerer->registers;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < lowerer->body->parameter_count; i++) {
        const Shape shape = shape_of(lowerer->module, lowerer->body->parameters[i].type);
        emit_move(lowerer, (Operand){.offset = registers->arguments + offset, .shape = shape},
                  (Operand){.offset = offset, .shape = shape});
        offset += shape.size;
    }
}

void lower_iteration(Lowerer *lowerer, BlockId block) {
    if (lowerer->watch < VM_WATCH_HISTORY || !is_header(lowerer, block))
        return;
    const uint32_t coordinate = coordinate_register(lowerer, loop_depth(lowerer, block));
    emit(lowerer, OP_ADD_64_K, (Op){.a = coordinate, .b = coordinate, .k = 1});
}

static uint32_t loops_kept(const Lowerer *lowerer, BlockId target) {
    return trace_plan_move(&lowerer->registers->loops, lowered_instruction(lowerer)->block, target)
        .kept;
}

bool enters_loop(const Lowerer *lowerer, uint32_t edge) {
    const BlockId target = lowerer->body->successors[edge];
    return lowerer->watch >= VM_WATCH_HISTORY &&
           loops_kept(lowerer, target) < loop_depth(lowerer, target);
}

void lower_loop_entry(Lowerer *lowerer, uint32_t edge) {
    if (!enters_loop(lowerer, edge))
        return;
    const BlockId target = lowerer->body->successors[edge];
    const uint32_t innermost = loop_depth(lowerer, target);
    for (uint32_t depth = loops_kept(lowerer, target) + 1; depth <= innermost; depth++)
        emit(lowerer, OP_CONSTANT,
             (Op){.a = coordinate_register(lowerer, depth),
                  .k = depth == innermost && is_header(lowerer, target) ? UINT64_MAX : 0});
}
