/* trace_builder.c: making a trace from calls, iterations and events. A frame or an iteration
 * enters the trace with the first event that needs it, so what is left out costs no memory. */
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
    const uint32_t index = interner_add_copy(builder->arena, &builder->texts, text);
    builder->failed |= index == TABLE_NONE;
    return index;
}

uint32_t trace_function(TraceBuilder *builder, FunctionName name) {
    SCOPED(buffer_release) Buffer key = {0};
    function_name_pack(name, &key);
    const uint32_t index =
        key.failed ? TABLE_NONE
                   : interner_add_copy(builder->arena, &builder->function_keys, buffer_text(&key));
    buffer_release(&key);
    builder->failed |= index == TABLE_NONE;
    if (index == builder->trace.functions.count) {
        Unpacker copy = {builder->function_keys.texts.items[index]};
        builder->failed |=
            !VECTOR_PUSH(builder->arena, &builder->trace.functions, function_name_unpack(&copy));
    }
    return index;
}

void trace_enter(TraceBuilder *builder, uint32_t function, StatementId call,
                 const TraceValue *arguments, uint32_t argument_count) {
    const OpenFrame frame = {function, call, builder->open_arguments.count, argument_count,
                             TRACE_NONE};
    for (uint32_t i = 0; i < argument_count; i++)
        builder->failed |= !VECTOR_PUSH(builder->arena, &builder->open_arguments, arguments[i]);
    builder->failed |= !VECTOR_PUSH(builder->arena, &builder->stack, frame);
}

void trace_leave(TraceBuilder *builder, uint32_t depth) {
    if (depth >= builder->stack.count)
        return;
    builder->open_arguments.count = builder->stack.items[depth].first_argument;
    builder->stack.count = depth;
}

static OpenFrame *innermost(TraceBuilder *builder) {
    return builder->stack.count && !builder->failed
               ? &builder->stack.items[builder->stack.count - 1]
               : NULL;
}

void trace_iterate(TraceBuilder *builder, const uint64_t *coordinates, uint32_t count) {
    OpenFrame *frame = innermost(builder);
    if (!frame)
        return;
    frame->depth = count < COORDINATE_LIMIT ? count : COORDINATE_LIMIT;
    uint32_t same = 0;
    while (same < frame->depth && same < frame->kept_depth &&
           frame->coordinates[same] == coordinates[same])
        same++;
    frame->kept_depth = same;
    for (uint32_t i = same; i < frame->depth; i++)
        frame->coordinates[i] = coordinates[i];
}

static bool keep_frame(TraceBuilder *builder, uint32_t depth) {
    Trace *trace = &builder->trace;
    OpenFrame *open = &builder->stack.items[depth];
    const TraceFrame frame = {open->function, depth ? open[-1].kept : TRACE_NONE, open->call,
                              trace->arguments.count, open->argument_count};
    for (uint32_t i = 0; i < open->argument_count; i++)
        if (!VECTOR_PUSH(builder->arena, &trace->arguments,
                         builder->open_arguments.items[open->first_argument + i]))
            return false;
    open->kept = trace->frames.count;
    return VECTOR_PUSH(builder->arena, &trace->frames, frame);
}

/* The innermost frame, with it and its callers in the trace; or NULL. */
static OpenFrame *keep_stack(TraceBuilder *builder) {
    if (!innermost(builder))
        return NULL;
    uint32_t depth = builder->stack.count;
    while (depth && builder->stack.items[depth - 1].kept == TRACE_NONE)
        depth--;
    for (; depth < builder->stack.count && !builder->failed; depth++)
        builder->failed = !keep_frame(builder, depth);
    return innermost(builder);
}

static uint32_t keep_iteration(TraceBuilder *builder, OpenFrame *frame) {
    for (; frame->kept_depth < frame->depth; frame->kept_depth++) {
        const uint32_t level = frame->kept_depth;
        const TraceIteration iteration = {level ? frame->iterations[level - 1] : TRACE_NONE,
                                          frame->coordinates[level]};
        frame->iterations[level] = builder->trace.iterations.count;
        builder->failed |= !VECTOR_PUSH(builder->arena, &builder->trace.iterations, iteration);
    }
    return frame->depth ? frame->iterations[frame->depth - 1] : TRACE_NONE;
}

void trace_hold(TraceBuilder *builder, StatementId statement, TraceValue value) {
    const OpenFrame *frame = keep_stack(builder);
    if (frame)
        builder->failed |= !VECTOR_PUSH(builder->arena, &builder->trace.held,
                                        (TraceHeld){frame->kept, statement, value});
}

uint32_t trace_add(TraceBuilder *builder, uint64_t step, StatementId statement, TraceValue value) {
    OpenFrame *frame = keep_stack(builder);
    if (!frame)
        return TRACE_NONE;
    const TraceEvent event = {step, frame->kept, statement, keep_iteration(builder, frame), value};
    builder->failed |= !VECTOR_PUSH(builder->arena, &builder->trace.events, event);
    return builder->failed ? TRACE_NONE : builder->trace.events.count - 1;
}

void trace_set_value(TraceBuilder *builder, uint32_t event, TraceValue value) {
    if (event != TRACE_NONE)
        builder->trace.events.items[event].value = value;
}

bool trace_finish(TraceBuilder *builder, uint64_t step_count, Trace *trace, Error *error) {
    *trace = builder->trace;
    trace->step_count = step_count;
    trace->texts = builder->texts.texts;
    return !builder->failed || error_memory(error);
}
