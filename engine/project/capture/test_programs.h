/* test_programs.h: which of a project's programs are tests, and which sources are their own. */
#pragma once

#include "engine/model/manifest.h"

/* A program that a test runner starts. */
typedef struct {
    Text name;           /* of its file or its target */
    bool gets_arguments; /* so it may be a tool of the project that is being tested */
} TestProgram;

typedef VECTOR(TestProgram) TestProgramList;

/* From the files that CMake wrote for CTest, which need no build. Empty if there are none. */
TestProgramList cmake_list_test_programs(Arena *arena, Text build_folder);

/* Marks the manifest's executables that are among the programs, and its files that hold tests.
 * folder holds those files. */
void manifest_mark_tests(Manifest *manifest, Text folder, const TestProgramList *programs);
