/* names.c: from a mangled name to a row of the C++ run time, by the rules in cxx.h. */
#include "engine/listing/names.h"
#include "engine/vm/library/cxx/cxx.h"

static const LibraryRow *const tables[] = {
    cxx_runtime_rows,   cxx_type_rows,   cxx_exception_rows, cxx_error_rows,  cxx_string_rows,
    cxx_container_rows, cxx_ios_rows,    cxx_streambuf_rows, cxx_buffer_rows, cxx_ostream_rows,
    cxx_istream_rows,   cxx_locale_rows, cxx_charconv_rows};

enum { PARAMETER_LIMIT = 6 };

/* The letters of a shape. Any other type is '?'. */
static const struct {
    const char *type;
    char letter;
} letters[] = {
    {"string", 'S'},
    {"string&&", 'R'},
    {"char*", 'P'},
    {"unsigned char*", 'P'},
    {"signed char*", 'P'},
    {"char", 'c'},
    {"unsigned char", 'c'},
    {"signed char", 'c'},
    {"__normal_iterator", 'I'},
    {"initializer_list", 'V'},
    {"string_view", 'V'},
    {"string::__sv_wrapper", 'V'},
    {"bool", 'b'},
    {"short", 'h'},
    {"unsigned short", 'H'},
    {"int", 'i'},
    {"unsigned int", 'u'},
    {"long", 'l'},
    {"long long", 'l'},
    {"unsigned long", 'n'},
    {"unsigned long long", 'n'},
    {"float", 'f'},
    {"double", 'd'},
    {"long double", 'e'},
    {"void*", 'v'},
    {"_Ios_Openmode", 'M'},
    {"streambuf*", 'B'},
};

char cxx_last_parameter(const Call *call) {
    const char *shape = call->signature->shape;
    return *shape ? shape[strlen(shape) - 1] : '?';
}

unsigned cxx_integer_size(char letter) {
    switch (letter) {
    case 'b': return 1;
    case 'h':
    case 'H': return 2;
    case 'i':
    case 'u': return 4;
    default: return 8;
    }
}

static const LibraryRow *find_row(Text name) {
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const LibraryRow *row = rows_find(tables[i], name);
        if (row)
            return row;
    }
    return NULL;
}

/* rest starts with "<". */
static void skip_template_arguments(Text *rest) {
    size_t at = 1;
    for (int depth = 1; depth > 0 && at < rest->length; at++) {
        if (rest->bytes[at] == '<')
            depth++;
        else if (rest->bytes[at] == '>')
            depth--;
    }
    *rest = text_from(*rest, at);
}

static bool skip_any(Text *rest, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (text_skip(rest, *prefixes))
            return true;
    return false;
}

/* Demangled text as the rows spell it. */
static Text simplify(Arena *arena, Text rest) {
    static const char *const noise[] = {
        "std::", "__cxx11::", "__gnu_cxx::", "_V2::", "[abi:cxx11]", " const", "basic_", NULL};
    static const char *const shifts[] = {"operator<<", "operator>>", NULL};
    SCOPED(buffer_release) Buffer out = {0};
    while (rest.length) {
        const Text before = rest;
        if (skip_any(&rest, shifts)) { /* their brackets open no template arguments */
            buffer_add(&out, before.bytes, before.length - rest.length);
            text_skip(&rest, " ");
        } else if (rest.bytes[0] == '<') {
            skip_template_arguments(&rest);
        } else if (!skip_any(&rest, noise)) {
            buffer_add_byte(&out, rest.bytes[0]);
            rest = text_from(rest, 1);
        }
    }
    return buffer_finish(&out, arena);
}

/* A reference to a type has that type's letter. */
static char letter_of(Text type) {
    if (text_ends_with(type, "&") && !text_ends_with(type, "&&"))
        type.length--;
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (text_is(type, letters[i].type))
            return letters[i].letter;
    return '?';
}

/* Allocators come last and hold nothing, so they get no letter. */
static const char *shape_of(Arena *arena, Text parameters) {
    SCOPED(buffer_release) Buffer shape = {0};
    Text type;
    while (text_split(&parameters, ',', &type)) {
        type = text_trim(type);
        if (!text_starts_with(type, "allocator"))
            buffer_add_byte(&shape, letter_of(type));
    }
    return buffer_finish(&shape, arena).bytes;
}

