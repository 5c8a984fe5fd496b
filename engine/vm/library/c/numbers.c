/* numbers.c: numbers from strings, and the integer functions of stdlib.h. */
#include <errno.h>
#include <stdlib.h>

#include "engine/semantics/quad.h"
#include "engine/vm/library/library.h"

/* The variant of a conversion is its result's type. SIMPLE marks atoi and its kin, which take
 * neither an end nor a base. */
enum { SIGNED, UNSIGNED, SINGLE, DOUBLE, LONG_DOUBLE, QUAD, SIMPLE = 8 };

/* As in "-0x1.8p+3" or "nan(a_1)". */
static bool may_be_in_number(char byte) {
    if (byte_is_digit(byte) || byte_is_letter(byte))
        return true;
    return byte && strchr("+-.()_", byte);
}

/* Finds the end of the string only as far as a number could reach, since parsers call strtod again
 * and again on one long text. The host's function stops at the same byte or before it. */
static const char *number_at(Vm *vm, VmAddress address) {
    const Text rest = memory_rest(vm, address);
    size_t at = 0;
    while (at < rest.length && byte_is_space(rest.bytes[at]))
        at++;
    while (at < rest.length && may_be_in_number(rest.bytes[at]))
        at++;
    /* This takes in the byte after the number, and so traps if the object ends before it. */
    const Text number = guest_bytes(vm, address, at + 1);
    return number.length ? number.bytes : "";
}

static uint64_t convert(Call *call, const char *string, char **end, int base) {
    switch (call->row->variant & ~SIMPLE) {
    case SIGNED: return (uint64_t)strtoll(string, end, base);
    case UNSIGNED: return strtoull(string, end, base);
    case SINGLE: return single_to_bits(strtof(string, end));
    case DOUBLE: return double_to_bits(strtod(string, end));
    default: break;
    }
    if (call->row->variant != QUAD && host_long_double(call->vm) != FLOAT_QUAD)
        return return_long_double(call, strtold(string, end));
    const FloatBits bits = quad_to_bits(QUAD_FROM_STRING(string, end));
    return return_pair(call, (uint64_t)bits, (uint64_t)(bits >> 64));
}

static uint64_t c_strto(Call *call) {
    const bool simple = call->row->variant & SIMPLE;
    const char *string = number_at(call->vm, call->words[0]);
    char *end = (char *)string;
    errno = 0;
    const uint64_t result = convert(call, string, &end, simple ? 10 : (int32_t)call->words[2]);
    if (errno)
        guest_fail(call->vm, errno);
    if (!simple && call->words[1])
        store_word(call->vm, call->words[1], call->words[0] + (uint64_t)(end - string));
    return result;
}

/* variant: the width of the arguments. */
static int64_t signed_argument(const Call *call, int index) {
    return call->row->variant == 32 ? (int32_t)call->words[index] : (int64_t)call->words[index];
}

static uint64_t c_abs(Call *call) {
    return signed_argument(call, 0) < 0 ? -call->words[0] : call->words[0];
}

static uint64_t c_div(Call *call) {
    const int64_t left = signed_argument(call, 0), right = signed_argument(call, 1);
    const bool narrow = call->row->variant == 32;
    const int64_t lowest = narrow ? INT32_MIN : INT64_MIN;
    if (!right)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "division by zero");
    if (right == -1 && left == lowest)
        return vm_stop(call->vm, OUTCOME_TRAPPED, "division overflow");
    const uint64_t quotient = (uint64_t)(left / right), remainder = (uint64_t)(left % right);
    if (narrow) /* the two ints of a div_t share a word */
        return remainder << 32 | (uint32_t)quotient;
    return return_pair(call, quotient, remainder);
}

static uint64_t c_ffs(Call *call) { return (uint64_t)ffsll(signed_argument(call, 0)); }

static uint64_t c_swap_bytes(Call *call) {
    return __builtin_bswap64(call->words[0]) >> (64 - call->row->variant);
}

const LibraryRow number_rows[] = {
    {"strtol|strtoll|strtoimax", c_strto, SIGNED},
    {"strtoul|strtoull|strtoumax", c_strto, UNSIGNED},
    {"strtof|strtof_l", c_strto, SINGLE},
    {"strtod|strtod_l", c_strto, DOUBLE},
    {"strtold|strtold_l", c_strto, LONG_DOUBLE},
    {"strtof128", c_strto, QUAD},
    {"atoi|atol|atoll", c_strto, SIGNED | SIMPLE},
    {"atof", c_strto, DOUBLE | SIMPLE},
    {"abs", c_abs, 32},
    {"labs|llabs|imaxabs", c_abs, 64},
    {"div", c_div, 32},
    {"ldiv|lldiv|imaxdiv", c_div, 64},
    {"ffs", c_ffs, 32},
    {"ffsl|ffsll", c_ffs, 64},
    {"htons|ntohs", c_swap_bytes, 16},
    {"htonl|ntohl", c_swap_bytes, 32},
    {0},
};
