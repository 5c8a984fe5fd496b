/* classes.c: the library's polymorphic classes, and their type info and vtables, which are
 * made in guest memory when they are first touched. */
#include <assert.h>
#include <stdio.h>

#include "engine/vm/library/cxx/cxx.h"

#define TRAITS "IcSt11char_traitsIcEE"
#define OF_STRINGS(name) "NSt7__cxx11" name "IcSt11char_traitsIcESaIcEEE"
enum { BOTH = MODE_IN | MODE_OUT };

static const CxxClass classes[] = {
    {"exception", "St9exception", "exception", NULL, "std::exception"},
    {"bad_exception", "St13bad_exception", "exception", "exception", "std::bad_exception"},
    {"bad_alloc", "St9bad_alloc", "exception", "exception", "std::bad_alloc"},
    {"bad_array_new_length", "St20bad_array_new_length", "exception", "bad_alloc",
     "std::bad_array_new_length"},
    {"bad_cast", "St8bad_cast", "exception", "exception", "std::bad_cast"},
    {"bad_typeid", "St10bad_typeid", "exception", "exception", "std::bad_typeid"},
    {"bad_function_call", "St17bad_function_call", "exception", "exception", "bad_function_call"},
    {"bad_weak_ptr", "St12bad_weak_ptr", "exception", "exception", "bad_weak_ptr"},
    {"logic_error", "St11logic_error", "error", "exception"},
    {"domain_error", "St12domain_error", "error", "logic_error"},
    {"invalid_argument", "St16invalid_argument", "error", "logic_error"},
    {"length_error", "St12length_error", "error", "logic_error"},
    {"out_of_range", "St12out_of_range", "error", "logic_error"},
    {"runtime_error", "St13runtime_error", "error", "exception"},
    {"range_error", "St11range_error", "error", "runtime_error"},
    {"overflow_error", "St14overflow_error", "error", "runtime_error"},
    {"underflow_error", "St15underflow_error", "error", "runtime_error"},
    {"regex_error", "St11regex_error", "error", "runtime_error"},
    {"system_error", "St12system_error", "error", "runtime_error"},
    {"ios_base::failure", "NSt8ios_base7failureB5cxx11E", "error", "system_error"},
    {"nested_exception", "St16nested_exception", "nested"},
    {"error_category", "NSt3_V214error_categoryE", "category"},
    {"locale::facet", "NSt6locale5facetE", "facet"},
    {"ctype", "St5ctypeIcE", "facet", "locale::facet"},
    {"collate", "NSt7__cxx117collateIcEE", "collation", "locale::facet"},
    {"ios_base", "St8ios_base", "ios"},
    {"ios", "St9basic_ios" TRAITS, "ios", "ios_base"},
    {"streambuf", "St15basic_streambuf" TRAITS, "streambuf"},
    {"stringbuf", OF_STRINGS("15basic_stringbuf"), "streambuf", "streambuf", NULL, 0,
     BUFFER_STRING},
    {"filebuf", "St13basic_filebuf" TRAITS, "streambuf", "streambuf", NULL, 0, BUFFER_FILE},
    {"istream", "Si", "stream", "ios", NULL, MODE_IN},
    {"ostream", "So", "stream", "ios", NULL, MODE_OUT},
    {"iostream", "Sd", "stream", "istream", NULL, BOTH},
    {"istringstream", OF_STRINGS("19basic_istringstream"), "stream", "istream", NULL, MODE_IN,
     BUFFER_STRING},
    {"ostringstream", OF_STRINGS("19basic_ostringstream"), "stream", "ostream", NULL, MODE_OUT,
     BUFFER_STRING},
    {"stringstream", OF_STRINGS("18basic_stringstream"), "stream", "iostream", NULL, BOTH,
     BUFFER_STRING},
    {"ifstream", "St14basic_ifstream" TRAITS, "stream", "istream", NULL, MODE_IN, BUFFER_FILE},
    {"ofstream", "St14basic_ofstream" TRAITS, "stream", "ostream", NULL, MODE_OUT, BUFFER_FILE},
    {"fstream", "St13basic_fstream" TRAITS, "stream", "iostream", NULL, BOTH, BUFFER_FILE},
};

/* What follows the two destructors in a family's vtables. "-" is a function that has no row. */
static const struct {
    const char *family, *functions;
} virtuals[] = {
    {"exception", "what"},
    {"error", "what"},
    {"category", "name - message default_error_condition equivalent matches"},
    {"facet", "upper all_upper lower all_lower do_widen - do_narrow -"},
    {"collation", "- do_transform -"},
    {"streambuf", "imbue setbuf seekoff seekpos sync showmanyc xsgetn underflow uflow pbackfail "
                  "xsputn overflow"},
};

enum { VTABLE_SIZE = 16 * 8, TYPE_INFO_SIZE = 7 * 8 };
/* A stream's vtables lie one after another. Each has the offsets of its ios and of its top, the
 * type info and two destructors. */
