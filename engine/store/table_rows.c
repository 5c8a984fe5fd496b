/* table_rows.c: the rows of each table-valued function. A new one is a row in the table below. */
#include "engine/listing/print.h"
#include "engine/model/trace.h"
#include "engine/store/acceptances.h"
#include "engine/store/history.h"
#include "engine/store/pairs.h"
#include "engine/store/table_functions.h"

static void add_cells(TableRows *rows, const Parameter *cells) {
    for (; cells->type; cells++)
        VECTOR_PUSH(rows->arena, &rows->cells, *cells);
}

#define ADD(rows, ...) add_cells(rows, SQL_PARAMETERS(__VA_ARGS__))

static Parameter count(uint64_t number) { return sql_integer((int64_t)number); }
static Parameter handle(uint32_t number) {
    return number == UINT32_MAX ? sql_null() : count(number);
}

/* Moves the text into the rows' arena. NULL if it is empty. */
static Parameter finish(TableRows *rows, Buffer *buffer) {
    return sql_optional(buffer_finish(buffer, rows->arena));
}

static Parameter spell(TableRows *rows, ValueKind kind, uint64_t bits, const Text *texts) {
    if (kind == VALUE_NONE)
        return sql_null();
    if (kind == VALUE_INTEGER)
        return count(bits);
    SCOPED(buffer_release) Buffer spelling = {0};
    run_value_spell(kind, bits, texts, &spelling);
    return finish(rows, &spelling);
}

/* ---- Commits and files ---- */

static bool fill_chain(TableRows *rows) {
    CommitList chain;
    if (!store_load_chain(rows->store, rows->arena, rows->commit->id, UINT32_MAX, &chain,
                          rows->error))
        return false;
    for (uint32_t i = 0; i < chain.count; i++) {
        const StoredCommit *commit = &chain.items[i];
        const TimeText time = store_time_text(commit->time);
        ADD(rows, count(i + 1), sql_text(commit->name),
            sql_optional(arena_copy_text(rows->arena, text_of(time.text))));
    }
    return true;
}

/* A stored finding has `accepted` if the commit's settings accept it. */
static bool is_accepted(const Interner *accepted_ids, const Finding *finding) {
    return finding->accepted.length || interner_find(accepted_ids, finding->id) != TABLE_NONE ||
           interner_find(accepted_ids, finding->folded_under) != TABLE_NONE;
}

static bool fill_open_findings(TableRows *rows) {
    StoredCommit base;
    if (!store_find_commit(rows->store, rows->arena, rows->commit->base, &base, rows->error))
        return false;
    const CommitPair pair = {rows->commit->id, base.id};
    FindingList findings;
    if (!store_load_findings(rows->store, rows->arena, pair, &findings, rows->error))
        return false;
    AcceptanceList acceptances;
    if (!store_load_acceptances(rows->store, rows->arena, &acceptances, rows->error))
        return false;
    Interner accepted_ids = {0};
    for (uint32_t i = 0; i < acceptances.count; i++)
        interner_add(rows->arena, &accepted_ids, acceptances.items[i].finding);
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        if (finding->severity == SEVERITY_NOTE || is_accepted(&accepted_ids, finding))
            continue;
        SCOPED(buffer_release) Buffer message = {0};
        finding_spell(finding, &message);
        ADD(rows, sql_text(finding->id),
            sql_text(finding->since.length ? finding->since : rows->commit->name),
            sql_text(finding->rule), sql_string(severity_names[finding->severity]),
            sql_optional(finding->function.module), sql_optional(finding->function.stage),
            sql_optional(finding->function.symbol), sql_optional(finding->case_name),
            finish(rows, &message), sql_optional(finding->cause),
            sql_optional(finding->source_file), sql_reference(finding->source_line),
            sql_optional(finding->folded_under), sql_optional(finding->before),
            sql_optional(finding->after));
    }
    return true;
}

static bool fill_file_lines(TableRows *rows) {
    Text rest;
    Text line;
    if (!store_load_blob(rows->store, rows->arena, rows->archived->blob, &rest, rows->error))
        return false;
    for (uint64_t number = 1; text_split(&rest, '\n', &line); number++)
        ADD(rows, count(number), sql_text(line));
    return true;
}

