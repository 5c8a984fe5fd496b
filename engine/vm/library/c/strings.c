/* strings.c: string.h and strings.h. The checked spellings of _FORTIFY_SOURCE only add a size at
 * the end, and every access is checked anyway. */
#include "engine/vm/library/library.h"

/* The bits of a row's variant. */
enum {
    TO_END = 1,  /* the result is where the work ended, as of stpcpy and strchrnul */
    BOUNDED = 2, /* a further argument limits the length, as of strncpy */
    IGNORE_CASE = 4,
    COMPLEMENT = 8, /* it spans the bytes that are not in the set */
    POINTER = 16,   /* the result is a pointer, where a similar function gives a number */
    APPENDS = 32,
};

/* The argument at that position if the row is BOUNDED; else no bound. */
static uint64_t bound_argument(const Call *call, int position) {
    return call->row->variant & BOUNDED ? call->words[position] : UINT64_MAX;
}

static Text bounded_string(Vm *vm, VmAddress address, uint64_t most) {
    Text string;
    if (!most)
        return TEXT("");
    if (!memory_string(vm, address, most, &string))
        return TEXT("");
    host_count_bytes(vm, string.length);
    return string;
}

/* The guest's address of `found`, a host pointer into text, which the guest has at start. 0 for
 * NULL. */
static VmAddress address_of(VmAddress start, Text text, const void *found) {
    return found ? start + (uint64_t)((const char *)found - text.bytes) : 0;
}

static uint64_t c_memmove(Call *call) {
    guest_move(call->vm, call->words[0], call->words[1], call->words[2]);
    return call->words[0] + (call->row->variant & TO_END ? call->words[2] : 0);
}

static uint64_t c_bcopy(Call *call) {
    guest_move(call->vm, call->words[1], call->words[0], call->words[2]);
    return 0;
}

static uint64_t c_memset(Call *call) {
    guest_fill(call->vm, call->words[0], (uint8_t)call->words[1], call->words[2]);
    return call->words[0];
}

static uint64_t c_bzero(Call *call) {
    guest_fill(call->vm, call->words[0], 0, call->words[1]);
    return 0;
}

static uint64_t c_memcmp(Call *call) {
    return guest_compare(call->vm, call->words[0], call->words[1], call->words[2]);
}

/* size may be more than the object holds, as long as the byte is found first. */
static VmAddress find_byte(Vm *vm, VmAddress start, int byte, uint64_t size) {
    const Text there = text_slice(memory_rest(vm, start), 0, size);
    const VmAddress found = address_of(start, there, memchr(there.bytes, byte, there.length));
    /* This counts the bytes that were searched, and traps if the search left the object. */
    guest_bytes(vm, start, found ? found - start + 1 : size);
    return found;
}

static uint64_t c_memchr(Call *call) {
    return find_byte(call->vm, call->words[0], (uint8_t)call->words[1], bound_argument(call, 2));
}

static uint64_t c_memrchr(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[0], call->words[2]);
    return address_of(call->words[0], bytes,
                      memrchr(bytes.bytes, (uint8_t)call->words[1], bytes.length));
}

static uint64_t c_memccpy(Call *call) {
    const VmAddress to = call->words[0], from = call->words[1];
    const VmAddress found = find_byte(call->vm, from, (uint8_t)call->words[2], call->words[3]);
    if (!found) {
        guest_move(call->vm, to, from, call->words[3]);
        return 0;
    }
    const uint64_t length = found - from + 1;
    guest_move(call->vm, to, from, length);
    return to + length;
}

static uint64_t c_memmem(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[0], call->words[1]);
    const Text wanted = guest_bytes(call->vm, call->words[2], call->words[3]);
    return address_of(call->words[0], bytes,
                      memmem(bytes.bytes, bytes.length, wanted.bytes, wanted.length));
}

/* The string in words[index], bounded by the next word where the row says so. */
static Text string_argument(Call *call, int index) {
    return bounded_string(call->vm, call->words[index], bound_argument(call, index + 1));
}

static uint64_t c_strlen(Call *call) { return string_argument(call, 0).length; }
static uint64_t c_strdup(Call *call) { return guest_duplicate(call->vm, string_argument(call, 0)); }

static uint64_t c_strcpy(Call *call) {
    const VmAddress to = call->words[0];
    const Text string = string_argument(call, 1);
    if (call->row->variant & BOUNDED) {
        memory_write(call->vm, to, string.bytes, string.length);
        guest_fill(call->vm, to + string.length, 0, call->words[2] - string.length);
    } else {
        guest_put_string(call->vm, to, string);
    }
    return to + (call->row->variant & TO_END ? string.length : 0);
}

static uint64_t c_strcat(Call *call) {
    const VmAddress to = call->words[0];
    guest_put_string(call->vm, to + guest_string(call->vm, to).length, string_argument(call, 1));
    return to;
}

