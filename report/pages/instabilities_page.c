/* instabilities_page.c: the notes on unstable types that a module had when irlens first saw it. */
#include "engine/compare/rule_list.h"
#include "report/pages/pages.h"
#include "report/panes/findings.h"

bool finding_is_existing_instability(const Finding *finding) {
    return rule_named(finding->rule) == RULE_EXISTING_INSTABILITY;
}

bool instabilities_page_write(const Site *site, Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(sources_release) Sources sources = {.site = site};
    page_start(&page, site, TEXT(PAGE_INSTABILITIES), TEXT("Unstable types"));
    const FindingList *findings = &site->verdict->findings;
    for (uint32_t i = 0; i < findings->count; i++) {
        if (!finding_is_existing_instability(&findings->items[i]))
            continue;
        View *view = view_item(page.view, "findings");
        finding_describe(&page, view, &findings->items[i]);
        if (!finding_quote_source(view, &findings->items[i], &sources, error))
            return false;
    }
    return !view_find(page.view, TEXT("findings")) ||
           page_write(&page, "instabilities.html", error);
}
