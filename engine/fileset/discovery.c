/* discovery.c: gathers an FileSet from folders or from the archive; both are named alike. */
#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/fileset/naming.h"
#include "engine/model/format.h"
#include "engine/store/read.h"

static int compare_files(const void *left, const void *right) {
    const CommitFile *first = left, *second = right;
    const int order = text_compare(first->path, second->path);
    return order ? order : (first->root > second->root) - (first->root < second->root);
}

static bool load_settings(Arena *arena, FileSet *inputs, const CommitFile *file, Error *error) {
    Text content;
    Source source;
    return fileset_read(arena, inputs, file, &content, error) &&
           source_decode(arena, fileset_display_name(file), content, &source, error) &&
           settings_parse(arena, &source, &inputs->settings, error);
}

static bool load_manifest(Arena *arena, FileSet *inputs, const CommitFile *file, Error *error) {
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    Text content;
    if (!manifest)
        return error_memory(error);
    if (!fileset_read(arena, inputs, file, &content, error) ||
        !manifest_parse(arena, fileset_display_name(file), content, manifest, error))
        return problem_add(arena, &inputs->problems, file, error);
    inputs->roots.items[file->root].manifest = manifest;
    for (uint32_t i = 0; i < manifest->failures.count; i++) {
        const ManifestFailure *failure = &manifest->failures.items[i];
        const Problem problem = {TEXT(""), path_join(arena, file->config, failure->module),
                                 arena_format(arena, "%s did not compile: %s",
                                              failure->module.bytes, failure->message.bytes)};
        if (!problem.module.bytes || !problem.message.bytes ||
            !VECTOR_PUSH(arena, &inputs->problems, problem))
            return error_memory(error);
    }
    return true;
}

static bool name_file(Arena *arena, const FileSet *inputs, CommitFile *file, bool *known) {
    const Manifest *manifest = inputs->roots.items[file->root].manifest;
    if (!naming_classify(arena, &inputs->settings.stages, file, known))
        return false;
    file->captured =
        manifest ? manifest_file(manifest, fileset_below_root(file, file->path)) : NULL;
    if (!file->captured)
        return true;
    file->module = path_join(arena, file->config, file->captured->module);
    if (file->role == ROLE_MODULE && file->captured->stage.length) {
        file->stage = file->captured->stage;
        const size_t dot = text_find_last(file->stage, '.');
        file->label = text_slice(file->stage, 0, dot == TEXT_NOT_FOUND ? 0 : dot);
    }
    return file->module.bytes;
}

static bool settle_names(Arena *arena, FileSet *inputs, Error *error) {
    VECTOR_SORT(&inputs->files, compare_files);
    return naming_separate(arena, inputs->files.items, inputs->files.count, &inputs->warnings) ||
           error_memory(error);
}

static bool make_file(Arena *arena, const FileSet *inputs, Text below, FileRole role,
                      CommitFile *file) {
    const uint32_t index = inputs->roots.count - 1;
    const FileRoot *root = &inputs->roots.items[index];
    *file = (CommitFile){
        .path = path_join(arena, root->config, below),
        .role = role,
        .config = root->config,
        .root = index,
        .origin =
            path_join(arena, text_is(root->folder, ".") ? TEXT("") : root->folder, below).bytes};
    return file->path.bytes && file->origin;
}

static bool add_file(Arena *arena, FileSet *inputs, Text below, bool named_by_user) {
    CommitFile file;
    bool known;
    if (!make_file(arena, inputs, below, ROLE_MODULE, &file) ||
        !name_file(arena, inputs, &file, &known))
        return false;
    if (known || named_by_user)
        return VECTOR_PUSH(arena, &inputs->files, file);
    if (!text_is_ignoring_case(path_extension(below), "cubin"))
        return true;
    const Text advice =
        arena_format(arena, "%s: a cubin is not read; convert it with `nvdisasm %s > %s.sass`",
                     file.path.bytes, file.path.bytes, file.module.bytes);
    return advice.bytes &&
           VECTOR_PUSH(arena, &inputs->warnings, (Problem){file.path, file.module, advice});
}

