# A test with "fails" or "skipped" in its name is that, and every other passes in its program.
cmake_minimum_required(VERSION 3.22)
project(frameworks C CXX)
enable_testing()
include(GoogleTest)
add_library(sum ../sum.c)
include_directories(..)
link_libraries(sum -pthread)

add_executable(google google.cpp)
target_link_libraries(google gtest gtest_main)
add_test(NAME google COMMAND google --gtest_filter=-*.Filtered)
gtest_discover_tests(google TEST_FILTER "Found.*" DISCOVERY_TIMEOUT 60)

add_executable(order EXCLUDE_FROM_ALL order.cpp)
target_link_libraries(order gtest gtest_main)
add_test(NAME order COMMAND order)

add_executable(bench bench.cpp)
target_link_libraries(bench benchmark)

# The peer test names the libraries with the `main` of these two, which is slow to compile.
add_executable(catch catch.cpp)
target_link_libraries(catch ${CATCH_MAIN})
add_test(NAME catch COMMAND catch --order decl)
add_test(NAME catch_tagged COMMAND catch [tagged])

add_executable(doc doc.cpp)
target_link_libraries(doc ${DOCTEST_MAIN})
add_test(NAME doc COMMAND doc --test-case-exclude=filtered)
