/* tokens.c: walks a span of the file and gives each token its class and weight. */
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/names.h"
#include "engine/llvm/vocabulary.h"

enum { MODULE_HASH_DIGITS = 32 };
#define DEBUG_ATTACHMENT " !dbg !"

typedef struct {
    Lister *lister;
    const LlvmInstruction *instruction; /* or NULL */
    LlvmLexer lexer;
    uint32_t end;
    uint32_t operand, target; /* the next ones to come */
    bool has_opcode;
    bool in_attribute; /* in the brackets of one that follows "nocapture", such as byval */
} Walk;

static void add_word(const Walk *walk, WordClass word_class, Weight weight, Text text,
                     unsigned flags) {
    Lister *lister = walk->lister;
    listing_add_token(
        lister->builder,
        listing_word(lister->builder, word_class, GREATER(weight, lister->weight), text), flags);
}

static LlvmToken peek(const Walk *walk, LlvmLexer *after) {
    *after = walk->lexer;
    const LlvmToken token = llvm_lex(after);
    return token.start < walk->end ? token : (LlvmToken){LEXEME_END};
}

static Text text_since(const Walk *walk, LlvmToken first) {
    return (Text){walk->lexer.text + first.start, walk->lexer.at - first.start};
}

/* "nocapture" became "captures(none)" and moved among its neighbours, so either goes last. */
static void flush_capture(const Walk *walk) {
    if (walk->lister->capture_pending)
        add_word(walk, WORD_KEYWORD, WEIGHT_FACT, TEXT("captures(none)"), TOKEN_SPACED);
    walk->lister->capture_pending = false;
}

/* "align 8" is one word, in decimal and with one blank however it was written. */
static void list_alignment(const Walk *walk, LlvmToken keyword, LlvmToken number, unsigned flags) {
    Text text = text_since(walk, keyword);
    const bool is_usual = number.kind == LEXEME_INTEGER && text_starts_with(text, "align ") &&
                          number.start == keyword.end + 1;
    uint64_t bytes;
    if (!is_usual && llvm_lexeme_to_unsigned(walk->lexer.text, number, &bytes))
        text = arena_format(walk->lister->arena, "align %llu", (unsigned long long)bytes);
    add_word(walk, WORD_KEYWORD, WEIGHT_FACT, text, flags);
}

/* A word that states what was inferred, with its argument, as in dereferenceable(8). */
static void list_fact(Walk *walk, LlvmToken token, unsigned flags) {
    LlvmLexer after;
    const LlvmToken next = peek(walk, &after);
    if (text_is(text_since(walk, token), "align") &&
        llvm_lexeme_is_integer(walk->lexer.text, next)) {
        walk->lexer = after;
        list_alignment(walk, token, next, flags);
        return;
    }
    if (next.kind == '(' && !next.spaced && llvm_lex_past_bracket(&after))
        walk->lexer = after;
    const Text text = text_since(walk, token);
    if (text_is(text, "nocapture") || text_is(text, "captures(none)"))
        walk->lister->capture_pending = true;
    else
        add_word(walk, WORD_KEYWORD, WEIGHT_FACT, text, flags);
}

static WordClass bare_word_class(const LlvmWord *word, bool is_opcode) {
    if (word->role == LLVM_ROLE_UNKNOWN)
        return WORD_OPAQUE;
    if (is_opcode)
        return WORD_OPCODE;
    return word->role == LLVM_ROLE_TYPE ? WORD_TYPE : WORD_KEYWORD;
}

static void list_bare_word(Walk *walk, LlvmToken token, unsigned flags) {
    const Text text = text_since(walk, token);
    const LlvmWord *word = llvm_word(text);
    bool is_opcode = false;
    if (walk->instruction && !walk->has_opcode) {
        is_opcode = word->opcode != LLVM_WORD_NONE || word->role == LLVM_ROLE_UNKNOWN;
        walk->has_opcode = is_opcode;
    }
    if (word->role == LLVM_ROLE_FACT)
        list_fact(walk, token, flags);
    else
        add_word(walk, bare_word_class(word, is_opcode), WEIGHT_CODE, text, flags);
}

/* A string, with its value if it is the key of an attribute. */
static void list_string(Walk *walk, LlvmToken token, unsigned flags) {
    static const char *const inferred[] = {"\"min-legal-vector-width\"",  "\"amdgpu-no-",
                                           "\"uniform-work-group-size\"", "\"amdgpu-agpr-alloc\"",
                                           "\"amdgpu-waves-per-eu\"",     "\"alloc-family\""};
    LlvmLexer after;
    if (peek(walk, &after).kind == '=' && llvm_lex(&after).kind == LEXEME_STRING)
        walk->lexer = after;
    const Text text = text_since(walk, token);
    Weight weight = WEIGHT_CODE;
    for (size_t i = 0; i < COUNT_OF(inferred); i++)
        if (text_starts_with(text, inferred[i]))
            weight = WEIGHT_FACT;
    add_word(walk, WORD_STRING, weight, text, flags);
}

