/* guest_cases.c: the cases that --inputs and --case choose. */
#include "cmd/guest_cases.h"

#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/run/cases/symbols.h"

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
        if (!file_read_regular(arena, path.bytes, FILE_SIZE_LIMIT, &read[i], &cause))
            return cause.out_of_memory
                       ? error_memory(error)
                       : cases_blame(file, subject,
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

/* A module of the `link` list that no --link has brought is looked for beside the inputs file. */
static bool require_unit(Arena *arena, const CaseFile *file, Text name, VmUnit *units,
                         uint32_t *count, Error *error) {
    bool found = false;
    for (uint32_t i = 0; i < *count; i++)
        if (symbols_is_module(units[i].name, name) ||
            symbols_is_module(text_of(units[i].module->source.path), name)) {
            units[i].optional = false;
            found = true;
        }
    if (found)
        return true;
    const Text bare = path_join(arena, path_folder(text_of(file->path)), name);
    const Text staged =
        arena_format(arena, "%.*s.%.*s", TEXT_FORMAT(bare), TEXT_FORMAT(units[0].stage));
    if (!bare.bytes || !staged.bytes)
        return error_memory(error);
    const char *path = file_exists(staged.bytes) ? staged.bytes : bare.bytes;
    if (!file_exists(path))
        return error_at(error, (Location){file->path},
                        "link: there is no module '%s'; give it with --link", name.bytes);
    units[*count] = (VmUnit){llvm_load_file(arena, path, error), name, units[0].stage};
    return units[(*count)++].module != NULL;
}

/* Links again, so that what the list names outranks the rest. */
static bool follow_link_list(const CaseFile *file, CaseProgram *program, Error *error) {
    VmUnit *units =
        ARENA_ARRAY(program->arena, VmUnit, (size_t)program->unit_count + file->link.count);
    if (!units)
        return error_memory(error);
    for (uint32_t i = 0; i < program->unit_count; i++) {
        units[i] = program->units[i];
        units[i].optional = i > 0;
    }
    for (uint32_t i = 0; i < file->link.count; i++)
        if (!require_unit(program->arena, file, file->link.items[i], units, &program->unit_count,
                          error))
            return false;
    program->units = units;
    program->program = vm_link(program->arena, units, program->unit_count, error);
    return program->program != NULL;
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
        (file.link.count && !follow_link_list(&file, &program, &error)) ||
        (only && !cases_find(&file, text_of(only), &error)))
        return print_error(&error);
    int worst = EXIT_FINE;
    for (uint32_t i = 0; i < file.cases.count; i++) {
        if (only && !text_is(file.cases.items[i].name, only))
            continue;
        SCOPED(arena_release) Arena arena = {0};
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

int guest_judge_case(const BoundCase *bound, const RunSummary *summary) {
    const char *name = bound->subject->name.bytes;
    if (summary->stale.length) {
        print_warning("case '%s' is stale: %.*s", name, TEXT_FORMAT(summary->stale));
        return EXIT_FINE;
    }
    if (summary->outcome > OUTCOME_EXITED) {
        print_message("case '%s': %s: %.*s", name, outcome_names[summary->outcome],
                      TEXT_FORMAT(summary->message));
        guest_print_stack(summary->stack, summary->stack_depth);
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
