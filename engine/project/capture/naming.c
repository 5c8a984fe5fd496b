/* naming.c: a project's roots, and names for its modules that are the same in any checkout. */
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "engine/project/capture/compilation.h"

Text target_of_object(Text object) {
    Text step, before = {0};
    while (text_split(&object, '/', &step)) {
        if (text_is(before, "CMakeFiles") && text_ends_with(step, ".dir"))
            return text_slice(step, 0, step.length - strlen(".dir"));
        if (text_ends_with(step, ".p") && object.length) /* Meson */
            return text_slice(step, 0, step.length - strlen(".p"));
        before = step;
    }
    return TEXT("");
}

static bool is_within(Text path, Text folder) {
    return text_equal(text_slice(path, 0, folder.length), folder) &&
           (path.length == folder.length || path.bytes[folder.length] == '/');
}

/* Of an absolute path; empty above the top. */
static Text parent_of(Text path) { return text_slice(path, 0, text_find_last(path, '/')); }

/* The folder that holds the sources, leaving out generated ones if there are others. */
static Text common_folder(const UnitVector *units, Text build) {
    Text common = {0};
    for (uint32_t i = 0; i < units->count; i++) {
        const Text source = units->items[i].source;
        if (is_within(source, build))
            continue;
        common = common.bytes ? common : parent_of(source);
        while (!is_within(source, common))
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
        if (marker.bytes && access(marker.bytes, F_OK) == 0)
            return folder;
    }
    return common;
}

/* The build folder as the entries spell it, which may lead through a link. */
static Text build_folder(Arena *arena, Text real, const UnitVector *units) {
    for (Text folder = units->items[0].directory; folder.length; folder = parent_of(folder)) {
        const Text copy = arena_copy_text(arena, folder);
        if (copy.bytes && text_equal(path_resolve(arena, copy.bytes), real))
            return copy;
    }
    return arena_copy_text(arena, real);
}

bool units_find_roots(Staging *staging, const UnitVector *units, Error *error) {
    Arena *arena = staging->arena;
    Manifest *manifest = &staging->result->manifest;
    const Text build = build_folder(arena, path_folder(staging->project), units);
    const char *given = staging->options->source_root;
    Text source = given ? path_resolve(arena, given) : cmake_source_folder(arena, build);
    if (given && !source.bytes)
        return error_system(error, given, "find the source root");
    if (arena->failed)
        return error_memory(error);
    if (!source.bytes)
        source = arena_copy_text(arena, guess_source_root(arena, units, build));
    const bool apart = source.bytes && !is_within(source, build);
    return (VECTOR_PUSH(arena, &manifest->roots, (ManifestRoot){TEXT(""), source}) &&
            (!apart ||
             VECTOR_PUSH(arena, &manifest->roots, (ManifestRoot){TEXT("build/"), build})) &&
            !arena->failed) ||
           error_memory(error);
}

static Text portable_path(Arena *arena, const Manifest *manifest, Text path) {
    const Text stripped = roots_strip(arena, manifest, path);
    return text_starts_with(stripped, "/") ? arena_format(arena, "outside%s", stripped.bytes)
                                           : stripped;
}

/* What is left to tell apart two builds of a source that have no targets, or the same one. */
static Text name_by_object(Arena *arena, const Manifest *manifest, const Compilation *unit) {
    const Text object = path_normalize(arena, path_join(arena, unit->directory, unit->object));
    return path_join(arena, portable_path(arena, manifest, object), path_base_name(unit->source));
}

bool units_name(Arena *arena, const Manifest *manifest, UnitVector *units) {
    Interner plain = {0}, shared = {0}, taken = {0};
    for (uint32_t i = 0; i < units->count; i++) {
        Compilation *unit = &units->items[i];
        unit->target = target_of_object(unit->object);
        if (!path_stays_inside(unit->target))
            unit->target = TEXT("");
        unit->module = path_join(arena, unit->target, portable_path(arena, manifest, unit->source));
        const uint32_t first = interner_find(&plain, unit->module);
        if (first == TABLE_NONE)
            interner_add(arena, &plain, unit->module);
        else
            interner_add(arena, &shared, unit->module);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < units->count; i++) {
        Compilation unit = units->items[i];
        if (unit.object.length && interner_find(&shared, unit.module) != TABLE_NONE)
            unit.module = name_by_object(arena, manifest, &unit);
        if (interner_add(arena, &taken, unit.module) == kept)
            units->items[kept++] = unit;
    }
    units->count = kept;
    return !arena->failed;
}
