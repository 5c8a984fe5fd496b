/* scanf.c: the scanf family. It looks one byte ahead, as C allows, and has the host convert each
 * number that it has gathered. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/semantics/quad.h"
#include "engine/vm/library/c/files.h"

typedef struct {
    Vm *vm;
    Descriptor *descriptor; /* NULL when scanning a string */
    VmAddress string;
    uint64_t consumed;
    bool saw_end;
    uint64_t room; /* how much more the field may take */
    Buffer field;  /* the text of the current conversion */
} Scanner;

static void scanner_release(Scanner *scanner) { buffer_release(&scanner->field); }

static int next_byte(const Scanner *scanner) {
    if (scanner->descriptor) {
        const Text next = descriptor_peek(scanner->vm, scanner->descriptor);
        return next.length ? (uint8_t)next.bytes[0] : EOF;
    }
    const int byte = (int)memory_load(scanner->vm, scanner->string + scanner->consumed, 1);
    return byte ? byte : EOF;
}

static int peek(Scanner *scanner) {
    const int byte = next_byte(scanner);
    if (byte == EOF)
        scanner->saw_end = true;
    return byte;
}

static void advance(Scanner *scanner) {
    scanner->consumed++;
    if (scanner->descriptor)
        descriptor_skip(scanner->descriptor, 1);
}

static void skip_space(Scanner *scanner) {
    while (byte_is_space((char)peek(scanner)))
        advance(scanner);
}

/* Moves the next byte into the field. False at the guest's memory limit. */
static bool take(Scanner *scanner) {
    if (!library_buffer_fits(scanner->vm, &scanner->field, 1))
        return false;
    buffer_add_byte(&scanner->field, (char)peek(scanner));
    scanner->room--;
    advance(scanner);
    return true;
}

static int peek_in_field(Scanner *scanner) { return scanner->room ? peek(scanner) : EOF; }

static bool take_one_of(Scanner *scanner, const char *bytes) {
    const int byte = peek_in_field(scanner);
    if (byte <= 0 || !strchr(bytes, byte))
        return false;
    return take(scanner);
}

static bool take_digits(Scanner *scanner, int base) {
    const size_t before = scanner->field.length;
    while (is_digit_of_base(peek_in_field(scanner), base))
        if (!take(scanner))
            break;
    return scanner->field.length > before;
}

/* base is 0 to let the prefix decide. */
static bool take_integer(Scanner *scanner, int base) {
    take_one_of(scanner, "+-");
    if (!take_one_of(scanner, "0"))
        return take_digits(scanner, base ? base : 10);
    const bool may_be_hexadecimal = base == 0 || base == 16;
    if (may_be_hexadecimal && take_one_of(scanner, "xX"))
        base = 16;
    /* The zero is a number already, whatever follows. */
    take_digits(scanner, base ? base : 8);
    return true;
}

/* Letters in either case. Those that match stay taken, even if a later one does not. */
static bool take_word(Scanner *scanner, const char *word) {
    for (; *word; word++) {
        const char both_cases[] = {*word, (char)(*word ^ 32), 0};
        if (!take_one_of(scanner, both_cases))
            return false;
    }
    return true;
}

/* What follows the first letter of "inf" or "infinity". */
static bool take_rest_of_infinity(Scanner *scanner) {
    if (!take_word(scanner, "nf"))
        return false;
    if (take_word(scanner, "i"))
        return take_word(scanner, "nity");
    return true;
}

static bool take_real(Scanner *scanner) {
    take_one_of(scanner, "+-");
    if (take_word(scanner, "n"))
        return take_word(scanner, "an");
    if (take_word(scanner, "i"))
        return take_rest_of_infinity(scanner);
    bool has_digits = take_one_of(scanner, "0");
    int base = 10;
    if (has_digits && take_word(scanner, "x"))
        base = 16;
    has_digits |= take_digits(scanner, base);
    if (take_one_of(scanner, "."))
        has_digits |= take_digits(scanner, base);
    if (!has_digits)
        return false;
    if (take_word(scanner, base == 16 ? "p" : "e")) {
        take_one_of(scanner, "+-");
        take_digits(scanner, 10);
    }
    return true;
}

/* Reads the rest of "[...]" off the format. */
static void read_set(Text *format, bool set[256]) {
    const bool negated = text_skip(format, "^");
    const uint8_t *bytes = (const uint8_t *)format->bytes;
    size_t at = 0;
    memset(set, negated, 256);
    for (; at < format->length; at++) {
        /* A bracket that comes first is a member of the set. */
        if (at > 0 && bytes[at] == ']')
            break;
        const int first = bytes[at];
        const bool is_range =
            at + 2 < format->length && bytes[at + 1] == '-' && bytes[at + 2] != ']';
        if (is_range)
            at += 2;
        for (int byte = first; byte <= bytes[at]; byte++)
            set[byte] = !negated;
    }
    *format = text_from(*format, at + 1);
}

static bool take_text(Scanner *scanner, char letter, Text *format) {
    bool set[256];
    if (letter == '[')
        read_set(format, set);
    else
        for (int byte = 0; byte < 256; byte++)
            set[byte] = letter == 'c' || !byte_is_space((char)byte);
    for (;;) {
        const int byte = peek_in_field(scanner);
        if (byte == EOF || !set[byte])
            break;
        if (!take(scanner))
            break;
    }
    return scanner->field.length > 0;
}

static int base_of(char letter) {
    switch (letter) {
    case 'i': return 0;
    case 'o': return 8;
    case 'x':
    case 'X':
    case 'p': return 16;
    default: return 10;
    }
}

