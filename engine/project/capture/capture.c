/* capture.c: picks the kind of project, and moves a finished capture into its folder. */
#include "engine/project/capture/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "engine/base/destination.h"
#include "engine/base/files.h"
#include "engine/project/capture/test_programs.h"

enum { EXCERPT_LINES = 12 };

Text capture_target_cpu(Arena *arena, Text module) {
    static const char key[] = "\"target-cpu\"=\"";
    const size_t at = text_find(module, key);
    if (at == TEXT_NOT_FOUND)
        return TEXT("");
    const Text rest = text_from(module, at + sizeof key - 1);
    return arena_copy_text(arena, text_slice(rest, 0, text_find(rest, "\"")));
}

Text capture_excerpt(Arena *arena, Text messages, const DefinitionList *definitions) {
    const size_t first_error = text_find(messages, "error");
    if (first_error != TEXT_NOT_FOUND)
        messages =
            text_from(messages, text_find_last(text_slice(messages, 0, first_error), '\n') + 1);
    Text rest = messages;
    Text line;
    for (int i = 0; i < EXCERPT_LINES; i++)
        text_split(&rest, '\n', &line);
    const Text excerpt = text_trim(text_slice(messages, 0, messages.length - rest.length));
    return definitions_hide_in_message(arena, excerpt, definitions);
}

/* The project's file in a folder; bytes is NULL if there is none. */
static Text find_project_in(Arena *arena, Text folder) {
    static const char *const names[] = {"compile_commands.json", "build/compile_commands.json",
                                        "Cargo.toml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Text path = path_join(arena, folder, text_of(names[i]));
        if (file_exists(path.bytes))
            return path;
    }
    return (Text){0};
}

static bool find_project(Staging *staging, Error *error) {
    const char *given = staging->options->project;
    Text path = text_of(given);
    if (folder_exists(given))
        path = find_project_in(staging->arena, path);
    if (!path.bytes)
        return error_in_file(error, given,
                             "found neither compile_commands.json nor Cargo.toml here");
    if (text_is(path_base_name(path), "CMakeLists.txt"))
        return error_in_file(error, given,
                             "give the compile_commands.json that `cmake -B build "
                             "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON` writes");
    staging->project = path_resolve(staging->arena, path.bytes);
    if (!staging->project.bytes)
        return error_system(error, given, "read");
    return true;
}

static void claim_capture(Destination *out, const Manifest *old) {
    destination_claim(out, TEXT(MANIFEST_NAME));
    for (uint32_t i = 0; i < old->files.count; i++)
        destination_claim(out, old->files.items[i].path);
}

/* Only what the old manifest lists is replaced, so recorded inputs and the user's own files stay.
 */
static bool open_destination(const Staging *staging, Destination *out, Error *error) {
    const CaptureOptions *options = staging->options;
    Text project = staging->project;
    const Overwriting overwriting = {.force = options->force,
                                     .inputs = {.items = &project, .count = 1}};
    destination_start(out, &overwriting, options->out);
    const Text path = path_join(staging->arena, text_of(options->out), TEXT(MANIFEST_NAME));
    Manifest old;
    if (file_is_regular(path.bytes)) {
        if (manifest_read(staging->arena, path.bytes, &old, error))
            claim_capture(out, &old);
        else if (!options->force)
            return false;
    }
    if (!destination_check(out, TEXT(MANIFEST_NAME), error))
        return false;
    return destination_open(out, error);
}

static bool copy_file(Text from_folder, Destination *out, Text name, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    const Text from = path_join(&arena, from_folder, name);
    Text content;
    if (!file_read(&arena, from.bytes, &content, error))
        return false;
    return destination_add(out, name, content, error);
}

static bool publish(Staging *staging, Destination *out, Error *error) {
    Manifest *manifest = &staging->result->manifest;
    SCOPED(buffer_release) Buffer document = {0};
    manifest_write(manifest, &document);
    if (!destination_add(out, TEXT(MANIFEST_NAME), buffer_text(&document), error))
        return false;
    for (uint32_t i = 0; i < manifest->files.count; i++)
        if (!copy_file(staging->folder, out, manifest->files.items[i].path, error))
            return false;
    return destination_finish(out, MANIFEST_NAME, error);
}

static bool compile_project(Staging *staging, Error *error) {
    if (text_ends_with(staging->project, ".toml"))
        return capture_cargo(staging, error);
    if (!capture_compile_database(staging, error))
        return false;
    const TestProgramList programs =
        cmake_list_test_programs(staging->arena, path_folder(staging->project));
    manifest_mark_tests(&staging->result->manifest, staging->folder, &programs);
    return true;
}

static bool capture_into_folder(Arena *arena, const CaptureOptions *options, CaptureResult *result,
                                Error *error) {
    *result = (CaptureResult){0};
    Staging staging = {.arena = arena, .options = options, .result = result};
    if (!find_project(&staging, error))
        return false;
    SCOPED(destination_release) Destination out = {0};
    if (!open_destination(&staging, &out, error))
        return false;
    SCOPED(folder_discard) const char *temporary = folder_create_temporary(arena, error);
    if (!temporary)
        return false;
    staging.folder = path_resolve(arena, temporary);
    if (!staging.folder.bytes)
        return error_system(error, temporary, "read");
    if (!compile_project(&staging, error))
        return false;
    if (!publish(&staging, &out, error))
        return false;
    /* After a success, a folder that cannot be removed is worth a message. */
    if (!folder_remove(temporary, error))
        return false;
    temporary = NULL;
    return true;
}

/* The mark comes first, so that it also outlasts a capture that is killed. */
bool capture_project(Arena *arena, const CaptureOptions *options, CaptureResult *result,
                     Error *error) {
    const Text out = text_of(options->out);
    const char *mark = path_join(arena, out, TEXT(UNFINISHED_CAPTURE_NAME)).bytes;
    const bool replaces = file_exists(path_join(arena, out, TEXT(MANIFEST_NAME)).bytes);
    if (replaces && !file_exists(mark)) {
        SCOPED(host_descriptor_close)
        const int file = open(mark, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0)
            return error_system(error, mark, "write");
    }
    if (!capture_into_folder(arena, options, result, error))
        return false;
    if (unlink(mark) != 0 && errno != ENOENT)
        return error_system(error, mark, "remove");
    return true;
}
