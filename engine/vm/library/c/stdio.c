/* stdio.c: streams. A FILE has glibc's layout where its inline functions look: its flags are real,
 * it has at most one byte to read, which sends them to __uflow, and write_window.c sees to their
 * writing. */
#include <errno.h>
#include <stdio.h>

#include "engine/vm/library/c/files.h"

enum { FILE_SIZE = 216, SEEN_END = 0x10, SEEN_ERROR = 0x20 };
/* A flag: glibc's buffer would hold output, so that flushing can fail. */
enum { UNFLUSHED = 0x800 };
/* The fields through which inline code reads the byte that was put back last. */
enum { READ_POINTER = 8, READ_END = 16, SHORT_BUFFER = 131 };
/* A stream into memory is a file without a name, and these fields say where flushing copies it: to
 * a buffer with a capacity, or to a growing one whose address and length the guest is told. */
enum {
    MEMORY_BUFFER = 160,
    MEMORY_CAPACITY = 168,
    MEMORY_ADDRESS_TO = 176,
    MEMORY_LENGTH_TO = 184
};
/* The variant of most rows is the position of the stream among the arguments, or else this: the
 * function has no such argument, and uses a standard stream. */
enum { STANDARD = -1 };

/* 0 if number is that of a failed open. */
static VmAddress stream_create(Vm *vm, int number) {
    if (number < 0)
        return 0;
    const VmAddress stream = memory_allocate(vm, OBJECT_LIBRARY, FILE_SIZE, 0);
    if (stream)
        memory_store(vm, stream + FILE_NUMBER, 4, (uint64_t)number);
    return stream;
}

static uint64_t fill_standard(Call *call) {
    const VmAddress stream = stream_create(call->vm, call->row->variant);
    store_word(call->vm, call->words[0], stream);
    if (call->row->variant == VM_STDERR)
        memory_store(call->vm, stream, 4, FILE_UNBUFFERED);
    return 0;
}

VmAddress stream_standard(Vm *vm, int number) {
    static const char *const names[] = {"stdin", "stdout", "stderr"};
    return load_word(vm, host_symbol_address(vm, names[number]));
}

static int32_t number_of(Vm *vm, VmAddress stream) {
    return (int32_t)memory_load(vm, stream + FILE_NUMBER, 4);
}

Descriptor *stream_descriptor(Vm *vm, VmAddress stream) {
    const int32_t number = number_of(vm, stream);
    if (vm_stopped(vm))
        return NULL;
    Descriptor *descriptor = descriptor_find(vm, number);
    const VmAddress next = load_word(vm, stream + READ_POINTER);
    if (descriptor && next < load_word(vm, stream + READ_END)) {
        descriptor_unget(descriptor, (uint8_t)memory_load(vm, next, 1));
        store_word(vm, stream + READ_END, next);
    }
    return descriptor;
}

static void change_flags(Vm *vm, VmAddress stream, uint64_t cleared, uint64_t set) {
    memory_store(vm, stream, 4, (memory_load(vm, stream, 4) & ~cleared) | set);
}

void stream_note_end(Vm *vm, VmAddress stream) { change_flags(vm, stream, 0, SEEN_END); }

