/* loosening.c: the rule gate-loosened: settings that let through what the base's would not. */
#include "engine/compare/rules/rules.h"

/* The settings of one config on both sides, and the ways in which any config's are looser. */
typedef struct {
    Judge *judge;
    const Settings *before, *after;
    Interner changes; /* each a phrase: "steps-up is off" */
} Loosening;

__attribute__((format(printf, 2, 3))) static void add_change(Loosening *loosening,
                                                             const char *format, ...) {
    SCOPED(buffer_release) Buffer phrase = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&phrase, format, arguments);
    va_end(arguments);
    interner_add_copy(loosening->judge->arena, &loosening->changes, buffer_text(&phrase));
}

static void compare_rule(Loosening *loosening, RuleId rule) {
    const RuleSetting *before = &loosening->before->rules[rule];
    const RuleSetting *after = &loosening->after->rules[rule];
    const char *name = rule_defaults[rule].name;
    /* A note is no part of the gate, but drift goes by the rule's threshold all the same. */
    const bool has_threshold = rule_defaults[rule].threshold.least > 0;
    if (before->off || (before->severity == SEVERITY_NOTE && !has_threshold))
        return;
    /* It follows steps-up then, whose change is told. */
    const bool is_inherited = !before->has_severity && !before->has_percent &&
                              !after->has_severity && !after->has_percent;
    if (rule == RULE_CYCLES_UP && is_inherited && after->threshold.least <= before->threshold.least)
        return;
    if (after->off) {
        add_change(loosening, "%s is off", name);
        return;
    }
    if (severity_is_worse(before->severity, after->severity))
        add_change(loosening, "%s is lowered from %s to %s", name, severity_names[before->severity],
                   severity_names[after->severity]);
    if (after->threshold.percent > before->threshold.percent)
        add_change(loosening, "the percent of %s is raised from %g to %g", name,
                   before->threshold.percent, after->threshold.percent);
    if (after->threshold.least > before->threshold.least)
        add_change(loosening, "the least growth of %s is raised from %llu to %llu", name,
                   (unsigned long long)before->threshold.least,
                   (unsigned long long)after->threshold.least);
}

static void add_ignore(Loosening *loosening, const Ignore *ignore) {
    static const char *const keys[] = {"rule", "module", "stage", "function", "case"};
    const Text patterns[] = {ignore->rule, ignore->module, ignore->stage, ignore->function,
                             ignore->case_name};
    SCOPED(buffer_release) Buffer entry = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (patterns[i].length)
            buffer_format(&entry, "%s%s: %.*s", entry.length ? ", " : "", keys[i],
                          TEXT_FORMAT(patterns[i]));
    add_change(loosening, "{%s} is ignored", buffer_string(&entry));
}

static void compare_exceptions(Loosening *loosening) {
    const Settings *before = loosening->before, *after = loosening->after;
    for (uint32_t i = 0; i < after->ignores.count; i++)
        if (!settings_cover_ignore(before, &after->ignores.items[i]))
            add_ignore(loosening, &after->ignores.items[i]);
    for (uint32_t i = 0; i < after->masks.count; i++)
        if (!settings_have_mask(before, after->masks.patterns[i]))
            add_change(loosening, "'%.*s' is masked", TEXT_FORMAT(after->masks.patterns[i]));
}

/* Of a key that says what the commit is compared with. */
static void compare_reference(Loosening *loosening, const char *key, Text before, Text after) {
    if (before.length == 0 || text_equal(before, after))
        return;
    if (after.length == 0)
        add_change(loosening, "the %s %.*s is removed", key, TEXT_FORMAT(before));
    else
        add_change(loosening, "the %s is moved from %.*s to %.*s", key, TEXT_FORMAT(before),
                   TEXT_FORMAT(after));
}

/* The start of a git hash names the same commit as more of it. */
static bool is_hash_within(Text start, Text hash) {
    enum { SHORTEST_HASH = 4 };
    if (start.length < SHORTEST_HASH ||
        strspn(hash.bytes ? hash.bytes : "", "0123456789abcdef") != hash.length)
        return false;
    return text_equal(text_slice(hash, 0, start.length), start);
}

