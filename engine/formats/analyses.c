/* analyses.c: runs the analyses of engine/ssa on a file of any format. */
#include "engine/formats/analyses.h"

#include "engine/ssa/lattice/explain.h"
#include "engine/ssa/liveness.h"

enum {
    NEEDS_LATTICE = ANALYSIS_LATTICE | ANALYSIS_ACCESSES,
    NEEDS_WHOLE_FILE = NEEDS_LATTICE | ANALYSIS_CALLS,
    NEEDS_VALUES = ANALYSIS_DIVERGENCE | ANALYSIS_LIVENESS | NEEDS_WHOLE_FILE,
};

static bool open_ssa(Arena *arena, const UnitAnalyses *analyses, uint32_t item, Ssa *ssa,
                     Error *error) {
    const FormatAnalyses *format = analyses->unit->reader->analyses;
    *ssa = (Ssa){0};
    if (!format)
        return true;
    return format->ssa(arena, analyses->unit, analyses->shared, item, ssa, error);
}

static bool solve_whole_file(Arena *arena, UnitAnalyses *analyses, Error *error) {
    Unit *unit = analyses->unit;
    analyses->functions = ARENA_ARRAY(arena, SsaFunction, unit->item_count);
    for (uint32_t item = 0; item < unit->item_count; item++) {
        if (unit->items[item].kind != ITEM_FUNCTION)
            continue;
        Cfg cfg;
        if (!unit_cfg(arena, unit, item, NULL, &cfg, error))
            return false;
        Ssa ssa;
        if (!open_ssa(arena, analyses, item, &ssa, error))
            return false;
        ssa_function_compute(arena, cfg, ssa, &analyses->functions[item]);
    }
    call_graph_compute(arena, analyses->functions, unit->item_count, &analyses->calls);
    const LatticeAdapter *adapter = unit->reader->analyses->lattice;
    if (adapter && analyses->wanted & NEEDS_LATTICE)
        analyses->lattice = lattice_solve(arena, adapter, analyses->functions, unit->item_count,
                                          &analyses->calls, true);
    return true;
}

UnitAnalyses *unit_analyses_select(Arena *arena, Unit *unit, uint32_t wanted, Error *error) {
    UnitAnalyses *analyses = ARENA_NEW(arena, UnitAnalyses);
    *analyses = (UnitAnalyses){.unit = unit, .wanted = wanted};
    const FormatAnalyses *format = unit->reader->analyses;
    if (!format || !(wanted & NEEDS_VALUES))
        return analyses;
    if (format->share && !format->share(arena, unit, &analyses->shared, error))
        return NULL;
    if (wanted & NEEDS_WHOLE_FILE && !solve_whole_file(arena, analyses, error))
        return NULL;
    return analyses;
}

UnitAnalyses *unit_analyses_prepare(Arena *arena, Unit *unit, Error *error) {
    return unit_analyses_select(arena, unit, ANALYSIS_ALL | ANALYSIS_PRECISE, error);
}

static void analyze_control(Arena *arena, uint32_t wanted, FunctionAnalysis *analysis,
                            Metrics *metrics) {
    const Flow *flow = &analysis->code.flow;
    if (wanted & ANALYSIS_POST_DOMINATORS)
        post_dominators_compute(arena, &flow->graph, &analysis->post_dominators);
    if (wanted & ANALYSIS_LOOPS) {
        /* Where every cycle is reducible, the cycles are the loops. */
        analysis->loops = flow->cycles;
        if (flow->cycles.irreducible)
            loops_compute(arena, &flow->graph, &flow->dominators, &analysis->loops);
        metrics_set(metrics, METRIC_LOOPS, analysis->loops.count);
    }
}

static bool has_threads(const FormatAnalyses *format, const SsaFunction *code) {
    return format->divergence && format->divergence->has_threads(code->uses.ssa.function);
}

static void measure_accesses(const GpuFacts *facts, uint32_t count, Metrics *metrics) {
    int64_t sectors = 0, conflicts = 0, splits = 0;
    for (StatementId id = 0; id < count; id++) {
        if (gpu_access_is_wasteful(&facts[id]))
            *(facts[id].space == SPACE_GLOBAL ? &sectors : &conflicts) +=
                facts[id].cost - facts[id].least_cost;
        splits += facts[id].split == SPLIT_INTERLEAVED;
    }
    metrics_set(metrics, METRIC_EXCESS_SECTORS, sectors);
    metrics_set(metrics, METRIC_BANK_CONFLICTS, conflicts);
    metrics_set(metrics, METRIC_INTERLEAVED_BRANCHES, splits);
}

