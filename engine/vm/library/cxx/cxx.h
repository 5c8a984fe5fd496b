/* cxx.h: the C++ run time: the Itanium ABI, and what libstdc++ keeps out of its headers. Inlined
 * code reads and writes the same objects, so all of them have libstdc++'s own layout.
 *
 * Rows name functions as they demangle, less namespaces, "basic_", template arguments and const.
 * The *shape* of a function is its parameter list, with one letter for each type (names.c has the
 * letters). A *family* is a group of classes that share implementations, such as "stream" for all
 * the string and file streams. The symbol of std::ofstream::open(const char *, openmode) has the
 * shape "PM", and gets the first of these rows that exists:
 *
 *     "ofstream::open(char*, _Ios_Openmode)"   this overload
 *     "ofstream::open"                         every overload; the shape tells them apart
 *     "stream::open(char*, _Ios_Openmode)"     the same two for the class's family
 *     "stream::open"
 *
 * To throw, an implementation calls cxx_throw and returns. From that call on vm_stopped is true,
 * and the machine unwinds the guest's stack once the implementation has returned. */
#pragma once

#include "engine/vm/library/library.h"

/* Bits of std::ios_base::openmode. */
enum { MODE_APPEND = 1, MODE_AT_END = 2, MODE_IN = 8, MODE_OUT = 16, MODE_TRUNCATE = 32 };

/* The fields of type info. Those after the name depend on the kind of type. */
enum {
    TYPE_INFO_NAME = 8,
    TYPE_INFO_ONLY_BASE = 16,  /* a class with one plain base */
    TYPE_INFO_BASE_COUNT = 20, /* any other class with bases */
    TYPE_INFO_BASES = 24,
    TYPE_INFO_QUALIFIERS = 16, /* a pointer */
    TYPE_INFO_POINTEE = 24,
};

/* An entry for a base is its type info, then a word with these flags and its offset above them. */
enum { BASE_VIRTUAL = 1, BASE_PUBLIC = 2, BASE_OFFSET_SHIFT = 8, BASE_ENTRY_SIZE = 16 };

enum { OSTREAM_IN_IOSTREAM = 16 }; /* its offset */

typedef enum { BUFFER_NONE, BUFFER_STRING, BUFFER_FILE } BufferKind;

/* One of the library's polymorphic classes. */
struct CxxClass {
    const char *name, *mangled, *family;
    const char *base;  /* NULL for none */
    const char *what;  /* of an exception that holds no message */
    int directions;    /* of a stream: MODE_IN, MODE_OUT or both; else 0 */
    BufferKind buffer; /* that a stream holds */
};

extern const LibraryRow cxx_runtime_rows[], cxx_type_rows[], cxx_exception_rows[], cxx_error_rows[],
    cxx_string_rows[], cxx_container_rows[], cxx_ios_rows[], cxx_streambuf_rows[],
    cxx_buffer_rows[], cxx_ostream_rows[], cxx_istream_rows[], cxx_locale_rows[],
    cxx_charconv_rows[];

/* ---- classes.c */
const CxxClass *cxx_class(Text name); /* or NULL */
bool cxx_is_family(Text name);
/* The row for a class's type info, vtable or VTT; false if it has none. */
bool cxx_class_variable(Text symbol, LibraryRow *row, CxxSignature *signature);
VmAddress cxx_type_info(Vm *vm, const char *class_name);
VmAddress cxx_vtable(Vm *vm, const char *class_name); /* what its objects point to */
/* The ABI's VTT: the vtables that the constructors of a class with a virtual base install. */
VmAddress cxx_vtable_table(Vm *vm, const CxxClass *stream);
/* A letter for each entry of a stream's VTT, which says the part of the object that the vtable is
 * for: 'p' for the primary one, 'o' for the ostream within an iostream, and 'i' for the ios. */
const char *cxx_table_roles(const CxxClass *stream);
uint64_t stream_buffer_offset(const CxxClass *stream); /* of the streambuf that it holds */

static inline VmAddress cxx_virtual(Vm *vm, VmAddress object, uint64_t slot) {
    return load_word(vm, load_word(vm, object) + 8 * slot);
}

/* ---- names.c: the letters of shapes */
char cxx_last_parameter(const Call *call); /* '?' if there is none */
static inline bool cxx_has_parameters(const Call *call) { return call->signature->shape[0] != 0; }
static inline bool cxx_is_string(char letter) { return letter == 'S' || letter == 'R'; }
static inline bool cxx_is_integer(char letter) { return strchr("bhHiuln", letter); }
static inline bool cxx_is_real(char letter) { return strchr("fde", letter); }
unsigned cxx_integer_size(char letter);

/* ---- runtime.c. These go through the program's own operators, if it has any. */
VmAddress cxx_new(Vm *vm, uint64_t size); /* 0 if it threw */
void cxx_delete(Vm *vm, VmAddress address);
/* The end of a destructor: deletes the object if this is the deleting one. */
uint64_t cxx_end_destructor(Call *call, VmAddress object);
uint64_t cxx_unknown_overload(Call *call); /* stops the run as `unsupported` */

/* ---- types.c */
/* Whether a handler for `wanted` takes a thrown object; it then receives *adjusted. */
bool cxx_type_catches(Vm *vm, VmAddress wanted, VmAddress type, VmAddress object,
                      VmAddress *adjusted);
Text cxx_type_name(Vm *vm, VmAddress type);

/* ---- exceptions.c and errors.c. Both are always false. */
bool cxx_throw(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor);
bool cxx_throw_error(Vm *vm, const char *class_name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- string.c. Those that may allocate are false if they threw. */
typedef struct {
    VmAddress data;
    uint64_t length, capacity;
} CxxString;

CxxString string_load(Vm *vm, VmAddress string);
void string_construct(Vm *vm, VmAddress string);
void string_destroy(Vm *vm, VmAddress string);
void string_swap(Vm *vm, VmAddress first, VmAddress second);
void string_set_length(Vm *vm, VmAddress string, uint64_t length);
bool string_reserve(Vm *vm, VmAddress string, uint64_t capacity);
bool string_assign(Vm *vm, VmAddress string, VmAddress bytes, uint64_t length);
bool string_append(Vm *vm, VmAddress string, Text host_bytes);
