/* analysis_output.c: the results of the analyses as JSON, and as a line of text. */
#include "cmd/analysis_output.h"

#include "engine/ssa/lattice/explain.h"

static LatticeKind describe_fact(const AnalyzedFunction *function, const Fact *fact, Buffer *out) {
    const LatticeAdapter *adapter = function->unit_analyses->unit->reader->analyses->lattice;
    return lattice_describe(adapter, function->analysis.code.uses.ssa.function, fact, out);
}

/* ---- JSON */

typedef struct {
    const AnalyzedFunction *function;
    const FunctionAnalysis *analysis;
    const Uses *uses;
    JsonWriter *json;
    Buffer *scratch; /* empty between uses */
} Writer;

static void put_block(const Writer *writer, const char *key, BlockId block) {
    const Cfg *cfg = &writer->analysis->cfg;
    if (block == NO_BLOCK)
        json_put_null(writer->json, key);
    else
        json_put_text(writer->json, key, cfg->ops->block_name(cfg->function, block));
}

static void put_block_list(const Writer *writer, const char *key, BlockSpan blocks) {
    json_open_array(writer->json, key);
    for (uint32_t i = 0; i < blocks.count; i++)
        put_block(writer, NULL, blocks.ids[i]);
    json_close_array(writer->json);
}

static void put_blocks(const Writer *writer, uint32_t wanted) {
    const FunctionAnalysis *analysis = writer->analysis;
    const Flow *flow = &analysis->code.flow;
    json_open_array(writer->json, "blocks");
    for (BlockId block = 0; block < flow->graph.block_count; block++) {
        json_open_object(writer->json, NULL);
        put_block(writer, "name", block);
        put_block_list(writer, "successors", graph_successors(&flow->graph, block));
        if (wanted & ANALYSIS_DOMINATORS)
            put_block(writer, "idom", flow->dominators.parent[block]);
        if (wanted & ANALYSIS_POST_DOMINATORS)
            put_block(writer, "ipdom", analysis->post_dominators.parent[block]);
        if (wanted & ANALYSIS_DIVERGENCE)
            json_put_boolean(writer->json, "divergent_branch",
                             analysis->divergence.branches && analysis->divergence.branches[block]);
        if (analysis->lattice)
            json_put_boolean(writer->json, "dead", !lattice_reaches(analysis->lattice, block));
        json_close_object(writer->json);
    }
    json_close_array(writer->json);
}

static void put_nest(const Writer *writer, const char *key, const Nest *nest, bool with_entries) {
    json_open_array(writer->json, key);
    for (CycleId id = 0; id < nest->count; id++) {
        const Cycle *cycle = &nest->cycles[id];
        json_open_object(writer->json, NULL);
        put_block(writer, "header", cycle->header);
        if (with_entries)
            put_block_list(writer, "entries", cycle->entries);
        json_put_unsigned(writer->json, "depth", cycle->depth);
        put_block_list(writer, "blocks", cycle->blocks);
        json_close_object(writer->json);
    }
    json_close_array(writer->json);
}

static void put_value_name(const Writer *writer, const char *key, ValueId value) {
    const Ssa *ssa = &writer->uses->ssa;
    json_put_text(writer->json, key, ssa->ops->value_name(ssa->function, value));
}

/* By its first result, if it has one. */
static void put_statement(const Writer *writer, const char *key, StatementId statement) {
    if (statement == NO_STATEMENT)
        return;
    const ValueSpan results = uses_statement(writer->uses, statement).results;
    if (results.count)
        put_value_name(writer, key, results.ids[0]);
}

static void put_scratch(const Writer *writer, const char *key) {
    json_put_text(writer->json, key, buffer_text(writer->scratch));
    writer->scratch->length = 0;
}

static void put_fact(const Writer *writer, ValueId value, const Fact *fact) {
    const Ssa *ssa = &writer->uses->ssa;
    const LatticeKind kind = describe_fact(writer->function, fact, writer->scratch);
    json_put_string(writer->json, "kind", lattice_kind_names[kind]);
    if (kind == LATTICE_TYPE)
        ssa->ops->spell_type(ssa->function, value, writer->scratch);
    put_scratch(writer, "text");
}

