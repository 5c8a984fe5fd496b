/* ctest.c: the tests of a CMake build, with the properties that CTest gives them.
 *
 * irlens starts a test itself, since each start of ctest reads the list of all tests. A test with a
 * rare property is left to ctest. */
#include <math.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/words.h"
#include "engine/project/tests/ctest_rules.h"
#include "engine/project/tests/split.h"

typedef struct {
    HandleVector tests, setups, cleanups; /* those with this name, and those of this fixture */
} Named;

typedef struct {
    TestLister *lister;
    Arena *scratch;
    const json_t *tests;
    unsigned default_seconds;
    TestRunner *runner;
    Interner names, locks;
    VECTOR(Named) named; /* by the number of a name */
} Reader;

static const json_t *property(const json_t *test, const char *name) {
    const json_t *properties = json_object_get(test, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *entry = json_array_get(properties, i);
        if (text_is(text_of(json_string_value(json_object_get(entry, "name"))), name))
            return json_object_get(entry, "value");
    }
    return NULL;
}

static TextVector copy_strings(Arena *arena, const json_t *array) {
    TextVector texts = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        VECTOR_PUSH(arena, &texts, json_copy_text(arena, json_array_get(array, i)));
    return texts;
}

/* The project's CTEST_TEST_TIMEOUT or DART_TESTING_TIMEOUT, or 0. */
static unsigned read_default_seconds(Arena *arena, Text build) {
    Text content;
    Error ignored;
    if (!file_read(arena, path_join(arena, build, TEXT("DartConfiguration.tcl")).bytes, &content,
                   &ignored))
        return 0;
    uint64_t seconds;
    for (Text line; text_split(&content, '\n', &line);)
        if (text_skip(&line, "TimeOut:") && text_to_unsigned(text_trim(line), &seconds))
            return (unsigned)LESSER(seconds, INT32_MAX);
    return 0;
}

/* One "NAME=operation:value" of ENVIRONMENT_MODIFICATION. False if it is not understood. */
static bool modify_environment(Arena *arena, TestCommand *command, const TestCommand *unmodified,
                               Text change) {
    Text name, operation;
    if (!text_split(&change, '=', &name) || !text_split(&change, ':', &operation))
        return false;
    Text value = test_command_variable(command, name);
    const char *separator = "";
    if (text_skip(&operation, "path_list_"))
        separator = value.length ? ":" : "";
    else if (text_skip(&operation, "cmake_list_"))
        separator = value.length ? ";" : "";
    else
        text_skip(&operation, "string_");

    if (text_is(operation, "set"))
        value = arena_copy_text(arena, change);
    else if (text_is(operation, "unset"))
        value = (Text){0};
    else if (text_is(operation, "reset"))
        value = test_command_variable(unmodified, name);
    else if (text_is(operation, "append"))
        value =
            arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(value), separator, TEXT_FORMAT(change));
    else if (text_is(operation, "prepend"))
        value =
            arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(change), separator, TEXT_FORMAT(value));
    else
        return false;
    VECTOR_PUSH(arena, &command->environment,
                arena_format(arena, "%.*s%s%.*s", TEXT_FORMAT(name), value.bytes ? "=" : "",
                             TEXT_FORMAT(value)));
    return true;
}

static bool read_environment(Reader *reader, const json_t *test, TestCommand *command) {
    Arena *arena = reader->lister->arena;
    const TextVector settings = copy_strings(arena, property(test, "ENVIRONMENT"));
    for (uint32_t i = 0; i < settings.count; i++)
        VECTOR_PUSH(arena, &command->environment, settings.items[i]);
    const TestCommand unmodified = *command;
    const TextVector changes =
        copy_strings(reader->scratch, property(test, "ENVIRONMENT_MODIFICATION"));
    for (uint32_t i = 0; i < changes.count; i++)
        if (!modify_environment(arena, command, &unmodified, changes.items[i]))
            return false;
    return true;
}

static const CtestRules *read_rules(Arena *arena, const json_t *test) {
    CtestRules *rules = ARENA_NEW(arena, CtestRules);
    rules->passes = copy_strings(arena, property(test, "PASS_REGULAR_EXPRESSION"));
    rules->failures = copy_strings(arena, property(test, "FAIL_REGULAR_EXPRESSION"));
    rules->skips = copy_strings(arena, property(test, "SKIP_REGULAR_EXPRESSION"));
    rules->will_fail = json_is_true(property(test, "WILL_FAIL"));
    const json_t *skip_status = property(test, "SKIP_RETURN_CODE");
    rules->skip_status = skip_status ? (int)json_integer_value(skip_status) : -1;
    return rules;
}

