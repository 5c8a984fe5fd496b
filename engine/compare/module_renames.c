/* module_renames.c: each function of a module that is gone votes for the new modules that have it.
 */
#include "engine/compare/module_renames.h"

#include "engine/base/files.h"
#include "engine/base/table.h"

/* A clue that more new modules share than this tells them apart too poorly to be worth the time. */
enum { MOST_HOLDERS = 16 };

typedef struct {
    uint32_t module;
    uint32_t next;  /* the holder before it of the same clue, or TABLE_NONE */
    uint32_t count; /* of holders up to this one */
} Holder;

typedef struct {
    Arena *arena;
    const ModuleItems *modules;
    const CandidateList *candidates;
    HandleMap shared;  /* the clues of functions in modules that stayed */
    HandleMap holders; /* from a clue to the last new module that has it */
    VECTOR(Holder) chain;
    uint32_t *votes;      /* by module */
    HandleVector ballots; /* the modules that have votes */
    bool *taken;          /* by module */
} Election;

static bool is_only_on(const ModuleItems *module, Side side) {
    return module->on_side[side] &&
           !module->on_side[side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE];
}

static const ItemSummary *item_of(const Election *election, const ModuleItems *module, Side side,
                                  uint32_t index) {
    return election->candidates[side].items[module->first[side] + index].ref.item;
}

/* 0 for an item that says nothing about which module it is in. */
static uint64_t function_clue(const ModuleItems *module, const ItemSummary *item) {
    if (item->kind != ITEM_FUNCTION || text_is(item->symbol, "main"))
        return 0;
    if (text_starts_with(item->key, "_ZNSt") || text_starts_with(item->key, "_ZSt") ||
        text_starts_with(item->key, "_ZNKSt"))
        return 0;
    return hash_of(item->key, hash_of(module->stage, 0));
}

static uint64_t name_clue(const ModuleItems *module) {
    return hash_of(path_base_name(module->name), hash_of(module->stage, 1));
}

static uint64_t code_clue(const Election *election, const ModuleItems *module, Side side) {
    uint64_t clue = hash_of(module->stage, 2);
    for (uint32_t i = 0; i < module->count[side]; i++)
        clue += hash_of(digest_text(&item_of(election, module, side, i)->hashes.facts), 0);
    return clue;
}

static void hold(Election *election, uint64_t clue, uint32_t module) {
    Holder holder = {
        .module = module, .next = handle_map_get(&election->holders, clue), .count = 1};
    if (holder.next != TABLE_NONE) {
        if (election->chain.items[holder.next].module == module)
            return;
        holder.count += election->chain.items[holder.next].count;
    }
    handle_map_set(election->arena, &election->holders, clue, election->chain.count);
    VECTOR_PUSH(election->arena, &election->chain, holder);
}

static void index_module(Election *election, uint32_t index) {
    const ModuleItems *module = &election->modules[index];
    const bool is_new = is_only_on(module, SIDE_AFTER);
    const Side side = is_new ? SIDE_AFTER : SIDE_BEFORE;
    for (uint32_t i = 0; i < module->count[side]; i++) {
        const uint64_t clue = function_clue(module, item_of(election, module, side, i));
        if (clue && is_new)
            hold(election, clue, index);
        else if (clue)
            handle_map_set(election->arena, &election->shared, clue, index);
    }
    if (is_new) {
        hold(election, name_clue(module), index);
        hold(election, code_clue(election, module, SIDE_AFTER), index);
    }
}

/* False if the clue is too common to count. */
static bool vote(Election *election, uint64_t clue) {
    uint32_t at = handle_map_get(&election->holders, clue);
    if (at != TABLE_NONE && election->chain.items[at].count > MOST_HOLDERS)
        return false;
    for (; at != TABLE_NONE; at = election->chain.items[at].next) {
        const uint32_t module = election->chain.items[at].module;
        if (election->votes[module]++ == 0)
            VECTOR_PUSH(election->arena, &election->ballots, module);
    }
    return true;
}

static size_t common_ending(Text left, Text right) {
    size_t length = 0;
    while (length < LESSER(left.length, right.length) &&
           left.bytes[left.length - 1 - length] == right.bytes[right.length - 1 - length])
        length++;
    return length;
}

/* Each configuration of a matrix has the same functions, so their names break the tie. */
static size_t likeness(Text left, Text right) {
    size_t start = 0;
    while (start < LESSER(left.length, right.length) && left.bytes[start] == right.bytes[start])
        start++;
    return start + common_ending(left, right);
}

static bool outvotes(const Election *election, const ModuleItems *gone, uint32_t module,
                     uint32_t rival) {
    if (rival == UNPAIRED)
        return true;
    if (election->votes[module] != election->votes[rival])
        return election->votes[module] > election->votes[rival];
    return likeness(gone->name, election->modules[module].name) >
           likeness(gone->name, election->modules[rival].name);
}

static uint32_t elect(Election *election, const ModuleItems *gone) {
    uint32_t own = 0;
    for (uint32_t i = 0; i < gone->count[SIDE_BEFORE]; i++) {
        const uint64_t clue = function_clue(gone, item_of(election, gone, SIDE_BEFORE, i));
        if (clue && handle_map_get(&election->shared, clue) == TABLE_NONE && vote(election, clue))
            own++;
    }
    if (own == 0) {
        vote(election, name_clue(gone));
        vote(election, code_clue(election, gone, SIDE_BEFORE));
    }
    uint32_t best = UNPAIRED;
    for (uint32_t i = 0; i < election->ballots.count; i++) {
        const uint32_t module = election->ballots.items[i];
        if (election->taken[module] || 2 * election->votes[module] < own)
            continue;
        if (outvotes(election, gone, module, best))
            best = module;
    }
    while (election->ballots.count)
        election->votes[election->ballots.items[--election->ballots.count]] = 0;
    return best;
}

uint32_t *module_renames_find(Arena *arena, const ModuleItems *modules, uint32_t module_count,
                              const CandidateList candidates[SIDE_COUNT]) {
    uint32_t *renames = arena_handle_array(arena, module_count);
    bool has_lone_module[SIDE_COUNT] = {false};
    for (uint32_t i = 0; i < module_count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            has_lone_module[side] |= is_only_on(&modules[i], side);
    if (!has_lone_module[SIDE_BEFORE] || !has_lone_module[SIDE_AFTER])
        return renames;
    SCOPED(arena_release) Arena scratch = {0};
    Election election = {.arena = &scratch,
                         .modules = modules,
                         .candidates = candidates,
                         .votes = ARENA_ARRAY(&scratch, uint32_t, module_count),
                         .taken = ARENA_ARRAY(&scratch, bool, module_count)};
    for (uint32_t i = 0; i < module_count; i++)
        if (!is_only_on(&modules[i], SIDE_BEFORE))
            index_module(&election, i);
    for (uint32_t i = 0; i < module_count; i++) {
        if (!is_only_on(&modules[i], SIDE_BEFORE) || modules[i].count[SIDE_BEFORE] == 0)
            continue;
        renames[i] = elect(&election, &modules[i]);
        if (renames[i] != UNPAIRED)
            election.taken[renames[i]] = true;
    }
    return renames;
}