static bool fill_remarks(TableRows *rows) {
    RemarkList remarks;
    if (!store_load_remarks(rows->store, rows->arena, rows->file, &remarks, rows->error))
        return false;
    for (uint32_t i = 0; i < remarks.count; i++) {
        const Remark *remark = &remarks.items[i];
        ADD(rows, sql_text(remark->function), sql_string(remark_kind_names[remark->kind]),
            sql_text(remark->pass), sql_text(remark->name), sql_optional(remark->file),
            sql_reference(remark->line), sql_reference(remark->column), sql_text(remark->message),
            sql_optional(remark->callee), count(remark->count));
    }
    return true;
}

/* ---- Functions ---- */

typedef struct {
    Listing listing;
    Annotations annotations;
    Printer printer;
} Code;

static bool load_code(TableRows *rows, Code *code) {
    Store *store = rows->store;
    if (!store_load_listing(store, rows->arena, rows->stored, &code->listing, rows->error))
        return false;
    if (!store_load_annotations(store, rows->arena, rows->stored, &code->annotations, rows->error))
        return false;
    printer_start(rows->arena, &code->listing, &cleanup_defaults, SPELLING_ORIGINAL,
                  &code->printer);
    return true;
}

static Text line_text(TableRows *rows, const Code *code, uint32_t line) {
    SCOPED(buffer_release) Buffer text = {0};
    printer_add_line(&code->printer, line, &text);
    return buffer_finish(&text, rows->arena);
}

/* NULL for a target without threads, where nothing is either uniform or divergent. */
static Parameter divergence(const Code *code, bool divergent) {
    return code->annotations.has_divergence ? count(divergent) : sql_null();
}

static void add_access(TableRows *rows, const GpuFacts *gpu) {
    const GpuFacts facts = gpu && gpu_facts_are_of_access(gpu) ? *gpu : (GpuFacts){0};
    const bool is_access = facts.operation != GPU_OTHER;
    ADD(rows, is_access ? sql_string(memory_space_names[facts.space]) : sql_null(),
        is_access ? sql_string(address_spread_names[facts.spread]) : sql_null(),
        facts.spread == SPREAD_STRIDE ? sql_integer(facts.stride) : sql_null(),
        facts.cost && facts.space == SPACE_GLOBAL ? count(facts.cost) : sql_null(),
        facts.cost && facts.space == SPACE_SHARED ? count(facts.cost) : sql_null());
}

static bool fill_code(TableRows *rows) {
    Code code;
    if (!load_code(rows, &code))
        return false;
    for (uint32_t i = 0, number = 1; i < code.listing.line_count; i++)
        if (printer_shows_line(&code.printer, i))
            ADD(rows, count(number++), handle(code.listing.lines[i].block),
                handle(code.listing.lines[i].statement), sql_text(line_text(rows, &code, i)));
    return true;
}

static void add_position(TableRows *rows, const Listing *listing, uint32_t index) {
    Place place = {0};
    Scope scope = {0};
    if (index != NO_PLACE) {
        place = listing->places[index];
        scope = listing->scopes[place.scope];
    }
    ADD(rows, sql_optional(scope.file), sql_reference(place.line), sql_reference(place.column),
        sql_optional(scope.name));
}

static bool fill_statements(TableRows *rows) {
    Code code;
    if (!load_code(rows, &code))
        return false;
    for (StatementId i = 0; i < code.listing.statement_count; i++) {
        const Statement *statement = &code.listing.statements[i];
        StatementFacts facts = {0};
        if (i < code.annotations.statement_count)
            facts = code.annotations.statements[i];
        ADD(rows, count(i), count(statement->block),
            sql_text(text_trim(line_text(rows, &code, statement->line))),
            sql_reference(statement->raw_line));
        add_position(rows, &code.listing, statement->place);
        ADD(rows,
            facts.kind == LATTICE_NONE ? sql_null() : sql_string(lattice_kind_names[facts.kind]),
            sql_optional(facts.text), divergence(&code, facts.divergence != DIVERGENCE_NONE));
        add_access(rows, facts.gpu);
    }
    return true;
}

static bool fill_blocks(TableRows *rows) {
    Code code;
    if (!load_code(rows, &code))
        return false;
    for (BlockId i = 0; i < code.listing.block_count; i++) {
        BlockFacts facts = {.idom = NO_BLOCK, .ipdom = NO_BLOCK, .cycle = NO_CYCLE};
        if (i < code.annotations.block_count)
            facts = code.annotations.blocks[i];
        CycleFacts cycle = {.header = NO_BLOCK};
        if (facts.cycle != NO_CYCLE)
            cycle = code.annotations.cycles[facts.cycle];
        ADD(rows, count(i), sql_text(code.listing.blocks[i].name), handle(facts.idom),
            handle(facts.ipdom), handle(cycle.header), count(cycle.depth), count(facts.dead),
            divergence(&code, facts.divergent_branch));
    }
    return true;
}

