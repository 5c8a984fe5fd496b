/* control.c: calls, terminators, and the moves that give phis their values on each edge. */
#include "engine/vm/lower/lower.h"
#include "engine/vm/observe/profile.h"

/* Beyond this many moves on an edge, ordering them costs more than going through temporaries. */
#define ORDERED_MOVES 32

typedef struct {
    Operand target, source;
} Move;

/* Whether a phi needs a move for this value, since the two share no register. */
static bool needs_move(const Lowerer *lowerer, StatementId phi, LlvmValue value) {
    const uint32_t *offsets = lowerer->registers->offsets;
    return !value_is_local(value) || offsets[value_number(lowerer->body, value)] != offsets[phi];
}

/* One pass of a counting sort by predecessor. Counts go to first_incoming[block + 2]; filling
 * advances first_incoming[block + 1] from the block's start to the next block's. */
static void scan_incoming(Lowerer *lowerer, bool filling) {
    const LlvmFunction *body = lowerer->body;
    uint32_t *first = lowerer->first_incoming;
    for (StatementId phi = 0; phi < body->instruction_count; phi++) {
        const LlvmInstruction *instruction = &body->instructions[phi];
        if (instruction->opcode != LLVM_PHI)
            continue;
        const LlvmOperand *operands = llvm_operands(body, instruction);
        for (uint32_t i = 0; i + 1 < instruction->operand_count; i += 2) {
            if (!needs_move(lowerer, phi, operands[i].value))
                continue;
            const BlockId from = llvm_value_index(operands[i + 1].value);
            if (filling)
                lowerer->incoming[first[from + 1]++] =
                    (PhiIncoming){.phi = phi, .value = &operands[i]};
            else
                first[from + 2]++;
        }
    }
}

void gather_incoming(Lowerer *lowerer) {
    const uint32_t block_count = lowerer->body->block_count;
    uint32_t *first = ARENA_ARRAY(lowerer->arena, uint32_t, block_count + 2);
    lowerer->first_incoming = first;
    scan_incoming(lowerer, false);
    for (BlockId block = 0; block < block_count; block++)
        first[block + 2] += first[block + 1];
    lowerer->incoming = ARENA_ARRAY(lowerer->arena, PhiIncoming, first[block_count + 1]);
    scan_incoming(lowerer, true);
}

/* The first value that the current block hands to a phi from `phi` on. */
static const PhiIncoming *incoming_from(const Lowerer *lowerer, StatementId phi) {
    const uint32_t *bounds = &lowerer->first_incoming[lowered_instruction(lowerer)->block];
    uint32_t low = bounds[0], high = bounds[1];
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (lowerer->incoming[middle].phi < phi)
            low = middle + 1;
        else
            high = middle;
    }
    return &lowerer->incoming[low];
}

static const PhiIncoming *edge_values(const Lowerer *lowerer, uint32_t edge, uint32_t *count) {
    const LlvmBlock *target = &lowerer->body->blocks[lowerer->body->successors[edge]];
    const PhiIncoming *first = incoming_from(lowerer, target->first_statement);
    *count = incoming_from(lowerer, target->first_statement + target->phi_count) - first;
    return first;
}

static bool is_still_read(const Move *moves, uint32_t count, uint32_t offset) {
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].source.offset == offset)
            return true;
    return false;
}

static void save_source(Lowerer *lowerer, Move *move) {
    const Operand saved = temporary_operand(lowerer, move->source.shape);
    emit_move(lowerer, saved, move->source);
    move->source = saved;
}

/* Between registers, as if all at once. */
static void move_in_parallel(Lowerer *lowerer, Move *moves, uint32_t count) {
    const bool ordered = count <= ORDERED_MOVES;
    for (uint32_t i = 0; !ordered && i < count; i++)
        save_source(lowerer, &moves[i]);
    while (count > 0) {
        uint32_t next = 0;
        while (ordered && next < count && is_still_read(moves, count, moves[next].target.offset))
            next++;
        if (next == count) {
            /* Only cycles are left, and saving the source of any one move opens its cycle. */
            uint32_t saved = 0;
            while (moves[saved].source.offset >= lowerer->registers->size)
                saved++;
            save_source(lowerer, &moves[saved]);
            continue;
        }
        emit_move(lowerer, moves[next].target, moves[next].source);
        moves[next] = moves[--count];
    }
}

