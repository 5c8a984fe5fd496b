/* blocks.c: one update of a counter in each block.
 *
 * A block adds 1 to the counter of the edge by which it was entered, which a phi picks if there
 * are several. The entry block is split, to find the thread's counters. That code follows the
 * allocas, which must stay in the entry block to be part of the frame. Sites split blocks too. */
#include "engine/rewrite/count/counting.h"

uint32_t counting_symbol(Counting *counting, const LlvmGlobal *global) {
    uint32_t *symbol = &counting->symbols[global - counting->splicer.module->globals];
    if (*symbol == UINT32_MAX) {
        *symbol = counting->plan.symbols.count;
        VECTOR_PUSH(counting->splicer.arena, &counting->plan.symbols,
                    (CountedSymbol){global->name, UINT32_MAX, llvm_is_local(global)});
    }
    return *symbol;
}

/* index is an i64 value that numbers the counter among the module's. */
static void add_update(Counting *counting, const char *index, const char *amount) {
    const uint32_t name = counting->splicer.name_count++;
    const char *pointer = counting->to_counter;
    buffer_format(counting->splicer.out,
                  "%%irlens.at.%u = getelementptr i64, %s %%irlens.base, i64 %s\n  "
                  "%%irlens.was.%u = load i64, %s %%irlens.at.%u, align 8\n  "
                  "%%irlens.sum.%u = add i64 %%irlens.was.%u, %s\n  "
                  "store i64 %%irlens.sum.%u, %s %%irlens.at.%u, align 8\n  ",
                  name, pointer, index, name, pointer, name, name, name, amount, name, pointer,
                  name);
}

void counting_add_to(FunctionCounting *function, uint32_t counter, const char *amount) {
    Counting *counting = function->counting;
    const uint32_t index = function->plan.first_counter + counter;
    add_update(counting, arena_format(counting->splicer.arena, "%u", index).bytes, amount);
}

/* Copies the function's text up to end, less its debug calls and records. */
static void copy_code(FunctionCounting *function, uint32_t end) {
    Instrumenter *splicer = &function->counting->splicer;
    const LlvmFunction *body = function->body;
    for (; function->debug_records_passed < body->debug_record_count;
         function->debug_records_passed++) {
        const LlvmSpan record = body->debug_records[function->debug_records_passed].span;
        if (record.start >= end)
            break;
        splice_copy(splicer, record.start);
        splicer->copied = record.end;
    }
    splice_copy(splicer, end);
}

static void add_block_name(const FunctionCounting *function, BlockId id) {
    const LlvmBlock *block = &function->body->blocks[id];
    llvm_spell_name('%', block->name, block->numbered, function->counting->splicer.out);
}

static bool is_split(const FunctionCounting *function, BlockId id) {
    return id == 0 || function->last_splits[id] != TABLE_NONE;
}

/* Of the part of the block that has its terminator. */
static void add_end_name(const FunctionCounting *function, BlockId id) {
    Buffer *out = function->counting->splicer.out;
    if (function->last_splits[id] != TABLE_NONE)
        buffer_format(out, "%%irlens.after.%u", function->last_splits[id]);
    else if (id == 0)
        buffer_add_string(out, "%irlens.body");
    else
        add_block_name(function, id);
}

static void load_thread_locals(FunctionCounting *function, const char *label) {
    Instrumenter *splicer = &function->counting->splicer;
    splice_format(splicer, splicer->out,
                  "  %%irlens.offset.%s = load volatile i64, ~{i64} @irlens_offset\n", label);
    if (function->costs.sites.count)
        splice_format(splicer, splicer->out,
                      "  %%irlens.distance.%s = load volatile i64, ~{i64} @irlens_simulator\n",
                      label);
}

static void merge_thread_local(FunctionCounting *function, const char *name) {
    Buffer *out = function->counting->splicer.out;
    buffer_format(out,
                  "  %%irlens.%s = phi i64 [ %%irlens.%s.on, %%irlens.on ], "
                  "[ %%irlens.%s.new, %%irlens.new ], [ 0, ",
                  name, name, name);
    add_block_name(function, 0);
    buffer_add_string(out, " ]\n");
}

