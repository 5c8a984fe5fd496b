/* walk.c: follows the watched frames of a run. */
#include "engine/run/trace/walk.h"

Walk walk_create(Arena *arena, const VmProgram *program) {
    Walk walk = {.arena = arena,
                 .plans = ARENA_ARRAY(arena, const TracePlan *, vm_function_count(program))};
    VECTOR_RESERVE(arena, &walk.coordinates, 1); /* so that walk_coordinates never adds to NULL */
    return walk;
}

static const TracePlan *plan_of(Walk *walk, const VmFunction *function) {
    if (!walk->plans[function->index]) {
        TracePlan *plan = ARENA_NEW(walk->arena, TracePlan);
        trace_plan_make(walk->arena, function->module, function->body, plan);
        walk->plans[function->index] = plan;
    }
    return walk->plans[function->index];
}

void walk_enter(Walk *walk, const VmFunction *function) {
    const WalkFrame frame = {.function = function,
                             .plan = plan_of(walk, function),
                             .block = NO_BLOCK,
                             .first_coordinate = walk->coordinates.count};
    const size_t needed = (size_t)frame.first_coordinate + frame.plan->depth;
    VECTOR_RESERVE(walk->arena, &walk->coordinates, needed);
    walk->coordinates.count = (uint32_t)needed;
    VECTOR_PUSH(walk->arena, &walk->frames, frame);
}
