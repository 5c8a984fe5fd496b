/* report.c: the order of work. Modules and cases are jobs for threads, and each holds one page in
 * memory at a time. */
#include "report/report.h"

#include "report/pages/pages.h"
#include "report/verdict_formats.h"

/* The jobs are first the modules, then the runs, and then the timelines. */
typedef struct {
    const Site *site;
    const Progress *progress;
    size_t count;
} Writing;

static bool write_job(void *context, size_t job, Error *error) {
    const Writing *writing = context;
    const Site *site = writing->site;
    const Comparison *comparison = site->comparison;
    if (job < comparison->modules.count) {
        if (!site->module_has_page[job])
            return true;
        return module_pages_write(site, &comparison->modules.items[job], error);
    }
    const size_t run = job - comparison->modules.count;
    if (run >= comparison->runs.count)
        return timeline_page_write(site, &site->timelines.items[run - comparison->runs.count],
                                   error);
    if (!site->run_has_page[run])
        return true;
    return case_page_write(site, &comparison->runs.items[run], error);
}

static bool tell_progress(void *context, size_t job, Error *error) {
    (void)error;
    const Writing *writing = context;
    const Comparison *comparison = writing->site->comparison;
    Text item = TEXT("cases");
    if (job < comparison->modules.count)
        item = comparison->modules.items[job].module;
    progress_update(writing->progress, "writing pages", job + 1, writing->count, item);
    return true;
}

static bool write_json(const Site *site, Error *error) {
    SCOPED(buffer_release) Buffer json = {0};
    verdict_write(site->verdict, VERDICT_JSON, (VerdictStyle){0}, &json);
    return site_write(site, TEXT(PAGE_JSON), buffer_text(&json), error);
}

static bool write_modules_and_cases(const Site *site, const ReportOptions *options, Error *error) {
    const Comparison *comparison = site->comparison;
    Writing writing = {.site = site,
                       .progress = options->progress,
                       .count = (size_t)comparison->modules.count + comparison->runs.count +
                                site->timelines.count};
    const Jobs jobs = {.context = &writing,
                       .count = writing.count,
                       .threads = options->threads,
                       .produce = write_job,
                       .consume = tell_progress};
    return workers_run(&jobs, error);
}

/* `site` has only what does not depend on the commit. */
static bool write_site(Site site, const Verdict *verdict, const ReportOptions *options,
                       Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    site.verdict = verdict;
    site.comparison = &verdict->comparison;
    site.cleanup = verdict->cleanup;
    if (!site_plan(&arena, &site, error))
        return false;
    if (!assets_write(&site, error))
        return false;
    if (!write_modules_and_cases(&site, options, error))
        return false;
    if (!absent_pages_write(&site, error))
        return false;
    if (!history_page_write(&site, error))
        return false;
    if (!tests_page_write(&site, error))
        return false;
    if (!edits_page_write(&site, error))
        return false;
    if (!instabilities_page_write(&site, error))
        return false;
    if (!upgrade_page_write(&site, error))
        return false;
    if (!write_json(&site, error))
        return false;
    if (!functions_json_write(&site, error))
        return false;
    return index_page_write(&site, error);
}

/* What all sites of one report share. */
typedef struct {
    Arena arena;
    Templates templates;
    Destination output;
    Site site; /* with only what does not depend on the commit */
} Report;

static void report_release(Report *report) {
    destination_release(&report->output);
    arena_release(&report->arena);
}

static bool report_open(Report *report, Store *store, const ReportOptions *options, Error *error) {
    report->site = (Site){.templates = &report->templates,
                          .store = store,
                          .output = &report->output,
                          .extent = options->extent,
                          .threads = options->threads};
    if (!templates_load(&report->arena, options->templates, &report->templates, error))
        return false;
    if (!output_start(&report->output, &options->overwriting, options->folder, error))
        return false;
    return destination_open(&report->output, error);
}

bool report_check_folder(const ReportOptions *options, Error *error) {
    SCOPED(destination_release) Destination output = {0};
    if (!output_start(&output, &options->overwriting, options->folder, error))
        return false;
    return output_check(&output, error);
}

bool report_write(Store *store, const Verdict *verdict, const ReportOptions *options,
                  Error *error) {
    SCOPED(report_release) Report report = {0};
    if (!report_open(&report, store, options, error))
        return false;
    if (!write_site(report.site, verdict, options, error))
        return false;
    return output_finish(&report.output, error);
}

/* Writes one commit's site, and fills `commit` and its row on the index of the range. */
static bool write_night(Page *nights, View *row, const Verdict *verdict,
                        const ReportOptions *options, StoredCommit *commit, Error *error) {
    Site site = *nights->site;
    SCOPED(buffer_release) Buffer folder = {0};
    page_folder_of_commit(verdict->commit, &folder);
    buffer_add_byte(&folder, '/');
    site.folder = buffer_finish(&folder, &nights->arena);
    if (!store_find_commit(site.store, &nights->arena, verdict->commit, commit, error))
        return false;
    commit_describe(nights, row, commit);
    severities_describe(row, verdict->counts);
    view_quoting(row, "sentence", verdict->sentence);
    view_string(row, "mood", verdict_mood(verdict));
    return write_site(site, verdict, options, error);
}

static bool write_nights(Site *site, const ReportRange *range, const ReportOptions *options,
                         Error *error) {
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_INDEX), TEXT("Nights"));
    StoredCommit *commits = ARENA_ARRAY(&page.arena, StoredCommit, range->count);
    site->chain = (CommitList){.items = commits, .count = range->count};
    Interner *names = ARENA_NEW(&page.arena, Interner);
    for (uint32_t night = 0; night < range->count; night++)
        interner_add(&page.arena, names, range->commits[night].name);
    site->nights = names;
    /* Commits are judged from the oldest, but listed from the newest. */
    View **rows = ARENA_ARRAY(&page.arena, View *, range->count);
    for (uint32_t night = range->count; night-- > 0;)
        rows[night] = view_item(page.view, "nights");
    for (uint32_t night = 0; night < range->count; night++) {
        SCOPED(arena_release) Arena arena = {0};
        const Verdict *verdict = range->judge(range->context, &arena, night, error);
        if (!verdict)
            return false;
        if (!write_night(&page, rows[night], verdict, options, &commits[night], error))
            return false;
    }
    if (!assets_write(site, error))
        return false;
    if (!history_describe(&page, false, error))
        return false;
    return page_write(&page, "nights.html", error);
}

bool report_write_range(Store *store, const ReportRange *range, const ReportOptions *options,
                        Error *error) {
    SCOPED(report_release) Report report = {0};
    if (!report_open(&report, store, options, error))
        return false;
    if (!write_nights(&report.site, range, options, error))
        return false;
    return output_finish(&report.output, error);
}

bool report_diff_page(const Comparison *comparison, Buffer *out, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Templates templates;
    if (!templates_load(&arena, NULL, &templates, error))
        return false;
    Site site = {.templates = &templates};
    site.comparison = comparison;
    site.cleanup = comparison->after->settings.cleanup;
    if (!site_plan_entries(&arena, &site, error))
        return false;
    return standalone_page_add(&site, out, error);
}
