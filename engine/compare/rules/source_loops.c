/* source_loops.c: gathers cycles into copies of loops, and copies into loops of the source. */
#include "engine/compare/rules/source_loops.h"

enum { ACCESS_TRAITS = TRAIT_LOAD | TRAIT_STORE };

typedef struct {
    HandleVector statements; /* not those of inner cycles */
    uint32_t stated_place;   /* where the compiler says that the loop starts, or NO_PLACE */
    uint32_t latch_place;    /* of the branch back to the header, or NO_PLACE */
    uint32_t vectors;        /* statements */
    bool marked;             /* by the vectorizer, which marks a scalar remainder too */
    bool stays_rolled;       /* see TRAIT_STAYS_ROLLED */
    bool has_inner, has_inner_vectors;
} Cycle;

/* A place's *site* is its position together with those of the calls that it was inlined by. */
typedef struct {
    Arena *arena;
    const Listing *listing;
    const Annotations *annotations;
    uint64_t *sites;  /* by place: a hash */
    uint32_t *depths; /* by place: how many inlined calls lead to it */
    Cycle *cycles;
    bool has_vector_body, has_unrollable_cycle;
    VECTOR(LoopCopy) copies;
    HandleMap by_start, by_latch, by_access; /* from a site to a copy */
} Finder;

static uint64_t position_key(const Listing *listing, const Place *place) {
    return hash_of(loop_scope_name(listing->scopes[place->scope].name),
                   (uint64_t)place->line << 32 | place->column);
}

static void find_sites(Finder *finder) {
    const Listing *listing = finder->listing;
    finder->sites = ARENA_ARRAY(finder->arena, uint64_t, listing->place_count);
    finder->depths = ARENA_ARRAY(finder->arena, uint32_t, listing->place_count);
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const uint32_t call = listing->places[i].inlined_at;
        const uint64_t position = position_key(listing, &listing->places[i]);
        finder->sites[i] = position;
        if (call == NO_PLACE)
            continue;
        finder->sites[i] =
            hash_of((Text){(const char *)&position, sizeof position}, finder->sites[call]);
        finder->depths[i] = finder->depths[call] + 1;
    }
}

/* NO_PLACE unless the statement has a source line and one of these traits. */
static uint32_t place_with(const Finder *finder, StatementId statement, uint32_t traits) {
    const Statement *found = &finder->listing->statements[statement];
    if (!(found->traits & traits) || !statement_place(finder->listing, statement))
        return NO_PLACE;
    return found->place;
}

/* NULL if it is in none. */
static Cycle *cycle_of(const Finder *finder, StatementId statement) {
    const Annotations *annotations = finder->annotations;
    const BlockId block = finder->listing->statements[statement].block;
    if (block >= annotations->block_count || annotations->blocks[block].cycle == NO_CYCLE)
        return NULL;
    return &finder->cycles[annotations->blocks[block].cycle];
}

static void read_latch(const Finder *finder, const ListingBlock *latch, Cycle *cycle) {
    if (latch->loop_place != NO_PLACE)
        cycle->stated_place = latch->loop_place;
    if (latch->statement_count == 0)
        return;
    const StatementId branch = latch->first_statement + latch->statement_count - 1;
    const uint32_t traits = finder->listing->statements[branch].traits;
    cycle->marked |= (traits & TRAIT_VECTORIZER_MARK) != 0;
    cycle->stays_rolled |= (traits & TRAIT_STAYS_ROLLED) != 0;
    if (cycle->latch_place == NO_PLACE)
        cycle->latch_place = place_with(finder, branch, TRAIT_BRANCH);
}

