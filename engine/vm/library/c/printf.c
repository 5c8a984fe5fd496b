/* printf.c: the printf family. The guest's format never reaches the host: each conversion is taken
 * apart, and the host formats one value with a specification put together here. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/semantics/quad.h"
#include "engine/vm/library/c/files.h"

enum { POSITION_LIMIT = 4096, FIELD_LIMIT = 1 << 28 };

typedef struct {
    Vm *vm;
    Text rest;          /* of the format */
    HostVariadic *next; /* the arguments that are left */
    HostVariadic first; /* all of them, for a conversion such as "%2$d" */
    Buffer *out;
} Formatter;

typedef struct {
    char flags[8];
    int width, precision; /* precision is negative if there is none */
    unsigned size;        /* of an integer, in bytes */
    char letter;
} Conversion;

int format_take_number(Text *rest) {
    uint64_t number = 0;
    while (rest->length && byte_is_digit(rest->bytes[0])) {
        number = least(number * 10 + (uint64_t)(rest->bytes[0] - '0'), FIELD_LIMIT);
        *rest = text_from(*rest, 1);
    }
    return (int)number;
}

unsigned format_take_size(Text *rest) {
    static const struct {
        const char *spelling;
        unsigned size;
    } sizes[] = {{"hh", 1}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8},
                 {"j", 8},  {"t", 8}, {"q", 8},  {"L", 16}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (text_skip(rest, sizes[i].spelling))
            return sizes[i].size;
    return 4;
}

/* The arguments whose first one is the next value. That is `chosen`, if the format goes on with a
 * position such as "2$". */
static HostVariadic *take_source(Formatter *formatter, HostVariadic *chosen) {
    Text rest = formatter->rest;
    const int position = format_take_number(&rest);
    if (!position || !text_skip(&rest, "$"))
        return formatter->next;
    formatter->rest = rest;
    *chosen = formatter->first;
    for (int i = 1; i < position && i < POSITION_LIMIT; i++)
        host_next_word(chosen);
    return chosen;
}

/* A width or a precision: digits, or "*" for an argument. */
static int take_field(Formatter *formatter) {
    if (!text_skip(&formatter->rest, "*"))
        return format_take_number(&formatter->rest);
    HostVariadic chosen;
    const int32_t number = (int32_t)host_next_word(take_source(formatter, &chosen));
    return GREATER(-FIELD_LIMIT, LESSER(number, FIELD_LIMIT));
}

static Conversion take_conversion(Formatter *formatter) {
    Conversion conversion = {.precision = -1};
    Text *rest = &formatter->rest;
    while (rest->length && strchr("-+ #0'", rest->bytes[0])) {
        /* Each flag is kept once, so they always fit. */
        if (!strchr(conversion.flags, rest->bytes[0]))
            conversion.flags[strlen(conversion.flags)] = rest->bytes[0];
        *rest = text_from(*rest, 1);
    }
    conversion.width = take_field(formatter);
    if (text_skip(rest, "."))
        conversion.precision = take_field(formatter);
    conversion.size = format_take_size(rest);
    conversion.letter = rest->length ? rest->bytes[0] : 0;
    *rest = text_from(*rest, 1);
    return conversion;
}

static void add_padded(Buffer *out, const Conversion *conversion, Text text) {
    const size_t width = (size_t)abs(conversion->width);
    const size_t padding = width - least(width, text.length);
    const bool left = conversion->width < 0 || strchr(conversion->flags, '-');
    if (!left)
        buffer_add_repeated(out, ' ', padding);
    buffer_add_text(out, text);
    if (left)
        buffer_add_repeated(out, ' ', padding);
}

/* For "%ls". A character outside ASCII becomes a question mark. */
static void narrow_string(Vm *vm, VmAddress address, uint64_t most, Buffer *out) {
    while (out->length < most) {
        const uint64_t code = memory_load(vm, address + 4 * out->length, 4);
        if (!code)
            break;
        buffer_add_byte(out, code < 128 ? (char)code : '?');
    }
}

static void add_string(Formatter *formatter, const Conversion *conversion, VmAddress address) {
    const uint64_t most = conversion->precision < 0 ? UINT64_MAX : (uint64_t)conversion->precision;
    SCOPED(buffer_release) Buffer narrowed = {0};
    Text string;
    if (!address) {
        /* glibc prints this word whole or not at all. */
        string = most < strlen("(null)") ? TEXT("") : TEXT("(null)");
    } else if (conversion->size == 8) {
        narrow_string(formatter->vm, address, most, &narrowed);
        string = buffer_text(&narrowed);
    } else if (!memory_string(formatter->vm, address, most, &string)) {
        string = TEXT("");
    }
    add_padded(formatter->out, conversion, string);
}

static void add_character(Buffer *out, const Conversion *conversion, char character) {
    add_padded(out, conversion, (Text){&character, 1});
}

