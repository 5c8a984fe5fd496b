/* emit.c: appending ops, and finding the registers or constants that they work on. */
#include "engine/vm/lower/lower.h"
#include "engine/vm/observe/profile.h"

void emit(Lowerer *lowerer, Opcode opcode, Op op) {
    const OpPlace place = {.statement = lowerer->statement,
                           .pending = lowerer->pending,
                           .point = lowerer->next_point,
                           .opcode = opcode};
    lowerer->next_point = NO_POINT;
    VECTOR_PUSH(lowerer->arena, &lowerer->ops, op);
    VECTOR_PUSH(lowerer->arena, &lowerer->places, place);
}

OpPlace *last_place(Lowerer *lowerer) {
    assert(lowerer->places.count > 0);
    return &lowerer->places.items[lowerer->places.count - 1];
}

void emit_point(Lowerer *lowerer, uint32_t point) {
    lowerer->points[point] = lowerer->ops.count;
    /* Of points that coincide here, the entry and then a block have ops of their own elsewhere. */
    if (lowerer->next_point != ENTRY_POINT)
        lowerer->next_point = point;
}

uint32_t take_steps(Lowerer *lowerer) {
    const uint32_t steps = lowerer->pending;
    lowerer->pending = 0;
    return steps;
}

/* The last op, if it has this opcode and the next one could be merged into it. */
static const Op *mergeable(Lowerer *lowerer, Opcode opcode) {
    if (lowerer->ops.count == 0 || lowerer->next_point != NO_POINT)
        return NULL;
    if (last_place(lowerer)->opcode != opcode)
        return NULL;
    return &lowerer->ops.items[lowerer->ops.count - 1];
}

static void replace_last(Lowerer *lowerer, Opcode opcode, Op op) {
    lowerer->ops.items[lowerer->ops.count - 1] = op;
    last_place(lowerer)->opcode = opcode;
}