static Move phi_move(Lowerer *lowerer, PhiIncoming incoming) {
    const LlvmOperand phi = {.value = llvm_value(LLVM_RESULT, incoming.phi),
                             .type = lowerer->body->instructions[incoming.phi].type};
    const Operand target = value_operand(lowerer, &phi);
    return (Move){.target = target, .source = value_operand(lowerer, incoming.value)};
}

/* A phi lists a predecessor once for each of its edges, as from two cases of a switch. */
static bool is_repeated(const PhiIncoming *values, uint32_t index) {
    return index > 0 && values[index].phi == values[index - 1].phi;
}

static void lower_moves(Lowerer *lowerer, uint32_t edge) {
    uint32_t count, move_count = 0;
    const PhiIncoming *values = edge_values(lowerer, edge, &count);
    lowerer->temporary = lowerer->registers->size;
    if (count == 0)
        return;
    Move *moves = ARENA_ARRAY(lowerer->arena, Move, count);
    for (uint32_t i = 0; i < count; i++)
        if (value_is_local(values[i].value->value) && !is_repeated(values, i))
            moves[move_count++] = phi_move(lowerer, values[i]);
    move_in_parallel(lowerer, moves, move_count);
    /* Constants come last, since the moves above may read their targets. */
    for (uint32_t i = 0; i < count; i++) {
        if (value_is_local(values[i].value->value) || is_repeated(values, i))
            continue;
        const Move move = phi_move(lowerer, values[i]);
        emit_move(lowerer, move.target, move.source);
    }
}

static bool is_two_way(const Lowerer *lowerer) {
    const LlvmInstruction *terminator = lowered_instruction(lowerer);
    return terminator->opcode == LLVM_BR && terminator->operand_count &&
           lowerer->body->blocks[terminator->block].edge_count == 2;
}

/* A two-way branch counts its edges itself. */
static bool edges_count(const Lowerer *lowerer) {
    return lowerer->profiled && !is_two_way(lowerer);
}

static bool edge_is_empty(const Lowerer *lowerer, uint32_t edge) {
    uint32_t count;
    edge_values(lowerer, edge, &count);
    return count == 0 && !edges_count(lowerer) && !enters_loop(lowerer, edge);
}

static bool edge_leads_to_next(const Lowerer *lowerer, uint32_t edge) {
    return lowerer->body->successors[edge] == lowered_instruction(lowerer)->block + 1;
}

static void lower_edge(Lowerer *lowerer, uint32_t edge, bool may_fall_through) {
    const uint32_t target = block_point(lowerer->body->successors[edge]);
    lower_switch_site(lowerer, edge);
    lower_moves(lowerer, edge);
    lower_loop_entry(lowerer, edge);
    /* Only a jump charges the pending steps. */
    const bool falls_through =
        may_fall_through && !lowerer->pending && edge_leads_to_next(lowerer, edge);
    if (edges_count(lowerer))
        emit_jump(lowerer, OP_COUNT_JUMP,
                  (Op){.a = target, .c = counter_offset(lowerer->body, edge)});
    else if (!falls_through)
        emit_jump(lowerer, OP_JUMP, (Op){.a = target});
}

/* The point of an edge that is lowered elsewhere, if at all. */
static uint32_t distant_edge(Lowerer *lowerer, uint32_t edge) {
    if (!edge_is_empty(lowerer, edge))
        VECTOR_PUSH(lowerer->arena, &lowerer->stubs,
                    (EdgeStub){.terminator = lowerer->statement, .edge = edge});
    return edge_point(lowerer->body, edge);
}

static void lower_adjacent_edge(Lowerer *lowerer, uint32_t edge) {
    emit_point(lowerer, edge_point(lowerer->body, edge));
    lower_edge(lowerer, edge, true);
}

void lower_stubs(Lowerer *lowerer) {
    for (uint32_t i = 0; i < lowerer->stubs.count; i++) {
        const EdgeStub stub = lowerer->stubs.items[i];
        lowerer->statement = stub.terminator;
        lowerer->pending = 0;
        emit_point(lowerer, edge_point(lowerer->body, stub.edge));
        lower_edge(lowerer, stub.edge, false);
    }
}

