/* cargo.c: captures a cargo workspace, in two builds of its release profile. Libraries are built
 * without link-time optimization, which would postpone vectorization. Programs are built with all
 * of it, so that each is one module that holds its crates and the standard library. */
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/dependencies.h"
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
} CargoPass;

/* rustc leaves a small public function for its callers to compile, unless told not to. */
static const CargoPass libraries = {
    .name = "libraries",
    .lto = "false",
    .wrapper = WRAPPER_START
    "remarks=${0%/*}/remarks/$CARGO_CRATE_NAME\n"
    "rm -rf \"$remarks\"\n"
    "RUSTC_BOOTSTRAP=$CARGO_CRATE_NAME exec \"$@\" -Zcross-crate-inline-threshold=never "
    "\\\n    -Cremark=loop-vectorize \"-Zremark-dir=$remarks\"\n"};
static const CargoPass programs = {
    .name = "programs", .lto = "\"fat\"", .wrapper = WRAPPER_START "exec \"$@\"\n"};

typedef struct {
    Staging *staging;
    Arena *arena;
    const json_t *metadata;
    Text root, compiler;
    Text folder; /* the target folder of the build under way */
    const CargoPass *pass;
    Text rustflags;             /* those of the environment, without values */
    DefinitionList definitions; /* among them, and among cargo's options */
    Dependencies dependencies;
    TextVector library_sources; /* of all libraries of the workspace */
} Cargo;

static const char *string_at(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static const char *kind_of(const json_t *target) {
    const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
    if (!kind)
        return "";
    return word_matches(text_of(kind), "*lib") ? "lib" : kind; /* rlib, cdylib and the like */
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

static bool is_built_for_tests(const json_t *message) {
    return json_is_true(json_object_get(json_object_get(message, "profile"), "test"));
}

static bool concerns_pass(const CargoPass *pass, const json_t *message) {
    const char *kind = kind_of(json_object_get(message, "target"));
    if (json_object_get(message, "message")) /* a diagnostic counts in either pass */
        return true;
    if (pass == &libraries)
        return strcmp(kind, "lib") == 0;
    return is_built_for_tests(message) || strcmp(kind, "bin") == 0;
}

/* "PACKAGE/CRATE.KIND"; empty for a crate outside the workspace. */
static Text module_of(const Cargo *cargo, const json_t *message) {
    const json_t *target = json_object_get(message, "target");
    const char *kind = kind_of(target);
    const bool is_unit_tests = is_built_for_tests(message) && strcmp(kind, "test") != 0;
    size_t i;
    const json_t *package;
    json_array_foreach(json_object_get(cargo->metadata, "packages"), i, package) {
        if (strcmp(string_at(package, "id"), string_at(message, "package_id")) == 0)
            return arena_format(cargo->arena, "%s/%s.%s%s", string_at(package, "name"),
                                string_at(target, "name"), kind, is_unit_tests ? "-test" : "");
    }
    return TEXT("");
}

static void close_entries(DIR **entries) {
    if (*entries)
        closedir(*entries);
}

/* Cargo names a program by a hard link to deps/NAME-HASH. Only that hash tells the current IR from
 * the older ones beside it. */
static Text find_original(Arena *arena, Text link) {
    const Text folder = path_join(arena, path_folder(link), TEXT("deps"));
    struct stat wanted;
    if (stat(link.bytes, &wanted) != 0)
        return link;
    SCOPED(close_entries) DIR *entries = opendir(folder.bytes);
    if (!entries)
        return link;
    Text original = link;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        struct stat found;
        if (fstatat(dirfd(entries), entry->d_name, &found, 0) == 0 && found.st_ino == wanted.st_ino)
            original = path_join(arena, folder, text_of(entry->d_name));
    }
    return original;
}

/* The .ll file beside an artifact: NAME-HASH.ll for libNAME-HASH.rlib. bytes is NULL for none. */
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
        if (file_exists(path.bytes))
            return path;
    }
    return (Text){0};
}

static bool save(Cargo *cargo, ManifestFile file, const char *extension, Text content,
                 Error *error) {
    file.path = arena_format(cargo->arena, "%s.%s", file.module.bytes, extension);
    const Text path = path_join(cargo->arena, cargo->staging->folder, file.path);
    VECTOR_PUSH(cargo->arena, &cargo->staging->result->manifest.files, file);
    return file_write(path.bytes, content, error);
}

