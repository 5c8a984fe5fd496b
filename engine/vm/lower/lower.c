/* lower.c: turns one function into bytecode, with the ops that a profile or an observer needs. */
#include "engine/vm/lower/lower.h"

#include "engine/base/recovery.h"
#include "engine/vm/observe/profile.h"

/* Bounds the search for a register among those that wait to be observed. */
#define UNOBSERVED_LIMIT 64

static bool is_floating(const Lowerer *lowerer, StatementId statement) {
    return shape_of(lowerer->module, lowerer->body->instructions[statement].type).kind ==
           SHAPE_FLOAT;
}

static void observe_next(Lowerer *lowerer, bool floating, uint32_t count) {
    uint32_t *observed = &lowerer->observed[floating];
    while (count > 0) {
        const uint32_t taken = count < OP_MOST_OBSERVED ? count : OP_MOST_OBSERVED;
        /* Profiles of floats are laid out from the end: see profile.h. */
        const uint32_t first =
            floating ? lowerer->body->instruction_count - *observed - taken : *observed;
        emit_observe(lowerer, floating, first, taken);
        *observed += taken;
        count -= taken;
    }
}

void flush_observations(Lowerer *lowerer) {
    uint32_t floats = 0;
    for (uint32_t i = 0; i < lowerer->unobserved.count; i++)
        floats += is_floating(lowerer, lowerer->unobserved.items[i]);
    observe_next(lowerer, true, floats);
    observe_next(lowerer, false, lowerer->unobserved.count - floats);
    lowerer->unobserved.count = 0;
}

/* A value can wait to be observed with others, as long as its register still holds it. */
static void flush_before_change(Lowerer *lowerer) {
    const uint32_t changed = written_register(lowerer, lowerer->statement);
    for (uint32_t i = 0; i < lowerer->unobserved.count; i++)
        if (i + 1 == UNOBSERVED_LIMIT ||
            lowerer->registers->offsets[lowerer->unobserved.items[i]] == changed)
            flush_observations(lowerer);
}

void finish_statement(Lowerer *lowerer) {
    const StatementId statement = lowerer->statement;
    if (!lowerer->profiled && lowerer->watch < VM_WATCH_STATEMENTS)
        return;
    const Shape shape = shape_of(lowerer->module, lowered_instruction(lowerer)->type);
    if (lowerer->profiled && has_value_profile(lowerer->registers, statement, shape))
        VECTOR_PUSH(lowerer->arena, &lowerer->unobserved, statement);
    for (uint32_t i = 0; i < lowerer->access_count; i++)
        emit(lowerer, OP_EVENT, lowerer->accesses[i]);
    lowerer->access_count = 0;
    if (lowerer->watch == VM_WATCH_STATEMENTS)
        emit(lowerer, OP_EVENT, (Op){.a = EVENT_STATEMENT, .b = statement, .c = shape.size != 0});
}

static void lower_instruction(Lowerer *lowerer, const LlvmInstruction *instruction) {
    if (instruction->opcode == LLVM_CALL) {
        lower_call(lowerer);
        return;
    }
    if (lower_memory(lowerer))
        return;
    if (lower_arithmetic(lowerer))
        return;
    if (lower_parts(lowerer))
        return;
    const Text written = llvm_text(lowerer->module, instruction->span);
    emit_unsupported(lowerer, "the instruction %.*s", TEXT_FORMAT(text_slice(written, 0, 100)));
}

static void lower_statement(Lowerer *lowerer) {
    const LlvmInstruction *instruction = lowered_instruction(lowerer);
    lowerer->temporary = lowerer->registers->size;
    lowerer->pending++;
    if (lowerer->profiled)
        flush_before_change(lowerer);
    lower_sites(lowerer);
    if (llvm_opcodes[instruction->opcode].terminator) {
        lower_terminator(lowerer);
        return;
    }
    if (lowerer->fused_until[lowerer->statement])
        return;
    lower_instruction(lowerer, instruction);
    finish_statement(lowerer);
}

static void lower_block(Lowerer *lowerer, BlockId id) {
    const LlvmBlock *block = &lowerer->body->blocks[id];
    /* A fused statement has no value for a profile or an observer to see. */
    if (!lowerer->profiled && lowerer->watch < VM_WATCH_STATEMENTS)
        fuse_block(lowerer, id);
    lowerer->statement = block->first_statement;
    lowerer->pending = 0;
    emit_point(lowerer, block_point(id));
    lower_iteration(lowerer, id);
    if (lowerer->watch >= VM_WATCH_BLOCKS)
        emit(lowerer, OP_EVENT, (Op){.a = EVENT_BLOCK, .b = id});
    for (uint32_t i = 0; i < block->statement_count; i++) {
        lowerer->statement = block->first_statement + i;
        if (i < block->phi_count)
            finish_statement(lowerer);
        else
            lower_statement(lowerer);
    }
}

