/* diff_rows.c: a row holds a <code> for each side that has a line. Runs of rows far from any change
 * go into a closed <details>. */
#include "report/panes/diff_rows.h"

#include "report/html/deferred_rows.h"
#include "report/sides.h"

enum { CONTEXT_ROWS = 3, FEWEST_COLLAPSED = 4 };

static const char *const row_classes[] = {[ROW_SAME] = "same",
                                          [ROW_CHANGED] = "changed",
                                          [ROW_ADDED] = "added",
                                          [ROW_REMOVED] = "removed"};

typedef struct {
    const DiffRow *rows;
    uint32_t count;
    void (*add_row)(void *context, const DiffRow *row, Buffer *out);
    void *context;
    bool hides_facts; /* a row that differs only in facts goes with the unchanged ones */
    bool is_brief;    /* what would be collapsed is left out */
} RowList;

static bool row_stands_out(const RowList *list, uint32_t index) {
    const DiffRow *row = &list->rows[index];
    return diff_row_stands_out(row) && !(list->hides_facts && row->weight == WEIGHT_FACT);
}

static uint64_t count_rows(const RowList *list, uint32_t start, uint32_t end, Weight weight) {
    uint64_t count = 0;
    for (uint32_t i = start; i < end; i++)
        count += list->rows[i].weight == weight;
    return count;
}

static void add_rows(const RowList *list, uint32_t start, uint32_t end, DeferredRows *deferred) {
    for (uint32_t i = start; i < end; i++) {
        deferred_rows_may_split(deferred);
        list->add_row(list->context, &list->rows[i], deferred->out);
    }
}

/* A hunk, or unchanged rows that are collapsed. */
static void add_group(const RowList *list, uint32_t start, uint32_t end, DeferredRows *deferred) {
    Buffer *out = deferred->out;
    const bool hunk = row_stands_out(list, start);
    const uint64_t facts = count_rows(list, start, end, WEIGHT_FACT);
    if (!hunk && list->is_brief) {
        MARKUP_FORMAT(out, "<div class=\"omitted\">%n unchanged lines</div>",
                      (uint64_t)(end - start));
        return;
    }
    const bool large = end - start > DEFERRED_ELEMENT_ROWS;
    if (large)
        deferred_rows_end_batch(deferred);
    else
        deferred_rows_may_split(deferred);
    if (hunk)
        MARKUP(out, "<div class=\"hunk\">");
    else if (facts)
        MARKUP_FORMAT(
            out,
            "<details class=\"facts\"><summary>%n lines, of which %n differ in facts</summary>",
            (uint64_t)(end - start), facts);
    else
        MARKUP_FORMAT(out, "<details><summary>%n unchanged lines</summary>",
                      (uint64_t)(end - start));
    if (large) {
        add_rows(list, start, end, deferred);
        deferred_rows_end_batch(deferred);
    } else {
        for (uint32_t i = start; i < end; i++)
            list->add_row(list->context, &list->rows[i], out);
    }
    buffer_add_string(out, hunk ? "</div>" : "</details>");
}

static void add_all_rows(const RowList *list, Buffer *out) {
    DeferredRows deferred = {.out = out, .row_count = list->is_brief ? 0 : list->count};
    for (uint32_t start = 0, end = 0; start < list->count; start = end) {
        const bool stands_out = row_stands_out(list, start);
        while (end < list->count && row_stands_out(list, end) == stands_out)
            end++;
        /* Context stays in sight around a hunk, and so does the very first row. */
        const uint32_t lead = start ? CONTEXT_ROWS : 1;
        const uint32_t tail = end < list->count ? CONTEXT_ROWS : 0;
        if (stands_out) {
            add_group(list, start, end, &deferred);
        } else if (end - start < lead + tail + FEWEST_COLLAPSED) {
            add_rows(list, start, end, &deferred);
        } else {
            add_rows(list, start, start + lead, &deferred);
            add_group(list, start + lead, end - tail, &deferred);
            add_rows(list, end - tail, end, &deferred);
        }
    }
    deferred_rows_end_batch(&deferred);
}