static bool fill_edges(TableRows *rows) {
    Listing listing;
    if (!store_load_listing(rows->store, rows->arena, rows->stored, &listing, rows->error))
        return false;
    for (uint32_t block = 0, edge = 0; block < listing.block_count; block++) {
        const BlockSpan successors = listing_successors(&listing, block);
        for (uint32_t i = 0; i < successors.count; i++)
            ADD(rows, count(edge++), count(block), count(successors.ids[i]));
    }
    return true;
}

static bool fill_calls(TableRows *rows) {
    for (uint32_t i = 0; i < rows->item->callee_count; i++)
        ADD(rows, sql_text(rows->item->callees[i]));
    return true;
}

/* ---- Runs ---- */

static bool fill_results(TableRows *rows) {
    const RunSummary *run = &rows->run->summary;
    ADD(rows, sql_optional(run->entry.symbol), sql_string(outcome_names[run->outcome]),
        sql_optional(run->returned), sql_text(run->output), sql_optional(run->message),
        sql_optional(run->missed_expectation), sql_optional(run->stale),
        sql_text(arena_format(rows->arena, "%s", digest_hex(run->result).digits)));
    return true;
}

#define FUNCTION_COLUMNS "function_module, function, "

static void add_function(TableRows *rows, const FunctionName *function) {
    ADD(rows, sql_text(function->module), sql_text(function->symbol));
}

static bool for_each_profiled(TableRows *rows, void (*add)(TableRows *, const RunProfile *,
                                                           const FunctionProfile *)) {
    Text packed;
    if (!store_load_blob(rows->store, rows->arena, rows->run->profile, &packed, rows->error))
        return false;
    if (packed.length == 0)
        return true;
    RunProfile profile;
    if (!run_profile_unpack(rows->arena, packed, &profile, rows->error))
        return false;
    for (uint32_t i = 0; i < profile.function_count; i++)
        add(rows, &profile, &profile.functions[i]);
    return true;
}

static void add_costs(TableRows *rows, const RunProfile *profile, const FunctionProfile *function) {
    (void)profile;
    add_function(rows, &function->function);
    ADD(rows, count(function->calls), count(function->steps), count(function->allocations),
        count(function->bytes_allocated), count(function->library_bytes));
    for (size_t i = 0; i < ESTIMATE_FIGURE_COUNT; i++)
        ADD(rows, function->block_cycles ? count(function->estimate.figures[i]) : sql_null());
}

static void add_block_counts(TableRows *rows, const RunProfile *profile,
                             const FunctionProfile *function) {
    (void)profile;
    for (BlockId i = 0; i < function->block_count; i++) {
        add_function(rows, &function->function);
        ADD(rows, count(i), count(function->block_counts[i]),
            function->block_cycles ? count(function->block_cycles[i]) : sql_null());
    }
}

static void add_edge_counts(TableRows *rows, const RunProfile *profile,
                            const FunctionProfile *function) {
    (void)profile;
    for (uint32_t i = 0; i < function->edge_count; i++) {
        add_function(rows, &function->function);
        ADD(rows, count(i), count(function->edge_counts[i]));
    }
}

static void add_statement_costs(TableRows *rows, const RunProfile *profile,
                                const FunctionProfile *function) {
    (void)profile;
    for (uint32_t i = 0; i < function->costs.count; i++) {
        const StatementCost *cost = &function->costs.items[i];
        add_function(rows, &function->function);
        ADD(rows, count(cost->statement), sql_string(cost_part_names[cost->part]),
            count(cost->cycles), count(cost->events),
            cost->part == COST_MEMORY ? count(cost->deep_misses) : sql_null(),
            sql_optional(cost->callee), count(cost->is_unknown));
    }
}

static void add_observations(TableRows *rows, const RunProfile *profile,
                             const FunctionProfile *function) {
    const Text *texts = profile->texts;
    for (StatementId i = 0; i < function->statement_count; i++) {
        const Observation *seen = &function->observations[i];
        if (seen->kind == VALUE_NONE)
            continue;
        add_function(rows, &function->function);
        ADD(rows, count(i), spell(rows, seen->kind, seen->first, texts),
            spell(rows, seen->kind, seen->last, texts), spell(rows, seen->kind, seen->least, texts),
            spell(rows, seen->kind, seen->greatest, texts), count(seen->constant),
            seen->types < profile->text_count ? sql_text(texts[seen->types]) : sql_null());
    }
}

