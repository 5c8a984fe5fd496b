/* guest.c: joins an interpreted program to this process's options, streams and exit status. */
#include "cmd/guest.h"

#include <stdio.h>
#include <unistd.h>

#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/listing/names.h"

bool guest_load(const Arguments *arguments, PathProgram *guest) {
    const ProgramPaths paths = {.module = arguments->operands[0],
                                .links = arguments_values(arguments, "link"),
                                .source_roots = arguments_values(arguments, "source-root"),
                                .inputs = arguments_value(arguments, "inputs", NULL),
                                .settings = arguments_value(arguments, "settings", NULL)};
    Error error;
    if (path_program_load(&paths, guest, &error))
        return true;
    print_error(&error);
    return false;
}

const VmFunction *guest_main(const CaseProgram *program) {
    const VmFunction *main = vm_find_function(program->program, 0, TEXT("main"));
    if (main)
        return main;
    Error error;
    error_in_file(&error, program->units[0].module->source.path,
                  "there is no 'main' to run; to call another function, give --inputs");
    print_error(&error);
    return NULL;
}

bool guest_limits(const Arguments *arguments, VmLimits *limits) {
    if (!arguments_number(arguments, "max-steps", &limits->steps))
        return false;
    if (!arguments_bytes(arguments, "max-memory", &limits->memory))
        return false;
    if (!arguments_number(arguments, "max-depth", &limits->call_depth))
        return false;
    return arguments_bytes(arguments, "max-output", &limits->output);
}

static size_t read_input(void *context, char *bytes, size_t capacity) {
    (void)context;
    fflush(stdout); /* it may be a prompt */
    const ssize_t count = read(STDIN_FILENO, bytes, capacity);
    return count > 0 ? (size_t)count : 0;
}

static bool write_output(void *context, int stream, Text bytes) {
    (void)context;
    if (stream == VM_STDERR && fflush(stdout) != 0)
        return false;
    if (bytes.length == 0)
        return true;
    FILE *file = stream == VM_STDERR ? stderr : stdout;
    return fwrite(bytes.bytes, 1, bytes.length, file) == bytes.length;
}

/* Each --file is NAME=PATH, or one word that is both. */
static const char *file_path_of(Text word) {
    const size_t equals = text_find(word, "=");
    return equals == TEXT_NOT_FOUND ? word.bytes : word.bytes + equals + 1;
}

void guest_list_inputs(const Arguments *arguments, const PathProgram *guest, TextVector *paths) {
    fileset_list_origins(arguments->arena, &guest->set, paths);
    const TextVector given = arguments_values(arguments, "file");
    for (uint32_t i = 0; i < given.count; i++)
        VECTOR_PUSH(arguments->arena, paths, text_of(file_path_of(given.items[i])));
}

static bool read_files(const Arguments *arguments, VmOptions *options) {
    const TextVector given = arguments_values(arguments, "file");
    VmFile *files = ARENA_ARRAY(arguments->arena, VmFile, given.count);
    options->files = files;
    options->file_count = given.count;
    for (uint32_t i = 0; i < given.count; i++) {
        const Text word = given.items[i];
        files[i].name = text_slice(word, 0, text_find(word, "="));
        Error error;
        if (!file_read(arguments->arena, file_path_of(word), &files[i].content, &error)) {
            print_error(&error);
            return false;
        }
    }
    return true;
}

bool guest_options(const Arguments *arguments, VmOptions *options) {
    Text *words = ARENA_ARRAY(arguments->arena, Text, arguments->guest_count + 1);
    /* Not FILE, or a run would depend on where its module lies. */
    words[0] = TEXT("main");
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        words[i + 1] = text_of(arguments->guest[i]);
    *options = (VmOptions){.limits = vm_exec_limits,
                           .arguments = words,
                           .argument_count = arguments->guest_count + 1,
                           .read = read_input,
                           .write = write_output};
    if (!guest_limits(arguments, &options->limits))
        return false;
    return read_files(arguments, options);
}

static bool same_place(const RunPlace *left, const RunPlace *right) {
    return left->statement == right->statement &&
           text_equal(left->function.symbol, right->function.symbol);
}

void guest_print_stack(const RunPlace *stack, uint32_t depth) {
    SCOPED(arena_release) Arena arena = {0};
    for (uint32_t i = 0; i < depth;) {
        const RunPlace *place = &stack[i];
        const Text name = name_display(&arena, place->function.symbol);
        if (place->source_line)
            print_message("  in %.*s at %.*s:%u", TEXT_FORMAT(name),
                          TEXT_FORMAT(place->source_file), place->source_line);
        else
            print_message("  in %.*s", TEXT_FORMAT(name));
        uint32_t repeats = 0;
        for (i++; i < depth && same_place(place, &stack[i]); i++)
            repeats++;
        if (repeats)
            print_message("  (the same %u times more)", repeats);
    }
    if (depth == VM_STACK_SHOWN)
        print_message("  ...");
}

int guest_finish(const Arguments *arguments, Vm *vm) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        Error error;
        error_system(&error, "standard output", "write");
        return print_error(&error);
    }
    VmResult result;
    vm_result(vm, arguments->arena, &result);
    if (outcome_is_normal_end(result.outcome))
        return result.exit_status & 0xff;
    print_message("%s: %.*s", outcome_names[result.outcome], TEXT_FORMAT(result.message));
    guest_print_stack(result.stack, result.stack_depth);
    return EXIT_GUEST_STOPPED;
}
