/* from_paths.c: finds the files that a program is assembled from. `ingest` is told the top folder
 * of a commit; here it is not known, so the folders above the module stand in for it. */
#include "engine/run/from_paths.h"

#include "engine/base/files.h"
#include "engine/fileset/naming.h"
#include "engine/run/cases/symbols.h"

/* How a module that the user pointed at takes part, the strongest way first. */
typedef enum { NAMED_ITSELF, IN_NAMED_FOLDER, ONLY_AT_HAND } Mention;

typedef struct {
    Arena *arena;
    FileSet *set;
    TextVector folders; /* the module's, and those above it */
    Interner origins;   /* resolved, by file, so that the home may also lie in a linked folder */
    VECTOR(Mention) mentions; /* by file */
    Error *error;
} Finder;

/* Up to the current folder, or for a module elsewhere up to the root. */
static void list_folders_above(Finder *finder, const char *module) {
    const Text current = path_resolve(finder->arena, ".");
    Text folder = path_resolve(finder->arena,
                               arena_copy_text(finder->arena, path_folder(text_of(module))).bytes);
    while (folder.length) {
        VECTOR_PUSH(finder->arena, &finder->folders, folder);
        if (text_equal(folder, current) || text_is(folder, "/"))
            return;
        folder = path_folder(folder);
    }
}

static bool load_settings(Finder *finder, const char *named) {
    const char *path = named;
    for (uint32_t i = 0; !path && i < finder->folders.count; i++) {
        const Text candidate =
            path_join(finder->arena, finder->folders.items[i], TEXT(SETTINGS_FILE));
        if (file_exists(candidate.bytes))
            path = candidate.bytes;
    }
    return settings_read(finder->arena, path, &finder->set->settings, finder->error);
}

static CommitFile name_module(const Finder *finder, const char *origin, Text name) {
    CommitFile file = {.path = name, .origin = origin};
    naming_classify(finder->arena, &finder->set->settings.stages, &file);
    return file;
}

/* Whatever the user links is taken for IR of the home's stage, since only a pool links. */
static void add_module(Finder *finder, CommitFile file, Mention mention) {
    FileSet *set = finder->set;
    Text origin = path_resolve(finder->arena, file.origin);
    if (!origin.bytes)
        origin = text_of(file.origin);
    const uint32_t number = interner_add(finder->arena, &finder->origins, origin);
    if (number < set->files.count) {
        finder->mentions.items[number] = LESSER(finder->mentions.items[number], mention);
        return;
    }
    file.role = ROLE_MODULE;
    file.stage.format = &llvm_format;
    if (set->files.count) {
        const CommitFile *home = &set->files.items[0];
        file.stage = home->stage;
        if (!file.captured && text_equal(file.module, home->module) &&
            !text_contains(file.path, ".rcgu."))
            file.module = text_of(file.origin); /* it only shares the home's name */
    }
    VECTOR_PUSH(finder->arena, &set->files, file);
    VECTOR_PUSH(finder->arena, &finder->mentions, mention);
}

/* Adds the folder's modules of the home's stage, or with any_stage all its LLVM IR. */
static uint32_t add_stage(Finder *finder, const char *folder, const TextVector *names,
                          bool any_stage) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *origin = path_join(finder->arena, text_of(folder), names->items[i]).bytes;
        const CommitFile file = name_module(finder, origin, names->items[i]);
        const Stage *home = &finder->set->files.items[0].stage;
        if (file.role != ROLE_MODULE || text_starts_with(path_base_name(file.path), "._"))
            continue;
        if (any_stage ? !file.stage.format->runs_in_vm : !text_equal(file.stage.name, home->name))
            continue;
        add_module(finder, file, IN_NAMED_FOLDER);
        count++;
    }
    return count;
}

static bool add_link(Finder *finder, const char *path) {
    if (!folder_exists(path)) {
        add_module(finder, name_module(finder, path, path_base_name(text_of(path))), NAMED_ITSELF);
        return true;
    }
    TextVector names = {0};
    if (!folder_list(finder->arena, path, &names, finder->error))
        return false;
    if (add_stage(finder, path, &names, false) || add_stage(finder, path, &names, true))
        return true;
    return error_in_file(finder->error, path, "there is no .ll or .bc file to link");
}

