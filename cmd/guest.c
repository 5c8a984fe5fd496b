/* guest.c: joins an interpreted program to this process's options, streams and exit status. */
#include "cmd/guest.h"

#include <stdio.h>
#include <unistd.h>

#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/listing/names.h"

bool guest_limits(const Arguments *arguments, VmLimits *limits) {
    return arguments_number(arguments, "max-steps", &limits->steps) &&
           arguments_bytes(arguments, "max-memory", &limits->memory) &&
           arguments_number(arguments, "max-depth", &limits->call_depth) &&
           arguments_bytes(arguments, "max-output", &limits->output);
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
    return !bytes.length || fwrite(bytes.bytes, 1, bytes.length,
                                   stream == VM_STDERR ? stderr : stdout) == bytes.length;
}

static bool read_files(const Arguments *arguments, VmOptions *options) {
    VmFile *files = ARENA_ARRAY(arguments->arena, VmFile, arguments->option_count);
    const char *given;
    Error error;
    options->files = files;
    for (uint32_t position = 0; files && (given = arguments_next(arguments, "file", &position));) {
        const char *equals = strchr(given, '=');
        VmFile *file = &files[options->file_count++];
        file->name = equals ? (Text){given, equals - given} : text_of(given);
        if (!file_read(arguments->arena, equals ? equals + 1 : given, &file->content, &error))
            return !print_error(&error);
    }
    return files || !print_out_of_memory();
}

bool guest_options(const Arguments *arguments, VmOptions *options) {
    Text *words = ARENA_ARRAY(arguments->arena, Text, arguments->guest_count + 1);
    if (!words)
        return !print_out_of_memory();
    /* Not FILE, or a run would depend on where its module lies. */
    words[0] = TEXT("main");
    for (uint32_t i = 0; i < arguments->guest_count; i++)
        words[i + 1] = text_of(arguments->guest[i]);
    *options = (VmOptions){vm_exec_limits, words, arguments->guest_count + 1, .read = read_input,
                           .write = write_output};
    return guest_limits(arguments, &options->limits) && read_files(arguments, options);
}

static bool same_place(const RunPlace *left, const RunPlace *right) {
    return left->statement == right->statement &&
           text_equal(left->function.symbol, right->function.symbol);
}

void guest_print_stack(const RunPlace *stack, uint32_t depth) {
    SCOPED(arena_release) Arena arena = {0};
    for (uint32_t i = 0, next; i < depth; i = next) {
        const Text name = name_display(&arena, stack[i].function.symbol);
        if (stack[i].source_line)
            print_message("  in %.*s at %.*s:%u", TEXT_FORMAT(name),
                          TEXT_FORMAT(stack[i].source_file), stack[i].source_line);
        else
            print_message("  in %.*s", TEXT_FORMAT(name));
        for (next = i + 1; next < depth && same_place(&stack[i], &stack[next]);)
            next++;
        if (next > i + 1)
            print_message("  (the same %u times more)", next - i - 1);
    }
    if (depth == VM_STACK_SHOWN)
        print_message("  ...");
    arena_release(&arena);
}

int guest_finish(const Arguments *arguments, Vm *vm) {
    VmResult result;
    Error error;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        error_system(&error, "standard output", "write");
        return print_error(&error);
    }
    if (!vm_result(vm, arguments->arena, &result, &error))
        return print_error(&error);
    if (result.outcome <= OUTCOME_EXITED)
        return result.exit_status & 0xff;
    print_message("%s: %.*s", outcome_names[result.outcome], TEXT_FORMAT(result.message));
    guest_print_stack(result.stack, result.stack_depth);
    return EXIT_GUEST_STOPPED;
}
