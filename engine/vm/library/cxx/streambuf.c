/* streambuf.c: std::streambuf. Streams reach their buffers only through it, so a class that the
 * program derives from it works like the library's own. */
#include "engine/vm/library/cxx/streams.h"

enum { STREAMBUF_SIZE = 64 };

uint64_t streambuf_call(Vm *vm, VmAddress buffer, int slot, uint64_t first, uint64_t second,
                        uint64_t third) {
    const uint64_t result =
        GUEST_CALL(vm, cxx_virtual(vm, buffer, (uint64_t)slot), buffer, first, second, third);
    return vm_stopped(vm) ? UINT64_MAX : result;
}

static int call_for_byte(Vm *vm, VmAddress buffer, int slot, int byte) {
    return (int32_t)streambuf_call(vm, buffer, slot, (uint32_t)byte, 0, 0);
}

void streambuf_construct(Vm *vm, VmAddress buffer, const char *class_name) {
    const uint64_t words[STREAMBUF_SIZE / 8] = {cxx_vtable(vm, class_name)};
    memory_write(vm, buffer, words, sizeof words);
}

/* How many bytes lie between the pointer at `next` and the limit that follows it. */
static uint64_t room_at(Vm *vm, VmAddress next) {
    const VmAddress at = load_word(vm, next), limit = load_word(vm, next + 8);
    return at < limit && !vm_stopped(vm) ? limit - at : 0;
}

/* Moves a pointer and returns where it was. */
static VmAddress bump(Vm *vm, VmAddress pointer, uint64_t distance) {
    const VmAddress at = load_word(vm, pointer);
    store_word(vm, pointer, at + distance);
    return at;
}

int streambuf_peek(Vm *vm, VmAddress buffer) {
    return room_at(vm, buffer + GET_NEXT)
               ? (int)memory_load(vm, load_word(vm, buffer + GET_NEXT), 1)
               : call_for_byte(vm, buffer, SLOT_UNDERFLOW, 0);
}

int streambuf_take(Vm *vm, VmAddress buffer) {
    host_count_bytes(vm, 1);
    return room_at(vm, buffer + GET_NEXT) ? (int)memory_load(vm, bump(vm, buffer + GET_NEXT, 1), 1)
                                          : call_for_byte(vm, buffer, SLOT_UFLOW, 0);
}

int streambuf_put_back(Vm *vm, VmAddress buffer, int byte) {
    const VmAddress next = load_word(vm, buffer + GET_NEXT);
    if (next <= load_word(vm, buffer + GET_START) ||
        (byte != END_OF_STREAM && (int)memory_load(vm, next - 1, 1) != byte))
        return call_for_byte(vm, buffer, SLOT_PBACKFAIL, byte);
    store_word(vm, buffer + GET_NEXT, next - 1);
    return (int)memory_load(vm, next - 1, 1);
}

bool streambuf_put(Vm *vm, VmAddress buffer, char byte) {
    host_count_bytes(vm, 1);
    return room_at(vm, buffer + PUT_NEXT)
               ? memory_store(vm, bump(vm, buffer + PUT_NEXT, 1), 1, (uint8_t)byte)
               : call_for_byte(vm, buffer, SLOT_OVERFLOW, (uint8_t)byte) != END_OF_STREAM;
}

int64_t streambuf_available(Vm *vm, VmAddress buffer) {
    const uint64_t room = room_at(vm, buffer + GET_NEXT);
    return (int64_t)(room ? room : streambuf_call(vm, buffer, SLOT_SHOWMANYC, 0, 0, 0));
}

static uint64_t member_construct(Call *call) {
    streambuf_construct(call->vm, call->words[0], "streambuf");
    return 0;
}

static uint64_t member_destroy(Call *call) {
    streambuf_destroy(call->vm, call->words[0], call->signature->owner->buffer);
    return cxx_end_destructor(call, call->words[0]);
}

/* variant: the slot. */
static uint64_t member_virtual(Call *call) {
    const uint64_t *words = call->words;
    return streambuf_call(call->vm, words[0], call->row->variant, words[1], words[2], words[3]);
}

/* variant: the pointer, in this and the next two. */
static uint64_t member_get(Call *call) {
    return load_word(call->vm, call->words[0] + (uint64_t)call->row->variant);
}

static uint64_t member_bump(Call *call) {
    const uint64_t distance =
        call->signature->shape[0] == 'i' ? (uint64_t)(int32_t)call->words[1] : call->words[1];
    return bump(call->vm, call->words[0] + (uint64_t)call->row->variant, distance);
}

static uint64_t member_set(Call *call) {
    const uint64_t *given = call->words + 1, put[] = {given[0], given[0], given[1]};
    return memory_write(call->vm, call->words[0] + (uint64_t)call->row->variant,
                        call->row->variant == PUT_START ? put : given, sizeof put);
}

