/* ios.c: the life and state of streams, and the standard ones. */
#include "engine/vm/library/cxx/streams.h"

/* More fields of a basic_ios. The "words" are the array behind iword and pword. */
enum { WORDS_LOCAL = 64, WORD_COUNT = 192, WORDS = 200, WORDS_IN_PLACE = 8, FILL_IS_SET = 225 };
enum { STANDARD_BUFFER_SIZE = 248 };

static IoStream ios_at(Vm *vm, VmAddress ios) {
    return (IoStream){.vm = vm,
                      .ios = ios,
                      .buffer = load_word(vm, ios + IOS_BUFFER),
                      .flags = (uint32_t)memory_load(vm, ios + IOS_FLAGS, 4)};
}

/* The ios is a virtual base, so the vtable says where it is. */
static VmAddress find_ios(Vm *vm, VmAddress self) {
    return self + load_word(vm, load_word(vm, self) - 24);
}

IoStream stream_at(Vm *vm, VmAddress self) {
    IoStream stream = ios_at(vm, find_ios(vm, self));
    stream.self = self;
    return stream;
}

uint32_t stream_state(const IoStream *stream) {
    return (uint32_t)memory_load(stream->vm, stream->ios + IOS_STATE, 4);
}

void stream_clear(const IoStream *stream, uint32_t state) {
    if (!stream->buffer)
        state |= STATE_BAD;
    memory_store(stream->vm, stream->ios + IOS_STATE, 4, state);
    if (state & memory_load(stream->vm, stream->ios + IOS_EXCEPTIONS, 4))
        cxx_throw_error(stream->vm, "ios_base::failure", "basic_ios::clear: iostream error");
}

void stream_add_state(const IoStream *stream, uint32_t state) {
    if (state)
        stream_clear(stream, stream_state(stream) | state);
}

static void flush_tied(const IoStream *stream) {
    const VmAddress tied = load_word(stream->vm, stream->ios + IOS_TIE);
    if (!tied)
        return;
    const VmAddress buffer = stream_at(stream->vm, tied).buffer;
    if (buffer)
        streambuf_call(stream->vm, buffer, SLOT_SYNC, 0, 0, 0);
}

bool stream_prepare(const IoStream *stream) {
    if (stream_state(stream))
        return false;
    flush_tied(stream);
    return !stream_state(stream) && !vm_stopped(stream->vm);
}

uint64_t stream_take_width(const IoStream *stream) {
    const int64_t width = (int64_t)load_word(stream->vm, stream->ios + IOS_WIDTH);
    store_word(stream->vm, stream->ios + IOS_WIDTH, 0);
    return width > 0 ? (uint64_t)width : 0;
}

uint32_t stream_mode_argument(const char *shape, const uint64_t *arguments, uint32_t otherwise) {
    const char *mode = strchr(shape, 'M');
    return mode ? (uint32_t)arguments[mode - shape] : otherwise;
}

uint64_t stream_manipulate(Call *call) {
    GUEST_CALL(call->vm, call->words[1], call->words[0]);
    return call->words[0];
}

uint64_t stream_manipulate_ios(Call *call) {
    GUEST_CALL(call->vm, call->words[1], find_ios(call->vm, call->words[0]));
    return call->words[0];
}

static void construct_ios(Vm *vm, VmAddress ios, const char *class_name, uint64_t size) {
    const uint64_t words[IOS_SIZE / 8] = {cxx_vtable(vm, class_name),
                                          [WORD_COUNT / 8] = WORDS_IN_PLACE,
                                          [WORDS / 8] = ios + WORDS_LOCAL};
    memory_write(vm, ios, words, size);
}

static void initialize_ios(Vm *vm, VmAddress ios, VmAddress buffer) {
    /* The precision, the width, the flags and the state. */
    const uint64_t format[] = {6, 0, FLAG_SKIPWS | FLAG_DEC, buffer ? 0 : STATE_BAD};
    /* The tied stream, the fill character, the streambuf and the ctype facet. */
    const uint64_t links[] = {0, ' ' | 1 << 8 * (FILL_IS_SET - IOS_FILL), buffer, cxx_ctype(vm)};
    memory_write(vm, ios + IOS_PRECISION, format, sizeof format);
    memory_write(vm, ios + IOS_TIE, links, sizeof links);
}

