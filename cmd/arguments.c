/* arguments.c: a command's options and operands, through getopt_long. */
#include <getopt.h>

#include "cmd/command.h"
#include "cmd/terminal.h"

enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

int usage_error(const Arguments *arguments, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    va_list rest;
    va_start(rest, format);
    buffer_format_list(&message, format, rest);
    va_end(rest);
    const char *name = arguments->command->name;
    print_message("irlens %s: %s\nSee `irlens %s --help`.", name, buffer_string(&message), name);
    buffer_release(&message);
    return EXIT_BAD_INPUT;
}

static const Option *find_option(const Command *command, int code) {
    for (const Option *option = command->options; option && option->name; option++)
        if (code == option->letter || code == FIRST_LONG_OPTION + (option - command->options))
            return option;
    return NULL;
}

static bool refuse_option(const Arguments *arguments, const char *word) {
    const Text given = {word, strcspn(word, "=")};
    const char *nearest = NULL;
    unsigned least = 3;
    for (const Option *option = arguments->command->options; option && option->name; option++) {
        const unsigned distance = text_distance(text_from(given, 2), text_of(option->name));
        if (distance < least && given.length > 3) {
            least = distance;
            nearest = option->name;
        }
    }
    if (least == 0)
        usage_error(arguments, "--%s takes no value", nearest);
    else if (nearest)
        usage_error(arguments, "unknown option '%s'; did you mean --%s?", word, nearest);
    else
        usage_error(arguments, "unknown option '%s'", word);
    return false;
}

static bool describe_options(Arena *arena, const Command *command, struct option **described,
                             const char **letters) {
    size_t count = 0;
    while (command->options && command->options[count].name)
        count++;
    *described = ARENA_ARRAY(arena, struct option, count + 2);
    /* "-" keeps operands in their order, and ":" tells a missing value from an unknown option. */
    SCOPED(buffer_release) Buffer short_options = {0};
    buffer_add_string(&short_options, "-:h");
    for (size_t i = 0; *described && i < count; i++) {
        const Option *option = &command->options[i];
        (*described)[i] = (struct option){option->name, option->value ? required_argument : 0, NULL,
                                          FIRST_LONG_OPTION + (int)i};
        if (option->letter)
            buffer_format(&short_options, "%c%s", option->letter, option->value ? ":" : "");
    }
    if (*described)
        (*described)[count] = (struct option){"help", no_argument, NULL, 'h'};
    *letters = buffer_finish(&short_options, arena).bytes;
    return *described && *letters;
}

static void add_operand(Arguments *arguments, const char *word) {
    const bool is_input = arguments->command->reads_standard_input && strcmp(word, "-") == 0;
    arguments->operands[arguments->operand_count++] = is_input ? "/dev/stdin" : word;
}

static bool check_operands(const Arguments *arguments) {
    const Command *command = arguments->command;
    if (arguments->operand_count < command->least_operands)
        usage_error(arguments, "expected %s", command->operands);
    else if (arguments->operand_count > command->most_operands)
        usage_error(arguments, "unexpected argument '%s'%s",
                    arguments->operands[command->most_operands],
                    command->takes_guest_arguments ? "; the program's own go after --" : "");
    else
        return true;
    return false;
}

bool arguments_parse(Arguments *arguments, int count, char **words, bool *wants_help) {
    const Command *command = arguments->command;
    struct option *described;
    const char *letters;
    size_t option_limit = 0;
    for (int i = 0; i < count; i++)
        option_limit += strlen(words[i]); /* one word can hold many letters */
    arguments->operands = ARENA_ARRAY(arguments->arena, const char *, (size_t)count + 1);
    arguments->guest = ARENA_ARRAY(arguments->arena, const char *, (size_t)count + 1);
    arguments->options = ARENA_ARRAY(arguments->arena, GivenOption, option_limit);
    if (!arguments->operands || !arguments->guest || !arguments->options ||
        !describe_options(arguments->arena, command, &described, &letters))
        return !print_out_of_memory();
    for (int code, at = 1; (code = getopt_long(count, words, letters, described, NULL)) != -1;
         at = optind) {
        const Option *option = find_option(command, code);
        /* An abbreviation would stop working when a later release adds an option. */
        const bool abbreviated =
            code >= FIRST_LONG_OPTION && strcspn(words[at], "=") != strlen(option->name) + 2;
        if (code == OPERAND)
            add_operand(arguments, optarg);
        else if (code == 'h')
            return *wants_help = true;
        else if (code == ':')
            return !usage_error(arguments, "%s needs a value", words[at]);
        else if (!option || abbreviated)
            return refuse_option(arguments, words[at]);
        else
            arguments->options[arguments->option_count++] =
                (GivenOption){option, option->value ? optarg : ""};
    }
    for (int i = optind; i < count; i++)
        if (command->takes_guest_arguments)
            arguments->guest[arguments->guest_count++] = words[i];
        else
            add_operand(arguments, words[i]);
    return check_operands(arguments);
}

const char *arguments_next(const Arguments *arguments, const char *name, uint32_t *position) {
    while (*position < arguments->option_count) {
        const GivenOption *given = &arguments->options[(*position)++];
        if (strcmp(given->option->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char *arguments_value(const Arguments *arguments, const char *name, const char *fallback) {
    uint32_t position = 0;
    for (const char *value; (value = arguments_next(arguments, name, &position));)
        fallback = value;
    return fallback;
}

bool arguments_flag(const Arguments *arguments, const char *name) {
    return arguments_value(arguments, name, NULL) != NULL;
}

static bool read_scaled(const Arguments *arguments, const char *name, uint64_t unit,
                        uint64_t *result) {
    const char *value = arguments_value(arguments, name, NULL);
    return !value || text_to_scaled(text_of(value), unit, result) ||
           !usage_error(arguments, "--%s takes a whole number, such as 500 or 64M, not '%s'", name,
                        value);
}

bool arguments_number(const Arguments *arguments, const char *name, uint64_t *number) {
    return read_scaled(arguments, name, 1000, number);
}

bool arguments_bytes(const Arguments *arguments, const char *name, uint64_t *bytes) {
    return read_scaled(arguments, name, 1024, bytes);
}

bool arguments_threads(const Arguments *arguments, unsigned *threads) {
    const char *value = arguments_value(arguments, "jobs", NULL);
    uint64_t number = *threads;
    if (value && (!text_to_unsigned(text_of(value), &number) || number < 1 || number > 1024))
        return !usage_error(arguments, "-j takes a number from 1 to 1024, not '%s'", value);
    *threads = (unsigned)number;
    return true;
}

bool arguments_choice(const Arguments *arguments, const char *name, const char *const *choices,
                      int *choice) {
    const char *value = arguments_value(arguments, name, NULL);
    if (!value)
        return true;
    for (int i = 0; choices[i]; i++)
        if (strcmp(choices[i], value) == 0) {
            *choice = i;
            return true;
        }
    SCOPED(buffer_release) Buffer known = {0};
    for (int i = 0; choices[i]; i++)
        buffer_format(&known, "%s%s", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    usage_error(arguments, "--%s takes %s, not '%s'", name, buffer_string(&known), value);
    buffer_release(&known);
    return false;
}

bool arguments_format(const Arguments *arguments, const char *const *formats, int *format) {
    const bool json = arguments_flag(arguments, "json");
    if (json && strcmp(arguments_value(arguments, "format", "json"), "json") != 0)
        return !usage_error(arguments, "choose either --json or another --format");
    for (int i = 0; json && formats[i]; i++)
        if (strcmp(formats[i], "json") == 0)
            *format = i;
    return arguments_choice(arguments, "format", formats, format);
}
