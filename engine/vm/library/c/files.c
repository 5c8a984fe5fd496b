/* files.c: the guest's files and descriptors, and the calls of unistd.h on them. */
#include "engine/vm/library/c/files.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>

enum { DESCRIPTOR_LIMIT = 64, FILE_LIMIT = 4096, NAME_LIMIT = 4096, UNGET_LIMIT = 8 };

typedef struct {
    Text name; /* empty once it is removed */
    Text content;
    /* Once written, content lies in this object, so that it counts against the memory limit. */
    VmAddress storage;
    uint64_t capacity;
} File;

struct Descriptor {
    File *file; /* NULL for a standard stream */
    int stream, flags;
    bool open;
    uint64_t position;
    char ungotten[UNGET_LIMIT]; /* filled from its end */
    size_t ungotten_count;
    StreamBuffer buffer;
};

struct Files {
    VECTOR(File *) files;
    Descriptor descriptors[DESCRIPTOR_LIMIT];
    char input[4096]; /* the piece of stdin that is being read */
    size_t input_length;
};

static File *add_file(Vm *vm, struct Files *files, Text name, Text content) {
    File *file = host_state(vm, sizeof *file);
    HOST_PUSH(vm, &files->files, file);
    text_skip(&name, "./");
    *file = (File){.name = arena_copy_text(host_arena(vm), name), .content = content};
    return file;
}

static struct Files *files_of(Vm *vm) {
    Library *library = host_library(vm);
    if (library->files)
        return library->files;
    struct Files *files = host_state(vm, sizeof *files);
    for (int i = 0; i <= VM_STDERR; i++)
        files->descriptors[i] =
            (Descriptor){.stream = i, .flags = i ? OPEN_WRITE : OPEN_READ, .open = true};
    files->descriptors[VM_STDERR].buffer.mode = BUFFERING_NONE;
    const VmOptions *options = host_options(vm);
    for (uint32_t i = 0; i < options->file_count; i++)
        add_file(vm, files, options->files[i].name, options->files[i].content);
    library->files = files;
    return files;
}

static File *find_file(Vm *vm, Text name) {
    const struct Files *files = files_of(vm);
    text_skip(&name, "./");
    if (!name.length)
        return NULL;
    for (uint32_t i = 0; i < files->files.count; i++)
        if (text_equal(files->files.items[i]->name, name))
            return files->files.items[i];
    return NULL;
}

int file_open(Vm *vm, Text name, int flags) {
    struct Files *files = files_of(vm);
    int number = 0;
    while (number < DESCRIPTOR_LIMIT && files->descriptors[number].open)
        number++;
    if (number == DESCRIPTOR_LIMIT)
        return (int)guest_fail(vm, EMFILE);
    File *file = find_file(vm, name);
    if (file && flags & OPEN_EXCLUSIVE)
        return (int)guest_fail(vm, EEXIST);
    if (!file) {
        if (!(flags & OPEN_CREATE))
            return (int)guest_fail(vm, ENOENT);
        if (files->files.count >= FILE_LIMIT || name.length >= NAME_LIMIT)
            return (int)guest_fail(vm, ENOSPC);
        file = add_file(vm, files, name, TEXT(""));
    }
    if (flags & OPEN_TRUNCATE)
        file->content.length = 0;
    files->descriptors[number] = (Descriptor){.file = file, .flags = flags, .open = true};
    return number;
}

Descriptor *descriptor_find(Vm *vm, int64_t number) {
    struct Files *files = files_of(vm);
    if (number >= 0 && number < DESCRIPTOR_LIMIT && files->descriptors[number].open)
        return &files->descriptors[number];
    guest_fail(vm, EBADF);
    return NULL;
}

StreamBuffer *descriptor_buffer(Descriptor *descriptor) { return &descriptor->buffer; }

void descriptor_close(Descriptor *descriptor) { descriptor->open = false; }

/* Storage is looked up each time, since a guest that guesses its address could unmap it. */
static Text content_of(Vm *vm, const File *file) {
    if (!file->storage)
        return file->content;
    return text_slice(memory_rest(vm, file->storage), 0, file->content.length);
}

