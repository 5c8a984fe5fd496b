/* names.h: symbols as people read them, and as they pair across commits. Each function returns
 * the symbol itself where there is nothing to do. */
#pragma once

#include "engine/base/buffer.h"

/* C++ and Rust (legacy and v0, without hashes); a Julia name without its prefix and counter. */
Text name_display(Arena *arena, Text symbol);
/* Qualified, without parameters: how a user names a function in an inputs file. */
Text name_qualified(Arena *arena, Text symbol);
/* The last component, without scope, template arguments or parameters. */
Text name_base(Arena *arena, Text symbol);
/* Without what differs between two compilations of the same code: Rust's hashes and crate ids,
 * ".llvm.N", nvcc's file hashes, Julia's and lambdas' counters, a final ".N". Two symbols of one
 * file may share a key, so a reader must tell references to them apart. */
Text name_key(Arena *arena, Text symbol);
/* The same for a name by which files are linked, in which a final ".N" is no counter. */
Text name_linked_key(Arena *arena, Text symbol);
/* The hash in a legacy Rust name, which alone tells the instances of a generic apart; or empty. */
Text name_rust_hash(Text symbol);

/* Whether it starts as a C++ or Rust name does; it may still be invalid. */
bool name_looks_mangled(Text symbol);
/* Whether it has the prefix and the counter of a name that Julia generates. */
bool name_looks_generated(Text symbol);

/* Whether it is "alloc_" and a hash, as rustc calls a constant. */
bool name_is_rust_constant(Text symbol);

/* Appends text with each C++ and Rust name in it demangled, or cut to its base name. */
void names_filter(Text text, bool base_names, Buffer *out);
