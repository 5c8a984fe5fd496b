/* profile.c: the call tree, and turning what profiled code kept into a RunProfile. */
#include "engine/vm/observe/profile.h"

#include <stdlib.h>

#include "engine/cost/operations.h"

/* Once the tree has this many edges, a call by a new path counts towards the callee's first node.
 */
#define NODE_LIMIT 65536

/* A node of the call tree: one function, as called by one path. */
typedef struct ProfileNode {
    struct ProfileNode *parent;
    struct FunctionCounts *function;
    uint32_t number;
    uint64_t steps, allocations, bytes_allocated, library_bytes; /* its own */
} ProfileNode;

typedef struct FunctionCounts {
    const VmFunction *function;
    const CostPlan *cost_plan;
    LibraryUse **uses; /* by statement; NULL until there is one */
    uint32_t number;   /* in order of first call */
    uint64_t calls;
    uint8_t *memory; /* its value profiles and edge counters */
    ProfileNode *first_node;
    ProfileNode *last_caller, *last_node; /* most calls come the way the last one did */
} FunctionCounts;

typedef struct Profiler {
    Arena arena;
    FunctionCounts **by_index; /* by VmFunction.index; NULL until it is called */
    VECTOR(FunctionCounts *) functions;
    VECTOR(ProfileNode *) nodes;
    HandleMap children;  /* from a node and a function to the node that the call counts towards */
    ProfileNode outside; /* the root, which stands for the host */
    ProfileNode *current;
    RunCosts counted; /* what the nodes hold between them */
} Profiler;

void profile_start(Vm *vm) {
    profile_end(vm);
    vm->profiler = heap_zeroed_array(1, sizeof(Profiler));
    Profiler *profiler = vm->profiler;
    profiler->by_index =
        ARENA_ARRAY(&profiler->arena, FunctionCounts *, vm->program->function_count);
    profiler->outside.number = UINT32_MAX;
    profiler->current = &profiler->outside;
}

void profile_end(Vm *vm) {
    if (vm->profiler)
        arena_release(&vm->profiler->arena);
    free(vm->profiler);
    vm->profiler = NULL;
}

static ValueProfile *extend_range(ValueProfile *profile, uint64_t key) {
    /* With the sign bit flipped, signed keys compare as unsigned ones. */
    const uint64_t mask = profile->mask, sign = mask - (mask >> 1);
    if ((key ^ sign) < (profile->least ^ sign))
        profile->least = key;
    else if ((key ^ sign) > (profile->greatest ^ sign))
        profile->greatest = key;
    const uint64_t span = (profile->greatest - profile->least) & mask;
    profile->extent = span == UINT64_MAX ? span : span + 1;
    return profile;
}

/* For a float, or an integer that has not varied yet. It is not inlined, so that the common case,
 * a loop's counter that widens its range at every turn, saves no registers. */
static __attribute__((noinline)) ValueProfile *widen_in_general(ValueProfile *profile) {
    const uint64_t value = profile->last, mask = profile->mask;
    const uint64_t key = value_profile_key(value & mask, mask, profile->floating);
    if (!profile->seen)
        profile->first = value;
    profile->seen = true;
    if (value != profile->first)
        profile->varied = true;
    if (profile->floating && float_compare(FLOAT_UNORDERED, profile->format, value, value))
        return profile;
    if (!profile->extent)
        profile->least = profile->greatest = key;
    return extend_range(profile, key);
}

ValueProfile *value_profile_widen(ValueProfile *profile) {
    if (profile->floating || !profile->varied)
        return widen_in_general(profile);
    return extend_range(profile, profile->last & profile->mask);
}

static void start_value_profiles(const Function *function, ValueProfile *room) {
    const LlvmFunction *body = function->function.body;
    ValueProfile *integers = room;
    ValueProfile *floats = room + body->instruction_count;
    for (StatementId statement = 0; statement < body->instruction_count; statement++) {
        const Shape shape = shape_of(function->function.module, body->instructions[statement].type);
        if (!has_value_profile(function->registers, statement, shape))
            continue;
        /* An i1 is shown as 0 or 1, so it must be ordered like a wider type. */
        const uint32_t width = GREATER(shape.bits, 2);
        const bool floating = shape.kind == SHAPE_FLOAT;
        ValueProfile *profile = floating ? --floats : integers++;
        *profile = (ValueProfile){.mask = integer_mask(width),
                                  .value = function->registers->offsets[statement],
                                  .statement = statement,
                                  .format = shape.format,
                                  .floating = floating};
    }
}

