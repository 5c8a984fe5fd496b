/* run_pairing.c: rounds from the surest evidence to the weakest. A case is its input, so it keeps
 * its partner when it is renamed, or when recording again hands its name to another. */
#include "engine/compare/run_pairing.h"

enum {
    BY_MODULE = 1 << 0, /* after a rename, the new name */
    BY_NAME = 1 << 1,
    BY_INPUT = 1 << 2,
    BY_ENTRY = 1 << 3,
    ACROSS_STAGES = 1 << 4,
    ONLY_TESTS = 1 << 5,
};

static const unsigned rounds[] = {
    BY_INPUT | ONLY_TESTS, /* a test is its name, whichever module it starts in */
    BY_MODULE | BY_NAME | BY_INPUT,
    BY_MODULE | BY_INPUT,                 /* renamed */
    BY_ENTRY | BY_INPUT,                  /* moved to another inputs file */
    BY_MODULE | BY_NAME,                  /* edited or recorded again */
    BY_MODULE | BY_INPUT | ACROSS_STAGES, /* x.ll has become x.O2.ll */
};

/* Whether the other side lacks the run's module at that stage. */
static bool is_at_lone_stage(const Comparison *comparison, Side side, const RunSummary *run) {
    const ModulePair *module = comparison_find_module(comparison, run->module, run->stage);
    if (!module || module->renamed_to || module->renamed_from)
        return false;
    const FileSummary *own = side == SIDE_BEFORE ? module->before : module->after;
    const FileSummary *other = side == SIDE_BEFORE ? module->after : module->before;
    return own && !own->derived && !other;
}

/* False if the run takes no part in the round. */
static bool group_key(const Comparison *comparison, Side side, const RunSummary *run,
                      unsigned properties, uint64_t *key) {
    if (run_is_test(run) != ((properties & ONLY_TESTS) != 0))
        return false;
    if (properties & ACROSS_STAGES && !is_at_lone_stage(comparison, side, run))
        return false;
    *key = properties & ACROSS_STAGES ? 0 : hash_of(run->stage, 0);
    if (properties & BY_MODULE) {
        const Text module = side == SIDE_BEFORE
                                ? comparison_later_module(comparison, run->module, run->stage)
                                : run->module;
        *key = hash_of(module, *key);
    }
    if (properties & BY_NAME)
        *key = hash_of(run->case_name, *key);
    if (properties & BY_INPUT)
        *key = hash_of(digest_text(&run->input), *key);
    if (!(properties & BY_ENTRY))
        return true;
    /* The `main` of one test program is not that of another. */
    const ItemPair *entry = comparison_find(comparison, side, run->entry);
    if (!entry || text_is(run->entry.symbol, "main"))
        return false;
    *key += (uint64_t)(entry - comparison->pairs.items);
    return true;
}

/* partners has, for each run of the base, its index among the comparison's runs or TABLE_NONE. */
static void run_round(Comparison *comparison, unsigned properties, uint32_t *partners) {
    SCOPED(arena_release) Arena arena = {0};
    HandleMap first = {0};
    uint32_t *next = arena_handle_array(&arena, comparison->runs.count);
    uint64_t key;
    for (uint32_t i = comparison->runs.count; i-- > 0;) {
        const RunPair *pair = &comparison->runs.items[i];
        if (pair->before || !group_key(comparison, SIDE_AFTER, pair->after, properties, &key))
            continue;
        next[i] = handle_map_get(&first, key);
        handle_map_set(&arena, &first, key, i);
    }
    for (uint32_t i = 0; i < comparison->before->run_count; i++) {
        const RunSummary *run = &comparison->before->runs[i];
        if (partners[i] != TABLE_NONE || !group_key(comparison, SIDE_BEFORE, run, properties, &key))
            continue;
        const uint32_t found = handle_map_get(&first, key);
        if (found == TABLE_NONE || comparison->runs.items[found].before)
            continue;
        if (next[found] != TABLE_NONE)
            handle_map_set(&arena, &first, key, next[found]);
        RunPair *pair = &comparison->runs.items[found];
        pair->before = run;
        pair->same_case = digest_equal(run->input, pair->after->input);
        partners[i] = found;
    }
}

static uint64_t name_hash(Text module, Text stage, Text case_name) {
    return hash_of(case_name, hash_of(stage, hash_of(module, 0)));
}

static void index_run(Arena *arena, HandleMap *by_name, const RunSummary *run, uint32_t index) {
    handle_map_set(arena, by_name, name_hash(run->module, run->stage, run->case_name), index);
}

void runs_pair(Arena *arena, Comparison *comparison) {
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunSummary *run = &comparison->after->runs[i];
        index_run(arena, &comparison->runs_by_name[SIDE_AFTER], run, i);
        VECTOR_PUSH(arena, &comparison->runs, (RunPair){.after = run});
    }
    if (!comparison->before)
        return;
    uint32_t *partners = arena_handle_array(arena, comparison->before->run_count);
    for (size_t i = 0; i < COUNT_OF(rounds); i++)
        run_round(comparison, rounds[i], partners);
    for (uint32_t i = 0; i < comparison->before->run_count; i++) {
        const RunSummary *run = &comparison->before->runs[i];
        if (partners[i] == TABLE_NONE) {
            partners[i] = comparison->runs.count;
            VECTOR_PUSH(arena, &comparison->runs, (RunPair){.before = run});
        }
        index_run(arena, &comparison->runs_by_name[SIDE_BEFORE], run, partners[i]);
    }
}

const RunPair *comparison_find_run(const Comparison *comparison, Side side, Text module, Text stage,
                                   Text case_name) {
    const uint32_t index =
        handle_map_get(&comparison->runs_by_name[side], name_hash(module, stage, case_name));
    return index == TABLE_NONE ? NULL : &comparison->runs.items[index];
}
