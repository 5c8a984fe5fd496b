/* yaml_reader.c: walks libyaml's document. */
#include "engine/base/yaml_reader.h"

#include <ctype.h>

enum { DEEPEST_NESTING = 16, MOST_ANCHORS = 1000 };

static Location locate_mark(const YamlReader *reader, yaml_mark_t mark) {
    return (Location){.file = reader->source->path,
                      .line = (uint32_t)mark.line + 1,
                      .column = (uint32_t)mark.column + 1};
}

bool yaml_fail(YamlReader *reader, YamlNode *node, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    return error_at(reader->error, locate_mark(reader, node->start_mark), "%s",
                    buffer_string(&message));
}

bool yaml_blame(YamlReader *reader, YamlNode *node) {
    return yaml_fail(reader, node, "%s", reader->error->message);
}

Text yaml_scalar(YamlNode *node) {
    if (node->type != YAML_SCALAR_NODE)
        return (Text){0};
    return (Text){(const char *)node->data.scalar.value, node->data.scalar.length};
}

Text yaml_keyword(YamlReader *reader, YamlNode *node) {
    const Text text = yaml_scalar(node);
    char *lower = ARENA_ARRAY(reader->arena, char, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        lower[i] = (char)tolower((unsigned char)text.bytes[i]);
    return (Text){lower, text.length};
}

static bool is_empty(YamlNode *node) {
    if (node->type != YAML_SCALAR_NODE || node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    const Text text = yaml_scalar(node);
    return text.length == 0 || text_is(text, "~") || text_is(text, "null");
}

bool yaml_read_text(YamlReader *reader, YamlNode *node, Text *text) {
    const Text value = yaml_scalar(node);
    if (value.length == 0 || is_empty(node) || strlen(value.bytes) != value.length)
        return yaml_fail(reader, node, "expected some text; quote it if it starts with '[' or '{'");
    reader->text_read += value.length + 1;
    if (reader->text_read > YAML_SIZE_LIMIT)
        return yaml_fail(reader, node, "aliases expand to more than the limit of %d MiB",
                         YAML_SIZE_LIMIT >> 20);
    *text = arena_copy_text(reader->arena, value);
    return true;
}

bool yaml_read_text_item(YamlReader *reader, YamlNode *item, void *target) {
    TextVector *texts = target;
    Text text = {0};
    if (!yaml_read_text(reader, item, &text))
        return false;
    VECTOR_PUSH(reader->arena, texts, text);
    return true;
}

bool yaml_read_number(YamlReader *reader, YamlNode *node, uint64_t unit, uint64_t *number) {
    if (!text_to_scaled(yaml_scalar(node), unit, number))
        return yaml_fail(reader, node, "expected a whole number, such as 500 or 64M");
    return true;
}

static bool fail_on_unknown_key(YamlReader *reader, YamlNode *key, const char *const *keys) {
    const Text name = yaml_scalar(key);
    SCOPED(buffer_release) Buffer known = {0};
    const char *nearest = NULL;
    unsigned least = 3;
    for (; *keys; keys++) {
        buffer_format(&known, "%s%s", known.length ? ", " : "", *keys);
        const unsigned distance = text_distance(name, text_of(*keys));
        if (distance < least) {
            least = distance;
            nearest = *keys;
        }
    }
    if (nearest)
        return yaml_fail(reader, key, "unknown key '%.*s'; did you mean '%s'?", TEXT_FORMAT(name),
                         nearest);
    return yaml_fail(reader, key, "unknown key '%.*s'; known here: %s", TEXT_FORMAT(name),
                     buffer_string(&known));
}

bool yaml_read_mapping(YamlReader *reader, YamlNode *node, const char *const *keys,
                       YamlFieldReader *read, void *target) {
    if (is_empty(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return yaml_fail(reader, node, "expected keys with values, such as '%s: ...'", keys[0]);
    uint64_t seen = 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        YamlNode *key = yaml_document_get_node(reader->document, pair->key);
        size_t field = 0;
        while (keys[field] && !text_is(yaml_scalar(key), keys[field]))
            field++;
        if (!keys[field])
            return fail_on_unknown_key(reader, key, keys);
        if (seen >> field & 1)
            return yaml_fail(reader, key, "'%s' is given twice", keys[field]);
        seen |= UINT64_C(1) << field;
        if (!read(reader, field, yaml_document_get_node(reader->document, pair->value), target))
            return false;
    }
    return true;
}

bool yaml_read_list(YamlReader *reader, YamlNode *node, YamlItemReader *read, void *target) {
    if (is_empty(node))
        return true;
    if (node->type != YAML_SEQUENCE_NODE)
        return read(reader, node, target);
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        if (!read(reader, yaml_document_get_node(reader->document, *item), target))
            return false;
    return true;
}

static void start_parser(const YamlReader *reader, yaml_parser_t *parser) {
    if (!yaml_parser_initialize(parser))
        out_of_memory();
    const Text text = reader->source->text;
    yaml_parser_set_input_string(parser, (const unsigned char *)text.bytes, text.length);
}

static bool parser_failed(YamlReader *reader, const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        out_of_memory();
    Location where = locate_mark(reader, parser->problem_mark);
    if (parser->error == YAML_READER_ERROR)
        where = source_locate(reader->source, parser->problem_offset);
    if (!parser->context)
        return error_at(reader->error, where, "%s", parser->problem);
    return error_at(reader->error, where, "%s %s", parser->problem, parser->context);
}

static bool has_anchor(const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT: return event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT: return event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT: return event->data.mapping_start.anchor;
    default: return false;
    }
}

/* libyaml's time grows with the square of the nesting and of the anchors, so those are checked
 * before loading. */
static bool check_outline(YamlReader *reader) {
    SCOPED(yaml_parser_delete) yaml_parser_t parser = {0};
    start_parser(reader, &parser);
    for (int depth = 0, documents = 0, anchors = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event))
            return parser_failed(reader, &parser);
        const yaml_event_type_t type = event.type;
        const Location where = locate_mark(reader, event.start_mark);
        anchors += has_anchor(&event);
        yaml_event_delete(&event);
        depth += (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) -
                 (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT);
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > DEEPEST_NESTING)
            return error_at(reader->error, where, "nested deeper than the limit of %d",
                            DEEPEST_NESTING);
        if (anchors > MOST_ANCHORS)
            return error_at(reader->error, where, "more anchors than the limit of %d",
                            MOST_ANCHORS);
        if (documents > 1)
            return error_at(reader->error, where, "the settings must be one document");
        if (type == YAML_STREAM_END_EVENT)
            return true;
    }
}