static bool save_remarks(Cargo *cargo, Arena *scratch, Text module, const char *crate,
                         Error *error) {
    const Text folder = arena_format(scratch, "%s/remarks/%s", cargo->folder.bytes, crate);
    TextVector names = {0};
    if (!folder_exists(folder.bytes))
        return true;
    if (!folder_list(scratch, folder.bytes, &names, error))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        const Text path = path_join(scratch, folder, names.items[i]);
        if (!text_ends_with(path, ".opt.opt.yaml")) /* the optimizer's, not the code generator's */
            continue;
        Text remarks;
        if (!file_read(scratch, path.bytes, &remarks, error))
            return false;
        if (remarks.length)
            return save(cargo, (ManifestFile){.module = module}, "opt.yaml", remarks, error);
    }
    return true;
}

/* Only a module's first failure is kept. */
static void add_failure(Cargo *cargo, Text module, Text message) {
    Manifest *manifest = &cargo->staging->result->manifest;
    for (uint32_t i = 0; i < manifest->failures.count; i++)
        if (text_equal(manifest->failures.items[i].module, module))
            return;
    const ManifestFailure failure = {
        .module = module, .message = capture_excerpt(cargo->arena, message, &cargo->definitions)};
    VECTOR_PUSH(cargo->arena, &manifest->failures, failure);
}

static Text dependency_file_beside(Arena *arena, Text path) {
    const size_t extension = path_extension(path).length;
    const Text stem = text_slice(path, 0, path.length - extension - (extension > 0));
    return arena_format(arena, "%.*s.d", TEXT_FORMAT(stem));
}

/* rustc lists a crate's own sources beside its IR, and cargo lists those of its local dependencies
 * beside its artifact. A test gets no such list, and may use any library of the workspace. */
static TextVector list_sources(Cargo *cargo, Text ir, const json_t *message) {
    Arena *arena = cargo->arena;
    TextVector paths = {0};
    dependency_file_read(arena, dependency_file_beside(arena, ir).bytes, cargo->root, &paths);
    if (!paths.count)
        return paths;
    const Text artifact =
        json_copy_text(arena, json_array_get(json_object_get(message, "filenames"), 0));
    dependency_file_read(arena, dependency_file_beside(arena, artifact).bytes, cargo->root, &paths);
    if (cargo->pass == &libraries)
        words_add_all(arena, &cargo->library_sources, &paths);
    else if (is_built_for_tests(message))
        words_add_all(arena, &paths, &cargo->library_sources);
    /* It stands for the sources of all other crates. */
    words_add(arena, &paths, path_join(arena, cargo->root, TEXT("Cargo.lock")));
    return paths;
}

/* A feature is a definition too, and counts as used. */
static void describe_sources(Cargo *cargo, Text ir, const json_t *message, ManifestFile *file) {
    Arena *arena = cargo->arena;
    const TextVector paths = list_sources(cargo, ir, message);
    DefinitionList used = dependencies_add(&cargo->dependencies, file, &paths, &cargo->definitions);
    DefinitionList all = {0};
    for (uint32_t i = 0; i < cargo->definitions.count; i++)
        VECTOR_PUSH(arena, &all, cargo->definitions.items[i]);
    const json_t *features = json_object_get(message, "features");
    for (size_t i = 0; i < json_array_size(features); i++) {
        const MacroDefinition feature = {.name =
                                             json_copy_text(arena, json_array_get(features, i))};
        VECTOR_PUSH(arena, &all, feature);
        VECTOR_PUSH(arena, &used, feature);
    }
    file->definitions = definitions_digest(arena, &all);
    file->used_definitions = definitions_digest(arena, &used);
}

