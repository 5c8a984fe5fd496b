/* mask.c: masks, through the C library's regular expressions. */
#include "engine/listing/mask.h"

#include <regex.h>
#include <stdlib.h>

#include "engine/base/digest.h"

typedef struct {
    regex_t *expressions;
    uint32_t count;
} Masker;

static void masker_release(Masker *masker) {
    for (uint32_t i = 0; i < masker->count; i++)
        regfree(&masker->expressions[i]);
    free(masker->expressions);
}

/* masker is zero, and must be released whether or not this succeeds. */
static bool masker_start(Masker *masker, Masks masks, Error *error) {
    masker->expressions = heap_zeroed_array(masks.count, sizeof(regex_t));
    for (; masker->count < masks.count; masker->count++) {
        regex_t *expression = &masker->expressions[masker->count];
        const char *pattern = masks.patterns[masker->count].bytes;
        const int status = regcomp(expression, pattern, REG_EXTENDED | REG_NEWLINE);
        if (status == REG_ESPACE)
            out_of_memory();
        if (status != 0) {
            char reason[200];
            regerror(status, expression, reason, sizeof reason);
            return error_set(error, "the mask '%s' is no regular expression: %s", pattern, reason);
        }
    }
    return true;
}

/* text has a zero byte after it, and may hold more. */
static void mask_matches(const regex_t *expression, Text text, Buffer *out) {
    size_t done = 0;
    for (size_t from = 0; from < text.length;) {
        regmatch_t match = {(regoff_t)from, (regoff_t)text.length};
        const int status = regexec(expression, text.bytes, 1, &match, REG_STARTEND);
        if (status == REG_ESPACE)
            out_of_memory();
        if (status != 0)
            break;
        from = (size_t)match.rm_eo;
        if (match.rm_eo == match.rm_so) { /* an empty match masks nothing */
            from++;
            continue;
        }
        buffer_add_text(out, text_slice(text, done, (size_t)match.rm_so));
        buffer_add_string(out, "<masked>");
        done = from;
    }
    buffer_add_text(out, text_from(text, done));
}

static Text masker_apply(const Masker *masker, Arena *arena, Text text) {
    text = arena_copy_text(arena, text);
    for (uint32_t i = 0; i < masker->count; i++) {
        SCOPED(buffer_release) Buffer masked = {0};
        mask_matches(&masker->expressions[i], text, &masked);
        text = buffer_finish(&masked, arena);
    }
    return text;
}

bool mask_check(const char *pattern, Error *error) {
    SCOPED(masker_release) Masker masker = {0};
    const Text text = text_of(pattern);
    if (!masker_start(&masker, (Masks){.patterns = &text, .count = 1}, error))
        return false;
    if (regexec(masker.expressions, "", 0, NULL, 0) == 0)
        return error_set(error, "the mask '%s' matches the empty string", pattern);
    return true;
}

bool mask_text(Arena *arena, Masks masks, Text text, Text *masked, Error *error) {
    SCOPED(masker_release) Masker masker = {0};
    if (!masker_start(&masker, masks, error))
        return false;
    *masked = masker_apply(&masker, arena, text);
    return true;
}

/* Sets aside the "[12 x i8]" that stands right before a string. */
static void set_length_aside(const Word *words, Token *line, uint32_t string) {
    enum { LONGEST_ARRAY_TYPE = 5 };
    if (string == 0 || !text_ends_with(words[line[string - 1].word].text, "]"))
        return;
    for (uint32_t start = string; start-- > 0 && string - start <= LONGEST_ARRAY_TYPE;) {
        if (text_starts_with(words[line[start].word].text, "[")) {
            while (start < string)
                line[start++].aside = true;
            return;
        }
    }
}

static void mask_words(const Masker *masker, Arena *arena, Listing *listing) {
    Word *words = ARENA_ARRAY(arena, Word, listing->word_count);
    Token *tokens = ARENA_ARRAY(arena, Token, listing->token_count);
    for (uint32_t i = 0; i < listing->word_count; i++) {
        words[i] = listing->words[i];
        if (words[i].word_class != WORD_STRING)
            continue;
        const Text masked = masker_apply(masker, arena, words[i].text);
        if (!text_equal(masked, words[i].text))
            words[i].identity = hash_of(masked, 0);
    }
    for (const Line *line = listing->lines; line < listing->lines + listing->line_count; line++) {
        for (uint32_t i = 0; i < line->token_count; i++) {
            const Token token = listing->tokens[line->first_token + i];
            tokens[line->first_token + i] = token;
            if (words[token.word].identity != listing->words[token.word].identity)
                set_length_aside(words, tokens + line->first_token, i);
        }
    }
    listing->words = words;
    listing->tokens = tokens;
}

bool mask_listing(Arena *arena, Masks masks, Listing *listing, Error *error) {
    if (masks.count == 0)
        return true;
    SCOPED(masker_release) Masker masker = {0};
    if (!masker_start(&masker, masks, error))
        return false;
    mask_words(&masker, arena, listing);
    return true;
}
