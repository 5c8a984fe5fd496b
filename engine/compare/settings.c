/* settings.c: what the keys of irlens.yaml mean. An unknown key is an error, since a misspelt
 * threshold that is passed over would leave the gate open. */
#include "engine/compare/settings.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/base/yaml_reader.h"
#include "engine/compare/mask_size.h"

enum { FINDING_ID_DIGITS = 8, PLUGIN_SECONDS = 60, MOST_PLUGIN_SECONDS = 24 * 60 * 60 };

static bool read_positive(YamlReader *reader, YamlNode *node, uint64_t unit, uint64_t *number) {
    if (!yaml_read_number(reader, node, unit, number))
        return false;
    if (*number == 0)
        return yaml_fail(reader, node, "expected a number above 0");
    return true;
}

static bool read_percent(YamlReader *reader, YamlNode *node, double *percent) {
    const Text text = yaml_scalar(node);
    const size_t digits = text.length ? strspn(text.bytes, "0123456789.") : 0;
    const Text rest = text_from(text, digits);
    if (digits && (rest.length == 0 || text_is(rest, "%"))) {
        char *end;
        *percent = strtod(text.bytes, &end);
        if (end == text.bytes + digits)
            return true;
    }
    return yaml_fail(reader, node, "expected a percentage, such as 10 or 2.5");
}

static bool read_severity(YamlReader *reader, YamlNode *node, RuleSetting *rule) {
    const Text word = yaml_keyword(reader, node);
    rule->has_severity = true;
    rule->off = text_is(word, "off");
    if (!rule->off && !severity_named(word, &rule->severity))
        return yaml_fail(reader, node, "expected error, warning, note or off");
    return true;
}

enum { RULE_KEY_SEVERITY, RULE_KEY_PERCENT, RULE_KEY_LEAST };

static bool read_rule_field(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    const Settings *settings = reader->context;
    RuleSetting *rule = target;
    if (field == RULE_KEY_SEVERITY)
        return read_severity(reader, value, rule);
    const RuleDefaults *defaults = &rule_defaults[rule - settings->rules];
    if (defaults->threshold.least == 0)
        return yaml_fail(reader, value, "the rule %s has no threshold", defaults->name);
    rule->has_percent |= field == RULE_KEY_PERCENT;
    if (field == RULE_KEY_PERCENT)
        return read_percent(reader, value, &rule->threshold.percent);
    return yaml_read_number(reader, value, 1000, &rule->threshold.least);
}

static bool read_rule(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    static const char *const keys[] = {[RULE_KEY_SEVERITY] = "severity",
                                       [RULE_KEY_PERCENT] = "percent",
                                       [RULE_KEY_LEAST] = "least",
                                       NULL};
    RuleSetting *rule = (RuleSetting *)target + field;
    if (value->type == YAML_SCALAR_NODE)
        return read_severity(reader, value, rule);
    return yaml_read_mapping(reader, value, keys, read_rule_field, rule);
}

#define CLEANUP_AS_NAME(Type, name, initial, effect) #name,
static const char *const cleanup_names[] = {CLEANUP_OPTIONS(CLEANUP_AS_NAME) NULL};

static bool read_cleanup(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    if (!cleanup_set(target, text_of(cleanup_names[field]), yaml_keyword(reader, value),
                     reader->error))
        return yaml_blame(reader, value);
    return true;
}

static bool read_limit(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    Settings *settings = target;
    if (field == 0)
        return read_positive(reader, value, 1000, &settings->max_steps);
    return read_positive(reader, value, 1024, &settings->max_memory);
}

static bool read_ignore_field(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    Ignore *ignore = target;
    Text *const fields[] = {&ignore->rule, &ignore->module, &ignore->stage, &ignore->function,
                            &ignore->case_name};
    return yaml_read_text(reader, value, fields[field]);
}

static bool read_ignore(YamlReader *reader, YamlNode *item, void *target) {
    static const char *const keys[] = {"rule", "module", "stage", "function", "case", NULL};
    Settings *settings = target;
    Ignore ignore = {0};
    if (!yaml_read_mapping(reader, item, keys, read_ignore_field, &ignore))
        return false;
    const size_t named = ignore.rule.length + ignore.module.length + ignore.stage.length +
                         ignore.function.length + ignore.case_name.length;
    if (named == 0)
        return yaml_fail(reader, item, "name a rule, module, stage, function or case to ignore");
    VECTOR_PUSH(reader->arena, &settings->ignores, ignore);
    return true;
}

static bool read_mask(YamlReader *reader, YamlNode *item, void *target) {
    if (!yaml_read_text_item(reader, item, target))
        return false;
    const char *pattern = yaml_scalar(item).bytes;
    if (!mask_check_size(pattern, reader->error) || !mask_check(pattern, reader->error))
        return yaml_blame(reader, item);
    return true;
}

static bool read_masks(YamlReader *reader, YamlNode *node, Masks *masks) {
    TextVector patterns = {0};
    if (!yaml_read_list(reader, node, read_mask, &patterns))
        return false;
    *masks = (Masks){patterns.items, patterns.count};
    return true;
}

