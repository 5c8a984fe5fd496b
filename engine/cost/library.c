/* library.c: the table of library functions.
 *
 * A row's comment names the line of tests/bench/tables/measure that its cycles are rounded from,
 * where that is not its first name; see processor.h. The other functions of the row are taken to
 * cost the same. Five cycles are left out: the caller's block pays for the call and its arguments.
 */
#include "engine/cost/library.h"

enum {
    FORMAT_ARGUMENT = 60, /* snprintf, two integers, less none, halved */
    FORMAT_FLOAT = 500,   /* snprintf, a double, less none */
};

#define OPERAND(...) AMOUNT_OPERAND, __VA_ARGS__
#define ALLOCATES .traits = LIBRARY_ALLOCATES
#define STREAM .traits = LIBRARY_STREAM
#define FORMATS .traits = LIBRARY_FORMATS
#define CXX_STRING(member) "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" member "* "
#define CXX_CONST_STRING(member)                                                                   \
    "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" member "* "

// clang-format off
static const LibraryFunction functions[] = {
    /* Allocation. The first row and the one of free are each a half of "malloc and free". */
    {"malloc valloc", 16, 0, OPERAND(1), ALLOCATES},
    {"aligned_alloc memalign", 16, 0, OPERAND(2), ALLOCATES},
    {"posix_memalign", 16, 0, OPERAND(3), ALLOCATES},
    {"free", 16},
    {"calloc", 26, 0.043, OPERAND(1, 2), ALLOCATES},
    {"realloc", 27, 0, OPERAND(2), ALLOCATES},
    {"reallocarray", 27, 0, OPERAND(2, 3), ALLOCATES},
    {"strdup strndup", 28, 0.065, AMOUNT_STRING, ALLOCATES},
    {"_Znwm* _Znam* *__rust_alloc", 20, 0, OPERAND(1), ALLOCATES},            /* new and delete */
    {"_ZdlPv* _ZdaPv* *__rust_dealloc", 20},                                  /* new and delete */
    {"*__rust_alloc_zeroed", 26, 0.043, OPERAND(1), ALLOCATES},               /* calloc */
    {"*__rust_realloc", 27, 0, OPERAND(4), ALLOCATES},                        /* realloc */
    {"*__rust_no_alloc_shim_is_unstable_v2", 0},

    /* Memory and strings */
    {"memcpy mempcpy memmove __memcpy_chk __memmove_chk llvm.memcpy.* llvm.memmove.*",
     5, 0.025, OPERAND(3)},
    {"memset __memset_chk llvm.memset.* strncpy stpncpy", 5, 0.025, OPERAND(3)},
    {"bzero explicit_bzero", 5, 0.025, OPERAND(2)},                           /* memset */
    {"memcmp bcmp", 4, 0.037, AMOUNT_PREFIX, 3},
    {"memchr", 4, 0.037, AMOUNT_SEARCH, 3},
    {"strlen strnlen", 3, 0.025, AMOUNT_RESULT},
    {"strchr strchrnul", 6, 0.048, AMOUNT_SEARCH},
    {"strrchr", 6, 0.048, AMOUNT_STRING, 1},                                  /* strchr */
    {"strstr", 17, 0.055, AMOUNT_SEARCH},
    {"strspn strcspn", 8, 0.2, AMOUNT_RESULT},
    {"strpbrk strcasestr", 8, 0.2, AMOUNT_SEARCH},                            /* strspn */
    {"strtok strtok_r strsep memrchr memmem", 16},                            /* strspn, twice */
    {"strcmp strcoll", 4, 0.044, AMOUNT_STRING_PREFIX},
    {"strncmp", 4, 0.044, AMOUNT_STRING_PREFIX, 3},                                  /* strcmp */
    {"strcasecmp", 9, 0.23, AMOUNT_STRING_PREFIX},
    {"strncasecmp", 9, 0.23, AMOUNT_STRING_PREFIX, 3},                               /* strcasecmp */
    {"strcpy stpcpy __strcpy_chk __stpcpy_chk", 6, 0.044, AMOUNT_STRING, 1},
    {"strcat strncat __strcat_chk __strncat_chk", 30, 0.039, AMOUNT_STRING, 1},
    {"toupper tolower isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct "
     "isspace isupper isxdigit", 2},
    {"__errno_location __ctype_* localeconv pthread_self pthread_getspecific fileno feof ferror "
     "clearerr _setjmp setjmp __sigsetjmp", 2},                               /* errno's address */

    /* Numbers. A function of floats that has no row costs what that of doubles does. */
    {"floor ceil trunc rint nearbyint roundeven sqrt fabs fma fmin fmax", 4},
    {"lround llround round lrint llrint", 10},
    {"ldexp frexp modf scalbn nextafter", 16},
    {"fmod remainder", 29},
    {"exp exp2 log log2 hypot powi", 17},
    {"expf exp2f logf log2f", 11},
    {"sinf cosf", 16},
    {"powf", 26},
    {"sin cos exp10 log10 log1p expm1 cbrt erf erfc", 33},
    {"tan asin acos atan", 41},
    {"atan2 sincos sinh cosh tanh asinh acosh atanh lgamma tgamma", 55},
    {"pow", 42},
    {"__divti3 __muldc3 __mulsc3 __divdc3 __divsc3", 15},                     /* divide 128 bits */
    {"__multf3", 50},                                                 /* multiply 128-bit floats */
    {"strtol strtoul strtoll strtoull atoi atol atoll", 42},
    {"strtod strtof strtold atof", 245},
    {"rand random drand48 lrand48", 53},
    {"qsort qsort_r", 30, 150, OPERAND(2), .traits = LIBRARY_COUNTS_ITEMS},
    {"bsearch", 80},                                                          /* half of qsort's */

    /* Formatting and streams */
    {"snprintf sprintf vsnprintf vsprintf __snprintf_chk __sprintf_chk __vsnprintf_chk "
     "__vsprintf_chk asprintf vasprintf", 110, 0.039, AMOUNT_RESULT, FORMATS},
    {"printf fprintf vprintf vfprintf __printf_chk __fprintf_chk __vfprintf_chk dprintf",
     110, 0.13, AMOUNT_RESULT, .traits = LIBRARY_FORMATS | LIBRARY_STREAM},   /* snprintf */
    {"sscanf vsscanf", 120, FORMATS},
    {"fscanf scanf vfscanf", 120, .traits = LIBRARY_FORMATS | LIBRARY_STREAM}, /* sscanf */
    {"fputc putc putchar _IO_putc __overflow fgetc getc getchar _IO_getc __uflow ungetc", 4, STREAM},
    {"fputs puts", 70, 0.15, AMOUNT_STRING, 1, STREAM},
    {"fwrite", 68, 0.13, OPERAND(2, 3), STREAM},
    {"fread", 65, 0.16, AMOUNT_RESULT, STREAM},
    {"fgets __fgets_chk __fread_chk getline getdelim __getdelim perror", 65, STREAM}, /* fread */
    {"fflush _ZNSo5flushEv _ZSt4endl* _ZSt5flush*", 55, .traits = LIBRARY_STREAM | LIBRARY_FLUSHES},
    {"ftell ftello setvbuf setbuf setlinebuf", 55},                           /* fflush */
    {"fopen fdopen freopen tmpfile fclose", 1300, STREAM, .system_calls = 1}, /* half of each */
    {"fseek fseeko rewind", 55, STREAM, .system_calls = 1},                   /* fflush */

    /* System calls */
    {"read write pread pwrite __read_chk", 0, 0.13, AMOUNT_RESULT,
     .traits = LIBRARY_TRANSFERS, .system_calls = 1},                         /* a byte as fwrite */
    {"readv writev", .traits = LIBRARY_TRANSFERS, .system_calls = 1},
    {"open openat __open_2 creat close lseek stat lstat fstat fstatat statx access unlink remove "
     "rename mkdir rmdir mkstemp ftruncate fsync fdatasync fcntl ioctl isatty dup dup2 pipe poll "
     "select epoll_wait mmap munmap mprotect madvise send recv sendto recvfrom getpid getppid "
     "getuid getcwd getrusage getrandom clock sched_yield nanosleep usleep sleep sigaction signal "
     "sigprocmask syscall", .system_calls = 1},
    {"getenv", 92},
    {"clock_gettime gettimeofday time _ZNSt6chrono3_V212s*", 85},
    {"gmtime gmtime_r localtime localtime_r mktime", 87},
    {"strftime", 540},

    /* Threads, jumps and exceptions */
    {"pthread_mutex_lock pthread_mutex_unlock pthread_mutex_trylock pthread_rwlock_* pthread_spin_* "
     "mtx_lock mtx_unlock", 5},                                               /* lock and unlock */
    {"pthread_create pthread_join _ZNSt6thread15_M_start_thread* _ZNSt6thread4joinEv", 17000},
    {"longjmp _longjmp __longjmp_chk siglongjmp", 22},
    {"__cxa_throw __cxa_rethrow _ZSt17rethrow_exception* *__throw_*", 3400},
    {"_Unwind_Resume", 2700},                                     /* throw, with a clean-up, less */
    {"__cxa_allocate_exception __cxa_begin_catch __cxa_end_catch __cxa_free_exception "
     "__cxa_guard_* __cxa_atexit", 16},                                       /* malloc */
    {"_ZNSt13runtime_error* _ZNSt11logic_error* _ZNSt12out_of_range* _ZNSt16invalid_argument* "
     "_ZNSt9exception*", 40},                                                 /* half of the first */
    {"__dynamic_cast", 14},

    /* libstdc++ */
    {CXX_STRING("9_M_append"), 14, 0.025, OPERAND(3)},                        /* string::append */
    {CXX_STRING("10_M_replace"), 14, 0.025, OPERAND(5)},                      /* string::assign */
    {CXX_STRING("9_M_create"), 25},                                           /* new */
    {CXX_STRING("9_M_mutate") CXX_STRING("7reserve"), 60},            /* new, delete and append */
    {CXX_STRING("") CXX_CONST_STRING(""), 14},                                /* string::assign */
    {"_ZSt11_Hash_bytesPKvmm", 6, 0.5, OPERAND(2)},                           /* hash of bytes */
    {"_ZSt18_Rb_tree_increment* _ZSt18_Rb_tree_decrement* _ZNKSt8__detail20_Prime_rehash_policy*",
     6},                                                                   /* step through a map */
    {"_ZSt29_Rb_tree_insert_and_rebalance* _ZSt28_Rb_tree_rebalance_for_erase*", 14}, /* link */
    {"_ZNSt8__detail15_List_node_base*", 3},                               /* move a list's node */
    {"*basic_ostringstream* *basic_istringstream* *basic_stringstream*", 300}, /* half of making */
    {"_ZNSt8ios_base* _ZNSt6locale* _ZNSt9basic_ios*", 80},                   /* an eighth of it */
    {"_ZSt16__ostream_insert* _ZNSo5write*", 50, 0.13, OPERAND(3), STREAM},   /* stream << text */
    {"_ZNSo9_M_insertId* _ZNSo9_M_insertIe* _ZNSolsEd _ZNSolsEf", 1080, STREAM}, /* << double */
    {"_ZNSo9_M_insert* _ZNSols*", 75, STREAM},                                /* << integer */
    {"_ZNSo* _ZStls* *basic_filebuf* *basic_ofstream* *basic_ifstream*",
     50, STREAM},                                                             /* stream << text */
    {"_ZNSi* _ZStrs* _ZSt7getline*", 150, STREAM},                            /* >> integer */

    /* Rust's standard library, whose symbols spell their paths in both manglings */
    {"*4core3fmt5write*", 30},                                                /* write! a string */
    {"*3fmt5float*", 190},                                                    /* write! a double */
    {"*3fmt3num*", 40},                                                       /* write! an integer */
    {"*3fmt6format12format_inner*", 70},                                      /* format! a string */
    {"*9Formatter* *core..fmt..* *4core3fmt*", 15},                    /* half of write! a string */
    {"*2io5stdio*", 110, STREAM},                                             /* snprintf */
    {"*8converts9from_utf8* *7dec2flt*", 35},                                 /* from_utf8 */
    {"*alloc..string..String$u20$as$u20$core..clone..Clone* *5Clone5clone", 25},
    {"*9panicking* *_fail17h* *unwrap_failed* *expect_failed*", 5200},        /* panic */
};
// clang-format on

