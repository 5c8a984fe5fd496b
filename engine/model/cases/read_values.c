/* read_values.c: the arguments and buffers of a case, from JSON. */
#include "engine/model/cases/reader.h"

static void spell_path(const KeyPath *path, Buffer *out) {
    if (path->parent)
        spell_path(path->parent, out);
    if (path->key)
        buffer_format(out, "%s%s", path->parent ? "." : "", path->key);
    else
        buffer_format(out, "[%zu]", path->index);
}

bool reader_mistake(CaseReader *reader, const KeyPath *path, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    if (path) {
        spell_path(path, &message);
        buffer_add_string(&message, ": ");
    }
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    reader->current->mistake = buffer_finish(&message, reader->arena);
    return false;
}

bool reader_check_keys(CaseReader *reader, const KeyPath *path, json_t *json,
                       const char *const *known) {
    if (!json_is_object(json))
        return reader_mistake(reader, path, "expected an object");
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) {
        NearestName nearest = {.wanted = text_of(key)};
        for (const char *const *name = known; *name; name++)
            nearest_name_offer(&nearest, text_of(*name));
        if (nearest.distance)
            return reader_mistake(reader, KEY_PATH_MEMBER(path, key),
                                  "unknown key; the nearest is '%.*s'", TEXT_FORMAT(nearest.name));
    }
    return true;
}

static Text borrow_string(const json_t *json) {
    return (Text){json_string_value(json), json_string_length(json)};
}

bool reader_text(CaseReader *reader, const KeyPath *path, json_t *json, Text *text) {
    if (!json_is_string(json))
        return reader_mistake(reader, path, "expected a string");
    *text = arena_copy_text(reader->arena, borrow_string(json));
    return true;
}

bool reader_name(CaseReader *reader, const KeyPath *path, json_t *json, Text *name) {
    if (json_is_string(json)) {
        const size_t length = json_string_length(json);
        if (!length || strlen(json_string_value(json)) < length)
            return reader_mistake(reader, path,
                                  "expected a name, not empty and without zero bytes");
    }
    return reader_text(reader, path, json, name);
}

/* Blanks may stand between the pairs. */
static bool read_hex(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes) {
    if (!json_is_string(json))
        return reader_mistake(reader, path, "expected pairs of hex digits");
    const Text digits = borrow_string(json);
    char *decoded = ARENA_ARRAY(reader->arena, char, digits.length / 2 + 1);
    size_t length = 0;
    for (size_t i = 0; i < digits.length;) {
        if (byte_is_space(digits.bytes[i])) {
            i++;
            continue;
        }
        /* After a last, single digit comes the string's zero byte, which is no digit. */
        const int high = byte_hex_value(digits.bytes[i]), low = byte_hex_value(digits.bytes[i + 1]);
        if (high < 0 || low < 0)
            return reader_mistake(reader, path, "expected pairs of hex digits");
        decoded[length++] = (char)(high * 16 + low);
        i += 2;
    }
    *bytes = (Text){decoded, length};
    return true;
}

bool reader_bytes(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes) {
    if (!json_is_object(json))
        return reader_text(reader, path, json, bytes);
    if (!reader_check_keys(reader, path, json, (const char *const[]){"hex", NULL}))
        return false;
    return read_hex(reader, KEY_PATH_MEMBER(path, "hex"), json_object_get(json, "hex"), bytes);
}

/* A string can spell the numbers that JSON cannot, such as "0xff" and "nan". */
static bool read_number_string(CaseReader *reader, const KeyPath *path, json_t *json,
                               Text *number) {
    long double ignored;
    if (!case_number_real(borrow_string(json), false, &ignored))
        return reader_mistake(reader, path,
                              "\"%.40s\" is not a number; write text as {\"string\": \"...\"}",
                              json_string_value(json));
    return reader_text(reader, path, json, number);
}

