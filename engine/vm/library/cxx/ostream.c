/* ostream.c: output to streams. Numbers are formatted by the host, as printf would. */
#include <stdio.h>

#include "engine/vm/library/cxx/streams.h"

enum { PRECISION_LIMIT = 1 << 20 };

static void flush(const IoStream *stream) {
    if (!stream->buffer)
        return;
    if ((int32_t)streambuf_call(stream->vm, stream->buffer, SLOT_SYNC, 0, 0, 0) < 0)
        stream_add_state(stream, STATE_BAD);
}

/* What a sentry does. False if the stream is not fit to be written to. */
static bool begin(const IoStream *stream) {
    if (stream_prepare(stream))
        return true;
    if (stream_state(stream) & STATE_BAD)
        stream_add_state(stream, STATE_FAIL);
    return false;
}

static uint64_t end(const IoStream *stream, bool written) {
    if (!written)
        stream_add_state(stream, STATE_BAD);
    else if (stream->flags & FLAG_UNITBUF)
        flush(stream);
    return stream->self;
}

static bool put_bytes(const IoStream *stream, VmAddress bytes, uint64_t length) {
    if (!length)
        return true;
    return streambuf_call(stream->vm, stream->buffer, SLOT_XSPUTN, bytes, length, 0) == length;
}

/* How many of a field's bytes go before its padding. prefix is the length of a sign or "0x". */
static uint64_t bytes_before_padding(uint32_t flags, uint64_t length, uint64_t prefix) {
    switch (flags & (FLAG_LEFT | FLAG_RIGHT | FLAG_INTERNAL)) {
    case FLAG_LEFT: return length;
    case FLAG_INTERNAL: return prefix;
    default: return 0;
    }
}

static bool put_padded(const IoStream *stream, VmAddress bytes, uint64_t length, uint64_t prefix) {
    const uint64_t width = stream_take_width(stream);
    const char fill = (char)memory_load(stream->vm, stream->ios + IOS_FILL, 1);
    if (width <= length)
        return put_bytes(stream, bytes, length);
    const uint64_t before = bytes_before_padding(stream->flags, length, prefix);
    if (!put_bytes(stream, bytes, before))
        return false;
    for (uint64_t i = length; i < width; i++)
        if (!streambuf_put(stream->vm, stream->buffer, fill))
            return false;
    return put_bytes(stream, bytes + before, length - before);
}

static uint64_t insert(const IoStream *stream, VmAddress bytes, uint64_t length, uint64_t prefix) {
    if (!begin(stream))
        return stream->self;
    return end(stream, put_padded(stream, bytes, length, prefix));
}

/* The streambuf may be the program's own, so the host's text is first copied to the guest. */
static uint64_t insert_text(const IoStream *stream, Text text, uint64_t prefix) {
    const VmAddress copy = memory_copy_string(stream->vm, text);
    insert(stream, copy, text.length, prefix);
    memory_free(stream->vm, OBJECT_LIBRARY, copy);
    return stream->self;
}

static uint64_t prefix_length(Text number) {
    if (text_starts_with(number, "-") || text_starts_with(number, "+"))
        return 1;
    if (text_starts_with(number, "0x") || text_starts_with(number, "0X"))
        return 2;
    return 0;
}

static uint64_t insert_number(const IoStream *stream, const Buffer *number) {
    const Text text = buffer_text(number);
    if (library_buffer_fits(stream->vm, number, 0))
        insert_text(stream, text, prefix_length(text));
    return stream->self;
}

static void format_integer(uint32_t flags, char type, uint64_t word, Buffer *out) {
    /* Shifting up and back down cuts the word to its size, and extends the sign if it has one. */
    const unsigned unused = 64 - 8 * cxx_integer_size(type);
    const uint32_t base = flags & FLAGS_BASE;
    word <<= unused;
    if (base == FLAG_HEX || base == FLAG_OCT) {
        char letter = 'o';
        if (base == FLAG_HEX)
            letter = flags & FLAG_UPPERCASE ? 'X' : 'x';
        /* Without a width, "-" is a flag that does nothing. */
        const char format[] = {'%', flags & FLAG_SHOWBASE ? '#' : '-', 'l', 'l', letter, 0};
        buffer_format(out, format, (unsigned long long)(word >> unused));
    } else if (strchr("hilb", type)) {
        buffer_format(out, flags & FLAG_SHOWPOS ? "%+lld" : "%lld", (long long)word >> unused);
    } else {
        buffer_add_unsigned(out, word >> unused);
    }
}