/* YAML forbids tabs in indentation, and editors put them there. Two blanks line up under "- ". */
static Text indent_with_blanks(Arena *arena, Text text) {
    SCOPED(buffer_release) Buffer out = {0};
    bool indenting = true;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        buffer_add_text(&out, indenting && byte == '\t' ? TEXT("  ") : text_slice(text, i, i + 1));
        indenting = byte == '\n' || (indenting && byte_is_space(byte));
    }
    return buffer_finish(&out, arena);
}

static void document_release(yaml_document_t **document) { yaml_document_delete(*document); }

bool yaml_read_source(YamlReader *reader, const Source *source, YamlItemReader *read,
                      void *target) {
    if (source->text.length > YAML_SIZE_LIMIT)
        return error_in_file(reader->error, source->path, "larger than the limit of %d MiB",
                             YAML_SIZE_LIMIT >> 20);
    Source *indented = ARENA_NEW(reader->arena, Source);
    *indented =
        (Source){.path = source->path, .text = indent_with_blanks(reader->arena, source->text)};
    reader->source = indented;
    if (!check_outline(reader))
        return false;
    SCOPED(yaml_parser_delete) yaml_parser_t parser = {0};
    start_parser(reader, &parser);
    reader->document = ARENA_NEW(reader->arena, yaml_document_t);
    if (!yaml_parser_load(&parser, reader->document))
        return parser_failed(reader, &parser);
    SCOPED(document_release) yaml_document_t *document = reader->document;
    YamlNode *root = yaml_document_get_root_node(document);
    if (!root)
        return true;
    return read(reader, root, target);
}