static void judge_by_ctest(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                           TestResult *result) {
    (void)arena;
    (void)test;
    if (ended->status != 0)
        result->message = TEXT("fails in ctest");
    else if (text_contains(ended->output, "***Skipped"))
        test_result_set(result, OUTCOME_SKIPPED, TEXT("is skipped by ctest"));
}

static void leave_to_ctest(const TestLister *lister, RunnerEntry *entry) {
    enum { SECONDS_FOR_CTEST = 60 };
    Arena *arena = lister->arena;
    TestCommand *command = entry->command;
    command->arguments = (TextVector){0};
    WORDS_ADD(arena, &command->arguments, "ctest", "--output-on-failure", "--fixture-exclude-any",
              ".*", "--tests-regex", pattern_for_exactly(arena, entry->name).bytes);
    command->folder = lister->workspace->build;
    command->environment = lister_new_command(lister)->environment;
    if (command->seconds)
        command->seconds += SECONDS_FOR_CTEST;
    command->judge = judge_by_ctest;
    entry->stays_whole = true;
}

static RunnerEntry read_entry(Reader *reader, const json_t *test, TestOrder *order) {
    Arena *arena = reader->lister->arena;
    const CtestRules *rules = read_rules(arena, test);
    TestCommand *command = lister_new_command(reader->lister);
    command->arguments = copy_strings(arena, json_object_get(test, "command"));
    command->folder = json_copy_text(arena, property(test, "WORKING_DIRECTORY"));
    const double seconds = ceil(json_number_value(property(test, "TIMEOUT")));
    command->seconds = seconds > 0 ? (unsigned)LESSER(seconds, INT32_MAX) : reader->default_seconds;
    if (json_is_true(property(test, "DISABLED")))
        command->skip_reason = TEXT("is disabled");
    command->judge = ctest_judge;
    command->rules = rules;
    command->runs_alone = json_is_true(property(test, "RUN_SERIAL")) ||
                          json_integer_value(property(test, "PROCESSORS")) > 1;
    command->order = order;
    order->command = command;
    order->name = json_member_text(arena, test, "name");

    RunnerEntry entry = {.name = order->name, .command = command};
    entry.stays_whole = rules->will_fail || rules->passes.count ||
                        property(test, "FIXTURES_SETUP") || property(test, "FIXTURES_CLEANUP");
    /* A test has no command if its program does not exist yet: a fixture may build it. */
    if (!read_environment(reader, test, command) || !command->arguments.count ||
        property(test, "REQUIRED_FILES") || property(test, "TIMEOUT_AFTER_MATCH"))
        leave_to_ctest(reader->lister, &entry);
    return entry;
}

/* Valid until the next call. */
static Named *find_named(Reader *reader, const json_t *name) {
    const uint32_t number =
        interner_add(reader->scratch, &reader->names, text_of(json_string_value(name)));
    if (number == reader->named.count)
        VECTOR_PUSH(reader->scratch, &reader->named, (Named){0});
    return &reader->named.items[number];
}

static void note_names(Reader *reader, uint32_t index) {
    const json_t *test = json_array_get(reader->tests, index);
    Named *named = find_named(reader, json_object_get(test, "name"));
    VECTOR_PUSH(reader->scratch, &named->tests, index);
    const json_t *fixtures = property(test, "FIXTURES_SETUP");
    for (size_t i = 0; i < json_array_size(fixtures); i++) {
        named = find_named(reader, json_array_get(fixtures, i));
        VECTOR_PUSH(reader->scratch, &named->setups, index);
    }
    fixtures = property(test, "FIXTURES_CLEANUP");
    for (size_t i = 0; i < json_array_size(fixtures); i++) {
        named = find_named(reader, json_array_get(fixtures, i));
        VECTOR_PUSH(reader->scratch, &named->cleanups, index);
    }
}

static void add_others(Arena *arena, HandleVector *to, const HandleVector *from, uint32_t own) {
    for (uint32_t i = 0; i < from->count; i++)
        if (from->items[i] != own)
            VECTOR_PUSH(arena, to, from->items[i]);
}

