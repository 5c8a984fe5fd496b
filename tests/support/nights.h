/* nights.h: a store of commits that differ by small edits, for tests of the verdict. */
#pragma once

#include "tests/support/support.h"

/* Replaces every `old` in a file. Without `old` the file is written whole, and without
 * `replacement` too it is left out. */
typedef struct {
    const char *file, *old, *replacement;
} Edit;

enum { MOST_EDITS = 3 };

typedef struct {
    const char *folder;   /* holds irlens.db, and a folder for each commit */
    const char *module;   /* every commit starts from the files of this name in tests/data/rules */
    const char *settings; /* the text of irlens.yaml, or NULL */
    unsigned count;
} Nights;

/* Ingests the next commit, called "n0", "n1" and so on, with the one before as its base. edits
 * ends at MOST_EDITS or at one without a file, and may be NULL. */
Ran nights_add(Nights *nights, const Edit *edits);
#define NIGHT(nights, ...) nights_add(nights, (const Edit[MOST_EDITS]){__VA_ARGS__})

/* `check --format json` on the newest commit. */
json_t *nights_check(const Nights *nights, int *status);
/* The first finding of a rule in one of the report's lists, or NULL. */
const json_t *finding_of(const json_t *report, const char *list, const char *rule);
/* The rules of a list's warnings and errors, with a blank after each. */
const char *alarms_of(const json_t *report, const char *list);
