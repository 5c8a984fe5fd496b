/* instrument.c: irlens instrument. */
#include "engine/rewrite/instrument.h"
#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/base/destination.h"
#include "engine/rewrite/count.h"

static bool is_instrumented(Text module) { return instrument_wrote(module) || count_wrote(module); }

static int run(const Arguments *arguments) {
    const char *output = arguments_value(arguments, "out", NULL);
    if (!output)
        return usage_error(arguments, "expected -o OUT");
    const bool counts = arguments_flag(arguments, "count");
    const bool scalars = arguments_flag(arguments, "scalars");
    if (counts && scalars)
        return usage_error(arguments, "--scalars is for a trace, and --count prints none");
    const char *path = arguments->operands[0];
    WORKING_ON_FILE(text_of(path));
    Error error;
    const LlvmModule *module = llvm_load_file(arguments->arena, path, &error);
    if (!module)
        return print_error(&error);
    SCOPED(buffer_release) Buffer text = {0};
    const bool written = counts ? count_module_standalone(module, &text, &error)
                                : instrument(arguments->arena, module, scalars, &text, &error);
    if (!written)
        return print_error(&error);
    if (strcmp(output, "-") == 0)
        return print_result(&text, EXIT_FINE);
    Overwriting overwriting = {.force = arguments_flag(arguments, "force")};
    VECTOR_PUSH(arguments->arena, &overwriting.inputs, text_of(path));
    if (!destination_write_file(&overwriting, output, is_instrumented, buffer_text(&text), &error))
        return print_error(&error);
    return EXIT_FINE;
}

const Command instrument_command = {
    .name = "instrument",
    .operands = "FILE",
    .summary = "write LLVM IR that prints its own trace when it runs natively",
    .description =
        "Adds code that prints the lines of `irlens trace` on stdout, for programs that\n"
        "the interpreter cannot run. The result is for the input's own version of LLVM\n"
        "and needs only the C library. Instrument any of a program's modules and link\n"
        "them as usual. On nvptx, each line starts with the block and thread.\n"
        "With --count, the program prints only `steps N` on stderr as it exits: the\n"
        "steps that the interpreter would count, at close to native speed.\n",
    .example = "irlens instrument server.ll --scalars -o traced.ll\n"
               "clang traced.ll -o traced && ./traced\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .options = (const Option[]){{"scalars", 0, NULL, "add the values that enter each block"},
                                {"count", 0, NULL, "count steps, and print no trace"},
                                {"out", 'o', "OUT", "where the module goes; - for stdout"},
                                OPTION_FORCE,
                                {0}},
    .run = run,
};
