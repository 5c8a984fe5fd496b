/* records_test.c: what plugin records become, and how faulty ones are told of. */
#include "engine/ingest/items.h"
#include "engine/ingest/records/supplement.h"
#include "engine/ingest/records/supplied_runs.h"
#include "tests/support/formats.h"

#define DATA "tests/data/records/"

typedef struct {
    Code code;
    Supplement supplement;
    ProblemList problems;
    uint32_t run_count;
    RunProfile profile;
    Trace trace;
} Reading;

static bool take_run(void *context, const RunSummary *summary, const RunProfile *profile,
                     const Trace *trace, Error *error) {
    Reading *reading = context;
    Buffer packed[2] = {{0}};
    assert_text_equal(summary->stage, "typed.jlir");
    reading->run_count++;
    run_profile_pack(profile, &packed[0]);
    trace_pack(trace, &packed[1]);
    return run_profile_unpack(test_arena(), buffer_finish(&packed[0], test_arena()),
                              &reading->profile, error) &&
           trace_unpack(test_arena(), buffer_finish(&packed[1], test_arena()), &reading->trace,
                        error);
}

static void read_records(const char *records, Reading *reading) {
    *reading = (Reading){code_of_file(DATA "x.typed.jlir")};
    const CommitFile module = {TEXT("x.typed.jlir"), .module = TEXT("x"),
                               .stage = stage_make(TEXT("typed.jlir"))};
    const CommitFile file = {TEXT("r")};
    RecordSubject subject = {test_arena(), &module, &reading->code.unit};
    Error error;
    RecordReader code = {&subject, &file, test_arena(), &reading->problems, &error}, runs = code;
    supplement_read(&code, text_of(records), &reading->supplement);
    assert_succeeds(supplied_runs_read(&runs, text_of(records), &(RunTaker){take_run, reading}),
                    &error);
}

static void test_code(void **state) {
    (void)state;
    Reading reading;
    read_records(test_read(DATA "x.records.jsonl"), &reading);
    assert_int_equal(reading.problems.count, 0);
    Arena *arena = test_arena();
    ItemSummary summary;
    Listing listing;
    Annotations annotations;
    CodeHashes hashes;
    Error error;
    UnitAnalyses *facts = unit_analyses_prepare(arena, &reading.code.unit, &error);
    assert_succeeds(facts &&
                        item_describe(arena, &reading.code.unit, 0, &summary, &listing, &error) &&
                        unit_analyses_annotate(arena, facts, 0, &listing, &annotations,
                                               &summary.metrics, &error),
                    &error);
    assert_int_equal(annotations.statements[1].kind, LATTICE_UNKNOWN);
    assert_int_equal(annotations.returned.lost_at, 3);
    supplement_apply(arena, &reading.supplement, 0, &summary, &listing, &annotations);
    assert_int_equal(annotations.statements[1].kind, LATTICE_ABSTRACT);
    assert_text_equal(annotations.statements[1].text, "Weight");
    assert_int_equal(annotations.returned.lost_at, 1);
    assert_text_equal(summary.callees[0], "weigh(::Bag)");
    assert_contains(listing_text(&listing, &cleanup_defaults), "::Weight → weigh(::Bag)\n");
    listing_hash(&listing, &hashes);
    assert_int_equal(status_of_hashes(&summary.hashes, &hashes), STATUS_SAME);
}

