/* ssa_integers_test.c: the integer domain against engine/semantics: every fact and every member at
 * small widths (up to $IRLENS_EXHAUSTIVE_WIDTH, by default 3), and random ones at real widths. */
#include <stdlib.h>

#include "engine/base/table.h"
#include "engine/ssa/lattice/integer_transfer.h"
#include "tests/support/support.h"

enum { MOST_MEMBERS = 32, RANDOM_MEMBERS = 4, RANDOM_PAIRS = 6000 };

typedef struct {
    IntegerFact fact;
    uint64_t members[MOST_MEMBERS];
    uint32_t count;
} Set;

typedef VECTOR(Set) Sets;

static const struct {
    IntegerPredicate predicate;
    uint32_t relation;
} comparisons[] = {
    {INTEGER_EQ, RELATION_EQUAL},
    {INTEGER_NE, RELATION_UNEQUAL},
    {INTEGER_ULT, RELATION_LESS},
    {INTEGER_ULE, RELATION_LESS | RELATION_EQUAL},
    {INTEGER_UGT, RELATION_GREATER},
    {INTEGER_UGE, RELATION_GREATER | RELATION_EQUAL},
    {INTEGER_SLT, RELATION_SIGNED | RELATION_LESS},
    {INTEGER_SLE, RELATION_SIGNED | RELATION_LESS | RELATION_EQUAL},
    {INTEGER_SGT, RELATION_SIGNED | RELATION_GREATER},
    {INTEGER_SGE, RELATION_SIGNED | RELATION_GREATER | RELATION_EQUAL},
};

static const char *spelt(const IntegerFact *fact) {
    Buffer out = {0};
    integer_fact_spell(fact, &out);
    return buffer_finish(&out, test_arena()).bytes;
}

static void expect_member(const IntegerFact *result, uint64_t number, const char *what,
                          size_t detail, const Set *left, const Set *right) {
    if (!integer_fact_contains(result, number))
        fail_msg("%s %zu of i%u [%s] and [%s] gives [%s], without %llu", what, detail,
                 left->fact.width, spelt(&left->fact), spelt(&right->fact), spelt(result),
                 (unsigned long long)number);
}

static void check_arithmetic(const Set *left, const Set *right) {
    const uint32_t width = left->fact.width;
    for (IntegerOperation operation = 0; operation < INTEGER_OPERATION_COUNT; operation++) {
        const IntegerFact result = integer_transfer_binary(operation, &left->fact, &right->fact);
        const bool checked = operation <= INTEGER_MUL;
        IntegerFact overflows[2];
        for (int sign = 0; checked && sign < 2; sign++)
            overflows[sign] = integer_transfer_overflow(operation, sign, &left->fact, &right->fact);
        for (uint32_t i = 0; i < left->count * right->count; i++) {
            const uint64_t a = left->members[i / right->count],
                           b = right->members[i % right->count];
            if (!integer_faults(operation, width, a, b))
                expect_member(&result, integer_binary(operation, width, a, b), "operation",
                              operation, left, right);
            for (int sign = 0; checked && sign < 2; sign++)
                expect_member(&overflows[sign], integer_overflows(operation, sign, width, a, b),
                              "overflow", operation, left, right);
        }
    }
}

static void check_comparisons(const Set *left, const Set *right) {
    for (size_t row = 0; row < COUNT_OF(comparisons); row++) {
        const uint32_t relation = comparisons[row].relation;
        const IntegerFact truth = integer_transfer_compare(relation, &left->fact, &right->fact);
        IntegerFact first = left->fact, second = right->fact;
        const bool possible = integer_fact_refine(&first, relation, &right->fact) &&
                              integer_fact_refine(&second, relation_swapped(relation), &first);
        for (uint32_t i = 0; i < left->count * right->count; i++) {
            const uint64_t a = left->members[i / right->count],
                           b = right->members[i % right->count];
            const bool holds = integer_compare(comparisons[row].predicate, first.width, a, b);
            expect_member(&truth, holds, "comparison", relation, left, right);
            if (!holds)
                continue;
            assert_true(possible);
            expect_member(&first, a, "refinement", relation, left, right);
            expect_member(&second, b, "swapped refinement", relation, left, right);
        }
    }
}

static void check_order(const Set *left, const Set *right) {
    const IntegerFact joined = integer_fact_join(&left->fact, &right->fact);
    const IntegerFact widened = integer_fact_widen(&left->fact, &joined, right->members, 1);
    const bool covers = integer_fact_covers(&left->fact, &right->fact);
    for (uint32_t i = 0; i < left->count + right->count; i++) {
        const uint64_t member =
            i < left->count ? left->members[i] : right->members[i - left->count];
        expect_member(&joined, member, "join", 0, left, right);
        expect_member(&widened, member, "widening", 0, left, right);
        if (covers)
            expect_member(&left->fact, member, "covering", 0, left, right);
    }
}

static void check_pair(const Set *left, const Set *right) {
    check_arithmetic(left, right);
    check_comparisons(left, right);
    check_order(left, right);
}

