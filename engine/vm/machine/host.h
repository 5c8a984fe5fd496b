/* host.h: how the guest's library is written. A function takes its arguments from a HostCall,
 * reaches guest memory only through memory.h, and leaves its result in the call. When something
 * that it calls fails, the run has already stopped, so the function just returns. It traps with
 * vm_stop(vm, OUTCOME_TRAPPED, ...). The machine itself does setjmp, longjmp and llvm.*. */
#pragma once

#include "engine/semantics/floating.h"
#include "engine/vm/machine/memory.h"

typedef struct HostSymbol HostSymbol;

#define HOST_LEAST_WORDS 12
#define HOST_RESULT_WORDS 4

typedef struct {
    Vm *vm;
    const HostSymbol *symbol;
    /* The arguments as the call passes them, sret and `this` included, laid out as vm.h says: one
     * word for each, but two for a long double, an i128 or a [2 x i64]. An int is zero-extended,
     * so read it as (int32_t). Zeros follow, so that HOST_LEAST_WORDS can always be read. */
    const uint64_t *words;
    uint32_t word_count;
    /* Starts as zeros, and is cut to the call's type, so -1 will do for any width. A struct is laid
     * out as in memory: {ptr, i64} is two words, and {i32, i32} one. */
    uint64_t result[HOST_RESULT_WORDS];
} HostCall;

/* A row of the library's tables: a function, or else a variable. */
struct HostSymbol {
    const char *name;
    void (*function)(HostCall *call);
    const void *data; /* the row's own, so that one function can serve many rows */
    uint32_t size;    /* of a variable */
    /* Fills a variable when it is first touched; NULL leaves it zero. */
    void (*initialize)(Vm *vm, const HostSymbol *symbol, VmAddress address);
};

/* ---- What the library gives the machine */

/* The row for a raw symbol, or NULL. Asked once per program and symbol, when it is first needed.
 * arena is the program's, for demangling and for rows that are made on demand. */
const HostSymbol *library_find(Arena *arena, Text symbol);

typedef struct Library Library;
/* One machine's state. It must not touch guest memory yet. */
Library *library_create(Vm *vm);
/* Runs what atexit and its kin registered, last first, through host_call_back. */
void library_run_exit_handlers(Vm *vm);
/* Passes on what the guest has written into the buffers of its streams. */
void library_flush(Vm *vm);

/* ---- What the machine gives the library */

Library *host_library(Vm *vm);
Arena *host_arena(Vm *vm); /* ends with the machine; only for what never changes */
/* Whatever changes as the guest runs is made by these, so that a checkpoint can copy it. The state
 * is zeroed, and a vector lies in a state. */
void *host_state(Vm *vm, size_t size);
#define HOST_PUSH(vm, vector, ...)                                                                 \
    ((vector)->items ? (void)0 : host_add_vector(vm, vector, sizeof *(vector)->items),             \
     VECTOR_PUSH(host_arena(vm), vector, __VA_ARGS__))
void host_add_vector(Vm *vm, void *vector, size_t item_size); /* for HOST_PUSH */
const VmOptions *host_options(const Vm *vm);
VmAddress host_first_environment(const Vm *vm); /* the list that main is given */
FloatEnvironment *host_floats(Vm *vm);
bool host_uses_float_environment(const Vm *vm); /* whether the program sets or reads those */
bool host_is_aarch64(const Vm *vm);
/* FLOAT_EXTENDED or FLOAT_QUAD, for float_to_host and float_from_host. */
FloatFormat host_long_double(const Vm *vm);

/* Whether the run has ended, or an exception or longjmp is on its way through this call. */
bool vm_stopped(const Vm *vm);
/* Ends the run as `exited`; with clean_up, after the exit handlers and the modules' destructors. */
void host_exit(Vm *vm, int status, bool clean_up);
void host_count_bytes(Vm *vm, uint64_t bytes); /* towards RunCosts.library_bytes */
void host_count_transfer(Vm *vm); /* a read or write that a stream's buffer would make */

/* stream is VM_STDOUT or VM_STDERR. There is no need to buffer. False at the output limit. */
bool host_write(Vm *vm, int stream, Text bytes);
size_t host_read(Vm *vm, char *bytes, size_t capacity); /* stdin; 0 at its end */

/* The address of a function or variable by raw name: the program's if a module mentions it, else
 * the library's, made on demand. Stops the run as `unsupported` and gives 0 if there is none. */
VmAddress host_symbol_address(Vm *vm, const char *name);
/* Calls a guest or library function with one word for each argument. result, which may be NULL,
 * gets the first word of what it returns. False if it did not return. */
bool host_call_back(Vm *vm, VmAddress function, const uint64_t *words, uint32_t word_count,
                    uint64_t *result);

/* Variadic arguments. Taking more than there are traps and gives 0. */
typedef struct {
    Vm *vm;
    const uint64_t *words; /* those left of a call, or NULL for a va_list */
    uint32_t word_count;
    VmAddress next;
} HostVariadic;

HostVariadic host_variadic(const HostCall *call, uint32_t first_word);
/* list is the word that a function such as vprintf gets, on either target. */
HostVariadic host_va_list(Vm *vm, VmAddress list);
uint64_t host_next_word(HostVariadic *variadic); /* an integer, a pointer or a double's bits */
FloatBits host_next_long_double(HostVariadic *variadic); /* in the format of host_long_double */

/* Whether a handler for type_info, or for anything if that is 0, takes the exception. The last
 * call that answers true before a landing pad is entered is for the clause that was chosen. */
typedef bool HostCatches(Vm *vm, VmAddress exception, VmAddress type_info);
/* Unwinds once the library function returns; landing pads get `exception` as their pointer.
 * False, with nothing unwound, if no frame would catch it. */
bool host_throw(Vm *vm, VmAddress exception, HostCatches *catches);
/* The level, as vm_frame counts, of the innermost frame that has a handler for every exception; or
 * -1 if none has. *terminates is set if that handler only ends the program. */
int64_t host_find_handler(Vm *vm, bool *terminates);
/* Unwinds with an exception that any handler takes. With a message it runs only the cleanups of the
 * frames above `level`, and then traps with that message, and with the stack as it is now. */
void host_throw_foreign(Vm *vm, VmAddress exception, const char *message, int64_t level);
