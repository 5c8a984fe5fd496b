/* string_members.c: the members of std::string. Unoptimized code calls every one, and optimized
 * code the inner ones. */
#include "engine/vm/library/cxx/string.h"

/* Those that are left of a call, each with its letter, which tells overloads apart. */
typedef struct {
    Call *call;
    const char *shape;
    const uint64_t *words;
} Parameters;

static Parameters parameters_of(Call *call) {
    return (Parameters){call, call->signature->shape, call->words + 1};
}

static bool take(Parameters *rest, const char *letters, uint64_t *value) {
    if (!*rest->shape || !strchr(letters, *rest->shape))
        return false;
    rest->shape++;
    *value = *rest->words++;
    return true;
}

static bool check_position(Vm *vm, const char *member, uint64_t position, uint64_t length) {
    return position <= length ||
           cxx_throw_error(vm, "out_of_range",
                           "basic_string::%s: __pos (which is %llu) > this->size() (which is %llu)",
                           member, (unsigned long long)position, (unsigned long long)length);
}

/* Any of the ways in which the last parameters of a member give characters. */
static bool take_characters(Parameters *rest, const char *member, Characters *characters) {
    Vm *vm = rest->call->vm;
    uint64_t first, second, start = 0, count = NO_POSITION;
    if (take(rest, "SR", &first)) {
        const CxxString other = string_load(vm, first);
        if (take(rest, "n", &start))
            take(rest, "n", &count);
        *characters = (Characters){other.data + start, least(count, other.length - start)};
        return check_position(vm, member, start, other.length);
    }
    if (take(rest, "V", &first)) {
        /* A string_view begins with its length, and an initializer_list with its pointer. */
        const bool is_list = strstr(rest->call->symbol, "initializer_list");
        *characters =
            is_list ? (Characters){first, *rest->words} : (Characters){*rest->words, first};
    } else if (take(rest, "PI", &first)) {
        count = take(rest, "PI", &second)  ? second - first
                : take(rest, "n", &second) ? second
                                           : guest_string(vm, first).length;
        *characters = (Characters){first, count};
    } else {
        count = take(rest, "n", &first) ? first : 1;
        if (!take(rest, "c", &second))
            return cxx_unknown_overload(rest->call);
        *characters = (Characters){0, count, true, (char)second};
    }
    return !vm_stopped(vm);
}

/* A position or an iterator, and if `whole` also a count or a second iterator. */
static bool take_part(Parameters *rest, const char *member, bool whole, uint64_t *start,
                      uint64_t *count) {
    Vm *vm = rest->call->vm;
    const CxxString self = string_load(vm, rest->call->words[0]);
    uint64_t end;
    *count = whole ? NO_POSITION : 0;
    if (take(rest, "I", start)) {
        *count = !whole ? 0 : take(rest, "I", &end) ? end - *start : 1;
        *start -= self.data;
    } else if (!take(rest, "n", start)) {
        *start = 0;
    } else if (whole) {
        take(rest, "n", count);
    }
    *count = least(*count, self.length - *start);
    return check_position(vm, member, *start, self.length);
}

static uint64_t member_construct(Call *call) {
    Parameters rest = parameters_of(call);
    Characters characters = {0};
    if (*rest.shape == 'R')
        string_move_from(call->vm, call->words[0], call->words[1]);
    else if (*rest.shape == 'P' && !call->words[1] && (!rest.shape[1] || call->words[2]))
        cxx_throw_error(call->vm, "logic_error",
                        "basic_string: construction from null is not valid");
    else if (!*rest.shape || take_characters(&rest, "basic_string", &characters))
        string_construct_from(call->vm, call->words[0], characters);
    return 0;
}

static uint64_t member_destroy(Call *call) {
    string_destroy(call->vm, call->words[0]);
    return 0;
}

static uint64_t member_swap(Call *call) {
    string_swap(call->vm, call->words[0], call->words[1]);
    return 0;
}

static uint64_t member_assign(Call *call) {
    Vm *vm = call->vm;
    const VmAddress self = call->words[0], other = call->words[1];
    Parameters rest = parameters_of(call);
    const bool moves = *rest.shape == 'R' && self != other;
    Characters characters;
    if (moves && load_word(vm, other) != other + LOCAL)
        member_swap(call);
    else if (take_characters(&rest, "assign", &characters))
        string_replace(vm, self, 0, NO_POSITION, characters);
    if (moves)
        string_set_length(vm, other, 0);
    return self;
}

