/* libtest.c: the tests of a cargo workspace: those of Rust's own harness, criterion's benchmarks,
 * and programs that bring their own `main`. A benchmark runs as `cargo test --benches` runs it, for
 * one iteration. */
#include "engine/project/tests/libtest.h"

#include "engine/project/capture/words.h"

/* No test has this name, since it is no path of Rust. */
#define NO_SUCH_TEST "irlens start-up"

static Text name_of(Arena *arena, const CargoProgram *program, Text own_name) {
    return arena_format(arena, "%s: %.*s", program->module.bytes, TEXT_FORMAT(own_name));
}

static void add_whole_program(TestLister *lister, const CargoProgram *program,
                              const TestCommand *command) {
    lister_add_test(lister, (NativeTest){.name = program->module,
                                         .is_counted = true,
                                         .startup = NO_TEST,
                                         .command = command});
}

/* Appends the names in what --list prints. Clears `listed` if the program fails. */
static bool ask_for_names(TestLister *lister, const TestCommand *command, const char *option,
                          TextVector *names, bool *listed, Error *error) {
    Arena *arena = lister->arena;
    TestCommand *list = test_command_copy(arena, command);
    WORDS_ADD(arena, &list->arguments, "--list", option);
    ProcessResult result;
    if (!test_command_run(arena, list, NULL, false, &result, error))
        return false;
    if (result.status != 0)
        *listed = false;
    for (Text line; text_split(&result.output, '\n', &line);) {
        const size_t colon = text_find_last(line, ':');
        if (word_matches(arena_copy_text(arena, text_from(line, colon)),
                         ":?test :?bench :?benchmark"))
            words_add(arena, names, arena_copy_text(arena, text_slice(line, 0, colon)));
    }
    return true;
}

/* What follows `start`, or the empty text. */
static Text text_after(Text text, Text start) {
    const size_t at = text_find(text, start.bytes);
    return at == TEXT_NOT_FOUND ? TEXT("") : text_from(text, at + start.length);
}

/* A mode such as "- should panic" or "- compile fail" may stand before the dots. */
Text libtest_verdict(Arena *arena, Text output, Text name) {
    const Text rest = text_after(output, arena_format(arena, "\ntest %s ", name.bytes));
    return text_after(text_slice(rest, 0, text_find(rest, "\n")), TEXT("... "));
}

void libtest_trim_output(Arena *arena, Text name, TestResult *result) {
    static const char *const ends[] = {"\n---- ", "\nfailures:\n"};
    Text own =
        text_after(result->output, arena_format(arena, "\n---- %s stdout ----\n", name.bytes));
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        own = text_slice(own, 0, text_find(own, ends[i]));
    /* More may follow a backtrace, such as the panic of another thread. */
    SCOPED(buffer_release) Buffer kept = {0};
    bool is_in_backtrace = false;
    for (Text line; text_split(&own, '\n', &line);) {
        is_in_backtrace =
            text_is(line, "stack backtrace:") || (is_in_backtrace && text_starts_with(line, " "));
        if (!is_in_backtrace && !text_contains(line, "run with `RUST_BACKTRACE"))
            buffer_format(&kept, "%.*s\n", TEXT_FORMAT(line));
    }
    if (text_trim(buffer_text(&kept)).length)
        result->output = buffer_finish(&kept, arena);
}

static void judge_alone(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                        TestResult *result) {
    (void)ended;
    if (result->outcome == OUTCOME_FAILED)
        libtest_trim_output(arena, test->own_name, result);
}

static void judge_within_whole(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                               TestResult *result) {
    if (text_is(libtest_verdict(arena, ended->output, test->own_name), "ok"))
        result->outcome = OUTCOME_PASSED;
}

/* On one thread the harness waits for its test without polling, so its own counts are steady. */
static const TestCommand *choose_test(Arena *arena, const TestCommand *command,
                                      const TestCommand *whole, const char *name) {
    TestCommand *chosen = test_command_copy(arena, command);
    WORDS_ADD(arena, &chosen->arguments, "--test-threads=1", "--exact", name);
    chosen->whole = whole;
    if (whole)
        chosen->judge = judge_alone;
    return chosen;
}

