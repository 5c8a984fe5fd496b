/* drafts.c: how a rule words a finding and says what it is about. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "engine/compare/rules/rules.h"

Phrase phrase_count(int64_t number) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRId64, number);
    Phrase phrase = {{0}};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > (number < 0) && (length - i) % 3 == 0)
            phrase.text[at++] = ',';
        phrase.text[at++] = digits[i];
    }
    return phrase;
}

Phrase phrase_growth(int64_t before, int64_t after) {
    Phrase phrase = {{0}};
    const double ratio = before > 0 ? (double)after / (double)before : 0;
    if (ratio >= 2)
        snprintf(phrase.text, sizeof phrase.text, " (%.1f times as many)", ratio);
    else if (before > 0 && fabs(ratio - 1) >= 0.005)
        snprintf(phrase.text, sizeof phrase.text, " (%+.0f%%)", (ratio - 1) * 100);
    return phrase;
}

const char *list_separator(uint32_t index, uint32_t count) {
    if (index == 0)
        return "";
    return index + 1 == count ? " and " : ", ";
}

Draft draft_new(const Judge *judge, RuleId rule) {
    return (Draft){.rule = rule,
                   .finding = {.rule = text_of(rule_defaults[rule].name),
                               .severity = judge->settings->rules[rule].severity,
                               .statement = NO_STATEMENT}};
}

static void name_function(Judge *judge, Draft *draft, ItemRef function) {
    draft->finding.function = item_name(function);
    draft->finding.display = function.item->display;
    draft->finding.source_file = function.item->source_file;
    draft->finding.source_line = function.item->source_line;
    draft->key = function.item->key;
    draft->is_of_kernel = function.item->kernel;
    draft->origin = arena_format(judge->arena, "%.*s %.*s", TEXT_FORMAT(function.file->module),
                                 TEXT_FORMAT(function.item->key));
}

Draft draft_about_function(Judge *judge, RuleId rule, ItemRef function) {
    Draft draft = draft_new(judge, rule);
    name_function(judge, &draft, function);
    return draft;
}

Draft draft_about_case(Judge *judge, RuleId rule, const RunSummary *run) {
    Draft draft = draft_new(judge, rule);
    draft.finding.function = (FunctionName){.module = run->module, .stage = run->stage};
    draft.finding.case_name = arena_copy_text(judge->arena, run->case_name);
    draft.finding.case_module = run->module;
    draft.finding.input = run->input;
    const ItemPair *entry = comparison_find(judge->comparison, SIDE_AFTER, run->entry);
    if (entry)
        name_function(judge, &draft, entry->after);
    return draft;
}

void draft_blame(Judge *judge, Draft *draft, FunctionName function) {
    const ItemPair *pair = comparison_find(judge->comparison, SIDE_AFTER, function);
    if (!pair)
        return;
    const Text entry = draft->origin;
    name_function(judge, draft, pair->after);
    draft->inherited = !text_equal(entry, draft->origin);
}

void draft_place(Judge *judge, Draft *draft, const Listing *listing, uint32_t place) {
    if (place == NO_PLACE || listing->places[place].line == 0)
        return;
    const Scope *scope = &listing->scopes[listing->places[place].scope];
    draft->finding.source_file = arena_copy_text(judge->arena, scope->file);
    draft->finding.source_line = listing->places[place].line;
}

void draft_locate(Judge *judge, Draft *draft, const Listing *listing, StatementId statement) {
    if (statement >= listing->statement_count)
        return;
    draft->finding.statement = statement;
    draft_place(judge, draft, listing, statement_own_place(listing, statement));
}

void draft_originate(Judge *judge, Draft *draft, const Listing *listing, uint32_t scope) {
    if (scope >= listing->scope_count || listing->scopes[scope].name.length == 0)
        return;
    const Scope *source = &listing->scopes[scope];
    draft->origin = arena_format(judge->arena, "%.*s:%u %.*s", TEXT_FORMAT(source->file),
                                 source->line, TEXT_FORMAT(source->name));
    draft->inherited = scope != 0;
}

void draft_figures(Judge *judge, Draft *draft, int64_t before, int64_t after) {
    draft->finding.before = arena_format(judge->arena, "%" PRId64, before);
    draft->finding.after = arena_format(judge->arena, "%" PRId64, after);
    draft->finding.baseline = before;
    draft->magnitude = fabs((double)after - (double)before);
}

__attribute__((format(printf, 3, 0))) static Text
append_sentence(Arena *arena, Text start, const char *format, va_list arguments) {
    SCOPED(buffer_release) Buffer text = {0};
    buffer_add_text(&text, start);
    buffer_add_string(&text, start.length ? " " : "");
    buffer_format_list(&text, format, arguments);
    return buffer_finish(&text, arena);
}

void draft_explain(Judge *judge, Draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    draft->finding.cause = append_sentence(judge->arena, draft->finding.cause, format, arguments);
    va_end(arguments);
}

const char *judge_reference_phrase(Judge *judge) {
    if (judge->comparison == &judge->evidence->base.comparison)
        return "on the base";
    const Text commit = commit_short_name(judge->comparison->before->name);
    return arena_format(judge->arena, "on its last good run, in %s,", BRIEF(judge, commit)).bytes;
}

void draft_submit(Judge *judge, Draft *draft, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    draft->finding.message = append_sentence(judge->arena, (Text){0}, format, arguments);
    va_end(arguments);
    /* It began with the severity of the strictest config, which need not be its own. */
    const Settings *own = settings_of_module(judge->settings, draft->finding.function.module);
    if (own->rules[draft->rule].severity < judge->settings->rules[draft->rule].severity)
        draft->finding.severity = LESSER(draft->finding.severity, own->rules[draft->rule].severity);
    VECTOR_PUSH(judge->arena, &judge->drafts, *draft);
}
