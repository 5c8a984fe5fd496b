/* settings_store.c: the settings of a stored commit, each of whose configs may have its own. */
#include "engine/base/table.h"
#include "engine/compare/settings.h"
#include "engine/store/read.h"

static RuleSetting stricter_rule(RuleSetting rule, RuleSetting other) {
    if (rule.off)
        return other;
    if (other.off)
        return rule;
    rule.severity = GREATER(rule.severity, other.severity);
    rule.threshold.percent = LESSER(rule.threshold.percent, other.threshold.percent);
    rule.threshold.least = LESSER(rule.threshold.least, other.threshold.least);
    return rule;
}

/* Makes settings at least as strict as other. The lists that it had are not written to. */
static void tighten(Arena *arena, Settings *settings, const Settings *other) {
    const Settings own = *settings;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        settings->rules[rule] = stricter_rule(own.rules[rule], other->rules[rule]);

    settings->ignores = (IgnoreList){0};
    for (uint32_t i = 0; i < own.ignores.count; i++)
        if (settings_cover_ignore(other, &own.ignores.items[i]))
            VECTOR_PUSH(arena, &settings->ignores, own.ignores.items[i]);
    TextVector masks = {0};
    for (uint32_t i = 0; i < own.masks.count; i++)
        if (settings_have_mask(other, own.masks.patterns[i]))
            VECTOR_PUSH(arena, &masks, own.masks.patterns[i]);
    settings->masks = (Masks){masks.items, masks.count};

    /* An id names one finding, so an acceptance holds wherever it is written. */
    settings->accepted = (AcceptedList){0};
    for (uint32_t i = 0; i < own.accepted.count; i++)
        VECTOR_PUSH(arena, &settings->accepted, own.accepted.items[i]);
    for (uint32_t i = 0; i < other->accepted.count; i++)
        VECTOR_PUSH(arena, &settings->accepted, other->accepted.items[i]);

    if (own.pinned_base.length == 0)
        settings->pinned_base = other->pinned_base;
    if (own.base_branch.length == 0)
        settings->base_branch = other->base_branch;
}

static bool parse_archived(Arena *arena, Store *store, const ArchivedFile *file, Settings *settings,
                           Error *error) {
    Text content;
    if (!store_load_blob(store, arena, file->blob, &content, error))
        return false;
    const char *path = arena_copy_text(arena, file->path).bytes;
    Source source;
    if (!source_decode(arena, path, content, &source, error))
        return false;
    return settings_parse(arena, &source, settings, error);
}

/* Each shard of a config has a copy of its settings, and the copies may differ. */
static bool add_file(Arena *arena, Store *store, const ArchivedFile *file, ConfigSettings *config,
                     Error *error) {
    Settings *settings = ARENA_NEW(arena, Settings);
    if (!parse_archived(arena, store, file, settings, error))
        return false;
    if (config->settings)
        tighten(arena, settings, config->settings);
    config->settings = settings;
    return true;
}

static int compare_configs(const void *left, const void *right) {
    const ConfigSettings *first = left, *second = right;
    return text_compare(first->name, second->name);
}

/* Those with no file of settings are left without. */
static bool load_configs(Arena *arena, Store *store, CommitId commit, ConfigList *configs,
                         Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    ArchivedFileList archive;
    if (!store_list_archive_by_part(store, &scratch, commit, &archive, error))
        return false;
    Interner names = {0};
    for (uint32_t i = 0; i < archive.count; i++) {
        const ArchivedFile *file = &archive.items[i];
        const uint32_t number = interner_add(&scratch, &names, file->part.config);
        if (number == configs->count)
            VECTOR_PUSH(arena, configs,
                        (ConfigSettings){.name = arena_copy_text(arena, file->part.config)});
        if (file->role == ROLE_SETTINGS &&
            !add_file(arena, store, file, &configs->items[number], error))
            return false;
    }
    VECTOR_SORT(configs, compare_configs);
    return true;
}

bool settings_from_store(Arena *arena, Store *store, CommitId commit, Settings *settings,
                         Error *error) {
    ConfigList configs = {0};
    if (!load_configs(arena, store, commit, &configs, error))
        return false;
    Settings *defaults = ARENA_NEW(arena, Settings);
    settings_default(defaults);
    const Settings *first = NULL; /* that was written; it says how code is shown */
    for (uint32_t i = 0; i < configs.count; i++) {
        if (!first)
            first = configs.items[i].settings;
        if (!configs.items[i].settings)
            configs.items[i].settings = defaults;
    }
    *settings = first ? *first : *defaults;
    for (uint32_t i = 0; i < configs.count; i++)
        if (configs.items[i].settings != first)
            tighten(arena, settings, configs.items[i].settings);
    settings->configs = configs;
    return true;
}
