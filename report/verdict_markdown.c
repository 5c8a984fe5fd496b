/* verdict_markdown.c: a verdict as a comment on a pull request. */
#include "engine/compare/sentence.h"
#include "report/paths.h"
#include "report/verdict_writers.h"

/* GitHub refuses a comment of more than 65,536 characters, and a reader gives up long before. */
enum { MOST_LISTED = 15, MOST_BYTES = 48000, LONGEST_TEXT = 1000 };

/* The length of the `code` that text starts with, in which nothing is markup; or 0. */
static size_t code_span_length(const char *text) {
    if (*text != '`')
        return 0;
    const char *end = strchr(text + 1, '`');
    if (!end || end == text + 1 || end[1] == '`')
        return 0;
    return (size_t)(end + 1 - text);
}

static bool is_in_word(char byte) { return byte_is_letter(byte) || byte_is_digit(byte); }

/* Within a word, "_" is harmless. Returns the length of such a run at `at`, or 0. */
static size_t inner_underscores(const char *text, size_t at) {
    if (at == 0 || !is_in_word(text[at - 1]))
        return 0;
    const size_t length = strspn(text + at, "_");
    return is_in_word(text[at + length]) ? length : 0;
}

/* Whether the byte at `at` would make a link of a URL or of a name that starts with "www.". Such a
 * link runs up to the next blank, and would take the backslashes and backticks on its way. */
static bool starts_link(const char *text, size_t at) {
    if (text[at] == ':')
        return text[at + 1] == '/';
    return text[at] == '.' && at >= 3 && text_is_ignoring_case((Text){text + at - 3, 3}, "www");
}

/* Whether the byte at `at` would start a list, a quote or a command of GitLab, as a line. */
static bool starts_block(const char *text, size_t at) {
    if (text[at] == '.' || text[at] == ')')
        return at > 0 && strspn(text, "0123456789") == at;
    return at == 0 && strchr("-+=>/", text[at]);
}

static bool needs_backslash(const char *text, size_t at) {
    if (strchr("\\`*_[]|~$#", text[at]))
        return true;
    if (text[at] == '%' || text[at] == '!') /* GitLab's milestones and merge requests */
        return is_in_word(text[at + 1]);
    return starts_link(text, at) || starts_block(text, at);
}

static void add_escaped_byte(Buffer *out, const char *text, size_t at) {
    switch (text[at]) {
    case '<': buffer_add_string(out, "&lt;"); break;
    case '&': buffer_add_string(out, "&amp;"); break;
    /* A zero-width space stops a mention, and the link of an e-mail address. */
    case '@': buffer_add_string(out, "@&#8203;"); break;
    default:
        if (needs_backslash(text, at))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, text[at]);
    }
}

/* Users' text makes no markup, link or mention. */
static void add_escaped(Buffer *out, Text text) {
    SCOPED(buffer_release) Buffer printable = {0};
    buffer_add_printable(&printable, text_trim(text_slice(text, 0, LONGEST_TEXT)));
    const char *bytes = buffer_string(&printable);
    for (size_t i = 0; bytes[i];) {
        const size_t harmless = code_span_length(bytes + i) + inner_underscores(bytes, i);
        if (harmless) {
            buffer_add(out, bytes + i, harmless);
            i += harmless;
        } else {
            add_escaped_byte(out, bytes, i++);
        }
    }
    if (text.length > LONGEST_TEXT)
        buffer_add_string(out, " ...");
}

/* Up to where a page's path follows; the caller closes the link with ">)". */
static void open_link(Buffer *out, const char *label, const char *url) {
    buffer_format(out, "[%s](<", label);
    for (const char *at = url; *at; at++) {
        const unsigned char byte = *at;
        if (byte <= ' ' || strchr("<>\\", byte))
            buffer_format(out, "%%%02X", byte);
        else
            buffer_add_byte(out, *at);
    }
    if (!text_ends_with(text_of(url), "/"))
        buffer_add_byte(out, '/');
}

static void write_finding(const Finding *finding, VerdictStyle style, Buffer *out) {
    SCOPED(buffer_release) Buffer place = {0};
    finding_add_place(finding, &place);
    buffer_format(out, "- **%s: ", severity_names[finding->severity]);
    add_escaped(out, finding->rule);
    buffer_add_string(out, "** ");
    add_escaped(out, buffer_text(&place));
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
    if (finding->cause.length) {
        buffer_add_byte(out, ' ');
        add_escaped(out, finding->cause);
    }
    buffer_add_byte(out, '\n');
}

/* Notes are listed apart, but for a change of toolchain: that explains the findings after it. */
static bool is_aside(const FindingList *findings, uint32_t index) {
    return findings->items[index].severity == SEVERITY_NOTE &&
           rule_named(findings->items[index].rule) != RULE_TOOLCHAIN_CHANGED;
}

/* Lists either the asides or the others. With a heading, the list is collapsed under it. */
static void write_list(const FindingList *findings, bool asides, const char *heading,
                       VerdictStyle style, Buffer *out) {
    uint32_t count = 0, listed = 0;
    for (uint32_t i = 0; i < findings->count; i = findings_group_end(findings, i))
        if (is_aside(findings, i) == asides)
            count++;
    if (count == 0)
        return;
    if (heading)
        buffer_format(out, "<details><summary>%s (%u)</summary>\n\n", heading, count);
    for (uint32_t i = 0; i < findings->count; i = findings_group_end(findings, i)) {
        if (listed == MOST_LISTED || out->length >= MOST_BYTES)
            break;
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
    add_escaped(out, buffer_text(&footer));
    if (style.report_url) {
        buffer_add_byte(out, ' ');
        open_link(out, "Full report", style.report_url);
        buffer_add_string(out, PAGE_INDEX ">)");
    }
    buffer_add_byte(out, '\n');
}
