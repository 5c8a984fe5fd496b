/* meson.c: the tests of a Meson build.
 *
 * Introspection does not tell `should_fail`, what a test adds to a variable, or what the default
 * setup changes. So Meson is also made to *rehearse*: it runs each test behind a wrapper that only
 * passes, and logs the environment and its verdict. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/words.h"
#include "engine/project/tests/split.h"

enum { STATUS_SKIP = 77, STATUS_HARD_ERROR = 99 };

typedef struct {
    bool should_fail;
    bool speaks_tap;
} MesonRules;

static bool has_directive(Text line, const char *directive) {
    const size_t mark = text_find(line, "#");
    if (mark == TEXT_NOT_FOUND)
        return false;
    const Text comment = text_trim(text_from(line, mark + 1));
    return text_is_ignoring_case(text_slice(comment, 0, strlen(directive)), directive);
}

/* Returns whether the output is sound, so that `should_fail` applies. */
static bool judge_tap(Arena *arena, Text output, TestResult *result) {
    uint64_t count = 0, skipped = 0, planned = UINT64_MAX;
    for (Text line; text_split(&output, '\n', &line);) {
        Text rest = line, number;
        if (text_starts_with(line, "Bail out!")) {
            test_result_set(result, OUTCOME_FAILED, TEXT("bails out"));
            return false;
        }
        if (text_skip(&rest, "1..") && text_split(&rest, ' ', &number))
            text_to_unsigned(text_trim(number), &planned);
        const bool is_ok = text_starts_with(line, "ok");
        if (!is_ok && !text_starts_with(line, "not ok"))
            continue;
        count++;
        if (is_ok && has_directive(line, "skip"))
            skipped++;
        else if (is_ok == has_directive(line, "todo"))
            test_result_set(result, OUTCOME_FAILED,
                            arena_format(arena, "prints \"%s\"", text_brief(arena, line).bytes));
    }
    if (planned != UINT64_MAX && planned != count) {
        test_result_set(result, OUTCOME_FAILED, TEXT("does not run the tests that it has planned"));
        return false;
    }
    if (skipped == count)
        test_result_set(result, OUTCOME_SKIPPED, TEXT("skips itself"));
    return true;
}

static void judge(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                  TestResult *result) {
    const MesonRules *rules = test->command->rules;
    if (rules->speaks_tap) {
        if (ended->status != 0 || !judge_tap(arena, ended->output, result))
            return;
    } else if (ended->status == STATUS_SKIP) {
        test_result_set(result, OUTCOME_SKIPPED, TEXT("skips itself"));
    } else if (ended->status == STATUS_HARD_ERROR) {
        return;
    }
    if (rules->should_fail)
        test_result_invert(result);
}

/* The log of the rehearsal: a line of JSON for each test that Meson would run, in its order. Empty
 * if Meson refuses, as it does when the default setup has a wrapper of its own. */
static bool rehearse(Arena *arena, const TestLister *lister, Text *log, Error *error) {
    SCOPED(folder_discard) const char *folder = folder_create_temporary(arena, error);
    if (!folder)
        return false;
    TestCommand *command = lister_new_command(lister);
    WORDS_ADD(lister->arena, &command->arguments, "meson", "test", "--no-rebuild",
              "--num-processes=1", "--wrapper=sh -c 'echo 1..1; echo ok'",
              arena_format(arena, "--logbase=%s/log", folder).bytes);
    /* Meson would choose the byte that fills new memory at random. */
    if (!test_command_variable(command, TEXT("MALLOC_PERTURB_")).length)
        WORDS_ADD(lister->arena, &command->environment, "MALLOC_PERTURB_=165");
    command->folder = lister->workspace->build;
    ProcessResult ended;
    if (!test_command_run(arena, command, NULL, true, &ended, error))
        return false;
    TextVector files = {0};
    if (!folder_list(arena, folder, &files, error))
        return false;
    *log = (Text){0};
    for (uint32_t i = 0; i < files.count; i++)
        if (text_ends_with(files.items[i], ".json"))
            return file_read(arena, path_join(arena, text_of(folder), files.items[i]).bytes, log,
                             error);
    return true;
}

