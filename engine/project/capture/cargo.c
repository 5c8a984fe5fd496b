/* cargo.c: captures a cargo workspace, in two builds of its release profile. Libraries are built
 * without link-time optimization, which would postpone vectorization. Programs are built with all
 * of it, so that each is one module that holds its crates and the standard library. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/staging.h"
#include "engine/project/capture/words.h"

/* A wrapper reaches only the workspace's crates and keeps the user's RUSTFLAGS. It replaces cargo's
 * metadata, which holds the version and the checkout's path and ends up in every symbol. */
#define WRAPPER_START                                                                              \
    "#!/bin/sh\n"                                                                                  \
    "case $CARGO_CRATE_NAME in '' | build_script_*) exec \"$@\" ;; esac\n"                         \
    "for word; do\n"                                                                               \
    "    shift\n"                                                                                  \
    "    case $word in metadata=*) word=metadata=$CARGO_PKG_NAME ;; esac\n"                        \
    "    set -- \"$@\" \"$word\"\n"                                                                \
    "done\n"                                                                                       \
    "set -- \"$@\" --emit=llvm-ir -Csymbol-mangling-version=v0 --cap-lints=allow \\\n"             \
    "    \"--remap-path-prefix=$PWD=.\"\n"

typedef struct {
    const char *name, *lto, *wrapper;
} Pass;

/* rustc leaves a small public function for its callers to compile, unless told not to. */
static const Pass libraries = {
    "libraries", "false",
    WRAPPER_START
    "remarks=${0%/*}/remarks/$CARGO_CRATE_NAME\n"
    "rm -rf \"$remarks\"\n"
    "RUSTC_BOOTSTRAP=$CARGO_CRATE_NAME exec \"$@\" -Zcross-crate-inline-threshold=never "
    "\\\n    -Cremark=loop-vectorize \"-Zremark-dir=$remarks\"\n"};
static const Pass programs = {"programs", "\"fat\"", WRAPPER_START "exec \"$@\"\n"};

typedef struct {
    Staging *staging;
    Arena *arena;
    const json_t *metadata;
    Text root, compiler;
    Text folder; /* the target folder of the build under way */
    const Pass *pass;
} Cargo;

static const char *string_at(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static const char *kind_of(const json_t *target) {
    const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
    return !kind ? "" : word_matches(text_of(kind), "*lib") ? "lib" : kind;
}

static bool has_target(const Cargo *cargo, const char *kind) {
    size_t i, j;
    const json_t *package, *target;
    json_array_foreach(json_object_get(cargo->metadata, "packages"), i, package) {
        json_array_foreach(json_object_get(package, "targets"), j, target) {
            if (strcmp(kind_of(target), kind) == 0)
                return true;
        }
    }
    return false;
}

/* "PACKAGE/CRATE.KIND"; empty for what is not the workspace's or not this pass's. */
static Text module_of(const Cargo *cargo, const json_t *message) {
    const json_t *target = json_object_get(message, "target"), *package;
    const char *kind = kind_of(target);
    const bool tests = json_is_true(json_object_get(json_object_get(message, "profile"), "test"));
    const bool is_program = tests || strcmp(kind, "bin") == 0;
    const bool is_failure = json_object_get(message, "message");
    if (!is_failure && (cargo->pass == &programs ? !is_program : strcmp(kind, "lib") != 0))
        return TEXT("");
    size_t i;
    json_array_foreach(json_object_get(cargo->metadata, "packages"), i, package) {
        if (strcmp(string_at(package, "id"), string_at(message, "package_id")) == 0)
            return arena_format(cargo->arena, "%s/%s.%s%s", string_at(package, "name"),
                                string_at(target, "name"), kind,
                                tests && strcmp(kind, "test") != 0 ? "-test" : "");
    }
    return TEXT("");
}

/* Cargo names a program by a link to deps/NAME-HASH. Only that hash tells the current IR from the
 * older ones beside it. */
static Text find_original(Arena *arena, Text link) {
    const Text folder = path_join(arena, path_folder(link), TEXT("deps"));
    struct stat wanted, found;
    DIR *entries = folder.bytes && stat(link.bytes, &wanted) == 0 ? opendir(folder.bytes) : NULL;
    if (!entries)
        return link;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fstatat(dirfd(entries), entry->d_name, &found, 0) == 0 && found.st_ino == wanted.st_ino)
            link = path_join(arena, folder, text_of(entry->d_name));
    closedir(entries);
    return link;
}