static void check_single(const Set *set) {
    const uint32_t width = set->fact.width;
    for (IntegerUnary operation = 0; operation < INTEGER_UNARY_COUNT; operation++) {
        if (operation == INTEGER_BSWAP && width % 16)
            continue;
        const IntegerFact result = integer_transfer_unary(operation, &set->fact);
        for (uint32_t i = 0; i < set->count; i++)
            expect_member(&result, integer_unary(operation, width, set->members[i]), "unary",
                          operation, set, set);
    }
    static const uint32_t targets[] = {1, 2, 3, 5, 8, 32, 63, 64};
    for (size_t row = 0; row < 2 * COUNT_OF(targets); row++) {
        const IntegerFact result = integer_transfer_resize(&set->fact, targets[row / 2], row % 2);
        for (uint32_t i = 0; i < set->count; i++)
            expect_member(&result, integer_resize(width, result.width, row % 2, set->members[i]),
                          "resize", row, set, set);
    }
}

/* Also checks that settling keeps exactly the members. */
static void add_set(Sets *sets, Interner *seen, IntegerFact raw) {
    Set set = {raw};
    const bool any = integer_fact_settle(&set.fact);
    for (uint64_t number = 0; number <= integer_mask(raw.width); number++) {
        if (!integer_fact_contains(&raw, number))
            continue;
        assert_true(any && integer_fact_contains(&set.fact, number));
    }
    for (uint64_t number = 0; any && number <= integer_mask(raw.width); number++)
        if (integer_fact_contains(&set.fact, number))
            set.members[set.count++] = number;
    assert_int_equal(any, set.count > 0);
    const char key[] = {set.fact.low, set.fact.high, set.fact.zeros, set.fact.ones};
    if (any && interner_add_copy(test_arena(), seen, (Text){key, sizeof key}) == sets->count)
        VECTOR_PUSH(test_arena(), sets, set);
}

static void test_exhaustively(void **state) {
    (void)state;
    const char *setting = getenv("IRLENS_EXHAUSTIVE_WIDTH");
    const uint32_t widest = setting ? (uint32_t)atoi(setting) : 3;
    assert_in_range(widest, 1, 5);
    for (uint32_t width = 1; width <= widest; width++) {
        Sets sets = {0};
        Interner seen = {0};
        const uint64_t mask = integer_mask(width);
        for (uint64_t code = 0; code < UINT64_C(1) << 4 * width; code++)
            add_set(&sets, &seen,
                    (IntegerFact){code & mask, code >> width & mask, code >> 2 * width & mask,
                                  code >> 3 * width, width});
        for (uint32_t i = 0; i < sets.count; i++) {
            check_single(&sets.items[i]);
            for (uint32_t k = 0; k < sets.count; k++)
                check_pair(&sets.items[i], &sets.items[k]);
        }
    }
}

/* Near 0, a power of two or an end of the type, where mistakes are. */
static uint64_t random_number(uint64_t *seed) {
    const uint64_t power = UINT64_C(1) << test_random(seed, 64), near = test_random(seed, 9) - 4ULL;
    const uint64_t wild = (uint64_t)test_random(seed, UINT32_MAX) << 32 | test_random(seed, ~0U);
    const uint64_t choices[] = {near, test_random(seed, 70), power + near, near - power,
                                wild, wild % power};
    return choices[test_random(seed, COUNT_OF(choices))];
}

static Set random_set(uint64_t *seed, uint32_t width) {
    Set set = {.count = 1 + test_random(seed, RANDOM_MEMBERS)};
    const uint64_t base = test_random(seed, 2) ? random_number(seed) : 0;
    const uint32_t shift = test_random(seed, 3) ? 0 : test_random(seed, 6);
    for (uint32_t i = 0; i < set.count; i++) {
        const uint64_t step = base ? test_random(seed, 40) : random_number(seed);
        const IntegerFact member = integer_fact_constant(width, base + (step << shift));
        set.members[i] = member.low;
        set.fact = i ? integer_fact_join(&set.fact, &member) : member;
    }
    return set;
}

static void test_at_real_widths(void **state) {
    (void)state;
    static const uint32_t widths[] = {8, 16, 32, 33, 63, 64};
    uint64_t seed = 1;
    for (uint32_t i = 0; i < RANDOM_PAIRS * COUNT_OF(widths); i++) {
        const Set left = random_set(&seed, widths[i % COUNT_OF(widths)]);
        const Set right = random_set(&seed, left.fact.width);
        check_single(&left);
        check_pair(&left, &right);
    }
}

typedef struct {
    const char *text;
    IntegerFact fact;
} Spelling;

static const Spelling spellings[] = {
    {"-7", {249, 249, 0, 0, 8}},          {"1", {1, 1, 0, 0, 1}},
    {"-1..49", {255, 49, 0, 0, 8}},       {"1..255", {1, 255, 0, 0, 8}},
    {"0..127", {0, 255, 128, 0, 8}},      {"not 5", {6, 4, 0, 0, 8}},
    {"not 5..9", {10, 4, 0, 0, 8}},       {"0..60, multiple of 4", {0, 63, 3, 0, 8}},
    {"multiple of 8", {0, 255, 7, 0, 8}}, {"bits 0x1 set, bits 0x4 clear", {0, 255, 4, 1, 8}},
};

static void test_spelling(void **state) {
    const Spelling *row = *state;
    IntegerFact fact = row->fact;
    assert_true(integer_fact_settle(&fact));
    assert_string_equal(spelt(&fact), row->text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_exhaustively),
                                       cmocka_unit_test(test_at_real_widths)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_spelling, spellings);
}
