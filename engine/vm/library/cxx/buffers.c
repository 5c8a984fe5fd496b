/* buffers.c: std::stringbuf and std::filebuf, with the members that their streams pass on to
 * them. A filebuf is only a descriptor and buffers nothing; cin and cout have one each. */
#include <stdio.h>

#include "engine/vm/library/c/files.h"
#include "engine/vm/library/cxx/streams.h"

enum { STRINGBUF_MODE = 64, STRINGBUF_STRING = 72, STRINGBUF_LEAST_CAPACITY = 512 };

/* The streambuf that a member works on: `this`, or the one within `this` if that is a stream. */
static VmAddress buffer_of(const Call *call, int word) {
    return call->words[word] + stream_buffer_offset(call->signature->owner);
}

static uint32_t mode_of(Vm *vm, VmAddress buffer) {
    return (uint32_t)memory_load(vm, buffer + STRINGBUF_MODE, 4);
}

/* Points the get and put areas at the string, with their next bytes at `read` and `written`. */
static void point_at_string(Vm *vm, VmAddress buffer, uint64_t read, uint64_t written) {
    const CxxString string = string_load(vm, buffer + STRINGBUF_STRING);
    const VmAddress start = string.data, end = start + string.length;
    const uint32_t mode = mode_of(vm, buffer);
    uint64_t get[] = {start, start + read, end};
    if (!(mode & MODE_IN))
        get[0] = get[1] = end; /* empty, but it marks the end of the contents */
    const uint64_t put[] = {start, start + written, start + string.capacity};
    memory_write(vm, buffer + GET_START, get, sizeof get);
    if (mode & MODE_OUT)
        memory_write(vm, buffer + PUT_START, put, sizeof put);
}

static void set_contents(Vm *vm, VmAddress buffer, VmAddress string) {
    const CxxString contents = string ? string_load(vm, string) : (CxxString){0};
    if (!string_assign(vm, buffer + STRINGBUF_STRING, contents.data, contents.length))
        return;
    const bool writes_at_end = mode_of(vm, buffer) & (MODE_AT_END | MODE_APPEND);
    point_at_string(vm, buffer, 0, writes_at_end ? contents.length : 0);
}

void stringbuf_construct(Vm *vm, VmAddress buffer, VmAddress string, uint32_t mode) {
    streambuf_construct(vm, buffer, "stringbuf");
    memory_store(vm, buffer + STRINGBUF_MODE, 4, mode);
    string_construct(vm, buffer + STRINGBUF_STRING);
    set_contents(vm, buffer, string);
}

/* Writing does not update the string's length, so the contents end at the furthest pointer. This
 * also lets reading catch up with what was written. */
static uint64_t contents_length(Vm *vm, VmAddress buffer) {
    const VmAddress end =
        greatest(load_word(vm, buffer + PUT_NEXT), load_word(vm, buffer + GET_LIMIT));
    store_word(vm, buffer + GET_LIMIT, end);
    if (!(mode_of(vm, buffer) & MODE_IN))
        memory_write(vm, buffer + GET_START, (const uint64_t[]){end, end}, 16);
    return end ? end - load_word(vm, buffer + STRINGBUF_STRING) : 0;
}

static uint64_t stringbuf_new(Call *call) {
    const char *shape = call->signature->shape;
    if (*shape == '?')
        return cxx_unknown_overload(call);
    const uint64_t *arguments = call->words + 1;
    const VmAddress contents = cxx_is_string(*shape) ? arguments[0] : 0;
    const uint32_t mode = stream_mode_argument(shape, arguments, MODE_IN | MODE_OUT);
    stringbuf_construct(call->vm, call->words[0], contents, mode);
    return 0;
}

static uint64_t stringbuf_get(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = buffer_of(call, 1);
    string_construct(vm, call->words[0]);
    string_assign(vm, call->words[0], load_word(vm, buffer + STRINGBUF_STRING),
                  contents_length(vm, buffer));
    return call->words[0];
}

static uint64_t stringbuf_view(Call *call) {
    const VmAddress buffer = buffer_of(call, 0);
    return return_pair(call, contents_length(call->vm, buffer),
                       load_word(call->vm, buffer + STRINGBUF_STRING));
}

static uint64_t stringbuf_set(Call *call) {
    set_contents(call->vm, buffer_of(call, 0), call->words[1]);
    return 0;
}

