/* trace.c: a trace, packed. Events are written as differences from the event before, so that the
 * turns of a loop repeat the same bytes and compress well. */
#include "engine/model/trace.h"

#include "engine/model/run_packing.h"

enum { HAS_TYPE = 1, HAS_ORIGIN = 2, KIND_SHIFT = 2, RECENT_COUNT = 256 };

/* What the next value is expected to be near. */
typedef struct {
    uint32_t event;
    uint64_t recent[RECENT_COUNT]; /* the bits last seen at a statement, modulo RECENT_COUNT */
} Context;

static void pack_value(Context *context, StatementId statement, TraceValue value, Buffer *out) {
    uint64_t head = (uint64_t)value.kind << KIND_SHIFT;
    if (value.type != TRACE_NONE)
        head |= HAS_TYPE;
    if (value.origin != TRACE_NONE)
        head |= HAS_ORIGIN;
    pack_unsigned(out, head);
    if (value.kind != VALUE_NONE) {
        uint64_t *recent = &context->recent[statement % RECENT_COUNT];
        pack_signed(out, (int64_t)(value.bits - *recent));
        *recent = value.bits;
    }
    if (head & HAS_TYPE)
        pack_unsigned(out, value.type);
    if (head & HAS_ORIGIN)
        pack_signed(out, (int64_t)context->event - value.origin);
}

static TraceValue unpack_value(Context *context, StatementId statement, const Trace *trace,
                               Unpacker *unpacker) {
    const uint64_t head = unpack_below(unpacker, (VALUE_TEXT + 1) << KIND_SHIFT);
    TraceValue value = TRACE_NO_VALUE;
    value.kind = (uint8_t)(head >> KIND_SHIFT);
    if (value.kind != VALUE_NONE) {
        uint64_t *recent = &context->recent[statement % RECENT_COUNT];
        *recent += (uint64_t)unpack_signed(unpacker);
        value.bits = *recent;
    }
    unpacker->failed |= value.kind == VALUE_TEXT && value.bits >= trace->texts.count;
    if (head & HAS_TYPE)
        value.type = (uint32_t)unpack_below(unpacker, trace->texts.count);
    if (head & HAS_ORIGIN) {
        value.origin = context->event - (uint32_t)unpack_signed(unpacker);
        unpacker->failed |= value.origin >= trace->events.count;
    }
    return value;
}

/* Packs an index as its distance from *last, and makes it the new *last. The number 0 stands for
 * TRACE_NONE, so distances from 0 upwards are stored one higher. */
static void pack_near(uint32_t index, uint32_t *last, Buffer *out) {
    if (index == TRACE_NONE) {
        pack_signed(out, 0);
        return;
    }
    const int64_t distance = (int64_t)index - *last;
    pack_signed(out, distance + (distance >= 0));
    *last = index;
}

static uint32_t unpack_near(Unpacker *unpacker, uint32_t *last, uint32_t limit) {
    const int64_t distance = unpack_signed(unpacker);
    if (distance == 0)
        return TRACE_NONE;
    const uint64_t index = *last + (uint64_t)(distance - (distance > 0));
    unpacker->failed |= index >= limit;
    *last = (uint32_t)index;
    return *last;
}

static void pack_events(const Trace *trace, Context *context, Buffer *out) {
    uint32_t frame = 0, statement = 0, iteration = 0;
    uint64_t step = 0;
    for (uint32_t i = 0; i < trace->events.count; i++) {
        const TraceEvent *event = &trace->events.items[i];
        pack_unsigned(out, event->step - step);
        step = event->step;
        context->event = i;
        pack_near(event->frame, &frame, out);
        pack_near(event->statement, &statement, out);
        pack_near(event->iteration, &iteration, out);
        pack_value(context, event->statement, event->value, out);
    }
}

static void unpack_events(Trace *trace, Context *context, Unpacker *unpacker) {
    uint32_t frame = 0, statement = 0, iteration = 0;
    uint64_t step = 0;
    for (uint32_t i = 0; i < trace->events.count && !unpacker->failed; i++) {
        TraceEvent *event = &trace->events.items[i];
        step += unpack_below(unpacker, trace->step_count - step + 1);
        event->step = step;
        context->event = i;
        event->frame = unpack_near(unpacker, &frame, trace->frames.count);
        event->statement = unpack_near(unpacker, &statement, NO_STATEMENT);
        event->iteration = unpack_near(unpacker, &iteration, trace->iterations.count);
        event->value = unpack_value(context, event->statement, trace, unpacker);
        unpacker->failed |= event->frame == TRACE_NONE || event->statement == NO_STATEMENT;
    }
}

