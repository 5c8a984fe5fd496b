/* supplied_runs.c: reads the records about runs. */
#include "engine/ingest/records/supplied_runs.h"

#include <inttypes.h>

enum { DEEPEST_CYCLE = 16 };

typedef struct {
    uint32_t item;
    StatementId statement; /* of its latest step */
    uint32_t event;        /* of that step */
    bool lost;             /* steps were left out, so its iterations cannot be counted */
    uint32_t depth;
    CycleId cycles[DEEPEST_CYCLE]; /* around that step, outermost first */
    uint64_t iterations[DEEPEST_CYCLE];
    HandleMap definitions; /* by word of its listing: the latest event that defined it */
} SuppliedFrame;

typedef enum { NO_RUN_YET, READING, SKIPPING } RunState;

/* All of one run, which ends with its arena. */
typedef struct {
    Arena arena;
    RunSummary summary;
    VECTOR(FunctionProfile) functions;
    HandleMap profiled; /* items */
    Interner texts;
    TraceBuilder trace;
    VECTOR(SuppliedFrame) frames;
    uint64_t next_step;
} OpenRun;

typedef struct {
    RunTaker *taker;
    RunState state;
    OpenRun run;
    HandleMap nest_of_item;
    VECTOR(Nest) nests;
    bool taker_failed;
    Error taker_error;
} RunReader;

static FunctionName function_name(const RecordSubject *subject, uint32_t item) {
    return (FunctionName){subject->module->module, subject->module->stage.name,
                          subject->unit->items[item].symbol};
}

static void hand_on_run(RunReader *runs) {
    OpenRun *run = &runs->run;
    const RunProfile profile = {.functions = run->functions.items,
                                .texts = run->texts.texts.items,
                                .function_count = run->functions.count,
                                .text_count = run->texts.texts.count};
    RunCosts *costs = &run->summary.costs;
    costs->steps = GREATER(costs->steps, run->next_step);
    Trace trace;
    trace_finish(&run->trace, costs->steps, &trace);
    runs->taker_failed = !runs->taker->take(runs->taker->context, &run->summary, &profile, &trace,
                                            &runs->taker_error);
}

static void close_run(RunReader *runs) {
    OpenRun *run = &runs->run;
    if (runs->state == READING && !runs->taker_failed)
        hand_on_run(runs);
    arena_release(&run->arena);
    *run = (OpenRun){.trace.arena = &run->arena};
    runs->state = SKIPPING;
}

/* ---- The summary */

static bool keep_text(RecordReader *reader, Arena *arena, const char *key, Text *text) {
    if (!record_text(reader, reader->record, key, OPTIONAL, text))
        return false;
    *text = arena_copy_text(arena, *text);
    return true;
}

static bool read_run(RecordReader *reader, RunReader *runs) {
    const RecordSubject *subject = reader->subject;
    const json_t *record = reader->record;
    Arena *arena = &runs->run.arena;
    RunSummary *run = &runs->run.summary;
    Text name = {0}, state = {0};
    unsigned outcome = 0;
    uint32_t item;
    if (!record_text(reader, record, "case", REQUIRED, &name) ||
        !record_function(reader, "function", &item) ||
        !record_choice(reader, "outcome", REQUIRED, outcome_names, OUTCOME_COUNT_OF_CASES,
                       &outcome))
        return false;
    Text input = name;
    if (!keep_text(reader, arena, "return", &run->returned) ||
        !keep_text(reader, arena, "output", &run->output) ||
        !keep_text(reader, arena, "message", &run->message) ||
        !keep_text(reader, arena, "mismatch", &run->missed_expectation) ||
        !record_text(reader, record, "state", OPTIONAL, &state) ||
        !record_text(reader, record, "input", OPTIONAL, &input) ||
        !record_count(reader, record, "steps", OPTIONAL, &run->costs.steps) ||
        !record_count(reader, record, "cycles", OPTIONAL, &run->costs.estimate.cycles) ||
        !record_count(reader, record, "allocations", OPTIONAL, &run->costs.allocations) ||
        !record_count(reader, record, "bytes_allocated", OPTIONAL, &run->costs.bytes_allocated))
        return false;
    Interner *cases = &runs->taker->cases;
    if (interner_find(cases, name) != TABLE_NONE)
        return record_fail(reader, "%.*s has a run of the case '%.*s' already",
                           TEXT_FORMAT(subject->module->path), TEXT_FORMAT(name));
    const uint32_t number = interner_add_copy(subject->arena, cases, name);
    run->module = subject->module->module;
    run->stage = subject->module->stage.name;
    run->case_name = cases->texts.items[number];
    run->entry = function_name(subject, item);
    run->outcome = outcome;
    run->input = digest_of(input);
    run->state = digest_combine(digest_of(text_of(outcome_names[outcome])),
                                digest_combine(digest_of(run->returned), digest_of(state)));
    run->result = digest_combine(run->state, digest_of(run->output));
    runs->state = READING;
    return true;
}

