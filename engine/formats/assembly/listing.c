/* listing.c: writes a Body as a listing. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/comments.h"
#include "engine/formats/assembly/positions.h"
#include "engine/listing/names.h"

#define NO_WORD UINT32_MAX

typedef struct {
    Body body;
    const Dialect *dialect;
    const AssemblySymbol *own; /* differs from the body's for an alias */
    ListingBuilder *builder;
    PlaceBuilder places;
    WordId *label_words; /* by label; each is made when it is first needed */
    Interner value_names;
    HandleVector value_words;
    HandleVector weak_symbols; /* that it names and the file does not define */
    HandleMap function_words;  /* by a symbol's id */
    HandleMap key_uses;        /* from the hash of a key to how many of those functions have it */
    BlockId block;             /* the open one, or NO_BLOCK */
} Writer;

static WordId label_word(Writer *writer, uint32_t index) {
    if (writer->label_words[index] != NO_WORD)
        return writer->label_words[index];
    const Label *label = &writer->body.labels.items[index];
    WordClass word_class = WORD_LABEL;
    const char *sort = writer->dialect->label_sort;
    if (label->line >= writer->body.own_count) {
        word_class = WORD_SYMBOL;
        sort = writer->dialect->data_sort;
    }
    /* Hidden labels are numbered apart, so that those which are shown have no gaps. */
    if (!label->shown)
        sort = ".Lunwind";
    writer->label_words[index] =
        listing_local(writer->builder, word_class, text_of(sort), (Text){0}, label->name);
    return writer->label_words[index];
}

static WordId value_word(Writer *writer, Text name) {
    const uint32_t id = interner_add(writer->body.arena, &writer->value_names, name);
    if (id < writer->value_words.count)
        return writer->value_words.items[id];
    const WordId word =
        listing_local(writer->builder, WORD_VALUE, without_final_digits(name), (Text){0}, name);
    VECTOR_PUSH(writer->body.arena, &writer->value_words, word);
    return word;
}

static WordId own_word(Writer *writer) {
    return clean_name_own_word(writer->builder, &writer->own->name);
}

static void note_weak_symbol(Writer *writer, const AssemblySymbol *symbol) {
    for (uint32_t i = 0; i < writer->weak_symbols.count; i++)
        if (writer->weak_symbols.items[i] == symbol->name.id)
            return;
    VECTOR_PUSH(writer->body.arena, &writer->weak_symbols, symbol->name.id);
}

/* Which of the functions with one key is meant is settled when both sides are paired. A listing
 * only keeps those apart that it names itself. */
static WordId function_word(Writer *writer, const AssemblySymbol *symbol) {
    Arena *arena = writer->body.arena;
    WordId word = handle_map_get(&writer->function_words, symbol->name.id);
    if (word != TABLE_NONE)
        return word;
    CleanName name = symbol->name;
    const uint64_t key = hash_of(name.key, 0);
    const uint32_t earlier = handle_map_get(&writer->key_uses, key);
    const uint32_t ordinal = earlier == TABLE_NONE ? 0 : earlier + 1;
    handle_map_set(arena, &writer->key_uses, key, ordinal);
    name.compared =
        ordinal ? arena_format(arena, "%.*s %u", TEXT_FORMAT(name.key), ordinal) : name.key;
    word = clean_name_word(writer->builder, &name);
    handle_map_set(arena, &writer->function_words, symbol->name.id, word);
    return word;
}

static bool is_paired_as_function(const Writer *writer, const AssemblySymbol *symbol) {
    const Definition *definition = symbol->definition;
    if (symbol->is_label || writer->body.assembly->from_julia)
        return false;
    if (!definition)
        return name_rust_hash(symbol->name.raw).length > 0;
    return definition->kind == DEFINITION_FUNCTION || definition->body;
}

static WordId symbol_word(Writer *writer, const AssemblySymbol *symbol) {
    if (symbol == writer->own || symbol == writer->body.definition->symbol)
        return own_word(writer);
    if (!symbol->definition && symbol->flags & SYMBOL_WEAK)
        note_weak_symbol(writer, symbol);
    if (is_paired_as_function(writer, symbol))
        return function_word(writer, symbol);
    if (!symbol->is_label || !symbol->definition->symbol)
        return clean_name_word(writer->builder, &symbol->name);
    /* A label in another definition is named by its place there, as in "table+3". */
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
    lexeme_list_text(writer->builder, word_class, WEIGHT_CODE, text_of(text), flags);
}

