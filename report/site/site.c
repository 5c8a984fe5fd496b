/* site.c: planning a report. Every link is made from this plan, which is why none is dead. */
#include "report/site/site.h"

#include "engine/store/history.h"
#include "report/paths.h"

enum { COMMITS_IN_TRENDS = 60, MOST_RAW_LINES = 60000 };

static SiteEntry *find_entry(const Site *site, Side side, FunctionName name) {
    const ItemPair *pair = comparison_find(site->comparison, side, name);
    return pair ? &site->entries[pair - site->comparison->pairs.items] : NULL;
}

const SiteEntry *site_entry(const Site *site, Side side, FunctionName name) {
    return find_entry(site, side, name);
}

static SiteEntry *find_callee(const Site *site, const SiteEntry *caller, Text symbol) {
    const ItemPair *pair = comparison_resolve(site->comparison, SIDE_AFTER, caller->item, symbol);
    return pair ? &site->entries[pair - site->comparison->pairs.items] : NULL;
}

const SiteEntry *site_callee(const Site *site, const SiteEntry *caller, Text symbol) {
    return find_callee(site, caller, symbol);
}

const RunPair *site_run_of_finding(const Site *site, const Finding *finding) {
    const Text module =
        finding->case_module.length ? finding->case_module : finding->function.module;
    const RunPair *run =
        comparison_find_run(site->comparison, module, finding->function.stage, finding->case_name);
    return run && run->after ? run : NULL;
}

bool run_differs(const Site *site, const RunPair *run) {
    if (!run->before || !run->after)
        return site->comparison->before != NULL;
    return !digest_equal(run->before->result, run->after->result) ||
           run->before->costs.steps != run->after->costs.steps;
}

static bool attach_findings(Arena *arena, Site *site, const FindingList *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        const RunPair *run = site_run_of_finding(site, finding);
        if (run)
            site->run_has_page[run - site->comparison->runs.items] = true;
        if (!finding->function.symbol.length)
            continue;
        SiteEntry *entry = find_entry(site, SIDE_AFTER, finding->function);
        if (!entry && (entry = find_entry(site, SIDE_BEFORE, finding->function)) &&
            entry->pair->after.item)
            entry = NULL; /* it has another name now, and so another page */
        FindingRefs *list = entry ? &entry->findings : &site->homeless;
        if (!VECTOR_PUSH(arena, list, finding))
            return false;
    }
    return true;
}

static void choose_page(Arena *arena, const Site *site, SiteEntry *entry) {
    const bool wanted = site->only_changed
                            ? entry_stands_out(site, entry)
                            : entry_differs(site, entry) || entry->item.item->kind == ITEM_FUNCTION;
    if (!wanted && !entry->findings.count)
        return;
    /* Another item may have taken the name of one that was removed. */
    if (!entry->pair->after.item && find_entry(site, SIDE_AFTER, item_name(entry->item)))
        return;
    SCOPED(buffer_release) Buffer path = {0};
    page_of_function(item_name(entry->item), &path);
    entry->path = buffer_finish(&path, arena);
    const ItemSummary *before = entry->pair->before.item, *after = entry->pair->after.item;
    entry->has_diff = before && after &&
                      (entry->pair->status > STATUS_MOVED ||
                       (entry->pair->status == STATUS_MOVED &&
                        status_of_hashes(&before->hashes, &after->hashes) != STATUS_SAME));
}

static bool choose_pages(Arena *arena, Site *site) {
    const Comparison *comparison = site->comparison;
    const Verdict *verdict = site->verdict;
    if (!attach_findings(arena, site, &verdict->findings) ||
        !attach_findings(arena, site, &verdict->open) ||
        !attach_findings(arena, site, &verdict->accepted))
        return false;
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        site->module_has_page[i] = !site->only_changed;
        for (uint32_t j = 0; j < module->pair_count; j++) {
            choose_page(arena, site, &site->entries[module->first_pair + j]);
            site->module_has_page[i] |= site->entries[module->first_pair + j].path.length > 0;
        }
    }
    for (uint32_t i = 0; i < comparison->runs.count; i++) {
        const RunPair *run = &comparison->runs.items[i];
        site->run_has_page[i] |= run->after && (!site->only_changed || run_differs(site, run));
    }
    for (uint32_t i = 0; i < comparison->after->file_count; i++) {
        const FileSummary *file = &comparison->after->files[i];
        site->file_has_page[i] = true;
        for (uint32_t j = 0; j < file->item_count; j++)
            site->file_has_page[i] &= file->items[j].raw_line <= MOST_RAW_LINES;
    }
    return !arena->failed;
}

static bool link_callers(Arena *arena, Site *site) {
    const uint32_t count = site->comparison->pairs.count;
    for (uint32_t i = 0; i < count && !arena->failed; i++) {
        const ItemSummary *item = site->entries[i].pair->after.item;
        for (uint32_t j = 0; item && j < item->callee_count; j++) {
            SiteEntry *callee = find_callee(site, &site->entries[i], item->callees[j]);
            if (callee && callee->path.length)
                (void)VECTOR_PUSH(arena, &callee->callers, &site->entries[i]);
        }
    }
    return !arena->failed;
}

