/* string_members.c: the members of std::string. Unoptimized code calls every one, and optimized
 * code the inner ones. */
#include "engine/vm/library/cxx/string.h"

/* The arguments of a call that are not yet taken, and their letters in its shape. */
typedef struct {
    Call *call;
    const char *shape;
    const uint64_t *words;
} Parameters;

static Parameters parameters_of(Call *call) {
    return (Parameters){.call = call, .shape = call->signature->shape, .words = call->words + 1};
}

/* Takes the next argument if its type is one of letters. */
static bool take(Parameters *rest, const char *letters, uint64_t *value) {
    if (!*rest->shape || !strchr(letters, *rest->shape))
        return false;
    rest->shape++;
    *value = *rest->words++;
    return true;
}

static Characters characters_at(VmAddress address, uint64_t length) {
    return (Characters){.address = address, .length = length};
}

static Characters characters_repeated(char byte, uint64_t count) {
    return (Characters){.length = count, .repeats = true, .byte = byte};
}

static bool check_position(Vm *vm, const char *member, uint64_t position, uint64_t length) {
    if (position <= length)
        return true;
    return cxx_throw_error(vm, "out_of_range",
                           "basic_string::%s: __pos (which is %llu) > this->size() (which is %llu)",
                           member, (unsigned long long)position, (unsigned long long)length);
}

/* How many characters are meant at `first`: up to an end, a count, or else up to a zero byte. */
static uint64_t take_length(Parameters *rest, VmAddress first) {
    uint64_t argument;
    if (take(rest, "PI", &argument))
        return argument - first;
    if (take(rest, "n", &argument))
        return argument;
    return guest_string(rest->call->vm, first).length;
}

/* Any of the ways in which the last parameters of a member give characters. */
static bool take_characters(Parameters *rest, const char *member, Characters *characters) {
    Vm *vm = rest->call->vm;
    uint64_t first;
    if (take(rest, "SR", &first)) { /* a string, perhaps with a position and a count */
        const CxxString other = string_load(vm, first);
        uint64_t start = 0, count = STRING_NO_POSITION;
        if (take(rest, "n", &start))
            take(rest, "n", &count);
        *characters = characters_at(other.data + start, least(count, other.length - start));
        return check_position(vm, member, start, other.length);
    }
    if (take(rest, "V", &first)) {
        /* An initializer_list begins with its pointer, and a string_view with its length. */
        if (strstr(rest->call->symbol, "initializer_list"))
            *characters = characters_at(first, *rest->words);
        else
            *characters = characters_at(*rest->words, first);
    } else if (take(rest, "PI", &first)) {
        *characters = characters_at(first, take_length(rest, first));
    } else { /* a character, perhaps after a count */
        uint64_t count = 1, character;
        take(rest, "n", &count);
        if (!take(rest, "c", &character))
            return cxx_unknown_overload(rest->call);
        *characters = characters_repeated((char)character, count);
    }
    return !vm_stopped(vm);
}

/* The part of the string that a member works on. It starts at a position or an iterator. A range
 * also has a count or a second iterator; without them it is the rest of the string after a
 * position, and one character at an iterator. */
static bool take_part(Parameters *rest, const char *member, bool is_range, uint64_t *start,
                      uint64_t *count) {
    Vm *vm = rest->call->vm;
    const CxxString self = string_load(vm, rest->call->words[0]);
    *start = 0;
    *count = is_range ? STRING_NO_POSITION : 0;
    VmAddress first;
    if (take(rest, "I", &first)) {
        *start = first - self.data;
        if (is_range) {
            VmAddress end = first + 1;
            take(rest, "I", &end);
            *count = end - first;
        }
    } else if (take(rest, "n", start)) {
        if (is_range)
            take(rest, "n", count);
    }
    *count = least(*count, self.length - *start);
    return check_position(vm, member, *start, self.length);
}

/* A null pointer will only do for an empty range. */
static bool constructs_from_null(const Call *call) {
    const char *shape = call->signature->shape;
    if (shape[0] != 'P' || call->words[1])
        return false;
    const bool is_empty_range = shape[1] && !call->words[2];
    return !is_empty_range;
}

