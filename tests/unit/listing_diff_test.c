/* listing_diff_test.c: the alignment of sequences and of listings. */
#include "tests/support/support.h"

#include "engine/formats/reader.h"
#include "engine/listing/diff.h"
#include "engine/listing/diff_sequence.h"
#include "engine/listing/print.h"

static Listing list_function(const char *body) {
    const char *text =
        test_format("declare void @use(i32)\ndefine i32 @f(i32 %%x, ptr %%p) {\n%s}\n", body);
    Unit unit;
    Listing listing;
    Metrics metrics = {0};
    Error error;
    assert_succeeds(unit_read(test_arena(), "f.ll", text_of(text), &unit, &error), &error);
    assert_succeeds(unit.reader->list(test_arena(), &unit, 0, &listing, &metrics, &error), &error);
    return listing;
}

static void expect_every_line_once(const ListingDiff *diff) {
    bool *seen = ARENA_ARRAY(test_arena(), bool, diff->before.listing.line_count);
    uint32_t before = 0, after = 0;
    for (const DiffRow *row = diff->rows; row < diff->rows + diff->row_count; row++) {
        if (row->after != NO_LINE)
            assert_int_equal(row->after, after++);
        if (row->before != NO_LINE) {
            assert_false(seen[row->before]);
            seen[row->before] = true;
            before++;
        }
    }
    assert_int_equal(before, diff->before.listing.line_count);
    assert_int_equal(after, diff->after.listing.line_count);
}

static ListingDiff diff_of(const char *before, const char *after) {
    const Listing old = list_function(before), new = list_function(after);
    ListingDiff diff;
    listing_diff(test_arena(), &old, &new, &diff);
    expect_every_line_once(&diff);
    return diff;
}

/* The marked tokens of one side, with a blank after each. */
static const char *marks_of(const DiffSide *side) {
    const char *marks = "";
    for (uint32_t i = 0; i < side->listing.token_count; i++)
        if (side->marked[i])
            marks =
                test_format("%s%.*s ", marks,
                            TEXT_FORMAT(side->listing.words[side->listing.tokens[i].word].text));
    return marks;
}

#define CHAIN "%a = add i32 %x, 1\n%b = mul i32 %a, 3\n%c = sub i32 %b, %a\nret i32 %c\n"
#define FORK "%t = icmp eq i32 %x, 0\nbr i1 %t, label %l, label %r\n"
#define LEFT "l:\n%u = load i32, ptr %p\ncall void @use(i32 %u)\nret i32 %u\n"
#define RIGHT "r:\n%v = mul i32 %x, %x\n%w = xor i32 %v, 5\nstore i32 %w, ptr %p\nret i32 %w\n"

typedef struct {
    const char *name, *before, *after;
    uint32_t added, removed, moved;
    const char *marked_before, *marked_after;
} DiffCase;

static const DiffCase diff_cases[] = {
    {"other names", CHAIN,
     "%1 = add i32 %x, 1\n%2 = mul i32 %1, 3\n%3 = sub i32 %2, %1\nret i32 %3\n", 0, 0, 0, "", ""},
    {"an insertion shifts every number", CHAIN, "%n = load i32, ptr %p\n" CHAIN, 1, 0, 0, "", ""},
    {"a removal", "%n = load i32, ptr %p\n" CHAIN, CHAIN, 0, 1, 0, "", ""},
    {"an insertion of the same shape", CHAIN, "%n = add i32 %x, 1\n%m = mul i32 %x, 3\n" CHAIN, 2,
     0, 0, "", ""},
    {"a constant", CHAIN,
     "%a = add i32 %x, 1\n%b = mul i32 %a, 5\n%c = sub i32 %b, %a\nret i32 %c\n", 1, 1, 0, "3 ",
     "5 "},
    {"an opcode", CHAIN,
     "%a = add i32 %x, 1\n%b = shl i32 %a, 3\n%c = sub i32 %b, %a\nret i32 %c\n", 1, 1, 0, "mul ",
     "shl "},
    {"a flag", CHAIN,
     "%a = add nsw i32 %x, 1\n%b = mul i32 %a, 3\n%c = sub i32 %b, %a\nret i32 %c\n", 1, 1, 0, "",
     "nsw "},
    {"exchanged operands", CHAIN,
     "%a = add i32 %x, 1\n%b = mul i32 %a, 3\n%c = sub i32 %a, %b\nret i32 %c\n", 1, 1, 0},
    {"exchanged targets", FORK LEFT RIGHT,
     "%t = icmp eq i32 %x, 0\nbr i1 %t, label %r, label %l\n" LEFT RIGHT, 1, 1, 0},
    {"a moved block", FORK LEFT RIGHT, FORK RIGHT LEFT, 0, 0, 1, "", ""},
    {"a moved block that changed", FORK LEFT RIGHT,
     FORK RIGHT "l:\n%u = load volatile i32, ptr %p\ncall void @use(i32 %u)\nret i32 %u\n", 1, 1, 1,
     "", "volatile "},
    {"a block split by a new branch", CHAIN,
     "%a = add i32 %x, 1\n%t = icmp eq i32 %a, 0\nbr i1 %t, label %y, label %z\ny:\nunreachable\n"
     "z:\n%b = mul i32 %a, 3\n%c = sub i32 %b, %a\nret i32 %c\n",
     5, 0, 0, "", ""},
    {"a hoisted instruction spares its users",
     FORK
     "l:\n%k = shl i32 %x, 2\ncall void @use(i32 %k)\ncall void @use(i32 %k)\nret i32 %k\n" RIGHT,
     "%k = shl i32 %x, 2\n" FORK
     "l:\ncall void @use(i32 %k)\ncall void @use(i32 %k)\nret i32 %k\n" RIGHT,
     1, 1, 0, "", ""},
};