/* No word of a listing may hold a tab, so the text is split into tokens at its tabs. */
static void add_note(Writer *writer, Text text, Shown shown, unsigned flags) {
    for (Text piece; text_split(&text, '\t', &piece); flags = TOKEN_SPACED) {
        const Word word = {.text = text_trim(piece),
                           .word_class = WORD_COMMENT,
                           .weight = WEIGHT_NONE,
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

/* Moves on to the line's block, if that is another one. */
static void open_block(Writer *writer, const BodyLine *line) {
    if (line->block == writer->block)
        return;
    writer->block = line->block;
    if (line->block == NO_BLOCK)
        listing_end_blocks(writer->builder);
    else if (line->label != NO_LABEL && writer->body.labels.items[line->label].used)
        listing_open_block(writer->builder, line->row->text);
    else
        listing_open_block(writer->builder, arena_format(writer->body.arena, "%u", line->block));
}

static void write_label(Writer *writer, const BodyLine *line, LineKind kind, Shown shown) {
    const Label *label = &writer->body.labels.items[line->label];
    if (label->used) {
        listing_open_line(writer->builder, kind, label->shown ? shown : SHOWN_METADATA, 0);
        listing_add_token(writer->builder, label_word(writer, line->label), TOKEN_DEFINES);
        add_word(writer, WORD_PUNCTUATION, ":", 0);
        add_comment(writer, line->row->comment);
        return;
    }
    /* An unused label is left out, but a cleanup option may still ask for its comment. */
    Shown comment_shown;
    if (!comment_is_kept(line->row->comment, &comment_shown) || comment_shown == SHOWN_ALWAYS)
        return;
    listing_open_line(writer->builder, kind == LINE_LABEL ? LINE_DIRECTIVE : kind, comment_shown,
                      0);
    add_note(writer, line->row->comment, SHOWN_ALWAYS, 0);
}

/* Writes "NAME:", after the directives that say how that name is linked. */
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

/* For a line that is no statement. Ask before moving on to the line's block. */
static LineKind line_kind(const Writer *writer, const BodyLine *line, bool is_dependency) {
    if (is_dependency)
        return LINE_DEPENDENCY;
    if (line->block == NO_BLOCK)
        return LINE_HEADER;
    if (line->row->kind == ROW_LABEL && line->block != writer->block)
        return LINE_LABEL;
    return LINE_DIRECTIVE;
}

static void write_line(Writer *writer, const BodyLine *line, bool is_dependency) {
    const AssemblyRow *row = line->row;
    const LineKind kind = line_kind(writer, line, is_dependency);
    const Shown shown = line->definition->unwinds ? SHOWN_METADATA : row->shown;
    open_block(writer, line);
    if (row->kind == ROW_LABEL) {
        write_label(writer, line, kind, shown);
        return;
    }
    if (row_is_own_label(row)) {
        if (!is_dependency)
            write_heading(writer);
        return;
    }
    unsigned indent = row->depth;
    if (row->kind != ROW_HEADER)
        indent += writer->dialect->indent;
    if (row->kind == ROW_INSTRUCTION && !is_dependency)
        listing_open_statement(writer->builder, indent, row->raw_line,
                               place_builder_add(&writer->places, row->position), line->traits);
    else
        listing_open_line(writer->builder, kind, shown, indent);
    if (row->kind == ROW_NOTE)
        add_note(writer, row->text, SHOWN_ALWAYS, 0);
    for (uint32_t i = 0; i < line->count; i++)
        listing_add_token(writer->builder, lexeme_word(writer, &line->lexemes[i]),
                          line->lexemes[i].flags);
    add_comment(writer, row->comment);
}

/* A weak symbol's address may be null, which the instructions that use it do not show. */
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

static void write_body(Writer *writer) {
    const Body *body = &writer->body;
    bool has_entry = false;
    for (uint32_t i = 0; i < body->lines.count; i++) {
        write_line(writer, &body->lines.items[i], i >= body->own_count);
        if (writer->block != NO_BLOCK)
            has_entry = true;
    }
    /* Even a function without instructions has an entry block. */
    if (body->block_count && !has_entry)
        listing_open_block(writer->builder, TEXT("0"));
    write_weak_symbols(writer);
    for (uint32_t i = 0; i < body->edges.count; i++)
        listing_add_edge(writer->builder, body->edges.items[i].from, body->edges.items[i].to);
}

static void measure(const Body *body, const Listing *listing, Metrics *metrics) {
    *metrics = (Metrics){0};
    const bool is_function = body->definition->kind == DEFINITION_FUNCTION;
    if (is_function)
        listing_measure(listing, metrics);
    NamedMetric stated;
    for (uint32_t position = 0;
         metrics_next(&body->definition->stated_metrics, &position, &stated);)
        metrics_set_named(body->arena, metrics, stated.name, stated.value);
    if (is_function && body->assembly->dialect->measure)
        body->assembly->dialect->measure(body, metrics);
}

bool assembly_list_definition(Arena *arena, const Assembly *assembly, const Definition *definition,
                              Listing *listing, Metrics *metrics, Error *error) {
    Writer writer = {.dialect = assembly->dialect, .own = definition->symbol, .block = NO_BLOCK};
    if (definition->body)
        definition = definition->body; /* an alias is listed with its target's code */
    Body *body = &writer.body;
    body_read(arena, assembly, definition, body);
    if (definition->kind == DEFINITION_FUNCTION) {
        body_find_blocks(body);
        body_mark_position_calls(body);
    }
    body_mark_position_data(body);

    writer.builder = listing_begin(arena, definition->raw_line, writer.dialect->layout);
    writer.places = (PlaceBuilder){.arena = arena,
                                   .assembly = assembly,
                                   .builder = writer.builder,
                                   .own_name = writer.own->name.raw};
    writer.label_words = arena_handle_array(arena, body->labels.count);
    write_body(&writer);
    if (!listing_finish(writer.builder, listing, error))
        return false;
    if (metrics)
        measure(body, listing, metrics);
    return true;
}

bool assembly_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                   Error *error) {
    const Assembly *assembly = unit->state;
    return assembly_list_definition(arena, assembly, assembly->items.items[item], listing, metrics,
                                    error);
}
