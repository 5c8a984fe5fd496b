/* verdict_formats.h: a verdict as text, JSON, Markdown or JUnit. */
#pragma once

#include "engine/compare/verdict.h"

typedef enum { VERDICT_TEXT, VERDICT_JSON, VERDICT_MARKDOWN, VERDICT_JUNIT } VerdictFormat;

/* By VerdictFormat; ends with NULL. */
extern const char *const verdict_format_names[];

/* Start with {0}. */
typedef struct {
    bool colour;            /* for text */
    bool everything;        /* for text: list every finding, however many there are */
    bool fail_open;         /* open errors fail the gate */
    const char *report_url; /* where the report is published, for links; or NULL */
} VerdictStyle;

/* Appends to out. As JSON, this is report.json. */
void verdict_write(const Verdict *verdict, VerdictFormat format, VerdictStyle style, Buffer *out);
