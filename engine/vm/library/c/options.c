/* options.c: getopt and getopt_long. As in glibc, operands end up behind the options that follow
 * them. No message is printed for a mistake. */
#include "engine/vm/library/library.h"

/* The fields of a struct option, which begins with its name, and the values of has_arg. */
enum { OPTION_HAS_ARG = 8, OPTION_FLAG = 16, OPTION_CODE = 24, LONG_OPTION_SIZE = 32 };
enum { NO_VALUE = 0, NEEDS_VALUE = 1 };

enum { LETTERS_ONLY, LONG_OPTIONS }; /* the variant of a row */

typedef struct {
    Call *call;
    Text letters;         /* the known options, as in "ab:c::" */
    int32_t index, count; /* optind and argc */
    VmAddress value;      /* optarg */
} Parser;

static VmAddress word_at(const Parser *parser, int32_t index) {
    if (index >= parser->count)
        return 0;
    const VmAddress argv = parser->call->words[1];
    return load_word(parser->call->vm, argv + 8 * (uint64_t)index);
}

static Text text_at(const Parser *parser, int32_t index) {
    if (index >= parser->count)
        return TEXT("");
    return guest_string(parser->call->vm, word_at(parser, index));
}

static bool is_option(Text word) { return word.length > 1 && word.bytes[0] == '-'; }

static int mistake(const Parser *parser, uint64_t option, bool lacks_value) {
    Vm *vm = parser->call->vm;
    memory_store(vm, host_symbol_address(vm, "optopt"), 4, option);
    if (lacks_value && text_starts_with(parser->letters, ":"))
        return ':';
    return '?';
}

static bool take_next_as_value(Parser *parser) {
    parser->value = word_at(parser, parser->index);
    if (!parser->value)
        return false;
    parser->index++;
    return true;
}

/* Several letters may share a word; the library remembers where the next one is. */
static int parse_letter(Parser *parser) {
    Vm *vm = parser->call->vm;
    Library *library = parser->call->library;
    VmAddress at = library->next_option;
    if (!at)
        at = word_at(parser, parser->index) + strlen("-");
    const uint8_t letter = (uint8_t)memory_load(vm, at, 1);
    const char wanted[] = {(char)letter, 0};
    const Text entry = text_from(parser->letters, text_find(parser->letters, wanted));
    const Text colons = text_from(entry, 1);
    const bool takes_value = text_starts_with(colons, ":");
    const bool word_goes_on = memory_load(vm, at + 1, 1) != 0;
    if (word_goes_on && !takes_value) {
        library->next_option = at + 1;
    } else {
        library->next_option = 0;
        parser->index++;
    }
    if (!entry.length || letter == ':')
        return mistake(parser, letter, false);
    if (!takes_value)
        return letter;
    /* The value is the rest of this word. One that is required may also be the next word. */
    const bool is_optional = text_starts_with(colons, "::");
    if (word_goes_on)
        parser->value = at + 1;
    else if (!is_optional && !take_next_as_value(parser))
        return mistake(parser, letter, true);
    return letter;
}

/* The entry with that name, or the only one that begins with it; else 0. */
static VmAddress find_long_option(Vm *vm, VmAddress table, Text name) {
    VmAddress found = 0;
    unsigned count = 0;
    for (VmAddress entry = table; load_word(vm, entry); entry += LONG_OPTION_SIZE) {
        const Text whole = guest_string(vm, load_word(vm, entry));
        if (text_equal(whole, name))
            return entry;
        if (text_equal(text_slice(whole, 0, name.length), name)) {
            found = entry;
            count++;
        }
    }
    return count == 1 ? found : 0;
}

