/* body.c: lexes a definition and what it depends on, and resolves their names. */
#include "engine/formats/assembly/body.h"

/* The labels that have one name, linked by Label.next. */
typedef struct {
    uint32_t last;
    uint32_t current; /* the latest that resolving has passed, or else the first */
} LabelChain;

typedef struct {
    Body *body;
    Interner label_names;
    VECTOR(LabelChain) chains; /* by a name's number in label_names */
    HandleMap included;        /* by a definition's id */
    LexemeVector scratch;
} Reader;

/* For the line that is added next. */
static uint32_t add_label(Reader *reader, Text name) {
    Body *body = reader->body;
    const uint32_t label = body->labels.count;
    VECTOR_PUSH(body->arena, &body->labels,
                (Label){.name = name, .line = body->lines.count, .next = NO_LABEL});
    const uint32_t id = interner_add(body->arena, &reader->label_names, name);
    if (id == reader->chains.count) {
        VECTOR_PUSH(body->arena, &reader->chains, (LabelChain){.last = label, .current = label});
    } else {
        body->labels.items[reader->chains.items[id].last].next = label;
        reader->chains.items[id].last = label;
    }
    return label;
}

/* How many lexemes a guard such as "@!%p1" takes at the start of a line. */
static uint32_t guard_length(const BodyLine *line) {
    if (!line->count || !lexeme_is_mark(&line->lexemes[0], '@'))
        return 0;
    uint32_t marks = 0;
    while (marks < line->count && line->lexemes[marks].role == ROLE_MARK)
        marks++;
    return marks + 1 < line->count ? marks + 1 : marks;
}

static void find_opcode(const Dialect *dialect, BodyLine *line) {
    uint32_t i = guard_length(line);
    /* The opcode is the first name that is no prefix, or else the last lexeme. */
    for (; i + 1 < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role != ROLE_NAME)
            continue;
        if (!word_in(lexeme->text, dialect->prefixes))
            break;
        lexeme->role = ROLE_KEYWORD;
    }
    line->opcode = i;
    if (i < line->count)
        line->lexemes[i].role = ROLE_OPCODE;
}

static void lex_line(Reader *reader, BodyLine *line) {
    const Dialect *dialect = reader->body->assembly->dialect;
    Arena *arena = reader->body->arena;
    reader->scratch.count = 0;
    lexemes_add(arena, line->row->text, dialect->lex_rules, &reader->scratch);
    line->lexemes = arena_allocate(arena, reader->scratch.count * sizeof *line->lexemes);
    line->count = reader->scratch.count;
    for (uint32_t i = 0; i < line->count; i++) {
        line->lexemes[i] = reader->scratch.items[i];
        line->lexemes[i].weight = line->row->weight;
    }
    if (line->row->kind == ROW_INSTRUCTION)
        find_opcode(dialect, line);
    else if (line->count && line->lexemes[0].text.bytes[0] == '.')
        line->lexemes[0].role = ROLE_KEYWORD;
}

/* Appends a definition's lines, unless the body already has them. */
static void include(Reader *reader, const Definition *definition) {
    Body *body = reader->body;
    if (handle_map_get(&reader->included, definition->id) != TABLE_NONE)
        return;
    handle_map_set(body->arena, &reader->included, definition->id, 0);
    const uint32_t first_line = body->lines.count;
    for (uint32_t i = 0; i < definition->rows.count; i++) {
        const AssemblyRow *row = &definition->rows.items[i];
        BodyLine line = {
            .row = row, .definition = definition, .label = NO_LABEL, .block = NO_BLOCK};
        if (row->kind == ROW_LABEL)
            line.label = add_label(reader, row->text);
        else if (row->kind != ROW_NOTE)
            lex_line(reader, &line);
        VECTOR_PUSH(body->arena, &body->lines, line);
    }
    if (body->assembly->dialect->refine)
        body->assembly->dialect->refine(body, first_line);
}

/* A name may label several places: "1:" in inline assembly, or a label in PTX's nested scopes.
 * direction is 'f' or 'b' as in "1f"; without one, the nearer label is meant. */
static uint32_t find_label(Reader *reader, Text name, char direction, uint32_t line) {
    const uint32_t id = interner_find(&reader->label_names, name);
    if (id == TABLE_NONE)
        return NO_LABEL;
    const Label *labels = reader->body->labels.items;
    /* Lines are resolved in order, so the search goes on from where it last stopped. */
    LabelChain *chain = &reader->chains.items[id];
    uint32_t later = labels[chain->current].next;
    while (later != NO_LABEL && labels[later].line < line) {
        chain->current = later;
        later = labels[later].next;
    }
    const uint32_t earlier = chain->current;
    if (labels[earlier].line > line || later == NO_LABEL || direction == 'b')
        return earlier;
    const bool later_is_nearer = labels[later].line - line < line - labels[earlier].line;
    if (direction == 'f' || later_is_nearer)
        return later;
    return earlier;
}

/* Makes the lexeme refer to the label of that name. False if the body has none. */
static bool refer_to_label(Reader *reader, Lexeme *lexeme, Text name, char direction,
                           uint32_t line) {
    const uint32_t index = find_label(reader, name, direction, line);
    if (index == NO_LABEL)
        return false;
    lexeme->role = ROLE_LABEL;
    lexeme->referent = index;
    Label *label = &reader->body->labels.items[index];
    label->used = true;
    if (!reader->body->lines.items[line].definition->unwinds)
        label->shown = true;
    return true;
}

