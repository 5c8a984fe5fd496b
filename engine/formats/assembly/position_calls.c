/* position_calls.c: finds the literals and strings that only tell where a call stands in the
 * source, by following each argument's register back to the instructions that set it. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/common/source_positions.h"

/* How many lines are looked at for one argument. An address may be loaded before a long loop. */
enum { REACH = 400 };

typedef struct {
    Body *body;
    const CallRules *rules;
    uint32_t *last_lines;               /* by block */
    uint32_t *first_edges, *next_edges; /* the edges into each block, as a list */
    uint32_t *exit_counts;              /* by block */
    uint64_t *registers;                /* by line: a register_bit for each that it names */
} Tracer;

static Text register_of(const Tracer *tracer, const Lexeme *lexeme) {
    if (lexeme->role != ROLE_REGISTER && lexeme->role != ROLE_VALUE)
        return TEXT("");
    if (!tracer->rules->whole_register)
        return lexeme->text;
    return tracer->rules->whole_register(lexeme->text);
}

/* One of 64 bits, so that most lines can be passed over at a glance. */
static uint64_t register_bit(Text name) {
    unsigned sum = 0;
    for (size_t i = 0; i < name.length; i++)
        sum = sum * 11 + (unsigned char)name.bytes[i];
    return UINT64_C(1) << sum % 64;
}

static bool may_mention(const Tracer *tracer, uint32_t index, Text name) {
    const BodyLine *line = &tracer->body->lines.items[index];
    if (!tracer->registers[index])
        for (uint32_t i = 0; i < line->count; i++)
            tracer->registers[index] |= register_bit(register_of(tracer, &line->lexemes[i]));
    return tracer->registers[index] & register_bit(name);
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
    bool moves; /* the instruction only copies them */
} Operands;

/* AMD's GPUs issue two instructions as "first :: second". */
static Lexeme *find_second_instruction(const BodyLine *line) {
    for (uint32_t i = line->opcode + 2; i + 1 < line->count; i++)
        if (lexeme_is_mark(&line->lexemes[i - 1], ':') && lexeme_is_mark(&line->lexemes[i], ':'))
            return &line->lexemes[i + 1];
    return NULL;
}

/* The lexeme after the first comma; or end. */
static Lexeme *after_comma(Lexeme *first, Lexeme *end) {
    for (Lexeme *lexeme = first; lexeme < end; lexeme++)
        if (lexeme_is_mark(lexeme, ','))
            return lexeme + 1;
    return end;
}

/* Whether the instruction from `opcode` to `end` has the register `name` as its target. */
static bool instruction_sets(const Tracer *tracer, Lexeme *opcode, Lexeme *end, Text name,
                             Operands *source) {
    Lexeme *first = opcode + 1;
    if (end - first < 3)
        return false;
    const Lexeme *target = first;
    if (tracer->rules->target_is_last) {
        target = end - 1;
        end -= 2;
    } else {
        if (lexeme_is_mark(first, '['))
            target++; /* PTX stores an argument, as in "st.param.b32 [param0], 12" */
        first = after_comma(first, end);
    }
    if (!text_equal(register_of(tracer, target), name))
        return false;
    *source = (Operands){
        .first = first, .end = end, .moves = word_in(opcode->text, tracer->rules->moves)};
    return true;
}

static bool either_instruction_sets(const Tracer *tracer, const BodyLine *line, Text name,
                                    Operands *source) {
    Lexeme *opcode = line->lexemes + line->opcode;
    Lexeme *end = line->lexemes + line->count;
    Lexeme *second = find_second_instruction(line);
    if (!second)
        return instruction_sets(tracer, opcode, end, name, source);
    if (instruction_sets(tracer, opcode, second - 2, name, source))
        return true;
    return instruction_sets(tracer, second, end, name, source);
}

static bool sets_register(const Tracer *tracer, const BodyLine *line, Text name, Operands *source) {
    if (!line_is_instruction(line) || line->opcode >= line->count)
        return false;
    if (!either_instruction_sets(tracer, line, name, source))
        return false;
    /* A store's first operand may look like a target, but only PTX passes arguments that way. */
    if (line->traits & TRAIT_STORE)
        return source->moves && tracer->rules->stores_arguments;
    return true;
}

static bool is_filler(const CallRules *rules, const Lexeme *lexeme) {
    if (word_in(lexeme->text, "$ ;") || lexeme_is_mark(lexeme, '#'))
        return true;
    return rules->fillers && word_in(lexeme->text, rules->fillers);
}

/* The one number or register that a line copies into the register `name`; else NULL. */
static Lexeme *copied(const Tracer *tracer, const BodyLine *line, Text name) {
    Operands source;
    if (!sets_register(tracer, line, name, &source))
        return NULL;
    if (!source.moves || line->traits & TRAIT_LOAD)
        return NULL;
    Lexeme *found = NULL;
    for (Lexeme *lexeme = source.first; lexeme < source.end; lexeme++) {
        if (is_filler(tracer->rules, lexeme))
            continue;
        if (found)
            return NULL;
        found = lexeme;
    }
    return found;
}

