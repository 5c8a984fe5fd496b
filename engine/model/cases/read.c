/* read.c: an inputs file and its cases, from JSON. */
#include "engine/base/json_reader.h"
#include "engine/model/cases/reader.h"

/* Reads one key of a case, or one item of that key's list or object. */
typedef bool ReadKey(CaseReader *reader, const KeyPath *path, json_t *json);

static bool read_name(CaseReader *reader, const KeyPath *path, json_t *json, Text *name) {
    if (json_is_string(json) &&
        (!json_string_length(json) || strlen(json_string_value(json)) < json_string_length(json)))
        return reader_mistake(reader, path, "expected a name, not empty and without zero bytes");
    return reader_text(reader, path, json, name);
}

static bool read_case_name(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_name(reader, path, json, &reader->current->name);
}

static bool read_function(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_name(reader, path, json, &reader->current->function);
}

static bool read_module(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_name(reader, path, json, &reader->current->module);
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
    return reader_value(reader, path, json, &value) &&
           VECTOR_PUSH(reader->arena, &reader->current->arguments, value);
}

static bool read_word(CaseReader *reader, const KeyPath *path, json_t *json) {
    Text word;
    return reader_text(reader, path, json, &word) &&
           VECTOR_PUSH(reader->arena, &reader->current->argv, word);
}

static bool read_known(CaseReader *reader, const KeyPath *path, json_t *json) {
    if (!json_is_integer(json) ||
        (uint64_t)json_integer_value(json) >= reader->current->arguments.count)
        return reader_mistake(reader, path, "expected the position, from 0, of one of %u arguments",
                              reader->current->arguments.count);
    return VECTOR_PUSH(reader->arena, &reader->current->known, (uint32_t)json_integer_value(json));
}

static bool read_named_buffer(CaseReader *reader, const KeyPath *path, json_t *json,
                              CaseBufferList *list) {
    CaseBuffer buffer = {arena_copy_text(reader->arena, text_of(path->key))};
    return buffer.name.bytes && reader_buffer(reader, path, json, &buffer) &&
           VECTOR_PUSH(reader->arena, list, buffer);
}

static bool read_object(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_named_buffer(reader, path, json, &reader->current->objects);
}

static bool read_global(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_named_buffer(reader, path, json, &reader->current->globals);
}

static bool read_pair(CaseReader *reader, const KeyPath *path, json_t *json, CasePairList *list) {
    CasePair pair = {arena_copy_text(reader->arena, text_of(path->key))};
    return pair.name.bytes && read_name(reader, path, json, &pair.value) &&
           VECTOR_PUSH(reader->arena, list, pair);
}

static bool read_file(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_pair(reader, path, json, &reader->current->files);
}

static bool read_layout(CaseReader *reader, const KeyPath *path, json_t *json) {
    return read_pair(reader, path, json, &reader->current->layouts);
}

static bool read_outcome(CaseReader *reader, const KeyPath *path, json_t *json) {
    CaseExpectation *expect = &reader->current->expect;
    expect->has_outcome = true;
    for (expect->outcome = 0; expect->outcome < OUTCOME_COUNT; expect->outcome++)
        if (text_is(text_of(json_string_value(json)), outcome_names[expect->outcome]))
            return true;
    return reader_mistake(reader, path, "expected returned, exited, trapped, limit or unsupported");
}