static void analyze_accesses(Arena *arena, const UnitAnalyses *analyses, FunctionAnalysis *analysis,
                             Metrics *metrics) {
    const FormatAnalyses *format = analyses->unit->reader->analyses;
    const SsaFunction *code = &analysis->code;
    Divergence divergence = analysis->divergence;
    if (!divergence.values || !(analyses->wanted & ANALYSIS_PRECISE))
        divergence_compute(arena, &code->flow, &code->uses, format->divergence, true, &divergence);
    const Kernel kernel = {.code = code,
                           .gpu = format->gpu,
                           .threads = format->divergence,
                           .operations = format->lattice,
                           .divergence = &divergence,
                           .lattice = analysis->lattice};
    analysis->gpu = accesses_compute(arena, &kernel);
    measure_accesses(analysis->gpu, code->uses.statement_count, metrics);
}

static void analyze_values(Arena *arena, const UnitAnalyses *analyses, uint32_t item,
                           FunctionAnalysis *analysis, Metrics *metrics) {
    const FormatAnalyses *format = analyses->unit->reader->analyses;
    const SsaFunction *code = &analysis->code;
    if (analyses->wanted & ANALYSIS_DIVERGENCE && has_threads(format, code)) {
        const bool precise = analyses->wanted & ANALYSIS_PRECISE;
        divergence_compute(arena, &code->flow, &code->uses, format->divergence, precise,
                           &analysis->divergence);
        metrics_set(metrics, METRIC_DIVERGENT_BRANCHES, analysis->divergence.branch_count);
    }
    if (analyses->wanted & ANALYSIS_LIVENESS) {
        const uint32_t peak = liveness_peak(arena, &code->flow.graph, &code->uses);
        metrics_set(metrics, METRIC_PEAK_LIVE_VALUES, peak);
    }
    if (analyses->lattice) {
        analysis->lattice = lattice_function(analyses->lattice, item);
        analysis->losses = lattice_losses(arena, format->lattice, code, analysis->lattice);
    }
    if (analyses->wanted & ANALYSIS_ACCESSES && format->gpu && has_threads(format, code))
        analyze_accesses(arena, analyses, analysis, metrics);
}

bool function_analysis_compute(Arena *arena, const UnitAnalyses *analyses, uint32_t item,
                               const Listing *listing, FunctionAnalysis *analysis, Metrics *metrics,
                               Error *error) {
    *analysis = (FunctionAnalysis){0};
    if (!unit_cfg(arena, analyses->unit, item, listing, &analysis->cfg, error))
        return false;
    if (analyses->functions) {
        analysis->code = analyses->functions[item];
    } else {
        Ssa ssa = {0};
        if (analyses->wanted & NEEDS_VALUES && !open_ssa(arena, analyses, item, &ssa, error))
            return false;
        ssa_function_compute(arena, analysis->cfg, ssa, &analysis->code);
    }
    analyze_control(arena, analyses->wanted, analysis, metrics);
    if (analysis->code.uses.ssa.ops)
        analyze_values(arena, analyses, item, analysis, metrics);
    return true;
}

static bool is_reached(const FunctionAnalysis *analysis, BlockId block) {
    if (analysis->lattice)
        return lattice_reaches(analysis->lattice, block);
    return graph_reaches(&analysis->code.flow.graph, block);
}

static void annotate_control(Arena *arena, const FunctionAnalysis *analysis,
                             Annotations *annotations) {
    const Flow *flow = &analysis->code.flow;
    const BlockId *ipdom = analysis->post_dominators.parent;
    const BlockId *control = NULL;
    if (annotations->has_divergence && ipdom)
        control = divergence_control(arena, &flow->graph, &analysis->post_dominators,
                                     &analysis->divergence);
    for (BlockId block = 0; block < annotations->block_count; block++)
        annotations->blocks[block] = (BlockFacts){
            .idom = flow->dominators.parent[block],
            .ipdom = ipdom ? ipdom[block] : NO_BLOCK,
            .cycle = flow->cycles.innermost[block],
            .dead = !is_reached(analysis, block),
            .divergent_branch = annotations->has_divergence && analysis->divergence.branches[block],
            .divergent_control = control ? control[block] : NO_BLOCK};
    for (CycleId id = 0; id < annotations->cycle_count; id++) {
        const Cycle *cycle = &flow->cycles.cycles[id];
        annotations->cycles[id] = (CycleFacts){.header = cycle->header,
                                               .parent = cycle->parent,
                                               .depth = cycle->depth,
                                               .irreducible = cycle->entries.count > 1};
    }
}

