/* guest_cases.c: the cases that --inputs and --case choose. */
#include "cmd/guest_cases.h"

#include "cmd/terminal.h"

static int visit_case(PathProgram *guest, const Case *subject, GuestCaseVisitor *visit,
                      void *context) {
    const CaseFile *file = &guest->cases.file;
    WORKING_ON_CASE(text_of(file->path), subject->name);
    SCOPED(arena_release) Arena arena = {0};
    const BoundCase bound = cases_bind(&arena, &guest->cases, subject, &guest->linked.program);
    if (case_fit_gives_run(bound.fit))
        return visit(context, &arena, &bound);
    Error error;
    cases_blame(file, subject, bound.reason, &error);
    return print_error(&error);
}

int guest_visit_cases(const Arguments *arguments, PathProgram *guest, GuestCaseVisitor *visit,
                      void *context) {
    if (arguments->guest_count)
        return usage_error(arguments, "a case gives main its own 'argv', so '--' cannot");
    if (!guest_limits(arguments, &guest->cases.limits))
        return EXIT_BAD_INPUT;
    const char *only = arguments_value(arguments, "case", NULL);
    if (only) {
        Error error;
        const Case *subject = cases_find_loaded(&guest->cases, text_of(only), &error);
        if (!subject)
            return print_error(&error);
        return visit_case(guest, subject, visit, context);
    }
    int worst = EXIT_FINE;
    for (uint32_t i = 0; i < guest->cases.file.cases.count; i++) {
        const int status = visit_case(guest, &guest->cases.file.cases.items[i], visit, context);
        worst = GREATER(worst, status);
    }
    return worst;
}

int guest_judge_case(const BoundCase *bound, const RunSummary *summary) {
    const char *name = bound->subject->name.bytes;
    if (summary->stale.length) {
        print_warning("case '%s' is stale: %.*s", name, TEXT_FORMAT(summary->stale));
        return EXIT_FINE;
    }
    if (summary->carried.length)
        print_warning("case '%s' was carried over by field name: %.*s", name,
                      TEXT_FORMAT(summary->carried));
    if (!outcome_is_normal_end(summary->outcome)) {
        print_message("case '%s': %s: %.*s", name, outcome_names[summary->outcome],
                      TEXT_FORMAT(summary->message));
        guest_print_stack(summary->stack, summary->stack_depth);
    }
    if (!summary->missed_expectation.length)
        return EXIT_FINE;
    print_message("case '%s' failed: %.*s", name, TEXT_FORMAT(summary->missed_expectation));
    return EXIT_FOUND;
}
