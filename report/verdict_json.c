/* verdict_json.c: report.json, which docs/report.schema.json describes. */
#include "report/diff_json.h"
#include "report/paths.h"
#include "report/verdict_writers.h"

static void put_finding(JsonWriter *json, const Finding *finding) {
    SCOPED(buffer_release) Buffer text = {0};
    json_put_text(json, "id", finding->id);
    json_put_text(json, "rule", finding->rule);
    json_put_string(json, "severity", severity_names[finding->severity]);
    json_put_text(json, "module", finding->function.module);
    json_put_text(json, "stage", finding->function.stage);
    json_put_text(json, "function", finding->function.symbol);
    finding_spell(finding, &text);
    json_put_text(json, "message", buffer_text(&text));
    text.length = 0;
    page_of_finding(finding, &text);
    json_put_text(json, "page", buffer_text(&text));
    json_put_optional(json, "display", finding->display);
    json_put_optional(json, "case", finding->case_name);
    json_put_optional(json, "before", finding->before);
    json_put_optional(json, "after", finding->after);
    json_put_optional(json, "cause", finding->cause);
    json_put_optional(json, "edit", finding->edit);
    json_put_optional(json, "part", finding->part);
    if (finding->source_line) {
        json_put_optional(json, "file", finding->source_file);
        json_put_unsigned(json, "line", finding->source_line);
    } else {
        json_put_null(json, "file");
        json_put_null(json, "line");
    }
    json_put_optional(json, "since", finding->since);
    json_put_optional(json, "reason", finding->accepted);
}

