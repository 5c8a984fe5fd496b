/* scanf.c: the scanf family. It looks one byte ahead, as C allows, and has the host convert each
 * number that it has gathered. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/vm/library/c/files.h"

typedef struct {
    Vm *vm;
    Descriptor *descriptor; /* NULL when scanning a string */
    VmAddress string;
    uint64_t consumed;
    bool saw_end;
    uint64_t room; /* how much more the field may take */
    Buffer field;
} Scanner;

static int peek(Scanner *scanner) {
    int byte;
    if (scanner->descriptor) {
        const Text next = descriptor_peek(scanner->vm, scanner->descriptor);
        byte = next.length ? (uint8_t)next.bytes[0] : EOF;
    } else {
        byte = (int)memory_load(scanner->vm, scanner->string + scanner->consumed, 1);
        byte = byte ? byte : EOF;
    }
    scanner->saw_end |= byte == EOF;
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

/* Adds the next byte to the field if `wanted` says so of it. */
static bool take_if(Scanner *scanner, bool wanted) {
    if (!wanted || !library_buffer_fits(scanner->vm, &scanner->field, 1))
        return false;
    buffer_add_byte(&scanner->field, (char)peek(scanner));
    scanner->room--;
    advance(scanner);
    return true;
}

static int peek_in_field(Scanner *scanner) { return scanner->room ? peek(scanner) : EOF; }

static bool take_one_of(Scanner *scanner, const char *bytes) {
    const int byte = peek_in_field(scanner);
    return take_if(scanner, byte > 0 && strchr(bytes, byte));
}

static bool take_digits(Scanner *scanner, int base) {
    const size_t before = scanner->field.length;
    for (int value = 0; value >= 0;) {
        value = byte_hex_value((char)peek_in_field(scanner));
        value = take_if(scanner, value >= 0 && value < base) ? value : -1;
    }
    return scanner->field.length > before;
}

/* base is 0 to let the prefix decide. */
static bool take_integer(Scanner *scanner, int base) {
    take_one_of(scanner, "+-");
    const bool zero = take_one_of(scanner, "0");
    if (zero && (base == 0 || base == 16) && take_one_of(scanner, "xX"))
        base = 16;
    return take_digits(scanner, base ? base : zero ? 8 : 10) || zero;
}

static bool take_word(Scanner *scanner, const char *word) {
    for (; *word; word++)
        if (!take_one_of(scanner, (const char[]){*word, (char)(*word ^ 32), 0}))
            return false;
    return true;
}

static bool take_real(Scanner *scanner) {
    take_one_of(scanner, "+-");
    if (take_word(scanner, "n"))
        return take_word(scanner, "an");
    if (take_word(scanner, "i"))
        return take_word(scanner, "nf") && (!take_word(scanner, "i") || take_word(scanner, "nity"));
    bool digits = take_one_of(scanner, "0");
    const int base = digits && take_word(scanner, "x") ? 16 : 10;
    digits |= take_digits(scanner, base);
    if (take_one_of(scanner, "."))
        digits |= take_digits(scanner, base);
    if (digits && take_word(scanner, base == 16 ? "p" : "e")) {
        take_one_of(scanner, "+-");
        take_digits(scanner, 10);
    }
    return digits;
}

/* Reads the rest of "[...]" off the format. */
static void read_set(Text *format, bool set[256]) {
    const bool negated = text_skip(format, "^");
    const uint8_t *bytes = (const uint8_t *)format->bytes;
    size_t at = 0;
    memset(set, negated, 256);
    for (; at < format->length && (at == 0 || bytes[at] != ']'); at++) {
        const bool range = at + 2 < format->length && bytes[at + 1] == '-' && bytes[at + 2] != ']';
        for (int byte = bytes[at]; byte <= bytes[range ? at + 2 : at]; byte++)
            set[byte] = !negated;
        at += range ? 2 : 0;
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
    int byte;
    do
        byte = peek_in_field(scanner);
    while (take_if(scanner, byte != EOF && set[byte]));
    return scanner->field.length > 0;
}

static int base_of(char letter) {
    return letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("xXp", letter) ? 16 : 10;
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
    if (letter == 'n')
        return !stored ||
               memory_store(vm, host_next_word(arguments), least(size, 8), scanner->consumed);
    if (letter != 'c' && letter != '[')
        skip_space(scanner);
    scanner->field.length = 0;
    scanner->room = width ? (uint64_t)width : letter == 'c' ? 1 : UINT64_MAX;
    if (letter == '%')
        return take_one_of(scanner, "%");
    const bool matched =
        strchr("sc[", letter) && size == 4 ? take_text(scanner, letter, format)
        : strchr("diouxXp", letter)        ? take_integer(scanner, base_of(letter))
        : strchr("eEfFgGaA", letter)
            ? take_real(scanner)
            : vm_stop(vm, OUTCOME_UNSUPPORTED, "the conversion %%%c of scanf", letter);
    if (!matched || !library_buffer_fits(vm, &scanner->field, 0))
        return false;
    if (stored)
        store_field(scanner, letter, size, host_next_word(arguments));
    *assigned += stored;
    return true;
}

static int scan(Scanner *scanner, Text format, HostVariadic *arguments) {
    int assigned = 0;
    bool matched = true;
    while (matched && format.length && !vm_stopped(scanner->vm)) {
        const char next = format.bytes[0];
        format = text_from(format, 1);
        if (next == '%')
            matched = convert(scanner, &format, arguments, &assigned);
        else if (byte_is_space(next))
            skip_space(scanner);
        else if ((matched = peek(scanner) == (uint8_t)next))
            advance(scanner);
    }
    return !matched && !assigned && scanner->saw_end && !scanner->field.length ? EOF : assigned;
}

enum { FROM_STDIN, FROM_STREAM, FROM_STRING, LIST = 4 };

static uint64_t c_scanf(Call *call) {
    Vm *vm = call->vm;
    const int from = call->row->variant & ~LIST;
    const uint32_t position = from != FROM_STDIN;
    const VmAddress source = position ? call->words[0] : stream_standard(vm, 0);
    Scanner scanner = {vm, from == FROM_STRING ? NULL : stream_descriptor(vm, source), source};
    if (from != FROM_STRING && !scanner.descriptor)
        return UINT64_MAX;
    HostVariadic arguments = call->row->variant & LIST ? host_va_list(vm, call->words[position + 1])
                                                       : host_variadic(call->host, position + 1);
    const int assigned = scan(&scanner, guest_string(vm, call->words[position]), &arguments);
    buffer_release(&scanner.field);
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
