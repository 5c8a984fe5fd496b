/* instability.c: spreads each start of instability along the uses of what it defines. */
#include "engine/listing/instability.h"

#include "engine/base/vector.h"

typedef struct {
    const Listing *listing;
    StatementFacts *facts;
    HandleVector *users; /* by word: the unstable statements that use it */
    bool *tainted;       /* by word: an unstable statement defines it */
    StatementId *starts; /* by word: where that instability starts, once it is known */
    StatementId *worklist;
} Tracer;

static const Token *tokens_of(const Listing *listing, StatementId statement, const Token **end) {
    const Line *line = &listing->lines[listing->statements[statement].line];
    *end = listing->tokens + line->first_token + line->token_count;
    return listing->tokens + line->first_token;
}

static bool is_value(const Listing *listing, const Token *token) {
    return listing->words[token->word].local &&
           listing->words[token->word].word_class == WORD_VALUE;
}

/* The first unstable word that a statement uses, or UINT32_MAX. */
static uint32_t tainted_operand(const Tracer *tracer, StatementId statement) {
    const Token *end;
    for (const Token *token = tokens_of(tracer->listing, statement, &end); token < end; token++)
        if (!token->defines && tracer->tainted[token->word])
            return token->word;
    return UINT32_MAX;
}

static bool is_untraced(const StatementFacts *facts) {
    return lattice_kind_is_unstable(facts->kind) && facts->lost_at == NO_STATEMENT;
}

static void spread(Tracer *tracer, StatementId start) {
    uint32_t pending = 0;
    tracer->facts[start].lost_at = start;
    tracer->worklist[pending++] = start;
    while (pending) {
        const Token *end, *token = tokens_of(tracer->listing, tracer->worklist[--pending], &end);
        for (; token < end; token++) {
            if (!token->defines || tracer->starts[token->word] != NO_STATEMENT)
                continue;
            tracer->starts[token->word] = start;
            const HandleVector *users = &tracer->users[token->word];
            for (uint32_t i = 0; i < users->count; i++) {
                if (tracer->facts[users->items[i]].lost_at == NO_STATEMENT) {
                    tracer->facts[users->items[i]].lost_at = start;
                    tracer->worklist[pending++] = users->items[i];
                }
            }
        }
    }
}

/* Where each returned value is stable but their types differ, the last return is the start. */
static StatementId start_of_result(const Tracer *tracer) {
    StatementId last = NO_STATEMENT;
    for (StatementId id = 0; id < tracer->listing->statement_count; id++) {
        if (!(tracer->listing->statements[id].traits & TRAIT_RETURN))
            continue;
        const uint32_t word = tainted_operand(tracer, id);
        if (word != UINT32_MAX)
            return tracer->starts[word];
        last = id;
    }
    return last;
}

void instability_trace(Arena *arena, const Listing *listing, Annotations *annotations) {
    StatementFacts *facts = annotations->statements;
    Tracer tracer = {.listing = listing,
                     .facts = facts,
                     .users = ARENA_ARRAY(arena, HandleVector, listing->word_count),
                     .tainted = ARENA_ARRAY(arena, bool, listing->word_count),
                     .starts = arena_handle_array(arena, listing->word_count),
                     .worklist = arena_handle_array(arena, listing->statement_count)};
    for (StatementId id = 0; id < listing->statement_count; id++) {
        if (!lattice_kind_is_unstable(facts[id].kind))
            continue;
        facts[id].lost_at = NO_STATEMENT;
        const Token *end;
        for (const Token *token = tokens_of(listing, id, &end); token < end; token++) {
            if (!is_value(listing, token))
                continue;
            if (token->defines)
                tracer.tainted[token->word] = true;
            else
                VECTOR_PUSH(arena, &tracer.users[token->word], id);
        }
    }
    /* Instability starts at a statement whose operands are all stable. */
    for (StatementId id = 0; id < listing->statement_count; id++)
        if (is_untraced(&facts[id]) && tainted_operand(&tracer, id) == UINT32_MAX)
            spread(&tracer, id);
    /* What is left feeds itself around a loop, and starts at the loop's top. */
    for (StatementId id = 0; id < listing->statement_count; id++)
        if (is_untraced(&facts[id]))
            spread(&tracer, id);
    if (lattice_kind_is_unstable(annotations->returned.kind))
        annotations->returned.lost_at = start_of_result(&tracer);
}