static bool is_in_executable(const ManifestExecutable *executable, Text module) {
    for (uint32_t i = 0; i < executable->modules.count; i++)
        if (text_equal(executable->modules.items[i], module))
            return true;
    return false;
}

/* A module that `capture` wrote gets its name from the manifest, and has the others at hand. */
static bool add_captured(Finder *finder) {
    Arena *arena = finder->arena;
    const Text whole = finder->origins.texts.items[0];
    const Text folder = manifest_folder_above(arena, whole);
    if (!folder.length)
        return true;
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    if (!manifest_read(arena, path_join(arena, folder, TEXT(MANIFEST_NAME)).bytes, manifest,
                       finder->error))
        return false;
    const ManifestFile *own = manifest_file(manifest, text_from(whole, folder.length + 1));
    if (!own)
        return true;
    finder->set->roots.items[0].manifest = manifest;
    const char *top = arena_copy_text(arena, folder).bytes;
    bounds_add_given(arena, &finder->set->bounds, top);
    bounds_add_manifest(arena, &finder->set->bounds, manifest, top);
    CommitFile *home = &finder->set->files.items[0];
    home->captured = own;
    home->path = own->path;
    home->module = own->module;
    const ManifestExecutable *executable = manifest_executable(manifest, own->module);
    for (uint32_t i = 0; i < manifest->files.count; i++) {
        const ManifestFile *other = &manifest->files.items[i];
        if (!text_equal(other->stage, own->stage) ||
            (executable && !is_in_executable(executable, other->module)))
            continue;
        const CommitFile file = {.path = other->path,
                                 .module = other->module,
                                 .origin = path_join(arena, folder, other->path).bytes,
                                 .captured = other};
        add_module(finder, file, ONLY_AT_HAND);
    }
    return true;
}

/* Beside the inputs file, else below one of the folders above the module. NULL if nowhere. */
static const char *find_listed(const Finder *finder, const char *inputs, Text listed) {
    Arena *arena = finder->arena;
    const Text stage = finder->set->files.items[0].stage.name;
    for (uint32_t i = 0; i <= finder->folders.count; i++) {
        const Text folder = i ? finder->folders.items[i - 1] : path_folder(text_of(inputs));
        const Text bare = path_join(arena, folder, listed);
        const Text candidates[] = {
            arena_format(arena, "%s.%.*s", bare.bytes, TEXT_FORMAT(stage)),
            arena_format(arena, "%s.%.*s.gz", bare.bytes, TEXT_FORMAT(stage)), bare};
        for (size_t j = 0; j < COUNT_OF(candidates); j++)
            if (file_exists(candidates[j].bytes))
                return candidates[j].bytes;
    }
    return NULL;
}

/* Gives an entry of the `link` list the name that its module has in the set. */
static bool resolve_listed(Finder *finder, const char *inputs, Text *listed) {
    const char *origin = find_listed(finder, inputs, *listed);
    if (origin) {
        const Text name = path_normalize(finder->arena, *listed);
        add_module(finder, (CommitFile){.path = name, .module = name, .origin = origin},
                   ONLY_AT_HAND);
        const uint32_t number =
            interner_find(&finder->origins, path_resolve(finder->arena, origin));
        if (number != TABLE_NONE)
            *listed = finder->set->files.items[number].module;
        return true;
    }
    for (uint32_t i = 0; i < finder->set->files.count; i++) {
        const CommitFile *file = &finder->set->files.items[i];
        if (symbols_is_module(file->module, *listed) ||
            symbols_is_module(text_of(file->origin), *listed)) {
            *listed = file->module;
            return true;
        }
    }
    return error_in_file(finder->error, inputs,
                         "link: there is no module '%s'; give it with --link", listed->bytes);
}

