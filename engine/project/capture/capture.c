/* capture.c: picks the kind of project, and moves a finished capture into its folder. */
#include "engine/project/capture/staging.h"

#include <errno.h>
#include <unistd.h>

#include "engine/base/files.h"

enum { EXCERPT_LINES = 12 };

Text capture_target_cpu(Arena *arena, Text module) {
    static const char key[] = "\"target-cpu\"=\"";
    const size_t at = text_find(module, key);
    if (at == TEXT_NOT_FOUND)
        return TEXT("");
    const Text rest = text_from(module, at + sizeof key - 1);
    return arena_copy_text(arena, text_slice(rest, 0, text_find(rest, "\"")));
}

Text capture_excerpt(Arena *arena, Text messages) {
    const size_t first_error = text_find(messages, "error");
    if (first_error != TEXT_NOT_FOUND)
        messages =
            text_from(messages, text_find_last(text_slice(messages, 0, first_error), '\n') + 1);
    Text rest = messages, line;
    for (int i = 0; i < EXCERPT_LINES; i++)
        text_split(&rest, '\n', &line);
    return arena_copy_text(arena,
                           text_trim(text_slice(messages, 0, messages.length - rest.length)));
}

static bool find_project(Staging *staging, Error *error) {
    static const char *const names[] = {"compile_commands.json", "build/compile_commands.json",
                                        "Cargo.toml"};
    Arena *arena = staging->arena;
    const char *given = staging->options->project;
    Text path = text_of(given);
    for (size_t i = 0; folder_exists(given); i++) {
        if (i == COUNT_OF(names))
            return error_at(error, (Location){.file = given},
                            "found neither compile_commands.json nor Cargo.toml here");
        path = path_join(arena, text_of(given), text_of(names[i]));
        if (!path.bytes)
            return error_memory(error);
        if (file_exists(path.bytes))
            break;
    }
    if (text_is(path_base_name(path), "CMakeLists.txt"))
        return error_at(error, (Location){.file = given},
                        "give the compile_commands.json that `cmake -B build "
                        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON` writes");
    staging->project = path_resolve(arena, path.bytes);
    return staging->project.bytes || error_system(error, given, "read");
}

/* Removes the file, and the folders between it and out that this leaves empty. */
static bool remove_file(Arena *arena, Text out, Text relative, Error *error) {
    const Text path = path_join(arena, out, relative);
    if (!path.bytes)
        return error_memory(error);
    if (unlink(path.bytes) != 0 && errno != ENOENT)
        return error_system(error, path.bytes, "remove");
    for (Text rest = relative; text_contains(rest, "/");) {
        rest = path_folder(rest);
        const Text folder = path_join(arena, out, rest);
        if (!folder.bytes || rmdir(folder.bytes) != 0)
            break;
    }
    return true;
}

/* Only what the old manifest lists, so that recorded inputs and the user's own files stay. */
static bool remove_old_files(Arena *arena, Text out, const char *manifest_path, Error *error) {
    Manifest old = {0};
    if (file_exists(manifest_path) && !manifest_read(arena, manifest_path, &old, error))
        return false;
    for (uint32_t i = 0; i < old.files.count; i++)
        if (!remove_file(arena, out, old.files.items[i].path, error))
            return false;
    return true;
}

static bool copy_file(Text from_folder, Text to_folder, Text name, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const Text from = path_join(&arena, from_folder, name), to = path_join(&arena, to_folder, name);
    Text content;
    const bool copied = arena.failed ? error_memory(error)
                                     : file_read(&arena, from.bytes, &content, error) &&
                                           file_write(to.bytes, content, error);
    arena_release(&arena);
    return copied;
}

/* The manifest goes first, so that the next capture can clear away an interrupted one. */
static bool publish(Staging *staging, Error *error) {
    Arena *arena = staging->arena;
    Manifest *manifest = &staging->result->manifest;
    const Text out = text_of(staging->options->out);
    const Text path = path_join(arena, out, TEXT(MANIFEST_NAME));
    SCOPED(buffer_release) Buffer buffer = {0};
    manifest_write(manifest, &buffer);
    const Text document = buffer_finish(&buffer, arena);
    if (!document.bytes || arena->failed)
        return error_memory(error);
    if (!remove_old_files(arena, out, path.bytes, error) ||
        !file_write(path.bytes, document, error))
        return false;
    for (uint32_t i = 0; i < manifest->files.count; i++)
        if (!copy_file(staging->folder, out, manifest->files.items[i].path, error))
            return false;
    return true;
}

bool capture_project(Arena *arena, const CaptureOptions *options, CaptureResult *result,
                     Error *error) {
    *result = (CaptureResult){0};
    Staging staging = {.arena = arena, .options = options, .result = result};
    if (!find_project(&staging, error) || !folder_create(options->out, error))
        return false;
    const char *temporary = folder_create_temporary(arena, error);
    if (!temporary)
        return false;
    staging.folder = path_resolve(arena, temporary);
    const bool is_cargo = text_ends_with(staging.project, ".toml");
    const bool captured = (staging.folder.bytes || error_memory(error)) &&
                          (is_cargo ? capture_cargo : capture_compile_database)(&staging, error) &&
                          publish(&staging, error);
    Error ignored;
    return folder_remove(temporary, captured ? error : &ignored) && captured;
}
