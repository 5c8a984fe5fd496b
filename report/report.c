/* report.c: the order of work. Modules and cases are jobs for threads, and each holds one page in
 * memory at a time. */
#include "report/report.h"

#include "report/pages/pages.h"
#include "report/verdict_formats.h"

typedef struct {
    const Site *site;
    const Progress *progress;
    size_t count;
} Writing;

static bool write_part(void *context, size_t job, Error *error) {
    const Site *site = ((const Writing *)context)->site;
    const Comparison *comparison = site->comparison;
    if (job < comparison->modules.count)
        return !site->module_has_page[job] ||
               module_pages_write(site, &comparison->modules.items[job], error);
    job -= comparison->modules.count;
    return !site->run_has_page[job] || case_page_write(site, &comparison->runs.items[job], error);
}

static bool tell_progress(void *context, size_t job, Error *error) {
    (void)error;
    const Writing *writing = context;
    const Comparison *comparison = writing->site->comparison;
    progress_update(writing->progress, "writing pages", job + 1, writing->count,
                    job < comparison->modules.count ? comparison->modules.items[job].module
                                                    : TEXT("cases"));
    return true;
}

static bool write_json(const Site *site, Error *error) {
    SCOPED(buffer_release) Buffer json = {0};
    verdict_write(site->verdict, VERDICT_JSON, (VerdictStyle){0}, &json);
    return site_write_buffer(site, TEXT(PAGE_JSON), &json, error);
}

static void choose_comparison(Site *site, const Comparison *comparison) {
    site->comparison = comparison;
    site->cleanup = comparison->after->settings.cleanup;
}

/* The index comes last, so that it never links to pages that a failure has left out. */
static bool write_site(Site site, const Verdict *verdict, const ReportOptions *options,
                       Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    site.verdict = verdict;
    choose_comparison(&site, &verdict->comparison);
    Writing writing = {&site, options->progress,
                       (size_t)site.comparison->modules.count + site.comparison->runs.count};
    const Jobs jobs = {&writing, writing.count, options->threads, 0, write_part, tell_progress};
    const bool written = site_plan(&arena, &site, error) && assets_write(&site, error) &&
                         workers_run(&jobs, error) && absent_pages_write(&site, error) &&
                         history_page_write(&site, error) && write_json(&site, error) &&
                         functions_json_write(&site, error) && index_page_write(&site, error);
    arena_release(&arena);
    return written;
}

/* Fills what does not depend on the commit. */
static bool start_site(Arena *arena, Store *store, const ReportOptions *options, Site *site,
                       Error *error) {
    Templates *templates = ARENA_NEW(arena, Templates);
    *site = (Site){.templates = templates, .store = store, .only_changed = options->only_changed};
    if (!templates)
        return error_memory(error);
    return templates_load(arena, options->templates, templates, error) &&
           (!store || (site->output = output_open(options->folder, error)));
}

bool report_write(Store *store, const Verdict *verdict, const ReportOptions *options,
                  Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Site site;
    const bool written = start_site(&arena, store, options, &site, error) &&
                         write_site(site, verdict, options, error) &&
                         output_finish(site.output, error);
    output_close(site.output);
    arena_release(&arena);
    return written;
}

static bool write_night(Page *nights, View *row, const Verdict *verdict,
                        const ReportOptions *options, StoredCommit *commit, Error *error) {
    Site site = *nights->site;
    SCOPED(buffer_release) Buffer folder = {0};
    page_folder_of_commit(verdict->commit, &folder);
    buffer_add_byte(&folder, '/');
    site.folder = buffer_finish(&folder, &nights->arena);
    if (nights->arena.failed)
        return error_memory(error);
    if (!store_find_commit(site.store, &nights->arena, verdict->commit, commit, error))
        return false;
    commit_describe(nights, row, commit);
    severities_describe(row, verdict->counts);
    view_format(row, "link", "%s" PAGE_INDEX, site.folder.bytes);
    view_text(row, "sentence", arena_copy_text(&nights->arena, verdict->sentence));
    view_string(row, "mood", verdict_mood(verdict));
    return write_site(site, verdict, options, error);
}

static bool write_nights(Site *site, const ReportRange *range, const ReportOptions *options,
                         Error *error) {
    Page page;
    page_start_at(&page, site, TEXT(PAGE_INDEX), TEXT("Nights"));
    site->chain = (CommitList){ARENA_ARRAY(&page.arena, StoredCommit, range->count), range->count};
    View **rows = ARENA_ARRAY(&page.arena, View *, range->count);
    bool written = !page.arena.failed || error_memory(error);
    for (uint32_t night = range->count; written && night-- > 0;)
        rows[night] = view_item(page.view, "nights");
    for (uint32_t night = 0; written && night < range->count; night++) {
        SCOPED(arena_release) Arena arena = {0};
        const Verdict *verdict = range->judge(range->context, &arena, night, error);
        written = verdict && write_night(&page, rows[night], verdict, options,
                                         &site->chain.items[night], error);
        arena_release(&arena);
    }
    written = written && assets_write(site, error) && history_describe(&page, false, error);
    return page_finish(&page, written, "nights.html", error);
}

bool report_write_range(Store *store, const ReportRange *range, const ReportOptions *options,
                        Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Site site;
    const bool written = start_site(&arena, store, options, &site, error) &&
                         write_nights(&site, range, options, error) &&
                         output_finish(site.output, error);
    output_close(site.output);
    arena_release(&arena);
    return written;
}

bool report_diff_page(const Comparison *comparison, Buffer *out, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Site site;
    bool added = start_site(&arena, NULL, &(ReportOptions){0}, &site, error);
    choose_comparison(&site, comparison);
    added = added && site_plan(&arena, &site, error) && standalone_page_add(&site, out, error);
    arena_release(&arena);
    return added;
}