static uint64_t member_construct(Call *call) {
    Parameters rest = parameters_of(call);
    if (*rest.shape == 'R') {
        string_move_from(call->vm, call->words[0], call->words[1]);
        return 0;
    }
    if (constructs_from_null(call))
        return cxx_throw_error(call->vm, "logic_error",
                               "basic_string: construction from null is not valid");
    Characters characters = {0};
    if (cxx_has_parameters(call) && !take_characters(&rest, "basic_string", &characters))
        return 0;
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
    /* A long string hands its buffer over; a short one is copied even when it is moved. */
    if (moves && load_word(vm, other) != other + STRING_LOCAL)
        member_swap(call);
    else if (take_characters(&rest, "assign", &characters))
        string_replace(vm, self, 0, STRING_NO_POSITION, characters);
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
    const VmAddress self = call->words[0];
    Parameters rest = parameters_of(call);
    const bool returns_iterator = *rest.shape == 'I' && edit != REPLACE;
    uint64_t start, removed;
    if (!take_part(&rest, names[edit], edit != INSERT, &start, &removed))
        return 0;
    Characters added = {0};
    if (edit != ERASE && !take_characters(&rest, names[edit], &added))
        return 0;
    string_replace(call->vm, self, start, removed, added);
    if (returns_iterator)
        return load_word(call->vm, self) + start;
    return self;
}

static uint64_t member_mutate(Call *call) {
    const uint64_t *words = call->words;
    return string_mutate(call->vm, words[0], words[1], words[2], characters_at(words[3], words[4]));
}

/* What is left of _M_replace where its callers have inlined the common case. */
static uint64_t member_replace_overlapping(Call *call) {
    const uint64_t *words = call->words;
    const CxxString old = string_load(call->vm, words[0]);
    string_replace_in_place(call->vm, old, words[1] - old.data, words[2],
                            characters_at(words[3], words[4]));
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
    if (old.data == self + STRING_LOCAL || old.length == old.capacity)
        return 0;
    string_construct_from(vm, self, characters_at(old.data, old.length));
    cxx_delete(vm, old.data);
    return 0;
}

static uint64_t member_reserve(Call *call) {
    return string_reserve(call->vm, call->words[0], call->words[1]);
}

static uint64_t member_resize(Call *call) {
    const uint64_t wanted = call->words[1];
    const uint64_t kept = least(wanted, string_length(call->vm, call->words[0]));
    return string_replace(call->vm, call->words[0], kept, STRING_NO_POSITION,
                          characters_repeated((char)call->words[2], wanted - kept));
}

/* Also serves clear, whose missing argument reads as 0. */
static uint64_t member_set_length(Call *call) {
    string_set_length(call->vm, call->words[0], call->words[1]);
    return 0;
}

static uint64_t member_pop_back(Call *call) {
    string_set_length(call->vm, call->words[0], string_length(call->vm, call->words[0]) - 1);
    return 0;
}

static uint64_t member_substr(Call *call) {
    const CxxString self = string_load(call->vm, call->words[1]);
    const uint64_t start = call->words[2];
    if (check_position(call->vm, "substr", start, self.length))
        string_construct_from(
            call->vm, call->words[0],
            characters_at(self.data + start, least(call->words[3], self.length - start)));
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
    return (uint64_t)GREATER(INT32_MIN, LESSER(difference, INT32_MAX));
}

static uint64_t member_compare_lengths(Call *call) {
    return compare_lengths(call->words[0], call->words[1]);
}

static uint64_t member_compare(Call *call) {
    Vm *vm = call->vm;
    Parameters rest = parameters_of(call);
    uint64_t start, count;
    Characters other;
    if (!take_part(&rest, "compare", true, &start, &count))
        return 0;
    if (!take_characters(&rest, "compare", &other))
        return 0;
    const uint64_t order = guest_compare(vm, load_word(vm, call->words[0]) + start, other.address,
                                         least(count, other.length));
    return order ? order : compare_lengths(count, other.length);
}

