/* passes_text.h: what `irlens passes` prints. All append to out. */
#pragma once

#include "engine/base/json_writer.h"
#include "engine/passes/history.h"
#include "report/diff_text.h"

/* The passes that changed something; with a function, those that changed it. */
void passes_put_json(JsonWriter *json, const PassHistory *history, const PassFunction *only);
void passes_add_text(const PassHistory *history, const PassFunction *only, Buffer *out);

typedef struct {
    const PassHistory *history;
    const PassFunction *function;
    uint32_t step; /* the function is taken as it was after this */
} FunctionAtStep;

bool passes_add_diff(const FunctionAtStep sides[SIDE_COUNT], DiffStyle style, Buffer *out,
                     Error *error);