static char structor_of(Text symbol) {
    static const char *const marks[] = {"C1E", "C2E", "D0E", "D1E", "D2E"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(symbol, marks[i]))
            return marks[i][1];
    return 0;
}

/* Wide strings, and strings of the ABI before C++11, have other layouts under the same names. */
static bool is_supported(Text symbol, Text demangled) {
    static const char *const starts[] = {"_ZSt", "_ZNS", "_ZNKS", "_ZNKRS", "_ZNOS", NULL};
    static const char *const others[] = {"wchar_t", "char16_t",           "char32_t", "std::string",
                                         "pmr::",   "std::basic_string<", "std::__1"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_contains(demangled, others[i]))
            return false;
    return skip_any(&symbol, starts) || text_contains(symbol, "::");
}

static const LibraryRow *find_member(Arena *arena, Text scope, Text member, Text parameters) {
    const Text whole =
        arena_format(arena, "%.*s%s%.*s(%.*s)", TEXT_FORMAT(scope), scope.length ? "::" : "",
                     TEXT_FORMAT(member), TEXT_FORMAT(parameters));
    const LibraryRow *row = find_row(whole);
    if (row)
        return row;
    return find_row(text_slice(whole, 0, text_find(whole, "(")));
}

/* A constructor is called "new" in its family's rows, and a destructor "delete". */
static const LibraryRow *find_in_family(Arena *arena, const CxxClass *owner, Text member,
                                        Text parameters, char structor) {
    if (structor)
        member = text_starts_with(member, "~") ? TEXT("delete") : TEXT("new");
    return find_member(arena, text_of(owner->family), member, parameters);
}

/* A simplified name in its parts: "string", "append" and "char*, unsigned long". */
typedef struct {
    Text scope, member, parameters;
} NameParts;

static NameParts split_name(Text simple) {
    NameParts parts = {.scope = TEXT(""), .parameters = TEXT("")};
    const size_t open = text_find(simple, "(");
    if (open != TEXT_NOT_FOUND)
        parts.parameters = text_slice(simple, open + 1, text_find_last(simple, ')'));
    Text name = text_slice(simple, 0, open);
    /* An instance of a template has its result's type and a space before its name. The space in
     * "operator bool" is no such one. */
    const size_t space = text_find_last(text_slice(name, 0, text_find(name, "operator")), ' ');
    if (space != TEXT_NOT_FOUND)
        name = text_from(name, space + 1);
    parts.member = name;
    const size_t colon = text_find_last(name, ':');
    if (colon != TEXT_NOT_FOUND) {
        parts.scope = text_slice(name, 0, colon - 1);
        parts.member = text_from(name, colon + 1);
    }
    return parts;
}

static const LibraryRow *find_function(Arena *arena, Text symbol, CxxSignature *signature) {
    const Text demangled = name_display(arena, symbol);
    if (!is_supported(symbol, demangled))
        return NULL;
    const NameParts name = split_name(simplify(arena, demangled));
    const CxxClass *owner = cxx_class(name.scope);
    *signature = (CxxSignature){
        .owner = owner, .shape = shape_of(arena, name.parameters), .structor = structor_of(symbol)};
    if (strlen(signature->shape) > PARAMETER_LIMIT)
        return NULL;
    /* A class of the program that is named like a family must not get that family's rows. */
    if (!owner && cxx_is_family(name.scope))
        return NULL;
    const LibraryRow *row = find_member(arena, name.scope, name.member, name.parameters);
    if (row || !owner)
        return row;
    return find_in_family(arena, owner, name.member, name.parameters, signature->structor);
}

bool cxx_find(Arena *arena, Text symbol, LibraryRow *row, CxxSignature *signature) {
    *signature = (CxxSignature){.shape = ""};
    if (cxx_class_variable(symbol, row, signature))
        return true;
    /* Some rows give the raw symbol, such as "_Znwm" or "__cxa_throw". */
    const LibraryRow *found = NULL;
    if (text_starts_with(symbol, "_"))
        found = find_row(symbol);
    if (!found)
        found = find_function(arena, symbol, signature);
    if (!found)
        return false;
    *row = *found;
    return true;
}
