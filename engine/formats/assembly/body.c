/* body.c: lexes a definition and what it depends on, and resolves their names. */
#include "engine/formats/assembly/body.h"

typedef struct {
    uint32_t last;
    uint32_t current; /* the latest that resolving has passed, or else the first */
} Homonyms;

typedef struct {
    Body *body;
    Interner label_names;
    VECTOR(Homonyms) homonyms; /* the labels of each name */
    HandleMap included;        /* by a definition's id */
    LexemeVector scratch;
} Reader;

static uint32_t add_label(Reader *reader, Text name) {
    Body *body = reader->body;
    const uint32_t label = body->labels.count;
    const uint32_t id = interner_add(body->arena, &reader->label_names, name);
    if (id == TABLE_NONE || body->arena->failed ||
        !VECTOR_PUSH(body->arena, &body->labels, (Label){name, body->lines.count, NO_LABEL}))
        return NO_LABEL;
    if (id == reader->homonyms.count) {
        (void)VECTOR_PUSH(body->arena, &reader->homonyms, (Homonyms){label, label});
    } else {
        body->labels.items[reader->homonyms.items[id].last].next = label;
        reader->homonyms.items[id].last = label;
    }
    return label;
}

static void find_opcode(const Dialect *dialect, BodyLine *line) {
    uint32_t i = 0;
    if (line->count && lexeme_is_mark(&line->lexemes[0], '@')) {
        while (i < line->count && line->lexemes[i].role == ROLE_MARK)
            i++;
        i += i + 1 < line->count;
    }
    for (; i + 1 < line->count; i++) {
        Lexeme *lexeme = &line->lexemes[i];
        if (lexeme->role == ROLE_NAME && !word_in(lexeme->text, dialect->prefixes))
            break;
        if (lexeme->role == ROLE_NAME)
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
    line->count = line->lexemes ? reader->scratch.count : 0;
    for (uint32_t i = 0; i < line->count; i++) {
        line->lexemes[i] = reader->scratch.items[i];
        line->lexemes[i].weight = line->row->weight;
    }
    if (line->row->kind == ROW_INSTRUCTION)
        find_opcode(dialect, line);
    else if (line->count && line->lexemes[0].text.bytes[0] == '.')
        line->lexemes[0].role = ROLE_KEYWORD;
}

static void include(Reader *reader, const Definition *definition) {
    Body *body = reader->body;
    if (handle_map_get(&reader->included, definition->id) != TABLE_NONE ||
        !handle_map_set(body->arena, &reader->included, definition->id, 0))
        return;
    const uint32_t first_line = body->lines.count;
    for (uint32_t i = 0; i < definition->rows.count; i++) {
        const AssemblyRow *row = &definition->rows.items[i];
        BodyLine line = {row, definition, .label = NO_LABEL, .block = NO_BLOCK};
        if (row->kind == ROW_LABEL)
            line.label = add_label(reader, row->text);
        else if (row->kind != ROW_NOTE)
            lex_line(reader, &line);
        if (!VECTOR_PUSH(body->arena, &body->lines, line))
            return;
    }
    if (body->assembly->dialect->refine)
        body->assembly->dialect->refine(body, first_line);
}

/* A name may label several places: "1:" in inline assembly, or a label in PTX's nested scopes.
 * direction is 'f' or 'b' as in "1f"; without one, the nearer label is meant. */
static uint32_t find_label(Reader *reader, Text name, char direction, uint32_t line) {
    const uint32_t id = interner_find(&reader->label_names, name);
    if (id >= reader->homonyms.count)
        return NO_LABEL;
    const Label *labels = reader->body->labels.items;
    Homonyms *near = &reader->homonyms.items[id];
    while (labels[near->current].next != NO_LABEL && labels[labels[near->current].next].line < line)
        near->current = labels[near->current].next;
    const uint32_t earlier = near->current, later = labels[earlier].next;
    if (labels[earlier].line > line || later == NO_LABEL || direction == 'b')
        return earlier;
    return direction == 'f' || labels[later].line - line < line - labels[earlier].line ? later
                                                                                       : earlier;
}

static bool refer_to_label(Reader *reader, Lexeme *lexeme, uint32_t label, uint32_t line) {
    if (label == NO_LABEL)
        return false;
    lexeme->role = ROLE_LABEL;
    lexeme->referent = label;
    reader->body->labels.items[label].used = true;
    reader->body->labels.items[label].shown |= !reader->body->lines.items[line].definition->unwinds;
    return true;
}

static void resolve_number(Reader *reader, Lexeme *lexeme, uint32_t line) {
    const Assembly *assembly = reader->body->assembly;
    const Text digits = text_slice(lexeme->text, 0, lexeme->text.length - 1);
    const char last = lexeme->text.bytes[digits.length];
    int64_t address;
    if (last == 'f' || last == 'b')
        refer_to_label(reader, lexeme, find_label(reader, digits, last, line), line);
    if (assembly->addresses.count && parse_integer(lexeme->text, &address)) {
        const uint32_t symbol = handle_map_get(&assembly->addresses, (uint64_t)address);
        if (symbol != TABLE_NONE) {
            lexeme->role = ROLE_SYMBOL;
            lexeme->referent = symbol;
        }
    }
}

static void resolve_name(Reader *reader, Lexeme *lexeme, uint32_t line) {
    const Assembly *assembly = reader->body->assembly;
    const Text name = without_quotes(lexeme->text);
    if (refer_to_label(reader, lexeme, find_label(reader, name, 0, line), line))
        return;
    const AssemblySymbol *symbol = assembly_find(assembly, name);
    const Definition *definition = symbol ? symbol->definition : NULL;
    if (lexeme->role == ROLE_NAME && !definition)
        lexeme->role = assembly->dialect->classify(name);
    if (!symbol || (lexeme->role != ROLE_NAME && lexeme->role != ROLE_STRING))
        return;
    if (definition &&
        (definition->kind == DEFINITION_PRIVATE || definition->kind == DEFINITION_DECLARATION)) {
        include(reader, definition);
        if (refer_to_label(reader, lexeme, find_label(reader, name, 0, line), line))
            return;
    }
    lexeme->role = ROLE_SYMBOL;
    lexeme->referent = symbol->name.id;
}

/* Including a definition moves the lines, so this holds none by pointer. */
static void resolve_line(Reader *reader, uint32_t index) {
    const BodyLine line = reader->body->lines.items[index];
    const bool holds_text = line.count && row_holds_text(line.lexemes[0].text);
    for (uint32_t i = 0; i < line.count; i++) {
        Lexeme *lexeme = &line.lexemes[i];
        const bool is_modifier = i > 1 && i > line.opcode && lexeme_is_mark(lexeme - 1, '@');
        if (lexeme->role == ROLE_NUMBER)
            resolve_number(reader, lexeme, index);
        else if (lexeme->role == ROLE_NAME && is_modifier)
            lexeme->role = ROLE_KEYWORD;
        else if (lexeme->role == ROLE_NAME || (lexeme->role == ROLE_STRING && !holds_text))
            resolve_name(reader, lexeme, index);
    }
    if (line.row->kind == ROW_INSTRUCTION)
        reader->body->assembly->dialect->describe(&reader->body->lines.items[index]);
}

bool body_read(Arena *arena, const Assembly *assembly, const Definition *definition, Body *body) {
    *body = (Body){arena, assembly, definition};
    Reader reader = {body};
    if (!VECTOR_RESERVE(arena, &body->lines, definition->rows.count))
        return false;
    include(&reader, definition);
    body->own_count = body->lines.count;
    uint32_t attached = 0;
    for (uint32_t line = 0; !arena->failed;) {
        if (line < body->lines.count)
            resolve_line(&reader, line++);
        else if (attached < definition->attached.count)
            include(&reader, definition->attached.items[attached++]);
        else
            return true;
    }
    return false;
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

uint32_t body_count_opcodes(const Body *body, const char *list) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        count += line->row->kind == ROW_INSTRUCTION && word_in(line_opcode(line), list);
    }
    return count;
}

void body_add_figure(const Body *body, Metrics *metrics, const char *name, int64_t amount) {
    int64_t value = 0;
    const Text key = arena_copy_text(body->arena, text_of(name));
    metrics_find(metrics, key, &value);
    metrics_set_named(body->arena, metrics, key, (int64_t)((uint64_t)value + (uint64_t)amount));
}
