/* ctest_rules.c: CMake has a dialect of regular expressions of its own, so cmake matches all but
 * plain texts. */
#include "engine/project/tests/ctest_rules.h"

#include "engine/base/files.h"

/* The only text that the pattern matches; bytes is NULL if there are others. */
static Text plain_text(Arena *arena, Text pattern) {
    char *bytes = arena_allocate(arena, pattern.length + 1);
    size_t length = 0;
    for (size_t i = 0; i < pattern.length; i++) {
        if (strchr("^$.[()|?+*", pattern.bytes[i]))
            return (Text){0};
        if (pattern.bytes[i] == '\\' && i + 1 < pattern.length)
            i++;
        bytes[length++] = pattern.bytes[i];
    }
    bytes[length] = 0;
    return (Text){bytes, length};
}

static bool ask_cmake(Arena *arena, Text pattern, Text output, bool *matches, Error *error) {
    const Text script = TEXT("cmake_policy(VERSION 3.14)\n"
                             "file(READ output output)\n"
                             "if(output MATCHES \"$ENV{PATTERN}\")\n"
                             "  message(STATUS matches)\n"
                             "endif()\n");
    SCOPED(folder_discard) const char *folder = folder_create_temporary(arena, error);
    if (!folder)
        return false;
    if (!file_write(arena_format(arena, "%s/match.cmake", folder).bytes, script, error))
        return false;
    if (!file_write(arena_format(arena, "%s/output", folder).bytes, output, error))
        return false;
    const char *const arguments[] = {"cmake", "-P", "match.cmake", NULL};
    const char *const environment[] = {arena_format(arena, "PATTERN=%s", pattern.bytes).bytes,
                                       NULL};
    const ProcessRequest request = {
        .arguments = arguments, .folder = folder, .environment = environment};
    ProcessResult result;
    if (!process_run(arena, &request, &result, error))
        return false;
    *matches = text_contains(result.output, "-- matches");
    return true;
}

/* The first pattern that matches; bytes is NULL if none does. */
static bool find_match(Arena *arena, const TextVector *patterns, Text output, Text *found,
                       Error *error) {
    *found = (Text){0};
    for (uint32_t i = 0; i < patterns->count && !found->bytes; i++) {
        const Text plain = plain_text(arena, patterns->items[i]);
        bool matches = plain.bytes && text_contains(output, plain.bytes);
        if (!plain.bytes && !ask_cmake(arena, patterns->items[i], output, &matches, error))
            return false;
        if (matches)
            *found = patterns->items[i];
    }
    return true;
}

/* As CTest reads it: each line ends at a zero byte, if it has one, and then with "\n". */
static Text normalize_lines(Arena *arena, Text output) {
    SCOPED(buffer_release) Buffer lines = {0};
    for (Text line; text_split(&output, '\n', &line);) {
        if (text_ends_with(line, "\r"))
            line.length--;
        buffer_add(&lines, line.bytes, line.length ? strnlen(line.bytes, line.length) : 0);
        buffer_add_byte(&lines, '\n');
    }
    return buffer_finish(&lines, arena);
}

void ctest_judge(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                 TestResult *result) {
    const CtestRules *rules = test->command->rules;
    /* No property makes up for a crash. */
    if (ended->signal)
        return;
    Text output = {0};
    if (rules->passes.count || rules->failures.count || rules->skips.count)
        output = normalize_lines(arena, ended->output);
    Text pass, failure, skip;
    Error error;
    if (!find_match(arena, &rules->passes, output, &pass, &error) ||
        !find_match(arena, &rules->failures, output, &failure, &error) ||
        !find_match(arena, &rules->skips, output, &skip, &error)) {
        test_result_set(result, OUTCOME_FAILED, TEXT("cannot be judged"));
        result->output = error_text(arena, &error);
        return;
    }
    if (skip.bytes || ended->status == rules->skip_status) {
        test_result_set(result, OUTCOME_SKIPPED, TEXT("skips itself"));
        return;
    }

    if (failure.bytes)
        test_result_set(result, OUTCOME_FAILED,
                        arena_format(arena, "prints a match of its FAIL_REGULAR_EXPRESSION \"%s\"",
                                     text_brief(arena, failure).bytes));
    else if (pass.bytes)
        test_result_set(result, OUTCOME_PASSED, TEXT(""));
    else if (rules->passes.count)
        test_result_set(result, OUTCOME_FAILED,
                        arena_format(arena, "prints no match of its PASS_REGULAR_EXPRESSION \"%s\"",
                                     text_brief(arena, rules->passes.items[0]).bytes));
    if (rules->will_fail)
        test_result_invert(result);
}