/* table is a VTT: the stream's own if it is a whole object, and else a part of its derived class's.
 * Returns the ios. */
static VmAddress set_vtables(Vm *vm, const CxxClass *class, VmAddress self, VmAddress table,
                             bool whole) {
    const char *roles = cxx_table_roles(class);
    store_word(vm, self, load_word(vm, table));
    const VmAddress ios = find_ios(vm, self);
    if (whole)
        construct_ios(vm, ios, "ios", IOS_SIZE);
    store_word(vm, ios, load_word(vm, table + 8 * (uint64_t)(strrchr(roles, 'i') - roles)));
    if (strchr(roles, 'o'))
        store_word(vm, self + OSTREAM_IN_IOSTREAM, load_word(vm, table + 8 * (strlen(roles) - 1)));
    if (class->directions & MODE_IN)
        store_word(vm, self + ISTREAM_LAST_COUNT, 0);
    return ios;
}

/* A stream that only reads or only writes adds that direction to the mode that it is given. */
static uint32_t full_mode(const CxxClass *class, uint64_t given) {
    if (class->directions == (MODE_IN | MODE_OUT))
        return (uint32_t)given;
    return (uint32_t)given | (uint32_t) class->directions;
}

static void open_file(Call *call, const uint64_t *arguments) {
    const CxxClass *class = call->signature->owner;
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (filebuf_open(call->vm, stream.self + stream_buffer_offset(class), *call->signature->shape,
                     arguments[0], full_mode(class, arguments[1])))
        stream_clear(&stream, 0);
    else
        stream_add_state(&stream, STATE_FAIL);
}

static void exchange(Vm *vm, VmAddress first, VmAddress second, unsigned size) {
    const uint64_t kept = memory_load(vm, first, size);
    memory_store(vm, first, size, memory_load(vm, second, size));
    memory_store(vm, second, size, kept);
}

/* Each keeps its own streambuf, and those exchange what they hold. */
static void swap_streams(Vm *vm, const CxxClass *class, VmAddress first, VmAddress second) {
    static const unsigned fields[] = {IOS_PRECISION, IOS_WIDTH, IOS_FLAGS,
                                      IOS_STATE,     IOS_TIE,   IOS_FILL};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        exchange(vm, find_ios(vm, first) + fields[i], find_ios(vm, second) + fields[i], 8);
    if (class->directions & MODE_IN)
        exchange(vm, first + ISTREAM_LAST_COUNT, second + ISTREAM_LAST_COUNT, 8);
    const uint64_t offset = stream_buffer_offset(class);
    streambuf_swap(vm, first + offset, second + offset, class->buffer);
}

enum { SWAPS, ASSIGNS };

/* An assignment is a swap that leaves the other stream empty or closed. */
static uint64_t stream_swap(Call *call) {
    const CxxClass *class = call->signature->owner;
    const VmAddress own = call->words[0] + stream_buffer_offset(class);
    if (!class->buffer)
        return cxx_unknown_overload(call);
    if (call->row->variant == ASSIGNS)
        streambuf_empty(call->vm, own, class->buffer);
    swap_streams(call->vm, class, call->words[0], call->words[1]);
    return call->words[0];
}

static uint64_t stream_construct(Call *call) {
    Vm *vm = call->vm;
    const CxxClass *class = call->signature->owner;
    const char *shape = call->signature->shape;
    /* The only parameter of an unknown type that is supported is another stream to move from. */
    const bool moves = class->buffer && strcmp(shape, "?") == 0;
    if (*shape == '?' && !moves)
        return cxx_unknown_overload(call);

    /* The constructor of a base gets a VTT before its declared arguments. */
    const bool whole = call->signature->structor == CXX_COMPLETE_OBJECT;
    const VmAddress table = whole ? cxx_vtable_table(vm, class) : call->words[1];
    const uint64_t *arguments = call->words + (whole ? 1 : 2);
    const VmAddress self = call->words[0], own = self + stream_buffer_offset(class);
    const VmAddress ios = set_vtables(vm, class, self, table, whole);
    initialize_ios(vm, ios, class->buffer ? own : arguments[0]);

    if (class->buffer == BUFFER_STRING) {
        const VmAddress contents = cxx_is_string(*shape) ? arguments[0] : 0;
        const uint32_t mode = stream_mode_argument(shape, arguments, (uint32_t) class->directions);
        stringbuf_construct(vm, own, contents, full_mode(class, mode));
    } else if (class->buffer == BUFFER_FILE) {
        filebuf_construct(vm, own, -1);
    }
    if (moves)
        swap_streams(vm, class, self, arguments[0]);
    else if (class->buffer == BUFFER_FILE && cxx_has_parameters(call))
        open_file(call, arguments);
    return 0;
}

