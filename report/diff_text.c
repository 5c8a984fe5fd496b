/* diff_text.c: unified and side-by-side diffs. A line is first rendered as text with a mark for
 * each byte, and then written whole or cut to the width of a column. */
#include "report/diff_text.h"

#include "engine/base/recovery.h"
#include "engine/compare/sizes.h"
#include "report/sides.h"
#include "report/terminal_style.h"

enum { SEPARATOR_COLUMNS = 3, SIGN_COLUMNS = 2 };

typedef struct {
    Buffer text;
    Buffer marks;   /* by byte of text: 1 where it differs. Empty without colour. */
    size_t written; /* how much of text has been written */
} Rendered;

typedef struct {
    const DiffSide *side;
    Printer tidy;
    Printer exact; /* for a difference that the cleanup options would hide */
    Rendered line;
} SideWriter;

typedef struct {
    ListingDiff diff;
    SideWriter sides[SIDE_COUNT];
    DiffStyle style;
    Buffer *out;
    Buffer new_lines; /* of the run of changed rows that is being written */
} Writer;

static void writer_release(Writer *writer) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        buffer_release(&writer->sides[side].line.text);
        buffer_release(&writer->sides[side].line.marks);
    }
    buffer_release(&writer->new_lines);
}

static bool row_differs(const DiffRow *row) { return row->weight != WEIGHT_NONE; }

/* Fills side->line. NO_LINE leaves it empty. */
static void render(const Writer *writer, SideWriter *side, const Printer *printer, uint32_t line) {
    Rendered *rendered = &side->line;
    rendered->text.length = 0;
    rendered->marks.length = 0;
    rendered->written = 0;
    if (line == NO_LINE)
        return;
    Piece piece;
    bool previous_marked = false;
    for (Pieces pieces = printer_pieces(printer, line); pieces_next(&pieces, &piece);) {
        for (unsigned i = 0; i < piece.breaks; i++)
            buffer_add_byte(&rendered->text, '\n');
        for (unsigned i = 0; i < piece.blanks; i++)
            buffer_add_byte(&rendered->text, ' ');
        const size_t start = rendered->text.length;
        buffer_add_printable(&rendered->text, piece.text);
        if (!writer->style.colour)
            continue;
        /* Blanks between two marked tokens are marked too, unless the line breaks there. */
        const bool marked = side->side->marked[piece.token];
        const bool gap_marked = previous_marked && marked && !piece.breaks;
        buffer_add_repeated(&rendered->marks, gap_marked, piece.breaks + piece.blanks);
        buffer_add_repeated(&rendered->marks, marked, rendered->text.length - start);
        previous_marked = marked;
    }
}

static void render_row(Writer *writer, const DiffRow *row) {
    SideWriter *old = &writer->sides[SIDE_BEFORE], *new = &writer->sides[SIDE_AFTER];
    /* A unified diff shows an unchanged line once, as the after side has it. */
    const bool shows_old = row_differs(row) || writer->style.side_by_side;
    render(writer, old, &old->tidy, shows_old ? row->before : NO_LINE);
    render(writer, new, &new->tidy, row->after);
    if (!row_differs(row))
        return;
    if (text_equal(buffer_text(&old->line.text), buffer_text(&new->line.text))) {
        render(writer, old, &old->exact, row->before);
        render(writer, new, &new->exact, row->after);
    }
}

static bool is_written(const Rendered *line) { return line->written >= line->text.length; }

/* NULL for an unchanged line. */
static const char *style_of_sign(char sign) {
    switch (sign) {
    case '-': return STYLE_RED;
    case '+': return STYLE_GREEN;
    case '>': return STYLE_MAGENTA;
    default: return NULL;
    }
}

static void add_sign(Buffer *out, char sign) { buffer_add(out, (char[]){sign, ' '}, SIGN_COLUMNS); }

