/* position_calls.c: finds the literals and strings that only tell where a call stands in the
 * source, by following each argument's register back to the instructions that set it. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/common/position_arguments.h"

/* How many lines are looked at for one argument. An address may be loaded before a long loop. */
enum { REACH = 400 };

typedef struct {
    Body *body;
    const CallRules *rules;
    uint32_t *last_lines;               /* by block */
    uint32_t *first_edges, *next_edges; /* the edges into each block, as a list */
    uint32_t *exit_counts;              /* by block */
} Tracer;

static Text register_of(const Tracer *tracer, const Lexeme *lexeme) {
    if (lexeme->role != ROLE_REGISTER && lexeme->role != ROLE_VALUE)
        return TEXT("");
    return tracer->rules->whole_register ? tracer->rules->whole_register(lexeme->text)
                                         : lexeme->text;
}

static bool mentions(const Tracer *tracer, const BodyLine *line, Text name) {
    for (uint32_t i = line->opcode + 1; i < line->count; i++)
        if (text_equal(register_of(tracer, &line->lexemes[i]), name))
            return true;
    return false;
}

/* What an instruction puts into a register: the lexemes of its other operands. */
typedef struct {
    Lexeme *first, *end;
    bool moves;
} Operands;

/* AMD's GPUs issue two instructions as "first :: second". */
static Lexeme *find_second_instruction(const BodyLine *line) {
    for (uint32_t i = line->opcode + 2; i + 1 < line->count; i++)
        if (lexeme_is_mark(&line->lexemes[i - 1], ':') && lexeme_is_mark(&line->lexemes[i], ':'))
            return &line->lexemes[i + 1];
    return NULL;
}

static bool instruction_sets(const Tracer *tracer, Lexeme *opcode, Lexeme *end, Text name,
                             Operands *source) {
    Lexeme *first = opcode + 1;
    if (end - first < 3)
        return false;
    const Lexeme *target = first + lexeme_is_mark(first, '[');
    if (tracer->rules->target_is_last) {
        target = end - 1;
        end -= 2;
    } else {
        while (first < end && !lexeme_is_mark(first++, ','))
            continue;
    }
    *source = (Operands){first, end, word_in(opcode->text, tracer->rules->moves)};
    return text_equal(register_of(tracer, target), name);
}

static bool sets_register(const Tracer *tracer, const BodyLine *line, Text name, Operands *source) {
    if (line->row->kind != ROW_INSTRUCTION || line->opcode >= line->count)
        return false;
    Lexeme *end = line->lexemes + line->count, *second = find_second_instruction(line);
    return (instruction_sets(tracer, line->lexemes + line->opcode, second ? second - 2 : end, name,
                             source) ||
            (second && instruction_sets(tracer, second, end, name, source))) &&
           (!(line->traits & TRAIT_STORE) || (source->moves && tracer->rules->stores_arguments));
}

/* The one number or register that a move copies; else NULL. */
static Lexeme *copied(const Tracer *tracer, const BodyLine *line, Operands source) {
    Lexeme *found = NULL;
    if (!source.moves || line->traits & TRAIT_LOAD)
        return NULL;
    for (Lexeme *lexeme = source.first; lexeme < source.end; lexeme++) {
        if (word_in(lexeme->text, "$ ;") || lexeme_is_mark(lexeme, '#') ||
            (tracer->rules->fillers && word_in(lexeme->text, tracer->rules->fillers)))
            continue;
        if (found)
            return NULL;
        found = lexeme;
    }
    return found;
}

/* The line of data that an instruction's source names, also through a pool of literals. */
static BodyLine *named_data(const Body *body, Operands source) {
    for (const Lexeme *lexeme = source.first; lexeme < source.end; lexeme++) {
        BodyLine *data = body_data_at(body, lexeme);
        const uint32_t pool =
            lexeme->role == ROLE_LABEL ? body->labels.items[lexeme->referent].line + 1 : NO_LINE;
        if (!data && pool < body->own_count && body->lines.items[pool].count > 1 &&
            body->lines.items[pool].row->kind == ROW_DIRECTIVE)
            data = body_data_at(body, &body->lines.items[pool].lexemes[1]);
        if (data)
            return data;
    }
    return NULL;
}

