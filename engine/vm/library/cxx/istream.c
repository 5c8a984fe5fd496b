/* istream.c: input from streams. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/vm/library/cxx/streams.h"

/* One operation: what it has gathered, and the state that it will leave. */
typedef struct {
    IoStream stream;
    Buffer text;
    uint32_t state;
} Input;

static void input_release(Input *input) { buffer_release(&input->text); }

static int peek(Input *input) {
    const int byte = streambuf_peek(input->stream.vm, input->stream.buffer);
    if (byte == END_OF_STREAM)
        input->state |= STATE_END;
    return byte;
}

static void drop(Input *input) { streambuf_take(input->stream.vm, input->stream.buffer); }

/* Moves the next byte into the text. False at the guest's memory limit. */
static bool keep(Input *input) {
    buffer_add_byte(&input->text, (char)streambuf_take(input->stream.vm, input->stream.buffer));
    return library_buffer_fits(input->stream.vm, &input->text, 0);
}

static bool keep_one_of(Input *input, const char *bytes) {
    const int byte = peek(input);
    if (byte <= 0 || !strchr(bytes, byte))
        return false;
    return keep(input);
}

static void drop_space(Input *input) {
    while (byte_is_space((char)peek(input)))
        drop(input);
}

/* What a sentry does. False if the stream is not fit to be read. */
static bool begin(Input *input, Vm *vm, VmAddress self, bool skips_space) {
    input->stream = stream_at(vm, self);
    if (!stream_prepare(&input->stream)) {
        input->state = STATE_FAIL;
        return false;
    }
    if (skips_space && input->stream.flags & FLAG_SKIPWS)
        drop_space(input);
    if (input->state & STATE_END) {
        input->state |= STATE_FAIL;
        return false;
    }
    return true;
}

/* Gives the stream its new state, which may throw. Returns the stream. */
static uint64_t end(Input *input, bool failed) {
    if (failed)
        input->state |= STATE_FAIL;
    stream_add_state(&input->stream, input->state);
    return input->stream.self;
}

static uint64_t end_counted(Input *input, uint64_t count, bool failed) {
    store_word(input->stream.vm, input->stream.self + ISTREAM_LAST_COUNT, count);
    return end(input, failed);
}

static bool keep_digits(Input *input, int base) {
    const size_t before = input->text.length;
    while (is_digit_of_base(peek(input), base))
        if (!keep(input))
            break;
    return input->text.length > before;
}

/* 0 lets the number's prefix decide. */
static int base_of(uint32_t flags) {
    switch (flags & FLAGS_BASE) {
    case 0: return 0;
    case FLAG_HEX: return 16;
    case FLAG_OCT: return 8;
    default: return 10;
    }
}

/* Gathers a sign, a prefix and digits, and settles *base. False if there are no digits. */
static bool keep_integer(Input *input, int *base) {
    keep_one_of(input, "+-");
    const bool has_zero = keep_one_of(input, "0");
    const bool may_be_hexadecimal = *base == 0 || *base == 16;
    if (has_zero && may_be_hexadecimal && keep_one_of(input, "xX")) {
        *base = 16;
        return keep_digits(input, 16);
    }
    if (*base == 0)
        *base = has_zero ? 8 : 10;
    const bool has_more = keep_digits(input, *base);
    return has_zero || has_more;
}

static uint64_t greatest_magnitude(char type, bool negative) {
    if (type == 'b')
        return 1;
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * cxx_integer_size(type));
    const bool is_signed = strchr("hil", type);
    if (!is_signed)
        return all_ones;
    return negative ? all_ones / 2 + 1 : all_ones / 2;
}

