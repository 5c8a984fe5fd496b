/* charconv.c: to_chars and from_chars of float and double, by the host's printf and strtod. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/vm/library/cxx/cxx.h"

/* std::chars_format; SHORTEST stands for none given. */
enum { SHORTEST, SCIENTIFIC, FIXED, GENERAL };
enum { MOST_DIGITS = 17, GENERAL_PRECISION = 6, PRECISION_LIMIT = 1 << 20 };

static double read_number(const char *string, bool single) {
    return single ? strtof(string, NULL) : strtod(string, NULL);
}

static bool uses_fixed(int format, int exponent, bool fixed_is_no_longer) {
    switch (format) {
    case FIXED: return true;
    case SHORTEST: return fixed_is_no_longer;
    case GENERAL: return exponent >= -4 && exponent < GENERAL_PRECISION; /* as "%g" decides */
    default: return false;
    }
}

/* With the fewest digits that read back as the value. */
static void spell_shortest(double value, bool single, int format, Buffer *out) {
    char scientific[32];
    int decimals = 0;
    for (;; decimals++) {
        snprintf(scientific, sizeof scientific, "%.*e", decimals, value);
        if (decimals + 1 == MOST_DIGITS || read_number(scientific, single) == value)
            break;
    }
    const int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    const int fixed_decimals = GREATER(decimals - exponent, 0);
    const size_t fixed_length = (size_t)snprintf(NULL, 0, "%.*f", fixed_decimals, value);
    if (uses_fixed(format, exponent, fixed_length <= strlen(scientific)))
        buffer_format(out, "%.*f", fixed_decimals, value);
    else
        buffer_add_string(out, scientific);
}

static bool write_range(Vm *vm, VmAddress first, VmAddress last, const Buffer *text) {
    if (!library_buffer_fits(vm, text, 0))
        return false;
    if (text->length > last - first)
        return false;
    return memory_write(vm, first, buffer_text(text).bytes, text->length);
}

/* The arguments are (first, last, value), perhaps a format, and perhaps a precision. */
static uint64_t to_chars(Call *call) {
    static const char *const conversions[] = {
        [SHORTEST] = "%.*g", [SCIENTIFIC] = "%.*e", [FIXED] = "%.*f", [GENERAL] = "%.*g"};
    const uint64_t *words = call->words;
    const Text shape = text_of(call->signature->shape);
    const uint32_t format = (uint32_t)words[3];
    const bool single = text_starts_with(shape, "PPf");
    const bool is_known = single || text_starts_with(shape, "PPd");
    if (!is_known || format > GENERAL)
        return cxx_unknown_overload(call);
    const double value = single ? single_from_bits((uint32_t)words[2]) : double_from_bits(words[2]);
    const bool has_precision = text_contains(shape, "i");
    const int precision = LESSER((int32_t)words[4], PRECISION_LIMIT);
    SCOPED(buffer_release) Buffer text = {0};
    if (has_precision || !isfinite(value))
        buffer_format(&text, conversions[format], precision, value);
    else
        spell_shortest(value, single, (int)format, &text);
    if (!write_range(call->vm, words[0], words[1], &text))
        return return_pair(call, words[1], EOVERFLOW);
    return return_pair(call, words[0] + text.length, 0);
}

/* The bytes that strtod may see: no blank, plus sign or "0x", and an exponent only if allowed. */
static Text number_prefix(Text text, uint32_t format) {
    if (text_starts_with(text, "+"))
        return TEXT("");
    size_t at = text_starts_with(text, "-") ? 1 : 0;
    if (at < text.length && byte_is_letter(text.bytes[at]))
        return text_slice(text, 0, at + strlen("infinity"));
    const char *allowed = format == FIXED ? "0123456789." : "0123456789.eE+-";
    while (at < text.length && text.bytes[at] && strchr(allowed, text.bytes[at]))
        at++;
    return text_slice(text, 0, at);
}

/* Whether the first `length` bytes, which strtod took for value, are a number in that format. */
static bool is_in_format(const char *number, size_t length, double value, uint32_t format) {
    if (!length)
        return false;
    if (format == SCIENTIFIC && isfinite(value))
        return strcspn(number, "eE") < length;
    return true;
}

/* The arguments are (first, last, where the value goes, format). */
static uint64_t from_chars(Call *call) {
    Vm *vm = call->vm;
    const VmAddress first = call->words[0], last = call->words[1], to = call->words[2];
    const uint32_t format = (uint32_t)call->words[3];
    const Text shape = text_of(call->signature->shape);
    const bool single = text_is(shape, "PPf?");
    const bool is_known = single || text_is(shape, "PPd?");
    if (!is_known || format > GENERAL)
        return cxx_unknown_overload(call);

    /* strtod needs a copy, since the guest's range does not end in a zero byte. */
    const Text range = text_slice(memory_rest(vm, first), 0, last - first);
    SCOPED(buffer_release) Buffer number = {0};
    buffer_add_text(&number, number_prefix(range, format));
    const char *start = buffer_string(&number);
    char *end;
    errno = 0;
    const double value = single ? strtof(start, &end) : strtod(start, &end);
    /* strtod also sets errno for a subnormal result, which from_chars accepts. */
    const bool out_of_range = errno && (value == 0 || isinf(value));
    const size_t length = (size_t)(end - start);
    const bool fits = library_buffer_fits(vm, &number, 0);
    host_count_bytes(vm, length);

    if (!fits || !is_in_format(start, length, value, format))
        return return_pair(call, first, EINVAL);
    if (out_of_range)
        return return_pair(call, first + length, ERANGE);
    if (single)
        memory_store(vm, to, 4, single_to_bits((float)value));
    else
        store_word(vm, to, double_to_bits(value));
    return return_pair(call, first + length, 0);
}

const LibraryRow cxx_charconv_rows[] = {{"to_chars", to_chars}, {"from_chars", from_chars}, {0}};