/* Holds "%", the flags, "*.*", a length and the letter. */
typedef struct {
    char text[20];
} Specification;

static Specification specify(const Conversion *conversion, const char *length) {
    Specification made;
    snprintf(made.text, sizeof made.text, "%%%s*.*%s%c", conversion->flags, length,
             conversion->letter);
    return made;
}

static void add_integer(Buffer *out, const Conversion *conversion, uint64_t word) {
    /* Shifting up and back down cuts the word to its size, and extends the sign if it has one. */
    const unsigned unused = 64 - 8 * (unsigned)least(conversion->size, 8);
    word <<= unused;
    const bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    buffer_format(out, specify(conversion, "ll").text, conversion->width, conversion->precision,
                  is_signed ? (long long)word >> unused : (long long)(word >> unused));
}

/* The host's printf has no such type, so the sign and the padding are added here. */
static void add_quad(Buffer *out, const Conversion *conversion, Quad value) {
    char format[24];
    if (conversion->precision < 0)
        snprintf(format, sizeof format, "%%%c", conversion->letter);
    else
        snprintf(format, sizeof format, "%%.%d%c", conversion->precision, conversion->letter);
    const char *sign = value < 0                        ? "-"
                       : strchr(conversion->flags, '+') ? "+"
                       : strchr(conversion->flags, ' ') ? " "
                                                        : "";
    SCOPED(arena_release) Arena scratch = {0};
    const size_t size = (size_t)QUAD_TO_STRING(NULL, 0, format, value) + 1;
    char *digits = ARENA_ARRAY(&scratch, char, size);
    QUAD_TO_STRING(digits, size, format, value);
    digits += value < 0;
    const int padding = GREATER(abs(conversion->width) - (int)(strlen(sign) + strlen(digits)), 0);
    if (conversion->width < 0 || strchr(conversion->flags, '-'))
        buffer_format(out, "%s%s%*s", sign, digits, padding, "");
    else if (strchr(conversion->flags, '0'))
        buffer_format(out, "%s%.*d%s", sign, padding, 0, digits);
    else
        buffer_format(out, "%*s%s%s", padding, "", sign, digits);
}

static void add_long_double(Buffer *out, const Conversion *conversion, HostVariadic *source) {
    const FloatFormat format = host_long_double(source->vm);
    const FloatBits bits = host_next_long_double(source);
    const long double value = float_to_host(format, bits);
    const bool is_hexadecimal = conversion->letter == 'a' || conversion->letter == 'A';
    if (format == FLOAT_QUAD && isfinite(value) && bits << 1 &&
        (is_hexadecimal || float_from_host(format, value) != bits))
        add_quad(out, conversion, quad_from_bits(bits));
    else
        buffer_format(out, specify(conversion, "L").text, conversion->width, conversion->precision,
                      value);
}

static void add_real(Buffer *out, const Conversion *conversion, HostVariadic *source) {
    if (conversion->size == 16)
        add_long_double(out, conversion, source);
    else
        buffer_format(out, specify(conversion, "").text, conversion->width, conversion->precision,
                      double_from_bits(host_next_word(source)));
}

static void add_pointer(Buffer *out, const Conversion *conversion, VmAddress address) {
    char text[24] = "(nil)";
    if (address)
        snprintf(text, sizeof text, "%#llx", (unsigned long long)address);
    add_padded(out, conversion, text_of(text));
}

/* The room that the width and the precision ask for. A string's precision only cuts it. */
static uint64_t requested_length(const Conversion *conversion) {
    const int width = abs(conversion->width);
    if (conversion->letter == 's' || conversion->precision < 0)
        return width;
    return width + conversion->precision;
}

/* One conversion, after its "%". */
static void convert(Formatter *formatter) {
    Vm *vm = formatter->vm;
    Buffer *out = formatter->out;
    const Text start = formatter->rest;
    HostVariadic chosen;
    HostVariadic *source = take_source(formatter, &chosen);
    const Conversion conversion = take_conversion(formatter);
    const char letter = conversion.letter;
    if (!letter)
        return;
    if (!library_buffer_fits(vm, out, requested_length(&conversion)))
        return;
    if (strchr("diouxX", letter))
        add_integer(out, &conversion, host_next_word(source));
    else if (strchr("eEfFgGaA", letter))
        add_real(out, &conversion, source);
    else if (letter == 's')
        add_string(formatter, &conversion, host_next_word(source));
    else if (letter == 'c')
        add_character(out, &conversion, (char)host_next_word(source));
    else if (letter == 'p')
        add_pointer(out, &conversion, host_next_word(source));
    else if (letter == 'm')
        add_padded(out, &conversion, error_number_text(guest_errno(vm)));
    else if (letter == 'n')
        memory_store(vm, host_next_word(source), least(conversion.size, 8), out->length);
    else if (letter == '%')
        buffer_add_byte(out, '%');
    else
        vm_stop(vm, OUTCOME_UNSUPPORTED, "the conversion %%%.*s of printf",
                (int)(start.length - formatter->rest.length), start.bytes);
}

