/* discovery.c: gathers a FileSet from folders or from the archive; both are named alike. */
#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/fileset/compiled_files.h"
#include "engine/fileset/naming.h"
#include "engine/store/read.h"

static int compare_files(const void *left, const void *right) {
    const CommitFile *first = left, *second = right;
    const int order = text_compare(first->path, second->path);
    if (order)
        return order;
    return (first->root > second->root) - (first->root < second->root);
}

static bool load_settings(Arena *arena, FileSet *set, const CommitFile *file, Error *error) {
    WORKING_ON_FILE(text_of(fileset_display_name(file)));
    Text content;
    Source source;
    if (!fileset_read(arena, set, file, &content, error))
        return false;
    if (!source_decode(arena, fileset_display_name(file), content, &source, error))
        return false;
    return settings_parse(arena, &source, &set->settings, error);
}

/* A manifest that cannot be read is a problem, and its folder is then read without it. */
static void load_manifest(Arena *arena, FileSet *set, const CommitFile *file) {
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    Text content;
    Error error;
    if (!fileset_read(arena, set, file, &content, &error) ||
        !manifest_parse(arena, fileset_display_name(file), content, manifest, &error)) {
        problem_add(arena, &set->problems, file, &error);
        return;
    }
    set->roots.items[file->root].manifest = manifest;
    for (uint32_t i = 0; i < manifest->passed_over.count; i++)
        VECTOR_PUSH(arena, &set->passed_over, manifest->passed_over.items[i]);
    for (uint32_t i = 0; i < manifest->failures.count; i++) {
        const ManifestFailure *failure = &manifest->failures.items[i];
        const Problem problem = {.path = TEXT(""),
                                 .module = path_join(arena, file->config, failure->module),
                                 .message =
                                     arena_format(arena, "%s did not compile: %s",
                                                  failure->module.bytes, failure->message.bytes)};
        VECTOR_PUSH(arena, &set->problems, problem);
    }
}

/* By its path, unless a manifest knows better. False for a file that irlens does not read. */
static bool name_file(Arena *arena, const FileSet *set, CommitFile *file) {
    const bool known =
        naming_classify(arena, &settings_of_module(&set->settings, file->path)->stages, file);
    const Manifest *manifest = set->roots.items[file->root].manifest;
    if (manifest)
        file->captured = manifest_file(manifest, fileset_below_root(file, file->path));
    if (!file->captured)
        return known;
    file->module = path_join(arena, file->config, file->captured->module);
    if (file->role == ROLE_MODULE && file->captured->stage.length)
        file->stage = stage_make(file->captured->stage);
    return known;
}

static void settle_names(Arena *arena, FileSet *set) {
    VECTOR_SORT(&set->files, compare_files);
    naming_separate(arena, set->files.items, set->files.count, &set->warnings);
}

/* A file below the root that was added last. */
static CommitFile file_below_root(Arena *arena, const FileSet *set, Text below, FileRole role) {
    const uint32_t index = set->roots.count - 1;
    const FileRoot *root = &set->roots.items[index];
    const Text folder = text_is(root->folder, ".") ? TEXT("") : root->folder;
    return (CommitFile){.path = path_join(arena, root->config, below),
                        .role = role,
                        .config = root->config,
                        .root = index,
                        .origin = path_join(arena, folder, below).bytes};
}

static void add_file(Arena *arena, FileSet *set, Text below, bool named_by_user) {
    CommitFile file = file_below_root(arena, set, below, ROLE_MODULE);
    const bool is_known = name_file(arena, set, &file);
    /* What lies beside a capture's files is no part of it. */
    const bool is_captured = set->roots.items[file.root].manifest != NULL;
    if (is_known || named_by_user || (!is_captured && file_is_supported_binary(file.origin))) {
        file.stray_link = !named_by_user && !bounds_allow_link(&set->bounds, file.origin);
        VECTOR_PUSH(arena, &set->files, file);
        return;
    }
    if (file_holds_compiled_code(file.origin))
        VECTOR_PUSH(arena, &set->passed_over, file.path);
    if (!text_is_ignoring_case(path_extension(below), "cubin"))
        return;
    const Text advice =
        arena_format(arena, "%s: a cubin is not read; convert it with `nvdisasm %s > %s.sass`",
                     file.path.bytes, file.path.bytes, file.module.bytes);
    VECTOR_PUSH(arena, &set->warnings,
                (Problem){.path = file.path, .module = file.module, .message = advice});
}