/* Finds the text within the braces of the set that a token such as #3 names. */
static bool find_attribute_set(const LlvmModule *module, LlvmToken token, LlvmSpan *span) {
    const char *text = module->source.text.bytes;
    uint64_t number;
    if (!text_to_unsigned(llvm_lexeme_content(text, token), &number))
        return false;
    const uint32_t start = handle_map_get(&module->attribute_sets, number);
    if (start == TABLE_NONE)
        return false;
    LlvmLexer end = {.text = text, .at = start};
    if (!llvm_lex_past_bracket(&end))
        return false;
    *span = (LlvmSpan){start, end.at - 1};
    return true;
}

static void list_attribute_set(const Walk *walk, LlvmToken token, unsigned flags) {
    Lister *lister = walk->lister;
    LlvmSpan span;
    if (lister->in_attribute_set || !find_attribute_set(lister->module, token, &span)) {
        /* A fragment leaves its sets out, and their numbers tell nothing. */
        add_word(walk, WORD_COMMENT, WEIGHT_NONE, text_since(walk, token), flags);
        return;
    }
    lister->in_attribute_set = true;
    list_span(lister, span, NULL, flags);
    lister->in_attribute_set = false;
}

/* The text of the node whose first token was just read. Passes its brackets, if it has any. */
static Text take_node(Walk *walk, LlvmToken first) {
    if (llvm_metadata_number(text_since(walk, first)) == LLVM_NONE) {
        LlvmLexer after;
        const int next = peek(walk, &after).kind;
        const bool opens = next == '(' || next == '{';
        if (opens && llvm_lex_past_bracket(&after))
            walk->lexer = after;
    }
    return text_since(walk, first);
}

/* "!name" and the node after it; what else starts with "!" is a node itself. */
static void list_metadata(Walk *walk, LlvmToken token, bool after_comma, unsigned flags) {
    const Text name = text_since(walk, token);
    if (llvm_metadata_number(name) != LLVM_NONE) {
        list_node(walk->lister, name, walk->lister->weight, flags);
        return;
    }
    LlvmLexer after;
    const LlvmToken node = peek(walk, &after);
    if (node.kind == LEXEME_METADATA || node.kind == '!') {
        walk->lexer = after;
        list_attachment(walk->lister, name, take_node(walk, node), after_comma);
        return;
    }
    if (after_comma)
        list_mark(walk->lister, ",", 0);
    add_word(walk, WORD_KEYWORD, WEIGHT_CODE, name, flags);
}

/* A comma has the weight of what follows it. */
static void list_comma(Walk *walk) {
    const char *next = walk->lexer.text + walk->lexer.at;
    /* With debug info, this ends or follows nearly every instruction. */
    if (!strncmp(next, DEBUG_ATTACHMENT, strlen(DEBUG_ATTACHMENT)) &&
        byte_is_digit(next[strlen(DEBUG_ATTACHMENT)])) {
        for (next += strlen(DEBUG_ATTACHMENT); byte_is_digit(*next);)
            next++;
        walk->lexer.at = (uint32_t)(next - walk->lexer.text);
        return;
    }
    while (byte_is_space(*next))
        next++;
    /* Only an attachment or an alignment matters here, so no other token is read twice. */
    Weight weight = WEIGHT_CODE;
    if (*next == '!' || *next == 'a') {
        LlvmLexer after;
        const LlvmToken token = peek(walk, &after);
        const Text text = llvm_lexeme_text(walk->lexer.text, token);
        if (token.kind == LEXEME_METADATA && llvm_metadata_number(text) == LLVM_NONE) {
            walk->lexer = after;
            list_metadata(walk, token, true, TOKEN_SPACED);
            return;
        }
        if (text_is(text, "align"))
            weight = WEIGHT_FACT;
    }
    add_word(walk, WORD_PUNCTUATION, weight, TEXT(","), 0);
}

static void list_name(const Walk *walk, LlvmToken token, unsigned flags) {
    Lister *lister = walk->lister;
    Text name = llvm_unescape(lister->arena, llvm_lexeme_content(walk->lexer.text, token));
    /* A sanitizer makes a local variable's comdat unique with a hash of the module's symbols. */
    const size_t dot = text_find_last(name, '.');
    if (token.kind == LEXEME_COMDAT && dot != TEXT_NOT_FOUND &&
        name.length - dot - 1 == MODULE_HASH_DIGITS)
        name.length = dot;
    const LlvmGlobal *global = llvm_find_global(lister->module, name);
    if (global)
        list_symbol(lister, global, flags);
    else
        add_word(walk, WORD_SYMBOL, WEIGHT_CODE, name_key(lister->arena, name), flags);
}