static Text member(const json_t *object, const char *key) {
    return text_of(json_string_value(json_object_get(object, key)));
}

static bool is_record_of(const json_t *record, const json_t *test) {
    enum { WRAPPER_WORDS = 3 };
    if (!text_ends_with(member(record, "name"), member(test, "name").bytes))
        return false;
    const json_t *words = json_object_get(test, "cmd");
    const json_t *logged = json_object_get(record, "command");
    /* From the end, as Meson may put an interpreter in front. */
    size_t end = json_array_size(logged);
    if (text_is(member(test, "protocol"), "gtest"))
        end--;
    if (end < json_array_size(words) + WRAPPER_WORDS)
        return false;
    const size_t start = end - json_array_size(words);
    for (size_t i = 0; i < json_array_size(words); i++)
        if (!json_equal(json_array_get(words, i), json_array_get(logged, start + i)))
            return false;
    return true;
}

static void add_environment(Arena *arena, TestCommand *command, json_t *variables) {
    const char *name;
    json_t *value;
    json_object_foreach(variables, name, value) {
        const Text wanted = text_of(json_string_value(value));
        const Text present = test_command_variable(command, text_of(name));
        if (!present.bytes || !text_equal(present, wanted))
            VECTOR_PUSH(arena, &command->environment,
                        arena_format(arena, "%s=%.*s", name, TEXT_FORMAT(wanted)));
    }
}

/* "parse" for a test of the main project, "zlib:parse" for one of a subproject. */
static Text name_test(Arena *arena, const json_t *test, Text project) {
    Text suite = text_of(json_string_value(json_array_get(json_object_get(test, "suite"), 0)));
    Text owner;
    if (!text_split(&suite, ':', &owner) || text_equal(owner, project))
        return json_member_text(arena, test, "name");
    return arena_format(arena, "%.*s:%.*s", TEXT_FORMAT(owner), TEXT_FORMAT(member(test, "name")));
}

/* record is the test's line of the rehearsal, or NULL. */
static RunnerEntry read_entry(const TestLister *lister, const json_t *test, const json_t *record,
                              Text project) {
    Arena *arena = lister->arena;
    MesonRules *rules = ARENA_NEW(arena, MesonRules);
    rules->should_fail = text_is(member(record, "result"), "UNEXPECTEDPASS");
    rules->speaks_tap = text_is(member(test, "protocol"), "tap");

    TestCommand *command = lister_new_command(lister);
    const json_t *words = json_object_get(test, "cmd");
    for (size_t i = 0; i < json_array_size(words); i++)
        VECTOR_PUSH(arena, &command->arguments, json_copy_text(arena, json_array_get(words, i)));
    command->folder = json_member_text(arena, test, "workdir");
    if (!command->folder.length)
        command->folder = lister->workspace->build;
    add_environment(arena, command, json_object_get(record ? record : test, "env"));
    const json_int_t seconds = json_integer_value(json_object_get(test, "timeout"));
    command->seconds = seconds > 0 ? (unsigned)LESSER(seconds, INT32_MAX) : 0;
    command->runs_alone = json_is_false(json_object_get(test, "is_parallel"));
    command->judge = judge;
    command->rules = rules;
    return (RunnerEntry){.name = name_test(arena, test, project),
                         .command = command,
                         .stays_whole = rules->should_fail || rules->speaks_tap};
}

static void leave_to_meson(const TestLister *lister, const json_t *test, RunnerEntry *entry) {
    Arena *arena = lister->arena;
    TestCommand *command = lister_new_command(lister);
    WORDS_ADD(arena, &command->arguments, "meson", "test", "--no-rebuild", "--print-errorlogs",
              json_member_text(arena, test, "name").bytes);
    command->folder = lister->workspace->build;
    command->runs_alone = entry->command->runs_alone;
    entry->command = command;
    entry->stays_whole = true;
}

