/* counts.c: from summed counters to a profile. */
#include "engine/base/files.h"
#include "engine/run/native/native.h"

CountPlans *count_plans_create(Arena *arena) {
    CountPlans *plans = ARENA_NEW(arena, CountPlans);
    plans->arena = arena;
    return plans;
}

static int compare_modules(const PlannedModule *left, const PlannedModule *right) {
    const int order = text_compare(left->module, right->module);
    return order ? order : text_compare(left->stage, right->stage);
}

bool count_plans_add(CountPlans *plans, Text module, Text stage, const char *path, Error *error) {
    Arena *arena = plans->arena;
    PlannedModule added = {arena_copy_text(arena, module), arena_copy_text(arena, stage)};
    Text blob;
    if (!file_read(arena, path, &blob, error))
        return false;
    if (!count_plan_unpack(arena, blob, &added.plan, error)) {
        error_blame_file(error, text_of(path));
        return false;
    }
    added.link_names = arena_handle_array(arena, added.plan.symbols.count);
    for (uint32_t i = 0; i < added.plan.symbols.count; i++) {
        const CountedSymbol *symbol = &added.plan.symbols.items[i];
        if (!symbol->is_local)
            added.link_names[i] = interner_add(arena, &plans->link_names, symbol->name);
    }
    /* A file that is compiled twice to the same IR gets the first of its names. */
    const uint32_t index =
        interner_add_copy(arena, &plans->digests, digest_text(&added.plan.digest));
    if (index == plans->modules.count)
        VECTOR_PUSH(arena, &plans->modules, added);
    else if (compare_modules(&added, &plans->modules.items[index]) < 0)
        plans->modules.items[index] = added;
    return true;
}

static int compare_functions(const void *left_item, const void *right_item) {
    const RanFunction *left = left_item, *right = right_item;
    int order = compare_modules(left->module, right->module);
    if (!order)
        order = text_compare(left->symbol, right->symbol);
    if (!order)
        order = memcmp(&left->module->plan.digest, &right->module->plan.digest, sizeof(Digest));
    return order;
}

static void list_functions(CountsLoader *loader, const CounterSums *sums) {
    for (uint32_t i = 0; i < sums->functions.count; i++) {
        const FunctionCounters *summed = &sums->functions.items[i];
        const PlannedModule *module = &loader->plans->modules.items[summed->module];
        const CountedFunction *plan = &module->plan.functions.items[summed->function];
        uint64_t *block_counts = ARENA_ARRAY(loader->scratch, uint64_t, plan->blocks.count);
        bool ran = summed->counters[CALLS_COUNTER] > 0;
        block_counts[0] = summed->counters[CALLS_COUNTER];
        for (uint32_t edge = 0; edge < plan->edge_targets.count; edge++) {
            const uint64_t count = summed->counters[FIRST_EDGE_COUNTER + edge];
            block_counts[plan->edge_targets.items[edge]] += count;
            ran |= count > 0;
        }
        if (!ran)
            continue;
        const RanFunction function = {module,
                                      plan,
                                      function_key(summed->module, summed->function),
                                      module->plan.symbols.items[plan->symbol].name,
                                      summed->counters,
                                      block_counts};
        VECTOR_PUSH(loader->scratch, &loader->functions, function);
    }
    VECTOR_SORT(&loader->functions, compare_functions);
}

/* What a symbol of the function's module names, if that is counted there and ran. */
static uint32_t find_in_module(const CountsLoader *loader, const RanFunction *neighbour,
                               uint32_t symbol) {
    const uint32_t module = (uint32_t)(neighbour->module - loader->plans->modules.items);
    const uint32_t function = neighbour->module->plan.symbols.items[symbol].function;
    if (function == UINT32_MAX)
        return TABLE_NONE;
    return handle_map_get(&loader->by_key, function_key(module, function));
}