/* Defines %irlens.address and %irlens.base for the counters, and %irlens.simulator. No thread-local
 * is touched until the runtime has set @irlens_start_thread, since an ifunc's resolver runs before
 * there are any. */
static void add_prologue(FunctionCounting *function) {
    Instrumenter *splicer = &function->counting->splicer;
    splice_format(splicer, splicer->out,
                  "%%irlens.starter = load " START_THREAD_TYPE ", %s @irlens_start_thread\n"
                  "  %%irlens.is.on = icmp ne " START_THREAD_TYPE " %%irlens.starter, null\n"
                  "  br i1 %%irlens.is.on, label %%irlens.on, label %%irlens.body\n"
                  "irlens.on:\n",
                  splicer->typed ? "void (i8*)**" : "ptr");
    load_thread_locals(function, "on");
    buffer_format(splicer->out,
                  "  %%irlens.is.new = icmp eq i64 %%irlens.offset.on, 0\n"
                  "  br i1 %%irlens.is.new, label %%irlens.new, label %%irlens.body\n"
                  "irlens.new:\n"
                  "  call %svoid @irlens.start() cold\n",
                  support_convention(splicer->module));
    load_thread_locals(function, "new");
    buffer_add_string(splicer->out, "  br label %irlens.body\nirlens.body:\n");
    merge_thread_local(function, "offset");
    if (function->costs.sites.count)
        merge_thread_local(function, "distance");
    splice_format(splicer, splicer->out,
                  "  %%irlens.address = add i64 %%irlens.offset, "
                  "ptrtoint (~{%%irlens.Counters} @irlens.counters to i64)\n"
                  "  %%irlens.base = inttoptr i64 %%irlens.address to ~{i64}\n  ");
    if (function->costs.sites.count)
        splice_format(splicer, splicer->out,
                      "%%irlens.state = add i64 %%irlens.distance, ptrtoint (~{[%zu x i8]} "
                      "@irlens_idle to i64)\n"
                      "  %%irlens.simulator = inttoptr i64 %%irlens.state to ~{i8}\n  ",
                      sizeof(Simulator));
    counting_add_to(function, CALLS_COUNTER, "1");
}

/* The statement that the prologue goes before. */
static StatementId find_prologue_place(const LlvmFunction *body) {
    StatementId place = 0;
    for (StatementId id = 0; id < body->blocks[0].statement_count; id++) {
        const LlvmInstruction *instruction = &body->instructions[id];
        if (instruction->opcode != LLVM_ALLOCA)
            continue;
        if (!instruction->operand_count ||
            llvm_value_kind(llvm_operands(body, instruction)[0].value) == LLVM_CONSTANT)
            place = id + 1;
    }
    return place;
}

/* The edges into each block, as lists in the order of the edges. */
typedef struct {
    uint32_t *first; /* by block */
    uint32_t *next;  /* by edge */
    BlockId *source; /* by edge */
} Arrivals;

static Arrivals list_arrivals(Arena *arena, const LlvmFunction *body) {
    const Arrivals arrivals = {arena_handle_array(arena, body->block_count),
                               arena_handle_array(arena, body->edge_count),
                               arena_handle_array(arena, body->edge_count)};
    for (BlockId id = body->block_count; id-- > 0;) {
        const LlvmBlock *block = &body->blocks[id];
        for (uint32_t edge = block->first_edge + block->edge_count; edge-- > block->first_edge;) {
            arrivals.source[edge] = id;
            arrivals.next[edge] = arrivals.first[body->successors[edge]];
            arrivals.first[body->successors[edge]] = edge;
        }
    }
    return arrivals;
}

static bool has_several_sources(const Arrivals *arrivals, BlockId block) {
    const uint32_t first = arrivals->first[block];
    for (uint32_t edge = first; edge != UINT32_MAX; edge = arrivals->next[edge])
        if (arrivals->source[edge] != arrivals->source[first])
            return true;
    return false;
}