static bool add_folder(Arena *arena, FileSet *inputs, const char *folder, Error *error) {
    TextVector paths = {0};
    CommitFile manifest;
    if (!make_file(arena, inputs, TEXT(MANIFEST_NAME), ROLE_MANIFEST, &manifest))
        return error_memory(error);
    if (file_exists(manifest.origin) &&
        !(load_manifest(arena, inputs, &manifest, error) &&
          (VECTOR_PUSH(arena, &inputs->files, manifest) || error_memory(error))))
        return false;
    if (!folder_list(arena, folder, &paths, error))
        return false;
    for (uint32_t i = 0; i < paths.count; i++)
        if (!add_file(arena, inputs, paths.items[i], false))
            return error_memory(error);
    return true;
}

/* A single file brings along the inputs, remarks and the like that lie beside it. */
static bool add_single_file(Arena *arena, FileSet *inputs, Text name) {
    static const char *const endings[] = {".inputs.json", ".opt.yaml", ".ptxas.txt",
                                          ".records.jsonl"};
    if (!add_file(arena, inputs, name, true))
        return false;
    const CommitFile module = inputs->files.items[inputs->files.count - 1];
    for (size_t i = 0;
         module.role == ROLE_MODULE && i < COUNT_OF(endings) * (1 + (module.label.length > 0));
         i++) {
        const Text label = i < COUNT_OF(endings) ? TEXT("") : module.label;
        const Text below = arena_format(
            arena, "%.*s%s%.*s%s", TEXT_FORMAT(path_base_name(module.module)),
            label.length ? "." : "", TEXT_FORMAT(label), endings[i % COUNT_OF(endings)]);
        CommitFile file;
        if (!below.bytes || !make_file(arena, inputs, below, ROLE_MODULE, &file) ||
            (file_exists(file.origin) && !add_file(arena, inputs, below, false)))
            return false;
    }
    return true;
}

static bool fail_to_find(const char *path, const char *problem, Error *error) {
    SCOPED(buffer_release) Buffer known = {0};
    formats_list_extensions(&known);
    error_at(error, (Location){path}, "%s; looked for compiler output in files ending in %s",
             problem, buffer_string(&known));
    buffer_release(&known);
    return false;
}

static bool add_path(Arena *arena, FileSet *inputs, const char *path, Text config, Error *error) {
    const bool folder = folder_exists(path);
    if (!folder && !file_exists(path))
        return fail_to_find(path, "no such file or folder", error);
    const FileRoot root = {
        config, arena_copy_text(arena, folder ? text_of(path) : path_folder(text_of(path))),
        .whole = folder};
    if (!root.folder.bytes || !VECTOR_PUSH(arena, &inputs->roots, root))
        return error_memory(error);
    return folder ? add_folder(arena, inputs, path, error)
                  : add_single_file(arena, inputs, path_base_name(text_of(path))) ||
                        error_memory(error);
}

static bool add_settings(Arena *arena, const FileSetRequest *request, FileSet *inputs,
                         Error *error) {
    const char *beside = path_join(arena, text_of(request->paths[0]), TEXT(SETTINGS_FILE)).bytes;
    CommitFile file = {.path = path_join(arena, text_of(request->config), TEXT(SETTINGS_FILE)),
                       .role = ROLE_SETTINGS,
                       .config = text_of(request->config)};
    if (!beside || !file.path.bytes)
        return error_memory(error);
    file.origin = request->settings     ? request->settings
                  : file_exists(beside) ? beside
                                        : SETTINGS_FILE;
    file.outside = file.origin != beside;
    settings_default(&inputs->settings);
    return (!request->settings && !file_exists(file.origin)) ||
           (load_settings(arena, inputs, &file, error) &&
            (VECTOR_PUSH(arena, &inputs->files, file) || error_memory(error)));
}

