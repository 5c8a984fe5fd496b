/* listing.c: writes a Body as a listing. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/comments.h"
#include "engine/formats/assembly/positions.h"

#define NO_WORD UINT32_MAX

typedef struct {
    Body body;
    const Dialect *dialect;
    const AssemblySymbol *own; /* differs from the body's for an alias */
    ListingBuilder *builder;
    Placer placer;
    WordId *label_words;
    Interner value_names;
    HandleVector value_words;
    HandleVector weak_symbols; /* that it names and the file does not define */
    BlockId block;
} Writer;

static WordId label_word(Writer *writer, uint32_t index) {
    const Label *label = &writer->body.labels.items[index];
    if (writer->label_words[index] == NO_WORD) {
        const bool is_data = label->line >= writer->body.own_count;
        const char *sort = !label->shown ? ".Lunwind"
                           : is_data     ? writer->dialect->data_sort
                                         : writer->dialect->label_sort;
        writer->label_words[index] =
            listing_local(writer->builder, is_data ? WORD_SYMBOL : WORD_LABEL, text_of(sort),
                          (Text){0}, label->name);
    }
    return writer->label_words[index];
}

static WordId value_word(Writer *writer, Text name) {
    const uint32_t id = interner_add(writer->body.arena, &writer->value_names, name);
    if (id < writer->value_words.count)
        return writer->value_words.items[id];
    const WordId word =
        listing_local(writer->builder, WORD_VALUE, without_final_digits(name), (Text){0}, name);
    (void)VECTOR_PUSH(writer->body.arena, &writer->value_words, word);
    return word;
}

static WordId own_word(Writer *writer) {
    const CleanName *name = &writer->own->name;
    return listing_own_name(writer->builder, name->text, name->raw, name->raw);
}

static void note_weak_symbol(Writer *writer, const AssemblySymbol *symbol) {
    for (uint32_t i = 0; i < writer->weak_symbols.count; i++)
        if (writer->weak_symbols.items[i] == symbol->name.id)
            return;
    (void)VECTOR_PUSH(writer->body.arena, &writer->weak_symbols, symbol->name.id);
}

static WordId symbol_word(Writer *writer, const AssemblySymbol *symbol) {
    if (symbol == writer->own || symbol == writer->body.definition->symbol)
        return own_word(writer);
    if (!symbol->definition && symbol->flags & SYMBOL_WEAK)
        note_weak_symbol(writer, symbol);
    if (!symbol->is_label || !symbol->definition->symbol)
        return clean_name_word(writer->builder, &symbol->name);
    /* A label in another definition goes by its place there. */
    CleanName name = symbol->definition->symbol->name;
    name.text = arena_format(writer->body.arena, "%.*s+%u", TEXT_FORMAT(name.text), symbol->offset);
    name.compared = (Text){0};
    return clean_name_word(writer->builder, &name);
}

static WordId lexeme_word(Writer *writer, const Lexeme *lexeme) {
    switch (lexeme->role) {
    case ROLE_LABEL: return label_word(writer, lexeme->referent);
    case ROLE_VALUE: return value_word(writer, lexeme->text);
    case ROLE_SYMBOL:
        return symbol_word(writer, writer->body.assembly->symbols.items[lexeme->referent]);
    default:
        return listing_word(writer->builder, role_word_class(lexeme->role), lexeme->weight,
                            lexeme->text);
    }
}

static void add_word(Writer *writer, WordClass word_class, const char *text, unsigned flags) {
    listing_add_token(writer->builder,
                      listing_word(writer->builder, word_class, WEIGHT_CODE, text_of(text)), flags);
}

/* Tabs become tokens' blanks, as no listing may hold one. */
static void add_note(Writer *writer, Text text, Shown shown, unsigned flags) {
    for (Text piece; text_split(&text, '\t', &piece); flags = TOKEN_SPACED) {
        const Word word = {text_trim(piece), .word_class = WORD_COMMENT, .weight = WEIGHT_NONE,
                           .shown = shown};
        if (word.text.length)
            listing_add_token(writer->builder, listing_word_with(writer->builder, &word, (Text){0}),
                              flags);
    }
}

static void add_comment(Writer *writer, Text comment) {
    Shown shown;
    if (comment.length && comment_is_kept(comment, &shown))
        add_note(writer, comment, shown, TOKEN_SPACED);
}

static void open_block(Writer *writer, const BodyLine *line) {
    if (line->block == writer->block)
        return;
    writer->block = line->block;
    const bool named = line->label != NO_LABEL && writer->body.labels.items[line->label].used;
    if (line->block == NO_BLOCK)
        listing_end_blocks(writer->builder);
    else
        listing_open_block(writer->builder,
                           named ? line->row->text
                                 : arena_format(writer->body.arena, "%u", line->block));
}

static void write_label(Writer *writer, const BodyLine *line, LineKind kind, Shown shown) {
    const Label *label = &writer->body.labels.items[line->label];
    if (label->used) {
        listing_open_line(writer->builder, kind, label->shown ? shown : SHOWN_METADATA, 0);
        listing_add_token(writer->builder, label_word(writer, line->label), TOKEN_DEFINES);
        add_word(writer, WORD_PUNCTUATION, ":", 0);
        add_comment(writer, line->row->comment);
    } else if (comment_is_kept(line->row->comment, &shown) && shown != SHOWN_ALWAYS) {
        listing_open_line(writer->builder, kind == LINE_LABEL ? LINE_DIRECTIVE : kind, shown, 0);
        add_note(writer, line->row->comment, SHOWN_ALWAYS, 0);
    }
}