/* printf's letter for the stream's style of floating-point numbers. */
static char conversion_letter(uint32_t flags) {
    const bool upper = flags & FLAG_UPPERCASE;
    switch (flags & (FLAG_FIXED | FLAG_SCIENTIFIC)) {
    case 0: return upper ? 'G' : 'g';
    case FLAG_FIXED: return 'f';
    case FLAG_SCIENTIFIC: return upper ? 'E' : 'e';
    default: return upper ? 'A' : 'a';
    }
}

static int precision_of(const IoStream *stream) {
    const int64_t given = (int64_t)load_word(stream->vm, stream->ios + IOS_PRECISION);
    const bool is_hexadecimal = stream->flags & FLAG_FIXED && stream->flags & FLAG_SCIENTIFIC;
    if (is_hexadecimal)
        return -1; /* as many digits as are needed */
    if (given < 0)
        return 6;
    return (int)least(given, PRECISION_LIMIT);
}

static void format_real(const IoStream *stream, char type, long double value, Buffer *out) {
    const uint32_t flags = stream->flags;
    const int precision = precision_of(stream);
    char format[16];
    snprintf(format, sizeof format, "%%%s%s.*%s%c", flags & FLAG_SHOWPOS ? "+" : "",
             flags & FLAG_SHOWPOINT ? "#" : "", type == 'e' ? "L" : "", conversion_letter(flags));
    if (type == 'e')
        buffer_format(out, format, precision, value);
    else
        buffer_format(out, format, precision, (double)value);
}

/* Copies all that another streambuf has. It is a failure if that is nothing. */
static uint64_t insert_buffer(const IoStream *stream, VmAddress source) {
    const bool good = begin(stream);
    if (!source)
        return end(stream, false);
    if (!good)
        return end(stream, true);
    bool copied = false;
    for (;;) {
        const int byte = streambuf_peek(stream->vm, source);
        if (byte == END_OF_STREAM)
            break;
        if (!streambuf_put(stream->vm, stream->buffer, (char)byte))
            break;
        streambuf_take(stream->vm, source);
        copied = true;
    }
    if (!copied)
        stream_add_state(stream, STATE_FAIL);
    return end(stream, true);
}

static uint64_t insert_c_string(const IoStream *stream, VmAddress string) {
    if (!string)
        return end(stream, false);
    return insert(stream, string, guest_string(stream->vm, string).length, 0);
}

static uint64_t insert_string(const IoStream *stream, VmAddress address) {
    const CxxString string = string_load(stream->vm, address);
    return insert(stream, string.data, string.length, 0);
}

static long double real_argument(const Call *call, char type) {
    switch (type) {
    case 'f': return single_from_bits((uint32_t)call->words[1]);
    case 'd': return double_from_bits(call->words[1]);
    default: return call_long_double(call, 1);
    }
}

/* Members and free functions alike take the stream and then the value. */
static uint64_t insert_value(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    const char type = cxx_last_parameter(call);
    const uint64_t word = type == 'b' ? call->words[1] & 1 : call->words[1];
    const char character = (char)word;
    switch (type) {
    case 'P': return insert_c_string(&stream, word);
    case 'S': return insert_string(&stream, word);
    case 'c': return insert_text(&stream, (Text){&character, 1}, 0);
    case 'B': return insert_buffer(&stream, word);
    default: break;
    }
    if (type == 'b' && stream.flags & FLAG_BOOLALPHA)
        return insert_text(&stream, word ? TEXT("true") : TEXT("false"), 0);
    SCOPED(buffer_release) Buffer number = {0};
    if (type == 'v')
        format_integer(FLAG_HEX | FLAG_SHOWBASE, 'n', word, &number);
    else if (cxx_is_integer(type))
        format_integer(stream.flags, type, word, &number);
    else if (cxx_is_real(type))
        format_real(&stream, type, real_argument(call, type), &number);
    else
        return cxx_unknown_overload(call);
    return insert_number(&stream, &number);
}