static void put_operand_facts(const Writer *writer, StatementId statement) {
    const FunctionLattice *lattice = writer->analysis->lattice;
    const ValueSpan operands = uses_statement(writer->uses, statement).operands;
    if (!lattice_operand(lattice, statement, 0))
        return;
    json_open_array(writer->json, "operands");
    for (uint32_t i = 0; i < operands.count; i++) {
        if (!uses_is_local(writer->uses, operands.ids[i]))
            continue;
        json_open_object(writer->json, NULL);
        put_value_name(writer, "name", operands.ids[i]);
        put_fact(writer, operands.ids[i], lattice_operand(lattice, statement, i));
        json_close_object(writer->json);
    }
    json_close_array(writer->json);
}

/* What irlens has inferred about the value. */
static void put_inferred(const Writer *writer, ValueId value) {
    const FunctionAnalysis *analysis = writer->analysis;
    put_fact(writer, value, lattice_fact(analysis->lattice, value));
    const StatementId definition = writer->uses->definition[value];
    if (definition == NO_STATEMENT)
        return;
    put_statement(writer, "lost_at", analysis->losses[definition]);
    put_operand_facts(writer, definition);
}

static void put_bare_kind(const Writer *writer, LatticeKind kind) {
    json_put_string(writer->json, "kind", lattice_kind_names[kind]);
    json_put_string(writer->json, "text", "");
}

/* What the language's own compiler has inferred about the value. */
static void put_classified(const Writer *writer, ValueId value) {
    const StatementFacts *classes = writer->function->annotations.statements;
    const StatementId definition = writer->uses->definition[value];
    if (definition == NO_STATEMENT || classes[definition].kind == LATTICE_NONE) {
        put_bare_kind(writer, LATTICE_UNKNOWN);
        return;
    }
    json_put_string(writer->json, "kind", lattice_kind_names[classes[definition].kind]);
    json_put_text(writer->json, "text", classes[definition].text);
    put_statement(writer, "lost_at", classes[definition].lost_at);
}

static void put_lattice(const Writer *writer, ValueId value) {
    json_open_object(writer->json, "lattice");
    if (writer->analysis->lattice)
        put_inferred(writer, value);
    else if (writer->function->annotations.statements)
        put_classified(writer, value);
    else
        put_bare_kind(writer, LATTICE_TYPE);
    json_close_object(writer->json);
}

static void put_divergence(const Writer *writer, ValueId value) {
    static const char *const reasons[] = {[DIVERGENCE_SOURCE] = "source",
                                          [DIVERGENCE_OPERAND] = "operand",
                                          [DIVERGENCE_JOIN] = "join",
                                          [DIVERGENCE_TEMPORAL] = "temporal",
                                          [DIVERGENCE_IRREDUCIBLE] = "irreducible"};
    const Divergence *divergence = &writer->analysis->divergence;
    const bool divergent = divergence->values && divergence->values[value];
    json_put_boolean(writer->json, "divergent", divergent);
    if (!divergent)
        return;
    const StatementId definition = writer->uses->definition[value];
    DivergenceCause why = {.reason = DIVERGENCE_SOURCE, .cause = NO_STATEMENT}; /* of an argument */
    if (definition != NO_STATEMENT)
        why = divergence->statements[definition];
    json_open_object(writer->json, "divergence");
    json_put_string(writer->json, "reason", reasons[why.reason]);
    if (why.reason == DIVERGENCE_OPERAND)
        put_value_name(writer, "value", why.operand);
    else if (why.reason != DIVERGENCE_SOURCE)
        put_block(writer, "branch", writer->uses->block[why.cause]);
    json_close_object(writer->json);
}

