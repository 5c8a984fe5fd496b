/* cargo.c: builds a cargo workspace for its tests, and gathers the counted crates. */
#include "engine/project/build/cargo.h"

#include "engine/base/files.h"
#include "engine/project/build/cargo_command.h"
#include "engine/project/build/cargo_tools.h"
#include "engine/project/build/toolbox.h"

enum { SHOWN_ERRORS = 3 };

typedef struct {
    Arena *arena;
    const BuildOptions *options;
    Build *build;
    Crates crates;
    CargoCommand command;
    CrateList built;
} CargoBuild;

static bool run_cargo(CargoBuild *cargo, TextVector words, CrateList *list, ProcessResult *result,
                      Error *error) {
    WORDS_ADD(cargo->arena, &words, "--message-format=json");
    if (!cargo_command_run(&cargo->command, &words, result, error))
        return false;
    return crates_read_messages(&cargo->crates, result->output, list, error);
}

/* Before it, cargo names the crates that it compiles, such as thiserror. */
static size_t first_error(Text messages) {
    return text_starts_with(messages, "error") ? 0 : text_find(messages, "\nerror");
}

/* rustc's first errors, each once. If it gave none for a crate of ours, what cargo says. */
static Text describe_failure(CargoBuild *cargo, const ProcessResult *result) {
    Arena *arena = cargo->arena;
    TextVector errors = {0};
    for (uint32_t i = 0; i < cargo->built.count && errors.count < SHOWN_ERRORS; i++)
        if (cargo->built.items[i].error.length)
            words_include(arena, &errors, cargo->built.items[i].error);
    SCOPED(buffer_release) Buffer message = {0};
    for (uint32_t i = 0; i < errors.count; i++)
        buffer_add_text(&message, errors.items[i]);
    if (!errors.count)
        buffer_add_text(&message, text_from(result->messages, first_error(result->messages)));
    if (!message.length)
        buffer_format(&message, "cargo exits with %d", result->status);
    return definitions_hide_in_message(arena,
                                       arena_copy_text(arena, text_trim(buffer_text(&message))),
                                       &cargo->crates.definitions);
}

static bool build_tests(CargoBuild *cargo, Error *error) {
    TextVector words = cargo_command_words(&cargo->command, "test");
    WORDS_ADD(cargo->arena, &words, "--no-run");
    ProcessResult result;
    if (!run_cargo(cargo, words, &cargo->built, &result, error))
        return false;
    if (result.status != 0)
        cargo->build->failure = describe_failure(cargo, &result);
    return true;
}

/* --tests is built already. It turns on the features that the tests' dependencies ask for. */
static bool build_other_targets(CargoBuild *cargo, CrateList *list, Error *error) {
    TextVector words = cargo_command_words(&cargo->command, "build");
    WORDS_ADD(cargo->arena, &words, "--keep-going", "--tests", "--bins");
    if (crates_have_target(&cargo->crates, "lib"))
        WORDS_ADD(cargo->arena, &words, "--lib");
    if (crates_have_target(&cargo->crates, "bench"))
        WORDS_ADD(cargo->arena, &words, "--bench=*");
    ProcessResult result;
    if (!run_cargo(cargo, words, list, &result, error))
        return false;
    if (list->count)
        return true;
    /* Cargo refuses that if the chosen packages have no such target, or if a benchmark needs a
     * feature that is off. This it never refuses, but it also builds each library as a benchmark.
     */
    words = cargo_command_words(&cargo->command, "build");
    WORDS_ADD(cargo->arena, &words, "--keep-going", "--bins", "--benches");
    return run_cargo(cargo, words, list, &result, error);
}

/* What `cargo test` may leave out: benchmarks, and libraries and binaries that no test depends on.
 * The tests do not need any of it to build. */
static bool build_the_rest(CargoBuild *cargo, Error *error) {
    if (cargo->command.chooses_targets)
        return true;
    CrateList list = {0};
    if (!build_other_targets(cargo, &list, error))
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    Interner failed = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        const Crate *crate = &list.items[i];
        if (!crate->error.length) {
            if (!crate->is_for_tests || strcmp(crate->kind, "bench") == 0)
                VECTOR_PUSH(cargo->arena, &cargo->built, *crate);
        } else if (interner_find(&failed, crate->module) == TABLE_NONE) {
            interner_add(&scratch, &failed, crate->module);
            const Text first_line = text_slice(crate->error, 0, text_find(crate->error, "\n"));
            words_add(cargo->arena, &cargo->build->notes,
                      arena_format(cargo->arena, "%s does not build, and is left out: %.*s",
                                   crate->module.bytes, TEXT_FORMAT(first_line)));
        }
    }
    return true;
}

static CargoHarness harness_of(Text code) {
    if (text_contains(code, "4test16test_main_static"))
        return HARNESS_LIBTEST;
    if (text_contains(code, "9criterion") && text_contains(code, "Criterion"))
        return HARNESS_CRITERION;
    return HARNESS_OTHER;
}

