/* collections.c: what Rust's Vec, String and HashMap leave out of line in a crate compiled on
 * its own. Unoptimized code uses more of it, since it shares the standard library's instances of
 * generics. Rust has no stable ABI: these are the signatures of Rust 1.95. */
#include <stdio.h>

#include "engine/vm/library/library.h"

/* A Vec or String is a capacity, a pointer and a length. */
enum { POINTER = 8, LENGTH = 16 };
#define RESERVED (UINT64_C(1) << 63 | 1) /* Ok(()), among the errors of a reservation */

/* The capacity that a Vec starts with, by the size of its elements. */
static uint64_t first_capacity(uint64_t size) {
    if (size == 1)
        return 8;
    return size <= 1024 ? 4 : 1;
}

/* Makes room for at least `wanted` elements, and at least twice as many as before. */
static uint64_t grow(Vm *vm, VmAddress vector, uint64_t wanted, uint64_t alignment, uint64_t size) {
    const uint64_t old = load_word(vm, vector);
    const uint64_t capacity =
        greatest(greatest(saturating_product(old, 2), wanted), first_capacity(size));
    const uint64_t bytes = saturating_product(capacity, size);
    alignment = lowest_set_bit(alignment);
    VmAddress data;
    if (old)
        data = memory_reallocate(vm, load_word(vm, vector + POINTER), bytes, alignment);
    else
        data = memory_allocate(vm, OBJECT_HEAP, bytes, alignment);
    if (!data)
        return vm_stop(vm, OUTCOME_TRAPPED, "panicked: capacity overflow");
    memory_write(vm, vector, (const uint64_t[]){capacity, data}, 16);
    return RESERVED;
}

static uint64_t saturating_sum(uint64_t left, uint64_t right) { return left + least(right, ~left); }

static uint64_t rust_grow(Call *call) {
    const uint64_t *words = call->words;
    return grow(call->vm, words[0], saturating_sum(words[1], words[2]), words[3], words[4]);
}

/* variant: the size of an element. */
static uint64_t rust_grow_one(Call *call) {
    return grow(call->vm, call->words[0], 0, 0, (uint64_t)call->row->variant);
}

static uint64_t rust_reserve_bytes(Call *call) {
    const VmAddress vector = call->words[0];
    const uint64_t wanted = saturating_sum(load_word(call->vm, vector + LENGTH), call->words[1]);
    const uint64_t capacity = load_word(call->vm, vector);
    if (wanted <= capacity)
        return 0;
    return grow(call->vm, vector, wanted, 0, 1);
}

/* Fills in a Result of a capacity and a pointer. An empty one points at its alignment. */
static uint64_t rust_allocate_vector(Call *call) {
    const uint64_t wanted = call->words[1], alignment = lowest_set_bit(call->words[3]);
    const uint64_t bytes = saturating_product(wanted, call->words[4]);
    uint64_t capacity = 0;
    VmAddress data = alignment;
    if (bytes) {
        data = memory_allocate(call->vm, OBJECT_HEAP, bytes, alignment);
        capacity = data ? wanted : 0;
    }
    const bool is_error = !data;
    const uint64_t result[] = {is_error, capacity, data};
    return memory_write(call->vm, call->words[0], result, sizeof result);
}

static uint64_t rust_free_bytes(Call *call) {
    const VmAddress vector = call->words[0];
    const uint64_t capacity = load_word(call->vm, vector);
    if (!capacity)
        return 0;
    return memory_free(call->vm, OBJECT_HEAP, load_word(call->vm, vector + POINTER));
}

static uint64_t rust_free_vector(Call *call) {
    const uint64_t element_size = call->words[2];
    if (!element_size)
        return 0;
    return rust_free_bytes(call);
}

static uint64_t make_string(Vm *vm, VmAddress string, VmAddress original, uint64_t length) {
    VmAddress bytes = 1; /* an empty String points at its alignment */
    if (length)
        bytes = memory_allocate(vm, OBJECT_HEAP, length, 0);
    guest_move(vm, bytes, original, length);
    return memory_write(vm, string, (const uint64_t[]){length, bytes, length}, 24);
}

static uint64_t rust_clone_string(Call *call) {
    const VmAddress original = load_word(call->vm, call->words[1] + POINTER);
    const uint64_t length = load_word(call->vm, call->words[1] + LENGTH);
    return make_string(call->vm, call->words[0], original, length);
}

static uint64_t rust_string_from_slice(Call *call) {
    return make_string(call->vm, call->words[0], call->words[1], call->words[2]);
}

static uint64_t rust_copy_slice(Call *call) {
    if (call->words[1] != call->words[3])
        return vm_stop(call->vm, OUTCOME_TRAPPED, "panicked: copy_from_slice of another length");
    guest_move(call->vm, call->words[0], call->words[2], call->words[1]);
    return 0;
}

/* The alignment and size of a value after the two counts of an Rc or Arc. */
static uint64_t rust_counted_layout(Call *call) {
    const uint64_t alignment = greatest(call->words[0], 8);
    const uint64_t size = greatest(alignment, 16) + call->words[1];
    return return_pair(call, alignment, (size + alignment - 1) & -alignment);
}