static void put_values(const Writer *writer, uint32_t wanted) {
    const Uses *uses = writer->uses;
    json_open_array(writer->json, "values");
    for (ValueId value = 0; value < uses->value_count; value++) {
        if (!uses_is_local(uses, value))
            continue;
        json_open_object(writer->json, NULL);
        put_value_name(writer, "name", value);
        uses->ssa.ops->spell_type(uses->ssa.function, value, writer->scratch);
        put_scratch(writer, "type");
        json_put_unsigned(writer->json, "uses", lists_get(&uses->users, value).count);
        if (wanted & ANALYSIS_DIVERGENCE)
            put_divergence(writer, value);
        if (wanted & ANALYSIS_LATTICE)
            put_lattice(writer, value);
        json_close_object(writer->json);
    }
    json_close_array(writer->json);
}

static void put_access(const Writer *writer, StatementId id, const GpuFacts *facts) {
    static const char *const operations[] = {
        [GPU_LOAD] = "load", [GPU_STORE] = "store", [GPU_ATOMIC] = "atomic"};
    JsonWriter *json = writer->json;
    const FormatAnalyses *format = writer->function->unit_analyses->unit->reader->analyses;
    json_open_object(json, NULL);
    json_put_unsigned(json, "statement",
                      format->listed ? format->listed(writer->uses->ssa.function, id) : id);
    json_put_string(json, "operation", operations[facts->operation]);
    json_put_string(json, "space", memory_space_names[facts->space]);
    json_put_unsigned(json, "width", facts->width);
    json_put_string(json, "spread", address_spread_names[facts->spread]);
    if (facts->spread == SPREAD_STRIDE)
        json_put_signed(json, "stride", facts->stride);
    if (facts->cost)
        json_put_unsigned(json, facts->space == SPACE_GLOBAL ? "sectors" : "bank_conflict",
                          facts->cost);
    json_close_object(json);
}

static void put_accesses(const Writer *writer) {
    json_open_array(writer->json, "accesses");
    for (StatementId id = 0; id < writer->uses->statement_count; id++)
        if (gpu_facts_are_of_access(&writer->analysis->gpu[id]))
            put_access(writer, id, &writer->analysis->gpu[id]);
    json_close_array(writer->json);
}

static void put_functions(const Writer *writer, const char *key, const Lists *lists) {
    const Unit *unit = writer->function->unit_analyses->unit;
    const BlockSpan items = lists_get(lists, writer->function->item);
    json_open_array(writer->json, key);
    for (uint32_t i = 0; i < items.count; i++) {
        const UnitItem *item = &unit->items[items.ids[i]];
        if (!item->alias)
            json_put_text(writer->json, NULL, item->symbol);
    }
    json_close_array(writer->json);
}

static void put_metrics(const Writer *writer) {
    json_open_object(writer->json, "metrics");
    NamedMetric metric;
    uint32_t position = 0;
    while (metrics_next(&writer->function->metrics, &position, &metric)) {
        buffer_add_text(writer->scratch, metric.name); /* a key needs a zero byte after it */
        json_put_signed(writer->json, buffer_string(writer->scratch), metric.value);
        writer->scratch->length = 0;
    }
    json_close_object(writer->json);
}

void analysis_write_json(const AnalyzedFunction *function, JsonWriter *json) {
    const UnitAnalyses *analyses = function->unit_analyses;
    const uint32_t wanted = analyses->wanted;
    SCOPED(buffer_release) Buffer scratch = {0};
    const Writer writer = {.function = function,
                           .analysis = &function->analysis,
                           .uses = &function->analysis.code.uses,
                           .json = json,
                           .scratch = &scratch};
    json_open_object(json, NULL);
    json_put_text(json, "name", analyses->unit->items[function->item].symbol);
    put_blocks(&writer, wanted);
    if (wanted & ANALYSIS_LOOPS)
        put_nest(&writer, "loops", &function->analysis.loops, false);
    if (wanted & ANALYSIS_CYCLES)
        put_nest(&writer, "cycles", &function->analysis.code.flow.cycles, true);
    if (wanted & (ANALYSIS_DIVERGENCE | ANALYSIS_LATTICE))
        put_values(&writer, wanted);
    if ((wanted & ANALYSIS_CALLS) && analyses->functions) {
        put_functions(&writer, "callees", &analyses->calls.callees);
        put_functions(&writer, "callers", &analyses->calls.callers);
    }
    if (function->analysis.gpu)
        put_accesses(&writer);
    put_metrics(&writer);
    json_close_object(json);
}

