/* rustdoc.c: Rust's doc tests. One `cargo test --doc` runs them all, and each finds its verdict in
 * what that prints. rustdoc calls one "src/lib.rs - Version::parse (line 12)". Its name here lacks
 * the line, which any edit above it would change. */
#include <stdlib.h>

#include "engine/project/capture/words.h"
#include "engine/project/tests/libtest.h"

static Text without_line(Text name) {
    return text_trim(text_slice(name, 0, text_find_last(name, '(')));
}

static unsigned long line_of(Text name) {
    Text number = text_from(name, text_find_last(name, '('));
    return text_skip(&number, "(line ") ? strtoul(number.bytes, NULL, 10) : 0;
}

/* So that the examples of one item are numbered from the top. */
static int compare_names(const void *left_address, const void *right_address) {
    const Text left = *(const Text *)left_address;
    const Text right = *(const Text *)right_address;
    const int order = text_compare(without_line(left), without_line(right));
    if (order)
        return order;
    return (line_of(left) > line_of(right)) - (line_of(left) < line_of(right));
}

static void judge(Arena *arena, const NativeTest *test, const ProcessResult *ended,
                  TestResult *result) {
    const Text verdict = libtest_verdict(arena, ended->output, test->own_name);
    if (text_starts_with(verdict, "ok")) {
        result->outcome = OUTCOME_PASSED;
    } else if (text_starts_with(verdict, "ignored")) {
        result->outcome = OUTCOME_SKIPPED;
        result->message = TEXT("is marked `ignore`");
    } else if (text_starts_with(verdict, "FAILED")) {
        result->outcome = OUTCOME_FAILED;
        result->message = TEXT("does not compile or run as its documentation says");
        libtest_trim_output(arena, test->own_name, result);
    }
}

void rustdoc_list_tests(TestLister *lister) {
    Arena *arena = lister->arena;
    const CargoDocTests *tests = &lister->build->cargo_doc_tests;
    TestCommand *command = ARENA_NEW(arena, TestCommand);
    *command = (TestCommand){.arguments = tests->arguments,
                             .folder = lister->workspace->source,
                             .environment = tests->environment,
                             .is_shared = true};
    if (tests->is_list_broken) {
        lister_add_test(
            lister,
            (NativeTest){.name = TEXT("doc tests"), .startup = NO_TEST, .command = command});
        return;
    }
    command->judge = judge;
    TextVector names = {0};
    words_add_all(arena, &names, &tests->names);
    VECTOR_SORT(&names, compare_names);
    for (uint32_t i = 0; i < names.count; i++) {
        Text place = without_line(names.items[i]);
        if (text_ends_with(place, " -")) /* the crate's own documentation */
            place.length -= strlen(" -");
        const NativeTest test = {.name = arena_format(arena, "doc: %.*s", TEXT_FORMAT(place)),
                                 .own_name = names.items[i],
                                 .startup = NO_TEST,
                                 .command = command};
        lister_add_test(lister, test);
    }
}
