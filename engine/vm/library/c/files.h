/* files.h: a Descriptor is an open file or standard stream, and a position in it. Several numbers
 * may lead to one. Both stdio's streams and C++'s filebuf are thin layers over a descriptor, and
 * what they write arrives at once. */
#pragma once

#include "engine/vm/library/c/buffering.h"
#include "engine/vm/library/c/file_tree.h"

enum { UNGET_LIMIT = 8 };

typedef struct {
    File *file; /* NULL for a standard stream */
    int stream, flags;
    uint32_t references;
    uint64_t position;
    char ungotten[UNGET_LIMIT]; /* filled from its end */
    size_t ungotten_count;
    StreamBuffer buffer;
} Descriptor;

/* Linux's flags for open, which are the same on both targets. */
enum {
    OPEN_READ = 0,
    OPEN_WRITE = 1,
    OPEN_BOTH = 2,
    OPEN_CREATE = 0100,
    OPEN_EXCLUSIVE = 0200,
    OPEN_TRUNCATE = 01000,
    OPEN_APPEND = 02000,
    OPEN_NONBLOCKING = 04000,
};

/* Where these fail they set the guest's errno, and give -1, NULL or false. */

int file_open(Vm *vm, const File *from, Text name, int flags); /* as file_find takes a name */
int descriptor_open(Vm *vm, File *file, int flags); /* file may be the NULL of a failure */
int descriptor_duplicate(Vm *vm, Descriptor *descriptor, int least_number);
Descriptor *descriptor_find(Vm *vm, int64_t number);
Text descriptor_contents(Vm *vm, const Descriptor *descriptor); /* of its whole file */
bool descriptor_close(Vm *vm, int64_t number);
/* Some of the bytes that come next; empty at the end. They last until the next call here. */
Text descriptor_peek(Vm *vm, Descriptor *descriptor);
void descriptor_skip(Descriptor *descriptor, size_t count); /* of those just peeked at */
int descriptor_get(Vm *vm, Descriptor *descriptor);         /* a byte, or -1 at the end */
bool descriptor_unget(Descriptor *descriptor, uint8_t byte);
bool descriptor_move_back(Descriptor *descriptor); /* over the byte that was read last */
uint64_t descriptor_read(Vm *vm, Descriptor *descriptor, VmAddress to, uint64_t size);
bool descriptor_write(Vm *vm, Descriptor *descriptor, Text bytes);
int64_t descriptor_tell(Vm *vm, const Descriptor *descriptor);
int64_t descriptor_seek(Vm *vm, Descriptor *descriptor, int64_t offset, int whence);

/* write_window.c: the buffer that a FILE shows to inline code such as putc_unlocked. */
enum { FILE_NUMBER = 112, FILE_UNBUFFERED = 2 }; /* the place of a FILE's descriptor, and a flag */
/* Leaves the byte in that buffer, which it opens first. False if the stream has no use for one. */
bool window_put(Vm *vm, VmAddress stream, uint8_t byte);
void window_close(Vm *vm, VmAddress stream);

/* stdio.c. A stream is the address of a guest's FILE. */
Descriptor *stream_descriptor(Vm *vm, VmAddress stream);
bool stream_write(Vm *vm, VmAddress stream, Text bytes);
void stream_note_end(Vm *vm, VmAddress stream); /* for feof */
VmAddress stream_standard(Vm *vm, int number);  /* what stdin, stdout or stderr now points to */
