/* manifest.c: reading, writing and searching the manifest of a captured folder. */
#include "engine/model/manifest.h"

#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/base/json_reader.h"
#include "engine/base/json_writer.h"

enum { MANIFEST_VERSION = 1 };

static int compare_files(const void *left, const void *right) {
    return text_compare(((const ManifestFile *)left)->path, ((const ManifestFile *)right)->path);
}

static int compare_executables(const void *left, const void *right) {
    const ManifestExecutable *a = left, *b = right;
    const int order = text_compare(a->name, b->name);
    if (order || !a->modules.count || !b->modules.count)
        return order;
    return text_compare(a->modules.items[0], b->modules.items[0]);
}

static void read_names(Arena *arena, const json_t *array, TextVector *names) {
    for (size_t i = 0; i < json_array_size(array); i++)
        VECTOR_PUSH(arena, names, json_copy_text(arena, json_array_get(array, i)));
}

static void take_values(Arena *arena, ManifestFile *file, Manifest *manifest) {
    DefinitionList found = {0};
    file->flags = definitions_take_from_line(arena, file->flags, &found);
    file->definitions = definitions_digest(arena, &found);
    for (uint32_t i = 0; i < found.count; i++)
        if (found.items[i].rest.length > 1)
            VECTOR_PUSH(arena, &manifest->exposed, found.items[i]);
}

/* A file's sources are numbers in the document's list of sources, in one text: "0 4 5". */
static void read_files(Arena *arena, const json_t *top, Manifest *manifest) {
    size_t i;
    const json_t *row;
    const json_t *listed = json_object_get(top, "sources");
    ManifestSource *sources = ARENA_ARRAY(arena, ManifestSource, json_array_size(listed));
    json_array_foreach(listed, i, row) {
        sources[i] = (ManifestSource){.name = json_member_text(arena, row, "name"),
                                      .digest = json_member_text(arena, row, "digest")};
    }
    json_array_foreach(json_object_get(top, "files"), i, row) {
        ManifestFile file = {.path = json_member_text(arena, row, "path"),
                             .module = json_member_text(arena, row, "module"),
                             .stage = json_member_text(arena, row, "stage"),
                             .compiler = json_member_text(arena, row, "compiler"),
                             .flags = json_member_text(arena, row, "flags"),
                             .cpu = json_member_text(arena, row, "cpu"),
                             .note = json_member_text(arena, row, "note"),
                             .definitions = json_member_text(arena, row, "definitions"),
                             .used_definitions = json_member_text(arena, row, "used_definitions"),
                             .is_test_source = json_is_true(json_object_get(row, "test_source"))};
        if (!file.definitions.length && (file.stage.length || file.flags.length))
            take_values(arena, &file, manifest);
        Text numbers = text_of(json_string_value(json_object_get(row, "sources")));
        uint64_t number;
        for (Text word; text_split(&numbers, ' ', &word);)
            if (text_to_unsigned(word, &number) && number < json_array_size(listed))
                VECTOR_PUSH(arena, &file.sources, &sources[number]);
        VECTOR_PUSH(arena, &manifest->files, file);
    }
}

/* A letter for each ModuleLinking. An executable has one for each module. */
static const char linking_letters[] = "oas";

static void read_linkings(Arena *arena, Text letters, HandleVector *linkings) {
    for (size_t i = 0; i < letters.length; i++) {
        const char *found = memchr(linking_letters, letters.bytes[i], sizeof linking_letters - 1);
        VECTOR_PUSH(arena, linkings, found ? (uint32_t)(found - linking_letters) : LINKED_WHOLE);
    }
}

static void read_lists(Arena *arena, const json_t *top, Manifest *manifest) {
    size_t i;
    const json_t *row;
    json_array_foreach(json_object_get(top, "source_roots"), i, row) {
        const ManifestRoot root = {.prefix = json_member_text(arena, row, "prefix"),
                                   .folder = json_member_text(arena, row, "folder")};
        VECTOR_PUSH(arena, &manifest->roots, root);
    }
    read_files(arena, top, manifest);
    read_names(arena, json_object_get(top, "passed_over"), &manifest->passed_over);
    json_array_foreach(json_object_get(top, "executables"), i, row) {
        ManifestExecutable executable = {.name = json_member_text(arena, row, "name"),
                                         .is_test = json_is_true(json_object_get(row, "test"))};
        read_names(arena, json_object_get(row, "modules"), &executable.modules);
        executable.own_count = executable.modules.count;
        read_names(arena, json_object_get(row, "library_modules"), &executable.modules);
        read_linkings(arena, json_member_text(arena, row, "linking"), &executable.linkings);
        VECTOR_PUSH(arena, &manifest->executables, executable);
    }
    json_array_foreach(json_object_get(top, "failures"), i, row) {
        const ManifestFailure failure = {.module = json_member_text(arena, row, "module"),
                                         .message = json_member_text(arena, row, "message")};
        VECTOR_PUSH(arena, &manifest->failures, failure);
    }
}

