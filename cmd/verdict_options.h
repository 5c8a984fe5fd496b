/* verdict_options.h: how `check` and `run` print a verdict. */
#pragma once

#include "cmd/command.h"
#include "report/verdict_formats.h"

// clang-format off
#define OPTIONS_VERDICT                                                                            \
    {"format", 0, "FORMAT", "text, json, markdown or junit (default text)"},                       \
    OPTION_JSON,                                                                                   \
    {"fail-open", 0, NULL, "also fail on errors of earlier commits that still stand"},             \
    {"all", 0, NULL, "as text, list every finding: folded and accepted ones too"},                 \
    {"report-url", 0, "URL", "where the report is published, for links in Markdown"}
// clang-format on

typedef struct {
    VerdictFormat format;
    VerdictStyle style;
} VerdictOptions;

/* Prints what is wrong and returns false. */
bool arguments_verdict(const Arguments *arguments, VerdictOptions *options);
/* Returns EXIT_FOUND if the gate fails, and EXIT_BAD_INPUT if printing does. */
int print_verdict(const Verdict *verdict, const VerdictOptions *options);