/* What looks like a number may be a label, as "1f" is, or the address that Julia gave a symbol. */
static void resolve_number(Reader *reader, Lexeme *lexeme, uint32_t line) {
    const Assembly *assembly = reader->body->assembly;
    const Text digits = text_slice(lexeme->text, 0, lexeme->text.length - 1);
    const char last = lexeme->text.bytes[digits.length];
    if (last == 'f' || last == 'b')
        refer_to_label(reader, lexeme, digits, last, line);
    int64_t address;
    if (!assembly->addresses.count || !parse_integer(lexeme->text, &address))
        return;
    const uint32_t symbol = handle_map_get(&assembly->addresses, (uint64_t)address);
    if (symbol != TABLE_NONE) {
        lexeme->role = ROLE_SYMBOL;
        lexeme->referent = symbol;
    }
}

static bool is_listed_with_users(const Definition *definition) {
    return definition->kind == DEFINITION_PRIVATE || definition->kind == DEFINITION_DECLARATION;
}

static void resolve_name(Reader *reader, Lexeme *lexeme, uint32_t line) {
    const Assembly *assembly = reader->body->assembly;
    const Text name = without_quotes(lexeme->text);
    if (refer_to_label(reader, lexeme, name, 0, line))
        return;
    const AssemblySymbol *symbol = assembly_find(assembly, name);
    const Definition *definition = symbol ? symbol->definition : NULL;
    /* A name that the file defines is a symbol, even if it is spelt like a register. */
    if (lexeme->role == ROLE_NAME && !definition) {
        lexeme->role = assembly->dialect->classify(name);
        if (lexeme->role != ROLE_NAME)
            return;
    }
    if (!symbol)
        return;
    if (definition && is_listed_with_users(definition)) {
        include(reader, definition);
        if (refer_to_label(reader, lexeme, name, 0, line))
            return;
    }
    lexeme->role = ROLE_SYMBOL;
    lexeme->referent = symbol->name.id;
}

/* As PLT is in "call puts@PLT". */
static bool is_modifier(const BodyLine *line, uint32_t index) {
    return index > GREATER(line->opcode, 1) && lexeme_is_mark(&line->lexemes[index - 1], '@');
}

/* Including a definition moves the lines, so this holds none by pointer. */
static void resolve_line(Reader *reader, uint32_t index) {
    const BodyLine line = reader->body->lines.items[index];
    const bool holds_text = line.count && row_holds_text(line.lexemes[0].text);
    for (uint32_t i = 0; i < line.count; i++) {
        Lexeme *lexeme = &line.lexemes[i];
        switch (lexeme->role) {
        case ROLE_NUMBER: resolve_number(reader, lexeme, index); break;
        case ROLE_NAME:
            if (is_modifier(&line, i))
                lexeme->role = ROLE_KEYWORD;
            else
                resolve_name(reader, lexeme, index);
            break;
        case ROLE_STRING:
            if (!holds_text)
                resolve_name(reader, lexeme, index);
            break;
        default: break;
        }
    }
    if (line_is_instruction(&line))
        reader->body->assembly->dialect->describe(&reader->body->lines.items[index]);
}

void body_read(Arena *arena, const Assembly *assembly, const Definition *definition, Body *body) {
    *body = (Body){.arena = arena, .assembly = assembly, .definition = definition};
    Reader reader = {.body = body};
    VECTOR_RESERVE(arena, &body->lines, definition->rows.count);
    include(&reader, definition);
    body->own_count = body->lines.count;
    /* Resolving a line may append the lines of what it names, which are resolved in turn. */
    uint32_t line = 0, attached = 0;
    for (;;) {
        if (line < body->lines.count)
            resolve_line(&reader, line++);
        else if (attached < definition->attached.count)
            include(&reader, definition->attached.items[attached++]);
        else
            return;
    }
}

Lexeme *line_last(const BodyLine *line, Role role) {
    for (uint32_t i = line->count; i-- > 0;)
        if (line->lexemes[i].role == role)
            return &line->lexemes[i];
    return NULL;
}

Text body_callee(const Body *body, const BodyLine *line) {
    const Lexeme *callee = line_last(line, ROLE_SYMBOL);
    return callee ? body->assembly->symbols.items[callee->referent]->name.raw : TEXT("");
}

void body_count_opcodes(const Body *body, const OpcodeMetric *rows, size_t count,
                        Metrics *metrics) {
    for (size_t row = 0; row < count; row++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < body->own_count; i++) {
            const BodyLine *line = &body->lines.items[i];
            if (line_is_instruction(line) && word_in(line_opcode(line), rows[row].opcodes))
                found++;
        }
        body_add_metric(body, metrics, rows[row].metric, found);
    }
}

void body_add_metric(const Body *body, Metrics *metrics, const char *name, int64_t amount) {
    int64_t value = 0;
    const Text key = arena_copy_text(body->arena, text_of(name));
    metrics_find(metrics, key, &value);
    metrics_set_named(body->arena, metrics, key, (int64_t)((uint64_t)value + (uint64_t)amount));
}
