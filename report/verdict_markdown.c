/* verdict_markdown.c: a verdict as a comment on a pull request. */
#include "engine/compare/sentence.h"
#include "report/paths.h"
#include "report/verdict_writers.h"

/* GitHub refuses a comment of more than 65,536 characters, and people one of far fewer. */
enum { MOST_LISTED = 15, MOST_BYTES = 48000, LONGEST_TEXT = 1000 };

/* The length of the `code` that text starts with, in which nothing is markup; or 0. */
static size_t code_span_length(const char *text) {
    const char *end = *text == '`' ? strchr(text + 1, '`') : NULL;
    return end && end > text + 1 && end[1] != '`' ? (size_t)(end + 1 - text) : 0;
}

/* Within a word, "_" is harmless. Returns the length of such a run at `at`, or 0. */
static size_t inner_underscores(const char *text, size_t at) {
    const size_t length = strspn(text + at, "_");
    const char before = at ? text[at - 1] : ' ', after = text[at + length];
    return (byte_is_letter(before) || byte_is_digit(before)) &&
                   (byte_is_letter(after) || byte_is_digit(after))
               ? length
               : 0;
}

/* Users' text makes no markup, link or mention. */
static void add_escaped(Buffer *out, Text text) {
    SCOPED(buffer_release) Buffer printable = {0};
    buffer_add_printable(&printable, text_slice(text, 0, LONGEST_TEXT));
    const char *bytes = buffer_string(&printable);
    for (size_t i = 0; bytes[i];) {
        const size_t harmless = code_span_length(bytes + i) + inner_underscores(bytes, i);
        if (harmless)
            buffer_add(out, bytes + i, harmless);
        else if (strchr("<&@", bytes[i]))
            buffer_add_string(out, bytes[i] == '<'   ? "&lt;"
                                   : bytes[i] == '&' ? "&amp;"
                                                     : "@&#8203;");
        else
            buffer_format(out, "%s%c", strchr("\\`*_[]|~$#", bytes[i]) ? "\\" : "", bytes[i]);
        i += harmless ? harmless : 1;
    }
    buffer_add_string(out, text.length > LONGEST_TEXT ? "..." : "");
    out->failed |= printable.failed;
    buffer_release(&printable);
}

static void take_escaped(Buffer *out, Buffer *text) {
    add_escaped(out, buffer_text(text));
    out->failed |= text->failed;
    buffer_release(text);
}

/* Up to where a page's path follows; the caller closes the link with ">)". */
static void open_link(Buffer *out, const char *label, const char *url) {
    buffer_format(out, "[%s](<", label);
    for (const char *at = url; *at; at++)
        buffer_format(out, (unsigned char)*at <= ' ' || strchr("<>\\", *at) ? "%%%02X" : "%c",
                      (unsigned char)*at);
    buffer_add_string(out, text_ends_with(text_of(url), "/") ? "" : "/");
}

static void write_finding(const Finding *finding, VerdictStyle style, Buffer *out) {
    SCOPED(buffer_release) Buffer place = {0};
    finding_add_place(finding, &place);
    buffer_format(out, "- **%s: ", severity_names[finding->severity]);
    add_escaped(out, finding->rule);
    buffer_add_string(out, "** ");
    take_escaped(out, &place);
    buffer_format(out, " `%.*s`", TEXT_FORMAT(finding->id));
    if (finding->since.length) {
        buffer_add_string(out, " since ");
        add_escaped(out, commit_short_name(finding->since));
    }
    if (style.report_url) {
        buffer_add_byte(out, ' ');
        open_link(out, "details", style.report_url);
        page_of_finding(finding, out);
        buffer_add_string(out, ">)");
    }
    buffer_add_string(out, "<br>");
    add_escaped(out, finding->message);
    buffer_add_string(out, finding->cause.length ? " " : "");
    add_escaped(out, finding->cause);
    buffer_add_byte(out, '\n');
}

/* A note, unless it is the first finding and so tells the story of those that follow. */
static bool is_aside(const FindingList *findings, uint32_t index) {
    return findings->items[index].severity == SEVERITY_NOTE &&
           rule_named(findings->items[index].rule) != RULE_TOOLCHAIN_CHANGED;
}

/* With a heading, the list is folded away under it. */
static void write_list(const FindingList *findings, bool asides, const char *heading,
                       VerdictStyle style, Buffer *out) {
    uint32_t count = 0, listed = 0;
    for (uint32_t i = 0; i < findings->count; i = findings_group_end(findings, i))
        count += is_aside(findings, i) == asides;
    if (count == 0)
        return;
    if (heading)
        buffer_format(out, "<details><summary>%s (%u)</summary>\n\n", heading, count);
    for (uint32_t i = 0; i < findings->count && listed < MOST_LISTED && out->length < MOST_BYTES;
         i = findings_group_end(findings, i)) {
        if (is_aside(findings, i) == asides) {
            write_finding(&findings->items[i], style, out);
            listed++;
        }
    }
    if (listed < count)
        buffer_format(out, "- and %u more in the report\n", count - listed);
    buffer_add_string(out, heading ? "\n</details>\n\n" : "\n");
}

void verdict_write_markdown(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    buffer_format(out, "### irlens: %s\n\n",
                  verdict_fails(verdict, style.fail_open) ? "failed" : "passed");
    add_escaped(out, verdict->sentence);
    buffer_add_string(out, "\n\n");
    write_list(&verdict->findings, false, NULL, style, out);
    write_list(&verdict->findings, true, "Notes", style, out);
    write_list(&verdict->open, false, "Still open", style, out);
    SCOPED(buffer_release) Buffer footer = {0};
    buffer_format(&footer, "Commit %.*s%s%.*s. ", TEXT_FORMAT(commit_short_name(verdict->commit)),
                  verdict->before ? " against " : "",
                  TEXT_FORMAT(commit_short_name(verdict->base)));
    sentences_of_coverage(verdict, &footer);
    take_escaped(out, &footer);
    if (style.report_url) {
        buffer_add_byte(out, ' ');
        open_link(out, "Full report", style.report_url);
        buffer_add_string(out, PAGE_INDEX ">)");
    }
    buffer_add_byte(out, '\n');
}