bool stream_write(Vm *vm, VmAddress stream, Text bytes) {
    Descriptor *descriptor = stream_descriptor(vm, stream);
    const bool is_buffered = !(memory_load(vm, stream, 4) & FILE_UNBUFFERED);
    change_flags(vm, stream, 0, is_buffered ? UNFLUSHED : 0);
    if (descriptor ? descriptor_write(vm, descriptor, bytes) : is_buffered)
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

static VmAddress stream_argument(Call *call, int standard) {
    if (call->row->variant == STANDARD)
        return stream_standard(call->vm, standard);
    return call->words[call->row->variant];
}

static int open_by_mode(Vm *vm, VmAddress path, VmAddress mode_string) {
    const Text mode = guest_string(vm, mode_string), name = guest_string(vm, path);
    int flags;
    switch (mode.bytes[0]) {
    case 'r': flags = OPEN_READ; break;
    case 'w': flags = OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE; break;
    case 'a': flags = OPEN_WRITE | OPEN_CREATE | OPEN_APPEND; break;
    default: return (int)guest_fail(vm, EINVAL);
    }
    if (text_contains(mode, "+"))
        flags = (flags & ~OPEN_WRITE) | OPEN_BOTH;
    if (flags & OPEN_CREATE && text_contains(mode, "x"))
        flags |= OPEN_EXCLUSIVE;
    return file_open(vm, NULL, name, flags);
}

static uint64_t c_fopen(Call *call) {
    return stream_create(call->vm, open_by_mode(call->vm, call->words[0], call->words[1]));
}

static uint64_t c_freopen(Call *call) {
    const VmAddress stream = call->words[2];
    if (!call->words[0])
        return stream;
    descriptor_close(call->vm, number_of(call->vm, stream));
    const int number = open_by_mode(call->vm, call->words[0], call->words[1]);
    memory_store(call->vm, stream + FILE_NUMBER, 4, (uint64_t)number);
    change_flags(call->vm, stream, SEEN_END | SEEN_ERROR, 0);
    return number < 0 ? 0 : stream;
}

static uint64_t c_fdopen(Call *call) {
    const int number = (int32_t)call->words[0];
    const Descriptor *descriptor = descriptor_find(call->vm, number);
    if (!descriptor)
        return 0;
    const bool reads = text_starts_with(guest_string(call->vm, call->words[1]), "r");
    if (!(descriptor->flags & OPEN_BOTH) && reads == (descriptor->flags & OPEN_WRITE)) {
        guest_fail(call->vm, EINVAL);
        return 0;
    }
    return stream_create(call->vm, number);
}

static uint64_t c_tmpfile(Call *call) {
    File *file = file_create_unnamed(call->vm, FILE_REGULAR);
    return stream_create(call->vm, descriptor_open(call->vm, file, OPEN_BOTH));
}

static void set_buffering(Vm *vm, VmAddress stream, Buffering mode, uint64_t size) {
    Descriptor *descriptor = stream ? stream_descriptor(vm, stream) : NULL;
    if (!descriptor)
        return;
    descriptor->buffer = (StreamBuffer){.mode = mode, .size = size};
    window_close(vm, stream);
    change_flags(vm, stream, FILE_UNBUFFERED, mode == BUFFERING_NONE ? FILE_UNBUFFERED : 0);
}

/* glibc takes the size only together with a buffer. */
static uint64_t c_setvbuf(Call *call) {
    const uint64_t *words = call->words;
    set_buffering(call->vm, words[0], (Buffering)least((uint32_t)words[2], BUFFERING_NONE),
                  words[1] ? words[3] : 0);
    return 0;
}

static uint64_t c_setbuf(Call *call) {
    set_buffering(call->vm, call->words[0], call->words[1] ? BUFFERING_FULL : BUFFERING_NONE,
                  BUFSIZ);
    return 0;
}

static uint64_t c_setlinebuf(Call *call) {
    set_buffering(call->vm, call->words[0], BUFFERING_LINES, 0);
    return 0;
}

static VmAddress open_in_memory(Call *call) {
    const VmAddress stream = c_tmpfile(call);
    set_buffering(call->vm, stream, BUFFERING_IN_MEMORY, 0);
    return stream;
}

static uint64_t c_fmemopen(Call *call) {
    Vm *vm = call->vm;
    const Text mode = guest_string(vm, call->words[2]);
    const bool writes = text_starts_with(mode, "w");
    const bool only_reads = text_starts_with(mode, "r") && !text_contains(mode, "+");
    if (!writes && !only_reads)
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "fmemopen for updating or appending");
    const VmAddress stream = open_in_memory(call);
    if (!stream)
        return 0;
    if (writes) {
        /* The first two arguments are the buffer and its capacity. */
        memory_write(vm, stream + MEMORY_BUFFER, call->words, 16);
        return stream;
    }
    if (stream_write(vm, stream, guest_bytes(vm, call->words[0], call->words[1])))
        descriptor_seek(vm, stream_descriptor(vm, stream), 0, SEEK_SET);
    return stream;
}

static uint64_t c_open_memstream(Call *call) {
    const VmAddress stream = open_in_memory(call);
    if (stream) {
        store_word(call->vm, stream + MEMORY_BUFFER, memory_allocate(call->vm, OBJECT_HEAP, 1, 0));
        memory_write(call->vm, stream + MEMORY_ADDRESS_TO, call->words, 16);
    }
    return stream;
}

