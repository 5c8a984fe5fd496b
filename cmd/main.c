/* main.c: the table of commands, and the choice among them. */
#include <libxml/xmlmemory.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/help.h"
#include "cmd/terminal.h"
#include "engine/base/recovery.h"
#include "engine/base/version.h"

/* In the order of --help. Each is defined in cmd/commands/NAME.c. */
// clang-format off
#define COMMANDS(X)                                                                                \
    X(run) X(ingest) X(report) X(check) X(accept) X(capture) X(record) X(diff) X(clean)            \
    X(demangle) X(analyze) X(exec) X(trace) X(instrument) X(specialize) X(query) X(log) X(export)  \
    X(merge) X(prune) X(verify)
// clang-format on
#define AS_DECLARATION(name) extern const Command name##_command;
#define AS_ADDRESS(name) &name##_command,

COMMANDS(AS_DECLARATION)
const Command *const commands[] = {COMMANDS(AS_ADDRESS) NULL};

static int refuse_command(const char *name) {
    const Command *nearest = commands[0];
    for (const Command *const *command = commands; *command; command++)
        if (text_distance(text_of(name), text_of((*command)->name)) <
            text_distance(text_of(name), text_of(nearest->name)))
            nearest = *command;
    if (text_distance(text_of(name), text_of(nearest->name)) <= 2)
        print_message("irlens: unknown command '%s'; did you mean %s?", name, nearest->name);
    else
        print_message("irlens: unknown command '%s'; `irlens --help` lists them", name);
    return EXIT_BAD_INPUT;
}

static int start_command(const char *name, int count, char **words, bool wants_help) {
    const Command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    if (!*command)
        return refuse_command(name);
    SCOPED(arena_release) Arena arena = {0};
    Arguments arguments = {.command = *command, .arena = &arena};
    int status = EXIT_BAD_INPUT;
    if (wants_help || arguments_parse(&arguments, count, words, &wants_help)) {
        SCOPED(buffer_release) Buffer help = {0};
        if (wants_help)
            help_command(*command, &help);
        status = wants_help ? print_result(&help, EXIT_FINE) : (*command)->run(&arguments);
    }
    /* What is still buffered would be written at exit, where nobody looks at the outcome. */
    if (status != EXIT_BAD_INPUT)
        status = print_result(&(Buffer){0}, status);
    progress_bar_erase();
    arena_release(&arena);
    return status;
}

/* libxml2 2.9 crashes after some failed allocations. It only reads templates and writes JUnit,
 * when no transaction is open, so ending there loses nothing. */
static void *or_exit(void *memory) {
    if (memory)
        return memory;
    fputs("irlens: out of memory in libxml2\n", stderr);
    exit(EXIT_BAD_INPUT);
}

static void *xml_allocate(size_t size) { return or_exit(malloc(size ? size : 1)); }
static void *xml_grow(void *memory, size_t size) {
    return or_exit(realloc(memory, size ? size : 1));
}
static char *xml_copy(const char *string) { return or_exit(strdup(string)); }

static int follow_words(int count, char **words) {
    const Text first = text_of(count > 1 ? words[1] : "");
    SCOPED(buffer_release) Buffer out = {0};
    if (count < 2) {
        help_overview(&out);
        print_message("%s", buffer_string(&out));
        buffer_release(&out);
        return EXIT_BAD_INPUT;
    }
    if (text_is(first, "help") && count > 2)
        return start_command(words[2], 0, NULL, true);
    if (text_is(first, "--help") || text_is(first, "-h") || text_is(first, "help"))
        help_overview(&out);
    else if (text_is(first, "--version"))
        buffer_add_string(&out, "irlens " IRLENS_VERSION "\n");
    else if (text_is(first, "--manual"))
        help_manual(&out);
    else if (text_is(first, "--completion"))
        help_completion(&out);
    else
        return start_command(words[1], count - 1, words + 1, false);
    return print_result(&out, EXIT_FINE);
}

typedef struct {
    int count;
    char **words;
    int status;
} CommandLine;

static bool run_command_line(void *context, Error *error) {
    (void)error;
    CommandLine *line = context;
    line->status = follow_words(line->count, line->words);
    return true;
}

int main(int count, char **words) {
    /* A file that outgrows `ulimit -f` is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    xmlMemSetup(free, xml_allocate, xml_grow, xml_copy);
    CommandLine line = {.count = count, .words = words};
    Error error;
    if (recovery_run(run_command_line, &line, &error) == WORK_OUT_OF_MEMORY)
        return print_error(&error);
    return line.status;
}