static void read_cycles(Finder *finder) {
    const Listing *listing = finder->listing;
    const Annotations *annotations = finder->annotations;
    finder->cycles = ARENA_ARRAY(finder->arena, Cycle, annotations->cycle_count);
    for (CycleId id = 0; id < annotations->cycle_count; id++)
        finder->cycles[id] = (Cycle){.stated_place = NO_PLACE, .latch_place = NO_PLACE};
    for (CycleId id = 0; id < annotations->cycle_count; id++)
        if (annotations->cycles[id].parent != NO_CYCLE)
            finder->cycles[annotations->cycles[id].parent].has_inner = true;
    for (BlockId block = 0; block < annotations->block_count; block++) {
        const CycleId id = annotations->blocks[block].cycle;
        if (id == NO_CYCLE)
            continue;
        const BlockSpan successors = listing_successors(listing, block);
        for (uint32_t i = 0; i < successors.count; i++)
            if (successors.ids[i] == annotations->cycles[id].header)
                read_latch(finder, &listing->blocks[block], &finder->cycles[id]);
    }
    for (StatementId i = 0; i < listing->statement_count; i++) {
        Cycle *cycle = cycle_of(finder, i);
        if (cycle)
            VECTOR_PUSH(finder->arena, &cycle->statements, i);
    }
}

/* A vector body that was unrolled away is no cycle of its own. Its loop is known by the remainder,
 * whose loads and stores have the same sites. */
static void count_vectors(Finder *finder) {
    const Listing *listing = finder->listing;
    HandleMap unrolled = {0};
    for (StatementId i = 0; i < listing->statement_count; i++) {
        const Cycle *cycle = cycle_of(finder, i);
        const uint32_t place = place_with(finder, i, TRAIT_VECTOR);
        if (place != NO_PLACE && (!cycle || cycle->has_inner))
            handle_map_set(finder->arena, &unrolled, finder->sites[place], i);
    }
    for (StatementId i = 0; i < listing->statement_count; i++) {
        Cycle *cycle = cycle_of(finder, i);
        if (!cycle)
            continue;
        const uint32_t access = place_with(finder, i, ACCESS_TRAITS);
        const bool has_unrolled_twin =
            access != NO_PLACE && handle_map_get(&unrolled, finder->sites[access]) != TABLE_NONE;
        if (listing->statements[i].traits & TRAIT_VECTOR || has_unrolled_twin)
            cycle->vectors++;
    }
    const CycleFacts *facts = finder->annotations->cycles;
    for (CycleId id = 0; id < finder->annotations->cycle_count; id++) {
        if (!finder->cycles[id].vectors)
            continue;
        CycleId outer = facts[id].parent;
        for (; outer != NO_CYCLE && !finder->cycles[outer].has_inner_vectors;
             outer = facts[outer].parent)
            finder->cycles[outer].has_inner_vectors = true;
    }
}

static Grade grade_cycle(const Cycle *cycle) {
    if (!cycle->vectors && !cycle->has_inner_vectors)
        return GRADE_SCALAR;
    if (cycle->has_inner)
        return GRADE_FEW_VECTORS;
    if (cycle->marked)
        return GRADE_VECTORIZED;
    return 4 * cycle->vectors >= cycle->statements.count ? GRADE_MANY_VECTORS : GRADE_FEW_VECTORS;
}

/* Follows `place` out of inlined calls, up to the innermost function that `other` lies in too. */
static uint32_t place_beside(const Finder *finder, uint32_t place, uint32_t other) {
    const Place *places = finder->listing->places;
    while (finder->depths[other] > finder->depths[place])
        other = places[other].inlined_at;
    while (finder->depths[place] > finder->depths[other])
        place = places[place].inlined_at;
    while (finder->depths[place] > 0 &&
           finder->sites[places[place].inlined_at] != finder->sites[places[other].inlined_at]) {
        place = places[place].inlined_at;
        other = places[other].inlined_at;
    }
    return place;
}

/* The latch may lie in an iterator's inlined code, but the loop is in the function that holds all
 * its work. Arithmetic does not count, since optimizers move it into loops from elsewhere. */
