/* library.h: the guest's library, which stands in for libc, libstdc++ and parts of Rust's std.
 *
 * Each file ends in a table. A *row* of it names some symbols and the *implementation* that serves
 * them, which gets a Call. Similar functions share an implementation, and the row's *variant*
 * tells it which one is meant. A row with a size is a variable; its implementation fills it in
 * when the guest first touches it. The library's private variables have a space in their names,
 * such as "libc errno", so that no symbol of a program can collide with them.
 *
 *     static uint64_t c_strlen(Call *call) {
 *         return guest_string(call->vm, call->words[0]).length;
 *     }
 *     ...
 *         {"strlen", c_strlen},
 *
 * Guest memory is reached only by checked access. An access that fails stops the run with a trap
 * and yields zeros, and the first reason to stop is the one that is reported. So an implementation
 * may carry on to its end without a test after each access, as long as each of its loops looks at
 * vm_stopped. Its result is then ignored.
 *
 * The host's own memory is another matter: a failed allocation unwinds through these functions,
 * so their scratch space is SCOPED. */
#pragma once

#include "engine/vm/machine/host.h"

typedef struct CxxClass CxxClass;
typedef struct LibraryRow LibraryRow;

/* -1 at any width: how most functions of C say that they failed. EOF has the same value. */
#define GUEST_FAILURE UINT64_MAX

/* The ABI has several forms of a constructor or destructor, marked by a digit in the symbol. */
enum {
    CXX_DELETING = '0',        /* destroys a whole object, then frees it */
    CXX_COMPLETE_OBJECT = '1', /* for a whole object, with its virtual bases */
    CXX_BASE_OBJECT = '2',     /* for a base within an object of a derived class */
};

/* What the mangled name of a C++ function says. */
typedef struct {
    const CxxClass *owner; /* NULL unless it is a member of a class in cxx/classes.c */
    const char *shape;     /* one letter for each parameter; see cxx/names.c */
    char structor;         /* a CXX_ constant for a constructor or destructor; else 0 */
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
    uint64_t (*implementation)(Call *call);
    int variant;               /* lets one implementation serve several rows */
    uint32_t size;             /* of a variable; 0 for a function */
    void (*native)(void);      /* the host's function, to be cast to its real type */
    void (*native_quad)(void); /* the same where a long double is binary128 */
};

#define NATIVE(function) .native = (void (*)(void))(function)

extern const LibraryRow allocation_rows[], string_rows[], ctype_rows[], number_rows[], math_rows[],
    printf_rows[], scanf_rows[], stdio_rows[], descriptor_rows[], process_rows[], thread_rows[],
    time_rows[], sort_rows[], random_rows[], option_rows[], complex_rows[], wide_rows[],
    float_environment_rows[], environment_rows[], path_rows[], regex_rows[], rust_collection_rows[];

typedef struct {
    VmAddress function, argument;
} ExitHandler;

enum { THREAD_KEY_LIMIT = 128, SIGNAL_LIMIT = 65 };

/* The state of one machine's library. The parts behind pointers are made at their first use. */
struct Library {
    VECTOR(ExitHandler) exit_handlers;
    struct FileTree *file_tree;
    struct Descriptors *descriptors;
    VECTOR(VmAddress) windows; /* the streams that have a buffer for the guest to write in */
    bool is_flushing;
    struct Generators *generators;
    struct Exceptions *exceptions;
    VmAddress own_new, own_delete; /* the program's replacements of the operators, or 0 */
    bool operators_known;
    VmAddress token_rest, next_option;    /* where strtok and getopt go on */
    int32_t operands_start, operands_end; /* in argv, those that getopt has passed over */
    VmAddress signal_handlers[SIGNAL_LIMIT];
    VmAddress thread_values[THREAD_KEY_LIMIT];
    uint32_t thread_key_count;
    uint64_t nanoseconds; /* since the run began */
    /* The last bytes of stderr, where Rust's standard library leaves a panic's place and message.
     */
    char last_errors[1024];
    size_t last_error_length;
};

