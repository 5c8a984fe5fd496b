/* files.c: descriptors, and reading and writing through them. */
#include "engine/vm/library/c/files.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>

enum { DESCRIPTOR_LIMIT = 256 };

struct Descriptors {
    Descriptor all[DESCRIPTOR_LIMIT];
    Descriptor *by_number[DESCRIPTOR_LIMIT];
    char input[4096]; /* the piece of stdin that is being read */
    size_t input_length;
};

static struct Descriptors *descriptors_of(Vm *vm) {
    Library *library = host_library(vm);
    if (library->descriptors)
        return library->descriptors;
    struct Descriptors *descriptors = host_state(vm, sizeof *descriptors);
    for (int i = 0; i <= VM_STDERR; i++) {
        descriptors->all[i] =
            (Descriptor){.stream = i, .flags = i ? OPEN_WRITE : OPEN_READ, .references = 1};
        descriptors->by_number[i] = &descriptors->all[i];
    }
    descriptors->all[VM_STDERR].buffer.mode = BUFFERING_NONE;
    library->descriptors = descriptors;
    return descriptors;
}

int descriptor_duplicate(Vm *vm, Descriptor *descriptor, int least_number) {
    struct Descriptors *descriptors = descriptors_of(vm);
    if (least_number < 0 || least_number >= DESCRIPTOR_LIMIT)
        return (int)guest_fail(vm, EBADF);
    for (int number = least_number; number < DESCRIPTOR_LIMIT; number++)
        if (!descriptors->by_number[number]) {
            descriptors->by_number[number] = descriptor;
            descriptor->references++;
            return number;
        }
    return (int)guest_fail(vm, EMFILE);
}

static uint32_t *ends_like(const Descriptor *descriptor) {
    return descriptor->flags & OPEN_WRITE ? &descriptor->file->writers : &descriptor->file->readers;
}

int descriptor_open(Vm *vm, File *file, int flags) {
    struct Descriptors *descriptors = descriptors_of(vm);
    for (size_t i = 0; file && i < DESCRIPTOR_LIMIT; i++) {
        Descriptor *descriptor = &descriptors->all[i];
        if (descriptor->references)
            continue;
        *descriptor = (Descriptor){.file = file, .flags = flags};
        const int number = descriptor_duplicate(vm, descriptor, 0);
        *ends_like(descriptor) += number >= 0;
        return number;
    }
    return file ? (int)guest_fail(vm, EMFILE) : -1;
}

int file_open(Vm *vm, const File *from, Text name, int flags) {
    const int old_errno = guest_errno(vm);
    const bool must_be_new = flags & OPEN_CREATE && flags & OPEN_EXCLUSIVE;
    File *file = must_be_new ? NULL : file_find(vm, from, name);
    if (!file && flags & OPEN_CREATE) {
        guest_fail(vm, old_errno);
        file = file_create(vm, from, name, FILE_REGULAR);
    }
    if (file && file->kind == FILE_FOLDER && flags & (OPEN_WRITE | OPEN_BOTH | OPEN_CREATE))
        return (int)guest_fail(vm, EISDIR);
    if (file && flags & OPEN_TRUNCATE)
        file->content.length = 0;
    return descriptor_open(vm, file, flags);
}

Descriptor *descriptor_find(Vm *vm, int64_t number) {
    library_flush(vm);
    struct Descriptors *descriptors = descriptors_of(vm);
    if (number >= 0 && number < DESCRIPTOR_LIMIT && descriptors->by_number[number])
        return descriptors->by_number[number];
    guest_fail(vm, EBADF);
    return NULL;
}

bool descriptor_close(Vm *vm, int64_t number) {
    Descriptor *descriptor = descriptor_find(vm, number);
    if (!descriptor)
        return false;
    descriptors_of(vm)->by_number[number] = NULL;
    descriptor->references--;
    if (descriptor->references == 0 && descriptor->file)
        --*ends_like(descriptor);
    return true;
}

Text descriptor_contents(Vm *vm, const Descriptor *descriptor) {
    return descriptor->file ? file_content(vm, descriptor->file) : TEXT("");
}

static Text peek_file(Vm *vm, const Descriptor *descriptor) {
    const Text rest = text_from(file_content(vm, descriptor->file), descriptor->position);
    const bool would_wait = descriptor->file->kind == FILE_PIPE && descriptor->file->writers;
    if (!rest.length && would_wait && !(descriptor->flags & OPEN_NONBLOCKING))
        vm_stop(vm, OUTCOME_UNSUPPORTED, "waiting for a pipe that only this thread can fill");
    return rest;
}