static bool read_number(CaseReader *reader, const KeyPath *path, json_t *json, Text *number) {
    if (json_is_string(json))
        return read_number_string(reader, path, json, number);
    if (json_is_boolean(json))
        *number = json_is_true(json) ? TEXT("1") : TEXT("0");
    else if (json_is_integer(json))
        *number = arena_format(reader->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    else if (json_is_real(json))
        *number = case_spell_real(reader->arena, json_real_value(json));
    else
        return reader_mistake(reader, path, "expected a number");
    return true;
}

static bool read_count(CaseReader *reader, const KeyPath *path, json_t *json, uint64_t *count) {
    Text number = {0};
    if (!read_number(reader, path, json, &number))
        return false;
    if (!text_to_unsigned(number, count) || *count > CASE_BYTES_LIMIT)
        return reader_mistake(reader, path, "expected a whole number from 0 to %llu",
                              (unsigned long long)CASE_BYTES_LIMIT);
    return true;
}

static bool encode_element(Text number, char sort, uint32_t bits, uint8_t *bytes) {
    long double real;
    if (sort != 'f')
        return case_number_integer(number, bits, bytes);
    if (!case_number_real(number, false, &real))
        return false;
    const float narrow = (float)real;
    const double wide = (double)real;
    if (bits == 32)
        memcpy(bytes, &narrow, sizeof narrow);
    else
        memcpy(bytes, &wide, sizeof wide);
    return true;
}

/* path->key is the elements' type, such as "i32". */
static bool read_elements(CaseReader *reader, const KeyPath *path, json_t *json,
                          CaseBuffer *buffer) {
    uint64_t bits = 0;
    text_to_unsigned(text_of(path->key + 1), &bits);
    if (!json_is_array(json))
        return reader_mistake(reader, path, "expected a list of numbers");
    const size_t count = json_array_size(json), size = bits / 8;
    uint8_t *bytes = arena_zeroed_array(reader->arena, count + 1, size);
    for (size_t i = 0; i < count; i++) {
        const KeyPath element = {.parent = path, .index = i};
        Text number = {0};
        if (!read_number(reader, &element, json_array_get(json, i), &number))
            return false;
        if (!encode_element(number, path->key[0], (uint32_t)bits, bytes + i * size))
            return reader_mistake(reader, &element, "%.40s does not fit %s", number.bytes,
                                  path->key);
    }
    buffer->pattern = (Text){(const char *)bytes, count * size};
    buffer->element = (CaseElement){.sort = path->key[0], .size = (uint8_t)size};
    return true;
}

/* A buffer has one of the keys before "repeat", which gives its content, and any of the rest. */
static const char *const buffer_keys[] = {
    "zeros", "string", "hex", "i8",   "i16",    "i32", "i64",  "u8",       "u16", "u32",
    "u64",   "f32",    "f64", "file", "repeat", "at",  "size", "pointers", NULL};

/* NULL, with the mistake noted, unless the buffer has exactly one key that gives its content. */
static const char *find_content_key(CaseReader *reader, const KeyPath *path, json_t *json) {
    const char *found = NULL;
    for (const char *const *key = buffer_keys; strcmp(*key, "repeat") != 0; key++) {
        if (!json_object_get(json, *key))
            continue;
        if (found) {
            reader_mistake(reader, path, "has both '%s' and '%s'", found, *key);
            return NULL;
        }
        found = *key;
    }
    if (!found)
        reader_mistake(reader, path,
                       "expected 'zeros', 'string', 'hex', 'file' or a type like 'i32'");
    return found;
}

static bool read_buffer_file(CaseReader *reader, const KeyPath *path, json_t *json,
                             CaseBuffer *buffer) {
    if (!reader_name(reader, path, json, &buffer->file))
        return false;
    const BufferLoader *loader = reader->loader;
    Error cause;
    if (loader && !loader->load(loader->context, buffer->file, &buffer->pattern, &cause))
        return reader_mistake(reader, path, "%s: %s", buffer->file.bytes, cause.message);
    VECTOR_PUSH(reader->arena, &reader->current->buffer_files,
                (CasePair){buffer->file, buffer->pattern});
    return true;
}

/* Sets the buffer's size to that of one repetition. */
static bool read_pattern(CaseReader *reader, const KeyPath *path, json_t *json,
                         CaseBuffer *buffer) {
    const char *key = find_content_key(reader, path, json);
    if (!key)
        return false;
    const KeyPath inner = {.parent = path, .key = key};
    json_t *content = json_object_get(json, key);
    if (strcmp(key, "zeros") == 0)
        return read_count(reader, &inner, content, &buffer->size);
    bool succeeded;
    if (strcmp(key, "string") == 0)
        succeeded = reader_text(reader, &inner, content, &buffer->pattern);
    else if (strcmp(key, "hex") == 0)
        succeeded = read_hex(reader, &inner, content, &buffer->pattern);
    else if (strcmp(key, "file") == 0)
        succeeded = read_buffer_file(reader, &inner, content, buffer);
    else
        succeeded = read_elements(reader, &inner, content, buffer);
    buffer->size = buffer->pattern.length;
    return succeeded;
}

static bool pointer_fits(const CaseBuffer *buffer, uint64_t offset) {
    return buffer->size >= 8 && offset <= buffer->size - 8;
}

static bool read_pointers(CaseReader *reader, const KeyPath *path, json_t *json,
                          CaseBuffer *buffer) {
    if (!json_is_object(json))
        return reader_mistake(reader, path, "expected an object from offsets to pointers");
    CasePointer *pointers = ARENA_ARRAY(reader->arena, CasePointer, json_object_size(json));
    buffer->pointers = pointers;
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) {
        const KeyPath inner = {.parent = path, .key = key};
        CasePointer *pointer = &pointers[buffer->pointer_count++];
        if (!text_to_unsigned(text_of(key), &pointer->offset) ||
            !pointer_fits(buffer, pointer->offset))
            return reader_mistake(reader, &inner, "no pointer fits at this offset of %llu bytes",
                                  (unsigned long long)buffer->size);
        if (!reader_value(reader, &inner, member, &pointer->target))
            return false;
        if (pointer->target.kind == CASE_NUMBER || pointer->target.kind == CASE_LIST)
            return reader_mistake(reader, &inner, "expected a pointer or null");
    }
    return true;
}

