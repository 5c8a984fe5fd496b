/* strings.c: string.h and strings.h. The checked spellings of _FORTIFY_SOURCE only add a size at
 * the end, and every access is checked anyway. */
#include "engine/vm/library/library.h"

enum { TO_END = 1, BOUNDED = 2, FOLD_CASE = 4, COMPLEMENT = 8, POINTER = 16 };

static Text bounded_string(Vm *vm, VmAddress address, uint64_t most) {
    Text string;
    if (!most || !memory_string(vm, address, most, &string))
        return TEXT("");
    host_count_bytes(vm, string.length);
    return string;
}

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

/* It may be given more than the object holds, as long as the byte is found first. */
static VmAddress find_byte(Vm *vm, VmAddress start, int byte, uint64_t size) {
    const Text there = text_slice(memory_rest(vm, start), 0, size);
    const VmAddress found = address_of(start, there, memchr(there.bytes, byte, there.length));
    guest_bytes(vm, start, found ? found - start + 1 : size);
    return found;
}

static uint64_t c_memchr(Call *call) {
    return find_byte(call->vm, call->words[0], (uint8_t)call->words[1],
                     call->row->variant & BOUNDED ? call->words[2] : UINT64_MAX);
}

static uint64_t c_memrchr(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[0], call->words[2]);
    return address_of(call->words[0], bytes,
                      memrchr(bytes.bytes, (uint8_t)call->words[1], bytes.length));
}

static uint64_t c_memccpy(Call *call) {
    const VmAddress to = call->words[0], from = call->words[1];
    const VmAddress found = find_byte(call->vm, from, (uint8_t)call->words[2], call->words[3]);
    guest_move(call->vm, to, from, found ? found - from + 1 : call->words[3]);
    return found ? to + (found - from) + 1 : 0;
}

static uint64_t c_memmem(Call *call) {
    const Text bytes = guest_bytes(call->vm, call->words[0], call->words[1]);
    const Text wanted = guest_bytes(call->vm, call->words[2], call->words[3]);
    return address_of(call->words[0], bytes,
                      memmem(bytes.bytes, bytes.length, wanted.bytes, wanted.length));
}

/* The string in words[index], bounded by the next word where the row says so. */
static Text string_argument(Call *call, int index) {
    return bounded_string(call->vm, call->words[index],
                          call->row->variant & BOUNDED ? call->words[index + 1] : UINT64_MAX);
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

/* variant TO_END: strlcat. */
static uint64_t c_strlcpy(Call *call) {
    const uint64_t capacity = call->words[2];
    const uint64_t used =
        call->row->variant & TO_END ? bounded_string(call->vm, call->words[0], capacity).length : 0;
    const Text string = guest_string(call->vm, call->words[1]);
    guest_put_cut(call->vm, call->words[0] + used, capacity - used, string);
    return used + string.length;
}

static int folded(char byte, int variant) {
    return variant & FOLD_CASE && byte_is_letter(byte) ? byte | 32 : (uint8_t)byte;
}

/* Reads no further than the first difference. */
static uint64_t c_strcmp(Call *call) {
    const int variant = call->row->variant;
    const uint64_t most = variant & BOUNDED ? call->words[2] : UINT64_MAX;
    const Text left = memory_rest(call->vm, call->words[0]);
    const Text right = memory_rest(call->vm, call->words[1]);
    const uint64_t safe = least(most, least(left.length, right.length));
    for (uint64_t at = 0; at < safe; at++) {
        const int difference = folded(left.bytes[at], variant) - folded(right.bytes[at], variant);
        if (difference || !left.bytes[at]) {
            host_count_bytes(call->vm, 2 * at);
            return (uint64_t)difference;
        }
    }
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
    return address_of(call->words[0], string,
                      (call->row->variant & FOLD_CASE ? strcasestr : strstr)(string.bytes, wanted));
}

/* How many bytes at start are in set, or are not. It reads no further, so that walking a long
 * string piece by piece takes linear time. */
static uint64_t span(Vm *vm, VmAddress start, Text set, bool in_set) {
    const Text rest = memory_rest(vm, start);
    size_t at = 0;
    while (at < rest.length && rest.bytes[at] &&
           (memchr(set.bytes, rest.bytes[at], set.length) != NULL) == in_set)
        at++;
    guest_bytes(vm, start, at + 1);
    return at;
}

static uint64_t c_strchr(Call *call) {
    const char wanted = (char)call->words[1];
    const VmAddress end =
        call->words[0] + span(call->vm, call->words[0], (Text){&wanted, 1}, false);
    return call->row->variant & TO_END || (char)memory_load(call->vm, end, 1) == wanted ? end : 0;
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
    return memory_load(vm, end, 1) && memory_store(vm, end, 1, 0) ? end + 1 : 0;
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

/* POSIX's basename and dirname may cut the path itself short. */
static Text without_last_slashes(Text path) {
    while (path.length > 1 && text_ends_with(path, "/"))
        path.length--;
    return path;
}

/* variant TO_END: GNU's, which changes nothing. */
static uint64_t c_basename(Call *call) {
    const VmAddress start = call->words[0];
    const Text whole = start ? guest_string(call->vm, start) : TEXT("");
    if (call->row->variant & TO_END)
        return start + (text_find_last(whole, '/') + 1);
    const Text path = without_last_slashes(whole);
    if (!path.length)
        return memory_copy_string(call->vm, TEXT("."));
    if (path.length < whole.length)
        memory_store(call->vm, start + path.length, 1, 0);
    return start + (path.length == 1 ? 0 : text_find_last(path, '/') + 1);
}

static uint64_t c_dirname(Call *call) {
    const VmAddress start = call->words[0];
    const Text path = without_last_slashes(start ? guest_string(call->vm, start) : TEXT(""));
    const Text folder = without_last_slashes(text_slice(path, 0, text_find_last(path, '/') + 1));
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
    {"strlcat", c_strlcpy, TO_END},
    {"strcmp|strcoll", c_strcmp},
    {"strncmp", c_strcmp, BOUNDED},
    {"strcasecmp", c_strcmp, FOLD_CASE},
    {"strncasecmp", c_strcmp, FOLD_CASE | BOUNDED},
    {"strchr|index", c_strchr},
    {"strchrnul", c_strchr, TO_END},
    {"strrchr|rindex", c_strrchr},
    {"strstr", c_strstr},
    {"strcasestr", c_strstr, FOLD_CASE},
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
    {"basename", c_basename, TO_END},
    {"__xpg_basename", c_basename},
    {"dirname", c_dirname},
    {0},
};
