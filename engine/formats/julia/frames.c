/* frames.c: what stands around Julia's statements: the lines that open and close a function, the
 * gutter that draws its blocks, and the source lines with their own gutter for inlining. */
#include "engine/base/files.h"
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

/* What precedes the code on a line: numbers, blanks and box-drawing characters, as in "12 3 ─". */
typedef struct {
    uint32_t numbers[2], number_count; /* IRCode's source line, and the block's number */
    uint32_t marks;                    /* how many box-drawing characters it has */
    uint32_t closers;                  /* how many of them are "└" */
    size_t columns;                    /* its width */
    bool opens_block;
    Text rest; /* the line after it */
} Gutter;

static bool fail(const Reader *reader, const char *message) {
    return error_at(reader->error, unit_line(reader->unit, reader->line), "%s", message);
}

/* Reads the box-drawing character that the rest starts with. Returns its length. */
static size_t read_mark(Gutter *gutter) {
    /* A block starts as "3 ─", or as "3 ┄" if several edges lead to it. */
    if (!gutter->marks && gutter->number_count)
        gutter->opens_block =
            text_starts_with(gutter->rest, "─") || text_starts_with(gutter->rest, "┄");
    gutter->marks++;
    if (text_starts_with(gutter->rest, "└"))
        gutter->closers++;
    return strlen("─");
}

/* Reads the number that the rest starts with. Returns its length. */
static size_t read_number(Gutter *gutter) {
    enum { MOST_DIGITS = 9 };
    const size_t length = digits_end(text_slice(gutter->rest, 0, MOST_DIGITS), 0);
    uint32_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = number * 10 + (uint32_t)(gutter->rest.bytes[i] - '0');
    gutter->numbers[gutter->number_count++] = number;
    return length;
}

static Gutter read_gutter(Text line) {
    enum { TAB_COLUMNS = 8 };
    Gutter gutter = {.rest = line};
    while (gutter.rest.length) {
        const char first = gutter.rest.bytes[0];
        size_t length = 1;
        if (text_starts_with(gutter.rest, "\xe2\x94")) /* how each box-drawing character starts */
            length = read_mark(&gutter);
        else if (byte_is_digit(first) && !gutter.marks && gutter.number_count < 2)
            length = read_number(&gutter);
        else if (first == '\t')
            gutter.columns |= TAB_COLUMNS - 1;
        else if (first != ' ')
            break;
        gutter.columns++;
        gutter.rest = text_from(gutter.rest, length);
    }
    return gutter;
}

