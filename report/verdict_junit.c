/* verdict_junit.c: a verdict as JUnit XML, which CI servers show as tests. Each finding is a test,
 * which fails if it fails the gate; each rule that found nothing is a test that passed. */
#include <libxml/xmlwriter.h>

#include "report/verdict_writers.h"

typedef struct {
    xmlTextWriterPtr xml;
    Buffer text; /* of the next attribute or element */
    uint32_t tests, failures, skipped;
    bool failed;
} Writer;

/* XML has no way to write most control characters, or U+FFFE and U+FFFF. */
static const xmlChar *printable(Writer *writer, Text text) {
    writer->text.length = 0;
    buffer_add_printable(&writer->text, text);
    char *bytes = (char *)buffer_string(&writer->text);
    for (char *at = bytes; (at = strstr(at, "\xef\xbf")); at += 2)
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd';
    return (const xmlChar *)bytes;
}

static void open_element(Writer *writer, const char *name) {
    writer->failed |= xmlTextWriterStartElement(writer->xml, BAD_CAST name) < 0;
}

static void close_element(Writer *writer) {
    writer->failed |= xmlTextWriterEndElement(writer->xml) < 0;
}

static void put_attribute(Writer *writer, const char *name, Text value) {
    writer->failed |=
        xmlTextWriterWriteAttribute(writer->xml, BAD_CAST name, printable(writer, value)) < 0;
}

static void put_number(Writer *writer, const char *name, uint32_t number) {
    writer->failed |=
        xmlTextWriterWriteFormatAttribute(writer->xml, BAD_CAST name, "%u", number) < 0;
}

static void put_content(Writer *writer, Text text) {
    writer->failed |= xmlTextWriterWriteString(writer->xml, printable(writer, text)) < 0;
}

typedef enum { PASSED, FAILED, SKIPPED } Result;

static Result result_of(const Finding *finding, VerdictStyle style) {
    if (finding->accepted.length || (finding->since.length && !style.fail_open))
        return SKIPPED;
    return finding->severity == SEVERITY_ERROR ? FAILED : PASSED;
}

static void write_finding(Writer *writer, const Finding *finding, Result result) {
    SCOPED(buffer_release) Buffer name = {0};
    SCOPED(buffer_release) Buffer story = {0};
    const Text subject = finding->case_name.length ? finding->case_name
                         : finding->display.length ? finding->display
                                                   : finding->function.module;
    buffer_format(&name, "%.*s%s%.*s [%.*s]", TEXT_FORMAT(finding->rule),
                  subject.length ? ": " : "", TEXT_FORMAT(subject), TEXT_FORMAT(finding->id));
    if (finding->accepted.length)
        buffer_format(&story, "Accepted (%.*s): ", TEXT_FORMAT(finding->accepted));
    else if (finding->since.length)
        buffer_format(&story, "Open since %.*s: ", TEXT_FORMAT(commit_short_name(finding->since)));
    else
        buffer_format(&story, "%s: ", severity_names[finding->severity]);
    finding_spell(finding, &story);
    open_element(writer, "testcase");
    put_attribute(writer, "classname",
                  finding->function.module.length ? finding->function.module : TEXT("irlens"));
    put_attribute(writer, "name", buffer_text(&name));
    if (finding->source_line) {
        put_attribute(writer, "file", finding->source_file);
        put_number(writer, "line", finding->source_line);
    }
    open_element(writer, result == FAILED    ? "failure"
                         : result == SKIPPED ? "skipped"
                                             : "system-out");
    if (result == FAILED)
        put_attribute(writer, "type", finding->rule);
    if (result != PASSED)
        put_attribute(writer, "message", finding->message);
    put_content(writer, buffer_text(&story));
    close_element(writer);
    close_element(writer);
    writer->failed |= name.failed || story.failed;
    buffer_release(&name);
    buffer_release(&story);
}

static void write_quiet_rule(Writer *writer, RuleId rule, Result result) {
    open_element(writer, "testcase");
    put_attribute(writer, "classname", TEXT("irlens"));
    put_attribute(writer, "name", text_of(rule_defaults[rule].name));
    if (result == SKIPPED) {
        open_element(writer, "skipped");
        put_attribute(writer, "message", TEXT("There is no base, so nothing was compared."));
        close_element(writer);
    }
    close_element(writer);
}

static void count_test(Writer *writer, Result result) {
    writer->tests++;
    writer->failures += result == FAILED;
    writer->skipped += result == SKIPPED;
}

/* The counts come before the tests, so this is called once to count and once to write. */
static void visit_tests(Writer *writer, const Verdict *verdict, VerdictStyle style, bool writing) {
    const FindingList *lists[] = {&verdict->findings, &verdict->open, &verdict->accepted};
    bool fired[RULE_COUNT + 1] = {0};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < lists[list]->count; i = findings_group_end(lists[list], i)) {
            const Finding *finding = &lists[list]->items[i];
            fired[rule_named(finding->rule)] = true;
            if (writing)
                write_finding(writer, finding, result_of(finding, style));
            else
                count_test(writer, result_of(finding, style));
        }
    }
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        const RuleSetting *setting = &verdict->after->settings.rules[rule];
        if (fired[rule] || setting->off || setting->severity == SEVERITY_NOTE)
            continue;
        if (writing)
            write_quiet_rule(writer, rule, verdict->before ? PASSED : SKIPPED);
        else
            count_test(writer, verdict->before ? PASSED : SKIPPED);
    }
}

static void write_document(Writer *writer, const Verdict *verdict, VerdictStyle style) {
    static const char *const suites[] = {"testsuites", "testsuite"};
    visit_tests(writer, verdict, style, false);
    writer->failed |= xmlTextWriterSetIndent(writer->xml, 1) < 0 ||
                      xmlTextWriterStartDocument(writer->xml, NULL, "UTF-8", NULL) < 0;
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        open_element(writer, suites[i]);
        put_attribute(writer, "name", TEXT("irlens"));
        put_number(writer, "tests", writer->tests);
        put_number(writer, "failures", writer->failures);
        put_number(writer, "errors", 0);
        put_number(writer, "skipped", writer->skipped);
    }
    visit_tests(writer, verdict, style, true);
    open_element(writer, "system-out");
    put_content(writer, verdict->sentence);
    writer->failed |= xmlTextWriterEndDocument(writer->xml) < 0;
}

static int append_output(void *out, const char *bytes, int length) {
    buffer_add(out, bytes, (size_t)length);
    return length;
}

/* When memory runs out, libxml2's writer may drop text and still report success. */
static void note_failure(void *out, const char *format, ...) {
    (void)format;
    ((Buffer *)out)->failed = true;
}

void verdict_write_junit(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    xmlSetGenericErrorFunc(out, note_failure);
    xmlOutputBufferPtr output = xmlOutputBufferCreateIO(append_output, NULL, out, NULL);
    Writer writer = {output ? xmlNewTextWriter(output) : NULL};
    if (writer.xml) {
        write_document(&writer, verdict, style);
        xmlFreeTextWriter(writer.xml);
    } else if (output) {
        xmlOutputBufferClose(output);
    }
    xmlSetGenericErrorFunc(NULL, NULL);
    out->failed |= !writer.xml || writer.failed || writer.text.failed;
    buffer_release(&writer.text);
}
