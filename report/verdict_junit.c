/* verdict_junit.c: a verdict as JUnit XML, which CI servers show as tests. Each finding is a test,
 * which fails if it fails the gate; each rule that found nothing is a test that passed. */
#include <libxml/xmlwriter.h>

#include "report/verdict_writers.h"

/* libxml2 writes into a buffer of its own, so that it calls nothing of ours that could unwind. */
typedef struct {
    xmlBufferPtr document;
    xmlTextWriterPtr xml;
    Buffer text; /* of the next attribute or element */
    uint32_t tests, failures, skipped;
} Writer;

static void writer_release(Writer *writer) {
    xmlFreeTextWriter(writer->xml);
    xmlBufferFree(writer->document);
    buffer_release(&writer->text);
}

/* Given valid text, a writer into memory has no other reason to fail. */
static void check_status(int status) {
    if (status < 0)
        out_of_memory();
}

/* XML has no way to write most control characters, or U+FFFE and U+FFFF. */
static const xmlChar *printable(Writer *writer, Text text) {
    writer->text.length = 0;
    buffer_add_printable(&writer->text, text);
    char *bytes = (char *)buffer_string(&writer->text);
    for (char *at = strstr(bytes, "\xef\xbf"); at; at = strstr(at + 2, "\xef\xbf"))
        if (at[2] == '\xbe' || at[2] == '\xbf')
            at[2] = '\xbd'; /* U+FFFD, the replacement character */
    return (const xmlChar *)bytes;
}

static void open_element(Writer *writer, const char *name) {
    check_status(xmlTextWriterStartElement(writer->xml, BAD_CAST name));
}

static void close_element(Writer *writer) { check_status(xmlTextWriterEndElement(writer->xml)); }

static void put_attribute(Writer *writer, const char *name, Text value) {
    check_status(xmlTextWriterWriteAttribute(writer->xml, BAD_CAST name, printable(writer, value)));
}

static void put_number(Writer *writer, const char *name, uint32_t number) {
    check_status(xmlTextWriterWriteFormatAttribute(writer->xml, BAD_CAST name, "%u", number));
}

static void put_content(Writer *writer, Text text) {
    check_status(xmlTextWriterWriteString(writer->xml, printable(writer, text)));
}

typedef enum { PASSED, FAILED, SKIPPED } Result;

static Result result_of(const Finding *finding, VerdictStyle style) {
    if (finding->accepted.length)
        return SKIPPED;
    if (finding->since.length && !style.fail_open)
        return SKIPPED;
    return finding->severity == SEVERITY_ERROR ? FAILED : PASSED;
}

/* The case, else the function, else the module; empty if the finding is about none. */
static Text subject_of(const Finding *finding) {
    if (finding->case_name.length)
        return finding->case_name;
    if (finding->display.length)
        return finding->display;
    return finding->function.module;
}

static void write_finding(Writer *writer, const Finding *finding, Result result) {
    static const char *const elements[] = {
        [PASSED] = "system-out", [FAILED] = "failure", [SKIPPED] = "skipped"};
    SCOPED(buffer_release) Buffer name = {0};
    const Text subject = subject_of(finding);
    buffer_format(&name, "%.*s", TEXT_FORMAT(finding->rule));
    if (subject.length)
        buffer_format(&name, ": %.*s", TEXT_FORMAT(subject));
    buffer_format(&name, " [%.*s]", TEXT_FORMAT(finding->id));
    SCOPED(buffer_release) Buffer details = {0};
    if (finding->accepted.length)
        buffer_format(&details, "Accepted (%.*s): ", TEXT_FORMAT(finding->accepted));
    else if (finding->since.length)
        buffer_format(&details,
                      "Open since %.*s: ", TEXT_FORMAT(commit_short_name(finding->since)));
    else
        buffer_format(&details, "%s: ", severity_names[finding->severity]);
    finding_spell(finding, &details);
    open_element(writer, "testcase");
    put_attribute(writer, "classname",
                  finding->function.module.length ? finding->function.module : TEXT("irlens"));
    put_attribute(writer, "name", buffer_text(&name));
    if (finding->source_line) {
        put_attribute(writer, "file", finding->source_file);
        put_number(writer, "line", finding->source_line);
    }
    open_element(writer, elements[result]);
    if (result == FAILED)
        put_attribute(writer, "type", finding->rule);
    if (result != PASSED)
        put_attribute(writer, "message", finding->message);
    put_content(writer, buffer_text(&details));
    close_element(writer);
    close_element(writer);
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
    if (result == FAILED)
        writer->failures++;
    else if (result == SKIPPED)
        writer->skipped++;
}

/* The counts come before the tests, so this is called once to count and once to write. */
static void visit_tests(Writer *writer, const Verdict *verdict, VerdictStyle style, bool writing) {
    const FindingList *lists[] = {&verdict->findings, &verdict->open, &verdict->accepted};
    bool fired[RULE_COUNT + 1] = {0}; /* the last is for the rules of plugins */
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
    const Result quiet_result = verdict->before ? PASSED : SKIPPED;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        const RuleSetting *setting = &verdict->after->settings.rules[rule];
        if (fired[rule] || setting->off || setting->severity == SEVERITY_NOTE)
            continue;
        if (writing)
            write_quiet_rule(writer, rule, quiet_result);
        else
            count_test(writer, quiet_result);
    }
}

static void write_document(Writer *writer, const Verdict *verdict, VerdictStyle style) {
    static const char *const suites[] = {"testsuites", "testsuite"};
    visit_tests(writer, verdict, style, false);
    check_status(xmlTextWriterSetIndent(writer->xml, 1));
    check_status(xmlTextWriterStartDocument(writer->xml, NULL, "UTF-8", NULL));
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
    check_status(xmlTextWriterEndDocument(writer->xml)); /* which also flushes */
}

void verdict_write_junit(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    /* libxml2's allocator, which cmd/main.c installs, never returns NULL. */
    SCOPED(writer_release) Writer writer = {.document = xmlBufferCreate()};
    xmlBufferSetAllocationScheme(writer.document, XML_BUFFER_ALLOC_DOUBLEIT);
    writer.xml = xmlNewTextWriterMemory(writer.document, 0);
    write_document(&writer, verdict, style);
    buffer_add(out, xmlBufferContent(writer.document), (size_t)xmlBufferLength(writer.document));
}