/* CTest has already put into DEPENDS that a cleanup comes after the tests of its fixture. */
static void read_order(Reader *reader, uint32_t index) {
    Arena *arena = reader->lister->arena;
    const json_t *test = json_array_get(reader->tests, index);
    TestOrder *order = &reader->runner->orders[index];
    order->index = index;
    const json_t *names = property(test, "DEPENDS");
    for (size_t i = 0; i < json_array_size(names); i++)
        add_others(arena, &order->after, &find_named(reader, json_array_get(names, i))->tests,
                   index);
    names = property(test, "FIXTURES_REQUIRED");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Named *fixture = find_named(reader, json_array_get(names, i));
        add_others(arena, &order->after, &fixture->setups, index);
        add_others(arena, &order->setups, &fixture->setups, index);
        add_others(arena, &order->cleanups, &fixture->cleanups, index);
    }
    names = property(test, "FIXTURES_SETUP");
    for (size_t i = 0; i < json_array_size(names); i++)
        add_others(arena, &order->cleanups, &find_named(reader, json_array_get(names, i))->cleanups,
                   index);
    names = property(test, "FIXTURES_CLEANUP");
    for (size_t i = 0; i < json_array_size(names); i++)
        add_others(arena, &order->after, &find_named(reader, json_array_get(names, i))->setups,
                   index);
    names = property(test, "RESOURCE_LOCK");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Text lock = text_of(json_string_value(json_array_get(names, i)));
        VECTOR_PUSH(arena, &order->locks, interner_add(reader->scratch, &reader->locks, lock));
    }
}

/* Benchmarks are seldom given to CTest, so each program that no test runs is a candidate. Those of
 * fetched dependencies, and CMake's own probes, are not the project's. */
static void add_unlisted_programs(Reader *reader, RunnerEntryList *entries) {
    TestLister *lister = reader->lister;
    Interner listed = {0};
    for (size_t i = 0; i < json_array_size(reader->tests); i++) {
        const json_t *words = json_object_get(json_array_get(reader->tests, i), "command");
        for (size_t j = 0; j < json_array_size(words); j++)
            interner_add(reader->scratch, &listed,
                         text_of(json_string_value(json_array_get(words, j))));
    }
    const Text build = lister->workspace->build;
    TextVector files = {0};
    Error ignored; /* the tests proper do not depend on this */
    folder_list(reader->scratch, build.bytes, &files, &ignored);
    for (uint32_t i = 0; i < files.count; i++) {
        if (word_matches(files.items[i], "_deps/* CMakeFiles/* */CMakeFiles/* *.so *.so.*"))
            continue;
        const Text path = path_join(reader->scratch, build, files.items[i]);
        if (access(path.bytes, X_OK) != 0 || interner_find(&listed, path) != TABLE_NONE)
            continue;
        if (!text_equal(path_resolve(reader->scratch, path.bytes), path))
            continue;
        TestCommand *command = lister_new_command(lister);
        words_add(lister->arena, &command->arguments, arena_copy_text(lister->arena, path));
        command->folder = arena_copy_text(lister->arena, path_folder(path));
        const RunnerEntry entry = {.name = files.items[i], .command = command, .is_optional = true};
        VECTOR_PUSH(reader->scratch, entries, entry);
    }
}

bool ctest_list_tests(TestLister *lister, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text build = lister->workspace->build;
    const char *const arguments[] = {"ctest", "--show-only=json-v1", NULL};
    const json_t *answer = lister_ask(&scratch, lister, arguments, error);
    if (!answer)
        return false;
    Reader reader = {.lister = lister,
                     .scratch = &scratch,
                     .tests = json_object_get(answer, "tests"),
                     .default_seconds = read_default_seconds(&scratch, build),
                     .runner = ARENA_NEW(lister->arena, TestRunner)};
    const uint32_t count = (uint32_t)json_array_size(reader.tests);
    reader.runner->orders = ARENA_ARRAY(lister->arena, TestOrder, count);
    reader.runner->order_count = count;
    for (uint32_t i = 0; i < count; i++)
        note_names(&reader, i);
    RunnerEntryList entries = {0};
    for (uint32_t i = 0; i < count; i++) {
        read_order(&reader, i);
        VECTOR_PUSH(
            &scratch, &entries,
            read_entry(&reader, json_array_get(reader.tests, i), &reader.runner->orders[i]));
    }
    add_unlisted_programs(&reader, &entries);
    reader.runner->lock_count = reader.locks.texts.count;
    lister->suite.runner = reader.runner;
    return lister_add_entries(lister, &entries, error);
}
