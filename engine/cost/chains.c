/* chains.c: finds a function's chains, which are the strongly connected parts of the graph of what
 * depends on what within one region. A load of a variable that the loop also stores depends on the
 * store before it, which may be that of the last iteration. */
#include "engine/cost/planner.h"
#include "engine/cost/predictor.h"

typedef struct {
    StatementId source;
    uint32_t latency, edge;
    bool crosses_regions;
} Dependence;

typedef struct {
    Planner *planner;
    HandleVector order;          /* the statements of all loops, in the order in which they run */
    uint32_t *positions;         /* by statement: its place in that order */
    StatementId *earlier_stores; /* by statement, for a load or store of a variable */
    VECTOR(Dependence) dependences;
    uint32_t *first_dependences; /* by position, and one more */
    const uint32_t *wider_parts; /* by position: as number_parts gives them across regions */
    HandleMap edges;             /* from two blocks to the first edge between them */
} ChainFinder;

static const LlvmInstruction *instruction_at(const ChainFinder *finder, uint32_t position) {
    return &finder->planner->body->instructions[finder->order.items[position]];
}

static void order_statements(ChainFinder *finder) {
    const Planner *planner = finder->planner;
    const LlvmFunction *body = planner->body;
    for (uint32_t i = 0; i < planner->nest.order.count; i++) {
        const BlockId id = planner->nest.order.ids[i];
        const LlvmBlock *block = &body->blocks[id];
        if (region_of(planner, id) == NO_LOOP_REGION)
            continue;
        for (uint32_t j = 0; j < block->statement_count; j++) {
            finder->positions[block->first_statement + j] = finder->order.count;
            VECTOR_PUSH(planner->scratch, &finder->order, block->first_statement + j);
        }
        for (uint32_t edge = block->first_edge + block->edge_count; edge-- > block->first_edge;)
            handle_map_set(planner->scratch, &finder->edges,
                           (uint64_t)id << 32 | body->successors[edge], edge);
    }
}

/* Names the memory that a load or store reaches in every iteration; 0 if that moves. */
static uint64_t variable_of(const Planner *planner, const LlvmInstruction *access) {
    const uint32_t operand = access->opcode == LLVM_STORE;
    if ((!operand && access->opcode != LLVM_LOAD) || operand >= access->operand_count)
        return 0;
    const Pointee pointee =
        pointee_of(planner, llvm_operands(planner->body, access)[operand].value);
    const CycleId loop = planner->nest.innermost[access->block];
    if (pointee.definition && nest_contains(&planner->nest, loop, pointee.definition->block))
        return 0;
    return predictor_mix(predictor_mix(pointee.base + 1) + (uint64_t)pointee.offset) + loop;
}

/* The first pass leaves each variable's last store, which is what the second starts from. */
static void find_earlier_stores(ChainFinder *finder) {
    HandleMap stores = {0};
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < finder->order.count; i++) {
            const LlvmInstruction *access = instruction_at(finder, i);
            const uint64_t variable = variable_of(finder->planner, access);
            if (!variable)
                continue;
            finder->earlier_stores[finder->order.items[i]] = handle_map_get(&stores, variable);
            if (access->opcode == LLVM_STORE)
                handle_map_set(finder->planner->scratch, &stores, variable, finder->order.items[i]);
        }
}

static void depend(ChainFinder *finder, const LlvmInstruction *user, StatementId source,
                   double latency, uint32_t edge) {
    const Planner *planner = finder->planner;
    const BlockId block = planner->body->instructions[source].block;
    const bool crosses_regions = region_of(planner, block) != region_of(planner, user->block);
    if (region_of(planner, block) != NO_LOOP_REGION)
        VECTOR_PUSH(planner->scratch, &finder->dependences,
                    (Dependence){source, to_ticks(latency), edge, crosses_regions});
}

static double forwarding_time(const Planner *planner, const LlvmInstruction *load) {
    const LlvmTypeKind kind = planner->module->types[load->type].kind;
    if (kind != LLVM_TYPE_INTEGER && kind != LLVM_TYPE_POINTER)
        return FLOAT_FORWARDING;
    const bool is_global =
        llvm_constant(planner->module, llvm_operands(planner->body, load)->value);
    return is_global ? GLOBAL_FORWARDING : INTEGER_FORWARDING;
}

static void list_dependences(ChainFinder *finder, StatementId statement) {
    const Planner *planner = finder->planner;
    const LlvmInstruction *user = &planner->body->instructions[statement];
    const LlvmOperand *operands = llvm_operands(planner->body, user);
    const StatementId store = finder->earlier_stores[statement];
    if (planner->is_free[statement])
        return;
    if (store != NO_STATEMENT)
        depend(finder, user, store, user->opcode == LLVM_LOAD ? forwarding_time(planner, user) : 0,
               0);
    const OperationCost cost = operation_cost(&planner->pricing, user);
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (llvm_value_kind(operands[i].value) != LLVM_RESULT)
            continue;
        uint32_t edge = 0;
        if (user->opcode == LLVM_PHI) {
            const uint64_t from = llvm_value_index(operands[i + 1].value);
            edge = handle_map_get(&finder->edges, from << 32 | user->block);
        }
        if (edge != TABLE_NONE)
            depend(finder, user, llvm_value_index(operands[i].value), operation_latency(&cost, i),
                   edge);
    }
}

