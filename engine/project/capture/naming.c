/* naming.c: a project's roots, and names for its modules that are the same in any checkout. */
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/project/capture/compilation.h"

Text target_of_object(Text object) {
    Text component, before = {0};
    while (text_split(&object, '/', &component)) {
        if (text_is(before, "CMakeFiles") && text_ends_with(component, ".dir"))
            return text_slice(component, 0, component.length - strlen(".dir"));
        if (text_ends_with(component, ".p") && object.length) /* Meson */
            return text_slice(component, 0, component.length - strlen(".p"));
        before = component;
    }
    return TEXT("");
}

/* Of an absolute path; empty above the top. */
static Text parent_of(Text path) { return text_slice(path, 0, text_find_last(path, '/')); }

/* A database may lie among sources, as Bear leaves it wherever make was started. */
static bool is_source_folder(const UnitVector *units, Text build) {
    static const char *const marks[] = {"CMakeCache.txt", "meson-private", "config.status",
                                        "build.ninja"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (folder_holds(build.bytes, marks[i]))
            return false;
    for (uint32_t i = 0; i < units->count; i++)
        if (path_is_within(units->items[i].source, build))
            return true;
    return false;
}

/* The folder that holds the sources, leaving out generated ones if there are others. */
static Text common_folder(const UnitVector *units, Text build) {
    Text common = is_source_folder(units, build) ? build : (Text){0};
    for (uint32_t i = 0; i < units->count; i++) {
        const Text source = units->items[i].source;
        if (path_is_within(source, build))
            continue;
        if (!common.bytes)
            common = parent_of(source);
        while (!path_is_within(source, common))
            common = parent_of(common);
    }
    return common.bytes ? common : build;
}

/* The top of the repository is the steadiest root: a new folder of sources does not move it. */
static Text guess_source_root(Arena *arena, const UnitVector *units, Text build) {
    const Text common = common_folder(units, build);
    if (text_equal(common, build))
        return build;
    for (Text folder = common; folder.length; folder = parent_of(folder)) {
        const Text marker = path_join(arena, folder, TEXT(".git"));
        if (access(marker.bytes, F_OK) == 0)
            return folder;
    }
    return common;
}

Text units_build_folder(const Staging *staging, const UnitVector *units) {
    Arena *arena = staging->arena;
    const Text real = path_folder(staging->project);
    for (Text folder = units->items[0].directory; folder.length; folder = parent_of(folder)) {
        const Text copy = arena_copy_text(arena, folder);
        if (text_equal(path_resolve(arena, copy.bytes), real))
            return copy;
    }
    return arena_copy_text(arena, real);
}

bool units_find_roots(Staging *staging, const UnitVector *units, Error *error) {
    Arena *arena = staging->arena;
    Manifest *manifest = &staging->result->manifest;
    const Text build = units_build_folder(staging, units);
    const char *given = staging->options->source_root;
    Text source = given ? path_resolve(arena, given) : cmake_source_folder(arena, build);
    if (given && !source.bytes)
        return error_system(error, given, "find the source root");
    if (!source.bytes)
        source = arena_copy_text(arena, guess_source_root(arena, units, build));
    VECTOR_PUSH(arena, &manifest->roots, (ManifestRoot){.prefix = TEXT(""), .folder = source});
    /* Generated sources get a root of their own, unless the build folder holds all sources. */
    const bool is_among_sources = path_is_within(build, source) && is_source_folder(units, build);
    if (!path_is_within(source, build) && !is_among_sources)
        VECTOR_PUSH(arena, &manifest->roots,
                    (ManifestRoot){.prefix = TEXT("build/"), .folder = build});
    return true;
}

static Text portable_path(Arena *arena, const Manifest *manifest, Text path) {
    const Text stripped = roots_strip(arena, manifest, path);
    if (text_starts_with(stripped, "/"))
        return arena_format(arena, "outside%s", stripped.bytes);
    return stripped;
}

/* Two builds of one source that have the same target, or none, differ only in their objects. */
static Text name_by_object(Arena *arena, const Manifest *manifest, const Compilation *unit) {
    const Text object = path_normalize(arena, path_join(arena, unit->directory, unit->object));
    return path_join(arena, portable_path(arena, manifest, object), path_base_name(unit->source));
}

/* "Debug", where one CMake build has several configurations; else empty. */
static Text configuration_of(const Compilation *unit) {
    for (uint32_t i = 0; i < unit->arguments.count; i++) {
        Text name = unit->arguments.items[i];
        if (text_skip(&name, "-DCMAKE_INTDIR=\"") && text_ends_with(name, "\"") &&
            path_stays_inside(text_slice(name, 0, name.length - 1)))
            return text_slice(name, 0, name.length - 1);
    }
    return TEXT("");
}

void units_name(Arena *arena, const Manifest *manifest, UnitVector *units) {
    Interner plain = {0}, shared = {0}, taken = {0};
    for (uint32_t i = 0; i < units->count; i++) {
        Compilation *unit = &units->items[i];
        unit->target = target_of_object(unit->object);
        if (!path_stays_inside(unit->target))
            unit->target = TEXT("");
        unit->module = path_join(arena, unit->target, portable_path(arena, manifest, unit->source));
        unit->module = path_join(arena, configuration_of(unit), unit->module);
        const uint32_t first = interner_find(&plain, unit->module);
        if (first == TABLE_NONE)
            interner_add(arena, &plain, unit->module);
        else
            interner_add(arena, &shared, unit->module);
    }
    /* Units that share a name are named by their objects. If that is the same too, the entry is
     * a repetition. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < units->count; i++) {
        Compilation unit = units->items[i];
        if (unit.object.length && interner_find(&shared, unit.module) != TABLE_NONE)
            unit.module = name_by_object(arena, manifest, &unit);
        if (interner_add(arena, &taken, unit.module) == kept)
            units->items[kept++] = unit;
    }
    units->count = kept;
}
