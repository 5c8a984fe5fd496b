/* stdio.c: streams. A FILE has glibc's layout where its inline functions look: its flags are real,
 * and its buffer is always empty, which sends them to __uflow and __overflow. */
#include <errno.h>
#include <stdio.h>

#include "engine/vm/library/c/files.h"

enum { FILE_NUMBER = 112, FILE_SIZE = 216, SEEN_END = 0x10, SEEN_ERROR = 0x20 };
/* A stream into memory is a file without a name, and these fields say where flushing copies it: to
 * a buffer with a capacity, or to a growing one whose address and length the guest is told. */
enum {
    MEMORY_BUFFER = 160,
    MEMORY_CAPACITY = 168,
    MEMORY_ADDRESS_TO = 176,
    MEMORY_LENGTH_TO = 184
};
/* As a variant: the function has no stream among its arguments, and uses a standard one. */
enum { STANDARD = -1 };

static VmAddress stream_create(Vm *vm, int number) {
    const VmAddress stream = number < 0 ? 0 : memory_allocate(vm, OBJECT_LIBRARY, FILE_SIZE, 0);
    if (stream)
        memory_store(vm, stream + FILE_NUMBER, 4, (uint64_t)number);
    return stream;
}

static uint64_t fill_standard(Call *call) {
    store_word(call->vm, call->words[0], stream_create(call->vm, call->row->variant));
    return 0;
}

VmAddress stream_standard(Vm *vm, int number) {
    static const char *const names[] = {"stdin", "stdout", "stderr"};
    return load_word(vm, host_symbol_address(vm, names[number]));
}

Descriptor *stream_descriptor(Vm *vm, VmAddress stream) {
    const int32_t number = (int32_t)memory_load(vm, stream + FILE_NUMBER, 4);
    return vm_stopped(vm) ? NULL : descriptor_find(vm, number);
}

static void change_flags(Vm *vm, VmAddress stream, uint64_t cleared, uint64_t set) {
    memory_store(vm, stream, 4, (memory_load(vm, stream, 4) & ~cleared) | set);
}

void stream_note_end(Vm *vm, VmAddress stream) { change_flags(vm, stream, 0, SEEN_END); }

bool stream_write(Vm *vm, VmAddress stream, Text bytes) {
    Descriptor *descriptor = stream_descriptor(vm, stream);
    if (descriptor && descriptor_write(vm, descriptor, bytes))
        return true;
    change_flags(vm, stream, 0, SEEN_ERROR);
    return false;
}

static int stream_get(Vm *vm, VmAddress stream) {
    Descriptor *descriptor = stream_descriptor(vm, stream);
    const int byte = descriptor ? descriptor_get(vm, descriptor) : EOF;
    if (byte == EOF)
        stream_note_end(vm, stream);
    return byte;
}

/* variant: which argument is the stream. */
static VmAddress stream_argument(Call *call, int standard) {
    return call->row->variant == STANDARD ? stream_standard(call->vm, standard)
                                          : call->words[call->row->variant];
}

static int open_by_mode(Vm *vm, VmAddress path, VmAddress mode_string) {
    const Text mode = guest_string(vm, mode_string), name = guest_string(vm, path);
    if (!mode.length || !strchr("rwa", mode.bytes[0]) || !name.length)
        return (int)guest_fail(vm, name.length ? EINVAL : ENOENT);
    const bool reads = mode.bytes[0] == 'r';
    const int access = text_contains(mode, "+") ? OPEN_BOTH : reads ? OPEN_READ : OPEN_WRITE;
    const int creation = OPEN_CREATE | (mode.bytes[0] == 'w' ? OPEN_TRUNCATE : OPEN_APPEND) |
                         (text_contains(mode, "x") ? OPEN_EXCLUSIVE : 0);
    return file_open(vm, name, access | (reads ? 0 : creation));
}

static uint64_t c_fopen(Call *call) {
    return stream_create(call->vm, open_by_mode(call->vm, call->words[0], call->words[1]));
}

