/* executables.c: which modules make up each program, by the links that the wrapper has seen. */
#include "engine/base/files.h"
#include "engine/project/build/units.h"

/* Units by a key. Those with the same key form a chain. */
typedef struct {
    Interner keys;
    HandleVector first; /* by key */
    uint32_t *next;     /* by unit */
} UnitIndex;

typedef struct {
    Arena *arena;
    const UnitVector *units;
    UnitIndex by_object, by_object_name;
    LinkRecords links;
    Interner outputs; /* numbered as links are */
} Linkage;

static void index_add(Arena *arena, UnitIndex *index, Text key, uint32_t unit) {
    const uint32_t number = interner_add(arena, &index->keys, key);
    if (number == index->first.count)
        VECTOR_PUSH(arena, &index->first, TABLE_NONE);
    index->next[unit] = index->first.items[number];
    index->first.items[number] = unit;
}

static uint32_t index_first(const UnitIndex *index, Text key) {
    const uint32_t number = interner_find(&index->keys, key);
    return number == TABLE_NONE ? TABLE_NONE : index->first.items[number];
}

static void add_object(const Linkage *linkage, Text object, Interner *modules) {
    const UnitIndex *index = &linkage->by_object;
    for (uint32_t i = index_first(index, object); i != TABLE_NONE; i = index->next[i])
        interner_add(linkage->arena, modules, linkage->units->items[i].module);
}

static bool file_holds(Text path, Text content) {
    SCOPED(arena_release) Arena arena = {0};
    Text present;
    Error ignored;
    return file_read(&arena, path.bytes, &present, &ignored) && text_equal(present, content);
}

/* A member has lost its folder, so where objects share its name, its content tells which it is. */
static void add_member(const Linkage *linkage, Text name, Text content, Interner *modules) {
    const UnitIndex *index = &linkage->by_object_name;
    const uint32_t first = index_first(index, name);
    for (uint32_t i = first; i != TABLE_NONE; i = index->next[i]) {
        const Compilation *unit = &linkage->units->items[i];
        if (index->next[first] == TABLE_NONE || file_holds(unit->object, content))
            interner_add(linkage->arena, modules, unit->module);
    }
}

/* Each member has a header of 60 bytes. A thin archive has only the paths of its members. */
static void add_archive(const Linkage *linkage, Text path, Interner *modules) {
    enum { HEADER = 60, NAME_END = 16, SIZE_START = 48, SIZE_END = 58 };
    SCOPED(arena_release) Arena arena = {0};
    Text rest, long_names = {0};
    Error ignored;
    if (!file_read(&arena, path.bytes, &rest, &ignored))
        return;
    const bool is_thin = text_skip(&rest, "!<thin>\n");
    if (!is_thin && !text_skip(&rest, "!<arch>\n"))
        return;
    uint64_t size, offset;
    while (text_to_unsigned(text_trim(text_slice(rest, SIZE_START, SIZE_END)), &size)) {
        Text name = text_trim(text_slice(rest, 0, NAME_END));
        const bool is_table = text_is(name, "/") || text_is(name, "//");
        if (is_thin && !is_table)
            size = 0;
        const Text content = text_slice(rest, HEADER, HEADER + size);
        rest = text_from(rest, HEADER + size + size % 2);
        if (text_is(name, "//"))
            long_names = content;
        if (is_table)
            continue;
        if (text_skip(&name, "/") && text_to_unsigned(name, &offset))
            name = text_from(long_names, offset);
        name = text_slice(name, 0, text_find(name, "\n"));
        name = text_slice(name, 0, text_find_last(name, '/'));
        if (is_thin)
            add_object(linkage, path_normalize(&arena, path_join(&arena, path_folder(path), name)),
                       modules);
        else
            add_member(linkage, name, content, modules);
    }
}

static void add_objects(const Linkage *linkage, const LinkRecord *link, Interner *modules) {
    add_object(linkage, link->output, modules);
    for (uint32_t i = 0; i < link->inputs.count; i++)
        add_object(linkage, link->inputs.items[i], modules);
}

static ManifestExecutable describe(const Linkage *linkage, const LinkRecord *program) {
    Arena *arena = linkage->arena;
    Interner modules = {0}, inputs = {0};
    add_objects(linkage, program, &modules);
    const uint32_t own_count = modules.texts.count;
    interner_add(arena, &inputs, program->output);
    for (uint32_t next = 0; next < inputs.texts.count; next++) {
        const Text input = inputs.texts.items[next];
        if (text_ends_with(input, ".a"))
            add_archive(linkage, input, &modules);
        const uint32_t number = interner_find(&linkage->outputs, input);
        if (number == TABLE_NONE)
            continue;
        const LinkRecord *link = &linkage->links.items[number];
        add_objects(linkage, link, &modules);
        for (uint32_t i = 0; i < link->inputs.count; i++)
            interner_add(arena, &inputs, link->inputs.items[i]);
    }
    return (ManifestExecutable){
        .name = path_base_name(program->output), .modules = modules.texts, .own_count = own_count};
}

bool executables_from_links(Arena *arena, const Workspace *workspace, const UnitVector *units,
                            Manifest *manifest, Error *error) {
    Linkage linkage = {.arena = arena,
                       .units = units,
                       .by_object.next = arena_handle_array(arena, units->count),
                       .by_object_name.next = arena_handle_array(arena, units->count)};
    if (!link_records_read(arena, workspace->folder, &linkage.links, error))
        return false;
    for (uint32_t i = units->count; i-- > 0;) {
        index_add(arena, &linkage.by_object, units->items[i].object, i);
        index_add(arena, &linkage.by_object_name, path_base_name(units->items[i].object), i);
    }
    for (uint32_t i = 0; i < linkage.links.count; i++)
        interner_add(arena, &linkage.outputs, linkage.links.items[i].output);
    for (uint32_t i = 0; i < linkage.links.count; i++) {
        if (!linkage.links.items[i].is_program)
            continue;
        const ManifestExecutable executable = describe(&linkage, &linkage.links.items[i]);
        if (executable.own_count)
            VECTOR_PUSH(arena, &manifest->executables, executable);
    }
    return true;
}
