/* descriptor_calls.c: the calls of unistd.h and fcntl.h on descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "engine/vm/library/c/files.h"

static Descriptor *descriptor_argument(Call *call) {
    return descriptor_find(call->vm, (int32_t)call->words[0]);
}

static uint64_t c_close(Call *call) {
    return descriptor_close(call->vm, (int32_t)call->words[0]) ? 0 : GUEST_FAILURE;
}

static uint64_t duplicate_from(Call *call, int least_number) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    return (uint64_t)descriptor_duplicate(call->vm, descriptor, least_number);
}

static uint64_t c_dup(Call *call) { return duplicate_from(call, 0); }

static uint64_t c_dup2(Call *call) {
    const int32_t number = (int32_t)call->words[1];
    if (!descriptor_argument(call))
        return GUEST_FAILURE;
    if (number == (int32_t)call->words[0])
        return (uint64_t)number;
    const int old_errno = guest_errno(call->vm);
    descriptor_close(call->vm, number);
    guest_fail(call->vm, old_errno);
    return duplicate_from(call, number);
}

/* variant: whether flags follow. */
static uint64_t c_pipe(Call *call) {
    Vm *vm = call->vm;
    const int flags = call->row->variant ? (int32_t)call->words[1] & OPEN_NONBLOCKING : 0;
    File *file = file_create_unnamed(vm, FILE_PIPE);
    const int32_t ends[] = {descriptor_open(vm, file, OPEN_READ | flags),
                            descriptor_open(vm, file, OPEN_WRITE | flags)};
    if (ends[0] >= 0 && ends[1] >= 0)
        return !memory_write(vm, call->words[0], ends, sizeof ends);
    descriptor_close(vm, ends[0]);
    descriptor_close(vm, ends[1]);
    return guest_fail(vm, EMFILE);
}

/* Locks are always granted, and no program is ever started that could inherit a descriptor. */
static uint64_t c_fcntl(Call *call) {
    enum { SETTABLE = OPEN_APPEND | OPEN_NONBLOCKING };
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    switch ((int32_t)call->words[1]) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC: return duplicate_from(call, (int32_t)call->words[2]);
    case F_GETFL: return (uint64_t)(descriptor->flags & (OPEN_WRITE | OPEN_BOTH | SETTABLE));
    case F_SETFL:
        descriptor->flags = (descriptor->flags & ~SETTABLE) | ((int32_t)call->words[2] & SETTABLE);
        return 0;
    default: return 0;
    }
}

static uint64_t c_read(Call *call) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    const File *file = descriptor->file;
    if (descriptor->flags & OPEN_WRITE)
        return guest_fail(call->vm, EBADF);
    if (file && file->kind == FILE_FOLDER)
        return guest_fail(call->vm, EISDIR);
    if (!call->words[2])
        return 0;
    /* Waiting for more than is there would stall a dialogue on a terminal. */
    const uint64_t ready = descriptor_peek(call->vm, descriptor).length;
    if (!ready && file && file->kind == FILE_PIPE && file->writers)
        return guest_fail(call->vm, EAGAIN);
    return descriptor_read(call->vm, descriptor, call->words[1], least(call->words[2], ready));
}

static uint64_t write_from(Call *call, VmAddress from, uint64_t size) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    if (!descriptor_write(call->vm, descriptor, guest_bytes(call->vm, from, size)))
        return GUEST_FAILURE;
    return size;
}

static uint64_t c_write(Call *call) { return write_from(call, call->words[1], call->words[2]); }

enum { READS, WRITES };

/* pread and pwrite, which leave the descriptor's position as it was. */
static uint64_t c_at_offset(Call *call) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    const uint64_t position = descriptor->position;
    if (descriptor_seek(call->vm, descriptor, (int64_t)call->words[3], SEEK_SET) < 0)
        return GUEST_FAILURE;
    const uint64_t done = call->row->variant == WRITES ? c_write(call) : c_read(call);
    descriptor->position = position;
    return done;
}

static uint64_t c_ftruncate(Call *call) {
    const Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    if (!descriptor->file)
        return guest_fail(call->vm, EINVAL);
    return file_resize(call->vm, descriptor->file, (int64_t)call->words[1]) ? 0 : GUEST_FAILURE;
}

static uint64_t c_writev(Call *call) {
    uint64_t total = 0;
    for (uint64_t i = 0; i < (uint32_t)call->words[2] && !vm_stopped(call->vm); i++) {
        const VmAddress piece = call->words[1] + 16 * i;
        const uint64_t written =
            write_from(call, load_word(call->vm, piece), load_word(call->vm, piece + 8));
        if (written == GUEST_FAILURE)
            return written;
        total += written;
    }
    return total;
}

static uint64_t c_lseek(Call *call) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    return (uint64_t)descriptor_seek(call->vm, descriptor, (int64_t)call->words[1],
                                     (int32_t)call->words[2]);
}

static uint64_t c_isatty(Call *call) {
    if (descriptor_argument(call))
        guest_fail(call->vm, ENOTTY);
    return 0;
}

static uint64_t c_succeed(Call *call) { return descriptor_argument(call) ? 0 : GUEST_FAILURE; }

const LibraryRow descriptor_rows[] = {
    {"close", c_close},
    {"dup", c_dup},
    {"dup2|dup3", c_dup2},
    {"pipe", c_pipe, false},
    {"pipe2", c_pipe, true},
    {"fcntl", c_fcntl},
    {"read|__read_chk", c_read},
    {"write", c_write},
    {"pread|__pread_chk", c_at_offset, READS},
    {"pwrite", c_at_offset, WRITES},
    {"ftruncate", c_ftruncate},
    {"writev", c_writev},
    {"lseek", c_lseek},
    {"isatty", c_isatty},
    {"fsync|fdatasync|fchmod|flock", c_succeed},
    {"poll", return_variant},
    {"ioctl", fail_with_variant, ENOTTY},
    {0},
};
