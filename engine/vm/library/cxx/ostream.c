/* ostream.c: output to streams. Numbers are formatted by the host, as printf would. */
#include <stdio.h>

#include "engine/vm/library/cxx/streams.h"

enum { PRECISION_LIMIT = 1 << 20 };

static void flush(const IoStream *stream) {
    if (stream->buffer &&
        (int32_t)streambuf_call(stream->vm, stream->buffer, SLOT_SYNC, 0, 0, 0) < 0)
        stream_add_state(stream, STATE_BAD);
}

static bool begin(const IoStream *stream) {
    if (stream_prepare(stream))
        return true;
    stream_add_state(stream, stream_state(stream) & STATE_BAD ? STATE_FAIL : 0);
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
    return !length ||
           streambuf_call(stream->vm, stream->buffer, SLOT_XSPUTN, bytes, length, 0) == length;
}

/* Internal padding goes after the prefix: a sign or "0x". */
static uint64_t insert(const IoStream *stream, VmAddress bytes, uint64_t length, uint64_t prefix) {
    if (!begin(stream))
        return stream->self;
    const uint64_t width = stream_take_width(stream);
    const uint32_t adjustment = stream->flags & (FLAG_LEFT | FLAG_RIGHT | FLAG_INTERNAL);
    const uint64_t before = adjustment == FLAG_LEFT || width <= length ? length
                            : adjustment == FLAG_INTERNAL              ? prefix
                                                                       : 0;
    const char fill = (char)memory_load(stream->vm, stream->ios + IOS_FILL, 1);
    bool written = put_bytes(stream, bytes, before);
    for (uint64_t i = length; written && i < width; i++)
        written = streambuf_put(stream->vm, stream->buffer, fill);
    return end(stream, written && put_bytes(stream, bytes + before, length - before));
}

static uint64_t insert_text(const IoStream *stream, Text text, uint64_t prefix) {
    const VmAddress copy = memory_copy_string(stream->vm, text);
    insert(stream, copy, text.length, prefix);
    memory_free(stream->vm, OBJECT_LIBRARY, copy);
    return stream->self;
}

static uint64_t insert_number(const IoStream *stream, Buffer *number) {
    const Text text = buffer_text(number);
    const bool has_sign = text_starts_with(text, "-") || text_starts_with(text, "+");
    const bool has_base = text_starts_with(text, "0x") || text_starts_with(text, "0X");
    if (library_buffer_fits(stream->vm, number, 0))
        insert_text(stream, text, has_sign ? 1 : has_base ? 2 : 0);
    buffer_release(number);
    return stream->self;
}

static void format_integer(uint32_t flags, char type, uint64_t word, Buffer *out) {
    const unsigned unused = strchr("hH", type) ? 48 : strchr("iub", type) ? 32 : 0;
    const uint32_t base = flags & FLAGS_BASE;
    word <<= unused;
    if (base == FLAG_HEX || base == FLAG_OCT) {
        const char letter = base == FLAG_OCT ? 'o' : flags & FLAG_UPPERCASE ? 'X' : 'x';
        const char format[] = {'%', flags & FLAG_SHOWBASE ? '#' : '-', 'l', 'l', letter, 0};
        buffer_format(out, format, (unsigned long long)(word >> unused));
    } else if (strchr("hilb", type)) {
        buffer_format(out, flags & FLAG_SHOWPOS ? "%+lld" : "%lld", (long long)word >> unused);
    } else {
        buffer_add_unsigned(out, word >> unused);
    }
}

static void format_real(const IoStream *stream, char type, long double value, Buffer *out) {
    const uint32_t flags = stream->flags, style = flags & (FLAG_FIXED | FLAG_SCIENTIFIC);
    const char letter = !style                     ? 'g'
                        : style == FLAG_FIXED      ? 'f'
                        : style == FLAG_SCIENTIFIC ? 'e'
                                                   : 'a';
    const int64_t given = (int64_t)load_word(stream->vm, stream->ios + IOS_PRECISION);
    const int precision = letter == 'a' ? -1 : given < 0 ? 6 : (int)least(given, PRECISION_LIMIT);
    char format[16];
    snprintf(format, sizeof format, "%%%s%s.*%s%c", flags & FLAG_SHOWPOS ? "+" : "",
             flags & FLAG_SHOWPOINT ? "#" : "", type == 'e' ? "L" : "",
             flags & FLAG_UPPERCASE && letter != 'f' ? letter ^ 32 : letter);
    if (type == 'e')
        buffer_format(out, format, precision, value);
    else
        buffer_format(out, format, precision, (double)value);
}

