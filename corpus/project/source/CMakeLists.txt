cmake_minimum_required(VERSION 3.16)
project(score C)
enable_testing()

add_library(score score.c)
target_include_directories(score PUBLIC .)

foreach(name seek_test transpose_test)
  add_executable(${name} tests/${name}.c)
  target_link_libraries(${name} score)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
