add_executable(shop_test main.cpp)
target_link_libraries(shop_test stock)
target_compile_definitions(shop_test PRIVATE DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
