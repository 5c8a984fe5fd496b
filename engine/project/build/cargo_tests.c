/* cargo_tests.c: learns how `cargo test` starts each program, by giving cargo a runner that only
 * writes down its folder and environment. So whatever cargo, its configuration or a build script
 * sets is there. The same call lists the doc tests. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/json_writer.h"
#include "engine/project/build/cargo_command.h"
#include "engine/project/capture/staging.h"

#define START_EXTENSION ".start"

/* It writes the folder and then the variables, each with a zero byte after it. A program with no
 * dependency file is not cargo's but rustdoc's, which asks it for its doc tests. */
static const char runner[] =
    "[ -e \"$1.d\" ] || exec \"$@\"\n"
    "{ printf '%s\\0' \"$(pwd -P)\" && cat \"/proc/$$/environ\"; } >\"$1" START_EXTENSION "\"\n";

static Text start_path(Arena *arena, const CargoProgram *program) {
    return arena_format(arena, "%s" START_EXTENSION, program->program.bytes);
}

/* A runner for the host's own name takes the place of the user's. The other serves --target. */
static void add_runner(Arena *arena, const Crates *crates, Text script, TextVector *words) {
    Text host = text_from(crates->version, text_find(crates->version, "\nhost: "));
    text_skip(&host, "\nhost: ");
    const Text targets[] = {text_slice(host, 0, text_find(host, "\n")), TEXT("cfg(all())")};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        SCOPED(buffer_release) Buffer setting = {0};
        buffer_format(&setting, "--config=target.'%.*s'.runner=[", TEXT_FORMAT(targets[i]));
        json_put_text(&(JsonWriter){.out = &setting}, NULL, script);
        buffer_add_byte(&setting, ']');
        words_add(arena, words, buffer_finish(&setting, arena));
    }
}

/* Rather than inherited, or set by us for the build. */
static bool is_set_by_cargo(const CargoCommand *command, Text setting) {
    const size_t equals = text_find(setting, "=");
    if (equals == TEXT_NOT_FOUND || words_contain(&command->environment, setting))
        return false;
    const char *inherited =
        getenv(arena_copy_text(command->arena, text_slice(setting, 0, equals)).bytes);
    return !inherited || !text_is(text_from(setting, equals + 1), inherited);
}

static bool read_start(const CargoCommand *command, CargoProgram *program, Error *error) {
    Arena *arena = command->arena;
    Text rest;
    if (!file_read(arena, start_path(arena, program).bytes, &rest, error))
        return false;
    text_split(&rest, '\0', &program->folder);
    for (Text setting; text_split(&rest, '\0', &setting);)
        if (is_set_by_cargo(command, setting))
            words_add(arena, &program->environment, setting);
    return true;
}

static void take_doc_tests(const CargoCommand *command, const ProcessResult *listed, Build *build) {
    Arena *arena = command->arena;
    CargoDocTests *tests = &build->cargo_doc_tests;
    Text lines = listed->output;
    for (Text line; text_split(&lines, '\n', &line);)
        if (text_ends_with(line, "): test"))
            words_add(arena, &tests->names,
                      arena_copy_text(arena, text_slice(line, 0, line.length - strlen(": test"))));
    tests->is_list_broken = listed->status != 0;
    tests->arguments = cargo_command_words(command, "test");
    /* Told to be quiet, cargo would have the verdicts printed as dots. */
    WORDS_ADD(arena, &tests->arguments, "--doc", "--no-fail-fast", "--", "--format=pretty");
    tests->environment = command->environment;
}

/* Benchmarks are asked for by name, since some may not build. */
static bool start_benchmarks(CargoCommand *command, const TextVector *base, const Build *build,
                             Error *error) {
    Arena *arena = command->arena;
    TextVector words = {0};
    words_add_all(arena, &words, base);
    for (uint32_t i = 0; i < build->cargo_programs.count; i++) {
        const CargoProgram *program = &build->cargo_programs.items[i];
        if (program->is_benchmark && !file_exists(start_path(arena, program).bytes))
            words_include(arena, &words, arena_format(arena, "--bench=%s", program->target.bytes));
    }
    ProcessResult ignored;
    return words.count == base->count || cargo_command_run(command, &words, &ignored, error);
}

bool cargo_describe_tests(CargoCommand *command, Crates *crates, Build *build, Error *error) {
    Arena *arena = command->arena;
    for (uint32_t i = 0; i < build->cargo_programs.count; i++) {
        const Text path = start_path(arena, &build->cargo_programs.items[i]);
        if (unlink(path.bytes) != 0 && errno != ENOENT)
            return error_system(error, path.bytes, "remove");
    }
    Text script;
    if (!crates_write_script(crates, command->tools, text_of(runner), &script, error))
        return false;
    TextVector base = cargo_command_words(command, "test");
    WORDS_ADD(arena, &base, "--no-fail-fast");
    add_runner(arena, crates, script, &base);
    TextVector words = {0};
    words_add_all(arena, &words, &base);
    WORDS_ADD(arena, &words, "--", "--list");
    ProcessResult listed;
    if (!cargo_command_run(command, &words, &listed, error))
        return false;
    take_doc_tests(command, &listed, build);
    if (!start_benchmarks(command, &base, build, error))
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < build->cargo_programs.count; i++) {
        CargoProgram program = build->cargo_programs.items[i];
        if (!file_exists(start_path(arena, &program).bytes)) {
            if (program.is_benchmark)
                continue;
            return error_set(
                error, "cargo did not start the tests of %s: %.*s", program.module.bytes,
                TEXT_FORMAT(capture_excerpt(arena, listed.messages, &crates->definitions)));
        }
        if (!read_start(command, &program, error))
            return false;
        build->cargo_programs.items[kept++] = program;
    }
    build->cargo_programs.count = kept;
    return true;
}