/* Through a vtable it may be called on any base, and that vtable says where the whole begins. */
static uint64_t stream_destroy(Call *call) {
    Vm *vm = call->vm;
    const CxxClass *class = call->signature->owner;
    VmAddress self = call->words[0];
    if (call->signature->structor != CXX_BASE_OBJECT)
        self += load_word(vm, load_word(vm, self) - 16);
    streambuf_destroy(vm, self + stream_buffer_offset(class), class->buffer);
    return cxx_end_destructor(call, self);
}

static uint64_t stream_open(Call *call) {
    open_file(call, call->words + 1);
    return 0;
}

static uint64_t stream_close(Call *call) {
    const IoStream stream = stream_at(call->vm, call->words[0]);
    if (!filebuf_close(call->vm, stream.self + stream_buffer_offset(call->signature->owner)))
        stream_add_state(&stream, STATE_FAIL);
    return 0;
}

/* variant: the descriptor. */
static uint64_t fill_standard(Call *call) {
    Vm *vm = call->vm;
    const int number = call->row->variant;
    const CxxClass *class = cxx_class(number ? TEXT("ostream") : TEXT("istream"));
    const VmAddress buffer = memory_allocate(vm, OBJECT_LIBRARY, STANDARD_BUFFER_SIZE, 0);
    filebuf_construct(vm, buffer, number);
    const VmAddress ios = set_vtables(vm, class, call->words[0], cxx_vtable_table(vm, class), true);
    initialize_ios(vm, ios, buffer);
    if (number != VM_STDOUT)
        store_word(vm, ios + IOS_TIE, host_symbol_address(vm, "_ZSt4cout"));
    return 0;
}

/* variant: the size of the class. */
static uint64_t ios_construct(Call *call) {
    construct_ios(call->vm, call->words[0], call->signature->owner->name,
                  (uint64_t)call->row->variant);
    if (cxx_has_parameters(call))
        initialize_ios(call->vm, call->words[0], call->words[1]);
    return 0;
}

static uint64_t ios_initialize(Call *call) {
    initialize_ios(call->vm, call->words[0], call->words[1]);
    return 0;
}

/* variant: bits of the state, here and below. */
static uint64_t ios_has_any(Call *call) {
    const uint64_t state = memory_load(call->vm, call->words[0] + IOS_STATE, 4);
    return (state & (uint64_t)call->row->variant) != 0;
}

static uint64_t ios_has_none(Call *call) { return !ios_has_any(call); }

static uint64_t ios_clear(Call *call) {
    const IoStream stream = ios_at(call->vm, call->words[0]);
    stream_clear(&stream, (uint32_t)call->words[1]);
    return 0;
}

static uint64_t ios_set_state(Call *call) {
    const IoStream stream = ios_at(call->vm, call->words[0]);
    stream_clear(&stream, (uint32_t)call->words[1] | stream_state(&stream));
    return 0;
}

static unsigned field_size(int field) {
    switch (field) {
    case IOS_FILL: return 1;
    case IOS_TIE:
    case IOS_BUFFER: return 8;
    default: return 4;
    }
}

/* Returns a field, and sets it if there is an argument. variant: the field. */
static uint64_t ios_field(Call *call) {
    const int field = call->row->variant;
    const unsigned size = field_size(field);
    const VmAddress address = call->words[0] + (uint64_t)field;
    const uint64_t old = memory_load(call->vm, address, size);
    if (!cxx_has_parameters(call))
        return old;
    memory_store(call->vm, address, size, call->words[1]);
    const IoStream stream = ios_at(call->vm, call->words[0]);
    if (field == IOS_BUFFER)
        stream_clear(&stream, 0);
    else if (field == IOS_EXCEPTIONS) /* this throws if the new mask covers the state */
        stream_clear(&stream, stream_state(&stream));
    return old;
}

