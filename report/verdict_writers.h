/* verdict_writers.h: one writer for each format of a verdict, and what they share. */
#pragma once

#include "report/verdict_formats.h"

typedef void VerdictWriter(const Verdict *verdict, VerdictStyle style, Buffer *out);
VerdictWriter verdict_write_text, verdict_write_json, verdict_write_markdown, verdict_write_junit;

/* The index after a finding and those that are folded under it. */
uint32_t findings_group_end(const FindingList *findings, uint32_t leader);
/* "mix.c:11 (mix.O2.ll)", less what is unknown. */
void finding_add_place(const Finding *finding, Buffer *out);
