/* invocation.h: what one command line asks of a C or C++ compiler. It lives in the arena given, and
 * borrows the words. */
#pragma once

#include "engine/project/capture/words.h"

typedef enum {
    ASKS_PROBE,       /* about the compiler, or whether it compiles a throwaway program */
    ASKS_OTHER,       /* -E, -M, -S, or to compile only what is no C or C++ */
    ASKS_PRECOMPILED, /* a precompiled header */
    ASKS_OBJECTS,
    ASKS_LINK, /* maybe of sources too */
} InvocationKind;

typedef struct {
    Text path;
    Text language;     /* as -x names it; empty to go by the extension */
    bool is_source;    /* of C or C++ */
    uint32_t position; /* among the words */
} InvocationInput;

typedef struct {
    InvocationKind kind;
    TextVector words; /* all of them, with the contents of response files */
    Text output;      /* empty if none is named */
    VECTOR(InvocationInput) inputs;
    TextVector flags;            /* the words that belong to none of the other members */
    TextVector warnings;         /* -Wall, -Werror, -w */
    TextVector dependency_flags; /* -MD or -MMD and what shapes the rule; empty if none is wanted */
    bool names_dependency_target;
    Text dependency_file; /* empty if none is named */
} Invocation;

/* folder is the one that the command runs in. */
void invocation_parse(Arena *arena, Text folder, const TextVector *words, Invocation *invocation);
bool flag_is_warning(Text flag);
/* The flags, with -O2 added unless they optimize, or turn optimization off again for this file. */
TextVector flags_optimized(Arena *arena, const TextVector *flags);