/* Coloured IRCode draws its right margin first, and then returns to the first column. */
static Text without_margin(Text line, Text coloured) {
    const size_t end = text_find(coloured, "\x1b[1G");
    if (end == TEXT_NOT_FOUND)
        return line;
    /* `line` has no escapes, so count the bytes of the margin that are outside them. */
    size_t shown = 0;
    bool in_escape = false;
    for (size_t i = 0; i < end; i++) {
        if (coloured.bytes[i] == '\x1b')
            in_escape = true;
        else if (!in_escape)
            shown++;
        else if (byte_is_letter(coloured.bytes[i]))
            in_escape = false;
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
    Text file;
    uint64_t line;
    if (!split_file_and_line(position, &file, &line) || line > INT32_MAX)
        return (Scope){.file = position};
    return (Scope){.file = file, .line = (uint32_t)line};
}

/* Records where the function is defined, unless an earlier line has told that. */
static void define_at(Reader *reader, Scope scope) {
    if (!reader->function.scopes.count)
        VECTOR_PUSH(reader->arena, &reader->function.scopes, scope);
}

/* The index of an inlined function's scope, which is added if it is new. */
static uint32_t inlined_scope(Reader *reader, Scope scope) {
    const Text key =
        arena_format(reader->arena, "%.*s\n%.*s", TEXT_FORMAT(scope.name), TEXT_FORMAT(scope.file));
    const uint32_t index = interner_add(reader->arena, &reader->inlined, key) + 1;
    if (index == reader->function.scopes.count)
        VECTOR_PUSH(reader->arena, &reader->function.scopes, scope);
    return index;
}

static uint32_t innermost_place(const Reader *reader) {
    if (!reader->places.count)
        return NO_PLACE;
    return reader->places.items[reader->places.count - 1].place;
}

static void open_place(Reader *reader, size_t column, Scope scope) {
    JuliaFunction *function = &reader->function;
    define_at(reader, scope);
    Place place = {.line = scope.line, .inlined_at = innermost_place(reader)};
    /* Generated code may come from another file than its method. */
    const bool is_elsewhere =
        scope.file.length &&
        !text_equal(path_base_name(scope.file), path_base_name(function->scopes.items[0].file));
    if (place.inlined_at != NO_PLACE || is_elsewhere)
        place.scope = inlined_scope(reader, scope);
    VECTOR_PUSH(reader->arena, &reader->places,
                (OpenPlace){.column = column, .place = function->places.count});
    VECTOR_PUSH(reader->arena, &function->places, place);
}

static void close_places(Reader *reader, size_t column) {
    while (reader->places.count && reader->places.items[reader->places.count - 1].column >= column)
        reader->places.count--;
}

/* "@ a.jl:113 within `*` @ float.jl:497", where the second is another method of `*`. */
static void read_source_line(Reader *reader, const Gutter *gutter) {
    Text rest = gutter->rest, name = TEXT("");
    close_places(reader, gutter->columns);
    while (text_skip(&rest, "@ ")) {
        const Text frame = field_before(rest, " @ ");
        const size_t within = text_find(frame, " within `");
        if (within != TEXT_NOT_FOUND)
            name = text_slice(frame, within + strlen(" within `"), frame.length - 1);
        Scope scope = read_position(text_slice(frame, 0, within));
        scope.name = name;
        open_place(reader, gutter->columns, scope);
        rest = text_from(rest, frame.length + 1);
    }
}

/* ---- Functions */

static bool close_function(Reader *reader) {
    if (reader->framed)
        return fail(reader, "a CodeInfo lacks its closing ')': the text is cut short");
    if (!reader->function.statements.count) {
        if (reader->function.raw_line)
            return fail(reader, "a function ends before any statement");
        return true; /* none was open */
    }
    VECTOR_PUSH(reader->arena, &reader->file->functions, reader->function);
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

/* For "CodeInfo(". */
static bool open_frame(Reader *reader) {
    if (!open_function(reader))
        return false;
    reader->framed = true;
    return true;
}

static bool open_block(Reader *reader, uint32_t number) {
    JuliaFunction *function = &reader->function;
    /* An IRCode has no heading, so only its first block shows where it starts. */
    const bool is_after_heading = function->raw_line && !function->blocks.count;
    if (number == 1 && !is_after_heading && !open_function(reader))
        return false;
    if (number != function->blocks.count + 1)
        return fail(reader, "this block's number does not follow the last one's");
    VECTOR_PUSH(reader->arena, &function->blocks,
                (JuliaBlock){.first_statement = function->statements.count});
    return true;
}

static bool read_statement(Reader *reader, const Gutter *gutter) {
    uint32_t number_count = gutter->number_count;
    if (gutter->opens_block) {
        number_count--;
        if (!open_block(reader, gutter->numbers[number_count]))
            return false;
    }
    if (!reader->function.blocks.count)
        return fail(reader, "a statement stands before the first block");
    /* A number that is not the block's is IRCode's source line. */
    if (number_count) {
        close_places(reader, 0);
        open_place(reader, 0, (Scope){.line = gutter->numbers[0]});
    }
    const JuliaStatement statement = {.text = gutter->rest,
                                      .raw_line = reader->line,
                                      .place = innermost_place(reader),
                                      .colour = line_colour(reader)};
    VECTOR_PUSH(reader->arena, &reader->function.statements, statement);
    reader->continuable = true;
    reader->nesting = text_ends_with(gutter->rest, "CodeInfo(");
    return true;
}

/* A constant, such as a quoted block, may take several lines. */
static void continue_statement(Reader *reader, Text line) {
    JuliaStatement *last =
        &reader->function.statements.items[reader->function.statements.count - 1];
    last->text.length = (size_t)(line.bytes - last->text.bytes) + line.length;
    last->colour = line_colour(reader);
    if (reader->nesting && text_starts_with(line, ")"))
        reader->nesting--;
    if (text_ends_with(line, "CodeInfo("))
        reader->nesting++;
    reader->continuable = true;
}

static void add_note(Reader *reader, Text text, bool opaque) {
    if (opaque)
        unit_count_opaque(reader->unit, reader->line);
    const JuliaNote note = {.text = text, .colour = line_colour(reader), .opaque = opaque};
    VECTOR_PUSH(reader->arena, &reader->function.notes, note);
}

/* A line of no known form is the rest of the statement just above it, or else opaque. */
static void read_other_line(Reader *reader, Text line, bool continuable) {
    if (continuable)
        continue_statement(reader, line);
    else
        add_note(reader, line, true);
}

/* What code_warntype prints between "MethodInstance for" and the first block. */
static void read_warntype_header(Reader *reader, Text line) {
    if (text_skip(&line, "Body::")) {
        reader->function.returned = (JuliaNote){.text = line, .colour = line_colour(reader)};
        return;
    }
    if (reader->line != reader->function.raw_line + 1 || !text_skip(&line, "from ")) {
        add_note(reader, line, false);
        return;
    }
    /* The second line reads "from f(x) @ Main src/a.jl:12". */
    const size_t module = text_find(line, " @ ");
    if (module == TEXT_NOT_FOUND)
        return;
    line = text_from(line, module + strlen(" @ "));
    define_at(reader, read_position(text_from(line, text_find(line, " ") + 1)));
}

/* "# function" and "# source" speak of the next function, so they close the one before. */
static bool read_comment(Reader *reader, Text line) {
    if (text_starts_with(line, "# julia ")) {
        reader->unit->compiler = text_from(line, strlen("# "));
    } else if (text_skip(&line, "# function ")) {
        if (!close_function(reader))
            return false;
        reader->function.name = text_trim(line);
    } else if (text_skip(&line, "# source ")) {
        if (!close_function(reader))
            return false;
        define_at(reader, read_position(line));
    }
    return true;
}

/* The prompt, or the heading "2-element Vector{Any}:", in text that was copied from the REPL. */
static bool is_from_repl(Text line) {
    if (text_starts_with(line, "julia>"))
        return true;
    return byte_is_digit(line.bytes[0]) && text_contains(line, "-element Vector{");
}

static bool read_unframed_line(Reader *reader, Text line, bool continuable) {
    JuliaFunction *function = &reader->function;
    if (text_skip(&line, "MethodInstance for ")) {
        if (!open_function(reader))
            return false;
        if (!function->name.length)
            function->name = line;
        function->warntype = true;
        return true;
    }
    if (function->warntype && !function->blocks.count) {
        read_warntype_header(reader, line);
        return true;
    }
    reader->listed = word_in(line, "Any[CodeInfo( Core.CodeInfo[CodeInfo( CodeInfo[CodeInfo(");
    if (reader->listed || text_is(line, "CodeInfo("))
        return open_frame(reader);
    if (function->blocks.count && text_skip(&line, "=> ")) {
        function->returned.text = line;
        return close_function(reader);
    }
    if (text_starts_with(line, "#") && !text_starts_with(line, "#= "))
        return read_comment(reader, line);
    if (!is_from_repl(line))
        read_other_line(reader, line, continuable);
    return true;
}

static bool closes_frame(const Reader *reader, Text line) {
    if (text_is(line, ")") || text_starts_with(line, ") => "))
        return true;
    return reader->listed && (text_is(line, ")]") || text_is(line, "), CodeInfo("));
}

static bool close_frame(Reader *reader, Text line) {
    /* In a vector, the line that closes a function also opens the next or ends the vector. */
    const bool opens_next = reader->listed && text_ends_with(line, ", CodeInfo(");
    if (opens_next)
        line.length -= strlen(", CodeInfo(");
    else if (reader->listed && text_ends_with(line, "]"))
        line.length--;
    reader->function.returned.text = text_from(line, strlen(") => "));
    reader->framed = false;
    if (opens_next)
        return open_frame(reader);
    return close_function(reader);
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
    if (text_starts_with(gutter.rest, "@ ")) {
        read_source_line(reader, &gutter);
        return true;
    }
    if (gutter.marks && gutter.rest.length)
        return read_statement(reader, &gutter);
    if (gutter.marks || !line.length) {
        /* Each "└" on a line without code ends one inlined call. */
        for (uint32_t i = 0; i < gutter.closers && reader->places.count; i++)
            close_places(reader, reader->places.items[reader->places.count - 1].column);
        return true;
    }
    if (!reader->framed)
        return read_unframed_line(reader, line, continuable);
    if (closes_frame(reader, line))
        return close_frame(reader, line);
    read_other_line(reader, line, continuable);
    return true;
}

bool julia_read_frames(Arena *arena, Unit *unit, JuliaFile *file, Error *error) {
    Reader reader = {.arena = arena, .unit = unit, .file = file, .error = error};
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
    /* Unknown lines are kept as opaque, so nothing above refuses a binary file. */
    if (!file->functions.count && !unit_expect_text(unit, "Julia's code", error))
        return false;
    if (reader.function.notes.count && !file->functions.count) {
        reader.line = unit->first_opaque_line;
        return fail(&reader, "expected Julia's code: 'CodeInfo(', 'MethodInstance for' or '1 ─'");
    }
    /* Unknown text after the last function is compared as part of it. */
    for (uint32_t i = 0; i < reader.function.notes.count; i++) {
        JuliaFunction *last = &file->functions.items[file->functions.count - 1];
        VECTOR_PUSH(arena, &last->notes, reader.function.notes.items[i]);
    }
    return true;
}
