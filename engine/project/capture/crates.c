/* crates.c: reads cargo's metadata and messages, and finds each crate's IR, remarks and sources. */
#include "engine/project/capture/crates.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/project/capture/compilation.h"

static const char *string_at(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

const char *crate_kind_of(const json_t *target) {
    const char *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0));
    if (!kind)
        return "";
    return word_matches(text_of(kind), "*lib") ? "lib" : kind; /* rlib, cdylib and the like */
}

bool crates_have_target(const Crates *crates, const char *kind) {
    size_t i, j;
    const json_t *package, *target;
    json_array_foreach(json_object_get(crates->metadata, "packages"), i, package) {
        json_array_foreach(json_object_get(package, "targets"), j, target) {
            if (strcmp(crate_kind_of(target), kind) == 0)
                return true;
        }
    }
    return false;
}

static void close_entries(DIR **entries) {
    if (*entries)
        closedir(*entries);
}

/* Cargo names a program by a hard link to deps/NAME-HASH, or to examples/NAME-HASH. Only that hash
 * tells the current IR from the older ones beside it. */
static Text find_original(Arena *arena, Text link) {
    Text folder = arena_copy_text(arena, path_folder(link));
    if (!text_ends_with(folder, "/examples"))
        folder = path_join(arena, folder, TEXT("deps"));
    struct stat wanted;
    if (stat(link.bytes, &wanted) != 0)
        return link;
    SCOPED(close_entries) DIR *entries = opendir(folder.bytes);
    if (!entries)
        return link;
    Text original = link;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        struct stat found;
        if (fstatat(dirfd(entries), entry->d_name, &found, 0) != 0 || found.st_ino != wanted.st_ino)
            continue;
        const Text path = path_join(arena, folder, text_of(entry->d_name));
        if (!text_equal(path, link))
            original = path;
    }
    return original;
}

/* It is NAME-HASH for libNAME-HASH.rlib. */
static Text find_stem(Arena *arena, const json_t *message) {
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
            return arena_copy_text(arena, text_slice(path, 0, path.length - strlen(".ll")));
    }
    return (Text){0};
}

/* Empty for a package outside the workspace. */
static Text package_of(const Crates *crates, const json_t *message) {
    size_t i;
    const json_t *package;
    json_array_foreach(json_object_get(crates->metadata, "packages"), i, package) {
        if (strcmp(string_at(package, "id"), string_at(message, "package_id")) == 0)
            return text_of(string_at(package, "name"));
    }
    return TEXT("");
}

static void take_message(Crates *crates, const json_t *message, CrateList *list) {
    const json_t *target = json_object_get(message, "target");
    const json_t *profile = json_object_get(message, "profile");
    const json_t *diagnostic = json_object_get(message, "message");
    Crate crate = {.package = package_of(crates, message),
                   .target = text_of(string_at(target, "name")),
                   .kind = crate_kind_of(target),
                   .is_for_tests = json_is_true(json_object_get(profile, "test")),
                   .error = TEXT(""),
                   .message = message};
    if (strcmp(string_at(diagnostic, "level"), "error") == 0)
        crate.error = text_of(string_at(diagnostic, "rendered"));
    else if (!json_object_get(message, "filenames"))
        return;
    const bool is_unit_tests =
        crate.is_for_tests && !word_matches(text_of(crate.kind), "test bench");
    crate.module = arena_format(crates->arena, "%s/%s.%s%s", crate.package.bytes,
                                crate.target.bytes, crate.kind, is_unit_tests ? "-test" : "");
    if (!crate.package.length || !path_stays_inside(crate.module))
        return;
    crate.stem = find_stem(crates->arena, message);
    VECTOR_PUSH(crates->arena, list, crate);
}

/* Takes either the messages about optimized builds or the others. */
static bool take_messages(Crates *crates, Text lines, bool optimized, CrateList *list,
                          Error *error) {
    Text line;
    while (text_split(&lines, '\n', &line)) {
        const bool is_optimized = !text_contains(line, "\"opt_level\":\"0\"");
        if (!text_starts_with(line, "{") || is_optimized != optimized)
            continue;
        const Source source = {.path = "cargo's messages", .text = line};
        const json_t *message = json_parse_source(crates->arena, &source, error);
        if (!message)
            return false;
        take_message(crates, message, list);
    }
    return true;
}

