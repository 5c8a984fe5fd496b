/* toy_ssa.c: makes and runs the toy programs. A block takes its variables through phis, works on
 * them and on those of its dominators, and ends by testing some. */
#include "tests/support/toy_ssa.h"

#include "tests/support/support.h"

enum { VARIABLES = 3 };

static uint32_t block_count(const void *toy) { return ((const Toy *)toy)->block_count; }

static BlockSpan successors(const void *toy, BlockId block) {
    const ToyBlock *found = &((const Toy *)toy)->blocks[block];
    return (BlockSpan){found->successors, found->successor_count};
}

static uint32_t value_count(const void *toy) { return ((const Toy *)toy)->statement_count; }

static const ToyStatement *at(const void *toy, StatementId id) {
    return &((const Toy *)toy)->statements[id];
}

static SsaValueKind value_kind(const void *toy, ValueId value) {
    return at(toy, value)->kind == TOY_END || at(toy, value)->kind == TOY_CONSTANT ? VALUE_CONSTANT
                                                                                   : VALUE_RESULT;
}

static uint32_t statement_count(const void *toy, BlockId block) {
    return ((const Toy *)toy)->blocks[block].statement_count;
}

static SsaStatement statement(const void *toy, StatementId id) {
    const ToyStatement *found = at(toy, id);
    const ToyBlock *blocks = ((const Toy *)toy)->blocks;
    return (SsaStatement){
        .results = {&found->result, value_kind(toy, id) == VALUE_RESULT},
        .operands = {found->operands, found->operand_count},
        .incoming = found->kind == TOY_PHI ? blocks[found->constant].predecessors.ids : NULL,
        .terminator = found->kind == TOY_END};
}

static Fact value_fact(const void *toy, ValueId value) {
    const ToyStatement *found = at(toy, value);
    return found->kind == TOY_CONSTANT ? fact_integer(found->width, found->constant)
                                       : fact_any_integer(found->width);
}

static Operation operation(const void *toy, StatementId id) { return at(toy, id)->operation; }

static bool has_threads(const void *toy) { return toy != NULL; }

static Uniformity uniformity(const void *toy, StatementId id, bool precise) {
    (void)precise;
    return at(toy, id)->kind == TOY_THREAD_ID ? UNIFORMITY_NEVER : UNIFORMITY_INHERITED;
}

static const CfgOps cfg_ops = {block_count, successors};
static const SsaOps ssa_ops = {value_count, value_kind, statement_count, statement};
const LatticeAdapter toy_lattice_adapter = {value_fact, operation};
const DivergenceAdapter toy_divergence_adapter = {has_threads, uniformity};

typedef struct {
    Toy *toy;
    uint64_t seed;
    Flow flow;
    BlockId block;
    ValueId variables[TOY_BLOCKS][VARIABLES]; /* at the end of each block made so far */
} Maker;

static uint32_t below(Maker *maker, uint32_t limit) { return test_random(&maker->seed, limit); }

static ValueId emit(Maker *maker, ToyStatement made) {
    made.result = maker->toy->statement_count++;
    made.width = made.width ? made.width : TOY_WIDTH;
    maker->toy->blocks[maker->block].statement_count++;
    maker->toy->statements[made.result] = made;
    return made.result;
}

static ValueId constant(Maker *maker) {
    return emit(maker,
                (ToyStatement){TOY_CONSTANT, .constant = below(maker, below(maker, 3) ? 6 : 256)});
}

static ValueId variable(Maker *maker) {
    BlockId block = maker->block;
    while (below(maker, 4) == 0 && maker->flow.dominators.parent[block] < block)
        block = maker->flow.dominators.parent[block];
    return maker->variables[block][below(maker, VARIABLES)];
}

static ValueId apply(Maker *maker, Operation made, uint32_t width, ValueId left, ValueId right) {
    return emit(maker, (ToyStatement){TOY_OPERATION, made, width, .operand_count = 2,
                                      .operands = {left, right}});
}

static ValueId comparison(Maker *maker) {
    const uint32_t relation = (1 + below(maker, 6)) | (below(maker, 2) ? RELATION_SIGNED : 0);
    const ValueId left = variable(maker),
                  right = below(maker, 3) ? constant(maker) : variable(maker);
    return apply(maker, (Operation){OPERATION_COMPARE, .relation = relation}, 1, left, right);
}

static ValueId expression(Maker *maker) {
    static const IntegerOperation operations[] = {INTEGER_ADD, INTEGER_ADD, INTEGER_ADD,
                                                  INTEGER_SUB, INTEGER_AND, INTEGER_LSHR,
                                                  INTEGER_MUL, INTEGER_OR};
    if (below(maker, 6) == 0) {
        const ValueId condition = comparison(maker), then = variable(maker);
        return emit(maker, (ToyStatement){TOY_OPERATION,
                                          {OPERATION_SELECT},
                                          .operand_count = 3,
                                          .operands = {condition, then, variable(maker)}});
    }
    const IntegerOperation chosen = operations[below(maker, COUNT_OF(operations))];
    const ValueId left = variable(maker),
                  right = below(maker, 4) ? constant(maker) : variable(maker);
    return apply(maker, (Operation){OPERATION_INTEGER, .integer = chosen}, 0, left, right);
}

