/* cargo.c: captures a cargo workspace, in two builds of its release profile. Libraries are built
 * without link-time optimization, which would postpone vectorization. Programs are built with all
 * of it, so that each is one module that holds its crates and the standard library. */
#include <stdlib.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/project/cache.h"
#include "engine/project/capture/cargo_choice.h"
#include "engine/project/capture/staging.h"

typedef struct {
    const char *name, *lto, *wrapper;
} CargoPass;

/* rustc leaves a small public function for its callers to compile, unless told not to. */
static const CargoPass libraries = {
    .name = "libraries",
    .lto = "false",
    .wrapper = RUSTC_SCRIPT_START RUSTC_SCRIPT_REMARKS
    "exec \"$@\" --cap-lints=allow -Zcross-crate-inline-threshold=never\n"};
static const CargoPass programs = {.name = "programs",
                                   .lto = "\"fat\"",
                                   .wrapper = RUSTC_SCRIPT_START "exec \"$@\" --cap-lints=allow\n"};

typedef struct {
    Staging *staging;
    Arena *arena;
    Crates crates;
    Text folder; /* the target folder of the build under way */
    const CargoPass *pass;
    CargoChoice choice;
} Cargo;

static bool concerns_pass(const CargoPass *pass, const Crate *crate) {
    if (pass == &libraries)
        return crate_is_library(crate);
    return crate->is_for_tests || word_matches(text_of(crate->kind), "bin example");
}

/* Only a module's first failure is kept. */
static void add_failure(Cargo *cargo, Text module, Text message) {
    Manifest *manifest = cargo->crates.manifest;
    for (uint32_t i = 0; i < manifest->failures.count; i++)
        if (text_equal(manifest->failures.items[i].module, module))
            return;
    const ManifestFailure failure = {
        .module = module,
        .message = capture_excerpt(cargo->arena, message, &cargo->crates.definitions)};
    VECTOR_PUSH(cargo->arena, &manifest->failures, failure);
}

static bool take_crate(Cargo *cargo, const Crate *crate, Error *error) {
    if (crate->error.length) {
        add_failure(cargo, crate->module, crate->error);
        return true;
    }
    if (!concerns_pass(cargo->pass, crate) || crates_hold_module(&cargo->crates, crate->module))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const Text stem = crate->stem;
    if (!stem.bytes) {
        add_failure(cargo, crate->module, TEXT("rustc left no IR"));
        return true;
    }
    Text code;
    if (!file_read(&scratch, arena_format(&scratch, "%s.ll", stem.bytes).bytes, &code, error))
        return false;
    cargo->staging->result->module_count++;
    if (cargo->pass == &programs) {
        /* After link-time optimization, a program is this one module. */
        ManifestExecutable executable = {
            .name = crate->module, .own_count = 1, .is_test = crate->is_for_tests};
        words_add(cargo->arena, &executable.modules, crate->module);
        VECTOR_PUSH(cargo->arena, &cargo->crates.manifest->executables, executable);
    }
    return crates_add_module(&cargo->crates, crate, code, error);
}

static TextVector build_command(Cargo *cargo, Text wrapper) {
    Arena *arena = cargo->arena;
    const CaptureOptions *options = cargo->staging->options;
    TextVector words = {0};
    WORDS_ADD(arena, &words, "env", "CARGO_INCREMENTAL=0",
              arena_format(arena, "RUSTC_WORKSPACE_WRAPPER=%s", wrapper.bytes).bytes);
    WORDS_ADD(arena, &words, "cargo", "build", "--release", "--keep-going", "--message-format=json",
              "--color=never", "--target-dir", cargo->folder.bytes,
              arena_format(arena, "--config=build.build-dir='%s'", cargo->folder.bytes).bytes,
              "--config=profile.release.debug=\"line-tables-only\"",
              "--config=profile.release.codegen-units=1", "--config=profile.release.strip=false",
              arena_format(arena, "--config=profile.release.lto=%s", cargo->pass->lto).bytes);
    if (cargo->pass == &libraries)
        WORDS_ADD(arena, &words, "--lib");
    else
        words_add_all(arena, &words, &cargo->choice.programs);
    if (options->threads)
        words_add(arena, &words, arena_format(arena, "--jobs=%u", options->threads));
    words_add_all(arena, &words, &cargo->choice.options);
    return words;
}

