/* sentence.c: the wording of a verdict. It never claims more than was compared. */
#include "engine/compare/sentence.h"

#include "engine/compare/headline.h"

static void add_counts(const Verdict *verdict, Buffer *out) {
    const uint32_t errors = verdict->counts[SEVERITY_ERROR],
                   warnings = verdict->counts[SEVERITY_WARNING];
    if (errors)
        buffer_add_count(out, errors, "error");
    if (errors && warnings)
        buffer_add_string(out, " and ");
    if (warnings)
        buffer_add_count(out, warnings, "warning");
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

/* "No regression" is worth as much as the share of the changed code that ran. */
static void add_share_run(const Coverage *coverage, Buffer *out) {
    const uint32_t run = coverage->reached.count, changed = run + coverage->not_reached.count;
    if (changed == 0)
        return;
    if (run == 0)
        buffer_add_string(out, ", and none of the changed code was run");
    else if (run == changed)
        buffer_add_string(out,
                          changed == 1 ? ", and the change was run" : ", and each change was run");
    else
        buffer_format(out, ", and %u of the %u changed functions %s run", run, changed,
                      run == 1 ? "was" : "were");
}

static void add_open(uint32_t count, Buffer *out) {
    if (count == 0)
        return;
    buffer_add_string(out, "; ");
    buffer_add_count(out, count, "earlier finding");
    buffer_add_string(out, count == 1 ? " is still open" : " are still open");
}

static void add_toolchain(const Verdict *verdict, Buffer *out) {
    buffer_format(out, "The %s changed and ", verdict->comparison.toolchain.items->aspect);
    add_changes(verdict, out);
}

static void add_quiet_verdict(const Verdict *verdict, bool has_open, Buffer *out) {
    if (!verdict->before) {
        buffer_add_string(out, "Nothing was compared, as there is no base");
        return;
    }
    if (verdict->comparison.toolchain.count) {
        add_toolchain(verdict, out);
        buffer_add_string(out, ", with no regression");
    } else {
        buffer_add_string(out, has_open || verdict->accepted.count ? "No new regression: "
                                                                   : "No regression: ");
        add_changes(verdict, out);
    }
    add_share_run(&verdict->coverage, out);
}

bool sentence_of_verdict(const Verdict *verdict, Buffer *out, Error *error) {
    const uint32_t open =
        verdict->open_counts[SEVERITY_ERROR] + verdict->open_counts[SEVERITY_WARNING];
    if (!verdict->counts[SEVERITY_ERROR] && !verdict->counts[SEVERITY_WARNING]) {
        add_quiet_verdict(verdict, open > 0, out);
        add_open(open, out);
        buffer_add_byte(out, '.');
        return true;
    }
    if (!verdict->before) {
        buffer_add_string(out, "Nothing was compared, as there is no base. ");
    } else if (verdict->comparison.toolchain.count) {
        add_toolchain(verdict, out);
        buffer_add_string(out, ". ");
    }
    if (!headline_add(verdict, out, error))
        return false;
    buffer_add_string(out, " (");
    add_counts(verdict, out);
    add_open(open, out);
    buffer_add_string(out, ").");
    return true;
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
