/* fileset.c: finding a file of a set, and reading it. */
#include "engine/fileset/fileset.h"

#include "engine/base/files.h"
#include "engine/base/yaml_reader.h"
#include "engine/store/read.h"

static bool read_as_given(Arena *arena, const FileSet *set, const CommitFile *file, Text *content,
                          Error *error) {
    if (!file->origin)
        return store_load_blob(set->store, arena, file->blob, content, error);
    if (file->stray_link)
        return error_in_file(error, file->origin,
                             "this link leads to another kind of file, which may be private, so "
                             "it is not read; put a copy in its place");
    /* A module is a pipe only if the user named it, as in `irlens diff <(...) <(...)`. */
    if (file->role == ROLE_MODULE || file->may_be_pipe)
        return file_read(arena, file->origin, content, error);
    const size_t limit = file->role == ROLE_SETTINGS ? YAML_SIZE_LIMIT : FILE_SIZE_LIMIT;
    return file_read_regular(arena, file->origin, limit, content, error);
}

bool fileset_read(Arena *arena, const FileSet *set, const CommitFile *file, Text *content,
                  Error *error) {
    if (!read_as_given(arena, set, file, content, error))
        return false;
    if (file->role == ROLE_MANIFEST)
        *content = manifest_hide_values(arena, *content);
    if (file->role == ROLE_MODULE && file->origin)
        *content = definitions_hide_in_output(arena, *content);
    return true;
}

const char *fileset_display_name(const CommitFile *file) {
    return file->origin && !file->temporary ? file->origin : file->path.bytes;
}

void fileset_list_origins(Arena *arena, const FileSet *set, TextVector *origins) {
    for (uint32_t i = 0; i < set->files.count; i++)
        if (set->files.items[i].origin)
            VECTOR_PUSH(arena, origins, text_of(set->files.items[i].origin));
}

/* The first file whose path is not less than `path`. */
static uint32_t lower_bound(const FileSet *set, Text path) {
    uint32_t low = 0, high = set->files.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (text_compare(set->files.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CommitFile *fileset_find(const FileSet *set, Text path) {
    const uint32_t at = lower_bound(set, path);
    if (at == set->files.count || !text_equal(set->files.items[at].path, path))
        return NULL;
    return &set->files.items[at];
}

const CommitFile *fileset_companion(const FileSet *set, const CommitFile *module, FileRole role) {
    const CommitFile *general = NULL;
    /* A companion's path is its module's name and then a dot, or the dash of a crate's hash. So
     * the module "m1" need not look at "m10" and "m11". */
    const size_t length = module->module.length;
    for (uint32_t i = lower_bound(set, module->module); i < set->files.count; i++) {
        const CommitFile *file = &set->files.items[i];
        if (!text_equal(text_slice(file->path, 0, length), module->module))
            break;
        if (file->path.length > length && (unsigned char)file->path.bytes[length] > '.')
            break;
        if (file->role != role || !text_equal(file->module, module->module))
            continue;
        if (text_equal(file->stage.label, module->stage.label))
            return file;
        if (!file->stage.label.length)
            general = file;
    }
    return general;
}

Text fileset_below_root(const CommitFile *file, Text path) {
    return file->config.length ? text_from(path, file->config.length + 1) : path;
}

bool fileset_case_file(Arena *arena, const FileSet *set, const CommitFile *from, Text name,
                       CommitFile *file, Error *error) {
    const Text folder = path_folder(fileset_below_root(from, from->path));
    const Text below = path_normalize(arena, path_join(arena, folder, name));
    const bool outside = !path_stays_inside(below);
    *file = (CommitFile){.path = outside ? below : path_join(arena, from->config, below),
                         .role = ROLE_CASE_FILE,
                         .config = from->config,
                         .root = from->root,
                         .outside = outside,
                         .in_share = from->in_share};
    if (from->origin) {
        file->origin = path_join(arena, path_folder(text_of(from->origin)), name).bytes;
        return bounds_check_case_file(&set->bounds, file->origin, error);
    }
    const CommitFile *archived = fileset_find(set, file->path);
    if (!archived)
        return error_in_file(error, file->path.bytes, "this file is not in the archive");
    *file = *archived;
    return true;
}

void fileset_list_case_folder(Arena *arena, const FileSet *set, const CommitFile *from, Text name,
                              TextVector *paths) {
    CommitFile folder;
    Error ignored; /* a folder that lists nothing is then read as a file, which says why not */
    fileset_case_file(arena, set, from, name, &folder, &ignored);
    if (from->origin) {
        const Text resolved = path_resolve(arena, folder.origin);
        if (folder_exists(folder.origin) && bounds_contain(&set->bounds, resolved))
            folder_list(arena, folder.origin, paths, &ignored);
        return;
    }
    const Text prefix = arena_format(arena, "%.*s/", TEXT_FORMAT(folder.path));
    for (uint32_t i = 0; i < set->files.count; i++) {
        Text path = set->files.items[i].path;
        if (text_skip(&path, prefix.bytes))
            VECTOR_PUSH(arena, paths, path);
    }
}

void problem_add(Arena *arena, ProblemList *problems, const CommitFile *file, const Error *error) {
    const Problem problem = {
        .path = file->path, .module = file->module, .message = error_text(arena, error)};
    VECTOR_PUSH(arena, problems, problem);
}
