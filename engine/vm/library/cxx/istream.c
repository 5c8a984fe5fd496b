/* istream.c: input from streams. */
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/vm/library/cxx/streams.h"

enum { LAST_COUNT = 8 /* the field that gcount returns */ };

/* One operation: what it has gathered, and the state that it will leave. */
typedef struct {
    IoStream stream;
    Buffer text;
    uint32_t state;
} Input;

static int peek(Input *input) {
    const int byte = streambuf_peek(input->stream.vm, input->stream.buffer);
    input->state |= byte == END_OF_STREAM ? STATE_END : 0;
    return byte;
}

static void drop(Input *input) { streambuf_take(input->stream.vm, input->stream.buffer); }

static bool keep(Input *input) {
    buffer_add_byte(&input->text, (char)streambuf_take(input->stream.vm, input->stream.buffer));
    return library_buffer_fits(input->stream.vm, &input->text, 0);
}

static bool keep_one_of(Input *input, const char *bytes) {
    const int byte = peek(input);
    return byte > 0 && strchr(bytes, byte) && keep(input);
}

static void drop_space(Input *input) {
    while (byte_is_space((char)peek(input)))
        drop(input);
}

/* What a sentry does. */
static bool begin(Input *input, Vm *vm, VmAddress self, bool skips) {
    *input = (Input){stream_at(vm, self)};
    const bool good = stream_prepare(&input->stream);
    if (good && skips && input->stream.flags & FLAG_SKIPWS)
        drop_space(input);
    input->state |= good && !input->state ? 0 : STATE_FAIL;
    return !input->state;
}

static uint64_t end(Input *input, bool failed) {
    buffer_release(&input->text);
    stream_add_state(&input->stream, input->state | (failed ? STATE_FAIL : 0));
    return input->stream.self;
}

static uint64_t end_counted(Input *input, uint64_t count, bool failed) {
    store_word(input->stream.vm, input->stream.self + LAST_COUNT, count);
    return end(input, failed);
}

static bool keep_digits(Input *input, int base) {
    const size_t before = input->text.length;
    for (int value;
         (value = byte_hex_value((char)peek(input))) >= 0 && value < base && keep(input);)
        continue;
    return input->text.length > before;
}

/* A number that does not fit gives the nearest that does, and fails. */
static bool read_integer(Input *input, char type, VmAddress to) {
    const uint32_t choice = input->stream.flags & FLAGS_BASE;
    int base = choice == FLAG_HEX ? 16 : choice == FLAG_OCT ? 8 : choice ? 10 : 0;
    keep_one_of(input, "+-");
    bool digits = keep_one_of(input, "0");
    if (digits && (!base || base == 16) && keep_one_of(input, "xX")) {
        base = 16;
        digits = false;
    }
    base = base ? base : digits ? 8 : 10;
    digits |= keep_digits(input, base);
    const char *text = buffer_string(&input->text);
    const bool negative = text[0] == '-', is_signed = strchr("hil", type);
    const unsigned size = type == 'b' ? 1 : strchr("hH", type) ? 2 : strchr("iu", type) ? 4 : 8;
    const uint64_t most =
        type == 'b' ? 1 : (UINT64_MAX >> (64 - 8 * size + is_signed)) + (is_signed && negative);
    errno = 0;
    const uint64_t magnitude = strtoull(text + negative, NULL, base);
    const bool fits = !errno && magnitude <= most;
    memory_store(input->stream.vm, to, size, !fits ? most : negative ? -magnitude : magnitude);
    return digits && fits;
}

static bool read_real(Input *input, char type, VmAddress to) {
    Vm *vm = input->stream.vm;
    keep_one_of(input, "+-");
    bool digits = keep_digits(input, 10);
    if (keep_one_of(input, "."))
        digits |= keep_digits(input, 10);
    if (digits && keep_one_of(input, "eE")) {
        keep_one_of(input, "+-");
        digits = keep_digits(input, 10);
    }
    const char *text = digits ? buffer_string(&input->text) : "";
    const long double read = type == 'f'   ? strtof(text, NULL)
                             : type == 'd' ? strtod(text, NULL)
                                           : strtold(text, NULL);
    const long double most = type == 'f' ? FLT_MAX : type == 'd' ? DBL_MAX : LDBL_MAX;
    const long double value = isinf(read) ? copysignl(most, read) : read;
    if (type == 'e')
        guest_put_long_double(vm, to, value);
    else if (type == 'd')
        store_word(vm, to, double_to_bits((double)value));
    else
        memory_store(vm, to, 4, single_to_bits((float)value));
    return digits && !isinf(read);
}