static bool name_fits(Text name, Text pattern) {
    const bool has_any_start = text_skip(&pattern, "*");
    const bool has_any_end = text_ends_with(pattern, "*");
    pattern.length -= has_any_end;
    if (pattern.length > name.length || !pattern.length)
        return false;
    if (has_any_start && has_any_end)
        return memmem(name.bytes, name.length, pattern.bytes, pattern.length) != NULL;
    if (has_any_start)
        return text_equal(text_from(name, name.length - pattern.length), pattern);
    return text_equal(has_any_end ? text_slice(name, 0, pattern.length) : name, pattern);
}

static const LibraryFunction *find_exactly(Text name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        Text patterns = text_of(functions[i].names);
        for (Text pattern; text_split(&patterns, ' ', &pattern);)
            if (name_fits(name, pattern))
                return &functions[i];
    }
    return NULL;
}

/* glibc's headers rename many functions, and those of floats have a letter more. */
const LibraryFunction *library_function(Text symbol) {
    static const char *const suffixes[] = {"64", "_unlocked", "f", "l"};
    if (!text_skip(&symbol, "__isoc99_"))
        text_skip(&symbol, "__isoc23_");
    const LibraryFunction *found = find_exactly(symbol);
    for (size_t i = 0; !found && i < COUNT_OF(suffixes); i++)
        if (text_ends_with(symbol, suffixes[i]))
            found = find_exactly(text_slice(symbol, 0, symbol.length - strlen(suffixes[i])));
    return found;
}

uint32_t library_function_number(const LibraryFunction *function) {
    return function ? (uint32_t)(function - functions) + 1 : 0;
}

const LibraryFunction *library_function_at(uint32_t number) {
    return number - 1 < COUNT_OF(functions) ? &functions[number - 1] : NULL;
}

uint32_t library_call_cycles(const LibraryFunction *function, const LlvmModule *module,
                             const LlvmFunction *body, const LlvmInstruction *call) {
    if (!function)
        return UNKNOWN_CALL;
    uint32_t cycles = (uint32_t)function->cycles;
    if (!(function->traits & LIBRARY_FORMATS))
        return cycles;
    const LlvmType *signature = &module->types[call->source_type];
    if (!signature->variadic) /* it takes a va_list */
        return cycles + FORMAT_ARGUMENT;
    for (uint64_t i = signature->count + 1; i <= call->argument_count; i++) {
        const LlvmType *type = &module->types[llvm_operands(body, call)[i].type];
        cycles += llvm_is_float_kind(type->kind) ? FORMAT_FLOAT : FORMAT_ARGUMENT;
    }
    return cycles;
}