/* The folder x.passes stands for a file x.passes.txt, unless there is one. */
static void add_dump_folder(Arena *arena, FileSet *set, Text below) {
    const Text name = arena_format(arena, "%.*s.txt", TEXT_FORMAT(below));
    const char *folder = file_below_root(arena, set, below, ROLE_PASSES).origin;
    if (!folder_exists(folder) ||
        file_exists(file_below_root(arena, set, name, ROLE_PASSES).origin))
        return;
    const uint32_t count = set->files.count;
    add_file(arena, set, name, false);
    if (set->files.count == count)
        return;
    set->files.items[count].origin = folder;
    set->files.items[count].stray_link = !bounds_allow_link(&set->bounds, folder);
}

static bool add_folder(Arena *arena, FileSet *set, const char *folder, Error *error) {
    CommitFile manifest = file_below_root(arena, set, TEXT(MANIFEST_NAME), ROLE_MANIFEST);
    if (file_exists(manifest.origin)) {
        manifest.stray_link = !bounds_allow_link(&set->bounds, manifest.origin);
        load_manifest(arena, set, &manifest);
        const Manifest *loaded = set->roots.items[manifest.root].manifest;
        if (loaded)
            bounds_add_manifest(arena, &set->bounds, loaded, folder);
        VECTOR_PUSH(arena, &set->files, manifest);
        const Text mark = path_join(arena, text_of(folder), TEXT(UNFINISHED_CAPTURE_NAME));
        set->roots.items[manifest.root].capture_failed = file_exists(mark.bytes);
    }
    TextVector paths = {0};
    if (!folder_list(arena, folder, &paths, error))
        return false;
    Interner dump_folders = {0};
    for (uint32_t i = 0; i < paths.count; i++) {
        const size_t at = text_find(paths.items[i], ".passes/");
        if (at == TEXT_NOT_FOUND)
            add_file(arena, set, paths.items[i], false);
        else
            interner_add(arena, &dump_folders,
                         text_slice(paths.items[i], 0, at + strlen(".passes")));
    }
    for (uint32_t i = 0; i < dump_folders.texts.count; i++)
        add_dump_folder(arena, set, dump_folders.texts.items[i]);
    return true;
}

static void add_companions(Arena *arena, FileSet *set, Text stem) {
    for (size_t i = 0; i < COMPANION_KIND_COUNT; i++) {
        const Text below = arena_format(arena, "%.*s.%s.%s", TEXT_FORMAT(stem),
                                        companion_kinds[i].kind, companion_kinds[i].extension);
        if (file_exists(file_below_root(arena, set, below, ROLE_MODULE).origin))
            add_file(arena, set, below, false);
    }
    add_dump_folder(arena, set, arena_format(arena, "%.*s.passes", TEXT_FORMAT(stem)));
}

/* A single file brings along the inputs, remarks and the like that lie beside it. */
static void add_single_file(Arena *arena, FileSet *set, Text name) {
    add_file(arena, set, name, true);
    const CommitFile module = set->files.items[set->files.count - 1];
    if (module.role != ROLE_MODULE)
        return;
    const Text stem = path_base_name(module.module);
    add_companions(arena, set, stem);
    if (module.stage.label.length)
        add_companions(
            arena, set,
            arena_format(arena, "%.*s.%.*s", TEXT_FORMAT(stem), TEXT_FORMAT(module.stage.label)));
}

static bool fail_to_find(const char *path, const char *problem, Error *error) {
    SCOPED(buffer_release) Buffer known = {0};
    formats_list_extensions(&known);
    return error_in_file(error, path, "%s; looked for ELF files, and for files ending in %s",
                         problem, buffer_string(&known));
}

static bool add_path(Arena *arena, FileSet *set, const char *path, Text config, Error *error) {
    FileRoot root = {.config = config, .whole = folder_exists(path)};
    if (!root.whole && !file_exists(path))
        return fail_to_find(path, "no such file or folder", error);
    root.folder = arena_copy_text(arena, root.whole ? text_of(path) : path_folder(text_of(path)));
    VECTOR_PUSH(arena, &set->roots, root);
    bounds_add_given(arena, &set->bounds, root.folder.bytes);
    if (root.whole)
        return add_folder(arena, set, path, error);
    add_single_file(arena, set, path_base_name(text_of(path)));
    return true;
}