static uint64_t ios_copy_format(Call *call) {
    const VmAddress to = call->words[0], from = call->words[1];
    guest_move(call->vm, to + IOS_PRECISION, from + IOS_PRECISION, IOS_STATE - IOS_PRECISION);
    guest_move(call->vm, to + IOS_TIE, from + IOS_TIE, IOS_BUFFER - IOS_TIE);
    return to;
}

typedef enum { SET_WIDTH, SET_PRECISION, SET_FILL, SET_FLAGS, RESET_FLAGS, SET_BASE } Manipulator;

static uint64_t flag_of_base(uint64_t base) {
    switch (base) {
    case 8: return FLAG_OCT;
    case 10: return FLAG_DEC;
    case 16: return FLAG_HEX;
    default: return 0;
    }
}

static void change_flags(const IoStream *stream, uint64_t cleared, uint64_t set) {
    memory_store(stream->vm, stream->ios + IOS_FLAGS, 4, (stream->flags & ~cleared) | set);
}

/* A manipulator of <iomanip> is a struct of one number, and is passed as that number. */
static uint64_t apply_manipulator(Call *call) {
    Vm *vm = call->vm;
    const IoStream stream = stream_at(vm, call->words[0]);
    const uint64_t value = (uint64_t)(int32_t)call->words[1];
    switch ((Manipulator)call->row->variant) {
    case SET_WIDTH: store_word(vm, stream.ios + IOS_WIDTH, value); break;
    case SET_PRECISION: store_word(vm, stream.ios + IOS_PRECISION, value); break;
    case SET_FILL: memory_store(vm, stream.ios + IOS_FILL, 1, value); break;
    case SET_FLAGS: change_flags(&stream, 0, value); break;
    case RESET_FLAGS: change_flags(&stream, value, 0); break;
    case SET_BASE: change_flags(&stream, FLAGS_BASE, flag_of_base(value)); break;
    }
    return stream.self;
}

/* clang-format off */
#define MANIPULATOR(type, variant)                                                                 \
    {"operator<<(ostream&, " type ")|operator>>(istream&, " type ")", apply_manipulator, variant}
/* clang-format on */

const LibraryRow cxx_ios_rows[] = {
    {"stream::new", stream_construct},
    {"stream::delete", stream_destroy},
    {"stream::swap", stream_swap, SWAPS},
    {"stream::operator=", stream_swap, ASSIGNS},
    {"stream::open", stream_open},
    {"stream::close", stream_close},
    {"cin", fill_standard, 0, 16 + IOS_SIZE},
    {"cout", fill_standard, VM_STDOUT, 8 + IOS_SIZE},
    {"cerr|clog", fill_standard, VM_STDERR, 8 + IOS_SIZE},
    {"ios_base::Init::Init|ios_base::Init::~Init|ios_base_library_init", return_variant},
    {"ios_base::sync_with_stdio", return_variant, true},
    {"ios_base::ios_base", ios_construct, IOS_TIE},
    {"ios::ios", ios_construct, IOS_SIZE},
    {"ios::init", ios_initialize},
    {"ios::good", ios_has_none, STATE_BAD | STATE_END | STATE_FAIL},
    {"ios::operator bool", ios_has_none, STATE_BAD | STATE_FAIL},
    {"ios::fail|ios::operator!", ios_has_any, STATE_BAD | STATE_FAIL},
    {"ios::bad", ios_has_any, STATE_BAD},
    {"ios::eof", ios_has_any, STATE_END},
    {"ios::clear", ios_clear},
    {"ios::setstate|ios::_M_setstate", ios_set_state},
    {"ios::rdstate", ios_field, IOS_STATE},
    {"ios::exceptions", ios_field, IOS_EXCEPTIONS},
    {"ios::tie", ios_field, IOS_TIE},
    {"ios::fill", ios_field, IOS_FILL},
    {"ios::rdbuf", ios_field, IOS_BUFFER},
    {"ios::copyfmt", ios_copy_format},
    MANIPULATOR("_Setw", SET_WIDTH),
    MANIPULATOR("_Setprecision", SET_PRECISION),
    MANIPULATOR("_Setfill", SET_FILL),
    MANIPULATOR("_Setiosflags", SET_FLAGS),
    MANIPULATOR("_Resetiosflags", RESET_FLAGS),
    MANIPULATOR("_Setbase", SET_BASE),
    {0},
};