/* A module's own executable outranks one that only links it as part of a library. */
static void index_executables(Arena *arena, Manifest *manifest) {
    uint32_t own_modules = 0;
    for (int own = 1; own >= 0; own--) {
        own_modules = manifest->executable_of.count;
        for (uint32_t i = 0; i < manifest->executables.count; i++) {
            const ManifestExecutable *executable = &manifest->executables.items[i];
            const uint32_t count = own ? executable->own_count : executable->modules.count;
            for (uint32_t j = 0; j < count; j++) {
                const uint32_t module =
                    interner_add(arena, &manifest->linked_modules, executable->modules.items[j]);
                if (module == manifest->executable_of.count)
                    VECTOR_PUSH(arena, &manifest->executable_of, i);
            }
        }
    }
    for (uint32_t i = 0; i < manifest->files.count; i++) {
        ManifestFile *file = &manifest->files.items[i];
        if (interner_find(&manifest->linked_modules, file->module) < own_modules)
            file->is_in_test_program = manifest_executable(manifest, file->module)->is_test;
    }
}

static bool read_document(Arena *arena, const char *path, const json_t *top, Manifest *manifest,
                          Error *error) {
    const Location where = {.file = path};
    if (json_integer_value(json_object_get(top, "version")) != MANIFEST_VERSION ||
        !json_is_array(json_object_get(top, "files")))
        return error_at(error, where, "expected a manifest of version %d; capture again",
                        MANIFEST_VERSION);
    read_lists(arena, top, manifest);
    index_executables(arena, manifest);
    for (uint32_t i = 0; i < manifest->files.count; i++) {
        const ManifestFile *file = &manifest->files.items[i];
        if (!file->path.length || !file->module.length || !path_stays_inside(file->path))
            return error_at(error, where, "file %u needs a module and a path inside the folder",
                            i + 1);
    }
    VECTOR_SORT(&manifest->files, compare_files);
    return true;
}

bool manifest_parse(Arena *arena, const char *path, Text content, Manifest *manifest,
                    Error *error) {
    *manifest = (Manifest){0};
    Source source;
    if (!source_decode(arena, path, content, &source, error))
        return false;
    SCOPED(arena_release) Arena tree = {0};
    const json_t *top = json_parse_source(&tree, &source, error);
    if (!top)
        return false;
    return read_document(arena, path, top, manifest, error);
}

bool manifest_read(Arena *arena, const char *path, Manifest *manifest, Error *error) {
    Text content;
    if (!file_read(arena, path, &content, error))
        return false;
    return manifest_parse(arena, path, content, manifest, error);
}

static void put_if_known(JsonWriter *writer, const char *key, Text text) {
    if (text.length)
        json_put_text(writer, key, text);
}

static void put_names(JsonWriter *writer, const char *key, const TextVector *names, uint32_t start,
                      uint32_t end) {
    json_open_array(writer, key);
    for (uint32_t i = start; i < end; i++)
        json_put_text(writer, NULL, names->items[i]);
    json_close_array(writer);
}

static void put_linkings(JsonWriter *writer, const HandleVector *linkings) {
    SCOPED(buffer_release) Buffer letters = {0};
    for (uint32_t i = 0; i < linkings->count; i++)
        buffer_add_byte(&letters, linking_letters[linkings->items[i]]);
    put_if_known(writer, "linking", buffer_text(&letters));
}

/* The sources of all files, each once. */
typedef struct {
    Arena arena;
    Interner names;
    TextVector digests; /* by number in names */
} SourceTable;

static void source_table_release(SourceTable *table) { arena_release(&table->arena); }

static void put_source_numbers(JsonWriter *writer, const ManifestFile *file, SourceTable *table) {
    SCOPED(buffer_release) Buffer numbers = {0};
    for (uint32_t i = 0; i < file->sources.count; i++) {
        const ManifestSource *source = file->sources.items[i];
        const uint32_t number = interner_add(&table->arena, &table->names, source->name);
        if (number == table->digests.count)
            VECTOR_PUSH(&table->arena, &table->digests, source->digest);
        buffer_format(&numbers, "%s%u", i ? " " : "", number);
    }
    put_if_known(writer, "sources", buffer_text(&numbers));
}

static void put_file(JsonWriter *writer, const ManifestFile *file, SourceTable *table) {
    json_open_object(writer, NULL);
    json_put_text(writer, "path", file->path);
    json_put_text(writer, "module", file->module);
    put_if_known(writer, "stage", file->stage);
    put_if_known(writer, "compiler", file->compiler);
    put_if_known(writer, "flags", file->flags);
    put_if_known(writer, "cpu", file->cpu);
    put_if_known(writer, "note", file->note);
    put_if_known(writer, "definitions", file->definitions);
    put_if_known(writer, "used_definitions", file->used_definitions);
    put_source_numbers(writer, file, table);
    if (file->is_test_source)
        json_put_boolean(writer, "test_source", true);
    json_close_object(writer);
}

