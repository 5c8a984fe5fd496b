/* buffering.h: when glibc's buffer of a stream would go to the kernel. It holds no bytes, and only
 * counts those system calls. Stdout is buffered fully, as it is for a pipe. */
#pragma once

#include "engine/vm/machine/host.h"

/* The first three are the numbers that setvbuf takes. */
typedef enum { BUFFERING_FULL, BUFFERING_LINES, BUFFERING_NONE, BUFFERING_IN_MEMORY } Buffering;

typedef struct {
    Buffering mode;
    uint64_t size; /* 0 for the usual one */
    uint64_t held; /* of what was written */
    uint64_t read_start, read_end;
} StreamBuffer;

void stream_buffer_read(Vm *vm, StreamBuffer *buffer, uint64_t position);
void stream_buffer_write(Vm *vm, StreamBuffer *buffer, Text bytes);
void stream_buffer_flush(Vm *vm, StreamBuffer *buffer);