static bool read_stage(YamlReader *reader, YamlNode *item, void *target) {
    if (!yaml_read_text_item(reader, item, target))
        return false;
    if (strpbrk(yaml_scalar(item).bytes, "./"))
        return yaml_fail(reader, item,
                         "a stage's label is one part of a file's name, without '.' or '/'");
    return true;
}

static bool read_command(YamlReader *reader, YamlNode *node, PluginSetting *plugin) {
    if (text_contains(yaml_scalar(node), " "))
        return yaml_fail(reader, node, "no shell runs a command; write it as [program, argument]");
    TextVector words = {0};
    if (!yaml_read_list(reader, node, yaml_read_text_item, &words))
        return false;
    const char **command = ARENA_ARRAY(reader->arena, const char *, (size_t)words.count + 1);
    for (uint32_t i = 0; i < words.count; i++)
        command[i] = words.items[i].bytes;
    plugin->command = command;
    return true;
}

static bool read_seconds(YamlReader *reader, YamlNode *node, PluginSetting *plugin) {
    uint64_t seconds = 0;
    if (!read_positive(reader, node, 1000, &seconds))
        return false;
    if (seconds > MOST_PLUGIN_SECONDS)
        return yaml_fail(reader, node, "expected at most %d seconds", MOST_PLUGIN_SECONDS);
    plugin->seconds = (unsigned)seconds;
    return true;
}

static bool read_plugin_field(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    PluginSetting *plugin = target;
    switch (field) {
    case 0: return read_command(reader, value, plugin);
    case 1: return yaml_read_text(reader, value, &plugin->match);
    case 2: return yaml_read_text(reader, value, &plugin->name);
    default: return read_seconds(reader, value, plugin);
    }
}

static bool read_plugin(YamlReader *reader, YamlNode *item, void *target) {
    static const char *const keys[] = {"command", "match", "name", "seconds", NULL};
    Settings *settings = target;
    PluginSetting plugin = {.seconds = PLUGIN_SECONDS};
    if (!yaml_read_mapping(reader, item, keys, read_plugin_field, &plugin))
        return false;
    if (!plugin.command || !plugin.command[0] || !plugin.match.length)
        return yaml_fail(reader, item, "a plugin needs a 'command' and the files to 'match'");
    if (!plugin.name.length)
        plugin.name = text_of(plugin.command[0]);
    VECTOR_PUSH(reader->arena, &settings->plugins, plugin);
    return true;
}

static bool read_ratio(YamlReader *reader, YamlNode *node, int64_t *thousandths) {
    const Text text = yaml_scalar(node);
    char *end = NULL;
    const double ratio = text.length ? strtod(text.bytes, &end) : 0;
    if (!(ratio >= 1 && ratio <= 1e12) || *end)
        return yaml_fail(reader, node, "expected how many times the cost may be, such as 2.5");
    *thousandths = (int64_t)(ratio * 1000);
    return true;
}

static bool read_accepted_field(YamlReader *reader, size_t field, YamlNode *value, void *target) {
    AcceptedSetting *accepted = target;
    if (field == 1)
        return yaml_read_text(reader, value, &accepted->reason);
    if (field == 2)
        return read_ratio(reader, value, &accepted->ratio);
    /* It is read as text, even if YAML would take it for a number. */
    const Text id = yaml_keyword(reader, value);
    if (id.length != FINDING_ID_DIGITS || strspn(id.bytes, "0123456789abcdef") != id.length)
        return yaml_fail(reader, value, "expected a finding's id, such as 3fa91c07");
    accepted->id = id;
    return true;
}

static bool read_accepted(YamlReader *reader, YamlNode *item, void *target) {
    static const char *const keys[] = {"id", "reason", "ratio", NULL};
    AcceptedList *list = target;
    AcceptedSetting accepted = {0};
    if (!yaml_read_mapping(reader, item, keys, read_accepted_field, &accepted))
        return false;
    accepted.reason = text_trim(accepted.reason);
    if (accepted.id.length == 0 || accepted.reason.length == 0)
        return yaml_fail(reader, item, "an acceptance needs the finding's 'id' and a 'reason'");
    accepted.reason = arena_copy_text(reader->arena, accepted.reason);
    accepted.place =
        arena_format(reader->arena, "%s:%zu", reader->source->path, item->start_mark.line + 1);
    VECTOR_PUSH(reader->arena, list, accepted);
    return true;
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
    ACCEPT_KEY,
    KEY_COUNT
} TopKey;

static const char *const top_keys[KEY_COUNT + 1] = {
    [RULES_KEY] = "rules",        [CLEANUP_KEY] = "cleanup",    [LIMITS_KEY] = "limits",
    [IGNORE_KEY] = "ignore",      [MASK_KEY] = "mask",          [STAGES_KEY] = "stages",
    [PINNED_KEY] = "pinned_base", [BRANCH_KEY] = "base_branch", [PLUGINS_KEY] = "plugins",
    [ACCEPT_KEY] = "accept",
};