VmFileList vm_files(Vm *vm, Arena *arena) {
    const struct Files *files = files_of(vm);
    VmFileList list = {0};
    for (uint32_t i = 0; i < files->files.count; i++) {
        const File *file = files->files.items[i];
        if (file->name.length)
            VECTOR_PUSH(arena, &list, (VmFile){file->name, content_of(vm, file)});
    }
    return list;
}

Text descriptor_contents(Vm *vm, const Descriptor *descriptor) {
    return descriptor->file ? content_of(vm, descriptor->file) : TEXT("");
}

Text descriptor_peek(Vm *vm, Descriptor *descriptor) {
    if (descriptor->ungotten_count)
        return (Text){descriptor->ungotten + UNGET_LIMIT - descriptor->ungotten_count,
                      descriptor->ungotten_count};
    if (descriptor->flags & OPEN_WRITE)
        return TEXT("");
    stream_buffer_read(vm, &descriptor->buffer, descriptor->position);
    if (descriptor->file)
        return text_from(content_of(vm, descriptor->file), descriptor->position);
    /* Stdin comes a piece at a time, and the position counts within the current piece. */
    struct Files *files = host_library(vm)->files;
    if (descriptor->position == files->input_length) {
        descriptor->position = 0;
        files->input_length = host_read(vm, files->input, sizeof files->input);
    }
    return text_from((Text){files->input, files->input_length}, descriptor->position);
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

static bool write_file(Vm *vm, File *file, uint64_t position, Text bytes) {
    const uint64_t end = position + bytes.length, length = file->content.length;
    const VmAddress old = file->storage;
    if (end > file->capacity) {
        const Text content = content_of(vm, file);
        const uint64_t capacity = greatest(end, length + length / 2);
        const VmAddress storage = memory_allocate(vm, OBJECT_LIBRARY, capacity, 0);
        if (!storage)
            return false;
        memory_write(vm, storage, content.bytes, content.length);
        file->storage = storage;
        file->capacity = capacity;
    }
    if (position > length)
        guest_fill(vm, file->storage + length, 0, position - length);
    file->content.length = greatest(length, end);
    if (!memory_write(vm, file->storage + position, bytes.bytes, bytes.length))
        return false;
    /* The old storage goes last, since the bytes to write could lie in it. */
    if (old != file->storage)
        return memory_free(vm, OBJECT_LIBRARY, old);
    return true;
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
    if (!(descriptor->flags & (OPEN_WRITE | OPEN_BOTH))) {
        guest_fail(vm, EBADF);
        return false;
    }
    if (!bytes.length || vm_stopped(vm))
        return true;
    stream_buffer_write(vm, &descriptor->buffer, bytes);
    if (descriptor->stream == VM_STDERR)
        remember_errors(host_library(vm), bytes);
    if (!descriptor->file)
        return host_write(vm, descriptor->stream, bytes);
    if (descriptor->flags & OPEN_APPEND)
        descriptor->position = descriptor->file->content.length;
    if (!write_file(vm, descriptor->file, descriptor->position, bytes)) {
        guest_fail(vm, ENOSPC);
        return false;
    }
    descriptor->position += bytes.length;
    return true;
}

int64_t descriptor_tell(Vm *vm, const Descriptor *descriptor) {
    if (!descriptor->file)
        return (int64_t)guest_fail(vm, ESPIPE);
    return (int64_t)(descriptor->position - descriptor->ungotten_count);
}

int64_t descriptor_seek(Vm *vm, Descriptor *descriptor, int64_t offset, int whence) {
    if (!descriptor->file)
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

static Descriptor *descriptor_argument(Call *call) {
    return descriptor_find(call->vm, (int32_t)call->words[0]);
}

static uint64_t c_open(Call *call) {
    return (uint64_t)file_open(call->vm, guest_string(call->vm, call->words[0]),
                               (int32_t)call->words[1]);
}

static uint64_t c_mkstemp(Call *call) {
    const Text name = guest_string(call->vm, call->words[0]);
    const struct Files *files = files_of(call->vm);
    if (!text_ends_with(name, "XXXXXX"))
        return guest_fail(call->vm, EINVAL);
    char digits[16];
    snprintf(digits, sizeof digits, "%06u", files->files.count);
    memory_write(call->vm, call->words[0] + name.length - strlen("XXXXXX"), digits,
                 strlen("XXXXXX"));
    return (uint64_t)file_open(call->vm, name, OPEN_BOTH | OPEN_CREATE | OPEN_EXCLUSIVE);
}

static uint64_t c_close(Call *call) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    descriptor_close(descriptor);
    return 0;
}

static uint64_t c_read(Call *call) {
    Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    /* Waiting for more than is there would stall a dialogue on a terminal. */
    const uint64_t ready = descriptor_peek(call->vm, descriptor).length;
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
    const uint64_t length = call->words[1];
    if (!descriptor)
        return GUEST_FAILURE;
    File *file = descriptor->file;
    if (!file || (int64_t)length < 0)
        return guest_fail(call->vm, EINVAL);
    if (length > file->content.length) {
        /* Writing the last byte fills the gap before it with zeros. */
        if (!write_file(call->vm, file, length - 1, (Text){"", 1}))
            return guest_fail(call->vm, ENOSPC);
    }
    file->content.length = length;
    return 0;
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

static File *file_argument(Call *call) {
    return find_file(call->vm, guest_string(call->vm, call->words[0]));
}

static uint64_t c_access(Call *call) {
    if (!file_argument(call))
        return guest_fail(call->vm, ENOENT);
    return 0;
}

/* The file only loses its name, so descriptors that have it open still work. */
static uint64_t c_unlink(Call *call) {
    File *file = file_argument(call);
    if (!file)
        return guest_fail(call->vm, ENOENT);
    file->name.length = 0;
    return 0;
}

static uint64_t c_rename(Call *call) {
    Vm *vm = call->vm;
    const Text name = guest_string(vm, call->words[1]);
    File *file = file_argument(call);
    if (!file)
        return guest_fail(vm, ENOENT);
    /* Opening checks the new name and copies it. The file then takes it from the opened one. */
    const int number = file_open(vm, name, OPEN_CREATE);
    if (number < 0)
        return GUEST_FAILURE;
    Descriptor *replaced = descriptor_find(vm, number);
    const Text kept = replaced->file->name;
    replaced->file->name.length = 0;
    file->name = kept;
    descriptor_close(replaced);
    return 0;
}

/* Fills in the kind and the size of a struct stat. file is NULL for a standard stream, which is
 * described as a pipe. */
static uint64_t describe_file(Vm *vm, const File *file, VmAddress status) {
    enum { REGULAR = 0100644, PIPE = 0010600, SIZE_OFFSET = 48 };
    const bool aarch64 = host_is_aarch64(vm);
    const uint64_t struct_size = aarch64 ? 128 : 144, mode_offset = aarch64 ? 16 : 24;
    guest_fill(vm, status, 0, struct_size);
    memory_store(vm, status + mode_offset, 4, file ? REGULAR : PIPE);
    store_word(vm, status + SIZE_OFFSET, file ? file->content.length : 0);
    return 0;
}

static uint64_t c_stat(Call *call) {
    const File *file = file_argument(call);
    if (!file)
        return guest_fail(call->vm, ENOENT);
    return describe_file(call->vm, file, call->words[1]);
}

static uint64_t c_fstat(Call *call) {
    const Descriptor *descriptor = descriptor_argument(call);
    if (!descriptor)
        return GUEST_FAILURE;
    return describe_file(call->vm, descriptor->file, call->words[1]);
}

const LibraryRow descriptor_rows[] = {
    {"open|__open_2", c_open},
    {"mkstemp", c_mkstemp},
    {"close", c_close},
    {"read|__read_chk", c_read},
    {"write", c_write},
    {"pread|__pread_chk", c_at_offset, READS},
    {"pwrite", c_at_offset, WRITES},
    {"ftruncate", c_ftruncate},
    {"writev", c_writev},
    {"lseek", c_lseek},
    {"access", c_access},
    {"remove|unlink", c_unlink},
    {"rename", c_rename},
    {"stat|lstat", c_stat},
    {"fstat", c_fstat},
    {"isatty|fsync|fcntl|poll", return_variant},
    {"ioctl", fail_with_variant, ENOTTY},
    {"readlink", fail_with_variant, ENOENT},
    {0},
};
