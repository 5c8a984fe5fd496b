/* page.c: the frame, links and small pieces that pages share. */
#include "report/site/page.h"

#include "engine/base/files.h"
#include "report/trace_data.h"

enum { LONGEST_COMMIT_NAME = 32, GIT_HASH_LENGTH = 40, SHORT_HASH_LENGTH = 10 };

static bool is_in_folder(const Page *page) { return text_contains(page->path, "/"); }

void page_start(Page *page, const Site *site, Text path, Text title) {
    *page = (Page){.site = site};
    page->path = arena_copy_text(&page->arena, path);
    View *view = view_new(&page->arena);
    page->view = view;
    view_text(view, "title", page_short_name(page, title));
    view_text(view, "path", page->path);
    view_string(view, "root", is_in_folder(page) ? "../" : "./");
    view_flag(view, "in_range", site->folder.length);
    if (site->verdict) {
        view_text(view, "commit", page_commit_name(page, site->verdict->commit));
        view_text(view, "base", page_commit_name(page, site->verdict->base));
        view_flag(view, "has_tests", site->verdict->coverage.cases);
        view_flag(view, "has_edits", site_has_edits(site));
    }
}

void page_release(Page *page) { arena_release(&page->arena); }

void page_render(const Page *page, const char *template, Buffer *out) {
    template_render(templates_find(page->site->templates, template), page->view, out);
}

bool page_write(const Page *page, const char *template, Error *error) {
    SCOPED(buffer_release) Buffer out = {0};
    page_render(page, template, &out);
    return site_write(page->site, page->path, buffer_text(&out), error);
}

Text page_link(Page *page, Text path) {
    if (!path.length || !is_in_folder(page))
        return arena_copy_text(&page->arena, path);
    /* No page lies more than one folder deep. */
    const Text folder = text_slice(page->path, 0, text_find(page->path, "/") + 1);
    if (text_equal(text_slice(path, 0, folder.length), folder))
        return arena_copy_text(&page->arena, text_from(path, folder.length));
    return arena_format(&page->arena, "../%.*s", TEXT_FORMAT(path));
}

Text page_take_link(Page *page, Buffer *path) {
    return page_link(page, buffer_finish(path, &page->arena));
}

Text page_link_to_diff(Page *page, const SiteEntry *entry) {
    SCOPED(buffer_release) Buffer path = {0};
    if (entry && entry->has_diff)
        page_of_diff(item_name(entry->item), &path);
    return page_take_link(page, &path);
}

Text page_link_to_module(Page *page, Text module, Text stage) {
    const Comparison *comparison = page->site->comparison;
    const ModulePair *found = comparison_find_module(comparison, module, stage);
    SCOPED(buffer_release) Buffer path = {0};
    if (found && page->site->module_has_page[found - comparison->modules.items])
        page_of_module(module, stage, &path);
    return page_take_link(page, &path);
}

Text page_link_to_file_module(Page *page, const FileSummary *file) {
    return page_link_to_module(page, file->module, file->stage.name);
}

Text page_link_to_case(Page *page, const RunPair *run) {
    SCOPED(buffer_release) Buffer path = {0};
    if (run && page->site->run_has_page[run - page->site->comparison->runs.items])
        page_of_case(run->after->module, run->after->stage, run->after->case_name, &path);
    return page_take_link(page, &path);
}

Text page_link_to_statement(Page *page, FunctionName function, StatementId statement) {
    const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, function);
    if (!entry_has_page(entry))
        return TEXT("");
    if (statement == NO_STATEMENT)
        return page_link(page, entry->path);
    SCOPED(buffer_release) Buffer path = {0};
    page_of_statement(function, statement, &path);
    return page_take_link(page, &path);
}

Text page_link_to_step(Page *page, FunctionName function, const RunSummary *run, uint64_t step) {
    const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, function);
    if (!entry_has_page(entry) || !entry->observed[SIDE_AFTER])
        return TEXT("");
    SCOPED(buffer_release) Buffer path = {0};
    buffer_add_text(&path, entry->path);
    trace_data_fragment(run->module, run->stage, run->case_name, step, &path);
    return page_take_link(page, &path);
}

Text page_link_to_commit(Page *page, Text commit) {
    const Site *site = page->site;
    SCOPED(buffer_release) Buffer path = {0};
    if (site->nights && interner_find(site->nights, commit) != TABLE_NONE) {
        buffer_add_string(&path, site->folder.length ? "../" : "");
        page_folder_of_commit(commit, &path);
        buffer_add_string(&path, "/" PAGE_INDEX);
    } else if (text_equal(commit, site->commit.name)) {
        buffer_add_string(&path, PAGE_INDEX);
    } else {
        buffer_add_string(&path, PAGE_HISTORY "#");
        page_commit_anchor(commit, &path);
    }
    return page_take_link(page, &path);
}

Text page_short_name(Page *page, Text name) {
    return short_name_of(&page->arena, &page->site->short_names, name);
}

Text page_commit_name(Page *page, Text commit) {
    size_t digits = 0;
    while (digits < commit.length && byte_hex_value(commit.bytes[digits]) >= 0)
        digits++;
    SCOPED(buffer_release) Buffer name = {0};
    if (digits >= GIT_HASH_LENGTH) {
        buffer_add(&name, commit.bytes, SHORT_HASH_LENGTH);
        commit = text_from(commit, digits);
    }
    spell_ends(&name, commit, LONGEST_COMMIT_NAME);
    return buffer_finish(&name, &page->arena);
}