#define OBSERVE_ROW(unused, count)                                                                 \
    [count] = {OP_OBSERVE_##count, OP_OBSERVE_FLOATS_##count, OP_COUNT_JUMP_##count,               \
               OP_COUNT_IF_##count},

static const struct {
    Opcode integers, floats, count_jump, count_if;
} observe_opcodes[OP_MOST_OBSERVED + 1] = {OBSERVE_COUNTS(OBSERVE_ROW, )};

void emit_observe(Lowerer *lowerer, bool floating, uint32_t first, uint32_t count) {
    const Opcode opcode =
        floating ? observe_opcodes[count].floats : observe_opcodes[count].integers;
    emit(lowerer, opcode, (Op){.f = value_profile_offset(first)});
    last_place(lowerer)->observed_count = count;
}

/* Nearly every profiled block ends by profiling its values and counting an edge: one op does both.
 */
static void emit_counted_jump(Lowerer *lowerer, Opcode opcode, Op op) {
    const uint32_t count = last_place(lowerer)->observed_count;
    if (count == 0 || !mergeable(lowerer, observe_opcodes[count].integers)) {
        emit(lowerer, opcode, op);
        return;
    }
    op.f = lowerer->ops.items[lowerer->ops.count - 1].f;
    if (opcode == OP_COUNT_IF)
        replace_last(lowerer, observe_opcodes[count].count_if, op);
    else
        replace_last(lowerer, observe_opcodes[count].count_jump, op);
}

/* An edge often gives its phis their values just before it jumps: one op does both. */
static void emit_plain_jump(Lowerer *lowerer, Op op) {
    const Op *move = mergeable(lowerer, OP_MOVE), *moves = mergeable(lowerer, OP_MOVE_2);
    const Op *constant = mergeable(lowerer, OP_CONSTANT);
    if (move)
        replace_last(lowerer, OP_MOVE_JUMP, (Op){.a = op.a, .b = move->a, .c = move->b, .d = op.d});
    else if (moves)
        replace_last(
            lowerer, OP_MOVE_2_JUMP,
            (Op){.a = op.a, .b = moves->a, .c = moves->b, .d = op.d, .e = moves->c, .f = moves->d});
    else if (constant)
        replace_last(lowerer, OP_CONSTANT_JUMP,
                     (Op){.a = op.a, .b = constant->a, .d = op.d, .k = constant->k});
    else
        emit(lowerer, OP_JUMP, op);
}

void emit_jump(Lowerer *lowerer, Opcode opcode, Op op) {
    op.d = take_steps(lowerer);
    if (opcode == OP_JUMP)
        emit_plain_jump(lowerer, op);
    else if (opcode == OP_COUNT_JUMP || opcode == OP_COUNT_IF)
        emit_counted_jump(lowerer, opcode, op);
    else
        emit(lowerer, opcode, op);
    VECTOR_PUSH(lowerer->arena, &lowerer->jumps, lowerer->ops.count - 1);
}

void emit_stop(Lowerer *lowerer, Outcome outcome, const char *message) {
    emit(lowerer, OP_STOP, (Op){.b = outcome, .data = message});
}

void emit_unsupported(Lowerer *lowerer, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    const Text kept = buffer_finish(&message, lowerer->program->arena);
    emit_stop(lowerer, OUTCOME_UNSUPPORTED, kept.bytes);
}

static void move_word(Lowerer *lowerer, uint32_t target, uint32_t source) {
    const Op *one = mergeable(lowerer, OP_MOVE), *two = mergeable(lowerer, OP_MOVE_2);
    if (one)
        replace_last(lowerer, OP_MOVE_2, (Op){.a = one->a, .b = one->b, .c = target, .d = source});
    else if (two)
        replace_last(
            lowerer, OP_MOVE_3,
            (Op){.a = two->a, .b = two->b, .c = two->c, .d = two->d, .e = target, .f = source});
    else
        emit(lowerer, OP_MOVE, (Op){.a = target, .b = source});
}

void emit_move(Lowerer *lowerer, Operand target, Operand source) {
    const uint32_t size =
        source.shape.size < target.shape.size ? source.shape.size : target.shape.size;
    if (source.immediate)
        emit(lowerer, OP_CONSTANT, (Op){.a = target.offset, .k = source.bits});
    else if (source.constant)
        emit(lowerer, size == 16 ? OP_CONSTANT_16 : OP_COPY_CONSTANT,
             (Op){.a = target.offset, .d = size, .data = source.constant});
    else if (source.offset == target.offset)
        return;
    else if (size == 8)
        move_word(lowerer, target.offset, source.offset);
    else
        emit(lowerer, size == 16 ? OP_PUT_16 : OP_COPY,
             (Op){.a = target.offset, .b = source.offset, .d = size});
}

static bool works_in_place(const VmOperation *operation) {
    return operation->result.shape.size == 8 || operation->run == operation_integer ||
           operation->run == operation_float || operation->run == operation_select ||
           operation->run == operation_insert;
}

#define VECTOR_ROW(unused, name, Type, operator, run, variant)                                     \
    {OP_##name, sizeof(Type), run, variant},

/* False if no op does the operation's work. */
static bool emit_vector_op(Lowerer *lowerer, const VmOperation *operation) {
    static const struct {
        Opcode opcode;
        uint32_t lane_size;
        OperationFunction *run;
        uint32_t variant;
    } rows[] = {VECTOR_OPERATIONS(VECTOR_ROW, )};
    const Operand *operands = operation->operands;
    const Shape shape = operation->result.shape;
    if (shape.size != 16 || !shape_has_same_lanes(shape, operands[0].shape) ||
        !shape_has_same_lanes(shape, operands[1].shape))
        return false;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const bool same_work =
            rows[i].run == operation->run && rows[i].variant == operation->variant;
        if (!same_work || 8 * rows[i].lane_size != shape.bits)
            continue;
        const uint32_t b = register_of(lowerer, operands[0]);
        const uint32_t c = register_of(lowerer, operands[1]);
        emit(lowerer, rows[i].opcode, (Op){.a = operation->result.offset, .b = b, .c = c});
        return true;
    }
    return false;
}

static const VmOperation *in_environment(Lowerer *lowerer, const VmOperation *operation) {
    VmOperation *outer = ARENA_NEW(lowerer->program->arena, VmOperation);
    *outer = (VmOperation){.run = operation_in_environment, .data = operation};
    return outer;
}

void emit_operation(Lowerer *lowerer, VmOperation operation) {
    const bool needs_environment = lowerer->program->uses_float_environment &&
                                   (operation.result.shape.kind == SHAPE_FLOAT ||
                                    operation.operands[0].shape.kind == SHAPE_FLOAT);
    if (!needs_environment && emit_vector_op(lowerer, &operation))
        return;
    VmOperation *kept = ARENA_NEW(lowerer->program->arena, VmOperation);
    *kept = operation;
    bool overlaps = false;
    for (uint32_t i = 0; i < OPERATION_OPERANDS; i++) {
        Operand *operand = &kept->operands[i];
        if (!operand->shape.size)
            *operand = immediate_operand(64, 0);
        if (operand->immediate)
            operand->constant = (const uint8_t *)&operand->bits;
        overlaps |= !operand->constant && operand->offset == operation.result.offset;
    }
    /* The first lanes of the result could overwrite lanes that are still to be read. */
    if (overlaps && !works_in_place(kept))
        kept->result = temporary_operand(lowerer, operation.result.shape);
    kept->run = operation_fastest(kept);
    emit(lowerer, OP_OPERATION,
         (Op){.data = needs_environment ? in_environment(lowerer, kept) : kept});
    emit_move(lowerer, operation.result, kept->result);
}

Operand immediate_operand(uint32_t bits, uint64_t value) {
    return (Operand){.shape = shape_of_integer(bits), .immediate = true, .bits = value};
}

Operand temporary_operand(Lowerer *lowerer, Shape shape) {
    const Operand operand = {.offset = lowerer->temporary, .shape = shape};
    lowerer->temporary += shape.size;
    if (!shape.size || lowerer->temporary > lowerer->registers->room)
        emit_unsupported(lowerer, "an operation on values of this size");
    return operand;
}

static Operand refuse_type(Lowerer *lowerer, LlvmTypeId type) {
    SCOPED(buffer_release) Buffer spelling = {0};
    llvm_spell_type(lowerer->module, type, &spelling);
    emit_unsupported(lowerer, "a value of type %.200s", buffer_string(&spelling));
    return (Operand){.shape = shape_of_integer(64)};
}

Operand value_operand(Lowerer *lowerer, const LlvmOperand *written) {
    const uint32_t index = llvm_value_index(written->value), unit = lowerer->function->unit;
    Operand operand = {.shape = shape_of(lowerer->module, written->type)};
    if (!operand.shape.size || llvm_value_kind(written->value) == LLVM_BLOCK)
        return refuse_type(lowerer, written->type);
    if (value_is_local(written->value)) {
        operand.offset = lowerer->registers->offsets[value_number(lowerer->body, written->value)];
        if (operand.offset == NO_REGISTER)
            return refuse_type(lowerer, written->type);
        return operand;
    }
    if (shape_is_word(operand.shape))
        operand.immediate = constant_word(lowerer->program, unit, index, &operand.bits);
    else
        operand.constant = (const uint8_t *)constant_registers(
            lowerer->program, unit, index, operand.shape, lowerer->program->arena);
    if (!operand_is_constant(operand))
        emit_unsupported(
            lowerer, "the constant %.*s",
            TEXT_FORMAT(text_slice(llvm_text(lowerer->module, written->span), 0, 200)));
    return operand;
}

Operand nth_operand(Lowerer *lowerer, uint32_t index) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    if (index < instruction->operand_count)
        return value_operand(lowerer, &llvm_operands(lowerer->body, instruction)[index]);
    emit_unsupported(lowerer, "'%s' with too few operands",
                     llvm_opcodes[instruction->opcode].spelling);
    return immediate_operand(64, 0);
}

Operand result_operand(Lowerer *lowerer) {
    const LlvmTypeId type = lowered_instruction(lowerer)->type;
    if (type == LLVM_VOID)
        return temporary_operand(lowerer, shape_of_integer(64));
    return value_operand(
        lowerer,
        &(LlvmOperand){.value = llvm_value(LLVM_RESULT, lowerer->statement), .type = type});
}

uint32_t register_of(Lowerer *lowerer, Operand operand) {
    if (!operand_is_constant(operand))
        return operand.offset;
    const Operand temporary = temporary_operand(lowerer, operand.shape);
    emit_move(lowerer, temporary, operand);
    return temporary.offset;
}