/* Those that were named, else those in the first PATH, else those in the current folder. */
static bool add_settings(Arena *arena, const FileSetRequest *request, FileSet *set, Error *error) {
    const char *in_path = path_join(arena, text_of(request->paths[0]), TEXT(SETTINGS_FILE)).bytes;
    CommitFile file = {.path = path_join(arena, text_of(request->config), TEXT(SETTINGS_FILE)),
                       .role = ROLE_SETTINGS,
                       .config = text_of(request->config)};
    settings_default(&set->settings);
    if (request->settings)
        file.origin = request->settings;
    else if (file_exists(in_path))
        file.origin = in_path;
    else if (file_exists(SETTINGS_FILE))
        file.origin = SETTINGS_FILE;
    else
        return true;
    file.outside = file.origin != in_path;
    VECTOR_PUSH(arena, &set->files, file);
    return load_settings(arena, set, &file, error);
}

/* Two PATHs may name one file, but not two files by one path. */
static bool drop_repeats(FileSet *set, Error *error) {
    VECTOR_SORT(&set->files, compare_files);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        const CommitFile *last = kept ? &set->files.items[kept - 1] : NULL;
        if (!last || !text_equal(file->path, last->path))
            set->files.items[kept++] = *file;
        else if (strcmp(file->origin, last->origin) != 0)
            return error_set(error,
                             "%s and %s would both be stored as '%s'; give the folder above them, "
                             "or ingest each with its own --config or --commit",
                             last->origin, file->origin, file->path.bytes);
    }
    set->files.count = kept;
    return true;
}

/* Modules are dealt out in turn, each with all its stages and companions. */
static void deal_shares(Arena *arena, const FileSetRequest *request, FileSet *set) {
    Interner modules = {0};
    for (uint32_t i = 0; i < set->files.count; i++) {
        CommitFile *file = &set->files.items[i];
        file->in_share = true;
        if (!request->shard_count || !file->module.length)
            continue;
        const uint32_t number = interner_add(arena, &modules, file->module);
        file->in_share = number % request->shard_count == request->shard - 1;
    }
}

static bool has_module(const FileSet *set) {
    for (uint32_t i = 0; i < set->files.count; i++)
        if (set->files.items[i].role == ROLE_MODULE)
            return true;
    return false;
}

bool fileset_from_paths(Arena *arena, const FileSetRequest *request, FileSet *set, Error *error) {
    *set = (FileSet){0};
    if (!add_settings(arena, request, set, error))
        return false;
    for (uint32_t i = 0; i < request->source_root_count; i++)
        bounds_add_source_root(arena, &set->bounds, request->source_roots[i]);
    for (uint32_t i = 0; i < request->path_count; i++)
        if (!add_path(arena, set, request->paths[i], text_of(request->config), error))
            return false;
    /* A plugin may yet write modules. */
    if (!has_module(set) && !set->settings.plugins.count) {
        if (set->warnings.count)
            return error_set(error, "%s", set->warnings.items[0].message.bytes);
        return fail_to_find(request->paths[0], "nothing to read", error);
    }
    if (!drop_repeats(set, error))
        return false;
    settle_names(arena, set);
    deal_shares(arena, request, set);
    return true;
}

static uint32_t root_of_config(Arena *arena, FileSet *set, Text config) {
    for (uint32_t i = 0; i < set->roots.count; i++)
        if (text_equal(set->roots.items[i].config, config))
            return i;
    VECTOR_PUSH(arena, &set->roots, (FileRoot){.config = config});
    return set->roots.count - 1;
}

bool fileset_from_archive(Arena *arena, Store *store, CommitId commit, FileSet *set, Error *error) {
    *set = (FileSet){.store = store};
    if (!settings_from_store(arena, store, commit, &set->settings, error))
        return false;
    ArchivedFileList archive = {0};
    if (!store_list_archive(store, arena, commit, &archive, error))
        return false;
    for (uint32_t i = 0; i < archive.count; i++) {
        const ArchivedFile *archived = &archive.items[i];
        const CommitFile file = {.path = archived->path,
                                 .role = archived->role,
                                 .config = archived->part.config,
                                 .root = root_of_config(arena, set, archived->part.config),
                                 .outside = archived->outside,
                                 .blob = archived->blob,
                                 .hashed = true,
                                 .content = archived->content,
                                 .in_share = true};
        VECTOR_PUSH(arena, &set->files, file);
        if (file.role == ROLE_MANIFEST)
            load_manifest(arena, set, &file);
    }
    /* Only now are the manifests known. */
    for (uint32_t i = 0; i < set->files.count; i++)
        if (file_role_belongs_to_module(set->files.items[i].role))
            name_file(arena, set, &set->files.items[i]);
    settle_names(arena, set);
    return true;
}
