/* read.c: an inputs file and its cases, from JSON. */
#include "engine/base/json_reader.h"
#include "engine/base/recovery.h"
#include "engine/model/cases/reader.h"

/* Reads one key of a case, or one item of that key's list or object. */
typedef bool ReadKey(CaseReader *reader, const KeyPath *path, json_t *json);

static bool read_case_name(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_name(reader, path, json, &reader->current->name);
}

static bool read_function(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_name(reader, path, json, &reader->current->function);
}

static bool read_module(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_name(reader, path, json, &reader->current->module);
}

static bool read_signature(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_text(reader, path, json, &reader->current->signature);
}

static bool read_command(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_text(reader, path, json, &reader->current->command);
}

static bool read_input(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_bytes(reader, path, json, &reader->current->input);
}

static bool read_argument(CaseReader *reader, const KeyPath *path, json_t *json) {
    CaseValue value;
    if (!reader_value(reader, path, json, &value))
        return false;
    VECTOR_PUSH(reader->arena, &reader->current->arguments, value);
    return true;
}

static bool read_word(CaseReader *reader, const KeyPath *path, json_t *json) {
    Text word;
    if (!reader_text(reader, path, json, &word))
        return false;
    VECTOR_PUSH(reader->arena, &reader->current->argv, word);
    return true;
}

static bool read_known(CaseReader *reader, const KeyPath *path, json_t *json) {
    const uint32_t count = reader->current->arguments.count;
    const uint64_t position = (uint64_t)json_integer_value(json);
    if (!json_is_integer(json) || position >= count)
        return reader_mistake(reader, path, "expected the position, from 0, of one of %u arguments",
                              count);
    VECTOR_PUSH(reader->arena, &reader->current->known, (uint32_t)position);
    return true;
}

static bool read_named_buffer(CaseReader *reader, const KeyPath *path, json_t *json,
                              CaseBufferList *list) {
    CaseBuffer buffer = {.name = arena_copy_text(reader->arena, text_of(path->key))};
    if (!reader_buffer(reader, path, json, &buffer))
        return false;
    VECTOR_PUSH(reader->arena, list, buffer);
    return true;
}

static bool read_object(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_named_buffer(reader, path, json, &reader->current->objects);
}

static bool read_global(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_named_buffer(reader, path, json, &reader->current->globals);
}

static bool read_pair(CaseReader *reader, const KeyPath *path, json_t *json, CasePairList *list) {
    CasePair pair = {.name = arena_copy_text(reader->arena, text_of(path->key))};
    if (!reader_name(reader, path, json, &pair.value))
        return false;
    VECTOR_PUSH(reader->arena, list, pair);
    return true;
}

static bool read_file(CaseReader *reader, const KeyPath *path, json_t *json) {
    if (!json_is_null(json))
        return read_pair(reader, path, json, &reader->current->files);
    const Text name = text_of(path->key);
    const Text folder =
        arena_format(reader->arena, "%s%s", name.bytes, text_ends_with(name, "/") ? "" : "/");
    VECTOR_PUSH(reader->arena, &reader->current->files, (CasePair){folder, TEXT("")});
    return true;
}

static bool read_variable(CaseReader *reader, const KeyPath *path, json_t *json) {
    Text value;
    if (!*path->key || strchr(path->key, '='))
        return reader_mistake(reader, path, "expected the name of a variable, without '='");
    if (!reader_text(reader, path, json, &value))
        return false;
    VECTOR_PUSH(reader->arena, &reader->current->variables,
                arena_format(reader->arena, "%s=%s", path->key, value.bytes));
    return true;
}

static bool read_layout(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_pair(reader, path, json, &reader->current->layouts);
}

static bool read_outcome(CaseReader *reader, const KeyPath *path, json_t *json) {
    CaseExpectation *expect = &reader->current->expect;
    expect->has_outcome = true;
    for (expect->outcome = 0; expect->outcome < (int)OUTCOME_COUNT_OF_CASES; expect->outcome++)
        if (text_is(text_of(json_string_value(json)), outcome_names[expect->outcome]))
            return true;
    return reader_mistake(reader, path, "expected returned, exited, trapped, limit or unsupported");
}

static bool read_returned(CaseReader *reader, const KeyPath *path, json_t *json) {
    CaseValue *value = ARENA_NEW(reader->arena, CaseValue);
    reader->current->expect.returned = value;
    return reader_value(reader, path, json, value);
}

