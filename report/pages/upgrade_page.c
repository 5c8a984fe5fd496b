/* upgrade_page.c: all that a change of toolchain did, on one page. */
#include "engine/compare/run_pairs.h"
#include "report/pages/pages.h"

enum { LEADING_REWRITES = 10, MOST_REWRITES = 100, MOST_OPCODES = 12, MOST_MOVERS = 5 };

void toolchain_describe(View *view, const Comparison *comparison) {
    for (uint32_t i = 0; i < comparison->toolchain.count; i++) {
        const ToolchainChange *change = &comparison->toolchain.items[i];
        View *item = view_item(view, "toolchain");
        view_string(item, "aspect", change->aspect);
        view_text(item, "before", change->before);
        view_text(item, "after", change->after);
        view_count(item, "modules", change->module_count, "module");
    }
}

static Change change_between(const int64_t counts[SIDE_COUNT], bool more_is_better) {
    return (Change){true, true, counts[SIDE_BEFORE], counts[SIDE_AFTER], more_is_better};
}

/* Of the cases that both sides ran to their end. */
static Change change_of_stage_cycles(const Comparison *comparison, Text stage) {
    uint64_t cycles[SIDE_COUNT] = {0};
    for (const RunPair *pair = comparison->runs.items;
         pair < comparison->runs.items + comparison->runs.count; pair++) {
        if (!pair->same_case || !text_equal(pair->after->stage, stage) ||
            !run_finished(pair->before) || !run_finished(pair->after) ||
            !costs_have_cycles(&pair->before->costs, &pair->after->costs))
            continue;
        cycles[SIDE_BEFORE] += pair->before->costs.estimate.cycles;
        cycles[SIDE_AFTER] += pair->after->costs.estimate.cycles;
    }
    return change_of_estimate(cycles[SIDE_BEFORE], cycles[SIDE_AFTER]);
}

void upgrade_describe_totals(Page *page) {
    const Rewrites *rewrites = &page->site->rewrites;
    for (uint32_t i = 0; i < rewrites->stages.count; i++) {
        const StageTotals *totals = &rewrites->stages.items[i];
        View *row = view_item(page->view, "totals");
        view_text(row, "stage", totals->stage);
        page_add_change(row, "cells", change_between(totals->instructions, false));
        page_add_change(row, "cells",
                        change_of_stage_cycles(page->site->comparison, totals->stage));
        page_add_change(row, "cells", change_between(totals->vector_loops, true));
        page_add_change(row, "cells", change_between(totals->inlined_calls, true));
    }
}

static void describe_rewrites(Page *page) {
    const Rewrites *all = &page->site->rewrites;
    uint64_t leading = 0, of_facts = 0;
    for (uint32_t i = 0; i < all->rewrites.count; i++) {
        const Rewrite *rewrite = &all->rewrites.items[i];
        leading += i < LEADING_REWRITES ? rewrite->lines : 0;
        of_facts += rewrite->is_of_facts ? rewrite->lines : 0;
        if (i >= MOST_REWRITES)
            continue;
        const SiteEntry *entry =
            &page->site->entries[rewrite->pair - page->site->comparison->pairs.items];
        View *row = view_item(page->view, i < LEADING_REWRITES ? "rewrites" : "lesser_rewrites");
        view_quoting(row, "pattern", rewrite->pattern);
        view_flag(row, "facts", rewrite->is_of_facts);
        view_number(row, "lines", (int64_t)rewrite->lines);
        view_number(row, "functions", rewrite->functions);
        view_text(row, "was", rewrite->example[SIDE_BEFORE]);
        view_text(row, "is", rewrite->example[SIDE_AFTER]);
        view_text(row, "name", page_short_name(page, entry->item.item->display));
        view_text(row, "link", page_link_to_hunk(page, entry, rewrite->statement));
    }
    view_count(page->view, "line_count", all->lines, "line");
    view_format(page->view, "facts_share", "%.0f%%",
                100 * (double)of_facts / (double)GREATER(all->lines, 1));
    view_format(page->view, "leading_share", "%.0f%%",
                100 * (double)leading / (double)GREATER(all->lines, 1));
    if (all->rewrites.count > MOST_REWRITES)
        view_number(page->view, "untold_rewrites", all->rewrites.count - MOST_REWRITES);
}

typedef struct {
    const SiteEntry *entry;
    Change change;
} Mover;

static int compare_movers(const void *left, const void *right) {
    const Mover *a = left, *b = right;
    const int64_t first = a->change.after - a->change.before,
                  second = b->change.after - b->change.before;
    return first != second ? (first < second) - (first > second)
                           : (a->entry > b->entry) - (a->entry < b->entry);
}

static void describe_movers(Page *page, const char *heading, bool of_cycles) {
    const Site *site = page->site;
    VECTOR(Mover) movers = {0};
    for (const SiteEntry *entry = site->entries;
         entry < site->entries + site->comparison->pairs.count; entry++) {
        const Change change = of_cycles ? change_of_cycles(entry)
                                        : change_of_metric(entry->pair, METRIC_INSTRUCTIONS);
        if (change.has_before && change.has_after && change.before != change.after)
            VECTOR_PUSH(&page->arena, &movers, (Mover){entry, change});
    }
    if (!movers.count)
        return;
    VECTOR_SORT(&movers, compare_movers);
    View *table = view_item(page->view, "movers");
    view_string(table, "heading", heading);
    for (uint32_t i = 0; i < movers.count; i++) {
        const Mover *mover = &movers.items[i];
        const bool has_grown = mover->change.after > mover->change.before;
        if (has_grown ? i >= MOST_MOVERS : i + MOST_MOVERS < movers.count)
            continue;
        View *row = page_add_change(table, "rows", mover->change);
        page_describe_entry(page, row, mover->entry);
        if (mover->entry->has_diff)
            view_text(row, "link", page_link_to_diff(page, mover->entry));
    }
}

bool upgrade_page_write(const Site *site, Error *error) {
    if (!site->rewrites.stages.count)
        return true;
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_UPGRADE), TEXT("Upgrade"));
    toolchain_describe(page.view, site->comparison);
    upgrade_describe_totals(&page);
    describe_rewrites(&page);
    describe_movers(&page, "Instructions", false);
    describe_movers(&page, "Cycles", true);
    for (uint32_t i = 0; i < site->rewrites.opcodes.count; i++) {
        const OpcodeCount *opcode = &site->rewrites.opcodes.items[i];
        View *row = page_add_change(page.view, i < MOST_OPCODES ? "opcodes" : "other_opcodes",
                                    change_between(opcode->counts, false));
        view_text(row, "name", opcode->name);
    }
    return page_write(&page, "upgrade.html", error);
}