static uint64_t insert_buffer(const IoStream *stream, VmAddress source) {
    if (!begin(stream) || !source)
        return end(stream, source);
    bool copied = false;
    for (int byte; (byte = streambuf_peek(stream->vm, source)) != END_OF_STREAM &&
                   streambuf_put(stream->vm, stream->buffer, (char)byte);
         copied = true)
        streambuf_take(stream->vm, source);
    stream_add_state(stream, copied ? 0 : STATE_FAIL);
    return end(stream, true);
}

/* Members and free functions alike take the stream and then the value. */
static uint64_t insert_value(Call *call) {
    Vm *vm = call->vm;
    const IoStream stream = stream_at(vm, call->words[0]);
    const char *shape = call->signature->shape, type = *shape ? shape[strlen(shape) - 1] : '?';
    const uint64_t word = type == 'b' ? call->words[1] & 1 : call->words[1];
    SCOPED(buffer_release) Buffer number = {0};
    if (type == 'P')
        return word ? insert(&stream, word, guest_string(vm, word).length, 0) : end(&stream, false);
    if (type == 'S')
        return insert(&stream, string_load(vm, word).data, string_load(vm, word).length, 0);
    if (type == 'c')
        return insert_text(&stream, (Text){&(char){(char)word}, 1}, 0);
    if (type == 'B')
        return insert_buffer(&stream, word);
    if (type == 'b' && stream.flags & FLAG_BOOLALPHA)
        return insert_text(&stream, word ? TEXT("true") : TEXT("false"), 0);
    if (type == 'v')
        format_integer(FLAG_HEX | FLAG_SHOWBASE, 'n', word, &number);
    else if (strchr("bhHiuln", type))
        format_integer(stream.flags, type, word, &number);
    else if (strchr("fde", type))
        format_real(&stream, type,
                    type == 'e'   ? call_long_double(call, 1)
                    : type == 'd' ? double_from_bits(word)
                                  : single_from_bits((uint32_t)word),
                    &number);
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
    return begin(&stream) ? end(&stream, put_bytes(&stream, call->words[1], call->words[2]))
                          : stream.self;
}

/* variant: it ends a line. ends has no argument, and so puts a zero. */
static uint64_t member_put(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    const char byte = call->row->variant ? '\n' : (char)call->words[1];
    if (begin(&stream))
        end(&stream, streambuf_put(call->vm, stream.buffer, byte));
    if (call->row->variant)
        flush(&stream);
    return stream.self;
}

static uint64_t member_flush(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    flush(&stream);
    return stream.self;
}

/* variant: the direction, here and below. */
static uint64_t member_tell(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (call->row->variant == MODE_IN && stream_state(&stream))
        stream_add_state(&stream, STATE_FAIL);
    return stream_state(&stream) & (STATE_BAD | STATE_FAIL)
               ? UINT64_MAX
               : streambuf_call(call->vm, stream.buffer, SLOT_SEEKOFF, 0, SEEK_CUR,
                                (uint64_t)call->row->variant);
}

static uint64_t member_seek(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (call->row->variant == MODE_IN)
        stream_clear(&stream, stream_state(&stream) & ~(uint32_t)STATE_END);
    const int slot = *call->signature->shape == 'l' ? SLOT_SEEKOFF : SLOT_SEEKPOS;
    if (!(stream_state(&stream) & (STATE_BAD | STATE_FAIL)) &&
        streambuf_call(call->vm, stream.buffer, slot, call->words[1], call->words[2],
                       (uint64_t)call->row->variant) == UINT64_MAX)
        stream_add_state(&stream, STATE_FAIL);
    return stream.self;
}

/* A sentry is whether all is well, and its stream. */
static uint64_t sentry_construct(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[1]);
    return memory_write(call->vm, call->words[0], (const uint64_t[]){begin(&stream), stream.self},
                        16);
}

static uint64_t sentry_destroy(Call *call) {
    const IoStream stream = stream_at(call->vm, load_word(call->vm, call->words[0] + 8));
    return end(&stream, true);
}

static uint64_t sentry_test(Call *call) { return memory_load(call->vm, call->words[0], 1); }

const LibraryRow cxx_ostream_rows[] = {
    {"ostream::operator<<(ostream& (*)(ostream&))", stream_manipulate},
    {"ostream::operator<<(ios& (*)(ios&))|ostream::operator<<(ios_base& (*)(ios_base&))",
     stream_manipulate, true},
    {"ostream::operator<<(decltype(nullptr))", insert_null},
    {"ostream::operator<<|ostream::_M_insert|operator<<", insert_value},
    {"_ZStlsIfcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", insert_complex,
     4},
    {"_ZStlsIdcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", insert_complex,
     8},
    {"__ostream_insert", insert_characters},
    {"ostream::write|ostream::_M_write", member_write},
    {"ostream::put|ends", member_put},
    {"endl", member_put, true},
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
