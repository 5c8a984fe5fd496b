/* store_delta_test.c: deltas restore, are small for shifted numbers, and survive damage. */
#include "engine/store/delta.h"
#include "tests/support/support.h"

static Text make_and_check(Text base, Text target) {
    Buffer delta = {0};
    Buffer restored = {0};
    delta_make(base, target, &delta);
    assert_true(delta_apply(base, buffer_text(&delta), target.length, &restored));
    assert_true(text_equal(buffer_text(&restored), target));
    buffer_release(&restored);
    return buffer_finish(&delta, test_arena());
}

typedef struct {
    const char *name, *base, *target;
} Edit;

static const Edit edits[] = {
    {"both empty", "", ""},
    {"from nothing", "", "a 1\n"},
    {"to nothing", "a 1\n", ""},
    {"no final newline", "x 1\nx 2", "x 1\nx 3"},
    {"a number goes from the end", "x 1", "x "},
    {"leading zeros", "a 007 b 0 c 10\n", "a 08 b 00 c 010\n"},
    {"too long for a number", "999999999 1000000000\n", "1000000000 999999999\n"},
    {"the widest shift", "!999999999 !0\n", "!0 !999999999\n"},
    {"carriage returns", "a 1\r\nb 2\r\n", "a 2\r\nb 3\n"},
    {"bytes beside the digits", "/:\xb0\xb9 12345678 /:/:/:/:5", "/:\xb0\xb9 12345679 /:/:/:/:6"},
    {"moved lines", "a\nb\nc\nd\ne\nf\ng\nh\n", "e\nf\ng\nh\na\nb\nc\nd\n"},
};

static void test_edit(void **state) {
    const Edit *edit = *state;
    make_and_check(text_of(edit->base), text_of(edit->target));
}

static Text corpus_file(const char *commit) {
    return text_of(test_read(test_format("corpus/commits/%s/mix.O2.ll", commit)));
}

static void test_real_changes_are_small(void **state) {
    (void)state;
    const Text base = corpus_file("0-base");
    assert_in_range(make_and_check(base, corpus_file("1-comment")).length, 1, base.length / 50);
    assert_in_range(make_and_check(base, corpus_file("2-devectorized")).length, 1, base.length / 4);
}

static Text numbered_nodes(unsigned shift) {
    Buffer text = {0};
    uint64_t seed = 1;
    for (unsigned i = 0; i < 5000; i++) {
        const unsigned line = 100 + test_random(&seed, 900);
        const unsigned column = test_random(&seed, 80);
        const unsigned scope = test_random(&seed, i + 1);
        buffer_format(&text, "!%u = !DILocation(line: %u, column: %u, scope: !%u)\n", i + 3 * shift,
                      line + shift, column, scope + 3 * shift);
    }
    return buffer_finish(&text, test_arena());
}

static void test_a_shift_of_every_line_costs_little(void **state) {
    (void)state;
    assert_in_range(make_and_check(numbered_nodes(0), numbered_nodes(7)).length, 1, 32);
}

/* Stores hold deltas for good, so the way that numbers are guessed must stay as it is. */
static void test_a_released_delta_still_applies(void **state) {
    (void)state;
    const Text base = TEXT("!1 = line: 10, !1\n!2 = line: 11, !1\n5: br %5, 007\n");
    const Text delta = TEXT("\x03\x04\x00\x32"
                            "\x06\x00\x04\x00\x02\x04\x08"
                            "new\n");
    const Text target = TEXT("new\n!3 = line: 11, !3\n!4 = line: 12, !3\n9: br %9, 007\n");
    Buffer restored = {0};
    assert_true(delta_apply(base, delta, target.length, &restored));
    assert_string_equal(buffer_string(&restored), target.bytes);
    buffer_release(&restored);
}

static Text random_text(uint64_t *seed) {
    static const char *const pieces[] = {"\n", "\n", "\n", " ", "!",    "%",
                                         "0",  "1",  "42", "x", "99999"};
    Buffer text = {0};
    for (uint32_t count = test_random(seed, 120); count > 0; count--)
        buffer_add_string(&text, pieces[test_random(seed, COUNT_OF(pieces))]);
    return buffer_finish(&text, test_arena());
}

static void test_random_texts_and_damage(void **state) {
    (void)state;
    uint64_t seed = 7;
    for (int round = 0; round < 3000; round++) {
        const Text base = random_text(&seed);
        const Text target = random_text(&seed);
        const Text delta = make_and_check(base, target);
        ((char *)delta.bytes)[test_random(&seed, (uint32_t)delta.length)] =
            (char)test_random(&seed, 256);
        Buffer restored = {0};
        if (delta_apply(base, delta, target.length, &restored))
            assert_int_equal(restored.length, target.length);
        buffer_release(&restored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_real_changes_are_small),
        cmocka_unit_test(test_a_shift_of_every_line_costs_little),
        cmocka_unit_test(test_a_released_delta_still_applies),
        cmocka_unit_test(test_random_texts_and_damage),
    };
    return RUN_ROWS(test_edit, edits) + cmocka_run_group_tests(tests, NULL, NULL);
}