bool crates_read_messages(Crates *crates, Text lines, CrateList *list, Error *error) {
    if (!take_messages(crates, lines, true, list, error))
        return false;
    return take_messages(crates, lines, false, list, error);
}

static Text map_paths(Arena *arena, const Crates *crates, const Crate *crate, bool is_code,
                      Text content) {
    const json_t *target = json_object_get(crate->message, "target");
    const Compilation unit = {.directory = crates->root,
                              .source = text_of(string_at(target, "src_path"))};
    SCOPED(buffer_release) Buffer out = {0};
    if (is_code)
        portable_module(crates->manifest, &unit, content, &out);
    else
        portable_remarks(crates->manifest, &unit, content, &out);
    return buffer_finish(&out, arena);
}

static bool save(Crates *crates, const Crate *crate, ManifestFile file, const char *extension,
                 Text content, Error *error) {
    file.path = arena_format(crates->arena, "%s.%s", file.module.bytes, extension);
    VECTOR_PUSH(crates->arena, &crates->manifest->files, file);
    if (!crates->output.length)
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    if (crates->is_to_run)
        content = map_paths(&scratch, crates, crate, file.stage.length > 0, content);
    const Text path = path_join(&scratch, crates->output, file.path);
    return file_write(path.bytes, content, error);
}

static bool save_remarks(Crates *crates, Arena *scratch, const Crate *crate, Error *error) {
    const Text folder = arena_format(scratch, "%s.remarks", crate->stem.bytes);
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
            return save(crates, crate, (ManifestFile){.module = crate->module}, "opt.yaml", remarks,
                        error);
    }
    return true;
}

static Text dependency_file_beside(Arena *arena, Text path) {
    const size_t extension = path_extension(path).length;
    const Text stem = text_slice(path, 0, path.length - extension - (extension > 0));
    return arena_format(arena, "%.*s.d", TEXT_FORMAT(stem));
}

/* rustc lists a crate's own sources beside its IR, and cargo lists those of its local dependencies
 * beside its artifact. `cargo test` writes no such list, and its programs may use any library of
 * the workspace. */
static TextVector list_sources(Crates *crates, const Crate *crate) {
    Arena *arena = crates->arena;
    const json_t *message = crate->message;
    TextVector paths = {0};
    dependency_file_read(arena, arena_format(arena, "%s.d", crate->stem.bytes).bytes, crates->root,
                         &paths);
    if (!paths.count)
        return paths;
    const Text artifact =
        json_copy_text(arena, json_array_get(json_object_get(message, "filenames"), 0));
    dependency_file_read(arena, dependency_file_beside(arena, artifact).bytes, crates->root,
                         &paths);
    if (crate_is_library(crate))
        words_add_all(arena, &crates->library_sources, &paths);
    else if (crate->is_for_tests || crates->is_to_run)
        words_add_all(arena, &paths, &crates->library_sources);
    /* It stands for the sources of all other crates. */
    words_add(arena, &paths, path_join(arena, crates->root, TEXT("Cargo.lock")));
    return paths;
}

/* A feature is a definition too, and counts as used. */
static void describe_sources(Crates *crates, const Crate *crate, ManifestFile *file) {
    Arena *arena = crates->arena;
    const TextVector paths = list_sources(crates, crate);
    DefinitionList used =
        dependencies_add(&crates->dependencies, file, &paths, &crates->definitions);
    DefinitionList all = {0};
    for (uint32_t i = 0; i < crates->definitions.count; i++)
        VECTOR_PUSH(arena, &all, crates->definitions.items[i]);
    const json_t *features = json_object_get(crate->message, "features");
    for (size_t i = 0; i < json_array_size(features); i++) {
        const MacroDefinition feature = {.name =
                                             json_copy_text(arena, json_array_get(features, i))};
        VECTOR_PUSH(arena, &all, feature);
        VECTOR_PUSH(arena, &used, feature);
    }
    file->definitions = definitions_digest(arena, &all);
    file->used_definitions = definitions_digest(arena, &used);
}