/* The line of a definition that only a label names, and before it how that label is linked. */
static void write_heading(Writer *writer) {
    static const struct {
        uint32_t flag;
        const char *directive;
    } bindings[] = {{SYMBOL_GLOBAL, ".globl"},
                    {SYMBOL_WEAK, ".weak"},
                    {SYMBOL_HIDDEN, ".hidden"},
                    {SYMBOL_PROTECTED, ".protected"}};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (!(writer->own->flags & bindings[i].flag))
            continue;
        listing_open_line(writer->builder, LINE_HEADER, SHOWN_METADATA, writer->dialect->indent);
        add_word(writer, WORD_KEYWORD, bindings[i].directive, 0);
        listing_add_token(writer->builder, own_word(writer), TOKEN_SPACED);
    }
    listing_open_line(writer->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    listing_add_token(writer->builder, own_word(writer), 0);
    add_word(writer, WORD_PUNCTUATION, ":", 0);
}

static void write_line(Writer *writer, const BodyLine *line, bool is_dependency) {
    const AssemblyRow *row = line->row;
    const bool opens_block = line->block != writer->block && line->block != NO_BLOCK;
    const LineKind kind = is_dependency             ? LINE_DEPENDENCY
                          : line->block == NO_BLOCK ? LINE_HEADER
                                                    : LINE_DIRECTIVE;
    const Shown shown = line->definition->unwinds ? SHOWN_METADATA : row->shown;
    const unsigned indent = row->depth + (row->kind == ROW_HEADER ? 0 : writer->dialect->indent);
    open_block(writer, line);
    if (row->kind == ROW_LABEL) {
        write_label(writer, line, opens_block ? LINE_LABEL : kind, shown);
        return;
    }
    if (row->kind == ROW_HEADER && !row->text.length) {
        if (!is_dependency)
            write_heading(writer);
        return;
    }
    if (row->kind == ROW_INSTRUCTION && !is_dependency)
        listing_open_statement(writer->builder, indent, row->raw_line,
                               placer_place(&writer->placer, row->position), line->traits);
    else
        listing_open_line(writer->builder, kind, shown, indent);
    if (row->kind == ROW_NOTE)
        add_note(writer, row->text, SHOWN_ALWAYS, 0);
    for (uint32_t i = 0; i < line->count; i++)
        listing_add_token(writer->builder, lexeme_word(writer, &line->lexemes[i]),
                          line->lexemes[i].flags);
    add_comment(writer, row->comment);
}

/* No use shows that a symbol's address may be null. */
static void write_weak_symbols(Writer *writer) {
    listing_end_blocks(writer->builder);
    for (uint32_t i = 0; i < writer->weak_symbols.count; i++) {
        const AssemblySymbol *symbol =
            writer->body.assembly->symbols.items[writer->weak_symbols.items[i]];
        listing_open_line(writer->builder, LINE_DEPENDENCY, SHOWN_METADATA,
                          writer->dialect->indent);
        add_word(writer, WORD_KEYWORD, ".weak", 0);
        listing_add_token(writer->builder, clean_name_word(writer->builder, &symbol->name),
                          TOKEN_SPACED);
    }
}

static bool measure(const Body *body, const Listing *listing, Metrics *metrics) {
    *metrics = (Metrics){0};
    if (body->definition->kind != DEFINITION_FUNCTION)
        return true;
    listing_measure(listing, metrics);
    NamedMetric figure;
    for (uint32_t position = 0; metrics_next(&body->definition->figures, &position, &figure);)
        metrics_set_named(body->arena, metrics, figure.name, figure.value);
    if (body->assembly->dialect->measure)
        body->assembly->dialect->measure(body, metrics);
    return !body->arena->failed;
}

bool assembly_list_definition(Arena *arena, const Assembly *assembly, const Definition *definition,
                              Listing *listing, Metrics *metrics, Error *error) {
    Writer writer = {.dialect = assembly->dialect, .own = definition->symbol, .block = NO_BLOCK};
    Body *body = &writer.body;
    definition = definition->body ? definition->body : definition;
    writer.builder = listing_begin(arena, definition->raw_line, writer.dialect->layout);
    if (!writer.builder || !body_read(arena, assembly, definition, body))
        return error_memory(error);
    if (definition->kind == DEFINITION_FUNCTION) {
        body_find_blocks(body);
        body_mark_position_calls(body);
    }
    body_mark_position_data(body);
    writer.placer = (Placer){arena, assembly, writer.builder, writer.own->name.raw};
    writer.label_words = arena_handle_array(arena, body->labels.count);
    if (arena->failed)
        return error_memory(error);
    bool has_entry = false;
    for (uint32_t i = 0; i < body->lines.count; i++) {
        write_line(&writer, &body->lines.items[i], i >= body->own_count);
        has_entry |= writer.block != NO_BLOCK;
    }
    if (body->block_count && !has_entry)
        listing_open_block(writer.builder, TEXT("0"));
    write_weak_symbols(&writer);
    for (uint32_t i = 0; i < body->edges.count; i++)
        listing_add_edge(writer.builder, body->edges.items[i].from, body->edges.items[i].to);
    if (!listing_finish(writer.builder, listing, error))
        return false;
    return !metrics || measure(body, listing, metrics) || error_memory(error);
}

bool assembly_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                   Error *error) {
    const Assembly *assembly = unit->state;
    return assembly_list_definition(arena, assembly, assembly->items.items[item], listing, metrics,
                                    error);
}