/* Two PATHs may name one file, but not two files by one path. */
static bool drop_repeats(FileSet *inputs, Error *error) {
    VECTOR_SORT(&inputs->files, compare_files);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i],
                         *last = kept ? &inputs->files.items[kept - 1] : NULL;
        if (!last || !text_equal(file->path, last->path))
            inputs->files.items[kept++] = *file;
        else if (strcmp(file->origin, last->origin) != 0)
            return error_set(error,
                             "%s and %s would both be stored as '%s'; give the folder above them, "
                             "or ingest each with its own --config or --commit",
                             last->origin, file->origin, file->path.bytes);
    }
    inputs->files.count = kept;
    return true;
}

/* Modules are dealt out in turn, each with all its stages and companions. */
static bool deal_shares(Arena *arena, const FileSetRequest *request, FileSet *inputs) {
    Interner modules = {0};
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        CommitFile *file = &inputs->files.items[i];
        const bool dealt = request->shard_count && file->module.length;
        const uint32_t number = dealt ? interner_add(arena, &modules, file->module) : 0;
        if (number == TABLE_NONE)
            return false;
        file->in_share = !dealt || number % request->shard_count == request->shard - 1;
    }
    return true;
}

bool fileset_from_paths(Arena *arena, const FileSetRequest *request, FileSet *inputs,
                        Error *error) {
    *inputs = (FileSet){0};
    if (!add_settings(arena, request, inputs, error))
        return false;
    for (uint32_t i = 0; i < request->path_count; i++)
        if (!add_path(arena, inputs, request->paths[i], text_of(request->config), error))
            return false;
    bool found = inputs->settings.plugins.count > 0;
    for (uint32_t i = 0; i < inputs->files.count; i++)
        found |= inputs->files.items[i].role == ROLE_MODULE;
    if (!found && inputs->warnings.count)
        return error_set(error, "%s", inputs->warnings.items[0].message.bytes);
    if (!found)
        return fail_to_find(request->paths[0], "nothing to read", error);
    return drop_repeats(inputs, error) && settle_names(arena, inputs, error) &&
           (deal_shares(arena, request, inputs) || error_memory(error));
}

static bool add_archived(Arena *arena, FileSet *inputs, const ArchivedFile *archived) {
    CommitFile file = {.path = archived->path,
                       .role = archived->role,
                       .config = archived->part.config,
                       .outside = archived->outside,
                       .blob = archived->blob,
                       .hashed = true,
                       .content = archived->content,
                       .in_share = true};
    while (file.root < inputs->roots.count &&
           !text_equal(inputs->roots.items[file.root].config, file.config))
        file.root++;
    return (file.root < inputs->roots.count ||
            VECTOR_PUSH(arena, &inputs->roots, (FileRoot){file.config})) &&
           VECTOR_PUSH(arena, &inputs->files, file);
}

bool fileset_from_archive(Arena *arena, Store *store, CommitId commit, FileSet *inputs,
                          Error *error) {
    *inputs = (FileSet){.store = store};
    settings_default(&inputs->settings);
    ArchivedFileList archive = {0};
    if (!store_list_archive(store, arena, commit, &archive, error))
        return false;
    for (uint32_t i = 0; i < archive.count; i++) {
        if (!add_archived(arena, inputs, &archive.items[i]))
            return error_memory(error);
        const CommitFile *file = &inputs->files.items[i];
        if ((file->role == ROLE_SETTINGS && !load_settings(arena, inputs, file, error)) ||
            (file->role == ROLE_MANIFEST && !load_manifest(arena, inputs, file, error)))
            return false;
    }
    for (uint32_t i = 0; i < inputs->files.count; i++) {
        CommitFile *file = &inputs->files.items[i];
        bool known;
        if (file->role <= ROLE_RECORDS && !name_file(arena, inputs, file, &known))
            return error_memory(error);
    }
    return settle_names(arena, inputs, error);
}