/* ---- Profiles */

/* "Float64 all 40 times", or "Int64 once, Float64 39 times" */
static bool read_types(RecordReader *reader, OpenRun *run, json_t *types, uint32_t *index) {
    if (!types)
        return true;
    if (!json_is_object(types))
        return record_fail(reader, "expected an object as 'types'");
    SCOPED(buffer_release) Buffer text = {0};
    for (void *at = json_object_iter(types); at; at = json_object_iter_next(types, at)) {
        uint64_t count = 0;
        if (!record_count(reader, types, json_object_iter_key(at), REQUIRED, &count))
            return false;
        buffer_format(&text, "%s%s ", text.length ? ", " : "", json_object_iter_key(at));
        if (count == 1)
            buffer_add_string(&text, "once");
        else
            buffer_format(&text, "%s%" PRIu64 " times", json_object_size(types) == 1 ? "all " : "",
                          count);
    }
    if (text.length)
        *index = interner_add_copy(&run->arena, &run->texts, buffer_text(&text));
    return true;
}

static bool read_observation(RecordReader *reader, OpenRun *run, uint32_t item, const json_t *entry,
                             FunctionProfile *profile) {
    StatementId statement;
    uint64_t count = 0;
    Text first = {0}, last = {0};
    if (!record_statement(reader, json_object_get(entry, "statement"), item, &statement) ||
        !record_count(reader, entry, "count", REQUIRED, &count) ||
        !record_text(reader, entry, "first", OPTIONAL, &first) ||
        !record_text(reader, entry, "last", OPTIONAL, &last))
        return false;
    const BlockId block = reader->subject->listings[item]->statements[statement].block;
    if (block != NO_BLOCK && count > profile->block_counts[block])
        profile->block_counts[block] = count;
    profile->steps += count;
    Observation *seen = &profile->observations[statement];
    if (first.bytes) {
        seen->kind = VALUE_TEXT;
        seen->first = seen->least = interner_add_copy(&run->arena, &run->texts, first);
        seen->last = seen->greatest =
            last.bytes ? interner_add_copy(&run->arena, &run->texts, last) : seen->first;
        seen->constant = count == 1 || json_is_true(json_object_get(entry, "constant"));
    }
    return read_types(reader, run, json_object_get(entry, "types"), &seen->types);
}

static bool read_edge(RecordReader *reader, uint32_t item, const json_t *entry,
                      FunctionProfile *profile) {
    const Listing *listing = reader->subject->listings[item];
    const json_t *count = json_array_get(entry, 2);
    StatementId from, to;
    if (!json_is_integer(count) || json_integer_value(count) < 0)
        return record_fail(reader, "expected [from, to, count] as an edge");
    if (!record_statement(reader, json_array_get(entry, 0), item, &from) ||
        !record_statement(reader, json_array_get(entry, 1), item, &to))
        return false;
    const BlockId source = listing->statements[from].block, target = listing->statements[to].block;
    if (source == NO_BLOCK || (source == target && to > from))
        return true;
    /* A throw may go where no edge does. */
    const ListingBlock *block = &listing->blocks[source];
    for (uint32_t edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
        if (listing->edges[edge] == target) {
            profile->edge_counts[edge] += (uint64_t)json_integer_value(count);
            break;
        }
    }
    return true;
}

static bool read_profile(RecordReader *reader, OpenRun *run) {
    Arena *arena = &run->arena;
    const json_t *statements, *edges;
    uint32_t item;
    if (!record_function(reader, "function", &item) ||
        !record_array(reader, "statements", &statements) || !record_array(reader, "edges", &edges))
        return false;
    if (handle_map_get(&run->profiled, item) != TABLE_NONE)
        return record_fail(reader, "the run has a profile of this function already");
    const Listing *listing = reader->subject->listings[item];
    FunctionProfile profile = {.function = function_name(reader->subject, item),
                               .calls = 1,
                               .block_counts = ARENA_ARRAY(arena, uint64_t, listing->block_count),
                               .edge_counts = ARENA_ARRAY(arena, uint64_t, listing->edge_count),
                               .observations =
                                   ARENA_ARRAY(arena, Observation, listing->statement_count),
                               .block_count = listing->block_count,
                               .edge_count = listing->edge_count,
                               .statement_count = listing->statement_count};
    handle_map_set(arena, &run->profiled, item, 0);
    for (StatementId i = 0; i < listing->statement_count; i++)
        profile.observations[i].types = UINT32_MAX;
    for (size_t i = 0; i < json_array_size(statements); i++)
        if (!read_observation(reader, run, item, json_array_get(statements, i), &profile))
            return false;
    for (size_t i = 0; i < json_array_size(edges); i++)
        if (!read_edge(reader, item, json_array_get(edges, i), &profile))
            return false;
    if (!record_count(reader, reader->record, "calls", OPTIONAL, &profile.calls))
        return false;
    VECTOR_PUSH(arena, &run->functions, profile);
    return true;
}

