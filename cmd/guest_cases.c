/* guest_cases.c: the cases that --inputs and --case choose. */
#include "cmd/guest_cases.h"

#include "cmd/terminal.h"
#include "engine/base/files.h"

static bool read_case_files(Arena *arena, const CaseFile *file, const Case *subject,
                            const Text **contents, Error *error) {
    Text *read = ARENA_ARRAY(arena, Text, subject->files.count);
    *contents = read;
    for (uint32_t i = 0; read && i < subject->files.count; i++) {
        const CasePair *named = &subject->files.items[i];
        const Text path = path_join(arena, path_folder(text_of(file->path)), named->value);
        Error cause;
        if (!path.bytes)
            return error_memory(error);
        if (!file_read(arena, path.bytes, &read[i], &cause))
            return cases_blame(file, subject,
                               arena_format(arena, "files.%s: %s: %s", named->name.bytes,
                                            path.bytes, cause.message),
                               error);
    }
    return read || error_memory(error);
}

static bool bind_case(Arena *arena, CaseProgram *program, const CaseFile *file, const Case *subject,
                      VmLimits limits, BoundCase *bound, Error *error) {
    const Text *contents = NULL;
    if (subject->mistake.length)
        return cases_blame(file, subject, subject->mistake, error);
    return read_case_files(arena, file, subject, &contents, error) &&
           case_bind(arena, program, subject, contents, limits, bound, error) &&
           (bound->fit <= CASE_STALE || cases_blame(file, subject, bound->reason, error));
}

int guest_visit_cases(const Arguments *arguments, const Guest *guest, GuestCaseVisitor *visit,
                      void *context) {
    const char *only = arguments_value(arguments, "case", NULL);
    CaseProgram program = {arguments->arena, guest->program, guest->units, guest->unit_count};
    VmLimits limits = vm_case_limits;
    Source source;
    CaseFile file;
    Error error;
    if (arguments->guest_count)
        return usage_error(arguments, "a case gives main its own 'argv', so '--' cannot");
    if (!guest_limits(arguments, &limits))
        return EXIT_BAD_INPUT;
    if (!source_read(arguments->arena, arguments_value(arguments, "inputs", ""), &source, &error) ||
        !cases_read(arguments->arena, &source, &file, &error) ||
        (only && !cases_find(&file, text_of(only), &error)))
        return print_error(&error);
    int worst = EXIT_FINE;
    for (uint32_t i = 0; i < file.cases.count; i++) {
        if (only && !text_is(file.cases.items[i].name, only))
            continue;
        Arena arena = {0};
        BoundCase bound;
        const int status =
            bind_case(&arena, &program, &file, &file.cases.items[i], limits, &bound, &error)
                ? visit(context, &arena, &bound)
                : print_error(&error);
        worst = status > worst ? status : worst;
        arena_release(&arena);
    }
    return worst;
}

static void print_stack(const RunSummary *summary) {
    for (uint32_t i = 0; i < summary->stack_depth; i++) {
        const RunPlace *place = &summary->stack[i];
        if (place->source_line)
            print_message("  in %.*s at %.*s:%u", TEXT_FORMAT(place->function.symbol),
                          TEXT_FORMAT(place->source_file), place->source_line);
        else
            print_message("  in %.*s", TEXT_FORMAT(place->function.symbol));
    }
}

int guest_judge_case(const BoundCase *bound, const RunSummary *summary) {
    const char *name = bound->subject->name.bytes;
    if (summary->stale.length) {
        print_warning("case '%s' is stale: %.*s", name, TEXT_FORMAT(summary->stale));
        return EXIT_FINE;
    }
    if (summary->outcome > OUTCOME_EXITED) {
        print_message("case '%s': %s: %.*s", name, outcome_names[summary->outcome],
                      TEXT_FORMAT(summary->message));
        print_stack(summary);
    }
    if (!summary->missed_expectation.length)
        return EXIT_FINE;
    print_message("case '%s' failed: %.*s", name, TEXT_FORMAT(summary->missed_expectation));
    return EXIT_FOUND;
}

bool guest_function_patterns(const Arguments *arguments, TextVector *patterns) {
    const char *pattern;
    for (uint32_t position = 0; (pattern = arguments_next(arguments, "function", &position));)
        if (!VECTOR_PUSH(arguments->arena, patterns, text_of(pattern)))
            return false;
    return true;
}
