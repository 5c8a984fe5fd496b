/* call.h: one call of the wrapper. A step that fails as a compiler would sets the result's status,
 * and returns true. */
#pragma once

#include "engine/project/build/invocation.h"
#include "engine/project/build/toolbox.h"
#include "engine/project/build/wrapper.h"

typedef struct {
    Arena *arena;
    Text directory; /* the current one */
    Toolbox toolbox;
    Compiler compiler;     /* the one that the build means */
    const Compiler *clang; /* compiles the code; &compiler if that is a fit clang */
    Invocation invocation;
    WrapperResult *result;
} WrappedCall;

/* ---- call.c */
Text call_absolute(const WrappedCall *call, Text path);
/* The start of a command for the compiler that the build means. */
TextVector call_real_compiler(const WrappedCall *call);
/* Makes what a program printed and returned the wrapper's own. */
void call_pass_result(WrappedCall *call, const ProcessResult *result);
/* Runs start followed by words, and passes on what that prints. In a project of gcc's, it leaves
 * out the flags that the program rejects, since they were chosen for the other compiler. */
bool call_run(WrappedCall *call, const TextVector *start, TextVector words, Error *error);
/* The file that the build wants the dependencies of that output in. */
Text call_dependency_file(const WrappedCall *call, Text output);
/* The flags that list the dependencies of output in file, as the build wants them listed. */
void call_add_dependency_flags(const WrappedCall *call, Text output, Text file, TextVector *words);
Text path_with_extension(Arena *arena, Text path, const char *extension);

/* ---- counted_object.c */
/* Compiles and records one source. product is what the command makes of it in the end. */
bool call_compile(WrappedCall *call, const InvocationInput *source, Text object, Text product,
                  Error *error);

/* ---- probe.c. words are as the build gave them. This process may become clang. */
bool call_probe(WrappedCall *call, const TextVector *words, Error *error);

/* ---- link.c */
bool call_link(WrappedCall *call, Error *error);
