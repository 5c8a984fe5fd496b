/* record.c: `irlens record`. */
#include <stdio.h>

#include "cmd/guest.h"
#include "cmd/terminal.h"
#include "engine/base/destination.h"
#include "engine/base/files.h"
#include "engine/run/record/saving.h"

enum { DEFAULT_CALLS = 4, MOST_CALLS = 1000, DEFAULT_BYTES = 4 << 20, LARGE_RECORDING = 5000000 };

static void add_shell_word(Buffer *out, const char *word) {
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@";
    if (*word && strspn(word, harmless) == strlen(word)) {
        buffer_format(out, " %s", word);
        return;
    }
    buffer_add_string(out, " '");
    for (; *word; word++)
        buffer_add_text(out, *word == '\'' ? TEXT("'\\''") : (Text){word, 1});
    buffer_add_byte(out, '\'');
}

static Text spell_command(const Arguments *arguments) {
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "irlens record");
    add_shell_word(&out, arguments->operands[0]);
    for (uint32_t i = 0; i < arguments->option_count; i++) {
        if (strcmp(arguments->options[i].option->name, "force") == 0)
            continue; /* it does not make this another recording */
        buffer_format(&out, " --%s", arguments->options[i].option->name);
        if (arguments->options[i].option->value)
            add_shell_word(&out, arguments->options[i].value);
    }
    buffer_add_string(&out, arguments->guest_count ? " --" : "");
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        add_shell_word(&out, arguments->guest[i]);
    return buffer_finish(&out, arguments->arena);
}

static int read_options(const Arguments *arguments, RecordOptions *options) {
    uint64_t calls = DEFAULT_CALLS;
    *options = (RecordOptions){.functions = arguments_values(arguments, "function"),
                               .most_bytes = DEFAULT_BYTES,
                               .command = spell_command(arguments),
                               .allows_failure = arguments_flag(arguments, "allow-failure")};
    if (!options->functions.count || !arguments_value(arguments, "out", NULL))
        return usage_error(arguments, "both --function and -o are needed");
    if (!arguments_number(arguments, "max-calls", &calls))
        return EXIT_BAD_INPUT;
    if (!arguments_bytes(arguments, "max-bytes", &options->most_bytes))
        return EXIT_BAD_INPUT;
    if (calls < 1 || calls > MOST_CALLS)
        return usage_error(arguments, "--max-calls must be from 1 to %d", MOST_CALLS);
    options->most_calls = (uint32_t)calls;
    options->data_folder =
        recording_data_folder(arguments->arena, arguments_value(arguments, "out", NULL));
    return EXIT_FINE;
}

static bool check_output(const Arguments *arguments, const PathProgram *guest, Error *error) {
    Overwriting overwriting = {.force = arguments_flag(arguments, "force")};
    guest_list_inputs(arguments, guest, &overwriting.inputs);
    const char *path = arguments_value(arguments, "out", NULL);
    return destination_check_file(&overwriting, path, recording_may_join, error);
}

static int finish(const Arguments *arguments, Recorder *recorder, bool stopped) {
    const char *path = arguments_value(arguments, "out", NULL);
    Recording recording;
    Error error;
    if (!recorder_finish(recorder, &recording, &error))
        return print_error(&error);
    for (uint32_t i = 0; i < recording.warnings.count; i++)
        print_warning("%s", recording.warnings.items[i].bytes);
    const uint32_t count = recording.file.cases.count;
    if (!count) {
        const bool is_explained = recording.warnings.count || stopped;
        error_set(&error, "nothing was recorded%s",
                  is_explained ? ""
                               : ": no call of those functions returned. If they are inlined, "
                                 "record from a build at -O0");
        return print_error(&error);
    }
    uint64_t bytes;
    if (!recording_save(arguments->arena, path, &recording, &bytes, &error))
        return print_error(&error);
    if (bytes > LARGE_RECORDING)
        print_warning("%s and its data take %.1f MB, which is much for a repository; lower "
                      "--max-calls or --max-bytes",
                      path, (double)bytes / 1e6);
    print_message("recorded %u case%s of %u function%s in %s", count, plural_ending(count),
                  recording.function_count, plural_ending(recording.function_count), path);
    return EXIT_FINE;
}

static int run_guest(const Arguments *arguments, const CaseProgram *program, const VmFunction *main,
                     const VmOptions *options) {
    SCOPED(vm_release) Vm *vm = vm_create(program->program, options);
    vm_run_main(vm, main);
    return guest_finish(arguments, vm);
}

static int run(const Arguments *arguments) {
    RecordOptions options;
    if (read_options(arguments, &options) != EXIT_FINE)
        return EXIT_BAD_INPUT;
    WORKING_ON_FILE(text_of(arguments->operands[0]));
    SCOPED(path_program_release) PathProgram guest = {0};
    if (!guest_load(arguments, &guest))
        return EXIT_BAD_INPUT;
    CaseProgram *program = &guest.linked.program;
    const VmFunction *main = guest_main(program);
    if (!main)
        return EXIT_BAD_INPUT;
    VmOptions machine;
    if (!guest_options(arguments, &machine))
        return EXIT_BAD_INPUT;
    Error error;
    if (!check_output(arguments, &guest, &error))
        return print_error(&error);
    Recorder *recorder =
        recorder_create(arguments->arena, program, main, &options, &machine, &error);
    if (!recorder)
        return print_error(&error);
    const int guest_status = run_guest(arguments, program, main, &machine);
    /* The status does not tell a failed write, since the guest may end with the same one. */
    if (ferror(stdout))
        return EXIT_BAD_INPUT;
    if (guest_status != EXIT_FINE)
        print_warning("the program ended with status %d; only calls that returned are kept",
                      guest_status);
    const int status = finish(arguments, recorder, guest_status == EXIT_GUEST_STOPPED);
    return guest_status == EXIT_GUEST_STOPPED ? guest_status : status;
}

const Command record_command = {
    .name = "record",
    .operands = "FILE --function NAME -o OUT [-- ARG...]",
    .summary = "run a test program and save calls of its functions as cases",
    .description =
        "Runs main, and saves calls of the chosen functions with their arguments, the\n"
        "memory and changed globals that they reach, and their result as the expectation.\n"
        "Calls that reach new blocks are preferred. If OUT exists, its hand-written cases\n"
        "and those of other functions stay. Record at -O0, where nothing is inlined; the\n"
        "cases then run at every level. Large buffers, and the files that a case reads, go\n"
        "into a folder beside OUT, such as test.inputs.data.\n",
    .example = "irlens record test.ll --function 'mix_*' --function main -o test.inputs.json\n",
    .least_operands = 1,
    .most_operands = 1,
    .takes_guest_arguments = true,
    .options =
        (const Option[]){
            {"function", 0, "NAME", "a symbol, a demangled name or a shell pattern; repeatable"},
            {"out", 'o', "OUT", "the inputs file to write"},
            {"max-calls", 0, "N", "cases to keep of each function (default 4)"},
            {"max-bytes", 0, "BYTES", "the most memory that a case may hold (default 4M)"},
            {"allow-failure", 0, NULL,
             "keep a case of main even if it traps or its status is not 0"},
            OPTION_FORCE,
            GUEST_OPTIONS,
            {0}},
    .run = run,
};