static bool take_artifact(Cargo *cargo, Text module, const json_t *message, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Arena *arena = cargo->arena;
    CaptureResult *result = cargo->staging->result;
    const char *crate = string_at(json_object_get(message, "target"), "name");
    const Text path = find_ir(&scratch, message);
    if (!path.bytes) {
        add_failure(cargo, module, TEXT("rustc left no IR"));
        return true;
    }
    Text code;
    if (!file_read(&scratch, path.bytes, &code, error))
        return false;
    ManifestFile file = {
        .module = module,
        .stage = TEXT("ll"),
        .compiler = cargo->compiler,
        .cpu = capture_target_cpu(arena, code),
        .flags = arena_format(arena, "-Copt-level=%s%s%s",
                              string_at(json_object_get(message, "profile"), "opt_level"),
                              cargo->rustflags.length ? " " : "", cargo->rustflags.bytes)};
    describe_sources(cargo, path, message, &file);
    result->module_count++;
    if (!save(cargo, file, "ll", code, error))
        return false;
    if (cargo->pass == &libraries)
        return save_remarks(cargo, &scratch, module, crate, error);
    /* After link-time optimization, a program is this one module. */
    ManifestExecutable executable = {.name = module, .own_count = 1};
    words_add(arena, &executable.modules, module);
    VECTOR_PUSH(arena, &result->manifest.executables, executable);
    return true;
}

static bool is_listed(const Cargo *cargo, Text module) {
    const Manifest *manifest = &cargo->staging->result->manifest;
    for (uint32_t i = 0; i < manifest->files.count; i++)
        if (text_equal(manifest->files.items[i].module, module))
            return true;
    return false;
}

static bool take_message(Cargo *cargo, const json_t *message, Error *error) {
    if (!concerns_pass(cargo->pass, message))
        return true;
    const Text module = module_of(cargo, message);
    if (!path_stays_inside(module)) /* which an empty name does not */
        return true;
    const json_t *diagnostic = json_object_get(message, "message");
    if (diagnostic) {
        if (strcmp(string_at(diagnostic, "level"), "error") == 0)
            add_failure(cargo, module, text_of(string_at(diagnostic, "rendered")));
        return true;
    }
    if (is_listed(cargo, module) || !json_object_get(message, "filenames"))
        return true;
    return take_artifact(cargo, module, message, error);
}

/* Takes either the messages about optimized builds or the others. */
static bool take_messages(Cargo *cargo, Text lines, bool optimized, Error *error) {
    Text line;
    while (text_split(&lines, '\n', &line)) {
        const bool is_optimized = !text_contains(line, "\"opt_level\":\"0\"");
        if (!text_starts_with(line, "{") || is_optimized != optimized)
            continue;
        SCOPED(arena_release) Arena tree = {0};
        const Source source = {.path = "cargo's messages", .text = line};
        const json_t *message = json_parse_source(&tree, &source, error);
        if (!message)
            return false;
        if (!take_message(cargo, message, error))
            return false;
    }
    return true;
}

/* The wrapper is named by its content, since cargo builds again when the name changes. */
static bool write_wrapper(Cargo *cargo, Text *path, Error *error) {
    const Text script = text_of(cargo->pass->wrapper);
    *path = arena_format(cargo->arena, "%s/rustc-%.8s", cargo->folder.bytes,
                         digest_hex(digest_of(script)).digits);
    if (!file_exists(path->bytes) && !file_write(path->bytes, script, error))
        return false;
    if (chmod(path->bytes, S_IRWXU) != 0)
        return error_system(error, path->bytes, "make executable");
    return true;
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
    const Text excerpt = capture_excerpt(cargo->arena, result->messages, &cargo->definitions);
    return error_in_file(error, cargo->staging->project.bytes, "cargo failed: %.*s",
                         TEXT_FORMAT(excerpt));
}

/* The user's folder for caches; bytes is NULL if the environment names none. */
static Text cache_folder(Arena *arena) {
    const Text cache = text_of(getenv("XDG_CACHE_HOME"));
    if (text_starts_with(cache, "/"))
        return cache;
    const Text home = text_of(getenv("HOME"));
    if (text_starts_with(home, "/"))
        return arena_format(arena, "%s/.cache", home.bytes);
    return (Text){0};
}

/* Cargo builds outside the project, and if possible in a folder that lasts, so that the next
 * capture builds only what has changed. */
