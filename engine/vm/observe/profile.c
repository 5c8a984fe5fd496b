/* profile.c: the call tree, and turning what profiled code kept into a RunProfile. */
#include "engine/vm/observe/profile.h"

#include <stdlib.h>

/* Beyond this many call paths, a new one counts as its function's first. */
#define NODE_LIMIT 65536

typedef struct ProfileNode {
    struct ProfileNode *parent;
    struct Gathered *function;
    uint32_t number;
    uint64_t steps, allocations, bytes_allocated, library_bytes; /* its own */
} ProfileNode;

typedef struct Gathered {
    const VmFunction *function;
    uint32_t number; /* in order of first call */
    uint64_t calls;
    uint8_t *memory;
    ProfileNode *first_node;
    ProfileNode *last_caller, *last_node; /* most calls come the way the last one did */
} Gathered;

typedef struct Profiler {
    Arena arena;
    Gathered **by_index;
    VECTOR(Gathered *) functions;
    VECTOR(ProfileNode *) nodes;
    HandleMap children; /* from a node and a function to the node that the call counts towards */
    ProfileNode outside, *current;
    RunCosts counted; /* what the nodes hold between them */
} Profiler;

bool profile_start(Vm *vm) {
    profile_end(vm);
    Profiler *profiler = vm->profiler = calloc(1, sizeof *profiler);
    if (profiler) {
        profiler->by_index = ARENA_ARRAY(&profiler->arena, Gathered *, vm->program->function_count);
        profiler->outside.number = UINT32_MAX;
        profiler->current = &profiler->outside;
    }
    return (profiler && profiler->by_index) || host_out_of_memory(vm);
}

void profile_end(Vm *vm) {
    if (vm->profiler)
        arena_release(&vm->profiler->arena);
    free(vm->profiler);
    vm->profiler = NULL;
}

static Sighting *take_in(Sighting *sighting, uint64_t key) {
    const uint64_t mask = sighting->mask, sign = mask - (mask >> 1);
    if ((key ^ sign) < (sighting->least ^ sign))
        sighting->least = key;
    else if ((key ^ sign) > (sighting->greatest ^ sign))
        sighting->greatest = key;
    const uint64_t span = (sighting->greatest - sighting->least) & mask;
    sighting->extent = span + (span != UINT64_MAX);
    return sighting;
}

/* Out of line, so that a counter, which comes here at every turn, saves no registers. */
static __attribute__((noinline)) Sighting *widen_with_care(Sighting *sighting) {
    const uint64_t value = sighting->last, mask = sighting->mask;
    const uint64_t key = sighting_key(value & mask, mask, sighting->floating);
    if (!sighting->seen)
        sighting->first = value;
    sighting->varied |= value != sighting->first;
    sighting->seen = true;
    if (sighting->floating && float_compare(FLOAT_UNORDERED, sighting->format, value, value))
        return sighting;
    if (!sighting->extent)
        sighting->least = sighting->greatest = key;
    return take_in(sighting, key);
}

Sighting *sighting_widen(Sighting *sighting) {
    return sighting->floating || !sighting->varied
               ? widen_with_care(sighting)
               : take_in(sighting, sighting->last & sighting->mask);
}

static Gathered *gather(Profiler *profiler, const VmFunction *function,
                        const RegisterLayout *layout) {
    const LlvmFunction *body = function->body;
    Gathered *gathered = ARENA_NEW(&profiler->arena, Gathered);
    uint8_t *memory =
        ARENA_ARRAY(&profiler->arena, uint8_t, counter_offset(body, body->edge_count));
    if (!gathered || !memory || !VECTOR_PUSH(&profiler->arena, &profiler->functions, gathered))
        return NULL;
    *gathered = (Gathered){function, profiler->functions.count - 1, .memory = memory};
    Sighting *integers = (Sighting *)memory, *floats = integers + body->instruction_count;
    for (StatementId statement = 0; statement < body->instruction_count; statement++) {
        const Shape shape = shape_of(function->module, body->instructions[statement].type);
        const bool floating = shape.kind == SHAPE_FLOAT;
        /* An i1 is shown as 0 or 1, so it must be ordered like a wider type. */
        if (is_sighted(layout, statement, shape))
            *(floating ? --floats : integers++) =
                (Sighting){.mask = integer_mask(shape.bits + (shape.bits == 1)),
                           .value = layout->registers[statement],
                           .statement = statement,
                           .format = shape.format,
                           .floating = floating};
    }
    return profiler->by_index[function->index] = gathered;
}