/* ---- The trace */

static bool read_value(RecordReader *reader, OpenRun *run, const json_t *object,
                       TraceValue *value) {
    Text text = {0}, type = {0};
    *value = TRACE_NO_VALUE;
    if (!record_text(reader, object, "value", OPTIONAL, &text) ||
        !record_text(reader, object, "type", OPTIONAL, &type))
        return false;
    if (text.bytes) {
        value->kind = VALUE_TEXT;
        value->bits = trace_text(&run->trace, text);
    }
    if (type.bytes)
        value->type = trace_text(&run->trace, type);
    return true;
}

static SuppliedFrame *innermost_frame(OpenRun *run) {
    return run->frames.count ? &run->frames.items[run->frames.count - 1] : NULL;
}

static bool find_cycles(RecordReader *reader, RunReader *runs, uint32_t item) {
    RecordSubject *subject = reader->subject;
    Cfg cfg;
    Flow flow;
    if (handle_map_get(&runs->nest_of_item, item) != TABLE_NONE)
        return true;
    if (!unit_cfg(subject->arena, subject->unit, item, subject->listings[item], &cfg,
                  reader->error))
        return false;
    flow_compute(subject->arena, cfg, &flow);
    handle_map_set(subject->arena, &runs->nest_of_item, item, runs->nests.count);
    VECTOR_PUSH(subject->arena, &runs->nests, flow.cycles);
    return true;
}

static bool read_enter(RecordReader *reader, RunReader *runs) {
    OpenRun *run = &runs->run;
    const json_t *given;
    uint32_t item;
    if (!record_function(reader, "function", &item) || !record_array(reader, "arguments", &given) ||
        !find_cycles(reader, runs, item))
        return false;
    const uint32_t count = (uint32_t)json_array_size(given);
    TraceValue *arguments = ARENA_ARRAY(&run->arena, TraceValue, count);
    for (uint32_t i = 0; i < count; i++)
        if (!read_value(reader, run, json_array_get(given, i), &arguments[i]))
            return false;
    const SuppliedFrame *caller = innermost_frame(run);
    trace_enter(&run->trace, trace_function(&run->trace, function_name(reader->subject, item)),
                caller ? caller->statement : NO_STATEMENT, arguments, count);
    const SuppliedFrame frame = {.item = item, .statement = NO_STATEMENT, .event = TRACE_NONE};
    VECTOR_PUSH(&run->arena, &run->frames, frame);
    return true;
}

/* Control has entered a block: a cycle that goes on counts up at its header, and any other starts
 * from 0. */
static void count_iterations(const Nest *nest, BlockId block, SuppliedFrame *frame) {
    const uint32_t before = frame->depth, depth = nest_depth(nest, nest->innermost[block]);
    frame->depth = frame->lost ? 0 : LESSER(depth, DEEPEST_CYCLE);
    for (CycleId id = nest->innermost[block]; id != NO_CYCLE; id = nest->cycles[id].parent) {
        const uint32_t level = nest->cycles[id].depth - 1;
        if (level >= frame->depth)
            continue;
        if (level < before && frame->cycles[level] == id)
            frame->iterations[level] += nest->cycles[id].header == block;
        else
            frame->iterations[level] = 0;
        frame->cycles[level] = id;
    }
}

/* A statement that only names a value or a variable hands on what was last given to that. */
static uint32_t find_origin(const Listing *listing, StatementId statement,
                            const SuppliedFrame *frame) {
    const Line *line = &listing->lines[listing->statements[statement].line];
    uint32_t operands = 0, origin = TRACE_NONE;
    if (frame->lost || listing->statements[statement].traits & ~(uint32_t)TRAIT_RETURN)
        return TRACE_NONE;
    for (uint32_t i = line->first_token; i < line->first_token + line->token_count; i++) {
        const Word *word = &listing->words[listing->tokens[i].word];
        if (text_is(word->text, "::"))
            break;
        if (!listing->tokens[i].defines && word->word_class != WORD_PUNCTUATION &&
            !text_is(word->text, "return")) {
            operands++;
            origin = handle_map_get(&frame->definitions, listing->tokens[i].word);
        }
    }
    return operands == 1 ? origin : TRACE_NONE;
}

