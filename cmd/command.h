/* command.h: what a command declares, and how it reads its arguments. --help, the manual page
 * and shell completion are all made from these declarations.
 *
 * A command prints its own errors and returns an exit status. If memory runs out, it unwinds to
 * main instead, which prints that. So a command holds its store and buffers as SCOPED variables,
 * and names the file that it works on with WORKING_ON_FILE. */
#pragma once

#include "engine/base/recovery.h"
#include "engine/base/vector.h"

enum {
    EXIT_FINE = 0,
    EXIT_FOUND = 1,     /* differences, failed expectations, damage, or findings that are errors */
    EXIT_BAD_INPUT = 2, /* or bad usage; it outranks EXIT_FOUND */
    EXIT_GUEST_STOPPED = 125,
};

typedef struct {
    const char *name;  /* "db", for --db */
    char letter;       /* 'j', for -j; or 0 */
    const char *value; /* what its value is called, "FILE"; NULL if it takes none */
    const char *help;
} Option;

/* Options that several commands take. */
#define DEFAULT_STORE "irlens.db"
#define DEFAULT_REPORT "irlens-report"
#define OPTION_DB                                                                                  \
    { "db", 0, "FILE", "the store (default " DEFAULT_STORE ")" }
#define OPTION_JOBS                                                                                \
    { "jobs", 'j', "N", "threads to use (default: one per processor)" }
#define OPTION_FORCE                                                                               \
    { "force", 0, NULL, "also replace files that irlens did not write, but never an input" }
#define OPTION_JSON                                                                                \
    { "json", 0, NULL, "print JSON" }
#define OPTION_CLEANUP                                                                             \
    { "option", 0, "NAME=VALUE", "a cleanup option, as `irlens clean --help` lists; repeatable" }
#define OPTION_SETTINGS                                                                            \
    { "settings", 0, "FILE", "the settings (default: irlens.yaml, if there is one)" }

typedef struct Command Command;

typedef struct {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct {
    const Command *command;
    Arena *arena; /* released when the command returns */
    const char **operands;
    const char **guest; /* what follows "--", for a command with takes_guest_arguments */
    GivenOption *options;
    uint32_t operand_count, guest_count, option_count;
} Arguments;

#define ANY_NUMBER UINT32_MAX

struct Command {
    const char *name;
    const char *operands;    /* "FILE [-- ARG...]" */
    const char *summary;     /* one line, in lower case and without a full stop */
    const char *description; /* lines of at most 80 columns, each ending in a newline */
    const char *example;     /* the same; at least one command line */
    uint32_t least_operands, most_operands;
    bool takes_guest_arguments;
    bool reads_standard_input;              /* where an operand is "-" */
    const Option *options;                  /* ends with {0} */
    int (*run)(const Arguments *arguments); /* returns the exit status */
};

/* Ends with NULL. */
extern const Command *const commands[];

int command_option_count(const Command *command); /* without --help */

/* Prints what is wrong and returns false. Sets *wants_help instead of checking, on --help. */
bool arguments_parse(Arguments *arguments, int count, char **words, bool *wants_help);

bool arguments_flag(const Arguments *arguments, const char *name);
/* The last one given, or fallback. */
const char *arguments_value(const Arguments *arguments, const char *name, const char *fallback);
/* Every value of a repeatable option, in order. Each has a zero byte after it. */
TextVector arguments_values(const Arguments *arguments, const char *name);
/* The same one by one: the next value, or NULL. Start with *position = 0. */
const char *arguments_next(const Arguments *arguments, const char *name, uint32_t *position);

/* These leave the result as it is if the option is absent. They print what is wrong and return
 * false. A number may end in k, M or G: powers of 1000, or of 1024 for arguments_bytes. */
bool arguments_number(const Arguments *arguments, const char *name, uint64_t *number);
bool arguments_bytes(const Arguments *arguments, const char *name, uint64_t *bytes);
bool arguments_threads(const Arguments *arguments, unsigned *threads); /* OPTION_JOBS */
/* The index of its value in choices, which ends with NULL. */
bool arguments_choice(const Arguments *arguments, const char *name, const char *const *choices,
                      int *choice);
/* The same for --format, where --json is short for --format json. */
bool arguments_format(const Arguments *arguments, const char *const *formats, int *format);
/* Prints a mistake in usage, with a pointer to --help. Returns EXIT_BAD_INPUT. */
int usage_error(const Arguments *arguments, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