static bool read_output(CaseReader *reader, const KeyPath *path, json_t *json) {
    reader->current->expect.has_output = true;
    return reader_bytes(reader, path, json, &reader->current->expect.output);
}

static bool read_memory(CaseReader *reader, const KeyPath *path, json_t *json) {
    return reader_name(reader, path, json, &reader->current->expect.memory);
}

static bool read_expectation(CaseReader *reader, const KeyPath *path, json_t *json) {
    static const char *const keys[] = {"outcome", "return", "stdout", "memory", NULL};
    static ReadKey *const readers[] = {read_outcome, read_returned, read_output, read_memory};
    if (!reader_check_keys(reader, path, json, keys))
        return false;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        json_t *member = json_object_get(json, keys[i]);
        if (!member)
            continue;
        if (!readers[i](reader, KEY_PATH_MEMBER(path, keys[i]), member))
            return false;
    }
    return true;
}

typedef enum { WHOLE, EACH_ELEMENT, EACH_MEMBER } KeyShape;

/* In the order in which they are read. */
#define CASE_KEYS(X)                                                                               \
    X("name", WHOLE, read_case_name)                                                               \
    X("function", WHOLE, read_function)                                                            \
    X("module", WHOLE, read_module)                                                                \
    X("args", EACH_ELEMENT, read_argument)                                                         \
    X("argv", EACH_ELEMENT, read_word)                                                             \
    X("objects", EACH_MEMBER, read_object)                                                         \
    X("globals", EACH_MEMBER, read_global)                                                         \
    X("stdin", WHOLE, read_input)                                                                  \
    X("env", EACH_MEMBER, read_variable)                                                           \
    X("files", EACH_MEMBER, read_file)                                                             \
    X("known", EACH_ELEMENT, read_known)                                                           \
    X("expect", WHOLE, read_expectation)                                                           \
    X("signature", WHOLE, read_signature)                                                          \
    X("layouts", EACH_MEMBER, read_layout)                                                         \
    X("command", WHOLE, read_command)

#define AS_NAME(name, shape, read) name,
#define AS_ROW(name, shape, read) {name, shape, read},
static const char *const case_key_names[] = {CASE_KEYS(AS_NAME) NULL};
static const struct CaseKey {
    const char *name;
    KeyShape shape;
    ReadKey *read;
} case_keys[] = {CASE_KEYS(AS_ROW)};

static bool read_each_element(CaseReader *reader, const KeyPath *path, json_t *json,
                              ReadKey *read) {
    if (!json_is_array(json))
        return reader_mistake(reader, path, "expected a list");
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!read(reader, KEY_PATH_ELEMENT(path, i), json_array_get(json, i)))
            return false;
    return true;
}

static bool read_each_member(CaseReader *reader, const KeyPath *path, json_t *json, ReadKey *read) {
    if (!json_is_object(json))
        return reader_mistake(reader, path, "expected an object");
    const char *name;
    json_t *member;
    json_object_foreach(json, name, member) {
        if (!read(reader, KEY_PATH_MEMBER(path, name), member))
            return false;
    }
    return true;
}

static bool read_key(CaseReader *reader, const struct CaseKey *key, json_t *json) {
    const KeyPath path = {.key = key->name};
    switch (key->shape) {
    case EACH_ELEMENT: return read_each_element(reader, &path, json, key->read);
    case EACH_MEMBER: return read_each_member(reader, &path, json, key->read);
    default: return key->read(reader, &path, json);
    }
}

static bool read_case(CaseReader *reader, json_t *json) {
    /* The objects are numbered first, since a pointer may come before the object that it names. */
    const char *name;
    json_t *object;
    json_object_foreach(json_object_get(json, "objects"), name, object) {
        interner_add(reader->arena, &reader->object_names, text_of(name));
    }
    for (size_t i = 0; i < COUNT_OF(case_keys); i++) {
        json_t *member = json_object_get(json, case_keys[i].name);
        if (!member)
            continue;
        if (!read_key(reader, &case_keys[i], member))
            return false;
    }
    /* By now the case has its name, so that a message about an unknown key can give it. */
    if (!reader_check_keys(reader, NULL, json, case_key_names))
        return false;
    if (!json_object_get(json, "name"))
        return reader_mistake(reader, NULL, "name: every case needs one");
    const bool runs_main = json_object_get(json, "argv") != NULL;
    const bool calls_function = reader->current->function.length > 0;
    if (runs_main == calls_function)
        return reader_mistake(reader, NULL, "expected either 'function' or, to run main, 'argv'");
    if (runs_main && json_object_get(json, "args"))
        return reader_mistake(reader, NULL, "args: goes with 'function', not with 'argv'");
    return true;
}