static void note_definitions(Arena *arena, const Listing *listing, SuppliedFrame *frame) {
    const Line *line = &listing->lines[listing->statements[frame->statement].line];
    for (uint32_t i = line->first_token; i < line->first_token + line->token_count; i++)
        if (listing->tokens[i].defines && frame->event != TRACE_NONE)
            handle_map_set(arena, &frame->definitions, listing->tokens[i].word, frame->event);
}

static bool read_step(RecordReader *reader, RunReader *runs, SuppliedFrame *frame) {
    OpenRun *run = &runs->run;
    StatementId statement;
    TraceValue value;
    uint64_t step = run->next_step;
    if (!record_statement(reader, json_object_get(reader->record, "statement"), frame->item,
                          &statement) ||
        !record_count(reader, reader->record, "step", OPTIONAL, &step) ||
        !read_value(reader, run, reader->record, &value))
        return false;
    if (step < run->next_step)
        return record_fail(reader, "'step' must be at least %" PRIu64 " here", run->next_step);
    if (step > run->next_step)
        for (uint32_t i = run->frames.count; i > 0 && !run->frames.items[i - 1].lost; i--)
            run->frames.items[i - 1].lost = true;
    const Listing *listing = reader->subject->listings[frame->item];
    const Statement *statements = listing->statements;
    const BlockId block = statements[statement].block;
    if (block != NO_BLOCK && (frame->lost || statement <= frame->statement ||
                              statements[frame->statement].block != block)) {
        count_iterations(&runs->nests.items[handle_map_get(&runs->nest_of_item, frame->item)],
                         block, frame);
        trace_iterate(&run->trace, frame->iterations, frame->depth);
    }
    frame->statement = statement;
    value.origin = find_origin(listing, statement, frame);
    frame->event = trace_add(&run->trace, step, statement, value);
    note_definitions(&run->arena, listing, frame);
    run->next_step = step + 1;
    return true;
}

static bool read_leave(RecordReader *reader, OpenRun *run, const SuppliedFrame *frame) {
    TraceValue value;
    if (!read_value(reader, run, reader->record, &value))
        return false;
    value.origin = frame->event;
    trace_leave(&run->trace, --run->frames.count);
    if (run->frames.count && value.kind != VALUE_NONE)
        trace_set_value(&run->trace, innermost_frame(run)->event, value);
    return true;
}

static bool read_part(RecordReader *reader, RunReader *runs) {
    SuppliedFrame *frame = innermost_frame(&runs->run);
    if (reader->kind == RECORD_PROFILE)
        return read_profile(reader, &runs->run);
    if (reader->kind == RECORD_ENTER)
        return read_enter(reader, runs);
    if (!frame)
        return record_fail(reader, "no frame is open; an 'enter' must come first");
    if (reader->kind == RECORD_STEP)
        return read_step(reader, runs, frame);
    return read_leave(reader, &runs->run, frame);
}

/* One faulty record spoils its whole run, whose further records are skipped in silence. */
static bool read_record(RecordReader *reader, void *context) {
    RunReader *runs = context;
    if (reader->kind == RECORD_RUN) {
        close_run(runs);
        bool applies;
        if (!record_applies(reader, &applies))
            return false;
        return !applies || read_run(reader, runs);
    }
    if (runs->state == READING) {
        if (reader->kind != RECORD_DAMAGED && read_part(reader, runs))
            return true;
        runs->state = SKIPPING;
        return false;
    }
    if (reader->kind == RECORD_DAMAGED)
        return false;
    if (runs->state == SKIPPING)
        return true;
    runs->state = SKIPPING;
    return record_fail(reader, "this record belongs to a run, but no 'run' precedes it");
}

static void run_reader_release(RunReader *runs) { arena_release(&runs->run.arena); }

bool supplied_runs_read(RecordReader *reader, Text content, RunTaker *taker) {
    SCOPED(run_reader_release) RunReader runs = {.taker = taker};
    runs.run.trace.arena = &runs.run.arena;
    records_read(reader, content, true, read_record, &runs);
    close_run(&runs);
    if (runs.taker_failed)
        *reader->error = runs.taker_error;
    return !runs.taker_failed;
}
