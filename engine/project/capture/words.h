/* words.h: command lines as lists of words. Every word ends with a zero byte. */
#pragma once

#include "engine/base/process.h"
#include "engine/base/vector.h"

void words_add(Arena *arena, TextVector *words, Text word);
void words_add_all(Arena *arena, TextVector *words, const TextVector *more);
void words_add_strings(Arena *arena, TextVector *words, const char *const *strings);
#define WORDS_ADD(arena, words, ...)                                                               \
    words_add_strings(arena, words, (const char *const[]){__VA_ARGS__, NULL})
bool words_contain(const TextVector *words, Text word);
/* Adds word unless it is there. */
void words_include(Arena *arena, TextVector *words, Text word);
/* As a process takes them, with NULL at the end. */
const char **words_strings(Arena *arena, const TextVector *words);

/* Splits as a shell does, with quotes and backslashes, and expands nothing. */
void words_split(Arena *arena, Text line, TextVector *words);
/* Appends words to out, with the contents of response files (@FILE, nvcc's --options-file FILE)
 * in their place. */
bool words_expand(Arena *arena, Text folder, const TextVector *words, TextVector *out,
                  Error *error);
/* Whether word matches one of the space-separated shell patterns. */
bool word_matches(Text word, const char *patterns);

/* Runs words in folder, in the C locale and with a fixed date for __DATE__. */
bool words_run(Arena *arena, const TextVector *words, Text folder, ProcessResult *result,
               Error *error);
