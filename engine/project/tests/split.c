/* split.c: a program that does not answer as its framework would stays one test. */
#include "engine/project/tests/split.h"

#include "engine/base/files.h"
#include "engine/project/tests/frameworks/framework.h"

/* One entry of the runner. */
typedef struct {
    const RunnerEntry *entry;
    const Framework *framework; /* NULL if the entry stays as it is */
    FrameworkCall invocation;
    uint32_t variant; /* the same for entries that differ only in their filters */
    FrameworkTestList tests;
    Arena arena; /* holds the listing */
} Program;

typedef struct {
    TestLister *lister;
    Arena scratch;
    Program *programs;
    uint32_t program_count;
    Interner files;
    VECTOR(const Framework *) frameworks; /* by file */
    Interner variants;
    HandleVector startups; /* by variant */
    Interner discovered;   /* "VARIANT NAME" of each test that the runner lists by itself */
} Splitter;

static void splitter_release(Splitter *splitter) {
    for (uint32_t i = 0; i < splitter->program_count; i++)
        arena_release(&splitter->programs[i].arena);
    arena_release(&splitter->scratch);
}

typedef struct {
    const Framework *framework;
    const TestCommand *original; /* the runner's */
} SplitRules;

static const SplitRules *judge_as_runner(Arena *arena, const NativeTest *test,
                                         const ProcessResult *ended, TestResult *result) {
    const SplitRules *rules = test->command->rules;
    NativeTest original = *test;
    original.command = rules->original;
    if (rules->original->judge)
        rules->original->judge(arena, &original, ended, result);
    return rules;
}

static void judge_one(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                      TestResult *result) {
    const Framework *framework = judge_as_runner(arena, test, ended, result)->framework;
    const TestPresence presence = framework->find_presence(ended->output, test->own_name);
    const bool has_passed = result->outcome == OUTCOME_PASSED;
    const bool exits_as_skipped = ended->status && ended->status == framework->status_of_skip;
    if (presence == TEST_SKIPPED_ITSELF && (has_passed || exits_as_skipped))
        test_result_set(result, OUTCOME_SKIPPED, TEXT("skips itself"));
    /* Its whole program then decides. Where the filter is the runner's own, the test is disabled.
     */
    if (presence == TEST_NOT_FOUND && has_passed && test->command->whole)
        test_result_set(result, OUTCOME_FAILED, TEXT("cannot be chosen by its name"));
    else if (presence == TEST_NOT_FOUND && has_passed)
        test_result_set(result, OUTCOME_SKIPPED, TEXT("is disabled or missing in its program"));
}

static void judge_within_whole(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                               TestResult *result) {
    const Framework *framework = judge_as_runner(arena, test, ended, result)->framework;
    if (result->outcome != OUTCOME_FAILED || !framework->blames_another)
        return;
    if (framework->blames_another(ended->output, test->own_name))
        test_result_set(result, OUTCOME_PASSED, TEXT(""));
}

static const Framework *recognize(Splitter *splitter, const TestCommand *command) {
    Arena *scratch = &splitter->scratch;
    if (!text_contains(command->arguments.items[0], "/"))
        return NULL;
    const Text path = path_join(scratch, command->folder, command->arguments.items[0]);
    const uint32_t file = interner_add(scratch, &splitter->files, path);
    if (file == splitter->frameworks.count)
        VECTOR_PUSH(scratch, &splitter->frameworks, framework_recognize(path.bytes));
    return splitter->frameworks.items[file];
}

static uint32_t find_variant(Splitter *splitter, const FrameworkCall *invocation) {
    SCOPED(buffer_release) Buffer key = {0};
    const TextVector *parts[] = {&invocation->options, &invocation->command->environment};
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        for (uint32_t i = 0; i < parts[part]->count; i++)
            buffer_add(&key, parts[part]->items[i].bytes, parts[part]->items[i].length + 1);
    const uint32_t variant =
        interner_add_copy(&splitter->scratch, &splitter->variants, buffer_text(&key));
    if (variant == splitter->startups.count)
        VECTOR_PUSH(&splitter->scratch, &splitter->startups, NO_TEST);
    return variant;
}

static Text discovery_key(Splitter *splitter, const Program *program, Text name) {
    return arena_format(&splitter->scratch, "%u %.*s", program->variant, TEXT_FORMAT(name));
}

static void examine(Splitter *splitter, Program *program) {
    const RunnerEntry *entry = program->entry;
    const Framework *framework = recognize(splitter, entry->command);
    if (!framework || (entry->is_optional && framework != &google_benchmark))
        return;
    FrameworkCall *invocation = &program->invocation;
    invocation->command = entry->command;
    if (!framework->read_arguments(&splitter->scratch, invocation))
        return;
    program->variant = find_variant(splitter, invocation);
    const bool stays_whole = entry->stays_whole || entry->command->skip_reason.length;
    if (stays_whole && !invocation->only_test.length)
        return;
    program->framework = framework;
}

static bool list_program(void *context, size_t index, Error *error) {
    (void)error;
    Program *program = &((Splitter *)context)->programs[index];
    if (program->framework && !program->invocation.only_test.length)
        program->framework->list(&program->arena, &program->invocation, &program->tests);
    return true;
}

/* Discovery gives a name such as "is it empty?" as a filter, which only the listing shows to choose
 * one test. */
