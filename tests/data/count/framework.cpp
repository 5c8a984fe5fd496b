// One test, whose only work is in `library`, for whichever framework a macro names.
#include <vector>

__attribute__((noinline)) int library(int count) {
    std::vector<int> squares;
    for (int i = 0; i < count; i++)
        squares.push_back(i * i);
    return squares[3];
}

#ifdef WITH_DOCTEST
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
TEST_CASE("squares") { CHECK(library(10) == 9); }
#else
#include <gtest/gtest.h>
TEST(Squares, Nine) { EXPECT_EQ(library(10), 9); }
#endif
