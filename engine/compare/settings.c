/* settings.c: reads irlens.yaml with libyaml. Whatever it does not know is an error with its line,
 * since a misspelt threshold that is passed over would leave the gate open. */
#include "engine/compare/settings.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <yaml.h>

#include "engine/base/files.h"
#include "engine/compare/mask_size.h"

enum { DEEPEST_NESTING = 16, MOST_ANCHORS = 1000, PLUGIN_SECONDS = 60 };

typedef struct {
    Arena *arena;
    const Source *source;
    yaml_document_t document;
    Settings *settings;
    Error *error;
    size_t text_read; /* an alias counts each time that it is used */
    char keyword[8];  /* see node_keyword */
} Reader;

typedef const yaml_node_t Node;
/* Takes the value of one key. `target` is what the enclosing mapping describes. */
typedef bool FieldReader(Reader *reader, size_t field, Node *value, void *target);
typedef bool ItemReader(Reader *reader, Node *item, void *target);

static Location locate_mark(const Reader *reader, yaml_mark_t mark) {
    return (Location){reader->source->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

#define FAIL(reader, node, ...)                                                                    \
    error_at((reader)->error, locate_mark(reader, (node)->start_mark), __VA_ARGS__)

/* Gives an error that has no place the place of a node. */
static bool blame(Reader *reader, Node *node) {
    const Error cause = *reader->error;
    return cause.out_of_memory ? false : FAIL(reader, node, "%s", cause.message);
}

static Text node_text(Node *node) {
    return node->type == YAML_SCALAR_NODE
               ? (Text){(const char *)node->data.scalar.value, node->data.scalar.length}
               : (Text){0};
}

/* A keyword, which YAML lets be written in capitals too. */
static Text node_keyword(Reader *reader, Node *node) {
    const Text text = node_text(node);
    size_t length = 0;
    for (; length < text.length && length < sizeof reader->keyword; length++)
        reader->keyword[length] =
            (char)(text.bytes[length] | (byte_is_letter(text.bytes[length]) ? 32 : 0));
    return length == text.length ? (Text){reader->keyword, length} : text;
}

static bool node_is_empty(Node *node) {
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           (node->data.scalar.length == 0 || text_is(node_text(node), "~") ||
            text_is(node_text(node), "null"));
}

static bool read_text(Reader *reader, Node *node, Text *text) {
    const Text value = node_text(node);
    if (value.length == 0 || node_is_empty(node) || strlen(value.bytes) != value.length)
        return FAIL(reader, node, "expected some text; quote it if it starts with '[' or '{'");
    if ((reader->text_read += value.length + 1) > SETTINGS_SIZE_LIMIT)
        return FAIL(reader, node, "aliases expand to more than the limit of %d MiB",
                    SETTINGS_SIZE_LIMIT >> 20);
    *text = arena_copy_text(reader->arena, value);
    return text->bytes || error_memory(reader->error);
}

/* k, M and G are powers of `unit`. */
static bool read_number(Reader *reader, Node *node, uint64_t unit, uint64_t *number) {
    return text_to_scaled(node_text(node), unit, number) ||
           FAIL(reader, node, "expected a whole number, such as 500 or 64M");
}

static bool read_positive(Reader *reader, Node *node, uint64_t unit, uint64_t *number) {
    return read_number(reader, node, unit, number) &&
           (*number > 0 || FAIL(reader, node, "expected a number above 0"));
}

static bool read_percent(Reader *reader, Node *node, double *percent) {
    const Text text = node_text(node);
    const size_t digits = text.length ? strspn(text.bytes, "0123456789.") : 0;
    char *end = NULL;
    *percent = digits ? strtod(text.bytes, &end) : 0;
    const Text rest = text_from(text, digits);
    return (digits && end == text.bytes + digits && (rest.length == 0 || text_is(rest, "%"))) ||
           FAIL(reader, node, "expected a percentage, such as 10 or 2.5");
}

static bool unknown_key(Reader *reader, Node *key, const char *const *names) {
    const Text name = node_text(key);
    SCOPED(buffer_release) Buffer known = {0};
    const char *nearest = NULL;
    for (unsigned least = 3; *names; names++) {
        buffer_format(&known, "%s%s", known.length ? ", " : "", *names);
        if (text_distance(name, text_of(*names)) < least) {
            least = text_distance(name, text_of(*names));
            nearest = *names;
        }
    }
    if (nearest)
        FAIL(reader, key, "unknown key '%.*s'; did you mean '%s'?", TEXT_FORMAT(name), nearest);
    else
        FAIL(reader, key, "unknown key '%.*s'; known here: %s", TEXT_FORMAT(name),
             buffer_string(&known));
    buffer_release(&known);
    return false;
}

/* names ends with NULL, and has at most 64 before that. */
static bool read_mapping(Reader *reader, Node *node, const char *const *names, FieldReader *read,
                         void *target) {
    if (node_is_empty(node))
        return true;
    if (node->type != YAML_MAPPING_NODE)
        return FAIL(reader, node, "expected keys with values, such as '%s: ...'", names[0]);
    uint64_t seen = 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        Node *key = yaml_document_get_node(&reader->document, pair->key);
        size_t field = 0;
        while (names[field] && !text_is(node_text(key), names[field]))
            field++;
        if (!names[field])
            return unknown_key(reader, key, names);
        if (seen >> field & 1)
            return FAIL(reader, key, "'%s' is given twice", names[field]);
        seen |= UINT64_C(1) << field;
        if (!read(reader, field, yaml_document_get_node(&reader->document, pair->value), target))
            return false;
    }
    return true;
}

/* One item may stand for a list of one. */
static bool read_list(Reader *reader, Node *node, ItemReader *read, void *target) {
    if (node->type != YAML_SEQUENCE_NODE)
        return node_is_empty(node) || read(reader, node, target);
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        if (!read(reader, yaml_document_get_node(&reader->document, *item), target))
            return false;
    return true;
}

static bool read_text_item(Reader *reader, Node *item, void *target) {
    Text text = {0};
    return read_text(reader, item, &text) &&
           (VECTOR_PUSH(reader->arena, (TextVector *)target, text) || error_memory(reader->error));
}

static bool read_severity(Reader *reader, Node *node, RuleSetting *rule) {
    const Text word = node_keyword(reader, node);
    rule->off = text_is(word, "off");
    return rule->off || severity_named(word, &rule->severity) ||
           FAIL(reader, node, "expected error, warning, note or off");
}

static bool read_rule_field(Reader *reader, size_t field, Node *value, void *target) {
    RuleSetting *rule = target;
    const RuleDefaults *defaults = &rule_defaults[rule - reader->settings->rules];
    if (field == 0)
        return read_severity(reader, value, rule);
    if (defaults->threshold.least == 0)
        return FAIL(reader, value, "the rule %s has no threshold", defaults->name);
    return field == 1 ? read_percent(reader, value, &rule->threshold.percent)
                      : read_number(reader, value, 1000, &rule->threshold.least);
}

static bool read_rule(Reader *reader, size_t field, Node *value, void *target) {
    static const char *const names[] = {"severity", "percent", "least", NULL};
    RuleSetting *rule = (RuleSetting *)target + field;
    return value->type == YAML_SCALAR_NODE
               ? read_severity(reader, value, rule)
               : read_mapping(reader, value, names, read_rule_field, rule);
}

#define CLEANUP_AS_NAME(Type, name, initial, effect) #name,
static const char *const cleanup_names[] = {CLEANUP_OPTIONS(CLEANUP_AS_NAME) NULL};

static bool read_cleanup(Reader *reader, size_t field, Node *value, void *target) {
    return cleanup_set(target, text_of(cleanup_names[field]), node_keyword(reader, value),
                       reader->error) ||
           blame(reader, value);
}

static bool read_limit(Reader *reader, size_t field, Node *value, void *target) {
    Settings *settings = target;
    return field == 0 ? read_positive(reader, value, 1000, &settings->max_steps)
                      : read_positive(reader, value, 1024, &settings->max_memory);
}

static bool read_ignore_field(Reader *reader, size_t field, Node *value, void *target) {
    Ignore *ignore = target;
    Text *const fields[] = {&ignore->rule, &ignore->module, &ignore->stage, &ignore->function,
                            &ignore->case_name};
    return read_text(reader, value, fields[field]);
}

static bool read_ignore(Reader *reader, Node *item, void *target) {
    static const char *const names[] = {"rule", "module", "stage", "function", "case", NULL};
    Ignore ignore = {0};
    if (!read_mapping(reader, item, names, read_ignore_field, &ignore))
        return false;
    if (!ignore.rule.length && !ignore.module.length && !ignore.stage.length &&
        !ignore.function.length && !ignore.case_name.length)
        return FAIL(reader, item, "name a rule, module, stage, function or case to ignore");
    return VECTOR_PUSH(reader->arena, &((Settings *)target)->ignores, ignore) ||
           error_memory(reader->error);
}

static bool read_mask(Reader *reader, Node *item, void *target) {
    return read_text_item(reader, item, target) &&
           ((mask_check_size(node_text(item).bytes, reader->error) &&
             mask_check(node_text(item).bytes, reader->error)) ||
            blame(reader, item));
}

static bool read_masks(Reader *reader, Node *node, Masks *masks) {
    TextVector patterns = {0};
    const bool fine = read_list(reader, node, read_mask, &patterns);
    *masks = (Masks){patterns.items, patterns.count};
    return fine;
}

static bool read_stage(Reader *reader, Node *item, void *target) {
    return read_text_item(reader, item, target) &&
           (!strpbrk(node_text(item).bytes, "./") ||
            FAIL(reader, item, "a stage's label is one part of a file's name, without '.' or '/'"));
}

static bool read_command(Reader *reader, Node *node, PluginSetting *plugin) {
    TextVector words = {0};
    if (node->type == YAML_SCALAR_NODE && text_contains(node_text(node), " "))
        return FAIL(reader, node, "no shell runs a command; write it as [program, argument]");
    if (!read_list(reader, node, read_text_item, &words))
        return false;
    const char **command = ARENA_ARRAY(reader->arena, const char *, (size_t)words.count + 1);
    for (uint32_t i = 0; command && i < words.count; i++)
        command[i] = words.items[i].bytes;
    plugin->command = command;
    return command || error_memory(reader->error);
}

static bool read_plugin_field(Reader *reader, size_t field, Node *value, void *target) {
    enum { LONGEST = 24 * 60 * 60 };
    PluginSetting *plugin = target;
    uint64_t seconds = 0;
    switch (field) {
    case 0: return read_command(reader, value, plugin);
    case 1: return read_text(reader, value, &plugin->match);
    case 2: return read_text(reader, value, &plugin->name);
    default:
        if (!read_positive(reader, value, 1000, &seconds))
            return false;
        plugin->seconds = (unsigned)seconds;
        return seconds <= LONGEST || FAIL(reader, value, "expected at most %d seconds", LONGEST);
    }
}

static bool read_plugin(Reader *reader, Node *item, void *target) {
    static const char *const names[] = {"command", "match", "name", "seconds", NULL};
    PluginSetting plugin = {.seconds = PLUGIN_SECONDS};
    if (!read_mapping(reader, item, names, read_plugin_field, &plugin))
        return false;
    if (!plugin.command || !plugin.command[0] || !plugin.match.length)
        return FAIL(reader, item, "a plugin needs a 'command' and the files to 'match'");
    plugin.name = plugin.name.length ? plugin.name : text_of(plugin.command[0]);
    return VECTOR_PUSH(reader->arena, &((Settings *)target)->plugins, plugin) ||
           error_memory(reader->error);
}

typedef enum {
    RULES_KEY,
    CLEANUP_KEY,
    LIMITS_KEY,
    IGNORE_KEY,
    MASK_KEY,
    STAGES_KEY,
    PINNED_KEY,
    BRANCH_KEY,
    PLUGINS_KEY,
    KEY_COUNT
} TopKey;

static const char *const top_keys[KEY_COUNT + 1] = {
    [RULES_KEY] = "rules",        [CLEANUP_KEY] = "cleanup",    [LIMITS_KEY] = "limits",
    [IGNORE_KEY] = "ignore",      [MASK_KEY] = "mask",          [STAGES_KEY] = "stages",
    [PINNED_KEY] = "pinned_base", [BRANCH_KEY] = "base_branch", [PLUGINS_KEY] = "plugins",
};

static bool read_top_field(Reader *reader, size_t field, Node *value, void *target) {
#define RULE_AS_NAME(constant, name, ...) name,
    static const char *const rules[] = {RULES(RULE_AS_NAME) NULL};
    static const char *const limits[] = {"max_steps", "max_memory", NULL};
    _Static_assert(RULE_COUNT <= 64, "read_mapping keeps a bit for each key");
    Settings *settings = target;
    switch (field) {
    case RULES_KEY: return read_mapping(reader, value, rules, read_rule, settings->rules);
    case CLEANUP_KEY:
        return read_mapping(reader, value, cleanup_names, read_cleanup, &settings->cleanup);
    case LIMITS_KEY: return read_mapping(reader, value, limits, read_limit, settings);
    case IGNORE_KEY: return read_list(reader, value, read_ignore, settings);
    case MASK_KEY: return read_masks(reader, value, &settings->masks);
    case STAGES_KEY: return read_list(reader, value, read_stage, &settings->stages);
    case PINNED_KEY: return read_text(reader, value, &settings->pinned_base);
    case BRANCH_KEY: return read_text(reader, value, &settings->base_branch);
    default: return read_list(reader, value, read_plugin, settings);
    }
}

static bool parser_failed(Reader *reader, const yaml_parser_t *parser) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return error_memory(reader->error);
    const Location where = parser->error == YAML_READER_ERROR
                               ? source_locate(reader->source, parser->problem_offset)
                               : locate_mark(reader, parser->problem_mark);
    return error_at(reader->error, where, "%s%s%s", parser->problem, parser->context ? " " : "",
                    parser->context ? parser->context : "");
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
static bool check_outline(Reader *reader, yaml_parser_t *parser) {
    for (int depth = 0, documents = 0, anchors = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return parser_failed(reader, parser);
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

static bool read_document(Reader *reader, yaml_parser_t *parser) {
    if (!yaml_parser_load(parser, &reader->document))
        return parser_failed(reader, parser);
    Node *root = yaml_document_get_root_node(&reader->document);
    const bool fine =
        !root || read_mapping(reader, root, top_keys, read_top_field, reader->settings);
    yaml_document_delete(&reader->document);
    return fine;
}

static bool with_parser(Reader *reader, bool (*pass)(Reader *, yaml_parser_t *)) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return error_memory(reader->error);
    const Text text = reader->source->text;
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.bytes, text.length);
    const bool fine = pass(reader, &parser);
    yaml_parser_delete(&parser);
    return fine;
}

void settings_default(Settings *settings) {
    *settings = (Settings){.cleanup = cleanup_defaults};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        settings->rules[rule] =
            (RuleSetting){false, rule_defaults[rule].severity, rule_defaults[rule].threshold};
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

bool settings_parse(Arena *arena, const Source *source, Settings *settings, Error *error) {
    if (source->text.length > SETTINGS_SIZE_LIMIT)
        return error_at(error, (Location){source->path}, "larger than the limit of %d MiB",
                        SETTINGS_SIZE_LIMIT >> 20);
    const Source indented = {source->path, indent_with_blanks(arena, source->text)};
    Reader reader = {.arena = arena, .source = &indented, .settings = settings, .error = error};
    settings_default(settings);
    return indented.text.bytes
               ? with_parser(&reader, check_outline) && with_parser(&reader, read_document)
               : error_memory(error);
}

bool settings_read(Arena *arena, const char *path, Settings *settings, Error *error) {
    Source source = {0};
    if ((path || file_exists(SETTINGS_FILE)) &&
        !source_read(arena, path ? path : SETTINGS_FILE, &source, error))
        return false;
    return settings_parse(arena, &source, settings, error);
}

bool settings_match(Text pattern, Text text) {
    char subject[8192]; /* a longer name is matched by its start */
    const Text start = text_slice(text, 0, sizeof subject - 1);
    memcpy(subject, start.bytes, start.length);
    subject[start.length] = '\0';
    return pattern.length == 0 || text_equal(pattern, text) ||
           fnmatch(pattern.bytes, subject, 0) == 0;
}