static void test_diff(void **state) {
    const DiffCase *row = *state;
    const ListingDiff diff = diff_of(row->before, row->after);
    assert_int_equal(diff.lines_added, row->added);
    assert_int_equal(diff.lines_removed, row->removed);
    assert_int_equal(diff.blocks_moved, row->moved);
    if (row->marked_before) {
        assert_string_equal(marks_of(&diff.before), row->marked_before);
        assert_string_equal(marks_of(&diff.after), row->marked_after);
    }
}

static void test_both_sides_spell_a_value_alike(void **state) {
    (void)state;
    const ListingDiff diff = diff_of(CHAIN, "%n = load i32, ptr %p\n" CHAIN);
    Printer before, after;
    printer_start(test_arena(), &diff.before.listing, &cleanup_defaults, SPELLING_CLEANED, &before);
    printer_start(test_arena(), &diff.after.listing, &cleanup_defaults, SPELLING_CLEANED, &after);
    for (const DiffRow *row = diff.rows; row < diff.rows + diff.row_count; row++) {
        if (row->kind != ROW_SAME)
            continue;
        Buffer old = {0}, new = {0};
        printer_add_line(&before, row->before, &old);
        printer_add_line(&after, row->after, &new);
        assert_string_equal(buffer_finish(&old, test_arena()).bytes,
                            buffer_finish(&new, test_arena()).bytes);
    }
}

static void test_blocks_are_judged(void **state) {
    (void)state;
    const ListingDiff diff =
        diff_of(FORK LEFT RIGHT, FORK "l:\nbr label %m\nm:\n%u = load i32, ptr %p\n"
                                      "call void @use(i32 %u)\nret i32 %u\n" RIGHT);
    assert_int_equal(diff.after.blocks[3].change, BLOCK_SAME);
    assert_int_equal(diff.after.blocks[3].partner, 2);
    assert_int_equal((diff.after.blocks[1].change == BLOCK_ADDED) +
                         (diff.after.blocks[2].change == BLOCK_ADDED),
                     1);
}

static void test_an_absent_side(void **state) {
    (void)state;
    const Listing listing = list_function(FORK LEFT RIGHT);
    ListingDiff diff;
    listing_diff(test_arena(), NULL, &listing, &diff);
    assert_int_equal(diff.lines_added, listing.line_count);
    assert_int_equal(diff.after.blocks[1].change, BLOCK_ADDED);
    listing_diff(test_arena(), &listing, NULL, &diff);
    assert_int_equal(diff.lines_removed, listing.line_count);
    assert_int_equal(diff.before.blocks[1].change, BLOCK_REMOVED);
}

/* Blocks of few shapes, so that hardly a line is unique; `edited` gets one more instruction. */
static const char *monotonous_body(uint32_t blocks, uint32_t edited) {
    Buffer body = {0};
    buffer_add_string(&body, "%v0 = add i32 %x, 1\nbr label %b1\n");
    for (uint32_t i = 1; i <= blocks; i++)
        buffer_format(&body, "b%u:\n%s%%v%u = add i32 %%v%u, %u\nbr label %%b%u\n", i,
                      i == edited ? "call void @use(i32 %x)\n" : "", i, i - 1, i % 3, i + 1);
    buffer_format(&body, "b%u:\nret i32 %%v%u\n", blocks + 1, blocks);
    return buffer_finish(&body, test_arena()).bytes;
}

