/* demangle.c: `irlens demangle`, a filter from stdin to stdout. */
#include <stdio.h>

#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/listing/names.h"

/* A line at a time, so that it can follow a build's output as that arrives. */
static int filter_input(bool base_names) {
    SCOPED(buffer_release) Buffer line = {0};
    SCOPED(buffer_release) Buffer out = {0};
    for (;;) {
        const ssize_t length = getline(&line.bytes, &line.capacity, stdin);
        if (length < 0)
            break;
        line.length = (size_t)length;
        names_filter(buffer_text(&line), base_names, &out);
        if (!print_flush(&out))
            return EXIT_BAD_INPUT;
    }
    if (feof(stdin))
        return EXIT_FINE;
    Error error;
    error_system(&error, "standard input", "read");
    return print_error(&error);
}

static int run_demangle(const Arguments *arguments) {
    const bool base_names = arguments_flag(arguments, "base-name");
    if (!arguments->operand_count)
        return filter_input(base_names);
    SCOPED(buffer_release) Buffer out = {0};
    for (uint32_t i = 0; i < arguments->operand_count; i++) {
        names_filter(text_of(arguments->operands[i]), base_names, &out);
        buffer_add_byte(&out, '\n');
    }
    return print_result(&out, EXIT_FINE);
}

const Command demangle_command = {
    .name = "demangle",
    .operands = "[NAME...]",
    .summary = "demangle the C++ and Rust names in any text",
    .description =
        "Copies standard input to standard output with each mangled name spelt as in\n"
        "its source, or prints the NAMEs that way. Rust names lose their hashes. What is\n"
        "not validly mangled stays as it is.\n",
    .example = "nm libgeometry.a | irlens demangle\n"
               "irlens demangle --base-name _ZN3geo3dotIfEET_PKS1_S3_i\n",
    .most_operands = ANY_NUMBER,
    .options = (const Option[]){{"base-name", 0, NULL,
                                 "give only the last component, without scope or parameters"},
                                {0}},
    .run = run_demangle,
};
