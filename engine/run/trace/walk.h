/* walk.h: follows the watched frames of a run, with each one's block and iteration. An observer
 * passes its enter, leave and block on to these functions. */
#pragma once

#include <assert.h>

#include "engine/llvm/trace_plan.h"
#include "engine/vm/vm.h"

typedef struct {
    const VmFunction *function;
    const TracePlan *plan;
    BlockId block;             /* NO_BLOCK before its first */
    uint32_t first_coordinate; /* into the walk's */
} WalkFrame;

typedef struct {
    Arena *arena;
    const TracePlan **plans; /* by VmFunction.index, made at the first call */
    VECTOR(WalkFrame) frames;
    VECTOR(uint64_t) coordinates;
} Walk;

Walk walk_create(Arena *arena, const VmProgram *program);
void walk_enter(Walk *walk, const VmFunction *function);

static inline WalkFrame *walk_top(const Walk *walk) {
    assert(walk->frames.count > 0);
    return &walk->frames.items[walk->frames.count - 1];
}

static inline uint64_t *walk_coordinates(const Walk *walk, const WalkFrame *frame) {
    return walk->coordinates.items + frame->first_coordinate;
}

static inline void walk_leave(Walk *walk) {
    walk->coordinates.count = walk_top(walk)->first_coordinate;
    walk->frames.count--;
}

static inline void walk_block(Walk *walk, BlockId block) {
    WalkFrame *frame = walk_top(walk);
    const uint32_t depth = frame->plan->blocks[block].depth;
    if (depth) {
        uint64_t *coordinates = walk_coordinates(walk, frame);
        TraceMove move = {0};
        if (frame->block != NO_BLOCK)
            move = trace_plan_move(frame->plan, frame->block, block);
        if (move.advances)
            coordinates[move.kept - 1]++;
        for (uint32_t i = move.kept; i < depth; i++)
            coordinates[i] = 0;
    }
    frame->block = block;
}