static int parse_long_option(Parser *parser) {
    Vm *vm = parser->call->vm;
    const VmAddress table = parser->call->words[3], position = parser->call->words[4];
    const VmAddress start = word_at(parser, parser->index) + strlen("--");
    parser->index++;
    const Text word = guest_string(vm, start), name = text_slice(word, 0, text_find(word, "="));
    const VmAddress entry = find_long_option(vm, table, name);
    if (!entry)
        return mistake(parser, 0, false);
    const uint64_t has_arg = memory_load(vm, entry + OPTION_HAS_ARG, 4);
    const uint64_t code = memory_load(vm, entry + OPTION_CODE, 4);
    if (name.length < word.length) { /* --name=value */
        parser->value = start + name.length + 1;
        if (has_arg == NO_VALUE)
            return mistake(parser, code, false);
    } else if (has_arg == NEEDS_VALUE) {
        if (!take_next_as_value(parser))
            return mistake(parser, code, true);
    }
    if (position)
        memory_store(vm, position, 4, (entry - table) / LONG_OPTION_SIZE);
    const VmAddress flag = load_word(vm, entry + OPTION_FLAG);
    if (!flag)
        return (int)code;
    memory_store(vm, flag, 4, code);
    return 0;
}

/* Moves the options that were just parsed in front of the operands that were passed over. */
static void gather_operands(const Parser *parser) {
    Library *library = parser->call->library;
    Vm *vm = parser->call->vm;
    const bool has_none = library->operands_start == library->operands_end;
    const bool was_rewound = library->operands_end > parser->index;
    if (has_none || was_rewound) {
        library->operands_start = parser->index;
        library->operands_end = parser->index;
    }
    while (library->operands_end < parser->index && !vm_stopped(vm)) {
        const VmAddress option = word_at(parser, library->operands_end);
        const VmAddress first = parser->call->words[1] + 8 * (uint64_t)library->operands_start;
        const uint64_t count = (uint64_t)(library->operands_end - library->operands_start);
        guest_move(vm, first + 8, first, 8 * count);
        store_word(vm, first, option);
        library->operands_start++;
        library->operands_end++;
    }
}

static void pass_over_operands(Parser *parser) {
    while (parser->index < parser->count && !vm_stopped(parser->call->vm)) {
        if (is_option(text_at(parser, parser->index)))
            break;
        parser->index++;
        parser->call->library->operands_end = parser->index;
    }
}

static int parse(Parser *parser) {
    Library *library = parser->call->library;
    const bool stops_at_operand = text_skip(&parser->letters, "+");
    if (library->next_option)
        return parse_letter(parser);
    gather_operands(parser);
    if (!stops_at_operand)
        pass_over_operands(parser);
    const Text word = text_at(parser, parser->index);
    if (text_is(word, "--")) {
        parser->index++;
        gather_operands(parser);
    } else if (parser->call->row->variant == LONG_OPTIONS && text_starts_with(word, "--")) {
        return parse_long_option(parser);
    } else if (is_option(word)) {
        return parse_letter(parser);
    }
    /* No option is left, so optind goes to the first operand. */
    library->operands_end = library->operands_start;
    parser->index = library->operands_start;
    return -1;
}

static uint64_t c_getopt(Call *call) {
    Vm *vm = call->vm;
    const VmAddress index = host_symbol_address(vm, "optind");
    const int32_t next = (int32_t)memory_load(vm, index, 4);
    Parser parser = {.call = call,
                     .letters = guest_string(vm, call->words[2]),
                     .index = GREATER(next, 1),
                     .count = (int32_t)call->words[0]};
    const int result = parse(&parser);
    memory_store(vm, index, 4, (uint64_t)parser.index);
    store_word(vm, host_symbol_address(vm, "optarg"), parser.value);
    return (uint64_t)result;
}

const LibraryRow option_rows[] = {
    {"getopt", c_getopt, LETTERS_ONLY},
    {"getopt_long", c_getopt, LONG_OPTIONS},
    {"optind|opterr", fill_one, .size = 4},
    {"optopt", .size = 4},
    {"optarg", .size = 8},
    {0},
};
