/* comparison.c: pairs modules and runs by name, has their items paired, and gives each a status. */
#include "engine/compare/comparison.h"

#include "engine/compare/instances.h"
#include "engine/compare/module_origins.h"
#include "engine/compare/module_renames.h"
#include "engine/compare/run_pairing.h"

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
    VECTOR(ModuleItems) module_items; /* parallel to the comparison's modules */
    VECTOR(ItemPair) module_flags;    /* likewise */
} Maker;

static void maker_release(Maker *maker) { arena_release(&maker->scratch); }

static void gather_files(Maker *maker, const Snapshot *snapshot, Side side, ComparisonScope scope) {
    const Text only_stage = scope.stages[side];
    for (uint32_t i = 0; snapshot && i < snapshot->file_count; i++) {
        const FileSummary *file = &snapshot->files[i];
        if (only_stage.length && !text_equal(file->stage.name, only_stage))
            continue;
        /* A name that is left empty does not keep two files apart. */
        NamedFile named = {.side = side, .file = file};
        if (!scope.ignores_names)
            named.module = file->module;
        if (!scope.ignores_names && !only_stage.length)
            named.stage = file->stage.name;
        VECTOR_PUSH(&maker->scratch, &maker->files, named);
    }
}

static int compare_modules(const NamedFile *a, const NamedFile *b) {
    const int order = text_compare(a->module, b->module);
    return order ? order : text_compare(a->stage, b->stage);
}

static int compare_files(const void *left, const void *right) {
    const NamedFile *a = left, *b = right;
    const int order = compare_modules(a, b);
    if (order)
        return order;
    if (a->side != b->side)
        return (int)a->side - (int)b->side;
    return text_compare(a->file->path, b->file->path);
}

static void add_file(Maker *maker, const NamedFile *named, ModulePair *module) {
    const FileSummary *file = named->file;
    const FileSummary **first = named->side == SIDE_BEFORE ? &module->before : &module->after;
    if (!*first)
        *first = file;
    module->module = file->module;
    module->stage = file->stage.name;
    module->has_problem[named->side] |= file->problem.length > 0;
    module->unreadable |= file->problem.length > 0;
    ModuleItems *items = &maker->module_items.items[maker->module_items.count - 1];
    items->on_side[named->side] = true;
    module->no_functions &= !module->unreadable;
    for (uint32_t i = 0; i < file->item_count; i++) {
        if (text_is(file->items[i].symbol, MODULE_FLAGS_ITEM)) {
            ItemPair *flags = &maker->module_flags.items[maker->module_flags.count - 1];
            *(named->side == SIDE_BEFORE ? &flags->before : &flags->after) =
                (ItemRef){file, &file->items[i]};
            continue;
        }
        module->has_items[named->side] = true;
        items->count[named->side]++;
        module->no_functions &= file->items[i].kind != ITEM_FUNCTION;
        const Candidate candidate = {.ref = {file, &file->items[i]},
                                     .module = maker->comparison->modules.count - 1,
                                     .stage = hash_of(named->stage, 0),
                                     .partner = UNPAIRED};
        VECTOR_PUSH(&maker->scratch, &maker->candidates[named->side], candidate);
    }
}

static void pair_modules(Maker *maker) {
    Comparison *comparison = maker->comparison;
    VECTOR_SORT(&maker->files, compare_files);
    for (uint32_t i = 0; i < maker->files.count; i++) {
        const NamedFile *named = &maker->files.items[i];
        if (i == 0 || compare_modules(named - 1, named) != 0) {
            const ModuleItems items = {.name = named->module,
                                       .stage = named->stage,
                                       .first = {maker->candidates[SIDE_BEFORE].count,
                                                 maker->candidates[SIDE_AFTER].count}};
            VECTOR_PUSH(&maker->scratch, &maker->module_items, items);
            VECTOR_PUSH(&maker->scratch, &maker->module_flags,
                        (ItemPair){.module = comparison->modules.count});
            VECTOR_PUSH(maker->arena, &comparison->modules, (ModulePair){.no_functions = true});
        }
        add_file(maker, named, &comparison->modules.items[comparison->modules.count - 1]);
    }
}

/* The items of a renamed module then pair as those of one that kept its name. */
static void follow_renames(Maker *maker) {
    ModulePair *modules = maker->comparison->modules.items;
    const uint32_t *renames = module_renames_find(&maker->scratch, maker->module_items.items,
                                                  maker->module_items.count, maker->candidates);
    for (uint32_t i = 0; i < maker->module_items.count; i++) {
        if (renames[i] == UNPAIRED)
            continue;
        modules[i].renamed_to = &modules[renames[i]];
        modules[renames[i]].renamed_from = &modules[i];
        maker->module_flags.items[renames[i]].before = maker->module_flags.items[i].before;
        const ModuleItems *items = &maker->module_items.items[i];
        for (uint32_t item = 0; item < items->count[SIDE_BEFORE]; item++)
            maker->candidates[SIDE_BEFORE].items[items->first[SIDE_BEFORE] + item].module =
                renames[i];
    }
}

