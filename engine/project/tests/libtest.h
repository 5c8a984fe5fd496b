/* libtest.h: what Rust's test programs and doc tests share, since one harness runs both. */
#pragma once

#include "engine/project/tests/command.h"

/* What follows "test NAME ... " in the harness's output: "ok", "FAILED", "ignored"; or nothing. */
Text libtest_verdict(Arena *arena, Text output, Text name);
/* Cuts a failed test's output down to its own, so that it ends with the message of its panic. */
void libtest_trim_output(Arena *arena, Text name, TestResult *result);

/* ---- rustdoc.c */
void rustdoc_list_tests(TestLister *lister);