typedef struct {
    const Subject *subjects;
    CodeWriter writers[SIDE_COUNT];
    const char *prefix; /* of ids; NULL for none */
    BlockId next_block; /* the first that has no anchor yet */
} CodeRows;

static void code_rows_release(CodeRows *rows) {
    code_release(&rows->writers[SIDE_BEFORE]);
    code_release(&rows->writers[SIDE_AFTER]);
}

/* The source line in the function itself: for inlined code, that of the call. 0 if unknown. */
static uint32_t own_line(const Listing *listing, StatementId statement) {
    if (statement == NO_STATEMENT)
        return 0;
    uint32_t line = 0;
    for (uint32_t place = listing->statements[statement].place; place != NO_PLACE;
         place = code_outer_place(listing, place))
        line = listing->places[place].line;
    return line;
}

static StatementId statement_at(const Subject *subject, uint32_t line) {
    if (line == NO_LINE || subject->listing.lines[line].kind != LINE_STATEMENT)
        return NO_STATEMENT;
    return subject->listing.lines[line].statement;
}

static Text fact_at(const Subject *subject, StatementId statement) {
    if (statement >= subject->annotations.statement_count)
        return TEXT("");
    return subject->annotations.statements[statement].text;
}

static const char *const side_classes[SIDE_COUNT] = {[SIDE_BEFORE] = "was", [SIDE_AFTER] = "is"};

static void add_code_side(CodeRows *rows, Side side, uint32_t line, bool tell_fact, Buffer *out) {
    const Subject *subject = &rows->subjects[side];
    const StatementId statement = statement_at(subject, line);
    MARKUP_FORMAT(out, "<code class=\"%s\"", side_classes[side]);
    const uint32_t source_line = own_line(&subject->listing, statement);
    if (source_line)
        MARKUP_FORMAT(out, " data-l=\"%u\"", source_line);
    MARKUP(out, ">");
    if (subject->observed && statement != NO_STATEMENT) {
        MARKUP(out, "<span class=\"n\">×");
        spell_brief(out, subject->observed->block_counts[subject->listing.lines[line].block]);
        MARKUP(out, "</span>");
    }
    code_add_line(&rows->writers[side], line, out);
    if (tell_fact) {
        const Text fact = fact_at(subject, statement);
        MARKUP_FORMAT(out, " <ins>inferred: %t</ins>", fact.length ? fact : TEXT("any"));
    }
    MARKUP(out, "</code>");
}

static void add_block_anchors(CodeRows *rows, BlockId last, Buffer *out) {
    for (; rows->next_block <= last; rows->next_block++)
        MARKUP_FORMAT(out, "<hr id=\"%sb%u\">", rows->prefix, rows->next_block);
}

static void add_code_row(void *context, const DiffRow *row, Buffer *out) {
    CodeRows *rows = context;
    const Subject *before = &rows->subjects[SIDE_BEFORE], *after = &rows->subjects[SIDE_AFTER];
    if (rows->prefix && row->after != NO_LINE && after->listing.lines[row->after].block != NO_BLOCK)
        add_block_anchors(rows, after->listing.lines[row->after].block, out);
    const StatementId was = statement_at(before, row->before), is = statement_at(after, row->after);
    const bool tell_fact = was != NO_STATEMENT && is != NO_STATEMENT &&
                           !text_equal(fact_at(before, was), fact_at(after, is));
    MARKUP_FORMAT(out, "<p class=\"%s%s%s\"", row_classes[row->kind], row->moved ? " shifted" : "",
                  row->weight == WEIGHT_FACT ? " facts" : "");
    if (is != NO_STATEMENT && rows->prefix)
        MARKUP_FORMAT(out, " id=\"%ss%u\"", rows->prefix, is);
    MARKUP(out, ">");
    /* Metadata only distracts, except on a line where it may be what changed. */
    const bool statement_on_one_side = (was == NO_STATEMENT) != (is == NO_STATEMENT);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        rows->writers[side].omits_metadata = row->kind == ROW_SAME || statement_on_one_side;
        if (side_line(row, side) != NO_LINE)
            add_code_side(rows, side, side_line(row, side), tell_fact, out);
    }
    MARKUP(out, "\n");
}

