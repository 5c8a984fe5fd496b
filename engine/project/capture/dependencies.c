/* dependencies.c: reads dependency files, and digests the sources that they name. */
#include "engine/project/capture/dependencies.h"

#include "engine/base/files.h"
#include "engine/model/provenance.h"

/* Takes the next name off the front of a rule. It is empty at the rule's end. */
static Text take_name(Arena *arena, Text *rule) {
    SCOPED(buffer_release) Buffer name = {0};
    while (rule->length && rule->bytes[0] != '\n') {
        if (text_skip(rule, "\\\n") || text_skip(rule, " ") || text_skip(rule, "\t")) {
            if (name.length)
                break;
            continue;
        }
        const bool is_escape = text_starts_with(*rule, "\\ ") || text_starts_with(*rule, "\\#") ||
                               text_starts_with(*rule, "$$");
        buffer_add_byte(&name, rule->bytes[is_escape]);
        *rule = text_from(*rule, 1 + is_escape);
    }
    return buffer_finish(&name, arena);
}

void dependency_file_read(Arena *arena, const char *path, Text folder, TextVector *paths) {
    SCOPED(arena_release) Arena scratch = {0};
    Text rule;
    Error ignored;
    if (!file_read_regular(&scratch, path, FILE_SIZE_LIMIT, &rule, &ignored))
        return;
    bool is_past_colon = false;
    for (Text name; (name = take_name(&scratch, &rule)).length;) {
        if (is_past_colon)
            VECTOR_PUSH(arena, paths, path_normalize(arena, path_join(&scratch, folder, name)));
        is_past_colon |= text_ends_with(name, ":");
    }
}

/* As debug info names it; the absolute path if it lies below no root. */
static Text name_of(Arena *arena, const Manifest *manifest, Text path) {
    /* The last root first, since it may lie inside the first. */
    for (uint32_t i = manifest->roots.count; i-- > 0;) {
        const ManifestRoot *root = &manifest->roots.items[i];
        Text below = path;
        if (text_skip(&below, root->folder.bytes) && text_skip(&below, "/"))
            return arena_format(arena, "%s%.*s", root->prefix.bytes, TEXT_FORMAT(below));
    }
    return path;
}

static HandleVector find_mentions(const Dependencies *dependencies, Text content) {
    SCOPED(arena_release) Arena scratch = {0};
    HandleMap seen = {0};
    HandleVector mentions = {0};
    for (Text word; dependencies->defined.texts.count && identifier_next(&content, &word);) {
        const uint32_t number = interner_find(&dependencies->defined, word);
        if (number == TABLE_NONE || handle_map_get(&seen, number) != TABLE_NONE)
            continue;
        handle_map_set(&scratch, &seen, number, 0);
        VECTOR_PUSH(dependencies->arena, &mentions, number);
    }
    return mentions;
}

static SourceDependency *read_dependency(const Dependencies *dependencies, Text path) {
    Text name = name_of(dependencies->arena, dependencies->manifest, path);
    /* The build may reach a root through a link. */
    if (text_starts_with(name, "/") && file_is_regular(path.bytes))
        name = name_of(dependencies->arena, dependencies->manifest,
                       path_resolve(dependencies->arena, path.bytes));
    if (source_is_of_toolchain(path) || source_is_of_toolchain(name))
        return NULL;
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Error ignored;
    if (!file_read_regular(&scratch, path.bytes, FILE_SIZE_LIMIT, &content, &ignored))
        return NULL;
    SourceDependency *dependency = ARENA_NEW(dependencies->arena, SourceDependency);
    dependency->source.name = name;
    dependency->source.digest = source_digest(dependencies->arena, content);
    dependency->mentions = find_mentions(dependencies, content);
    return dependency;
}

static const SourceDependency *find_dependency(Dependencies *dependencies, Text path) {
    const uint32_t number = interner_add_copy(dependencies->arena, &dependencies->paths, path);
    if (number == dependencies->by_path.count) {
        SourceDependency *read =
            read_dependency(dependencies, dependencies->paths.texts.items[number]);
        VECTOR_PUSH(dependencies->arena, &dependencies->by_path, read);
    }
    return dependencies->by_path.items[number];
}

DefinitionList dependencies_add(Dependencies *dependencies, ManifestFile *file,
                                const TextVector *paths, const DefinitionList *definitions) {
    SCOPED(arena_release) Arena scratch = {0};
    Interner added = {0};
    HandleMap mentioned = {0};
    for (uint32_t i = 0; i < paths->count; i++) {
        const SourceDependency *dependency = find_dependency(dependencies, paths->items[i]);
        if (!dependency || interner_add(&scratch, &added, paths->items[i]) < file->sources.count)
            continue;
        VECTOR_PUSH(dependencies->arena, &file->sources, &dependency->source);
        for (uint32_t j = 0; j < dependency->mentions.count; j++)
            handle_map_set(&scratch, &mentioned, dependency->mentions.items[j], 0);
    }
    DefinitionList used = {0};
    for (uint32_t i = 0; i < definitions->count; i++) {
        const uint32_t number = interner_find(&dependencies->defined, definitions->items[i].name);
        if (handle_map_get(&mentioned, number) != TABLE_NONE)
            VECTOR_PUSH(dependencies->arena, &used, definitions->items[i]);
    }
    return used;
}