static inline uint64_t load_word(Vm *vm, VmAddress address) { return memory_load(vm, address, 8); }
static inline void store_word(Vm *vm, VmAddress address, uint64_t value) {
    memory_store(vm, address, 8, value);
}
/* Unlike LESSER and GREATER, these evaluate each argument, often a checked load, only once. */
static inline uint64_t least(uint64_t left, uint64_t right) { return left < right ? left : right; }
static inline uint64_t greatest(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}
/* Saturates, so that an overflow is refused like any other size that is too large. */
static inline uint64_t saturating_product(uint64_t left, uint64_t right) {
    uint64_t product;
    return __builtin_mul_overflow(left, right, &product) ? UINT64_MAX : product;
}
/* Makes a power of two, or 0, of whatever a guest passes as an alignment. */
static inline uint64_t lowest_set_bit(uint64_t number) { return number & -number; }

/* byte may be EOF. */
static inline bool is_digit_of_base(int byte, int base) {
    const int value = byte_hex_value((char)byte);
    return value >= 0 && value < base;
}

/* These add the bytes that they handle to the run's costs. Where the access fails, texts are empty.
 */
Text guest_string(Vm *vm, VmAddress address);          /* a zero byte follows it */
Text guest_optional_string(Vm *vm, VmAddress address); /* empty for a null pointer */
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

/* Sets the guest's errno and returns GUEST_FAILURE. */
uint64_t guest_fail(Vm *vm, int number);
int guest_errno(Vm *vm);
void guest_raise(Vm *vm, uint32_t number); /* a signal */
Text error_number_text(int number);        /* as strerror */

/* Holds the host's scratch space to the guest's memory limit. False, with the run stopped, if the
 * buffer is past that limit or would be with `more` bytes. */
bool library_buffer_fits(Vm *vm, const Buffer *buffer, uint64_t more);

/* The arguments from first_word on, or if is_list those of the va_list in that word. */
HostVariadic call_variadic(const Call *call, uint32_t first_word, bool is_list);
long double call_long_double(const Call *call, uint32_t first_word);
uint64_t return_long_double(Call *call, long double value);
uint64_t return_pair(Call *call, uint64_t first, uint64_t second);

/* Implementations for many rows. */
uint64_t return_variant(Call *call); /* does nothing else */
uint64_t fill_one(Call *call);       /* sets a variable to 1 */
uint64_t return_first_argument(Call *call);
uint64_t fail_with_variant(Call *call); /* as errno */
uint64_t guest_now(Call *call);         /* nanoseconds since 1970 */
uint64_t guest_elapsed(Call *call);     /* and since the run began */
/* deadline is a timespec, since 1970 if `calendar` and else since the run began. */
void guest_sleep_until(Call *call, VmAddress deadline, bool calendar);
uint64_t guest_entropy(Call *call); /* 32 bits of a fixed sequence */

/* c/printf.c: appends to out. False if the run stopped. */
bool guest_format(Vm *vm, VmAddress format, HostVariadic *arguments, Buffer *out);
/* c/printf.c, for scanf too. Both take a part of a conversion off the front of rest. */
int format_take_number(Text *rest);    /* a width or a precision, which saturates */
unsigned format_take_size(Text *rest); /* a length modifier, in bytes: 1 for "hh", 4 for none */
/* rust/runtime.c: traps if the last thing on stderr is a panic's message. */
bool rust_trap_if_panicking(Vm *vm);
/* rust/runtime.c: the row for a function of Rust's core, alloc or std, by its demangled path. */
const LibraryRow *rust_find(Arena *arena, Text symbol);
/* cxx/names.c: fills in row and signature for a function or variable of C++'s run time. */
bool cxx_find(Arena *arena, Text symbol, LibraryRow *row, CxxSignature *signature);

const LibraryRow *rows_find(const LibraryRow *rows, Text name); /* or NULL */
