/* frames.c: what stands around Julia's statements: the lines that open and close a function, the
 * gutter that draws its blocks, and the source lines with their own gutter for inlining. */
#include "engine/formats/common/fields.h"
#include "engine/formats/julia/code.h"

/* A source line that is in force. Those that one printed line names share its column. */
typedef struct {
    size_t column;
    uint32_t place;
} OpenPlace;

typedef struct {
    Arena *arena;
    Unit *unit;
    JuliaFile *file;
    Error *error;
    uint32_t line;
    Text coloured;          /* the line, with its escapes */
    JuliaFunction function; /* the one being read, or what is known of the next */
    bool framed;            /* "CodeInfo(" opened it, so ")" must close it */
    bool listed;            /* it is an element of a vector that println wrote */
    bool continuable;       /* the line before was part of a statement */
    uint32_t nesting;       /* of CodeInfos that a statement holds as constants */
    VECTOR(OpenPlace) places;
    Interner inlined; /* scopes, less the function's own */
} Reader;

typedef struct {
    uint32_t numbers[2], number_count; /* IRCode's source line, and the block's number */
    uint32_t marks, closers;
    size_t columns;
    bool opens_block;
    Text rest;
} Gutter;

static bool fail(const Reader *reader, const char *message) {
    return error_at(reader->error, (Location){reader->unit->source.path, reader->line}, "%s",
                    message);
}

static Gutter read_gutter(Text line) {
    enum { MARK_BYTES = 3, MOST_DIGITS = 9, TAB_COLUMNS = 8 };
    Gutter gutter = {.rest = line};
    for (size_t length; gutter.rest.length; gutter.rest = text_from(gutter.rest, length)) {
        const Text rest = gutter.rest;
        length = 1;
        if (text_starts_with(rest, "\xe2\x94")) { /* how each box-drawing character starts */
            length = MARK_BYTES;
            if (!gutter.marks++ && gutter.number_count)
                gutter.opens_block = text_starts_with(rest, "─") || text_starts_with(rest, "┄");
            gutter.closers += text_starts_with(rest, "└");
        } else if (byte_is_digit(rest.bytes[0]) && !gutter.marks && gutter.number_count < 2) {
            uint32_t *number = &gutter.numbers[gutter.number_count++];
            for (length = 0; length < MOST_DIGITS && byte_is_digit(rest.bytes[length]); length++)
                *number = *number * 10 + (uint32_t)(rest.bytes[length] - '0');
        } else if (rest.bytes[0] == '\t') {
            gutter.columns |= TAB_COLUMNS - 1;
        } else if (rest.bytes[0] != ' ') {
            break;
        }
        gutter.columns++;
    }
    return gutter;
}

/* Coloured IRCode draws its right margin first, and then returns to the first column. */
static Text without_margin(Text line, Text coloured) {
    const size_t end = text_find(coloured, "\x1b[1G");
    size_t shown = 0;
    bool in_escape = false;
    for (size_t i = 0; end != TEXT_NOT_FOUND && i < end; i++) {
        in_escape |= coloured.bytes[i] == '\x1b';
        shown += !in_escape;
        in_escape &= !byte_is_letter(coloured.bytes[i]);
    }
    return text_from(line, shown);
}

static JuliaColour line_colour(const Reader *reader) {
    if (!reader->function.warntype)
        return JULIA_UNMARKED;
    if (text_contains(reader->coloured, "\x1b[91m\x1b[1m::"))
        return JULIA_RED;
    if (text_contains(reader->coloured, "\x1b[33m\x1b[1m::"))
        return JULIA_YELLOW;
    return text_contains(reader->coloured, "\x1b[36m::") ? JULIA_CYAN : JULIA_PLAIN;
}

/* ---- Source places */

/* "src/a.jl:12" */
static Scope read_position(Text position) {
    const size_t colon = text_find_last(position, ':');
    uint64_t line;
    if (colon == TEXT_NOT_FOUND || !text_to_unsigned(text_from(position, colon + 1), &line) ||
        line > INT32_MAX)
        return (Scope){.file = position};
    return (Scope){.file = text_slice(position, 0, colon), .line = (uint32_t)line};
}

/* The first word on where the function is defined stands. */
static bool define_at(Reader *reader, Scope scope) {
    return reader->function.scopes.count ||
           VECTOR_PUSH(reader->arena, &reader->function.scopes, scope);
}

