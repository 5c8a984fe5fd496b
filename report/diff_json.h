/* diff_json.h: the members that `diff --json` and a report's JSON have in common. */
#pragma once

#include "engine/base/json_writer.h"
#include "engine/compare/comparison.h"

/* "summary", "toolchain", "unreadable", "no_functions" and "sizes". */
void diff_json_overview(JsonWriter *json, const Comparison *comparison);
/* The members of one function or global: its names, and its status if there is a base. */
void diff_json_pair(JsonWriter *json, const Comparison *comparison, const ItemPair *pair);
/* An object of the item's figures; null if item is NULL. */
void diff_json_metrics(JsonWriter *json, const char *key, const ItemSummary *item);
/* Whether a pair belongs in the list of that kind of item, which leaves out what is the same. */
bool diff_json_lists(const Comparison *comparison, const ItemPair *pair, ItemKind kind);
/* The whole of `diff --json`. */
bool diff_json_write(const Comparison *comparison, Buffer *out, Error *error);