static void list_token(Walk *walk, LlvmToken token, unsigned flags) {
    const Text text = text_since(walk, token);
    if (walk->lister->capture_pending && token.kind == '(')
        walk->in_attribute = true;
    if (token.kind != LEXEME_WORD && !walk->in_attribute)
        flush_capture(walk);
    if (token.kind == ')')
        walk->in_attribute = false;
    switch (token.kind) {
    case LEXEME_WORD: list_bare_word(walk, token, flags); break;
    case LEXEME_STRING: list_string(walk, token, flags); break;
    case LEXEME_ATTRIBUTE_SET: list_attribute_set(walk, token, flags); break;
    case LEXEME_METADATA: list_metadata(walk, token, false, flags); break;
    case LEXEME_GLOBAL:
    case LEXEME_COMDAT: list_name(walk, token, flags); break;
    case LEXEME_INTEGER:
    case LEXEME_NUMBER: add_word(walk, WORD_LITERAL, WEIGHT_CODE, text, flags); break;
    case ',': list_comma(walk); break;
    default:
        add_word(walk, token.kind < LEXEME_WORD ? WORD_PUNCTUATION : WORD_OPAQUE, WEIGHT_CODE, text,
                 flags);
    }
}

static bool list_type_use(Walk *walk, LlvmToken token, unsigned flags) {
    Lister *lister = walk->lister;
    if (lister->type_use == lister->type_uses_end || lister->type_use->span.start != token.start)
        return false;
    const LlvmTypeUse *use = lister->type_use++;
    const Text written = llvm_text(lister->module, use->span);
    list_type(lister, use->type, use->pointee != LLVM_NONE ? written : (Text){0}, flags);
    walk->lexer.at = use->span.end;
    return true;
}

static bool list_operand(Walk *walk, LlvmToken token, unsigned flags) {
    Lister *lister = walk->lister;
    const LlvmOperand *operand = llvm_operands(lister->function, walk->instruction) + walk->operand;
    if (walk->operand == walk->instruction->operand_count || operand->span.start != token.start)
        return false;
    flush_capture(walk);
    const Weight weight = lister->weight;
    if (llvm_value_kind(operand->value) == LLVM_CONSTANT && weight == WEIGHT_CODE)
        lister->weight = list_operand_weight(lister, operand);
    list_value(lister, operand->value, flags);
    lister->weight = weight;
    walk->operand++;
    walk->lexer.at = operand->span.end;
    return true;
}

static bool list_target(Walk *walk, LlvmToken token, unsigned flags) {
    const LlvmFunction *function = walk->lister->function;
    const LlvmBlock *block = &function->blocks[walk->instruction->block];
    if (token.kind != LEXEME_LOCAL)
        return false;
    /* Targets come in the order of the text, but for a catchswitch's first. */
    for (uint32_t i = 0; i < block->edge_count; i++) {
        const uint32_t index = (walk->target + i) % block->edge_count;
        const LlvmTarget *target = &function->targets[block->first_edge + index];
        if (target->span.start == token.start) {
            list_value(walk->lister, llvm_value(LLVM_BLOCK, target->block), flags);
            walk->target = index + 1;
            return true;
        }
    }
    return false;
}

/* LLVM 22 no longer states the size in a lifetime marker, so it is left out for every version. */
static void skip_lifetime_size(Walk *walk) {
    const LlvmOperand *operands = llvm_operands(walk->lister->function, walk->instruction);
    if (walk->instruction->argument_count != 2 || walk->lexer.at != operands[1].type_start)
        return;
    const Text callee = llvm_text(walk->lister->module, operands[0].span);
    if (operands[1].type != LLVM_I64 || !text_starts_with(callee, "@llvm.lifetime."))
        return;
    walk->lexer.at = operands[2].type_start;
    walk->operand++;
    walk->lister->type_use++;
}

/* If a type, an operand or a target starts at the token, lists it as it was parsed. */
static bool list_parsed(Walk *walk, LlvmToken token, unsigned flags) {
    if (list_type_use(walk, token, flags))
        return true;
    if (!walk->instruction)
        return false;
    if (list_operand(walk, token, flags))
        return true;
    return list_target(walk, token, flags);
}

void list_span(Lister *lister, LlvmSpan span, const LlvmInstruction *instruction, unsigned flags) {
    Walk walk = {.lister = lister,
                 .instruction = instruction,
                 .lexer = {.text = lister->module->source.text.bytes, .at = span.start},
                 .end = span.end};
    for (bool first = true; walk.lexer.at < span.end; first = false) {
        if (walk.operand == 1)
            skip_lifetime_size(&walk);
        const LlvmToken token = llvm_lex(&walk.lexer);
        if (token.start >= span.end || token.kind == LEXEME_END)
            break;
        if (!first)
            flags = token.spaced ? TOKEN_SPACED : 0;
        if (!first && instruction && token.opens_line) {
            flush_capture(&walk);
            listing_open_line(lister->builder, LINE_CONTINUED, SHOWN_ALWAYS,
                              token.kind == ']' ? 2 : 4);
            flags = 0;
        }
        if (!list_parsed(&walk, token, flags))
            list_token(&walk, token, flags);
    }
    flush_capture(&walk);
}