static uint64_t c_freopen(Call *call) {
    const VmAddress stream = call->words[2];
    Descriptor *old = stream_descriptor(call->vm, stream);
    if (!call->words[0])
        return stream;
    if (old)
        descriptor_close(old);
    const int number = open_by_mode(call->vm, call->words[0], call->words[1]);
    memory_store(call->vm, stream + FILE_NUMBER, 4, (uint64_t)number);
    change_flags(call->vm, stream, SEEN_END | SEEN_ERROR, 0);
    return number < 0 ? 0 : stream;
}

static uint64_t c_fdopen(Call *call) {
    const int number = (int32_t)call->words[0];
    return descriptor_find(call->vm, number) ? stream_create(call->vm, number) : 0;
}

static uint64_t c_tmpfile(Call *call) {
    return stream_create(call->vm, file_open(call->vm, TEXT(""), OPEN_BOTH | OPEN_CREATE));
}

static uint64_t c_fmemopen(Call *call) {
    Vm *vm = call->vm;
    const Text mode = guest_string(vm, call->words[2]);
    if (!text_starts_with(mode, "w") && (!text_starts_with(mode, "r") || text_contains(mode, "+")))
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "fmemopen for updating or appending");
    const VmAddress stream = c_tmpfile(call);
    if (stream && text_starts_with(mode, "w"))
        memory_write(vm, stream + MEMORY_BUFFER, call->words, 16);
    else if (stream && stream_write(vm, stream, guest_bytes(vm, call->words[0], call->words[1])))
        descriptor_seek(vm, stream_descriptor(vm, stream), 0, SEEK_SET);
    return stream;
}

static uint64_t c_open_memstream(Call *call) {
    const VmAddress stream = c_tmpfile(call);
    if (stream) {
        store_word(call->vm, stream + MEMORY_BUFFER, memory_allocate(call->vm, OBJECT_HEAP, 1, 0));
        memory_write(call->vm, stream + MEMORY_ADDRESS_TO, call->words, 16);
    }
    return stream;
}

static uint64_t c_fflush(Call *call) {
    Vm *vm = call->vm;
    const VmAddress stream = call->words[0];
    VmAddress buffer = stream ? load_word(vm, stream + MEMORY_BUFFER) : 0;
    const Descriptor *descriptor = buffer ? stream_descriptor(vm, stream) : NULL;
    if (!descriptor)
        return 0;
    const Text contents = descriptor_contents(vm, descriptor);
    const VmAddress address_to = load_word(vm, stream + MEMORY_ADDRESS_TO);
    if (address_to) {
        buffer = memory_reallocate(vm, buffer, contents.length + 1, 0);
        store_word(vm, stream + MEMORY_BUFFER, buffer);
        store_word(vm, address_to, buffer);
        store_word(vm, load_word(vm, stream + MEMORY_LENGTH_TO),
                   (uint64_t)descriptor_tell(vm, descriptor));
    } else if (contents.length >= load_word(vm, stream + MEMORY_CAPACITY)) {
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "filling the buffer of fmemopen");
    }
    host_count_bytes(vm, contents.length);
    guest_put_string(vm, buffer, contents);
    return 0;
}

static uint64_t c_fclose(Call *call) {
    c_fflush(call);
    Descriptor *descriptor = stream_descriptor(call->vm, call->words[0]);
    if (descriptor)
        descriptor_close(descriptor);
    memory_free(call->vm, OBJECT_LIBRARY, call->words[0]);
    return descriptor ? 0 : UINT64_MAX;
}

static uint64_t c_fileno(Call *call) {
    return memory_load(call->vm, call->words[0] + FILE_NUMBER, 4);
}

static uint64_t c_has_flag(Call *call) {
    return (memory_load(call->vm, call->words[0], 4) & (uint64_t)call->row->variant) != 0;
}

static uint64_t c_clearerr(Call *call) {
    change_flags(call->vm, call->words[0], SEEN_END | SEEN_ERROR, 0);
    return 0;
}

static uint64_t put_byte(Vm *vm, VmAddress stream, uint64_t word) {
    const char byte = (char)word;
    return stream_write(vm, stream, (Text){&byte, 1}) ? (uint8_t)byte : UINT64_MAX;
}