/* The data that a register points to before a line. It goes by the order of the text, since it only
 * gathers evidence, and lightens nothing but paths. */
static BodyLine *trace_string(const Tracer *tracer, uint32_t start, Text name) {
    const Body *body = tracer->body;
    bool copied_from = false; /* a register that calls keep, perhaps */
    for (uint32_t i = start; i-- > 0 && start - i < REACH && name.length;) {
        const BodyLine *line = &body->lines.items[i];
        Operands source;
        if (line->traits & TRAIT_CALL && !copied_from)
            break;
        if (!sets_register(tracer, line, name, &source))
            continue;
        BodyLine *data = named_data(body, source);
        if (data)
            return data;
        const Text earlier = name;
        name = TEXT("");
        for (const Lexeme *lexeme = source.first; lexeme < source.end; lexeme++)
            if (register_of(tracer, lexeme).length && !(line->traits & TRAIT_LOAD))
                name = register_of(tracer, lexeme);
        copied_from |= !text_equal(name, earlier);
    }
    return NULL;
}

typedef struct {
    const BodyLine *call;
    bool certain;    /* the argument is a line; else only where debug info has the same one */
    unsigned budget; /* of lines */
    bool found;
} Search;

static bool stands_on_line(const BodyLine *line, int64_t number) {
    return line->row->position && line->row->position->line == number;
}

/* clang's __LINE__ in a macro is that of its last line, and its debug position that of its first.
 * No code stands between the two. */
static bool ends_macro(const Body *body, const BodyLine *line, int64_t number) {
    const Position *start = line->row->position;
    bool has_later = false;
    if (!start || number <= start->line || number - start->line >= LONGEST_MACRO_CALL)
        return false;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const Position *other = body->lines.items[i].row->position;
        if (!other || other->file_number != start->file_number || other->line <= start->line)
            continue;
        if (other->line <= number)
            return false;
        has_later = true;
    }
    return has_later;
}

static void take_number(const Body *body, Search *search, const BodyLine *line, Lexeme *number) {
    int64_t value;
    if (search->certain || (parse_integer(number->text, &value) &&
                            (stands_on_line(line, value) || stands_on_line(search->call, value) ||
                             ends_macro(body, line, value)))) {
        number->weight = WEIGHT_POSITION;
        search->found = true;
    }
}

/* Looks at the lines of a block before `end`, and then at the blocks that lead only there: an
 * optimizer merges calls, and leaves each its own line. */
static void trace_number(const Tracer *tracer, Search *search, BlockId block, uint32_t end,
                         Text name) {
    const Body *body = tracer->body;
    for (uint32_t i = end; i-- > 0 && body->lines.items[i].block == block;) {
        const BodyLine *line = &body->lines.items[i];
        Operands source;
        if (line->row->kind != ROW_INSTRUCTION)
            continue;
        if (!search->budget || line->traits & TRAIT_CALL)
            return;
        search->budget--;
        if (!mentions(tracer, line, name))
            continue;
        Lexeme *value =
            sets_register(tracer, line, name, &source) ? copied(tracer, line, source) : NULL;
        if (value && value->role == ROLE_NUMBER)
            take_number(body, search, line, value);
        if (!value || !(name = register_of(tracer, value)).length)
            return;
    }
    for (uint32_t edge = tracer->first_edges[block]; edge != TABLE_NONE && search->budget;
         edge = tracer->next_edges[edge]) {
        const BlockId from = body->edges.items[edge].from;
        search->budget--;
        if (tracer->exit_counts[from] == 1)
            trace_number(tracer, search, from, tracer->last_lines[from] + 1, name);
    }
}

static bool mark_line(const Tracer *tracer, uint32_t call, Text name, bool certain) {
    const BodyLine *line = &tracer->body->lines.items[call];
    Search search = {line, certain, REACH};
    trace_number(tracer, &search, line->block, call, name);
    return search.found;
}