bool crates_add_module(Crates *crates, const Crate *crate, Text code, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Arena *arena = crates->arena;
    const char *level = string_at(json_object_get(crate->message, "profile"), "opt_level");
    if (crates->is_to_run)
        level = COUNTED_LEVEL;
    const Text compiler = text_slice(crates->version, 0, text_find(crates->version, "\n"));
    ManifestFile file = {.module = crate->module,
                         .stage = TEXT("ll"),
                         .compiler = arena_copy_text(arena, compiler),
                         .cpu = capture_target_cpu(arena, code),
                         .flags = arena_format(arena, "-Copt-level=%s%s%s", level,
                                               crates->rustflags.length ? " " : "",
                                               crates->rustflags.bytes)};
    describe_sources(crates, crate, &file);
    if (!save(crates, crate, file, "ll", code, error))
        return false;
    return save_remarks(crates, &scratch, crate, error);
}

bool crate_is_library(const Crate *crate) {
    return strcmp(crate->kind, "lib") == 0 && !crate->is_for_tests;
}

bool crates_hold_module(const Crates *crates, Text module) {
    for (uint32_t i = 0; i < crates->manifest->files.count; i++)
        if (text_equal(crates->manifest->files.items[i].module, module))
            return true;
    return false;
}

bool crates_write_script(Crates *crates, Text folder, Text body, Text *path, Error *error) {
    const Text script = arena_format(crates->arena, "#!/bin/sh\n%.*s", TEXT_FORMAT(body));
    *path = arena_format(crates->arena, "%s/script-%.8s", folder.bytes,
                         digest_hex(digest_of(script)).digits);
    if (!file_exists(path->bytes) && !file_write(path->bytes, script, error))
        return false;
    if (chmod(path->bytes, S_IRWXU) != 0)
        return error_system(error, path->bytes, "make executable");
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

static void take_definitions(Crates *crates, const TextVector *cargo_options) {
    Arena *arena = crates->arena;
    const TextVector given = read_rustflags(arena);
    TextVector words = {0};
    /* To rustc, -D names a lint. */
    for (uint32_t i = 0; i < given.count; i++)
        if (!text_starts_with(given.items[i], "-D"))
            words_add(arena, &words, given.items[i]);
    const TextVector shown = definitions_take(arena, &words, &crates->definitions);
    SCOPED(buffer_release) Buffer flags = {0};
    for (uint32_t i = 0; i < shown.count; i++) {
        const bool is_value = i > 0 && word_matches(shown.items[i - 1], "-C -Z");
        const bool is_shown = is_value || word_matches(shown.items[i], "-C?* -Z?* -O --cfg=*");
        if (is_shown && !text_contains(shown.items[i], "/"))
            buffer_format(&flags, " %s%s", is_value ? shown.items[i - 1].bytes : "",
                          shown.items[i].bytes);
    }
    crates->rustflags = arena_copy_text(arena, text_trim(buffer_text(&flags)));
    definitions_take(arena, cargo_options, &crates->definitions);
    for (uint32_t i = 0; i < crates->definitions.count; i++)
        interner_add(arena, &crates->dependencies.defined, crates->definitions.items[i].name);
}

static bool ask_rustc(Crates *crates, Text folder, Error *error) {
    TextVector words = {0};
    WORDS_ADD(crates->arena, &words, getenv("RUSTC") ? getenv("RUSTC") : "rustc", "-vV");
    ProcessResult result;
    if (!words_run(crates->arena, &words, folder, &result, error))
        return false;
    crates->version = result.output;
    return true;
}

bool crates_open(Crates *crates, Text project, const TextVector *cargo_options, Error *error) {
    Arena *arena = crates->arena;
    crates->dependencies = (Dependencies){.arena = arena, .manifest = crates->manifest};
    take_definitions(crates, cargo_options);
    TextVector words = {0};
    WORDS_ADD(arena, &words, "cargo", "metadata", "--format-version=1", "--no-deps",
              "--color=never", "--manifest-path", project.bytes);
    ProcessResult result;
    if (!words_run(arena, &words, arena_copy_text(arena, path_folder(project)), &result, error))
        return false;
    if (result.status != 0) {
        crates->refusal = capture_excerpt(arena, result.messages, &crates->definitions);
        if (!crates->refusal.length)
            crates->refusal = arena_format(arena, "it exits with %d", result.status);
        return true;
    }
    const Source source = {.path = "cargo's metadata", .text = result.output};
    crates->metadata = json_parse_source(arena, &source, error);
    if (!crates->metadata)
        return false;
    crates->root = json_member_text(arena, crates->metadata, "workspace_root");
    return ask_rustc(crates, crates->root, error);
}