/* By position, a number that those of one strongly connected part share: Kosaraju's way. The graph
 * has one node more, a root that leads to all. */
static uint32_t *number_parts(const ChainFinder *finder, bool across_regions) {
    Arena *scratch = finder->planner->scratch;
    const uint32_t count = finder->order.count;
    PairVector edges = {0};
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(scratch, &edges, (Pair){count, i});
        for (uint32_t j = finder->first_dependences[i]; j < finder->first_dependences[i + 1]; j++)
            if (across_regions || !finder->dependences.items[j].crosses_regions)
                VECTOR_PUSH(scratch, &edges,
                            (Pair){i, finder->positions[finder->dependences.items[j].source]});
    }
    Lists successors;
    Graph graph;
    lists_group(scratch, &edges, count + 1, &successors);
    graph_from_lists(scratch, count + 1, successors, count, &graph);
    uint32_t *parts = arena_handle_array(scratch, count + 1);
    uint32_t *stack = arena_handle_array(scratch, count + 1);
    for (uint32_t i = count + 1; i-- > 0;) {
        const uint32_t start = graph.postorder[i];
        if (parts[start] != TABLE_NONE)
            continue;
        parts[start] = stack[0] = start;
        for (uint32_t depth = 1; depth > 0;) {
            const BlockSpan users = graph_predecessors(&graph, stack[--depth]);
            for (uint32_t j = 0; j < users.count; j++)
                if (parts[users.ids[j]] == TABLE_NONE) {
                    parts[users.ids[j]] = start;
                    stack[depth++] = users.ids[j];
                }
        }
    }
    return parts;
}

static ChainLink describe_link(const ChainFinder *finder, StatementId statement) {
    const Planner *planner = finder->planner;
    const LlvmInstruction *instruction = &planner->body->instructions[statement];
    ChainLink link = {LINK_OPERATION, statement, instruction->block, TABLE_NONE,
                      planner->plan.inputs.count};
    if (instruction->opcode == LLVM_PHI)
        link.kind =
            nest_headed_by(&planner->nest, link.block) == NO_CYCLE ? LINK_PHI : LINK_CARRIER;
    else if (instruction->opcode == LLVM_STORE)
        link.kind = LINK_STORE;
    else if (instruction->opcode == LLVM_LOAD && finder->earlier_stores[statement] == NO_STATEMENT)
        link.site_group = handle_map_get(
            &planner->site_groups,
            pointee_of(planner, llvm_operands(planner->body, instruction)->value).base);
    return link;
}

/* members are positions, in order; `numbers` gives each one's place among its own part's. */
static void add_chain(ChainFinder *finder, BlockSpan members, const uint32_t *parts,
                      const uint32_t *numbers) {
    Planner *planner = finder->planner;
    CostPlan *plan = &planner->plan;
    const uint32_t region = region_of(planner, instruction_at(finder, members.ids[0])->block);
    VECTOR_PUSH(planner->arena, &plan->chains,
                (PlannedChain){region, plan->links.count, members.count});
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t position = members.ids[i];
        ChainLink link = describe_link(finder, finder->order.items[position]);
        for (uint32_t j = finder->first_dependences[position];
             j < finder->first_dependences[position + 1]; j++) {
            const Dependence *dependence = &finder->dependences.items[j];
            const uint32_t source = finder->positions[dependence->source];
            if (link.kind == LINK_CARRIER && dependence->crosses_regions &&
                finder->wider_parts[source] == finder->wider_parts[position])
                plan->chains.items[plan->chains.count - 1].resumes = true;
            if (parts[source] != parts[position])
                continue;
            VECTOR_PUSH(planner->arena, &plan->inputs,
                        (LinkInput){numbers[source], dependence->latency, dependence->edge});
            link.input_count++;
        }
        VECTOR_PUSH(planner->arena, &plan->links, link);
    }
}

void chains_plan(Planner *planner) {
    Arena *scratch = planner->scratch;
    const uint32_t statement_count = planner->body->instruction_count;
    ChainFinder finder = {.planner = planner,
                          .positions = arena_handle_array(scratch, statement_count),
                          .earlier_stores = arena_handle_array(scratch, statement_count)};
    order_statements(&finder);
    find_earlier_stores(&finder);
    const uint32_t count = finder.order.count;
    finder.first_dependences = ARENA_ARRAY(scratch, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        list_dependences(&finder, finder.order.items[i]);
        finder.first_dependences[i + 1] = finder.dependences.count;
    }
    finder.wider_parts = number_parts(&finder, true);
    const uint32_t *parts = number_parts(&finder, false);
    uint32_t *sizes = ARENA_ARRAY(scratch, uint32_t, count),
             *numbers = ARENA_ARRAY(scratch, uint32_t, count);
    PairVector memberships = {0};
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = sizes[parts[i]]++;
        VECTOR_PUSH(scratch, &memberships, (Pair){parts[i], i});
    }
    Lists members;
    lists_group(scratch, &memberships, count, &members);
    for (uint32_t part = 0; part < count; part++)
        if (sizes[part] > 1)
            add_chain(&finder, lists_get(&members, part), parts, numbers);
}
