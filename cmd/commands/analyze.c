/* analyze.c: irlens analyze. */
#include "cmd/analysis_output.h"
#include "cmd/command.h"
#include "cmd/terminal.h"

enum { FLUSH_AT = 1 << 16 };

static const struct {
    const char *name;
    uint32_t flag;
} analyses[] = {
    {"dom", ANALYSIS_DOMINATORS},        {"postdom", ANALYSIS_POST_DOMINATORS},
    {"loops", ANALYSIS_LOOPS},           {"cycles", ANALYSIS_CYCLES},
    {"divergence", ANALYSIS_DIVERGENCE}, {"lattice", ANALYSIS_LATTICE},
    {"liveness", ANALYSIS_LIVENESS},     {"calls", ANALYSIS_CALLS},
};

#define ANALYSIS_NAMES "dom, postdom, loops, cycles, divergence, lattice, liveness, calls"

/* 0 after a mistake, which it prints. */
static uint32_t wanted_analyses(const Arguments *arguments) {
    uint32_t wanted = 0, position = 0;
    for (const char *list; (list = arguments_next(arguments, "only", &position));) {
        Text rest = text_of(list), name = rest;
        do {
            text_split(&rest, ',', &name);
            size_t row = 0;
            while (row < COUNT_OF(analyses) && !text_is(text_trim(name), analyses[row].name))
                row++;
            if (row == COUNT_OF(analyses)) {
                usage_error(arguments, "there is no analysis '%.*s'; --only takes " ANALYSIS_NAMES,
                            TEXT_FORMAT(name));
                return 0;
            }
            wanted |= analyses[row].flag;
        } while (rest.length);
    }
    return (wanted ? wanted : ANALYSIS_ALL) |
           (arguments_flag(arguments, "precise") ? ANALYSIS_PRECISE : 0);
}

/* A listing costs more than the analyses of control flow, so only a full answer has all metrics. */
static bool analyze(Arena *arena, AnalyzedFunction *function, Error *error) {
    const UnitAnalyses *facts = function->facts;
    const FormatReader *format = facts->unit->reader;
    Metrics *metrics = &function->metrics;
    Listing *listing = NULL;
    if ((facts->wanted & ANALYSIS_ALL) != ANALYSIS_ALL && format->analyses &&
        format->analyses->statement_count)
        metrics_set(metrics, METRIC_INSTRUCTIONS,
                    format->analyses->statement_count(facts->unit, function->item));
    else if (!(listing = ARENA_NEW(arena, Listing)))
        return error_memory(error);
    if ((listing && !format->list(arena, facts->unit, function->item, listing, metrics, error)) ||
        !unit_facts_analyze(arena, facts, function->item, listing, &function->analysis, metrics,
                            error))
        return false;
    metrics_set(metrics, METRIC_BLOCKS, function->analysis.code.flow.graph.block_count);
    const Uses *uses = &function->analysis.code.uses;
    return !(facts->wanted & ANALYSIS_LATTICE) || !uses->ssa.ops || !format->analyses->classify ||
           function_analysis_annotate(arena, facts, &function->analysis, uses->statement_count,
                                      &function->annotations) ||
           error_memory(error);
}

static int print_functions(const UnitAnalyses *facts, JsonWriter *json, Buffer *out) {
    for (uint32_t item = 0; item < facts->unit->item_count; item++) {
        if (facts->unit->items[item].kind != ITEM_FUNCTION || facts->unit->items[item].alias)
            continue;
        SCOPED(arena_release) Arena arena = {0};
        Error error;
        AnalyzedFunction function = {facts, item};
        const bool analyzed = analyze(&arena, &function, &error);
        if (analyzed && json)
            analysis_write_json(&function, json);
        else if (analyzed)
            analysis_write_line(&function, out);
        arena_release(&arena);
        if (!analyzed)
            return print_error(&error);
        if (out->length >= FLUSH_AT && !print_flush(out))
            return EXIT_BAD_INPUT;
    }
    return EXIT_FINE;
}

static int run(const Arguments *arguments) {
    const uint32_t wanted = wanted_analyses(arguments);
    if (!wanted)
        return EXIT_BAD_INPUT;
    Unit unit;
    Error error;
    const UnitAnalyses *facts =
        unit_read_file(arguments->arena, arguments->operands[0], &unit, &error)
            ? unit_facts_select(arguments->arena, &unit, wanted, &error)
            : NULL;
    if (!facts)
        return print_error(&error);
    if (unit.opaque_count)
        print_warning("%s:%u: unknown syntax (%u in all) is taken as opaque", unit.source.path,
                      unit.first_opaque_line, unit.opaque_count);
    SCOPED(buffer_release) Buffer out = {0};
    JsonWriter writer = {.out = &out, .line_depth = 4};
    JsonWriter *json = arguments_flag(arguments, "json") ? &writer : NULL;
    if (json) {
        json_open_object(json, NULL);
        json_put_string(json, "format", unit.reader->format->name);
        json_open_array(json, "functions");
    }
    if (print_functions(facts, json, &out) != EXIT_FINE) {
        buffer_release(&out);
        return EXIT_BAD_INPUT;
    }
    if (json) {
        json_close_array(json);
        json_close_object(json);
        buffer_add_byte(&out, '\n');
    }
    return print_result(&out, EXIT_FINE);
}

const Command analyze_command = {
    .name = "analyze",
    .operands = "FILE",
    .summary = "print dominators, loops, divergence and inferred facts",
    .description = "Analyses each function that FILE defines, in any format that irlens reads.\n"
                   "As text it prints one line a function; as JSON, every block and value.\n"
                   "The analyses are:\n"
                   "  " ANALYSIS_NAMES "\n"
                   "Formats without SSA values get the first four.\n",
    .example = "irlens analyze mix.O2.ll\n"
               "irlens analyze kernel.ll --only cycles,divergence --precise --json\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .options =
        (const Option[]){
            {"only", 0, "LIST", "these analyses only, with commas between them"},
            {"precise", 0, NULL, "divergence as in reports, which know more than LLVM does"},
            OPTION_JSON,
            {0}},
    .run = run,
};