static Text target_folder(const Cargo *cargo) {
    Arena *arena = cargo->arena;
    const char *pass = cargo->pass->name;
    if (getenv("CARGO_TARGET_DIR"))
        return arena_format(arena, "%s/irlens/%s", string_at(cargo->metadata, "target_directory"),
                            pass);
    const Text cache = cache_folder(arena);
    if (!cache.bytes)
        return arena_format(arena, "%s/.target/%s", cargo->staging->folder.bytes, pass);
    return arena_format(arena, "%s/irlens/%.*s-%.8s/%s", cache.bytes,
                        TEXT_FORMAT(path_base_name(cargo->root)),
                        digest_hex(digest_of(cargo->root)).digits, pass);
}

static bool build(Cargo *cargo, const CargoPass *pass, Error *error) {
    cargo->pass = pass;
    cargo->folder = target_folder(cargo);
    progress_update(cargo->staging->options->progress, "building", pass == &programs, 2,
                    text_of(pass->name));
    Text wrapper;
    if (!write_wrapper(cargo, &wrapper, error))
        return false;
    const TextVector words = build_command(cargo, wrapper);
    ProcessResult result;
    if (!words_run(cargo->arena, &words, cargo->root, &result, error))
        return false;
    /* A library that a build script also uses is built twice, once unoptimized. The first message
     * about a module counts, so the optimized builds go first. */
    if (!take_messages(cargo, result.output, true, error))
        return false;
    if (!take_messages(cargo, result.output, false, error))
        return false;
    /* A crate that does not compile is listed as a failure, and explains cargo's status. */
    if (result.status != 0 && !cargo->staging->result->manifest.failures.count)
        return tool_failed(cargo, &result, error);
    return true;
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
    const ManifestRoot root = {.prefix = TEXT(""), .folder = cargo->root};
    VECTOR_PUSH(arena, &cargo->staging->result->manifest.roots, root);
    if (has_target(cargo, "lib") && !build(cargo, &libraries, error))
        return false;
    if (has_target(cargo, "bin") || cargo->staging->options->tests)
        return build(cargo, &programs, error);
    return true;
}

/* As cargo reads them. */
static TextVector read_rustflags(Arena *arena) {
    const char *encoded = getenv("CARGO_ENCODED_RUSTFLAGS");
    Text rest = text_of(encoded ? encoded : getenv("RUSTFLAGS"));
    TextVector words = {0};
    for (Text word; text_split(&rest, encoded ? '\x1f' : ' ', &word);)
        if (word.length)
            words_add(arena, &words, arena_copy_text(arena, word));
    return words;
}

static void take_definitions(Cargo *cargo) {
    Arena *arena = cargo->arena;
    const TextVector given = read_rustflags(arena);
    TextVector words = {0};
    /* To rustc, -D names a lint. */
    for (uint32_t i = 0; i < given.count; i++)
        if (!text_starts_with(given.items[i], "-D"))
            words_add(arena, &words, given.items[i]);
    const TextVector shown = definitions_take(arena, &words, &cargo->definitions);
    SCOPED(buffer_release) Buffer flags = {0};
    for (uint32_t i = 0; i < shown.count; i++) {
        const bool is_value = i > 0 && word_matches(shown.items[i - 1], "-C -Z");
        const bool is_shown = is_value || word_matches(shown.items[i], "-C?* -Z?* -O --cfg=*");
        if (is_shown && !text_contains(shown.items[i], "/"))
            buffer_format(&flags, " %s%s", is_value ? shown.items[i - 1].bytes : "",
                          shown.items[i].bytes);
    }
    cargo->rustflags = arena_copy_text(arena, text_trim(buffer_text(&flags)));
    definitions_take(arena, &cargo->staging->options->cargo_options, &cargo->definitions);
    for (uint32_t i = 0; i < cargo->definitions.count; i++)
        interner_add(arena, &cargo->dependencies.defined, cargo->definitions.items[i].name);
}

bool capture_cargo(Staging *staging, Error *error) {
    Cargo cargo = {.staging = staging, .arena = staging->arena};
    cargo.dependencies =
        (Dependencies){.arena = staging->arena, .manifest = &staging->result->manifest};
    take_definitions(&cargo);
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
    const Source source = {.path = "cargo's metadata", .text = result.output};
    cargo.metadata = json_parse_source(&tree, &source, error);
    if (!cargo.metadata)
        return false;
    return build_all(&cargo, error);
}
