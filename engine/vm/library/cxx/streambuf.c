/* streambuf.c: std::streambuf. Streams reach their buffers only through it, so a class that the
 * program derives from it works like the library's own. */
#include "engine/vm/library/cxx/streams.h"

enum { STREAMBUF_SIZE = 64 };

uint64_t streambuf_call(Vm *vm, VmAddress buffer, int slot, uint64_t first, uint64_t second,
                        uint64_t third) {
    const uint64_t result =
        GUEST_CALL(vm, cxx_virtual(vm, buffer, (uint64_t)slot), buffer, first, second, third);
    return vm_stopped(vm) ? GUEST_FAILURE : result;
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
    if (at >= limit || vm_stopped(vm))
        return 0;
    return limit - at;
}

/* Moves a pointer and returns where it was. */
static VmAddress bump(Vm *vm, VmAddress pointer, uint64_t distance) {
    const VmAddress at = load_word(vm, pointer);
    store_word(vm, pointer, at + distance);
    return at;
}

int streambuf_peek(Vm *vm, VmAddress buffer) {
    if (!room_at(vm, buffer + GET_NEXT))
        return call_for_byte(vm, buffer, SLOT_UNDERFLOW, 0);
    return (int)memory_load(vm, load_word(vm, buffer + GET_NEXT), 1);
}

int streambuf_take(Vm *vm, VmAddress buffer) {
    host_count_bytes(vm, 1);
    if (!room_at(vm, buffer + GET_NEXT))
        return call_for_byte(vm, buffer, SLOT_UFLOW, 0);
    return (int)memory_load(vm, bump(vm, buffer + GET_NEXT, 1), 1);
}

int streambuf_put_back(Vm *vm, VmAddress buffer, int byte) {
    const VmAddress next = load_word(vm, buffer + GET_NEXT);
    if (next <= load_word(vm, buffer + GET_START))
        return call_for_byte(vm, buffer, SLOT_PBACKFAIL, byte);
    /* Putting back another byte than was read is also up to the derived class. */
    if (byte != END_OF_STREAM && (int)memory_load(vm, next - 1, 1) != byte)
        return call_for_byte(vm, buffer, SLOT_PBACKFAIL, byte);
    store_word(vm, buffer + GET_NEXT, next - 1);
    return (int)memory_load(vm, next - 1, 1);
}

bool streambuf_put(Vm *vm, VmAddress buffer, char byte) {
    host_count_bytes(vm, 1);
    if (!room_at(vm, buffer + PUT_NEXT))
        return call_for_byte(vm, buffer, SLOT_OVERFLOW, (uint8_t)byte) != END_OF_STREAM;
    return memory_store(vm, bump(vm, buffer + PUT_NEXT, 1), 1, (uint8_t)byte);
}

int64_t streambuf_available(Vm *vm, VmAddress buffer) {
    const uint64_t room = room_at(vm, buffer + GET_NEXT);
    if (room)
        return (int64_t)room;
    return (int64_t)streambuf_call(vm, buffer, SLOT_SHOWMANYC, 0, 0, 0);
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

/* variant: the offset of a pointer, here and below. */
static uint64_t member_get(Call *call) {
    return load_word(call->vm, call->words[0] + (uint64_t)call->row->variant);
}

static uint64_t member_bump(Call *call) {
    const uint64_t distance =
        call->signature->shape[0] == 'i' ? (uint64_t)(int32_t)call->words[1] : call->words[1];
    return bump(call->vm, call->words[0] + (uint64_t)call->row->variant, distance);
}

static uint64_t member_set_get_area(Call *call) {
    return memory_write(call->vm, call->words[0] + GET_START, call->words + 1,
                        3 * sizeof(VmAddress));
}

static uint64_t member_set_put_area(Call *call) {
    const VmAddress start = call->words[1], limit = call->words[2];
    const uint64_t pointers[] = {start, start, limit};
    return memory_write(call->vm, call->words[0] + PUT_START, pointers, sizeof pointers);
}

static uint64_t member_peek(Call *call) {
    return (uint64_t)streambuf_peek(call->vm, call->words[0]);
}
static uint64_t member_take(Call *call) {
    return (uint64_t)streambuf_take(call->vm, call->words[0]);
}

static uint64_t member_next(Call *call) {
    if (streambuf_take(call->vm, call->words[0]) == END_OF_STREAM)
        return GUEST_FAILURE;
    return member_peek(call);
}

static uint64_t member_put_back(Call *call) {
    const int byte = cxx_has_parameters(call) ? (uint8_t)call->words[1] : END_OF_STREAM;
    return (uint64_t)streambuf_put_back(call->vm, call->words[0], byte);
}

static uint64_t member_put(Call *call) {
    if (!streambuf_put(call->vm, call->words[0], (char)call->words[1]))
        return GUEST_FAILURE;
    return (uint8_t)call->words[1];
}

static uint64_t member_available(Call *call) {
    return (uint64_t)streambuf_available(call->vm, call->words[0]);
}

static uint64_t default_uflow(Call *call) {
    Vm *vm = call->vm;
    if (call_for_byte(vm, call->words[0], SLOT_UNDERFLOW, 0) == END_OF_STREAM)
        return GUEST_FAILURE;
    return memory_load(vm, bump(vm, call->words[0] + GET_NEXT, 1), 1);
}

/* Both move up to `most` bytes: all that the area allows, or else one through a virtual function.
 * They return how many, which is 0 at the end of the stream. */
static uint64_t get_some(Vm *vm, VmAddress buffer, VmAddress to, uint64_t most) {
    const uint64_t count = least(room_at(vm, buffer + GET_NEXT), most);
    if (count) {
        guest_move(vm, to, bump(vm, buffer + GET_NEXT, count), count);
        return count;
    }
    const int byte = streambuf_take(vm, buffer);
    if (byte == END_OF_STREAM)
        return 0;
    memory_store(vm, to, 1, (uint64_t)byte);
    return 1;
}

static uint64_t put_some(Vm *vm, VmAddress buffer, VmAddress from, uint64_t most) {
    const uint64_t count = least(room_at(vm, buffer + PUT_NEXT), most);
    if (count) {
        guest_move(vm, bump(vm, buffer + PUT_NEXT, count), from, count);
        return count;
    }
    if (!streambuf_put(vm, buffer, (char)memory_load(vm, from, 1)))
        return 0;
    return 1;
}

/* xsgetn and xsputn. variant: GET_NEXT or PUT_NEXT. */
static uint64_t default_transfer(Call *call) {
    Vm *vm = call->vm;
    const VmAddress buffer = call->words[0], bytes = call->words[1];
    const uint64_t count = (uint64_t)GREATER((int64_t)call->words[2], 0);
    uint64_t done = 0;
    while (done < count && !vm_stopped(vm)) {
        uint64_t moved;
        if (call->row->variant == PUT_NEXT)
            moved = put_some(vm, buffer, bytes + done, count - done);
        else
            moved = get_some(vm, buffer, bytes + done, count - done);
        if (!moved)
            break;
        done += moved;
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
    {"streambuf::setg", member_set_get_area},
    {"streambuf::setp", member_set_put_area},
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
