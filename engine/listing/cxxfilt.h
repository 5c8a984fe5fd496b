/* cxxfilt.h: the C++ names that libiberty cannot read, such as those with `enable_if` parameters
 * or `requires` clauses, through an installed llvm-cxxfilt. Thread-safe. */
#pragma once

#include "engine/base/buffer.h"

/* Appends the name, with its parameters if `whole`. False if it is invalid, longer than `limit`
 * once it is demangled, or there is no such tool. */
bool cxxfilt_demangle(Text symbol, bool whole, size_t limit, Buffer *out);