static void note_discovery(Splitter *splitter, Program *program) {
    FrameworkCall *invocation = &program->invocation;
    if (program->tests.count == 1 && invocation->filters.count &&
        program->framework != &google_benchmark) {
        const Text name = program->tests.items[0].name;
        if (text_contains(program->entry->name, name.bytes))
            invocation->only_test = name;
    }
    if (program->framework && invocation->only_test.length)
        interner_add(&splitter->scratch, &splitter->discovered,
                     discovery_key(splitter, program, invocation->only_test));
}

static void add_copies(Arena *arena, TextVector *words, const TextVector *more) {
    for (uint32_t i = 0; i < more->count; i++)
        words_add(arena, words, arena_copy_text(arena, more->items[i]));
}

/* The runner's command, with its options and then `more`. */
static TestCommand *vary(Arena *arena, const Program *program, const TextVector *more) {
    TestCommand *command = ARENA_NEW(arena, TestCommand);
    *command = *program->entry->command;
    command->arguments = (TextVector){0};
    add_copies(arena, &command->arguments, &program->invocation.options);
    add_copies(arena, &command->arguments, more);
    return command;
}

static uint32_t find_startup(Splitter *splitter, const Program *program) {
    uint32_t *startup = &splitter->startups.items[program->variant];
    if (*startup == NO_TEST) {
        Arena *arena = splitter->lister->arena;
        TestCommand *command = vary(arena, program, &(TextVector){0});
        WORDS_ADD(arena, &command->arguments, program->framework->choice_of_none);
        *startup = lister_add_startup(splitter->lister, command);
    }
    return *startup;
}

static const SplitRules *create_rules(Arena *arena, const Program *program) {
    SplitRules *rules = ARENA_NEW(arena, SplitRules);
    *rules = (SplitRules){.framework = program->framework, .original = program->entry->command};
    return rules;
}

static Text name_discovered_test(Arena *arena, const Program *program, Text own_name) {
    Text name = program->entry->name;
    /* CMake names a test of GoogleTest by its parameter, in which there may be an address. */
    if (program->invocation.runs_disabled && text_contains(own_name, "/"))
        name = path_base_name(program->invocation.options.items[0]);
    else if (text_contains(name, own_name.bytes))
        return name;
    return arena_format(arena, "%.*s: %s", TEXT_FORMAT(name), own_name.bytes);
}

static void add_discovered_test(Splitter *splitter, const Program *program) {
    Arena *arena = splitter->lister->arena;
    TestCommand *command = test_command_copy(arena, program->entry->command);
    command->judge = judge_one;
    command->rules = create_rules(arena, program);
    const Text own_name = arena_copy_text(arena, program->invocation.only_test);
    const NativeTest test = {.name = name_discovered_test(arena, program, own_name),
                             .own_name = own_name,
                             .is_counted = true,
                             .startup = find_startup(splitter, program),
                             .command = command};
    lister_add_test(splitter->lister, test);
}

static void add_listed_tests(Splitter *splitter, const Program *program) {
    Arena *arena = splitter->lister->arena;
    TestCommand *whole = vary(arena, program, &program->invocation.filters);
    WORDS_ADD(arena, &whole->arguments, program->framework->report_option);
    whole->judge = judge_within_whole;
    whole->rules = create_rules(arena, program);
    for (uint32_t i = 0; i < program->tests.count; i++) {
        const FrameworkTest *listed = &program->tests.items[i];
        const Text key = discovery_key(splitter, program, listed->name);
        if (interner_find(&splitter->discovered, key) != TABLE_NONE)
            continue;
        TestCommand *command = vary(arena, program, &listed->choice);
        command->judge = judge_one;
        command->rules = whole->rules;
        command->whole = whole;
        if (listed->is_disabled)
            command->skip_reason = TEXT("is disabled");
        const NativeTest test = {
            .name = arena_format(arena, "%s: %.*s%s%s", program->entry->name.bytes,
                                 TEXT_FORMAT(listed->suite), listed->suite.length ? "/" : "",
                                 listed->name.bytes),
            .own_name = arena_copy_text(arena, listed->name),
            .is_counted = !listed->runs_for_a_time,
            .is_benchmark = program->framework == &google_benchmark,
            .startup = find_startup(splitter, program),
            .command = command};
        lister_add_test(splitter->lister, test);
    }
}

static void add_tests(Splitter *splitter, const Program *program) {
    const RunnerEntry *entry = program->entry;
    if (program->framework && program->invocation.only_test.length) {
        add_discovered_test(splitter, program);
    } else if (program->tests.count) {
        add_listed_tests(splitter, program);
    } else if (!entry->is_optional) {
        const NativeTest test = {
            .name = entry->name, .is_counted = true, .startup = NO_TEST, .command = entry->command};
        lister_add_test(splitter->lister, test);
    }
}

bool lister_add_entries(TestLister *lister, const RunnerEntryList *entries, Error *error) {
    SCOPED(splitter_release) Splitter splitter = {.lister = lister};
    splitter.programs = ARENA_ARRAY(&splitter.scratch, Program, entries->count);
    splitter.program_count = entries->count;
    for (uint32_t i = 0; i < entries->count; i++) {
        splitter.programs[i].entry = &entries->items[i];
        examine(&splitter, &splitter.programs[i]);
    }
    const Jobs jobs = {.context = &splitter,
                       .count = entries->count,
                       .threads = lister->threads,
                       .produce = list_program};
    if (!workers_run(&jobs, error))
        return false;
    for (uint32_t i = 0; i < entries->count; i++)
        note_discovery(&splitter, &splitter.programs[i]);
    for (uint32_t i = 0; i < entries->count; i++)
        add_tests(&splitter, &splitter.programs[i]);
    return true;
}
