/* comparison.c: pairs modules and runs by name, has their items paired, and gives each a status. */
#include "engine/compare/comparison.h"

#include "engine/compare/pairing.h"

#define SINGLE UINT32_MAX

/* A file of either side, under the names by which it pairs. */
typedef struct {
    Text module, stage;
    Side side;
    const FileSummary *file;
} NamedFile;

typedef struct {
    Arena *arena, scratch;
    Comparison *comparison;
    VECTOR(NamedFile) files;
    CandidateList candidates[2];
} Maker;

static void gather_files(Maker *maker, const Snapshot *snapshot, Side side, ComparisonScope scope) {
    for (uint32_t i = 0; snapshot && i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        const bool any_stage = scope.stages[side].length == 0;
        if (any_stage || text_equal(file->stage.name, scope.stages[side]))
            (void)VECTOR_PUSH(
                &maker->scratch, &maker->files,
                (NamedFile){scope.ignores_names ? (Text){0} : file->module,
                            any_stage && !scope.ignores_names ? file->stage.name : (Text){0}, side,
                            file});
    }
}

static int compare_modules(const NamedFile *a, const NamedFile *b) {
    const int order = text_compare(a->module, b->module);
    return order ? order : text_compare(a->stage, b->stage);
}

static int compare_files(const void *left, const void *right) {
    const NamedFile *a = left, *b = right;
    const int order = compare_modules(a, b);
    return order                ? order
           : a->side != b->side ? (int)a->side - (int)b->side
                                : text_compare(a->file->path, b->file->path);
}

static void add_file(Maker *maker, const NamedFile *named, ModulePair *module) {
    const FileSummary *file = named->file;
    const FileSummary **first = named->side == SIDE_BEFORE ? &module->before : &module->after;
    *first = *first ? *first : file;
    module->module = file->module;
    module->stage = file->stage.name;
    module->unreadable |= file->problem.length > 0;
    module->no_functions &= !module->unreadable;
    for (uint32_t i = 0; i < file->item_count; i++) {
        module->no_functions &= file->items[i].kind != ITEM_FUNCTION;
        (void)VECTOR_PUSH(&maker->scratch, &maker->candidates[named->side],
                          (Candidate){{file, &file->items[i]},
                                      maker->comparison->modules.count - 1,
                                      hash_of(named->stage, 0),
                                      SINGLE});
    }
}

static bool pair_modules(Maker *maker) {
    Comparison *comparison = maker->comparison;
    VECTOR_SORT(&maker->files, compare_files);
    for (uint32_t i = 0; i < maker->files.count; i++) {
        const NamedFile *named = &maker->files.items[i];
        if ((i == 0 || compare_modules(named - 1, named) != 0) &&
            !VECTOR_PUSH(maker->arena, &comparison->modules, (ModulePair){.no_functions = true}))
            return false;
        add_file(maker, named, &comparison->modules.items[comparison->modules.count - 1]);
    }
    return !maker->scratch.failed;
}

static void note_toolchain(Maker *maker, ModulePair *module, const char *aspect, Text before,
                           Text after) {
    if (!before.length || !after.length || text_equal(before, after))
        return;
    module->toolchain_changed = true;
    Comparison *comparison = maker->comparison;
    for (uint32_t i = 0; i < comparison->toolchain.count; i++) {
        ToolchainChange *change = &comparison->toolchain.items[i];
        if (strcmp(change->aspect, aspect) == 0 && text_equal(change->before, before) &&
            text_equal(change->after, after)) {
            change->module_count++;
            return;
        }
    }
    (void)VECTOR_PUSH(maker->arena, &comparison->toolchain,
                      (ToolchainChange){aspect, before, after, 1});
}

static void describe_module(Maker *maker, ModulePair *module) {
    maker->comparison->unreadable_count += module->unreadable;
    maker->comparison->no_functions_count += module->no_functions;
    const FileSummary *before = module->before, *after = module->after;
    if (!before || !after)
        return;
    note_toolchain(maker, module, "compiler", before->compiler, after->compiler);
    note_toolchain(maker, module, "target", before->target, after->target);
    note_toolchain(maker, module, "cpu", before->cpu, after->cpu);
    note_toolchain(maker, module, "flags", before->flags, after->flags);
}

