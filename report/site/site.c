/* site.c: planning a report. Every link is made from this plan, which is why none is dead. */
#include "report/site/site.h"

#include "engine/compare/run_pairs.h"

#include "engine/base/recovery.h"
#include "engine/store/history.h"
#include "report/paths.h"
#include "report/sides.h"
#include "report/site/page_choice.h"
#include "report/site/source_edits.h"
#include "report/site/stage_links.h"

enum { COMMITS_IN_TRENDS = 60 };

/* NULL gives NULL. */
static SiteEntry *entry_of_pair(const Site *site, const ItemPair *pair) {
    if (!pair)
        return NULL;
    return &site->entries[pair - site->comparison->pairs.items];
}

static SiteEntry *find_entry(const Site *site, Side side, FunctionName name) {
    return entry_of_pair(site, comparison_find(site->comparison, side, name));
}

const SiteEntry *site_entry(const Site *site, Side side, FunctionName name) {
    return find_entry(site, side, name);
}

static SiteEntry *find_callee(const Site *site, const SiteEntry *caller, Text symbol) {
    const ItemPair *pair = comparison_resolve(site->comparison, SIDE_AFTER, caller->item, symbol);
    return entry_of_pair(site, pair);
}

const SiteEntry *site_callee(const Site *site, const SiteEntry *caller, Text symbol) {
    return find_callee(site, caller, symbol);
}

const RunPair *site_run_of_finding(const Site *site, const Finding *finding) {
    const Text module =
        finding->case_module.length ? finding->case_module : finding->function.module;
    const RunPair *run = comparison_find_run(site->comparison, SIDE_AFTER, module,
                                             finding->function.stage, finding->case_name);
    if (!run || !run->after)
        return NULL;
    return run;
}

bool run_differs(const Site *site, const RunPair *run) {
    if (!run->before || !run->after)
        return site->comparison->before != NULL;
    const CaseNote *note = coverage_note(&site->verdict->coverage, run->after);
    if (note && result_has_changed(note->change))
        return true;
    return !digest_equal(run->before->result, run->after->result) ||
           run->before->costs.steps != run->after->costs.steps ||
           costs_differ(&site->comparison->after->settings, run->before, run->after);
}

static FindingRefs *findings_of_absent(Arena *arena, Site *site, FunctionName name) {
    const uint64_t key = hash_of(name.symbol, hash_of(name.stage, hash_of(name.module, 0)));
    if (handle_map_get(&site->absent_by_name, key) == TABLE_NONE) {
        handle_map_set(arena, &site->absent_by_name, key, site->absent.count);
        VECTOR_PUSH(arena, &site->absent, (FindingRefs){0});
    }
    return &site->absent.items[handle_map_get(&site->absent_by_name, key)];
}

/* The list of the page that shows the findings about a function. */
static FindingRefs *findings_of_function(Arena *arena, Site *site, FunctionName function) {
    SiteEntry *entry = find_entry(site, SIDE_AFTER, function);
    if (entry)
        return &entry->findings;
    /* A removed function keeps its page. A renamed one has its page under the new name. */
    entry = find_entry(site, SIDE_BEFORE, function);
    if (entry && !entry->pair->after.item)
        return &entry->findings;
    return findings_of_absent(arena, site, function);
}

static void attach_findings(Arena *arena, Site *site, const FindingList *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const RunPair *run = site_run_of_finding(site, finding);
        if (run)
            VECTOR_PUSH(arena, &site->run_findings[run - site->comparison->runs.items], finding);
        if (!finding->function.symbol.length)
            continue;
        FindingRefs *list = findings_of_function(arena, site, finding->function);
        VECTOR_PUSH(arena, list, finding);
    }
}

/* NULL if the comparison has no such module. */
static ModuleParts *parts_of_module(const Site *site, Text name, Text stage) {
    const ModulePair *module = comparison_find_module(site->comparison, name, stage);
    return module ? &site->module_parts[module - site->comparison->modules.items] : NULL;
}

static void gather_module_parts(Arena *arena, Site *site) {
    const Comparison *comparison = site->comparison;
    site->module_parts = ARENA_ARRAY(arena, ModuleParts, comparison->modules.count);
    for (uint32_t i = 0; i < comparison->after->file_count; i++) {
        const FileSummary *file = &comparison->after->files[i];
        ModuleParts *parts = parts_of_module(site, file->module, file->stage.name);
        if (parts)
            VECTOR_PUSH(arena, &parts->files, i);
    }
    for (uint32_t i = 0; i < comparison->runs.count; i++) {
        const RunSummary *run = comparison->runs.items[i].after;
        ModuleParts *parts = run ? parts_of_module(site, run->module, run->stage) : NULL;
        if (parts)
            VECTOR_PUSH(arena, &parts->runs, i);
    }
}

static void link_callers(Arena *arena, Site *site) {
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++) {
        const SiteEntry *caller = &site->entries[i];
        const ItemSummary *item = caller->pair->after.item;
        if (!item)
            continue;
        for (uint32_t j = 0; j < item->callee_count; j++) {
            SiteEntry *callee = find_callee(site, caller, item->callees[j]);
            if (entry_has_page(callee))
                VECTOR_PUSH(arena, &callee->callers, caller);
        }
    }
}

