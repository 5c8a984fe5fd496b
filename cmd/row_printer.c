/* row_printer.c: the three forms of rows. */
#include "cmd/row_printer.h"

#include "cmd/terminal.h"

enum { FLUSH_SIZE = 1 << 16, WIDEST_PADDING = 60, COLUMN_GAP = 2 };

/* The result lasts until the next call. Bytes are in hexadecimal. */
static Text spell(RowPrinter *printer, const Cell *cell) {
    Buffer *out = &printer->scratch;
    out->length = 0;
    switch (cell->kind) {
    case CELL_TEXT: return cell->text;
    case CELL_NULL: break;
    case CELL_INTEGER: buffer_add_signed(out, cell->integer); break;
    case CELL_REAL: buffer_format(out, "%.15g", cell->real); break;
    case CELL_BYTES:
        for (size_t i = 0; i < cell->text.length; i++)
            buffer_format(out, "%02x", (uint8_t)cell->text.bytes[i]);
        break;
    }
    return buffer_text(out);
}

static bool flush_if_full(RowPrinter *printer) {
    if (printer->out.length >= FLUSH_SIZE)
        printer->output_failed = !print_flush(&printer->out);
    return !printer->output_failed;
}

/* ---- CSV, as in RFC 4180 */

static bool is_one_of(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

/* Whether a spreadsheet would run the text. */
static bool looks_like_formula(Text text) {
    const Text trimmed = text_trim(text);
    if (trimmed.length == 0 || trimmed.bytes[0] == 0)
        return false;
    return is_one_of(trimmed.bytes[0], "=+-@") || is_one_of(text.bytes[0], "\t\r");
}

static bool needs_quotes(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == 0 || is_one_of(text.bytes[i], "\",;\t\r\n"))
            return true;
    return false;
}

/* Quotes are doubled, tabs and line breaks stay, and the rest is made printable. */
static void add_csv_text(Buffer *out, Text text) {
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        if (!is_one_of(byte, "\"\t\r\n"))
            continue;
        buffer_add_printable(out, text_slice(text, start, i));
        buffer_add_byte(out, byte);
        if (byte == '"')
            buffer_add_byte(out, byte);
        start = i + 1;
    }
    buffer_add_printable(out, text_from(text, start));
}

static void add_csv_row(RowPrinter *printer, const Cell *cells) {
    Buffer *out = &printer->out;
    for (uint32_t i = 0; i < printer->column_count; i++) {
        const Text text = spell(printer, &cells[i]);
        const bool is_formula = cells[i].kind == CELL_TEXT && looks_like_formula(text);
        const bool is_quoted = is_formula || needs_quotes(text);
        if (is_quoted)
            buffer_add_byte(out, '"');
        if (is_formula)
            buffer_add_byte(out, '\''); /* makes it plain text to a spreadsheet */
        add_csv_text(out, text);
        if (is_quoted)
            buffer_add_byte(out, '"');
        buffer_add_byte(out, i + 1 < printer->column_count ? ',' : '\n');
    }
}

/* ---- JSON */

static void add_json_row(RowPrinter *printer, const Cell *cells) {
    JsonWriter *json = &printer->json;
    json_open_object(json, NULL);
    for (uint32_t i = 0; i < printer->column_count; i++) {
        const char *name = printer->names[i];
        switch (cells[i].kind) {
        case CELL_NULL: json_put_null(json, name); break;
        case CELL_INTEGER: json_put_signed(json, name, cells[i].integer); break;
        case CELL_REAL: json_put_real(json, name, cells[i].real); break;
        default: json_put_text(json, name, spell(printer, &cells[i]));
        }
    }
    json_close_object(json);
}

/* The keys of a JSON object must differ, so a repeated name gets its column's number. */
static const char *distinct_name(RowPrinter *printer, const char *name, uint32_t column) {
    for (uint32_t i = 0; i < column; i++)
        if (strcmp(printer->names[i], name) == 0)
            return arena_format(printer->arena, "%s:%u", name, column + 1).bytes;
    return arena_copy_text(printer->arena, text_of(name)).bytes;
}

/* ---- Tables */

typedef struct {
    size_t width;
    bool has_numbers; /* it is then aligned to the right */
} Column;

