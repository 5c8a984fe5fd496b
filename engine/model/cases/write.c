/* write.c: cases as JSON, and the digest of a case's input. */
#include <stdio.h>

#include "engine/base/json_writer.h"
#include "engine/base/packing.h"
#include "engine/model/cases/cases.h"

/* Beyond this, readers that hold numbers as doubles would round an integer. */
#define EXACT_INTEGER_LIMIT (INT64_C(1) << 53)

static void write_value(JsonWriter *writer, const char *key, const CaseValue *value);

/* Whether JSON has this spelling and every reader keeps its value. Else it is written as a string.
 */
static bool is_json_number(Text number) {
    int64_t integer;
    if (text_to_signed(number, &integer)) {
        if (integer > EXACT_INTEGER_LIMIT || integer < -EXACT_INTEGER_LIMIT)
            return false;
    }
    text_skip(&number, "-");
    if (!number.length)
        return false;
    /* "nan", "inf", "1." and ".5" are no JSON, and nor are "0x1e" and "007". */
    if (!byte_is_digit(number.bytes[0]) || !byte_is_digit(number.bytes[number.length - 1]))
        return false;
    if (number.bytes[0] == '0' && number.length > 1 && number.bytes[1] != '.')
        return false;
    const bool is_real = text_contains(number, ".") || text_contains(number, "e");
    return is_real || number.length <= 16;
}

/* UTF-8 without control characters, but for those that lay text out. */
static bool is_readable(Text bytes) {
    while (bytes.length) {
        const size_t length = text_character_length(bytes);
        if (!length)
            return false;
        if ((uint8_t)bytes.bytes[0] < ' ' && !byte_is_space(bytes.bytes[0]))
            return false;
        bytes = text_from(bytes, length);
    }
    return true;
}

static void write_hex(JsonWriter *writer, Text bytes) {
    json_put_raw(writer, "hex", TEXT("\""));
    for (size_t i = 0; i < bytes.length; i++) {
        buffer_add_byte(writer->out, "0123456789abcdef"[(uint8_t)bytes.bytes[i] >> 4]);
        buffer_add_byte(writer->out, "0123456789abcdef"[bytes.bytes[i] & 15]);
    }
    buffer_add_byte(writer->out, '"');
}

static void write_bytes(JsonWriter *writer, const char *key, Text bytes) {
    if (is_readable(bytes)) {
        json_put_text(writer, key, bytes);
        return;
    }
    json_open_object(writer, key);
    write_hex(writer, bytes);
    json_close_object(writer);
}

static Text spell_element(Arena *arena, CaseElement element, const char *bytes) {
    if (element.sort != 'f')
        return case_spell_integer(arena, (const uint8_t *)bytes, element.size * 8,
                                  element.sort == 'i');
    if (element.size == sizeof(double)) {
        double wide;
        memcpy(&wide, bytes, sizeof wide);
        return case_spell_real(arena, wide);
    }
    float narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return case_spell_real(arena, narrow);
}

static void write_number(JsonWriter *writer, const char *key, Text number) {
    if (is_json_number(number))
        json_put_raw(writer, key, number);
    else
        json_put_text(writer, key, number);
}

static void write_elements(JsonWriter *writer, const CaseBuffer *buffer) {
    const CaseElement element = buffer->element;
    SCOPED(arena_release) Arena scratch = {0};
    char key[8];
    snprintf(key, sizeof key, "%c%u", element.sort, element.size * 8u);
    json_open_array(writer, key);
    for (size_t i = 0; i < buffer->pattern.length; i += element.size)
        write_number(writer, NULL, spell_element(&scratch, element, buffer->pattern.bytes + i));
    json_close_array(writer);
}

/* filled is how many bytes the repeated pattern takes. */
static bool looks_like_string(const CaseBuffer *buffer, uint64_t filled) {
    if (buffer->element.size || buffer->pointer_count)
        return false;
    if (filled >= buffer->size) /* there is no final zero */
        return false;
    /* A few printable bytes before several zeros are more likely a small integer. */
    if (filled < 4 && filled + 1 < buffer->size)
        return false;
    return is_readable(buffer->pattern);
}

