/* listing.c: a Julia function as a listing. Values and blocks keep Julia's own numbers for the
 * reader, but like slots, counters and addresses they are compared by order of appearance. */
#include "engine/formats/common/lexeme.h"
#include "engine/formats/julia/code.h"
#include "engine/listing/builder.h"
#include "engine/listing/print.h"

enum { INDENT = 2, LLVM_INDENT = 8 };

typedef struct {
    Arena *arena;
    const Unit *unit;
    const JuliaFunction *function;
    ListingBuilder *builder;
    WordId *values, *labels, *slots; /* each made when it is first needed */
    Interner generated, stems;       /* names with counters, and the same without */
    TextVector renumbered;           /* by generated name */
    HandleVector stem_counts;
    HandleMap addresses;
} Lister;

/* once#277 becomes once#1, and the next `once` with another counter once#2. */
static Text renumbered(Lister *lister, Text name) {
    Arena *arena = lister->arena;
    const uint32_t known = interner_find(&lister->generated, name);
    if (known < lister->renumbered.count)
        return lister->renumbered.items[known];
    const Text stem = julia_with_counters(arena, name, TEXT(""));
    if (stem.length == name.length)
        return name;
    const uint32_t number = interner_add(arena, &lister->stems, stem);
    if (number == lister->stem_counts.count)
        VECTOR_PUSH(arena, &lister->stem_counts, 0);
    lister->stem_counts.items[number]++;
    const Text counter = arena_format(arena, "%u", lister->stem_counts.items[number]);
    const Text made = julia_with_counters(arena, name, counter);
    interner_add(arena, &lister->generated, name);
    VECTOR_PUSH(arena, &lister->renumbered, made);
    return made;
}

/* Makes *word if this is its first use. */
static WordId local_word(Lister *lister, WordId *word, WordClass word_class, Text sort, Text name) {
    if (*word == UINT32_MAX) {
        const Text text = word_class == WORD_LABEL ? name : renumbered(lister, name);
        *word = listing_local(lister->builder, word_class, sort, text, name);
    }
    return *word;
}

static WordId slot_word(Lister *lister, uint32_t slot, Text name) {
    assert(slot < lister->function->slots.texts.count);
    return local_word(lister, &lister->slots[slot], WORD_VALUE, TEXT("slot"), name);
}

static WordId named_word(Lister *lister, WordClass word_class, Text name, Text symbol) {
    const Word word = {.text = renumbered(lister, name),
                       .original = name,
                       .symbol = symbol,
                       .word_class = word_class};
    return listing_word_with(lister->builder, &word, TEXT(""));
}

/* Whether the token `close` ends a type Ptr{T} whose brace opens after the token `limit`. */
static bool ends_pointer_type(const JuliaTokens *tokens, uint32_t close, uint32_t limit) {
    if (!julia_token_is(tokens, close, "}"))
        return false;
    uint32_t open = close - 1;
    while (open > limit && tokens->items[open].depth > tokens->items[close].depth)
        open--;
    return open && text_is(julia_unqualified(tokens->items[open - 1].text), "Ptr");
}

/* Ptr{T}(0x...), or Ptr{T} @0x... on Julia 1.10. */
static bool is_address(const JuliaTokens *tokens, uint32_t index, uint64_t *address) {
    enum { LOWEST_BIT = 20, HIGHEST_BIT = 48, LONGEST_TYPE = 64 /* in tokens */ };
    Text text = tokens->items[index].text;
    const uint32_t distance = text_skip(&text, "@") ? 1 : 2; /* from the type's closing brace */
    int64_t number;
    if (!text_starts_with(text, "0x") || !parse_integer(text, &number))
        return false;
    *address = (uint64_t)number;
    /* Small numbers and -1 are constants. */
    if (!(*address >> LOWEST_BIT) || *address >> HIGHEST_BIT)
        return false;
    if (index <= distance)
        return false;
    return ends_pointer_type(tokens, index - distance, index - LESSER(index, LONGEST_TYPE));
}