/* A line that differs is shown whatever the cleanup options say. */
static bool is_shown(const CodeRows *rows, const DiffRow *row) {
    if (row->weight != WEIGHT_NONE)
        return true;
    const Side side = side_of_row(row);
    return printer_shows_line(&rows->writers[side].printer, side_line(row, side));
}

/* A value's or a label's name in the file; any other word's spelling. */
static Text original_name(const Printer *printer, uint32_t index) {
    const Word *word = &printer->listing->words[index];
    const bool value_or_label = word->word_class == WORD_VALUE || word->word_class == WORD_LABEL;
    if (word->local && value_or_label && word->original.length)
        return word->original;
    return printer->spellings[index];
}

/* Gives values and labels the names that the function's page and graph show. On the before side a
 * word takes its partner's name, or else keeps its own, with a prime if that is taken. */
static void restore_names(Arena *arena, Printer *before, Printer *after) {
    Interner partners = {0}; /* a local word has the same text as its partner */
    Interner taken = {0};
    Text *by_partner = ARENA_ARRAY(arena, Text, after->listing->word_count);
    Text *new_names = ARENA_ARRAY(arena, Text, after->listing->word_count);
    for (uint32_t i = 0; i < after->listing->word_count; i++) {
        const Word *word = &after->listing->words[i];
        new_names[i] = original_name(after, i);
        if (!word->local)
            continue;
        by_partner[interner_add(arena, &partners, word->text)] = new_names[i];
        interner_add(arena, &taken, new_names[i]);
    }
    Text *old_names = ARENA_ARRAY(arena, Text, before->listing->word_count);
    for (uint32_t i = 0; i < before->listing->word_count; i++) {
        const Word *word = &before->listing->words[i];
        old_names[i] = original_name(before, i);
        if (!word->local)
            continue;
        const uint32_t partner = interner_find(&partners, word->text);
        if (partner != TABLE_NONE)
            old_names[i] = by_partner[partner];
        else if (interner_find(&taken, old_names[i]) != TABLE_NONE)
            old_names[i] = arena_format(arena, "%.*s'", TEXT_FORMAT(old_names[i]));
    }
    before->spellings = old_names;
    after->spellings = new_names;
}

static RowList start_code_rows(Page *page, const ListingDiff *diff, CodeRows *rows) {
    CodeWriter *before = &rows->writers[SIDE_BEFORE], *after = &rows->writers[SIDE_AFTER];
    code_start(before, page, &rows->subjects[SIDE_BEFORE], CODE_DIFFED);
    code_start(after, page, &rows->subjects[SIDE_AFTER], CODE_DIFFED);
    restore_names(&page->arena, &before->printer, &after->printer);
    before->marked = diff->before.marked;
    after->marked = diff->after.marked;
    DiffRow *shown = ARENA_ARRAY(&page->arena, DiffRow, diff->row_count);
    RowList list = {.rows = shown, .add_row = add_code_row, .context = rows};
    for (uint32_t i = 0; i < diff->row_count; i++)
        if (is_shown(rows, &diff->rows[i]))
            shown[list.count++] = diff->rows[i];
    return list;
}

uint64_t diff_rows_of_code(Page *page, const ListingDiff *diff, const Subject subjects[SIDE_COUNT],
                           const char *prefix, Buffer *out) {
    SCOPED(code_rows_release) CodeRows rows = {.subjects = subjects, .prefix = prefix};
    RowList list = start_code_rows(page, diff, &rows);
    list.hides_facts = count_rows(&list, 0, list.count, WEIGHT_CODE) > 0;
    add_all_rows(&list, out);
    /* The graph links to every block, also to the last ones if they have no row. */
    if (diff->after.listing.block_count)
        add_block_anchors(&rows, diff->after.listing.block_count - 1, out);
    return list.hides_facts ? count_rows(&list, 0, list.count, WEIGHT_FACT) : 0;
}