/* Only a stream into memory has bytes to move. */
static uint64_t c_fflush(Call *call) {
    Vm *vm = call->vm;
    const VmAddress stream = call->words[0];
    Descriptor *descriptor =
        stream ? stream_descriptor(vm, stream) : descriptor_find(vm, VM_STDOUT);
    const bool has_failed = !descriptor && stream && memory_load(vm, stream, 4) & UNFLUSHED;
    if (stream)
        change_flags(vm, stream, UNFLUSHED, has_failed ? SEEN_ERROR : 0);
    if (!descriptor)
        return has_failed ? GUEST_FAILURE : 0;
    stream_buffer_flush(vm, &descriptor->buffer);
    VmAddress buffer = stream ? load_word(vm, stream + MEMORY_BUFFER) : 0;
    if (!buffer)
        return 0;
    const Text contents = descriptor_contents(vm, descriptor);
    const VmAddress address_to = load_word(vm, stream + MEMORY_ADDRESS_TO);
    if (address_to) { /* open_memstream */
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
    window_close(call->vm, call->words[0]);
    const bool closed = descriptor_close(call->vm, number_of(call->vm, call->words[0]));
    memory_free(call->vm, OBJECT_LIBRARY, call->words[0]);
    return closed ? 0 : GUEST_FAILURE;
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
    if (!stream_write(vm, stream, (Text){&byte, 1}))
        return GUEST_FAILURE;
    return (uint8_t)byte;
}

static uint64_t c_fputc(Call *call) {
    return put_byte(call->vm, stream_argument(call, VM_STDOUT), call->words[0]);
}

/* variant: the position of the stream; the byte is the other argument. */
static uint64_t c_overflow(Call *call) {
    const VmAddress stream = call->words[call->row->variant];
    const uint64_t word = call->words[!call->row->variant];
    if (call->row->variant == 0 && (int32_t)word == EOF)
        return c_fflush(call);
    return window_put(call->vm, stream, (uint8_t)word) ? (uint8_t)word
                                                       : put_byte(call->vm, stream, word);
}

static uint64_t c_fputs(Call *call) {
    const VmAddress stream = stream_argument(call, VM_STDOUT);
    const Text string = guest_string(call->vm, call->words[0]);
    if (!stream_write(call->vm, stream, string))
        return GUEST_FAILURE;
    if (call->row->variant != STANDARD)
        return 1;
    /* puts also ends the line. */
    if (!stream_write(call->vm, stream, TEXT("\n")))
        return GUEST_FAILURE;
    return string.length + 1;
}

static uint64_t c_fwrite(Call *call) {
    const Text bytes =
        guest_bytes(call->vm, call->words[0], saturating_product(call->words[1], call->words[2]));
    if (!bytes.length)
        return 0;
    if (!stream_write(call->vm, call->words[3], bytes))
        return 0;
    return call->words[2];
}

static uint64_t c_perror(Call *call) {
    Vm *vm = call->vm;
    const VmAddress stream = stream_standard(vm, VM_STDERR);
    const Text prefix = guest_optional_string(vm, call->words[0]);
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
    if ((int32_t)call->words[0] == EOF || !descriptor)
        return GUEST_FAILURE;
    if (descriptor->ungotten_count == UNGET_LIMIT)
        return GUEST_FAILURE;
    const VmAddress kept = call->words[1] + SHORT_BUFFER;
    memory_store(call->vm, kept, 1, call->words[0]);
    store_word(call->vm, call->words[1] + READ_POINTER, kept);
    store_word(call->vm, call->words[1] + READ_END, kept + 1);
    change_flags(call->vm, call->words[1], SEEN_END, 0);
    return (uint8_t)call->words[0];
}

/* variant: the position of the element's size among the arguments. The count and the stream follow
 * it. */
static uint64_t c_fread(Call *call) {
    const uint64_t *rest = call->words + call->row->variant;
    const uint64_t size = saturating_product(rest[0], rest[1]);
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
        if (byte == EOF)
            break;
        buffer_add_byte(line, (char)byte);
        if (byte == delimiter)
            break;
    }
    host_count_bytes(vm, line->length);
    if (!library_buffer_fits(vm, line, 0))
        return false;
    return !vm_stopped(vm);
}

