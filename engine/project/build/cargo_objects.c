/* cargo_objects.c: replaces the object that rustc made of a crate by the counted one. This runs in
 * processes that rustc and the script around it start. */
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/build/cargo.h"
#include "engine/project/build/cargo_tools.h"
#include "engine/rewrite/count.h"

typedef struct {
    Arena *arena;
    const char *stem, *clang, *runtime, *linker;
} Counting;

static bool counting_start(Arena *arena, Counting *counting, Error *error) {
    *counting = (Counting){.arena = arena,
                           .stem = getenv(STEM_VARIABLE),
                           .clang = getenv(CLANG_VARIABLE),
                           .runtime = getenv(RUNTIME_VARIABLE),
                           .linker = getenv(LINKER_VARIABLE)};
    if (!counting->stem || !counting->clang || !counting->runtime || !counting->linker)
        return error_set(error, "this program serves only the builds of `irlens test`");
    return true;
}

static bool run_tool(Arena *arena, const ProcessRequest *request, Text *output, Error *error) {
    ProcessResult result;
    if (!process_run(arena, request, &result, error))
        return false;
    if (result.status != 0)
        return error_set(error, "%s failed: %.*s", request->arguments[0],
                         TEXT_FORMAT(text_trim(result.messages)));
    *output = result.output;
    return true;
}

/* As clang's option. rustc always states one. */
static Text target_option(Arena *arena, Text code) {
    static const char key[] = "\ntarget triple = \"";
    const Text rest = text_from(text_from(code, text_find(code, key)), sizeof key - 1);
    return arena_format(arena, "--target=%.*s",
                        TEXT_FORMAT(text_slice(rest, 0, text_find(rest, "\""))));
}

static bool write_counted_object(const Counting *counting, Text object, Error *error) {
    Arena *arena = counting->arena;
    Source source;
    if (!source_read(arena, arena_format(arena, "%s.ll", counting->stem).bytes, &source, error))
        return false;
    const LlvmModule *module = llvm_parse(arena, &source, error);
    if (!module)
        return false;
    SCOPED(buffer_release) Buffer counted = {0};
    SCOPED(buffer_release) Buffer plan = {0};
    if (!count_module(module, &counted, &plan, error))
        return false;
    const char *target = target_option(arena, source.text).bytes;
    const char *const arguments[] = {counting->clang,
                                     target,
                                     "-O2",
                                     "-Xclang",
                                     "-disable-llvm-passes",
                                     "-fPIC",
                                     "-ffunction-sections",
                                     "-fdata-sections",
                                     "-w",
                                     "-c",
                                     "-xir",
                                     "-",
                                     "-o",
                                     object.bytes,
                                     NULL};
    const ProcessRequest request = {.arguments = arguments, .input = buffer_text(&counted)};
    Text ignored;
    if (!run_tool(arena, &request, &ignored, error))
        return false;
    const Text path = arena_format(arena, "%s" PLAN_EXTENSION, counting->stem);
    return file_write(path.bytes, buffer_text(&plan), error);
}

/* The allocator's shim is a further object of the crate, with no "cgu.0" in its name. A static
 * library also holds the objects of other crates. */
static Text find_own_object(const Counting *counting, const TextVector *paths) {
    const Text crate = path_base_name(text_of(counting->stem));
    const Text start = arena_format(counting->arena, "%.*s.", TEXT_FORMAT(crate));
    for (uint32_t i = 0; i < paths->count; i++) {
        const Text name = path_base_name(paths->items[i]);
        if (text_starts_with(name, start.bytes) && text_ends_with(name, "cgu.0.rcgu.o"))
            return paths->items[i];
    }
    return (Text){0};
}

static bool count_and_link(const Counting *counting, const TextVector *arguments, Error *error) {
    Arena *arena = counting->arena;
    /* rustc moves the arguments to a file when they are too long. */
    TextVector words = *arguments;
    if (arguments->count == 1) {
        words = (TextVector){0};
        if (!words_expand(arena, TEXT(""), arguments, &words, error))
            return false;
    }
    const Text object = find_own_object(counting, &words);
    if (!object.bytes)
        return error_in_file(error, counting->stem,
                             "rustc gave the linker no object of this crate");
    if (!write_counted_object(counting, object, error))
        return false;
    TextVector command = {0};
    WORDS_ADD(arena, &command, counting->linker, counting->runtime);
    words_add_all(arena, &command, arguments);
    execvp(counting->linker, (char *const *)words_strings(arena, &command));
    return error_system(error, counting->linker, "start");
}

/* Does nothing if the crate has no such archive. */
static bool count_archive(const Counting *counting, const char *extension, Error *error) {
    Arena *arena = counting->arena;
    const Text stem = text_of(counting->stem);
    const Text folder = path_folder(stem);
    const Text archive = arena_format(arena, "%.*s/lib%.*s.%s", TEXT_FORMAT(folder),
                                      TEXT_FORMAT(path_base_name(stem)), extension);
    if (!file_exists(archive.bytes))
        return true;
    const ProcessRequest list = {.arguments =
                                     (const char *const[]){"ar", "t", archive.bytes, NULL}};
    Text lines;
    if (!run_tool(arena, &list, &lines, error))
        return false;
    TextVector members = {0};
    for (Text line; text_split(&lines, '\n', &line);)
        words_add(arena, &members, line);
    const Text member = find_own_object(counting, &members);
    if (!member.bytes)
        return error_in_file(error, archive.bytes, "rustc put no object of this crate here");
    const Text object = path_join(arena, folder, member);
    if (!write_counted_object(counting, object, error))
        return false;
    const ProcessRequest replace = {
        .arguments = (const char *const[]){"ar", "rsD", archive.bytes, object.bytes, NULL}};
    if (!run_tool(arena, &replace, &lines, error))
        return false;
    if (unlink(object.bytes) != 0)
        return error_system(error, object.bytes, "remove");
    return true;
}

bool cargo_is_link(const char *link) {
    return word_matches(path_base_name(text_of(link)), CARGO_LINKER_NAME " " CARGO_ARCHIVER_NAME);
}

bool cargo_run_link(const char *link, char *const *words, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    Counting counting;
    if (!counting_start(&arena, &counting, error))
        return false;
    if (text_ends_with(text_of(link), CARGO_LINKER_NAME)) {
        TextVector arguments = {0};
        words_add_strings(&arena, &arguments, (const char *const *)words);
        return count_and_link(&counting, &arguments, error);
    }
    if (!count_archive(&counting, "rlib", error))
        return false;
    return count_archive(&counting, "a", error);
}
