/* diff_rows.c: a row holds a <code> for each side that has a line. Runs of rows far from any change
 * go into a closed <details>. */
#include "report/panes/diff_rows.h"

#include "engine/listing/diff_sequence.h"
#include "report/html/deferred_rows.h"

enum { CONTEXT_ROWS = 3, FEWEST_FOLDED = 4 };

static const char *const row_classes[] = {[ROW_SAME] = "same",
                                          [ROW_CHANGED] = "changed",
                                          [ROW_ADDED] = "added",
                                          [ROW_REMOVED] = "removed"};

typedef struct {
    const DiffRow *rows;
    uint32_t count;
    void (*add_row)(void *context, const DiffRow *row, Buffer *out);
    void *context;
} RowList;

static void add_rows(const RowList *list, uint32_t start, uint32_t end, Shelves *shelves) {
    for (uint32_t i = start; i < end; i++) {
        shelves_offer(shelves);
        list->add_row(list->context, &list->rows[i], shelves->out);
    }
}

/* A hunk, or a fold of unchanged rows. */
static void add_group(const RowList *list, uint32_t start, uint32_t end, Shelves *shelves) {
    Buffer *out = shelves->out;
    const bool hunk = diff_row_stands_out(&list->rows[start]), large = end - start > SHELF_ROWS;
    (large ? shelves_close : shelves_offer)(shelves);
    if (hunk)
        MARKUP(out, "<div class=\"hunk\">");
    else
        MARKUP_FORMAT(out, "<details><summary>%n unchanged lines</summary>",
                      (uint64_t)(end - start));
    if (large) {
        add_rows(list, start, end, shelves);
        shelves_close(shelves);
    } else {
        for (uint32_t i = start; i < end; i++)
            list->add_row(list->context, &list->rows[i], out);
    }
    buffer_add_string(out, hunk ? "</div>" : "</details>");
}

static void add_folding(const RowList *list, Buffer *out) {
    Shelves shelves = {out, list->count};
    for (uint32_t start = 0, end; start < list->count; start = end) {
        const bool stands_out = diff_row_stands_out(&list->rows[start]);
        for (end = start; end < list->count && diff_row_stands_out(&list->rows[end]) == stands_out;)
            end++;
        const uint32_t lead = start ? CONTEXT_ROWS : 1, tail = end < list->count ? CONTEXT_ROWS : 0;
        if (stands_out) {
            add_group(list, start, end, &shelves);
        } else if (end - start < lead + tail + FEWEST_FOLDED) {
            add_rows(list, start, end, &shelves);
        } else {
            add_rows(list, start, start + lead, &shelves);
            add_group(list, start + lead, end - tail, &shelves);
            add_rows(list, end - tail, end, &shelves);
        }
    }
    shelves_close(&shelves);
}

typedef struct {
    const Subject *subjects;
    CodeWriter writers[2];
    const char *prefix;
    BlockId next_block; /* the first that has no anchor yet */
} CodeRows;

static uint32_t own_line(const Listing *listing, StatementId statement) {
    uint32_t place = statement == NO_STATEMENT ? NO_PLACE : listing->statements[statement].place;
    while (place != NO_PLACE && listing->places[place].inlined_at < place)
        place = listing->places[place].inlined_at;
    return place == NO_PLACE ? 0 : listing->places[place].line;
}

static StatementId statement_at(const Subject *subject, uint32_t line) {
    return line != NO_LINE && subject->listing.lines[line].kind == LINE_STATEMENT
               ? subject->listing.lines[line].statement
               : NO_STATEMENT;
}

static Text fact_at(const Subject *subject, StatementId statement) {
    const bool known = statement < subject->annotations.statement_count;
    return known ? subject->annotations.statements[statement].text : TEXT("");
}

static void add_code_side(CodeRows *rows, Side side, uint32_t line, bool tell_fact, Buffer *out) {
    const Subject *subject = &rows->subjects[side];
    const StatementId statement = statement_at(subject, line);
    MARKUP_FORMAT(out, "<code class=\"%s\"", side == SIDE_BEFORE ? "was" : "is");
    if (own_line(&subject->listing, statement))
        MARKUP_FORMAT(out, " data-l=\"%u\"", own_line(&subject->listing, statement));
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
    if (row->after != NO_LINE && after->listing.lines[row->after].block != NO_BLOCK)
        add_block_anchors(rows, after->listing.lines[row->after].block, out);
    const StatementId was = statement_at(before, row->before), is = statement_at(after, row->after);
    const bool tell_fact = was != NO_STATEMENT && is != NO_STATEMENT &&
                           !text_equal(fact_at(before, was), fact_at(after, is));
    MARKUP_FORMAT(out, "<p class=\"%s%s\"", row_classes[row->kind], row->moved ? " shifted" : "");
    if (is != NO_STATEMENT)
        MARKUP_FORMAT(out, " id=\"%ss%u\"", rows->prefix, is);
    MARKUP(out, ">");
    /* Metadata only distracts, except on a line where it may be what changed. */
    rows->writers[SIDE_BEFORE].omits_metadata = rows->writers[SIDE_AFTER].omits_metadata =
        row->kind == ROW_SAME || (was == NO_STATEMENT) != (is == NO_STATEMENT);
    if (row->before != NO_LINE)
        add_code_side(rows, SIDE_BEFORE, row->before, tell_fact, out);
    if (row->after != NO_LINE)
        add_code_side(rows, SIDE_AFTER, row->after, tell_fact, out);
    MARKUP(out, "\n");
}

/* A line that differs is shown whatever the cleanup options say. */
static bool is_shown(const CodeRows *rows, const DiffRow *row) {
    const Side side = row->after == NO_LINE ? SIDE_BEFORE : SIDE_AFTER;
    return row->weight != WEIGHT_NONE ||
           printer_shows_line(&rows->writers[side].printer,
                              side == SIDE_AFTER ? row->after : row->before);
}