static void put_findings(JsonWriter *json, const char *key, const FindingList *findings) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < findings->count; i = findings_group_end(findings, i)) {
        const uint32_t end = findings_group_end(findings, i);
        json_open_object(json, NULL);
        put_finding(json, &findings->items[i]);
        json_open_array(json, "folded");
        for (uint32_t folded = i + 1; folded < end; folded++) {
            json_open_object(json, NULL);
            put_finding(json, &findings->items[folded]);
            json_close_object(json);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_function_names(JsonWriter *json, const char *key, const FunctionNameList *names) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < names->count; i++) {
        json_open_object(json, NULL);
        json_put_text(json, "module", names->items[i].module);
        json_put_text(json, "stage", names->items[i].stage);
        json_put_text(json, "function", names->items[i].symbol);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_cases_not_compared(JsonWriter *json, const Coverage *coverage) {
    json_open_array(json, "cases_not_compared");
    for (uint32_t i = 0; i < coverage->notes.count; i++) {
        const CaseNote *note = &coverage->notes.items[i];
        if (note->reference.length)
            continue;
        json_open_object(json, NULL);
        json_put_text(json, "module", note->module);
        json_put_text(json, "stage", note->stage);
        json_put_text(json, "case", note->case_name);
        json_put_text(json, "reason", note->reason);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_coverage(JsonWriter *json, const Verdict *verdict) {
    const Coverage *coverage = &verdict->coverage;
    json_open_object(json, "checked");
    json_put_unsigned(json, "modules", coverage->modules);
    json_put_unsigned(json, "functions", coverage->functions);
    json_put_unsigned(json, "cases", coverage->cases);
    json_put_unsigned(json, "cases_compared", coverage->cases_compared);
    json_put_unsigned(json, "cases_stopped", coverage->cases_stopped);
    json_put_unsigned(json, "tests_failed", coverage->tests_failed);
    json_put_unsigned(json, "cases_not_run", coverage->cases_not_run);
    json_put_unsigned(json, "unknown_syntax", coverage->opaque_count);
    put_function_names(json, "changed_functions_reached", &coverage->reached);
    put_function_names(json, "changed_functions_not_reached", &coverage->not_reached);
    put_cases_not_compared(json, coverage);
    json_open_array(json, "files_passed_over");
    for (uint32_t i = 0; i < verdict->after->passed_over.count; i++)
        json_put_text(json, NULL, verdict->after->passed_over.items[i]);
    json_close_array(json);
    json_close_object(json);
}

/* Those that are not the same; functions.json has all. */
static void put_items(JsonWriter *json, const char *key, const Comparison *comparison,
                      ItemKind kind) {
    json_open_array(json, key);
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        const ItemPair *pair = &comparison->pairs.items[i];
        if (!diff_json_lists(comparison, pair, kind))
            continue;
        json_open_object(json, NULL);
        diff_json_pair(json, comparison, pair);
        if (kind == ITEM_FUNCTION) {
            diff_json_metrics(json, "metrics", pair->after.item);
            diff_json_metrics(json, "base_metrics", pair->before.item);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_modules(JsonWriter *json, const Comparison *comparison) {
    json_open_array(json, "modules");
    for (uint32_t i = 0; i < comparison->modules.count; i++) {
        const ModulePair *module = &comparison->modules.items[i];
        if (!module->after)
            continue;
        uint64_t functions = 0, instructions = 0;
        for (uint32_t j = 0; j < module->pair_count; j++) {
            const ItemSummary *item = comparison->pairs.items[module->first_pair + j].after.item;
            if (!item)
                continue;
            if (item->kind == ITEM_FUNCTION)
                functions++;
            instructions += (uint64_t)item->metrics.values[METRIC_INSTRUCTIONS];
        }
        json_open_object(json, NULL);
        json_put_text(json, "module", module->module);
        json_put_text(json, "stage", module->stage);
        json_put_optional(json, "format", text_of(module->after->stage.format->name));
        json_put_optional(json, "compiler", module->after->compiler);
        json_put_optional(json, "target", module->after->target);
        json_put_optional(json, "cpu", module->after->cpu);
        json_put_optional(json, "flags", module->after->flags);
        json_put_unsigned(json, "functions", functions);
        json_put_unsigned(json, "instructions", instructions);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_cost(JsonWriter *json, const char *name, const RunCosts *costs, size_t offset) {
    if (run_costs_have(costs, offset))
        json_put_unsigned(json, name, *(const uint64_t *)((const char *)costs + offset));
    else
        json_put_null(json, name);
}

static void put_run(JsonWriter *json, const RunSummary *run) {
    json_put_string(json, "outcome", outcome_names[run->outcome]);
    json_put_string(json, "result", digest_hex(run->result).digits);
    json_put_optional(json, "message", run->message);
#define PUT_COUNT(name, member, absence)                                                           \
    put_cost(json, name, &run->costs, offsetof(RunCosts, member));
    RUN_COUNTS(PUT_COUNT)
    for (size_t i = 0; run->costs.estimate.cycles && i < ESTIMATE_FIGURE_COUNT; i++)
        put_cost(json, estimate_figure_names[i], &run->costs,
                 offsetof(RunCosts, estimate) + i * sizeof(uint64_t));
    if (run->costs.timed_cycles)
        json_put_unsigned(json, "timed_cycles", run->costs.timed_cycles);
}

static void put_runs(JsonWriter *json, const Verdict *verdict) {
    const Comparison *comparison = &verdict->comparison;
    json_open_array(json, "runs");
    for (uint32_t i = 0; i < comparison->after->run_count; i++) {
        const RunPair *pair = &comparison->runs.items[i];
        json_open_object(json, NULL);
        json_put_text(json, "module", pair->after->module);
        json_put_text(json, "stage", pair->after->stage);
        json_put_text(json, "case", pair->after->case_name);
        put_run(json, pair->after);
        const CaseNote *note = coverage_note(&verdict->coverage, pair->after);
        json_put_optional(json, "compared_with", note ? note->reference : verdict->base);
        if (pair->same_case) {
            json_open_object(json, "base");
            put_run(json, pair->before);
            json_close_object(json);
        } else {
            json_put_null(json, "base");
        }
        json_close_object(json);
    }
    json_close_array(json);
}

void verdict_write_json(const Verdict *verdict, VerdictStyle style, Buffer *out) {
    const Comparison *comparison = &verdict->comparison;
    JsonWriter json = {.out = out, .line_depth = 2};
    json_open_object(&json, NULL);
    json_put_text(&json, "commit", verdict->commit);
    json_put_optional(&json, "base", verdict->base);
    json_put_optional(&json, "base_reason", verdict->base_reason);
    json_put_text(&json, "verdict", verdict->sentence);
    json_put_boolean(&json, "passed", !verdict_fails(verdict, style.fail_open));
    diff_json_overview(&json, comparison);
    put_findings(&json, "findings", &verdict->findings);
    put_findings(&json, "open", &verdict->open);
    put_findings(&json, "accepted", &verdict->accepted);
    put_coverage(&json, verdict);
    put_modules(&json, comparison);
    put_items(&json, "functions", comparison, ITEM_FUNCTION);
    put_items(&json, "globals", comparison, ITEM_GLOBAL);
    put_runs(&json, verdict);
    json_close_object(&json);
    buffer_add_byte(out, '\n');
}