/* clang names a lambda or an unnamed type in __PRETTY_FUNCTION__ by its file, line and column. */
static bool names_by_position(Text function) {
    return text_contains(function, "(lambda at ") ||
           (text_contains(function, "(unnamed ") && text_contains(function, " at "));
}

static void mark_call(const Tracer *tracer, uint32_t call, bool has_path) {
    const Body *body = tracer->body;
    const CallRules *rules = tracer->rules;
    CallStrings known = {body_callee(body, &body->lines.items[call])};
    if (!known.callee.length && rules->callee)
        known.callee = rules->callee(body, call);
    PositionArguments found = reporter_known_arguments(known.callee);
    if (!found.lines && !has_path)
        return;
    Text registers[MOST_REPORTED_ARGUMENTS];
    BodyLine *data[MOST_REPORTED_ARGUMENTS];
    Text rest =
        text_of(body->assembly->for_windows && rules->windows_arguments ? rules->windows_arguments
                                                                        : rules->arguments);
    for (uint32_t i = 0; text_split(&rest, ' ', &registers[i]); known.count = ++i) {
        data[i] = trace_string(tracer, call, registers[i]);
        known.strings[i] = body_string_in(body, data[i]);
        if (assembly_is_own_file(body->assembly, known.strings[i]))
            known.own_files |= 1u << i;
        if (data[i] && is_function_name_constant(data[i][-1].row->text))
            known.own_functions |= 1u << i;
    }
    if (!found.lines)
        found = reporter_arguments(&known);
    for (uint32_t i = 0; i < known.count; i++) {
        const Text string = known.strings[i];
        if (found.lines >> i & 1)
            mark_line(tracer, call, registers[i], true);
        if (found.names >> i & 1 && (is_source_path(string) || names_by_position(string)))
            line_lower_weight(data[i]);
    }
    /* Debug info gives away a project's own log(__FILE__, __LINE__), in any order. */
    for (uint32_t i = 0; !found.lines && i < known.count; i++)
        if (known.own_files >> i & 1 &&
            !(i + 1 < known.count && mark_line(tracer, call, registers[i + 1], false)) &&
            !(i + 2 < known.count && mark_line(tracer, call, registers[i + 2], false)) && i)
            mark_line(tracer, call, registers[i - 1], false);
}

static bool start_tracing(Tracer *tracer) {
    const Body *body = tracer->body;
    tracer->last_lines = ARENA_ARRAY(body->arena, uint32_t, body->block_count);
    tracer->exit_counts = ARENA_ARRAY(body->arena, uint32_t, body->block_count);
    tracer->first_edges = arena_handle_array(body->arena, body->block_count);
    tracer->next_edges = arena_handle_array(body->arena, body->edges.count);
    if (body->arena->failed)
        return false;
    for (uint32_t i = 0; i < body->own_count; i++)
        if (body->lines.items[i].block != NO_BLOCK)
            tracer->last_lines[body->lines.items[i].block] = i;
    for (uint32_t i = 0; i < body->edges.count; i++) {
        const BodyEdge edge = body->edges.items[i];
        tracer->exit_counts[edge.from]++;
        tracer->next_edges[i] = tracer->first_edges[edge.to];
        tracer->first_edges[edge.to] = i;
    }
    return true;
}

void body_mark_position_calls(Body *body) {
    Tracer tracer = {body, body->assembly->dialect->calls};
    if (!tracer.rules || !start_tracing(&tracer))
        return;
    bool has_path = false;
    for (uint32_t i = body->own_count; i < body->lines.count && !has_path; i++)
        has_path = is_source_path(body_string_in(body, &body->lines.items[i]));
    for (uint32_t i = 0; i < body->own_count; i++)
        if (body->lines.items[i].traits & TRAIT_CALL && body->lines.items[i].block != NO_BLOCK)
            mark_call(&tracer, i, has_path);
}