/* Writes up to the next break or `columns` characters, and returns how many it wrote. */
static size_t write_part(const Writer *writer, Buffer *out, Rendered *line, char sign,
                         size_t columns) {
    const char *style = writer->style.colour ? style_of_sign(sign) : NULL;
    if (style)
        buffer_add_string(out, style);
    add_sign(out, sign);
    size_t count = 0;
    for (bool marked = false; !is_written(line); line->written++) {
        const char byte = line->text.bytes[line->written];
        if (byte == '\n') {
            line->written++;
            break;
        }
        const bool starts_character = (byte & 0xc0) != 0x80;
        if (starts_character) {
            if (count == columns)
                break;
            count++;
        }
        if (style && marked != line->marks.bytes[line->written]) {
            marked = !marked;
            if (marked)
                buffer_add_string(out, STYLE_MARKED);
            else
                buffer_format(out, STYLE_PLAIN "%s", style);
        }
        buffer_add_byte(out, byte);
    }
    if (style)
        buffer_add_string(out, STYLE_PLAIN);
    return count;
}

static char sign_of(const DiffRow *row, Side side) {
    if (!row_differs(row))
        return row->moved ? '>' : ' ';
    return side == SIDE_BEFORE ? '-' : '+';
}

static void write_coloured(const Writer *writer, Buffer *out, Rendered *line, char sign) {
    while (!is_written(line)) {
        write_part(writer, out, line, sign, SIZE_MAX);
        buffer_add_byte(out, '\n');
    }
}

/* Gives what write_coloured would give with colour turned off, and exists only for speed: it copies
 * whole lines where write_part looks at each byte, which counts in a diff of a large module. */
static void write_plainly(Buffer *out, Text text, char sign) {
    Text part;
    while (text_split(&text, '\n', &part)) {
        add_sign(out, sign);
        buffer_add_text(out, part);
        buffer_add_byte(out, '\n');
    }
}

static void write_unified(Writer *writer, const DiffRow *row) {
    render_row(writer, row);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Buffer *out = side == SIDE_BEFORE ? writer->out : &writer->new_lines;
        Rendered *line = &writer->sides[side].line;
        if (writer->style.colour)
            write_coloured(writer, out, line, sign_of(row, side));
        else
            write_plainly(out, buffer_text(&line->text), sign_of(row, side));
    }
}

static void write_side_by_side(Writer *writer, const DiffRow *row) {
    const size_t width = (writer->style.columns - SEPARATOR_COLUMNS) / 2 - SIGN_COLUMNS;
    Rendered *old = &writer->sides[SIDE_BEFORE].line, *new = &writer->sides[SIDE_AFTER].line;
    Buffer *out = writer->out;
    render_row(writer, row);
    while (!is_written(old) || !is_written(new)) {
        const char sign = is_written(old) ? ' ' : sign_of(row, SIDE_BEFORE);
        const size_t used = write_part(writer, out, old, sign, width);
        buffer_add_repeated(out, ' ', width - used);
        buffer_add_string(out, " |");
        if (!is_written(new)) {
            buffer_add_byte(out, ' ');
            write_part(writer, out, new, sign_of(row, SIDE_AFTER), width);
        }
        buffer_add_byte(out, '\n');
    }
}

/* A run of changed rows gives its old lines first, then its new ones. */
static void write_rows(Writer *writer, const DiffRow *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (writer->style.side_by_side)
            write_side_by_side(writer, &rows[i]);
        else
            write_unified(writer, &rows[i]);
        const bool run_goes_on =
            i + 1 < count && row_differs(&rows[i]) && row_differs(&rows[i + 1]);
        if (!run_goes_on) {
            buffer_add_text(writer->out, buffer_text(&writer->new_lines));
            writer->new_lines.length = 0;
        }
    }
}

/* Appends " mix.c:11, in clamp", or nothing if the row has no source line. */
static void add_source_line(const Writer *writer, const DiffRow *row, Buffer *out) {
    const Side side = side_of_row(row);
    const Listing *listing = &writer->sides[side].side->listing;
    const StatementId statement = listing->lines[side_line(row, side)].statement;
    if (statement == NO_STATEMENT || listing->statements[statement].place == NO_PLACE)
        return;
    const Place *place = &listing->places[listing->statements[statement].place];
    if (!place->line)
        return;
    const Scope *scope = &listing->scopes[place->scope];
    buffer_format(out, " %.*s:%u", TEXT_FORMAT(scope->file), place->line);
    if (place->inlined_at != NO_PLACE)
        buffer_format(out, ", in %.*s", TEXT_FORMAT(scope->name));
}

