/* row_printer.c: the three forms of rows. */
#include "cmd/row_printer.h"

#include "cmd/terminal.h"

enum { FLUSH_SIZE = 1 << 16, WIDEST_PADDING = 60 };

/* Leaves the cell's text in the scratch buffer. Bytes are in hexadecimal. */
static Text spell(RowPrinter *printer, const Cell *cell) {
    Buffer *out = &printer->scratch;
    out->length = 0;
    if (cell->kind == CELL_INTEGER)
        buffer_add_signed(out, cell->integer);
    if (cell->kind == CELL_REAL)
        buffer_format(out, "%.15g", cell->real);
    for (size_t i = 0; cell->kind == CELL_BYTES && i < cell->text.length; i++)
        buffer_format(out, "%02x", (uint8_t)cell->text.bytes[i]);
    return cell->kind == CELL_TEXT ? cell->text : buffer_text(out);
}

/* RFC 4180. A spreadsheet would run text that starts like a formula, so that gets an apostrophe. */
static void add_csv_cell(RowPrinter *printer, const Cell *cell) {
    Buffer *out = &printer->out;
    const Text text = spell(printer, cell);
    const Text trimmed = text_trim(text);
    const bool formula = cell->kind == CELL_TEXT && trimmed.length > 0 && trimmed.bytes[0] &&
                         (strchr("=+-@", trimmed.bytes[0]) || text_starts_with(text, "\t") ||
                          text_starts_with(text, "\r"));
    bool quoted = formula;
    for (size_t i = 0; i < text.length && !quoted; i++)
        quoted = strchr("\",;\t\r\n", text.bytes[i]);
    buffer_add_string(out, formula ? "\"'" : quoted ? "\"" : "");
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!text.bytes[i] || !strchr("\"\t\r\n", text.bytes[i]))
            continue;
        buffer_add_printable(out, text_slice(text, start, i));
        buffer_add_repeated(out, text.bytes[i], text.bytes[i] == '"' ? 2 : 1);
        start = i + 1;
    }
    buffer_add_printable(out, text_from(text, start));
    buffer_add_string(out, quoted ? "\"" : "");
}

static void add_json_cell(RowPrinter *printer, const char *name, const Cell *cell) {
    switch (cell->kind) {
    case CELL_NULL: json_put_null(&printer->json, name); break;
    case CELL_INTEGER: json_put_signed(&printer->json, name, cell->integer); break;
    case CELL_REAL: json_put_real(&printer->json, name, cell->real); break;
    default: json_put_text(&printer->json, name, spell(printer, cell));
    }
}

static void add_table_cell(RowPrinter *printer, const Cell *cell) {
    SCOPED(buffer_release) Buffer printable = {0};
    buffer_add_printable(&printable, spell(printer, cell));
    const TableCell kept = {buffer_finish(&printable, printer->arena),
                            cell->kind == CELL_INTEGER || cell->kind == CELL_REAL};
    printer->out.failed |= !kept.text.bytes || !VECTOR_PUSH(printer->arena, &printer->table, kept);
}

static bool flush_if_full(RowPrinter *printer) {
    printer->out.failed |= printer->scratch.failed;
    if (printer->out.failed || printer->out.length >= FLUSH_SIZE)
        printer->output_failed = !print_flush(&printer->out);
    return !printer->output_failed;
}

static bool add_row(void *context, const Cell *cells, Error *error) {
    RowPrinter *printer = context;
    if (printer->format == ROWS_JSON)
        json_open_object(&printer->json, NULL);
    for (uint32_t i = 0; i < printer->column_count; i++) {
        if (printer->format == ROWS_JSON) {
            add_json_cell(printer, printer->names[i], &cells[i]);
        } else if (printer->format == ROWS_CSV) {
            add_csv_cell(printer, &cells[i]);
            buffer_add_byte(&printer->out, i + 1 < printer->column_count ? ',' : '\n');
        } else {
            add_table_cell(printer, &cells[i]);
        }
    }
    if (printer->format == ROWS_JSON)
        json_close_object(&printer->json);
    return flush_if_full(printer) || error_set(error, "cannot print");
}