static void read_cases(Arena *arena, const BufferLoader *loader, json_t *list, CaseFile *file) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        /* A case that has no name is called by its position. */
        Case current = {.name = arena_format(arena, "#%zu", i + 1)};
        CaseReader reader = {.arena = arena, .loader = loader, .current = &current};
        read_case(&reader, json_array_get(list, i));
        const uint64_t key = hash_of(current.name, 0);
        if (handle_map_get(&file->by_name, key) == TABLE_NONE)
            handle_map_set(arena, &file->by_name, key, file->cases.count);
        else
            reader_mistake(&reader, NULL, "name: an earlier case has it too");
        VECTOR_PUSH(arena, &file->cases, current);
    }
}

/* Checks the outermost object, and reads its link list into the current case's argv. */
static bool read_top_level(CaseReader *reader, json_t *json) {
    static const char *const keys[] = {"cases", "link", NULL};
    if (!reader_check_keys(reader, NULL, json, keys))
        return false;
    if (!json_is_array(json_object_get(json, "cases")))
        return reader_mistake(reader, NULL, "cases: expected a list");
    json_t *link = json_object_get(json, "link");
    if (!link)
        return true;
    return read_each_element(reader, KEY_PATH_MEMBER(NULL, "link"), link, read_word);
}

static void share_layouts(Arena *arena, CaseFile *file) {
    Interner commands = {0};
    VECTOR(RecordingLayouts *) recordings = {0};
    for (uint32_t i = 0; i < file->cases.count; i++) {
        Case *current = &file->cases.items[i];
        if (!current->command.length)
            continue;
        const uint32_t command = interner_add(arena, &commands, current->command);
        if (command == recordings.count)
            VECTOR_PUSH(arena, &recordings, ARENA_NEW(arena, RecordingLayouts));
        RecordingLayouts *recording = recordings.items[command];
        current->recording = recording;
        for (uint32_t j = 0; j < current->layouts.count; j++) {
            const CasePair *layout = &current->layouts.items[j];
            const uint32_t name = interner_add(arena, &recording->names, layout->name);
            if (name == recording->values.count)
                VECTOR_PUSH(arena, &recording->values, layout->value);
            else if (!text_equal(recording->values.items[name], layout->value))
                recording->values.items[name] = TEXT("");
        }
    }
}

bool cases_read(Arena *arena, const Source *source, const BufferLoader *loader, CaseFile *file,
                Error *error) {
    WORKING_ON_FILE(text_of(source->path));
    *file = (CaseFile){.path = source->path};
    SCOPED(arena_release) Arena tree = {0};
    json_t *json = json_parse_source(&tree, source, error);
    if (!json)
        return false;
    Case top = {0}; /* takes the file's own mistake and its link list */
    CaseReader reader = {.arena = arena, .current = &top};
    if (!read_top_level(&reader, json))
        return error_in_file(error, file->path, "%s", top.mistake.bytes);
    file->link = top.argv;
    read_cases(arena, loader, json_object_get(json, "cases"), file);
    share_layouts(arena, file);
    return true;
}

void nearest_name_offer(NearestName *nearest, Text name) {
    const unsigned distance =
        text_equal(nearest->wanted, name) ? 0 : 1 + text_distance(nearest->wanted, name);
    if (!nearest->name.length || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

const Case *cases_find(const CaseFile *file, Text name, Error *error) {
    const uint32_t index = handle_map_get(&file->by_name, hash_of(name, 0));
    if (index < file->cases.count && text_equal(file->cases.items[index].name, name))
        return &file->cases.items[index];
    NearestName nearest = {.wanted = name};
    for (uint32_t i = 0; i < file->cases.count; i++) {
        if (text_equal(file->cases.items[i].name, name))
            return &file->cases.items[i];
        nearest_name_offer(&nearest, file->cases.items[i].name);
    }
    if (file->cases.count)
        error_in_file(error, file->path, "no case '%.*s'; the nearest is '%.*s'", TEXT_FORMAT(name),
                      TEXT_FORMAT(nearest.name));
    else
        error_in_file(error, file->path, "it has no cases");
    return NULL;
}

bool cases_blame(const CaseFile *file, const Case *blamed, Text mistake, Error *error) {
    return error_in_file(error, file->path, "case '%.*s': %.*s", TEXT_FORMAT(blamed->name),
                         TEXT_FORMAT(mistake));
}