/* Names the source line of the first row that differs and has one. */
static void write_hunk_heading(Writer *writer, const DiffRow *rows, uint32_t count) {
    SCOPED(buffer_release) Buffer heading = {0};
    bool moved = false;
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].moved)
            moved = true;
        if (!heading.length && row_differs(&rows[i]))
            add_source_line(writer, &rows[i], &heading);
    }
    if (moved)
        buffer_add_string(&heading, " (> marks a moved block)");
    add_styled(writer->out, writer->style.colour, STYLE_CYAN, TEXT("@@"));
    if (heading.length)
        add_styled(writer->out, writer->style.colour, STYLE_CYAN, buffer_text(&heading));
    buffer_add_byte(writer->out, '\n');
}

/* Whether some hunk must show the row. Of a block that has only moved, the first row is enough. */
static bool needs_hunk(const ListingDiff *diff, uint32_t index) {
    const DiffRow *row = &diff->rows[index];
    if (row_differs(row))
        return true;
    if (!row->moved)
        return false;
    if (index == 0 || row[-1].after == NO_LINE)
        return true;
    const Line *lines = diff->after.listing.lines;
    return lines[row[-1].after].block != lines[row->after].block;
}

/* Drops the unchanged rows that the cleanup options hide. */
static void drop_hidden_rows(ListingDiff *diff, const Printer *after) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow row = diff->rows[i];
        if (row_differs(&row) || (row.after != NO_LINE && printer_shows_line(after, row.after)))
            diff->rows[count++] = row;
    }
    diff->row_count = count;
}

static void write_hunks(Writer *writer) {
    const ListingDiff *diff = &writer->diff;
    const uint64_t context = writer->style.context;
    for (uint32_t first = 0; first < diff->row_count; first++) {
        if (!needs_hunk(diff, first))
            continue;
        /* Two changes share a hunk if their contexts would touch. */
        uint32_t last = first;
        for (uint32_t i = first + 1; i < diff->row_count && i - last <= 2 * context + 1; i++)
            if (needs_hunk(diff, i))
                last = i;
        const uint32_t start = first - (uint32_t)LESSER(context, first);
        const uint32_t end = (uint32_t)LESSER(last + context + 1, diff->row_count);
        write_hunk_heading(writer, diff->rows + start, end - start);
        write_rows(writer, diff->rows + start, end - start);
        first = last;
    }
}

static void write_code(Arena *arena, Writer *writer, const CleanupOptions *options) {
    CleanupOptions exact = *options;
    exact.demangle = false;
    exact.metadata = true;
    exact.kernel_metadata = true;
    writer->sides[SIDE_BEFORE].side = &writer->diff.before;
    writer->sides[SIDE_AFTER].side = &writer->diff.after;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        SideWriter *each = &writer->sides[side];
        printer_start(arena, &each->side->listing, options, SPELLING_CLEANED, &each->tidy);
        printer_start(arena, &each->side->listing, &exact, SPELLING_CLEANED, &each->exact);
    }
    drop_hidden_rows(&writer->diff, &writer->sides[SIDE_AFTER].tidy);
    write_hunks(writer);
    buffer_add_byte(writer->out, '\n');
}

void diff_text_code(const ListingDiff *diff, DiffStyle style, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(writer_release) Writer writer = {.diff = *diff, .style = style, .out = out};
    write_code(&arena, &writer, &cleanup_defaults);
}

/* Turns each row that differs only in facts into context. */
static void ignore_facts(ListingDiff *diff) {
    for (DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->weight != WEIGHT_FACT)
            continue;
        row->weight = WEIGHT_NONE;
        diff->lines_added -= row->after != NO_LINE;
        diff->lines_removed -= row->before != NO_LINE;
    }
}

