/* dialect.c: what PTX's statements mean to a listing. */
#include "engine/formats/ptx/dialect.h"

#include <stdio.h>

#include "engine/listing/print.h"

#define TYPES ".pred .b# .u# .s# .f# .f16x2 .bf16 .bf16x2"
#define SPACES ".global .const .param .shared .local .reg"

static Role classify(Text name) {
    if (name.bytes[0] == '%' || word_in(name, "param# retval# func_retval# temp_param_reg _"))
        return ROLE_REGISTER;
    if (word_in(name, TYPES))
        return ROLE_TYPE;
    return word_in(name, ".* generic WARP_SZ") ? ROLE_KEYWORD : ROLE_NAME;
}

static Text opcode_stem(const BodyLine *line) { return field_before(line_opcode(line), "."); }

/* One declaration: ".param .align 8 .b8 name[16]", ".reg .b32 %r<20>" or ".reg .b32 a, b". */
typedef struct {
    Text space, type;
    uint64_t elements;
    bool unsized;
} Declaration;

/* A state space does, unless it only says where a pointer points. */
static bool starts_declaration(const BodyLine *line, uint32_t index) {
    if (!word_in(line->lexemes[index].text, SPACES))
        return false;
    return index == 0 || !text_is(line->lexemes[index - 1].text, ".ptr");
}

static bool is_declared_name(const Lexeme *lexeme) {
    return lexeme->role != ROLE_MARK && lexeme->role != ROLE_NUMBER && lexeme->text.bytes[0] != '.';
}

/* Reads the declaration at start, up to where the next starts. */
static Declaration read_declaration(const BodyLine *line, uint32_t start) {
    Declaration found = {.space = line->lexemes[start].text};
    uint64_t lanes = 1, latest = 0; /* latest: the elements of the latest name */
    for (uint32_t i = start + 1; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        int64_t number;
        if (word_in(lexeme->text, "= ) ;") || starts_declaration(line, i))
            break;
        if (word_in(lexeme->text, TYPES)) {
            found.type = lexeme->text;
        } else if (word_in(lexeme->text, ".v2 .v4 .v8")) {
            lanes = (uint64_t)(lexeme->text.bytes[2] - '0');
        } else if (word_in(lexeme[-1].text, "[ <")) {
            const bool sized = parse_integer(lexeme->text, &number);
            found.unsized |= !sized;
            latest *= sized ? (uint64_t)number : 0;
        } else if (is_declared_name(lexeme)) {
            found.elements += latest;
            latest = lanes;
        }
    }
    found.elements += latest;
    return found;
}

/* Where "_param_3" starts in a parameter's name, which repeats its function's; or 0. */
static size_t parameter_suffix(Text name) {
    const Text stem = without_final_digits(name);
    const bool found = stem.length < name.length && text_ends_with(stem, "_param_");
    return found ? stem.length - strlen("param_") : 0;
}

typedef struct {
    Interner families;   /* of virtual registers, such as "%rd" */
    Interner parameters; /* by their full names */
} Declared;

/* Notes the families of registers and the parameters that a line declares. A family's size, the
 * 20 in "%r<20>", changes with the registers' numbers, so it is not compared. */
static void note_declarations(Arena *arena, BodyLine *line, Declared *declared) {
    for (uint32_t i = 0; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role != ROLE_NAME)
            continue;
        const bool has_size = i + 2 < line->count && lexeme_is_mark(lexeme + 1, '<');
        if (has_size && text_is(line->lexemes[0].text, ".reg")) {
            interner_add(arena, &declared->families, lexeme->text);
            lexeme[2].weight = WEIGHT_NONE;
        } else if (line->row->kind == ROW_HEADER && parameter_suffix(lexeme->text) &&
                   text_is(line->lexemes[0].text, ".param")) {
            interner_add(arena, &declared->parameters, lexeme->text);
        }
    }
}

static void refine_name(const Declared *declared, Lexeme *lexeme) {
    const Text stem = without_final_digits(lexeme->text);
    if (stem.length == lexeme->text.length)
        return;
    if (interner_find(&declared->families, stem) != TABLE_NONE || text_is(stem, "__local_depot")) {
        lexeme->role = ROLE_VALUE;
    } else if (interner_find(&declared->parameters, lexeme->text) != TABLE_NONE) {
        lexeme->text = text_from(lexeme->text, parameter_suffix(lexeme->text));
        lexeme->role = ROLE_REGISTER;
    }
}

