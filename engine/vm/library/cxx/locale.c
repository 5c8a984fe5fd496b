/* locale.c: the "C" locale, with the facets that streams, <regex> and put_time need. */
#include "engine/vm/library/cxx/streams.h"

/* The fields of ctype<char>. */
enum { CTYPE_TABLE = 48, CTYPE_WIDEN = 57, CTYPE_NARROW = 313, CTYPE_SIZE = 576 };
/* What every locale points to: a count of references, the facets and their number, and then those
 * facets. Inlined code only ever looks for ctype there. */
enum { SHARED_FACETS = 24, SHARED_SIZE = 32 };
enum { FACET_SIZE = 24, TIME_TEXT_SIZE = 4096 };

VmAddress cxx_ctype(Vm *vm) { return host_symbol_address(vm, "__ctype facet"); }

static uint64_t fill_shared(Call *call) {
    const uint64_t words[] = {1, call->words[0] + SHARED_FACETS, 1, cxx_ctype(call->vm)};
    return memory_write(call->vm, call->words[0], words, sizeof words);
}

static uint64_t locale_construct(Call *call) {
    store_word(call->vm, call->words[0], host_symbol_address(call->vm, "__shared locale"));
    return call->words[0];
}

static uint64_t locale_by_name(Call *call) {
    const Text name = guest_string(call->vm, call->words[1]);
    if (name.length && !text_is(name, "C") && !text_is(name, "POSIX"))
        return cxx_throw_error(call->vm, "runtime_error",
                               "locale::facet::_S_create_c_locale name not valid");
    return locale_construct(call);
}

static uint64_t get_classic(Call *call) {
    return host_symbol_address(call->vm, "__classic locale");
}

/* An id holds one more than its facet's index, or 0 for a facet that no locale has. */
static uint64_t facet_index(Call *call) { return load_word(call->vm, call->words[0]) - 1; }

static uint64_t get_ctype(Call *call) { return cxx_ctype(call->vm); }
static uint64_t get_collate(Call *call) { return host_symbol_address(call->vm, "__collate facet"); }

static uint64_t fill_ctype(Call *call) {
    Vm *vm = call->vm;
    const VmAddress facet = call->words[0];
    store_word(vm, facet, cxx_vtable(vm, "ctype"));
    store_word(vm, facet + CTYPE_TABLE, load_word(vm, host_symbol_address(vm, "libc classes")));
    for (uint64_t byte = 0; byte < 256; byte++) {
        memory_store(vm, facet + CTYPE_WIDEN + byte, 1, byte);
        memory_store(vm, facet + CTYPE_NARROW + byte, 1, byte);
    }
    /* The flag before one table and that after the other say that they are filled. */
    memory_store(vm, facet + CTYPE_WIDEN - 1, 1, 1);
    return memory_store(vm, facet + CTYPE_NARROW + 256, 1, 1);
}

enum { TO_UPPER, TO_LOWER }; /* the variant of a row */

static int with_case(char byte, int wanted) {
    if (!byte_is_letter(byte))
        return byte;
    return wanted == TO_LOWER ? byte | 32 : byte & ~32;
}

static uint64_t change_case(Call *call) {
    return (uint8_t)with_case((char)call->words[1], call->row->variant);
}

static uint64_t change_cases(Call *call) {
    const uint64_t length = call->words[2] - call->words[1];
    uint8_t *bytes = memory_writable(call->vm, call->words[1], length);
    if (!bytes)
        return call->words[2];
    for (uint64_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)with_case((char)bytes[i], call->row->variant);
    host_count_bytes(call->vm, length);
    return call->words[2];
}

static uint64_t return_second_argument(Call *call) { return call->words[1]; }

static uint64_t fill_collate(Call *call) {
    return memory_store(call->vm, call->words[0], 8, cxx_vtable(call->vm, "collate"));
}

/* Strings sort by their bytes, so each is its own key. */
static uint64_t collate_transform(Call *call) {
    string_construct(call->vm, call->words[0]);
    string_assign(call->vm, call->words[0], call->words[2], call->words[3] - call->words[2]);
    return call->words[0];
}

/* The arguments are (facet, streambuf, whether it has failed, ios, fill, calendar, format, the
 * format's end). */
static uint64_t put_time(Call *call) {
    Vm *vm = call->vm;
    const uint64_t *words = call->words;
    const VmAddress format = memory_copy_string(vm, guest_bytes(vm, words[6], words[7] - words[6]));
    const VmAddress text = memory_allocate(vm, OBJECT_LIBRARY, TIME_TEXT_SIZE, 0);
    const uint64_t length =
        GUEST_CALL(vm, host_symbol_address(vm, "strftime"), text, TIME_TEXT_SIZE, format, words[5]);
    bool failed = words[2] & 1;
    if (!failed)
        failed = streambuf_call(vm, words[1], SLOT_XSPUTN, text, length, 0) != length;
    memory_free(vm, OBJECT_LIBRARY, text);
    memory_free(vm, OBJECT_LIBRARY, format);
    return return_pair(call, words[1], failed);
}

/* use_facet, and __try_use_facet, which the headers call since GCC 13. */
#define USE_FACET(facet)                                                                           \
    "_ZSt9use_facetI" facet "ERKT_RKSt6locale|_ZSt15__try_use_facetI" facet "EPKT_RKSt6locale"

const LibraryRow cxx_locale_rows[] = {
    {"locale::locale()|locale::locale(locale&)|locale::operator=|ios::imbue", locale_construct},
    {"facet::_M_widen_init|locale::~locale", return_first_argument},
    {"locale::locale(char*)", locale_by_name},
    {"locale::global", locale_construct},
    {"locale::operator==", return_variant, true},
    {"locale::classic", get_classic},
    {"__classic locale", locale_construct, .size = 8},
    {"__shared locale", fill_shared, .size = SHARED_SIZE},
    {"locale::id::_M_id", facet_index},
    {"ctype::id", fill_one, .size = 8},
    {USE_FACET("St5ctypeIcE"), get_ctype},
    {"__ctype facet", fill_ctype, .size = CTYPE_SIZE},
    {"ios::widen|ios::narrow|facet::do_widen|facet::do_narrow", return_second_argument},
    {"facet::do_toupper(char)|facet::upper", change_case, TO_UPPER},
    {"facet::do_tolower(char)|facet::lower", change_case, TO_LOWER},
    {"facet::do_toupper|facet::all_upper", change_cases, TO_UPPER},
    {"facet::do_tolower|facet::all_lower", change_cases, TO_LOWER},
    {USE_FACET("NSt7__cxx117collateIcEE"), get_collate},
    {"__collate facet", fill_collate, .size = FACET_SIZE},
    {"collate::transform|collate::do_transform", collate_transform},
    /* put looks at nothing in its facet, so any will do. */
    {USE_FACET("St8time_putIcSt19ostreambuf_iteratorIcSt11char_traitsIcEEE"), get_collate},
    {"time_put::put(ostreambuf_iterator, ios_base&, char, tm*, char*, char*)", put_time},
    {0},
};
