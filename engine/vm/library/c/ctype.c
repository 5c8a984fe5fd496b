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
    const int visible = IS_GRAPH | IS_PRINT;
    int classes;
    if (byte_is_letter(byte))
        classes = visible | IS_ALNUM | IS_ALPHA | (byte >= 'a' ? IS_LOWER : IS_UPPER);
    else if (byte_is_digit(byte))
        classes = visible | IS_ALNUM | IS_DIGIT;
    else if (byte == ' ')
        classes = IS_PRINT | IS_BLANK;
    else if (byte == '\t')
        classes = IS_CNTRL | IS_BLANK;
    else if (byte < ' ' || byte == 127)
        classes = IS_CNTRL;
    else
        classes = visible | IS_PUNCT;
    if (byte_is_space(byte))
        classes |= IS_SPACE;
    if (byte_hex_value(byte) >= 0)
        classes |= IS_XDIGIT;
    return classes;
}

static int converted(int code, int table) {
    if (classes_of(code) & (table == TO_UPPER ? IS_LOWER : IS_UPPER))
        return code ^ 32;
    /* As in glibc, a negative char other than EOF becomes the same byte without a sign. */
    if (code < -1 && code >= -NEGATIVE)
        return code + 256;
    return code;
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
        const int entry = table == CLASSES ? classes_of(code) : converted(code, table);
        memory_store(call->vm, first + size * i, size, (uint64_t)entry);
    }
    store_word(call->vm, call->words[0], first + size * NEGATIVE);
    return 0;
}

static uint64_t c_table_location(Call *call) {
    static const char *const names[] = {"libc classes", "libc upper", "libc lower"};
    return host_symbol_address(call->vm, names[call->row->variant]);
}

/* In the "C" locale's struct lconv the first string is ".", the others are empty, and all the
 * chars that follow them are CHAR_MAX. */
static uint64_t fill_conventions(Call *call) {
    Vm *vm = call->vm;
    const VmAddress start = call->words[0];
    const VmAddress point = memory_copy_string(vm, TEXT(".")), empty = point + 1;
    store_word(vm, start, point);
    for (uint64_t i = 1; i < LCONV_STRINGS; i++)
        store_word(vm, start + 8 * i, empty);
    const uint64_t char_max = host_is_aarch64(vm) ? UCHAR_MAX : SCHAR_MAX;
    for (uint64_t at = 8 * (uint64_t)LCONV_STRINGS; at < LCONV_SIZE; at++)
        memory_store(vm, start + at, 1, char_max);
    return 0;
}

static uint64_t c_localeconv(Call *call) { return host_symbol_address(call->vm, "libc lconv"); }

static uint64_t c_setlocale(Call *call) {
    const Text name = guest_optional_string(call->vm, call->words[1]);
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