void trace_pack(const Trace *trace, Buffer *out) {
    Context context = {0};
    const uint64_t counts[] = {trace->step_count,       trace->texts.count,  trace->functions.count,
                               trace->arguments.count,  trace->frames.count, trace->held.count,
                               trace->iterations.count, trace->events.count};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        pack_unsigned(out, counts[i]);
    for (uint32_t i = 0; i < trace->texts.count; i++)
        pack_text(out, trace->texts.items[i]);
    for (uint32_t i = 0; i < trace->functions.count; i++)
        function_name_pack(trace->functions.items[i], out);
    for (uint32_t i = 0; i < trace->arguments.count; i++)
        pack_value(&context, 0, trace->arguments.items[i], out);
    for (uint32_t i = 0; i < trace->frames.count; i++) {
        const TraceFrame *frame = &trace->frames.items[i];
        pack_unsigned(out, frame->function);
        pack_handle(out, frame->parent);
        pack_handle(out, frame->call);
        pack_unsigned(out, frame->argument_count);
    }
    for (uint32_t i = 0; i < trace->held.count; i++) {
        const TraceHeld *held = &trace->held.items[i];
        pack_unsigned(out, held->frame);
        pack_unsigned(out, held->statement);
        pack_value(&context, held->statement, held->value, out);
    }
    for (uint32_t i = 0; i < trace->iterations.count; i++) {
        pack_handle(out, trace->iterations.items[i].parent);
        pack_unsigned(out, trace->iterations.items[i].count);
    }
    pack_events(trace, &context, out);
}

static void unpack_frames(Trace *trace, Unpacker *unpacker) {
    uint32_t first_argument = 0;
    for (uint32_t i = 0; i < trace->frames.count; i++) {
        TraceFrame *frame = &trace->frames.items[i];
        frame->function = (uint32_t)unpack_below(unpacker, trace->functions.count);
        frame->parent = unpack_handle(unpacker, i);
        frame->call = unpack_handle(unpacker, NO_STATEMENT);
        frame->first_argument = first_argument;
        frame->argument_count =
            (uint32_t)unpack_below(unpacker, (uint64_t)trace->arguments.count - first_argument + 1);
        first_argument += frame->argument_count;
    }
}

/* Reads a vector's count and makes room for that many items. */
#define UNPACK_SIZE(arena, unpacker, vector)                                                       \
    do {                                                                                           \
        (vector)->count = unpack_count(unpacker);                                                  \
        VECTOR_RESERVE(arena, vector, (vector)->count);                                            \
    } while (0)

bool trace_unpack(Arena *arena, Text blob, Trace *trace, Error *error) {
    Unpacker unpacker = {.rest = blob};
    Context context = {0};
    *trace = (Trace){.step_count = unpack_unsigned(&unpacker)};
    UNPACK_SIZE(arena, &unpacker, &trace->texts);
    UNPACK_SIZE(arena, &unpacker, &trace->functions);
    UNPACK_SIZE(arena, &unpacker, &trace->arguments);
    UNPACK_SIZE(arena, &unpacker, &trace->frames);
    UNPACK_SIZE(arena, &unpacker, &trace->held);
    UNPACK_SIZE(arena, &unpacker, &trace->iterations);
    UNPACK_SIZE(arena, &unpacker, &trace->events);
    for (uint32_t i = 0; i < trace->texts.count; i++)
        trace->texts.items[i] = unpack_text(&unpacker);
    for (uint32_t i = 0; i < trace->functions.count; i++)
        trace->functions.items[i] = function_name_unpack(&unpacker);
    for (uint32_t i = 0; i < trace->arguments.count; i++)
        trace->arguments.items[i] = unpack_value(&context, 0, trace, &unpacker);
    unpack_frames(trace, &unpacker);
    for (uint32_t i = 0; i < trace->held.count; i++) {
        TraceHeld *held = &trace->held.items[i];
        held->frame = (uint32_t)unpack_below(&unpacker, trace->frames.count);
        held->statement = (uint32_t)unpack_below(&unpacker, NO_STATEMENT);
        held->value = unpack_value(&context, held->statement, trace, &unpacker);
    }
    for (uint32_t i = 0; i < trace->iterations.count; i++) {
        trace->iterations.items[i].parent = unpack_handle(&unpacker, i);
        trace->iterations.items[i].count = unpack_unsigned(&unpacker);
    }
    unpack_events(trace, &context, &unpacker);
    return unpack_end(&unpacker, "trace", error);
}