static void lower_br(Lowerer *lowerer, const LlvmInstruction *branch, uint32_t first) {
    /* Go straight on to the next block, or else along an edge that needs ops in any case. */
    const bool goes_on_if_true =
        edge_leads_to_next(lowerer, first) ||
        (!edge_leads_to_next(lowerer, first + 1) && !edge_is_empty(lowerer, first));
    const uint32_t taken = first + goes_on_if_true, other = first + !goes_on_if_true;
    const uint32_t point = distant_edge(lowerer, taken);
    if (lowerer->profiled)
        emit_jump(lowerer, OP_COUNT_IF,
                  (Op){.a = point,
                       .b = register_of(lowerer, nth_operand(lowerer, 0)),
                       .c = counter_offset(lowerer->body, first),
                       .e = !goes_on_if_true});
    else
        lower_branch(lowerer, llvm_operands(lowerer->body, branch), !goes_on_if_true, point);
    lower_adjacent_edge(lowerer, other);
}

static int compare_cases(const void *left, const void *right) {
    const OpSwitchCase *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* The cases' distances are points, like the default. There is at least one. */
static void emit_switch(Lowerer *lowerer, uint32_t selector, OpSwitchCase *cases, uint32_t count,
                        uint32_t otherwise) {
    assert(count > 0);
    array_sort(cases, count, sizeof *cases, compare_cases);
    const uint64_t least = cases[0].value, span = cases[count - 1].value - least;
    const bool dense = span < 4 * (uint64_t)count + 64;
    const uint32_t kept_count = dense ? span + 1 : count;
    OpSwitchCase *kept = ARENA_ARRAY(lowerer->program->arena, OpSwitchCase, kept_count);
    const Op op = {.a = otherwise, .b = selector, .c = kept_count, .data = kept};
    if (!dense) {
        memcpy(kept, cases, count * sizeof *kept);
        emit_jump(lowerer, OP_SWITCH_SORTED, op);
        return;
    }
    /* A table with an entry for every value from the least to the greatest. */
    for (uint32_t i = 0; i < kept_count; i++)
        kept[i] = (OpSwitchCase){.value = least + i, .distance = otherwise};
    for (uint32_t i = 0; i < count; i++)
        kept[cases[i].value - least] = cases[i];
    emit_jump(lowerer, OP_SWITCH_DENSE, op);
}

/* The number of the case that a selector of several words equals, or 0. */
static Operand number_of_case(Lowerer *lowerer, Operand selector, uint32_t count) {
    const Operand number = temporary_operand(lowerer, shape_of_integer(64));
    const Operand equal = temporary_operand(lowerer, shape_of_integer(1));
    emit_move(lowerer, number, immediate_operand(64, 0));
    for (uint32_t i = 1; i < count; i++) {
        lower_compare(lowerer, INTEGER_EQ, equal, selector, nth_operand(lowerer, i));
        lower_select(lowerer, number, equal, immediate_operand(64, i), number);
    }
    return number;
}

static void lower_switch(Lowerer *lowerer, uint32_t first, uint32_t count) {
    Operand selector = nth_operand(lowerer, 0);
    const bool word = shape_is_word(selector.shape);
    OpSwitchCase *cases = ARENA_ARRAY(lowerer->arena, OpSwitchCase, count);
    /* The first edge is the default. */
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t value = word ? nth_operand(lowerer, i).bits : i;
        cases[i - 1] = (OpSwitchCase){.value = value, .distance = distant_edge(lowerer, first + i)};
    }
    const uint32_t otherwise = distant_edge(lowerer, first);
    if (!word)
        selector = number_of_case(lowerer, selector, count);
    emit_switch(lowerer, register_of(lowerer, selector), cases, count - 1, otherwise);
}

static void lower_indirectbr(Lowerer *lowerer, uint32_t first, uint32_t count) {
    const uint32_t stray = call_point(lowerer->body, lowerer->statement);
    OpSwitchCase *cases = ARENA_ARRAY(lowerer->arena, OpSwitchCase, count);
    for (uint32_t i = 0; i < count; i++)
        cases[i] = (OpSwitchCase){.value = lowerer->program->layout.blocks +
                                           lowerer->body->successors[first + i],
                                  .distance = distant_edge(lowerer, first + i)};
    if (count > 0)
        emit_switch(lowerer, register_of(lowerer, nth_operand(lowerer, 0)), cases, count, stray);
    emit_point(lowerer, stray);
    emit_stop(lowerer, OUTCOME_TRAPPED,
              "wild jump to an address that is none of the listed labels");
}

