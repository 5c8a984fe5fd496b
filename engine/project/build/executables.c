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
    UnitIndex by_object_name;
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

static bool file_holds(Text path, Text content) {
    SCOPED(arena_release) Arena arena = {0};
    Text present;
    Error ignored;
    return file_read(&arena, path.bytes, &present, &ignored) && text_equal(present, content);
}

/* A member has lost its folder, so where objects share its name, its content tells which it is. */
static void add_member(const Linkage *linkage, Text name, Text content, TextVector *objects) {
    const UnitIndex *index = &linkage->by_object_name;
    const uint32_t first = index_first(index, name);
    for (uint32_t i = first; i != TABLE_NONE; i = index->next[i]) {
        const Compilation *unit = &linkage->units->items[i];
        if (index->next[first] == TABLE_NONE || file_holds(unit->object, content))
            words_add(linkage->arena, objects, unit->object);
    }
}

/* Each member has a header of 60 bytes. A thin archive has only the paths of its members. */
static void add_archive(const Linkage *linkage, Text path, TextVector *objects) {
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
            words_add(linkage->arena, objects,
                      path_normalize(linkage->arena, path_join(&arena, path_folder(path), name)));
        else
            add_member(linkage, name, content, objects);
    }
}

/* The wrapper does not see an archive being made, so its members stand for that command's inputs.
 */
static void add_archives(const Linkage *linkage, const Link *link, Interner *archives,
                         LinkList *links) {
    for (uint32_t i = 0; i < link->inputs.count; i++) {
        Link archive = {.output = link->inputs.items[i]};
        const uint32_t known = archives->texts.count;
        if (!text_ends_with(archive.output, ".a") ||
            interner_add(linkage->arena, archives, archive.output) < known)
            continue;
        add_archive(linkage, archive.output, &archive.inputs);
        VECTOR_PUSH(linkage->arena, links, archive);
    }
}

bool executables_from_links(Arena *arena, const Workspace *workspace, const UnitVector *units,
                            Manifest *manifest, Error *error) {
    Linkage linkage = {.arena = arena,
                       .units = units,
                       .by_object_name.next = arena_handle_array(arena, units->count)};
    LinkRecords records = {0};
    if (!link_records_read(arena, workspace->folder, &records, error))
        return false;
    for (uint32_t i = units->count; i-- > 0;)
        index_add(arena, &linkage.by_object_name, path_base_name(units->items[i].object), i);
    LinkList links = {0};
    Interner archives = {0};
    for (uint32_t i = 0; i < records.count; i++)
        VECTOR_PUSH(arena, &links, records.items[i].link);
    for (uint32_t i = 0; i < records.count; i++)
        add_archives(&linkage, &records.items[i].link, &archives, &links);
    LinkGraph graph = {.arena = arena, .links = &links, .units = units};
    link_graph_index(&graph);
    for (uint32_t i = 0; i < records.count; i++) {
        if (!records.items[i].is_program)
            continue;
        const ManifestExecutable executable = link_graph_describe(&graph, &links.items[i]);
        if (executable.own_count)
            VECTOR_PUSH(arena, &manifest->executables, executable);
    }
    return true;
}