static void add_program(CargoBuild *cargo, const Crate *crate, Text code) {
    const CargoProgram program = {.module = crate->module,
                                  .target = crate->target,
                                  .program =
                                      json_member_text(cargo->arena, crate->message, "executable"),
                                  .harness = harness_of(code),
                                  .is_benchmark = strcmp(crate->kind, "bench") == 0};
    VECTOR_PUSH(cargo->arena, &cargo->build->cargo_programs, program);
}

static bool take_crate(CargoBuild *cargo, Crate crate, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Arena *arena = cargo->arena;
    const Text stem = crate.stem;
    if (!stem.bytes) {
        if (crate.is_for_tests)
            return error_set(error, "rustc left no IR of %s", crate.module.bytes);
        return true; /* it runs only during the build */
    }
    /* Tests always unwind, so with `panic = "abort"` a library is built again for the binaries. */
    const bool aborts = file_exists(arena_format(&scratch, "%s" ABORT_EXTENSION, stem.bytes).bytes);
    if (aborts && crate_is_library(&crate))
        crate.module = arena_format(arena, "%s-abort", crate.module.bytes);
    if (crates_hold_module(&cargo->crates, crate.module))
        return true;
    Text code;
    if (!file_read(&scratch, arena_format(&scratch, "%s.ll", stem.bytes).bytes, &code, error))
        return false;
    const BuiltUnit unit = {.module = crate.module,
                            .stage = TEXT("ll"),
                            .plan = arena_format(arena, "%s" PLAN_EXTENSION, stem.bytes)};
    VECTOR_PUSH(arena, &cargo->build->units, unit);
    if (crate.is_for_tests)
        add_program(cargo, &crate, code);
    return crates_add_module(&cargo->crates, &crate, code, error);
}

static int compare_units(const void *left, const void *right) {
    return text_compare(((const BuiltUnit *)left)->module, ((const BuiltUnit *)right)->module);
}

static int compare_programs(const void *left, const void *right) {
    return text_compare(((const CargoProgram *)left)->module,
                        ((const CargoProgram *)right)->module);
}

/* Libraries go first, since their sources count among those of the programs. */
static bool take_crates(CargoBuild *cargo, Error *error) {
    for (int libraries = 1; libraries >= 0; libraries--) {
        for (uint32_t i = 0; i < cargo->built.count; i++) {
            const Crate *crate = &cargo->built.items[i];
            if (crate_is_library(crate) == libraries && !take_crate(cargo, *crate, error))
                return false;
        }
    }
    /* Cargo's order is that in which the crates happened to be finished. */
    VECTOR_SORT(&cargo->build->units, compare_units);
    VECTOR_SORT(&cargo->build->cargo_programs, compare_programs);
    return true;
}

static bool write_output(CargoBuild *cargo, const Workspace *workspace, Error *error) {
    const Text output = path_join(cargo->arena, workspace->folder, TEXT("output"));
    cargo->build->output = output;
    if (cargo->options->keeps_output)
        return take_crates(cargo, error);
    if (!folder_remove(output.bytes, error))
        return false;
    cargo->crates.output = output;
    if (!take_crates(cargo, error))
        return false;
    SCOPED(buffer_release) Buffer document = {0};
    manifest_write(cargo->crates.manifest, &document);
    const Text path = path_join(cargo->arena, output, TEXT(MANIFEST_NAME));
    return file_write(path.bytes, buffer_text(&document), error);
}

bool cargo_build(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                 Build *build, Error *error) {
    *build = (Build){.kind = BUILD_CARGO};
    if (!process_find(arena, "cargo"))
        return error_set(
            error, "this project needs cargo, which is not in PATH; https://rustup.rs installs it");
    Manifest manifest = {0};
    workspace_add_roots(arena, workspace, &manifest);
    CargoBuild cargo = {.arena = arena,
                        .options = options,
                        .build = build,
                        .crates = {.arena = arena, .manifest = &manifest, .is_to_run = true}};
    const Text project = path_join(arena, workspace->source, TEXT("Cargo.toml"));
    if (!crates_open(&cargo.crates, project, &options->arguments, error))
        return false;
    build->failure = cargo.crates.refusal;
    if (build->failure.length)
        return true;
    if (!cargo_command_prepare(&cargo.crates, workspace, options, &cargo.command, error))
        return false;
    if (!build_tests(&cargo, error))
        return false;
    if (build->failure.length)
        return true;
    cargo.command.step = CARGO_THE_REST;
    if (!build_the_rest(&cargo, error))
        return false;
    cargo.command.step = CARGO_LISTS;
    if (!write_output(&cargo, workspace, error))
        return false;
    words_add_all(arena, &build->environment, &cargo.command.environment);
    words_add(arena, &build->environment,
              arena_format(arena, "CARGO_TARGET_DIR=%s", workspace->build.bytes));
    return cargo_describe_tests(&cargo.command, &cargo.crates, build, error);
}