static bool fill_profiles(TableRows *rows) { return for_each_profiled(rows, add_costs); }
static bool fill_block_counts(TableRows *rows) { return for_each_profiled(rows, add_block_counts); }
static bool fill_edge_counts(TableRows *rows) { return for_each_profiled(rows, add_edge_counts); }
static bool fill_statement_costs(TableRows *rows) {
    return for_each_profiled(rows, add_statement_costs);
}
static bool fill_observations(TableRows *rows) { return for_each_profiled(rows, add_observations); }

/* "2,7", outermost first. */
static Parameter coordinates(TableRows *rows, const Trace *trace, uint32_t iteration) {
    VECTOR(uint64_t) counts = {0};
    for (; iteration != TRACE_NONE; iteration = trace->iterations.items[iteration].parent)
        VECTOR_PUSH(rows->arena, &counts, trace->iterations.items[iteration].count);
    SCOPED(buffer_release) Buffer text = {0};
    for (uint32_t i = counts.count; i-- > 0;) {
        buffer_add_unsigned(&text, counts.items[i]);
        if (i > 0)
            buffer_add_byte(&text, ',');
    }
    return finish(rows, &text);
}

static bool fill_trace(TableRows *rows) {
    Text packed;
    if (!store_load_blob(rows->store, rows->arena, rows->run->trace, &packed, rows->error))
        return false;
    if (packed.length == 0)
        return true;
    Trace trace;
    if (!trace_unpack(rows->arena, packed, &trace, rows->error))
        return false;
    for (uint32_t i = 0; i < trace.events.count; i++) {
        const TraceEvent *event = &trace.events.items[i];
        const TraceValue *value = &event->value;
        add_function(rows, &trace.functions.items[trace.frames.items[event->frame].function]);
        ADD(rows, count(i), count(event->step), count(event->frame), count(event->statement),
            coordinates(rows, &trace, event->iteration),
            spell(rows, value->kind, value->bits, trace.texts.items),
            value->type == TRACE_NONE ? sql_null() : sql_text(trace.texts.items[value->type]),
            handle(value->origin));
    }
    return true;
}

const TableFunction table_functions[] = {
    {"chain", SCOPE_COMMIT, "position, id, time", fill_chain},
    {"open_findings", SCOPE_COMMIT,
     "id, since, rule, severity, module, stage, function, case_name, message, cause, "
     "source_file, source_line, folded_under, before, after",
     fill_open_findings},
    {"file_lines", SCOPE_ARCHIVED, "line, text", fill_file_lines},
    {"remarks", SCOPE_FILE,
     "function, kind, pass, name, source_file, source_line, source_column, message, callee, count",
     fill_remarks},
    {"code", SCOPE_ITEM, "line, block, statement, text", fill_code},
    {"statements", SCOPE_ITEM,
     "statement, block, text, raw_line, source_file, source_line, source_column, source_function, "
     "lattice, fact, divergent, space, spread, stride, sectors, bank_conflict",
     fill_statements},
    {"blocks", SCOPE_ITEM,
     "block, name, idom, ipdom, cycle_header, cycle_depth, dead, divergent_branch", fill_blocks},
    {"edges", SCOPE_ITEM, "edge, block, successor", fill_edges},
    {"calls", SCOPE_ITEM, "callee", fill_calls},
    {"results", SCOPE_RUN,
     "function, outcome, return, stdout, message, missed_expectation, stale, digest", fill_results},
    {"profiles", SCOPE_RUN,
     FUNCTION_COLUMNS "calls, steps, allocations, bytes_allocated, library_bytes" ESTIMATE_COLUMNS,
     fill_profiles},
    {"block_counts", SCOPE_RUN, FUNCTION_COLUMNS "block, count, cycles", fill_block_counts},
    {"edge_counts", SCOPE_RUN, FUNCTION_COLUMNS "edge, count", fill_edge_counts},
    {"statement_costs", SCOPE_RUN,
     FUNCTION_COLUMNS "statement, part, cycles, events, deep_misses, callee, unknown",
     fill_statement_costs},
    {"observations", SCOPE_RUN,
     FUNCTION_COLUMNS "statement, first, last, least, greatest, constant, types",
     fill_observations},
    {"trace", SCOPE_RUN,
     FUNCTION_COLUMNS "event, step, frame, statement, coordinates, value, type, origin",
     fill_trace},
    {0},
};
