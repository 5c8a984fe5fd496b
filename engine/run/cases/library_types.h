/* library_types.h: what standard containers hold, where their debug info does not say.
 *
 * Rust's Vec<T> points to bytes. libstdc++'s list, map, set and unordered ones point to the links
 * of their nodes, and the element follows those; make_shared keeps its object in raw storage. Each
 * of these is given the types that it really has. */
#pragma once

#include "engine/run/cases/data_types.h"

/* For a type of a standard library that has just been read. */
void library_type_refine(CaseProgram *program, DataType *type);
/* What a pointer within a container of nodes leads to, given what it is declared to. */
const DataType *library_type_target(CaseProgram *program, struct NodeKind *kind,
                                    const DataType *declared);
