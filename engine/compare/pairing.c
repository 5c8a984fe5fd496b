/* pairing.c: rounds from the surest evidence to the weakest. Each groups the items that are still
 * unpaired by some of their properties, and pairs within each group. */
#include "engine/compare/pairing.h"

#include "engine/base/table.h"
#include "engine/listing/displays.h"

enum {
    BY_MODULE = 1 << 0,
    BY_SYMBOL = 1 << 1,
    BY_KEY = 1 << 2,
    BY_ALL_CODE = 1 << 3, /* the hash for `same` */
    BY_CODE = 1 << 4,     /* the hash for `facts` */
    ONLY_EXTERNAL = 1 << 5,
    BY_REACH = 1 << 6,
    BY_STEM = 1 << 7, /* its name without its parameters; only for those that spell them */
    BY_ARITY = 1 << 8,
};

typedef enum {
    IN_ORDER,    /* any member of the group is as good as another */
    BY_FIGURES,  /* the members differ, so those with the nearest metrics pair */
    BY_SPELLING, /* likewise those whose names differ least */
    IF_ALONE,    /* the evidence is weak, so it must leave no choice */
} Choice;

/* Content goes before the symbol, since counters and hashes in symbols change places. */
static const struct {
    unsigned properties;
    Choice choice;
} rounds[] = {
    {BY_MODULE | BY_SYMBOL | BY_ALL_CODE | BY_REACH, IN_ORDER},
    {BY_MODULE | BY_KEY | BY_ALL_CODE | BY_REACH, IN_ORDER},
    {BY_MODULE | BY_SYMBOL | BY_REACH, IN_ORDER},
    {BY_MODULE | BY_KEY | BY_REACH, IN_ORDER},
    {BY_MODULE | BY_SYMBOL | BY_ALL_CODE, IN_ORDER},
    {BY_MODULE | BY_KEY | BY_ALL_CODE, IN_ORDER},
    {BY_MODULE | BY_KEY | BY_CODE, IN_ORDER},
    {BY_MODULE | BY_SYMBOL, IN_ORDER},
    {BY_MODULE | BY_KEY, BY_FIGURES},
    {BY_KEY | BY_CODE, IN_ORDER},                  /* moved to another module */
    {BY_KEY | ONLY_EXTERNAL, IF_ALONE},            /* moved, and changed on the way */
    {BY_MODULE | BY_CODE, IF_ALONE},               /* renamed */
    {BY_MODULE | BY_STEM | BY_ARITY, BY_SPELLING}, /* its parameters have other types */
    {BY_MODULE | BY_STEM, IF_ALONE},               /* it has more or fewer */
};

/* Bounds the time that one crowded group can take. */
enum { MOST_RIVALS = 64 };
/* Unoptimized iterators and std::function wrap a closure in about this many calls. */
enum { DEEPEST_REACH = 12 };

static uint64_t group_key(const Candidate *candidate, unsigned properties) {
    const ItemSummary *item = candidate->ref.item;
    uint64_t key = (properties & BY_MODULE ? candidate->module : candidate->stage) * 2 + item->kind;
    if (properties & BY_SYMBOL)
        key = hash_of(item->symbol, key);
    if (properties & BY_REACH)
        key ^= candidate->reach;
    if (properties & BY_KEY)
        key = hash_of(item->key, key);
    if (properties & BY_STEM)
        key = hash_of(display_split(item->display).stem, key);
    if (properties & BY_ARITY)
        key += display_split(item->display).arity;
    if (properties & BY_ALL_CODE)
        key = hash_of(digest_text(&item->hashes.same), key);
    if (properties & BY_CODE)
        key = hash_of(digest_text(&item->hashes.facts), key);
    return key;
}

/* The unpaired items of one side, chained group by group in their order. */
typedef struct {
    HandleMap first;
    uint32_t *next;
} Groups;

static Groups make_groups(Arena *arena, const CandidateList *side, unsigned properties) {
    Groups groups = {.next = arena_handle_array(arena, side->count)};
    for (uint32_t i = side->count; i-- > 0;) {
        const Candidate *candidate = &side->items[i];
        if (candidate->partner != UNPAIRED ||
            (properties & ONLY_EXTERNAL && candidate->ref.item->internal))
            continue;
        if (properties & BY_STEM && !display_split(candidate->ref.item->display).stem.length)
            continue;
        const uint64_t key = group_key(candidate, properties);
        groups.next[i] = handle_map_get(&groups.first, key);
        handle_map_set(arena, &groups.first, key, i);
    }
    return groups;
}

static void pair_candidates(CandidateList *before, uint32_t old, CandidateList *after,
                            uint32_t new) {
    before->items[old].partner = new;
    after->items[new].partner = old;
}

static double distance(const Candidate *left, const Candidate *right, Choice choice) {
    if (choice == BY_SPELLING)
        return (double)display_distance(left->ref.item->display, right->ref.item->display);
    const Metrics *a = &left->ref.item->metrics, *b = &right->ref.item->metrics;
    double sum = 0;
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++) {
        const double gap = (double)a->values[metric] - (double)b->values[metric];
        sum += gap < 0 ? -gap : gap;
    }
    return sum;
}