static uint64_t member_append(Call *call) {
    Parameters rest = parameters_of(call);
    Characters characters;
    if (take_characters(&rest, "append", &characters))
        string_replace(call->vm, call->words[0], string_length(call->vm, call->words[0]), 0,
                       characters);
    return call->words[0];
}

enum { INSERT, REPLACE, ERASE };

/* Given an iterator, insert and erase return one. */
static uint64_t member_edit(Call *call) {
    static const char *const names[] = {"insert", "replace", "erase"};
    const int edit = call->row->variant;
    Parameters rest = parameters_of(call);
    const bool iterates = *rest.shape == 'I' && edit != REPLACE;
    uint64_t start, removed;
    Characters characters = {0};
    if (take_part(&rest, names[edit], edit != INSERT, &start, &removed) &&
        (edit == ERASE || take_characters(&rest, names[edit], &characters)))
        string_replace(call->vm, call->words[0], start, removed, characters);
    return iterates ? load_word(call->vm, call->words[0]) + start : call->words[0];
}

static uint64_t member_mutate(Call *call) {
    const uint64_t *words = call->words;
    return string_mutate(call->vm, words[0], words[1], words[2], (Characters){words[3], words[4]});
}

/* What is left of _M_replace where its callers have inlined the common case. */
static uint64_t member_replace_overlapping(Call *call) {
    const uint64_t *words = call->words;
    const CxxString old = string_load(call->vm, words[0]);
    string_replace_in_place(call->vm, old, words[1] - old.data, words[2],
                            (Characters){words[3], words[4]});
    return 0;
}

static uint64_t member_create(Call *call) {
    uint64_t capacity = load_word(call->vm, call->words[1]);
    const VmAddress data = string_create(call->vm, &capacity, call->words[2]);
    store_word(call->vm, call->words[1], capacity);
    return data;
}

static uint64_t member_shrink(Call *call) {
    Vm *vm = call->vm;
    const VmAddress self = call->words[0];
    const CxxString old = string_load(vm, self);
    if (old.data == self + LOCAL || old.length == old.capacity)
        return 0;
    string_construct_from(vm, self, (Characters){old.data, old.length});
    cxx_delete(vm, old.data);
    return 0;
}

static uint64_t member_reserve(Call *call) {
    return string_reserve(call->vm, call->words[0], call->words[1]);
}

static uint64_t member_resize(Call *call) {
    const uint64_t wanted = call->words[1];
    const uint64_t kept = least(wanted, string_length(call->vm, call->words[0]));
    return string_replace(call->vm, call->words[0], kept, NO_POSITION,
                          (Characters){0, wanted - kept, true, (char)call->words[2]});
}

/* variant: by one character; else to the argument, which is 0 where there is none. */
static uint64_t member_shorten(Call *call) {
    string_set_length(call->vm, call->words[0],
                      call->row->variant ? string_length(call->vm, call->words[0]) - 1
                                         : call->words[1]);
    return 0;
}

static uint64_t member_substr(Call *call) {
    const CxxString self = string_load(call->vm, call->words[1]);
    const uint64_t start = call->words[2];
    if (check_position(call->vm, "substr", start, self.length))
        string_construct_from(
            call->vm, call->words[0],
            (Characters){self.data + start, least(call->words[3], self.length - start)});
    return call->words[0];
}

static uint64_t member_copy(Call *call) {
    const CxxString self = string_load(call->vm, call->words[0]);
    const uint64_t start = call->words[3], count = least(call->words[2], self.length - start);
    if (check_position(call->vm, "copy", start, self.length))
        guest_move(call->vm, call->words[1], self.data + start, count);
    return count;
}

static uint64_t compare_lengths(uint64_t left, uint64_t right) {
    const int64_t difference = (int64_t)(left - right);
    return (uint64_t)(difference > INT32_MAX   ? INT32_MAX
                      : difference < INT32_MIN ? INT32_MIN
                                               : difference);
}

static uint64_t member_compare_lengths(Call *call) {
    return compare_lengths(call->words[0], call->words[1]);
}

