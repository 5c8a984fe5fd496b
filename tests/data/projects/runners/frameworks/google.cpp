#include <gtest/gtest.h>

#include "sum.h"

static bool is_prepared;

TEST(Sum, Small) { EXPECT_TRUE(sum_to(4) == 10); }
TEST(Sum, Large) { EXPECT_TRUE(sum_to(10000) == 50005000); }
TEST(Sum, Prepares) { is_prepared = true; }
TEST(Sum, Relies) { EXPECT_TRUE(is_prepared); }
TEST(Sum, fails) { EXPECT_TRUE(sum_to(4) == 11); }
TEST(Sum, Filtered) { FAIL(); }
TEST(Sum, skipped) { GTEST_SKIP(); }
TEST(Sum, DISABLED_skipped) { FAIL(); }
TEST(Found, Once) { EXPECT_TRUE(sum_to(1) == 1); }