static void end_block(Maker *maker) {
    const ToyBlock *block = &maker->toy->blocks[maker->block];
    ToyStatement end = {TOY_END, .operand_count = block->successor_count > 1};
    if (block->successor_count == 2) {
        end.operation = (Operation){OPERATION_BRANCH, .target = block->successors[0],
                                    .otherwise = block->successors[1]};
        end.operands[0] = comparison(maker);
        if (below(maker, 4) == 0) {
            const Operation logic = {OPERATION_INTEGER, .integer = INTEGER_AND + below(maker, 3)};
            end.operands[0] = apply(maker, logic, 1, end.operands[0], comparison(maker));
        }
    } else if (block->successor_count == 3) {
        const ToyStatement *place = &maker->toy->statements[maker->toy->statement_count];
        end.operation = (Operation){OPERATION_SWITCH, .otherwise = block->successors[0],
                                    .case_count = 2, .cases = place->cases};
        end.operands[0] = variable(maker);
        end.cases[0] = (SwitchCase){below(maker, 3), block->successors[1]};
        end.cases[1] = (SwitchCase){end.cases[0].value + 1 + below(maker, 2), block->successors[2]};
    }
    emit(maker, end);
}

static void fill_block(Maker *maker) {
    ToyBlock *block = &maker->toy->blocks[maker->block];
    ValueId *variables = maker->variables[maker->block];
    block->predecessors = graph_predecessors(&maker->flow.graph, maker->block);
    for (uint32_t i = 0; i < VARIABLES; i++) {
        if (block->predecessors.count == 1 && block->predecessors.ids[0] < maker->block)
            variables[i] = maker->variables[block->predecessors.ids[0]][i];
        else if (block->predecessors.count)
            variables[i] = emit(maker, (ToyStatement){TOY_PHI, .constant = maker->block});
        else if (i == 0 || below(maker, 4) == 0)
            variables[i] = constant(maker);
        else
            variables[i] = emit(maker, (ToyStatement){i == 1 ? TOY_INPUT : TOY_THREAD_ID});
    }
    for (uint32_t count = below(maker, 3); count > 0; count--) {
        const ValueId made = expression(maker);
        variables[below(maker, VARIABLES)] = made;
    }
    end_block(maker);
}

static void fill_phis(Maker *maker) {
    Toy *toy = maker->toy;
    for (StatementId id = 0; id < toy->statement_count; id++) {
        if (toy->statements[id].kind != TOY_PHI)
            continue;
        const BlockSpan sources = toy->blocks[toy->statements[id].constant].predecessors;
        for (uint32_t i = 0; i < VARIABLES; i++, id++) {
            toy->statements[id].operand_count = sources.count;
            for (uint32_t k = 0; k < sources.count; k++)
                toy->statements[id].operands[k] = maker->variables[sources.ids[k]][i];
        }
    }
}

Toy *toy_generate(Arena *arena, uint64_t seed) {
    Maker maker = {ARENA_NEW(arena, Toy), seed};
    Toy *toy = maker.toy;
    assert_non_null(toy);
    toy->block_count = 2 + below(&maker, TOY_BLOCKS - 1);
    for (BlockId id = 0; id < toy->block_count; id++) {
        static const uint32_t counts[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3};
        ToyBlock *block = &toy->blocks[id];
        block->successor_count =
            counts[id + 1 < toy->block_count ? 1 + below(&maker, 10) : below(&maker, 4) / 3];
        for (uint32_t i = 0; i < block->successor_count; i++) {
            const BlockId ahead = id + 1 + below(&maker, i ? 4 : 2);
            block->successors[i] = ahead < toy->block_count && below(&maker, 5)
                                       ? ahead
                                       : 1 + below(&maker, toy->block_count - 1);
        }
    }
    const Cfg cfg = {&cfg_ops, toy};
    flow_compute(arena, cfg, &maker.flow);
    for (; maker.block < toy->block_count; maker.block++)
        fill_block(&maker);
    fill_phis(&maker);
    ssa_function_compute(arena, cfg, (Ssa){&ssa_ops, toy}, &toy->code);
    return toy;
}

static uint64_t compute(const ToyStatement *statement, const ToyRun *run) {
    const uint64_t left = run->values[statement->operands[0]];
    const uint64_t right = run->values[statement->operands[1]];
    const Operation *what = &statement->operation;
    if (statement->kind != TOY_OPERATION)
        return statement->kind == TOY_INPUT       ? run->input
               : statement->kind == TOY_THREAD_ID ? run->thread_id
                                                  : statement->constant;
    if (what->kind == OPERATION_SELECT)
        return left ? right : run->values[statement->operands[2]];
    if (what->kind == OPERATION_INTEGER)
        return integer_binary(what->integer, statement->width, left, right);
    const bool less =
        what->relation & RELATION_SIGNED ? (int8_t)left < (int8_t)right : left < right;
    return !!(what->relation & (left == right ? RELATION_EQUAL
                                : less        ? RELATION_LESS
                                              : RELATION_GREATER));
}

bool toy_step(const Toy *toy, ToyRun *run) {
    const ToyBlock *block = &toy->blocks[run->block];
    StatementId id = toy->code.uses.first_statement[run->block];
    if (toy->statements[id].kind == TOY_PHI) {
        uint32_t source = 0;
        while (block->predecessors.ids[source] != run->previous)
            source++;
        uint64_t taken[VARIABLES];
        for (uint32_t i = 0; i < VARIABLES; i++)
            taken[i] = run->values[toy->statements[id + i].operands[source]];
        memcpy(&run->values[id], taken, sizeof taken);
        id += VARIABLES;
    }
    for (; toy->statements[id].kind != TOY_END; id++)
        run->values[id] = compute(&toy->statements[id], run);
    const ToyStatement *end = &toy->statements[id];
    const uint64_t tested = run->values[end->operands[0]];
    run->previous = run->block;
    run->block = block->successors[block->successor_count == 2 && !tested];
    for (uint32_t i = 0; i < end->operation.case_count; i++)
        if (end->cases[i].value == tested)
            run->block = end->cases[i].target;
    return block->successor_count > 0;
}