static void compare_references(Loosening *loosening) {
    const Text before = loosening->before->pinned_base, after = loosening->after->pinned_base;
    if (!is_hash_within(before, after) && !is_hash_within(after, before))
        compare_reference(loosening, "pinned_base", before, after);
    compare_reference(loosening, "base_branch", loosening->before->base_branch,
                      loosening->after->base_branch);
}

static bool commands_equal(const char *const *command, const char *const *other) {
    for (; *command && *other; command++, other++)
        if (strcmp(*command, *other) != 0)
            return false;
    return !*command && !*other;
}

static void compare_plugin(Loosening *loosening, const PluginSetting *before) {
    bool is_named = false;
    for (uint32_t i = 0; i < loosening->after->plugins.count; i++) {
        const PluginSetting *after = &loosening->after->plugins.items[i];
        if (commands_equal(before->command, after->command) &&
            settings_pattern_covers(after->match, before->match))
            return;
        is_named |= text_equal(before->name, after->name);
    }
    add_change(loosening, "the plugin %.*s %s", TEXT_FORMAT(before->name),
               is_named ? "has another command or match" : "is removed");
}

static void compare_settings(Loosening *loosening) {
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        compare_rule(loosening, rule);
    compare_exceptions(loosening);
    compare_references(loosening);
    for (uint32_t i = 0; i < loosening->before->plugins.count; i++)
        compare_plugin(loosening, &loosening->before->plugins.items[i]);
}

/* A config that the base lacks is held to what all of the base's configs agree on. */
static Settings settings_before(const Settings *base, Text config) {
    for (uint32_t i = 0; i < base->configs.count; i++)
        if (text_equal(base->configs.items[i].name, config))
            return *base->configs.items[i].settings;
    Settings common = *base;
    common.plugins.count = 0; /* which ran on another config's files */
    return common;
}

/* Appends the names of the configs that were loosened. */
static void compare_configs(Loosening *loosening, TextVector *configs) {
    Judge *judge = loosening->judge;
    const ConfigList *all = &judge->comparison->after->settings.configs;
    for (uint32_t i = 0; i < all->count; i++) {
        const Settings before =
            settings_before(&judge->comparison->before->settings, all->items[i].name);
        Loosening own = {.judge = judge, .before = &before, .after = all->items[i].settings};
        compare_settings(&own);
        for (uint32_t change = 0; change < own.changes.texts.count; change++)
            interner_add(judge->arena, &loosening->changes, own.changes.texts.items[change]);
        if (own.changes.texts.count && all->items[i].name.length)
            VECTOR_PUSH(judge->arena, configs, all->items[i].name);
    }
}

static Text join(Arena *arena, const TextVector *texts) {
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < texts->count; i++)
        buffer_format(&list, "%s%.*s", list_separator(i, texts->count),
                      TEXT_FORMAT(texts->items[i]));
    return buffer_finish(&list, arena);
}

static bool silences(const Settings *settings, const Finding *finding) {
    return settings->rules[RULE_GATE_LOOSENED].off || finding_is_ignored(settings, finding);
}

bool check_loosening(Judge *judge) {
    if (!judge->comparison->before)
        return true;
    Loosening loosening = {.judge = judge};
    TextVector configs = {0};
    compare_configs(&loosening, &configs);
    if (loosening.changes.texts.count == 0)
        return true;
    /* The stricter of the two sides decides how this is told. */
    const Settings *base = &judge->comparison->before->settings;
    Draft draft = draft_new(judge, RULE_GATE_LOOSENED);
    if (!silences(base, &draft.finding))
        draft.finding.severity = GREATER(draft.finding.severity, base->rules[draft.rule].severity);
    else if (silences(judge->settings, &draft.finding))
        return true;
    draft.unignorable = true;
    draft.finding.subject = join(judge->arena, &loosening.changes.texts);
    if (configs.count)
        draft_explain(judge, &draft, "This concerns the config%s %s.", plural_ending(configs.count),
                      join(judge->arena, &configs).bytes);
    draft_submit(judge, &draft, "The settings loosen the gate: %s.", draft.finding.subject.bytes);
    return true;
}
