/* uses.c: inverts the operands of an Ssa. */
#include "engine/ssa/uses.h"

static void number_statements(Arena *arena, uint32_t block_count, Uses *uses) {
    uses->first_statement = ARENA_ARRAY(arena, StatementId, (size_t)block_count + 1);
    for (BlockId block = 0; block < block_count; block++) {
        uses->statement_count += uses->ssa.ops->statement_count(uses->ssa.function, block);
        uses->first_statement[block + 1] = uses->statement_count;
    }
    uses->block = arena_handle_array(arena, uses->statement_count);
    for (BlockId block = 0; block < block_count; block++)
        for (StatementId i = uses->first_statement[block]; i < uses->first_statement[block + 1];
             i++)
            uses->block[i] = block;
}

void uses_compute(Arena *arena, Ssa ssa, uint32_t block_count, Uses *uses) {
    *uses = (Uses){.ssa = ssa, .value_count = ssa.ops->value_count(ssa.function)};
    uses->definition = arena_handle_array(arena, uses->value_count);
    uses->kind = ARENA_ARRAY(arena, uint8_t, uses->value_count);
    number_statements(arena, block_count, uses);
    for (ValueId value = 0; value < uses->value_count; value++)
        uses->kind[value] = ssa.ops->value_kind(ssa.function, value);
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, (size_t)uses->statement_count + 1);
    HandleVector operands = {0};
    VECTOR_RESERVE(arena, &operands, (size_t)uses->statement_count * 2);
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const SsaStatement statement = uses_statement(uses, id);
        for (uint32_t i = 0; i < statement.results.count; i++)
            uses->definition[statement.results.ids[i]] = id;
        for (uint32_t i = 0; i < statement.operands.count; i++)
            VECTOR_PUSH(arena, &operands, statement.operands.ids[i]);
        starts[id + 1] = operands.count;
    }
    lists_invert(arena, &(Lists){starts, operands.items}, uses->statement_count, uses->value_count,
                 &uses->users);
}