static Text find_ir(Arena *arena, const json_t *message) {
    const json_t *names = json_object_get(message, "filenames");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const Text artifact = find_original(arena, json_copy_text(arena, json_array_get(names, i)));
        Text stem = path_base_name(artifact);
        if (text_contains(stem, "."))
            text_skip(&stem, "lib");
        stem = text_slice(stem, 0, text_find(stem, "."));
        const Text path = arena_format(arena, "%.*s/%.*s.ll", TEXT_FORMAT(path_folder(artifact)),
                                       TEXT_FORMAT(stem));
        if (path.bytes && file_exists(path.bytes))
            return path;
    }
    return (Text){0};
}

static bool save(Cargo *cargo, ManifestFile file, const char *extension, Text content,
                 Error *error) {
    file.path = arena_format(cargo->arena, "%s.%s", file.module.bytes, extension);
    const Text path = path_join(cargo->arena, cargo->staging->folder, file.path);
    if (cargo->arena->failed ||
        !VECTOR_PUSH(cargo->arena, &cargo->staging->result->manifest.files, file))
        return error_memory(error);
    return file_write(path.bytes, content, error);
}

static bool save_remarks(Cargo *cargo, Arena *scratch, Text module, const char *crate,
                         Error *error) {
    const Text folder = arena_format(scratch, "%s/remarks/%s", cargo->folder.bytes, crate);
    TextVector names = {0};
    if (!folder.bytes)
        return error_memory(error);
    if (folder_exists(folder.bytes) && !folder_list(scratch, folder.bytes, &names, error))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        const Text path = path_join(scratch, folder, names.items[i]);
        Text remarks = {0};
        if (!path.bytes)
            return error_memory(error);
        if (text_ends_with(path, ".opt.opt.yaml") &&
            !file_read(scratch, path.bytes, &remarks, error))
            return false;
        if (remarks.length)
            return save(cargo, (ManifestFile){.module = module}, "opt.yaml", remarks, error);
    }
    return true;
}

static bool add_failure(Cargo *cargo, Text module, Text message, Error *error) {
    Manifest *manifest = &cargo->staging->result->manifest;
    for (uint32_t i = 0; i < manifest->failures.count; i++)
        if (text_equal(manifest->failures.items[i].module, module))
            return true;
    const ManifestFailure failure = {module, capture_excerpt(cargo->arena, message)};
    return VECTOR_PUSH(cargo->arena, &manifest->failures, failure) || error_memory(error);
}

static bool take_artifact(Cargo *cargo, Arena *scratch, Text module, const json_t *message,
                          Error *error) {
    Arena *arena = cargo->arena;
    CaptureResult *result = cargo->staging->result;
    const char *crate = string_at(json_object_get(message, "target"), "name");
    const Text path = find_ir(scratch, message);
    if (!path.bytes)
        return scratch->failed ? error_memory(error)
                               : add_failure(cargo, module, TEXT("rustc left no IR"), error);
    Text code;
    if (!file_read(scratch, path.bytes, &code, error))
        return false;
    const ManifestFile file = {
        .module = module,
        .stage = TEXT("ll"),
        .compiler = cargo->compiler,
        .cpu = capture_target_cpu(arena, code),
        .flags = arena_format(arena, "-Copt-level=%s",
                              string_at(json_object_get(message, "profile"), "opt_level"))};
    result->module_count++;
    if (!save(cargo, file, "ll", code, error))
        return false;
    if (cargo->pass == &libraries)
        return save_remarks(cargo, scratch, module, crate, error);
    ManifestExecutable executable = {.name = module, .own_count = 1};
    words_add(arena, &executable.modules, module);
    return VECTOR_PUSH(arena, &result->manifest.executables, executable) || error_memory(error);
}

