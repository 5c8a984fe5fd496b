/* analyses.c: runs the analyses of engine/ssa on a file of any format. */
#include "engine/formats/analyses.h"

#include "engine/ssa/lattice/explain.h"
#include "engine/ssa/liveness.h"

enum {
    NEEDS_WHOLE_FILE = ANALYSIS_LATTICE | ANALYSIS_CALLS,
    NEEDS_VALUES = ANALYSIS_DIVERGENCE | ANALYSIS_LIVENESS | NEEDS_WHOLE_FILE,
};

static bool open_ssa(Arena *arena, const UnitAnalyses *facts, uint32_t item, Ssa *ssa,
                     Error *error) {
    const FormatAnalyses *analyses = facts->unit->reader->analyses;
    *ssa = (Ssa){0};
    return !analyses || analyses->ssa(arena, facts->unit, facts->shared, item, ssa, error);
}

static bool solve_whole_file(Arena *arena, UnitAnalyses *facts, Error *error) {
    Unit *unit = facts->unit;
    facts->functions = ARENA_ARRAY(arena, SsaFunction, unit->item_count);
    if (!facts->functions)
        return error_memory(error);
    for (uint32_t item = 0; item < unit->item_count; item++) {
        Cfg cfg;
        Ssa ssa;
        if (unit->items[item].kind != ITEM_FUNCTION)
            continue;
        if (!unit_cfg(arena, unit, item, NULL, &cfg, error) ||
            !open_ssa(arena, facts, item, &ssa, error))
            return false;
        if (!ssa_function_compute(arena, cfg, ssa, &facts->functions[item]))
            return error_memory(error);
    }
    if (!call_graph_compute(arena, facts->functions, unit->item_count, &facts->calls))
        return error_memory(error);
    const LatticeAdapter *adapter = unit->reader->analyses->lattice;
    if (!adapter || !(facts->wanted & ANALYSIS_LATTICE))
        return true;
    facts->lattice =
        lattice_solve(arena, adapter, facts->functions, unit->item_count, &facts->calls, true);
    return facts->lattice || error_memory(error);
}

UnitAnalyses *unit_facts_select(Arena *arena, Unit *unit, uint32_t wanted, Error *error) {
    UnitAnalyses *facts = ARENA_NEW(arena, UnitAnalyses);
    if (!facts) {
        error_memory(error);
        return NULL;
    }
    *facts = (UnitAnalyses){.unit = unit, .wanted = wanted};
    const FormatAnalyses *analyses = unit->reader->analyses;
    if (!analyses || !(wanted & NEEDS_VALUES))
        return facts;
    if (analyses->share && !analyses->share(arena, unit, &facts->shared, error))
        return NULL;
    return !(wanted & NEEDS_WHOLE_FILE) || solve_whole_file(arena, facts, error) ? facts : NULL;
}

UnitAnalyses *unit_analyses_prepare(Arena *arena, Unit *unit, Error *error) {
    return unit_facts_select(arena, unit, ANALYSIS_ALL | ANALYSIS_PRECISE, error);
}

static bool analyze_control(Arena *arena, uint32_t wanted, FunctionAnalysis *analysis,
                            Metrics *metrics) {
    const Flow *flow = &analysis->code.flow;
    if (wanted & ANALYSIS_POST_DOMINATORS &&
        !post_dominators_compute(arena, &flow->graph, &analysis->post_dominators))
        return false;
    if (wanted & ANALYSIS_LOOPS) {
        /* Where every cycle is reducible, the cycles are the loops. */
        analysis->loops = flow->cycles;
        if (flow->cycles.irreducible &&
            !loops_compute(arena, &flow->graph, &flow->dominators, &analysis->loops))
            return false;
        metrics_set(metrics, METRIC_LOOPS, analysis->loops.count);
    }
    return true;
}

static bool analyze_values(Arena *arena, const UnitAnalyses *facts, uint32_t item,
                           FunctionAnalysis *analysis, Metrics *metrics) {
    const FormatAnalyses *analyses = facts->unit->reader->analyses;
    const SsaFunction *code = &analysis->code;
    if (facts->wanted & ANALYSIS_DIVERGENCE && analyses->divergence &&
        analyses->divergence->has_threads(code->uses.ssa.function)) {
        if (!divergence_compute(arena, &code->flow, &code->uses, analyses->divergence,
                                facts->wanted & ANALYSIS_PRECISE, &analysis->divergence))
            return false;
        metrics_set(metrics, METRIC_DIVERGENT_BRANCHES, analysis->divergence.branch_count);
    }
    if (facts->wanted & ANALYSIS_LIVENESS) {
        uint32_t peak;
        if (!liveness_peak(arena, &code->flow.graph, &code->uses, &peak))
            return false;
        metrics_set(metrics, METRIC_PEAK_LIVE_VALUES, peak);
    }
    if (!facts->lattice)
        return true;
    analysis->lattice = lattice_function(facts->lattice, item);
    analysis->losses = lattice_losses(arena, analyses->lattice, code, analysis->lattice);
    return analysis->losses != NULL;
}

