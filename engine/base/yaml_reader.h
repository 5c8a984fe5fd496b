/* yaml_reader.h: reads a small YAML file strictly. Whatever the caller does not know is an error
 * with its line. The caller gives a function for each mapping and list, down from the root. */
#pragma once

#include <yaml.h>

#include "engine/base/source.h"
#include "engine/base/vector.h"

#define YAML_SIZE_LIMIT (1 << 20)

typedef struct {
    Arena *arena;  /* of the texts that are read */
    void *context; /* the caller's */
    Error *error;
    const Source *source;
    yaml_document_t *document;
    size_t text_read; /* an alias counts each time that it is used */
} YamlReader;

typedef const yaml_node_t YamlNode;
/* `target` is what the enclosing mapping or list describes; `field` is an index into its keys. */
typedef bool YamlFieldReader(YamlReader *reader, size_t field, YamlNode *value, void *target);
typedef bool YamlItemReader(YamlReader *reader, YamlNode *item, void *target);

/* Calls read on the root of the one document, unless it is empty. The reader's first three members
 * must be set. */
bool yaml_read_source(YamlReader *reader, const Source *source, YamlItemReader *read, void *target);

/* Fills in the error, at the node's line, and returns false. */
bool yaml_fail(YamlReader *reader, YamlNode *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same for an error that has its message and no place yet. */
bool yaml_blame(YamlReader *reader, YamlNode *node);

/* Empty for what is no scalar. It lasts as long as the document, and ends in a zero byte. */
Text yaml_scalar(YamlNode *node);
/* The same in lower case, since YAML lets a keyword be written in capitals too. */
Text yaml_keyword(YamlReader *reader, YamlNode *node);

/* A copy, which must not be empty. */
bool yaml_read_text(YamlReader *reader, YamlNode *node, Text *text);
YamlItemReader yaml_read_text_item; /* appends to a TextVector */
/* k, M and G are powers of `unit`. */
bool yaml_read_number(YamlReader *reader, YamlNode *node, uint64_t unit, uint64_t *number);
/* keys ends with NULL, and has at most 64 before that. */
bool yaml_read_mapping(YamlReader *reader, YamlNode *node, const char *const *keys,
                       YamlFieldReader *read, void *target);
/* One item may stand for a list of one. */
bool yaml_read_list(YamlReader *reader, YamlNode *node, YamlItemReader *read, void *target);
