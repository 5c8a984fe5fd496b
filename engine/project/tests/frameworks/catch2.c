/* catch2.c: programs of Catch2, whose versions 2 and 3 list their tests in different ways. */
#include "engine/project/tests/frameworks/framework.h"

/* A filter is any argument that is no option or value, so each option must be known. With any other
 * option, as --shard-index or one of the program's own, the program stays whole. */
#define PLAIN_OPTIONS                                                                              \
    "-s --success -b --break -e --nothrow -i --invisibles -a --abort -# --filenames-as-tags "      \
    "--skip-benchmarks --benchmark-no-analysis --allow-running-no-tests"
#define VALUE_OPTIONS                                                                              \
    "-n --name -x --abortx -w --warn -d --durations -D --min-duration --order --rng-seed "         \
    "--benchmark-*"
#define OUTPUT_OPTIONS "-r --reporter -o --out -v --verbosity --use-colour --colour-mode"

static bool is_in_any_version(Text file) {
    return file_mentions_name(file, "5Catch7AutoReg") ||
           file_mentions_name(file, "5Catch12ITestInvoker");
}

static bool is_in_version_2(Text file) {
    return is_in_any_version(file) && text_contains(file, "--list-test-names-only");
}

static bool read_arguments(Arena *arena, FrameworkCall *invocation) {
    const TextVector *arguments = &invocation->command->arguments;
    words_add(arena, &invocation->options, arguments->items[0]);
    for (uint32_t i = 1; i < arguments->count; i++) {
        const Text word = arguments->items[i];
        if (!text_starts_with(word, "-")) {
            if (word.length)
                words_add(arena, &invocation->filters, word);
            continue;
        }
        if (word_matches(word, PLAIN_OPTIONS)) {
            words_add(arena, &invocation->options, word);
            continue;
        }
        const Text option = arena_copy_text(arena, (Text){word.bytes, strcspn(word.bytes, "=: ")});
        const bool is_kept = word_matches(option, VALUE_OPTIONS);
        if (!is_kept && !word_matches(option, OUTPUT_OPTIONS))
            return false;
        const uint32_t last = option.length == word.length ? i + 1 : i;
        if (last == arguments->count)
            return false;
        for (uint32_t j = i; is_kept && j <= last; j++)
            words_add(arena, &invocation->options, arguments->items[j]);
        i = last;
    }
    if (invocation->filters.count == 1 &&
        !word_matches(invocation->filters.items[0], "~* \"* exclude:*"))
        invocation->only_test = filter_plain_name(arena, invocation->filters.items[0], "*[,");
    return true;
}

static Text filter_for(Arena *arena, Text name) {
    SCOPED(buffer_release) Buffer filter = {0};
    if (text_starts_with(name, "-") || text_starts_with(name, "exclude:"))
        buffer_add_byte(&filter, '\\');
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("\\,[]\"~", name.bytes[i]))
            buffer_add_byte(&filter, '\\');
        buffer_add_byte(&filter, name.bytes[i]);
    }
    return buffer_finish(&filter, arena);
}

typedef TextVector NameLister(Arena *arena, const FrameworkCall *invocation, TextVector filters);

static TextVector names_in_version_2(Arena *arena, const FrameworkCall *invocation,
                                     TextVector filters) {
    TextVector none = {0};
    WORDS_ADD(arena, &none, NO_SUCH_TEST, "--list-test-names-only");
    const Text noise = invocation_ask(arena, invocation, &none);
    /* Its `main` does not hand the arguments on, so the tests have run. */
    if (text_contains(noise, "=========="))
        return (TextVector){0};
    WORDS_ADD(arena, &filters, "--list-test-names-only");
    TextVector names = lines_without(arena, invocation_ask(arena, invocation, &filters), noise);
    for (uint32_t i = 0; i < names.count; i++)
        if (word_matches(names.items[i], "\"#*\""))
            names.items[i] =
                arena_copy_text(arena, text_slice(names.items[i], 1, names.items[i].length - 1));
    return names;
}

static TextVector names_in_version_3(Arena *arena, const FrameworkCall *invocation,
                                     TextVector filters) {
    WORDS_ADD(arena, &filters, "--list-tests", "--reporter=xml");
    Text listing = invocation_ask(arena, invocation, &filters);
    TextVector names = {0};
    if (!text_contains(listing, "</MatchingTests>"))
        return names;
    for (Text element; xml_next_test(&listing, &element);)
        words_add(arena, &names, xml_text_between(arena, element, "<Name>", "</Name>"));
    return names;
}

static int compare_names(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

/* By name, since later versions list them in a random order. */
static void add_tests(Arena *arena, TextVector names, bool is_disabled, FrameworkTestList *tests) {
    VECTOR_SORT(&names, compare_names);
    for (uint32_t i = 0; i < names.count; i++) {
        FrameworkTest test = {.name = names.items[i], .is_disabled = is_disabled};
        words_add(arena, &test.choice, filter_for(arena, test.name));
        VECTOR_PUSH(arena, tests, test);
    }
}

/* Hidden tests, which have the tag [.], run only if a filter asks for them. */
static void list_with(NameLister *list_names, Arena *arena, const FrameworkCall *invocation,
                      FrameworkTestList *tests) {
    TextVector filters = {0}, hidden = {0};
    words_add_all(arena, &filters, &invocation->filters);
    if (!filters.count)
        WORDS_ADD(arena, &filters, "~[.]");
    add_tests(arena, list_names(arena, invocation, filters), false, tests);
    if (!tests->count || invocation->filters.count)
        return;
    WORDS_ADD(arena, &hidden, "[.]");
    add_tests(arena, list_names(arena, invocation, hidden), true, tests);
}

static void list_version_2(Arena *arena, FrameworkCall *invocation, FrameworkTestList *tests) {
    list_with(names_in_version_2, arena, invocation, tests);
}

static void list_version_3(Arena *arena, FrameworkCall *invocation, FrameworkTestList *tests) {
    list_with(names_in_version_3, arena, invocation, tests);
}

static TestPresence find_presence(Text output, Text name) {
    (void)name;
    if (text_contains(output, "\nNo tests ran\n"))
        return TEST_NOT_FOUND;
    return text_contains(output, "test cases: 1 | 1 skipped") ? TEST_SKIPPED_ITSELF : TEST_RAN;
}

static bool blames_another(Text output, Text name) {
    return xml_blames_another(output, name, "<OverallResult success=\"true\"");
}

const Framework catch2_v2 = {.is_in = is_in_version_2,
                             .read_arguments = read_arguments,
                             .list = list_version_2,
                             .choice_of_none = NO_SUCH_TEST,
                             .find_presence = find_presence,
                             .report_option = "--reporter=xml",
                             .blames_another = blames_another};

const Framework catch2_v3 = {.is_in = is_in_any_version,
                             .read_arguments = read_arguments,
                             .list = list_version_3,
                             .choice_of_none = NO_SUCH_TEST,
                             .status_of_skip = 4,
                             .find_presence = find_presence,
                             .report_option = "--reporter=xml",
                             .blames_another = blames_another};
