/* vm.h: runs LLVM IR in a sandbox. A VmProgram is linked modules and their lowered code, which
 * later runs reuse; a Vm is one run's memory, stack and counts. A program and its machines belong
 * to one thread at a time. A run depends on nothing but its program, options and arguments: not on
 * earlier runs, nor on whether it is profiled or observed.
 *
 *     SCOPED(vm_release) Vm *vm = vm_create(program, &options);
 *     if (vm_run_constructors(vm))
 *         vm_call(vm, vm_find_function(program, 0, TEXT("sum")), arguments, &returned);
 *
 * The guest is the code that runs, and the host is irlens. Whatever the guest does wrong, passing
 * its memory limit included, is an outcome of the run, which vm_result gives. A failed allocation
 * of the host unwinds instead (recovery.h), and then the machine can only be destroyed.
 *
 * A value is vm_value_words() 64-bit words. An integer or pointer is zero-extended, a float is the
 * bits of its own format, and an aggregate or vector is laid out as in memory, except that a
 * vector's lanes take whole bytes (1, 2, 4, 8, or a multiple of 8). */
#pragma once

#include "engine/llvm/module.h"
#include "engine/model/run.h"

typedef struct VmProgram VmProgram;
typedef struct Vm Vm;
typedef uint64_t VmAddress;

/* ---- Programs */

typedef struct {
    const LlvmModule *module;
    Text name, stage; /* for FunctionName */
    /* Like a member of an archive, it joins the program, constructors and all, only if it defines
     * what another needs, and its definitions yield to those of units that are not optional. */
    bool optional;
    /* It is of a shared library: it always joins, and any other definition comes before its own,
     * even for its own calls. */
    bool shared;
    bool ordered; /* of two such units that define one name, the earlier wins */
} VmUnit;

/* A function with a body. */
typedef struct {
    FunctionName name;
    const LlvmModule *module;
    const LlvmFunction *body;
    uint32_t unit;  /* index among the units given to vm_link */
    uint32_t index; /* below vm_function_count, for side tables */
} VmFunction;

/* The program lives in arena, goes on allocating there, and borrows the modules. Linking never
 * fails: a run that reaches a missing or ambiguous symbol is `unsupported`. It takes time linear
 * in the number of the units' globals. */
VmProgram *vm_link(Arena *arena, const VmUnit *units, uint32_t unit_count);
/* The same under another address layout (link/address_layout.h) than 0, which vm_link gives. Every
 * address differs, and nothing else does: a function keeps its index. */
VmProgram *vm_link_moved(Arena *arena, const VmUnit *units, uint32_t unit_count, uint32_t layout);
/* Of the units that joined, unit by unit in the files' order. */
uint32_t vm_function_count(const VmProgram *program);
const VmFunction *vm_function(const VmProgram *program, uint32_t index);
/* What a raw symbol means in a unit, through aliases and other units; NULL if it has no body. */
const VmFunction *vm_find_function(const VmProgram *program, uint32_t unit, Text symbol);
/* The same for the address of any function or variable, which all machines share; or 0. */
VmAddress vm_find_address(const VmProgram *program, uint32_t unit, Text symbol);

/* 0 for void and for types that have no values in the VM. */
uint32_t vm_value_words(const LlvmModule *module, LlvmTypeId type);
/* Converts a value to the form that model/run.h shows; VALUE_NONE if it has no such form. */
ValueKind vm_value_shown(const LlvmModule *module, LlvmTypeId type, const uint64_t *value,
                         uint64_t *bits);

/* ---- Observers */

/* Each level includes those before it. Code that is not watched runs at full speed. */
typedef enum {
    VM_WATCH_NOTHING,
    VM_WATCH_HISTORY,    /* no callback, and little cost: frames keep what vm_history gives */
    VM_WATCH_CALLS,      /* enter and leave */
    VM_WATCH_BLOCKS,     /* block */
    VM_WATCH_STATEMENTS, /* statement and access */
    VM_WATCH_COUNT
} VmWatch;

/* Any callback but `watch` may be NULL. Callbacks may inspect the machine and its memory, and call
 * vm_stop, vm_set_alarm and vm_rewatch. Values that they are given last until they return. */
typedef struct {
    void *context;
    /* Asked at a function's first call, and again after vm_rewatch. */
    VmWatch (*watch)(void *context, const VmFunction *function);
    /* The new frame is the innermost; read its arguments with vm_value. */
    void (*enter)(void *context, Vm *vm, const VmFunction *function);
    /* The frame is still the innermost. result is NULL if an exception or longjmp removes it.
     * Frames that remain when the run stops are never left. */
    void (*leave)(void *context, Vm *vm, const VmFunction *function, const uint64_t *result);
    /* The block's phis have their values, and nothing else of it has run. */
    void (*block)(void *context, Vm *vm, const VmFunction *function, BlockId block);
    /* After a statement has run: for phis, right after `block`; for a call or invoke, once it has
     * returned; for other terminators, just before they act. value is NULL if it gives none. */
    void (*statement)(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                      const uint64_t *value);
    /* Just before `statement` of a load, a store, an atomic, or llvm.memcpy, memmove or memset.
     * A local whose address is only loaded and stored has an address but is no object. */
    void (*access)(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored);
    /* At any level: the library, or an operation on vectors, may be about to read these bytes. */
    void (*other_read)(void *context, Vm *vm, VmAddress address, uint64_t size);
    void (*alarm)(void *context, Vm *vm);
} VmObserver;