static void test_a_huge_function(void **state) {
    (void)state;
    const ListingDiff diff = diff_of(monotonous_body(10000, 300), monotonous_body(10000, 9000));
    assert_int_equal(diff.lines_added, 1);
    assert_int_equal(diff.lines_removed, 1);
    assert_int_equal(diff.blocks_moved, 0);
}

/* Statement `edited` takes another operand or constant. */
static const char *random_body(uint64_t seed, uint32_t count, uint32_t edited) {
    static const char *const opcodes[] = {"add", "sub", "mul"};
    Buffer body = {0};
    buffer_add_string(&body, "%v0 = load i32, ptr %p\n%v1 = load i32, ptr %p\n");
    for (uint32_t i = 2; i < count; i++) {
        if (test_random(&seed, 4) == 0)
            buffer_format(&body, "br label %%b%u\nb%u:\n", i, i);
        const uint32_t operand = (test_random(&seed, i) + (i == edited)) % i;
        buffer_format(&body, "%%v%u = %s i32 %%v%u, %%v%u\n", i, opcodes[test_random(&seed, 3)],
                      i - 1, operand);
    }
    buffer_format(&body, "call void @use(i32 %%v0)\nret i32 %%v%u\n", count - 1);
    return buffer_finish(&body, test_arena()).bytes;
}

static void test_every_edit_shows(void **state) {
    (void)state;
    uint64_t seed = 7;
    uint32_t exact = 0;
    for (uint32_t round = 1; round <= 200; round++) {
        const uint32_t count = 4 + test_random(&seed, 60),
                       edited = 2 + test_random(&seed, count - 2);
        const ListingDiff diff =
            diff_of(random_body(round, count, 0), random_body(round, count, edited));
        assert_true(diff.lines_added > 0 || diff.blocks_moved > 0);
        exact += diff.lines_added == 1 && diff.lines_removed == 1 && diff.blocks_moved == 0;
    }
    assert_in_range(exact, 195, 200);
}

static uint32_t longest_common(Sequence a, Sequence b) {
    uint32_t *row = ARENA_ARRAY(test_arena(), uint32_t, b.count + 1);
    for (uint32_t i = 0; i < a.count; i++) {
        for (uint32_t j = 0, diagonal = 0; j < b.count; j++) {
            const uint32_t above = row[j + 1];
            row[j + 1] = a.keys[i] == b.keys[j] ? diagonal + 1 : above > row[j] ? above : row[j];
            diagonal = above;
        }
    }
    return row[b.count];
}

static uint32_t count_partners(Sequence before, Sequence after) {
    const uint32_t *partners = sequence_align(test_arena(), before, after);
    uint32_t count = 0;
    for (uint32_t i = 0, next = 0; i < after.count; i++) {
        if (partners[i] == NO_PARTNER)
            continue;
        assert_in_range(partners[i], next, before.count - 1);
        assert_int_equal(before.keys[partners[i]], after.keys[i]);
        next = partners[i] + 1;
        count++;
    }
    return count;
}

static Sequence random_sequence(uint64_t *seed, uint32_t count, uint32_t kinds) {
    uint64_t *keys = ARENA_ARRAY(test_arena(), uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = test_random(seed, kinds);
    return (Sequence){keys, count};
}

static void test_short_sequences_align_exactly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        const Sequence before = random_sequence(&seed, test_random(&seed, 40), 5);
        const Sequence after = random_sequence(&seed, test_random(&seed, 40), 5);
        assert_int_equal(count_partners(before, after), longest_common(before, after));
    }
}

static void test_long_sequences_keep_what_was_not_edited(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (uint32_t kinds = 3; kinds < 100000; kinds *= 30) {
        const Sequence before = random_sequence(&seed, 5000, kinds);
        uint64_t *kept = ARENA_ARRAY(test_arena(), uint64_t, before.count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < before.count; i++)
            if (test_random(&seed, 100))
                kept[count++] = before.keys[i];
        assert_in_range(count_partners(before, (Sequence){kept, count}), count - 10, count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_both_sides_spell_a_value_alike),
        cmocka_unit_test(test_blocks_are_judged),
        cmocka_unit_test(test_an_absent_side),
        cmocka_unit_test(test_a_huge_function),
        cmocka_unit_test(test_every_edit_shows),
        cmocka_unit_test(test_short_sequences_align_exactly),
        cmocka_unit_test(test_long_sequences_keep_what_was_not_edited),
    };
    return RUN_ROWS(test_diff, diff_cases) + cmocka_run_group_tests(tests, NULL, NULL);
}
