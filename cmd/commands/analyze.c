/* analyze.c: irlens analyze. */
#include "cmd/analysis_output.h"
#include "cmd/command.h"
#include "cmd/terminal.h"

enum { FLUSH_AT = 1 << 16 };

static const struct {
    const char *name;
    uint32_t flag;
} named_analyses[] = {
    {"dom", ANALYSIS_DOMINATORS},        {"postdom", ANALYSIS_POST_DOMINATORS},
    {"loops", ANALYSIS_LOOPS},           {"cycles", ANALYSIS_CYCLES},
    {"divergence", ANALYSIS_DIVERGENCE}, {"lattice", ANALYSIS_LATTICE},
    {"liveness", ANALYSIS_LIVENESS},     {"calls", ANALYSIS_CALLS},
    {"accesses", ANALYSIS_ACCESSES},
};

#define ANALYSIS_NAMES "dom, postdom, loops, cycles, divergence, lattice, liveness, calls, accesses"

/* 0 if there is none of that name. */
static uint32_t flag_of_analysis(Text name) {
    for (size_t i = 0; i < COUNT_OF(named_analyses); i++)
        if (text_is(name, named_analyses[i].name))
            return named_analyses[i].flag;
    return 0;
}

/* Adds the flags of a list such as "dom,loops". An empty list is one empty name, and is refused. */
static bool add_analyses(const Arguments *arguments, Text list, uint32_t *wanted) {
    do {
        Text name = TEXT("");
        text_split(&list, ',', &name);
        const uint32_t flag = flag_of_analysis(text_trim(name));
        if (!flag) {
            usage_error(arguments, "there is no analysis '%.*s'; --only takes " ANALYSIS_NAMES,
                        TEXT_FORMAT(name));
            return false;
        }
        *wanted |= flag;
    } while (list.length);
    return true;
}

static bool read_wanted(const Arguments *arguments, uint32_t *wanted) {
    const TextVector lists = arguments_values(arguments, "only");
    *wanted = lists.count ? 0 : ANALYSIS_ALL;
    for (uint32_t i = 0; i < lists.count; i++)
        if (!add_analyses(arguments, lists.items[i], wanted))
            return false;
    if (arguments_flag(arguments, "precise"))
        *wanted |= ANALYSIS_PRECISE;
    return true;
}

/* A listing costs more than the analyses of control flow, so only a full answer has all metrics. */
static bool needs_listing(const UnitAnalyses *analyses) {
    const FormatAnalyses *offered = analyses->unit->reader->analyses;
    if (!offered || !offered->statement_count)
        return true;
    return (analyses->wanted & ANALYSIS_ALL) == ANALYSIS_ALL;
}

static bool analyze(Arena *arena, AnalyzedFunction *function, Error *error) {
    const UnitAnalyses *analyses = function->unit_analyses;
    Unit *unit = analyses->unit;
    const FormatAnalyses *offered = unit->reader->analyses;
    FunctionAnalysis *analysis = &function->analysis;
    Metrics *metrics = &function->metrics;
    Listing *listing = NULL;
    if (needs_listing(analyses)) {
        listing = ARENA_NEW(arena, Listing);
        if (!unit->reader->list(arena, unit, function->item, listing, metrics, error))
            return false;
    } else {
        metrics_set(metrics, METRIC_INSTRUCTIONS, offered->statement_count(unit, function->item));
    }
    if (!function_analysis_compute(arena, analyses, function->item, listing, analysis, metrics,
                                   error))
        return false;
    metrics_set(metrics, METRIC_BLOCKS, analysis->code.flow.graph.block_count);
    /* Where the language's own compiler has done the inference, that stands in for the lattice. */
    const Uses *uses = &analysis->code.uses;
    const bool is_classified = uses->ssa.ops && offered->classify;
    if (is_classified && (analyses->wanted & ANALYSIS_LATTICE))
        function_analysis_annotate(arena, analyses, analysis, uses->statement_count,
                                   &function->annotations);
    return true;
}

/* As text if json is NULL. Prints what is wrong and returns false. */
static bool print_functions(const UnitAnalyses *analyses, JsonWriter *json, Buffer *out) {
    const Unit *unit = analyses->unit;
    for (uint32_t item = 0; item < unit->item_count; item++) {
        if (unit->items[item].kind != ITEM_FUNCTION || unit->items[item].alias)
            continue;
        SCOPED(arena_release) Arena arena = {0};
        AnalyzedFunction function = {.unit_analyses = analyses, .item = item};
        Error error;
        if (!analyze(&arena, &function, &error)) {
            print_error(&error);
            return false;
        }
        if (json)
            analysis_write_json(&function, json);
        else
            analysis_write_line(&function, out);
        if (out->length >= FLUSH_AT && !print_flush(out))
            return false;
    }
    return true;
}

static bool print_json(const UnitAnalyses *analyses, Buffer *out) {
    JsonWriter json = {.out = out, .line_depth = 4};
    json_open_object(&json, NULL);
    json_put_string(&json, "format", analyses->unit->reader->format->name);
    json_open_array(&json, "functions");
    if (!print_functions(analyses, &json, out))
        return false;
    json_close_array(&json);
    json_close_object(&json);
    buffer_add_byte(out, '\n');
    return true;
}

static int run(const Arguments *arguments) {
    uint32_t wanted;
    if (!read_wanted(arguments, &wanted))
        return EXIT_BAD_INPUT;
    const char *path = arguments->operands[0];
    WORKING_ON_FILE(text_of(path));
    Unit unit;
    Error error;
    if (!unit_read_file(arguments->arena, path, &unit, &error))
        return print_error(&error);
    const UnitAnalyses *analyses = unit_analyses_select(arguments->arena, &unit, wanted, &error);
    if (!analyses)
        return print_error(&error);
    if (unit.opaque_count)
        print_warning("%s:%u: unknown syntax (%u in all) is taken as opaque", unit.source.path,
                      unit.first_opaque_line, unit.opaque_count);
    SCOPED(buffer_release) Buffer out = {0};
    if (arguments_flag(arguments, "json")) {
        if (!print_json(analyses, &out))
            return EXIT_BAD_INPUT;
    } else if (!print_functions(analyses, NULL, &out)) {
        return EXIT_BAD_INPUT;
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
                   "Formats without SSA values get the first four, and only GPU code the last.\n",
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