Text descriptor_peek(Vm *vm, Descriptor *descriptor) {
    if (descriptor->ungotten_count)
        return (Text){descriptor->ungotten + UNGET_LIMIT - descriptor->ungotten_count,
                      descriptor->ungotten_count};
    if (descriptor->flags & OPEN_WRITE)
        return TEXT("");
    stream_buffer_read(vm, &descriptor->buffer, descriptor->position);
    if (descriptor->file)
        return peek_file(vm, descriptor);
    /* Stdin comes a piece at a time, and the position counts within the current piece. */
    struct Descriptors *descriptors = descriptors_of(vm);
    if (descriptor->position == descriptors->input_length) {
        descriptor->position = 0;
        descriptors->input_length = host_read(vm, descriptors->input, sizeof descriptors->input);
    }
    return text_from((Text){descriptors->input, descriptors->input_length}, descriptor->position);
}

void descriptor_skip(Descriptor *descriptor, size_t count) {
    assert(!descriptor->ungotten_count || count <= descriptor->ungotten_count);
    if (descriptor->ungotten_count)
        descriptor->ungotten_count -= count;
    else
        descriptor->position += count;
}

int descriptor_get(Vm *vm, Descriptor *descriptor) {
    const Text next = descriptor_peek(vm, descriptor);
    if (!next.length)
        return EOF;
    descriptor_skip(descriptor, 1);
    return (uint8_t)next.bytes[0];
}

bool descriptor_unget(Descriptor *descriptor, uint8_t byte) {
    if (descriptor->ungotten_count == UNGET_LIMIT)
        return false;
    descriptor->ungotten_count++;
    descriptor->ungotten[UNGET_LIMIT - descriptor->ungotten_count] = (char)byte;
    return true;
}

bool descriptor_move_back(Descriptor *descriptor) {
    if (descriptor->ungotten_count || !descriptor->position)
        return false;
    descriptor->position--;
    return true;
}

uint64_t descriptor_read(Vm *vm, Descriptor *descriptor, VmAddress to, uint64_t size) {
    uint64_t done = 0;
    while (done < size) {
        const Text next = text_slice(descriptor_peek(vm, descriptor), 0, size - done);
        if (!next.length)
            break;
        if (!memory_write(vm, to + done, next.bytes, next.length))
            break;
        descriptor_skip(descriptor, next.length);
        done += next.length;
    }
    host_count_bytes(vm, done);
    return done;
}

/* Keeps as much of the end of stderr as fits. */
static void remember_errors(Library *library, Text bytes) {
    const size_t room = sizeof library->last_errors;
    bytes = text_from(bytes, bytes.length - least(bytes.length, room));
    const size_t kept = least(library->last_error_length, room - bytes.length);
    memmove(library->last_errors, library->last_errors + library->last_error_length - kept, kept);
    memcpy(library->last_errors + kept, bytes.bytes, bytes.length);
    library->last_error_length = kept + bytes.length;
}

bool descriptor_write(Vm *vm, Descriptor *descriptor, Text bytes) {
    File *file = descriptor->file;
    if (!(descriptor->flags & (OPEN_WRITE | OPEN_BOTH))) {
        guest_fail(vm, EBADF);
        return false;
    }
    if (!bytes.length || vm_stopped(vm))
        return true;
    stream_buffer_write(vm, &descriptor->buffer, bytes);
    if (!file && descriptor->stream == VM_STDERR)
        remember_errors(host_library(vm), bytes);
    if (!file)
        return host_write(vm, descriptor->stream, bytes);
    if (file->kind == FILE_NULL)
        return true;
    if (file->kind == FILE_PIPE && !file->readers) {
        guest_raise(vm, SIGPIPE);
        guest_fail(vm, EPIPE);
        return false;
    }
    if (descriptor->flags & OPEN_APPEND)
        descriptor->position = file->content.length;
    if (!file_write_at(vm, file, descriptor->position, bytes)) {
        guest_fail(vm, ENOSPC);
        return false;
    }
    descriptor->position += bytes.length;
    return true;
}

int64_t descriptor_tell(Vm *vm, const Descriptor *descriptor) {
    if (!descriptor->file || descriptor->file->kind == FILE_PIPE)
        return (int64_t)guest_fail(vm, ESPIPE);
    return (int64_t)(descriptor->position - descriptor->ungotten_count);
}

int64_t descriptor_seek(Vm *vm, Descriptor *descriptor, int64_t offset, int whence) {
    if (!descriptor->file || descriptor->file->kind == FILE_PIPE)
        return (int64_t)guest_fail(vm, ESPIPE);
    uint64_t base;
    switch (whence) {
    case SEEK_SET: base = 0; break;
    case SEEK_CUR: base = (uint64_t)descriptor_tell(vm, descriptor); break;
    case SEEK_END: base = descriptor->file->content.length; break;
    default: return (int64_t)guest_fail(vm, EINVAL);
    }
    const int64_t position = (int64_t)(base + (uint64_t)offset);
    if (position < 0)
        return (int64_t)guest_fail(vm, EINVAL);
    descriptor->ungotten_count = 0;
    descriptor->position = (uint64_t)position;
    return position;
}
