/* options.c: getopt and getopt_long. As in glibc, operands end up behind the options that follow
 * them. No message is printed for a mistake. */
#include "engine/vm/library/library.h"

enum { LONG_OPTION_SIZE = 32, NO_VALUE = 0, NEEDS_VALUE = 1 };

typedef struct {
    Call *call;
    Text letters;
    int32_t index, count;
    VmAddress value;
} Parser;

static VmAddress word_at(const Parser *parser, int32_t index) {
    return index < parser->count
               ? load_word(parser->call->vm, parser->call->words[1] + 8 * (uint64_t)index)
               : 0;
}

static Text text_at(const Parser *parser, int32_t index) {
    return index < parser->count ? guest_string(parser->call->vm, word_at(parser, index))
                                 : TEXT("");
}

static bool is_option(Text word) { return word.length > 1 && word.bytes[0] == '-'; }

static int mistake(const Parser *parser, uint64_t option, bool lacks_value) {
    Vm *vm = parser->call->vm;
    memory_store(vm, host_symbol_address(vm, "optopt"), 4, option);
    return lacks_value && text_starts_with(parser->letters, ":") ? ':' : '?';
}

static bool take_next_as_value(Parser *parser) {
    parser->value = word_at(parser, parser->index);
    parser->index += parser->value != 0;
    return parser->value;
}

/* Several letters may share a word; the library remembers where the next one is. */
static int parse_letter(Parser *parser) {
    Vm *vm = parser->call->vm;
    VmAddress *next = &parser->call->library->next_option;
    const VmAddress at = *next ? *next : word_at(parser, parser->index) + 1;
    const char letter[] = {(char)memory_load(vm, at, 1), 0};
    const Text entry = text_from(parser->letters, text_find(parser->letters, letter));
    const Text marks = text_from(entry, 1);
    const bool takes_value = text_starts_with(marks, ":"), more = memory_load(vm, at + 1, 1);
    *next = more && !takes_value ? at + 1 : 0;
    parser->index += !*next;
    if (!entry.length || letter[0] == ':')
        return mistake(parser, (uint8_t)letter[0], false);
    if (takes_value && more)
        parser->value = at + 1;
    else if (takes_value && !text_starts_with(marks, "::") && !take_next_as_value(parser))
        return mistake(parser, (uint8_t)letter[0], true);
    return (uint8_t)letter[0];
}

/* The entry with that name, or the only one that begins with it; else 0. */
static VmAddress find_long_option(Vm *vm, VmAddress table, Text name) {
    VmAddress found = 0;
    unsigned count = 0;
    for (VmAddress entry = table; load_word(vm, entry); entry += LONG_OPTION_SIZE) {
        const Text whole = guest_string(vm, load_word(vm, entry));
        if (text_equal(whole, name))
            return entry;
        if (text_equal(text_slice(whole, 0, name.length), name) && !count++)
            found = entry;
    }
    return count == 1 ? found : 0;
}

/* An entry is a name, whether it takes a value, a flag to set or 0, and its code. */
static int parse_long_option(Parser *parser) {
    Vm *vm = parser->call->vm;
    const VmAddress table = parser->call->words[3], position = parser->call->words[4];
    const VmAddress start = word_at(parser, parser->index++) + 2;
    const Text word = guest_string(vm, start), name = text_slice(word, 0, text_find(word, "="));
    const VmAddress entry = find_long_option(vm, table, name);
    if (!entry)
        return mistake(parser, 0, false);
    const uint64_t takes = memory_load(vm, entry + 8, 4), code = memory_load(vm, entry + 24, 4);
    parser->value = name.length < word.length ? start + name.length + 1 : 0;
    if (parser->value ? takes == NO_VALUE : takes == NEEDS_VALUE && !take_next_as_value(parser))
        return mistake(parser, code, takes == NEEDS_VALUE);
    if (position)
        memory_store(vm, position, 4, (entry - table) / LONG_OPTION_SIZE);
    const VmAddress flag = load_word(vm, entry + 16);
    return flag ? !memory_store(vm, flag, 4, code) : (int)code;
}

/* Moves the options that were just parsed in front of the operands that were passed over. */
static void gather_operands(const Parser *parser) {
    Library *library = parser->call->library;
    Vm *vm = parser->call->vm;
    if (library->operands_start == library->operands_end || library->operands_end > parser->index)
        library->operands_start = library->operands_end = parser->index;
    for (; library->operands_end < parser->index && !vm_stopped(vm); library->operands_end++) {
        const VmAddress option = word_at(parser, library->operands_end);
        const VmAddress first = parser->call->words[1] + 8 * (uint64_t)library->operands_start;
        const uint64_t count = (uint64_t)(library->operands_end - library->operands_start++);
        guest_move(vm, first + 8, first, 8 * count);
        store_word(vm, first, option);
    }
}

static int parse(Parser *parser) {
    Library *library = parser->call->library;
    const bool stops_at_operand = text_skip(&parser->letters, "+");
    if (library->next_option)
        return parse_letter(parser);
    gather_operands(parser);
    while (!stops_at_operand && parser->index < parser->count && !vm_stopped(parser->call->vm) &&
           !is_option(text_at(parser, parser->index)))
        library->operands_end = ++parser->index;
    const Text word = text_at(parser, parser->index);
    if (text_is(word, "--")) {
        parser->index++;
        gather_operands(parser);
    } else if (is_option(word)) {
        return parser->call->row->variant && text_starts_with(word, "--")
                   ? parse_long_option(parser)
                   : parse_letter(parser);
    }
    parser->index = library->operands_end = library->operands_start;
    return -1;
}

/* variant: it takes long options. */
static uint64_t c_getopt(Call *call) {
    Vm *vm = call->vm;
    const VmAddress index = host_symbol_address(vm, "optind");
    const int32_t next = (int32_t)memory_load(vm, index, 4);
    Parser parser = {call, guest_string(vm, call->words[2]), next < 1 ? 1 : next,
                     (int32_t)call->words[0]};
    const int result = parse(&parser);
    memory_store(vm, index, 4, (uint64_t)parser.index);
    store_word(vm, host_symbol_address(vm, "optarg"), parser.value);
    return (uint64_t)result;
}

const LibraryRow option_rows[] = {
    {"getopt", c_getopt},  {"getopt_long", c_getopt, true}, {"optind|opterr", fill_one, .size = 4},
    {"optopt", .size = 4}, {"optarg", .size = 8},           {0},
};