static void index_functions(CountsLoader *loader) {
    const RanFunction *functions = loader->functions.items;
    for (uint32_t i = 0; i < loader->functions.count; i++)
        handle_map_set(loader->scratch, &loader->by_key, functions[i].key, i);
    for (uint32_t i = 0; i < loader->functions.count; i++) {
        const PlannedModule *module = functions[i].module;
        if (i > 0 && module == functions[i - 1].module)
            continue;
        for (uint32_t symbol = 0; symbol < module->plan.symbols.count; symbol++) {
            if (module->link_names[symbol] == TABLE_NONE)
                continue;
            const uint32_t named = find_in_module(loader, &functions[i], symbol);
            if (named != TABLE_NONE)
                handle_map_set(loader->scratch, &loader->by_link_name, module->link_names[symbol],
                               named);
        }
    }
}

uint32_t loader_find_callee(const CountsLoader *loader, const RanFunction *caller,
                            uint32_t symbol) {
    const uint32_t callee = find_in_module(loader, caller, symbol);
    if (callee != TABLE_NONE)
        return callee;
    return handle_map_get(&loader->by_link_name, caller->module->link_names[symbol]);
}

static void resolve_calls(CountsLoader *loader, RanFunction *caller) {
    for (uint32_t i = 0; i < caller->plan->calls.count; i++) {
        const CountedCall *site = &caller->plan->calls.items[i];
        const uint64_t count = caller->block_counts[site->block];
        if (!count)
            continue;
        const uint32_t callee = loader_find_callee(loader, caller, site->callee);
        if (callee == TABLE_NONE)
            continue;
        loader->functions.items[callee].direct_calls += count;
        VECTOR_PUSH(loader->scratch, &caller->calls, (MadeCall){callee, site->owner, count});
    }
}

static void mark_as_serving(CountsLoader *loader, uint32_t index, HandleVector *pending) {
    if (loader->functions.items[index].serves_project)
        return;
    loader->functions.items[index].serves_project = true;
    VECTOR_PUSH(loader->scratch, pending, index);
}

/* Marks what the project's code calls, directly or through the standard library. What is called
 * through a pointer may be the project's work too. */
static void find_work_for_project(CountsLoader *loader) {
    HandleVector pending = {0};
    for (uint32_t i = 0; i < loader->functions.count; i++) {
        const RanFunction *function = &loader->functions.items[i];
        if (!function->direct_calls || function->block_counts[0] > function->direct_calls)
            mark_as_serving(loader, i, &pending);
        for (uint32_t j = 0; j < function->calls.count; j++)
            if (function->calls.items[j].owner == WORK_OF_PROJECT)
                mark_as_serving(loader, function->calls.items[j].callee, &pending);
    }
    while (pending.count) {
        const RanFunction *function = &loader->functions.items[pending.items[--pending.count]];
        for (uint32_t j = 0; j < function->calls.count; j++)
            if (function->calls.items[j].owner == WORK_OF_CALLER)
                mark_as_serving(loader, function->calls.items[j].callee, &pending);
    }
}

static uint64_t steps_of_owner(const RanFunction *function, WorkOwner owner) {
    uint64_t steps = 0;
    for (BlockId block = 0; block < function->plan->blocks.count; block++)
        steps += function->block_counts[block] * function->plan->blocks.items[block].steps[owner];
    return steps;
}

static uint64_t *copy_counts(Arena *arena, const uint64_t *counts, uint32_t count) {
    return memcpy(ARENA_ARRAY(arena, uint64_t, count), counts, count * sizeof *counts);
}

static FunctionProfile describe_function(Arena *arena, const RanFunction *function,
                                         uint64_t steps) {
    const CountedFunction *plan = function->plan;
    return (FunctionProfile){
        .function = {function->module->module, function->module->stage, function->symbol},
        .calls = function->counters[CALLS_COUNTER],
        .steps = steps,
        .block_counts = copy_counts(arena, function->block_counts, plan->blocks.count),
        .edge_counts =
            copy_counts(arena, function->counters + FIRST_EDGE_COUNTER, plan->edge_targets.count),
        .block_count = plan->blocks.count,
        .edge_count = plan->edge_targets.count,
    };
}

