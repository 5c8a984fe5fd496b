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

static bool add_file(Arena *arena, Text name, const char *path, VmFileList *files, Error *error) {
    VmFile file = {.name = name};
    if (!file_read(arena, path, &file.content, error))
        return false;
    VECTOR_PUSH(arena, files, file);
    return true;
}

static bool add_folder(Arena *arena, Text name, const char *path, VmFileList *files, Error *error) {
    TextVector below = {0};
    if (!folder_list(arena, path, &below, error))
        return false;
    /* Each folder is named too, since a program may only write into it. */
    Interner folders = {0};
    interner_add(arena, &folders, path_normalize(arena, name));
    for (uint32_t i = 0; i < below.count; i++) {
        const Text inner = path_normalize(arena, path_join(arena, name, below.items[i]));
        if (!add_file(arena, inner, path_join(arena, text_of(path), below.items[i]).bytes, files,
                      error))
            return false;
        interner_add(arena, &folders, path_folder(inner));
    }
    for (uint32_t i = 0; i < folders.texts.count; i++)
        VECTOR_PUSH(
            arena, files,
            (VmFile){arena_format(arena, "%.*s/", TEXT_FORMAT(folders.texts.items[i])), TEXT("")});
    return true;
}

static bool read_files(const Arguments *arguments, VmOptions *options) {
    const TextVector given = arguments_values(arguments, "file");
    VmFileList files = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        const Text word = given.items[i], name = text_slice(word, 0, text_find(word, "="));
        const char *path = file_path_of(word);
        Error error;
        if (!(folder_exists(path) ? add_folder : add_file)(arguments->arena, name, path, &files,
                                                           &error)) {
            print_error(&error);
            return false;
        }
    }
    options->files = files.items;
    options->file_count = files.count;
    return true;
}

static bool read_variables(const Arguments *arguments, VmOptions *options) {
    const TextVector given = arguments_values(arguments, "env");
    Interner names = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        const size_t length = text_find(given.items[i], "=");
        const bool is_sound = length != 0 && length != TEXT_NOT_FOUND;
        if (!is_sound ||
            interner_add(arguments->arena, &names, text_slice(given.items[i], 0, length)) != i) {
            usage_error(arguments, "--env takes NAME=VALUE, and each name once");
            return false;
        }
    }
    options->variables = given.items;
    options->variable_count = given.count;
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
    return read_variables(arguments, options) && read_files(arguments, options);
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
