/* diff_text.c: unified and side-by-side diffs. A line is first rendered as text with a mark for
 * each byte, and then written whole or cut to the width of a column. */
#include "report/diff_text.h"

#include "report/terminal_style.h"

enum { SEPARATOR_COLUMNS = 3, SIGN_COLUMNS = 2 };

typedef struct {
    Buffer text, marks;
    size_t written;
} Rendered;

typedef struct {
    const DiffSide *side;
    Printer tidy;
    Printer exact; /* for a difference that the cleanup options would hide */
    Rendered line;
} SideWriter;

typedef struct {
    ListingDiff diff;
    SideWriter sides[2];
    DiffStyle style;
    Buffer *out;
    Buffer new_lines; /* of the run of changed rows that is being written */
} Writer;

static void render(const Writer *writer, SideWriter *side, bool exact, uint32_t line) {
    Rendered *rendered = &side->line;
    rendered->text.length = rendered->marks.length = rendered->written = 0;
    if (line == NO_LINE)
        return;
    Piece piece;
    bool marked = false;
    for (Pieces pieces = printer_pieces(exact ? &side->exact : &side->tidy, line);
         pieces_next(&pieces, &piece);) {
        for (unsigned i = 0; i < piece.breaks + piece.blanks; i++)
            buffer_add_byte(&rendered->text, i < piece.breaks ? '\n' : ' ');
        const size_t start = rendered->text.length;
        buffer_add_printable(&rendered->text, piece.text);
        if (!writer->style.colour)
            continue;
        const bool joins_marks = marked && side->side->marked[piece.token] && !piece.breaks;
        marked = side->side->marked[piece.token];
        buffer_add_repeated(&rendered->marks, joins_marks, piece.breaks + piece.blanks);
        buffer_add_repeated(&rendered->marks, marked, rendered->text.length - start);
    }
    if (rendered->text.failed || rendered->marks.failed)
        rendered->text.length = 0;
}

static void render_row(Writer *writer, const DiffRow *row) {
    SideWriter *old = &writer->sides[SIDE_BEFORE], *new = &writer->sides[SIDE_AFTER];
    const bool differs = row->weight != WEIGHT_NONE;
    render(writer, old, false, differs || writer->style.side_by_side ? row->before : NO_LINE);
    render(writer, new, false, row->after);
    if (differs && text_equal(buffer_text(&old->line.text), buffer_text(&new->line.text))) {
        render(writer, old, true, row->before);
        render(writer, new, true, row->after);
    }
}

static bool is_written(const Rendered *line) { return line->written >= line->text.length; }

/* Writes up to the next break or `columns` characters, and returns how many it wrote. */
static size_t write_part(const Writer *writer, Buffer *out, Rendered *line, char sign,
                         size_t columns) {
    const char *style = sign == '-'   ? STYLE_RED
                        : sign == '+' ? STYLE_GREEN
                        : sign == '>' ? STYLE_MAGENTA
                                      : "";
    const bool colour = writer->style.colour && *style;
    buffer_add_string(out, colour ? style : "");
    buffer_add(out, (char[]){sign, ' '}, 2);
    size_t count = 0;
    for (bool marked = false; !is_written(line); line->written++) {
        const char byte = line->text.bytes[line->written];
        const bool starts_character = (byte & 0xc0) != 0x80;
        line->written += byte == '\n';
        if (byte == '\n' || (starts_character && count == columns))
            break;
        if (colour && marked != line->marks.bytes[line->written]) {
            marked = !marked;
            buffer_format(out, "%s%s", marked ? STYLE_MARKED : STYLE_PLAIN, marked ? "" : style);
        }
        buffer_add_byte(out, byte);
        count += starts_character;
    }
    buffer_add_string(out, colour ? STYLE_PLAIN : "");
    return count;
}

static char sign_of(const DiffRow *row, Side side) {
    if (row->weight == WEIGHT_NONE)
        return row->moved ? '>' : ' ';
    return side == SIDE_BEFORE ? '-' : '+';
}