static FunctionCounts *add_function(Profiler *profiler, const Function *function) {
    const LlvmFunction *body = function->function.body;
    FunctionCounts *counts = ARENA_NEW(&profiler->arena, FunctionCounts);
    counts->function = &function->function;
    counts->number = profiler->functions.count;
    counts->cost_plan = function->cost_plan;
    counts->memory = ARENA_ARRAY(&profiler->arena, uint8_t,
                                 site_offset(body, function->cost_plan->counter_count));
    start_value_profiles(function, (ValueProfile *)counts->memory);
    VECTOR_PUSH(&profiler->arena, &profiler->functions, counts);
    profiler->by_index[function->function.index] = counts;
    return counts;
}

static ProfileNode *add_node(Profiler *profiler, ProfileNode *caller, FunctionCounts *function) {
    ProfileNode *node = ARENA_NEW(&profiler->arena, ProfileNode);
    *node = (ProfileNode){.parent = caller, .function = function, .number = profiler->nodes.count};
    VECTOR_PUSH(&profiler->arena, &profiler->nodes, node);
    if (!function->first_node)
        function->first_node = node;
    return node;
}

static ProfileNode *find_node(Profiler *profiler, ProfileNode *caller, FunctionCounts *function) {
    const uint64_t key = (uint64_t)caller->number << 32 | function->number;
    const uint32_t known = handle_map_get(&profiler->children, key);
    if (known != TABLE_NONE)
        return profiler->nodes.items[known];
    if (profiler->children.count >= NODE_LIMIT && function->first_node)
        return function->first_node;
    /* A recursive call counts towards the node that its function already has on the path. */
    ProfileNode *node = caller;
    while (node && node->function != function)
        node = node->parent;
    if (!node)
        node = add_node(profiler, caller, function);
    handle_map_set(&profiler->arena, &profiler->children, key, node->number);
    return node;
}

/* Gives the current node what was spent since it became current, and makes another current. */
static void switch_node(Vm *vm, ProfileNode *next, uint64_t steps) {
    Profiler *profiler = vm->profiler;
    ProfileNode *node = profiler->current;
    node->steps += steps - profiler->counted.steps;
    profiler->counted.steps = steps;
    if (vm->costs.allocations != profiler->counted.allocations ||
        vm->costs.library_bytes != profiler->counted.library_bytes) {
        node->allocations += vm->costs.allocations - profiler->counted.allocations;
        node->bytes_allocated += vm->costs.bytes_allocated - profiler->counted.bytes_allocated;
        node->library_bytes += vm->costs.library_bytes - profiler->counted.library_bytes;
        profiler->counted = vm->costs;
        profiler->counted.steps = steps;
    }
    profiler->current = next;
}

static inline void count_call(Vm *vm, FunctionCounts *counts) {
    ProfileNode *caller = vm->profiler->current;
    counts->calls++;
    vm->top->profile = counts->memory;
    vm->top->caller_node = caller;
    if (counts->last_node != caller)
        switch_node(vm, counts->last_node, machine_charged(vm));
}

/* Out of line, so that the common call saves no registers. */
static __attribute__((noinline)) void enter_by_new_path(Vm *vm, const Function *function) {
    Profiler *profiler = vm->profiler;
    FunctionCounts *counts = profiler->by_index[function->function.index];
    if (!counts)
        counts = add_function(profiler, function);
    counts->last_node = find_node(profiler, profiler->current, counts);
    counts->last_caller = profiler->current;
    count_call(vm, counts);
}

void profile_enter(Vm *vm) {
    const Function *function = vm->top->code->function;
    FunctionCounts *counts = vm->profiler->by_index[function->function.index];
    if (counts && counts->last_caller == vm->profiler->current)
        count_call(vm, counts);
    else
        enter_by_new_path(vm, function);
}

void profile_leave(Vm *vm, uint64_t steps) {
    if (vm->top->caller_node != vm->profiler->current)
        switch_node(vm, vm->top->caller_node, steps);
}

LibraryUse *profile_library_use(Vm *vm) {
    Profiler *profiler = vm->profiler;
    const VmFunction *function = &vm->top->code->function->function;
    FunctionCounts *counts = profiler->by_index[function->index];
    if (!counts->uses)
        counts->uses =
            ARENA_ARRAY(&profiler->arena, LibraryUse *, function->body->instruction_count);
    LibraryUse **use = &counts->uses[frame_place(vm->top)->statement];
    if (!*use)
        *use = ARENA_NEW(&profiler->arena, LibraryUse);
    return *use;
}

void profile_settle(Vm *vm) {
    const Frame *frame = vm->top;
    switch_node(vm, vm->profiler->current, vm->final_steps);
    if (vm->between_ops || !frame->code || !frame->code->function)
        return;
    /* Values are observed in batches, by an op that may lie further on in the block. Do the part of
     * its work that concerns statements that have run. */
    const OpPlace *place = frame_place(frame), *end = frame->code->places + frame->code->op_count;
    const StatementId stopped = place->statement;
    const Op *op = frame->op + 1;
    for (place++; place < end && place->point == NO_POINT; place++, op++)
        for (uint32_t i = 0; i < place->observed_count; i++) {
            ValueProfile *profile = (ValueProfile *)(frame->profile + op->f) + i;
            if (profile->statement < stopped)
                value_profile_update(profile, frame->registers, profile->floating);
        }
}

