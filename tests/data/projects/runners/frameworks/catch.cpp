#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include "sum.h"

static bool is_prepared;

TEST_CASE("adds a[0], \"b\" & <c>", "[tagged]") { CHECK(sum_to(4) == 10); }
TEST_CASE("-1 prepares") { is_prepared = true; }
TEST_CASE("relies") { CHECK(is_prepared); }
TEST_CASE("fails") { CHECK(sum_to(4) == 11); }
TEST_CASE("skipped", "[.]") { CHECK(false); }