static void test_run_records(void **state) {
    (void)state;
    Reading reading;
    read_records(test_read(DATA "x.records.jsonl"), &reading);
    assert_int_equal(reading.run_count, 1);
    const FunctionProfile *function = &reading.profile.functions[0];
    assert_int_equal(function->block_counts[1], 2);
    assert_memory_equal(function->edge_counts, ((uint64_t[]){1, 1, 1, 1}), 4 * sizeof(uint64_t));
    assert_text_equal(reading.profile.texts[function->observations[1].types],
                      "Float64 all 2 times");
    assert_text_equal(reading.profile.texts[function->observations[3].types],
                      "Int64 once, Float64 once");
    const Trace *trace = &reading.trace;
    const TraceEvent *events = trace->events.items;
    assert_int_equal(trace->step_count, 20);
    assert_int_equal(trace->frames.items[1].call, 1);
    /* The call has the callee's value, and each read of s comes from its latest assignment. */
    assert_text_equal(trace->texts.items[events[1].value.bits], "1.0");
    assert_int_equal(events[1].value.origin, 3);
    assert_int_equal(events[4].value.origin, 0);
    assert_int_equal(events[10].value.origin, 5);
    assert_int_equal(trace->iterations.items[events[4].iteration].count, 0);
    assert_int_equal(trace->iterations.items[events[10].iteration].count, 1);
    assert_int_equal(events[11].step, 18);
    assert_int_equal(events[11].iteration, TRACE_NONE);
}

typedef struct {
    const char *message, *old, *replacement;
    uint32_t run_count;
} Fault;

static const Fault faults[] = {
    {"r:1: this irlens reads only version 1", "\"version\": 1", "\"version\": 2", 0},
    {"r:1: expected {\"record\": \"header\"", "\"header\"", "\"metric\"", 0},
    {"r:4:", "\"callee\":", "callee:", 1},
    {"r:4: 'record' is 'cal', but must be one of header, ", "\"call\"", "\"cal\"", 1},
    {"r:2: 'class' is 'vague'", "\"abstract\"", "\"vague\"", 1},
    {"r:2: expected a statement of 'twice(::Bag)' in x.typed.jlir, from 1 to 8", "2, \"class\"",
     "9, \"class\"", 1},
    {"r:4: x.typed.jlir defines no function 'no'", "\"callee\": \"weigh(::Bag)\"",
     "\"callee\": \"no\"", 1},
    {"r:5: expected an integer as 'value'", "\"value\": 7", "\"value\": 7.5", 1},
    {"r:7: expected a string as 'rule'", "\"heavy\"", "3", 1},
    {"r:9: expected a count as 'steps'", "20}", "-1}", 0},
    {"r:10: expected [from, to, count]", "[7, 2, 1]", "[7, 2]", 0},
    {"r:10: expected an object as 'types'", "{\"Int64\": 1}", "1", 0},
    {"r:14: expected an array as 'arguments'", "\"weigh(::Bag)\"}\n{\"record\": \"step\"",
     "\"weigh(::Bag)\", \"arguments\": 1}\n{\"record\": \"step\"", 0},
    {"r:25: 'step' must be at least 11", "18", "3", 0},
    {"r:22:", "\"statement\": 7}", "\"statem", 0},
    {"r:28: no frame is open", "{\"record\": \"leave\"}",
     "{\"record\": \"leave\"}\n{\"record\": \"leave\"}", 0},
    {"r:8: this record belongs to a run", "\n\n", "\n{\"record\": \"leave\"}\n", 1},
    {"r:28: x.typed.jlir has a run of the case 'twice(bag)' already",
     "\"stage\": \"optimized.jlir\", \"case\": \"other\", \"function\": \"elsewhere\"",
     "\"case\": \"twice(bag)\", \"function\": \"twice(::Bag)\"", 1},
};

static void test_fault(void **state) {
    const Fault *row = *state;
    Reading reading;
    read_records(test_replace(test_read(DATA "x.records.jsonl"), row->old, row->replacement),
                 &reading);
    assert_int_equal(reading.problems.count, 1);
    assert_contains(test_string(reading.problems.items[0].message), row->message);
    assert_int_equal(reading.run_count, row->run_count);
}

static void test_many_faults(void **state) {
    (void)state;
    const char *records = "{\"record\": \"header\", \"version\": 1}\n";
    for (int i = 0; i < 50; i++)
        records = test_format("%s[]\n", records);
    Reading reading;
    read_records(records, &reading);
    assert_int_equal(reading.problems.count, 21);
    assert_contains(test_string(reading.problems.items[20].message), "r:22: more records");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_code),
                                       cmocka_unit_test(test_run_records),
                                       cmocka_unit_test(test_many_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_fault, faults);
}