/* variant: the position of the capacity among the arguments. The stream follows it. */
static uint64_t c_fgets(Call *call) {
    const uint64_t *rest = call->words + call->row->variant;
    const int32_t capacity = (int32_t)rest[0];
    if (capacity <= 0)
        return 0;
    SCOPED(buffer_release) Buffer line = {0};
    if (!read_line(call->vm, rest[1], '\n', (uint64_t)capacity - 1, &line))
        return 0;
    const bool at_end = !line.length && capacity > 1;
    if (at_end)
        return 0;
    guest_put_string(call->vm, call->words[0], buffer_text(&line));
    return call->words[0];
}

/* pointer and capacity are the addresses of getline's two variables. */
static void store_line(Vm *vm, VmAddress pointer, VmAddress capacity, Text line) {
    enum { FIRST_CAPACITY = 120 };
    VmAddress buffer = load_word(vm, pointer);
    if (!buffer || load_word(vm, capacity) <= line.length) {
        const uint64_t size = greatest(FIRST_CAPACITY, 2 * line.length);
        if (buffer)
            buffer = memory_reallocate(vm, buffer, size, 0);
        else
            buffer = memory_allocate(vm, OBJECT_HEAP, size, 0);
        store_word(vm, pointer, buffer);
        store_word(vm, capacity, size);
    }
    guest_put_string(vm, buffer, line);
}

static uint64_t get_delimited(Call *call, int delimiter, VmAddress stream) {
    SCOPED(buffer_release) Buffer line = {0};
    if (!read_line(call->vm, stream, delimiter, UINT64_MAX, &line))
        return GUEST_FAILURE;
    if (!line.length)
        return GUEST_FAILURE;
    store_line(call->vm, call->words[0], call->words[1], buffer_text(&line));
    return line.length;
}

static uint64_t c_getline(Call *call) { return get_delimited(call, '\n', call->words[2]); }

static uint64_t c_getdelim(Call *call) {
    return get_delimited(call, (uint8_t)call->words[2], call->words[3]);
}

static int64_t seek(Call *call, int64_t offset, int whence) {
    Descriptor *descriptor = stream_descriptor(call->vm, call->words[0]);
    if (!descriptor)
        return -1;
    return descriptor_seek(call->vm, descriptor, offset, whence);
}

static uint64_t move_to(Call *call, int64_t offset, int whence) {
    if (seek(call, offset, whence) < 0)
        return GUEST_FAILURE;
    change_flags(call->vm, call->words[0], SEEN_END, 0);
    return 0;
}

static uint64_t c_fseek(Call *call) {
    return move_to(call, (int64_t)call->words[1], (int32_t)call->words[2]);
}

static uint64_t c_ftell(Call *call) {
    const Descriptor *descriptor = stream_descriptor(call->vm, call->words[0]);
    if (!descriptor)
        return GUEST_FAILURE;
    return (uint64_t)descriptor_tell(call->vm, descriptor);
}

static uint64_t c_rewind(Call *call) {
    seek(call, 0, SEEK_SET);
    return c_clearerr(call);
}

static uint64_t c_fgetpos(Call *call) {
    const uint64_t position = c_ftell(call);
    store_word(call->vm, call->words[1], position);
    return position == GUEST_FAILURE ? GUEST_FAILURE : 0;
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
    {"setvbuf", c_setvbuf},
    {"setbuf", c_setbuf},
    {"setlinebuf", c_setlinebuf},
    {"flockfile|funlockfile", return_variant},
    {"fileno", c_fileno},
    {"feof", c_has_flag, SEEN_END},
    {"ferror", c_has_flag, SEEN_ERROR},
    {"clearerr", c_clearerr},
    {"fputc|putc|_IO_putc", c_fputc, 1},
    {"putchar", c_fputc, STANDARD},
    {"__overflow", c_overflow, 0},
    {"putc_unlocked|fputc_unlocked", c_overflow, 1},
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
    {"getline", c_getline},
    {"getdelim|__getdelim", c_getdelim},
    {"fseek|fseeko", c_fseek},
    {"ftell|ftello", c_ftell},
    {"rewind", c_rewind},
    {"fgetpos", c_fgetpos},
    {"fsetpos", c_fsetpos},
    {0},
};
