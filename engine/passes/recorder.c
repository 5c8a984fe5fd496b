/* recorder.c: decides what is a new version, and whose doing it is. */
#include "engine/passes/recorder.h"

#include "engine/base/digest.h"
#include "engine/passes/lines.h"
#include "engine/passes/loops.h"
#include "engine/store/delta.h"

void pass_recorder_release(PassRecorder *recorder) {
    for (uint32_t i = 0; i < recorder->functions.count; i++)
        buffer_release(&recorder->functions.items[i].text);
}

static uint32_t find_function(PassRecorder *recorder, Text symbol) {
    PassHistory *history = recorder->history;
    const uint32_t index = interner_add_copy(recorder->arena, &history->symbols, symbol);
    if (index == history->functions.count) {
        VECTOR_PUSH(recorder->arena, &history->functions,
                    (PassFunction){history->symbols.texts.items[index]});
        VECTOR_PUSH(recorder->arena, &recorder->functions, (RecordedFunction){0});
    }
    return index;
}

static const PassVersion *latest_version(const PassRecorder *recorder, uint32_t index) {
    const PassFunction *function = &recorder->history->functions.items[index];
    return function->versions.count ? &function->versions.items[function->versions.count - 1]
                                    : NULL;
}

void recorder_start_run(PassRecorder *recorder, Text pass, Text function, bool is_on_module) {
    PassHistory *history = recorder->history;
    find_function(recorder, TEXT(""));
    const uint32_t named = interner_find(&history->symbols, function);
    if (function.length && named != TABLE_NONE)
        recorder->latest = named;
    const PassRun run = {arena_copy_text(recorder->arena, pass),
                         is_on_module ? WHOLE_MODULE : recorder->latest};
    VECTOR_PUSH(recorder->arena, &history->runs, run);
}

static void add_version(PassRecorder *recorder, uint32_t index, PassVersion version) {
    PassHistory *history = recorder->history;
    const uint32_t run = history->runs.count - 1;
    if (!history->steps.count || history->steps.items[history->steps.count - 1].run != run)
        VECTOR_PUSH(recorder->arena, &history->steps,
                    (PassStep){history->runs.items[run].name, run});
    version.step = history->steps.count - 1;
    VECTOR_PUSH(recorder->arena, &history->functions.items[index].versions, version);
}

static void add_partial(PassRecorder *recorder, uint32_t index, bool is_change) {
    const PassVersion *earlier = latest_version(recorder, index);
    add_version(recorder, index,
                (PassVersion){.kind = VERSION_PARTIAL,
                              .is_change = is_change,
                              .instructions = earlier->instructions,
                              .vector_instructions = earlier->vector_instructions});
}

static bool has_vector_type(Text line) {
    for (const char *end = line.bytes + line.length, *at = memchr(line.bytes, '<', line.length);
         at && at + 1 < end; at = memchr(at + 1, '<', (size_t)(end - at - 1)))
        if (byte_is_digit(at[1]) || at[1] == 'v')
            return true;
    return false;
}

static void count_instructions(Text text, PassVersion *version) {
    if (version->is_machine)
        text = text_from(text, text_find(text, "bb.0"));
    for (Text line; text_split(&text, '\n', &line);) {
        if (!text_skip(&line, "  ") || text_starts_with(line, " ") || text_starts_with(line, "]") ||
            text_starts_with(line, "successors:") || text_starts_with(line, "liveins:"))
            continue;
        version->instructions++;
        version->vector_instructions += has_vector_type(line);
    }
}

/* How many parameters a function has, and whether it returns something. */
static uint32_t signature_of(Text text) {
    Text header = text_slice(text, 0, text_find(text, "\n"));
    uint32_t signature = text_contains(header, " void @");
    while (line_next_name(&header, '%', NULL).length)
        signature += 2;
    return signature;
}

/* A pass that gives a function other parameters changes its callers, and does not show them. */
static void outdate_callers(PassRecorder *recorder, uint32_t callee, Text text) {
    SCOPED(buffer_release) Buffer call = {0};
    buffer_format(&call, "%.*s(", TEXT_FORMAT(line_defined_name(text)));
    for (uint32_t i = PRELUDE + 1; i < recorder->functions.count; i++) {
        const RecordedFunction *caller = &recorder->functions.items[i];
        if (i != callee && caller->last_run != recorder->history->runs.count &&
            latest_version(recorder, i)->kind == VERSION_WHOLE &&
            text_contains(buffer_text(&caller->text), buffer_string(&call)))
            add_partial(recorder, i, true);
    }
}