/* As it stands in the names of suites. */
static Text project_name(Arena *arena, const json_t *information) {
    const Text name = member(information, "descriptive_name");
    char *bytes = arena_allocate(arena, name.length);
    for (size_t i = 0; i < name.length; i++)
        bytes[i] = name.bytes[i] == ' ' || name.bytes[i] == ':' ? '_' : name.bytes[i];
    return (Text){bytes, name.length};
}

/* A test that the log lacks is excluded by the default setup. */
static bool read_tests(Arena *arena, const TestLister *lister, const json_t *tests, Text project,
                       RunnerEntryList *entries, Error *error) {
    Text log;
    if (!rehearse(arena, lister, &log, error))
        return false;
    const bool is_rehearsed = log.length > 0;
    SCOPED(arena_release) Arena record_arena = {0};
    const json_t *record = NULL;
    for (size_t i = 0; i < json_array_size(tests); i++) {
        Text line;
        if (!record && text_split(&log, '\n', &line)) {
            arena_release(&record_arena);
            const Source source = {.path = "Meson's log", .text = line};
            record = json_parse_source(&record_arena, &source, error);
            if (!record)
                return false;
        }
        const json_t *test = json_array_get(tests, i);
        const bool is_logged = record && is_record_of(record, test);
        RunnerEntry entry = read_entry(lister, test, is_logged ? record : NULL, project);
        if (is_logged)
            record = NULL;
        else if (is_rehearsed)
            entry.command->skip_reason = TEXT("is excluded by the default test setup");
        else
            leave_to_meson(lister, test, &entry);
        VECTOR_PUSH(arena, entries, entry);
    }
    if (record)
        return error_set(
            error, "Meson runs the test %s, but does not list it; give --test 'meson test -C %s'",
            member(record, "name").bytes, lister->workspace->build.bytes);
    return true;
}

/* Meson does not tell the timeout_multiplier of the default setup, so the largest of any is taken.
 * 0 stands for no limit, and for one that is computed. */
static unsigned find_time_factor(Arena *arena, const Workspace *workspace) {
    static const char key[] = "timeout_multiplier";
    TextVector paths = {0};
    workspace_list_files(arena, workspace, &paths);
    unsigned long factor = 1;
    for (uint32_t i = 0; i < paths.count; i++) {
        Text rest;
        Error ignored;
        if (!text_is(path_base_name(paths.items[i]), "meson.build") ||
            !file_read(arena, path_join(arena, workspace->mirror, paths.items[i]).bytes, &rest,
                       &ignored))
            continue;
        for (size_t at; (at = text_find(rest, key)) != TEXT_NOT_FOUND;) {
            rest = text_from(rest, at + strlen(key));
            const long given = strtol(rest.bytes + strspn(rest.bytes, " \t:"), NULL, 10);
            if (given <= 0)
                return 0;
            factor = GREATER(factor, (unsigned long)given);
        }
    }
    return (unsigned)LESSER(factor, UINT16_MAX);
}

bool meson_list_tests(TestLister *lister, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const char *const arguments[] = {"meson",        "introspect",    ".", "--tests",
                                     "--benchmarks", "--projectinfo", NULL};
    const json_t *answer = lister_ask(&scratch, lister, arguments, error);
    if (!answer)
        return false;
    const Text project = project_name(&scratch, json_object_get(answer, "projectinfo"));
    RunnerEntryList entries = {0};
    if (!read_tests(&scratch, lister, json_object_get(answer, "tests"), project, &entries, error))
        return false;
    const uint64_t factor = find_time_factor(&scratch, lister->workspace);
    for (uint32_t i = 0; i < entries.count; i++) {
        TestCommand *command = entries.items[i].command;
        command->seconds = (unsigned)LESSER(command->seconds * factor, INT32_MAX);
    }
    const json_t *benchmarks = json_object_get(answer, "benchmarks");
    for (size_t i = 0; i < json_array_size(benchmarks); i++) {
        RunnerEntry entry = read_entry(lister, json_array_get(benchmarks, i), NULL, project);
        entry.is_optional = true;
        VECTOR_PUSH(&scratch, &entries, entry);
    }
    return lister_add_entries(lister, &entries, error);
}