static bool read_expectation(CaseReader *reader, const KeyPath *path, json_t *json) {
    static const char *const keys[] = {"outcome", "return", "stdout", "memory", NULL};
    CaseExpectation *expect = &reader->current->expect;
    json_t *outcome = json_object_get(json, "outcome"), *returned = json_object_get(json, "return");
    json_t *output = json_object_get(json, "stdout"), *memory = json_object_get(json, "memory");
    CaseValue *value = returned ? ARENA_NEW(reader->arena, CaseValue) : NULL;
    expect->returned = value;
    expect->has_output = output != NULL;
    return reader_check_keys(reader, path, json, keys) &&
           (!outcome || read_outcome(reader, &(KeyPath){path, "outcome"}, outcome)) &&
           (!returned ||
            (value && reader_value(reader, &(KeyPath){path, "return"}, returned, value))) &&
           (!output || reader_bytes(reader, &(KeyPath){path, "stdout"}, output, &expect->output)) &&
           (!memory || read_name(reader, &(KeyPath){path, "memory"}, memory, &expect->memory));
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

static bool read_key(CaseReader *reader, const struct CaseKey *key, json_t *json) {
    const KeyPath path = {NULL, key->name};
    if (key->shape == WHOLE)
        return key->read(reader, &path, json);
    if (key->shape == EACH_ELEMENT ? !json_is_array(json) : !json_is_object(json))
        return reader_mistake(reader, &path, "expected %s",
                              key->shape == EACH_ELEMENT ? "a list" : "an object");
    size_t index;
    const char *name;
    json_t *item;
    json_array_foreach(json, index, item) {
        if (!key->read(reader, &(KeyPath){&path, NULL, index}, item))
            return false;
    }
    json_object_foreach(json, name, item) {
        if (!key->read(reader, &(KeyPath){&path, name}, item))
            return false;
    }
    return true;
}

static bool read_case(CaseReader *reader, json_t *json) {
    const char *name;
    json_t *item;
    json_object_foreach(json_object_get(json, "objects"), name, item) {
        if (interner_add(reader->arena, &reader->object_names, text_of(name)) == TABLE_NONE)
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(case_keys); i++)
        if ((item = json_object_get(json, case_keys[i].name)) &&
            !read_key(reader, &case_keys[i], item))
            return false;
    if (!reader_check_keys(reader, NULL, json, case_key_names))
        return false;
    if (!json_object_get(json, "name"))
        return reader_mistake(reader, NULL, "name: every case needs one");
    const bool runs_main = json_object_get(json, "argv") != NULL;
    if (runs_main == (reader->current->function.length > 0))
        return reader_mistake(reader, NULL, "expected either 'function' or, to run main, 'argv'");
    return !runs_main || !json_object_get(json, "args") ||
           reader_mistake(reader, NULL, "args: goes with 'function', not with 'argv'");
}

static bool read_cases(Arena *arena, json_t *list, CaseFile *file) {
    Interner names = {0};
    size_t index;
    json_t *json;
    json_array_foreach(list, index, json) {
        Case current = {.name = arena_format(arena, "#%zu", index + 1)};
        CaseReader reader = {arena, &current};
        read_case(&reader, json);
        if (interner_find(&names, current.name) != TABLE_NONE)
            reader_mistake(&reader, NULL, "name: an earlier case has it too");
        if (arena->failed || interner_add(arena, &names, current.name) == TABLE_NONE ||
            !VECTOR_PUSH(arena, &file->cases, current))
            return false;
    }
    return true;
}

static bool read_document(Arena *arena, json_t *json, CaseFile *file, Error *error) {
    Case top = {0}; /* takes the file's own mistake, and its link list as words */
    CaseReader reader = {arena, &top};
    json_t *cases = json_object_get(json, "cases"), *link = json_object_get(json, "link");
    const bool read =
        reader_check_keys(&reader, NULL, json, (const char *const[]){"cases", "link", NULL}) &&
        (json_is_array(cases) || reader_mistake(&reader, NULL, "cases: expected a list")) &&
        (!link || read_key(&reader, &(struct CaseKey){"link", EACH_ELEMENT, read_word}, link)) &&
        read_cases(arena, cases, file);
    file->link = top.argv;
    if (read)
        return true;
    return top.mistake.length ? error_at(error, (Location){file->path}, "%s", top.mistake.bytes)
                              : error_memory(error);
}

bool cases_read(Arena *arena, const Source *source, CaseFile *file, Error *error) {
    *file = (CaseFile){source->path};
    SCOPED(arena_release) Arena tree = {0};
    json_t *json = json_parse_source(&tree, source, error);
    if (!json)
        return false;
    const bool read = read_document(arena, json, file, error);
    return read;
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
    NearestName nearest = {name};
    for (uint32_t i = 0; i < file->cases.count; i++) {
        if (text_equal(file->cases.items[i].name, name))
            return &file->cases.items[i];
        nearest_name_offer(&nearest, file->cases.items[i].name);
    }
    if (file->cases.count)
        error_at(error, (Location){file->path}, "no case '%.*s'; the nearest is '%.*s'",
                 TEXT_FORMAT(name), TEXT_FORMAT(nearest.name));
    else
        error_at(error, (Location){file->path}, "it has no cases");
    return NULL;
}

bool cases_blame(const CaseFile *file, const Case *blamed, Text mistake, Error *error) {
    return error_at(error, (Location){file->path}, "case '%.*s': %.*s", TEXT_FORMAT(blamed->name),
                    TEXT_FORMAT(mistake));
}