static uint32_t infer_start(const Finder *finder, const Cycle *cycle) {
    uint32_t start = cycle->latch_place;
    for (uint32_t i = 0; i < cycle->statements.count; i++) {
        const uint32_t place = place_with(finder, cycle->statements.items[i],
                                          ACCESS_TRAITS | TRAIT_CALL | TRAIT_BRANCH);
        if (place != NO_PLACE)
            start = start == NO_PLACE ? place : place_beside(finder, start, place);
    }
    return start;
}

static uint32_t copy_at(const Finder *finder, const HandleMap *copies, uint32_t place) {
    return place == NO_PLACE ? TABLE_NONE : handle_map_get(copies, finder->sites[place]);
}

static void claim_site(Finder *finder, HandleMap *copies, uint32_t place, uint32_t copy) {
    if (place != NO_PLACE && copy_at(finder, copies, place) == TABLE_NONE)
        handle_map_set(finder->arena, copies, finder->sites[place], copy);
}

/* The copy with the same latch, or else with one of the same loads and stores; or TABLE_NONE. An
 * outer loop is not known by those, since it may hold rounds that were peeled off an inner one. */
static uint32_t find_twin(const Finder *finder, const Cycle *cycle) {
    uint32_t copy = copy_at(finder, &finder->by_latch, cycle->latch_place);
    if (cycle->has_inner)
        return copy;
    for (uint32_t i = 0; copy == TABLE_NONE && i < cycle->statements.count; i++)
        copy = copy_at(finder, &finder->by_access,
                       place_with(finder, cycle->statements.items[i], ACCESS_TRAITS));
    return copy;
}

static void join_copy(Finder *finder, const Cycle *cycle, uint32_t number) {
    LoopCopy *copy = &finder->copies.items[number];
    copy->grade = GREATER(copy->grade, grade_cycle(cycle));
    copy->vectors += cycle->vectors;
    copy->stays_rolled |= cycle->marked && cycle->stays_rolled;
    copy->marked_cycles += cycle->marked;
    claim_site(finder, &finder->by_latch, cycle->latch_place, number);
    for (uint32_t i = 0; i < cycle->statements.count; i++) {
        const StatementId statement = cycle->statements.items[i];
        VECTOR_PUSH(finder->arena, &copy->statements, statement);
        if (finder->listing->statements[statement].traits & TRAIT_CALL)
            copy->has_call = true;
        if (!cycle->has_inner)
            claim_site(finder, &finder->by_access, place_with(finder, statement, ACCESS_TRAITS),
                       number);
    }
}

/* Whether it does the rounds that a vector body or an unrolled loop leaves over. */
static bool is_remainder(const Finder *finder, const Cycle *cycle) {
    if (cycle->vectors)
        return false;
    if (cycle->marked)
        return finder->has_vector_body;
    return cycle->stays_rolled && finder->has_unrollable_cycle;
}

static void gather_cycle(Finder *finder, CycleId id) {
    const Cycle *cycle = &finder->cycles[id];
    uint32_t start = cycle->stated_place, copy = TABLE_NONE;
    if (start == NO_PLACE) {
        start = infer_start(finder, cycle);
        copy = find_twin(finder, cycle);
    }
    if (copy == TABLE_NONE)
        copy = copy_at(finder, &finder->by_start, start);
    /* Without a position, a remainder cannot be joined to its loop, and is left out. */
    if (start == NO_PLACE && is_remainder(finder, cycle))
        return;
    if (copy == TABLE_NONE) {
        copy = finder->copies.count;
        VECTOR_PUSH(finder->arena, &finder->copies,
                    (LoopCopy){.place = start, .header = finder->annotations->cycles[id].header});
        claim_site(finder, &finder->by_start, start, copy);
    }
    join_copy(finder, cycle, copy);
}

/* A vector body is removed where a later pass proves that it never runs, which loses nothing. Only
 * its remainder is then left. A loop that was merely interleaved has the mark too, but on two
 * cycles, or on one that is not to be unrolled further. */