/* A number that does not fit gives the nearest that does, and fails. */
static bool read_integer(Input *input, char type, VmAddress to) {
    int base = base_of(input->stream.flags);
    const bool has_digits = keep_integer(input, &base);
    const char *text = buffer_string(&input->text);
    const bool negative = text[0] == '-';
    const unsigned size = cxx_integer_size(type);
    const uint64_t most = greatest_magnitude(type, negative);
    errno = 0;
    const uint64_t magnitude = strtoull(negative ? text + 1 : text, NULL, base);
    if (errno || magnitude > most) {
        /* The magnitude of the lowest number has the same bits as that number. */
        memory_store(input->stream.vm, to, size, most);
        return false;
    }
    memory_store(input->stream.vm, to, size, negative ? -magnitude : magnitude);
    return has_digits;
}

/* False if the number or its exponent has no digits. */
static bool keep_real(Input *input) {
    keep_one_of(input, "+-");
    bool has_digits = keep_digits(input, 10);
    if (keep_one_of(input, "."))
        has_digits |= keep_digits(input, 10);
    if (!has_digits)
        return false;
    if (!keep_one_of(input, "eE"))
        return true;
    keep_one_of(input, "+-");
    return keep_digits(input, 10);
}

static long double at_most(long double value, long double most) {
    return isinf(value) ? copysignl(most, value) : value;
}

/* A number that overflows gives the greatest finite one, and fails. A malformed one gives 0. */
static bool read_real(Input *input, char type, VmAddress to) {
    Vm *vm = input->stream.vm;
    const bool well_formed = keep_real(input);
    const char *text = well_formed ? buffer_string(&input->text) : "";
    long double value;
    if (type == 'f') {
        value = strtof(text, NULL);
        memory_store(vm, to, 4, single_to_bits((float)at_most(value, FLT_MAX)));
    } else if (type == 'd') {
        value = strtod(text, NULL);
        store_word(vm, to, double_to_bits((double)at_most(value, DBL_MAX)));
    } else {
        value = strtold(text, NULL);
        guest_put_long_double(vm, to, at_most(value, LDBL_MAX));
    }
    return well_formed && !isinf(value);
}

static bool read_truth(Input *input, VmAddress to) {
    const bool value = peek(input) == 't';
    for (const char *rest = value ? "true" : "false"; *rest; rest++) {
        if (!keep_one_of(input, (const char[]){*rest, 0})) {
            memory_store(input->stream.vm, to, 1, false);
            return false;
        }
    }
    memory_store(input->stream.vm, to, 1, value);
    return true;
}

static void store_string(Input *input, VmAddress string) {
    string_set_length(input->stream.vm, string, 0);
    string_append(input->stream.vm, string, buffer_text(&input->text));
}

/* Into a string if type is 'S', and else into an array of `capacity` characters. */
static bool read_word(Input *input, char type, VmAddress to, uint64_t capacity) {
    const uint64_t width = stream_take_width(&input->stream);
    uint64_t most = width ? least(width, capacity) : capacity;
    if (type == 'P')
        most--; /* for the final zero */
    while (input->text.length < most) {
        const int byte = peek(input);
        if (byte == END_OF_STREAM || byte_is_space((char)byte))
            break;
        if (!keep(input))
            break;
    }
    if (type == 'S')
        store_string(input, to);
    else
        guest_put_string(input->stream.vm, to, buffer_text(&input->text));
    return input->text.length > 0;
}

static bool read_character(Input *input, VmAddress to) {
    if (peek(input) == END_OF_STREAM)
        return false;
    if (!keep(input))
        return false;
    return memory_write(input->stream.vm, to, input->text.bytes, 1);
}

static bool read_value(Call *call, Input *input, char type, VmAddress to) {
    if (type == 'b' && input->stream.flags & FLAG_BOOLALPHA)
        return read_truth(input, to);
    if (cxx_is_integer(type))
        return read_integer(input, type, to);
    if (cxx_is_real(type))
        return read_real(input, type, to);
    if (type == 'S' || type == 'P')
        return read_word(input, type, to, UINT64_MAX);
    if (type == 'c')
        return read_character(input, to);
    return cxx_unknown_overload(call);
}

