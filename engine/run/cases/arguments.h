/* arguments.h: a case's buffers, globals and arguments, built in a machine. */
#pragma once

#include "engine/run/cases/run_case.h"
#include "engine/vm/machine/memory.h"

struct CaseArguments {
    const BoundCase *bound;
    Vm *vm;
    VmAddress *objects; /* parallel to the case's */
    uint64_t *words;    /* for vm_call */
};

/* Buffers are on the heap, so the guest may free them. A limit may stop the run meanwhile, which
 * vm_call then reports. */
void case_arguments_build(Arena *arena, const BoundCase *bound, Vm *vm, CaseArguments *arguments);
/* The address that a pointer of the case stands for; a buffer is made anew. context is the
 * CaseArguments. */
VmAddress case_arguments_address(void *context, const CaseValue *pointer);