static bool load_masked(const Comparison *comparison, const Snapshot *snapshot, Arena *arena,
                        ItemRef item, Listing *listing, Error *error) {
    return snapshot_listing(snapshot, arena, item, listing, error) &&
           mask_listing(arena, comparison->after->settings.masks, listing, error);
}

static bool judge_pair(const Comparison *comparison, ItemPair *pair, Error *error) {
    pair->status = status_of_hashes(&pair->before.item->hashes, &pair->after.item->hashes);
    if (pair->status == STATUS_SAME || comparison->after->settings.masks.count == 0)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Listing old, new;
    CodeHashes before, after;
    const bool fine =
        load_masked(comparison, comparison->before, &arena, pair->before, &old, error) &&
        load_masked(comparison, comparison->after, &arena, pair->after, &new, error) &&
        ((listing_hash(&old, &before) && listing_hash(&new, &after)) || error_memory(error));
    if (fine && status_of_hashes(&before, &after) < pair->status)
        pair->status = status_of_hashes(&before, &after);
    arena_release(&arena);
    return fine;
}

static uint64_t name_hash(FunctionName name) {
    return hash_of(name.symbol, hash_of(name.stage, hash_of(name.module, 0)));
}

static void index_item(Arena *arena, Comparison *comparison, Side side, ItemRef item) {
    if (!item.item)
        return;
    FunctionName name = item_name(item);
    if (handle_map_get(&comparison->by_name[side], name_hash(name)) == TABLE_NONE)
        handle_map_set(arena, &comparison->by_name[side], name_hash(name), comparison->pairs.count);
    name.module = (Text){0};
    if (!item.item->internal &&
        handle_map_get(&comparison->exported[side], name_hash(name)) == TABLE_NONE)
        handle_map_set(arena, &comparison->exported[side], name_hash(name),
                       comparison->pairs.count);
}

static bool add_pair(Arena *arena, Comparison *comparison, ItemPair pair, Error *error) {
    if (pair.before.item && pair.after.item && !judge_pair(comparison, &pair, error))
        return false;
    if ((pair.renamed || pair.relocated) && pair.status == STATUS_SAME)
        pair.status = STATUS_MOVED;
    index_item(arena, comparison, SIDE_BEFORE, pair.before);
    index_item(arena, comparison, SIDE_AFTER, pair.after);
    comparison->modules.items[pair.module].pair_count++;
    return VECTOR_PUSH(arena, &comparison->pairs, pair) || error_memory(error);
}

/* Listings name all instances of a generic alike, so no hash tells that a call went over to
 * another instance, with other code. The symbol may even stay, if two lambdas changed places. */
static bool calls_other_instance(const Comparison *comparison, const ItemPair *pair,
                                 uint32_t callee) {
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    if (!before || !after || before->callee_count != after->callee_count)
        return false;
    const ItemPair *was_called =
        comparison_resolve(comparison, SIDE_BEFORE, pair->before, before->callees[callee]);
    const ItemPair *is_called =
        comparison_resolve(comparison, SIDE_AFTER, pair->after, after->callees[callee]);
    return was_called && is_called && was_called != is_called &&
           text_equal(was_called->before.item->key, is_called->after.item->key) &&
           was_called->reach[SIDE_BEFORE] != is_called->reach[SIDE_AFTER];
}

static void count_statuses(Comparison *comparison) {
    for (uint32_t i = 0; comparison->before && i < comparison->pairs.count; i++) {
        ItemPair *pair = &comparison->pairs.items[i];
        ModulePair *module = &comparison->modules.items[pair->module];
        for (uint32_t callee = 0;
             pair->status < STATUS_CHANGED && callee < pair->after.item->callee_count; callee++)
            if (calls_other_instance(comparison, pair, callee))
                pair->status = STATUS_CHANGED;
        if (pair->status == STATUS_ADDED && module->unreadable)
            continue;
        const bool function = pair_item(pair).item->kind == ITEM_FUNCTION;
        (function ? module->functions : module->globals)[pair->status]++;
        (function ? comparison->functions : comparison->globals)[pair->status]++;
        comparison->renamed_count += function && pair->renamed;
        comparison->relocated_count += function && pair->relocated;
    }
}

