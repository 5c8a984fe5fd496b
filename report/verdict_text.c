/* verdict_text.c: a verdict for a terminal or a CI log. */
#include "engine/compare/sentence.h"
#include "report/terminal_style.h"
#include "report/verdict_writers.h"

/* An alarm is an error or a warning. */
enum { MOST_ALARMS = 25, MOST_NOTES = 5, MOST_OPEN = 10 };

static void add_line(Buffer *out, const char *indent, Text text) {
    if (text.length == 0)
        return;
    buffer_add_string(out, indent);
    buffer_add_printable(out, text);
    buffer_add_byte(out, '\n');
}

static const char *label_of(const Finding *finding) {
    if (finding->accepted.length)
        return "accepted";
    if (finding->since.length)
        return "open";
    return severity_names[finding->severity];
}

static void write_finding(const Finding *finding, VerdictStyle style, Buffer *out) {
    static const char *const styles[SEVERITY_COUNT] = {[SEVERITY_NOTE] = STYLE_CYAN,
                                                       [SEVERITY_WARNING] = STYLE_YELLOW,
                                                       [SEVERITY_ERROR] = STYLE_RED};
    const bool folded = finding->folded_under.length > 0;
    SCOPED(buffer_release) Buffer details = {0};
    finding_add_place(finding, &details);
    if (details.length)
        buffer_add_byte(&details, ' ');
    buffer_format(&details, "[%.*s]", TEXT_FORMAT(finding->id));
    if (finding->since.length)
        buffer_format(&details, " since %.*s", TEXT_FORMAT(commit_short_name(finding->since)));
    buffer_add_string(out, folded ? "    " : "\n");
    add_styled(out, style.colour, styles[finding->severity], text_of(label_of(finding)));
    buffer_add_string(out, ": ");
    add_styled(out, style.colour, STYLE_BOLD, finding->rule);
    buffer_add_byte(out, ' ');
    add_styled(out, style.colour, STYLE_FAINT, buffer_text(&details));
    buffer_add_byte(out, '\n');
    const char *indent = folded ? "      " : "  ";
    add_line(out, indent, finding->message);
    if (style.everything || !finding->since.length)
        add_line(out, indent, finding->cause);
    if (!folded)
        add_line(out, "  Accepted because: ", finding->accepted);
}

/* Returns how many findings it had no room for. Folded ones are not counted. */
static uint32_t write_list(const FindingList *findings, uint32_t most_alarms, uint32_t most_notes,
                           VerdictStyle style, Buffer *out) {
    uint32_t left_out = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (style.everything) {
            write_finding(finding, style, out);
            continue;
        }
        if (finding->folded_under.length)
            continue;
        uint32_t *room = finding->severity == SEVERITY_NOTE ? &most_notes : &most_alarms;
        if (*room == 0) {
            left_out++;
            continue;
        }
        write_finding(finding, style, out);
        --*room;
    }
    return left_out;
}

static void write_heading(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    add_styled(out, style.colour, STYLE_BOLD, verdict->sentence);
    buffer_add_byte(out, '\n');
    SCOPED(buffer_release) Buffer line = {0};
    buffer_format(&line, "Commit %.*s", TEXT_FORMAT(commit_short_name(verdict->commit)));
    if (verdict->before) {
        buffer_format(&line, " against %.*s", TEXT_FORMAT(commit_short_name(verdict->base)));
        if (verdict->base_reason.length)
            buffer_format(&line, " (%.*s)", TEXT_FORMAT(verdict->base_reason));
    }
    buffer_add_byte(&line, '.');
    add_line(out, "", buffer_text(&line));
    line.length = 0;
    sentences_of_coverage(verdict, &line);
    add_line(out, "", buffer_text(&line));
}

static void write_hint(const Verdict *verdict, Buffer *out) {
    for (uint32_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = &verdict->findings.items[i];
        if (finding->severity != SEVERITY_ERROR)
            continue;
        buffer_format(out,
                      "\nIf an error is intended, run `irlens accept %.*s --reason WHY`, or list "
                      "it under\n`accept` in irlens.yaml.\n",
                      TEXT_FORMAT(finding->id));
        return;
    }
}

void verdict_write_text(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    write_heading(verdict, style, out);
    uint32_t left_out = write_list(&verdict->findings, MOST_ALARMS, MOST_NOTES, style, out);
    write_hint(verdict, out);
    left_out += write_list(&verdict->open, MOST_OPEN, 0, style, out);
    const uint32_t accepted = write_list(&verdict->accepted, 0, 0, style, out);
    if (left_out && accepted)
        buffer_format(out, "\n%u more and %u accepted", left_out, accepted);
    else if (left_out)
        buffer_format(out, "\n%u more", left_out);
    else if (accepted)
        buffer_format(out, "\n%u accepted", accepted);
    else
        return;
    buffer_add_string(out, ", which `irlens check --all` lists.\n");
}