static uint64_t c_strlcpy(Call *call) {
    const uint64_t capacity = call->words[2];
    uint64_t used = 0;
    if (call->row->variant & APPENDS)
        used = bounded_string(call->vm, call->words[0], capacity).length;
    const Text string = guest_string(call->vm, call->words[1]);
    guest_put_cut(call->vm, call->words[0] + used, capacity - used, string);
    return used + string.length;
}

static int as_compared(char byte, int variant) {
    if (variant & IGNORE_CASE && byte_is_letter(byte))
        return byte | 32;
    return (uint8_t)byte;
}

/* Reads no further than the first difference. */
static uint64_t c_strcmp(Call *call) {
    const int variant = call->row->variant;
    const uint64_t most = bound_argument(call, 2);
    const Text left = memory_rest(call->vm, call->words[0]);
    const Text right = memory_rest(call->vm, call->words[1]);
    const uint64_t safe = least(most, least(left.length, right.length));
    for (uint64_t at = 0; at < safe; at++) {
        const int difference =
            as_compared(left.bytes[at], variant) - as_compared(right.bytes[at], variant);
        if (difference || !left.bytes[at]) {
            host_count_bytes(call->vm, 2 * at);
            return (uint64_t)difference;
        }
    }
    /* Either the bound was reached, or one string has no end and reading on traps. */
    guest_bytes(call->vm, call->words[0], least(most, safe + 1));
    guest_bytes(call->vm, call->words[1], least(most, safe + 1));
    return 0;
}

static uint64_t c_strrchr(Call *call) {
    const Text string = guest_string(call->vm, call->words[0]);
    return address_of(call->words[0], string, strrchr(string.bytes, (char)call->words[1]));
}

static uint64_t c_strstr(Call *call) {
    const Text string = guest_string(call->vm, call->words[0]);
    const char *wanted = guest_string(call->vm, call->words[1]).bytes;
    if (call->row->variant & IGNORE_CASE)
        return address_of(call->words[0], string, strcasestr(string.bytes, wanted));
    return address_of(call->words[0], string, strstr(string.bytes, wanted));
}

/* How many bytes at start are in set, or are not. It reads no further, so that walking a long
 * string piece by piece takes linear time. */
static uint64_t span(Vm *vm, VmAddress start, Text set, bool in_set) {
    const Text rest = memory_rest(vm, start);
    size_t at = 0;
    for (; at < rest.length && rest.bytes[at]; at++) {
        const bool is_member = memchr(set.bytes, rest.bytes[at], set.length) != NULL;
        if (is_member != in_set)
            break;
    }
    guest_bytes(vm, start, at + 1); /* counts them, and traps if the string has no end */
    return at;
}

static uint64_t c_strchr(Call *call) {
    const char wanted = (char)call->words[1];
    const VmAddress end =
        call->words[0] + span(call->vm, call->words[0], (Text){&wanted, 1}, false);
    if (call->row->variant & TO_END)
        return end;
    return (char)memory_load(call->vm, end, 1) == wanted ? end : 0;
}

static uint64_t c_strspn(Call *call) {
    const int variant = call->row->variant;
    const uint64_t length = span(call->vm, call->words[0], guest_string(call->vm, call->words[1]),
                                 !(variant & COMPLEMENT));
    if (!(variant & POINTER))
        return length;
    return memory_load(call->vm, call->words[0] + length, 1) ? call->words[0] + length : 0;
}

/* Ends the token at start and returns what follows it, or 0 at the string's end. */
static VmAddress cut_token(Vm *vm, VmAddress start, Text separators) {
    const VmAddress end = start + span(vm, start, separators, false);
    if (!memory_load(vm, end, 1))
        return 0;
    if (!memory_store(vm, end, 1, 0))
        return 0;
    return end + 1;
}

static VmAddress next_token(Call *call, VmAddress *rest) {
    const Text separators = guest_string(call->vm, call->words[1]);
    VmAddress start = call->words[0] ? call->words[0] : *rest;
    if (!start)
        return 0;
    start += span(call->vm, start, separators, true);
    *rest = cut_token(call->vm, start, separators);
    return memory_load(call->vm, start, 1) ? start : 0;
}

static uint64_t c_strtok(Call *call) { return next_token(call, &call->library->token_rest); }

static uint64_t c_strtok_r(Call *call) {
    VmAddress rest = load_word(call->vm, call->words[2]);
    const VmAddress token = next_token(call, &rest);
    store_word(call->vm, call->words[2], rest);
    return token;
}

static uint64_t c_strsep(Call *call) {
    const VmAddress start = load_word(call->vm, call->words[0]);
    if (start)
        store_word(call->vm, call->words[0],
                   cut_token(call->vm, start, guest_string(call->vm, call->words[1])));
    return start;
}

Text error_number_text(int number) {
    const char *text = strerrordesc_np(number);
    return text_of(text ? text : "Unknown error");
}

