/* settings.h: irlens.yaml, which docs/settings.md describes. It is archived with each commit, so
 * that a report needs the store alone. */
#pragma once

#include "engine/base/source.h"
#include "engine/base/vector.h"
#include "engine/compare/rule_list.h"
#include "engine/listing/mask.h"
#include "engine/listing/print.h"
#include "engine/store/store.h"

#define SETTINGS_FILE "irlens.yaml"

typedef struct {
    bool off;
    Severity severity;
    Threshold threshold;
    bool has_severity, has_percent; /* the file gives them */
} RuleSetting;

/* Shell patterns, in which "*" also matches "/". An empty one matches anything. */
typedef struct {
    Text rule, module, stage, function, case_name;
} Ignore;

typedef VECTOR(Ignore) IgnoreList;

/* An entry of `accept`. */
typedef struct {
    Text id, reason;
    Text place;    /* "irlens.yaml:12" */
    int64_t ratio; /* see finding_ratio; 0 if none is given */
} AcceptedSetting;

typedef VECTOR(AcceptedSetting) AcceptedList;

typedef struct {
    Text name;
    const char *const *command; /* ends with NULL; the path of the matching file is to be added */
    Text match;                 /* a shell pattern; see settings_match */
    unsigned seconds;
} PluginSetting;

typedef struct {
    Text name; /* empty for what was ingested without --config */
    const struct Settings *settings;
} ConfigSettings;

typedef VECTOR(ConfigSettings) ConfigList;

typedef struct Settings {
    RuleSetting rules[RULE_COUNT];
    CleanupOptions cleanup;
    uint64_t max_steps, max_memory; /* for each case; 0 where not set */
    IgnoreList ignores;
    Masks masks;
    TextVector stages; /* labels besides the known ones */
    Text pinned_base;  /* the commit that drift is measured from, or empty */
    Text base_branch;  /* or empty */
    VECTOR(PluginSetting) plugins;
    AcceptedList accepted;
    ConfigList configs; /* only from settings_from_store; sorted by name */
} Settings;

void settings_default(Settings *settings);
/* The defaults, changed as source says. Every text is copied, and has a zero byte after it. */
bool settings_parse(Arena *arena, const Source *source, Settings *settings, Error *error);
/* The same for a file. With a path of NULL, SETTINGS_FILE is read if there is one. */
bool settings_read(Arena *arena, const char *path, Settings *settings, Error *error);
/* Each config of a stored commit has its own settings, which `configs` lists. The other members are
 * then the strictest of them all, and hold for what concerns no one module. */
bool settings_from_store(Arena *arena, Store *store, CommitId commit, Settings *settings,
                         Error *error);
/* Those of the module's config; settings itself if it lists none that fits. */
const Settings *settings_of_module(const Settings *settings, Text module);

/* Whether a shell pattern of the settings matches all of text. */
bool settings_match(Text pattern, Text text);
/* Whether the pattern is sure to match all that `other` does. */
bool settings_pattern_covers(Text pattern, Text other);
/* Whether the settings are sure to ignore all that `ignore` does. */
bool settings_cover_ignore(const Settings *settings, const Ignore *ignore);
bool settings_have_mask(const Settings *settings, Text pattern);
