/* plan.c: a function's regions, and what each of its blocks takes to issue. */
#include "engine/cost/library.h"
#include "engine/cost/planner.h"
#include "engine/llvm/cfg.h"

static void plan_regions(Planner *planner) {
    const LlvmFunction *body = planner->body;
    const Nest *nest = &planner->nest;
    CostPlan *plan = &planner->plan;
    PairVector entries = {0};
    for (BlockId block = 0; block < body->block_count; block++) {
        const BlockSpan successors = llvm_successors(body, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            const CycleId loop = nest_headed_by(nest, successors.ids[i]);
            if (loop != NO_CYCLE && !nest_contains(nest, loop, block))
                VECTOR_PUSH(planner->scratch, &entries,
                            (Pair){loop, body->blocks[block].first_edge + i});
        }
    }
    Lists lists;
    lists_group(planner->scratch, &entries, nest->count, &lists);
    for (uint32_t i = 0; i < entries.count; i++)
        VECTOR_PUSH(planner->arena, &plan->loop_entries, lists.ids[i]);
    VECTOR_PUSH(planner->arena, &plan->regions, (PlannedRegion){0});
    for (CycleId loop = 0; loop < nest->count; loop++)
        VECTOR_PUSH(planner->arena, &plan->regions,
                    (PlannedRegion){nest->cycles[loop].header, lists.starts[loop],
                                    lists_get(&lists, loop).count});
}

static void plan_charges(Planner *planner, StatementId statement, const OperationCost *cost) {
    const LlvmInstruction *instruction = &planner->body->instructions[statement];
    PlannedCharge charge = {.statement = statement, .block = instruction->block};
    if (cost->atomic_updates) {
        charge.part = COST_ATOMICS;
        charge.cycles = ATOMIC_UPDATE;
    } else if (cost->library_function) {
        const LibraryFunction *function = library_function(text_of(cost->library_function));
        charge.part = COST_LIBRARY;
        double cycles = CALL_AND_RETURN;
        if (function)
            cycles += function->cycles + function->cycles_per_unit * (double)cost->library_amount;
        charge.cycles = (uint32_t)LESSER(cycles * cost->library_calls, 1e9);
    }
    if (charge.cycles)
        VECTOR_PUSH(planner->arena, &planner->plan.charges, charge);
}

/* When the result is ready, counted from the start of its block. */
static double ready_time(Planner *planner, StatementId statement, const OperationCost *cost) {
    const LlvmInstruction *instruction = &planner->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(planner->body, instruction);
    double ready = cost->latency;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const LlvmInstruction *source = llvm_definition(planner->body, operands[i].value);
        if (source && source->block == instruction->block)
            ready = GREATER(ready, planner->ready_times[llvm_value_index(operands[i].value)] +
                                       operation_latency(cost, i));
    }
    planner->ready_times[statement] = ready;
    return ready;
}

/* It takes as long as its busiest resource. While its longest path is under way, only as many runs
 * of it can overlap as fit into the scheduler. */
static void plan_block(Planner *planner, BlockId id) {
    const LlvmBlock *block = &planner->body->blocks[id];
    PlannedBlock planned = {.region = region_of(planner, id),
                            .first_edge = block->first_edge,
                            .edge_count = block->edge_count,
                            .slowest = block->first_statement};
    double slots = 0, busy[UNIT_COUNT] = {0}, path = 0, longest_latency = 0;
    for (uint32_t i = block->phi_count; i < block->statement_count; i++) {
        const StatementId statement = block->first_statement + i;
        if (planner->is_free[statement])
            continue;
        const OperationCost cost =
            operation_cost(&planner->pricing, &planner->body->instructions[statement]);
        slots += cost.slots;
        for (ExecutionUnit unit = 0; unit < UNIT_COUNT; unit++)
            busy[unit] += cost.busy[unit];
        const double ready = ready_time(planner, statement, &cost);
        path = GREATER(path, ready);
        if (cost.latency > longest_latency)
            planned.slowest = statement;
        longest_latency = GREATER(longest_latency, cost.latency);
        plan_charges(planner, statement, &cost);
    }
    double time = slots / ISSUE_WIDTH;
    for (ExecutionUnit unit = 0; unit < UNIT_DIVIDER; unit++)
        time = GREATER(time, busy[unit]);
    const double stalled = GREATER(busy[UNIT_DIVIDER], path * LESSER(slots / SCHEDULER_SIZE, 1));
    planned.slots = to_ticks(slots);
    planned.issue_time = to_ticks(time);
    planned.stall_time = to_ticks(GREATER(stalled - time, 0));
    VECTOR_PUSH(planner->arena, &planner->plan.blocks, planned);
}

CostPlan cost_plan_make(Arena *arena, const LlvmModule *module, const LlvmFunction *body,
                        const bool *is_free) {
    SCOPED(arena_release) Arena scratch = {0};
    Planner planner = {
        .arena = arena,
        .scratch = &scratch,
        .module = module,
        .body = body,
        .is_free = is_free ? is_free : ARENA_ARRAY(&scratch, bool, body->instruction_count),
        .ready_times = ARENA_ARRAY(&scratch, double, body->instruction_count),
        .pricing = pricing_start(&scratch, module, body),
    };
    Graph graph;
    graph_from_cfg(&scratch, llvm_cfg(body), &graph);
    dominators_compute(&scratch, &graph, &planner.dominators);
    cycles_compute(&scratch, &graph, &planner.nest);
    plan_regions(&planner);
    VECTOR_RESERVE(arena, &planner.plan.blocks, body->block_count);
    for (BlockId block = 0; block < body->block_count; block++)
        plan_block(&planner, block);
    sites_plan(&planner);
    if (planner.nest.count)
        chains_plan(&planner);
    return planner.plan;
}
