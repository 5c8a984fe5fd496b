/* record.c: `irlens record`. */
#include <stdio.h>

#include "cmd/guest_cases.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/run/record/record.h"

enum { DEFAULT_CALLS = 4, MOST_CALLS = 1000, DEFAULT_BYTES = 4 << 20 };

static void add_shell_word(Buffer *out, const char *word) {
    const bool plain =
        *word &&
        !word[strspn(word,
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@")];
    buffer_add_string(out, plain ? " " : " '");
    for (; *word; word++)
        buffer_add_text(out, *word == '\'' ? TEXT("'\\''") : (Text){word, 1});
    buffer_add_string(out, plain ? "" : "'");
}

static Text spell_command(const Arguments *arguments) {
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "irlens record");
    add_shell_word(&out, arguments->operands[0]);
    for (uint32_t i = 0; i < arguments->option_count; i++) {
        buffer_format(&out, " --%s", arguments->options[i].option->name);
        add_shell_word(&out, arguments->options[i].value);
    }
    buffer_add_string(&out, arguments->guest_count ? " --" : "");
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        add_shell_word(&out, arguments->guest[i]);
    return buffer_finish(&out, arguments->arena);
}

static int read_options(const Arguments *arguments, RecordOptions *options) {
    uint64_t calls = DEFAULT_CALLS;
    *options = (RecordOptions){.most_bytes = DEFAULT_BYTES, .command = spell_command(arguments)};
    if (!options->command.bytes || !guest_function_patterns(arguments, &options->functions))
        return print_out_of_memory();
    if (!options->functions.count || !arguments_value(arguments, "out", NULL))
        return usage_error(arguments, "both --function and -o are needed");
    if (!arguments_number(arguments, "max-calls", &calls) ||
        !arguments_bytes(arguments, "max-bytes", &options->most_bytes))
        return EXIT_BAD_INPUT;
    if (calls < 1 || calls > MOST_CALLS)
        return usage_error(arguments, "--max-calls must be from 1 to %d", MOST_CALLS);
    options->most_calls = (uint32_t)calls;
    return EXIT_FINE;
}

static bool save(Arena *arena, const char *path, CaseFile *file, Error *error) {
    Source old = {0};
    if (file_exists(path) && !source_read(arena, path, &old, error))
        return false;
    if (!cases_merge(arena, text_trim(old.text).length ? &old : NULL, file, error))
        return false;
    SCOPED(buffer_release) Buffer json = {0};
    cases_write(file, &json);
    const bool saved =
        json.failed ? error_memory(error) : file_replace(path, buffer_text(&json), error);
    buffer_release(&json);
    return saved;
}

static int finish(const Arguments *arguments, Recorder *recorder, const VmFunction *main,
                  bool stopped) {
    const char *path = arguments_value(arguments, "out", NULL);
    Recording recording;
    Error error;
    if (!recorder_finish(recorder, main, &recording, &error))
        return print_error(&error);
    for (uint32_t i = 0; i < recording.warnings.count; i++)
        print_warning("%s", recording.warnings.items[i].bytes);
    const uint32_t count = recording.file.cases.count;
    if (!count) {
        error_set(&error, "nothing was recorded%s",
                  recording.warnings.count || stopped
                      ? ""
                      : ": no call of those functions returned. If they "
                        "are inlined, record from a build at -O0");
        return print_error(&error);
    }
    if (!save(arguments->arena, path, &recording.file, &error))
        return print_error(&error);
    print_message("recorded %u case%s of %u function%s in %s", count, count == 1 ? "" : "s",
                  recording.function_count, recording.function_count == 1 ? "" : "s", path);
    return EXIT_FINE;
}

static int run(const Arguments *arguments) {
    RecordOptions options;
    Guest guest;
    VmOptions machine;
    Error error;
    const VmFunction *main = NULL;
    if (read_options(arguments, &options) != EXIT_FINE || !guest_load(arguments, &guest) ||
        !(main = guest_main(&guest)) || !guest_options(arguments, &machine))
        return EXIT_BAD_INPUT;
    CaseProgram program = {arguments->arena, guest.program, guest.units, guest.unit_count};
    Recorder *recorder = recorder_create(arguments->arena, &program, &options, &machine, &error);
    if (!recorder)
        return print_error(&error);
    Vm *vm = vm_create(guest.program, &machine);
    if (!vm)
        return print_out_of_memory();
    vm_run_main(vm, main);
    const int guest_status = guest_finish(arguments, vm);
    /* The guest may end with the same status as a failure of the host. */
    const bool sound = !ferror(stdout) && vm_result(vm, arguments->arena, &(VmResult){0}, &error);
    vm_destroy(vm);
    if (!sound)
        return EXIT_BAD_INPUT;
    if (guest_status != EXIT_FINE)
        print_warning("the program ended with status %d; only calls that returned are kept",
                      guest_status);
    const int status = finish(arguments, recorder, main, guest_status == EXIT_GUEST_STOPPED);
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
        "cases then run at every level.\n",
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
            GUEST_OPTIONS,
            {0}},
    .run = run,
};