static uint64_t member_peek(Call *call) {
    return (uint64_t)streambuf_peek(call->vm, call->words[0]);
}
static uint64_t member_take(Call *call) {
    return (uint64_t)streambuf_take(call->vm, call->words[0]);
}

static uint64_t member_next(Call *call) {
    return member_take(call) == UINT64_MAX ? UINT64_MAX : member_peek(call);
}

static uint64_t member_put_back(Call *call) {
    return (uint64_t)streambuf_put_back(call->vm, call->words[0],
                                        *call->signature->shape ? (uint8_t)call->words[1]
                                                                : END_OF_STREAM);
}

static uint64_t member_put(Call *call) {
    return streambuf_put(call->vm, call->words[0], (char)call->words[1]) ? (uint8_t)call->words[1]
                                                                         : UINT64_MAX;
}

static uint64_t member_available(Call *call) {
    return (uint64_t)streambuf_available(call->vm, call->words[0]);
}

static uint64_t default_uflow(Call *call) {
    Vm *vm = call->vm;
    if (call_for_byte(vm, call->words[0], SLOT_UNDERFLOW, 0) == END_OF_STREAM)
        return UINT64_MAX;
    return memory_load(vm, bump(vm, call->words[0] + GET_NEXT, 1), 1);
}

/* variant: GET_NEXT or PUT_NEXT. */
static uint64_t default_transfer(Call *call) {
    Vm *vm = call->vm;
    const bool puts = call->row->variant == PUT_NEXT;
    const VmAddress buffer = call->words[0], next = buffer + (uint64_t)call->row->variant;
    const uint64_t count = (int64_t)call->words[2] < 0 ? 0 : call->words[2];
    uint64_t done = 0;
    while (done < count && !vm_stopped(vm)) {
        const VmAddress outside = call->words[1] + done;
        const uint64_t piece = least(room_at(vm, next), count - done);
        if (piece) {
            const VmAddress inside = bump(vm, next, piece);
            guest_move(vm, puts ? inside : outside, puts ? outside : inside, piece);
        } else if (puts) {
            if (!streambuf_put(vm, buffer, (char)memory_load(vm, outside, 1)))
                break;
        } else {
            const int byte = streambuf_take(vm, buffer);
            if (byte == END_OF_STREAM)
                break;
            memory_store(vm, outside, 1, (uint64_t)byte);
        }
        done += greatest(piece, 1);
    }
    return done;
}

const LibraryRow cxx_streambuf_rows[] = {
    {"streambuf::streambuf()", member_construct},
    {"streambuf::delete", member_destroy},
    {"streambuf::pubsetbuf", member_virtual, SLOT_SETBUF},
    {"streambuf::pubseekoff", member_virtual, SLOT_SEEKOFF},
    {"streambuf::pubseekpos", member_virtual, SLOT_SEEKPOS},
    {"streambuf::pubsync", member_virtual, SLOT_SYNC},
    {"streambuf::sgetn", member_virtual, SLOT_XSGETN},
    {"streambuf::sputn", member_virtual, SLOT_XSPUTN},
    {"streambuf::eback", member_get, GET_START},
    {"streambuf::gptr", member_get, GET_NEXT},
    {"streambuf::egptr", member_get, GET_LIMIT},
    {"streambuf::pbase", member_get, PUT_START},
    {"streambuf::pptr", member_get, PUT_NEXT},
    {"streambuf::epptr", member_get, PUT_LIMIT},
    {"streambuf::gbump|streambuf::__safe_gbump", member_bump, GET_NEXT},
    {"streambuf::pbump|streambuf::__safe_pbump", member_bump, PUT_NEXT},
    {"streambuf::setg", member_set, GET_START},
    {"streambuf::setp", member_set, PUT_START},
    {"streambuf::sgetc", member_peek},
    {"streambuf::sbumpc", member_take},
    {"streambuf::snextc", member_next},
    {"streambuf::sungetc|streambuf::sputbackc", member_put_back},
    {"streambuf::sputc", member_put},
    {"streambuf::in_avail", member_available},
    {"streambuf::uflow", default_uflow},
    {"streambuf::xsgetn", default_transfer, GET_NEXT},
    {"streambuf::xsputn", default_transfer, PUT_NEXT},
    {"streambuf::setbuf|streambuf::getloc|streambuf::pubimbue", return_first_argument},
    {"streambuf::imbue|streambuf::sync|streambuf::showmanyc", return_variant},
    {"streambuf::seekoff|streambuf::seekpos|streambuf::underflow|streambuf::pbackfail|"
     "streambuf::overflow",
     return_variant, END_OF_STREAM},
    {0},
};
