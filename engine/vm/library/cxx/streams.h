/* streams.h: what the parts of iostreams share. A stream formats and parses. Its basic_ios, a
 * virtual base, holds its flags and its state, and points to the streambuf that moves the bytes.
 * The locale is always "C". */
#pragma once

#include "engine/vm/library/cxx/cxx.h"

/* The fields of a basic_ios. */
enum {
    IOS_PRECISION = 8,
    IOS_WIDTH = 16,
    IOS_FLAGS = 24,
    IOS_EXCEPTIONS = 28,
    IOS_STATE = 32,
    IOS_TIE = 216,
    IOS_FILL = 224,
    IOS_BUFFER = 232,
    IOS_SIZE = 264,
};

enum { ISTREAM_LAST_COUNT = 8 }; /* the field of an istream that gcount returns */

enum { STATE_BAD = 1, STATE_END = 2, STATE_FAIL = 4 }; /* std::ios_base::iostate */

/* std::ios_base::fmtflags. */
enum {
    FLAG_BOOLALPHA = 0x1,
    FLAG_DEC = 0x2,
    FLAG_FIXED = 0x4,
    FLAG_HEX = 0x8,
    FLAG_INTERNAL = 0x10,
    FLAG_LEFT = 0x20,
    FLAG_OCT = 0x40,
    FLAG_RIGHT = 0x80,
    FLAG_SCIENTIFIC = 0x100,
    FLAG_SHOWBASE = 0x200,
    FLAG_SHOWPOINT = 0x400,
    FLAG_SHOWPOS = 0x800,
    FLAG_SKIPWS = 0x1000,
    FLAG_UNITBUF = 0x2000,
    FLAG_UPPERCASE = 0x4000,
    FLAGS_BASE = FLAG_DEC | FLAG_HEX | FLAG_OCT,
};

/* A streambuf's virtual functions. */
enum {
    SLOT_IMBUE = 2,
    SLOT_SETBUF,
    SLOT_SEEKOFF,
    SLOT_SEEKPOS,
    SLOT_SYNC,
    SLOT_SHOWMANYC,
    SLOT_XSGETN,
    SLOT_UNDERFLOW,
    SLOT_UFLOW,
    SLOT_PBACKFAIL,
    SLOT_XSPUTN,
    SLOT_OVERFLOW,
};

enum { END_OF_STREAM = -1 };

/* An istream or ostream, with the parts that every operation needs. */
typedef struct {
    Vm *vm;
    VmAddress self, ios, buffer;
    uint32_t flags;
} IoStream;

/* ---- ios.c */
IoStream stream_at(Vm *vm, VmAddress self);
uint32_t stream_state(const IoStream *stream);
/* Both throw if the stream's mask asks for it. */
void stream_clear(const IoStream *stream, uint32_t state);
void stream_add_state(const IoStream *stream, uint32_t state);
/* Flushes the stream that it is tied to, and says whether its state is good. */
bool stream_prepare(const IoStream *stream);
uint64_t stream_take_width(const IoStream *stream); /* which holds for one operation */
/* The openmode among a constructor's arguments, or `otherwise` if it has none. */
uint32_t stream_mode_argument(const char *shape, const uint64_t *arguments, uint32_t otherwise);
/* Implementations of << and >> with a function, such as std::endl or std::hex. */
uint64_t stream_manipulate(Call *call);
uint64_t stream_manipulate_ios(Call *call);

/* ---- locale.c */
VmAddress cxx_ctype(Vm *vm);

/* ---- streambuf.c. The first three give a byte, or END_OF_STREAM also if the run stopped. */
int streambuf_peek(Vm *vm, VmAddress buffer);
int streambuf_take(Vm *vm, VmAddress buffer);
int streambuf_put_back(Vm *vm, VmAddress buffer, int byte); /* END_OF_STREAM for the last one */
bool streambuf_put(Vm *vm, VmAddress buffer, char byte);
int64_t streambuf_available(Vm *vm, VmAddress buffer);
uint64_t streambuf_call(Vm *vm, VmAddress buffer, int slot, uint64_t first, uint64_t second,
                        uint64_t third);
void streambuf_construct(Vm *vm, VmAddress buffer, const char *class_name);

/* The fields of a streambuf: three pointers for its get area and three for its put area. */
enum {
    GET_START = 8,
    GET_NEXT = 16,
    GET_LIMIT = 24,
    PUT_START = 32,
    PUT_NEXT = 40,
    PUT_LIMIT = 48
};

/* ---- buffers.c */
/* string is 0 for an empty one. */
void stringbuf_construct(Vm *vm, VmAddress buffer, VmAddress string, uint32_t mode);
/* number is a descriptor, or -1 for none. */
void filebuf_construct(Vm *vm, VmAddress buffer, int number);
/* name is a pointer to characters if letter is 'P', and else to a string or a path. */
bool filebuf_open(Vm *vm, VmAddress buffer, char letter, VmAddress name, uint32_t mode);
bool filebuf_close(Vm *vm, VmAddress buffer);
void streambuf_swap(Vm *vm, VmAddress first, VmAddress second, BufferKind kind);
void streambuf_empty(Vm *vm, VmAddress buffer, BufferKind kind); /* or closes it */
void streambuf_destroy(Vm *vm, VmAddress buffer, BufferKind kind);
