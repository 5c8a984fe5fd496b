/* wide.c: wide strings, and conversions to and from them. The "C" locale has only ASCII. */
#include <errno.h>

#include "engine/vm/library/library.h"

enum { WIDE = 4, ASCII_LIMIT = 128 };
/* The bits of a row's variant. */
enum {
    BOUNDED = 1,    /* the third argument limits the length */
    PAST_ZEROS = 2, /* a zero does not end the characters */
    APPENDS = 4,
};

static bool ends_string(const Call *call, int32_t character) {
    return !character && !(call->row->variant & PAST_ZEROS);
}

static int32_t character_at(Vm *vm, VmAddress string, uint64_t index) {
    return (int32_t)memory_load(vm, string + WIDE * index, WIDE);
}

static uint64_t bound_of(const Call *call) {
    return call->row->variant & BOUNDED ? call->words[2] : UINT64_MAX;
}

static uint64_t length_of(Vm *vm, VmAddress string, uint64_t most) {
    uint64_t length = 0;
    while (length < most && character_at(vm, string, length))
        length++;
    host_count_bytes(vm, WIDE * length);
    return length;
}

static uint64_t c_wcslen(Call *call) { return length_of(call->vm, call->words[0], UINT64_MAX); }

static uint64_t c_wcscmp(Call *call) {
    for (uint64_t at = 0; at < bound_of(call) && !vm_stopped(call->vm); at++) {
        const int32_t left = character_at(call->vm, call->words[0], at);
        const int32_t right = character_at(call->vm, call->words[1], at);
        host_count_bytes(call->vm, WIDE);
        if (left != right)
            return left < right ? (uint64_t)-1 : 1;
        if (ends_string(call, left))
            break;
    }
    return 0;
}

static uint64_t c_wcschr(Call *call) {
    for (uint64_t at = 0; at < bound_of(call) && !vm_stopped(call->vm); at++) {
        const int32_t character = character_at(call->vm, call->words[0], at);
        host_count_bytes(call->vm, WIDE);
        if (character == (int32_t)call->words[1])
            return call->words[0] + WIDE * at;
        if (ends_string(call, character))
            break;
    }
    return 0;
}

static uint64_t c_wcscpy(Call *call) {
    Vm *vm = call->vm;
    const int variant = call->row->variant;
    const uint64_t kept = variant & APPENDS ? length_of(vm, call->words[0], UINT64_MAX) : 0;
    const uint64_t length = length_of(vm, call->words[1], bound_of(call));
    /* Only wcsncpy pads up to its bound; the others write one zero. */
    const uint64_t zeros = variant == BOUNDED ? call->words[2] - length : 1;
    guest_move(vm, call->words[0] + WIDE * kept, call->words[1], WIDE * length);
    guest_fill(vm, call->words[0] + WIDE * (kept + length), 0, saturating_product(WIDE, zeros));
    return call->words[0];
}

static uint64_t c_wmemmove(Call *call) {
    guest_move(call->vm, call->words[0], call->words[1], saturating_product(WIDE, call->words[2]));
    return call->words[0];
}

static uint64_t c_wmemset(Call *call) {
    /* This checks and counts the whole array at once. */
    guest_fill(call->vm, call->words[0], 0, saturating_product(WIDE, call->words[2]));
    for (uint64_t at = 0; at < call->words[2] && !vm_stopped(call->vm); at++)
        memory_store(call->vm, call->words[0] + WIDE * at, WIDE, call->words[1]);
    return call->words[0];
}

/* Copies characters of one size into characters of another. With no destination it only counts. */
static uint64_t convert(Call *call, uint64_t from_size, uint64_t to_size) {
    const VmAddress to = call->words[0], from = call->words[1];
    uint64_t count = 0;
    for (; !to || count < call->words[2]; count++) {
        const uint64_t character = memory_load(call->vm, from + from_size * count, from_size);
        if (character >= ASCII_LIMIT)
            return guest_fail(call->vm, EILSEQ);
        if (to && !memory_store(call->vm, to + to_size * count, to_size, character))
            break;
        if (!character)
            break;
    }
    host_count_bytes(call->vm, WIDE * count);
    return count;
}

static uint64_t c_mbstowcs(Call *call) { return convert(call, 1, WIDE); }
static uint64_t c_wcstombs(Call *call) { return convert(call, WIDE, 1); }

const LibraryRow wide_rows[] = {
    {"wcslen", c_wcslen},
    {"wcscmp|wcscoll", c_wcscmp},
    {"wcsncmp", c_wcscmp, BOUNDED},
    {"wmemcmp", c_wcscmp, BOUNDED | PAST_ZEROS},
    {"wcschr", c_wcschr},
    {"wmemchr", c_wcschr, BOUNDED | PAST_ZEROS},
    {"wcscpy|__wcscpy_chk", c_wcscpy},
    {"wcsncpy|__wcsncpy_chk", c_wcscpy, BOUNDED},
    {"wcscat|__wcscat_chk", c_wcscpy, APPENDS},
    {"wcsncat|__wcsncat_chk", c_wcscpy, APPENDS | BOUNDED},
    {"wmemcpy|wmemmove|__wmemcpy_chk|__wmemmove_chk", c_wmemmove},
    {"wmemset|__wmemset_chk", c_wmemset},
    {"mbstowcs|__mbstowcs_chk", c_mbstowcs},
    {"wcstombs|__wcstombs_chk", c_wcstombs},
    {0},
};
