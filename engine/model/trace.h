/* trace.h: the stored part of a run's statement instances, whether the VM or a plugin ran them.
 * An event's step is the number of steps that the run had taken before it, so a phi, which is no
 * step, shares that of the next statement. A long run keeps only some windows of steps, and a gap
 * between two events' steps is what was left out. */
#pragma once

#include "engine/base/table.h"
#include "engine/model/run.h"

#define NO_STEP UINT64_MAX
#define TRACE_NONE UINT32_MAX

/* Kept at the start and at the end of a run, and around each step of interest. */
#define TRACE_WINDOW_STEPS UINT64_C(8192)

/* The blobs of a pair of commits that hold a case's two traces around their first difference. */
#define TRACE_DIFFERENCE_BEFORE "trace-before"
#define TRACE_DIFFERENCE_AFTER "trace-after"

typedef struct {
    uint64_t bits; /* as in an Observation; for VALUE_TEXT an index into the trace's texts */
    uint8_t kind;  /* ValueKind */
    uint32_t type; /* the index of a text that names its run-time type, or TRACE_NONE */
    /* The event that handed this value on, or TRACE_NONE: for a load the store, for a call the
     * callee's return, and for a store, a phi, a return or an argument the one that computed it.
     * Any other operand comes from the frame's latest event of the statement that defines it. */
    uint32_t origin;
} TraceValue;

#define TRACE_NO_VALUE ((TraceValue){.kind = VALUE_NONE, .type = TRACE_NONE, .origin = TRACE_NONE})

/* A call comes before its callee's events and holds what it returned. A store holds what it
 * stored, a return what it returned and a branch its condition. */
typedef struct {
    uint64_t step;
    uint32_t frame;
    StatementId statement;
    uint32_t iteration; /* or TRACE_NONE outside any cycle */
    TraceValue value;
} TraceEvent;

/* One activation of a function. */
typedef struct {
    uint32_t function;
    uint32_t parent;  /* an earlier frame, or TRACE_NONE */
    StatementId call; /* in the parent, or NO_STATEMENT */
    uint32_t first_argument, argument_count;
} TraceFrame;

/* One turn of a cycle. The counts from the outermost parent inwards are its coordinates. */
typedef struct {
    uint32_t parent; /* an earlier iteration, or TRACE_NONE */
    uint64_t count;
} TraceIteration;

/* A value that a kept event uses, although the step that produced it was left out. */
typedef struct {
    uint32_t frame;
    StatementId statement;
    TraceValue value;
} TraceHeld;

typedef struct {
    uint64_t step_count;       /* of the whole run */
    VECTOR(TraceEvent) events; /* by step */
    VECTOR(TraceFrame) frames;
    VECTOR(TraceValue) arguments;
    VECTOR(TraceIteration) iterations;
    VECTOR(TraceHeld) held;
    VECTOR(FunctionName) functions;
    TextVector texts;
} Trace;

void trace_pack(const Trace *trace, Buffer *out);
/* Borrows from blob. Every index in the result is valid, but for statements, which only the
 * functions' listings can bound. */
bool trace_unpack(Arena *arena, Text blob, Trace *trace, Error *error);

/* Follows a run's calls and iterations, and keeps only those that an added event needs.
 * Start with {.arena = arena}. */
typedef struct {
    Arena *arena;
    Trace trace;
    Interner texts, function_keys;
    VECTOR(struct TraceOpenFrame) stack;
    VECTOR(TraceValue) open_arguments;
} TraceBuilder;

/* Both copy what they are given, and return its index. */
uint32_t trace_text(TraceBuilder *builder, Text text);
uint32_t trace_function(TraceBuilder *builder, FunctionName name);

void trace_enter(TraceBuilder *builder, uint32_t function, StatementId call,
                 const TraceValue *arguments, uint32_t argument_count);
/* Leaves frames until `depth` remain. */
void trace_leave(TraceBuilder *builder, uint32_t depth);

/* These apply to the innermost frame, and do nothing if there is none. */
void trace_iterate(TraceBuilder *builder, const uint64_t *coordinates, uint32_t count);
void trace_hold(TraceBuilder *builder, StatementId statement, TraceValue value);
/* Steps must not fall. Returns the event's index, or TRACE_NONE. */
uint32_t trace_add(TraceBuilder *builder, uint64_t step, StatementId statement, TraceValue value);

/* For a call, once it has returned. event may be TRACE_NONE. */
void trace_set_value(TraceBuilder *builder, uint32_t event, TraceValue value);
/* The trace lives in the builder's arena. */
void trace_finish(TraceBuilder *builder, uint64_t step_count, Trace *trace);