static uint64_t c_strerror(Call *call) {
    const VmAddress buffer = host_symbol_address(call->vm, "libc strerror");
    guest_put_string(call->vm, buffer, error_number_text((int32_t)call->words[0]));
    return buffer;
}

static uint64_t c_strerror_r(Call *call) {
    guest_put_cut(call->vm, call->words[1], call->words[2],
                  error_number_text((int32_t)call->words[0]));
    return call->row->variant & POINTER ? call->words[1] : 0;
}

static uint64_t c_strverscmp(Call *call) {
    const char *left = guest_string(call->vm, call->words[0]).bytes;
    return (uint64_t)strverscmp(left, guest_string(call->vm, call->words[1]).bytes);
}

static Text without_last_slashes(Text path) {
    while (path.length > 1 && text_ends_with(path, "/"))
        path.length--;
    return path;
}

/* Where the last component starts. Without a slash, TEXT_NOT_FOUND wraps to 0. */
static size_t last_component(Text path) { return text_find_last(path, '/') + 1; }

static uint64_t c_gnu_basename(Call *call) {
    const VmAddress start = call->words[0];
    return start + last_component(guest_optional_string(call->vm, start));
}

/* Like dirname, this may cut the caller's string short. */
static uint64_t c_posix_basename(Call *call) {
    const VmAddress start = call->words[0];
    const Text whole = guest_optional_string(call->vm, start);
    const Text path = without_last_slashes(whole);
    if (!path.length)
        return memory_copy_string(call->vm, TEXT("."));
    if (path.length < whole.length)
        memory_store(call->vm, start + path.length, 1, 0);
    if (text_is(path, "/"))
        return start;
    return start + last_component(path);
}

static uint64_t c_dirname(Call *call) {
    const VmAddress start = call->words[0];
    const Text path = without_last_slashes(guest_optional_string(call->vm, start));
    const Text folder = without_last_slashes(text_slice(path, 0, last_component(path)));
    if (!folder.length)
        return memory_copy_string(call->vm, TEXT("."));
    memory_store(call->vm, start + folder.length, 1, 0);
    return start;
}

static uint64_t c_strsignal(Call *call) {
    const char *text = sigdescr_np((int32_t)call->words[0]);
    return memory_copy_string(call->vm, text_of(text ? text : "Unknown signal"));
}

const LibraryRow string_rows[] = {
    {"memcpy|memmove|__memcpy_chk|__memmove_chk", c_memmove},
    {"mempcpy|__mempcpy_chk", c_memmove, TO_END},
    {"bcopy", c_bcopy},
    {"memccpy", c_memccpy},
    {"memset|__memset_chk", c_memset},
    {"bzero|explicit_bzero|__explicit_bzero_chk", c_bzero},
    {"memcmp|bcmp", c_memcmp},
    {"memchr", c_memchr, BOUNDED},
    {"rawmemchr", c_memchr},
    {"memrchr", c_memrchr},
    {"memmem", c_memmem},
    {"strlen", c_strlen},
    {"strnlen", c_strlen, BOUNDED},
    {"strdup|__strdup", c_strdup},
    {"strndup", c_strdup, BOUNDED},
    {"strcpy|__strcpy_chk", c_strcpy},
    {"stpcpy|__stpcpy_chk", c_strcpy, TO_END},
    {"strncpy|__strncpy_chk", c_strcpy, BOUNDED},
    {"stpncpy|__stpncpy_chk", c_strcpy, BOUNDED | TO_END},
    {"strcat|__strcat_chk", c_strcat},
    {"strncat|__strncat_chk", c_strcat, BOUNDED},
    {"strlcpy|strxfrm", c_strlcpy},
    {"strlcat", c_strlcpy, APPENDS},
    {"strcmp|strcoll", c_strcmp},
    {"strncmp", c_strcmp, BOUNDED},
    {"strcasecmp", c_strcmp, IGNORE_CASE},
    {"strncasecmp", c_strcmp, IGNORE_CASE | BOUNDED},
    {"strchr|index", c_strchr},
    {"strchrnul", c_strchr, TO_END},
    {"strrchr|rindex", c_strrchr},
    {"strstr", c_strstr},
    {"strcasestr", c_strstr, IGNORE_CASE},
    {"strspn", c_strspn},
    {"strcspn", c_strspn, COMPLEMENT},
    {"strpbrk", c_strspn, COMPLEMENT | POINTER},
    {"strtok", c_strtok},
    {"strtok_r", c_strtok_r},
    {"strsep", c_strsep},
    {"strerror", c_strerror},
    {"strerror_r", c_strerror_r, POINTER},
    {"__xpg_strerror_r", c_strerror_r},
    {"libc strerror", .size = 128},
    {"strsignal", c_strsignal},
    {"strverscmp", c_strverscmp},
    {"basename", c_gnu_basename},
    {"__xpg_basename", c_posix_basename},
    {"dirname", c_dirname},
    {0},
};
