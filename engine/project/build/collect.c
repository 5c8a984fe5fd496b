/* collect.c: makes a build's output folder and its list of units from the wrapper's records. Files
 * are linked, not copied: the wrapper never writes to a file of an earlier compilation. */
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/build/toolbox.h"
#include "engine/project/build/units.h"

typedef struct {
    Arena *arena;
    const Workspace *workspace;
    UnitRecords records;
    UnitVector units; /* named */
    Interner folders; /* of the records, numbered as they are */
    Staging staging;
    CaptureResult result;
} Collection;

static bool link_file(Text from, Text to, Error *error) {
    if (!folder_create_for(to.bytes, error))
        return false;
    if (link(from.bytes, to.bytes) == 0)
        return true;
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    if (!file_read(&arena, from.bytes, &content, error))
        return false;
    return file_write(to.bytes, content, error);
}

/* Adds the folders of the units that CMake or Meson still compile, and the sources in other
 * languages, a change to which shows in no module. */
static bool read_database(Collection *collection, Interner *listed) {
    Arena *arena = collection->arena;
    Manifest *manifest = &collection->result.manifest;
    UnitVector units = {0}, skipped = {0};
    Error ignored;
    if (!units_read(arena, collection->staging.project.bytes, &units, &skipped, &ignored))
        return false;
    for (uint32_t i = 0; i < units.count; i++) {
        Compilation *unit = &units.items[i];
        unit->object = path_normalize(arena, path_join(arena, unit->directory, unit->object));
        interner_add(arena, listed, unit_folder(arena, collection->workspace->folder, unit));
        if (text_ends_with(unit->source, ".cu"))
            words_add(arena, &manifest->passed_over, roots_strip(arena, manifest, unit->source));
    }
    units_pass_over(arena, &skipped, manifest);
    return true;
}

/* Whether the database would list the unit. It lacks those of custom commands, and of a project
 * with a build folder of its own, as ExternalProject makes. */
static bool is_of_own_target(const Collection *collection, const Compilation *unit) {
    Arena *arena = collection->arena;
    const Text build = collection->workspace->build;
    if (!path_is_within(unit->object, build))
        return false;
    if (!target_of_object(text_from(unit->object, build.length)).length)
        return false;
    for (Text folder = unit->directory; folder.length > build.length; folder = path_folder(folder))
        if (folder_holds(arena_copy_text(arena, folder).bytes, "CMakeCache.txt"))
            return false;
    return true;
}

/* Leaves out the units that the build no longer has, and probes, whose sources are removed. */
static bool choose_units(Collection *collection, BuildKind kind, Error *error) {
    Arena *arena = collection->arena;
    const Text workspace = collection->workspace->folder;
    if (!unit_records_read(arena, workspace, &collection->records, error))
        return false;
    Interner listed = {0};
    const bool has_database = kind != BUILD_CUSTOM && read_database(collection, &listed);
    for (uint32_t i = 0; i < collection->records.count; i++) {
        const UnitRecord *record = &collection->records.items[i];
        interner_add(arena, &collection->folders, record->folder);
        const bool is_listed = interner_find(&listed, record->folder) != TABLE_NONE;
        const bool is_dropped =
            has_database && !is_listed && is_of_own_target(collection, &record->unit);
        if (is_dropped && !unit_forget(workspace, record, error))
            return false;
        if (is_dropped || !file_exists(record->unit.source.bytes))
            continue;
        VECTOR_PUSH(arena, &collection->units, record->unit);
    }
    units_name(arena, &collection->result.manifest, &collection->units);
    return true;
}

/* An object that a compiler made has its name in it, and one of ours has counters too. */
static bool is_uncounted_object(Text path) {
    SCOPED(arena_release) Arena arena = {0};
    Text content;
    Error ignored;
    if (!file_read_regular(&arena, path.bytes, FILE_SIZE_LIMIT, &content, &ignored))
        return false;
    const bool is_compiled =
        text_contains(content, "GCC: (") || text_contains(content, "clang version");
    return is_compiled && !text_contains(content, "irlens_modules");
}

/* A Makefile may name a compiler by its path, and so pass the toolbox by. */
static void note_uncounted_objects(const Collection *collection, Build *build) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text mirror = collection->workspace->mirror;
    Interner known = {0};
    for (uint32_t i = 0; i < collection->records.count; i++)
        interner_add(&scratch, &known, collection->records.items[i].unit.object);
    TextVector paths = {0};
    workspace_list_files(&scratch, collection->workspace, &paths);
    for (uint32_t i = 0; i < paths.count; i++)
        interner_add(&scratch, &known, path_join(&scratch, mirror, paths.items[i]));
    paths.count = 0;
    Error ignored;
    folder_list(&scratch, mirror.bytes, &paths, &ignored);
    for (uint32_t i = 0; i < paths.count; i++) {
        const Text path = path_join(&scratch, mirror, paths.items[i]);
        if (!text_ends_with(path, ".o") || interner_find(&known, path) != TABLE_NONE ||
            !is_uncounted_object(path))
            continue;
        words_include(
            collection->arena, &build->notes,
            arena_format(collection->arena,
                         "%s was compiled past irlens, so its costs are not checked; have "
                         "the build call gcc and not /usr/bin/gcc, as with make CC=gcc",
                         paths.items[i].bytes));
        return;
    }
}