static WordId address_word(Lister *lister, uint64_t address, Text text) {
    WordId word = handle_map_get(&lister->addresses, address);
    if (word == TABLE_NONE) {
        word = listing_local(lister->builder, WORD_LITERAL, TEXT("address"), TEXT(""), text);
        handle_map_set(lister->arena, &lister->addresses, address, word);
    }
    return word;
}

static WordId name_word(Lister *lister, const JuliaTokens *tokens, uint32_t index) {
    const Text name = tokens->items[index].text;
    const uint32_t slot = interner_find(&lister->function->slots, name);
    /* Before "=", it is the key of a named tuple. */
    if (slot != TABLE_NONE && !julia_token_is(tokens, index + 1, "="))
        return slot_word(lister, slot, name);
    WordClass word_class = WORD_VALUE;
    if (text_is(name, "#undef") || word_in(name, "true false nothing missing Inf NaN"))
        word_class = WORD_LITERAL;
    else if (word_in(name, "if not with scope Expr QuoteNode"))
        word_class = WORD_KEYWORD;
    else if (text_contains(name, "."))
        word_class = WORD_SYMBOL;
    else if ((name.bytes[0] >= 'A' && name.bytes[0] <= 'Z') ||
             julia_token_is(tokens, index + 1, "{"))
        word_class = WORD_TYPE;
    return named_word(lister, word_class, name, TEXT(""));
}

static WordId token_word(Lister *lister, const JuliaTokens *tokens, uint32_t index, bool in_type) {
    const JuliaToken *token = &tokens->items[index];
    const StatementId value = julia_value_named(lister->function, token);
    uint64_t address;
    if (value != NO_STATEMENT && !in_type)
        return local_word(lister, &lister->values[value], WORD_VALUE, TEXT("%"), token->text);
    if (is_address(tokens, index, &address))
        return address_word(lister, address, token->text);
    switch (token->kind) {
    case JULIA_TOKEN_NAME:
        if (in_type)
            return named_word(lister, WORD_TYPE, token->text, TEXT(""));
        return name_word(lister, tokens, index);
    case JULIA_TOKEN_QUOTED: return named_word(lister, WORD_LITERAL, token->text, TEXT(""));
    case JULIA_TOKEN_STRING:
        /* Symbol("##x#12") is a gensym, but any other string is the program's own. */
        if (index > 1 && julia_token_is(tokens, index - 2, "Symbol") &&
            text_starts_with(token->text, "\"#"))
            return named_word(lister, WORD_STRING, token->text, TEXT(""));
        return listing_word(lister->builder, WORD_STRING, WEIGHT_CODE, token->text);
    case JULIA_TOKEN_POSITION:
        return listing_word(lister->builder, WORD_COMMENT, WEIGHT_POSITION, token->text);
    case JULIA_TOKEN_NUMBER:
        return listing_word(lister->builder, WORD_LITERAL, WEIGHT_CODE, token->text);
    default: return listing_word(lister->builder, WORD_PUNCTUATION, WEIGHT_CODE, token->text);
    }
}

/* ---- Inline LLVM IR */

static WordClass llvm_word_class(const Lexeme *lexeme, bool *has_opcode) {
    const Text text = lexeme->text;
    if (lexeme->role != ROLE_NAME)
        return role_word_class(lexeme->role);
    if (text.bytes[0] == '%')
        return WORD_VALUE;
    if (word_in(text, "i# ptr void half bfloat float double"))
        return WORD_TYPE;
    const bool first = !*has_opcode;
    *has_opcode = true;
    return first ? WORD_OPCODE : WORD_KEYWORD;
}

static void list_llvm_line(Lister *lister, Text line) {
    LexemeVector lexemes = {0};
    bool has_opcode = false;
    lexemes_add(lister->arena, text_trim(line), 0, &lexemes);
    if (!lexemes.count)
        return;
    listing_open_line(lister->builder, LINE_CONTINUED, SHOWN_LLVMCALL_EXPANDED, LLVM_INDENT);
    for (uint32_t i = 0; i < lexemes.count; i++) {
        const Lexeme *lexeme = &lexemes.items[i];
        const WordClass word_class = llvm_word_class(lexeme, &has_opcode);
        lexeme_list_text(lister->builder, word_class, WEIGHT_CODE, lexeme->text, lexeme->flags);
    }
}