/* variant: the size of a part. */
static uint64_t insert_complex(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    const unsigned size = (unsigned)call->row->variant;
    SCOPED(buffer_release) Buffer text = {0};
    for (uint64_t part = 0; part < 2; part++) {
        const uint64_t bits = memory_load(call->vm, call->words[1] + part * size, size);
        buffer_add_byte(&text, part ? ',' : '(');
        format_real(&stream, 'd', float_to_host(size == 4 ? FLOAT_SINGLE : FLOAT_DOUBLE, bits),
                    &text);
    }
    buffer_add_byte(&text, ')');
    return insert_number(&stream, &text);
}

static uint64_t insert_null(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    return insert_text(&stream, TEXT("nullptr"), 0);
}

static uint64_t insert_characters(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    return insert(&stream, call->words[1], call->words[2], 0);
}

static uint64_t member_write(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (!begin(&stream))
        return stream.self;
    return end(&stream, put_bytes(&stream, call->words[1], call->words[2]));
}

static void put_character(const IoStream *stream, char character) {
    if (begin(stream))
        end(stream, streambuf_put(stream->vm, stream->buffer, character));
}

/* Also serves std::ends, whose missing argument reads as a zero byte. */
static uint64_t member_put(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    put_character(&stream, (char)call->words[1]);
    return stream.self;
}

static uint64_t end_line(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    put_character(&stream, '\n');
    flush(&stream);
    return stream.self;
}

static uint64_t member_flush(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    flush(&stream);
    return stream.self;
}

static bool has_failed(const IoStream *stream) {
    return stream_state(stream) & (STATE_BAD | STATE_FAIL);
}

/* variant: the direction, here and below. */
static uint64_t member_tell(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (call->row->variant == MODE_IN && stream_state(&stream))
        stream_add_state(&stream, STATE_FAIL);
    if (has_failed(&stream))
        return GUEST_FAILURE;
    return streambuf_call(call->vm, stream.buffer, SLOT_SEEKOFF, 0, SEEK_CUR,
                          (uint64_t)call->row->variant);
}

static uint64_t member_seek(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (call->row->variant == MODE_IN)
        stream_clear(&stream, stream_state(&stream) & ~(uint32_t)STATE_END);
    if (has_failed(&stream))
        return stream.self;
    const int slot = *call->signature->shape == 'l' ? SLOT_SEEKOFF : SLOT_SEEKPOS;
    const uint64_t position = streambuf_call(call->vm, stream.buffer, slot, call->words[1],
                                             call->words[2], (uint64_t)call->row->variant);
    if (position == GUEST_FAILURE)
        stream_add_state(&stream, STATE_FAIL);
    return stream.self;
}

/* An ostream's sentry has two fields: whether the stream is good, and the stream. */
static uint64_t sentry_construct(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[1]);
    const bool good = begin(&stream);
    const uint64_t fields[] = {good, stream.self};
    return memory_write(call->vm, call->words[0], fields, sizeof fields);
}

static uint64_t sentry_destroy(Call *call) {
    const IoStream stream = stream_at(call->vm, load_word(call->vm, call->words[0] + 8));
    return end(&stream, true);
}

static uint64_t sentry_test(Call *call) { return memory_load(call->vm, call->words[0], 1); }

const LibraryRow cxx_ostream_rows[] = {
    {"ostream::operator<<(ostream& (*)(ostream&))", stream_manipulate},
    {"ostream::operator<<(ios& (*)(ios&))|ostream::operator<<(ios_base& (*)(ios_base&))",
     stream_manipulate_ios},
    {"ostream::operator<<(decltype(nullptr))", insert_null},
    {"ostream::operator<<|ostream::_M_insert|operator<<", insert_value},
    {"_ZStlsIfcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", insert_complex,
     4},
    {"_ZStlsIdcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", insert_complex,
     8},
    {"__ostream_insert", insert_characters},
    {"ostream::write|ostream::_M_write", member_write},
    {"ostream::put|ends", member_put},
    {"endl", end_line},
    {"ostream::flush|flush", member_flush},
    {"ostream::tellp", member_tell, MODE_OUT},
    {"istream::tellg", member_tell, MODE_IN},
    {"ostream::seekp", member_seek, MODE_OUT},
    {"istream::seekg", member_seek, MODE_IN},
    {"ostream::sentry::sentry", sentry_construct},
    {"ostream::sentry::~sentry", sentry_destroy},
    {"ostream::sentry::operator bool|istream::sentry::operator bool", sentry_test},
    {0},
};
