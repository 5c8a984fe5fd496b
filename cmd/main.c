/* main.c: the table of commands, the choice among them, and their recovery point. */
#include <libxml/xmlmemory.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cmd/help.h"
#include "cmd/terminal.h"
#include "engine/base/version.h"
#include "engine/project/build/wrapper.h"

/* In the order of --help. Each is defined in cmd/commands/NAME.c. */
// clang-format off
#define COMMANDS(X)                                                                                \
    X(test) X(bisect) X(run) X(ingest) X(report) X(check) X(accept) X(capture) X(record) X(diff) X(passes) X(clean)  \
    X(demangle) X(analyze) X(exec) X(trace) X(instrument) X(specialize) X(query) X(log) X(export)  \
    X(merge) X(prune) X(verify)
// clang-format on
#define AS_DECLARATION(name) extern const Command name##_command;
#define AS_ADDRESS(name) &name##_command,

COMMANDS(AS_DECLARATION)
const Command *const commands[] = {COMMANDS(AS_ADDRESS) NULL};

static const Command *find_command(const char *name) {
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int refuse_command(const char *name) {
    const char *nearest = NULL;
    unsigned least_distance = 3; /* a name this far away is no likely typing mistake */
    for (const Command *const *command = commands; *command; command++) {
        const unsigned distance = text_distance(text_of(name), text_of((*command)->name));
        if (distance < least_distance) {
            least_distance = distance;
            nearest = (*command)->name;
        }
    }
    if (nearest)
        print_message("irlens: unknown command '%s'; did you mean %s?", name, nearest);
    else
        print_message("irlens: unknown command '%s'; `irlens --help` lists them", name);
    return EXIT_BAD_INPUT;
}

static int explain_command(const char *name) {
    const Command *command = find_command(name);
    if (!command)
        return refuse_command(name);
    SCOPED(buffer_release) Buffer help = {0};
    help_command(command, &help);
    return print_result(&help, EXIT_FINE);
}

/* The first word is the command's name. */
static int start_command(int count, char **words) {
    const Command *command = find_command(words[0]);
    if (!command)
        return refuse_command(words[0]);
    SCOPED(arena_release) Arena arena = {0};
    Arguments arguments = {.command = command, .arena = &arena};
    bool wants_help = false;
    if (!arguments_parse(&arguments, count, words, &wants_help))
        return EXIT_BAD_INPUT;
    if (wants_help)
        return explain_command(command->name);
    const int status = command->run(&arguments);
    progress_bar_erase();
    if (status == EXIT_BAD_INPUT)
        return status;
    /* What stdout still buffers would be written at exit, where a failed write goes unnoticed. */
    return print_result(&(Buffer){0}, status);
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

/* Does what the command line asks for, and returns the exit status. */
static int dispatch(int count, char **words) {
    SCOPED(buffer_release) Buffer out = {0};
    if (count < 2) {
        help_overview(&out);
        print_message("%s", buffer_string(&out));
        return EXIT_BAD_INPUT;
    }
    const Text first = text_of(words[1]);
    if (text_is(first, "help") && count > 2)
        return explain_command(words[2]);
    if (text_is(first, "--help") || text_is(first, "-h") || text_is(first, "help"))
        help_overview(&out);
    else if (text_is(first, "--version"))
        buffer_add_string(&out, "irlens " IRLENS_VERSION "\n");
    else if (text_is(first, "--manual"))
        help_manual(&out);
    else if (text_is(first, "--completion"))
        help_completion(&out);
    else
        return start_command(count - 1, words + 1);
    return print_result(&out, EXIT_FINE);
}

typedef struct {
    int count;
    char **words;
    int status;
} CommandLine;

/* A build has started irlens in a compiler's place, through that link. */
static int stand_in_for_compiler(const char *link, char **words) {
    SCOPED(wrapper_result_release) WrapperResult result = {0};
    Error error;
    const bool has_run = wrapper_run(link, words + 1, &result, &error);
    fputs(buffer_string(&result.messages), stderr);
    if (!has_run)
        return print_error(&error);
    return print_result(&result.output, result.status);
}

static bool run_command_line(void *context, Error *error) {
    (void)error;
    CommandLine *line = context;
    const char *link = wrapper_link();
    if (link)
        line->status = stand_in_for_compiler(link, line->words);
    else
        line->status = dispatch(line->count, line->words);
    return true;
}

int main(int count, char **words) {
    /* A file that outgrows `ulimit -f` is then a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    xmlMemSetup(free, xml_allocate, xml_grow, xml_copy);
    CommandLine line = {.count = count, .words = words};
    Error error;
    /* Unwinding has closed the store and undone its transaction. Printing needs no memory. */
    if (recovery_run(run_command_line, &line, &error) == WORK_OUT_OF_MEMORY)
        return print_error(&error);
    return line.status;
}