/* Lists the string that llvmcall takes, without its escapes, as lines of IR. */
static void list_llvm(Lister *lister, Text string) {
    const Text escaped = without_quotes(string);
    char *bytes = arena_allocate(lister->arena, escaped.length);
    size_t length = 0;
    for (size_t i = 0; i < escaped.length; i++) {
        char byte = escaped.bytes[i];
        if (byte == '\\' && i + 1 < escaped.length) {
            byte = escaped.bytes[++i];
            if (byte == 'n')
                byte = '\n';
            else if (byte == 't')
                byte = ' ';
        }
        bytes[length++] = byte;
    }
    for (Text rest = {bytes, length}, line; text_split(&rest, '\n', &line);)
        list_llvm_line(lister, line);
}

static uint32_t find_llvm(const Lister *lister, const JuliaStatement *statement) {
    if (!text_is(julia_unqualified(julia_callee_name(lister->function, statement)), "llvmcall"))
        return NO_TOKEN;
    for (uint32_t i = statement->callee; i < statement->tokens.count; i++)
        if (statement->tokens.items[i].kind == JULIA_TOKEN_STRING)
            return i;
    return NO_TOKEN;
}

static void add_llvm_string(Lister *lister, Text string, unsigned flags) {
    const Word words[] = {
        {.text = string, .word_class = WORD_STRING, .shown = SHOWN_LLVMCALL_ESCAPED},
        {.text = TEXT("\"…\""),
         .word_class = WORD_STRING,
         .weight = WEIGHT_NONE,
         .shown = SHOWN_LLVMCALL_EXPANDED}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        listing_add_token(lister->builder, listing_word_with(lister->builder, &words[i], TEXT("")),
                          flags);
}

/* ---- Statements */

static bool makes_box(const JuliaStatement *statement, Text callee) {
    if (text_is(callee, "%new"))
        return julia_token_is(&statement->tokens, statement->callee + 2, "Core.Box");
    return text_is(callee, "Core.Box");
}

static uint32_t call_traits(const JuliaFunction *function, const JuliaStatement *statement) {
    const Text callee = julia_callee_name(function, statement);
    if (makes_box(statement, callee))
        return TRAIT_BOX;
    const Text name = julia_unqualified(callee);
    /* These builtins look a method up themselves. */
    if (!julia_calls_primitive(function, statement) ||
        word_in(name, "_apply_iterate _call_latest invokelatest"))
        return TRAIT_CALL | (function->optimized ? TRAIT_DISPATCH : 0);
    if (word_in(name, "arrayref const_arrayref memoryrefget pointerref"))
        return TRAIT_LOAD;
    return word_in(name, "arrayset memoryrefset! pointerset setfield!") ? TRAIT_STORE : 0;
}

static uint32_t statement_traits(const JuliaFunction *function, const JuliaStatement *statement) {
    static const uint32_t traits[JULIA_UNREACHABLE + 1] = {[JULIA_INVOKE] = TRAIT_CALL,
                                                           [JULIA_PHI] = TRAIT_PHI,
                                                           [JULIA_GOTO] = TRAIT_BRANCH,
                                                           [JULIA_GOTO_IF_NOT] = TRAIT_BRANCH,
                                                           [JULIA_RETURN] = TRAIT_RETURN};
    if (statement->kind == JULIA_CALL)
        return call_traits(function, statement);
    return traits[statement->kind];
}

static WordId label_word(Lister *lister, BlockId block, Text name) {
    return local_word(lister, &lister->labels[block], WORD_LABEL, TEXT("#"), name);
}

static bool is_opcode(const JuliaStatement *statement, uint32_t index) {
    const JuliaToken *token = &statement->tokens.items[index];
    if (julia_has_keyword(statement->kind))
        return index == statement->body && token->kind == JULIA_TOKEN_NAME;
    if (index != statement->callee)
        return false;
    return token->kind == JULIA_TOKEN_OPERATOR || text_is(token->text, "%new");
}

static WordId statement_word(Lister *lister, const JuliaStatement *statement, uint32_t index,
                             bool in_type) {
    const JuliaToken *token = &statement->tokens.items[index];
    const BlockId block = julia_block_named(lister->function, statement, index);
    if (block != NO_BLOCK)
        return label_word(lister, block, token->text);
    if (index == statement->slot)
        return slot_word(lister, interner_find(&lister->function->slots, token->text), token->text);
    if (index < statement->body && token->kind == JULIA_TOKEN_NAME) {
        if (text_is(token->text, "invoke"))
            return listing_word(lister->builder, WORD_OPCODE, WEIGHT_CODE, token->text);
        /* Julia 1.10 does not print the other labels, such as `dynamic`, so they do not count. */
        return listing_word(lister->builder, WORD_KEYWORD, WEIGHT_NONE, token->text);
    }
    if (is_opcode(statement, index))
        return listing_word(lister->builder, WORD_OPCODE, WEIGHT_CODE, token->text);
    if (index == statement->callee) {
        const uint32_t item = julia_invoked_item(lister->unit->state, statement);
        if (item != TABLE_NONE)
            return named_word(lister, WORD_SYMBOL, token->text, lister->unit->items[item].symbol);
    }
    return token_word(lister, &statement->tokens, index, in_type);
}

/* A plain type is one word, so that a page can colour it as a whole. False for a type that holds
 * values, as Core.Const does. */
static bool add_plain_type(Lister *lister, const JuliaTokens *tokens, uint32_t first) {
    const Text original = julia_tokens_text(tokens, first, tokens->count);
    if (text_contains(original, "(") || text_contains(original, "\n"))
        return false;
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = first; i < tokens->count; i++) {
        const JuliaToken *token = &tokens->items[i];
        if (i > first && token->spaced)
            buffer_add_byte(&text, ' ');
        buffer_add_text(&text, renumbered(lister, token->text));
    }
    const Word word = {
        .text = buffer_finish(&text, lister->arena), .original = original, .word_class = WORD_TYPE};
    listing_add_token(lister->builder, listing_word_with(lister->builder, &word, TEXT("")), 0);
    return true;
}