static uint64_t stringbuf_initialize(Call *call) {
    memory_store(call->vm, call->words[0] + STRINGBUF_MODE, 4, call->words[1]);
    set_contents(call->vm, call->words[0], call->words[0] + STRINGBUF_STRING);
    return 0;
}

static uint64_t stringbuf_sync(Call *call) {
    point_at_string(call->vm, call->words[0], call->words[2], call->words[3]);
    return 0;
}

static uint64_t stringbuf_set_put_area(Call *call) {
    const uint64_t *words = call->words, put[] = {words[1], words[1] + words[3], words[2]};
    return memory_write(call->vm, words[0] + PUT_START, put, sizeof put);
}

static uint64_t stringbuf_available(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = call->words[0];
    contents_length(vm, buffer);
    return load_word(vm, buffer + GET_LIMIT) - load_word(vm, buffer + GET_NEXT);
}

static uint64_t stringbuf_underflow(Call *call) {
    if (!stringbuf_available(call))
        return GUEST_FAILURE;
    return memory_load(call->vm, load_word(call->vm, call->words[0] + GET_NEXT), 1);
}

static uint64_t stringbuf_put_back(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = call->words[0], next = load_word(vm, buffer + GET_NEXT);
    if (next <= load_word(vm, buffer + GET_START) || !(mode_of(vm, buffer) & MODE_OUT))
        return GUEST_FAILURE;
    store_word(vm, buffer + GET_NEXT, next - 1);
    memory_store(vm, next - 1, 1, call->words[1]);
    return call->words[1];
}

static uint64_t stringbuf_overflow(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = call->words[0], string = buffer + STRINGBUF_STRING;
    if (!(mode_of(vm, buffer) & MODE_OUT))
        return GUEST_FAILURE;
    if ((int32_t)call->words[1] == END_OF_STREAM)
        return 0;
    const VmAddress start = load_word(vm, string), next = load_word(vm, buffer + PUT_NEXT);
    const uint64_t read = load_word(vm, buffer + GET_NEXT) - start;
    const uint64_t written = next ? next - start : 0;
    /* The string must know its length before it grows, or it would not copy what was written. */
    string_set_length(vm, string, contents_length(vm, buffer));
    if (written == string_load(vm, string).capacity) {
        if (!string_reserve(vm, string, greatest(written + 1, STRINGBUF_LEAST_CAPACITY)))
            return GUEST_FAILURE;
    }
    point_at_string(vm, buffer, next ? read : 0, written + 1);
    memory_store(vm, load_word(vm, string) + written, 1, call->words[1]);
    return call->words[1];
}

/* seekoff takes an offset, a direction and a mode. So does seekpos, whose position is an offset
 * and a state of zero, which reads as "from the start". */
static uint64_t stringbuf_seek(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = call->words[0], start = load_word(vm, buffer + STRINGBUF_STRING);
    const uint64_t length = contents_length(vm, buffer);
    const uint64_t which = call->words[3] & mode_of(vm, buffer);
    const int whence = (int32_t)call->words[2];
    const VmAddress current = load_word(vm, buffer + (which & MODE_IN ? GET_NEXT : PUT_NEXT));
    uint64_t position = call->words[1];
    if (whence == SEEK_END)
        position += length;
    else if (whence == SEEK_CUR && current)
        position += current - start;
    if (!(which & (MODE_IN | MODE_OUT)) || position > length)
        return GUEST_FAILURE;
    if (!current) /* the area is not set up, so it has no pointer to move */
        return position;
    if (which & MODE_IN)
        store_word(vm, buffer + GET_NEXT, start + position);
    if (which & MODE_OUT)
        store_word(vm, buffer + PUT_NEXT, start + position);
    return position;
}

/* ---- A filebuf's __basic_file holds its descriptor's number plus one, or 0 while it is closed. */

static VmAddress file_field(Vm *vm, VmAddress buffer) {
    return buffer + (host_is_aarch64(vm) ? 112 : 104);
}

static Descriptor *descriptor_of(Vm *vm, VmAddress buffer) {
    const uint64_t field = load_word(vm, file_field(vm, buffer));
    return field ? descriptor_find(vm, (int64_t)(field - 1)) : NULL;
}

void filebuf_construct(Vm *vm, VmAddress buffer, int number) {
    streambuf_construct(vm, buffer, "filebuf");
    store_word(vm, file_field(vm, buffer), (uint64_t)number + 1);
}

