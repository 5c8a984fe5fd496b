/* row_printer.h: rows to stdout as an aligned table, as CSV or as JSON. */
#pragma once

#include "cmd/command.h"
#include "engine/base/json_writer.h"
#include "engine/store/query.h"

#define OPTIONS_ROW_FORMAT {"format", 0, "FORMAT", "table (the default), csv or json"}, OPTION_JSON

typedef enum { ROWS_TABLE, ROWS_CSV, ROWS_JSON } RowFormat;

typedef struct {
    Text text;
    bool is_number;
} TableCell;

/* Start with `SCOPED(row_printer_release) RowPrinter printer = {0}`. */
typedef struct {
    Arena *arena;
    RowFormat format;
    Buffer out, scratch;
    JsonWriter json;
    const char **names; /* the keys of JSON objects, by column */
    uint32_t column_count;
    VECTOR(TableCell) table; /* a table waits for its widths; the others stream */
    bool output_failed;      /* a write to stdout failed, and the reason is printed */
} RowPrinter;

/* Reads OPTIONS_ROW_FORMAT; prints what is wrong with it and returns false. */
bool row_printer_start(RowPrinter *printer, const Arguments *arguments, QuerySink *sink);
/* Ends the output, or prints failure if that is not NULL. Returns the exit status. */
int row_printer_finish(RowPrinter *printer, const Error *failure);
void row_printer_release(RowPrinter *printer);
