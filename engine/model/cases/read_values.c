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
    reader->arena->failed |= !reader->current->mistake.bytes;
    return false;
}

bool reader_check_keys(CaseReader *reader, const KeyPath *path, json_t *json,
                       const char *const *known) {
    if (!json_is_object(json))
        return reader_mistake(reader, path, "expected an object");
    const char *key;
    json_t *member;
    json_object_foreach(json, key, member) {
        NearestName nearest = {text_of(key)};
        for (const char *const *name = known; *name; name++)
            nearest_name_offer(&nearest, text_of(*name));
        if (nearest.distance)
            return reader_mistake(reader, &(KeyPath){path, key},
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
    return text->bytes != NULL;
}

static bool read_hex(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes) {
    const Text digits = borrow_string(json);
    char *decoded = ARENA_ARRAY(reader->arena, char, digits.length / 2 + 1);
    size_t length = 0;
    bool sound = json_is_string(json);
    for (size_t i = 0; decoded && sound && i < digits.length; i++) {
        if (byte_is_space(digits.bytes[i]))
            continue;
        const int high = byte_hex_value(digits.bytes[i]), low = byte_hex_value(digits.bytes[++i]);
        sound = high >= 0 && low >= 0;
        decoded[length++] = (char)(high * 16 + low);
    }
    *bytes = (Text){decoded, length};
    return decoded && (sound || reader_mistake(reader, path, "expected pairs of hex digits"));
}

bool reader_bytes(CaseReader *reader, const KeyPath *path, json_t *json, Text *bytes) {
    if (!json_is_object(json))
        return reader_text(reader, path, json, bytes);
    return reader_check_keys(reader, path, json, (const char *const[]){"hex", NULL}) &&
           read_hex(reader, &(KeyPath){path, "hex"}, json_object_get(json, "hex"), bytes);
}

static bool read_number(CaseReader *reader, const KeyPath *path, json_t *json, Text *number) {
    long double ignored;
    if (json_is_boolean(json))
        *number = json_is_true(json) ? TEXT("1") : TEXT("0");
    else if (json_is_integer(json))
        *number = arena_format(reader->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    else if (json_is_real(json))
        *number = case_spell_real(reader->arena, json_real_value(json));
    else if (!json_is_string(json))
        return reader_mistake(reader, path, "expected a number");
    else if (case_number_real(borrow_string(json), false, &ignored))
        return reader_text(reader, path, json, number);
    else
        return reader_mistake(reader, path,
                              "\"%.40s\" is not a number; write text as {\"string\": \"...\"}",
                              json_string_value(json));
    return number->bytes != NULL;
}

static bool read_count(CaseReader *reader, const KeyPath *path, json_t *json, uint64_t *count) {
    Text number = {0};
    return read_number(reader, path, json, &number) &&
           ((text_to_unsigned(number, count) && *count <= CASE_BYTES_LIMIT) ||
            reader_mistake(reader, path, "expected a whole number from 0 to %llu",
                           (unsigned long long)CASE_BYTES_LIMIT));
}

static bool encode_element(Text number, char sort, uint32_t bits, uint8_t *bytes) {
    long double real;
    if (sort != 'f')
        return case_number_integer(number, bits, bytes);
    if (!case_number_real(number, false, &real))
        return false;
    const float narrow = (float)real;
    const double wide = (double)real;
    memcpy(bytes, bits == 32 ? (const void *)&narrow : &wide, bits / 8);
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
    for (size_t i = 0; bytes && i < count; i++) {
        const KeyPath element = {path, NULL, i};
        Text number = {0};
        if (!read_number(reader, &element, json_array_get(json, i), &number))
            return false;
        if (!encode_element(number, path->key[0], (uint32_t)bits, bytes + i * size))
            return reader_mistake(reader, &element, "%.40s does not fit %s", number.bytes,
                                  path->key);
    }
    buffer->pattern = (Text){(const char *)bytes, count * size};
    buffer->element = (CaseElement){path->key[0], (uint8_t)size};
    return bytes != NULL;
}

static const char *const buffer_keys[] = {
    "zeros",  "string", "hex",      "i8",  "i16", "i32", "i64",
    "u8",     "u16",    "u32",      "u64", "f32", "f64", /* the rest go with any of these */
    "repeat", "size",   "pointers", NULL};

static bool read_pattern(CaseReader *reader, const KeyPath *path, json_t *json,
                         CaseBuffer *buffer) {
    KeyPath inner = {path};
    for (const char *const *key = buffer_keys; strcmp(*key, "repeat"); key++) {
        if (json_object_get(json, *key) && inner.key)
            return reader_mistake(reader, path, "has both '%s' and '%s'", inner.key, *key);
        inner.key = json_object_get(json, *key) ? *key : inner.key;
    }
    if (!inner.key)
        return reader_mistake(reader, path,
                              "expected 'zeros', 'string', 'hex' or a type like 'i32'");
    json_t *content = json_object_get(json, inner.key);
    if (!strcmp(inner.key, "zeros"))
        return read_count(reader, &inner, content, &buffer->size);
    const bool string = !strcmp(inner.key, "string");
    const bool read = string ? reader_text(reader, &inner, content, &buffer->pattern)
                      : !strcmp(inner.key, "hex")
                          ? read_hex(reader, &inner, content, &buffer->pattern)
                          : read_elements(reader, &inner, content, buffer);
    buffer->size = buffer->pattern.length;
    return read;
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
        if (!pointers)
            return false;
        const KeyPath inner = {path, key};
        CasePointer *pointer = &pointers[buffer->pointer_count++];
        if (!text_to_unsigned(text_of(key), &pointer->offset) || buffer->size < 8 ||
            pointer->offset > buffer->size - 8)
            return reader_mistake(reader, &inner, "no pointer fits at this offset of %llu bytes",
                                  (unsigned long long)buffer->size);
        if (!reader_value(reader, &inner, member, &pointer->target))
            return false;
        if (pointer->target.kind == CASE_NUMBER || pointer->target.kind == CASE_LIST)
            return reader_mistake(reader, &inner, "expected a pointer or null");
    }
    return true;
}

bool reader_buffer(CaseReader *reader, const KeyPath *path, json_t *json, CaseBuffer *buffer) {
    json_t *repeat = json_object_get(json, "repeat"), *size = json_object_get(json, "size");
    json_t *pointers = json_object_get(json, "pointers");
    buffer->repeat = 1;
    if (!reader_check_keys(reader, path, json, buffer_keys) ||
        !read_pattern(reader, path, json, buffer) ||
        (repeat && !read_count(reader, &(KeyPath){path, "repeat"}, repeat, &buffer->repeat)))
        return false;
    const uint64_t least =
        buffer->size * buffer->repeat + (json_object_get(json, "string") != NULL);
    buffer->size = least;
    if (size && !read_count(reader, &(KeyPath){path, "size"}, size, &buffer->size))
        return false;
    if (buffer->size < least)
        return reader_mistake(reader, &(KeyPath){path, "size"}, "the content takes %llu bytes",
                              (unsigned long long)least);
    reader->bytes += buffer->size;
    if (reader->bytes > CASE_BYTES_LIMIT)
        return reader_mistake(reader, path, "the case's buffers exceed %llu bytes",
                              (unsigned long long)CASE_BYTES_LIMIT);
    return !pointers || read_pointers(reader, &(KeyPath){path, "pointers"}, pointers, buffer);
}

/* key is "object" or "global". */
static bool read_reference(CaseReader *reader, const KeyPath *path, json_t *json, const char *key,
                           CaseValue *value) {
    json_t *offset = json_object_get(json, "offset");
    if (!reader_check_keys(reader, path, json, (const char *const[]){key, "offset", NULL}) ||
        !reader_text(reader, &(KeyPath){path, key}, json_object_get(json, key), &value->text))
        return false;
    if (offset && !json_is_integer(offset))
        return reader_mistake(reader, &(KeyPath){path, "offset"}, "expected a whole number");
    value->offset = json_integer_value(offset);
    if (value->kind == CASE_GLOBAL)
        return true;
    value->object = interner_find(&reader->object_names, value->text);
    return value->object != TABLE_NONE ||
           reader_mistake(reader, &(KeyPath){path, key}, "the case's objects have no '%s'",
                          value->text.bytes);
}

static bool read_list(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    CaseValue *items = ARENA_ARRAY(reader->arena, CaseValue, json_array_size(json));
    *value = (CaseValue){CASE_LIST, .items = items, .item_count = (uint32_t)json_array_size(json)};
    for (size_t i = 0; items && i < value->item_count; i++)
        if (!reader_value(reader, &(KeyPath){path, NULL, i}, json_array_get(json, i), &items[i]))
            return false;
    return items != NULL;
}

static bool read_pointer(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    json_t *address = json_object_get(json, "address");
    if (address) {
        *value = (CaseValue){CASE_NULL, .offset = json_integer_value(address)};
        return (json_is_integer(address) && json_object_size(json) == 1) ||
               reader_mistake(reader, path, "expected 'address' alone, with a whole number");
    }
    value->kind = json_object_get(json, "object")   ? CASE_OBJECT
                  : json_object_get(json, "global") ? CASE_GLOBAL
                                                    : CASE_BUFFER;
    if (value->kind != CASE_BUFFER)
        return read_reference(reader, path, json, value->kind == CASE_OBJECT ? "object" : "global",
                              value);
    CaseBuffer *buffer = ARENA_NEW(reader->arena, CaseBuffer);
    value->buffer = buffer;
    return buffer && reader_buffer(reader, path, json, buffer);
}

bool reader_value(CaseReader *reader, const KeyPath *path, json_t *json, CaseValue *value) {
    *value = (CaseValue){json_is_null(json) ? CASE_NULL : CASE_NUMBER};
    if (!json_is_array(json) && !json_is_object(json))
        return json_is_null(json) || read_number(reader, path, json, &value->text);
    if (reader->depth == CASE_NESTING_LIMIT)
        return reader_mistake(reader, path, "nested too deeply; name the buffers under 'objects'");
    reader->depth++;
    const bool read = (json_is_array(json) ? read_list : read_pointer)(reader, path, json, value);
    reader->depth--;
    return read;
}

void case_buffer_fill(const CaseBuffer *buffer, uint8_t *bytes) {
    for (uint64_t i = 0; buffer->pattern.length && i < buffer->repeat; i++)
        memcpy(bytes + i * buffer->pattern.length, buffer->pattern.bytes, buffer->pattern.length);
}
