/* dialect.c: what PTX's statements mean to a listing. */
#include "engine/formats/ptx/dialect.h"

#include <stdio.h>

#include "engine/listing/print.h"

#define TYPES ".pred .b# .u# .s# .f# .f16x2 .bf16 .bf16x2"
#define SPACES ".global .const .param .shared .local .reg"

static Role classify(Text name) {
    if (name.bytes[0] == '%' || word_in(name, "param# retval# func_retval# temp_param_reg _"))
        return ROLE_REGISTER;
    return word_in(name, TYPES)                  ? ROLE_TYPE
           : word_in(name, ".* generic WARP_SZ") ? ROLE_KEYWORD
                                                 : ROLE_NAME;
}

static Text opcode_stem(const BodyLine *line) {
    const Text opcode = line_opcode(line);
    return text_slice(opcode, 0, text_find(opcode, "."));
}

/* One declaration: ".param .align 8 .b8 name[16]", ".reg .b32 %r<20>" or ".reg .b32 a, b". */
typedef struct {
    Text space, type;
    uint64_t elements;
    bool unsized;
} Declaration;

/* Reads the one that starts at a state space, up to where the next starts. */
static Declaration read_declaration(const BodyLine *line, uint32_t start) {
    Declaration found = {line->lexemes[start].text};
    uint64_t lanes = 1, latest = 0;
    for (uint32_t i = start + 1; i < line->count; i++) {
        const Lexeme *lexeme = &line->lexemes[i];
        int64_t number;
        if (word_in(lexeme->text, "= ) ;") ||
            (word_in(lexeme->text, SPACES) && !text_is(lexeme[-1].text, ".ptr")))
            break;
        if (word_in(lexeme->text, TYPES)) {
            found.type = lexeme->text;
        } else if (word_in(lexeme->text, ".v2 .v4 .v8")) {
            lanes = (uint64_t)(lexeme->text.bytes[2] - '0');
        } else if (word_in(lexeme[-1].text, "[ <")) {
            const bool sized = parse_integer(lexeme->text, &number);
            found.unsized |= !sized;
            latest *= sized ? (uint64_t)number : 0;
        } else if (lexeme->role != ROLE_MARK && lexeme->role != ROLE_NUMBER &&
                   lexeme->text.bytes[0] != '.') {
            found.elements += latest;
            latest = lanes;
        }
    }
    found.elements += latest;
    return found;
}