static bool has_own_name(const Word *word) {
    return word->local && word->original.length &&
           (word->word_class == WORD_VALUE || word->word_class == WORD_LABEL);
}

/* Gives values and labels the names that the function's page and graph show. On the before side a
 * word takes its partner's name, or else keeps its own, with a prime if that is taken. */
static bool restore_names(Arena *arena, Printer *before, Printer *after) {
    Text *spellings[2] = {ARENA_ARRAY(arena, Text, before->listing->word_count),
                          ARENA_ARRAY(arena, Text, after->listing->word_count)};
    Text *by_partner = ARENA_ARRAY(arena, Text, after->listing->word_count);
    Interner partners = {0}, taken = {0};
    for (uint32_t i = 0; i < after->listing->word_count && !arena->failed; i++) {
        const Word *word = &after->listing->words[i];
        spellings[SIDE_AFTER][i] = has_own_name(word) ? word->original : after->spellings[i];
        const uint32_t partner =
            word->local ? interner_add(arena, &partners, word->text) : TABLE_NONE;
        if (partner != TABLE_NONE) {
            by_partner[partner] = spellings[SIDE_AFTER][i];
            interner_add(arena, &taken, by_partner[partner]);
        }
    }
    for (uint32_t i = 0; i < before->listing->word_count && !arena->failed; i++) {
        const Word *word = &before->listing->words[i];
        const uint32_t partner = word->local ? interner_find(&partners, word->text) : TABLE_NONE;
        Text name = has_own_name(word) ? word->original : before->spellings[i];
        if (partner != TABLE_NONE)
            name = by_partner[partner];
        else if (word->local && interner_find(&taken, name) != TABLE_NONE)
            name = arena_format(arena, "%.*s'", TEXT_FORMAT(name));
        spellings[SIDE_BEFORE][i] = name;
    }
    before->spellings = spellings[SIDE_BEFORE];
    after->spellings = spellings[SIDE_AFTER];
    return !arena->failed;
}

void diff_rows_of_code(Page *page, const ListingDiff *diff, const Subject subjects[2],
                       const char *prefix, Buffer *out) {
    CodeRows rows = {subjects, .prefix = prefix};
    DiffRow *shown = ARENA_ARRAY(&page->arena, DiffRow, diff->row_count);
    if (!shown ||
        !code_start(&rows.writers[SIDE_BEFORE], page, &subjects[SIDE_BEFORE], CODE_DIFFED) ||
        !code_start(&rows.writers[SIDE_AFTER], page, &subjects[SIDE_AFTER], CODE_DIFFED) ||
        !restore_names(&page->arena, &rows.writers[SIDE_BEFORE].printer,
                       &rows.writers[SIDE_AFTER].printer))
        return;
    rows.writers[SIDE_BEFORE].marked = diff->before.marked;
    rows.writers[SIDE_AFTER].marked = diff->after.marked;
    RowList list = {shown, 0, add_code_row, &rows};
    for (uint32_t i = 0; i < diff->row_count; i++)
        if (is_shown(&rows, &diff->rows[i]))
            shown[list.count++] = diff->rows[i];
    add_folding(&list, out);
    if (diff->after.listing.block_count)
        add_block_anchors(&rows, diff->after.listing.block_count - 1, out);
    code_release(&rows.writers[SIDE_BEFORE]);
    code_release(&rows.writers[SIDE_AFTER]);
}

static void add_source_row(void *context, const DiffRow *row, Buffer *out) {
    const SourceRange *ranges = context;
    const Side side = row->after == NO_LINE ? SIDE_BEFORE : SIDE_AFTER;
    const uint32_t line = ranges[side].first + (side == SIDE_AFTER ? row->after : row->before);
    MARKUP_FORMAT(out, "<p class=\"%s\"><code class=\"%s\" data-l=\"%u\">", row_classes[row->kind],
                  side == SIDE_BEFORE ? "was" : "is", line);
    source_highlight(ranges[side].text, line, out);
    MARKUP(out, "</code>\n");
}

static Sequence hash_lines(Arena *arena, const SourceRange *range) {
    const uint32_t count = range->last - range->first + 1;
    uint64_t *keys = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = hash_of(range->text->lines[range->first - 1 + i], 0);
    return (Sequence){keys, count};
}

void diff_rows_of_source(Page *page, const SourceRange ranges[2], Buffer *out) {
    Arena *arena = &page->arena;
    const Sequence before = hash_lines(arena, &ranges[SIDE_BEFORE]);
    const Sequence after = hash_lines(arena, &ranges[SIDE_AFTER]);
    DiffRow *rows = ARENA_ARRAY(arena, DiffRow, before.count + after.count);
    const uint32_t *partners = arena->failed ? NULL : sequence_align(arena, before, after);
    if (!partners)
        return;
    RowList list = {rows, 0, add_source_row, (void *)ranges};
    for (uint32_t same = 0, old = 0, new = 0; same <= after.count; same++) {
        if (same < after.count && partners[same] == NO_PARTNER)
            continue;
        while (old < (same < after.count ? partners[same] : before.count))
            rows[list.count++] = (DiffRow){old++, NO_LINE, ROW_REMOVED, WEIGHT_CODE};
        while (new < same)
            rows[list.count++] = (DiffRow){NO_LINE, new ++, ROW_ADDED, WEIGHT_CODE};
        if (same < after.count)
            rows[list.count++] = (DiffRow){old++, new ++, ROW_SAME, WEIGHT_NONE};
    }
    if (list.count > before.count || list.count > after.count)
        add_folding(&list, out);
}
