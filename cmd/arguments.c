/* arguments.c: a command's options and operands, through getopt_long. */
#include <getopt.h>

#include "cmd/command.h"
#include "cmd/terminal.h"

/* What getopt_long returns, besides the letter of a short option. */
enum { OPERAND = 1, MISSING_VALUE = ':', HELP = 'h', FIRST_LONG_OPTION = 256 };

enum { MOST_THREADS = 1024 };

int usage_error(const Arguments *arguments, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    va_list rest;
    va_start(rest, format);
    buffer_format_list(&message, format, rest);
    va_end(rest);
    const char *name = arguments->command->name;
    print_message("irlens %s: %s\nSee `irlens %s --help`.", name, buffer_string(&message), name);
    return EXIT_BAD_INPUT;
}

int command_option_count(const Command *command) {
    if (!command->options)
        return 0;
    int count = 0;
    while (command->options[count].name)
        count++;
    return count;
}

/* The option for which getopt_long returned `code` as it read `word`; NULL if there is none. */
static const Option *find_option(const Command *command, int code, const char *word) {
    if (code >= FIRST_LONG_OPTION) {
        const Option *option = &command->options[code - FIRST_LONG_OPTION];
        /* An abbreviation would stop working when a later release adds an option. */
        const bool is_spelt_out = strcspn(word, "=") == strlen("--") + strlen(option->name);
        return is_spelt_out ? option : NULL;
    }
    const int count = command_option_count(command);
    for (int i = 0; i < count; i++)
        if (command->options[i].letter == code)
            return &command->options[i];
    return NULL;
}

static void refuse_option(const Arguments *arguments, const char *word) {
    const Command *command = arguments->command;
    const Text name = text_slice(text_of(word), strlen("--"), strcspn(word, "="));
    const char *nearest = NULL;
    unsigned least_distance = 3; /* a name this far away is no likely typing mistake */
    const int count = command_option_count(command);
    for (int i = 0; i < count; i++) {
        const unsigned distance = text_distance(name, text_of(command->options[i].name));
        if (distance < least_distance && name.length > 1) {
            least_distance = distance;
            nearest = command->options[i].name;
        }
    }
    if (least_distance == 0)
        usage_error(arguments, "--%s takes no value", nearest);
    else if (nearest)
        usage_error(arguments, "unknown option '%s'; did you mean --%s?", word, nearest);
    else
        usage_error(arguments, "unknown option '%s'", word);
}

static const struct option *long_options_of(Arena *arena, const Command *command) {
    const int count = command_option_count(command);
    /* --help and a row of zeros end the table. */
    struct option *table = ARENA_ARRAY(arena, struct option, (size_t)count + 2);
    for (int i = 0; i < count; i++) {
        const Option *option = &command->options[i];
        table[i] = (struct option){.name = option->name,
                                   .has_arg = option->value ? required_argument : no_argument,
                                   .val = FIRST_LONG_OPTION + i};
    }
    table[count] = (struct option){.name = "help", .has_arg = no_argument, .val = HELP};
    return table;
}

