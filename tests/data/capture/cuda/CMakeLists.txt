cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 80 90)
# Spares the test a trial build.
set(CMAKE_CUDA_COMPILER_WORKS ON)
project(effects CUDA)
add_library(effects STATIC echo.cu)
target_include_directories(effects PRIVATE .)