static bool is_bare_remainder(const LoopCopy *copy) {
    if (copy->vectors || copy->place == NO_PLACE)
        return false;
    return copy->marked_cycles == 1 && !copy->stays_rolled;
}

/* Cycles that state their start go first, so that the others find them. */
static void gather_copies(Finder *finder) {
    const uint32_t count = finder->annotations->cycle_count;
    for (const Cycle *cycle = finder->cycles; cycle < finder->cycles + count; cycle++) {
        finder->has_vector_body |= grade_cycle(cycle) == GRADE_VECTORIZED;
        finder->has_unrollable_cycle |= !cycle->stays_rolled;
    }
    for (CycleId id = 0; id < count; id++)
        if (finder->cycles[id].stated_place != NO_PLACE)
            gather_cycle(finder, id);
    for (CycleId id = 0; id < count; id++)
        if (finder->cycles[id].stated_place == NO_PLACE)
            gather_cycle(finder, id);
    for (uint32_t i = 0; i < finder->copies.count; i++)
        if (is_bare_remainder(&finder->copies.items[i]))
            finder->copies.items[i].grade = GRADE_MANY_VECTORS;
}

static SourceLoop loop_of_copy(const Listing *listing, const LoopCopy *copy) {
    SourceLoop loop = {.best = copy, .worst = copy};
    if (copy->place == NO_PLACE)
        return loop;
    const Place *place = &listing->places[copy->place];
    const Scope *scope = &listing->scopes[place->scope];
    loop.scope = loop_scope_name(scope->name);
    loop.line = place->line;
    loop.column = place->column;
    loop.offset = place->line - scope->line;
    return loop;
}

static int compare_loops(const void *left, const void *right) {
    const SourceLoop *a = left, *b = right;
    const int order = text_compare(a->scope, b->scope);
    if (order)
        return order;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static SourceLoops gather_loops(const Finder *finder) {
    const Listing *listing = finder->listing;
    VECTOR(SourceLoop) loops = {0};
    HandleMap by_position = {0};
    for (uint32_t i = 0; i < finder->copies.count; i++) {
        const LoopCopy *copy = &finder->copies.items[i];
        const uint64_t key =
            copy->place == NO_PLACE ? 0 : position_key(listing, &listing->places[copy->place]);
        if (handle_map_get(&by_position, key) == TABLE_NONE) {
            handle_map_set(finder->arena, &by_position, key, loops.count);
            VECTOR_PUSH(finder->arena, &loops, loop_of_copy(listing, copy));
        }
        SourceLoop *loop = &loops.items[handle_map_get(&by_position, key)];
        loop->copies[copy->grade]++;
        if (copy->grade > loop->best->grade)
            loop->best = copy;
        if (copy->grade < loop->worst->grade)
            loop->worst = copy;
    }
    VECTOR_SORT(&loops, compare_loops);
    return (SourceLoops){loops.items, loops.count};
}

SourceLoops source_loops_find(Arena *arena, const LoadedCode *code) {
    if (code->annotations.cycle_count == 0)
        return (SourceLoops){0};
    Finder finder = {.arena = arena, .listing = &code->listing, .annotations = &code->annotations};
    find_sites(&finder);
    read_cycles(&finder);
    count_vectors(&finder);
    gather_copies(&finder);
    return gather_loops(&finder);
}

/* How many loops have a scope that compares with `scope` as less than `bound`. */
static uint32_t count_below(SourceLoops loops, Text scope, int bound) {
    uint32_t low = 0, high = loops.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (text_compare(loops.items[middle].scope, scope) < bound)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

SourceLoops source_loops_in(SourceLoops loops, Text scope) {
    const uint32_t first = count_below(loops, scope, 0), end = count_below(loops, scope, 1);
    if (first == end)
        return (SourceLoops){0};
    return (SourceLoops){loops.items + first, end - first};
}
