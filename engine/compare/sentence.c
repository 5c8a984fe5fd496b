/* sentence.c: the wording of a verdict. It never claims more than was compared. */
#include "engine/compare/sentence.h"

/* The first error or warning: "steps-up in mix_add". */
static void add_worst(const Verdict *verdict, Buffer *out) {
    enum { LONGEST_NAME = 60 };
    const Finding *worst = verdict->findings.items;
    while (worst->severity == SEVERITY_NOTE)
        worst++;
    const Text base = text_slice(worst->display, 0, text_find(worst->display, "("));
    /* An operator of Julia's says nothing without its arguments. */
    const bool is_word = base.length && (byte_is_letter(*base.bytes) || strchr("_<", *base.bytes));
    const Text name = is_word ? base : worst->display;
    const Text place = name.length && name.length <= LONGEST_NAME ? name : worst->function.module;
    buffer_format(out, "%.*s%s%.*s", TEXT_FORMAT(worst->rule), place.length ? " in " : "",
                  TEXT_FORMAT(place));
}

static void add_alarms(const Verdict *verdict, Buffer *out) {
    const uint32_t errors = verdict->counts[SEVERITY_ERROR],
                   warnings = verdict->counts[SEVERITY_WARNING];
    if (errors)
        buffer_add_count(out, errors, "error");
    if (errors && warnings)
        buffer_add_string(out, " and ");
    if (warnings)
        buffer_add_count(out, warnings, "warning");
    buffer_add_string(out, errors + warnings > 1 ? ", led by " : ": ");
    add_worst(verdict, out);
}

static void add_changes(const Verdict *verdict, Buffer *out) {
    const Comparison *comparison = &verdict->comparison;
    uint32_t functions = 0, globals = 0;
    for (Status status = STATUS_FACTS; status < STATUS_COUNT; status++) {
        functions += comparison->functions[status];
        globals += comparison->globals[status];
    }
    if (functions || globals) {
        const uint32_t count = functions ? functions : globals;
        buffer_add_count(out, count, functions ? "function" : "global");
        buffer_add_string(out, count == 1 ? " differs" : " differ");
    } else if (verdict->after->stale.count) {
        buffer_add_string(out, "the compiler's output is out of date");
    } else if (comparison->unreadable_count || verdict->after->passed_over.count) {
        buffer_add_string(out, "what could be compared is unchanged");
    } else {
        buffer_add_string(out, verdict->coverage.functions ? "the compiled code is unchanged"
                                                           : "no function was found");
    }
}

void sentence_of_verdict(const Verdict *verdict, Buffer *out) {
    const bool alarmed = verdict->counts[SEVERITY_ERROR] || verdict->counts[SEVERITY_WARNING];
    const uint32_t open =
        verdict->open_counts[SEVERITY_ERROR] + verdict->open_counts[SEVERITY_WARNING];
    if (!verdict->before) {
        buffer_add_string(out, "Nothing was compared, as there is no base");
        buffer_add_string(out, alarmed ? "; " : "");
    } else if (verdict->comparison.toolchain.count) {
        buffer_format(out, "The %s changed and ", verdict->comparison.toolchain.items->aspect);
        add_changes(verdict, out);
        buffer_add_string(out, alarmed ? ", with " : ", with no regression");
    } else if (!alarmed) {
        buffer_add_string(out, open || verdict->accepted.count ? "No new regression: "
                                                               : "No regression: ");
        add_changes(verdict, out);
    }
    if (alarmed)
        add_alarms(verdict, out);
    if (open) {
        buffer_add_string(out, "; ");
        buffer_add_count(out, open, "earlier finding");
        buffer_add_string(out, open == 1 ? " is still open" : " are still open");
    }
    buffer_add_byte(out, '.');
}

static void add_figure(Buffer *out, uint32_t count, const char *what) {
    if (count)
        buffer_format(out, ", %u %s", count, what);
}

static void add_reach(const Coverage *coverage, Buffer *out) {
    const uint32_t changed = coverage->reached.count + coverage->not_reached.count;
    if (changed == 0)
        return;
    buffer_format(out, " Cases reached %u of ", coverage->reached.count);
    buffer_add_count(out, changed, "changed or added function");
    buffer_add_byte(out, '.');
}

static void add_passed_over(const TextVector *paths, Buffer *out) {
    enum { MOST_NAMED = 5 };
    for (uint32_t i = 0; i < LESSER(paths->count, MOST_NAMED); i++) {
        buffer_add_string(out,
                          i ? ", " : " Compiled files that irlens cannot read were passed over: ");
        buffer_add_text(out, paths->items[i]);
    }
    if (paths->count > MOST_NAMED)
        buffer_format(out, " and %u more", paths->count - MOST_NAMED);
    if (paths->count)
        buffer_add_byte(out, '.');
}

void sentences_of_coverage(const Verdict *verdict, Buffer *out) {
    const Coverage *coverage = &verdict->coverage;
    buffer_add_string(out, "Functions: ");
    if (verdict->before)
        comparison_describe_counts(verdict->comparison.functions, out);
    else
        buffer_add_unsigned(out, coverage->functions);
    buffer_format(out, ". Modules: %u", coverage->modules);
    add_figure(out, coverage->unreadable_files, "unreadable");
    add_figure(out, coverage->files_without_functions, "with no function");
    buffer_format(out, ". Runs of cases: %u", coverage->cases);
    if (verdict->before && coverage->cases)
        buffer_format(out, ", %u compared", coverage->cases_compared);
    add_figure(out, coverage->cases_stopped, "stopped by a trap or a limit");
    add_figure(out, coverage->tests_failed, "failed");
    add_figure(out, coverage->cases_not_run, "not run");
    buffer_add_byte(out, '.');
    add_reach(coverage, out);
    add_passed_over(&verdict->after->passed_over, out);
    if (coverage->opaque_count) {
        buffer_add_string(out, " Unknown syntax was compared as text in ");
        buffer_add_count(out, coverage->opaque_count, "place");
        buffer_add_byte(out, '.');
    }
}
