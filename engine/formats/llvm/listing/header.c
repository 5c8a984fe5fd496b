/* header.c: the lines of a function that precede its body. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/llvm/vocabulary.h"

static bool is_linking_word(Text word) {
    return llvm_word(word)->linkage != LLVM_WORD_NONE ||
           word_in(word, "dso_* default hidden protected dllexport");
}

/* From `start` to the end of the words that say how a symbol is linked. */
static LlvmSpan linking_words(const LlvmModule *module, uint32_t start) {
    LlvmLexer lexer = {module->source.text.bytes, start};
    for (LlvmSpan words = {start, start};; words.end = lexer.at) {
        const LlvmToken token = llvm_lex(&lexer);
        const Text word = llvm_lexeme_text(lexer.text, token);
        if (token.kind != LEXEME_WORD || !is_linking_word(word))
            return words;
    }
}

/* An alias has its target's body, but is linked in its own way. */
static void list_leading(Lister *lister) {
    const LlvmModule *module = lister->module;
    LlvmSpan rest = {lister->own->span.start, lister->own->name_span.start};
    if (lister->named == lister->own) {
        list_span(lister, rest, NULL, 0);
        return;
    }
    LlvmLexer equals = {module->source.text.bytes, lister->named->name_span.end};
    list_span(lister, (LlvmSpan){rest.start, lister->function->leading.start}, NULL, 0);
    list_span(lister, linking_words(module, llvm_lex(&equals).end), NULL, TOKEN_SPACED);
    rest.start = linking_words(module, lister->function->leading.start).end;
    list_span(lister, rest, NULL, TOKEN_SPACED);
}

void list_header(Lister *lister) {
    const LlvmFunction *function = lister->function;
    const LlvmGlobal *global = lister->own;
    listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    list_leading(lister);
    list_symbol(lister, global, TOKEN_SPACED);
    list_mark(lister, "(", 0);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const LlvmParameter *parameter = &function->parameters[i];
        if (i)
            list_mark(lister, ",", 0);
        list_span(lister, (LlvmSpan){parameter->span.start, parameter->name_span.start}, NULL,
                  i ? TOKEN_SPACED : 0);
        listing_add_token(lister->builder, lister->arguments[i], TOKEN_SPACED | TOKEN_DEFINES);
    }
    if (lister->module->types[global->type].variadic)
        list_mark(lister, function->parameter_count ? ", ..." : "...", 0);
    list_mark(lister, ")", 0);
    /* A written-out set of attributes is long, and would push the signature out of sight. */
    const bool wraps = lister->module->attribute_sets.count &&
                       text_contains(llvm_text(lister->module, function->trailing), "#");
    if (wraps)
        listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 4);
    list_span(lister, function->trailing, NULL, wraps ? 0 : TOKEN_SPACED);
    list_linking(lister, global, function->trailing);
    if (lister->named != global)
        list_partition(lister, lister->named);
    if (function->annotations.length)
        list_word(lister, WORD_COMMENT,
                  arena_format(lister->arena, "!{%.*s}", TEXT_FORMAT(function->annotations)),
                  TOKEN_SPACED);
    list_mark(lister, "{", TOKEN_SPACED);
}
