add_library(stock STATIC util.cpp)
target_link_libraries(stock PUBLIC text)
