/* listing_sequence_memory_test.c: alignment is compiled here once more, with a calloc that fails.
 */
#include <stdlib.h>

#include "tests/support/support.h"

#define calloc(count, size) NULL
#include "engine/listing/diff_sequence.c" // NOLINT(bugprone-suspicious-include)

static void test_failure_marks_the_arena(void **state) {
    (void)state;
    const uint64_t before[] = {1, 2}, after[] = {2, 1};
    Arena arena = {0};
    assert_null(sequence_align(&arena, (Sequence){before, 2}, (Sequence){after, 2}));
    assert_true(arena.failed);
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_failure_marks_the_arena)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
