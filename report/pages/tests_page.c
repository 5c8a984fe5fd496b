/* tests_page.c: every test and case of the commit, with those that grew most at the top. */
#include "report/pages/pages.h"

typedef struct {
    const RunPair *run;
    bool has_findings;
    double growth;
} RankedRun;

static int compare_runs(const void *left, const void *right) {
    const RankedRun *a = left, *b = right;
    if (a->has_findings != b->has_findings)
        return b->has_findings - a->has_findings;
    if (a->growth != b->growth)
        return a->growth < b->growth ? 1 : -1;
    return (a->run > b->run) - (a->run < b->run);
}

uint32_t tests_describe(Page *page, uint32_t most) {
    const Site *site = page->site;
    VECTOR(RankedRun) ranked = {0};
    for (uint32_t i = 0; i < site->comparison->runs.count; i++) {
        const RunPair *run = &site->comparison->runs.items[i];
        if (!run->after)
            continue;
        const Change time = change_of_time(run);
        const double growth =
            time.before && time.after ? (double)time.after / (double)time.before : 1;
        VECTOR_PUSH(&page->arena, &ranked,
                    (RankedRun){run, site->run_findings[i].count > 0, growth});
    }
    VECTOR_SORT(&ranked, compare_runs);
    for (uint32_t i = 0; i < LESSER(ranked.count, most); i++)
        case_describe(page, ranked.items[i].run);
    return ranked.count;
}

bool tests_page_write(const Site *site, Error *error) {
    if (site->verdict->coverage.cases == 0)
        return true;
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_TESTS), TEXT("Tests"));
    tests_describe(&page, UINT32_MAX);
    return page_write(&page, "tests.html", error);
}