/* Members and free functions alike take the stream and then where the value goes. */
static uint64_t extract_value(Call *call) {
    SCOPED(input_release) Input input = {0};
    if (!begin(&input, call->vm, call->words[0], true))
        return end(&input, true);
    const bool succeeded = read_value(call, &input, cxx_last_parameter(call), call->words[1]);
    return end(&input, !succeeded);
}

/* The arguments are the stream, an array and its capacity. */
static uint64_t extract_array(Call *call) {
    SCOPED(input_release) Input input = {0};
    if (!begin(&input, call->vm, call->words[0], true))
        return end(&input, true);
    const bool succeeded = read_word(&input, 'P', call->words[1], call->words[2]);
    return end(&input, !succeeded);
}

static uint64_t extract_space(Call *call) {
    SCOPED(input_release) Input input = {0};
    if (begin(&input, call->vm, call->words[0], false))
        drop_space(&input);
    return end(&input, false);
}

/* Gathers at most `most` bytes. True if the delimiter comes next. */
static bool keep_until(Input *input, int delimiter, uint64_t most) {
    for (;;) {
        const int byte = peek(input);
        if (byte == END_OF_STREAM)
            return false;
        if (byte == delimiter)
            return true;
        if (input->text.length >= most)
            return false;
        if (!keep(input))
            return false;
    }
}

/* The argument in that word if the last parameter is a character; else the end of a line. */
static int delimiter_of(const Call *call, int word) {
    return cxx_last_parameter(call) == 'c' ? (uint8_t)call->words[word] : '\n';
}

static uint64_t extract_line(Call *call) {
    SCOPED(input_release) Input input = {0};
    if (!begin(&input, call->vm, call->words[0], false))
        return end(&input, true);
    const bool delimited = keep_until(&input, delimiter_of(call, 2), UINT64_MAX);
    if (delimited)
        drop(&input);
    store_string(&input, call->words[1]);
    return end(&input, !delimited && !input.text.length);
}

/* What get and getline share: the arguments are an array, its capacity and perhaps a delimiter.
 * True if the delimiter comes next. */
static bool gather_for_array(Call *call, Input *input, uint64_t capacity) {
    if (!begin(input, call->vm, call->words[0], false))
        return false;
    if (!capacity)
        return false;
    return keep_until(input, delimiter_of(call, 3), capacity - 1);
}

static uint64_t capacity_of(const Call *call) {
    return (uint64_t)GREATER((int64_t)call->words[2], 0);
}

static uint64_t member_get_array(Call *call) {
    SCOPED(input_release) Input input = {0};
    gather_for_array(call, &input, capacity_of(call));
    guest_put_cut(call->vm, call->words[1], capacity_of(call), buffer_text(&input.text));
    return end_counted(&input, input.text.length, !input.text.length);
}

/* Unlike get, this takes the delimiter too, and fails if the line does not fit. */
static uint64_t member_getline(Call *call) {
    SCOPED(input_release) Input input = {0};
    const bool delimited = gather_for_array(call, &input, capacity_of(call));
    uint64_t count = input.text.length;
    if (delimited) {
        drop(&input);
        count++;
    }
    guest_put_cut(call->vm, call->words[1], capacity_of(call), buffer_text(&input.text));
    const bool was_cut = !delimited && !input.state;
    return end_counted(&input, count, !count || was_cut);
}

static int begin_and_peek(Call *call, Input *input) {
    if (!begin(input, call->vm, call->words[0], false))
        return END_OF_STREAM;
    return peek(input);
}

/* It returns the character, or stores it in its argument. */
static uint64_t member_get(Call *call) {
    const bool stores = cxx_has_parameters(call);
    SCOPED(input_release) Input input = {0};
    const int byte = begin_and_peek(call, &input);
    if (byte == END_OF_STREAM) {
        end_counted(&input, 0, true);
    } else {
        drop(&input);
        if (stores)
            memory_store(call->vm, call->words[1], 1, (uint64_t)byte);
        end_counted(&input, 1, false);
    }
    return stores ? call->words[0] : (uint64_t)byte;
}