static bool read_top_field(YamlReader *reader, size_t field, YamlNode *value, void *target) {
#define RULE_AS_NAME(constant, name, ...) name,
    static const char *const rules[] = {RULES(RULE_AS_NAME) NULL};
    static const char *const limits[] = {"max_steps", "max_memory", NULL};
    _Static_assert(RULE_COUNT <= 64, "yaml_read_mapping keeps a bit for each key");
    Settings *settings = target;
    switch (field) {
    case RULES_KEY: return yaml_read_mapping(reader, value, rules, read_rule, settings->rules);
    case CLEANUP_KEY:
        return yaml_read_mapping(reader, value, cleanup_names, read_cleanup, &settings->cleanup);
    case LIMITS_KEY: return yaml_read_mapping(reader, value, limits, read_limit, settings);
    case IGNORE_KEY: return yaml_read_list(reader, value, read_ignore, settings);
    case MASK_KEY: return read_masks(reader, value, &settings->masks);
    case STAGES_KEY: return yaml_read_list(reader, value, read_stage, &settings->stages);
    case PINNED_KEY: return yaml_read_text(reader, value, &settings->pinned_base);
    case BRANCH_KEY: return yaml_read_text(reader, value, &settings->base_branch);
    case ACCEPT_KEY: return yaml_read_list(reader, value, read_accepted, &settings->accepted);
    default: return yaml_read_list(reader, value, read_plugin, settings);
    }
}

static bool read_root(YamlReader *reader, YamlNode *root, void *target) {
    return yaml_read_mapping(reader, root, top_keys, read_top_field, target);
}

void settings_default(Settings *settings) {
    *settings = (Settings){.cleanup = cleanup_defaults};
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        settings->rules[rule] = (RuleSetting){.severity = rule_defaults[rule].severity,
                                              .threshold = rule_defaults[rule].threshold};
}

static void inherit(RuleSetting *rule, const RuleSetting *from) {
    if (!rule->has_severity) {
        rule->off = from->off;
        rule->severity = from->severity;
    }
    if (!rule->has_percent)
        rule->threshold.percent = from->threshold.percent;
}

bool settings_parse(Arena *arena, const Source *source, Settings *settings, Error *error) {
    settings_default(settings);
    YamlReader reader = {.arena = arena, .context = settings, .error = error};
    if (!yaml_read_source(&reader, source, read_root, settings))
        return false;
    inherit(&settings->rules[RULE_CYCLES_UP], &settings->rules[RULE_STEPS_UP]);
    return true;
}

bool settings_read(Arena *arena, const char *path, Settings *settings, Error *error) {
    if (!path && !file_exists(SETTINGS_FILE)) {
        settings_default(settings);
        return true;
    }
    Source source;
    if (!source_read(arena, path ? path : SETTINGS_FILE, &source, error))
        return false;
    return settings_parse(arena, &source, settings, error);
}

static bool config_holds(Text config, Text module) {
    if (config.length == 0)
        return true;
    return module.length > config.length && module.bytes[config.length] == '/' &&
           text_equal(text_slice(module, 0, config.length), config);
}

const Settings *settings_of_module(const Settings *settings, Text module) {
    if (module.length == 0)
        return settings;
    /* Backwards, so that "arm/debug" is tried before "arm", and the unnamed config last. */
    for (uint32_t i = settings->configs.count; i-- > 0;)
        if (config_holds(settings->configs.items[i].name, module))
            return settings->configs.items[i].settings;
    return settings;
}

bool settings_match(Text pattern, Text text) {
    if (pattern.length == 0 || text_equal(pattern, text))
        return true;
    char subject[8192]; /* a longer name is matched by its start */
    const Text start = text_slice(text, 0, sizeof subject - 1);
    memcpy(subject, start.bytes, start.length);
    subject[start.length] = '\0';
    return fnmatch(pattern.bytes, subject, 0) == 0;
}

bool settings_pattern_covers(Text pattern, Text other) {
    if (pattern.length == 0 || text_equal(pattern, other))
        return true;
    if (other.length == 0)
        return false;
    /* A "*" stands for whatever is written in its place. Other wildcards stand for one letter. */
    const bool has_only_stars = !strpbrk(pattern.bytes, "?[\\") && !strpbrk(other.bytes, "[\\");
    const bool other_is_plain = !strpbrk(other.bytes, "*?[\\");
    return (has_only_stars || other_is_plain) && settings_match(pattern, other);
}

static bool ignore_includes(const Ignore *ignore, const Ignore *other) {
    return settings_pattern_covers(ignore->rule, other->rule) &&
           settings_pattern_covers(ignore->module, other->module) &&
           settings_pattern_covers(ignore->stage, other->stage) &&
           settings_pattern_covers(ignore->function, other->function) &&
           settings_pattern_covers(ignore->case_name, other->case_name);
}

bool settings_cover_ignore(const Settings *settings, const Ignore *ignore) {
    for (uint32_t i = 0; i < settings->ignores.count; i++)
        if (ignore_includes(&settings->ignores.items[i], ignore))
            return true;
    return false;
}

bool settings_have_mask(const Settings *settings, Text pattern) {
    for (uint32_t i = 0; i < settings->masks.count; i++)
        if (text_equal(settings->masks.patterns[i], pattern))
            return true;
    return false;
}
