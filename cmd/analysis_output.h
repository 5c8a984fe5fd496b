/* analysis_output.h: what `irlens analyze` prints for one function. */
#pragma once

#include "engine/base/json_writer.h"
#include "engine/formats/analyses.h"

typedef struct {
    const UnitAnalyses *unit_analyses;
    uint32_t item;
    FunctionAnalysis analysis;
    Annotations annotations; /* zero unless the format has its own classes, and they are wanted */
    Metrics metrics;
} AnalyzedFunction;

void analysis_write_json(const AnalyzedFunction *function, JsonWriter *json);
void analysis_write_line(const AnalyzedFunction *function, Buffer *out);