static void lower_return(Lowerer *lowerer, const LlvmInstruction *instruction) {
    const Operand value =
        instruction->operand_count ? nth_operand(lowerer, 0) : immediate_operand(64, 0);
    if (lowerer->watch >= VM_WATCH_CALLS)
        emit(lowerer, OP_EVENT, (Op){.a = EVENT_LEAVE, .b = register_of(lowerer, value)});
    if (lowerer->profiled)
        emit(lowerer, OP_PROFILE_LEAVE, (Op){.d = lowerer->pending});
    Op op = {.c = value.shape.size, .k = value.bits};
    Opcode opcode = OP_RETURN_K;
    if (!value.immediate) {
        op.b = register_of(lowerer, value);
        opcode = value.shape.size == 8 ? OP_RETURN : OP_RETURN_BYTES;
    }
    op.d = take_steps(lowerer);
    emit(lowerer, opcode, op);
}

/* Puts the arguments where the callee's frame will begin, and gives their number of words. The call
 * op itself moves the first two words, from its registers e and f. */
static uint32_t lower_arguments(Lowerer *lowerer, const LlvmInstruction *call, Op *op) {
    const uint32_t start = lowerer->registers->size;
    uint64_t size = 0;
    op->e = start;
    op->f = start + 8;
    for (uint32_t i = 1; i <= call->argument_count; i++) {
        const Operand argument = nth_operand(lowerer, i);
        const bool word_in_register = argument.shape.size == 8 && !operand_is_constant(argument);
        if (word_in_register && size == 0)
            op->e = argument.offset;
        else if (word_in_register && size < 16)
            op->f = argument.offset;
        else
            emit_move(lowerer, (Operand){.offset = start + size, .shape = argument.shape},
                      argument);
        size += argument.shape.size;
    }
    lowerer->temporary = start + size + 8 * HOST_LEAST_WORDS;
    return size / 8;
}

void lower_call(Lowerer *lowerer) {
    const LlvmInstruction *call = lowered_instruction(lowerer);
    if (!makes_call(lowerer, call)) {
        const LlvmGlobal *intrinsic = llvm_callee(lowerer->module, lowerer->body, call);
        if (intrinsic)
            lower_intrinsic(lowerer, intrinsic);
        else
            lower_assembly(lowerer, call);
        return;
    }
    flush_observations(lowerer);
    Op op = {.b = lowerer->registers->size};
    const uint32_t argument_words = lower_arguments(lowerer, call, &op);
    const Operand target = nth_operand(lowerer, 0), result = result_operand(lowerer);
    const bool direct = target.immediate && program_callee(lowerer->program, target.bits);
    op.a = result.offset;
    op.c = direct ? callee_number(&lowerer->program->layout, target.bits)
                  : register_of(lowerer, target);
    op.d = take_steps(lowerer);
    lowerer->points[call_point(lowerer->body, lowerer->statement)] = lowerer->ops.count;
    emit(lowerer, direct ? OP_CALL : OP_CALL_INDIRECT, op);
    OpPlace *place = last_place(lowerer);
    place->argument_words = argument_words;
    place->result_words = result.shape.size / 8;
    place->result_bits = shape_is_word(result.shape) ? result.shape.bits : 64;
}

void lower_terminator(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    const LlvmBlock *block = &lowerer->body->blocks[instruction->block];
    const uint32_t first = block->first_edge, count = block->edge_count;
    const LlvmOpcode opcode = instruction->opcode;
    if (opcode == LLVM_INVOKE || opcode == LLVM_CALLBR)
        lower_call(lowerer);
    finish_statement(lowerer);
    flush_observations(lowerer);
    if (opcode == LLVM_RET) {
        lower_return(lowerer, instruction);
    } else if (opcode == LLVM_RESUME) {
        const uint32_t exception = register_of(lowerer, nth_operand(lowerer, 0));
        emit(lowerer, OP_RESUME, (Op){.b = exception, .d = take_steps(lowerer)});
    } else if (opcode == LLVM_UNREACHABLE) {
        emit_stop(lowerer, OUTCOME_TRAPPED, "unreachable code was reached");
    } else if (opcode == LLVM_INDIRECTBR) {
        lower_indirectbr(lowerer, first, count);
    } else if (count == 0 || llvm_opcodes[opcode].shape == LLVM_SHAPE_PAD) {
        emit_unsupported(lowerer, "this '%s'", llvm_opcodes[opcode].spelling);
    } else if (is_two_way(lowerer)) {
        lower_br(lowerer, instruction, first);
    } else if (opcode == LLVM_SWITCH && count > 1) {
        lower_switch(lowerer, first, count);
    } else {
        for (uint32_t i = 1; i < count; i++)
            distant_edge(lowerer, first + i);
        lower_edge(lowerer, first, false);
    }
}