static bool is_listed(const Cargo *cargo, Text module) {
    const Manifest *manifest = &cargo->staging->result->manifest;
    for (uint32_t i = 0; i < manifest->files.count; i++)
        if (text_equal(manifest->files.items[i].module, module))
            return true;
    return false;
}

static bool take_message(Cargo *cargo, const json_t *message, Error *error) {
    const Text module = module_of(cargo, message);
    const json_t *diagnostic = json_object_get(message, "message");
    if (!module.length || !path_stays_inside(module))
        return true;
    if (diagnostic)
        return strcmp(string_at(diagnostic, "level"), "error") != 0 ||
               add_failure(cargo, module, text_of(string_at(diagnostic, "rendered")), error);
    if (is_listed(cargo, module) || !json_object_get(message, "filenames"))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const bool taken = take_artifact(cargo, &scratch, module, message, error);
    arena_release(&scratch);
    return taken;
}

/* A library that a build script also uses is built twice, once unoptimized. The first counts. */
static bool take_messages(Cargo *cargo, Text lines, bool optimized, Error *error) {
    Text line;
    while (text_split(&lines, '\n', &line)) {
        if (!text_starts_with(line, "{") || text_contains(line, "\"opt_level\":\"0\"") == optimized)
            continue;
        SCOPED(arena_release) Arena tree = {0};
        json_t *message = json_parse_source(&tree, &(Source){"cargo's messages", line}, error);
        const bool taken = message && take_message(cargo, message, error);
        if (!taken)
            return false;
    }
    return true;
}

/* Named by its content, since cargo builds again when the name changes. */
static bool write_wrapper(Cargo *cargo, Text *path, Error *error) {
    const Text script = text_of(cargo->pass->wrapper);
    *path = arena_format(cargo->arena, "%s/rustc-%.8s", cargo->folder.bytes,
                         digest_hex(digest_of(script)).digits);
    if (cargo->arena->failed)
        return error_memory(error);
    return (file_exists(path->bytes) || file_write(path->bytes, script, error)) &&
           (chmod(path->bytes, S_IRWXU) == 0 ||
            error_system(error, path->bytes, "make executable"));
}

static TextVector build_command(Cargo *cargo, Text wrapper) {
    Arena *arena = cargo->arena;
    const CaptureOptions *options = cargo->staging->options;
    TextVector words = {0};
    WORDS_ADD(arena, &words, "env", "CARGO_INCREMENTAL=0",
              arena_format(arena, "RUSTC_WORKSPACE_WRAPPER=%s", wrapper.bytes).bytes);
    WORDS_ADD(arena, &words, "cargo", "build", "--release", "--workspace", "--keep-going",
              "--message-format=json", "--color=never", "--target-dir", cargo->folder.bytes,
              "--config=profile.release.debug=\"line-tables-only\"",
              "--config=profile.release.codegen-units=1", "--config=profile.release.strip=false",
              arena_format(arena, "--config=profile.release.lto=%s", cargo->pass->lto).bytes);
    WORDS_ADD(arena, &words, cargo->pass == &libraries ? "--lib" : "--bins");
    if (cargo->pass == &programs && options->tests)
        WORDS_ADD(arena, &words, "--tests");
    if (options->threads)
        words_add(arena, &words, arena_format(arena, "--jobs=%u", options->threads));
    words_add_all(arena, &words, &options->cargo_options);
    return words;
}

