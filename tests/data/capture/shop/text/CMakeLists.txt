add_library(text STATIC util.cpp)
target_compile_definitions(text PRIVATE CURRENCY="EUR \(net\)")
target_precompile_headers(text PRIVATE <string>)

# The same source again, which the test must not link.
add_library(text_dollars STATIC util.cpp)
target_compile_definitions(text_dollars PRIVATE CURRENCY="USD")