static bool observe_run(Arena *arena, Site *site, Side side, uint32_t index, Error *error) {
    const RunPair *pair = &site->comparison->runs.items[index];
    const RunSummary *run = side == SIDE_AFTER ? pair->after : pair->before;
    if (!run)
        return true;
    WORKING_ON_CASE(run->module, run->case_name);
    SCOPED(arena_release) Arena scratch = {0};
    RunProfile profile = {0};
    if (!snapshot_profile(side_snapshot(site->comparison, side), &scratch, run, &profile, error))
        return false;
    for (uint32_t i = 0; i < profile.function_count; i++) {
        SiteEntry *entry = find_entry(site, side, profile.functions[i].function);
        if (!entry)
            continue;
        observed_add(arena, &entry->observed[side], index, &profile.functions[i], profile.texts);
        entry->observed[side]->is_partial |= run_stopped_early(run);
    }
    return true;
}

typedef struct {
    PassHistory history;
    Definitions definitions;
    Text *pages; /* by function; empty until it has one */
} LoadedDump;

static void plan_timeline(Arena *arena, Site *site, SiteEntry *entry, LoadedDump *dump) {
    const uint32_t index = interner_find(&dump->history.symbols, entry->item.item->symbol);
    if (index == TABLE_NONE || dump->history.functions.items[index].versions.count < 2)
        return;
    if (!dump->pages[index].length) {
        SCOPED(buffer_release) Buffer path = {0};
        page_of_timeline(item_name(entry->item), &path);
        dump->pages[index] = buffer_finish(&path, arena);
        VECTOR_PUSH(arena, &site->timelines,
                    (Timeline){entry, &dump->history, &dump->definitions,
                               &dump->history.functions.items[index]});
    }
    entry->timeline = dump->pages[index];
}

static bool plan_timelines(Arena *arena, Site *site, Error *error) {
    const Comparison *comparison = site->comparison;
    const Snapshot *commit = comparison->after;
    LoadedDump *dumps = ARENA_ARRAY(arena, LoadedDump, commit->dumps.count);
    for (uint32_t i = 0; commit->dumps.count && i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        const SnapshotDump *found = module->after && site->module_has_page[i]
                                        ? snapshot_find_dump(commit, module->after)
                                        : NULL;
        if (!found)
            continue;
        LoadedDump *dump = &dumps[found - commit->dumps.items];
        if (!dump->pages) {
            if (!snapshot_passes(commit, arena, found, &dump->history, error))
                return false;
            dump->definitions = definitions_gather(arena, &dump->history);
            dump->pages = ARENA_ARRAY(arena, Text, dump->history.functions.count);
        }
        for (SiteEntry *entry = &site->entries[module->first_pair];
             entry < &site->entries[module->first_pair + module->pair_count]; entry++)
            if (entry_has_page(entry) && entry->pair->after.item)
                plan_timeline(arena, site, entry, dump);
    }
    return true;
}

static bool load_commits(Arena *arena, Site *site, Error *error) {
    Store *store = site->store;
    const Verdict *verdict = site->verdict;
    if (!store_find_commit(store, arena, verdict->commit, &site->commit, error))
        return false;
    if (verdict->before && !store_find_commit(store, arena, verdict->base, &site->base, error))
        return false;
    return store_load_chain(store, arena, site->commit.id, COMMITS_IN_TRENDS, &site->chain, error);
}

bool site_plan_entries(Arena *arena, Site *site, Error *error) {
    const Comparison *comparison = site->comparison;
    site->entries = ARENA_ARRAY(arena, SiteEntry, comparison->pairs.count);
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const ItemPair *pair = &comparison->pairs.items[i];
        site->entries[i] = (SiteEntry){.pair = pair, .item = pair_item(pair)};
    }
    site->short_names = short_names_choose(arena, comparison);
    gather_module_parts(arena, site);
    return source_edits_find(arena, site, error);
}

bool site_plan(Arena *arena, Site *site, Error *error) {
    if (!site_plan_entries(arena, site, error))
        return false;
    site->run_findings = ARENA_ARRAY(arena, FindingRefs, site->comparison->runs.count);
    attach_findings(arena, site, &site->verdict->findings);
    attach_findings(arena, site, &site->verdict->open);
    attach_findings(arena, site, &site->verdict->accepted);
    for (uint32_t i = 0; i < site->comparison->runs.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (!observe_run(arena, site, side, i, error))
                return false;
    pages_choose(arena, site);
    link_callers(arena, site);
    stage_links_make(arena, site);
    if (!source_edits_mark_runs(site, error))
        return false;
    if (site->comparison->toolchain.count &&
        !rewrites_find(arena, site->comparison, site->threads, &site->rewrites, error))
        return false;
    return plan_timelines(arena, site, error) && load_commits(arena, site, error);
}

bool site_write(const Site *site, Text path, Text content, Error *error) {
    SCOPED(buffer_release) Buffer whole = {0};
    buffer_add_text(&whole, site->folder);
    buffer_add_text(&whole, path);
    return destination_add(site->output, buffer_text(&whole), content, error);
}
