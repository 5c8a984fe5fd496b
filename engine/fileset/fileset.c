/* fileset.c: finding a file of a set, and reading it. */
#include "engine/fileset/fileset.h"

#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/store/read.h"

bool fileset_read(Arena *arena, const FileSet *inputs, const CommitFile *file, Text *content,
                  Error *error) {
    if (!file->origin)
        return store_load_blob(inputs->store, arena, file->blob, content, error);
    /* A module is a pipe only if the user named it, as in `irlens diff <(...) <(...)`. */
    return file->role == ROLE_MODULE
               ? file_read(arena, file->origin, content, error)
               : file_read_regular(arena, file->origin,
                                   file->role == ROLE_SETTINGS ? SETTINGS_SIZE_LIMIT
                                                               : FILE_SIZE_LIMIT,
                                   content, error);
}

const char *fileset_display_name(const CommitFile *file) {
    return file->origin && !file->temporary ? file->origin : file->path.bytes;
}

/* The first file whose path is not less than `path`. */
static uint32_t lower_bound(const FileSet *inputs, Text path) {
    uint32_t low = 0, high = inputs->files.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (text_compare(inputs->files.items[middle].path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const CommitFile *fileset_find(const FileSet *inputs, Text path) {
    const uint32_t at = lower_bound(inputs, path);
    return at < inputs->files.count && text_equal(inputs->files.items[at].path, path)
               ? &inputs->files.items[at]
               : NULL;
}

const CommitFile *fileset_companion(const FileSet *inputs, const CommitFile *module,
                                    FileRole role) {
    const CommitFile *general = NULL;
    /* A companion's path starts with its module's name. */
    for (uint32_t i = lower_bound(inputs, module->module); i < inputs->files.count; i++) {
        const CommitFile *file = &inputs->files.items[i];
        if (!text_equal(text_slice(file->path, 0, module->module.length), module->module))
            break;
        if (file->role != role || !text_equal(file->module, module->module))
            continue;
        if (text_equal(file->label, module->label))
            return file;
        general = file->label.length ? general : file;
    }
    return general;
}

Text fileset_below_root(const CommitFile *file, Text path) {
    return file->config.length ? text_from(path, file->config.length + 1) : path;
}

bool fileset_case_file(Arena *arena, const FileSet *inputs, const CommitFile *from, Text name,
                       CommitFile *file, bool *outside, Error *error) {
    const Text joined = path_join(arena, path_folder(fileset_below_root(from, from->path)), name);
    const Text below = joined.bytes ? path_normalize(arena, joined) : joined;
    *outside = !path_stays_inside(below);
    *file = (CommitFile){.path = *outside ? below : path_join(arena, from->config, below),
                         .role = ROLE_CASE_FILE,
                         .config = from->config,
                         .root = from->root,
                         .in_share = from->in_share};
    if (from->origin)
        file->origin = path_join(arena, path_folder(text_of(from->origin)), name).bytes;
    if (!below.bytes || !file->path.bytes || (from->origin && !file->origin))
        return error_memory(error);
    if (from->origin)
        return true;
    const CommitFile *archived = fileset_find(inputs, file->path);
    if (!archived)
        return error_at(error, (Location){file->path.bytes}, "this file is not in the archive");
    *file = *archived;
    return true;
}

bool fileset_executable(Arena *arena, const FileSet *inputs, const CommitFile *module,
                        TextVector *modules, Error *error) {
    const ManifestExecutable *executable =
        module->captured ? manifest_executable(inputs->roots.items[module->root].manifest,
                                               module->captured->module)
                         : NULL;
    for (uint32_t i = 0; executable && i < executable->modules.count; i++) {
        const Text name = path_join(arena, module->config, executable->modules.items[i]);
        if (!name.bytes || !VECTOR_PUSH(arena, modules, name))
            return error_memory(error);
    }
    return true;
}

bool problem_add(Arena *arena, ProblemList *problems, const CommitFile *file, Error *error) {
    if (error->out_of_memory)
        return false;
    SCOPED(buffer_release) Buffer message = {0};
    error_describe(error, &message);
    const Problem problem = {file->path, file->module, buffer_finish(&message, arena)};
    return (problem.message.bytes && VECTOR_PUSH(arena, problems, problem)) || error_memory(error);
}