static void write_plainly(Buffer *out, Text text, char sign) {
    for (Text part; text_split(&text, '\n', &part); buffer_add_byte(out, '\n')) {
        buffer_add(out, (char[]){sign, ' '}, 2);
        buffer_add_text(out, part);
    }
}

static void write_unified(Writer *writer, const DiffRow *row) {
    render_row(writer, row);
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        Buffer *out = side == SIDE_BEFORE ? writer->out : &writer->new_lines;
        Rendered *line = &writer->sides[side].line;
        if (!writer->style.colour)
            write_plainly(out, buffer_text(&line->text), sign_of(row, side));
        while (writer->style.colour && !is_written(line)) {
            write_part(writer, out, line, sign_of(row, side), SIZE_MAX);
            buffer_add_byte(out, '\n');
        }
    }
}

static void write_side_by_side(Writer *writer, const DiffRow *row) {
    const size_t width = (writer->style.columns - SEPARATOR_COLUMNS) / 2 - SIGN_COLUMNS;
    Rendered *old = &writer->sides[SIDE_BEFORE].line, *new = &writer->sides[SIDE_AFTER].line;
    for (render_row(writer, row); !is_written(old) || !is_written(new);) {
        const char sign = is_written(old) ? ' ' : sign_of(row, SIDE_BEFORE);
        buffer_add_repeated(writer->out, ' ',
                            width - write_part(writer, writer->out, old, sign, width));
        buffer_add_string(writer->out, is_written(new) ? " |" : " | ");
        if (!is_written(new))
            write_part(writer, writer->out, new, sign_of(row, SIDE_AFTER), width);
        buffer_add_byte(writer->out, '\n');
    }
}

/* A run of changed rows gives its old lines first, then its new ones. */
static void write_rows(Writer *writer, const DiffRow *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (writer->style.side_by_side)
            write_side_by_side(writer, &rows[i]);
        else
            write_unified(writer, &rows[i]);
        if (i + 1 == count || rows[i].weight == WEIGHT_NONE || rows[i + 1].weight == WEIGHT_NONE) {
            buffer_add_text(writer->out, buffer_text(&writer->new_lines));
            writer->new_lines.length = 0;
        }
    }
}

/* Names the source line of the first row that differs and has one. */
static void write_hunk_heading(Writer *writer, const DiffRow *rows, uint32_t count) {
    SCOPED(buffer_release) Buffer heading = {0};
    bool moved = false;
    for (uint32_t i = 0; i < count; i++) {
        const DiffRow *row = &rows[i];
        moved |= row->moved;
        const Listing *listing =
            row->after == NO_LINE ? &writer->diff.before.listing : &writer->diff.after.listing;
        const StatementId statement =
            listing->lines[row->after == NO_LINE ? row->before : row->after].statement;
        if (heading.length || row->weight == WEIGHT_NONE || statement == NO_STATEMENT ||
            listing->statements[statement].place == NO_PLACE)
            continue;
        const Place *place = &listing->places[listing->statements[statement].place];
        const Scope *scope = &listing->scopes[place->scope];
        if (place->line)
            buffer_format(&heading, " %.*s:%u", TEXT_FORMAT(scope->file), place->line);
        if (place->line && place->inlined_at != NO_PLACE)
            buffer_format(&heading, ", in %.*s", TEXT_FORMAT(scope->name));
    }
    buffer_add_string(&heading, moved ? " (> marks a moved block)" : "");
    add_styled(writer->out, writer->style.colour, STYLE_CYAN, TEXT("@@"));
    if (heading.length)
        add_styled(writer->out, writer->style.colour, STYLE_CYAN, buffer_text(&heading));
    buffer_add_byte(writer->out, '\n');
    writer->out->failed |= heading.failed;
    buffer_release(&heading);
}

/* Of a block that has only moved, the start is enough. */
static bool starts_interest(const Writer *writer, const DiffRow *row) {
    if (row->weight != WEIGHT_NONE || !row->moved)
        return row->weight != WEIGHT_NONE;
    const Line *lines = writer->diff.after.listing.lines;
    const ListingDiff *diff = &writer->diff;
    return row == diff->rows || row[-1].after == NO_LINE ||
           lines[row[-1].after].block != lines[row->after].block;
}