static void write_heading(const Writer *writer, const ItemPair *pair) {
    const ItemRef shown = pair_item(pair), old = pair->before;
    Buffer *out = writer->out;
    const bool only_renamed = pair->renamed && pair->status == STATUS_MOVED;
    buffer_format(out, "%-8s", only_renamed ? "renamed" : status_names[pair->status]);
    if (shown.item->kind == ITEM_GLOBAL)
        buffer_add_string(out, "global ");
    if (old.item && !text_equal(old.item->display, shown.item->display)) {
        buffer_add_printable(out, old.item->display);
        buffer_add_string(out, " -> ");
    }
    add_styled(out, writer->style.colour, STYLE_BOLD, shown.item->display);
    buffer_add_string(out, "  (");
    if (old.file && !text_equal(old.file->path, shown.file->path)) {
        buffer_add_printable(out, old.file->path);
        buffer_add_string(out, " -> ");
    }
    buffer_add_printable(out, shown.file->path);
    buffer_add_byte(out, ')');
    if (writer->diff.lines_added || writer->diff.lines_removed)
        buffer_format(out, "  +%u -%u", writer->diff.lines_added, writer->diff.lines_removed);
    if (writer->diff.blocks_moved)
        buffer_format(out, "  %u block%s moved", writer->diff.blocks_moved,
                      plural_ending(writer->diff.blocks_moved));
    buffer_add_byte(out, '\n');
}

static bool is_listed(const Comparison *comparison, const ItemPair *pair, DiffStyle style) {
    if (pair->status == STATUS_SAME || side_before_is_unknown(comparison, pair))
        return false;
    const bool only_shifted = pair->status == STATUS_MOVED && !pair->renamed && !pair->relocated;
    return style.everything || !only_shifted;
}

static bool shows_code(const ItemPair *pair, DiffStyle style) {
    if (style.names_only || (style.ignores_facts && pair->status == STATUS_FACTS))
        return false;
    return style.everything || pair->status == STATUS_FACTS || pair->status == STATUS_CHANGED;
}

bool diff_text_pair(const Comparison *comparison, const ItemPair *pair, DiffStyle style,
                    Buffer *out, Error *error) {
    if (!is_listed(comparison, pair, style))
        return true;
    WORKING_ON_FILE(pair_item(pair).file->path);
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(writer_release) Writer writer = {.style = style, .out = out};
    if (!comparison_diff(comparison, &arena, pair, &writer.diff, error))
        return false;
    if (style.ignores_facts)
        ignore_facts(&writer.diff);
    write_heading(&writer, pair);
    if (shows_code(pair, style))
        write_code(&arena, &writer, &comparison->after->settings.cleanup);
    return true;
}

static void write_size(const Comparison *comparison, const ModulePair *module, Buffer *out) {
    const ItemPair *file = sizes_whole_file(comparison, module);
    if (!file || !file->before.item || !file->after.item)
        return;
    const SizeChange total = size_of(file, text_of(metric_names[METRIC_BYTES]));
    if (!size_growth(&total))
        return;
    buffer_add_string(out, "Size of ");
    buffer_add_printable(out, file->after.file->path);
    buffer_format(out, ": %lld bytes, was %lld (%+lld)\n", (long long)total.after,
                  (long long)total.before, (long long)size_growth(&total));
}

void diff_text_summary(const Comparison *comparison, Buffer *out) {
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        write_size(comparison, module, out);
        if (module->unreadable)
            buffer_add_string(out, "Unreadable, so not compared: ");
        else if (module->no_functions)
            buffer_add_string(out, "No function found in ");
        else
            continue;
        buffer_add_printable(out, side_file_of_module(module)->path);
        buffer_add_byte(out, '\n');
    }
    for (uint32_t i = 0; i < comparison->toolchain.count; i++) {
        const ToolchainChange *change = &comparison->toolchain.items[i];
        buffer_format(out, "Other %s: ", change->aspect);
        buffer_add_printable(out, change->after);
        buffer_add_string(out, ", was ");
        buffer_add_printable(out, change->before);
        buffer_add_byte(out, '\n');
    }
    buffer_add_string(out, "Functions: ");
    comparison_describe_counts(comparison->functions, out);
    uint32_t globals = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        globals += comparison->globals[status];
    if (globals) {
        buffer_add_string(out, ". Globals: ");
        comparison_describe_counts(comparison->globals, out);
    }
    buffer_add_string(out, ".\n");
}