static void write_content(JsonWriter *writer, const CaseBuffer *buffer) {
    const uint64_t filled = buffer->pattern.length * buffer->repeat;
    if (!filled && !buffer->file.length) {
        json_put_unsigned(writer, "zeros", buffer->size);
        return;
    }
    uint64_t implied_size = buffer->at + filled;
    if (buffer->file.length) {
        json_put_text(writer, "file", buffer->file);
        implied_size = 0;
    } else if (looks_like_string(buffer, implied_size)) {
        json_put_text(writer, "string", buffer->pattern);
        implied_size++;
    } else if (buffer->element.size) {
        write_elements(writer, buffer);
    } else {
        write_hex(writer, buffer->pattern);
    }
    if (buffer->repeat > 1)
        json_put_unsigned(writer, "repeat", buffer->repeat);
    if (buffer->at)
        json_put_unsigned(writer, "at", buffer->at);
    if (implied_size < buffer->size)
        json_put_unsigned(writer, "size", buffer->size);
}

static void write_pointers(JsonWriter *writer, const CaseBuffer *buffer) {
    json_open_object(writer, "pointers");
    for (uint32_t i = 0; i < buffer->pointer_count; i++) {
        char offset[24];
        snprintf(offset, sizeof offset, "%llu", (unsigned long long)buffer->pointers[i].offset);
        write_value(writer, offset, &buffer->pointers[i].target);
    }
    json_close_object(writer);
}

static void write_buffer(JsonWriter *writer, const char *key, const CaseBuffer *buffer) {
    json_open_object(writer, key);
    write_content(writer, buffer);
    if (buffer->pointer_count)
        write_pointers(writer, buffer);
    json_close_object(writer);
}

static void write_address(JsonWriter *writer, const char *key, int64_t address) {
    if (!address) {
        json_put_null(writer, key);
        return;
    }
    json_open_object(writer, key);
    json_put_signed(writer, "address", address);
    json_close_object(writer);
}

static void write_list(JsonWriter *writer, const char *key, const CaseValue *items,
                       uint32_t count) {
    json_open_array(writer, key);
    for (uint32_t i = 0; i < count; i++)
        write_value(writer, NULL, &items[i]);
    json_close_array(writer);
}

static void write_value(JsonWriter *writer, const char *key, const CaseValue *value) {
    switch (value->kind) {
    case CASE_NUMBER: write_number(writer, key, value->text); break;
    case CASE_NULL: write_address(writer, key, value->offset); break;
    case CASE_LIST: write_list(writer, key, value->items, value->item_count); break;
    case CASE_BUFFER: write_buffer(writer, key, value->buffer); break;
    case CASE_OBJECT:
    case CASE_GLOBAL:
        json_open_object(writer, key);
        json_put_text(writer, value->kind == CASE_OBJECT ? "object" : "global", value->text);
        if (value->offset)
            json_put_signed(writer, "offset", value->offset);
        json_close_object(writer);
        break;
    }
}

void case_value_write(const CaseValue *value, Buffer *out) {
    write_value(&(JsonWriter){.out = out}, NULL, value);
}

static void write_texts(JsonWriter *writer, const char *key, const TextVector *texts) {
    json_open_array(writer, key);
    for (uint32_t i = 0; i < texts->count; i++)
        json_put_text(writer, NULL, texts->items[i]);
    json_close_array(writer);
}

static void write_buffers(JsonWriter *writer, const char *key, const CaseBufferList *buffers) {
    if (!buffers->count)
        return;
    json_open_object(writer, key);
    for (uint32_t i = 0; i < buffers->count; i++)
        write_buffer(writer, buffers->items[i].name.bytes, &buffers->items[i]);
    json_close_object(writer);
}

