/* names.h: symbols as people read them, and as they pair across commits. Each function returns
 * the symbol itself where there is nothing to do, and bytes of NULL if memory runs out. */
#pragma once

#include "engine/base/arena.h"

/* C++ and Rust (legacy and v0, without hashes); a Julia name without its prefix and counter. */
Text name_display(Arena *arena, Text symbol);
/* Qualified, without parameters: how a user names a function in an inputs file. */
Text name_qualified(Arena *arena, Text symbol);
/* The last component, without scope, template arguments or parameters. */
Text name_base(Arena *arena, Text symbol);
/* Without what differs between two compilations of the same code: Rust's hashes and crate ids,
 * ".llvm.N", nvcc's file hashes, Julia's counters. Two symbols of one file may share a key. */
Text name_key(Arena *arena, Text symbol);