/* Whether the token is the first after the "::" that gives the statement's type. */
static bool starts_type(const JuliaStatement *statement, uint32_t index) {
    return statement->kind != JULIA_PI && index > 0 && index - 1 == statement->type;
}

static unsigned token_flags(const JuliaStatement *statement, uint32_t index) {
    const JuliaToken *token = &statement->tokens.items[index];
    unsigned flags = token->spaced ? TOKEN_SPACED : 0;
    if (index == statement->slot || (index == 0 && julia_is_numbered(statement)))
        flags |= TOKEN_DEFINES;
    return flags;
}

static void list_statement(Lister *lister, const JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t llvm = find_llvm(lister, statement);
    uint32_t type_depth = UINT32_MAX; /* of the "::" of an operand whose type is being listed */
    listing_open_statement(lister->builder, INDENT, statement->raw_line, statement->place,
                           statement_traits(lister->function, statement));
    for (uint32_t i = 0; i < tokens->count; i++) {
        const JuliaToken *token = &tokens->items[i];
        if (starts_type(statement, i) && add_plain_type(lister, tokens, i))
            break;
        /* An operand's type ends at a closing bracket or a blank. */
        if (token->depth < type_depth || (token->depth == type_depth && token->spaced))
            type_depth = UINT32_MAX;
        if (type_depth == UINT32_MAX && text_is(token->text, "::"))
            type_depth = token->depth;
        const unsigned flags = token_flags(statement, i);
        const bool in_type = i > statement->type || type_depth != UINT32_MAX;
        if (i == llvm)
            add_llvm_string(lister, token->text, flags);
        else
            listing_add_token(lister->builder, statement_word(lister, statement, i, in_type),
                              flags);
    }
    if (llvm != NO_TOKEN)
        list_llvm(lister, tokens->items[llvm].text);
}

