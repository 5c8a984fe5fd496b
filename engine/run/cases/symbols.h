/* symbols.h: the functions and globals that a case names. A name outlives Rust's hashes. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef struct FunctionSpellings {
    Text key, display, qualified; /* all empty for a copy that the link did not choose */
} FunctionSpellings;

/* By VmFunction.index. */
const FunctionSpellings *symbols_spellings(CaseProgram *program);

typedef struct {
    const VmFunction *function; /* NULL if there is none */
    const VmFunction *rival;    /* another that the name fits as well, or NULL */
    Text nearest;               /* if there is none, the most alike name */
} FunctionMatch;

/* Modules are named by paths that depend on the folder that was given, so only their ends count.
 * An empty `wanted` is any module. */
bool symbols_is_module(Text name, Text wanted);

/* What the case's function, module and signature stand for. */
FunctionMatch symbols_find_function(Arena *arena, CaseProgram *program, const Case *subject);

typedef struct {
    VmAddress address; /* 0 if there is none */
    const LlvmModule *module;
    const LlvmGlobal *global;
} GlobalMatch;

/* A variable or function; that of the entry's own module comes first. */
GlobalMatch symbols_find_global(const CaseProgram *program, const VmFunction *entry, Text name);

/* Sets a flag, by VmFunction.index, for each function whose symbol or demangled name a shell
 * pattern matches. Fails, with the nearest name, for a pattern that matches none. */
bool *symbols_choose(Arena *arena, CaseProgram *program, const TextVector *patterns, Error *error);