void diff_rows_in_brief(Page *page, const ListingDiff *diff, const Subject subjects[SIDE_COUNT],
                        Buffer *out) {
    enum { MOST_CHANGED_ROWS = 120 };
    SCOPED(code_rows_release) CodeRows rows = {.subjects = subjects};
    RowList list = start_code_rows(page, diff, &rows);
    const uint32_t count = list.count;
    list.is_brief = true;
    list.count = 0;
    for (uint32_t changed = 0; list.count < count && changed < MOST_CHANGED_ROWS; list.count++)
        changed += row_stands_out(&list, list.count);
    add_all_rows(&list, out);
    if (list.count < count)
        MARKUP_FORMAT(out, "<div class=\"omitted\">%n more lines are left out</div>",
                      (uint64_t)(count - list.count));
}

typedef struct {
    const SourceRange *ranges;
    const uint8_t *states; /* of the lines after, to be told; or NULL */
} SourceRows;

static void add_source_row(void *context, const DiffRow *row, Buffer *out) {
    static const char *const marks[] = {[LINE_KEPT] = "",
                                        [LINE_WITHOUT_CODE] = "",
                                        [LINE_NOT_RUN] = "<span class=\"n not-run\">not run</span>",
                                        [LINE_RUN] = "<span class=\"n run\">run</span>"};
    const SourceRows *rows = context;
    const Side side = side_of_row(row);
    const uint32_t line = rows->ranges[side].first + side_line(row, side);
    MARKUP_FORMAT(out, "<p class=\"%s\"><code class=\"%s\" data-l=\"%u\">", row_classes[row->kind],
                  side_classes[side], line);
    if (rows->states && side == SIDE_AFTER)
        buffer_add_string(out, marks[rows->states[line - 1]]);
    source_highlight(rows->ranges[side].text, line, out);
    MARKUP(out, "</code>\n");
}

void diff_rows_of_source(Page *page, const SourceRange ranges[SIDE_COUNT], Buffer *out) {
    const Text *lines[SIDE_COUNT];
    uint32_t counts[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        lines[side] = ranges[side].text->lines + ranges[side].first - 1;
        counts[side] = ranges[side].last - ranges[side].first + 1;
    }
    DiffRow *rows;
    const uint32_t count = source_lines_align(&page->arena, lines, counts, &rows);
    if (count > LESSER(counts[SIDE_BEFORE], counts[SIDE_AFTER]))
        add_all_rows(
            &(RowList){rows, count, add_source_row, .context = &(SourceRows){.ranges = ranges}},
            out);
}

static void add_rows_of_file(const EditedFile *file, uint32_t start, uint32_t end,
                             const uint8_t *states, Buffer *out) {
    const SourceRange ranges[SIDE_COUNT] = {{.text = file->texts[SIDE_BEFORE], .first = 1},
                                            {.text = file->texts[SIDE_AFTER], .first = 1}};
    const RowList list = {.rows = file->rows + start,
                          .count = end - start,
                          .add_row = add_source_row,
                          .context = &(SourceRows){ranges, states},
                          .is_brief = true};
    add_all_rows(&list, out);
}

void diff_rows_of_file(const EditedFile *file, Buffer *out) {
    add_rows_of_file(file, 0, file->row_count, file->states, out);
}

void diff_rows_around_line(const EditedFile *file, uint32_t line, Buffer *out) {
    enum { MOST_ROWS_AROUND = 4 };
    uint32_t at = 0;
    while (file->rows[at].after != line - 1)
        at++;
    uint32_t start = at, end = at + 1;
    while (start > 0 && at - start < MOST_ROWS_AROUND && file->rows[start - 1].kind != ROW_SAME)
        start--;
    while (end < file->row_count && end - at < MOST_ROWS_AROUND && file->rows[end].kind != ROW_SAME)
        end++;
    add_rows_of_file(file, start, end, NULL, out);
}
