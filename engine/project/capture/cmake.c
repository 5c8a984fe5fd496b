/* cmake.c: which modules make up each executable of a CMake build. The best source is a reply of
 * CMake's file API, which exists if the user's tools have asked for one. Asking ourselves would
 * change the build folder, so without a reply we read the link commands for Ninja or make. */
#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/compilation.h"

/* One link command. Its inputs are objects, or the outputs of other link commands. */
typedef struct {
    Text target;
    TextVector outputs, inputs;
    bool executable;
} Link;

typedef struct {
    Arena *arena;
    Text build;
    VECTOR(Link) links;
} LinkGraph;

/* bytes is NULL where the file is absent or unreadable: all that is read here is optional. */
static Text read_optional(Arena *arena, Text folder, Text name) {
    const Text path = path_join(arena, folder, name);
    Source source;
    Error ignored;
    if (file_exists(path.bytes) && source_read(arena, path.bytes, &source, &ignored))
        return source.text;
    return (Text){0};
}

Text cmake_source_folder(Arena *arena, Text build_folder) {
    Text cache = read_optional(arena, build_folder, TEXT("CMakeCache.txt"));
    Text line;
    while (text_split(&cache, '\n', &line))
        if (text_skip(&line, "CMAKE_HOME_DIRECTORY:INTERNAL="))
            return arena_copy_text(arena, line);
    return (Text){0};
}

static void add_link(LinkGraph *graph, Link link) {
    if (link.target.length)
        VECTOR_PUSH(graph->arena, &graph->links, link);
}

static void add_reply_target(LinkGraph *graph, const json_t *target) {
    Arena *arena = graph->arena;
    Link link = {.target = json_member_text(arena, target, "name"),
                 .executable = text_is(json_member_text(arena, target, "type"), "EXECUTABLE")};
    words_add(arena, &link.outputs, json_member_text(arena, target, "id"));
    const json_t *dependencies = json_object_get(target, "dependencies");
    for (size_t i = 0; i < json_array_size(dependencies); i++)
        words_add(arena, &link.inputs,
                  json_member_text(arena, json_array_get(dependencies, i), "id"));
    add_link(graph, link);
}

/* CMake removes the files of earlier replies, so every target's file is a current one. */
static bool read_file_api(LinkGraph *graph, Error *error) {
    const Text folder = path_join(graph->arena, graph->build, TEXT(".cmake/api/v1/reply"));
    TextVector names = {0};
    if (!folder_exists(folder.bytes))
        return true;
    if (!folder_list(graph->arena, folder.bytes, &names, error))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        const Text path = path_join(graph->arena, folder, names.items[i]);
        if (!word_matches(names.items[i], "target-*.json"))
            continue;
        SCOPED(arena_release) Arena tree = {0};
        json_t *target = json_parse_file(&tree, path.bytes, error);
        if (!target)
            return false;
        add_reply_target(graph, target);
    }
    return true;
}

/* "build OUTPUTS: CXX_EXECUTABLE_LINKER__name_Release OBJECTS | LIBRARIES || ORDER" */
static void add_ninja_statement(LinkGraph *graph, Text line) {
    Link link = {.executable = text_contains(line, "_EXECUTABLE_LINKER__")};
    TextVector *list = &link.outputs;
    Text word;
    while (text_split(&line, ' ', &word) && !text_is(word, "||")) {
        if (text_is(word, "|"))
            continue;
        if (!link.target.length)
            link.target = target_of_object(word);
        if (list == &link.outputs && text_ends_with(word, ":")) {
            words_add(graph->arena, list, text_slice(word, 0, word.length - 1));
            list = &link.inputs;
        } else {
            words_add(graph->arena, list, word);
        }
    }
    /* An object library's objects may come first, so prefer a target named like the output. */
    if (link.outputs.count) {
        const Text output = path_base_name(link.outputs.items[0]);
        for (uint32_t i = 0; i < link.inputs.count; i++)
            if (text_equal(target_of_object(link.inputs.items[i]), output))
                link.target = output;
    }
    add_link(graph, link);
}

