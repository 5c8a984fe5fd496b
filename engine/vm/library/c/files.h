/* files.h: the guest's files, which exist only in its memory: the case's own, whatever it creates,
 * and the three standard streams. A Descriptor is an open file and a position in it. Both stdio's
 * streams and C++'s filebuf are thin layers over a descriptor, and neither buffers anything. */
#pragma once

#include "engine/vm/library/c/buffering.h"
#include "engine/vm/library/library.h"

typedef struct Descriptor Descriptor;

/* Linux's flags for open, which are the same on both targets. */
enum {
    OPEN_READ = 0,
    OPEN_WRITE = 1,
    OPEN_BOTH = 2,
    OPEN_CREATE = 0100,
    OPEN_EXCLUSIVE = 0200,
    OPEN_TRUNCATE = 01000,
    OPEN_APPEND = 02000,
};

/* Where these fail they set the guest's errno, and give -1, NULL or false. */

int file_open(Vm *vm, Text name, int flags); /* an empty name makes an anonymous file */
Descriptor *descriptor_find(Vm *vm, int64_t number);
Text descriptor_contents(Vm *vm, const Descriptor *descriptor); /* of its whole file */
StreamBuffer *descriptor_buffer(Descriptor *descriptor);
void descriptor_close(Descriptor *descriptor);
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

/* stdio.c. A stream is the address of a guest's FILE. */
Descriptor *stream_descriptor(Vm *vm, VmAddress stream);
bool stream_write(Vm *vm, VmAddress stream, Text bytes);
void stream_note_end(Vm *vm, VmAddress stream); /* for feof */
VmAddress stream_standard(Vm *vm, int number);  /* what stdin, stdout or stderr now points to */