static void put_files(JsonWriter *writer, const Manifest *manifest) {
    SCOPED(source_table_release) SourceTable table = {0};
    json_open_array(writer, "files");
    for (uint32_t i = 0; i < manifest->files.count; i++)
        put_file(writer, &manifest->files.items[i], &table);
    json_close_array(writer);
    json_open_array(writer, "sources");
    for (uint32_t i = 0; i < table.digests.count; i++) {
        json_open_object(writer, NULL);
        json_put_text(writer, "name", table.names.texts.items[i]);
        json_put_text(writer, "digest", table.digests.items[i]);
        json_close_object(writer);
    }
    json_close_array(writer);
}

void manifest_write(Manifest *manifest, Buffer *out) {
    VECTOR_SORT(&manifest->files, compare_files);
    VECTOR_SORT(&manifest->executables, compare_executables);
    JsonWriter *writer = &(JsonWriter){.out = out, .line_depth = 3};
    json_open_object(writer, NULL);
    json_put_unsigned(writer, "version", MANIFEST_VERSION);
    json_open_array(writer, "source_roots");
    for (uint32_t i = 0; i < manifest->roots.count; i++) {
        json_open_object(writer, NULL);
        json_put_text(writer, "prefix", manifest->roots.items[i].prefix);
        json_put_text(writer, "folder", manifest->roots.items[i].folder);
        json_close_object(writer);
    }
    json_close_array(writer);
    put_files(writer, manifest);
    put_names(writer, "passed_over", &manifest->passed_over, 0, manifest->passed_over.count);
    json_open_array(writer, "executables");
    for (uint32_t i = 0; i < manifest->executables.count; i++) {
        const ManifestExecutable *executable = &manifest->executables.items[i];
        const TextVector *modules = &executable->modules;
        json_open_object(writer, NULL);
        json_put_text(writer, "name", executable->name);
        if (executable->is_test)
            json_put_boolean(writer, "test", true);
        put_names(writer, "modules", modules, 0, executable->own_count);
        put_names(writer, "library_modules", modules, executable->own_count, modules->count);
        put_linkings(writer, &executable->linkings);
        json_close_object(writer);
    }
    json_close_array(writer);
    json_open_array(writer, "failures");
    for (uint32_t i = 0; i < manifest->failures.count; i++) {
        json_open_object(writer, NULL);
        json_put_text(writer, "module", manifest->failures.items[i].module);
        json_put_text(writer, "message", manifest->failures.items[i].message);
        json_close_object(writer);
    }
    json_close_array(writer);
    json_close_object(writer);
    buffer_add_byte(out, '\n');
}

Text manifest_hide_values(Arena *arena, Text content) {
    SCOPED(arena_release) Arena scratch = {0};
    Manifest manifest;
    Error ignored;
    if (!manifest_parse(&scratch, MANIFEST_NAME, content, &manifest, &ignored)) {
        const Text hidden = definitions_hide_in_message(arena, content, &manifest.exposed);
        return text_equal(hidden, content) ? content : hidden;
    }
    bool holds_value = manifest.exposed.count > 0;
    for (uint32_t i = 0; i < manifest.failures.count; i++) {
        Text *message = &manifest.failures.items[i].message;
        const Text hidden = definitions_hide_in_message(&scratch, *message, &manifest.exposed);
        holds_value |= !text_equal(hidden, *message);
        *message = hidden;
    }
    if (!holds_value)
        return content;
    SCOPED(buffer_release) Buffer document = {0};
    manifest_write(&manifest, &document);
    return buffer_finish(&document, arena);
}

const ManifestFile *manifest_file(const Manifest *manifest, Text path) {
    const ManifestFile key = {.path = path};
    if (!manifest->files.count)
        return NULL;
    return bsearch(&key, manifest->files.items, manifest->files.count, sizeof key, compare_files);
}

const ManifestExecutable *manifest_executable(const Manifest *manifest, Text module) {
    const uint32_t number = interner_find(&manifest->linked_modules, module);
    if (number == TABLE_NONE)
        return NULL;
    return &manifest->executables.items[manifest->executable_of.items[number]];
}

Text manifest_source(Arena *arena, const Manifest *manifest, Text name) {
    for (uint32_t i = 0; i < manifest->roots.count; i++) {
        const ManifestRoot *root = &manifest->roots.items[i];
        Text rest = path_normalize(arena, name);
        if (!root->folder.length || !text_skip(&rest, root->prefix.bytes) ||
            !path_stays_inside(rest))
            continue;
        const Text path = path_join(arena, root->folder, rest);
        if (file_exists(path.bytes))
            return path;
    }
    return (Text){0};
}

Text manifest_folder_above(Arena *arena, Text path) {
    for (size_t end = path.length; end-- > 1;) {
        if (path.bytes[end] != '/')
            continue;
        const Text folder = text_slice(path, 0, end);
        if (file_exists(path_join(arena, folder, TEXT(MANIFEST_NAME)).bytes))
            return folder;
    }
    return TEXT("");
}
