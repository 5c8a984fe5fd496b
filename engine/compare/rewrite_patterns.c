/* rewrite_patterns.c: a changed line is known by the words that it loses and gains, and an added or
 * removed one by its opcode. */
#include "engine/compare/rewrite_patterns.h"

#include "engine/base/table.h"

Text listed_opcode(const Listing *listing, uint32_t index) {
    const Line *line = &listing->lines[index];
    for (uint32_t i = 0; line->kind == LINE_STATEMENT && i < line->token_count; i++) {
        const Word *word = &listing->words[listing->tokens[line->first_token + i].word];
        if (word->word_class == WORD_OPCODE)
            return word->text;
    }
    return (Text){0};
}

Text line_quote(Arena *arena, const Listing *listing, uint32_t line) {
    enum { LONGEST = 160 };
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0;
         line != NO_LINE && i < listing->lines[line].token_count && out.length < LONGEST; i++) {
        const Token token = listing->tokens[listing->lines[line].first_token + i];
        if (token_weight(listing, token) != WEIGHT_NONE)
            buffer_format(&out, "%s%.*s", token.spaced && out.length ? " " : "",
                          TEXT_FORMAT(listing->words[token.word].text));
    }
    buffer_add_string(&out, out.length < LONGEST ? "" : " …");
    return buffer_finish(&out, arena);
}

/* "align" of `align 8`, "range" of `range(i32 0, 2)`, "!tbaa"; empty for a fact's value. */
static Text name_of_fact(const Word *word) {
    const Text text = word->text;
    const size_t first = text_starts_with(text, "!");
    if (text.length <= first || !byte_is_letter(text.bytes[first]) || word->word_class == WORD_TYPE)
        return (Text){0};
    return text_slice(text, 0, LESSER(text_find(text, " "), text_find(text, "(")));
}

static bool is_vocabulary(const Word *word) {
    return !word->local && (word->word_class == WORD_OPCODE || word->word_class == WORD_KEYWORD ||
                            word->word_class == WORD_TYPE);
}

/* The marked words of that weight, each once. A fact goes by its name. */
static Interner marked_words(Arena *arena, const DiffSide *side, uint32_t index, Weight weight) {
    Interner words = {0};
    const Listing *listing = &side->listing;
    Text fact = {0};
    for (uint32_t i = 0; index != NO_LINE && i < listing->lines[index].token_count; i++) {
        const uint32_t at = listing->lines[index].first_token + i;
        const Word *word = &listing->words[listing->tokens[at].word];
        if (word->weight != weight || word->word_class == WORD_PUNCTUATION)
            continue;
        if (name_of_fact(word).length)
            fact = name_of_fact(word);
        if (side->marked[at] && (weight == WEIGHT_FACT ? fact.length > 0 : is_vocabulary(word)))
            interner_add(arena, &words, weight == WEIGHT_FACT ? fact : word->text);
    }
    return words;
}

/* Those that `other` has too, or those that it lacks. Returns how many. */
static uint32_t add_words(Buffer *out, const char *lead, const Interner *words,
                          const Interner *other, bool shared) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < words->texts.count; i++) {
        if ((interner_find(other, words->texts.items[i]) != TABLE_NONE) != shared)
            continue;
        if (!count++)
            buffer_format(out, "%s%s", out->length ? ", " : "", lead);
        buffer_format(out, " `%.*s`", TEXT_FORMAT(words->texts.items[i]));
    }
    return count;
}

static void spell_changed(Arena *arena, const ListingDiff *diff, const DiffRow *row, Buffer *out) {
    const Interner lost = marked_words(arena, &diff->before, row->before, row->weight);
    const Interner gained = marked_words(arena, &diff->after, row->after, row->weight);
    const Text was =
        row->before == NO_LINE ? (Text){0} : listed_opcode(&diff->before.listing, row->before);
    const Text is =
        row->after == NO_LINE ? (Text){0} : listed_opcode(&diff->after.listing, row->after);
    if (row->weight == WEIGHT_CODE && !text_equal(was, is)) {
        buffer_format(out, "`%.*s` becomes `%.*s`", TEXT_FORMAT(was), TEXT_FORMAT(is));
    } else if (row->weight == WEIGHT_CODE && (lost.texts.count || gained.texts.count)) {
        buffer_format(out,
                      is.length ? "`%.*s` has another type or form" : "%.*sa declaration changes",
                      TEXT_FORMAT(is));
    } else if (row->weight == WEIGHT_CODE) {
        buffer_add_string(out, "an instruction has other operands");
    } else {
        add_words(out, "gains", &gained, &lost, false);
        add_words(out, "loses", &lost, &gained, false);
        add_words(out, "has another", &gained, &lost, true);
        buffer_add_string(out, out->length ? "" : "has other facts");
    }
}

/* For each opcode: how many of its lines are removed, and how many added. */
typedef struct {
    Interner opcodes;
    HandleVector counts[2];
} Balance;

static uint32_t weigh_row(Arena *arena, Balance *balance, const ListingDiff *diff,
                          const DiffRow *row) {
    const bool is_added = row->kind == ROW_ADDED;
    const Text opcode = is_added ? listed_opcode(&diff->after.listing, row->after)
                                 : listed_opcode(&diff->before.listing, row->before);
    const uint32_t index = interner_add(arena, &balance->opcodes, opcode);
    for (int side = 0; side < 2 && index == balance->counts[side].count; side++)
        VECTOR_PUSH(arena, &balance->counts[side], 0);
    balance->counts[is_added].items[index]++;
    return index;
}

const Text *rewrite_patterns(Arena *arena, const ListingDiff *diff) {
    Text *patterns = ARENA_ARRAY(arena, Text, diff->row_count);
    uint32_t *opcodes = arena_handle_array(arena, diff->row_count);
    Balance balance = {0};
    for (uint32_t i = 0; i < diff->row_count; i++) {
        const DiffRow *row = &diff->rows[i];
        SCOPED(buffer_release) Buffer pattern = {0};
        if (row->weight == WEIGHT_CODE && row->kind != ROW_CHANGED)
            opcodes[i] = weigh_row(arena, &balance, diff, row);
        else if (row->weight <= WEIGHT_FACT)
            spell_changed(arena, diff, row, &pattern);
        if (pattern.length)
            patterns[i] = buffer_finish(&pattern, arena);
    }
    /* Only a surplus is really added or removed. The rest has gone elsewhere in the function. */
    for (uint32_t i = 0; i < diff->row_count; i++) {
        if (opcodes[i] == TABLE_NONE)
            continue;
        const bool is_added = diff->rows[i].kind == ROW_ADDED;
        uint32_t *own = &balance.counts[is_added].items[opcodes[i]];
        const Text opcode = balance.opcodes.texts.items[opcodes[i]];
        if (*own <= balance.counts[!is_added].items[opcodes[i]]) {
            patterns[i] = TEXT("a line moves within its function");
            continue;
        }
        --*own;
        patterns[i] =
            arena_format(arena, opcode.length ? "`%.*s` is %s" : "%.*sa label or declaration is %s",
                         TEXT_FORMAT(opcode), is_added ? "added" : "removed");
    }
    return patterns;
}
