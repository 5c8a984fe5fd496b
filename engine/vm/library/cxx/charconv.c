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
    const int fixed_decimals = decimals > exponent ? decimals - exponent : 0;
    const int fixed_length = snprintf(NULL, 0, "%.*f", fixed_decimals, value);
    if (format == FIXED || (format == SHORTEST && (size_t)fixed_length <= strlen(scientific)) ||
        (format == GENERAL && exponent >= -4 && exponent < GENERAL_PRECISION))
        buffer_format(out, "%.*f", fixed_decimals, value);
    else
        buffer_add_string(out, scientific);
}

/* (first, last, value), perhaps a format, and perhaps a precision. */
static uint64_t to_chars(Call *call) {
    static const char *const conversions[] = {"%.*g", "%.*e", "%.*f", "%.*g"};
    const uint64_t *words = call->words;
    const char *shape = call->signature->shape;
    const uint32_t format = (uint32_t)words[3];
    const bool single = !strncmp(shape, "PPf", 3);
    if ((!single && strncmp(shape, "PPd", 3) != 0) || format > GENERAL)
        return cxx_unknown_overload(call);
    const double value = single ? single_from_bits((uint32_t)words[2]) : double_from_bits(words[2]);
    const int precision = (int32_t)words[4];
    SCOPED(buffer_release) Buffer text = {0};
    if (strchr(shape, 'i') || !isfinite(value))
        buffer_format(&text, conversions[format],
                      precision < PRECISION_LIMIT ? precision : PRECISION_LIMIT, value);
    else
        spell_shortest(value, single, (int)format, &text);
    const uint64_t length = text.length;
    const bool fits = library_buffer_fits(call->vm, &text, 0) && length <= words[1] - words[0] &&
                      memory_write(call->vm, words[0], buffer_text(&text).bytes, length);
    buffer_release(&text);
    return fits ? return_pair(call, words[0] + length, 0) : return_pair(call, words[1], EOVERFLOW);
}

/* The bytes that strtod may see: no blank, plus sign or "0x", and an exponent only if allowed. */
static Text number_prefix(Text text, uint32_t format) {
    size_t at = text_starts_with(text, "-");
    if (at < text.length && byte_is_letter(text.bytes[at]))
        return text_slice(text, 0, at + strlen("infinity"));
    const char *allowed = format == FIXED ? "." : ".eE+-";
    while (at < text.length && text.bytes[0] != '+' &&
           (byte_is_digit(text.bytes[at]) || (text.bytes[at] && strchr(allowed, text.bytes[at]))))
        at++;
    return text_slice(text, 0, at);
}

/* (first, last, where the value goes, format). */
static uint64_t from_chars(Call *call) {
    Vm *vm = call->vm;
    const uint64_t *words = call->words;
    const uint32_t format = (uint32_t)words[3];
    const bool single = !strcmp(call->signature->shape, "PPf?");
    if ((!single && strcmp(call->signature->shape, "PPd?") != 0) || format > GENERAL)
        return cxx_unknown_overload(call);
    SCOPED(buffer_release) Buffer number = {0};
    buffer_add_text(
        &number,
        number_prefix(text_slice(memory_rest(vm, words[0]), 0, words[1] - words[0]), format));
    const char *start = buffer_string(&number);
    char *end;
    errno = 0;
    const double value = single ? strtof(start, &end) : strtod(start, &end);
    const bool out_of_range = errno && (value == 0 || isinf(value));
    const size_t length = (size_t)(end - start);
    const bool valid = library_buffer_fits(vm, &number, 0) && length &&
                       (format != SCIENTIFIC || !isfinite(value) || strcspn(start, "eE") < length);
    buffer_release(&number);
    host_count_bytes(vm, length);
    if (!valid)
        return return_pair(call, words[0], EINVAL);
    if (!out_of_range)
        memory_store(vm, words[2], single ? 4 : 8,
                     single ? single_to_bits((float)value) : double_to_bits(value));
    return return_pair(call, words[0] + length, out_of_range ? ERANGE : 0);
}

const LibraryRow cxx_charconv_rows[] = {{"to_chars", to_chars}, {"from_chars", from_chars}, {0}};
