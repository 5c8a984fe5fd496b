/* source_pane.c: only lines that matter are copied into a page; the whole file has its own. */
#include "report/panes/source_pane.h"

#include "engine/base/files.h"
#include "report/html/deferred_rows.h"

/* Between two lines that matter, up to this many others are shown; more become a rule. */
enum { OWN_GAP = 60, INLINED_GAP = 4 };
enum { CLOSING_LINES = 4, MOST_LOOSE_REMARKS = 200 };
#define NO_FILE UINT32_MAX

static bool is_same_file(const SourcePane *pane, uint32_t number, PaneFile file) {
    const PaneFile *known = &pane->files.items[number];
    if (text_equal(known->name, file.name))
        return true;
    if (file.text)
        return known->text == file.text;
    /* Without its text, only the base name tells that it is the function's own file. */
    return number == 0 && text_equal(path_base_name(file.name), path_base_name(known->name));
}

/* Adds the file if it is new. *number is NO_FILE if it cannot be shown. */
static bool find_file(SourcePane *pane, const Subject *subject, Text name, uint32_t *number,
                      Error *error) {
    PaneFile file = {.name = name};
    if (!sources_find(pane->sources, subject->side, subject->item.file, name, &file.text, error))
        return false;
    for (uint32_t i = 0; i < pane->files.count; i++) {
        if (is_same_file(pane, i, file)) {
            *number = i;
            return true;
        }
    }
    /* The first file is the function's own, whose line numbers show even without its text. */
    if (!file.text && pane->files.count > 0) {
        *number = NO_FILE;
        return true;
    }
    *number = pane->files.count;
    VECTOR_PUSH(&pane->page->arena, &pane->files, file);
    return true;
}

static uint64_t line_number(uint32_t file, uint32_t line) { return (uint64_t)file << 32 | line; }

/* False if there is no such line. */
static bool show_line(SourcePane *pane, uint32_t file, uint32_t line) {
    if (file == NO_FILE || line == 0)
        return false;
    const SourceText *text = pane->files.items[file].text;
    if (!text || line > text->line_count)
        return false;
    VECTOR_PUSH(&pane->page->arena, &pane->lines, line_number(file, line));
    return true;
}

static bool closes_scope(Text line) { return text_starts_with(line, "}") || text_is(line, "end"); }

uint32_t source_closing_line(const SourceText *text, uint32_t last_line) {
    if (last_line == 0)
        return 0;
    const uint32_t limit = LESSER(last_line + CLOSING_LINES, text->line_count);
    for (uint32_t line = last_line; line <= limit; line++) {
        const Text content = text->lines[line - 1];
        if (closes_scope(content)) /* without indentation, so it closes the function */
            return line;
        if (line > last_line && !closes_scope(text_trim(content)))
            return line - 1;
    }
    return last_line;
}

static void warm_line(SourcePane *pane, uint64_t line, uint8_t heat) {
    const uint32_t known = handle_map_get(&pane->heat, line);
    if (heat && (known == TABLE_NONE || known < heat))
        handle_map_set(&pane->page->arena, &pane->heat, line, heat);
}

/* A line is as hot as the hottest block that has a statement of it. */
static void warm_lines(SourcePane *pane, const Subject *subject, const PlaceInPane *places) {
    const uint8_t *heat = observed_heat(&pane->page->arena, subject->observed);
    for (StatementId i = 0; i < subject->listing.statement_count; i++) {
        const Statement *statement = &subject->listing.statements[i];
        if (statement->place == NO_PLACE || statement->block >= subject->observed->block_count)
            continue;
        const PlaceInPane *place = &places[statement->place];
        warm_line(pane, line_number(0, place->own_line), heat[statement->block]);
        warm_line(pane, line_number(place->file, place->line), heat[statement->block]);
    }
}

bool source_pane_add(SourcePane *pane, const Subject *subject, const PlaceInPane **places,
                     Error *error) {
    const Listing *listing = &subject->listing;
    uint32_t *files = ARENA_ARRAY(&pane->page->arena, uint32_t, listing->scope_count);
    PlaceInPane *found = ARENA_ARRAY(&pane->page->arena, PlaceInPane, listing->place_count);
    for (uint32_t i = 0; i < listing->scope_count; i++) {
        if (!find_file(pane, subject, listing->scopes[i].file, &files[i], error))
            return false;
        show_line(pane, files[i], listing->scopes[i].line);
    }
    uint32_t last_line = 0;
    for (uint32_t i = 0; i < listing->place_count; i++) {
        const Place *place = &listing->places[i];
        const uint32_t file = files[place->scope];
        const bool shown = show_line(pane, file, place->line);
        if (place->inlined_at < i) /* inlined code starts with what is known of its call */
            found[i] = found[place->inlined_at];
        if (file == 0 && place->inlined_at == NO_PLACE) {
            found[i].own_line = place->line;
            last_line = GREATER(last_line, place->line);
        } else if (shown) {
            found[i].file = file;
            found[i].line = place->line;
        }
    }
    if (last_line && pane->files.items[0].text)
        show_line(pane, 0, source_closing_line(pane->files.items[0].text, last_line));
    if (listing->scope_count && !pane->first_line)
        pane->first_line = listing->scopes[0].line;
    if (subject->observed)
        warm_lines(pane, subject, found);
    *places = found;
    return true;
}