/* Calls `alarm` once, at the first branch, call or return after more than `steps` in all. */
void vm_set_alarm(Vm *vm, uint64_t steps);
/* Asks `watch` again, also for the functions on the stack. It takes effect at the next branch,
 * call or return, or at once from `alarm`. So `leave` may come for a frame that had no `enter`. */
void vm_rewatch(Vm *vm);
/* Ends the run, unless it has ended already. Always false. */
bool vm_stop(Vm *vm, Outcome outcome, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* An argument or result of the innermost frame, or a constant; NULL if it has no value. A result
 * is only meaningful while it is live: from its definition until its last use begins. */
const uint64_t *vm_value(Vm *vm, LlvmValue value);
/* Exact: in `statement` it counts that statement, in `enter` the call, in `leave` the ret. */
uint64_t vm_steps(const Vm *vm);
uint32_t vm_depth(const Vm *vm); /* frames on the stack; library functions have none */
/* Level 0 is the outermost. *statement is the one that the frame is executing. */
const VmFunction *vm_frame(const Vm *vm, uint32_t level, StatementId *statement);

/* What an observer would know of a frame, had it followed its calls and blocks. The frame must have
 * been watched, at any level, since it was entered. The pointers last as long as it does. */
typedef struct {
    const VmFunction *function;
    bool entered;                /* false if `enter` is yet to come; nothing below holds then */
    bool marked;                 /* it was on the stack at a vm_mark_frames */
    BlockId block;               /* NO_BLOCK if `block` is about to come */
    const uint64_t *arguments;   /* one after another, as they were on entry */
    const uint64_t *coordinates; /* in that block, as trace_plan.h defines them */
} VmHistory;

VmHistory vm_history(const Vm *vm, uint32_t level);
void vm_mark_frames(Vm *vm);

/* ---- Machines */

typedef struct {
    uint64_t steps, memory, call_depth, output; /* memory and output are in bytes */
} VmLimits;

extern const VmLimits vm_exec_limits; /* roomy, for a program that someone waits for */
extern const VmLimits vm_case_limits; /* so that an endless case cannot stall a batch */

typedef struct {
    Text name, content;
} VmFile;

typedef VECTOR(VmFile) VmFileList;

enum { VM_STDOUT = 1, VM_STDERR = 2 };

/* The machine borrows all that this points to. */
typedef struct {
    VmLimits limits;
    const Text *arguments; /* argv, from the program's name on */
    uint32_t argument_count;
    const Text *variables; /* of the environment, as NAME=value */
    uint32_t variable_count;
    const VmFile *files; /* one whose name ends in a slash is a folder */
    uint32_t file_count;
    Text input; /* stdin, unless there is `read` */
    void *context;
    /* Up to capacity bytes of stdin; 0 at its end. */
    size_t (*read)(void *context, char *bytes, size_t capacity);
    /* Gets output as it is made; false stops the run. If NULL, VmResult holds the output. */
    bool (*write)(void *context, int stream, Text bytes);
    /* Objects of another run are placed in it, which kept only their alignment to 16 bytes. */
    bool has_moved_objects;
    bool profile; /* gather what vm_profile gives */
    const VmObserver *observer;
} VmOptions;

typedef struct {
    Outcome outcome;       /* OUTCOME_RETURNED as long as nothing has stopped the run */
    int exit_status;       /* given to exit, or returned by main */
    Text message;          /* of a trap, a limit or what is unsupported */
    Text output, errors;   /* stdout and stderr */
    const RunPlace *stack; /* where it stopped, innermost first; at most VM_STACK_SHOWN frames */
    uint32_t stack_depth;
    RunCosts costs;
} VmResult;

#define VM_STACK_SHOWN 64

Vm *vm_create(VmProgram *program, const VmOptions *options);
/* Takes NULL, and a machine in any state. It allocates nothing, and does not touch the program. */
void vm_destroy(Vm *vm);
static inline void vm_release(Vm **vm) { vm_destroy(*vm); } /* for SCOPED */

/* These are true if the guest returned, and false once the run has stopped, by exit too. */
bool vm_run_constructors(Vm *vm);
/* arguments holds the values of the parameters one after another; result has room for one. */
bool vm_call(Vm *vm, const VmFunction *function, const uint64_t *arguments, uint64_t *result);
/* Constructors, main with the options' arguments, then what exit runs. */
bool vm_run_main(Vm *vm, const VmFunction *main);
/* Starts steps and the other costs again from 0, as between constructors and a case's call. */
void vm_reset_costs(Vm *vm);

/* From `alarm`: copies the machine, in place of any earlier copy. It refuses, with false, during
 * constructors and exit, and while the library is calling the guest back. */
bool vm_checkpoint(Vm *vm);
uint64_t vm_checkpoint_size(const Vm *vm); /* about the bytes that a copy would take */
/* Once the run has ended: runs it again from the checkpoint, which is used up, with this observer
 * and alarm, and no profile or output. Options must have no `read`. */
void vm_run_from_checkpoint(Vm *vm, const VmObserver *observer, uint64_t alarm);

/* The files that the guest has now, those that it was given included. They borrow from the machine.
 */
VmFileList vm_files(Vm *vm, Arena *arena);
/* Of the options' files: whether the guest opened it, listed it or asked about it. */
bool vm_file_was_used(Vm *vm, uint32_t index);
/* Both copy into arena, but borrow names from the units. */
void vm_result(Vm *vm, Arena *arena, VmResult *result);
void vm_profile(Vm *vm, Arena *arena, RunProfile *profile);