/* The first operand is written, unless it is an address or the instruction writes nothing. */
static void mark_results(BodyLine *line) {
    if (word_in(opcode_stem(line), "bra brx bar barrier call nanosleep"))
        return;
    unsigned depth = 0;
    for (uint32_t i = line->opcode + 1; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme_is_mark(lexeme, '[') || (!depth && lexeme_is_mark(lexeme, ',')))
            return;
        depth = lexeme_depth_after(lexeme, depth, '{', '}');
        if (lexeme->role == ROLE_VALUE)
            lexeme->flags |= TOKEN_DEFINES;
    }
}

/* Each argument of a call may have a line, as may the bracket that closes them. */
static void mark_arguments(BodyLine *line) {
    /* A bracket right after the opcode holds the result. */
    uint32_t open = line->opcode + 2;
    while (open < line->count && !lexeme_is_mark(&line->lexemes[open], '('))
        open++;
    for (uint32_t i = open + 1; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        const bool is_first = i == open + 1;
        if (lexeme_is_mark(lexeme, ')')) {
            lexeme->flags &= ~TOKEN_SPACED;
            if (!is_first)
                lexeme->flags |= TOKEN_WRAPS;
            return;
        }
        if (is_first)
            lexeme->flags &= ~TOKEN_SPACED;
        if (is_first || lexeme_is_mark(lexeme - 1, ','))
            lexeme->flags |= TOKEN_WRAPS;
    }
}

static void refine(Body *body, uint32_t first_line) {
    Declared declared = {0};
    for (uint32_t i = first_line; i < body->lines.count; i++) {
        BodyLine *line = &body->lines.items[i];
        if (!line_is_instruction(line))
            note_declarations(body->arena, line, &declared);
        for (uint32_t index = 0; index < line->count; index++)
            if (line->lexemes[index].role == ROLE_NAME)
                refine_name(&declared, &line->lexemes[index]);
        if (!line_is_instruction(line))
            continue;
        mark_results(line);
        if (text_is(opcode_stem(line), "call"))
            mark_arguments(line);
    }
}

PtxAccess ptx_read_access(Text opcode) {
    PtxAccess access = {
        .space = TEXT("global"), .type = TEXT("b8"), .lanes = 1, .is_generic = true};
    for (Text part; text_split(&opcode, '.', &part);) {
        part = field_before(part, "::");
        access.is_generic &= !word_in(part, "global const param shared local");
        if (word_in(part, "global const param shared local"))
            access.space = part;
        else if (word_in(part, "v2 v4 v8"))
            access.lanes = (unsigned)(part.bytes[1] - '0');
        else if (word_in(part, "b# u# s# f#") && part.length <= 4)
            access.type = part;
    }
    return access;
}

static ControlTransfer flow_of(Text stem) {
    if (text_is(stem, "bra"))
        return FLOW_JUMP;
    if (text_is(stem, "brx"))
        return FLOW_INDIRECT;
    if (word_in(stem, "ret exit"))
        return FLOW_RETURN;
    if (text_is(stem, "trap"))
        return FLOW_STOP;
    return FLOW_NEXT;
}

static void describe(BodyLine *line) {
    const Text stem = opcode_stem(line), opcode = line_opcode(line);
    line->conditional = line->opcode > 0; /* a guard precedes the opcode */
    line->flow = flow_of(stem);
    line->traits = line_access_traits(word_in(stem, "ld ldu ldmatrix atom tex"),
                                      word_in(stem, "st stmatrix atom red"));
    if (text_is(stem, "call"))
        line->traits |= TRAIT_CALL;
    if (word_in(stem, "bar barrier") && !text_contains(opcode, ".warp"))
        line->traits |= TRAIT_BARRIER;
    const bool is_vector = line_accesses_memory(line) ? ptx_read_access(opcode).lanes > 1
                                                      : text_ends_with(opcode, "x2");
    if (is_vector)
        line->traits |= TRAIT_VECTOR;
}

uint64_t ptx_type_bytes(Text type) {
    text_skip(&type, ".");
    if (text_ends_with(type, "x2")) /* a pair of 16-bit floats */
        return 4;
    int64_t bits;
    if (!number_after(text_from(type, 1), "", &bits)) /* .bf16 */
        return 2;
    return (uint64_t)bits / 8;
}