void where_describe(View *view, Text source_file, uint32_t line) {
    if (line)
        view_format(view, "where", "%.*s:%u", TEXT_FORMAT(path_base_name(source_file)), line);
}

void page_describe_name(Page *page, View *view, Text display) {
    const Text name = page_short_name(page, display);
    view_text(view, "name", name);
    view_text(view, "whole_name", text_equal(name, display) ? TEXT("") : display);
}

void page_describe_entry(Page *page, View *view, const SiteEntry *entry) {
    page_describe_name(page, view, entry->item.item->display);
    view_text(view, "link", page_link(page, entry->path));
    view_text(view, "module", entry->item.file->module);
    view_text(view, "stage", entry->item.file->stage.name);
    view_flag(view, "global", entry->item.item->kind == ITEM_GLOBAL);
    const bool same_code = !status_changes_code_or_facts(entry->pair->status);
    if (same_code && entry_was_renamed_or_relocated(entry))
        view_string(view, "status", entry->pair->renamed ? "renamed" : "relocated");
    else if (page->site->comparison->before)
        view_string(view, "status", status_names[entry->pair->status]);
}

static void describe_delta(View *item, Change change) {
    const bool up = change.after > change.before;
    const uint64_t higher = (uint64_t)GREATER(change.before, change.after);
    const uint64_t lower = (uint64_t)LESSER(change.before, change.after);
    SCOPED(buffer_release) Buffer text = {0};
    buffer_add_string(&text, up ? "+" : "−");
    spell_grouped(&text, higher - lower);
    view_take_text(item, "delta", &text);
    view_string(item, "direction", up == change.more_is_better ? "better" : "worse");
    if (change.before > 0 && change.after >= 0) {
        spell_growth(&text, (uint64_t)change.before, (uint64_t)change.after);
        view_take_text(item, "growth", &text);
        view_format(item, "ratio", "%.6f", (double)change.after / (double)change.before);
    }
}

View *page_add_total(View *view, const char *list, const Total *total) {
    View *item = page_add_change(view, list,
                                 (Change){.has_before = total->shared_before > 0,
                                          .has_after = total->whole > 0,
                                          .before = (int64_t)total->shared_before,
                                          .after = (int64_t)total->shared_after});
    if (total->whole)
        view_number(item, "after", (int64_t)total->whole);
    return item;
}

View *page_add_change(View *view, const char *list, Change change) {
    View *item = view_item(view, list);
    if (change.has_after)
        view_number(item, "after", change.after);
    if (!change.has_before)
        return item;
    if (change.has_after && change.before == change.after)
        return item;
    view_number(item, "before", change.before);
    if (change.has_after)
        describe_delta(item, change);
    return item;
}

bool metric_more_is_better(MetricId metric) {
    return metric == METRIC_VECTOR_OPERATIONS || metric == METRIC_OCCUPANCY;
}

Change change_of_metric(const ItemPair *pair, MetricId metric) {
    const ItemSummary *before = pair->before.item, *after = pair->after.item;
    Change change = {.more_is_better = metric_more_is_better(metric)};
    if (before) {
        change.has_before = metrics_has(&before->metrics, metric);
        change.before = before->metrics.values[metric];
    }
    if (after) {
        change.has_after = metrics_has(&after->metrics, metric);
        change.after = after->metrics.values[metric];
    }
    return change;
}

static Change change_of_observed(const SiteEntry *entry, bool of_cycles) {
    const Observed *before = entry->observed[SIDE_BEFORE], *after = entry->observed[SIDE_AFTER];
    Change change = {.has_before = before != NULL, .has_after = after != NULL};
    if (before && after && before->is_partial != after->is_partial)
        change.has_before = false;
    else if (before)
        change.before = (int64_t)(of_cycles ? before->cycles : before->steps);
    if (after)
        change.after = (int64_t)(of_cycles ? after->cycles : after->steps);
    return change;
}

Change change_of_steps(const SiteEntry *entry) { return change_of_observed(entry, false); }

Change change_of_cycles(const SiteEntry *entry) {
    const Change change = change_of_observed(entry, true);
    return change_of_estimate(change.has_before ? (uint64_t)change.before : 0,
                              (uint64_t)change.after);
}

Change change_of_estimate(uint64_t before, uint64_t after) {
    return (Change){.has_before = before > 0,
                    .has_after = after > 0,
                    .before = (int64_t)before,
                    .after = (int64_t)after};
}

void view_quoting(View *view, const char *name, Text text) {
    SCOPED(buffer_release) Buffer markup = {0};
    for (;;) {
        const size_t blank = text_find(text, " `");
        const size_t open = text_starts_with(text, "`") ? 0 : blank + (blank != TEXT_NOT_FOUND);
        const Text rest = open == TEXT_NOT_FOUND ? TEXT("") : text_from(text, open + 1);
        const size_t close = text_find(rest, "`");
        if (close == TEXT_NOT_FOUND)
            break;
        MARKUP_FORMAT(&markup, "%t<code>%t</code>", text_slice(text, 0, open),
                      text_slice(rest, 0, close));
        text = text_from(rest, close + 1);
    }
    markup_text(&markup, text);
    view_take_markup(view, name, &markup);
}

Text page_link_to_hunk(Page *page, const SiteEntry *entry, StatementId statement) {
    const Text link = page_link_to_diff(page, entry);
    return link.length && statement != NO_STATEMENT
               ? arena_format(&page->arena, "%s#s%u", link.bytes, statement)
               : link;
}