static bool tool_failed(const Cargo *cargo, const ProcessResult *result, Error *error) {
    const Text excerpt = capture_excerpt(cargo->arena, result->messages);
    return error_at(error, (Location){.file = cargo->staging->project.bytes}, "cargo failed: %.*s",
                    TEXT_FORMAT(excerpt));
}

/* Outside the project, yet lasting, so that the next capture builds only what has changed. */
static Text target_folder(const Cargo *cargo) {
    Arena *arena = cargo->arena;
    const Text cache = text_of(getenv("XDG_CACHE_HOME")), home = text_of(getenv("HOME"));
    const char *pass = cargo->pass->name;
    if (getenv("CARGO_TARGET_DIR"))
        return arena_format(arena, "%s/irlens/%s", string_at(cargo->metadata, "target_directory"),
                            pass);
    const bool has_cache = text_starts_with(cache, "/");
    if (!has_cache && !text_starts_with(home, "/"))
        return arena_format(arena, "%s/.target/%s", cargo->staging->folder.bytes, pass);
    return arena_format(arena, "%s%s/irlens/%.*s-%.8s/%s", has_cache ? cache.bytes : home.bytes,
                        has_cache ? "" : "/.cache", TEXT_FORMAT(path_base_name(cargo->root)),
                        digest_hex(digest_of(cargo->root)).digits, pass);
}

static bool build(Cargo *cargo, const Pass *pass, Error *error) {
    cargo->pass = pass;
    cargo->folder = target_folder(cargo);
    progress_update(cargo->staging->options->progress, "building", pass == &programs, 2,
                    text_of(pass->name));
    Text wrapper;
    if (!(cargo->folder.bytes || error_memory(error)) || !write_wrapper(cargo, &wrapper, error))
        return false;
    const TextVector words = build_command(cargo, wrapper);
    ProcessResult result;
    if (!words_run(cargo->arena, &words, cargo->root, &result, error))
        return false;
    if (!take_messages(cargo, result.output, true, error) ||
        !take_messages(cargo, result.output, false, error))
        return false;
    return result.status == 0 || cargo->staging->result->manifest.failures.count ||
           tool_failed(cargo, &result, error);
}

static bool build_all(Cargo *cargo, Error *error) {
    Arena *arena = cargo->arena;
    cargo->root = json_member_text(arena, cargo->metadata, "workspace_root");
    TextVector words = {0};
    WORDS_ADD(arena, &words, "rustc", "--version");
    ProcessResult version;
    if (!words_run(arena, &words, cargo->root, &version, error))
        return false;
    cargo->compiler = arena_copy_text(arena, text_trim(version.output));
    const ManifestRoot root = {TEXT(""), cargo->root};
    if (!VECTOR_PUSH(arena, &cargo->staging->result->manifest.roots, root))
        return error_memory(error);
    const bool has_programs = has_target(cargo, "bin") || cargo->staging->options->tests;
    return (!has_target(cargo, "lib") || build(cargo, &libraries, error)) &&
           (!has_programs || build(cargo, &programs, error));
}

bool capture_cargo(Staging *staging, Error *error) {
    Cargo cargo = {.staging = staging, .arena = staging->arena};
    if (staging->options->levels.count)
        return error_set(error, "a cargo project has one stage, that of its release profile");
    TextVector words = {0};
    WORDS_ADD(cargo.arena, &words, "cargo", "metadata", "--format-version=1", "--no-deps",
              "--color=never", "--manifest-path", staging->project.bytes);
    const Text folder = arena_copy_text(cargo.arena, path_folder(staging->project));
    ProcessResult result;
    if (!words_run(cargo.arena, &words, folder, &result, error))
        return false;
    if (result.status != 0)
        return tool_failed(&cargo, &result, error);
    SCOPED(arena_release) Arena tree = {0};
    json_t *metadata =
        json_parse_source(&tree, &(Source){"cargo's metadata", result.output}, error);
    cargo.metadata = metadata;
    const bool built = metadata && build_all(&cargo, error);
    return built;
}
