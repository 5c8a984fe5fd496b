/* words.c: command lines as lists of words. */
#include "engine/project/capture/words.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdio.h>

#include "engine/base/files.h"
#include "engine/base/source.h"

enum { RESPONSE_FILE_LIMIT = 256 };

void words_add(Arena *arena, TextVector *words, Text word) {
    assert(word.bytes);
    VECTOR_PUSH(arena, words, word);
}

void words_add_all(Arena *arena, TextVector *words, const TextVector *more) {
    for (uint32_t i = 0; i < more->count; i++)
        words_add(arena, words, more->items[i]);
}

void words_add_strings(Arena *arena, TextVector *words, const char *const *strings) {
    for (; *strings; strings++)
        words_add(arena, words, text_of(*strings));
}

bool words_contain(const TextVector *words, Text word) {
    for (uint32_t i = 0; i < words->count; i++)
        if (text_equal(words->items[i], word))
            return true;
    return false;
}

void words_include(Arena *arena, TextVector *words, Text word) {
    if (!words_contain(words, word))
        words_add(arena, words, arena_copy_text(arena, word));
}

const char **words_strings(Arena *arena, const TextVector *words) {
    const char **strings = ARENA_ARRAY(arena, const char *, words->count + 1);
    for (uint32_t i = 0; i < words->count; i++)
        strings[i] = words->items[i].bytes;
    return strings;
}

/* Whether a backslash escapes the byte after it, inside that quote or, for 0, outside any. */
static bool is_escapable(char quote, char byte) {
    if (quote == '"')
        return strchr("\"\\$`", byte) != NULL;
    return quote == 0;
}

/* Returns the position after the word that begins at start. */
static size_t read_word(Text line, size_t start, Buffer *word) {
    char quote = 0;
    size_t at = start;
    for (; at < line.length; at++) {
        const char byte = line.bytes[at];
        if (!quote && byte_is_space(byte))
            break;
        if (byte == '\\' && at + 1 < line.length && is_escapable(quote, line.bytes[at + 1]))
            buffer_add_byte(word, line.bytes[++at]);
        else if (quote && byte == quote)
            quote = 0;
        else if (!quote && (byte == '"' || byte == '\''))
            quote = byte;
        else
            buffer_add_byte(word, byte);
    }
    return at;
}

void words_split(Arena *arena, Text line, TextVector *words) {
    for (size_t at = 0; at < line.length; at++) {
        if (byte_is_space(line.bytes[at]))
            continue;
        SCOPED(buffer_release) Buffer word = {0};
        at = read_word(line, at, &word);
        words_add(arena, words, buffer_finish(&word, arena));
    }
}

/* budget bounds both the depth and the number of files, since one may name itself. */
static bool expand(Arena *arena, Text folder, const TextVector *words, TextVector *out, int *budget,
                   Error *error) {
    for (uint32_t i = 0; i < words->count; i++) {
        Text name = words->items[i];
        if (word_matches(name, "--options-file -optf") && i + 1 < words->count) {
            name = words->items[++i];
        } else if (!text_skip(&name, "@") && !text_skip(&name, "--options-file=")) {
            words_add(arena, out, name);
            continue;
        }
        /* CMake writes the map of a unit's C++ modules only while it builds. */
        const Text path = path_join(arena, folder, name);
        if (text_ends_with(name, ".modmap") && !file_exists(path.bytes))
            continue;
        if (--*budget < 0)
            return error_in_file(error, path.bytes, "too many response files");
        Source source;
        TextVector inner = {0};
        if (!source_read(arena, path.bytes, &source, error))
            return false;
        words_split(arena, source.text, &inner);
        if (!expand(arena, folder, &inner, out, budget, error))
            return false;
    }
    return true;
}

bool words_expand(Arena *arena, Text folder, const TextVector *words, TextVector *out,
                  Error *error) {
    int budget = RESPONSE_FILE_LIMIT;
    return expand(arena, folder, words, out, &budget, error);
}

bool word_matches(Text word, const char *patterns) {
    Text rest = text_of(patterns), next;
    while (word.bytes && text_split(&rest, ' ', &next)) {
        char pattern[64];
        snprintf(pattern, sizeof pattern, "%.*s", TEXT_FORMAT(next));
        if (fnmatch(pattern, word.bytes, 0) == 0)
            return true;
    }
    return false;
}

bool words_run(Arena *arena, const TextVector *words, Text folder, ProcessResult *result,
               Error *error) {
    static const char *const environment[] = {"LC_ALL=C", "SOURCE_DATE_EPOCH=0", NULL};
    const ProcessRequest request = {.arguments = words_strings(arena, words),
                                    .folder = folder.bytes,
                                    .environment = environment};
    return process_run(arena, &request, result, error);
}