enum { BACKWARD = 1, ANY_OF = 2, NONE_OF = 4 }; /* the bits of a search's variant */

static bool matches_at(Text text, size_t at, Text wanted, int how) {
    if (!(how & (ANY_OF | NONE_OF)))
        return text_equal(text_slice(text, at, at + wanted.length), wanted);
    const bool is_member = memchr(wanted.bytes, text.bytes[at], wanted.length) != NULL;
    return how & ANY_OF ? is_member : !is_member;
}

/* What a search looks for. A single character is stored in *single. */
static Text wanted_text(Call *call, char *single) {
    const uint64_t *words = call->words;
    const char *shape = call->signature->shape;
    if (shape[0] == 'c') {
        *single = (char)words[1];
        return (Text){single, 1};
    }
    if (shape[0] == 'S') {
        const CxxString other = string_load(call->vm, words[1]);
        return guest_bytes(call->vm, other.data, other.length);
    }
    if (strcmp(shape, "Pn") == 0)
        return guest_string(call->vm, words[1]);
    return guest_bytes(call->vm, words[1], words[3]);
}

/* The arguments are (what, position) or (characters, position, count). */
static uint64_t member_find(Call *call) {
    Vm *vm = call->vm;
    const CxxString self = string_load(vm, call->words[0]);
    char single;
    const Text wanted = wanted_text(call, &single);
    const Text text = {(const char *)memory_readable(vm, self.data, self.length), self.length};
    const int how = call->row->variant;
    const uint64_t width = how & (ANY_OF | NONE_OF) ? 1 : wanted.length;
    if (vm_stopped(vm) || width > text.length)
        return STRING_NO_POSITION;
    const uint64_t last = text.length - width;
    uint64_t start = call->words[2], direction = 1;
    if (how & BACKWARD) {
        start = least(start, last);
        direction = (uint64_t)-1;
    }
    /* Going back from 0 wraps to beyond the last position, which ends the search too. */
    uint64_t at = start;
    while (at <= last && !matches_at(text, at, wanted, how))
        at += direction;
    host_count_bytes(vm, how & BACKWARD ? start - at : at - start);
    return at <= last ? at : STRING_NO_POSITION;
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
        [GET_LOCAL] = address + STRING_LOCAL,
        [GET_IS_LOCAL] = self.data == address + STRING_LOCAL,
        [GET_MAX_SIZE] = STRING_MAX_SIZE,
        [GET_VIEW] = self.length,
        [GET_REST] = least(call->words[2], self.length - call->words[1]),
    };
    /* The second word is for a string_view; the other results are cut to one word. */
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

enum { AT_START, AT_END };

/* A reverse iterator is returned in memory. */
static uint64_t member_reverse_iterator(Call *call) {
    const CxxString self = string_load(call->vm, call->words[1]);
    store_word(call->vm, call->words[0],
               self.data + (call->row->variant == AT_END ? self.length : 0));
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
    /* There is no `this`, so the first letter is that of `to`. */
    if (*rest.shape)
        rest.shape++;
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
    return memory_store(call->vm, call->words[0], 8, STRING_NO_POSITION);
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
    {"string::clear|string::_M_set_length", member_set_length},
    {"string::pop_back", member_pop_back},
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
    {"string::rbegin|string::crbegin", member_reverse_iterator, AT_END},
    {"string::rend|string::crend", member_reverse_iterator, AT_START},
    {"string::_M_data|string::_Alloc_hider::_Alloc_hider", member_set},
    {"string::_M_length", member_set, STRING_LENGTH},
    {"string::_M_capacity", member_set, STRING_LOCAL},
    {"string::_M_destroy", member_free},
    {"string::_S_copy|string::_S_move|string::_S_assign|string::_S_copy_chars", member_put},
    {"string::get_allocator|string::_M_get_allocator|string::_M_check_length",
     return_first_argument},
    {"string::_S_to_string_view", member_pass_view},
    {"string::__sv_wrapper::__sv_wrapper", member_wrap_view},
    {"string::npos", fill_no_position, .size = 8},
    {0},
};