static void describe_module(Maker *maker, ModulePair *module) {
    maker->comparison->unreadable_count += module->unreadable;
    maker->comparison->no_functions_count += module->no_functions;
}

static bool load_masked(const Comparison *comparison, const Snapshot *snapshot, Arena *arena,
                        ItemRef item, Listing *listing, Error *error) {
    if (!snapshot_listing(snapshot, arena, item, listing, error))
        return false;
    const Settings *settings = settings_of_module(&comparison->after->settings, item.file->module);
    return mask_listing(arena, settings->masks, listing, error);
}

static bool find_status(const Comparison *comparison, ItemPair *pair, Error *error) {
    pair->status = status_of_hashes(&pair->before.item->hashes, &pair->after.item->hashes);
    const Settings *settings =
        settings_of_module(&comparison->after->settings, pair->after.file->module);
    if (pair->status == STATUS_SAME || settings->masks.count == 0)
        return true;
    /* The stored hashes know no masks, so the listings are hashed again. */
    SCOPED(arena_release) Arena arena = {0};
    Listing old, new;
    if (!load_masked(comparison, comparison->before, &arena, pair->before, &old, error))
        return false;
    if (!load_masked(comparison, comparison->after, &arena, pair->after, &new, error))
        return false;
    CodeHashes before, after;
    listing_hash(&old, &before);
    listing_hash(&new, &after);
    const Status masked = status_of_hashes(&before, &after);
    pair->status = LESSER(pair->status, masked);
    return true;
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
    if (pair.before.item && pair.after.item && !find_status(comparison, &pair, error))
        return false;
    if ((pair.renamed || pair.relocated) && pair.status == STATUS_SAME)
        pair.status = STATUS_MOVED;
    index_item(arena, comparison, SIDE_BEFORE, pair.before);
    index_item(arena, comparison, SIDE_AFTER, pair.after);
    comparison->modules.items[pair.module].pair_count++;
    VECTOR_PUSH(arena, &comparison->pairs, pair);
    return true;
}

static void count_statuses(Comparison *comparison) {
    if (!comparison->before)
        return;
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        ItemPair *pair = &comparison->pairs.items[i];
        ModulePair *module = &comparison->modules.items[pair->module];
        if (!status_changes_code(pair->status) && pair_names_other_instance(comparison, pair))
            pair->status = STATUS_CHANGED;
        if (pair->status == STATUS_ADDED && module->unreadable)
            continue;
        if (pair_item(pair).item->kind != ITEM_FUNCTION) {
            module->globals[pair->status]++;
            comparison->globals[pair->status]++;
            continue;
        }
        module->functions[pair->status]++;
        comparison->functions[pair->status]++;
        comparison->renamed_count += pair->renamed;
        comparison->relocated_count += pair->relocated;
    }
}

static ItemPair pair_of(const Maker *maker, const Candidate *after) {
    ItemPair pair = {.after = after->ref,
                     .status = STATUS_ADDED,
                     .module = after->module,
                     .reach[SIDE_AFTER] = after->reach};
    if (after->partner != UNPAIRED) {
        const Candidate *before = &maker->candidates[SIDE_BEFORE].items[after->partner];
        pair.before = before->ref;
        pair.reach[SIDE_BEFORE] = before->reach;
        pair.renamed = !text_equal(before->ref.item->key, after->ref.item->key) &&
                       !text_equal(before->ref.item->symbol, after->ref.item->symbol);
        pair.relocated = before->module != after->module ||
                         maker->comparison->modules.items[after->module].renamed_from;
    }
    return pair;
}

/* Nearly every module has flags, so they are listed only where they differ between two sides. */
static bool add_module_flags(Maker *maker, ModulePair *module, ItemPair flags, Error *error) {
    const bool has_both_sides = module->after && (module->before || module->renamed_from);
    if (!has_both_sides || module->unreadable || !pair_item(&flags).item)
        return true;
    if (flags.before.item && flags.after.item &&
        status_of_hashes(&flags.before.item->hashes, &flags.after.item->hashes) == STATUS_SAME)
        return true;
    flags.status = flags.before.item ? STATUS_REMOVED : STATUS_ADDED;
    Comparison *comparison = maker->comparison;
    if (!add_pair(maker->arena, comparison, flags, error))
        return false;
    module->flags_changed =
        comparison->pairs.items[comparison->pairs.count - 1].status == STATUS_CHANGED;
    return true;
}

