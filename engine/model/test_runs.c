/* test_runs.c: earlier tests as a blob, and what counts as test code. */
#include "engine/model/test_runs.h"

#include <ctype.h>

#include "engine/model/run_packing.h"

void earlier_tests_pack(const EarlierTests *tests, Buffer *out) {
    pack_text(out, tests->commit);
    pack_text(out, tests->failure);
    pack_unsigned(out, tests->runs.count);
    SCOPED(buffer_release) Buffer summary = {0};
    for (uint32_t i = 0; i < tests->runs.count; i++) {
        summary.length = 0;
        run_summary_pack(&tests->runs.items[i].summary, &summary);
        pack_text(out, buffer_text(&summary));
        pack_text(out, tests->runs.items[i].profile);
    }
}

bool earlier_tests_unpack(Arena *arena, Text blob, EarlierTests *tests, Error *error) {
    Unpacker unpacker = {.rest = blob};
    *tests = (EarlierTests){0};
    tests->commit = unpack_text(&unpacker);
    tests->failure = unpack_text(&unpacker);
    for (uint32_t count = unpack_count(&unpacker); count > 0; count--) {
        TestRun run = {0};
        if (!run_summary_unpack(arena, unpack_text(&unpacker), &run.summary, error))
            return false;
        run.profile = unpack_text(&unpacker);
        VECTOR_PUSH(arena, &tests->runs, run);
    }
    return unpack_end(&unpacker, "list of earlier tests", error);
}

static bool is_word_for_tests(Text word) {
    static const char *const words[] = {
        "test",  "tests", "testing", "testsuite", "testdata",   "unittest", "unittests",
        "gtest", "bench", "benches", "benchmark", "benchmarks", "fuzz",     "fuzzing"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_ignoring_case(word, words[i]))
            return true;
    return false;
}

/* "xmltest" is a test, and "latest" and "shortest" are not. */
static bool ends_as_test(Text word) {
    static const char *const superlatives[] = {"latest",   "greatest", "fastest", "shortest",
                                               "lightest", "contest",  "attest",  "protest"};
    for (size_t i = 0; i < COUNT_OF(superlatives); i++)
        if (text_ends_with(word, superlatives[i]))
            return false;
    return text_ends_with(word, "test") || text_ends_with(word, "tests");
}

/* Words end at what is no letter, and before a capital that follows a small letter. */
bool path_is_of_tests(Text path) {
    for (size_t start = 0, at = 0; at <= path.length; at++) {
        const bool is_letter = at < path.length && byte_is_letter(path.bytes[at]);
        const bool starts_word = is_letter && at > start &&
                                 isupper((unsigned char)path.bytes[at]) &&
                                 islower((unsigned char)path.bytes[at - 1]);
        if (is_letter && !starts_word)
            continue;
        const Text word = text_slice(path, start, at);
        if (is_word_for_tests(word) || ends_as_test(word))
            return true;
        start = starts_word ? at : at + 1;
    }
    return false;
}

bool source_is_foreign(Text source) {
    /* rustc names its own library's files from the root of its repository. */
    static const char *const starts[] = {"/", "../", "library/core/src/", "library/alloc/src/",
                                         "library/std/src/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(source, starts[i]))
            return true;
    return false;
}

bool source_is_of_tests(const ManifestFile *captured, Text source) {
    if (captured && captured->is_test_source && captured->sources.count &&
        text_equal(captured->sources.items[0]->name, source))
        return true;
    return !text_starts_with(source, "/") && path_is_of_tests(source);
}

bool function_is_of_tests(const ManifestFile *captured, Text source_file, Text display) {
    if (source_is_of_tests(captured, source_file))
        return true;
    return text_ends_with(source_file, ".rs") &&
           (text_contains(display, "::tests::") || text_contains(display, "::test::"));
}
