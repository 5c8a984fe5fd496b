/* guest.c: checked access to the guest's strings, buffers, functions and errno. */
#include "engine/vm/library/library.h"

Text guest_string(Vm *vm, VmAddress address) {
    Text string;
    if (!memory_string(vm, address, UINT64_MAX, &string))
        return TEXT("");
    host_count_bytes(vm, string.length);
    return string;
}

Text guest_optional_string(Vm *vm, VmAddress address) {
    return address ? guest_string(vm, address) : TEXT("");
}

Text guest_bytes(Vm *vm, VmAddress address, uint64_t size) {
    if (!size)
        return TEXT("");
    const uint8_t *bytes = memory_readable(vm, address, size);
    if (!bytes)
        return TEXT("");
    host_count_bytes(vm, size);
    return (Text){(const char *)bytes, size};
}

void guest_move(Vm *vm, VmAddress to, VmAddress from, uint64_t size) {
    const Text source = guest_bytes(vm, from, size);
    if (!source.length)
        return;
    uint8_t *bytes = memory_writable(vm, to, size);
    if (bytes)
        memmove(bytes, source.bytes, size);
}

void guest_fill(Vm *vm, VmAddress to, int byte, uint64_t size) {
    if (!size)
        return;
    uint8_t *bytes = memory_writable(vm, to, size);
    if (!bytes)
        return;
    memset(bytes, byte, size);
    host_count_bytes(vm, size);
}

uint64_t guest_compare(Vm *vm, VmAddress first, VmAddress second, uint64_t size) {
    const Text left = guest_bytes(vm, first, size), right = guest_bytes(vm, second, size);
    const bool trapped = left.length != right.length;
    if (trapped || text_equal(left, right))
        return 0;
    size_t at = 0;
    while (left.bytes[at] == right.bytes[at])
        at++;
    return (uint64_t)((uint8_t)left.bytes[at] - (uint8_t)right.bytes[at]);
}

void guest_put_string(Vm *vm, VmAddress to, Text text) {
    uint8_t *bytes = memory_writable(vm, to, text.length + 1);
    if (!bytes)
        return;
    if (text.length)
        memmove(bytes, text.bytes, text.length);
    bytes[text.length] = 0;
}

void guest_put_cut(Vm *vm, VmAddress to, uint64_t capacity, Text text) {
    if (capacity)
        guest_put_string(vm, to, text_slice(text, 0, capacity - 1));
}

VmAddress guest_duplicate(Vm *vm, Text text) {
    const VmAddress copy = memory_allocate(vm, OBJECT_HEAP, text.length + 1, 0);
    if (copy)
        guest_put_string(vm, copy, text);
    return copy;
}

void guest_put_long_double(Vm *vm, VmAddress to, long double value) {
    const FloatBits bits = float_from_host(host_long_double(vm), value);
    memory_write(vm, to, &bits, sizeof bits);
}

uint64_t guest_call(Vm *vm, VmAddress function, const uint64_t *words, uint32_t count) {
    if (vm_stopped(vm))
        return 0;
    uint64_t result = 0;
    if (!host_call_back(vm, function, words, count, &result))
        return 0;
    return result;
}

uint64_t guest_fail(Vm *vm, int number) {
    memory_store(vm, host_symbol_address(vm, "libc errno"), 4, (uint64_t)number);
    return GUEST_FAILURE;
}

int guest_errno(Vm *vm) { return (int)memory_load(vm, host_symbol_address(vm, "libc errno"), 4); }
