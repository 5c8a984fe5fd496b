/* supplied_runs.c: reads the records about runs. */
#include "engine/ingest/records/supplied_runs.h"

#include <inttypes.h>

#include "engine/ingest/records/supplied_profiles.h"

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
    SuppliedProfiles profiles;
    uint64_t stepped;
    bool steps_are_cost; /* the record gave no `stepped`, so the trace's steps are its `steps` */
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

static void hand_on_run(RunReader *runs) {
    OpenRun *run = &runs->run;
    const RunProfile profile = {.functions = run->profiles.functions.items,
                                .texts = run->profiles.texts.texts.items,
                                .function_count = run->profiles.functions.count,
                                .text_count = run->profiles.texts.texts.count};
    RunCosts *costs = &run->summary.costs;
    if (run->steps_are_cost && run->next_step) {
        costs->steps = GREATER(costs->steps, run->next_step);
        costs->absent &= ~(unsigned)ABSENT_STEPS;
    }
    const Estimate profiled = run_profile_estimate(&profile);
    memcpy(costs->estimate.parts, profiled.parts, sizeof profiled.parts);
    Trace trace;
    trace_finish(&run->trace,
                 run->steps_are_cost ? costs->steps : GREATER(run->stepped, run->next_step),
                 &trace);
    runs->taker_failed = !runs->taker->take(runs->taker->context, &run->summary, &profile, &trace,
                                            &runs->taker_error);
}

static void close_run(RunReader *runs) {
    OpenRun *run = &runs->run;
    if (runs->state == READING && !runs->taker_failed)
        hand_on_run(runs);
    arena_release(&run->arena);
    *run = (OpenRun){.trace.arena = &run->arena, .profiles.arena = &run->arena};
    runs->state = SKIPPING;
}

/* ---- The summary */

static bool keep_text(RecordReader *reader, Arena *arena, const char *key, Text *text) {
    if (!record_text(reader, reader->record, key, OPTIONAL, text))
        return false;
    *text = arena_copy_text(arena, *text);
    return true;
}

static bool read_costs(RecordReader *reader, OpenRun *run) {
    const json_t *record = reader->record;
    RunCosts *costs = &run->summary.costs;
    Text method = {0}, processor = {0};
    if (!record_count(reader, record, "steps", OPTIONAL, &costs->steps) ||
        !record_count(reader, record, "stepped", OPTIONAL, &run->stepped) ||
        !record_count(reader, record, "cycles", OPTIONAL, &costs->estimate.cycles) ||
        !record_count(reader, record, "unknown_calls", OPTIONAL, &costs->estimate.unknown_calls) ||
        !record_count(reader, record, "allocations", OPTIONAL, &costs->allocations) ||
        !record_count(reader, record, "bytes_allocated", OPTIONAL, &costs->bytes_allocated) ||
        !record_count(reader, record, "timed_cycles", OPTIONAL, &costs->timed_cycles) ||
        !record_text(reader, record, "method", OPTIONAL, &method) ||
        !record_text(reader, record, "processor", OPTIONAL, &processor))
        return false;
    costs->absent = ABSENT_DETAILS;
#define NOTE_ABSENCE(name, member, absence)                                                        \
    costs->absent |= json_is_integer(json_object_get(record, name)) ? 0 : (absence);
    RUN_COUNTS(NOTE_ABSENCE)
    costs->method = method.length ? hash_of(method, 0) : 0;
    costs->processor = hash_of(processor, 0);
    run->steps_are_cost = !json_object_get(record, "stepped");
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
        !record_text(reader, record, "input", OPTIONAL, &input) || !read_costs(reader, &runs->run))
        return false;
    Interner *cases = &runs->taker->cases;
    if (interner_find(cases, name) != TABLE_NONE)
        return record_fail(reader, "%.*s has a run of the case '%.*s' already",
                           TEXT_FORMAT(subject->module->path), TEXT_FORMAT(name));
    const uint32_t number = interner_add_copy(subject->arena, cases, name);
    run->module = subject->module->module;
    run->stage = subject->module->stage.name;
    run->case_name = cases->texts.items[number];
    run->entry = record_function_name(subject, item);
    run->outcome = outcome;
    run->input = digest_of(input);
    run->state = digest_combine(digest_of(text_of(outcome_names[outcome])),
                                digest_combine(digest_of(run->returned), digest_of(state)));
    run->result = digest_combine(run->state, digest_of(run->output));
    runs->state = READING;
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
    trace_enter(&run->trace,
                trace_function(&run->trace, record_function_name(reader->subject, item)),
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
        return supplied_profile_read(reader, &runs->run.profiles);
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
    runs.run.profiles.arena = &runs.run.arena;
    records_read(reader, content, true, read_record, &runs);
    close_run(&runs);
    if (runs.taker_failed)
        *reader->error = runs.taker_error;
    return !runs.taker_failed;
}
