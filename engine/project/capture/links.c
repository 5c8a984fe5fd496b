/* links.c: follows a link's inputs down to the units. */
#include "engine/project/capture/links.h"

#include "engine/base/files.h"

static bool is_archive(Text path) { return text_ends_with(path, ".a"); }

static bool is_shared(Text path) {
    return text_ends_with(path, ".so") || text_contains(path_base_name(path), ".so.");
}

bool link_makes_program(const Link *link) {
    return !word_matches(link->output, "*.a *.o") && !is_shared(link->output);
}

/* The file that -lNAME means among the folders of -L: a shared one, unless only an archive is
 * there. */
static void take_searched(Arena *arena, const TextVector *folders, Text name, TextVector *inputs) {
    for (uint32_t i = 0; i < folders->count; i++)
        for (int is_static = 0; is_static <= 1; is_static++) {
            const Text path = arena_format(arena, "%s/lib%.*s.%s", folders->items[i].bytes,
                                           TEXT_FORMAT(name), is_static ? "a" : "so");
            if (file_exists(path.bytes)) {
                words_add(arena, inputs, path);
                return;
            }
        }
}

void link_take_inputs(Arena *arena, Text folder, const TextVector *words, Link *link) {
    TextVector searched = {0};
    bool is_whole = false;
    for (uint32_t i = 0; i < words->count; i++) {
        Text word = words->items[i];
        const uint32_t known = link->inputs.count;
        if (text_contains(word, "-no-whole-archive") || text_contains(word, "-pop-state"))
            is_whole = false;
        else if (text_contains(word, "-whole-archive"))
            is_whole = true;
        else if (text_skip(&word, "-L"))
            words_add(arena, &searched, path_normalize(arena, path_join(arena, folder, word)));
        else if (text_skip(&word, "-l"))
            take_searched(arena, &searched, word, &link->inputs);
        else if (!text_starts_with(word, "-"))
            words_add(arena, &link->inputs, path_normalize(arena, path_join(arena, folder, word)));
        if (is_whole && link->inputs.count > known)
            words_add(arena, &link->whole_archives, link->inputs.items[known]);
    }
}

void link_graph_index(LinkGraph *graph) {
    Arena *arena = graph->arena;
    for (uint32_t i = 0; i < graph->links->count; i++)
        if (interner_add(arena, &graph->outputs, graph->links->items[i].output) ==
            graph->link_of_output.count)
            VECTOR_PUSH(arena, &graph->link_of_output, i);
    for (uint32_t i = 0; i < graph->units->count; i++) {
        const Compilation *unit = &graph->units->items[i];
        const Text object = path_normalize(arena, path_join(arena, unit->directory, unit->object));
        const uint32_t number = interner_add(arena, &graph->objects, object);
        if (number == graph->units_of_object.count)
            VECTOR_PUSH(arena, &graph->units_of_object, (HandleVector){0});
        VECTOR_PUSH(arena, &graph->units_of_object.items[number], i);
    }
}

typedef struct {
    LinkGraph *graph;
    Interner modules, libraries;
    HandleVector linkings;
} Description;

/* With a target, only its units. */
static void add_object(Description *description, Text object, ModuleLinking linking, Text target) {
    LinkGraph *graph = description->graph;
    const uint32_t number = interner_find(&graph->objects, object);
    if (number == TABLE_NONE && text_ends_with(object, ".o"))
        interner_add(graph->arena, &graph->unknown_objects, object);
    if (number == TABLE_NONE)
        return;
    const HandleVector *units = &graph->units_of_object.items[number];
    for (uint32_t i = 0; i < units->count; i++) {
        const Compilation *unit = &graph->units->items[units->items[i]];
        if (target.length && !text_equal(unit->target, target))
            continue;
        if (interner_add(graph->arena, &description->modules, unit->module) ==
            description->linkings.count)
            VECTOR_PUSH(graph->arena, &description->linkings, linking);
    }
}

static void add_objects(Description *description, const Link *link, ModuleLinking linking,
                        Text target) {
    /* One command may compile and link. */
    add_object(description, link->output, linking, target);
    for (uint32_t i = 0; i < link->inputs.count; i++)
        add_object(description, link->inputs.items[i], linking, target);
}

/* A shared library goes by several names, which are links to one file. */
static const Link *find_library(const LinkGraph *graph, Text path) {
    uint32_t number = interner_find(&graph->outputs, path);
    if (number == TABLE_NONE && is_shared(path))
        number = interner_find(&graph->outputs, path_resolve(graph->arena, path.bytes));
    const Link *link =
        number == TABLE_NONE ? NULL : &graph->links->items[graph->link_of_output.items[number]];
    return link && !link_makes_program(link) ? link : NULL;
}

/* own is how the link's own objects came in. */
static void add_libraries(Description *description, const Link *link, ModuleLinking own) {
    Arena *arena = description->graph->arena;
    VECTOR(const Link *) shared = {0};
    for (uint32_t i = 0; i < link->inputs.count; i++) {
        const Link *library = find_library(description->graph, link->inputs.items[i]);
        const uint32_t known = description->libraries.texts.count;
        if (!library || interner_add(arena, &description->libraries, library->output) < known)
            continue;
        ModuleLinking linking = is_shared(library->output) ? LINKED_SHARED : LINKED_IF_NEEDED;
        const bool is_whole =
            !is_archive(library->output) || words_contain(&link->whole_archives, library->output);
        if (is_whole && !is_shared(library->output))
            linking = own;
        add_objects(description, library, linking, TEXT(""));
        if (is_shared(library->output))
            VECTOR_PUSH(arena, &shared, library);
    }
    for (uint32_t i = 0; i < shared.count; i++)
        add_libraries(description, shared.items[i], LINKED_SHARED);
}

ManifestExecutable link_graph_describe(LinkGraph *graph, const Link *link) {
    Description description = {.graph = graph};
    add_objects(&description, link, LINKED_WHOLE, link->target);
    const uint32_t own_count = description.linkings.count;
    add_objects(&description, link, LINKED_WHOLE, TEXT(""));
    const uint32_t object_count = description.linkings.count;
    add_libraries(&description, link, LINKED_WHOLE);
    return (ManifestExecutable){.name = link->target.length ? link->target
                                                            : path_base_name(link->output),
                                .modules = description.modules.texts,
                                .linkings = description.linkings,
                                .own_count = own_count ? own_count : object_count};
}