static bool tool_failed(const Cargo *cargo, Text excerpt, Error *error) {
    return error_in_file(error, cargo->staging->project.bytes, "cargo failed: %.*s",
                         TEXT_FORMAT(excerpt));
}

/* Cargo builds outside the project, and if possible in a folder that lasts, so that the next
 * capture builds only what has changed. */
static Text target_folder(const Cargo *cargo) {
    Arena *arena = cargo->arena;
    const char *pass = cargo->pass->name;
    if (getenv("CARGO_TARGET_DIR"))
        return arena_format(
            arena, "%s/irlens/%s",
            json_member_text(arena, cargo->crates.metadata, "target_directory").bytes, pass);
    Text cache;
    Error ignored;
    if (!cache_folder_open(arena, &cache, &ignored))
        return arena_format(arena, "%s/.target/%s", cargo->staging->folder.bytes, pass);
    return arena_format(arena, "%s/%.*s-%.8s/%s", cache.bytes,
                        TEXT_FORMAT(path_base_name(cargo->crates.root)),
                        digest_hex(digest_of(cargo->crates.root)).digits, pass);
}

static bool build(Cargo *cargo, const CargoPass *pass, Error *error) {
    cargo->pass = pass;
    cargo->folder = target_folder(cargo);
    progress_update(cargo->staging->options->progress, "building", pass == &programs, 2,
                    text_of(pass->name));
    Text wrapper;
    if (!crates_write_script(&cargo->crates, cargo->folder, text_of(pass->wrapper), &wrapper,
                             error))
        return false;
    const TextVector words = build_command(cargo, wrapper);
    ProcessResult result;
    if (!words_run(cargo->arena, &words, cargo->crates.root, &result, error))
        return false;
    CrateList list = {0};
    if (!crates_read_messages(&cargo->crates, result.output, &list, error))
        return false;
    for (uint32_t i = 0; i < list.count; i++)
        if (!take_crate(cargo, &list.items[i], error))
            return false;
    /* A crate that does not compile is listed as a failure, and explains cargo's status. */
    if (result.status == 0 || cargo->crates.manifest->failures.count)
        return true;
    const Text excerpt = capture_excerpt(cargo->arena, result.messages, &cargo->crates.definitions);
    return tool_failed(cargo, excerpt, error);
}

bool capture_cargo(Staging *staging, Error *error) {
    if (staging->options->passes.count)
        return error_set(error, "--passes is for C and C++; for Rust, save what rustc prints with "
                                "-Cllvm-args=-print-changed");
    if (staging->options->levels.count)
        return error_set(error, "a cargo project has one stage, that of its release profile");
    Cargo cargo = {.staging = staging, .arena = staging->arena};
    Crates *crates = &cargo.crates;
    *crates = (Crates){
        .arena = staging->arena, .manifest = &staging->result->manifest, .output = staging->folder};
    if (!crates_open(crates, staging->project, &staging->options->cargo_options, error))
        return false;
    if (crates->refusal.length)
        return tool_failed(&cargo, crates->refusal, error);
    const ManifestRoot root = {.prefix = TEXT(""), .folder = crates->root};
    VECTOR_PUSH(cargo.arena, &crates->manifest->roots, root);
    if (!cargo_choose(crates, staging->options, &cargo.choice, error))
        return false;
    if (cargo.choice.has_library && !build(&cargo, &libraries, error))
        return false;
    if (cargo.choice.programs.count && !build(&cargo, &programs, error))
        return false;
    cargo_pass_over_missing(crates, &cargo.choice);
    return true;
}