static int compare_stages(const void *left, const void *right) {
    const ItemRef a = (*(SiteEntry *const *)left)->item, b = (*(SiteEntry *const *)right)->item;
    int order = text_compare(a.file->module, b.file->module);
    order = order ? order : text_compare(a.item->key, b.item->key);
    order = order ? order : stage_compare(&a.file->stage, &b.file->stage);
    return order ? order : text_compare(a.item->symbol, b.item->symbol);
}

/* Chains entries of one module and key. Where a stage has several, as of one generic function,
 * only equal symbols belong together. */
static void chain_stages(Arena *arena, SiteEntry **entries, uint32_t count) {
    bool ambiguous = false;
    for (uint32_t i = 1; i < count; i++)
        ambiguous |=
            text_equal(entries[i]->item.file->stage.name, entries[i - 1]->item.file->stage.name);
    Interner names = {0};
    SiteEntry **last = ARENA_ARRAY(arena, SiteEntry *, count);
    for (uint32_t i = 0; i < count && !arena->failed; i++) {
        const uint32_t chain =
            ambiguous ? interner_add(arena, &names, entries[i]->item.item->symbol) : 0;
        if (chain == TABLE_NONE)
            return;
        entries[i]->first_stage = last[chain] ? last[chain]->first_stage : entries[i];
        if (last[chain])
            last[chain]->next_stage = entries[i];
        last[chain] = entries[i];
    }
}

static bool link_stages(Arena *arena, Site *site) {
    SiteEntry **sorted = ARENA_ARRAY(arena, SiteEntry *, site->comparison->pairs.count);
    uint32_t count = 0;
    for (uint32_t i = 0; sorted && i < site->comparison->pairs.count; i++)
        if (site->entries[i].path.length && site->entries[i].pair->after.item)
            sorted[count++] = &site->entries[i];
    array_sort(sorted, count, sizeof *sorted, compare_stages);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        const ItemRef first = sorted[start]->item;
        while (end < count && text_equal(sorted[end]->item.item->key, first.item->key) &&
               text_equal(sorted[end]->item.file->module, first.file->module))
            end++;
        chain_stages(arena, sorted + start, end - start);
    }
    return !arena->failed;
}

static bool observe_run(Arena *arena, Site *site, Side side, uint32_t index, Error *error) {
    const Comparison *comparison = site->comparison;
    const RunPair *pair = &comparison->runs.items[index];
    const RunSummary *run = side == SIDE_AFTER ? pair->after : pair->before;
    SCOPED(arena_release) Arena scratch = {0};
    RunProfile profile = {0};
    bool done =
        !run || snapshot_profile(side == SIDE_AFTER ? comparison->after : comparison->before,
                                 &scratch, run, &profile, error);
    for (uint32_t i = 0; done && i < profile.function_count; i++) {
        SiteEntry *entry = find_entry(site, side, profile.functions[i].function);
        done = !entry ||
               observed_add(arena, &entry->observed[side], index, &profile.functions[i],
                            profile.texts) ||
               error_memory(error);
    }
    arena_release(&scratch);
    return done;
}

bool site_plan(Arena *arena, Site *site, Error *error) {
    const Comparison *comparison = site->comparison;
    site->entries = ARENA_ARRAY(arena, SiteEntry, comparison->pairs.count);
    site->module_has_page = ARENA_ARRAY(arena, bool, comparison->modules.count);
    site->file_has_page = ARENA_ARRAY(arena, bool, comparison->after->file_count);
    site->run_has_page = ARENA_ARRAY(arena, bool, comparison->runs.count);
    if (arena->failed)
        return error_memory(error);
    for (uint32_t i = 0; i < comparison->pairs.count; i++)
        site->entries[i] =
            (SiteEntry){&comparison->pairs.items[i], pair_item(&comparison->pairs.items[i])};
    if (!site->verdict)
        return true;
    if (!choose_pages(arena, site) || !link_callers(arena, site) || !link_stages(arena, site))
        return error_memory(error);
    for (uint32_t i = 0; i < comparison->runs.count; i++)
        if (!observe_run(arena, site, SIDE_BEFORE, i, error) ||
            !observe_run(arena, site, SIDE_AFTER, i, error))
            return false;
    return store_find_commit(site->store, arena, site->verdict->commit, &site->commit, error) &&
           (!comparison->before ||
            store_find_commit(site->store, arena, site->verdict->base, &site->base, error)) &&
           store_load_chain(site->store, arena, site->commit.id, COMMITS_IN_TRENDS, &site->chain,
                            error);
}

bool site_write(const Site *site, Text path, Text content, Error *error) {
    SCOPED(buffer_release) Buffer whole = {0};
    buffer_add_text(&whole, site->folder);
    buffer_add_text(&whole, path);
    const bool written = whole.failed
                             ? error_memory(error)
                             : output_write(site->output, buffer_text(&whole), content, error);
    buffer_release(&whole);
    return written;
}

bool site_write_buffer(const Site *site, Text path, Buffer *content, Error *error) {
    const bool written =
        content->failed ? error_memory(error) : site_write(site, path, buffer_text(content), error);
    buffer_release(content);
    return written;
}