/* 32-bit Arm keeps addresses in a pool after the code, as in ".LCPI0_0: .long .L.str". */
static BodyLine *pooled_data(const Body *body, const Lexeme *lexeme) {
    if (lexeme->role != ROLE_LABEL)
        return NULL;
    const uint32_t index = body->labels.items[lexeme->referent].line + 1;
    if (index >= body->own_count)
        return NULL;
    const BodyLine *entry = &body->lines.items[index];
    if (entry->count < 2 || entry->row->kind != ROW_DIRECTIVE)
        return NULL;
    return body_data_at(body, &entry->lexemes[1]);
}

/* The line of data that an instruction's source names, also through a pool of literals. */
static BodyLine *named_data(const Body *body, Operands source) {
    for (const Lexeme *lexeme = source.first; lexeme < source.end; lexeme++) {
        BodyLine *data = body_data_at(body, lexeme);
        if (!data)
            data = pooled_data(body, lexeme);
        if (data)
            return data;
    }
    return NULL;
}

/* The last register among the operands; or the empty text. */
static Text last_register(const Tracer *tracer, Operands source) {
    Text last = TEXT("");
    for (const Lexeme *lexeme = source.first; lexeme < source.end; lexeme++) {
        const Text name = register_of(tracer, lexeme);
        if (name.length)
            last = name;
    }
    return last;
}

/* The data that a register points to before the line `start`. This follows the order of the text
 * and not the edges. That is safe, since only a string that is a path may lose weight by it. */
static BodyLine *trace_string(const Tracer *tracer, uint32_t start, Text name) {
    const Body *body = tracer->body;
    /* A call overwrites the argument's own register, but maybe not one that it was copied from. */
    bool survives_calls = false;
    for (uint32_t i = start; i-- > 0 && start - i < REACH && name.length;) {
        const BodyLine *line = &body->lines.items[i];
        if (line->traits & TRAIT_CALL && !survives_calls)
            break;
        Operands source;
        if (!may_mention(tracer, i, name) || !sets_register(tracer, line, name, &source))
            continue;
        BodyLine *data = named_data(body, source);
        if (data)
            return data;
        if (line->traits & TRAIT_LOAD)
            break;
        const Text origin = last_register(tracer, source);
        if (!text_equal(origin, name))
            survives_calls = true;
        name = origin;
    }
    return NULL;
}

/* A search for the numbers that one argument of a call may have. */
typedef struct {
    const BodyLine *call;
    bool certain;    /* the argument is known to be a line; else debug info must agree with it */
    unsigned budget; /* how many more lines and edges may be looked at */
    bool found;
} Search;

static bool stands_on_line(const BodyLine *line, int64_t number) {
    return line->row->position && line->row->position->line == number;
}

/* Whether `number` may be the last line of a macro's call: code follows it, and none precedes it
 * but that of the first line. */