/* Defines %irlens.edge.BLOCK. A phi must give all edges from one block the same value. */
static void add_edge_phi(FunctionCounting *function, const Arrivals *arrivals, BlockId block) {
    Buffer *out = function->counting->splicer.out;
    buffer_format(out, "%%irlens.edge.%u = phi i64 ", block);
    uint32_t counted = arrivals->first[block];
    for (uint32_t edge = counted; edge != UINT32_MAX; edge = arrivals->next[edge]) {
        if (arrivals->source[edge] != arrivals->source[counted])
            counted = edge;
        buffer_format(out, "[ %u, ", function->plan.first_counter + FIRST_EDGE_COUNTER + counted);
        add_end_name(function, arrivals->source[edge]);
        buffer_add_string(out, arrivals->next[edge] == UINT32_MAX ? " ]\n  " : " ], ");
    }
}

/* What came from a block that is split comes from its last part. */
static void redirect_phi(FunctionCounting *function, const LlvmInstruction *phi) {
    Instrumenter *splicer = &function->counting->splicer;
    const LlvmOperand *operands = llvm_operands(function->body, phi);
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const BlockId source = llvm_value_index(operands[i].value);
        if (!is_split(function, source))
            continue;
        copy_code(function, operands[i].span.start);
        add_end_name(function, source);
        splicer->copied = operands[i].span.end;
    }
}

static void count_arrival(FunctionCounting *function, const Arrivals *arrivals, BlockId id) {
    const LlvmBlock *block = &function->body->blocks[id];
    const LlvmInstruction *first = &function->body->instructions[block->first_statement];
    for (uint32_t i = 0; i < block->phi_count; i++)
        redirect_phi(function, first++);
    /* Code in a switch's unreachable default would cost the switch a test of its range. */
    if (arrivals->first[id] == UINT32_MAX || first->opcode == LLVM_UNREACHABLE)
        return;
    const bool needs_phi = has_several_sources(arrivals, id);
    copy_code(function, first->span.start);
    if (needs_phi)
        add_edge_phi(function, arrivals, id);
    if (first->opcode == LLVM_LANDINGPAD)
        copy_code(function, first[1].span.start);
    Counting *counting = function->counting;
    if (needs_phi)
        add_update(counting, arena_format(counting->splicer.arena, "%%irlens.edge.%u", id).bytes,
                   "1");
    else
        counting_add_to(function, FIRST_EDGE_COUNTER + arrivals->first[id], "1");
}

/* A call that comes before the prologue is copied already, and so is tallied after it. */
static void count_call(FunctionCounting *function, const LlvmInstruction *call, WorkOwner owner) {
    Counting *counting = function->counting;
    const LlvmGlobal *callee = llvm_callee(counting->splicer.module, function->body, call);
    if (callee && !llvm_is_reserved(callee->name)) {
        CountedCall site = {call->block, counting_symbol(counting, callee), owner, NO_STATEMENT};
        const bool is_elsewhere =
            !callee->defined || callee->linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY;
        if (is_elsewhere && !tallies_find_row(counting, callee) &&
            owner_of_symbol(callee->name) != WORK_OF_FRAMEWORK)
            site.unknown = (StatementId)(call - function->body->instructions);
        VECTOR_PUSH(counting->splicer.arena, &function->plan.calls, site);
    }
    copy_code(function, call->span.start);
    tallies_add_before(function, call, owner);
    splice_copy(&counting->splicer, call->trailing.start);
    if (call->trailing.end > counting->splicer.copied)
        splice_copy_attributes(&counting->splicer, call->trailing.end);
    if (call->opcode != LLVM_CALL || llvm_has_flag(call->flags, LLVM_FLAG_MUSTTAIL))
        return;
    copy_code(function, call[1].span.start);
    tallies_add_after(function, call);
}

