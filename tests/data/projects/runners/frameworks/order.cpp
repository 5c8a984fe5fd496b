#include <gtest/gtest.h>

static bool is_spoilt;

TEST(Order, Spoils) { is_spoilt = true; }
TEST(Order, fails_after_another) { EXPECT_FALSE(is_spoilt); }
