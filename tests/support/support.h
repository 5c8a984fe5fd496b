/* support.h: what tests share. They run from the project's top folder, so "corpus/..." and
 * "tests/data/..." are valid paths. All that these functions return lasts until the test program
 * ends, and each fails the running test itself if it cannot do its job. */
#pragma once

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "engine/base/source.h"

Arena *test_arena(void);
const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *test_string(Text text);
Source test_source(const char *path, const char *text);

/* A new empty folder, with an absolute path; removed when the program ends. */
const char *test_folder(void);
/* Writes folder/name, with its parents, and returns that path. */
const char *test_write(const char *folder, const char *name, const char *content);
const char *test_read(const char *path);
/* text with every `old` replaced; there must be at least one. */
const char *test_replace(const char *text, const char *old, const char *replacement);

typedef struct {
    int status;
    const char *output, *messages; /* stdout and stderr */
} Ran;

/* Runs a program in folder (NULL for the top folder) with input as its stdin (NULL for none).
 * arguments ends with NULL. A sanitizer's report or a time-out fails the test. */
Ran test_run(const char *folder, const char *input, const char *const *arguments);
/* The absolute path of the irlens under test. */
const char *test_irlens(void);

#define RUN(...) test_run(NULL, NULL, (const char *const[]){__VA_ARGS__, NULL})
#define RUN_IN(folder, ...) test_run(folder, NULL, (const char *const[]){__VA_ARGS__, NULL})
#define IRLENS(...) RUN(test_irlens(), __VA_ARGS__)
#define IRLENS_IN(folder, ...) RUN_IN(folder, test_irlens(), __VA_ARGS__)

json_t *test_json(const char *text);
/* The value at a path such as "cases.0.outcome", as compact JSON; a string comes without its
 * quotes, and "(absent)" stands for no such value. */
const char *test_json_at(const json_t *json, const char *path);

/* A seeded generator for property tests: a number below limit. */
uint32_t test_random(uint64_t *seed, uint32_t limit);

void test_expect_status(Ran ran, int status, const char *file, int line);
void test_expect_part(const char *text, const char *part, bool present, const char *file, int line);
_Noreturn void test_fail_with(const Error *error, const char *file, int line);

/* On failure each shows what there was instead. */
#define assert_status(ran, status) test_expect_status(ran, status, __FILE__, __LINE__)
#define assert_contains(text, part) test_expect_part(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) test_expect_part(text, part, false, __FILE__, __LINE__)
#define assert_succeeds(call, error) ((call) ? (void)0 : test_fail_with(error, __FILE__, __LINE__))
#define assert_text_equal(text, string) assert_string_equal(test_string(text), string)

/* Runs function once per row, under the row's name, which must be its first member; the row is
 * the test's *state. Returns the number of failures. */
int test_rows(void (*function)(void **state), const void *rows, size_t count, size_t size);
#define RUN_ROWS(function, rows) test_rows(function, rows, COUNT_OF(rows), sizeof *(rows))
