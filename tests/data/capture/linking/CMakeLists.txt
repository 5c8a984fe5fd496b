cmake_minimum_required(VERSION 3.17)
project(linking C)

add_library(first STATIC first.c unused.c)
add_library(second STATIC second.c) # defines what the first does
add_library(hooks STATIC hook.c) # nothing needs it, but it is taken whole
add_library(core SHARED core.c)
set_target_properties(core PROPERTIES VERSION 1.2.3 SOVERSION 1)
add_library(parts OBJECT part.c)
add_library(plugin MODULE hook.c)

add_executable(app main.c $<TARGET_OBJECTS:parts>)
target_link_libraries(app first second -Wl,--whole-archive hooks -Wl,--no-whole-archive core)
add_dependencies(app plugin)

# As with a test framework's, its main is in an archive.
add_library(start STATIC main.c)
add_executable(started part.c)
target_link_libraries(started start first core)