static bool declares(const BodyLine *line, uint32_t index) {
    return line->row->kind != ROW_INSTRUCTION && word_in(line->lexemes[index].text, SPACES) &&
           !(index && text_is(line->lexemes[index - 1].text, ".ptr"));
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

/* The size of a family of registers follows from their numbers, so it is noise as they are. */
static void note_declarations(Arena *arena, BodyLine *line, Declared *declared) {
    for (uint32_t i = 0; i < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role != ROLE_NAME)
            continue;
        if (text_is(line->lexemes[0].text, ".reg") && i + 2 < line->count &&
            lexeme_is_mark(lexeme + 1, '<')) {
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
        depth += lexeme_is_mark(lexeme, '{') - (depth && lexeme_is_mark(lexeme, '}'));
        if (lexeme->role == ROLE_VALUE)
            lexeme->flags |= TOKEN_DEFINES;
    }
}

/* Each argument of a call may have a line, as may the bracket that closes them. */
static void mark_arguments(BodyLine *line) {
    uint32_t open = NO_LINE;
    for (uint32_t i = line->opcode + 2; i < line->count && open == NO_LINE; i++)
        if (lexeme_is_mark(&line->lexemes[i], '('))
            open = i;
    for (uint32_t i = open; open != NO_LINE && ++i < line->count;) {
        Lexeme *lexeme = &line->lexemes[i];
        const bool closes = lexeme_is_mark(lexeme, ')');
        if (closes || i == open + 1)
            lexeme->flags &= ~TOKEN_SPACED;
        if (closes ? i > open + 1 : i == open + 1 || lexeme_is_mark(lexeme - 1, ','))
            lexeme->flags |= TOKEN_WRAPS;
        if (closes)
            return;
    }
}

static void refine(Body *body, uint32_t first_line) {
    Declared declared = {0};
    for (uint32_t i = first_line; i < body->lines.count; i++) {
        BodyLine *line = &body->lines.items[i];
        const bool is_instruction = line->row->kind == ROW_INSTRUCTION;
        if (!is_instruction)
            note_declarations(body->arena, line, &declared);
        for (uint32_t index = 0; index < line->count; index++)
            if (line->lexemes[index].role == ROLE_NAME)
                refine_name(&declared, &line->lexemes[index]);
        if (is_instruction)
            mark_results(line);
        if (is_instruction && text_is(opcode_stem(line), "call"))
            mark_arguments(line);
    }
}

typedef struct {
    Text space, type;
    unsigned lanes;
} Access;

static Access read_access(Text opcode) {
    Access access = {TEXT("global"), TEXT("b8"), 1};
    for (Text part; text_split(&opcode, '.', &part);) {
        part = text_slice(part, 0, text_find(part, "::"));
        if (word_in(part, "global const param shared local"))
            access.space = part;
        else if (word_in(part, "v2 v4 v8"))
            access.lanes = (unsigned)(part.bytes[1] - '0');
        else if (word_in(part, "b# u# s# f#") && part.length <= 4)
            access.type = part;
    }
    return access;
}

static void describe(BodyLine *line) {
    const Text stem = opcode_stem(line), opcode = line_opcode(line);
    line->conditional = line->opcode > 0;
    line->flow = text_is(stem, "bra")        ? FLOW_JUMP
                 : text_is(stem, "brx")      ? FLOW_INDIRECT
                 : word_in(stem, "ret exit") ? FLOW_RETURN
                 : text_is(stem, "trap")     ? FLOW_STOP
                                             : FLOW_NEXT;
    const bool is_barrier = word_in(stem, "bar barrier") && !text_contains(opcode, ".warp");
    line->traits = (text_is(stem, "call") ? TRAIT_CALL : 0) | (is_barrier ? TRAIT_BARRIER : 0) |
                   (word_in(stem, "ld ldu ldmatrix atom tex") ? TRAIT_LOAD : 0) |
                   (word_in(stem, "st stmatrix atom red") ? TRAIT_STORE : 0);
    if (line->traits & (TRAIT_LOAD | TRAIT_STORE) ? read_access(opcode).lanes > 1
                                                  : text_ends_with(opcode, "x2"))
        line->traits |= TRAIT_VECTOR;
}

static uint64_t type_bytes(Text type) {
    int64_t bits;
    return number_after(text_from(type, 2), "", &bits) ? (uint64_t)bits / 8 : 2;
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
    const uint64_t bytes =
        found->elements * (text_ends_with(found->type, "x2") ? 4 : type_bytes(found->type));
    snprintf(name, sizeof name, "%.*s_bytes", TEXT_FORMAT(text_from(found->space, 1)));
    body_add_metric(body, metrics, name, (int64_t)bytes);
    if (found->unsized && text_is(found->space, ".shared"))
        metrics_set_named(body->arena, metrics, TEXT("dynamic_shared"), 1);
}

static void count_declarations(const Body *body, const BodyLine *line, Metrics *metrics) {
    for (uint32_t i = 0; i < line->count && !text_is(line->lexemes[0].text, ".callprototype");
         i++) {
        if (declares(line, i)) {
            const Declaration found = read_declaration(line, i);
            count_declaration(body, &found, metrics);
        }
    }
}

/* Variables of the module count for each function that names them. */
static void count_variables(const Body *body, const BodyLine *line, HandleMap *counted,
                            Metrics *metrics) {
    const Lexeme *named = line_last(line, ROLE_SYMBOL);
    const Definition *data =
        named ? body->assembly->symbols.items[named->referent]->definition : NULL;
    if (!data || data->kind != DEFINITION_DATA || handle_map_get(counted, data->id) != TABLE_NONE)
        return;
    handle_map_set(body->arena, counted, data->id, 0);
    const AssemblyRow *row = &data->rows.items[data->rows.count - 1];
    LexemeVector lexemes = {0};
    lexemes_add(body->arena, text_slice(row->text, 0, text_find(row->text, "=")),
                ptx_dialect.lex_rules, &lexemes);
    count_declarations(body, &(BodyLine){row, .lexemes = lexemes.items, .count = lexemes.count},
                       metrics);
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
        if (line->row->kind != ROW_INSTRUCTION) {
            count_declarations(body, line, metrics);
            continue;
        }
        count_variables(body, line, &counted, metrics);
        if (line->traits & TRAIT_BARRIER)
            body_add_metric(body, metrics, "barriers", 1);
        if (word_in(opcode_stem(line), "ld ldu st")) {
            const Access access = read_access(line_opcode(line));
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