static bool add_libtest(TestLister *lister, const CargoProgram *program, const TestCommand *command,
                        Error *error) {
    Arena *arena = lister->arena;
    TextVector names = {0}, ignored_names = {0};
    bool listed = true;
    if (!ask_for_names(lister, command, NULL, &names, &listed, error))
        return false;
    if (!ask_for_names(lister, command, "--ignored", &ignored_names, &listed, error))
        return false;
    if (!listed) {
        add_whole_program(lister, program, command);
        return true;
    }
    if (!names.count)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    Interner ignored = {0};
    for (uint32_t i = 0; i < ignored_names.count; i++)
        interner_add(&scratch, &ignored, ignored_names.items[i]);
    TestCommand *whole = test_command_copy(arena, command);
    whole->judge = judge_within_whole;
    TestCommand *skipped = test_command_copy(arena, command);
    skipped->skip_reason = TEXT("is marked #[ignore]");
    const uint32_t startup =
        lister_add_startup(lister, choose_test(arena, command, NULL, NO_SUCH_TEST));
    for (uint32_t i = 0; i < names.count; i++) {
        const Text name = names.items[i];
        NativeTest test = {.name = name_of(arena, program, name),
                           .own_name = name,
                           .is_counted = true,
                           .startup = startup,
                           .command = skipped};
        if (interner_find(&ignored, name) == TABLE_NONE)
            test.command = choose_test(arena, command, whole, name.bytes);
        lister_add_test(lister, test);
    }
    return true;
}

/* Every version of criterion takes a regular expression, and only later ones take --exact. */
static const TestCommand *choose_benchmark(Arena *arena, const TestCommand *command, Text name) {
    SCOPED(buffer_release) Buffer pattern = {0};
    buffer_add_byte(&pattern, '^');
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("\\.+*?()|[]{}^$", name.bytes[i]))
            buffer_add_byte(&pattern, '\\');
        buffer_add_byte(&pattern, name.bytes[i]);
    }
    buffer_add_byte(&pattern, '$');
    TestCommand *chosen = test_command_copy(arena, command);
    words_add(arena, &chosen->arguments, buffer_finish(&pattern, arena));
    return chosen;
}

static bool add_criterion(TestLister *lister, const CargoProgram *program, TestCommand *command,
                          Error *error) {
    Arena *arena = lister->arena;
    /* Otherwise it starts cargo, to ask where its results belong. */
    words_add(arena, &command->environment,
              arena_format(arena, "CRITERION_HOME=%s/criterion", lister->workspace->build.bytes));
    TextVector names = {0};
    bool listed = true;
    if (!ask_for_names(lister, command, "--bench", &names, &listed, error))
        return false;
    if (!listed || !names.count) {
        add_whole_program(lister, program, command);
        return true;
    }
    const uint32_t startup =
        lister_add_startup(lister, choose_benchmark(arena, command, TEXT(NO_SUCH_TEST)));
    for (uint32_t i = 0; i < names.count; i++) {
        const Text name = names.items[i];
        lister_add_test(lister, (NativeTest){.name = name_of(arena, program, name),
                                             .own_name = name,
                                             .is_counted = true,
                                             .startup = startup,
                                             .command = choose_benchmark(arena, command, name)});
    }
    return true;
}

static bool add_program(TestLister *lister, const CargoProgram *program, Error *error) {
    TestCommand *command = ARENA_NEW(lister->arena, TestCommand);
    command->folder = program->folder;
    words_add(lister->arena, &command->arguments, program->program);
    words_add_all(lister->arena, &command->environment, &program->environment);
    if (program->harness == HARNESS_LIBTEST)
        return add_libtest(lister, program, command, error);
    if (program->harness == HARNESS_CRITERION)
        return add_criterion(lister, program, command, error);
    add_whole_program(lister, program, command);
    return true;
}

bool cargo_list_tests(TestLister *lister, Error *error) {
    const Build *build = lister->build;
    for (uint32_t i = 0; i < build->cargo_programs.count; i++)
        if (!add_program(lister, &build->cargo_programs.items[i], error))
            return false;
    rustdoc_list_tests(lister);
    return true;
}