static bool take_field(Scanner *scanner, char letter, unsigned size, Text *format) {
    const bool is_narrow = size == 4; /* no length modifier, as in "%ls" */
    if (strchr("sc[", letter) && is_narrow)
        return take_text(scanner, letter, format);
    if (strchr("diouxXp", letter))
        return take_integer(scanner, base_of(letter));
    if (strchr("eEfFgGaA", letter))
        return take_real(scanner);
    return vm_stop(scanner->vm, OUTCOME_UNSUPPORTED, "the conversion %%%c of scanf", letter);
}

static void store_field(Scanner *scanner, char letter, unsigned size, VmAddress to) {
    Vm *vm = scanner->vm;
    const char *field = buffer_string(&scanner->field);
    if (letter == 'c')
        memory_write(vm, to, field, scanner->field.length);
    else if (letter == 's' || letter == '[')
        guest_put_string(vm, to, buffer_text(&scanner->field));
    else if (letter == 'd' || letter == 'i')
        memory_store(vm, to, least(size, 8), (uint64_t)strtoll(field, NULL, base_of(letter)));
    else if (strchr("ouxXp", letter))
        memory_store(vm, to, letter == 'p' ? 8 : least(size, 8),
                     strtoull(field, NULL, base_of(letter)));
    else if (size == 16 && host_long_double(vm) == FLOAT_QUAD)
        memory_write(vm, to, &(Quad){QUAD_FROM_STRING(field, NULL)}, sizeof(Quad));
    else if (size == 16)
        guest_put_long_double(vm, to, strtold(field, NULL));
    else if (size == 8)
        store_word(vm, to, double_to_bits(strtod(field, NULL)));
    else
        memory_store(vm, to, 4, single_to_bits(strtof(field, NULL)));
}

/* One conversion, after its "%". False if the input does not match it. */
static bool convert(Scanner *scanner, Text *format, HostVariadic *arguments, int *assigned) {
    Vm *vm = scanner->vm;
    const bool stored = !text_skip(format, "*");
    const int width = format_take_number(format);
    const unsigned size = format_take_size(format);
    if (!format->length)
        return false;
    const char letter = format->bytes[0];
    *format = text_from(*format, 1);
    if (letter == 'n') {
        if (!stored)
            return true;
        return memory_store(vm, host_next_word(arguments), least(size, 8), scanner->consumed);
    }
    if (letter != 'c' && letter != '[')
        skip_space(scanner);
    scanner->field.length = 0;
    scanner->room = (uint64_t)width;
    if (!width)
        scanner->room = letter == 'c' ? 1 : UINT64_MAX;
    if (letter == '%')
        return take_one_of(scanner, "%");
    if (!take_field(scanner, letter, size, format))
        return false;
    if (!library_buffer_fits(vm, &scanner->field, 0))
        return false;
    if (stored) {
        store_field(scanner, letter, size, host_next_word(arguments));
        ++*assigned;
    }
    return true;
}

/* Matches the input against what the format starts with, and takes that off the format. */
static bool match_directive(Scanner *scanner, Text *format, HostVariadic *arguments,
                            int *assigned) {
    const char next = format->bytes[0];
    *format = text_from(*format, 1);
    if (next == '%')
        return convert(scanner, format, arguments, assigned);
    if (byte_is_space(next)) {
        skip_space(scanner);
        return true;
    }
    if (peek(scanner) != (uint8_t)next)
        return false;
    advance(scanner);
    return true;
}

static int scan(Scanner *scanner, Text format, HostVariadic *arguments) {
    int assigned = 0;
    while (format.length && !vm_stopped(scanner->vm)) {
        if (match_directive(scanner, &format, arguments, &assigned))
            continue;
        /* The result is EOF only if the input ended before any of it was converted. */
        const bool ran_out = scanner->saw_end && !scanner->field.length;
        if (ran_out && !assigned)
            return EOF;
        break;
    }
    return assigned;
}

/* A row's variant is where the input comes from, and whether it takes a va_list. */
enum { FROM_STDIN, FROM_STREAM, FROM_STRING, LIST = 4 };

static uint64_t c_scanf(Call *call) {
    Vm *vm = call->vm;
    const int from = call->row->variant & ~LIST;
    const uint32_t position = from == FROM_STDIN ? 0 : 1; /* of the format */
    const VmAddress source = from == FROM_STDIN ? stream_standard(vm, 0) : call->words[0];
    SCOPED(scanner_release) Scanner scanner = {.vm = vm, .string = source};
    if (from != FROM_STRING) {
        scanner.descriptor = stream_descriptor(vm, source);
        if (!scanner.descriptor)
            return GUEST_FAILURE;
    }
    HostVariadic arguments = call_variadic(call, position + 1, call->row->variant & LIST);
    const int assigned = scan(&scanner, guest_string(vm, call->words[position]), &arguments);
    host_count_bytes(vm, scanner.consumed);
    if (scanner.descriptor && scanner.saw_end)
        stream_note_end(vm, source);
    return (uint64_t)assigned;
}

const LibraryRow scanf_rows[] = {
    {"scanf", c_scanf, FROM_STDIN},
    {"fscanf", c_scanf, FROM_STREAM},
    {"sscanf", c_scanf, FROM_STRING},
    {"vscanf", c_scanf, FROM_STDIN | LIST},
    {"vfscanf", c_scanf, FROM_STREAM | LIST},
    {"vsscanf", c_scanf, FROM_STRING | LIST},
    {0},
};
