/* pass_bisection.c: a binary search over the steps, which passes over those that cannot run. */
#include "engine/run/pass_bisection.h"

#include "engine/passes/versions.h"
#include "engine/run/difference/contrast.h"
#include "engine/run/difference/first_difference.h"
#include "engine/run/undefined.h"

typedef struct {
    const BisectionRequest *request;
    Definitions definitions;
    Error obstacle; /* why the latest step that was tried could not run */
} Bisector;

typedef struct {
    BoundCase bound;
    RunSummary summary;
} Probe;

/* False if the module after that step is not known, or the case cannot run on it. */
static bool probe_step(Arena *arena, Bisector *bisector, uint32_t step, Probe *probe) {
    const BisectionRequest *request = bisector->request;
    SCOPED(buffer_release) Buffer text = {0};
    if (!versions_add_module(request->history, &bisector->definitions, step, &text))
        return false;
    const LlvmModule *module =
        llvm_load(arena, "the dump", buffer_finish(&text, arena), &bisector->obstacle);
    if (!module)
        return false;
    const uint32_t count = request->program->program.unit_count;
    VmUnit *units = ARENA_ARRAY(arena, VmUnit, count);
    memcpy(units, request->program->program.units, count * sizeof *units);
    units[0].module = module;
    CaseProgram *program = ARENA_NEW(arena, CaseProgram);
    *program = (CaseProgram){.arena = arena,
                             .program = vm_link(arena, units, count),
                             .units = units,
                             .unit_count = count};
    probe->bound = cases_bind(arena, request->cases, request->subject, program);
    if (probe->bound.fit != CASE_FITS)
        return error_set(&bisector->obstacle, "%.*s", TEXT_FORMAT(probe->bound.reason));
    case_run_once(arena, &probe->bound, NULL, &probe->summary);
    if (probe->summary.outcome == OUTCOME_UNSUPPORTED)
        return error_set(&bisector->obstacle, "%.*s", TEXT_FORMAT(probe->summary.message));
    return true;
}

typedef enum { STEP_UNKNOWN, STEP_GOOD, STEP_BAD } StepResult;

/* A result that differs only as addresses do is the same. */
static StepResult judge_step(Bisector *bisector, const Probe *start, uint32_t step) {
    SCOPED(arena_release) Arena arena = {0};
    Probe probe;
    RunContrast contrast;
    if (!probe_step(&arena, bisector, step, &probe))
        return STEP_UNKNOWN;
    if (probe.summary.outcome != start->summary.outcome)
        return STEP_BAD;
    if (!outcome_is_normal_end(probe.summary.outcome) ||
        digest_equal(probe.summary.result, start->summary.result))
        return STEP_GOOD;
    const ContrastRequest request = {.cases = {&start->bound, &probe.bound}};
    const bool varies = runs_contrast(&arena, &request, &contrast, &bisector->obstacle) &&
                        contrast.change == RESULT_VARIES;
    return varies ? STEP_GOOD : STEP_BAD;
}

/* Tries the steps strictly between the two, outwards from the middle. Returns whether one ran. */
static bool narrow(Bisector *bisector, const Probe *start, PassBisection *range) {
    const uint32_t between = range->bad - range->good - 1, middle = range->good + 1 + between / 2;
    for (uint32_t i = 0; i < between; i++) {
        const uint32_t step = i % 2 ? middle - (i + 1) / 2 : middle + i / 2;
        const StepResult result = judge_step(bisector, start, step);
        if (result != STEP_UNKNOWN) {
            *(result == STEP_GOOD ? &range->good : &range->bad) = step;
            return true;
        }
    }
    return false;
}

