/* google_benchmark.c: programs of Google Benchmark. Each benchmark runs for one iteration, the only
 * number that every version can be held to, or for as many as its own code fixes. */
#include "engine/project/tests/frameworks/framework.h"

static bool is_in(Text file) {
    return file_mentions_name(file, "9benchmark8internal25RegisterBenchmarkInternal") ||
           file_mentions_name(file, "9benchmark8internal17FunctionBenchmark");
}

static bool read_arguments(Arena *arena, FrameworkCall *invocation) {
    const TextVector *arguments = &invocation->command->arguments;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const Text word = arguments->items[i];
        if (word_matches(word, "--benchmark_list_tests* --help"))
            return false;
        if (text_starts_with(word, "--benchmark_filter="))
            words_add(arena, &invocation->filters, word);
        else if (!word_matches(word, "--benchmark_min_* --benchmark_out* --benchmark_format=* "
                                     "--benchmark_repetitions=*"))
            words_add(arena, &invocation->options, word);
    }
    return true;
}

static Text list_chosen(Arena *arena, const FrameworkCall *invocation, const char *filter) {
    TextVector arguments = {0};
    words_add_all(arena, &arguments, &invocation->filters);
    WORDS_ADD(arena, &arguments, "--benchmark_list_tests=true", filter);
    return invocation_ask(arena, invocation, &arguments);
}

static void list(Arena *arena, FrameworkCall *invocation, FrameworkTestList *tests) {
    TextVector arguments = {0};
    WORDS_ADD(arena, &arguments, "--help");
    const Text help = invocation_ask(arena, invocation, &arguments);
    if (!text_contains(help, "--benchmark_list_tests"))
        return;
    /* Before version 1.8 there is only a time, which the first iteration uses up. */
    const bool counts_iterations = text_contains(help, "<integer>x");
    WORDS_ADD(arena, &invocation->options,
              counts_iterations ? "--benchmark_min_time=1x" : "--benchmark_min_time=0");

    const Text noise = list_chosen(arena, invocation, google_benchmark.choice_of_none);
    const TextVector names = lines_without(arena, list_chosen(arena, invocation, NULL), noise);
    for (uint32_t i = 0; i < names.count; i++) {
        FrameworkTest test = {.name = names.items[i]};
        test.runs_for_a_time = text_contains(test.name, "/min_warmup_time:") ||
                               (!counts_iterations && text_contains(test.name, "/min_time:"));
        words_add(arena, &test.choice,
                  arena_format(arena, "--benchmark_filter=%s",
                               pattern_for_exactly(arena, test.name).bytes));
        VECTOR_PUSH(arena, tests, test);
    }
}

/* SkipWithError and SkipWithMessage both leave the exit status 0. */
static TestPresence find_presence(Text output, Text name) {
    (void)name;
    if (text_contains(output, "Failed to match any benchmarks"))
        return TEST_NOT_FOUND;
    if (text_contains(output, " ERROR OCCURRED: '") || text_contains(output, " SKIPPED: '"))
        return TEST_SKIPPED_ITSELF;
    return TEST_RAN;
}

const Framework google_benchmark = {.is_in = is_in,
                                    .read_arguments = read_arguments,
                                    .list = list,
                                    .choice_of_none = "--benchmark_filter=" NO_SUCH_TEST,
                                    .find_presence = find_presence};