static ProfileNode *find_node(Profiler *profiler, ProfileNode *caller, Gathered *function) {
    const uint64_t key = (uint64_t)caller->number << 32 | function->number;
    const uint32_t known = handle_map_get(&profiler->children, key);
    if (known != TABLE_NONE)
        return profiler->nodes.items[known];
    if (profiler->children.count >= NODE_LIMIT && function->first_node)
        return function->first_node;
    ProfileNode *node = caller;
    while (node && node->function != function)
        node = node->parent;
    if (!node) {
        node = ARENA_NEW(&profiler->arena, ProfileNode);
        if (!node || !VECTOR_PUSH(&profiler->arena, &profiler->nodes, node))
            return NULL;
        *node = (ProfileNode){caller, function, profiler->nodes.count - 1};
        function->first_node = function->first_node ? function->first_node : node;
    }
    return handle_map_set(&profiler->arena, &profiler->children, key, node->number) ? node : NULL;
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

static inline bool count_call(Vm *vm, Gathered *gathered) {
    ProfileNode *caller = vm->profiler->current;
    gathered->calls++;
    vm->top->profile = gathered->memory;
    vm->top->caller_node = caller;
    if (gathered->last_node != caller)
        switch_node(vm, gathered->last_node, machine_charged(vm));
    return true;
}

/* Out of line, so that the common call saves no registers. */
static __attribute__((noinline)) bool enter_by_new_path(Vm *vm, const VmFunction *function) {
    Profiler *profiler = vm->profiler;
    Gathered *gathered = profiler->by_index[function->index];
    if (!gathered && !(gathered = gather(profiler, function, vm->top->code->function->layout)))
        return host_out_of_memory(vm);
    gathered->last_node = find_node(profiler, profiler->current, gathered);
    gathered->last_caller = profiler->current;
    return gathered->last_node ? count_call(vm, gathered) : host_out_of_memory(vm);
}

bool profile_enter(Vm *vm) {
    const VmFunction *function = &vm->top->code->function->function;
    Gathered *gathered = vm->profiler->by_index[function->index];
    return gathered && gathered->last_caller == vm->profiler->current
               ? count_call(vm, gathered)
               : enter_by_new_path(vm, function);
}

void profile_leave(Vm *vm, uint64_t steps) {
    if (vm->top->caller_node != vm->profiler->current)
        switch_node(vm, vm->top->caller_node, steps);
}

void profile_settle(Vm *vm) {
    const Frame *frame = vm->top;
    switch_node(vm, vm->profiler->current, vm->final_steps);
    if (vm->between_ops || !frame->code || !frame->code->function || vm->out_of_memory)
        return;
    const OpPlace *place = frame_place(frame), *end = frame->code->places + frame->code->op_count;
    const StatementId stopped = place->statement;
    const Op *op = frame->op + 1;
    for (place++; place < end && place->point == NO_POINT; place++, op++)
        for (uint32_t i = 0; i < place->sight_count; i++) {
            Sighting *sighting = (Sighting *)(frame->profile + op->f) + i;
            if (sighting->statement < stopped)
                profile_sight(sighting, frame->registers, sighting->floating);
        }
}

static Observation observation_of(const VmFunction *function, const Sighting *sighting) {
    Observation observation = {.types = UINT32_MAX};
    const LlvmModule *module = function->module;
    const LlvmTypeId type = function->body->instructions[sighting->statement].type;
    const uint64_t least = sighting_key(sighting->least, sighting->mask, sighting->floating);
    const uint64_t greatest = sighting_key(sighting->greatest, sighting->mask, sighting->floating);
    observation.constant = !sighting->varied;
    observation.kind = vm_value_shown(module, type, &sighting->first, &observation.first);
    vm_value_shown(module, type, &sighting->last, &observation.last);
    /* There is no range if every value was a NaN. */
    vm_value_shown(module, type, sighting->extent ? &least : &sighting->first, &observation.least);
    vm_value_shown(module, type, sighting->extent ? &greatest : &sighting->first,
                   &observation.greatest);
    return observation;
}

static bool describe_function(Arena *arena, const Gathered *gathered, FunctionProfile *out) {
    const LlvmFunction *body = gathered->function->body;
    *out = (FunctionProfile){
        .function = gathered->function->name,
        .calls = gathered->calls,
        .block_counts = ARENA_ARRAY(arena, uint64_t, body->block_count),
        .edge_counts = ARENA_ARRAY(arena, uint64_t, body->edge_count),
        .observations = ARENA_ARRAY(arena, Observation, body->instruction_count),
        .block_count = body->block_count,
        .edge_count = body->edge_count,
        .statement_count = body->instruction_count,
    };
    if (!out->block_counts || !out->edge_counts || !out->observations)
        return false;
    out->block_counts[0] = gathered->calls;
    for (uint32_t edge = 0; edge < body->edge_count; edge++) {
        out->edge_counts[edge] = word_load(gathered->memory + counter_offset(body, edge));
        out->block_counts[body->successors[edge]] += out->edge_counts[edge];
    }
    for (StatementId statement = 0; statement < body->instruction_count; statement++)
        out->observations[statement].types = UINT32_MAX;
    const Sighting *sightings = (const Sighting *)gathered->memory;
    for (uint32_t i = 0; i < body->instruction_count; i++)
        if (sightings[i].seen)
            out->observations[sightings[i].statement] =
                observation_of(gathered->function, &sightings[i]);
    return true;
}

bool vm_profile(Vm *vm, Arena *arena, RunProfile *profile, Error *error) {
    const Profiler *profiler = vm->profiler;
    *profile = (RunProfile){0};
    if (vm->out_of_memory || !profiler)
        return !vm->out_of_memory || error_memory(error);
    profile->function_count = profiler->functions.count;
    profile->call_count = profiler->nodes.count;
    profile->functions = ARENA_ARRAY(arena, FunctionProfile, profile->function_count);
    profile->calls = ARENA_ARRAY(arena, CallNode, profile->call_count);
    if (!profile->functions || !profile->calls)
        return error_memory(error);
    for (uint32_t i = 0; i < profile->function_count; i++)
        if (!describe_function(arena, profiler->functions.items[i], &profile->functions[i]))
            return error_memory(error);
    for (uint32_t i = 0; i < profile->call_count; i++) {
        const ProfileNode *node = profiler->nodes.items[i];
        FunctionProfile *function = &profile->functions[node->function->number];
        profile->calls[i] = (CallNode){node->parent->number, node->function->number, node->steps};
        function->steps += node->steps;
        function->allocations += node->allocations;
        function->bytes_allocated += node->bytes_allocated;
        function->library_bytes += node->library_bytes;
    }
    return true;
}
