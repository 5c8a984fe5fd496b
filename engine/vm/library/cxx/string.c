/* string.c: how a std::string is stored, grows and changes. */
#include "engine/vm/library/cxx/string.h"

CxxString string_load(Vm *vm, VmAddress string) {
    uint64_t words[3] = {0};
    memory_read(vm, string, words, sizeof words);
    const bool is_local = words[0] == string + STRING_LOCAL;
    return (CxxString){.data = words[0],
                       .length = words[1],
                       .capacity = is_local ? STRING_LOCAL_CAPACITY : words[2]};
}

void string_set_length(Vm *vm, VmAddress string, uint64_t length) {
    store_word(vm, string + STRING_LENGTH, length);
    memory_store(vm, load_word(vm, string) + length, 1, 0);
}

void string_construct(Vm *vm, VmAddress string) {
    store_word(vm, string, string + STRING_LOCAL);
    string_set_length(vm, string, 0);
}

void string_destroy(Vm *vm, VmAddress string) {
    const VmAddress data = load_word(vm, string);
    if (data != string + STRING_LOCAL)
        cxx_delete(vm, data);
}

VmAddress string_create(Vm *vm, uint64_t *capacity, uint64_t old_capacity) {
    if (*capacity > STRING_MAX_SIZE)
        return cxx_throw_error(vm, "length_error", "basic_string::_M_create");
    if (*capacity > old_capacity)
        *capacity = greatest(*capacity, least(2 * old_capacity, STRING_MAX_SIZE));
    return cxx_new(vm, *capacity + 1);
}

static void adopt(Vm *vm, VmAddress string, VmAddress data, uint64_t capacity) {
    string_destroy(vm, string);
    store_word(vm, string, data);
    store_word(vm, string + STRING_LOCAL, capacity);
}

void characters_put(Vm *vm, VmAddress to, Characters added) {
    if (added.repeats)
        guest_fill(vm, to, added.byte, added.length);
    else if (added.address)
        guest_move(vm, to, added.address, added.length);
}

bool string_mutate(Vm *vm, VmAddress string, uint64_t start, uint64_t removed, Characters added) {
    const CxxString old = string_load(vm, string);
    uint64_t capacity = old.length - removed + added.length;
    const VmAddress data = string_create(vm, &capacity, old.capacity);
    if (!data)
        return false;
    guest_move(vm, data, old.data, start);
    characters_put(vm, data + start, added);
    guest_move(vm, data + start + added.length, old.data + start + removed,
               old.length - start - removed);
    adopt(vm, string, data, capacity);
    return true;
}

void string_replace_in_place(Vm *vm, CxxString old, uint64_t start, uint64_t removed,
                             Characters added) {
    const uint64_t tail = old.length - start - removed;
    VmAddress aside = 0;
    const bool are_own = added.address - old.data < old.length;
    if (tail && are_own) {
        aside = memory_allocate(vm, OBJECT_LIBRARY, added.length, 0);
        characters_put(vm, aside, added);
        added.address = aside;
    }
    if (added.length != removed)
        guest_move(vm, old.data + start + added.length, old.data + start + removed, tail);
    characters_put(vm, old.data + start, added);
    memory_free(vm, OBJECT_LIBRARY, aside);
}

bool string_replace(Vm *vm, VmAddress string, uint64_t start, uint64_t removed, Characters added) {
    const CxxString old = string_load(vm, string);
    removed = least(removed, old.length - start);
    if (added.length > STRING_MAX_SIZE - (old.length - removed))
        return cxx_throw_error(vm, "length_error", "basic_string::_M_replace%s",
                               added.repeats ? "_aux" : "");
    const uint64_t length = old.length - removed + added.length;
    if (length <= old.capacity)
        string_replace_in_place(vm, old, start, removed, added);
    else if (!string_mutate(vm, string, start, removed, added))
        return false;
    string_set_length(vm, string, length);
    return !vm_stopped(vm);
}

uint64_t string_length(Vm *vm, VmAddress string) { return load_word(vm, string + STRING_LENGTH); }

bool string_assign(Vm *vm, VmAddress string, VmAddress bytes, uint64_t length) {
    return string_replace(vm, string, 0, STRING_NO_POSITION,
                          (Characters){.address = bytes, .length = length});
}

bool string_append(Vm *vm, VmAddress string, Text host_bytes) {
    const uint64_t length = string_length(vm, string);
    if (!string_replace(vm, string, length, 0, (Characters){.length = host_bytes.length}))
        return false;
    return memory_write(vm, load_word(vm, string) + length, host_bytes.bytes, host_bytes.length);
}

static bool reallocate(Vm *vm, VmAddress string, uint64_t capacity, uint64_t old_capacity) {
    const CxxString old = string_load(vm, string);
    const VmAddress data = string_create(vm, &capacity, old_capacity);
    if (!data)
        return false;
    guest_move(vm, data, old.data, old.length + 1);
    adopt(vm, string, data, capacity);
    return true;
}

bool string_reserve(Vm *vm, VmAddress string, uint64_t capacity) {
    const uint64_t old_capacity = string_load(vm, string).capacity;
    if (capacity <= old_capacity)
        return true;
    return reallocate(vm, string, capacity, old_capacity);
}

void string_construct_from(Vm *vm, VmAddress string, Characters characters) {
    string_construct(vm, string);
    if (characters.length > STRING_LOCAL_CAPACITY) {
        if (!reallocate(vm, string, characters.length, 0))
            return;
    }
    string_replace(vm, string, 0, 0, characters);
}

void string_move_from(Vm *vm, VmAddress string, VmAddress other) {
    uint64_t words[STRING_SIZE / 8] = {0};
    memory_read(vm, other, words, sizeof words);
    /* A short string points into itself. */
    if (words[0] == other + STRING_LOCAL)
        words[0] = string + STRING_LOCAL;
    memory_write(vm, string, words, sizeof words);
    string_construct(vm, other);
}

void string_swap(Vm *vm, VmAddress first, VmAddress second) {
    const VmAddress spare = memory_allocate(vm, OBJECT_LIBRARY, STRING_SIZE, 0);
    string_move_from(vm, spare, first);
    string_move_from(vm, first, second);
    string_move_from(vm, second, spare);
    memory_free(vm, OBJECT_LIBRARY, spare);
}
