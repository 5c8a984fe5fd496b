/* environment.c: the variables of the environment. They are whatever `environ` points to, which at
 * first is what main is given. */
#include <errno.h>

#include "engine/vm/library/library.h"

static uint64_t fill_environ(Call *call) {
    store_word(call->vm, call->words[0], host_first_environment(call->vm));
    return 0;
}

static VmAddress environ_of(Vm *vm) { return host_symbol_address(vm, "environ"); }

/* The place in the list of that variable, or else of the null pointer that ends it; 0 if there is
 * no list. */
static VmAddress find_variable(Vm *vm, Text name) {
    VmAddress place = load_word(vm, environ_of(vm));
    for (; place && load_word(vm, place); place += 8) {
        const Text entry = guest_string(vm, load_word(vm, place));
        if (text_find(entry, "=") == name.length &&
            text_equal(text_slice(entry, 0, name.length), name))
            break;
    }
    return place;
}

static uint64_t c_getenv(Call *call) {
    const Text name = guest_string(call->vm, call->words[0]);
    const VmAddress place = find_variable(call->vm, name);
    const VmAddress entry = place ? load_word(call->vm, place) : 0;
    return entry ? entry + name.length + strlen("=") : 0;
}

static uint64_t remove_variable(Vm *vm, Text name) {
    for (VmAddress place = find_variable(vm, name); place && load_word(vm, place); place += 8)
        store_word(vm, place, load_word(vm, place + 8));
    return 0;
}

static uint64_t set_variable(Vm *vm, Text name, VmAddress entry) {
    const VmAddress place = find_variable(vm, name), old = load_word(vm, environ_of(vm));
    if (place && load_word(vm, place)) {
        store_word(vm, place, entry);
        return 0;
    }
    const uint64_t size = place - old;
    const VmAddress list = memory_allocate(vm, OBJECT_LIBRARY, size + 16, 0);
    guest_move(vm, list, old, size);
    store_word(vm, list + size, entry);
    store_word(vm, environ_of(vm), list);
    return 0;
}

static bool is_name(Text name) { return name.length && !text_contains(name, "="); }

static uint64_t c_unsetenv(Call *call) {
    const Text name = guest_string(call->vm, call->words[0]);
    return is_name(name) ? remove_variable(call->vm, name) : guest_fail(call->vm, EINVAL);
}

static uint64_t c_setenv(Call *call) {
    Vm *vm = call->vm;
    const Text name = guest_string(vm, call->words[0]), value = guest_string(vm, call->words[1]);
    if (!is_name(name))
        return guest_fail(vm, EINVAL);
    const bool overwrites = (uint32_t)call->words[2] != 0;
    if (!overwrites && c_getenv(call))
        return 0;
    const VmAddress entry = memory_allocate(vm, OBJECT_LIBRARY, name.length + value.length + 2, 0);
    guest_put_string(vm, entry, name);
    memory_store(vm, entry + name.length, 1, '=');
    guest_put_string(vm, entry + name.length + 1, value);
    return set_variable(vm, name, entry);
}

static uint64_t c_putenv(Call *call) {
    const Text entry = guest_string(call->vm, call->words[0]);
    if (!text_contains(entry, "="))
        return remove_variable(call->vm, entry);
    return set_variable(call->vm, text_slice(entry, 0, text_find(entry, "=")), call->words[0]);
}

static uint64_t c_clearenv(Call *call) {
    store_word(call->vm, environ_of(call->vm), 0);
    return 0;
}

const LibraryRow environment_rows[] = {
    {"environ", fill_environ, .size = 8},
    {"getenv|secure_getenv", c_getenv},
    {"setenv", c_setenv},
    {"unsetenv", c_unsetenv},
    {"putenv", c_putenv},
    {"clearenv", c_clearenv},
    {0},
};