static void count_statements(FunctionCounting *function, BlockId id) {
    const LlvmBlock *block = &function->body->blocks[id];
    const CostPlan *costs = &function->costs;
    CountedBlock counted = {0};
    for (uint32_t i = block->phi_count; i < block->statement_count; i++) {
        const StatementId statement = block->first_statement + i;
        const LlvmInstruction *instruction = &function->body->instructions[statement];
        const WorkOwner owner = function->owners[statement];
        if (instruction->opcode != LLVM_UNREACHABLE)
            counted.steps[owner]++;
        if (function->next_site < costs->sites.count &&
            costs->sites.items[function->next_site].statement == statement) {
            copy_code(function, instruction->span.start);
            sites_add_before(function, statement);
        }
        if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL)
            count_call(function, instruction, owner);
    }
    VECTOR_PUSH(function->counting->splicer.arena, &function->plan.blocks, counted);
}

/* An instruction with no location has the owner of the one before it in its block. */
static WorkOwner *find_owners(Arena *arena, Counting *counting, const LlvmFunction *body) {
    WorkOwner *owners = ARENA_ARRAY(arena, WorkOwner, body->instruction_count);
    const WorkOwner outermost = owner_of_function(counting, body);
    WorkOwner owner = outermost;
    for (StatementId id = 0; id < body->instruction_count; id++) {
        const LlvmInstruction *instruction = &body->instructions[id];
        if (id == body->blocks[instruction->block].first_statement)
            owner = outermost;
        if (instruction->location != LLVM_NONE && instruction->opcode != LLVM_PHI)
            owner = owner_of_location(counting, instruction->location);
        if (owner == WORK_OF_CALLER)
            owner = outermost;
        owners[id] = owner;
    }
    return owners;
}

static void plan_costs(Arena *scratch, FunctionCounting *function) {
    const LlvmFunction *body = function->body;
    Instrumenter *splicer = &function->counting->splicer;
    bool *is_free = ARENA_ARRAY(scratch, bool, body->instruction_count);
    for (StatementId id = 0; id < body->instruction_count; id++)
        is_free[id] = function->owners[id] == WORK_OF_FRAMEWORK;
    function->costs = cost_plan_make(scratch, splicer->module, body, is_free);
    SCOPED(buffer_release) Buffer packed = {0};
    cost_plan_pack(&function->costs, &packed);
    function->plan.cost_plan = buffer_finish(&packed, splicer->arena);
    function->plan.site_counter_count = function->costs.counter_count;
    function->plan.counter_count += function->costs.counter_count;
}

void counting_add_function(Counting *counting, const LlvmFunction *body) {
    Arena *arena = counting->splicer.arena;
    const uint32_t symbol =
        counting_symbol(counting, &counting->splicer.module->globals[body->global]);
    FunctionCounting function = {
        .counting = counting,
        .body = body,
        .plan = {.symbol = symbol,
                 .first_counter = counting->plan.counter_count,
                 .counter_count = FIRST_EDGE_COUNTER + body->edge_count},
    };
    for (uint32_t edge = 0; edge < body->edge_count; edge++)
        VECTOR_PUSH(arena, &function.plan.edge_targets, body->successors[edge]);

    const Arrivals arrivals = list_arrivals(arena, body);
    SCOPED(arena_release) Arena scratch = {0};
    function.owners = find_owners(&scratch, counting, body);
    if (!counting->only_steps)
        plan_costs(&scratch, &function);
    sites_find_splits(&scratch, &function);
    copy_code(&function, body->instructions[find_prologue_place(body)].span.start);
    add_prologue(&function);
    for (BlockId block = 0; block < body->block_count; block++) {
        count_arrival(&function, &arrivals, block);
        count_statements(&function, block);
    }
    copy_code(&function, body->body.end);

    counting->plan.symbols.items[symbol].function = counting->plan.functions.count;
    counting->plan.counter_count += function.plan.counter_count;
    VECTOR_PUSH(arena, &counting->plan.functions, function.plan);
}