static void add_word(Lister *lister, WordClass word_class, Text text) {
    lexeme_list_text(lister->builder, word_class, WEIGHT_CODE, text, 0);
}

static void list_block(Lister *lister, BlockId id) {
    const JuliaBlock *block = &lister->function->blocks.items[id];
    const Text label = arena_format(lister->arena, "#%u", id + 1);
    listing_open_block(lister->builder, text_from(label, 1));
    listing_open_line(lister->builder, LINE_LABEL, SHOWN_ALWAYS, 0);
    listing_add_token(lister->builder, label_word(lister, id, label), TOKEN_DEFINES);
    add_word(lister, WORD_PUNCTUATION, TEXT(":"));
    for (StatementId i = block->first_statement; i < julia_block_end(lister->function, id); i++)
        list_statement(lister, &lister->function->statements.items[i]);
    for (uint32_t i = 0; i < block->successor_count; i++)
        listing_add_edge(lister->builder, id, block->successors[i]);
}

/* Adds to the open line. */
static void list_text(Lister *lister, Text text, bool in_type) {
    JuliaTokens tokens = {0};
    julia_lex(lister->arena, text, &tokens);
    /* A text that is all type follows "end =>", after a blank. */
    if (tokens.count)
        tokens.items[0].spaced = in_type;
    for (uint32_t i = 0; i < tokens.count; i++) {
        if (julia_token_is(&tokens, i, "::"))
            in_type = true;
        listing_add_token(lister->builder, token_word(lister, &tokens, i, in_type),
                          tokens.items[i].spaced ? TOKEN_SPACED : 0);
    }
}

static void list_header(Lister *lister, Text symbol) {
    const JuliaFunction *function = lister->function;
    listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    add_word(lister, WORD_KEYWORD, TEXT("function"));
    listing_add_token(lister->builder,
                      listing_own_name(lister->builder,
                                       julia_with_counters(lister->arena, symbol, TEXT("1")),
                                       symbol, symbol),
                      TOKEN_SPACED);
    for (uint32_t i = 0; i < function->notes.count; i++) {
        const JuliaNote *note = &function->notes.items[i];
        const bool heading = !text_contains(note->text, "::") && !text_contains(note->text, " = ");
        listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, heading ? 0 : INDENT);
        if (note->opaque)
            add_word(lister, WORD_OPAQUE, note->text);
        else if (heading)
            add_word(lister, WORD_KEYWORD, note->text);
        else
            list_text(lister, note->text, false);
    }
}

bool julia_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                Error *error) {
    const JuliaFunction *function = &((const JuliaFile *)unit->state)->functions.items[item];
    Lister lister = {.arena = arena,
                     .unit = unit,
                     .function = function,
                     .builder = listing_begin(arena, function->raw_line, LAYOUT_PLAIN),
                     .values = arena_handle_array(arena, function->statements.count),
                     .labels = arena_handle_array(arena, function->blocks.count),
                     .slots = arena_handle_array(arena, function->slots.texts.count)};
    for (uint32_t i = 0; i < function->scopes.count; i++)
        listing_add_scope(lister.builder, function->scopes.items[i]);
    for (uint32_t i = 0; i < function->places.count; i++)
        listing_add_place(lister.builder, function->places.items[i]);
    list_header(&lister, unit->items[item].symbol);
    for (BlockId block = 0; block < function->blocks.count; block++)
        list_block(&lister, block);
    listing_end_blocks(lister.builder);
    listing_open_line(lister.builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    add_word(&lister, WORD_KEYWORD, function->returned.text.length ? TEXT("end =>") : TEXT("end"));
    list_text(&lister, function->returned.text, true);
    if (!listing_finish(lister.builder, listing, error))
        return false;
    listing_measure(listing, metrics);
    if (function->optimized)
        metrics_set_named(arena, metrics, TEXT("dynamic_calls"),
                          listing_count_trait(listing, TRAIT_DISPATCH));
    return true;
}
