/* edits_page.c: the commit's source diff, with each edited line marked as run or not. */
#include "report/pages/pages.h"
#include "report/panes/diff_rows.h"

static uint32_t count_lines(const EditedFile *file, LineState state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < file->texts[SIDE_AFTER]->line_count; i++)
        count += file->states[i] == state;
    return count;
}

void edits_describe_runs(Page *page) {
    const NamedEdits *edits = &page->site->edited_files;
    uint32_t run = 0, not_run = 0;
    for (uint32_t i = 0; i < edits->count; i++) {
        run += count_lines(edits->items[i].file, LINE_RUN);
        not_run += count_lines(edits->items[i].file, LINE_NOT_RUN);
    }
    if (run + not_run == 0)
        return;
    view_number(page->view, "lines_run", run);
    view_count(page->view, "lines_with_code", run + not_run, "edited line");
    view_string(page->view, "lines_mood", not_run ? "gap" : "");
}

static void describe_file(Page *page, const NamedEdit *edit) {
    View *view = view_item(page->view, "files");
    view_text(view, "name", edit->name);
    view_flag(view, "is_new", edit->file->texts[SIDE_BEFORE]->line_count == 0);
    const uint32_t not_run = count_lines(edit->file, LINE_NOT_RUN);
    if (not_run)
        view_count(view, "not_run", not_run, "line");
    SCOPED(buffer_release) Buffer rows = {0};
    diff_rows_of_file(edit->file, &rows);
    view_take_markup(view, "rows", &rows);
}

static int compare_names(const void *left, const void *right) {
    return text_compare(((const NamedEdit *)left)->name, ((const NamedEdit *)right)->name);
}

bool edits_page_write(const Site *site, Error *error) {
    if (!site_has_edits(site))
        return true;
    SCOPED(page_release) Page page = {0};
    page_start(&page, site, TEXT(PAGE_EDITS), TEXT("Source diff"));
    NamedEdits sorted = {0};
    for (uint32_t i = 0; i < site->edited_files.count; i++)
        VECTOR_PUSH(&page.arena, &sorted, site->edited_files.items[i]);
    VECTOR_SORT(&sorted, compare_names);
    for (uint32_t i = 0; i < sorted.count; i++)
        describe_file(&page, &sorted.items[i]);
    edits_describe_runs(&page);
    return page_write(&page, "edits.html", error);
}