static void read_ninja(LinkGraph *graph) {
    Text rest = read_optional(graph->arena, graph->build, TEXT("build.ninja"));
    Text line;
    while (text_split(&rest, '\n', &line))
        if (text_skip(&line, "build ") && text_contains(line, "_LINKER__"))
            add_ninja_statement(graph, line);
}

/* "c++ OBJECTS -o OUTPUT LIBRARIES" or "ar qc OUTPUT OBJECTS", run in the target's folder. */
static void add_link_script(LinkGraph *graph, Text target_folder) {
    Arena *arena = graph->arena;
    const Text folder = path_folder(path_folder(target_folder));
    TextVector given = {0}, words = {0};
    Error ignored;
    words_split(arena, read_optional(arena, target_folder, TEXT("link.txt")), &given);
    if (!words_expand(arena, folder, &given, &words, &ignored) || !words.count)
        return;
    Link link = {.target = target_of_object(target_folder),
                 .executable =
                     words_contain(&words, TEXT("-o")) && !words_contain(&words, TEXT("-shared"))};
    for (uint32_t i = 1; i < words.count; i++) {
        const bool is_output = word_matches(words.items[i - 1], "-o qc cr");
        const Text path = path_normalize(arena, path_join(arena, folder, words.items[i]));
        words_add(arena, is_output ? &link.outputs : &link.inputs, path);
    }
    add_link(graph, link);
}

static void read_link_scripts(LinkGraph *graph) {
    Text rest = read_optional(graph->arena, graph->build, TEXT("CMakeFiles/TargetDirectories.txt"));
    Text folder;
    while (text_split(&rest, '\n', &folder))
        add_link_script(graph, folder);
}

static void include_target(Arena *arena, TextVector *targets, Text target) {
    if (target.length)
        words_include(arena, targets, target);
}

/* The targets whose objects end up in the executable, with its own target first. */
static TextVector linked_targets(const LinkGraph *graph, const Link *executable) {
    Arena *arena = graph->arena;
    TextVector targets = {0}, pending = {0};
    include_target(arena, &targets, executable->target);
    words_add_all(arena, &pending, &executable->inputs);
    bool *seen = ARENA_ARRAY(arena, bool, graph->links.count);
    for (uint32_t next = 0; next < pending.count; next++) {
        const Text input = pending.items[next];
        if (text_ends_with(input, ".o")) {
            include_target(arena, &targets, target_of_object(input));
            continue;
        }
        /* Any other input may be a library that the project links itself. */
        for (uint32_t i = 0; i < graph->links.count; i++) {
            const Link *link = &graph->links.items[i];
            if (seen[i] || link->executable || !words_contain(&link->outputs, input))
                continue;
            seen[i] = true;
            include_target(arena, &targets, link->target);
            words_add_all(arena, &pending, &link->inputs);
        }
    }
    return targets;
}

static ManifestExecutable describe(const LinkGraph *graph, const Link *link,
                                   const UnitVector *units) {
    const TextVector targets = linked_targets(graph, link);
    ManifestExecutable executable = {.name = link->target};
    for (uint32_t i = 0; i < targets.count; i++) {
        for (uint32_t j = 0; j < units->count; j++)
            if (text_equal(units->items[j].target, targets.items[i]))
                words_add(graph->arena, &executable.modules, units->items[j].module);
        if (i == 0)
            executable.own_count = executable.modules.count;
    }
    return executable;
}

bool cmake_find_executables(Staging *staging, const UnitVector *units, Error *error) {
    LinkGraph graph = {.arena = staging->arena, .build = path_folder(staging->project)};
    Manifest *manifest = &staging->result->manifest;
    if (!read_file_api(&graph, error))
        return false;
    if (!graph.links.count)
        read_ninja(&graph);
    if (!graph.links.count)
        read_link_scripts(&graph);
    for (uint32_t i = 0; i < graph.links.count; i++) {
        if (!graph.links.items[i].executable)
            continue;
        const ManifestExecutable executable = describe(&graph, &graph.links.items[i], units);
        if (executable.modules.count)
            VECTOR_PUSH(graph.arena, &manifest->executables, executable);
    }
    return true;
}
