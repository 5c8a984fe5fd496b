/* compile_database.c: reads the entries of a compile_commands.json. */
#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/project/capture/compilation.h"

#define LAUNCHERS "ccache sccache distcc icecc buildcache time"
/* An entry that precompiles a header, or that is a compiler's call of its own back end. */
#define NOT_A_UNIT "c-header c++-header -xc-header -xc++-header -emit-pch -cc1"

static Text absolute(Arena *arena, Text folder, Text name) {
    return path_normalize(arena, path_join(arena, folder, name));
}

static void read_words(Arena *arena, const json_t *entry, TextVector *words) {
    const json_t *arguments = json_object_get(entry, "arguments");
    for (size_t i = 0; i < json_array_size(arguments); i++)
        words_add(arena, words, json_copy_text(arena, json_array_get(arguments, i)));
    if (!words->count)
        words_split(arena, json_member_text(arena, entry, "command"), words);
}

/* Passes over launchers, and keeps what changes the environment. Gives the compiler's position. */
static uint32_t take_prefix(Arena *arena, const TextVector *words, Compilation *unit) {
    uint32_t at = 0;
    for (; at + 1 < words->count; at++) {
        const Text word = words->items[at], name = path_base_name(word);
        const bool is_value = at > 0 && word_matches(words->items[at - 1], "-u --unset");
        const bool assigns = text_contains(word, "=") &&
                             !text_contains(text_slice(word, 0, text_find(word, "=")), "/");
        if (is_value || assigns || word_matches(word, "-u --unset"))
            words_add(arena, &unit->environment, word);
        else if (!word_matches(name, LAUNCHERS " env cmake -E -- -i"))
            break;
    }
    return at;
}

static void take_command(Arena *arena, const TextVector *words, Compilation *unit) {
    const uint32_t first = take_prefix(arena, words, unit);
    unit->program = words->items[first];
    if (text_contains(unit->program, "/"))
        unit->program = absolute(arena, unit->directory, unit->program);
    const TextVector rest = {.items = words->items + first + 1, .count = words->count - first - 1};
    Error problem;
    if (!words_expand(arena, unit->directory, &rest, &unit->arguments, &problem))
        unit->problem = error_text(arena, &problem);
    for (uint32_t i = 0; i + 1 < rest.count; i++)
        if (word_matches(rest.items[i], "-o --output"))
            unit->object = rest.items[i + 1];
}

static bool is_compiled(const Compilation *unit) {
    bool has_language = word_matches(unit->source, SOURCE_NAMES);
    for (uint32_t i = 0; i < unit->arguments.count; i++) {
        if (word_matches(unit->arguments.items[i], NOT_A_UNIT))
            return false;
        has_language |=
            word_matches(unit->arguments.items[i], "c c++ c++-module cu cuda -xc -xc++");
    }
    return has_language && !word_matches(unit->source, HEADER_NAMES);
}

static bool read_entries(Arena *arena, const char *path, const json_t *top, UnitVector *units,
                         UnitVector *skipped, Error *error) {
    const Location where = {.file = path};
    if (!json_is_array(top))
        return error_at(error, where, "expected an array of compile commands");
    for (size_t i = 0; i < json_array_size(top); i++) {
        const json_t *entry = json_array_get(top, i);
        const Text directory = json_member_text(arena, entry, "directory");
        const Text file = json_member_text(arena, entry, "file");
        Compilation unit = {.object = json_member_text(arena, entry, "output")};
        unit.directory = absolute(arena, path_folder(text_of(path)), directory);
        unit.source = absolute(arena, unit.directory, file);
        TextVector words = {0};
        read_words(arena, entry, &words);
        if (!directory.length || !file.length || !words.count)
            return error_at(error, where,
                            "entry %zu needs \"directory\", \"file\", and \"command\" or "
                            "\"arguments\"",
                            i + 1);
        take_command(arena, &words, &unit);
        if (is_compiled(&unit))
            VECTOR_PUSH(arena, units, unit);
        else
            VECTOR_PUSH(arena, skipped, unit);
    }
    if (!units->count)
        return error_at(error, where, "no entry compiles a C, C++ or CUDA source");
    return true;
}

bool units_read(Arena *arena, const char *path, UnitVector *units, UnitVector *skipped,
                Error *error) {
    SCOPED(arena_release) Arena tree = {0};
    json_t *top = json_parse_file(&tree, path, error);
    if (!top)
        return false;
    return read_entries(arena, path, top, units, skipped, error);
}
