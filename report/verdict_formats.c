/* verdict_formats.c: the choice of format, and what the formats share. */
#include "report/verdict_writers.h"

const char *const verdict_format_names[] = {"text", "json", "markdown", "junit", NULL};

void verdict_write(const Verdict *verdict, VerdictFormat format, VerdictStyle style, Buffer *out) {
    static VerdictWriter *const writers[] = {verdict_write_text, verdict_write_json,
                                             verdict_write_markdown, verdict_write_junit};
    writers[format](verdict, style, out);
}

uint32_t findings_group_end(const FindingList *findings, uint32_t leader) {
    uint32_t end = leader + 1;
    while (end < findings->count && findings->items[end].folded_under.length)
        end++;
    return end;
}

void finding_add_place(const Finding *finding, Buffer *out) {
    const FunctionName *function = &finding->function;
    const bool has_source = finding->source_file.length && finding->source_line;
    if (has_source)
        buffer_format(out, "%.*s:%u", TEXT_FORMAT(finding->source_file), finding->source_line);
    if (function->module.length == 0)
        return;
    if (has_source)
        buffer_add_string(out, " (");
    buffer_format(out, "%.*s", TEXT_FORMAT(function->module));
    if (function->stage.length)
        buffer_format(out, ".%.*s", TEXT_FORMAT(function->stage));
    if (has_source)
        buffer_add_byte(out, ')');
}