static Observation observation_of(const VmFunction *function, const ValueProfile *profile) {
    Observation observation = {.types = UINT32_MAX};
    const LlvmModule *module = function->module;
    const LlvmTypeId type = function->body->instructions[profile->statement].type;
    const uint64_t least = value_profile_key(profile->least, profile->mask, profile->floating);
    const uint64_t greatest =
        value_profile_key(profile->greatest, profile->mask, profile->floating);
    observation.constant = !profile->varied;
    observation.kind = vm_value_shown(module, type, &profile->first, &observation.first);
    vm_value_shown(module, type, &profile->last, &observation.last);
    if (!profile->extent) { /* every value was a NaN */
        observation.least = observation.greatest = observation.first;
        return observation;
    }
    vm_value_shown(module, type, &least, &observation.least);
    vm_value_shown(module, type, &greatest, &observation.greatest);
    return observation;
}

static void describe_function(Arena *arena, const FunctionCounts *counts, FunctionProfile *out) {
    const LlvmFunction *body = counts->function->body;
    *out = (FunctionProfile){
        .function = counts->function->name,
        .calls = counts->calls,
        .block_counts = ARENA_ARRAY(arena, uint64_t, body->block_count),
        .edge_counts = ARENA_ARRAY(arena, uint64_t, body->edge_count),
        .observations = ARENA_ARRAY(arena, Observation, body->instruction_count),
        .block_count = body->block_count,
        .edge_count = body->edge_count,
        .statement_count = body->instruction_count,
    };
    /* Blocks have no counters: a block ran as often as the edges into it. */
    out->block_counts[0] = counts->calls;
    for (uint32_t edge = 0; edge < body->edge_count; edge++) {
        out->edge_counts[edge] = word_load(counts->memory + counter_offset(body, edge));
        out->block_counts[body->successors[edge]] += out->edge_counts[edge];
    }
    for (StatementId statement = 0; statement < body->instruction_count; statement++)
        out->observations[statement].types = UINT32_MAX;
    const ValueProfile *profiles = (const ValueProfile *)counts->memory;
    for (uint32_t i = 0; i < body->instruction_count; i++)
        if (profiles[i].seen)
            out->observations[profiles[i].statement] =
                observation_of(counts->function, &profiles[i]);
}

static void estimate_cycles(Arena *arena, const FunctionCounts *counts, FunctionProfile *out) {
    const LlvmFunction *body = counts->function->body;
    SCOPED(arena_release) Arena scratch = {0};
    CostEvidence evidence = {.plan = counts->cost_plan,
                             .site_counters =
                                 (const uint64_t *)(counts->memory + site_offset(body, 0)),
                             .share = 1};
    for (StatementId id = 0; counts->uses && id < body->instruction_count; id++) {
        if (!counts->uses[id] ||
            call_is_inlined(counts->function->module, body, &body->instructions[id]))
            continue;
        LibraryUse use = *counts->uses[id];
        use.callee = arena_copy_text(arena, use.callee);
        VECTOR_PUSH(&scratch, &evidence.uses, use);
    }
    estimate_function(arena, &evidence, out);
}

void vm_profile(Vm *vm, Arena *arena, RunProfile *profile) {
    const Profiler *profiler = vm->profiler;
    *profile = (RunProfile){0};
    if (!profiler)
        return;
    profile->function_count = profiler->functions.count;
    profile->call_count = profiler->nodes.count;
    profile->functions = ARENA_ARRAY(arena, FunctionProfile, profile->function_count);
    profile->calls = ARENA_ARRAY(arena, CallNode, profile->call_count);
    for (uint32_t i = 0; i < profile->function_count; i++) {
        describe_function(arena, profiler->functions.items[i], &profile->functions[i]);
        estimate_cycles(arena, profiler->functions.items[i], &profile->functions[i]);
    }
    for (uint32_t i = 0; i < profile->call_count; i++) {
        const ProfileNode *node = profiler->nodes.items[i];
        FunctionProfile *function = &profile->functions[node->function->number];
        profile->calls[i] = (CallNode){.parent = node->parent->number,
                                       .function = node->function->number,
                                       .steps = node->steps};
        function->steps += node->steps;
        function->allocations += node->allocations;
        function->bytes_allocated += node->bytes_allocated;
        function->library_bytes += node->library_bytes;
    }
}
