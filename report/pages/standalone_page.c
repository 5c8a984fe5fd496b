/* standalone_page.c: all differences of a comparison on one page that needs no other file. */
#include "report/pages/pages.h"
#include "report/panes/diff.h"

/* Each difference is made on a page of its own, so that only its markup stays in memory. */
static bool add_difference(Page *whole, const SiteEntry *entry, Sources *sources, Buffer *out,
                           Error *error) {
    const Text prefix =
        arena_format(&whole->arena, "x%u-", (unsigned)(entry - whole->site->entries));
    View *row = view_item(whole->view, "changes");
    page_describe_entry(whole, row, entry);
    view_text(row, "prefix", prefix);
    page_add_change(row, "cells", change_of_metric(entry->pair, METRIC_INSTRUCTIONS));
    SCOPED(page_release) Page page = {0};
    page_start(&page, whole->site, TEXT(""), TEXT(""));
    page_describe_entry(&page, page.view, entry);
    view_text(page.view, "prefix", prefix);
    if (entry->pair->renamed)
        view_text(page.view, "old_name", page_short_name(&page, entry->pair->before.item->display));
    metrics_describe(page.view, entry->pair, true);
    const RemarkList no_remarks[SIDE_COUNT] = {0};
    if (!diff_describe(&page, page.view, entry, sources, no_remarks, prefix.bytes, error))
        return false;
    page_render(&page, "difference.html", out);
    return true;
}

static void describe_unreadable(Page *page, const Snapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->file_count; i++)
        if (snapshot->files[i].problem.length)
            view_text(view_item(page->view, "problems"), "message", snapshot->files[i].problem);
}

/* The content security policy admits only a style and a script that carry the nonce. The nonce is
 * a hash of the markup that holds users' text, so that text cannot contain it. */
static void describe_inline_assets(Page *page, Text differences) {
    const DigestHex nonce = digest_hex(digest_of(differences));
    view_format(page->view, "nonce", "%s", nonce.digits);
    SCOPED(buffer_release) Buffer assets = {0};
    MARKUP_FORMAT(&assets, "<style nonce=\"%s\">\n", nonce.digits);
    assets_bundle(page->site->templates, ".css", false, &assets);
    MARKUP_FORMAT(&assets, "</style><script nonce=\"%s\">\n", nonce.digits);
    assets_bundle(page->site->templates, ".js", false, &assets);
    MARKUP(&assets, "</script>");
    view_take_markup(page->view, "assets", &assets);
}

bool standalone_page_add(const Site *site, Buffer *out, Error *error) {
    const Comparison *comparison = site->comparison;
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(""), TEXT("Differences"));
    SCOPED(sources_release) Sources sources = {.site = site};
    SCOPED(buffer_release) Buffer differences = {0};
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        if (!entry_differs(site, &site->entries[i]))
            continue;
        if (!add_difference(&page, &site->entries[i], &sources, &differences, error))
            return false;
    }
    view_text(page.view, "base", comparison->before->name);
    view_text(page.view, "commit", comparison->after->name);
    view_flag(page.view, "quiet", comparison_is_quiet(comparison));
    if (comparison->no_functions_count)
        view_count(page.view, "empty", comparison->no_functions_count, "module");
    toolchain_describe(page.view, comparison);
    statuses_describe(page.view, comparison->functions);
    describe_unreadable(&page, comparison->before);
    describe_unreadable(&page, comparison->after);
    describe_inline_assets(&page, buffer_text(&differences));
    view_take_markup(page.view, "differences", &differences);
    page_render(&page, "standalone.html", out);
    return true;
}