static void write_pairs(JsonWriter *writer, const char *key, const CasePairList *pairs) {
    if (!pairs->count)
        return;
    json_open_object(writer, key);
    for (uint32_t i = 0; i < pairs->count; i++)
        if (pairs->items[i].value.length)
            json_put_text(writer, pairs->items[i].name.bytes, pairs->items[i].value);
        else
            json_put_null(writer, pairs->items[i].name.bytes);
    json_close_object(writer);
}

static void write_variables(JsonWriter *writer, const TextVector *variables) {
    SCOPED(arena_release) Arena scratch = {0};
    json_open_object(writer, "env");
    for (uint32_t i = 0; i < variables->count; i++) {
        const Text variable = variables->items[i];
        const Text name =
            arena_copy_text(&scratch, text_slice(variable, 0, text_find(variable, "=")));
        json_put_text(writer, name.bytes, text_from(variable, name.length + 1));
    }
    json_close_object(writer);
}

static void write_input(JsonWriter *writer, const Case *written) {
    if (written->function.length) {
        json_put_text(writer, "function", written->function);
        if (written->module.length)
            json_put_text(writer, "module", written->module);
        write_list(writer, "args", written->arguments.items, written->arguments.count);
    } else {
        write_texts(writer, "argv", &written->argv);
    }
    write_buffers(writer, "objects", &written->objects);
    write_buffers(writer, "globals", &written->globals);
    if (written->input.length)
        write_bytes(writer, "stdin", written->input);
    if (written->variables.count)
        write_variables(writer, &written->variables);
}

static bool expects_anything(const CaseExpectation *expect) {
    return expect->has_outcome || expect->returned || expect->has_output || expect->memory.length;
}

static void write_expectation(JsonWriter *writer, const CaseExpectation *expect) {
    if (!expects_anything(expect))
        return;
    json_open_object(writer, "expect");
    if (expect->has_outcome)
        json_put_string(writer, "outcome", outcome_names[expect->outcome]);
    if (expect->returned)
        write_value(writer, "return", expect->returned);
    if (expect->has_output)
        write_bytes(writer, "stdout", expect->output);
    if (expect->memory.length)
        json_put_text(writer, "memory", expect->memory);
    json_close_object(writer);
}

static void write_case(JsonWriter *writer, const Case *written) {
    if (written->verbatim.length) {
        json_put_raw(writer, NULL, written->verbatim);
        return;
    }
    json_open_object(writer, NULL);
    json_put_text(writer, "name", written->name);
    write_input(writer, written);
    write_pairs(writer, "files", &written->files);
    if (written->known.count) {
        json_open_array(writer, "known");
        for (uint32_t i = 0; i < written->known.count; i++)
            json_put_unsigned(writer, NULL, written->known.items[i]);
        json_close_array(writer);
    }
    write_expectation(writer, &written->expect);
    if (written->signature.length)
        json_put_text(writer, "signature", written->signature);
    write_pairs(writer, "layouts", &written->layouts);
    if (written->command.length)
        json_put_text(writer, "command", written->command);
    json_close_object(writer);
}

void cases_write(const CaseFile *file, Buffer *out) {
    JsonWriter writer = {.out = out, .line_depth = 4};
    json_open_object(&writer, NULL);
    if (file->link.count)
        write_texts(&writer, "link", &file->link);
    json_open_array(&writer, "cases");
    for (uint32_t i = 0; i < file->cases.count; i++)
        write_case(&writer, &file->cases.items[i]);
    json_close_array(&writer);
    json_close_object(&writer);
    buffer_add_byte(out, '\n');
}

void case_digest(const Case *digested, const Text *file_contents, Digest *digest) {
    SCOPED(buffer_release) Buffer all = {0};
    JsonWriter writer = {.out = &all};
    json_open_object(&writer, NULL);
    write_input(&writer, digested);
    for (uint32_t i = 0; i < digested->files.count; i++) {
        pack_text(&all, digested->files.items[i].name);
        pack_digest(&all, digest_of(file_contents[i]));
    }
    for (uint32_t i = 0; i < digested->buffer_files.count; i++)
        pack_digest(&all, digest_of(digested->buffer_files.items[i].value));
    *digest = digest_of(buffer_text(&all));
}