static bool list_pairs(Maker *maker, Error *error) {
    Comparison *comparison = maker->comparison;
    const CandidateList *before = &maker->candidates[SIDE_BEFORE];
    const CandidateList *after = &maker->candidates[SIDE_AFTER];
    for (uint32_t index = 0; index < comparison->modules.count; index++) {
        ModulePair *module = &comparison->modules.items[index];
        module->first_pair = comparison->pairs.count;
        describe_module(maker, module);
        const ModuleItems *items = &maker->module_items.items[index];
        for (uint32_t i = 0; i < items->count[SIDE_AFTER]; i++)
            if (!add_pair(maker->arena, comparison,
                          pair_of(maker, &after->items[items->first[SIDE_AFTER] + i]), error))
                return false;
        for (uint32_t i = 0; i < items->count[SIDE_BEFORE]; i++) {
            const Candidate *candidate = &before->items[items->first[SIDE_BEFORE] + i];
            if (candidate->partner != UNPAIRED || module->unreadable)
                continue;
            const ItemPair removed = {.before = candidate->ref,
                                      .status = STATUS_REMOVED,
                                      .module = index,
                                      .reach[SIDE_BEFORE] = candidate->reach};
            if (!add_pair(maker->arena, comparison, removed, error))
                return false;
        }
        if (!add_module_flags(maker, module, maker->module_flags.items[index], error))
            return false;
    }
    return true;
}

bool comparison_make(Arena *arena, const Snapshot *before, const Snapshot *after,
                     ComparisonScope scope, Comparison *comparison, Error *error) {
    *comparison = (Comparison){.before = before, .after = after};
    SCOPED(maker_release) Maker maker = {.arena = arena, .comparison = comparison};
    gather_files(&maker, before, SIDE_BEFORE, scope);
    gather_files(&maker, after, SIDE_AFTER, scope);
    pair_modules(&maker);
    follow_renames(&maker);
    pairing_run(&maker.candidates[SIDE_BEFORE], &maker.candidates[SIDE_AFTER]);
    if (!list_pairs(&maker, error))
        return false;
    runs_pair(arena, comparison);
    count_statuses(comparison);
    return module_origins_compare(arena, comparison, error);
}

bool comparison_of_items(Arena *arena, const Snapshot *before, ItemRef before_item,
                         const Snapshot *after, ItemRef after_item, Comparison *comparison,
                         Error *error) {
    *comparison = (Comparison){.before = before, .after = after};
    const ItemPair pair = {.before = before_item,
                           .after = after_item,
                           .status = before_item.item ? STATUS_REMOVED : STATUS_ADDED};
    const FileSummary *file = pair_item(&pair).file;
    const ModulePair module = {.module = file->module,
                               .stage = file->stage.name,
                               .before = before_item.file,
                               .after = after_item.file};
    VECTOR_PUSH(arena, &comparison->modules, module);
    if (!add_pair(arena, comparison, pair, error))
        return false;
    count_statuses(comparison);
    return true;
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
            compare_modules(&(NamedFile){.module = found->module, .stage = found->stage},
                            &(NamedFile){.module = module, .stage = stage});
        if (order == 0)
            return found;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

Text comparison_later_module(const Comparison *comparison, Text module, Text stage) {
    const ModulePair *found = comparison_find_module(comparison, module, stage);
    return found && found->renamed_to ? found->renamed_to->module : module;
}

bool module_is_readable(const ModulePair *module, Side side) {
    return module && module->has_items[side] && !module->has_problem[side];
}

const ItemPair *comparison_find(const Comparison *comparison, Side side, FunctionName name) {
    return pair_at(comparison, &comparison->by_name[side], name);
}

const ItemPair *comparison_resolve(const Comparison *comparison, Side side, ItemRef from,
                                   Text symbol) {
    FunctionName name = {
        .module = from.file->module, .stage = from.file->stage.name, .symbol = symbol};
    const ItemPair *own = comparison_find(comparison, side, name);
    if (own)
        return own;
    name.module = (Text){0};
    return pair_at(comparison, &comparison->exported[side], name);
}

bool comparison_diff(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                     ListingDiff *diff, Error *error) {
    Listing before = {0}, after = {0};
    if (pair->before.item &&
        !load_masked(comparison, comparison->before, arena, pair->before, &before, error))
        return false;
    if (pair->after.item &&
        !load_masked(comparison, comparison->after, arena, pair->after, &after, error))
        return false;
    pair_spell_out_instances(comparison, arena, pair, &before, &after);
    listing_diff(arena, &before, &after, diff);
    return true;
}

bool comparison_is_quiet(const Comparison *comparison) {
    for (Status status = STATUS_FACTS; status < STATUS_COUNT; status++)
        if (comparison->functions[status] || comparison->globals[status])
            return false;
    return comparison->unreadable_count == 0;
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
