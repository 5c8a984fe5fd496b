/* build_folder.c: what CMake and Meson leave in a build folder: its sources' place, and its link
 * commands. */
#include "engine/base/files.h"
#include "engine/base/source.h"
#include "engine/project/capture/links.h"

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

/* Ninja writes "$ " for a blank in a path, and likewise "$:" and "$$". */
static TextVector split_ninja(Arena *arena, Text line) {
    TextVector words = {0};
    while ((line = text_trim(line)).length) {
        SCOPED(buffer_release) Buffer word = {0};
        for (; line.length && line.bytes[0] != ' '; line = text_from(line, 1)) {
            if (line.length > 1)
                text_skip(&line, "$");
            buffer_add_byte(&word, line.bytes[0]);
        }
        words_add(arena, &words, buffer_finish(&word, arena));
    }
    return words;
}

/* The target that is named like the output; else that of the last object, since those of object
 * libraries come first. */
static Text find_target(const Link *link) {
    Text target = TEXT("");
    for (uint32_t i = 0;
         i < link->inputs.count && !text_equal(target, path_base_name(link->output)); i++)
        if (target_of_object(link->inputs.items[i]).length)
            target = target_of_object(link->inputs.items[i]);
    return target;
}

/* "OUTPUT | MORE: RULE OBJECTS | DEPENDENCIES || ORDER". Its libraries are in a variable below it.
 */
static Link read_statement(Arena *arena, Text build, Text line) {
    const TextVector words = split_ninja(arena, line);
    TextVector objects = {0};
    uint32_t rule = 0;
    while (rule < words.count && !text_ends_with(words.items[rule++], ":")) {
    }
    for (uint32_t i = rule + 1; i < words.count && !text_starts_with(words.items[i], "|"); i++)
        words_add(arena, &objects, words.items[i]);
    const Text output = text_slice(words.items[0], 0, words.items[0].length - (rule == 1));
    Link link = {.output = path_normalize(arena, path_join(arena, build, output))};
    link_take_inputs(arena, build, &objects, &link);
    link.target = find_target(&link);
    return link;
}

static void read_ninja(Arena *arena, Text build, Text name, LinkList *links) {
    bool is_in_link = false;
    for (Text rest = read_optional(arena, build, name), line; text_split(&rest, '\n', &line);) {
        if (text_skip(&line, "build ")) {
            const Text rule = text_from(line, text_find(line, ": "));
            is_in_link = text_contains(text_slice(rule, 0, 2 + text_find(text_from(rule, 2), " ")),
                                       "_LINKER");
            if (is_in_link)
                VECTOR_PUSH(arena, links, read_statement(arena, build, line));
            continue;
        }
        line = text_trim(line);
        if (!is_in_link ||
            (!text_skip(&line, "LINK_LIBRARIES =") && !text_skip(&line, "LINK_ARGS =")))
            continue;
        TextVector words = {0};
        words_split(arena, line, &words);
        link_take_inputs(arena, build, &words, &links->items[links->count - 1]);
    }
}

/* Ninja Multi-Config has a file for each configuration. */
static void read_configurations(Arena *arena, Text build, LinkList *links) {
    for (Text rest = read_optional(arena, build, TEXT("CMakeCache.txt")), line;
         text_split(&rest, '\n', &line);) {
        if (!text_skip(&line, "CMAKE_CONFIGURATION_TYPES:"))
            continue;
        for (Text names = text_from(line, text_find(line, "=") + 1), name;
             text_split(&names, ';', &name);)
            read_ninja(arena, build,
                       arena_format(arena, "CMakeFiles/impl-%.*s.ninja", TEXT_FORMAT(name)), links);
    }
}

/* "c++ OBJECTS -o OUTPUT LIBRARIES" or "ar qc OUTPUT OBJECTS", run in the target's folder. */
static void read_link_script(Arena *arena, Text target_folder, LinkList *links) {
    const Text folder = path_folder(path_folder(target_folder));
    TextVector given = {0}, words = {0};
    Error ignored;
    words_split(arena, read_optional(arena, target_folder, TEXT("link.txt")), &given);
    if (!words_expand(arena, folder, &given, &words, &ignored))
        return;
    Link link = {.target = target_of_object(target_folder)};
    for (uint32_t i = 1; i < words.count && !link.output.length; i++)
        if (word_matches(words.items[i - 1], "-o qc cr qcs rcs"))
            link.output = path_normalize(arena, path_join(arena, folder, words.items[i]));
    link_take_inputs(arena, folder, &words, &link);
    if (link.output.length)
        VECTOR_PUSH(arena, links, link);
}

LinkList build_folder_links(Arena *arena, Text build) {
    LinkList links = {0};
    read_ninja(arena, build, TEXT("build.ninja"), &links);
    read_configurations(arena, build, &links);
    Text rest = read_optional(arena, build, TEXT("CMakeFiles/TargetDirectories.txt"));
    for (Text folder; text_split(&rest, '\n', &folder);)
        read_link_script(arena, folder, &links);
    return links;
}
