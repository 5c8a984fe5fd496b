/* test_programs.c: reads CTest's files, and looks into the modules of the programs that they name.
 */
#include "engine/project/capture/test_programs.h"

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/project/capture/words.h"
#include "engine/project/tests/frameworks/framework.h"

/* `add_test([=[a name]=] "/build/program" "argument")`, less its start. */
static TestProgram read_added_test(Text rest) {
    if (text_starts_with(rest, "[="))
        rest = text_from(rest, text_find(rest, "=]"));
    rest = text_from(rest, text_find(rest, " \""));
    Text path = {0};
    if (text_skip(&rest, " \""))
        text_split(&rest, '"', &path);
    return (TestProgram){.name = path_base_name(path), .gets_arguments = text_contains(rest, "\"")};
}

/* Discovery includes a file that is named after the target: "unit[1]_include.cmake". */
static TestProgram read_discovery(Text rest) {
    Text name = path_base_name(rest);
    if (!text_contains(name, "_include"))
        return (TestProgram){0};
    name = text_slice(name, 0, text_find(name, "_include"));
    return (TestProgram){.name = text_slice(name, 0, text_find(name, "["))};
}

TestProgramList cmake_list_test_programs(Arena *arena, Text build_folder) {
    TestProgramList programs = {0};
    TextVector folders = {0};
    words_add(arena, &folders, build_folder);
    for (uint32_t i = 0; i < folders.count; i++) {
        const Text folder = folders.items[i];
        Text rest;
        Error ignored;
        if (!file_read(arena, path_join(arena, folder, TEXT("CTestTestfile.cmake")).bytes, &rest,
                       &ignored))
            continue;
        for (Text line; text_split(&rest, '\n', &line);) {
            TestProgram program = {0};
            Text below;
            line = text_trim(line);
            if (text_skip(&line, "add_test("))
                program = read_added_test(line);
            else if (text_skip(&line, "include("))
                program = read_discovery(line);
            else if (text_skip(&line, "subdirs(\"") && text_split(&line, '"', &below))
                words_include(arena, &folders,
                              path_normalize(arena, path_join(arena, folder, below)));
            if (program.name.length)
                VECTOR_PUSH(arena, &programs, program);
        }
    }
    return programs;
}

/* How GoogleTest, Catch2 and Google Benchmark are told of a test. doctest's tests may stand in a
 * library's own sources. */
static bool registers_tests(Text code) {
    return file_mentions_name(code, "7testing8internal23MakeAndRegisterTestInfo") ||
           file_mentions_name(code, "5Catch7AutoRegC") ||
           file_mentions_name(code, "9benchmark8internal25RegisterBenchmarkInternal");
}

/* A program that is made of one source tests nothing but itself. */
static bool is_test_source(const ManifestFile *file, const ManifestExecutable *executable,
                           bool is_only_test, Text folder) {
    SCOPED(arena_release) Arena arena = {0};
    Text code;
    Error ignored;
    if (!text_ends_with(file->path, ".ll") ||
        !file_read(&arena, path_join(&arena, folder, file->path).bytes, &code, &ignored))
        return false;
    if (registers_tests(code))
        return true;
    const bool has_library = executable->modules.count > 1 || file->sources.count > 1;
    return is_only_test && has_library && text_contains(code, " @main(");
}

void manifest_mark_tests(Manifest *manifest, Text folder, const TestProgramList *programs) {
    SCOPED(arena_release) Arena arena = {0};
    Interner started = {0}, tools = {0};
    for (uint32_t i = 0; i < programs->count; i++) {
        interner_add(&arena, &started, programs->items[i].name);
        if (programs->items[i].gets_arguments)
            interner_add(&arena, &tools, programs->items[i].name);
    }
    HandleMap owners = {0}; /* from a hash of a module's name to its test program */
    for (uint32_t i = 0; i < manifest->executables.count; i++) {
        ManifestExecutable *executable = &manifest->executables.items[i];
        executable->is_test = interner_find(&started, executable->name) != TABLE_NONE;
        for (uint32_t j = 0; executable->is_test && j < executable->own_count; j++)
            handle_map_set(&arena, &owners, hash_of(executable->modules.items[j], 0), i);
    }
    for (uint32_t i = 0; i < manifest->files.count; i++) {
        ManifestFile *file = &manifest->files.items[i];
        const uint32_t owner = handle_map_get(&owners, hash_of(file->module, 0));
        if (owner == TABLE_NONE)
            continue;
        const ManifestExecutable *executable = &manifest->executables.items[owner];
        const bool is_only_test = interner_find(&tools, executable->name) == TABLE_NONE;
        file->is_test_source = is_test_source(file, executable, is_only_test, folder);
    }
}
