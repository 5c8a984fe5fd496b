/* ssa.c: a Julia function behind Ssa, and the classes of its statements. A slot is a variable in
 * memory: an assignment has the assigned value as its result, and a read has no operand. */
#include "engine/formats/common/fields.h"
#include "engine/formats/common/flat_ssa.h"
#include "engine/formats/julia/code.h"
#include "engine/listing/instability.h"

typedef struct {
    FlatFunction flat; /* first, so that flat_ssa_ops can read this */
    Unit *unit;
    uint32_t item;
    ValueId *results; /* by statement, or NO_VALUE */
} JuliaSsa;

/* Collects the values that a statement uses and, for a φ, the block that each comes from. */
static void collect_operands(Arena *arena, const JuliaSsa *ssa, const JuliaFunction *function,
                             const JuliaStatement *statement, HandleVector *operands,
                             HandleVector *incoming) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t end = LESSER(tokens->count, statement->type);
    BlockId from = NO_BLOCK;
    for (uint32_t i = statement->body; i < end; i++) {
        if (julia_token_is(tokens, i + 1, "=>"))
            from = julia_block_named(function, statement, i);
        const StatementId used = julia_value_named(function, &tokens->items[i]);
        if (used == NO_STATEMENT || ssa->results[used] == NO_VALUE)
            continue;
        if (statement->kind == JULIA_PHI) {
            if (from == NO_BLOCK)
                continue;
            VECTOR_PUSH(arena, incoming, from);
        }
        VECTOR_PUSH(arena, operands, ssa->results[used]);
    }
}

static void add_statement(Arena *arena, JuliaSsa *ssa, const JuliaFunction *function,
                          StatementId id) {
    const JuliaStatement *statement = &function->statements.items[id];
    HandleVector operands = {0}, incoming = {0};
    if (statement->kind != JULIA_DEAD)
        collect_operands(arena, ssa, function, statement, &operands, &incoming);
    const uint32_t callee = julia_invoked_item(ssa->unit->state, statement);
    const SsaStatement made = {.results = {&ssa->results[id], ssa->results[id] != NO_VALUE},
                               .operands = {operands.items, operands.count},
                               .incoming = incoming.items,
                               .terminator = julia_is_terminator(statement->kind),
                               .calls = callee != TABLE_NONE,
                               .callee = callee};
    VECTOR_PUSH(arena, &ssa->flat.statements, (FlatStatement){.statement = made});
}

static bool make_ssa(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *result,
                     Error *error) {
    (void)shared, (void)error;
    const JuliaFunction *function = &((const JuliaFile *)unit->state)->functions.items[item];
    JuliaSsa *ssa = ARENA_NEW(arena, JuliaSsa);
    *ssa = (JuliaSsa){.unit = unit,
                      .item = item,
                      .results = arena_handle_array(arena, function->statements.count)};
    /* Values come first, since a φ may use one that is defined further down. */
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        if (!julia_has_value(statement->kind))
            continue;
        const FlatValue value = {.kind = VALUE_RESULT,
                                 .name = arena_format(arena, "%u", id + 1),
                                 .type = julia_statement_type(statement)};
        ssa->results[id] = ssa->flat.values.count;
        VECTOR_PUSH(arena, &ssa->flat.values, value);
    }
    for (StatementId id = 0; id < function->statements.count; id++)
        add_statement(arena, ssa, function, id);
    for (BlockId block = 0; block < function->blocks.count; block++) {
        const uint32_t size =
            julia_block_end(function, block) - function->blocks.items[block].first_statement;
        VECTOR_PUSH(arena, &ssa->flat.block_sizes, size);
    }
    *result = (Ssa){&flat_ssa_ops, ssa};
    return true;
}

static void classify_type(Arena *arena, const JuliaFile *file, Text type, JuliaColour colour,
                          StatementFacts *facts) {
    facts->kind = julia_type_class(arena, type, colour, &file->concrete);
    facts->text = type;
}

/* code_warntype omits an assignment's type, but an unstable slot that has only one assignment got
 * its type there. */
static void classify_assignments(Arena *arena, const JuliaFile *file, const JuliaFunction *function,
                                 StatementFacts *statements) {
    enum { SEVERAL = NO_STATEMENT - 1 };
    StatementId *assignments = arena_handle_array(arena, function->slots.texts.count);
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        if (statement->slot == NO_TOKEN)
            continue;
        StatementId *only =
            &assignments[interner_find(&function->slots, julia_assigned_slot(statement))];
        *only = *only == NO_STATEMENT ? id : SEVERAL;
    }
    for (uint32_t i = 0; i < function->notes.count; i++) {
        const JuliaNote *note = &function->notes.items[i];
        const Text name = field_before(note->text, "::");
        const uint32_t slot = interner_find(&function->slots, name);
        if (slot == TABLE_NONE || assignments[slot] >= SEVERAL)
            continue;
        StatementFacts facts = statements[assignments[slot]];
        classify_type(arena, file, text_from(note->text, name.length + 2), note->colour, &facts);
        if (lattice_kind_is_unstable(facts.kind))
            statements[assignments[slot]] = facts;
    }
}

static void classify(Arena *arena, const Uses *uses, Annotations *annotations) {
    const JuliaSsa *ssa = uses->ssa.function;
    const JuliaFile *file = ssa->unit->state;
    const JuliaFunction *function = &file->functions.items[ssa->item];
    if (function->returned.text.length)
        classify_type(arena, file, function->returned.text, function->returned.colour,
                      &annotations->returned);
    for (StatementId id = 0; id < function->statements.count; id++) {
        const JuliaStatement *statement = &function->statements.items[id];
        if (!julia_has_value(statement->kind))
            continue;
        const Text type = julia_statement_type(statement);
        if (!type.length && !function->returned.text.length)
            continue; /* nothing was inferred for lowered code */
        /* code_warntype never marks the type of a π. */
        const JuliaColour colour = statement->kind == JULIA_PI ? JULIA_UNMARKED : statement->colour;
        classify_type(arena, file, type, colour, &annotations->statements[id]);
    }
    classify_assignments(arena, file, function, annotations->statements);
    /* A function that cannot be listed is reported by whoever asks for its listing. */
    Listing listing;
    if (julia_list(arena, ssa->unit, ssa->item, &listing, &(Metrics){0}, &(Error){0}))
        instability_trace(arena, &listing, annotations);
}

const FormatAnalyses julia_analyses = {.ssa = make_ssa, .classify = classify};
