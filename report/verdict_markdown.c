/* verdict_markdown.c: a verdict as a comment on a pull request. */
#include "engine/compare/sentence.h"
#include "report/paths.h"
#include "report/verdict_writers.h"

/* GitHub refuses a comment of more than 65,536 characters, and people one of far fewer. */
enum { MOST_LISTED = 15, MOST_BYTES = 48000, LONGEST_TEXT = 1000 };

/* Users' text makes no markup, link or mention. Within a word, "_" is harmless and stays. */
static void add_escaped(Buffer *out, Text text) {
    Buffer printable = {0};
    size_t length = text.length < LONGEST_TEXT ? text.length : LONGEST_TEXT;
    while (length < text.length && length > 0 && (text.bytes[length] & 0xc0) == 0x80)
        length--;
    buffer_add_printable(&printable, text_slice(text, 0, length));
    const char *bytes = buffer_string(&printable);
    for (size_t i = 0; bytes[i]; i++) {
        const size_t start = i;
        i += bytes[i] == '_' ? strspn(bytes + i, "_") - 1 : 0;
        const bool in_word =
            start > 0 && (byte_is_letter(bytes[start - 1]) || byte_is_digit(bytes[start - 1])) &&
            (byte_is_letter(bytes[i + 1]) || byte_is_digit(bytes[i + 1]));
        for (size_t at = start; at <= i; at++) {
            if (bytes[at] == '<' || bytes[at] == '&') {
                buffer_add_string(out, bytes[at] == '<' ? "&lt;" : "&amp;");
                continue;
            }
            if (strchr("\\`*[]|~$#", bytes[at]) || (bytes[at] == '_' && !in_word))
                buffer_add_byte(out, '\\');
            buffer_add_byte(out, bytes[at]);
            buffer_add_string(out, bytes[at] == '@' ? "&#8203;" : "");
        }
    }
    buffer_add_string(out, length < text.length ? "..." : "");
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
    Buffer place = {0};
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
    Buffer footer = {0};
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