static const char *short_options_of(Arena *arena, const Command *command) {
    SCOPED(buffer_release) Buffer letters = {0};
    /* "-" keeps operands in their order, and ":" tells a missing value from an unknown option. */
    buffer_add_string(&letters, "-:h");
    const int count = command_option_count(command);
    for (int i = 0; i < count; i++) {
        const Option *option = &command->options[i];
        if (option->letter)
            buffer_format(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }
    return buffer_finish(&letters, arena).bytes;
}

static void make_room(Arguments *arguments, int count, char **words) {
    size_t most_options = 0;
    for (int i = 0; i < count; i++)
        most_options += strlen(words[i]); /* one word can hold many letters */
    arguments->operands = ARENA_ARRAY(arguments->arena, const char *, (size_t)count + 1);
    arguments->guest = ARENA_ARRAY(arguments->arena, const char *, (size_t)count + 1);
    arguments->options = ARENA_ARRAY(arguments->arena, GivenOption, most_options);
}

static void add_operand(Arguments *arguments, const char *word) {
    if (arguments->command->reads_standard_input && strcmp(word, "-") == 0)
        word = "/dev/stdin";
    arguments->operands[arguments->operand_count++] = word;
}

static bool add_option(Arguments *arguments, int code, const char *word) {
    if (code == MISSING_VALUE) {
        usage_error(arguments, "%s needs a value", word);
        return false;
    }
    const Option *option = find_option(arguments->command, code, word);
    if (!option) {
        refuse_option(arguments, word);
        return false;
    }
    arguments->options[arguments->option_count++] =
        (GivenOption){.option = option, .value = option->value ? optarg : ""};
    return true;
}

static bool check_operands(const Arguments *arguments) {
    const Command *command = arguments->command;
    if (arguments->operand_count < command->least_operands) {
        usage_error(arguments, "expected %s", command->operands);
        return false;
    }
    if (arguments->operand_count > command->most_operands) {
        usage_error(arguments, "unexpected argument '%s'%s",
                    arguments->operands[command->most_operands],
                    command->takes_guest_arguments ? "; the program's own go after --" : "");
        return false;
    }
    return true;
}

bool arguments_parse(Arguments *arguments, int count, char **words, bool *wants_help) {
    const Command *command = arguments->command;
    const struct option *long_options = long_options_of(arguments->arena, command);
    const char *short_options = short_options_of(arguments->arena, command);
    make_room(arguments, count, words);
    for (;;) {
        const int at = optind; /* the word that getopt_long is about to read */
        const int code = getopt_long(count, words, short_options, long_options, NULL);
        if (code == -1)
            break;
        if (code == HELP) {
            *wants_help = true;
            return true;
        }
        if (code == OPERAND)
            add_operand(arguments, optarg);
        else if (!add_option(arguments, code, words[at]))
            return false;
    }
    /* The words that are left came after "--". */
    for (int i = optind; i < count; i++) {
        if (command->takes_guest_arguments)
            arguments->guest[arguments->guest_count++] = words[i];
        else
            add_operand(arguments, words[i]);
    }
    return check_operands(arguments);
}

/* ---- Reading what was given */

const char *arguments_next(const Arguments *arguments, const char *name, uint32_t *position) {
    while (*position < arguments->option_count) {
        const GivenOption *given = &arguments->options[(*position)++];
        if (strcmp(given->option->name, name) == 0)
            return given->value;
    }
    return NULL;
}

TextVector arguments_values(const Arguments *arguments, const char *name) {
    TextVector values = {0};
    for (uint32_t i = 0; i < arguments->option_count; i++)
        if (strcmp(arguments->options[i].option->name, name) == 0)
            VECTOR_PUSH(arguments->arena, &values, text_of(arguments->options[i].value));
    return values;
}

const char *arguments_value(const Arguments *arguments, const char *name, const char *fallback) {
    for (uint32_t i = arguments->option_count; i-- > 0;)
        if (strcmp(arguments->options[i].option->name, name) == 0)
            return arguments->options[i].value;
    return fallback;
}

bool arguments_flag(const Arguments *arguments, const char *name) {
    return arguments_value(arguments, name, NULL) != NULL;
}

static bool read_scaled(const Arguments *arguments, const char *name, uint64_t unit,
                        uint64_t *result) {
    const char *value = arguments_value(arguments, name, NULL);
    if (!value)
        return true;
    if (text_to_scaled(text_of(value), unit, result))
        return true;
    usage_error(arguments, "--%s takes a whole number, such as 500 or 64M, not '%s'", name, value);
    return false;
}

bool arguments_number(const Arguments *arguments, const char *name, uint64_t *number) {
    return read_scaled(arguments, name, 1000, number);
}

bool arguments_bytes(const Arguments *arguments, const char *name, uint64_t *bytes) {
    return read_scaled(arguments, name, 1024, bytes);
}

bool arguments_threads(const Arguments *arguments, unsigned *threads) {
    const char *value = arguments_value(arguments, "jobs", NULL);
    if (!value)
        return true;
    uint64_t number;
    if (!text_to_unsigned(text_of(value), &number) || number < 1 || number > MOST_THREADS) {
        usage_error(arguments, "-j takes a number from 1 to %d, not '%s'", MOST_THREADS, value);
        return false;
    }
    *threads = (unsigned)number;
    return true;
}

static bool find_choice(const char *const *choices, const char *value, int *choice) {
    for (int i = 0; choices[i]; i++) {
        if (strcmp(choices[i], value) == 0) {
            *choice = i;
            return true;
        }
    }
    return false;
}

bool arguments_choice(const Arguments *arguments, const char *name, const char *const *choices,
                      int *choice) {
    const char *value = arguments_value(arguments, name, NULL);
    if (!value || find_choice(choices, value, choice))
        return true;
    SCOPED(buffer_release) Buffer known = {0};
    for (int i = 0; choices[i]; i++) {
        if (i > 0)
            buffer_add_string(&known, choices[i + 1] ? ", " : " or ");
        buffer_add_string(&known, choices[i]);
    }
    usage_error(arguments, "--%s takes %s, not '%s'", name, buffer_string(&known), value);
    return false;
}

bool arguments_format(const Arguments *arguments, const char *const *formats, int *format) {
    if (arguments_flag(arguments, "json")) {
        if (strcmp(arguments_value(arguments, "format", "json"), "json") != 0) {
            usage_error(arguments, "choose either --json or another --format");
            return false;
        }
        find_choice(formats, "json", format);
    }
    return arguments_choice(arguments, "format", formats, format);
}
