#include <doctest/doctest.h>

#include "sum.h"

static bool is_prepared;

TEST_CASE("filtered") { CHECK(false); }
TEST_CASE("skipped" * doctest::skip()) { CHECK(false); }
TEST_CASE("*, or any") { is_prepared = true; }
TEST_CASE("relies") { CHECK(is_prepared); }
TEST_SUITE("sum") {
    TEST_CASE("fails") { CHECK(sum_to(4) == 11); }
}