static const UnitRecord *record_of(const Collection *collection, const Compilation *unit) {
    const Text folder = unit_folder(collection->arena, collection->workspace->folder, unit);
    return &collection->records.items[interner_find(&collection->folders, folder)];
}

static bool list_plans(const Collection *collection, Text folder, Build *build, Error *error) {
    Arena *arena = collection->arena;
    if (!folder_remove(folder.bytes, error))
        return false;
    build->units.items = NULL;
    build->units.count = build->units.capacity = 0;
    for (uint32_t i = 0; i < collection->units.count; i++) {
        const Compilation *unit = &collection->units.items[i];
        const UnitRecord *record = record_of(collection, unit);
        const BuiltUnit built = {.module = unit->module,
                                 .stage = record->files.items[0].stage,
                                 .plan = path_join(arena, folder, path_base_name(record->folder))};
        if (!link_file(path_join(arena, record->folder, TEXT(UNIT_PLAN_NAME)), built.plan, error))
            return false;
        VECTOR_PUSH(arena, &build->units, built);
    }
    return true;
}

/* Links the unit's files into the output under its module's name, and lists them in the job. */
static bool place_files(Collection *collection, UnitJob *job, Error *error) {
    Arena *arena = collection->arena;
    const UnitRecord *record = record_of(collection, job->unit);
    for (uint32_t i = 0; i < record->files.count; i++) {
        ManifestFile file = record->files.items[i];
        const Text from = path_join(arena, record->folder, file.path);
        file.module = job->unit->module;
        file.path = arena_format(arena, "%s%s", file.module.bytes,
                                 text_from(file.path, strlen(UNIT_NAME)).bytes);
        if (!link_file(from, path_join(arena, collection->staging.folder, file.path), error))
            return false;
        VECTOR_PUSH(arena, &job->files, file);
        VECTOR_PUSH(arena, &job->dependencies, record->dependencies.items[i]);
    }
    if (record->lacks_assembly)
        words_add(arena, &collection->result.manifest.passed_over,
                  arena_format(arena, "%s (gcc's assembly)", job->unit->module.bytes));
    return true;
}

static bool write_output(Collection *collection, Error *error) {
    Arena *arena = collection->arena;
    Manifest *manifest = &collection->result.manifest;
    const UnitVector *units = &collection->units;
    if (!folder_remove(collection->staging.folder.bytes, error))
        return false;
    Dependencies dependencies = {.arena = arena, .manifest = manifest};
    UnitJob *jobs = ARENA_ARRAY(arena, UnitJob, units->count);
    for (uint32_t i = 0; i < units->count; i++) {
        jobs[i] = (UnitJob){.staging = &collection->staging, .unit = &units->items[i]};
        job_take_definitions(&jobs[i], &dependencies);
    }
    for (uint32_t i = 0; i < units->count; i++) {
        if (!place_files(collection, &jobs[i], error))
            return false;
        job_gather(&jobs[i], &dependencies);
    }
    if (!executables_from_links(arena, collection->workspace, units, manifest, error))
        return false;
    SCOPED(buffer_release) Buffer document = {0};
    manifest_write(manifest, &document);
    const Text path = path_join(arena, collection->staging.folder, TEXT(MANIFEST_NAME));
    return file_write(path.bytes, buffer_text(&document), error);
}

bool build_collect(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                   Build *build, Error *error) {
    if (build->kind == BUILD_CARGO)
        return true;
    Collection collection = {.arena = arena, .workspace = workspace};
    collection.staging =
        (Staging){.arena = arena,
                  .result = &collection.result,
                  .project = path_join(arena, workspace->build, TEXT("compile_commands.json")),
                  .folder = path_join(arena, workspace->folder, TEXT("output"))};
    workspace_add_roots(arena, workspace, &collection.result.manifest);
    if (!choose_units(&collection, build->kind, error))
        return false;
    const Text plans = options->keeps_output ? TEXT("other-plans") : TEXT("plans");
    if (!list_plans(&collection, path_join(arena, workspace->folder, plans), build, error))
        return false;
    if (options->keeps_output)
        return true;
    if (build->kind == BUILD_CUSTOM)
        note_uncounted_objects(&collection, build);
    build->output = collection.staging.folder;
    return write_output(&collection, error);
}