static void name_suspects(const PassHistory *history, const PassBisection *range, Buffer *out) {
    enum { MOST_NAMED = 6 };
    SCOPED(arena_release) Arena arena = {0};
    Interner names = {0};
    for (uint32_t step = range->good + 1; step <= range->bad; step++)
        interner_add(&arena, &names, history->steps.items[step].name);
    buffer_add_string(
        out, "The dump is too partial to tell which pass changes the result. It is one of ");
    for (uint32_t i = 0; i < LESSER(names.texts.count, MOST_NAMED); i++)
        buffer_format(out, "%s%s", i ? ", " : "", text_brief(&arena, names.texts.items[i]).bytes);
    buffer_add_string(out, names.texts.count > MOST_NAMED ? " and others." : ".");
}

static void explain(Arena *arena, Bisector *bisector, const Probe *start, PassBisection *range) {
    SCOPED(arena_release) Arena scratch = {0};
    SCOPED(buffer_release) Buffer out = {0};
    Probe probes[SIDE_COUNT];
    if (range->pass.length)
        buffer_format(&out, "The first pass that changes the result is %s.",
                      text_brief(&scratch, range->pass).bytes);
    else
        name_suspects(bisector->request->history, range, &out);
    if (probe_step(&scratch, bisector, range->good, &probes[SIDE_BEFORE]) &&
        probe_step(&scratch, bisector, range->bad, &probes[SIDE_AFTER])) {
        RunContrast contrast = {.deeds = {run_describe_end(&scratch, &probes[0].summary),
                                          run_describe_end(&scratch, &probes[1].summary)}};
        const ContrastRequest request = {.cases = {&probes[0].bound, &probes[1].bound}};
        if (!outcome_is_cut_short(probes[0].summary.outcome) &&
            !outcome_is_cut_short(probes[1].summary.outcome))
            runs_contrast(&scratch, &request, &contrast, &bisector->obstacle);
        ComparedRun runs[SIDE_COUNT];
        for (Side side = 0; side < SIDE_COUNT; side++)
            runs[side] = (ComparedRun){&probes[side].bound, probes[side].summary.costs.steps,
                                       contrast.spots[side], contrast.deeds[side]};
        RunDifference difference;
        first_difference_find(&scratch, &runs[SIDE_BEFORE], &runs[SIDE_AFTER], &difference);
        buffer_format(&out, " Before, the case %.*s; after, it %.*s.",
                      TEXT_FORMAT(contrast.deeds[SIDE_BEFORE]),
                      TEXT_FORMAT(contrast.deeds[SIDE_AFTER]));
        if (difference.found)
            buffer_format(&out, " The run %.*s.", TEXT_FORMAT(difference.description));
    }
    const Text undefined = undefined_find(&scratch, &start->bound);
    if (undefined.length)
        buffer_format(&out, " %s", undefined.bytes);
    range->sentences = buffer_finish(&out, arena);
}

bool passes_bisect(Arena *arena, const BisectionRequest *request, PassBisection *bisection,
                   Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const PassHistory *history = request->history;
    Bisector bisector = {request, definitions_gather(&scratch, history)};
    Probe start;
    *bisection = (PassBisection){.bad = history->steps.count};
    error_set(&bisector.obstacle, "it shows no whole module in LLVM IR");
    if (!probe_step(&scratch, &bisector, 0, &start))
        return error_set(error, "the case '%s' cannot run on the dump: %s",
                         request->subject->name.bytes, bisector.obstacle.message);
    StepResult last = STEP_UNKNOWN;
    while (last == STEP_UNKNOWN && --bisection->bad > 0)
        last = judge_step(&bisector, &start, bisection->bad);
    bisection->has_changed = last == STEP_BAD;
    if (!bisection->has_changed)
        return true;
    while (narrow(&bisector, &start, bisection))
        continue;
    bisection->pass = history->steps.items[bisection->bad].name;
    for (uint32_t step = bisection->good + 1; step < bisection->bad; step++)
        if (!text_equal(history->steps.items[step].name, bisection->pass))
            bisection->pass = (Text){0};
    explain(arena, &bisector, &start, bisection);
    return true;
}
