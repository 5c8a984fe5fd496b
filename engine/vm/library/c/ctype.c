/* ctype.c: character classes and the locale, which is always "C". */
#include <limits.h>

#include "engine/vm/library/library.h"

/* The bits of glibc's table on a little-endian machine, which its macros compile into the guest. */
enum {
    IS_UPPER = 0x100,
    IS_LOWER = 0x200,
    IS_ALPHA = 0x400,
    IS_DIGIT = 0x800,
    IS_XDIGIT = 0x1000,
    IS_SPACE = 0x2000,
    IS_PRINT = 0x4000,
    IS_GRAPH = 0x8000,
    IS_BLANK = 0x1,
    IS_CNTRL = 0x2,
    IS_PUNCT = 0x4,
    IS_ALNUM = 0x8,
};

/* A table covers -128 to 255, and the pointer to its entry for 0 comes before it. */
enum { NEGATIVE = 128, ENTRIES = 384, TABLE_SIZE = 8 + 4 * ENTRIES };
enum { CLASSES, TO_UPPER, TO_LOWER };
enum { LCONV_STRINGS = 10, LCONV_SIZE = 96 };

static int classes_of(int code) {
    if (code < 0 || code > 127)
        return 0;
    const char byte = (char)code;
    const bool letter = byte_is_letter(byte), digit = byte_is_digit(byte);
    const bool graph = code > ' ' && code < 127;
    return (letter ? IS_ALPHA | (code & 32 ? IS_LOWER : IS_UPPER) : 0) | (digit ? IS_DIGIT : 0) |
           (letter || digit ? IS_ALNUM
            : graph         ? IS_PUNCT
                            : 0) |
           (graph ? IS_GRAPH : 0) | (graph || code == ' ' ? IS_PRINT : IS_CNTRL) |
           (byte_is_space(byte) ? IS_SPACE : 0) | (byte_hex_value(byte) >= 0 ? IS_XDIGIT : 0) |
           (code == ' ' || code == '\t' ? IS_BLANK : 0);
}

static int converted(int code, int table) {
    if (classes_of(code) & (table == TO_UPPER ? IS_LOWER : IS_UPPER))
        return code ^ 32;
    return code < -1 && code >= -NEGATIVE ? code + 256 : code;
}

static uint64_t c_classify(Call *call) {
    return (uint64_t)(classes_of((int32_t)call->words[0]) & call->row->variant);
}

static uint64_t c_convert(Call *call) {
    return (uint64_t)converted((int32_t)call->words[0], call->row->variant);
}

static uint64_t c_isascii(Call *call) { return (uint32_t)call->words[0] < 128; }

static uint64_t fill_table(Call *call) {
    const int table = call->row->variant;
    const uint64_t size = table == CLASSES ? 2 : 4;
    const VmAddress first = call->words[0] + 8;
    for (int i = 0; i < ENTRIES; i++) {
        const int code = i - NEGATIVE;
        memory_store(call->vm, first + size * i, size,
                     (uint64_t)(table == CLASSES ? classes_of(code) : converted(code, table)));
    }
    store_word(call->vm, call->words[0], first + size * NEGATIVE);
    return 0;
}

static uint64_t c_table_location(Call *call) {
    static const char *const names[] = {"libc classes", "libc upper", "libc lower"};
    return host_symbol_address(call->vm, names[call->row->variant]);
}

static uint64_t fill_conventions(Call *call) {
    const VmAddress start = call->words[0], point = memory_copy_string(call->vm, TEXT("."));
    for (uint64_t i = 0; i < LCONV_STRINGS; i++)
        store_word(call->vm, start + 8 * i, i ? point + 1 : point);
    for (uint64_t at = 8 * (uint64_t)LCONV_STRINGS; at < LCONV_SIZE; at++)
        memory_store(call->vm, start + at, 1, host_is_aarch64(call->vm) ? UCHAR_MAX : SCHAR_MAX);
    return 0;
}

static uint64_t c_localeconv(Call *call) { return host_symbol_address(call->vm, "libc lconv"); }

static uint64_t c_setlocale(Call *call) {
    const Text name = call->words[1] ? guest_string(call->vm, call->words[1]) : TEXT("");
    const bool known = !name.length || text_is(name, "C") || text_is(name, "POSIX");
    return known ? memory_copy_string(call->vm, TEXT("C")) : 0;
}

const LibraryRow ctype_rows[] = {
    {"isupper", c_classify, IS_UPPER},
    {"islower", c_classify, IS_LOWER},
    {"isalpha", c_classify, IS_ALPHA},
    {"isdigit", c_classify, IS_DIGIT},
    {"isxdigit", c_classify, IS_XDIGIT},
    {"isspace", c_classify, IS_SPACE},
    {"isprint", c_classify, IS_PRINT},
    {"isgraph", c_classify, IS_GRAPH},
    {"isblank", c_classify, IS_BLANK},
    {"iscntrl", c_classify, IS_CNTRL},
    {"ispunct", c_classify, IS_PUNCT},
    {"isalnum", c_classify, IS_ALNUM},
    {"isascii", c_isascii},
    {"toupper", c_convert, TO_UPPER},
    {"tolower", c_convert, TO_LOWER},
    {"__ctype_b_loc", c_table_location, CLASSES},
    {"__ctype_toupper_loc", c_table_location, TO_UPPER},
    {"__ctype_tolower_loc", c_table_location, TO_LOWER},
    {"libc classes", fill_table, CLASSES, TABLE_SIZE},
    {"libc upper", fill_table, TO_UPPER, TABLE_SIZE},
    {"libc lower", fill_table, TO_LOWER, TABLE_SIZE},
    {"__ctype_get_mb_cur_max", return_variant, 1},
    {"localeconv", c_localeconv},
    {"libc lconv", fill_conventions, .size = LCONV_SIZE},
    {"newlocale|duplocale|uselocale", return_variant, 1},
    {"freelocale", return_variant},
    {"setlocale", c_setlocale},
    {0},
};