enum { STREAM_VTABLE_SIZE = 5 * 8, STREAM_VTABLE_HEAD = 3 * 8, VTABLE_HEAD = 2 * 8 };

const CxxClass *cxx_class(Text name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (text_is(name, classes[i].name))
            return &classes[i];
    return NULL;
}

bool cxx_is_family(Text name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (text_is(name, classes[i].family))
            return true;
    return false;
}

static VmAddress class_symbol(Vm *vm, const char *prefix, const CxxClass *class) {
    assert(class);
    char name[128];
    snprintf(name, sizeof name, "%s%s", prefix, class->mangled);
    return host_symbol_address(vm, name);
}

VmAddress cxx_type_info(Vm *vm, const char *class_name) {
    return class_symbol(vm, "_ZTI", cxx_class(text_of(class_name)));
}

VmAddress cxx_vtable(Vm *vm, const char *class_name) {
    return class_symbol(vm, "_ZTV", cxx_class(text_of(class_name))) + VTABLE_HEAD;
}

VmAddress cxx_vtable_table(Vm *vm, const CxxClass *stream) {
    return class_symbol(vm, "_ZTT", stream);
}

const char *cxx_table_roles(const CxxClass *stream) {
    if (stream->directions == BOTH)
        return stream->buffer ? "pppioiioio" : "ppioiio";
    return stream->buffer ? "ppii" : "pi";
}

uint64_t stream_buffer_offset(const CxxClass *stream) {
    enum { ISTREAM_SIZE = 16, OSTREAM_SIZE = 8 }; /* without the ios, which comes last */
    uint64_t offset = 0;
    if (stream->directions & MODE_IN)
        offset += ISTREAM_SIZE;
    if (stream->directions & MODE_OUT)
        offset += OSTREAM_SIZE;
    return offset;
}

static uint64_t stream_ios_offset(Vm *vm, const CxxClass *stream) {
    const uint64_t sizes[] = {
        [BUFFER_STRING] = 104, [BUFFER_FILE] = host_is_aarch64(vm) ? 248 : 240};
    return stream_buffer_offset(stream) + sizes[stream->buffer];
}

/* The symbol is spelt as if demangled. For a destructor, member is "~D1E" or "~D0E", since names.c
 * tells which one is meant by that mark, as in a mangled name. */
static VmAddress member_address(Vm *vm, const CxxClass *class, Text member) {
    if (text_is(member, "-"))
        return 0;
    char name[128];
    snprintf(name, sizeof name, "%s::%.*s()", class->name, TEXT_FORMAT(member));
    return host_symbol_address(vm, name);
}

/* Writes the offset to the top, the type info and the destructors. Returns the address after them.
 */
static VmAddress put_vtable_start(Vm *vm, const CxxClass *class, VmAddress at, uint64_t offset) {
    const uint64_t words[] = {-offset, class_symbol(vm, "_ZTI", class),
                              member_address(vm, class, TEXT("~D1E")),
                              member_address(vm, class, TEXT("~D0E"))};
    memory_write(vm, at, words, sizeof words);
    return at + sizeof words;
}

static VmAddress put_stream_vtable(Vm *vm, const CxxClass *stream, VmAddress at,
                                   uint64_t first_word, uint64_t offset) {
    store_word(vm, at, first_word);
    return put_vtable_start(vm, stream, at + 8, offset);
}

static void fill_stream_vtables(Vm *vm, const CxxClass *stream, VmAddress at) {
    const uint64_t ios = stream_ios_offset(vm, stream);
    at = put_stream_vtable(vm, stream, at, ios, 0);
    if (stream->directions == BOTH)
        at = put_stream_vtable(vm, stream, at, ios - OSTREAM_IN_IOSTREAM, OSTREAM_IN_IOSTREAM);
    /* The ios's own vtable begins with the way back to the whole object. */
    put_stream_vtable(vm, stream, at, -ios, ios);
}

static Text virtuals_of(const CxxClass *class) {
    for (size_t i = 0; i < COUNT_OF(virtuals); i++)
        if (strcmp(virtuals[i].family, class->family) == 0)
            return text_of(virtuals[i].functions);
    return TEXT("");
}

static uint64_t fill_vtable(Call *call) {
    const CxxClass *class = call->signature->owner;
    if (class->directions) {
        fill_stream_vtables(call->vm, class, call->words[0]);
        return 0;
    }
    VmAddress at = put_vtable_start(call->vm, class, call->words[0], 0);
    Text rest = virtuals_of(class);
    for (Text member; text_split(&rest, ' ', &member); at += 8)
        store_word(call->vm, at, member_address(call->vm, class, member));
    return 0;
}