static int open_flags(uint32_t mode) {
    const bool reads = mode & MODE_IN, appends = mode & MODE_APPEND;
    int flags = OPEN_READ;
    if (mode & (MODE_OUT | MODE_APPEND))
        flags = reads ? OPEN_BOTH : OPEN_WRITE;
    if (appends)
        flags |= OPEN_CREATE | OPEN_APPEND;
    const bool only_writes = !reads && !appends;
    if (mode & MODE_TRUNCATE || only_writes)
        flags |= OPEN_CREATE | OPEN_TRUNCATE;
    return flags;
}

bool filebuf_open(Vm *vm, VmAddress buffer, char letter, VmAddress name, uint32_t mode) {
    const Text path = guest_string(vm, letter == 'P' ? name : load_word(vm, name));
    const bool is_open = descriptor_of(vm, buffer) != NULL;
    if (is_open || !path.length)
        return false;
    const int number = file_open(vm, NULL, path, open_flags(mode));
    if (number < 0)
        return false;
    if (mode & (MODE_AT_END | MODE_APPEND))
        descriptor_seek(vm, descriptor_find(vm, number), 0, SEEK_END);
    return memory_store(vm, file_field(vm, buffer), 8, (uint64_t)number + 1);
}

bool filebuf_close(Vm *vm, VmAddress buffer) {
    const uint64_t field = load_word(vm, file_field(vm, buffer));
    store_word(vm, file_field(vm, buffer), 0);
    return field && descriptor_close(vm, (int64_t)(field - 1));
}

static uint64_t offset_in_string(Vm *vm, VmAddress buffer, int field) {
    const VmAddress pointer = load_word(vm, buffer + (uint64_t)field);
    return pointer ? pointer - load_word(vm, buffer + STRINGBUF_STRING) : 0;
}

/* A short string moves when it is swapped, so the areas are carried over as offsets. */
static void swap_stringbufs(Vm *vm, const VmAddress buffers[2]) {
    uint64_t read[2], written[2], modes[2];
    for (int i = 0; i < 2; i++) {
        string_set_length(vm, buffers[i] + STRINGBUF_STRING, contents_length(vm, buffers[i]));
        read[i] = offset_in_string(vm, buffers[i], GET_NEXT);
        written[i] = offset_in_string(vm, buffers[i], PUT_NEXT);
        modes[i] = mode_of(vm, buffers[i]);
    }
    string_swap(vm, buffers[0] + STRINGBUF_STRING, buffers[1] + STRINGBUF_STRING);
    for (int i = 0; i < 2; i++) {
        memory_store(vm, buffers[i] + STRINGBUF_MODE, 4, modes[!i]);
        guest_fill(vm, buffers[i] + PUT_START, 0, PUT_LIMIT + 8 - PUT_START);
        point_at_string(vm, buffers[i], read[!i], written[!i]);
    }
}

void streambuf_swap(Vm *vm, VmAddress first, VmAddress second, BufferKind kind) {
    if (kind == BUFFER_STRING) {
        swap_stringbufs(vm, (const VmAddress[]){first, second});
        return;
    }
    const uint64_t kept = load_word(vm, file_field(vm, first));
    store_word(vm, file_field(vm, first), load_word(vm, file_field(vm, second)));
    store_word(vm, file_field(vm, second), kept);
}

void streambuf_empty(Vm *vm, VmAddress buffer, BufferKind kind) {
    if (kind == BUFFER_STRING)
        set_contents(vm, buffer, 0);
    else
        filebuf_close(vm, buffer);
}

void streambuf_destroy(Vm *vm, VmAddress buffer, BufferKind kind) {
    if (kind == BUFFER_STRING)
        string_destroy(vm, buffer + STRINGBUF_STRING);
    else if (kind == BUFFER_FILE)
        filebuf_close(vm, buffer);
}

static uint64_t filebuf_new(Call *call) {
    filebuf_construct(call->vm, call->words[0], -1);
    return 0;
}

static uint64_t member_open(Call *call) {
    const uint64_t *words = call->words;
    if (!filebuf_open(call->vm, words[0], *call->signature->shape, words[1], (uint32_t)words[2]))
        return 0;
    return words[0];
}

static uint64_t member_close(Call *call) {
    if (!filebuf_close(call->vm, call->words[0]))
        return 0;
    return call->words[0];
}