static void keep_table_row(RowPrinter *printer, const Cell *cells) {
    for (uint32_t i = 0; i < printer->column_count; i++) {
        const Cell *cell = &cells[i];
        SCOPED(buffer_release) Buffer printable = {0};
        buffer_add_printable(&printable, spell(printer, cell));
        const TableCell kept = {.text = buffer_finish(&printable, printer->arena),
                                .is_number = cell->kind == CELL_INTEGER || cell->kind == CELL_REAL};
        VECTOR_PUSH(printer->arena, &printer->table, kept);
    }
}

/* In characters of UTF-8. */
static size_t width_of(Text text) {
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++)
        if (((uint8_t)text.bytes[i] & 0xc0) != 0x80)
            width++;
    return width;
}

static void add_table_line(RowPrinter *printer, const Column *columns, const TableCell *cells) {
    size_t blanks = 0; /* written only if something follows them */
    for (uint32_t i = 0; i < printer->column_count; i++) {
        const size_t width = width_of(cells[i].text);
        const size_t padding = GREATER(columns[i].width, width) - width;
        if (columns[i].has_numbers)
            blanks += padding;
        if (width > 0) {
            buffer_add_repeated(&printer->out, ' ', blanks);
            buffer_add_text(&printer->out, cells[i].text);
            blanks = 0;
        }
        if (!columns[i].has_numbers)
            blanks += padding;
        blanks += COLUMN_GAP;
    }
    buffer_add_byte(&printer->out, '\n');
}

static void add_table(RowPrinter *printer) {
    const uint32_t count = printer->column_count;
    Column *columns = ARENA_ARRAY(printer->arena, Column, count);
    for (uint32_t i = 0; i < printer->table.count; i++) {
        const TableCell *cell = &printer->table.items[i];
        Column *column = &columns[i % count];
        const size_t width = width_of(cell->text);
        if (width > column->width)
            column->width = LESSER(width, WIDEST_PADDING);
        if (cell->is_number)
            column->has_numbers = true;
    }
    for (uint32_t i = 0; i < printer->table.count; i += count) {
        if (!flush_if_full(printer))
            return;
        add_table_line(printer, columns, &printer->table.items[i]);
    }
}

/* ---- The sink */

static bool add_row(void *context, const Cell *cells, Error *error) {
    RowPrinter *printer = context;
    switch (printer->format) {
    case ROWS_TABLE: keep_table_row(printer, cells); break;
    case ROWS_CSV: add_csv_row(printer, cells); break;
    case ROWS_JSON: add_json_row(printer, cells); break;
    }
    if (!flush_if_full(printer))
        return error_set(error, "cannot print");
    return true;
}

static bool add_columns(void *context, const char *const *names, uint32_t count, Error *error) {
    RowPrinter *printer = context;
    printer->column_count = count;
    if (printer->format == ROWS_JSON) {
        printer->names = ARENA_ARRAY(printer->arena, const char *, count);
        for (uint32_t i = 0; i < count; i++)
            printer->names[i] = distinct_name(printer, names[i], i);
        json_open_array(&printer->json, NULL);
        return true;
    }
    Cell *headings = ARENA_ARRAY(printer->arena, Cell, count);
    for (uint32_t i = 0; i < count; i++)
        headings[i] = (Cell){.kind = CELL_TEXT, .text = text_of(names[i])};
    return add_row(printer, headings, error);
}

bool row_printer_start(RowPrinter *printer, const Arguments *arguments, QuerySink *sink) {
    static const char *const formats[] = {
        [ROWS_TABLE] = "table", [ROWS_CSV] = "csv", [ROWS_JSON] = "json", NULL};
    int format = ROWS_TABLE;
    if (!arguments_format(arguments, formats, &format))
        return false;
    *printer = (RowPrinter){.arena = arguments->arena,
                            .format = (RowFormat)format,
                            .json = {.out = &printer->out, .line_depth = 1}};
    *sink = (QuerySink){.columns = add_columns, .row = add_row, .context = printer};
    return true;
}

int row_printer_finish(RowPrinter *printer, const Error *failure) {
    if (printer->output_failed)
        return EXIT_BAD_INPUT;
    if (failure)
        return print_error(failure);
    if (printer->format == ROWS_TABLE) {
        add_table(printer);
        if (printer->output_failed)
            return EXIT_BAD_INPUT;
    } else if (printer->format == ROWS_JSON) {
        json_close_array(&printer->json);
        buffer_add_byte(&printer->out, '\n');
    }
    return print_result(&printer->out, EXIT_FINE);
}

void row_printer_release(RowPrinter *printer) {
    buffer_release(&printer->out);
    buffer_release(&printer->scratch);
}
