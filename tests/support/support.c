/* support.c: scratch files, child processes and assertions for the tests. */
#include "tests/support/support.h"

#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/base/process.h"

enum { SANITIZER_STATUS = 99, RUN_SECONDS = 600 };

static Arena arena;
static VECTOR(json_t *) documents;
static const char *scratch;

__attribute__((destructor)) static void clean_up(void) {
    Error error;
    if (scratch && !getenv("KEEP_SCRATCH"))
        folder_remove(scratch, &error);
    for (uint32_t i = 0; i < documents.count; i++)
        json_decref(documents.items[i]);
    arena_release(&arena);
}

Arena *test_arena(void) { return &arena; }

const char *test_format(const char *format, ...) {
    Buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&buffer, format, arguments);
    va_end(arguments);
    return buffer_finish(&buffer, &arena).bytes;
}

const char *test_string(Text text) { return arena_copy_text(&arena, text).bytes; }

Source test_source(const char *path, const char *text) {
    Source source;
    Error error;
    assert_succeeds(source_decode(&arena, path, text_of(text), &source, &error), &error);
    return source;
}

const char *test_folder(void) {
    static unsigned count;
    Error error;
    if (!scratch)
        assert_succeeds((scratch = folder_create_temporary(&arena, &error)) != NULL, &error);
    const char *folder = test_format("%s/%u", scratch, count++);
    assert_succeeds(folder_create(folder, &error), &error);
    return folder;
}

const char *test_write(const char *folder, const char *name, const char *content) {
    const char *path = test_format("%s/%s", folder, name);
    Error error;
    assert_succeeds(file_write(path, text_of(content), &error), &error);
    return path;
}

const char *test_read(const char *path) {
    Text content;
    Error error;
    assert_succeeds(file_read(&arena, path, &content, &error), &error);
    return content.bytes;
}

const char *test_replace(const char *text, const char *old, const char *replacement) {
    assert_contains(text, old);
    Buffer result = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        buffer_format(&result, "%.*s%s", (int)(found - text), text, replacement);
    buffer_add_string(&result, text);
    return buffer_finish(&result, &arena).bytes;
}

const char *test_irlens(void) {
    const char *given = getenv("IRLENS");
    const char *path = path_resolve(&arena, given ? given : "build/irlens").bytes;
    assert_non_null(path);
    return path;
}

Ran test_run(const char *folder, const char *input, const char *const *arguments) {
    const char *const environment[] = {
        test_format("ASAN_OPTIONS=exitcode=%d:allocator_may_return_null=1", SANITIZER_STATUS),
        test_format("UBSAN_OPTIONS=exitcode=%d:print_stacktrace=1", SANITIZER_STATUS), NULL};
    const ProcessRequest request = {arguments, folder, environment, text_of(input), RUN_SECONDS};
    ProcessResult result;
    Error error;
    assert_succeeds(process_run(&arena, &request, &result, &error), &error);
    if (result.timed_out)
        fail_msg("%s timed out", arguments[0]);
    if (result.status == SANITIZER_STATUS && (text_contains(result.messages, "Sanitizer") ||
                                              text_contains(result.messages, "runtime error"))) {
        fputs(result.messages.bytes, stderr);
        fail_msg("a sanitizer stopped %s", arguments[0]);
    }
    return (Ran){result.status, result.output.bytes, result.messages.bytes};
}

json_t *test_json(const char *text) {
    json_error_t error;
    json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!json)
        fail_msg("not JSON at line %d: %s\n%.600s", error.line, error.text, text);
    VECTOR_PUSH(&arena, &documents, json);
    return json;
}

const char *test_json_at(const json_t *json, const char *path) {
    Text steps = text_of(path);
    for (Text step; json && text_split(&steps, '.', &step);) {
        uint64_t index;
        json = json_is_array(json) && text_to_unsigned(step, &index)
                   ? json_array_get(json, index)
                   : json_object_get(json, test_string(step));
    }
    if (!json || json_is_string(json))
        return json ? json_string_value(json) : "(absent)";
    char *dumped = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *copy = test_string(text_of(dumped));
    free(dumped);
    return copy;
}

/* splitmix64, which gives a good sequence from any seed. */
uint32_t test_random(uint64_t *seed, uint32_t limit) {
    uint64_t mixed = *seed += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((mixed ^ mixed >> 31) % limit);
}

void test_expect_status(Ran ran, int status, const char *file, int line) {
    if (ran.status == status)
        return;
    fprintf(stderr, "status %d, not %d\n--- stdout\n%.3000s\n--- stderr\n%.3000s\n", ran.status,
            status, ran.output, ran.messages);
    _fail(file, line);
}

void test_expect_part(const char *text, const char *part, bool present, const char *file,
                      int line) {
    if ((strstr(text, part) != NULL) == present)
        return;
    fprintf(stderr, "\"%s\" is %s:\n%.4000s\n", part, present ? "missing from" : "present in",
            text);
    _fail(file, line);
}

void test_fail_with(const Error *error, const char *file, int line) {
    fprintf(stderr, "%s:%u:%u: %s\n", error->file, error->line, error->column, error->message);
    _fail(file, line);
    abort(); /* _fail has left the test by now */
}

int test_rows(void (*function)(void **state), const void *rows, size_t count, size_t size) {
    struct CMUnitTest *tests = ARENA_ARRAY(&arena, struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        const char *const *row = (const char *const *)((const char *)rows + i * size);
        tests[i] = (struct CMUnitTest){*row, function, NULL, NULL, (void *)row};
    }
    return _cmocka_run_group_tests("rows", tests, count, NULL, NULL);
}