static void annotate_fact(Arena *arena, const LatticeAdapter *adapter, const Uses *uses,
                          const Fact *fact, Buffer *scratch, StatementFacts *facts) {
    scratch->length = 0;
    facts->kind = lattice_describe(adapter, uses->ssa.function, fact, scratch);
    if (scratch->length)
        facts->text = arena_copy_text(arena, buffer_text(scratch));
}

static void annotate_lattice(Arena *arena, const LatticeAdapter *adapter,
                             const FunctionAnalysis *analysis, Annotations *annotations) {
    const Uses *uses = &analysis->code.uses;
    SCOPED(buffer_release) Buffer scratch = {0};
    for (StatementId id = 0; id < uses->statement_count; id++) {
        const ValueSpan results = uses_statement(uses, id).results;
        annotations->statements[id].lost_at = analysis->losses[id];
        if (results.count)
            annotate_fact(arena, adapter, uses, lattice_fact(analysis->lattice, results.ids[0]),
                          &scratch, &annotations->statements[id]);
    }
    const Fact *returned = lattice_returned(analysis->lattice);
    if (returned->sort != FACT_OTHER)
        annotate_fact(arena, adapter, uses, returned, &scratch, &annotations->returned);
}

static const StatementFacts no_facts = {.lost_at = NO_STATEMENT, .divergence_cause = NO_STATEMENT};

void function_analysis_annotate(Arena *arena, const UnitAnalyses *analyses,
                                const FunctionAnalysis *analysis, uint32_t statement_count,
                                Annotations *annotations) {
    const Flow *flow = &analysis->code.flow;
    *annotations = (Annotations){.statements = ARENA_ARRAY(arena, StatementFacts, statement_count),
                                 .blocks = ARENA_ARRAY(arena, BlockFacts, flow->graph.block_count),
                                 .cycles = ARENA_ARRAY(arena, CycleFacts, flow->cycles.count),
                                 .statement_count = statement_count,
                                 .block_count = flow->graph.block_count,
                                 .cycle_count = flow->cycles.count,
                                 .has_divergence = analysis->divergence.values != NULL,
                                 .returned = no_facts};
    annotate_control(arena, analysis, annotations);
    for (StatementId id = 0; id < statement_count; id++) {
        StatementFacts *facts = &annotations->statements[id];
        *facts = no_facts;
        if (annotations->has_divergence) {
            facts->divergence = analysis->divergence.statements[id].reason;
            facts->divergence_cause = analysis->divergence.statements[id].cause;
        }
        if (analysis->gpu && analysis->gpu[id].operation != GPU_OTHER)
            facts->gpu = &analysis->gpu[id];
    }
    /* What is known of values comes from our lattice, or else from the compiler's inference. */
    const FormatAnalyses *format = analyses->unit->reader->analyses;
    if (analysis->lattice)
        annotate_lattice(arena, format->lattice, analysis, annotations);
    else if (analysis->code.uses.ssa.ops && format->classify)
        format->classify(arena, &analysis->code.uses, annotations);
}

bool unit_analyses_annotate(Arena *arena, UnitAnalyses *analyses, uint32_t item,
                            const Listing *listing, Annotations *annotations, Metrics *metrics,
                            Error *error) {
    *annotations = (Annotations){.returned = no_facts};
    if (analyses->unit->items[item].kind != ITEM_FUNCTION)
        return true;
    FunctionAnalysis analysis;
    if (!function_analysis_compute(arena, analyses, item, listing, &analysis, metrics, error))
        return false;
    const Uses *uses = &analysis.code.uses;
    const FormatAnalyses *format = analyses->unit->reader->analyses;
    if (uses->ssa.ops && format->listed) {
        function_analysis_annotate(arena, analyses, &analysis, uses->statement_count, annotations);
        annotations_carry_to_listing(arena, format, uses, listing->statement_count, annotations);
        return true;
    }
    if (uses->ssa.ops && uses->statement_count != listing->statement_count)
        return error_at(error, unit_line(analyses->unit, listing->raw_line),
                        "cannot match the statements of this function with their values");
    function_analysis_annotate(arena, analyses, &analysis, listing->statement_count, annotations);
    return true;
}
