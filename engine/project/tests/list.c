/* list.c: chooses the lister for a build, and holds what all listers share. */
#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/tests/split.h"

void lister_add_test(TestLister *lister, NativeTest test) {
    Arena *arena = lister->arena;
    const Text wanted = test.name;
    const uint32_t first = interner_find(&lister->names, wanted);
    while (interner_find(&lister->names, test.name) != TABLE_NONE)
        test.name =
            arena_format(arena, "%.*s (%u)", TEXT_FORMAT(wanted), ++lister->uses.items[first]);
    interner_add(arena, &lister->names, test.name);
    VECTOR_PUSH(arena, &lister->uses, 1);
    VECTOR_PUSH(arena, &lister->suite.tests, test);
}

uint32_t lister_add_startup(TestLister *lister, const TestCommand *command) {
    const NativeTest startup = {.is_counted = true, .startup = NO_TEST, .command = command};
    VECTOR_PUSH(lister->arena, &lister->suite.startups, startup);
    return lister->suite.startups.count - 1;
}

TestCommand *lister_new_command(const TestLister *lister) {
    const TestCommand command = {.environment = lister->build->environment};
    return test_command_copy(lister->arena, &command);
}

const json_t *lister_ask(Arena *arena, const TestLister *lister, const char *const *arguments,
                         Error *error) {
    const ProcessRequest request = {.arguments = arguments,
                                    .folder = lister->workspace->build.bytes};
    ProcessResult result;
    if (!process_run(arena, &request, &result, error))
        return NULL;
    /* Scripts that discover tests may print before the answer. */
    Text answer = result.output;
    if (!text_starts_with(answer, "{"))
        answer = text_from(answer, text_find(answer, "\n{"));
    if (result.status != 0 || !answer.length) {
        const Text message = text_trim(result.messages.length ? result.messages : result.output);
        error_set(error, "%s cannot list the tests: %.*s", arguments[0], TEXT_FORMAT(message));
        return NULL;
    }
    const Source source = {
        .path = arena_format(arena, "the tests that %s lists", arguments[0]).bytes, .text = answer};
    return json_parse_source(arena, &source, error);
}

Text pattern_for_exactly(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer pattern = {0};
    buffer_add_byte(&pattern, '^');
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("^$.[()|?+*{\\", name.bytes[i]))
            buffer_add_byte(&pattern, '\\');
        buffer_add_byte(&pattern, name.bytes[i]);
    }
    buffer_add_byte(&pattern, '$');
    return buffer_finish(&pattern, arena);
}

/* Whether a shell would only start a program by its path, with these words as they are. */
static bool is_plain_command(Text line) {
    const Text program = text_slice(line, 0, text_find(line, " "));
    if (!text_contains(program, "/") || text_contains(program, "="))
        return false;
    return !strpbrk(line.bytes, "|&;<>()$`\\\"'*?[#~{\t\n");
}

static bool list_whole_command(TestLister *lister, const char *shell_command, Error *error) {
    Arena *arena = lister->arena;
    const Text line = arena_copy_text(arena, text_trim(text_of(shell_command)));
    RunnerEntry entry = {.name = line, .command = lister_new_command(lister)};
    TextVector *arguments = &entry.command->arguments;
    entry.command->folder = lister->workspace->source;
    if (is_plain_command(line)) {
        for (Text rest = line, word; text_split(&rest, ' ', &word);)
            if (word.length)
                VECTOR_PUSH(arena, arguments, arena_copy_text(arena, word));
    } else {
        VECTOR_PUSH(arena, arguments, TEXT("/bin/sh"));
        VECTOR_PUSH(arena, arguments, TEXT("-c"));
        VECTOR_PUSH(arena, arguments, line);
    }
    return lister_add_entries(lister, &(RunnerEntryList){.items = &entry, .count = 1}, error);
}

static bool ask_build_system(TestLister *lister, Error *error) {
    switch (lister->build->kind) {
    case BUILD_CMAKE: return ctest_list_tests(lister, error);
    case BUILD_MESON: return meson_list_tests(lister, error);
    case BUILD_CARGO: return cargo_list_tests(lister, error);
    default:
        return error_set(error, "the tests of this build cannot be listed; give the command that "
                                "runs them, as in --test 'make check'");
    }
}

bool tests_list(Arena *arena, const Workspace *workspace, const Build *build, const char *command,
                TestSuite *suite, Error *error) {
    TestLister lister = {.arena = arena, .workspace = workspace, .build = build};
    const bool is_listed =
        command ? list_whole_command(&lister, command, error) : ask_build_system(&lister, error);
    if (!is_listed)
        return false;
    if (!lister.suite.tests.count)
        return error_set(error, "the build has no tests; turn them on with an argument after --, "
                                "or give the command that runs them with --test");
    *suite = lister.suite;
    return true;
}

TestSuite tests_join(Arena *arena, const TestSuite *suite, const bool *is_sound) {
    typedef struct {
        TestCommand command;
        uint32_t test_count;
        bool has_unsound_test;
    } Whole;
    VECTOR(Whole) wholes = {0};
    HandleMap numbers = {0}; /* by the address of the command */
    for (uint32_t i = 0; i < suite->tests.count; i++) {
        const TestCommand *whole = suite->tests.items[i].command->whole;
        if (!whole || suite->tests.items[i].is_benchmark)
            continue;
        if (handle_map_get(&numbers, (uintptr_t)whole) == TABLE_NONE) {
            handle_map_set(arena, &numbers, (uintptr_t)whole, wholes.count);
            VECTOR_PUSH(arena, &wholes, (Whole){.command = *whole});
        }
        Whole *found = &wholes.items[handle_map_get(&numbers, (uintptr_t)whole)];
        found->command.is_shared = true;
        found->test_count++;
        found->has_unsound_test |= !is_sound[i];
    }
    TestSuite joined = {.runner = suite->runner};
    for (uint32_t i = 0; i < suite->tests.count; i++) {
        const NativeTest *test = &suite->tests.items[i];
        NativeTest copy = {.name = test->name, .own_name = test->own_name, .startup = NO_TEST};
        const uint32_t number = handle_map_get(&numbers, (uintptr_t)test->command->whole);
        const Whole *whole = number == TABLE_NONE ? NULL : &wholes.items[number];
        if (whole && whole->test_count > 1 && !whole->has_unsound_test)
            copy.command = &whole->command;
        VECTOR_PUSH(arena, &joined.tests, copy);
    }
    return joined;
}

TestProgramList tests_list_programs(Arena *arena, const TestSuite *suite) {
    TestProgramList programs = {0};
    for (uint32_t i = 0; i < suite->tests.count; i++) {
        const NativeTest *test = &suite->tests.items[i];
        const TextVector *words = &test->command->arguments;
        const TestProgram program = {.name = path_base_name(words->items[0]),
                                     .gets_arguments = words->count > 1 && !test->own_name.length};
        VECTOR_PUSH(arena, &programs, program);
    }
    return programs;
}