static bool open_place(Reader *reader, size_t column, Scope scope) {
    Arena *arena = reader->arena;
    JuliaFunction *function = &reader->function;
    Place place = {.line = scope.line, .inlined_at = NO_PLACE};
    if (!define_at(reader, scope))
        return false;
    if (reader->places.count) {
        const Text key =
            arena_format(arena, "%.*s\n%.*s", TEXT_FORMAT(scope.name), TEXT_FORMAT(scope.file));
        const uint32_t number = interner_add(arena, &reader->inlined, key);
        place.scope = number + 1;
        place.inlined_at = reader->places.items[reader->places.count - 1].place;
        if (number == TABLE_NONE || (place.scope == function->scopes.count &&
                                     !VECTOR_PUSH(arena, &function->scopes, scope)))
            return false;
    }
    return VECTOR_PUSH(arena, &reader->places, (OpenPlace){column, function->places.count}) &&
           VECTOR_PUSH(arena, &function->places, place);
}

static void close_places(Reader *reader, size_t column) {
    while (reader->places.count && reader->places.items[reader->places.count - 1].column >= column)
        reader->places.count--;
}

/* "@ a.jl:113 within `*` @ float.jl:497", where the second is another method of `*`. */
static bool read_source_line(Reader *reader, const Gutter *gutter) {
    Text rest = gutter->rest, name = TEXT("");
    close_places(reader, gutter->columns);
    while (text_skip(&rest, "@ ")) {
        const Text frame = text_slice(rest, 0, text_find(rest, " @ "));
        const size_t within = text_find(frame, " within `");
        if (within != TEXT_NOT_FOUND)
            name = text_slice(frame, within + strlen(" within `"), frame.length - 1);
        Scope scope = read_position(text_slice(frame, 0, within));
        scope.name = name;
        if (!open_place(reader, gutter->columns, scope))
            return false;
        rest = text_from(rest, frame.length + 1);
    }
    return true;
}

/* ---- Functions */

static bool close_function(Reader *reader) {
    if (reader->framed)
        return fail(reader, "a CodeInfo lacks its closing ')': the text is cut short");
    if (!reader->function.statements.count)
        return !reader->function.raw_line || fail(reader, "a function ends before any statement");
    if (!VECTOR_PUSH(reader->arena, &reader->file->functions, reader->function))
        return error_memory(reader->error);
    reader->function = (JuliaFunction){0};
    reader->inlined = (Interner){0};
    reader->places.count = 0;
    return true;
}

static bool open_function(Reader *reader) {
    if (!close_function(reader))
        return false;
    reader->function.raw_line = reader->line;
    return true;
}

static bool read_statement(Reader *reader, const Gutter *gutter) {
    Arena *arena = reader->arena;
    JuliaFunction *function = &reader->function;
    if (gutter->opens_block) {
        const uint32_t number = gutter->numbers[gutter->number_count - 1];
        /* Nothing else opens an IRCode. */
        if (number == 1 && (function->blocks.count || !function->raw_line) &&
            !open_function(reader))
            return false;
        if (number != function->blocks.count + 1)
            return fail(reader, "this block's number does not follow the last one's");
        if (!VECTOR_PUSH(arena, &function->blocks, (JuliaBlock){function->statements.count}))
            return error_memory(reader->error);
    } else if (!function->blocks.count) {
        return fail(reader, "a statement stands before the first block");
    }
    if (gutter->number_count > gutter->opens_block) {
        close_places(reader, 0);
        if (!open_place(reader, 0, (Scope){.line = gutter->numbers[0]}))
            return error_memory(reader->error);
    }
    const uint32_t open = reader->places.count;
    const JuliaStatement statement = {gutter->rest, reader->line,
                                      open ? reader->places.items[open - 1].place : NO_PLACE,
                                      line_colour(reader)};
    reader->continuable = true;
    reader->nesting = text_ends_with(gutter->rest, "CodeInfo(");
    return VECTOR_PUSH(arena, &function->statements, statement) || error_memory(reader->error);
}

/* A constant, such as a quoted block, may take several lines. */
static void continue_statement(Reader *reader, Text line) {
    JuliaStatement *last =
        &reader->function.statements.items[reader->function.statements.count - 1];
    last->text.length = (size_t)(line.bytes - last->text.bytes) + line.length;
    last->colour = line_colour(reader);
    reader->nesting -= reader->nesting && text_starts_with(line, ")");
    reader->nesting += text_ends_with(line, "CodeInfo(");
    reader->continuable = true;
}

static bool add_note(Reader *reader, Text text, bool opaque) {
    Unit *unit = reader->unit;
    if (opaque && !unit->opaque_count++)
        unit->first_opaque_line = reader->line;
    return VECTOR_PUSH(reader->arena, &reader->function.notes,
                       (JuliaNote){text, line_colour(reader), opaque}) ||
           error_memory(reader->error);
}

