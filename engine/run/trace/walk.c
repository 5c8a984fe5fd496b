/* walk.c: follows the watched frames of a run. */
#include "engine/run/trace/walk.h"

#include "engine/vm/machine/host.h"

bool walk_create(Arena *arena, const VmProgram *program, Walk *walk) {
    *walk = (Walk){arena, ARENA_ARRAY(arena, const TracePlan *, vm_function_count(program))};
    return walk->plans && VECTOR_RESERVE(arena, &walk->coordinates, 1);
}

static bool push_frame(Walk *walk, const VmFunction *function) {
    if (!walk->plans[function->index]) {
        TracePlan *made = ARENA_NEW(walk->arena, TracePlan);
        if (!made || !trace_plan_make(walk->arena, function->module, function->body, made))
            return false;
        walk->plans[function->index] = made;
    }
    const WalkFrame frame = {function, walk->plans[function->index], NO_BLOCK,
                             walk->coordinates.count};
    const size_t needed = (size_t)frame.first_coordinate + frame.plan->depth;
    if (!VECTOR_RESERVE(walk->arena, &walk->coordinates, needed) ||
        !VECTOR_PUSH(walk->arena, &walk->frames, frame))
        return false;
    walk->coordinates.count = (uint32_t)needed;
    return true;
}

bool walk_enter(Walk *walk, Vm *vm, const VmFunction *function) {
    walk->failed = walk->failed || !push_frame(walk, function);
    return !walk->failed || host_out_of_memory(vm);
}