/* Leaves *count as it is if the object has no such key. */
static bool read_optional_count(CaseReader *reader, const KeyPath *path, json_t *object,
                                const char *key, uint64_t *count) {
    json_t *member = json_object_get(object, key);
    if (!member)
        return true;
    return read_count(reader, KEY_PATH_MEMBER(path, key), member, count);
}

bool reader_buffer(CaseReader *reader, const KeyPath *path, json_t *json, CaseBuffer *buffer) {
    buffer->repeat = 1;
    if (!reader_check_keys(reader, path, json, buffer_keys))
        return false;
    if (!read_pattern(reader, path, json, buffer))
        return false;
    if (!read_optional_count(reader, path, json, "repeat", &buffer->repeat))
        return false;
    if (!read_optional_count(reader, path, json, "at", &buffer->at))
        return false;

    uint64_t content_size = buffer->at + buffer->size * buffer->repeat;
    if (json_object_get(json, "string"))
        content_size++; /* for its final zero */
    buffer->size = content_size;
    if (!read_optional_count(reader, path, json, "size", &buffer->size))
        return false;
    if (buffer->size < content_size)
        return reader_mistake(reader, KEY_PATH_MEMBER(path, "size"), "the content takes %llu bytes",
                              (unsigned long long)content_size);
    reader->bytes += buffer->size;
    if (reader->bytes > CASE_BYTES_LIMIT)
        return reader_mistake(reader, path, "the case's buffers exceed %llu bytes",
                              (unsigned long long)CASE_BYTES_LIMIT);

    json_t *pointers = json_object_get(json, "pointers");
    if (!pointers)
        return true;
    return read_pointers(reader, KEY_PATH_MEMBER(path, "pointers"), pointers, buffer);
}

/* key is "object" or "global". */
static bool read_reference(CaseReader *reader, const KeyPath *path, json_t *json, const char *key,
                           CaseValue *value) {
    json_t *offset = json_object_get(json, "offset");
    if (!reader_check_keys(reader, path, json, (const char *const[]){key, "offset", NULL}))
        return false;
    if (!reader_text(reader, KEY_PATH_MEMBER(path, key), json_object_get(json, key), &value->text))
        return false;
    if (offset && !json_is_integer(offset))
        return reader_mistake(reader, KEY_PATH_MEMBER(path, "offset"), "expected a whole number");
    value->offset = json_integer_value(offset);
    return true;
}

static bool read_object_pointer(CaseReader *reader, const KeyPath *path, json_t *json,
                                CaseValue *value) {
    value->kind = CASE_OBJECT;
    if (!read_reference(reader, path, json, "object", value))
        return false;
    value->object = interner_find(&reader->object_names, value->text);
    if (value->object == TABLE_NONE)
        return reader_mistake(reader, KEY_PATH_MEMBER(path, "object"),
                              "the case's objects have no '%s'", value->text.bytes);
    return true;
}

static bool read_list(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    const size_t count = json_array_size(json);
    CaseValue *items = ARENA_ARRAY(reader->arena, CaseValue, count);
    *value = (CaseValue){.kind = CASE_LIST, .items = items, .item_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        if (!reader_value(reader, KEY_PATH_ELEMENT(path, i), json_array_get(json, i), &items[i]))
            return false;
    return true;
}

static bool read_pointer(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    json_t *address = json_object_get(json, "address");
    if (address) {
        *value = (CaseValue){.kind = CASE_NULL, .offset = json_integer_value(address)};
        if (!json_is_integer(address) || json_object_size(json) != 1)
            return reader_mistake(reader, path, "expected 'address' alone, with a whole number");
        return true;
    }
    if (json_object_get(json, "object"))
        return read_object_pointer(reader, path, json, value);
    if (json_object_get(json, "global")) {
        value->kind = CASE_GLOBAL;
        return read_reference(reader, path, json, "global", value);
    }
    CaseBuffer *buffer = ARENA_NEW(reader->arena, CaseBuffer);
    *value = (CaseValue){.kind = CASE_BUFFER, .buffer = buffer};
    return reader_buffer(reader, path, json, buffer);
}

bool reader_value(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    if (json_is_null(json)) {
        *value = (CaseValue){.kind = CASE_NULL};
        return true;
    }
    *value = (CaseValue){.kind = CASE_NUMBER};
    if (!json_is_array(json) && !json_is_object(json))
        return read_number(reader, path, json, &value->text);
    if (reader->depth == CASE_NESTING_LIMIT)
        return reader_mistake(reader, path, "nested too deeply; name the buffers under 'objects'");
    reader->depth++;
    bool succeeded;
    if (json_is_array(json))
        succeeded = read_list(reader, path, json, value);
    else
        succeeded = read_pointer(reader, path, json, value);
    reader->depth--;
    return succeeded;
}

void case_buffer_fill(const CaseBuffer *buffer, uint8_t *bytes) {
    if (!buffer->pattern.length)
        return;
    for (uint64_t i = 0; i < buffer->repeat; i++)
        memcpy(bytes + buffer->at + i * buffer->pattern.length, buffer->pattern.bytes,
               buffer->pattern.length);
}
