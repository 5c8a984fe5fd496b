/* toy_ssa.h: a tiny language of random programs on bytes, with its own Cfg, Ssa and adapters, to
 * show that the analyses need nothing of a real format. Statement N defines value N. */
#pragma once

#include "engine/ssa/call_graph.h"
#include "engine/ssa/divergence/adapter.h"
#include "engine/ssa/lattice/adapter.h"

enum { TOY_BLOCKS = 14, TOY_SUCCESSORS = 3, TOY_STATEMENTS = TOY_BLOCKS * 18, TOY_WIDTH = 8 };

typedef enum { TOY_OPERATION, TOY_PHI, TOY_CONSTANT, TOY_INPUT, TOY_THREAD_ID, TOY_END } ToyKind;

typedef struct {
    ToyKind kind;
    Operation operation;
    uint32_t width; /* of its result */
    uint64_t constant;
    ValueId result;
    uint32_t operand_count;
    ValueId operands[TOY_BLOCKS * TOY_SUCCESSORS];
    SwitchCase cases[TOY_SUCCESSORS];
} ToyStatement;

typedef struct {
    BlockId successors[TOY_SUCCESSORS];
    uint32_t successor_count, statement_count;
    BlockSpan predecessors;
} ToyBlock;

typedef struct {
    ToyBlock blocks[TOY_BLOCKS];
    ToyStatement statements[TOY_STATEMENTS];
    uint32_t block_count, statement_count;
    SsaFunction code;
} Toy;

/* Any control flow, with unreachable blocks and endless loops; each use is dominated. */
Toy *toy_generate(Arena *arena, uint64_t seed);

extern const LatticeAdapter toy_lattice_adapter;
extern const DivergenceAdapter toy_divergence_adapter;

/* One thread's run. Start with the inputs set and the rest zero. */
typedef struct {
    uint64_t input, thread_id;
    uint64_t values[TOY_STATEMENTS];
    BlockId block, previous;
} ToyRun;

/* Runs the current block and moves on; false at the end of the program. */
bool toy_step(const Toy *toy, ToyRun *run);