static uint64_t member_compare(Call *call) {
    Vm *vm = call->vm;
    Parameters rest = parameters_of(call);
    uint64_t start, count;
    Characters other;
    if (!take_part(&rest, "compare", true, &start, &count) ||
        !take_characters(&rest, "compare", &other))
        return 0;
    const uint64_t order = guest_compare(vm, load_word(vm, call->words[0]) + start, other.address,
                                         least(count, other.length));
    return order ? order : compare_lengths(count, other.length);
}

enum { BACKWARD = 1, ANY_OF = 2, NONE_OF = 4 };

static bool matches_at(Text text, size_t at, Text wanted, int how) {
    if (!(how & (ANY_OF | NONE_OF)))
        return text_equal(text_slice(text, at, at + wanted.length), wanted);
    return !memchr(wanted.bytes, text.bytes[at], wanted.length) == !(how & ANY_OF);
}

/* (what, position) or (characters, position, count). */
static uint64_t member_find(Call *call) {
    Vm *vm = call->vm;
    const uint64_t *words = call->words;
    const char *shape = call->signature->shape, single = (char)words[1];
    const CxxString self = string_load(vm, words[0]);
    const CxxString other = shape[0] == 'S' ? string_load(vm, words[1]) : (CxxString){0};
    const Text wanted = shape[0] == 'c'        ? (Text){&single, 1}
                        : shape[0] == 'S'      ? guest_bytes(vm, other.data, other.length)
                        : !strcmp(shape, "Pn") ? guest_string(vm, words[1])
                                               : guest_bytes(vm, words[1], words[3]);
    const Text text = {(const char *)memory_readable(vm, self.data, self.length), self.length};
    const int how = call->row->variant;
    const uint64_t width = how & (ANY_OF | NONE_OF) ? 1 : wanted.length;
    if (vm_stopped(vm) || width > text.length)
        return NO_POSITION;
    const uint64_t last = text.length - width,
                   start = how & BACKWARD ? least(words[2], last) : words[2];
    uint64_t at = start;
    while (at <= last && !matches_at(text, at, wanted, how))
        at += how & BACKWARD ? -1 : 1;
    host_count_bytes(vm, how & BACKWARD ? start - at : at - start);
    return at <= last ? at : NO_POSITION;
}

typedef enum {
    GET_DATA,
    GET_END,
    GET_BACK,
    GET_ELEMENT,
    GET_LENGTH,
    GET_CAPACITY,
    GET_EMPTY,
    GET_LOCAL,
    GET_IS_LOCAL,
    GET_MAX_SIZE,
    GET_VIEW,
    GET_REST,
} Property;

static uint64_t member_get(Call *call) {
    const VmAddress address = call->words[0];
    const CxxString self = string_load(call->vm, address);
    const uint64_t properties[] = {
        [GET_DATA] = self.data,
        [GET_END] = self.data + self.length,
        [GET_BACK] = self.data + self.length - 1,
        [GET_ELEMENT] = self.data + call->words[1],
        [GET_LENGTH] = self.length,
        [GET_CAPACITY] = self.capacity,
        [GET_EMPTY] = !self.length,
        [GET_LOCAL] = address + LOCAL,
        [GET_IS_LOCAL] = self.data == address + LOCAL,
        [GET_MAX_SIZE] = MAX_SIZE,
        [GET_VIEW] = self.length,
        [GET_REST] = least(call->words[2], self.length - call->words[1]),
    };
    return return_pair(call, properties[call->row->variant], self.data);
}

static uint64_t member_at(Call *call) {
    const CxxString self = string_load(call->vm, call->words[0]);
    if (call->words[1] < self.length)
        return self.data + call->words[1];
    return cxx_throw_error(call->vm, "out_of_range",
                           "basic_string::at: __n (which is %llu) >= this->size() (which is %llu)",
                           (unsigned long long)call->words[1], (unsigned long long)self.length);
}

static uint64_t member_check(Call *call) {
    Text member = guest_string(call->vm, call->words[2]);
    text_skip(&member, "basic_string::");
    check_position(call->vm, member.bytes, call->words[1], string_length(call->vm, call->words[0]));
    return call->words[1];
}

/* A reverse iterator is returned in memory. variant: rbegin. */
static uint64_t member_reverse_iterator(Call *call) {
    const CxxString self = string_load(call->vm, call->words[1]);
    store_word(call->vm, call->words[0], self.data + (call->row->variant ? self.length : 0));
    return call->words[0];
}