static bool ends_macro(const Body *body, const BodyLine *line, int64_t number) {
    const Position *start = line->row->position;
    if (!start || !may_end_macro_call(start->line, (uint64_t)number))
        return false;
    bool has_later = false;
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

static bool agrees_with_debug_info(const Body *body, const BodyLine *call, const BodyLine *line,
                                   Text number) {
    int64_t value;
    if (!parse_integer(number, &value))
        return false;
    return stands_on_line(line, value) || stands_on_line(call, value) ||
           ends_macro(body, line, value);
}

static void take_number(const Body *body, Search *search, const BodyLine *line, Lexeme *number) {
    if (search->certain || agrees_with_debug_info(body, search->call, line, number->text)) {
        number->weight = WEIGHT_POSITION;
        search->found = true;
    }
}

/* Looks back from the line `end` for the number that the register `name` gets. An optimizer merges
 * several calls into one, with a block before it for each line number. So the search goes on into
 * every block that leads only to this one. */
static void trace_number(const Tracer *tracer, Search *search, BlockId block, uint32_t end,
                         Text name) {
    const Body *body = tracer->body;
    for (uint32_t i = end; i-- > 0 && body->lines.items[i].block == block;) {
        const BodyLine *line = &body->lines.items[i];
        if (!line_is_instruction(line))
            continue;
        if (!search->budget || line->traits & TRAIT_CALL)
            return;
        search->budget--;
        if (!mentions(tracer, line, name))
            continue;
        /* Any use but a copy into the register shows that the number is more than a line. */
        Lexeme *value = copied(tracer, line, name);
        if (!value)
            return;
        if (value->role == ROLE_NUMBER)
            take_number(body, search, line, value);
        name = register_of(tracer, value);
        if (!name.length)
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

typedef struct {
    uint32_t line;
    CallStrings known;
    /* By argument. */
    Text registers[POSITION_ARGUMENT_LIMIT];
    BodyLine *data[POSITION_ARGUMENT_LIMIT]; /* that it points to, or NULL */
} Call;

/* Lowers the weight of the numbers that an argument gets. Returns whether it found any. */
static bool mark_line(const Tracer *tracer, const Call *call, uint32_t argument, bool certain) {
    if (argument >= call->known.count)
        return false;
    const BodyLine *line = &tracer->body->lines.items[call->line];
    Search search = {.call = line, .certain = certain, .budget = REACH};
    trace_number(tracer, &search, line->block, call->line, call->registers[argument]);
    return search.found;
}

static void read_arguments(const Tracer *tracer, Call *call) {
    const Body *body = tracer->body;
    Text rest = text_of(tracer->rules->arguments);
    if (body->assembly->for_windows && tracer->rules->windows_arguments)
        rest = text_of(tracer->rules->windows_arguments);
    for (Text name; text_split(&rest, ' ', &name);) {
        const uint32_t argument = call->known.count++;
        BodyLine *data = trace_string(tracer, call->line, name);
        call->registers[argument] = name;
        call->data[argument] = data;
        if (!data)
            continue;
        const Text string = body_string_in(body, data);
        const Text label = data[-1].row->text;
        call_strings_set(&call->known, argument, string, label);
        if (assembly_is_own_file(body->assembly, string))
            call->known.own_files |= 1u << argument;
    }
}

/* Debug info gives away a project's own log(__FILE__, __LINE__), where the line may also come two
 * arguments after the file, or just before it. */
static void mark_line_near_file(const Tracer *tracer, const Call *call, uint32_t file) {
    if (mark_line(tracer, call, file + 1, false))
        return;
    if (mark_line(tracer, call, file + 2, false))
        return;
    if (file > 0)
        mark_line(tracer, call, file - 1, false);
}

/* has_path tells whether a source file's path is named within reach before it. */
static void mark_call(const Tracer *tracer, uint32_t line, bool has_path) {
    const Body *body = tracer->body;
    Text callee = body_callee(body, &body->lines.items[line]);
    if (!callee.length && tracer->rules->callee)
        callee = tracer->rules->callee(body, line);
    PositionArguments found = position_arguments_of_library(callee);
    if (!found.lines && !has_path)
        return;
    const Position *position = body->lines.items[line].row->position;
    Call call = {.line = line,
                 .known = {.callee = callee, .has_debug_line = position && position->line}};
    read_arguments(tracer, &call);
    if (!found.lines)
        found = position_arguments_of_call(&call.known);
    for (uint32_t i = 0; i < call.known.count; i++) {
        if (argument_set_has(found.lines, i))
            mark_line(tracer, &call, i, true);
        if (!argument_set_has(found.names, i))
            continue;
        if (argument_set_has(call.known.files, i) ||
            is_function_named_by_position(call.known.strings[i]))
            line_lower_weight(call.data[i]);
    }
    if (found.lines)
        return;
    for (uint32_t i = 0; i < call.known.count; i++)
        if (argument_set_has(call.known.own_files, i))
            mark_line_near_file(tracer, &call, i);
}

static void start_tracing(Tracer *tracer) {
    const Body *body = tracer->body;
    tracer->last_lines = ARENA_ARRAY(body->arena, uint32_t, body->block_count);
    tracer->exit_counts = ARENA_ARRAY(body->arena, uint32_t, body->block_count);
    tracer->registers = ARENA_ARRAY(body->arena, uint64_t, body->own_count);
    tracer->first_edges = arena_handle_array(body->arena, body->block_count);
    tracer->next_edges = arena_handle_array(body->arena, body->edges.count);

    for (uint32_t i = 0; i < body->own_count; i++)
        if (body->lines.items[i].block != NO_BLOCK)
            tracer->last_lines[body->lines.items[i].block] = i;
    for (uint32_t i = 0; i < body->edges.count; i++) {
        const BodyEdge edge = body->edges.items[i];
        tracer->exit_counts[edge.from]++;
        tracer->next_edges[i] = tracer->first_edges[edge.to];
        tracer->first_edges[edge.to] = i;
    }
}

static bool names_source_path(const Body *body, const BodyLine *line) {
    const Operands all = {.first = line->lexemes, .end = line->lexemes + line->count};
    return is_source_path(body_string_in(body, named_data(body, all)));
}

void body_mark_position_calls(Body *body) {
    Tracer tracer = {.body = body, .rules = body->assembly->dialect->calls};
    if (!tracer.rules)
        return;
    start_tracing(&tracer);
    uint32_t path_reach = 0; /* the first line that is too far from the latest path */
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (line->traits & TRAIT_CALL && line->block != NO_BLOCK)
            mark_call(&tracer, i, i < path_reach);
        if (line_is_instruction(line) && names_source_path(body, line))
            path_reach = i + REACH;
    }
}
