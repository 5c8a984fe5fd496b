/* buffering.c: a long read or write bypasses the buffer, and so is one system call too. */
#include "engine/vm/library/c/buffering.h"

enum { USUAL_SIZE = 4096 };

static uint64_t size_of(const StreamBuffer *buffer) {
    if (buffer->mode == BUFFERING_NONE)
        return 1;
    return buffer->size ? buffer->size : USUAL_SIZE;
}

void stream_buffer_read(Vm *vm, StreamBuffer *buffer, uint64_t position) {
    if (buffer->mode == BUFFERING_IN_MEMORY)
        return;
    if (position >= buffer->read_start && position < buffer->read_end)
        return;
    buffer->read_start = position;
    buffer->read_end = position + size_of(buffer);
    host_count_transfer(vm);
}

void stream_buffer_write(Vm *vm, StreamBuffer *buffer, Text bytes) {
    if (buffer->mode == BUFFERING_IN_MEMORY)
        return;
    buffer->held += bytes.length;
    if (buffer->mode == BUFFERING_LINES && memchr(bytes.bytes, '\n', bytes.length))
        stream_buffer_flush(vm, buffer);
    if (buffer->held < size_of(buffer))
        return;
    buffer->held %= size_of(buffer);
    host_count_transfer(vm);
}

void stream_buffer_flush(Vm *vm, StreamBuffer *buffer) {
    if (buffer->held)
        host_count_transfer(vm);
    buffer->held = 0;
}
