/* listing_sequence_memory_test.c: alignment is compiled here once more, with no memory for its
 * table. */
#include "engine/base/recovery.h"
#include "tests/support/support.h"

#define heap_zeroed_array(count, size) (out_of_memory(), NULL)
#include "engine/listing/diff_sequence.c" // NOLINT(bugprone-suspicious-include)

static bool align_swapped_pair(void *context, Error *error) {
    (void)context;
    (void)error;
    const uint64_t before[] = {1, 2}, after[] = {2, 1};
    SCOPED(arena_release) Arena arena = {0};
    sequence_align(&arena, (Sequence){before, 2}, (Sequence){after, 2});
    return true;
}

static void test_failure_unwinds(void **state) {
    (void)state;
    Error error = {0};
    assert_int_equal(recovery_run(align_swapped_pair, NULL, &error), WORK_OUT_OF_MEMORY);
    assert_string_equal(error.message, "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_failure_unwinds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
