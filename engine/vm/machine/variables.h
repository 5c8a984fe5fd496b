/* variables.h: a program's global variables, and which of them a part of a run has changed. */
#pragma once

#include "engine/vm/vm.h"

typedef struct {
    uint32_t unit;
    const LlvmModule *module;
    const LlvmGlobal *global;
    VmAddress address;
} VmVariable;

/* Their numbers depend on the address layout. */
uint32_t vm_variable_count(const VmProgram *program);
VmVariable vm_variable(const VmProgram *program, uint32_t number);

/* A mark for each variable, of its bytes and of the heap objects that it reaches. An object that
 * several reach counts for one of them, and for an external one if there is any. It is linear in
 * what they reach, and leaves the machine as it was. */
const uint64_t *variables_mark(Arena *arena, Vm *vm);
/* The numbers of the writable variables that have changed since the marks were taken. */
HandleVector variables_changed(Arena *arena, Vm *vm, const uint64_t *marks);
