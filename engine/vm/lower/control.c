/* control.c: calls, terminators, and the moves that give phis their values on each edge. */
#include "engine/vm/lower/lower.h"
#include "engine/vm/observe/profile.h"

/* Beyond this many moves on an edge, ordering them costs more than going through temporaries. */
#define ORDERED_MOVES 32

typedef struct {
    Operand target, source;
} Move;

bool gather_incoming(Lowerer *lowerer) {
    const LlvmFunction *body = lowerer->body;
    uint32_t *first = lowerer->first_incoming =
        ARENA_ARRAY(lowerer->arena, uint32_t, body->block_count + 2);
    for (int filling = 0; first && filling < 2; filling++) {
        for (StatementId phi = 0; phi < body->instruction_count; phi++) {
            const LlvmInstruction *instruction = &body->instructions[phi];
            const LlvmOperand *operands = llvm_operands(body, instruction);
            for (uint32_t i = 1; instruction->opcode == LLVM_PHI && i < instruction->operand_count;
                 i += 2) {
                const BlockId from = llvm_value_index(operands[i].value);
                const LlvmValue value = operands[i - 1].value;
                const uint32_t *registers = lowerer->registers->offsets;
                if (value_is_local(value) && registers[value_number(body, value)] == registers[phi])
                    continue;
                if (filling)
                    lowerer->incoming[first[from + 1]++] = (PhiIncoming){phi, &operands[i - 1]};
                else
                    first[from + 2]++;
            }
        }
        if (filling)
            return true;
        for (BlockId block = 0; block < body->block_count; block++)
            first[block + 2] += first[block + 1];
        lowerer->incoming = ARENA_ARRAY(lowerer->arena, PhiIncoming, first[body->block_count + 1]);
        if (!lowerer->incoming)
            break;
    }
    return false;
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

static void lower_moves(Lowerer *lowerer, uint32_t edge) {
    uint32_t count, moved = 0;
    const PhiIncoming *values = edge_values(lowerer, edge, &count);
    Move *moves = count ? ARENA_ARRAY(lowerer->arena, Move, count) : NULL;
    lowerer->temporary = lowerer->registers->size;
    /* Constants come last, since their targets may still be read. */
    for (int constants = 0; moves && constants < 2; constants++) {
        for (uint32_t i = 0; i < count; i++) {
            const StatementId phi = values[i].phi;
            if (value_is_local(values[i].value->value) == constants ||
                (i > 0 && phi == values[i - 1].phi))
                continue;
            const LlvmOperand target = {llvm_value(LLVM_RESULT, phi),
                                        lowerer->body->instructions[phi].type};
            const Move move = {value_operand(lowerer, &target),
                               value_operand(lowerer, values[i].value)};
            if (constants)
                emit_move(lowerer, move.target, move.source);
            else
                moves[moved++] = move;
        }
        move_in_parallel(lowerer, moves, constants ? 0 : moved);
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
    lower_moves(lowerer, edge);
    lower_loop_entry(lowerer, edge);
    if (edges_count(lowerer))
        emit_jump(lowerer, OP_COUNT_JUMP,
                  (Op){.a = target, .c = counter_offset(lowerer->body, edge)});
    else if (lowerer->pending || !may_fall_through || !edge_leads_to_next(lowerer, edge))
        emit_jump(lowerer, OP_JUMP, (Op){.a = target});
}

/* The point of an edge that is lowered elsewhere, if at all. */
static uint32_t distant_edge(Lowerer *lowerer, uint32_t edge) {
    if (!edge_is_empty(lowerer, edge))
        (void)VECTOR_PUSH(lowerer->arena, &lowerer->stubs, (EdgeStub){lowerer->statement, edge});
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
    array_sort(cases, count, sizeof *cases, compare_cases);
    const uint64_t least = cases[0].value, span = cases[count - 1].value - least;
    const bool dense = span < 4 * (uint64_t)count + 64;
    const uint32_t kept_count = dense ? span + 1 : count;
    OpSwitchCase *kept = ARENA_ARRAY(lowerer->program->arena, OpSwitchCase, kept_count);
    if (!kept)
        return;
    for (uint32_t i = 0; dense && i < kept_count; i++)
        kept[i] = (OpSwitchCase){least + i, otherwise};
    for (uint32_t i = 0; i < count; i++)
        kept[dense ? cases[i].value - least : i] = cases[i];
    emit_jump(lowerer, dense ? OP_SWITCH_DENSE : OP_SWITCH_SORTED,
              (Op){.a = otherwise, .b = selector, .c = kept_count, .data = kept});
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
    const Operand selector = nth_operand(lowerer, 0);
    const bool word = shape_is_word(selector.shape);
    OpSwitchCase *cases = ARENA_ARRAY(lowerer->arena, OpSwitchCase, count);
    for (uint32_t i = 1; cases && i < count; i++)
        cases[i - 1] = (OpSwitchCase){word ? nth_operand(lowerer, i).bits : i,
                                      distant_edge(lowerer, first + i)};
    if (cases)
        emit_switch(
            lowerer,
            register_of(lowerer, word ? selector : number_of_case(lowerer, selector, count)), cases,
            count - 1, distant_edge(lowerer, first));
}

static void lower_indirectbr(Lowerer *lowerer, uint32_t first, uint32_t count) {
    const uint32_t stray = call_point(lowerer->body, lowerer->statement);
    OpSwitchCase *cases = ARENA_ARRAY(lowerer->arena, OpSwitchCase, count);
    for (uint32_t i = 0; cases && i < count; i++)
        cases[i] = (OpSwitchCase){BLOCK_ADDRESSES + lowerer->body->successors[first + i],
                                  distant_edge(lowerer, first + i)};
    if (cases && count)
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
    const uint32_t source = value.immediate ? 0 : register_of(lowerer, value);
    const Opcode opcode = value.immediate         ? OP_RETURN_K
                          : value.shape.size == 8 ? OP_RETURN
                                                  : OP_RETURN_BYTES;
    emit(lowerer, opcode,
         (Op){.b = source, .c = value.shape.size, .d = take_steps(lowerer), .k = value.bits});
}

/* Assembly without instructions only hides values from the optimizer, so its result is its input.
 * cpuid answers zeros: a processor with no optional features. */
static void lower_assembly(Lowerer *lowerer, const LlvmInstruction *call) {
    const LlvmOperand *operands = llvm_operands(lowerer->body, call);
    Text code = llvm_text(lowerer->module, operands->span);
    code = text_from(code, text_find(code, "\"") + 1);
    code = text_trim(text_slice(code, 0, text_find(code, "\"")));
    const bool idle =
        code.length == 0 || text_is(code, "pause") || text_is(code, "nop") ||
        text_is(code, "yield") ||
        ((code.bytes[0] == '#' || text_starts_with(code, "/*")) && !text_contains(code, "\\0A"));
    if (!idle && !text_contains(code, "cpuid")) {
        emit_unsupported(lowerer, "inline assembly \"%.*s\"",
                         TEXT_FORMAT(text_slice(code, 0, 100)));
        return;
    }
    if (call->type == LLVM_VOID)
        return;
    const Operand result = result_operand(lowerer);
    for (uint32_t i = call->argument_count; idle && i >= 1; i--)
        if (operands[i].type == call->type) {
            emit_move(lowerer, result, nth_operand(lowerer, i));
            return;
        }
    if (idle && call->argument_count)
        emit_unsupported(lowerer, "inline assembly with several results");
    emit(lowerer, OP_ZERO, (Op){.a = result.offset, .d = result.shape.size});
}

/* Puts the arguments where the callee's frame will begin, but for those that the call op moves. */
static uint32_t lower_arguments(Lowerer *lowerer, const LlvmInstruction *call, Op *op) {
    const uint32_t start = lowerer->registers->size;
    uint64_t size = 0;
    op->e = start;
    op->f = start + 8;
    for (uint32_t i = 1; i <= call->argument_count; i++) {
        const Operand argument = nth_operand(lowerer, i);
        if (size < 16 && argument.shape.size == 8 && !operand_is_constant(argument))
            *(size ? &op->f : &op->e) = argument.offset;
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
    op.c = direct ? callee_number(target.bits) : register_of(lowerer, target);
    op.d = take_steps(lowerer);
    lowerer->points[call_point(lowerer->body, lowerer->statement)] = lowerer->ops.count;
    if (emit(lowerer, direct ? OP_CALL : OP_CALL_INDIRECT, op) == &lowerer->spare_op)
        return;
    OpPlace *place = &lowerer->places.items[lowerer->places.count - 1];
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