/* The module's project and the current folder stand in for the top folder. */
static void find_bounds(Finder *finder, const ProgramPaths *paths) {
    Arena *arena = finder->arena;
    ReadBounds *bounds = &finder->set->bounds;
    const Text module_folder = arena_copy_text(arena, path_folder(text_of(paths->module)));
    const Text inputs_folder = arena_copy_text(arena, path_folder(text_of(paths->inputs)));
    bounds_add_given(arena, bounds, module_folder.bytes);
    bounds_add_given(arena, bounds, inputs_folder.bytes);
    bounds_add_project(arena, bounds, module_folder.bytes);
    if (!text_is(path_resolve(arena, "."), "/"))
        bounds_add_source_root(arena, bounds, ".");
    for (uint32_t i = 0; i < paths->source_roots.count; i++)
        bounds_add_source_root(arena, bounds, paths->source_roots.items[i].bytes);
}

static bool load_cases(Finder *finder, const char *inputs, LoadedCases *cases) {
    const CommitFile file = {.path = path_base_name(text_of(inputs)),
                             .role = ROLE_INPUTS,
                             .origin = inputs,
                             .may_be_pipe = true};
    if (!cases_load(finder->arena, finder->set, &file, cases, finder->error))
        return false;
    for (uint32_t i = 0; i < cases->file.link.count; i++)
        if (!resolve_listed(finder, inputs, &cases->file.link.items[i]))
            return false;
    return true;
}

static bool defines_main(const LlvmModule *module) {
    const LlvmGlobal *main = llvm_find_global(module, TEXT("main"));
    return main && main->defined;
}

/* For cases a folder is an archive, as under `ingest`, and a `link` list outranks every --link.
 * For main, a folder's modules are the program's objects, but for other programs among them. */
static bool is_required(const LinkModule *module, Mention mention, const CaseFile *cases) {
    if (cases)
        return mention == NAMED_ITSELF && !cases->link.count;
    if (mention == IN_NAMED_FOLDER)
        return !defines_main(module->parsed);
    return mention == NAMED_ITSELF;
}

static bool assemble(const Finder *finder, PathProgram *program, const CaseFile *cases) {
    Linker *linker = &program->linker;
    if (!linker_open(linker, &program->set, NULL, NO_COMMIT, finder->error))
        return false;
    if (!linker_prepare(linker, &linker->modules[0], finder->error))
        return false;
    VECTOR(LinkModule *) named = {0};
    for (uint32_t i = 1; i < program->set.files.count; i++)
        if (is_required(&linker->modules[i], finder->mentions.items[i], cases))
            VECTOR_PUSH(finder->arena, &named, &linker->modules[i]);
    const ProgramRequest request = {.home = &linker->modules[0],
                                    .cases = cases,
                                    .named = named.items,
                                    .named_count = named.count,
                                    .has_chosen_pool = true};
    return program_assemble(finder->arena, linker, &request, &program->linked, finder->error);
}

bool path_program_load(const ProgramPaths *paths, PathProgram *program, Error *error) {
    Finder finder = {.arena = &program->arena, .set = &program->set, .error = error};
    VECTOR_PUSH(finder.arena, &program->set.roots, (FileRoot){0});
    list_folders_above(&finder, paths->module);
    /* Settings hold the limits of cases, and main has none of those. */
    if (paths->inputs && !load_settings(&finder, paths->settings))
        return false;
    add_module(&finder, name_module(&finder, paths->module, path_base_name(text_of(paths->module))),
               NAMED_ITSELF);
    if (!add_captured(&finder))
        return false;
    for (uint32_t i = 0; i < paths->links.count; i++)
        if (!add_link(&finder, paths->links.items[i].bytes))
            return false;
    if (!paths->inputs)
        return assemble(&finder, program, NULL);
    find_bounds(&finder, paths);
    if (!load_cases(&finder, paths->inputs, &program->cases))
        return false;
    return assemble(&finder, program, &program->cases.file);
}

void path_program_release(PathProgram *program) {
    linker_release(&program->linker);
    arena_release(&program->arena);
}