static uint64_t member_is_open(Call *call) {
    VmAddress field = call->words[0]; /* if `this` is the __basic_file itself */
    if (call->signature->owner)
        field = file_field(call->vm, buffer_of(call, 0));
    return load_word(call->vm, field) != 0;
}

static uint64_t member_buffer(Call *call) { return buffer_of(call, 0); }

static Text upcoming(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    return descriptor ? descriptor_peek(call->vm, descriptor) : TEXT("");
}

static uint64_t filebuf_available(Call *call) { return upcoming(call).length; }

static uint64_t filebuf_underflow(Call *call) {
    const Text next = upcoming(call);
    return next.length ? (uint8_t)next.bytes[0] : GUEST_FAILURE;
}

static uint64_t filebuf_uflow(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (!descriptor)
        return GUEST_FAILURE;
    return (uint64_t)descriptor_get(call->vm, descriptor);
}

static uint64_t filebuf_read(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (!descriptor)
        return 0;
    return descriptor_read(call->vm, descriptor, call->words[1], call->words[2]);
}

static uint64_t filebuf_put_back(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (!descriptor)
        return GUEST_FAILURE;
    bool done;
    if ((int32_t)call->words[1] == END_OF_STREAM)
        done = descriptor_move_back(descriptor);
    else
        done = descriptor_unget(descriptor, (uint8_t)call->words[1]);
    if (!done)
        return GUEST_FAILURE;
    return filebuf_underflow(call);
}

static bool write_out(Call *call, Text bytes) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (!descriptor)
        return false;
    return descriptor_write(call->vm, descriptor, bytes);
}

static uint64_t filebuf_write(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[1], call->words[2]);
    if (!write_out(call, bytes))
        return 0;
    return bytes.length;
}

static uint64_t filebuf_overflow(Call *call) {
    const char byte = (char)call->words[1];
    const bool only_flushes = (int32_t)call->words[1] == END_OF_STREAM;
    if (!write_out(call, only_flushes ? TEXT("") : (Text){&byte, 1}))
        return GUEST_FAILURE;
    return (uint8_t)byte;
}

static uint64_t filebuf_sync(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (descriptor)
        stream_buffer_flush(call->vm, &descriptor->buffer);
    return 0;
}

static uint64_t filebuf_seek(Call *call) {
    Descriptor *descriptor = descriptor_of(call->vm, call->words[0]);
    if (!descriptor)
        return GUEST_FAILURE;
    return (uint64_t)descriptor_seek(call->vm, descriptor, (int64_t)call->words[1],
                                     (int32_t)call->words[2]);
}

const LibraryRow cxx_buffer_rows[] = {
    {"stringbuf::stringbuf", stringbuf_new},
    {"stringbuf::str()|stream::str()", stringbuf_get},
    {"stringbuf::str|stream::str", stringbuf_set},
    {"stringbuf::view|stream::view", stringbuf_view},
    {"stringbuf::_M_stringbuf_init", stringbuf_initialize},
    {"stringbuf::_M_sync", stringbuf_sync},
    {"stringbuf::_M_pbump", stringbuf_set_put_area},
    {"stringbuf::showmanyc|stringbuf::_M_update_egptr", stringbuf_available},
    {"stringbuf::underflow", stringbuf_underflow},
    {"stringbuf::pbackfail", stringbuf_put_back},
    {"stringbuf::overflow", stringbuf_overflow},
    {"stringbuf::seekoff|stringbuf::seekpos", stringbuf_seek},
    {"stream::rdbuf", member_buffer},
    {"filebuf::filebuf()", filebuf_new},
    {"filebuf::open", member_open},
    {"filebuf::close", member_close},
    {"filebuf::is_open|stream::is_open|__file::is_open", member_is_open},
    {"__file::~__file", return_variant},
    {"filebuf::showmanyc", filebuf_available},
    {"filebuf::underflow", filebuf_underflow},
    {"filebuf::uflow", filebuf_uflow},
    {"filebuf::xsgetn", filebuf_read},
    {"filebuf::pbackfail", filebuf_put_back},
    {"filebuf::xsputn", filebuf_write},
    {"filebuf::overflow", filebuf_overflow},
    {"filebuf::sync", filebuf_sync},
    {"filebuf::seekoff|filebuf::seekpos", filebuf_seek},
    {0},
};