bool unit_facts_analyze(Arena *arena, const UnitAnalyses *facts, uint32_t item,
                        const Listing *listing, FunctionAnalysis *analysis, Metrics *metrics,
                        Error *error) {
    *analysis = (FunctionAnalysis){0};
    if (!unit_cfg(arena, facts->unit, item, listing, &analysis->cfg, error))
        return false;
    Ssa ssa = {0};
    if (facts->functions)
        analysis->code = facts->functions[item];
    else if (facts->wanted & NEEDS_VALUES && !open_ssa(arena, facts, item, &ssa, error))
        return false;
    else if (!ssa_function_compute(arena, analysis->cfg, ssa, &analysis->code))
        return error_memory(error);
    return (analyze_control(arena, facts->wanted, analysis, metrics) &&
            (!analysis->code.uses.ssa.ops ||
             analyze_values(arena, facts, item, analysis, metrics))) ||
           error_memory(error);
}

static bool annotate_control(Arena *arena, const FunctionAnalysis *analysis,
                             Annotations *annotations) {
    const Flow *flow = &analysis->code.flow;
    const BlockId *ipdom = analysis->post_dominators.parent, *control = NULL;
    if (annotations->has_divergence && ipdom) {
        control = divergence_control(arena, &flow->graph, &analysis->post_dominators,
                                     &analysis->divergence);
        if (!control)
            return false;
    }
    for (BlockId block = 0; block < annotations->block_count; block++)
        annotations->blocks[block] = (BlockFacts){
            .idom = flow->dominators.parent[block],
            .ipdom = ipdom ? ipdom[block] : NO_BLOCK,
            .cycle = flow->cycles.innermost[block],
            .dead = analysis->lattice ? !lattice_reaches(analysis->lattice, block)
                                      : !graph_reaches(&flow->graph, block),
            .divergent_branch = annotations->has_divergence && analysis->divergence.branches[block],
            .divergent_control = control ? control[block] : NO_BLOCK};
    for (CycleId id = 0; id < annotations->cycle_count; id++) {
        const Cycle *cycle = &flow->cycles.cycles[id];
        annotations->cycles[id] =
            (CycleFacts){cycle->header, cycle->parent, cycle->depth, cycle->entries.count > 1};
    }
    return true;
}

static void annotate_fact(Arena *arena, const LatticeAdapter *adapter, const Uses *uses,
                          const Fact *fact, Buffer *scratch, StatementFacts *facts) {
    scratch->length = 0;
    facts->kind = lattice_describe(adapter, uses->ssa.function, fact, scratch);
    if (scratch->length)
        facts->text = arena_copy_text(arena, buffer_text(scratch));
}

static bool annotate_lattice(Arena *arena, const LatticeAdapter *adapter,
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
    const bool failed = scratch.failed || arena->failed;
    buffer_release(&scratch);
    return !failed;
}

static const StatementFacts no_facts = {.lost_at = NO_STATEMENT, .divergence_cause = NO_STATEMENT};

bool function_analysis_annotate(Arena *arena, const UnitAnalyses *facts,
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
    if (arena->failed || !annotate_control(arena, analysis, annotations))
        return false;
    for (StatementId id = 0; id < statement_count; id++) {
        annotations->statements[id] = no_facts;
        if (annotations->has_divergence) {
            annotations->statements[id].divergence = analysis->divergence.statements[id].reason;
            annotations->statements[id].divergence_cause =
                analysis->divergence.statements[id].cause;
        }
    }
    const FormatAnalyses *analyses = facts->unit->reader->analyses;
    if (analysis->lattice)
        return annotate_lattice(arena, analyses->lattice, analysis, annotations);
    return !analysis->code.uses.ssa.ops || !analyses->classify ||
           analyses->classify(arena, &analysis->code.uses, annotations);
}

bool unit_analyses_annotate(Arena *arena, UnitAnalyses *facts, uint32_t item,
                            const Listing *listing, Annotations *annotations, Metrics *metrics,
                            Error *error) {
    *annotations = (Annotations){.returned = no_facts};
    if (facts->unit->items[item].kind != ITEM_FUNCTION)
        return true;
    FunctionAnalysis analysis;
    if (!unit_facts_analyze(arena, facts, item, listing, &analysis, metrics, error))
        return false;
    const Uses *uses = &analysis.code.uses;
    if (uses->ssa.ops && uses->statement_count != listing->statement_count)
        return error_at(error, (Location){facts->unit->source.path, listing->raw_line, 0},
                        "cannot match the statements of this function with their values");
    return function_analysis_annotate(arena, facts, &analysis, listing->statement_count,
                                      annotations) ||
           error_memory(error);
}