static void add_line_key(uint32_t file, uint32_t line, Buffer *out) {
    if (file)
        MARKUP_FORMAT(out, "%u.", file);
    buffer_add_unsigned(out, line);
}

bool source_pane_add_finding(SourcePane *pane, const Subject *subject, const Finding *finding,
                             View *view, Error *error) {
    uint32_t file = NO_FILE;
    if (finding->source_line && !find_file(pane, subject, finding->source_file, &file, error))
        return false;
    SCOPED(buffer_release) Buffer key = {0};
    if (show_line(pane, file, finding->source_line))
        add_line_key(file, finding->source_line, &key);
    view_take_text(view, "line", &key);
    return true;
}

void source_pane_add_attributes(const PlaceInPane *place, Buffer *out) {
    if (place->own_line)
        MARKUP_FORMAT(out, " data-l=\"%u\"", place->own_line);
    if (!place->line)
        return;
    MARKUP(out, " data-i=\"");
    add_line_key(place->file, place->line, out);
    MARKUP(out, "\"");
}

void remark_describe(View *view, const Remark *remark) {
    view_string(view, "kind", remark_kind_names[remark->kind]);
    view_text(view, "pass", remark->pass);
    view_text(view, "message", remark->message);
    where_describe(view, remark->file, remark->line);
    if (remark->count > 1)
        view_number(view, "times", remark->count);
}

/* Of several remarks on one line, the most interesting is shown first. */
static int remark_interest(const Remark *remark) {
    if (text_is(remark->pass, "loop-vectorize"))
        return remark->kind == REMARK_MISSED ? 3 : 4;
    if (text_is(remark->pass, "inline"))
        return 2;
    if (text_starts_with(remark->pass, "loop"))
        return 1;
    return 0;
}

static void add_remarks(Page *page, RemarkList remarks, Buffer *out) {
    View *view = view_new(&page->arena);
    const Remark *first = &remarks.items[0];
    for (uint32_t i = 0; i < remarks.count; i++) {
        remark_describe(view_item(view, "remarks"), &remarks.items[i]);
        if (remark_interest(&remarks.items[i]) > remark_interest(first))
            first = &remarks.items[i];
    }
    remark_describe(view, first);
    if (remarks.count > 1)
        view_number(view, "more", remarks.count - 1);
    template_render(templates_find(page->site->templates, "remarks.html"), view, out);
}

static void add_row(SourcePane *pane, uint32_t file, uint32_t line, RemarkList remarks,
                    bool *placed, Buffer *out) {
    MARKUP(out, "<p id=\"l");
    add_line_key(file, line, out);
    const uint32_t heat = handle_map_get(&pane->heat, line_number(file, line));
    if (heat != TABLE_NONE)
        MARKUP_FORMAT(out, "\" class=\"h%u", heat);
    MARKUP_FORMAT(out, "\" data-l=\"%u\">", line);
    source_highlight(pane->files.items[file].text, line, out);
    MARKUP(out, "\n");
    const RemarkList here = remarks_on_line(remarks, pane->files.items[file].name, line);
    if (!here.count)
        return;
    add_remarks(pane->page, here, out);
    memset(placed + (here.items - remarks.items), true, here.count);
}

static int compare_lines(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Takes the lines of one file, from *next on. */
static void add_file(SourcePane *pane, uint32_t *next, RemarkList remarks, bool *placed) {
    const uint32_t file = (uint32_t)(pane->lines.items[*next] >> 32);
    const SourceText *text = pane->files.items[file].text;
    View *view = view_item(pane->page->view, "sources");
    view_text(view, "name", text->name);
    view_flag(view, "inlined", file > 0);
    view_format(view, "link", "%.*s#l%u", TEXT_FORMAT(page_link(pane->page, text->path)),
                (uint32_t)pane->lines.items[*next]);
    SCOPED(buffer_release) Buffer rows = {0};
    DeferredRows deferred = {.out = &rows, .row_count = pane->lines.count};
    const uint32_t widest_gap = file == 0 ? OWN_GAP : INLINED_GAP;
    uint32_t done = 0; /* the last line that has a row */
    for (; *next < pane->lines.count && pane->lines.items[*next] >> 32 == file; ++*next) {
        const uint32_t line = (uint32_t)pane->lines.items[*next];
        if (done == 0) {
            done = line - 1;
        } else if (line - done > widest_gap) {
            MARKUP(&rows, "<hr>");
            done = line - 1;
        }
        while (done < line) {
            done++;
            deferred_rows_may_split(&deferred);
            add_row(pane, file, done, remarks, placed, &rows);
        }
    }
    deferred_rows_end_batch(&deferred);
    view_take_markup(view, "rows", &rows);
}

void source_pane_finish(SourcePane *pane, RemarkList remarks) {
    View *view = pane->page->view;
    bool *placed = ARENA_ARRAY(&pane->page->arena, bool, remarks.count);
    view_format(view, "first_line", "l%u", pane->first_line);
    VECTOR_SORT(&pane->lines, compare_lines);
    for (uint32_t next = 0; next < pane->lines.count;)
        add_file(pane, &next, remarks, placed);
    uint32_t loose = 0;
    for (uint32_t i = 0; i < remarks.count; i++)
        if (!placed[i] && loose++ < MOST_LOOSE_REMARKS)
            remark_describe(view_item(view, "remarks"), &remarks.items[i]);
    if (loose > MOST_LOOSE_REMARKS)
        view_number(view, "more_remarks", loose - MOST_LOOSE_REMARKS);
}