static bool estimate_cycles(Arena *arena, const RanFunction *function, double share,
                            FunctionProfile *profile, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    CostPlan plan;
    if (!cost_plan_unpack(&scratch, function->plan->cost_plan, &plan, error))
        return false;
    if (plan.blocks.count != profile->block_count ||
        plan.counter_count != function->plan->site_counter_count)
        return error_set(error, "a stored plan of costs is damaged");
    const CostEvidence evidence = {.plan = &plan,
                                   .site_counters = function->counters + FIRST_EDGE_COUNTER +
                                                    profile->edge_count,
                                   .uses = function->uses,
                                   .share = share};
    estimate_function(arena, &evidence, profile);
    return true;
}

/* A function that did only the framework's work is left out. */
static bool describe_functions(Arena *arena, CountsLoader *loader, RunProfile *profile,
                               RunCosts *costs, Error *error) {
    profile->functions = ARENA_ARRAY(arena, FunctionProfile, loader->functions.count);
    for (uint32_t i = 0; i < loader->functions.count; i++) {
        RanFunction *function = &loader->functions.items[i];
        const uint64_t own = steps_of_owner(function, WORK_OF_PROJECT);
        const uint64_t borrowed = steps_of_owner(function, WORK_OF_CALLER);
        const uint64_t steps = own + (is_charged(function, WORK_OF_CALLER) ? borrowed : 0);
        function->position = steps ? profile->function_count++ : UINT32_MAX;
        if (!steps)
            continue;
        FunctionProfile *described = &profile->functions[function->position];
        *described = describe_function(arena, function, steps);
        library_uses_sum_amounts(function, described);
        if (!estimate_cycles(arena, function, (double)steps / (double)(own + borrowed), described,
                             error))
            return false;
        costs->steps += described->steps;
        costs->allocations += described->allocations;
        costs->bytes_allocated += described->bytes_allocated;
        costs->library_bytes += described->library_bytes;
    }
    costs->estimate = run_profile_estimate(profile);
    return true;
}

static CallArcList list_arcs(const CountsLoader *loader) {
    CallArcList arcs = {0};
    uint32_t *latest_arcs = arena_handle_array(loader->scratch, loader->functions.count);
    for (uint32_t i = 0; i < loader->functions.count; i++) {
        const RanFunction *caller = &loader->functions.items[i];
        for (uint32_t j = 0; j < caller->calls.count && caller->position != UINT32_MAX; j++) {
            const MadeCall *call = &caller->calls.items[j];
            const uint32_t callee = loader->functions.items[call->callee].position;
            if (callee == UINT32_MAX)
                continue;
            uint32_t *arc = &latest_arcs[callee];
            if (*arc >= arcs.count || arcs.items[*arc].caller != caller->position) {
                *arc = arcs.count;
                VECTOR_PUSH(loader->scratch, &arcs, (CallArc){caller->position, callee});
            }
            arcs.items[*arc].count += call->count;
        }
    }
    return arcs;
}

bool counts_load(Arena *arena, const CountPlans *plans, const char *folder, const char *startup,
                 RunProfile *profile, RunCosts *costs, Error *error) {
    *profile = (RunProfile){0};
    *costs = (RunCosts){0};
    SCOPED(arena_release) Arena scratch = {0};
    CounterSums sums = {&scratch, plans};
    if (!counter_sums_add(&sums, folder, error))
        return false;
    if (startup && !counter_sums_subtract(&sums, startup, error))
        return false;

    CountsLoader loader = {&scratch, plans};
    list_functions(&loader, &sums);
    index_functions(&loader);
    for (uint32_t i = 0; i < loader.functions.count; i++)
        resolve_calls(&loader, &loader.functions.items[i]);
    find_work_for_project(&loader);
    library_uses_find(&loader, sums.transfers);
    if (!describe_functions(arena, &loader, profile, costs, error))
        return false;
    const CallArcList arcs = list_arcs(&loader);
    call_tree_estimate(arena, &arcs, profile);
    return true;
}