static uint32_t first_unpaired(const CandidateList *side, const Groups *groups, uint32_t from) {
    while (from != TABLE_NONE && side->items[from].partner != UNPAIRED)
        from = groups->next[from];
    return from;
}

static uint32_t gather_rivals(const Groups *groups, uint32_t from, uint32_t rivals[MOST_RIVALS]) {
    uint32_t count = 0;
    for (; from != TABLE_NONE && count < MOST_RIVALS; from = groups->next[from])
        rivals[count++] = from;
    return count;
}

typedef struct {
    double distance;
    uint32_t old, new; /* candidates */
} Rivalry;

static int compare_rivalries(const void *left, const void *right) {
    const Rivalry *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    if (a->old != b->old)
        return a->old < b->old ? -1 : 1;
    return (a->new > b->new) - (a->new < b->new);
}

/* Takes the nearest two, again and again. */
static void pair_nearest(CandidateList *sides[2], const Groups groups[2], const uint32_t first[2],
                         Choice choice) {
    uint32_t old[MOST_RIVALS], new[MOST_RIVALS];
    const uint32_t old_count = gather_rivals(&groups[0], first[0], old);
    const uint32_t new_count = gather_rivals(&groups[1], first[1], new);
    SCOPED(arena_release) Arena arena = {0};
    Rivalry *rivalries = ARENA_ARRAY(&arena, Rivalry, (size_t)old_count * new_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        for (uint32_t j = 0; j < new_count; j++)
            rivalries[count++] =
                (Rivalry){distance(&sides[0]->items[old[i]], &sides[1]->items[new[j]], choice),
                          old[i], new[j]};
    array_sort(rivalries, count, sizeof *rivalries, compare_rivalries);
    for (const Rivalry *next = rivalries; next < rivalries + count; next++)
        if (sides[0]->items[next->old].partner == UNPAIRED &&
            sides[1]->items[next->new].partner == UNPAIRED)
            pair_candidates(sides[0], next->old, sides[1], next->new);
}

static void pair_group(CandidateList *sides[2], const Groups groups[2], uint32_t at[2],
                       Choice choice) {
    if (choice == IF_ALONE &&
        (groups[0].next[at[0]] != TABLE_NONE || groups[1].next[at[1]] != TABLE_NONE))
        return;
    if (choice == BY_FIGURES || choice == BY_SPELLING)
        pair_nearest(sides, groups, at, choice);
    for (;;) {
        for (int side = 0; side < 2; side++)
            at[side] = first_unpaired(sides[side], &groups[side], at[side]);
        if (at[0] == TABLE_NONE || at[1] == TABLE_NONE)
            return;
        pair_candidates(sides[0], at[0], sides[1], at[1]);
    }
}

static void run_round(CandidateList *sides[2], unsigned properties, Choice choice) {
    SCOPED(arena_release) Arena arena = {0};
    const Groups groups[2] = {make_groups(&arena, sides[0], properties),
                              make_groups(&arena, sides[1], properties)};
    for (uint32_t i = 0; i < sides[1]->count; i++) {
        if (sides[1]->items[i].partner != UNPAIRED)
            continue;
        const uint64_t key = group_key(&sides[1]->items[i], properties);
        uint32_t first[2] = {handle_map_get(&groups[0].first, key),
                             handle_map_get(&groups[1].first, key)};
        if (first[0] != TABLE_NONE && first[1] == i)
            pair_group(sides, groups, first, choice);
    }
}

/* Each round looks one call deeper. */
static void measure_reach(CandidateList *side) {
    SCOPED(arena_release) Arena arena = {0};
    HandleMap by_symbol = {0};
    HandleVector callees = {0};
    uint64_t *deeper = ARENA_ARRAY(&arena, uint64_t, side->count);
    for (uint32_t i = 0; i < side->count; i++) {
        Candidate *candidate = &side->items[i];
        candidate->reach = hash_of(digest_text(&candidate->ref.item->hashes.facts), 0);
        handle_map_set(&arena, &by_symbol, hash_of(candidate->ref.item->symbol, candidate->module),
                       i);
    }
    for (uint32_t i = 0; i < side->count; i++) {
        const ItemSummary *item = side->items[i].ref.item;
        for (uint32_t j = 0; j < item_reference_count(item); j++) {
            const uint64_t key = hash_of(item_reference(item, j), side->items[i].module);
            VECTOR_PUSH(&arena, &callees, handle_map_get(&by_symbol, key));
        }
    }
    for (unsigned depth = 0; depth < DEEPEST_REACH; depth++) {
        for (uint32_t i = 0, next = 0; i < side->count; i++) {
            deeper[i] = side->items[i].reach;
            for (uint32_t j = 0; j < item_reference_count(side->items[i].ref.item); j++) {
                const uint32_t callee = callees.items[next++];
                if (callee != TABLE_NONE)
                    deeper[i] =
                        hash_of((Text){(const char *)&side->items[callee].reach, sizeof *deeper},
                                deeper[i]);
            }
        }
        for (uint32_t i = 0; i < side->count; i++)
            side->items[i].reach = deeper[i];
    }
}

void pairing_run(CandidateList *before, CandidateList *after) {
    if (before->count == 0)
        return;
    measure_reach(before);
    measure_reach(after);
    CandidateList *sides[SIDE_COUNT] = {before, after};
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        run_round(sides, rounds[i].properties, rounds[i].choice);
}