static void write_hunks(Writer *writer) {
    ListingDiff *diff = &writer->diff;
    uint32_t count = 0;
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow row = diff->rows[i];
        if (row.weight != WEIGHT_NONE ||
            (row.after != NO_LINE &&
             printer_shows_line(&writer->sides[SIDE_AFTER].tidy, row.after)))
            diff->rows[count++] = row;
    }
    const uint64_t context = writer->style.context;
    for (uint32_t first = 0; first < count; first++) {
        if (!starts_interest(writer, &diff->rows[first]))
            continue;
        uint32_t last = first;
        for (uint32_t i = first + 1; i < count && i - last <= 2 * context + 1; i++)
            last = starts_interest(writer, &diff->rows[i]) ? i : last;
        const uint32_t start = first > context ? first - (uint32_t)context : 0;
        const uint32_t end = last + context < count ? last + (uint32_t)context + 1 : count;
        write_hunk_heading(writer, diff->rows + start, end - start);
        write_rows(writer, diff->rows + start, end - start);
        first = last;
    }
}

static bool write_code(Arena *arena, Writer *writer, const CleanupOptions *options) {
    CleanupOptions exact = *options;
    exact.demangle = false;
    exact.metadata = exact.kernel_metadata = true;
    bool fine = true;
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        SideWriter *each = &writer->sides[side];
        each->side = side == SIDE_BEFORE ? &writer->diff.before : &writer->diff.after;
        fine = fine &&
               printer_start(arena, &each->side->listing, options, SPELLING_CLEANED, &each->tidy) &&
               printer_start(arena, &each->side->listing, &exact, SPELLING_CLEANED, &each->exact);
    }
    if (fine)
        write_hunks(writer);
    for (Side side = SIDE_BEFORE; side <= SIDE_AFTER; side++) {
        Rendered *line = &writer->sides[side].line;
        fine &= !line->text.failed && !line->marks.failed;
        buffer_release(&line->text);
        buffer_release(&line->marks);
    }
    fine &= !writer->new_lines.failed;
    buffer_release(&writer->new_lines);
    buffer_add_byte(writer->out, '\n');
    return fine;
}

static void write_heading(const Writer *writer, const ItemPair *pair) {
    const ItemRef shown = pair_item(pair), old = pair->before;
    Buffer *out = writer->out;
    const char *word = status_names[pair->status];
    buffer_format(out, "%-8s", pair->renamed && pair->status == STATUS_MOVED ? "renamed" : word);
    buffer_add_string(out, shown.item->kind == ITEM_GLOBAL ? "global " : "");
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
                      writer->diff.blocks_moved == 1 ? "" : "s");
    buffer_add_byte(out, '\n');
}

bool diff_text_pair(const Comparison *comparison, const ItemPair *pair, DiffStyle style,
                    Buffer *out, Error *error) {
    const bool differs = pair->status == STATUS_FACTS || pair->status == STATUS_CHANGED;
    const bool only_shifted = pair->status == STATUS_MOVED && !pair->renamed && !pair->relocated;
    if (pair->status == STATUS_SAME || (only_shifted && !style.everything) ||
        (!pair->before.item && comparison->modules.items[pair->module].unreadable))
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Writer writer = {.style = style, .out = out};
    bool fine = comparison_diff(comparison, &arena, pair, &writer.diff, error);
    if (fine)
        write_heading(&writer, pair);
    if (fine && !style.names_only && (differs || style.everything))
        fine = write_code(&arena, &writer, &comparison->after->settings.cleanup) ||
               error_memory(error);
    arena_release(&arena);
    return fine;
}

void diff_text_summary(const Comparison *comparison, Buffer *out) {
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (!module->unreadable && !module->no_functions)
            continue;
        buffer_add_string(out, module->unreadable ? "Unreadable, so not compared: "
                                                  : "No function found in ");
        buffer_add_printable(out, (module->after ? module->after : module->before)->path);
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