static uint64_t member_peek(Call *call) {
    SCOPED(input_release) Input input = {0};
    const int byte = begin_and_peek(call, &input);
    end_counted(&input, 0, false);
    return (uint64_t)byte;
}

static uint64_t member_ignore(Call *call) {
    const size_t given = strlen(call->signature->shape);
    const int64_t most = given ? (int64_t)call->words[1] : 1;
    const int delimiter = given > 1 ? (int32_t)call->words[2] : END_OF_STREAM;
    SCOPED(input_release) Input input = {0};
    if (!begin(&input, call->vm, call->words[0], false))
        return end_counted(&input, 0, false);
    int64_t count = 0;
    while (count < most) {
        const int byte = peek(&input);
        if (byte == END_OF_STREAM)
            break;
        drop(&input);
        count++;
        if (byte == delimiter)
            break;
    }
    return end_counted(&input, (uint64_t)count, false);
}

/* Reads at most `most` of the bytes that the call asks for, and returns how many it got. */
static uint64_t read_bytes(Call *call, Input *input, int64_t most) {
    const uint64_t wanted = least(call->words[2], (uint64_t)GREATER(most, 0));
    const uint64_t count =
        streambuf_call(call->vm, input->stream.buffer, SLOT_XSGETN, call->words[1], wanted, 0);
    if (count != wanted)
        input->state |= STATE_END | STATE_FAIL;
    return count;
}

static uint64_t member_read(Call *call) {
    SCOPED(input_release) Input input = {0};
    uint64_t count = 0;
    if (begin(&input, call->vm, call->words[0], false))
        count = read_bytes(call, &input, INT64_MAX);
    return end_counted(&input, count, false);
}

static uint64_t member_read_some(Call *call) {
    SCOPED(input_release) Input input = {0};
    uint64_t count = 0;
    if (begin(&input, call->vm, call->words[0], false))
        count = read_bytes(call, &input, streambuf_available(call->vm, input.stream.buffer));
    end_counted(&input, count, false);
    return count;
}

static uint64_t member_put_back(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    stream_clear(&stream, stream_state(&stream) & ~(uint32_t)STATE_END);
    const int byte = cxx_has_parameters(call) ? (uint8_t)call->words[1] : END_OF_STREAM;
    SCOPED(input_release) Input input = {0};
    if (!begin(&input, call->vm, stream.self, false))
        return end_counted(&input, 0, false);
    if (streambuf_put_back(call->vm, stream.buffer, byte) == END_OF_STREAM)
        input.state |= STATE_BAD;
    return end_counted(&input, 0, false);
}

static uint64_t member_count(Call *call) {
    return load_word(call->vm, call->words[0] + ISTREAM_LAST_COUNT);
}

static uint64_t sentry_construct(Call *call) {
    SCOPED(input_release) Input input = {0};
    const bool keeps_space = call->words[2] & 1;
    const bool good = begin(&input, call->vm, call->words[1], !keeps_space);
    memory_store(call->vm, call->words[0], 1, good);
    return end(&input, false);
}

const LibraryRow cxx_istream_rows[] = {
    {"istream::operator>>(istream& (*)(istream&))", stream_manipulate},
    {"istream::operator>>(ios& (*)(ios&))|istream::operator>>(ios_base& (*)(ios_base&))",
     stream_manipulate_ios},
    {"istream::operator>>|istream::_M_extract|operator>>", extract_value},
    {"__istream_extract", extract_array},
    {"ws", extract_space},
    {"getline", extract_line},
    {"istream::get(char*, long)|istream::get(char*, long, char)", member_get_array},
    {"istream::getline", member_getline},
    {"istream::get()|istream::get(char&)", member_get},
    {"istream::peek", member_peek},
    {"istream::ignore", member_ignore},
    {"istream::read", member_read},
    {"istream::readsome", member_read_some},
    {"istream::unget|istream::putback", member_put_back},
    {"istream::gcount", member_count},
    {"istream::sync", return_variant},
    {"istream::sentry::sentry", sentry_construct},
    {0},
};