static ItemPair pair_of(const Maker *maker, const Candidate *after) {
    ItemPair pair = {.after = after->ref,
                     .status = STATUS_ADDED,
                     .module = after->module,
                     .reach[SIDE_AFTER] = after->reach};
    if (after->partner != SINGLE) {
        const Candidate *before = &maker->candidates[SIDE_BEFORE].items[after->partner];
        pair.before = before->ref;
        pair.reach[SIDE_BEFORE] = before->reach;
        pair.renamed = !text_equal(before->ref.item->key, after->ref.item->key) &&
                       !text_equal(before->ref.item->symbol, after->ref.item->symbol);
        pair.relocated = before->module != after->module;
    }
    return pair;
}

static bool list_pairs(Maker *maker, Error *error) {
    Comparison *comparison = maker->comparison;
    const CandidateList *before = &maker->candidates[SIDE_BEFORE];
    const CandidateList *after = &maker->candidates[SIDE_AFTER];
    for (uint32_t index = 0, old = 0, next = 0; index < comparison->modules.count; index++) {
        ModulePair *module = &comparison->modules.items[index];
        module->first_pair = comparison->pairs.count;
        describe_module(maker, module);
        for (; next < after->count && after->items[next].module == index; next++)
            if (!add_pair(maker->arena, comparison, pair_of(maker, &after->items[next]), error))
                return false;
        for (; old < before->count && before->items[old].module == index; old++) {
            const ItemPair removed = {before->items[old].ref,
                                      {0},
                                      STATUS_REMOVED,
                                      index,
                                      .reach[SIDE_BEFORE] = before->items[old].reach};
            if (before->items[old].partner == SINGLE && !module->unreadable &&
                !add_pair(maker->arena, comparison, removed, error))
                return false;
        }
    }
    return true;
}

static uint64_t run_hash(const RunSummary *run) {
    return name_hash((FunctionName){run->module, run->stage, run->case_name});
}

static bool pair_runs(Maker *maker) {
    Comparison *comparison = maker->comparison;
    HandleMap *by_name = &comparison->runs_by_name;
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunSummary *run = &comparison->after->runs[i];
        if (!handle_map_set(maker->arena, by_name, run_hash(run), i) ||
            !VECTOR_PUSH(maker->arena, &comparison->runs, (RunPair){.after = run}))
            return false;
    }
    for (uint32_t i = 0; comparison->before && i < comparison->before->run_count; i++) {
        const RunSummary *run = &comparison->before->runs[i];
        const uint32_t found = handle_map_get(by_name, run_hash(run));
        if (found == TABLE_NONE) {
            if (!VECTOR_PUSH(maker->arena, &comparison->runs, (RunPair){.before = run}))
                return false;
            continue;
        }
        RunPair *pair = &comparison->runs.items[found];
        pair->before = run;
        pair->same_case = digest_equal(run->input, pair->after->input);
    }
    return true;
}

bool comparison_make(Arena *arena, const Snapshot *before, const Snapshot *after,
                     ComparisonScope scope, Comparison *comparison, Error *error) {
    *comparison = (Comparison){.before = before, .after = after};
    Maker maker = {.arena = arena, .comparison = comparison};
    gather_files(&maker, before, SIDE_BEFORE, scope);
    gather_files(&maker, after, SIDE_AFTER, scope);
    const bool paired = pair_modules(&maker) && pair_runs(&maker) &&
                        pairing_run(&maker.candidates[SIDE_BEFORE], &maker.candidates[SIDE_AFTER]);
    const bool fine = paired ? list_pairs(&maker, error) : error_memory(error);
    arena_release(&maker.scratch);
    if (!fine || arena->failed)
        return fine && error_memory(error);
    count_statuses(comparison);
    return true;
}

bool comparison_of_items(Arena *arena, const Snapshot *before, ItemRef before_item,
                         const Snapshot *after, ItemRef after_item, Comparison *comparison,
                         Error *error) {
    *comparison = (Comparison){.before = before, .after = after};
    const ItemPair pair = {before_item, after_item,
                           before_item.item ? STATUS_REMOVED : STATUS_ADDED};
    const FileSummary *file = pair_item(&pair).file;
    if (!VECTOR_PUSH(
            arena, &comparison->modules,
            (ModulePair){file->module, file->stage.name, before_item.file, after_item.file}))
        return error_memory(error);
    if (!add_pair(arena, comparison, pair, error))
        return false;
    count_statuses(comparison);
    return !arena->failed || error_memory(error);
}

