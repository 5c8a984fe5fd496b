/* flow.h: the analyses of control flow that the analyses of values build on. */
#pragma once

#include "engine/ssa/flow/cycles.h"

typedef struct {
    Graph graph;
    Dominators dominators;
    Nest cycles;
} Flow;

static inline void flow_compute(Arena *arena, Cfg cfg, Flow *flow) {
    graph_from_cfg(arena, cfg, &flow->graph);
    dominators_compute(arena, &flow->graph, &flow->dominators);
    cycles_compute(arena, &flow->graph, &flow->cycles);
}
