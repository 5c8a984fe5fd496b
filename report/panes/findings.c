/* findings.c: a finding's fields and links. */
#include "report/panes/findings.h"

#include "report/trace_data.h"

bool finding_quote_source(View *view, const Finding *finding, Sources *sources, Error *error) {
    const SiteEntry *entry = site_entry(sources->site, SIDE_AFTER, finding->function);
    if (!entry)
        return true;
    const SourceText *text;
    if (!sources_find(sources, SIDE_AFTER, entry->item.file, finding->source_file, &text, error))
        return false;
    if (!text || !finding->source_line || finding->source_line > text->line_count)
        return true;
    SCOPED(buffer_release) Buffer quoted = {0};
    source_highlight(text, finding->source_line, &quoted);
    view_take_markup(view, "quoted", &quoted);
    return true;
}

static void describe_links(Page *page, View *view, const Finding *finding) {
    const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, finding->function);
    SCOPED(buffer_release) Buffer anchor = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_finding_anchor(finding, &anchor);
    if (finding->function.symbol.length) {
        page_of_finding(finding, &path);
        const Text whole = buffer_finish(&path, &page->arena);
        const bool here = text_equal(text_slice(whole, 0, text_find(whole, "#")), page->path);
        view_text(view, "link", here ? TEXT("") : page_link(page, whole));
    } else if (finding->function.module.length) {
        view_text(view, "module_link",
                  page_link_to_module(page, finding->function.module, finding->function.stage));
    }
    if (entry && entry->has_diff &&
        !finding->since.length) /* this diff is not the one that brought it */
        view_format(view, "diff_link", "%.*s#%.*s", TEXT_FORMAT(page_link_to_diff(page, entry)),
                    TEXT_FORMAT(buffer_text(&anchor)));
    view_take_text(view, "anchor", &anchor);
    const RunPair *run = site_run_of_finding(page->site, finding);
    view_text(view, "case_link", page_link_to_case(page, run));
    /* Traces of a first difference are kept only with the commit that brought it. */
    if (!run || !finding->has_difference || finding->since.length)
        return;
    view_text(view, "step_link",
              page_link_to_step(page, finding->function, run->after, finding->step_after));
    const Text before =
        page_link_to_step(page, finding->function, run->after, finding->step_before);
    if (before.length)
        view_format(view, "base_step_link", "%.*s" TRACE_FRAGMENT_BASE, TEXT_FORMAT(before));
}

void finding_describe(Page *page, View *view, const Finding *finding) {
    view_string(view, "severity", severity_names[finding->severity]);
    view_text(view, "rule", finding->rule);
    view_text(view, "id", finding->id);
    view_flag(view, "follows", finding->folded_under.length);
    view_text(view, "message", finding->message);
    view_quoting(view, "cause", finding->cause);
    view_text(view, "before", finding->before);
    view_text(view, "after", finding->after);
    view_text(view, "case", finding->case_name);
    view_text(view, "since", page_commit_name(page, finding->since));
    view_text(view, "accepted", finding->accepted);
    view_text(view, "module", finding->function.module);
    view_text(view, "stage", finding->function.stage);
    const Text name = finding->display.length ? finding->display : finding->function.symbol;
    view_text(view, "function", page_short_name(page, name));
    where_describe(view, finding->source_file, finding->source_line);
    describe_links(page, view, finding);
}