static bool read_truth(Input *input, VmAddress to) {
    const bool value = peek(input) == 't';
    const char *rest = value ? "true" : "false";
    while (*rest && keep_one_of(input, (const char[]){*rest, 0}))
        rest++;
    memory_store(input->stream.vm, to, 1, value && !*rest);
    return !*rest;
}

static void store_string(Input *input, VmAddress string) {
    string_set_length(input->stream.vm, string, 0);
    string_append(input->stream.vm, string, buffer_text(&input->text));
}

/* Into a string, or an array of so many characters. */
static bool read_word(Input *input, char type, VmAddress to, uint64_t capacity) {
    const uint64_t width = stream_take_width(&input->stream);
    const uint64_t most = least(width ? width : UINT64_MAX, capacity) - (type == 'P');
    for (int byte; input->text.length < most && (byte = peek(input)) != END_OF_STREAM &&
                   !byte_is_space((char)byte) && keep(input);)
        continue;
    if (type == 'S')
        store_string(input, to);
    else
        guest_put_string(input->stream.vm, to, buffer_text(&input->text));
    return input->text.length;
}

static bool read_value(Call *call, Input *input, char type, VmAddress to) {
    if (type == 'b' && input->stream.flags & FLAG_BOOLALPHA)
        return read_truth(input, to);
    if (strchr("bhHiuln", type))
        return read_integer(input, type, to);
    if (strchr("fde", type))
        return read_real(input, type, to);
    if (type == 'S' || type == 'P')
        return read_word(input, type, to, call->row->variant ? call->words[2] : UINT64_MAX);
    if (type != 'c')
        return cxx_unknown_overload(call);
    return peek(input) != END_OF_STREAM && keep(input) &&
           memory_write(call->vm, to, input->text.bytes, 1);
}

/* Members and free functions alike take the stream and then where the value goes. variant: an
 * array's capacity follows. */
static uint64_t extract_value(Call *call) {
    const char *shape = call->signature->shape;
    const char type = call->row->variant ? 'P' : *shape ? shape[strlen(shape) - 1] : '?';
    Input input;
    return end(&input, !begin(&input, call->vm, call->words[0], true) ||
                           !read_value(call, &input, type, call->words[1]));
}

static uint64_t extract_space(Call *call) {
    Input input;
    if (begin(&input, call->vm, call->words[0], false))
        drop_space(&input);
    return end(&input, false);
}

/* Gathers at most `most` bytes. True if the delimiter comes next. */
static bool keep_until(Input *input, int delimiter, uint64_t most) {
    int byte;
    while ((byte = peek(input)) != END_OF_STREAM && byte != delimiter &&
           input->text.length < most && keep(input))
        continue;
    return byte != END_OF_STREAM && byte == delimiter;
}

/* The last parameter, if it is a character. */
static int delimiter_of(const Call *call, int word) {
    return text_ends_with(text_of(call->signature->shape), "c") ? (uint8_t)call->words[word] : '\n';
}

static uint64_t extract_line(Call *call) {
    Input input;
    if (!begin(&input, call->vm, call->words[0], false))
        return end(&input, true);
    const bool delimited = keep_until(&input, delimiter_of(call, 2), UINT64_MAX);
    if (delimited)
        drop(&input);
    store_string(&input, call->words[1]);
    return end(&input, !delimited && !input.text.length);
}

/* variant: getline, which takes the delimiter too and fails if the line does not fit. */
static uint64_t member_get_array(Call *call) {
    const uint64_t capacity = (int64_t)call->words[2] > 0 ? call->words[2] : 0;
    Input input;
    const bool delimited = begin(&input, call->vm, call->words[0], false) && capacity &&
                           keep_until(&input, delimiter_of(call, 3), capacity - 1) &&
                           call->row->variant;
    if (delimited)
        drop(&input);
    guest_put_cut(call->vm, call->words[1], capacity, buffer_text(&input.text));
    const uint64_t count = input.text.length + delimited;
    return end_counted(&input, count, !count || (call->row->variant && !delimited && !input.state));
}