/* A base under construction only needs to find its ios, so the whole object's vtables serve. */
static uint64_t fill_vtable_table(Call *call) {
    const CxxClass *stream = call->signature->owner;
    const VmAddress first = class_symbol(call->vm, "_ZTV", stream) + STREAM_VTABLE_HEAD;
    const char *roles = cxx_table_roles(stream);
    const char *order = stream->directions == BOTH ? "poi" : "pi";
    for (size_t i = 0; roles[i]; i++)
        store_word(call->vm, call->words[0] + 8 * i,
                   first + STREAM_VTABLE_SIZE * (uint64_t)(strchr(order, roles[i]) - order));
    return 0;
}

static void put_type_info_start(Vm *vm, VmAddress at, const char *kind, Text mangled) {
    store_word(vm, at, host_symbol_address(vm, kind) + VTABLE_HEAD);
    store_word(vm, at + TYPE_INFO_NAME, memory_copy_string(vm, mangled));
}

static void put_base(Vm *vm, VmAddress entry, const char *class_name, uint64_t flags) {
    store_word(vm, entry, cxx_type_info(vm, class_name));
    store_word(vm, entry + 8, flags);
}

/* Always in the form for any number of bases. */
static uint64_t fill_type_info(Call *call) {
    Vm *vm = call->vm;
    const CxxClass *class = call->signature->owner;
    const VmAddress at = call->words[0];
    put_type_info_start(vm, at, "_ZTVN10__cxxabiv121__vmi_class_type_infoE",
                        text_of(class->mangled));
    if (!class->base)
        return 0;
    const bool is_iostream = strcmp(class->name, "iostream") == 0;
    memory_store(vm, at + TYPE_INFO_BASE_COUNT, 4, is_iostream ? 2 : 1);
    uint64_t flags = BASE_PUBLIC;
    /* The offset of a virtual base says where in the vtable its real offset is. */
    if (strcmp(class->base, "ios") == 0)
        flags |= -(uint64_t)STREAM_VTABLE_HEAD << BASE_OFFSET_SHIFT | BASE_VIRTUAL;
    put_base(vm, at + TYPE_INFO_BASES, class->base, flags);
    if (is_iostream)
        put_base(vm, at + TYPE_INFO_BASES + BASE_ENTRY_SIZE, "ostream",
                 OSTREAM_IN_IOSTREAM << BASE_OFFSET_SHIFT | BASE_PUBLIC);
    return 0;
}

/* A fundamental type, a pointer to one ("Pi") or a pointer to a const one ("PKc"). */
static uint64_t fill_fundamental(Call *call) {
    Vm *vm = call->vm;
    const VmAddress at = call->words[0];
    const Text mangled = text_of(call->symbol + strlen("_ZTI"));
    Text target = mangled;
    const bool is_pointer = text_skip(&target, "P");
    put_type_info_start(vm, at,
                        is_pointer ? "_ZTVN10__cxxabiv119__pointer_type_infoE"
                                   : "_ZTVN10__cxxabiv123__fundamental_type_infoE",
                        mangled);
    if (!is_pointer)
        return 0;
    char name[16];
    const bool is_const = text_skip(&target, "K");
    memory_store(vm, at + TYPE_INFO_QUALIFIERS, 4, is_const);
    snprintf(name, sizeof name, "_ZTI%s", target.bytes);
    store_word(vm, at + TYPE_INFO_POINTEE, host_symbol_address(vm, name));
    return 0;
}

static bool is_fundamental(Text mangled) {
    if (text_skip(&mangled, "P"))
        text_skip(&mangled, "K");
    text_skip(&mangled, "D");
    return mangled.length == 1 && byte_is_letter(mangled.bytes[0]);
}

static const CxxClass *class_by_mangled_name(Text mangled) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (text_is(mangled, classes[i].mangled))
            return &classes[i];
    return NULL;
}

bool cxx_class_variable(Text symbol, LibraryRow *row, CxxSignature *signature) {
    const Text prefix = text_slice(symbol, 0, 4), mangled = text_from(symbol, 4);
    const CxxClass *class = class_by_mangled_name(mangled);
    signature->owner = class;
    if (text_is(prefix, "_ZTI") && class)
        *row = (LibraryRow){"", fill_type_info, .size = TYPE_INFO_SIZE};
    else if (text_is(prefix, "_ZTI") && is_fundamental(mangled))
        *row = (LibraryRow){"", fill_fundamental, .size = TYPE_INFO_SIZE};
    else if (text_is(prefix, "_ZTV") && class)
        *row = (LibraryRow){"", fill_vtable, .size = VTABLE_SIZE};
    else if (text_is(prefix, "_ZTT") && class && class->directions)
        *row = (LibraryRow){"", fill_vtable_table, .size = 8 * strlen(cxx_table_roles(class))};
    /* The vtables of type info stay empty: types.c looks only at their symbols. */
    else if (text_starts_with(symbol, "_ZTVN10__cxxabiv1"))
        *row = (LibraryRow){"", .size = VTABLE_SIZE};
    else
        return false;
    return true;
}