static uint64_t c_fputc(Call *call) {
    return put_byte(call->vm, stream_argument(call, VM_STDOUT), call->words[0]);
}

static uint64_t c_overflow(Call *call) {
    return put_byte(call->vm, call->words[0], call->words[1]);
}

static uint64_t c_fputs(Call *call) {
    const VmAddress stream = stream_argument(call, VM_STDOUT);
    const Text string = guest_string(call->vm, call->words[0]);
    if (!stream_write(call->vm, stream, string))
        return UINT64_MAX;
    if (call->row->variant != STANDARD)
        return 1;
    return stream_write(call->vm, stream, TEXT("\n")) ? string.length + 1 : UINT64_MAX;
}

static uint64_t c_fwrite(Call *call) {
    const Text bytes =
        guest_bytes(call->vm, call->words[0], product(call->words[1], call->words[2]));
    return bytes.length && stream_write(call->vm, call->words[3], bytes) ? call->words[2] : 0;
}

static uint64_t c_perror(Call *call) {
    Vm *vm = call->vm;
    const VmAddress stream = stream_standard(vm, VM_STDERR);
    const Text prefix = call->words[0] ? guest_string(vm, call->words[0]) : TEXT("");
    const Text pieces[] = {prefix, prefix.length ? TEXT(": ") : prefix,
                           error_number_text(guest_errno(vm)), TEXT("\n")};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        stream_write(vm, stream, pieces[i]);
    return 0;
}

static uint64_t c_fgetc(Call *call) {
    return (uint64_t)stream_get(call->vm, stream_argument(call, 0));
}

static uint64_t c_ungetc(Call *call) {
    Descriptor *descriptor = stream_descriptor(call->vm, call->words[1]);
    if ((int32_t)call->words[0] == EOF || !descriptor ||
        !descriptor_unget(descriptor, (uint8_t)call->words[0]))
        return UINT64_MAX;
    change_flags(call->vm, call->words[1], SEEN_END, 0);
    return (uint8_t)call->words[0];
}

/* variant: where the element's size is; the count and the stream follow it. */
static uint64_t c_fread(Call *call) {
    const uint64_t *rest = call->words + call->row->variant;
    const uint64_t size = product(rest[0], rest[1]);
    Descriptor *descriptor = stream_descriptor(call->vm, rest[2]);
    if (!descriptor || !size)
        return 0;
    const uint64_t done = descriptor_read(call->vm, descriptor, call->words[0], size);
    if (done < size)
        stream_note_end(call->vm, rest[2]);
    return done / rest[0];
}

/* Appends at most `most` bytes, up to and with the delimiter. False if the run stopped. */
static bool read_line(Vm *vm, VmAddress stream, int delimiter, uint64_t most, Buffer *line) {
    while (line->length < most && library_buffer_fits(vm, line, 1)) {
        const int byte = stream_get(vm, stream);
        if (byte != EOF)
            buffer_add_byte(line, (char)byte);
        if (byte == EOF || byte == delimiter)
            break;
    }
    host_count_bytes(vm, line->length);
    return library_buffer_fits(vm, line, 0) && !vm_stopped(vm);
}

/* variant: where the capacity is; the stream follows it. */
static uint64_t c_fgets(Call *call) {
    const uint64_t *rest = call->words + call->row->variant;
    const int32_t capacity = (int32_t)rest[0];
    SCOPED(buffer_release) Buffer line = {0};
    const bool read = capacity > 0 &&
                      read_line(call->vm, rest[1], '\n', (uint64_t)capacity - 1, &line) &&
                      (line.length || capacity == 1);
    if (read)
        guest_put_string(call->vm, call->words[0], buffer_text(&line));
    buffer_release(&line);
    return read ? call->words[0] : 0;
}

