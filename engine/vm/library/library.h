/* library.h: what the files of the guest's library share. A new function is a routine and one row
 * in the table at the end of its file.
 *
 * A checked access that fails stops the run and yields zeros, and later ones change nothing about
 * that. So a routine may carry on to its end, as long as each of its loops looks at vm_stopped. */
#pragma once

#include "engine/vm/machine/host.h"

typedef struct CxxClass CxxClass;
typedef struct LibraryRow LibraryRow;

/* What the mangled name of a C++ function says. */
typedef struct {
    const CxxClass *owner; /* NULL unless it is a member of a class in cxx_classes.c */
    const char *shape;     /* one letter for each parameter; see cxx_names.c */
    char structor;         /* '0' deleting, '1' complete or '2' base; else 0 */
} CxxSignature;

typedef struct {
    Vm *vm;
    Library *library;
    const uint64_t *words; /* the arguments; for a variable, its address */
    HostCall *host;        /* for variadic arguments, and results wider than a word */
    const LibraryRow *row;
    const CxxSignature *signature;
    const char *symbol;
} Call;

struct LibraryRow {
    const char *names; /* separated by "|"; NULL ends a table */
    /* Returns the result's first word. For a variable it fills that in, and may be NULL. */
    uint64_t (*routine)(Call *call);
    int variant;          /* lets one routine serve several rows */
    uint32_t size;        /* of a variable; 0 for a function */
    void (*native)(void); /* the host's function, for a routine that knows its real type */
};

#define NATIVE(function) .native = (void (*)(void))(function)

extern const LibraryRow allocation_rows[], string_rows[], ctype_rows[], number_rows[], math_rows[],
    printf_rows[], scanf_rows[], stdio_rows[], descriptor_rows[], process_rows[], thread_rows[],
    time_rows[], sort_rows[], random_rows[], option_rows[], complex_rows[], wide_rows[],
    rust_collection_rows[];

typedef struct {
    VmAddress function, argument;
} ExitHandler;

enum { THREAD_KEY_LIMIT = 128, SIGNAL_LIMIT = 65 };

struct Library {
    VECTOR(ExitHandler) exit_handlers;
    struct Files *files;
    struct Generators *generators;
    struct Exceptions *exceptions;
    VmAddress operators[2]; /* the program's own new and delete, or 0 */
    bool operators_known;
    VmAddress token_rest, next_option;    /* where strtok and getopt go on */
    int32_t operands_start, operands_end; /* in argv, those that getopt has passed over */
    VmAddress signal_handlers[SIGNAL_LIMIT];
    VECTOR(VmAddress) environment; /* "NAME=value" strings that the guest has set */
    VmAddress thread_values[THREAD_KEY_LIMIT];
    uint32_t thread_key_count;
    uint64_t nanoseconds; /* since the run began */
    /* The latest of stderr, where Rust's standard library leaves a panic's place and message. */
    char last_errors[1024];
    size_t last_error_length;
};

static inline uint64_t load_word(Vm *vm, VmAddress address) { return memory_load(vm, address, 8); }
static inline void store_word(Vm *vm, VmAddress address, uint64_t value) {
    memory_store(vm, address, 8, value);
}
static inline uint64_t least(uint64_t left, uint64_t right) { return left < right ? left : right; }
static inline uint64_t greatest(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}
/* Saturates, so that an overflow is refused like any other size that is too large. */
static inline uint64_t product(uint64_t left, uint64_t right) {
    return right && left > UINT64_MAX / right ? UINT64_MAX : left * right;
}

/* These count the bytes that they handle. Where the access fails, texts are empty. */
Text guest_string(Vm *vm, VmAddress address); /* a zero byte follows it */
Text guest_bytes(Vm *vm, VmAddress address, uint64_t size);
void guest_move(Vm *vm, VmAddress to, VmAddress from, uint64_t size);
void guest_fill(Vm *vm, VmAddress to, int byte, uint64_t size);
/* The difference of the first bytes that differ, as glibc's memcmp gives it. */
uint64_t guest_compare(Vm *vm, VmAddress first, VmAddress second, uint64_t size);
void guest_put_string(Vm *vm, VmAddress to, Text text); /* with a zero byte */
/* The same into capacity bytes, cutting text to fit. */
void guest_put_cut(Vm *vm, VmAddress to, uint64_t capacity, Text text);
VmAddress guest_duplicate(Vm *vm, Text text); /* as strdup */
void guest_put_long_double(Vm *vm, VmAddress to, long double value);

/* Calls function with the words that follow and returns its result; 0 if it did not return. */
#define GUEST_CALL(vm, function, ...)                                                              \
    guest_call(vm, function, (const uint64_t[]){__VA_ARGS__},                                      \
               COUNT_OF(((const uint64_t[]){__VA_ARGS__})))
uint64_t guest_call(Vm *vm, VmAddress function, const uint64_t *words, uint32_t count);

/* Sets the guest's errno and returns -1. */
uint64_t guest_fail(Vm *vm, int number);
int guest_errno(Vm *vm);
Text error_number_text(int number); /* as strerror */

/* False, with the run stopped, if the buffer failed or outgrew the guest's memory limit. */
bool library_buffer_fits(Vm *vm, const Buffer *buffer, uint64_t more);

long double call_long_double(const Call *call, uint32_t first_word);
uint64_t return_long_double(Call *call, long double value);
uint64_t return_pair(Call *call, uint64_t first, uint64_t second);

/* Routines for many rows. */
uint64_t return_variant(Call *call); /* does nothing else */
uint64_t fill_one(Call *call);
uint64_t return_first_argument(Call *call);
uint64_t fail_with_variant(Call *call); /* as errno */
uint64_t guest_now(Call *call);         /* nanoseconds since 1970 */
uint64_t guest_elapsed(Call *call);     /* and since the run began */
/* deadline is a timespec, since 1970 if `calendar` and else since the run began. */
void guest_sleep_until(Call *call, VmAddress deadline, bool calendar);
uint64_t guest_entropy(Call *call); /* 32 bits of a fixed sequence */

/* printf.c: appends to out. False if the run stopped. */
bool guest_format(Vm *vm, VmAddress format, HostVariadic *arguments, Buffer *out);
/* printf.c, for scanf too: a width, which saturates, and the bytes that a length such as hh means.
 */
int format_take_number(Text *rest);
unsigned format_take_size(Text *rest);
/* rust.c: traps if the last thing on stderr is a panic's message. */
bool rust_trap_if_panicking(Vm *vm);
/* rust.c: the row for a function of Rust's core, alloc or std, by its demangled path. */
const LibraryRow *rust_find(Arena *arena, Text symbol);
/* cxx_names.c: fills in row and signature for a function or variable of C++'s run time. */
bool cxx_find(Arena *arena, Text symbol, LibraryRow *row, CxxSignature *signature);

const LibraryRow *rows_find(const LibraryRow *rows, Text name);
