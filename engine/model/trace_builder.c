/* trace_builder.c: making a trace from calls, iterations and events. A frame or an iteration
 * enters the trace with the first event that needs it, so what is left out costs no memory. */
#include <assert.h>

#include "engine/model/run_packing.h"
#include "engine/model/trace.h"

/* Cycles nested deeper than this keep their outer coordinates only. */
enum { COORDINATE_LIMIT = 16 };

typedef struct TraceOpenFrame {
    uint32_t function;
    StatementId call;
    uint32_t first_argument, argument_count; /* into open_arguments */
    uint32_t kept;                           /* its frame in the trace, or TRACE_NONE */
    uint32_t depth, kept_depth;              /* of its cycles, and how many are in the trace */
    uint64_t coordinates[COORDINATE_LIMIT];
    uint32_t iterations[COORDINATE_LIMIT];
} OpenFrame;

uint32_t trace_text(TraceBuilder *builder, Text text) {
    return interner_add_copy(builder->arena, &builder->texts, text);
}

uint32_t trace_function(TraceBuilder *builder, FunctionName name) {
    SCOPED(buffer_release) Buffer key = {0};
    function_name_pack(name, &key);
    const uint32_t index =
        interner_add_copy(builder->arena, &builder->function_keys, buffer_text(&key));
    if (index == builder->trace.functions.count) {
        /* The trace's name of the function borrows from the interner's copy of the key. */
        Unpacker copy = {.rest = builder->function_keys.texts.items[index]};
        VECTOR_PUSH(builder->arena, &builder->trace.functions, function_name_unpack(&copy));
    }
    return index;
}

void trace_enter(TraceBuilder *builder, uint32_t function, StatementId call,
                 const TraceValue *arguments, uint32_t argument_count) {
    const OpenFrame frame = {.function = function,
                             .call = call,
                             .first_argument = builder->open_arguments.count,
                             .argument_count = argument_count,
                             .kept = TRACE_NONE};
    for (uint32_t i = 0; i < argument_count; i++)
        VECTOR_PUSH(builder->arena, &builder->open_arguments, arguments[i]);
    VECTOR_PUSH(builder->arena, &builder->stack, frame);
}

void trace_leave(TraceBuilder *builder, uint32_t depth) {
    if (depth >= builder->stack.count)
        return;
    builder->open_arguments.count = builder->stack.items[depth].first_argument;
    builder->stack.count = depth;
}

static OpenFrame *innermost(TraceBuilder *builder) {
    if (!builder->stack.count)
        return NULL;
    return &builder->stack.items[builder->stack.count - 1];
}

void trace_iterate(TraceBuilder *builder, const uint64_t *coordinates, uint32_t count) {
    OpenFrame *frame = innermost(builder);
    if (!frame)
        return;
    frame->depth = LESSER(count, COORDINATE_LIMIT);
    /* The iterations of outer cycles that have not turned are in the trace already. */
    const uint32_t reusable = LESSER(frame->depth, frame->kept_depth);
    uint32_t same = 0;
    while (same < reusable && frame->coordinates[same] == coordinates[same])
        same++;
    frame->kept_depth = same;
    for (uint32_t i = same; i < frame->depth; i++)
        frame->coordinates[i] = coordinates[i];
}

/* Adds the open frame at that depth to the trace, which holds its caller already. */
static void keep_frame(TraceBuilder *builder, uint32_t depth) {
    Trace *trace = &builder->trace;
    OpenFrame *open = &builder->stack.items[depth];
    const TraceFrame frame = {.function = open->function,
                              .parent = depth ? open[-1].kept : TRACE_NONE,
                              .call = open->call,
                              .first_argument = trace->arguments.count,
                              .argument_count = open->argument_count};
    for (uint32_t i = 0; i < open->argument_count; i++)
        VECTOR_PUSH(builder->arena, &trace->arguments,
                    builder->open_arguments.items[open->first_argument + i]);
    open->kept = trace->frames.count;
    VECTOR_PUSH(builder->arena, &trace->frames, frame);
}

/* Adds the open frames that the trace lacks. Returns the innermost one, or NULL if none is open. */
static OpenFrame *keep_stack(TraceBuilder *builder) {
    uint32_t depth = builder->stack.count;
    while (depth && builder->stack.items[depth - 1].kept == TRACE_NONE)
        depth--;
    for (; depth < builder->stack.count; depth++)
        keep_frame(builder, depth);
    return innermost(builder);
}

/* Adds the frame's iterations that the trace lacks. Returns the innermost one, or TRACE_NONE. */
static uint32_t keep_iteration(TraceBuilder *builder, OpenFrame *frame) {
    for (; frame->kept_depth < frame->depth; frame->kept_depth++) {
        const uint32_t level = frame->kept_depth;
        const TraceIteration iteration = {.parent =
                                              level ? frame->iterations[level - 1] : TRACE_NONE,
                                          .count = frame->coordinates[level]};
        frame->iterations[level] = builder->trace.iterations.count;
        VECTOR_PUSH(builder->arena, &builder->trace.iterations, iteration);
    }
    return frame->depth ? frame->iterations[frame->depth - 1] : TRACE_NONE;
}

void trace_hold(TraceBuilder *builder, StatementId statement, TraceValue value) {
    const OpenFrame *frame = keep_stack(builder);
    if (!frame)
        return;
    const TraceHeld held = {.frame = frame->kept, .statement = statement, .value = value};
    VECTOR_PUSH(builder->arena, &builder->trace.held, held);
}

uint32_t trace_add(TraceBuilder *builder, uint64_t step, StatementId statement, TraceValue value) {
    OpenFrame *frame = keep_stack(builder);
    if (!frame)
        return TRACE_NONE;
    const TraceEvent event = {.step = step,
                              .frame = frame->kept,
                              .statement = statement,
                              .iteration = keep_iteration(builder, frame),
                              .value = value};
    VECTOR_PUSH(builder->arena, &builder->trace.events, event);
    return builder->trace.events.count - 1;
}

void trace_set_value(TraceBuilder *builder, uint32_t event, TraceValue value) {
    if (event == TRACE_NONE)
        return;
    assert(event < builder->trace.events.count);
    builder->trace.events.items[event].value = value;
}

void trace_finish(TraceBuilder *builder, uint64_t step_count, Trace *trace) {
    *trace = builder->trace;
    trace->step_count = step_count;
    trace->texts = builder->texts.texts;
}
