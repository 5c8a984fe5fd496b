/* versions.h: versions as modules that can be parsed, listed and run. */
#pragma once

#include "engine/listing/listing.h"
#include "engine/model/annotations.h"
#include "engine/passes/history.h"

/* Each line that a prelude ever had, by the name that it defines. A function pass may add a global
 * or a declaration, which shows only in a later dump of the module. */
typedef struct {
    Interner names;
    TextVector lines; /* parallel to them: the first that defined each */
    Text target;      /* the lines on the target */
} Definitions;

Definitions definitions_gather(Arena *arena, const PassHistory *history);

typedef struct {
    Listing listing;
    Annotations annotations;
    Metrics metrics;
} ListedVersion;

/* Lists and analyses a whole version, whose text is given. All of it lives in arena. */
bool version_list(Arena *arena, const Definitions *definitions, const PassFunction *function,
                  const PassVersion *version, Text text, ListedVersion *listed, Error *error);

/* Appends the module as it was after a step. False if it is not all known, or is not LLVM IR. */
bool versions_add_module(const PassHistory *history, const Definitions *definitions, uint32_t step,
                         Buffer *out);
