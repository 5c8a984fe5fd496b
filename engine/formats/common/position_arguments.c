/* position_arguments.c: the functions and formats that are known to take a source position. */
#include "engine/formats/common/position_arguments.h"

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

PositionArguments reporter_known_arguments(Text callee) {
    PositionArguments found = {0};
    const bool reserved = text_starts_with(callee, "__") || text_is(callee, "_wassert");
    while (text_skip(&callee, "_"))
        continue;
    /* Without its underscores, the name of a C library's function is free for any program. */
    if (!reserved && word_in(callee, "assert* wassert"))
        return found;
    for (size_t row = 0; row < COUNT_OF(known); row++) {
        if (!word_in(callee, known[row].names))
            continue;
        for (unsigned i = 0; known[row].arguments[i]; i++) {
            found.lines |= (uint32_t)(known[row].arguments[i] == 'l') << i;
            found.names |= (uint32_t)(known[row].arguments[i] == 'n') << i;
        }
        break;
    }
    return found;
}

static bool introduces_line(Text before) {
    if (text_ends_with(before, "%s:") || text_ends_with(before, "%s("))
        return true;
    while (before.length && strchr(" :=", before.bytes[before.length - 1]))
        before.length--;
    if (before.length < strlen("line"))
        return false;
    const size_t start = before.length - strlen("line");
    return text_is_ignoring_case(text_from(before, start), "line") &&
           (!start || !byte_is_letter(before.bytes[start - 1]));
}

/* Stops at a float or a "*", after which registers and arguments no longer count alike. */
static uint32_t lines_of_format(Text format, uint32_t argument, uint32_t count) {
    uint32_t lines = 0;
    for (size_t at = 0; at + 1 < format.length && argument < count; at++) {
        if (format.bytes[at] != '%' || format.bytes[++at] == '%')
            continue;
        const Text before = text_slice(format, 0, at - 1);
        while (at + 1 < format.length && strchr("0123456789.-+ #lhz", format.bytes[at]))
            at++;
        if (!strchr("diusxXpc", format.bytes[at]))
            break;
        lines |= (uint32_t)(strchr("diu", format.bytes[at]) && introduces_line(before)) << argument;
        argument++;
    }
    return lines;
}

uint32_t reporter_printed_lines(const CallStrings *call) {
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

PositionArguments reporter_arguments(const CallStrings *call) {
    uint32_t files = 0;
    for (uint32_t i = 0; i < call->count; i++)
        files |= (uint32_t)is_source_path(call->strings[i]) << i;
    /* Of two paths, either may be data, as in assert_size("a.c", 3, __FILE__, __LINE__). */
    if (!files || files & (files - 1))
        return (PositionArguments){0};
    /* A format may print other numbers as lines too; the one that counts is beside the file. */
    uint32_t lines = reporter_printed_lines(call) & (files >> 1 | files << 1 | files << 2);
    /* __FILE__, __LINE__, __func__: between the two names there is no room for another number. */
    if (!lines && (reports_failures(call->callee) || call->own_functions & files << 2))
        lines = (files & call->own_files) << 1;
    return (PositionArguments){lines, lines ? files : 0};
}

bool is_function_name_constant(Text symbol) {
    return text_contains(symbol, "__func__") || text_contains(symbol, "_FUNCTION__");
}

bool is_source_path(Text path) {
    return word_in(text_from(path, text_find_last(path, '.')),
                   ".rs .rs\\000 .c .h .cc .cpp .cxx .hh .hpp .hxx .cu .cuh .hip .cl .m .mm .inc "
                   ".inl .ipp .tcc") &&
           !text_contains(path, "%");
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