static void add_whole(PassRecorder *recorder, uint32_t index, Text text, bool is_machine) {
    RecordedFunction *function = &recorder->functions.items[index];
    const PassVersion *earlier = latest_version(recorder, index);
    const bool is_known = earlier && earlier->kind == VERSION_WHOLE;
    if (is_known && text_equal(buffer_text(&function->text), text))
        return;
    PassVersion version = {.is_machine = is_machine, .size = (uint32_t)text.length};
    if (!recorder->is_before && !earlier)
        version.is_change = recorder->has_shown_module && !is_machine;
    else if (!recorder->is_before)
        version.is_change = earlier->kind != VERSION_PARTIAL || recorder->shows_only_changes;
    const bool is_on_module =
        recorder->history->runs.items[recorder->history->runs.count - 1].function == WHOLE_MODULE;
    if (is_known && index != PRELUDE && !is_machine && !is_on_module &&
        signature_of(text) != signature_of(buffer_text(&function->text)))
        outdate_callers(recorder, index, text);
    SCOPED(buffer_release) Buffer delta = {0};
    delta_make(buffer_text(&function->text), text, &delta);
    version.delta = buffer_finish(&delta, recorder->arena);
    count_instructions(text, &version);
    add_version(recorder, index, version);
    function->text.length = 0;
    buffer_add_text(&function->text, text);
}

void recorder_add_function(PassRecorder *recorder, Text symbol, Text text, bool is_machine) {
    PassHistory *history = recorder->history;
    const uint32_t index = find_function(recorder, symbol);
    PassRun *run = &history->runs.items[history->runs.count - 1];
    const PassVersion *earlier = latest_version(recorder, index);
    if (index == PRELUDE)
        run->function = WHOLE_MODULE;
    if (run->function != WHOLE_MODULE)
        run->function = recorder->latest = index;
    recorder->functions.items[index].last_run = history->runs.count;
    /* The back end goes on showing a function's IR, which no longer matters. */
    if (is_machine || !earlier || !earlier->is_machine)
        add_whole(recorder, index, text, is_machine);
}

void recorder_add_loop(PassRecorder *recorder, Text blocks) {
    const uint32_t index = recorder->latest;
    const PassVersion *earlier = index == PRELUDE ? NULL : latest_version(recorder, index);
    if (!earlier || earlier->is_machine || earlier->kind == VERSION_REMOVED || recorder->is_before)
        return;
    RecordedFunction *function = &recorder->functions.items[index];
    const uint64_t loop = hash_of(blocks, 0),
                   label = hash_of(text_slice(blocks, 0, text_find(blocks, "\n")), 0);
    const bool is_repeated = loop == function->last_loop,
               is_same_loop = label == function->last_loop_label;
    function->last_loop = loop;
    function->last_loop_label = label;
    if (!blocks.length) {
        add_partial(recorder, index, true);
        return;
    }
    if (is_repeated || loop_is_in_function(buffer_text(&function->text), blocks)) {
        if (recorder->shows_only_changes)
            add_partial(recorder, index, true);
        return;
    }
    SCOPED(buffer_release) Buffer completed = {0};
    const bool is_known = earlier->kind == VERSION_WHOLE;
    if (is_known && loop_complete(buffer_text(&function->text), blocks, &completed))
        add_whole(recorder, index, buffer_text(&completed), false);
    else
        add_partial(recorder, index, is_known || is_same_loop || recorder->shows_only_changes);
}

void recorder_end_module(PassRecorder *recorder) {
    for (uint32_t i = PRELUDE + 1; i < recorder->functions.count; i++) {
        const PassVersion *earlier = latest_version(recorder, i);
        if (recorder->functions.items[i].last_run != recorder->history->runs.count &&
            earlier->kind != VERSION_REMOVED && !earlier->is_machine)
            add_version(recorder, i, (PassVersion){.kind = VERSION_REMOVED, .is_change = true});
    }
    recorder->has_shown_module = true;
}
