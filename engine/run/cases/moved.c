/* moved.c: lowered code holds addresses, so each layout is a program of its own. */
#include "engine/run/cases/moved.h"

/* Counts of layouts, the first included. If one bit of an address decides a result, two sides that
 * differ by chance go on differing through the steady ones once in a thousand times. */
enum {
    STEADY_LAYOUTS = 6,
    STEADY_LAYOUTS_IF_LONG = 2,
    VARYING_LAYOUTS = 32,
    VARYING_LAYOUTS_IF_LONG = 12,
};
#define LONG_TRIAL_STEPS UINT64_C(2000000000)

static CaseProgram *link_moved(Arena *arena, const CaseProgram *program, uint32_t layout) {
    CaseProgram *moved = ARENA_NEW(arena, CaseProgram);
    *moved = *program;
    moved->arena = arena;
    moved->program = vm_link_moved(arena, program->units, program->unit_count, layout);
    moved->moved = NULL;
    moved->types = NULL;
    return moved;
}

/* The layouts that every trial needs are kept for the program's other cases. */
static CaseProgram *moved_program(Arena *arena, CaseProgram *program, uint32_t layout) {
    if (layout >= STEADY_LAYOUTS)
        return link_moved(arena, program, layout);
    if (!program->moved)
        program->moved = ARENA_ARRAY(program->arena, CaseProgram *, STEADY_LAYOUTS);
    if (!program->moved[layout])
        program->moved[layout] = link_moved(program->arena, program, layout);
    return program->moved[layout];
}

BoundCase case_moved(Arena *arena, const BoundCase *bound, uint32_t layout) {
    BoundCase moved = *bound;
    if (!layout)
        return moved;
    moved.program = moved_program(arena, bound->program, layout);
    moved.entry = vm_function(moved.program->program, bound->entry->index);
    return moved;
}

bool layout_trial_next(LayoutTrial *trial) {
    const bool is_long = trial->steps >= LONG_TRIAL_STEPS;
    uint32_t wanted = is_long ? STEADY_LAYOUTS_IF_LONG : STEADY_LAYOUTS;
    if (trial->varies)
        wanted = is_long ? VARYING_LAYOUTS_IF_LONG : VARYING_LAYOUTS;
    if (trial->layout + 1 >= wanted)
        return false;
    trial->layout++;
    return true;
}
