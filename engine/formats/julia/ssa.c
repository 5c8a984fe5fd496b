/* ssa.c: a Julia function behind Ssa, and the classes of its statements. A slot is a variable in
 * memory: an assignment has the assigned value as its result, and a read has no operand. */
#include "engine/formats/common/flat_ssa.h"
#include "engine/formats/julia/code.h"
#include "engine/listing/instability.h"

typedef struct {
    FlatFunction flat; /* first, so that flat_ssa_ops can read this */
    Unit *unit;
    uint32_t item;
    ValueId *results; /* by statement, or NO_VALUE */
} JuliaSsa;

static bool add_statement(Arena *arena, JuliaSsa *ssa, const JuliaFunction *function,
                          StatementId id) {
    const JuliaStatement *statement = &function->statements.items[id];
    const JuliaTokens *tokens = &statement->tokens;
    HandleVector operands = {0}, incoming = {0};
    BlockId from = NO_BLOCK;
    for (uint32_t i = statement->body;
         statement->kind != JULIA_DEAD && i < tokens->count && i < statement->type; i++) {
        if (julia_token_is(tokens, i + 1, "=>"))
            from = julia_block_named(function, statement, i);
        const StatementId used = julia_value_named(function, &tokens->items[i]);
        if (used == NO_STATEMENT || ssa->results[used] == NO_VALUE ||
            (statement->kind == JULIA_PHI && from == NO_BLOCK))
            continue;
        if (!VECTOR_PUSH(arena, &operands, ssa->results[used]) ||
            (statement->kind == JULIA_PHI && !VECTOR_PUSH(arena, &incoming, from)))
            return false;
    }
    const uint32_t callee = julia_invoked_item(arena, ssa->unit->state, statement);
    const SsaStatement made = {.results = {&ssa->results[id], ssa->results[id] != NO_VALUE},
                               .operands = {operands.items, operands.count},
                               .incoming = incoming.items,
                               .terminator = statement->kind > JULIA_MARKER,
                               .calls = callee != TABLE_NONE,
                               .callee = callee};
    return VECTOR_PUSH(arena, &ssa->flat.statements, (FlatStatement){made});
}

static bool make_ssa(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *result,
                     Error *error) {
    (void)shared;
    const JuliaFunction *function = &((const JuliaFile *)unit->state)->functions.items[item];
    JuliaSsa *ssa = ARENA_NEW(arena, JuliaSsa);
    ValueId *results = arena_handle_array(arena, function->statements.count);
    if (!ssa || !results)
        return error_memory(error);
    *ssa = (JuliaSsa){.unit = unit, .item = item, .results = results};
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        if (statement->kind >= JULIA_MARKER)
            continue;
        const FlatValue value = {VALUE_RESULT, .name = arena_format(arena, "%u", id + 1),
                                 .type = julia_statement_type(statement)};
        results[id] = ssa->flat.values.count;
        if (!VECTOR_PUSH(arena, &ssa->flat.values, value))
            return error_memory(error);
    }
    for (StatementId id = 0; id < function->statements.count; id++)
        if (!add_statement(arena, ssa, function, id))
            return error_memory(error);
    for (BlockId block = 0; block < function->blocks.count; block++)
        if (!VECTOR_PUSH(arena, &ssa->flat.block_sizes,
                         julia_block_end(function, block) -
                             function->blocks.items[block].first_statement))
            return error_memory(error);
    *result = (Ssa){&flat_ssa_ops, ssa};
    return !arena->failed || error_memory(error);
}

static void classify_type(Arena *arena, const JuliaFile *file, Text type, JuliaColour colour,
                          StatementFacts *facts) {
    facts->kind = julia_type_class(arena, type, colour, &file->concrete);
    facts->text = type;
}

/* code_warntype omits an assignment's type, but an unstable slot that has only one assignment got
 * its type there. */
static bool classify_assignments(Arena *arena, const JuliaFile *file, const JuliaFunction *function,
                                 StatementFacts *statements) {
    enum { SEVERAL = NO_STATEMENT - 1 };
    StatementId *assignments = arena_handle_array(arena, function->slots.texts.count);
    if (!assignments)
        return false;
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        if (statement->slot == NO_TOKEN)
            continue;
        StatementId *only = &assignments[interner_find(
            &function->slots, statement->tokens.items[statement->slot].text)];
        *only = *only == NO_STATEMENT ? id : SEVERAL;
    }
    for (uint32_t i = 0; i < function->notes.count; i++) {
        const JuliaNote *note = &function->notes.items[i];
        const Text name = text_slice(note->text, 0, text_find(note->text, "::"));
        const uint32_t slot = interner_find(&function->slots, name);
        if (slot == TABLE_NONE || assignments[slot] >= SEVERAL)
            continue;
        StatementFacts facts = statements[assignments[slot]];
        classify_type(arena, file, text_from(note->text, name.length + 2), note->colour, &facts);
        if (lattice_kind_is_unstable(facts.kind))
            statements[assignments[slot]] = facts;
    }
    return true;
}

static bool classify(Arena *arena, const Uses *uses, Annotations *annotations) {
    const JuliaSsa *ssa = uses->ssa.function;
    const JuliaFile *file = ssa->unit->state;
    const JuliaFunction *function = &file->functions.items[ssa->item];
    if (function->returned.text.length)
        classify_type(arena, file, function->returned.text, function->returned.colour,
                      &annotations->returned);
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        const Text type = julia_statement_type(statement);
        /* Nothing was inferred for lowered code. The type of a π is never marked. */
        if (statement->kind < JULIA_MARKER && (type.length || function->returned.text.length))
            classify_type(arena, file, type,
                          statement->kind == JULIA_PI ? JULIA_UNMARKED : statement->colour,
                          &annotations->statements[id]);
    }
    Listing listing;
    Error error;
    return classify_assignments(arena, file, function, annotations->statements) &&
           julia_list(arena, ssa->unit, ssa->item, &listing, &(Metrics){0}, &error) &&
           instability_trace(arena, &listing, annotations);
}

const FormatAnalyses julia_analyses = {.ssa = make_ssa, .classify = classify};