/* What code_warntype prints between "MethodInstance for" and the first block. */
static bool read_warntype_header(Reader *reader, Text line) {
    if (text_skip(&line, "Body::")) {
        reader->function.returned = (JuliaNote){line, line_colour(reader)};
        return true;
    }
    if (reader->line != reader->function.raw_line + 1 || !text_skip(&line, "from "))
        return add_note(reader, line, false);
    const size_t module = text_find(line, " @ ");
    if (module == TEXT_NOT_FOUND)
        return true;
    line = text_from(line, module + strlen(" @ "));
    return define_at(reader, read_position(text_from(line, text_find(line, " ") + 1))) ||
           error_memory(reader->error);
}

static bool read_comment(Reader *reader, Text line) {
    if (text_starts_with(line, "# julia "))
        reader->unit->compiler = text_from(line, strlen("# "));
    const bool names = text_skip(&line, "# function ");
    if (!names && !text_skip(&line, "# source "))
        return true;
    if (!close_function(reader))
        return false;
    if (names)
        reader->function.name = text_trim(line);
    return names || define_at(reader, read_position(line)) || error_memory(reader->error);
}

static bool read_unframed_line(Reader *reader, Text line, bool continuable) {
    JuliaFunction *function = &reader->function;
    if (text_skip(&line, "MethodInstance for ")) {
        if (!open_function(reader))
            return false;
        function->name = function->name.length ? function->name : line;
        function->warntype = true;
        return true;
    }
    if (function->warntype && !function->blocks.count)
        return read_warntype_header(reader, line);
    reader->listed = word_in(line, "Any[CodeInfo( Core.CodeInfo[CodeInfo( CodeInfo[CodeInfo(");
    if (reader->listed || text_is(line, "CodeInfo("))
        return reader->framed = open_function(reader);
    if (function->blocks.count && text_skip(&line, "=> ")) {
        function->returned.text = line;
        return close_function(reader);
    }
    if (text_starts_with(line, "#") && !text_starts_with(line, "#= "))
        return read_comment(reader, line);
    if (text_starts_with(line, "julia>") ||
        (byte_is_digit(line.bytes[0]) && text_contains(line, "-element Vector{")))
        return true;
    if (!continuable)
        return add_note(reader, line, true);
    continue_statement(reader, line);
    return true;
}

/* In a vector, the line that closes a function also opens the next or ends the vector. */
static bool close_frame(Reader *reader, Text line) {
    const bool continues = reader->listed && text_ends_with(line, ", CodeInfo(");
    line.length -= continues ? strlen(", CodeInfo(") : reader->listed && text_ends_with(line, "]");
    reader->function.returned.text = text_from(line, strlen(") => "));
    reader->framed = false;
    return continues ? (reader->framed = open_function(reader)) : close_function(reader);
}

static bool read_line(Reader *reader, Text whole) {
    const Gutter gutter = read_gutter(whole);
    Text line = text_trim(whole);
    const bool continuable = reader->continuable;
    reader->continuable = false;
    if (reader->nesting) {
        if (line.length)
            continue_statement(reader, line);
        return true;
    }
    if (text_starts_with(gutter.rest, "@ "))
        return read_source_line(reader, &gutter) || error_memory(reader->error);
    if (gutter.marks && gutter.rest.length)
        return read_statement(reader, &gutter);
    if (gutter.marks || !line.length) {
        for (uint32_t i = 0; i < gutter.closers && reader->places.count; i++)
            close_places(reader, reader->places.items[reader->places.count - 1].column);
        return true;
    }
    if (!reader->framed)
        return read_unframed_line(reader, line, continuable);
    if (text_is(line, ")") || text_starts_with(line, ") => ") ||
        (reader->listed && (text_is(line, ")]") || text_is(line, "), CodeInfo("))))
        return close_frame(reader, line);
    if (!continuable)
        return add_note(reader, line, true);
    continue_statement(reader, line);
    return true;
}

bool julia_read_frames(Arena *arena, Unit *unit, JuliaFile *file, Error *error) {
    Reader reader = {arena, unit, file, error};
    Text rest = unit->source.text, coloured = unit->source.coloured, line;
    while (text_split(&rest, '\n', &line)) {
        reader.line++;
        text_split(&coloured, '\n', &reader.coloured);
        if (!read_line(&reader, without_margin(line, reader.coloured)))
            return false;
    }
    if (!close_function(&reader))
        return false;
    if (reader.function.name.length)
        return fail(&reader, "no code follows the last '# function' line");
    if (reader.function.notes.count && !file->functions.count) {
        reader.line = unit->first_opaque_line;
        return fail(&reader, "expected Julia's code: 'CodeInfo(', 'MethodInstance for' or '1 ─'");
    }
    /* Unknown text after the last function is compared as part of it. */
    for (uint32_t i = 0; i < reader.function.notes.count; i++)
        if (!VECTOR_PUSH(arena, &file->functions.items[file->functions.count - 1].notes,
                         reader.function.notes.items[i]))
            return error_memory(error);
    return true;
}
