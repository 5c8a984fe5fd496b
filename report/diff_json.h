/* diff_json.h: the members that `diff --json` and report.json have in common. */
#pragma once

#include "engine/base/json_writer.h"
#include "engine/compare/comparison.h"

/* "summary", "toolchain", "unreadable" and "no_functions". */
void diff_json_overview(JsonWriter *json, const Comparison *comparison);
/* The members of one function or global: its names and status. */
void diff_json_pair(JsonWriter *json, const ItemPair *pair);
/* Whether a pair belongs in the list of that kind of item, which leaves out what is the same. */
bool diff_json_lists(const Comparison *comparison, const ItemPair *pair, ItemKind kind);
/* The whole of `diff --json`. */
bool diff_json_write(const Comparison *comparison, Buffer *out, Error *error);