/* It returns the character, or stores it in its argument. */
static uint64_t member_get(Call *call) {
    Input input;
    const int byte = begin(&input, call->vm, call->words[0], false) ? peek(&input) : END_OF_STREAM;
    const bool got = byte != END_OF_STREAM, stores = *call->signature->shape;
    if (got)
        drop(&input);
    if (got && stores)
        memory_store(call->vm, call->words[1], 1, (uint64_t)byte);
    end_counted(&input, got, !got);
    return stores ? call->words[0] : (uint64_t)byte;
}

static uint64_t member_peek(Call *call) {
    Input input;
    const int byte = begin(&input, call->vm, call->words[0], false) ? peek(&input) : END_OF_STREAM;
    end_counted(&input, 0, false);
    return (uint64_t)byte;
}

static uint64_t member_ignore(Call *call) {
    const size_t given = strlen(call->signature->shape);
    const int64_t most = given ? (int64_t)call->words[1] : 1;
    const int delimiter = given > 1 ? (int32_t)call->words[2] : END_OF_STREAM;
    Input input;
    int64_t count = 0;
    for (bool more = begin(&input, call->vm, call->words[0], false); more && count < most;
         count++) {
        const int byte = peek(&input);
        if (byte == END_OF_STREAM)
            break;
        drop(&input);
        more = byte != delimiter;
    }
    return end_counted(&input, (uint64_t)count, false);
}

/* variant: readsome, which takes only what is there and returns how much that was. */
static uint64_t member_read(Call *call) {
    Input input;
    uint64_t wanted = call->words[2], count = 0;
    if (begin(&input, call->vm, call->words[0], false)) {
        const int64_t there =
            call->row->variant ? streambuf_available(call->vm, input.stream.buffer) : INT64_MAX;
        wanted = least(wanted, there < 0 ? 0 : (uint64_t)there);
        count =
            streambuf_call(call->vm, input.stream.buffer, SLOT_XSGETN, call->words[1], wanted, 0);
        input.state |= count == wanted ? 0 : STATE_END | STATE_FAIL;
    }
    end_counted(&input, count, false);
    return call->row->variant ? count : call->words[0];
}

static uint64_t member_put_back(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    stream_clear(&stream, stream_state(&stream) & ~(uint32_t)STATE_END);
    const int byte = *call->signature->shape ? (uint8_t)call->words[1] : END_OF_STREAM;
    Input input;
    if (begin(&input, call->vm, stream.self, false) &&
        streambuf_put_back(call->vm, stream.buffer, byte) == END_OF_STREAM)
        input.state |= STATE_BAD;
    return end_counted(&input, 0, false);
}

static uint64_t member_count(Call *call) {
    return load_word(call->vm, call->words[0] + LAST_COUNT);
}

static uint64_t sentry_construct(Call *call) {
    Input input;
    memory_store(call->vm, call->words[0], 1,
                 begin(&input, call->vm, call->words[1], !(call->words[2] & 1)));
    return end(&input, false);
}

const LibraryRow cxx_istream_rows[] = {
    {"istream::operator>>(istream& (*)(istream&))", stream_manipulate},
    {"istream::operator>>(ios& (*)(ios&))|istream::operator>>(ios_base& (*)(ios_base&))",
     stream_manipulate, true},
    {"istream::operator>>|istream::_M_extract|operator>>", extract_value},
    {"__istream_extract", extract_value, true},
    {"ws", extract_space},
    {"getline", extract_line},
    {"istream::get(char*, long)|istream::get(char*, long, char)", member_get_array},
    {"istream::getline", member_get_array, true},
    {"istream::get()|istream::get(char&)", member_get},
    {"istream::peek", member_peek},
    {"istream::ignore", member_ignore},
    {"istream::read", member_read},
    {"istream::readsome", member_read, true},
    {"istream::unget|istream::putback", member_put_back},
    {"istream::gcount", member_count},
    {"istream::sync", return_variant},
    {"istream::sentry::sentry", sentry_construct},
    {0},
};