/* variant: the offset of the field. */
static uint64_t member_set(Call *call) {
    store_word(call->vm, call->words[0] + (uint64_t)call->row->variant, call->words[1]);
    return 0;
}

static uint64_t member_free(Call *call) {
    cxx_delete(call->vm, load_word(call->vm, call->words[0]));
    return 0;
}

/* The static helpers that copy or fill: (to, characters...). */
static uint64_t member_put(Call *call) {
    Parameters rest = parameters_of(call);
    Characters characters;
    rest.shape += *rest.shape != 0;
    if (take_characters(&rest, "", &characters))
        characters_put(call->vm, call->words[0], characters);
    return 0;
}

static uint64_t member_pass_view(Call *call) {
    return return_pair(call, call->words[0], call->words[1]);
}

static uint64_t member_wrap_view(Call *call) {
    return memory_write(call->vm, call->words[0], call->words + 1, 16);
}

static uint64_t fill_no_position(Call *call) {
    return memory_store(call->vm, call->words[0], 8, NO_POSITION);
}

const LibraryRow cxx_string_rows[] = {
    {"string::string|string::_M_construct|string::_M_construct_aux_2", member_construct},
    {"string::~string|string::_M_dispose", member_destroy},
    {"string::swap", member_swap},
    {"string::assign|string::operator=|string::_M_assign", member_assign},
    {"string::append|string::operator+=|string::push_back|string::_M_append", member_append},
    {"string::insert", member_edit, INSERT},
    {"string::replace|string::_M_replace|string::_M_replace_aux", member_edit, REPLACE},
    {"string::erase|string::_M_erase", member_edit, ERASE},
    {"string::_M_mutate", member_mutate},
    {"string::_M_replace_cold", member_replace_overlapping},
    {"string::_M_create", member_create},
    {"string::shrink_to_fit|string::reserve()", member_shrink},
    {"string::reserve", member_reserve},
    {"string::resize", member_resize},
    {"string::clear|string::_M_set_length", member_shorten},
    {"string::pop_back", member_shorten, true},
    {"string::substr", member_substr},
    {"string::copy", member_copy},
    {"string::compare", member_compare},
    {"string::_S_compare", member_compare_lengths},
    {"string::find", member_find},
    {"string::rfind", member_find, BACKWARD},
    {"string::find_first_of", member_find, ANY_OF},
    {"string::find_last_of", member_find, ANY_OF | BACKWARD},
    {"string::find_first_not_of", member_find, NONE_OF},
    {"string::find_last_not_of", member_find, NONE_OF | BACKWARD},
    {"string::data|string::c_str|string::_M_data()|string::begin|string::cbegin|string::front",
     member_get, GET_DATA},
    {"string::end|string::cend", member_get, GET_END},
    {"string::back", member_get, GET_BACK},
    {"string::operator[]", member_get, GET_ELEMENT},
    {"string::size|string::length", member_get, GET_LENGTH},
    {"string::capacity", member_get, GET_CAPACITY},
    {"string::empty", member_get, GET_EMPTY},
    {"string::_M_local_data|string::_M_use_local_data", member_get, GET_LOCAL},
    {"string::_M_is_local", member_get, GET_IS_LOCAL},
    {"string::max_size", member_get, GET_MAX_SIZE},
    {"string::operator string_view", member_get, GET_VIEW},
    {"string::_M_limit", member_get, GET_REST},
    {"string::at", member_at},
    {"string::_M_check", member_check},
    {"string::rbegin|string::crbegin", member_reverse_iterator, true},
    {"string::rend|string::crend", member_reverse_iterator},
    {"string::_M_data|string::_Alloc_hider::_Alloc_hider", member_set},
    {"string::_M_length", member_set, LENGTH},
    {"string::_M_capacity", member_set, LOCAL},
    {"string::_M_destroy", member_free},
    {"string::_S_copy|string::_S_move|string::_S_assign|string::_S_copy_chars", member_put},
    {"string::get_allocator|string::_M_get_allocator|string::_M_check_length",
     return_first_argument},
    {"string::_S_to_string_view", member_pass_view},
    {"string::__sv_wrapper::__sv_wrapper", member_wrap_view},
    {"string::npos", fill_no_position, .size = 8},
    {0},
};