bool guest_format(Vm *vm, VmAddress format, HostVariadic *arguments, Buffer *out) {
    Formatter formatter = {
        .vm = vm, .rest = TEXT(""), .next = arguments, .first = *arguments, .out = out};
    memory_string(vm, format, UINT64_MAX, &formatter.rest);
    while (!vm_stopped(vm) && formatter.rest.length) {
        const Text plain = text_slice(formatter.rest, 0, text_find(formatter.rest, "%"));
        buffer_add_text(out, plain);
        formatter.rest = text_from(formatter.rest, plain.length);
        if (text_skip(&formatter.rest, "%"))
            convert(&formatter);
    }
    host_count_bytes(vm, out->length);
    if (vm_stopped(vm))
        return false;
    return library_buffer_fits(vm, out, 0);
}

/* A row's variant is the position of its format, where its text goes, and whether it takes a
 * va_list. */
enum {
    POSITION = 0x0f,
    TO_STDOUT = 0x00,
    TO_STREAM = 0x10,
    TO_DESCRIPTOR = 0x20,
    TO_STRING = 0x30,
    TO_BOUNDED_STRING = 0x40,
    TO_NEW_STRING = 0x50,
    LIST = 0x80,
};

static bool write_to_descriptor(Vm *vm, int32_t number, Text text) {
    Descriptor *descriptor = descriptor_find(vm, number);
    if (!descriptor)
        return false;
    return descriptor_write(vm, descriptor, text);
}

static bool deliver(Call *call, Text text) {
    Vm *vm = call->vm;
    const uint64_t to = call->words[0];
    switch (call->row->variant & ~(POSITION | LIST)) {
    case TO_STDOUT: return stream_write(vm, stream_standard(vm, VM_STDOUT), text);
    case TO_STREAM: return stream_write(vm, to, text);
    case TO_DESCRIPTOR: return write_to_descriptor(vm, (int32_t)to, text);
    case TO_STRING: guest_put_string(vm, to, text); return true;
    case TO_BOUNDED_STRING: guest_put_cut(vm, to, call->words[1], text); return true;
    default: return memory_store(vm, to, 8, guest_duplicate(vm, text));
    }
}

static uint64_t c_printf(Call *call) {
    const uint32_t position = call->row->variant & POSITION;
    HostVariadic arguments = call_variadic(call, position + 1, call->row->variant & LIST);
    SCOPED(buffer_release) Buffer text = {0};
    if (!guest_format(call->vm, call->words[position], &arguments, &text))
        return GUEST_FAILURE;
    if (!deliver(call, buffer_text(&text)))
        return GUEST_FAILURE;
    return text.length;
}

enum { WITH_ERRNO = 0x10 };

/* The functions of err.h. err and errx have an exit status before the format. */
static uint64_t c_warn(Call *call) {
    Vm *vm = call->vm;
    const uint32_t position = call->row->variant & POSITION;
    const VmAddress format = call->words[position];
    HostVariadic arguments = host_variadic(call->host, position + 1);
    SCOPED(buffer_release) Buffer text = {0};
    buffer_add_string(&text, "main: ");
    if (format)
        guest_format(vm, format, &arguments, &text);
    if (call->row->variant & WITH_ERRNO)
        buffer_format(&text, "%s%s", format ? ": " : "", error_number_text(guest_errno(vm)).bytes);
    buffer_add_byte(&text, '\n');
    if (library_buffer_fits(vm, &text, 0))
        stream_write(vm, stream_standard(vm, VM_STDERR), buffer_text(&text));
    if (position)
        host_exit(vm, (int32_t)call->words[0], true);
    return 0;
}

/* clang-format off */
/* A function, its form with a va_list, and the checked forms of both. */
#define FAMILY(name, to, position, checked_position)                                               \
    {#name, c_printf, (to) | (position)},                                                          \
    {"v" #name, c_printf, (to) | (position) | LIST},                                               \
    {"__" #name "_chk", c_printf, (to) | (checked_position)},                                      \
    {"__v" #name "_chk", c_printf, (to) | (checked_position) | LIST}
/* clang-format on */

const LibraryRow printf_rows[] = {
    FAMILY(printf, TO_STDOUT, 0, 1),
    FAMILY(fprintf, TO_STREAM, 1, 2),
    FAMILY(dprintf, TO_DESCRIPTOR, 1, 2),
    FAMILY(sprintf, TO_STRING, 1, 3),
    FAMILY(snprintf, TO_BOUNDED_STRING, 2, 4),
    FAMILY(asprintf, TO_NEW_STRING, 1, 2),
    {"warn", c_warn, WITH_ERRNO},
    {"warnx", c_warn},
    {"err", c_warn, WITH_ERRNO | 1},
    {"errx", c_warn, 1},
    {0},
};