/* The keys of a JSON object must differ, so a repeated name gets its column's number. */
static const char *distinct_name(RowPrinter *printer, const char *name, uint32_t column) {
    for (uint32_t i = 0; i < column; i++)
        if (strcmp(printer->names[i], name) == 0)
            return arena_format(printer->arena, "%s:%u", name, column + 1).bytes;
    return arena_copy_text(printer->arena, text_of(name)).bytes;
}

static bool add_columns(void *context, const char *const *names, uint32_t count, Error *error) {
    RowPrinter *printer = context;
    Cell *headings = ARENA_ARRAY(printer->arena, Cell, count);
    printer->names = ARENA_ARRAY(printer->arena, const char *, count);
    if (!headings || !printer->names)
        return error_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        headings[i] = (Cell){CELL_TEXT, .text = text_of(names[i])};
        printer->names[i] = distinct_name(printer, names[i], i);
        if (!printer->names[i])
            return error_memory(error);
    }
    printer->column_count = count;
    if (printer->format != ROWS_JSON)
        return add_row(printer, headings, error);
    json_open_array(&printer->json, NULL);
    return true;
}

static size_t width_of(Text text) {
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++)
        width += ((uint8_t)text.bytes[i] & 0xc0) != 0x80;
    return width;
}

typedef struct {
    size_t width;
    bool number;
} Column;

static void add_table_line(RowPrinter *printer, const Column *columns, const TableCell *cells) {
    size_t blanks = 0; /* written only if something follows them */
    for (uint32_t i = 0; i < printer->column_count; i++) {
        const size_t width = width_of(cells[i].text);
        const size_t padding = width < columns[i].width ? columns[i].width - width : 0;
        blanks += columns[i].number ? padding : 0;
        if (width > 0) {
            buffer_add_repeated(&printer->out, ' ', blanks);
            buffer_add_text(&printer->out, cells[i].text);
            blanks = 0;
        }
        blanks += 2 + (columns[i].number ? 0 : padding);
    }
    buffer_add_byte(&printer->out, '\n');
}

static void add_table(RowPrinter *printer) {
    const uint32_t count = printer->column_count;
    Column *columns = ARENA_ARRAY(printer->arena, Column, count);
    printer->out.failed |= !columns;
    for (uint32_t i = 0; columns && i < printer->table.count; i++) {
        Column *column = &columns[i % count];
        const size_t width = width_of(printer->table.items[i].text);
        if (width > column->width)
            column->width = width < WIDEST_PADDING ? width : WIDEST_PADDING;
        column->number |= printer->table.items[i].number;
    }
    for (uint32_t i = 0; columns && i < printer->table.count && flush_if_full(printer); i += count)
        add_table_line(printer, columns, &printer->table.items[i]);
}

bool row_printer_start(RowPrinter *printer, const Arguments *arguments, QuerySink *sink) {
    static const char *const formats[] = {"table", "csv", "json", NULL};
    int format = ROWS_TABLE;
    if (!arguments_format(arguments, formats, &format))
        return false;
    *printer = (RowPrinter){arguments->arena, (RowFormat)format,
                            .json = {.out = &printer->out, .line_depth = 1}};
    *sink = (QuerySink){add_columns, add_row, printer};
    return true;
}

int row_printer_finish(RowPrinter *printer, const Error *failure) {
    if (!failure && printer->format == ROWS_TABLE)
        add_table(printer);
    if (!failure && printer->format == ROWS_JSON) {
        json_close_array(&printer->json);
        buffer_add_byte(&printer->out, '\n');
    }
    buffer_release(&printer->scratch);
    if (!failure && !printer->output_failed)
        return print_result(&printer->out, EXIT_FINE);
    buffer_release(&printer->out);
    return printer->output_failed ? EXIT_BAD_INPUT : print_error(failure);
}
