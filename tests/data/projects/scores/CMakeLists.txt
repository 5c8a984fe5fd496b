cmake_minimum_required(VERSION 3.16)
project(scores C)
enable_testing()

add_library(scores scores.c)
target_include_directories(scores PUBLIC .)

file(GLOB sources CONFIGURE_DEPENDS tests/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} scores)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