enum { FORWARD, BACKWARD };

/* Returns an Option of a position. */
static uint64_t rust_memchr(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[1], call->words[2]);
    const uint8_t wanted = (uint8_t)call->words[0];
    const char *found;
    if (call->row->variant == BACKWARD)
        found = memrchr(bytes.bytes, wanted, bytes.length);
    else
        found = memchr(bytes.bytes, wanted, bytes.length);
    if (!found)
        return return_pair(call, false, 0);
    return return_pair(call, true, (uint64_t)(found - bytes.bytes));
}

static uint64_t rust_count_chars(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[0], call->words[1]);
    uint64_t count = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        const bool continues_character = (bytes.bytes[i] & 0xc0) == 0x80;
        if (!continues_character)
            count++;
    }
    return count;
}

static uint64_t rust_from_utf8(Call *call) {
    Text rest = guest_bytes(call->vm, call->words[1], call->words[2]);
    while (rest.length && text_character_length(rest))
        rest = text_from(rest, text_character_length(rest));
    if (rest.length)
        return vm_stop(call->vm, OUTCOME_UNSUPPORTED, "core::str::from_utf8 of invalid text");
    return memory_write(call->vm, call->words[0],
                        (const uint64_t[]){0, call->words[1], call->words[2]}, 24);
}

/* A square root by one round of Newton's method. A stable sort uses it for its shortest run. */
static uint64_t rust_approximate_root(Call *call) {
    const unsigned shift = (64 - (unsigned)__builtin_clzll(call->words[0] | 1)) / 2;
    return ((UINT64_C(1) << shift) + (call->words[0] >> shift)) / 2;
}

/* Writes a number's digits at the end of a buffer, and returns them. */
static uint64_t rust_format_digits(Call *call) {
    char digits[24];
    const uint64_t length =
        (uint64_t)snprintf(digits, sizeof digits, "%llu", (unsigned long long)call->words[0]);
    const VmAddress start = call->words[1] + call->words[2] - length;
    memory_write(call->vm, start, digits, length);
    return return_pair(call, start, length);
}

/* By a code point's low byte: bit 0 if U+00xx is white space beyond ASCII, bit 1 if U+20xx is. */
static uint64_t fill_white_space(Call *call) {
    for (uint64_t low = 0; low < 256; low++) {
        const bool latin = low == 0x85 || low == 0xa0;
        const bool general =
            low <= 0x0a || low == 0x28 || low == 0x29 || low == 0x2f || low == 0x5f;
        memory_store(call->vm, call->words[0] + low, 1, (uint64_t)(latin | general << 1));
    }
    return 0;
}

const LibraryRow rust_collection_rows[] = {
    {"<alloc::raw_vec::RawVecInner>::grow_amortized|"
     "<alloc::raw_vec::RawVecInner<_>>::reserve::do_reserve_and_handle::<alloc::alloc::Global>",
     rust_grow},
    {"<alloc::raw_vec::RawVecInner>::try_allocate_in", rust_allocate_vector},
    {"<alloc::raw_vec::RawVecInner>::deallocate", rust_free_vector},
    {"<alloc::raw_vec::RawVec<u8> as core::ops::drop::Drop>::drop", rust_free_bytes},
    {"<alloc::vec::Vec<u8> as core::ops::drop::Drop>::drop", return_variant},
    {"<alloc::vec::Vec<u8>>::reserve", rust_reserve_bytes},
    {"<alloc::raw_vec::RawVec<u8>>::grow_one", rust_grow_one, 1},
    {"<alloc::raw_vec::RawVec<alloc::string::String>>::grow_one|"
     "<alloc::raw_vec::RawVec<alloc::vec::Vec<u8>>>::grow_one",
     rust_grow_one, 24},
    {"<alloc::string::String as core::clone::Clone>::clone", rust_clone_string},
    {"<alloc::vec::Vec<u8> as core::convert::From<&str>>::from", rust_string_from_slice},
    {"core::slice::copy_from_slice_impl::<u8>", rust_copy_slice},
    {"alloc::rc::rc_inner_layout_for_value_layout|alloc::sync::arcinner_layout_for_value_layout",
     rust_counted_layout},
    {"core::slice::memchr::memchr_aligned", rust_memchr, FORWARD},
    {"core::slice::memchr::memrchr", rust_memchr, BACKWARD},
    {"core::str::count::do_count_chars|core::str::count::char_count_general_case",
     rust_count_chars},
    {"core::str::converts::from_utf8", rust_from_utf8},
    {"core::slice::sort::stable::drift::sqrt_approx", rust_approximate_root},
    {"<u8>::_fmt|<u16>::_fmt|<u32>::_fmt|<u64>::_fmt|<usize>::_fmt", rust_format_digits},
    {"core::unicode::unicode_data::white_space::WHITESPACE_MAP", fill_white_space, .size = 256},
    {"std::sys::random::linux::hashmap_random_keys", guest_entropy},
    {"<std::hash::random::RandomState>::new::KEYS::{K#0}::{closure#1}::__RUST_STD_INTERNAL_VAL",
     .size = 24},
    {0},
};
