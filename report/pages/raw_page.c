/* raw_page.c: a file as the compiler wrote it, with an anchor where each function starts. What
 * follows the last function is mostly debug information and often most of the file, so it is cut.
 */
#include "engine/base/source.h"
#include "engine/store/read.h"
#include "report/pages/pages.h"

enum { LINES_AFTER_CODE = 60, LINES_WITHOUT_CODE = 2000 };

static int compare_numbers(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* The sorted lines at which the items that have pages start, and the last line worth showing. */
static bool find_lines(Page *page, const ModulePair *module, const FileSummary *file,
                       HandleVector *starts, uint32_t *last_line, Error *error) {
    ItemRef last = {0};
    for (uint32_t i = 0; i < module->pair_count; i++) {
        const SiteEntry *entry = &page->site->entries[module->first_pair + i];
        if (entry->pair->after.file != file || !entry_has_page(entry))
            continue;
        VECTOR_PUSH(&page->arena, starts, entry->item.item->raw_line);
        if (!last.item || entry->item.item->raw_line > last.item->raw_line)
            last = entry->item;
    }
    VECTOR_SORT(starts, compare_numbers);
    if (!last.item)
        return true;
    Listing listing;
    if (!snapshot_listing(page->site->comparison->after, &page->arena, last, &listing, error))
        return false;
    *last_line = last.item->raw_line;
    for (StatementId i = 0; i < listing.statement_count; i++)
        *last_line = GREATER(*last_line, listing.statements[i].raw_line);
    *last_line += LINES_AFTER_CODE;
    return true;
}

/* Takes the lines before `end` off the text. */
static Text take_lines(Text *rest, uint32_t *line, uint32_t end) {
    const Text start = *rest;
    for (Text ignored; *line < end && text_split(rest, '\n', &ignored);)
        ++*line;
    return text_slice(start, 0, start.length - rest->length);
}

static void describe_text(Page *page, Text text, const HandleVector *starts, uint32_t last_line) {
    SCOPED(buffer_release) Buffer out = {0};
    uint32_t line = 1;
    MARKUP(&out, "<pre>\n");
    for (uint32_t i = 0; i < starts->count; i++) {
        if (i && starts->items[i] == starts->items[i - 1])
            continue;
        markup_content(&out, take_lines(&text, &line, starts->items[i]));
        MARKUP_FORMAT(&out, "</pre><pre id=\"r%u\" data-l=\"%u\">\n", starts->items[i],
                      starts->items[i]);
    }
    markup_content(&out, take_lines(&text, &line, last_line + 1));
    MARKUP(&out, "</pre>");
    view_take_markup(page->view, "text", &out);
    const uint32_t shown = line;
    take_lines(&text, &line, UINT32_MAX);
    if (line > shown)
        view_count(page->view, "left_out", line - shown, "line");
}

static bool describe_file(Page *page, const ModulePair *module, const FileSummary *file,
                          Error *error) {
    HandleVector starts = {0};
    uint32_t last_line = LINES_WITHOUT_CODE;
    Text content;
    if (!find_lines(page, module, file, &starts, &last_line, error))
        return false;
    if (!store_load_content(page->site->store, &page->arena, file->content, &content, error))
        return false;
    Source source;
    Error ignored;
    const bool is_text = source_decode(&page->arena, "", content, &source, &ignored);
    view_text(page->view, "name", file->path);
    view_text(page->view, "module", file->module);
    view_text(page->view, "stage", file->stage.name);
    view_text(page->view, "module_link", page_link_to_file_module(page, file));
    view_text(page->view, "problem", file->problem);
    view_flag(page->view, "binary", !is_text);
    describe_text(page, is_text ? source.text : TEXT(""), &starts, last_line);
    return true;
}

bool raw_page_write(const Site *site, const ModulePair *module, const FileSummary *file,
                    Error *error) {
    SCOPED(page_release) Page page = {0};
    SCOPED(buffer_release) Buffer path = {0};
    page_of_raw_text(file->path, &path);
    page_start(&page, site, buffer_text(&path), file->path);
    if (!describe_file(&page, module, file, error))
        return false;
    return page_write(&page, "raw.html", error);
}