static void lower_entry(Lowerer *lowerer) {
    const RegisterMap *registers = lowerer->registers;
    if (lowerer->profiled)
        emit(lowerer, OP_PROFILE_ENTER, (Op){0});
    /* A byval parameter is redirected to a copy in the frame. */
    for (uint32_t i = 0; i < lowerer->body->parameter_count; i++) {
        const uint32_t number = value_number(lowerer->body, llvm_value(LLVM_ARGUMENT, i));
        const uint32_t pointer = registers->offsets[number], copy = registers->storage[number];
        uint64_t size;
        if (copy == NO_REGISTER || !parameter_by_value(lowerer->function, i, &size))
            continue;
        if (size)
            emit(lowerer, OP_LOAD_BYTES, (Op){.a = copy, .b = pointer, .d = size});
        emit(lowerer, OP_ALLOCA, (Op){.a = pointer, .b = copy, .c = size});
    }
    if (registers->cells_size)
        emit(lowerer, OP_ZERO, (Op){.a = registers->cells_start, .d = registers->cells_size});
    lower_saved_arguments(lowerer);
    if (lowerer->watch >= VM_WATCH_CALLS)
        emit(lowerer, OP_EVENT, (Op){.a = EVENT_ENTER});
}

/* Why the function cannot run at all, or NULL. */
static const char *find_obstacle(const Lowerer *lowerer) {
    const LlvmModule *module = lowerer->module;
    if (module->big_endian || module->types[LLVM_PTR].bits != 64)
        return "code for a target that is not 64-bit and little-endian";
    if (!lowerer->registers->room || lowerer->body->instruction_count >= 1u << 24)
        return "a function of this size";
    return NULL;
}

static void lower_body(Lowerer *lowerer) {
    emit_point(lowerer, ENTRY_POINT);
    const char *obstacle = find_obstacle(lowerer);
    if (obstacle) {
        emit_stop(lowerer, OUTCOME_UNSUPPORTED, obstacle);
        return;
    }
    lower_entry(lowerer);
    for (BlockId block = 0; block < lowerer->body->block_count; block++)
        lower_block(lowerer, block);
    lower_stubs(lowerer);
    emit_stop(lowerer, OUTCOME_UNSUPPORTED, "a block without an end");
}

static int32_t distance_to(const Lowerer *lowerer, uint32_t from, uint32_t point) {
    return ((int32_t)lowerer->points[point] - (int32_t)from) * (int32_t)sizeof(Op);
}

static void resolve_jumps(Lowerer *lowerer) {
    const LlvmFunction *body = lowerer->body;
    /* An edge without ops begins at its target; any other missing point, at the final stop. */
    for (uint32_t edge = 0; edge < body->edge_count; edge++)
        if (lowerer->points[edge_point(body, edge)] == NO_POINT)
            lowerer->points[edge_point(body, edge)] =
                lowerer->points[block_point(body->successors[edge])];
    for (uint32_t point = 0; point < call_point(body, body->instruction_count); point++)
        if (lowerer->points[point] == NO_POINT)
            lowerer->points[point] = lowerer->ops.count - 1;
    for (uint32_t i = 0; i < lowerer->jumps.count; i++) {
        const uint32_t index = lowerer->jumps.items[i];
        const Opcode opcode = lowerer->places.items[index].opcode;
        Op *op = &lowerer->ops.items[index];
        op->a = distance_to(lowerer, index, op->a);
        if (opcode != OP_SWITCH_DENSE && opcode != OP_SWITCH_SORTED)
            continue;
        OpSwitchCase *cases = (OpSwitchCase *)op->data;
        for (uint32_t j = 0; j < op->c; j++)
            cases[j].distance = distance_to(lowerer, index, cases[j].distance);
    }
}

static const VmCode *keep_code(Lowerer *lowerer, const Function *function) {
    Arena *arena = lowerer->program->arena;
    const uint32_t count = lowerer->ops.count;
    /* A jump holds its distance in 32 bits. */
    if (count > INT32_MAX / sizeof(Op))
        out_of_memory();
    VmCode *code = ARENA_NEW(arena, VmCode);
    Op *ops = arena_allocate(arena, count * sizeof *ops);
    OpPlace *places = arena_allocate(arena, count * sizeof *places);
    resolve_jumps(lowerer);
    memcpy(places, lowerer->places.items, count * sizeof *places);
    memcpy(ops, lowerer->ops.items, count * sizeof *ops);
    chain_ops(ops, places, count);
    *code = (VmCode){.ops = ops,
                     .frame_room = function->registers->room,
                     .function = function,
                     .places = places,
                     .points = lowerer->points,
                     .op_count = count,
                     .watch = lowerer->watch};
    return code;
}

const VmCode *lower_function(VmProgram *program, Function *function, bool profiled, VmWatch watch) {
    const LlvmFunction *body = function->function.body;
    if (!function->registers)
        function->registers = registers_assign(program->arena, &function->function);
    if (profiled && !function->cost_plan) {
        CostPlan *plan = ARENA_NEW(program->arena, CostPlan);
        *plan = cost_plan_make(program->arena, function->function.module, body, NULL);
        function->cost_plan = plan;
    }
    SCOPED(arena_release) Arena arena = {0};
    Lowerer lowerer = {
        .program = program,
        .arena = &arena,
        .function = &function->function,
        .module = function->function.module,
        .body = body,
        .target = llvm_function_features(function->function.module, body),
        .registers = function->registers,
        .profiled = profiled,
        .cost_plan = profiled ? function->cost_plan : NULL,
        .watch = watch,
        .points = arena_handle_array(program->arena, call_point(body, body->instruction_count)),
        .next_point = NO_POINT,
        .fused_until = ARENA_ARRAY(&arena, StatementId, body->instruction_count),
    };
    gather_incoming(&lowerer);
    index_sites(&lowerer);
    lower_body(&lowerer);
    return keep_code(&lowerer, function);
}
