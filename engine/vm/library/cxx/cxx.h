/* cxx.h: the C++ run time: the Itanium ABI, and what libstdc++ keeps out of its headers. Inlined
 * code reads and writes the same objects, so all of them have libstdc++'s own layout.
 *
 * Rows name functions as they demangle, less namespaces, "basic_", template arguments and const:
 * "string::append". A name without parameters serves every overload, and its routine tells them
 * apart by their shape. A row for a family of classes serves all that have none of their own. */
#pragma once

#include "engine/vm/library/library.h"

/* Bits of std::ios_base::openmode. */
enum { MODE_APPEND = 1, MODE_AT_END = 2, MODE_IN = 8, MODE_OUT = 16, MODE_TRUNCATE = 32 };

/* Flags of a base in type info. */
enum { BASE_VIRTUAL = 1, BASE_PUBLIC = 2 };

enum { OSTREAM_IN_IOSTREAM = 16 }; /* its offset */

typedef enum { BUFFER_NONE, BUFFER_STRING, BUFFER_FILE } BufferKind;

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

/* ---- cxx_classes.c */
const CxxClass *cxx_class(Text name); /* or NULL */
bool cxx_is_family(Text name);
/* The row for a class's type info, vtable or table of vtables; false if it has none. */
bool cxx_class_variable(Text symbol, LibraryRow *row, CxxSignature *signature);
VmAddress cxx_type_info(Vm *vm, const char *class_name);
VmAddress cxx_vtable(Vm *vm, const char *class_name); /* what its objects point to */
VmAddress cxx_vtable_table(Vm *vm, const CxxClass *stream);
/* The vtables in a stream's table: 'p' for its own, 'o' for its ostream's and 'i' for its ios's. */
const char *cxx_table_roles(const CxxClass *stream);
uint64_t stream_buffer_offset(const CxxClass *stream);

static inline VmAddress cxx_virtual(Vm *vm, VmAddress object, uint64_t slot) {
    return load_word(vm, load_word(vm, object) + 8 * slot);
}

/* ---- cxx_runtime.c. These go through the program's own operators, if it has any. */
VmAddress cxx_new(Vm *vm, uint64_t size); /* 0 if it threw */
void cxx_delete(Vm *vm, VmAddress address);
/* The end of a destructor: deletes the object if this is the deleting one. */
uint64_t cxx_end_destructor(Call *call, VmAddress object);
uint64_t cxx_unknown_overload(Call *call);

/* ---- cxx_types.c */
/* Whether a handler for `wanted` takes a thrown object; it then receives *adjusted. */
bool cxx_type_catches(Vm *vm, VmAddress wanted, VmAddress type, VmAddress object,
                      VmAddress *adjusted);
Text cxx_type_name(Vm *vm, VmAddress type);

/* ---- cxx_exceptions.c and cxx_errors.c. Both are always false. */
bool cxx_throw(Vm *vm, VmAddress object, VmAddress type, VmAddress destructor);
bool cxx_throw_error(Vm *vm, const char *class_name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- cxx_string.c. Those that may allocate are false if they threw. */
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