static void count_declaration(const Body *body, const Declaration *found, Metrics *metrics) {
    char name[64];
    if (text_is(found->space, ".reg")) {
        snprintf(name, sizeof name, "virtual_registers_%.*s",
                 TEXT_FORMAT(text_from(found->type, 1)));
        if (found->type.length && found->type.length < 8)
            body_add_metric(body, metrics, name, (int64_t)found->elements);
        return;
    }
    const uint64_t bytes = found->elements * ptx_type_bytes(found->type);
    snprintf(name, sizeof name, "%.*s_bytes", TEXT_FORMAT(text_from(found->space, 1)));
    body_add_metric(body, metrics, name, (int64_t)bytes);
    if (found->unsized && text_is(found->space, ".shared"))
        metrics_set_named(body->arena, metrics, TEXT("dynamic_shared"), 1);
}

/* ".maxntid 256, 1, 1" counts as the product. */
static void read_bound(const Body *body, const BodyLine *line, uint32_t start, Metrics *metrics) {
    static const struct {
        const char *directives, *metric;
    } rows[] = {{".maxntid .reqntid", BLOCK_THREADS_METRIC},
                {".minnctapersm", LEAST_BLOCKS_METRIC},
                {".maxnreg", MOST_REGISTERS_METRIC}};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        if (!word_in(line->lexemes[start].text, rows[row].directives))
            continue;
        uint32_t product = 1;
        uint64_t number;
        for (uint32_t i = start + 1; i < line->count && line->lexemes[i].text.bytes[0] != '.'; i++)
            if (text_to_unsigned(line->lexemes[i].text, &number))
                product *= (uint32_t)number;
        metrics_set_named(body->arena, metrics, text_of(rows[row].metric), product);
    }
}

static void count_declarations(const Body *body, const BodyLine *line, Metrics *metrics) {
    if (!line->count || line_is_instruction(line))
        return;
    if (text_is(line->lexemes[0].text, ".callprototype"))
        return;
    for (uint32_t i = 0; i < line->count; i++) {
        read_bound(body, line, i, metrics);
        if (starts_declaration(line, i)) {
            const Declaration found = read_declaration(line, i);
            count_declaration(body, &found, metrics);
        }
    }
}

/* Variables of the module count for each function that names them. */
static void count_variables(const Body *body, const BodyLine *line, HandleMap *counted,
                            Metrics *metrics) {
    const Lexeme *named = line_last(line, ROLE_SYMBOL);
    if (!named)
        return;
    const Definition *data = body->assembly->symbols.items[named->referent]->definition;
    if (!data || data->kind != DEFINITION_DATA)
        return;
    if (handle_map_get(counted, data->id) != TABLE_NONE)
        return;
    handle_map_set(body->arena, counted, data->id, 0);
    const AssemblyRow *row = &data->rows.items[data->rows.count - 1];
    LexemeVector lexemes = {0};
    lexemes_add(body->arena, field_before(row->text, "="), ptx_dialect.lex_rules, &lexemes);
    count_declarations(
        body, &(BodyLine){.row = row, .lexemes = lexemes.items, .count = lexemes.count}, metrics);
}

static void measure(const Body *body, Metrics *metrics) {
    static const char *const always[] = {"param_bytes", "shared_bytes", "local_bytes",
                                         "const_bytes", "global_bytes", "dynamic_shared",
                                         "barriers"};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        body_add_metric(body, metrics, always[i], 0);
    HandleMap counted = {0};
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (!line_is_instruction(line)) {
            count_declarations(body, line, metrics);
            continue;
        }
        count_variables(body, line, &counted, metrics);
        if (line->traits & TRAIT_BARRIER)
            body_add_metric(body, metrics, "barriers", 1);
        if (word_in(opcode_stem(line), "ld ldu st")) {
            const PtxAccess access = ptx_read_access(line_opcode(line));
            char name[64];
            snprintf(name, sizeof name, "%.*s_%s_%.*s", TEXT_FORMAT(access.space),
                     line->traits & TRAIT_LOAD ? "loads" : "stores", TEXT_FORMAT(access.type));
            body_add_metric(body, metrics, name, access.lanes);
        }
    }
}

static const CallRules call_rules = {.arguments = "param0 param1 param2 param3 param4 param5",
                                     .moves = "mov.* st.param.*",
                                     .stores_arguments = true};

const Dialect ptx_dialect = {
    .layout = LAYOUT_WRAPPED_CALLS | LAYOUT_ALIGNED_GUARDS | LAYOUT_TABBED_OPERANDS,
    .lex_rules = LEX_DOLLAR_NAMES | LEX_PTX,
    .indent = 8,
    .label_sort = "$L__BB",
    .data_sort = "$data",
    .prefixes = "",
    .classify = classify,
    .describe = describe,
    .refine = refine,
    .calls = &call_rules,
    .measure = measure,
};