/* ---- Text */

static void add_count(Buffer *out, uint64_t count, const char *one, const char *several) {
    buffer_add_string(out, ", ");
    buffer_add_unsigned(out, count);
    buffer_add_byte(out, ' ');
    buffer_add_string(out, count == 1 ? one : several);
}

static void add_nest(Buffer *out, const Nest *nest, const char *one, const char *several) {
    uint32_t depth = 0, irreducible = 0;
    for (CycleId id = 0; id < nest->count; id++) {
        depth = GREATER(depth, nest->cycles[id].depth);
        if (nest->cycles[id].entries.count > 1)
            irreducible++;
    }
    add_count(out, nest->count, one, several);
    if (depth > 1)
        buffer_format(out, " nested %u deep", depth);
    if (irreducible)
        buffer_format(out, " (%u irreducible)", irreducible);
}

static void add_lattice(const AnalyzedFunction *function, Buffer *out) {
    const FunctionAnalysis *analysis = &function->analysis;
    const Uses *uses = &analysis->code.uses;
    uint32_t kinds[LATTICE_KIND_COUNT] = {0}, dead = 0;
    SCOPED(buffer_release) Buffer ignored = {0};
    for (ValueId value = 0; value < uses->value_count; value++) {
        if (!uses_is_local(uses, value))
            continue;
        kinds[describe_fact(function, lattice_fact(analysis->lattice, value), &ignored)]++;
        ignored.length = 0;
    }
    for (BlockId block = 0; block < analysis->code.flow.graph.block_count; block++)
        if (!lattice_reaches(analysis->lattice, block))
            dead++;
    add_count(out, kinds[LATTICE_CONSTANT], "constant", "constants");
    add_count(out, kinds[LATTICE_RANGE], "range", "ranges");
    if (dead)
        add_count(out, dead, "dead block", "dead blocks");
}

void analysis_write_line(const AnalyzedFunction *function, Buffer *out) {
    const FunctionAnalysis *analysis = &function->analysis;
    const Metrics *metrics = &function->metrics;
    const uint32_t wanted = function->unit_analyses->wanted;
    buffer_add_printable(out, function->unit_analyses->unit->items[function->item].symbol);
    buffer_add_string(out, ": ");
    buffer_add_count(out, analysis->code.flow.graph.block_count, "block");
    if (metrics_has(metrics, METRIC_INSTRUCTIONS))
        add_count(out, metrics->values[METRIC_INSTRUCTIONS], "instruction", "instructions");
    if (wanted & ANALYSIS_LOOPS)
        add_nest(out, &analysis->loops, "loop", "loops");
    /* Unless a cycle is irreducible, the cycles are just the loops again. */
    const bool repeats_loops = (wanted & ANALYSIS_LOOPS) && !analysis->code.flow.cycles.irreducible;
    if ((wanted & ANALYSIS_CYCLES) && !repeats_loops)
        add_nest(out, &analysis->code.flow.cycles, "cycle", "cycles");
    if (analysis->divergence.values)
        add_count(out, analysis->divergence.branch_count, "divergent branch", "divergent branches");
    if (metrics->values[METRIC_EXCESS_SECTORS])
        add_count(out, metrics->values[METRIC_EXCESS_SECTORS], "excess sector", "excess sectors");
    if (metrics->values[METRIC_BANK_CONFLICTS])
        add_count(out, metrics->values[METRIC_BANK_CONFLICTS], "bank conflict", "bank conflicts");
    if (analysis->lattice && wanted & ANALYSIS_LATTICE)
        add_lattice(function, out);
    if (metrics_has(metrics, METRIC_PEAK_LIVE_VALUES))
        add_count(out, metrics->values[METRIC_PEAK_LIVE_VALUES], "live value at the peak",
                  "live values at the peak");
    buffer_add_byte(out, '\n');
}