static const ItemPair *pair_at(const Comparison *comparison, const HandleMap *map,
                               FunctionName name) {
    const uint32_t index = handle_map_get(map, name_hash(name));
    return index == TABLE_NONE ? NULL : &comparison->pairs.items[index];
}

const ModulePair *comparison_find_module(const Comparison *comparison, Text module, Text stage) {
    for (uint32_t low = 0, high = comparison->modules.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const ModulePair *found = &comparison->modules.items[middle];
        const int order =
            compare_modules(&(NamedFile){found->module, found->stage}, &(NamedFile){module, stage});
        if (order == 0)
            return found;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const RunPair *comparison_find_run(const Comparison *comparison, Text module, Text stage,
                                   Text case_name) {
    const uint32_t index = handle_map_get(&comparison->runs_by_name,
                                          name_hash((FunctionName){module, stage, case_name}));
    return index == TABLE_NONE ? NULL : &comparison->runs.items[index];
}

const ItemPair *comparison_find(const Comparison *comparison, Side side, FunctionName name) {
    return pair_at(comparison, &comparison->by_name[side], name);
}

const ItemPair *comparison_resolve(const Comparison *comparison, Side side, ItemRef from,
                                   Text symbol) {
    const ItemPair *own = comparison_find(
        comparison, side, (FunctionName){from.file->module, from.file->stage.name, symbol});
    return own ? own
               : pair_at(comparison, &comparison->exported[side],
                         (FunctionName){{0}, from.file->stage.name, symbol});
}

/* Has a symbol compared and shown as the file spells it. */
static bool spell_out_symbol(Arena *arena, Listing *listing, Text symbol, Side side) {
    Word *words = ARENA_ARRAY(arena, Word, listing->word_count);
    for (uint32_t i = 0; words && i < listing->word_count; i++) {
        words[i] = listing->words[i];
        if (text_equal(words[i].symbol, symbol)) {
            words[i].identity = hash_of(symbol, side);
            words[i].text = words[i].original.length ? words[i].original : words[i].text;
        }
    }
    listing->words = words;
    return words != NULL;
}

static bool spell_out_instances(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                                Listing *before, Listing *after) {
    for (uint32_t i = 0; i < pair_item(pair).item->callee_count; i++)
        if (calls_other_instance(comparison, pair, i) &&
            (!spell_out_symbol(arena, before, pair->before.item->callees[i], SIDE_BEFORE) ||
             !spell_out_symbol(arena, after, pair->after.item->callees[i], SIDE_AFTER)))
            return false;
    return true;
}

bool comparison_diff(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                     ListingDiff *diff, Error *error) {
    Listing before = {0}, after = {0};
    return (!pair->before.item ||
            load_masked(comparison, comparison->before, arena, pair->before, &before, error)) &&
           (!pair->after.item ||
            load_masked(comparison, comparison->after, arena, pair->after, &after, error)) &&
           ((spell_out_instances(comparison, arena, pair, &before, &after) &&
             listing_diff(arena, &before, &after, diff)) ||
            error_memory(error));
}

bool comparison_is_quiet(const Comparison *comparison) {
    for (Status status = STATUS_FACTS; status < STATUS_COUNT; status++)
        if (comparison->functions[status] || comparison->globals[status])
            return false;
    /* A module that holds only data was compared; one in which nothing was found was not. */
    for (uint32_t i = 0; i < comparison->modules.count; i++)
        if (comparison->modules.items[i].no_functions && !comparison->modules.items[i].pair_count)
            return false;
    return comparison->unreadable_count == 0 &&
           comparison->no_functions_count < comparison->modules.count;
}

void comparison_describe_counts(const uint32_t counts[STATUS_COUNT], Buffer *out) {
    static const Status order[] = {STATUS_CHANGED, STATUS_ADDED, STATUS_REMOVED,
                                   STATUS_FACTS,   STATUS_MOVED, STATUS_SAME};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (counts[order[i]]) {
            buffer_format(out, "%s%u %s", separator, counts[order[i]], status_names[order[i]]);
            separator = ", ";
        }
    }
    if (!*separator)
        buffer_add_string(out, "none");
}
