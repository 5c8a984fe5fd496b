/* lambdas.h: names that a compiler makes up, for lambdas, closures and unnamed types. They hold a
 * position or a counter, which a comment or moved code changes:
 *
 *     (lambda at a.cpp:4:16)   $_0   {lambda(int)#2}   {closure_env#1}   %struct.anon.3
 *
 * Functions whose names differ only in those are *siblings*. */
#pragma once

#include "engine/run/cases/run_case.h"

/* Whether they are equal but for positions and counters. */
bool lambdas_names_match(Text left, Text right);
/* Whether it names a lambda or an unnamed type, or something made of one. */
bool lambdas_in_name(Text name);

/* "2 of 3", by the compiler's numbering, for a function with a lambda in its name; else empty. */
Text lambdas_rank(Arena *arena, CaseProgram *program, const VmFunction *function);
/* The local variable that holds the lambda which the function takes or belongs to; or empty. */
Text lambdas_variable(Arena *arena, CaseProgram *program, const VmFunction *function);
/* The sibling that a recorded case is of; NULL if that cannot be told, or no lambda is named. */
const VmFunction *lambdas_find(Arena *arena, CaseProgram *program, const Case *subject);
