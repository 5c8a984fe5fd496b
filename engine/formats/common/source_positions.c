/* source_positions.c: the functions, formats and strings that are known to hold a source position.
 */
#include "engine/formats/common/source_positions.h"

#include <assert.h>

#include "engine/formats/common/fields.h"

/* One letter per argument: 'l' for a line, 'n' for a file's or function's name, '-' for any other.
 * The names are for word_in, and lack their leading underscores, of which Mach-O has one more. */
static const struct {
    const char *names, *arguments;
} known[] = {
    {"assert_fail assert_perror_fail assertfail", "-nln"},
    {"wassert", "-nl"},
    {"assert_rtn", "nnl"},
    {"assert_func assert2 ZSt21__glibcxx_assert_failPKciS0_S0_", "nln"},
    {"ZN6google10LogMessageC* ZN6google15LogMessageFatalC* ZN14QMessageLoggerC* "
     "ZN4llvm25llvm_unreachable_internal* Z9qt_assertPKcS0_i",
     "-nl"},
    {"ZN7testing8internal12AssertHelperC*", "--nl"},
    {"g_assertion_message* g_warn_message", "-nln"},
    {"CRYPTO_malloc CRYPTO_zalloc CRYPTO_free OPENSSL_die", "-nl"},
    {"ERR_set_debug", "nln"},
};

/* Without its underscores, the name of a C library's function is free for any program to use. */
static bool is_reserved(Text name) {
    return text_starts_with(name, "__") || text_is(name, "_wassert");
}

static PositionArguments read_letters(const char *letters) {
    PositionArguments found = {0};
    for (unsigned i = 0; letters[i]; i++) {
        if (letters[i] == 'l')
            found.lines |= 1u << i;
        else if (letters[i] == 'n')
            found.names |= 1u << i;
    }
    return found;
}

PositionArguments position_arguments_of_library(Text callee) {
    const bool reserved = is_reserved(callee);
    while (text_skip(&callee, "_"))
        continue;
    if (!reserved && word_in(callee, "assert* wassert"))
        return (PositionArguments){0};
    for (size_t row = 0; row < COUNT_OF(known); row++)
        if (word_in(callee, known[row].names))
            return read_letters(known[row].arguments);
    return (PositionArguments){0};
}

/* Whether a number that a format prints after this text is a line. */
static bool introduces_line(Text before) {
    if (text_ends_with(before, "%s:") || text_ends_with(before, "%s("))
        return true;
    while (before.length && strchr(" :=", before.bytes[before.length - 1]))
        before.length--;
    if (before.length < strlen("line"))
        return false;
    const size_t start = before.length - strlen("line");
    if (start && byte_is_letter(before.bytes[start - 1]))
        return false; /* as in "deadline" */
    return text_is_ignoring_case(text_from(before, start), "line");
}

/* `argument` is the first after the format. Stops at a float or a "*", after which the registers
 * of assembly no longer match the arguments one for one. */
static uint32_t lines_of_format(Text format, uint32_t argument, uint32_t count) {
    uint32_t lines = 0;
    for (size_t at = 0; at + 1 < format.length && argument < count; at++) {
        if (format.bytes[at] != '%')
            continue;
        const Text before = text_slice(format, 0, at);
        at++;
        if (format.bytes[at] == '%')
            continue;
        while (at + 1 < format.length && strchr("0123456789.-+ #lhz", format.bytes[at]))
            at++;
        if (!strchr("diusxXpc", format.bytes[at]))
            break;
        if (strchr("diu", format.bytes[at]) && introduces_line(before))
            lines |= 1u << argument;
        argument++;
    }
    return lines;
}

uint32_t position_lines_printed(const CallStrings *call) {
    for (uint32_t i = 0; i < call->count; i++)
        if (text_contains(call->strings[i], "%"))
            return lines_of_format(call->strings[i], i + 1, call->count);
    return 0;
}

static bool reports_failures(Text callee) {
    static const char *const words[] = {"assert", "Assert", "ASSERT", "panic", "Panic"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_contains(callee, words[i]))
            return true;
    return false;
}

PositionArguments position_arguments_of_call(const CallStrings *call) {
    const uint32_t file = call->files;
    /* Of two paths, either may be data, as in assert_size("a.c", 3, __FILE__, __LINE__). */
    if (__builtin_popcount(file) != 1)
        return (PositionArguments){0};
    /* A format may print other numbers as lines too; the one that counts is beside the file. */
    uint32_t lines = position_lines_printed(call) & (file >> 1 | file << 1 | file << 2);
    /* __FILE__, __LINE__, __func__: between the two names there is no room for another number. */
    const bool function_follows = call->own_functions & file << 2;
    const bool goes_by_name = !call->has_debug_line && reports_failures(call->callee);
    if (!lines && (goes_by_name || function_follows))
        lines = (file & call->own_files) << 1;
    if (!lines)
        return (PositionArguments){0};
    return (PositionArguments){.lines = lines, .names = file};
}

/* Whether compilers give this name to the string of __func__ or __PRETTY_FUNCTION__. */
static bool is_function_name_constant(Text symbol) {
    return text_contains(symbol, "__func__") || text_contains(symbol, "_FUNCTION__");
}

void call_strings_set(CallStrings *call, uint32_t argument, Text string, Text symbol) {
    assert(argument < POSITION_ARGUMENT_LIMIT);
    call->strings[argument] = string;
    if (is_source_path(string))
        call->files |= 1u << argument;
    if (is_function_name_constant(symbol))
        call->own_functions |= 1u << argument;
}

bool is_source_path(Text path) {
    static const char extensions[] = ".rs .rs\\000 .c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .hip "
                                     ".cl .m .mm .inc .inl .ipp .tcc";
    if (!word_in(text_from(path, text_find_last(path, '.')), extensions))
        return false;
    return !text_contains(path, "%"); /* else it is a format */
}

static Text file_name(Text path) {
    path = text_from(path, text_find_last(path, '/') + 1);
    return text_from(path, text_find_last(path, '\\') + 1);
}

bool same_file_name(Text path, Text other) {
    return path.length && text_equal(file_name(path), file_name(other));
}

bool is_openmp_position(Text string) {
    if (!text_starts_with(string, ";") || !text_ends_with(string, ";;"))
        return false;
    string.length -= strlen(";;");
    for (int numbers = 0; numbers < 2; numbers++) {
        const Text rest = without_final_digits(string);
        if (rest.length == string.length || !text_ends_with(rest, ";"))
            return false;
        string = text_slice(rest, 0, rest.length - 1);
    }
    return true;
}

bool is_function_named_by_position(Text function) {
    if (text_contains(function, "(lambda at "))
        return true;
    return text_contains(function, "(unnamed ") && text_contains(function, " at ");
}

bool may_end_macro_call(uint32_t first_line, uint64_t number) {
    enum { LONGEST_MACRO_CALL = 16 }; /* in lines */
    return number > first_line && number - first_line < LONGEST_MACRO_CALL;
}