static void store_line(Vm *vm, VmAddress pointer, VmAddress capacity, Text line) {
    enum { FIRST_CAPACITY = 120 };
    VmAddress buffer = load_word(vm, pointer);
    if (!buffer || load_word(vm, capacity) <= line.length) {
        const uint64_t size = greatest(FIRST_CAPACITY, 2 * line.length);
        buffer = buffer ? memory_reallocate(vm, buffer, size, 0)
                        : memory_allocate(vm, OBJECT_HEAP, size, 0);
        store_word(vm, pointer, buffer);
        store_word(vm, capacity, size);
    }
    guest_put_string(vm, buffer, line);
}

static uint64_t c_getdelim(Call *call) {
    const int delimiter = call->row->variant == 2 ? '\n' : (uint8_t)call->words[2];
    SCOPED(buffer_release) Buffer line = {0};
    uint64_t length = UINT64_MAX;
    if (read_line(call->vm, stream_argument(call, 0), delimiter, UINT64_MAX, &line) &&
        line.length) {
        store_line(call->vm, call->words[0], call->words[1], buffer_text(&line));
        length = line.length;
    }
    buffer_release(&line);
    return length;
}

static int64_t seek(Call *call, int64_t offset, int whence) {
    Descriptor *descriptor = stream_descriptor(call->vm, call->words[0]);
    return descriptor ? descriptor_seek(call->vm, descriptor, offset, whence) : -1;
}

static uint64_t move_to(Call *call, int64_t offset, int whence) {
    if (seek(call, offset, whence) < 0)
        return UINT64_MAX;
    change_flags(call->vm, call->words[0], SEEN_END, 0);
    return 0;
}

static uint64_t c_fseek(Call *call) {
    return move_to(call, (int64_t)call->words[1], (int32_t)call->words[2]);
}

static uint64_t c_ftell(Call *call) {
    const Descriptor *descriptor = stream_descriptor(call->vm, call->words[0]);
    return descriptor ? (uint64_t)descriptor_tell(call->vm, descriptor) : UINT64_MAX;
}

static uint64_t c_rewind(Call *call) {
    seek(call, 0, SEEK_SET);
    return c_clearerr(call);
}

static uint64_t c_fgetpos(Call *call) {
    const uint64_t position = c_ftell(call);
    store_word(call->vm, call->words[1], position);
    return position == UINT64_MAX ? position : 0;
}

static uint64_t c_fsetpos(Call *call) {
    return move_to(call, (int64_t)load_word(call->vm, call->words[1]), SEEK_SET);
}

const LibraryRow stdio_rows[] = {
    {"stdin", fill_standard, 0, 8},
    {"stdout", fill_standard, VM_STDOUT, 8},
    {"stderr", fill_standard, VM_STDERR, 8},
    {"fopen", c_fopen},
    {"freopen", c_freopen},
    {"fdopen", c_fdopen},
    {"fmemopen", c_fmemopen},
    {"tmpfile", c_tmpfile},
    {"fclose", c_fclose},
    {"open_memstream", c_open_memstream},
    {"fflush", c_fflush},
    {"setvbuf|setbuf|setlinebuf|flockfile|funlockfile", return_variant},
    {"fileno", c_fileno},
    {"feof", c_has_flag, SEEN_END},
    {"ferror", c_has_flag, SEEN_ERROR},
    {"clearerr", c_clearerr},
    {"fputc|putc|_IO_putc", c_fputc, 1},
    {"putchar", c_fputc, STANDARD},
    {"__overflow", c_overflow},
    {"fputs", c_fputs, 1},
    {"puts", c_fputs, STANDARD},
    {"fwrite", c_fwrite},
    {"perror", c_perror},
    {"fgetc|getc|_IO_getc|__uflow", c_fgetc, 0},
    {"getchar", c_fgetc, STANDARD},
    {"ungetc", c_ungetc},
    {"fread", c_fread, 1},
    {"__fread_chk", c_fread, 2},
    {"fgets", c_fgets, 1},
    {"__fgets_chk", c_fgets, 2},
    {"getline", c_getdelim, 2},
    {"getdelim|__getdelim", c_getdelim, 3},
    {"fseek|fseeko", c_fseek},
    {"ftell|ftello", c_ftell},
    {"rewind", c_rewind},
    {"fgetpos", c_fgetpos},
    {"fsetpos", c_fsetpos},
    {0},
};
