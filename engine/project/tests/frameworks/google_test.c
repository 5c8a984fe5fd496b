/* google_test.c: programs of GoogleTest. */
#include "engine/project/tests/frameworks/framework.h"

static bool is_in(Text file) {
    return file_mentions_name(file, "7testing8internal15TestFactoryBase") ||
           file_mentions_name(file, "7testing8internal23MakeAndRegisterTestInfo");
}

static bool read_arguments(Arena *arena, FrameworkCall *invocation) {
    const TestCommand *command = invocation->command;
    if (test_command_variable(command, TEXT("GTEST_TOTAL_SHARDS")).bytes)
        return false;
    const Text setting = test_command_variable(command, TEXT("GTEST_ALSO_RUN_DISABLED_TESTS"));
    invocation->runs_disabled = setting.bytes && !text_is(setting, "0");
    for (uint32_t i = 0; i < command->arguments.count; i++) {
        const Text word = command->arguments.items[i];
        Text filter = word;
        if (word_matches(word, "--gtest_list_tests* --gtest_flagfile=* --help -h"))
            return false;
        if (text_skip(&filter, "--gtest_filter=")) {
            words_add(arena, &invocation->filters, word);
            invocation->only_test = filter_plain_name(arena, filter, "*?:-");
        } else if (word_matches(
                       word,
                       "--gtest_also_run_disabled_tests --gtest_also_run_disabled_tests=[1tT]*")) {
            words_add(arena, &invocation->filters, word);
            invocation->runs_disabled = true;
        } else if (!word_matches(word, "--gtest_output=* --gtest_color=* --gtest_brief*")) {
            words_add(arena, &invocation->options, word);
        }
    }
    return true;
}

/* Less the comment, which tells the parameter. Empty if the line is no name. */
static Text listed_name(Text line) {
    const Text name = text_slice(line, 0, text_find(line, "  # "));
    return text_contains(name, " ") ? TEXT("") : name;
}

static bool is_disabled(Text name) {
    return text_starts_with(name, "DISABLED_") || text_contains(name, "/DISABLED_");
}

/* The listing has a line "Suite." and then a line "  Test" for each of its tests. */
static void list(Arena *arena, FrameworkCall *invocation, FrameworkTestList *tests) {
    TextVector arguments = {0};
    words_add_all(arena, &arguments, &invocation->filters);
    WORDS_ADD(arena, &arguments, "--gtest_list_tests");
    Text listing = invocation_ask(arena, invocation, &arguments);
    /* Its `main` does not hand the arguments on, so the tests have run. */
    if (text_contains(listing, "[==========]"))
        return;
    Text suite = {0};
    for (Text line; text_split(&listing, '\n', &line);) {
        if (!text_skip(&line, "  ")) {
            suite = listed_name(line);
            continue;
        }
        const Text name = listed_name(line);
        if (!name.length || !text_ends_with(suite, "."))
            continue;
        FrameworkTest test = {
            .name = arena_format(arena, "%.*s%.*s", TEXT_FORMAT(suite), TEXT_FORMAT(name)),
            .is_disabled = !invocation->runs_disabled && (is_disabled(suite) || is_disabled(name))};
        words_add(arena, &test.choice, arena_format(arena, "--gtest_filter=%s", test.name.bytes));
        if (invocation->runs_disabled)
            WORDS_ADD(arena, &test.choice, "--gtest_also_run_disabled_tests");
        VECTOR_PUSH(arena, tests, test);
    }
}

/* Counts the lines such as "[       OK ] Suite.Test (0 ms)": all, or those with that name. */
static size_t count_lines(Text output, const char *mark, const Text *name) {
    size_t count = 0;
    for (size_t at; (at = text_find(output, mark)) != TEXT_NOT_FOUND;) {
        output = text_from(output, at + strlen(mark));
        if (!name || text_equal(*name, (Text){output.bytes, strcspn(output.bytes, " \n")}))
            count++;
    }
    return count;
}

static TestPresence find_presence(Text output, Text name) {
    if (text_contains(output, "] 0 tests from 0 test "))
        return TEST_NOT_FOUND;
    return count_lines(output, "[  SKIPPED ] ", &name) ? TEST_SKIPPED_ITSELF : TEST_RAN;
}

static bool blames_another(Text output, Text name) {
    const size_t passes = count_lines(output, "[       OK ] ", &name);
    if (!passes || passes != count_lines(output, "[ RUN      ] ", &name))
        return false;
    /* A skipped test is named when it ends, and again below a line that counts them. */
    const size_t skips = count_lines(output, "[  SKIPPED ] ", NULL);
    const size_t sound = count_lines(output, "[       OK ] ", NULL) + (skips ? (skips - 1) / 2 : 0);
    return count_lines(output, "[ RUN      ] ", NULL) > sound;
}

const Framework google_test = {.is_in = is_in,
                               .read_arguments = read_arguments,
                               .list = list,
                               .choice_of_none = "--gtest_filter=-*",
                               .find_presence = find_presence,
                               .report_option = "--gtest_color=no",
                               .blames_another = blames_another};
