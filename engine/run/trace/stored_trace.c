/* stored_trace.c: a trace keeps a few windows of a run's steps. Within a window every statement is
 * watched. Between windows the machine runs at almost full speed, and when the next window opens,
 * vm_history tells which frames are on the stack and which iteration each is in. */
#include "engine/run/trace/stored_trace.h"

#include "engine/run/cases/values.h"
#include "engine/run/trace/walk.h"

enum {
    CALLERS_KEPT = 64,    /* of the stack at the start of a window */
    SMALL_STORE_SIZE = 32 /* up to here a store is indexed byte by byte */
};

/* A run that met a step limit this high is taken to be endless; its end is not worth the wait. */
#define ENDLESS_STEPS UINT64_C(250000000)

/* In `latest`, for a value that the trace holds from before the window. */
#define HELD (TRACE_NONE - 1)

typedef struct {
    uint64_t start, end; /* steps; end is not in it */
} Window;

enum { WINDOW_START, WINDOW_END, WINDOW_FOCUS, WINDOW_COUNT };

/* Parallel to the walk's frames. */
typedef struct {
    uint32_t first_argument;
    uint32_t serial;  /* new for each window, since what the frame did between them is unknown */
    uint32_t call;    /* the event of the call that it is making, or TRACE_NONE */
    StatementId next; /* the one that runs next in its block, or NO_STATEMENT */
} Activation;

typedef struct {
    VmAddress address;
    uint64_t size;
    uint32_t event;
} Write;

typedef struct {
    Arena *arena;
    TraceBuilder builder;
    Walk walk;
    Window windows[WINDOW_COUNT];
    VECTOR(Activation) activations;
    VECTOR(TraceValue) arguments;
    uint32_t serial_count;
    HandleMap latest; /* from a frame's serial and a statement to its last event */
    VECTOR(Write) writes;
    HandleMap small_writes;    /* from the address of a byte */
    HandleVector large_writes; /* in order; both index `writes` */
    HandleVector phi_origins;  /* of the current block's phis */
    uint32_t read_from;        /* the write that the current statement loads from, or TRACE_NONE */
    uint64_t read_size;
    uint32_t last_return; /* the previous statement's event if that was a ret, or TRACE_NONE */
    bool keeping;         /* the run is within a window */
    bool only_start;      /* the run stops after its first window */
} Tracer;

static Activation *top(Tracer *tracer) {
    assert(tracer->activations.count > 0);
    return &tracer->activations.items[tracer->activations.count - 1];
}

static uint64_t latest_key(const Activation *activation, StatementId statement) {
    return (uint64_t)activation->serial << 32 | statement;
}

static uint32_t origin_of(const Tracer *tracer, const Activation *activation, LlvmValue value) {
    if (llvm_value_kind(value) == LLVM_ARGUMENT)
        return tracer->arguments.items[activation->first_argument + llvm_value_index(value)].origin;
    if (llvm_value_kind(value) != LLVM_RESULT)
        return TRACE_NONE;
    const uint32_t event =
        handle_map_get(&tracer->latest, latest_key(activation, llvm_value_index(value)));
    return event == HELD ? TRACE_NONE : event;
}

static TraceValue show(Tracer *tracer, Vm *vm, const VmFunction *function, LlvmTypeId type,
                       const uint64_t *words) {
    TraceValue value = TRACE_NO_VALUE;
    if (!tracer->keeping) { /* what a pointer led to when its call began is no longer known */
        if (words)
            value.kind = vm_value_shown(function->module, type, words, &value.bits);
        return value;
    }
    SCOPED(arena_release) Arena scratch = {0};
    SCOPED(buffer_release) Buffer text = {0};
    value.kind = value_show(&scratch, vm, function->module, type, words, &value.bits, &text);
    if (value.kind == VALUE_TEXT)
        value.bits = trace_text(&tracer->builder, buffer_text(&text));
    const uint32_t width = function->module->types[type].bits;
    if (value.kind == VALUE_INTEGER && width == 8 && (int64_t)value.bits < 0) {
        /* A first difference shows a byte as unsigned, so the trace shows that form too. */
        buffer_format(&text, "(u8 %u)", (uint8_t)value.bits);
        value.type = trace_text(&tracer->builder, buffer_text(&text));
    }
    return value;
}

static void tell_iteration(Tracer *tracer, const Vm *vm, uint32_t level) {
    const WalkFrame *frame = &tracer->walk.frames.items[level];
    if (frame->block != NO_BLOCK)
        trace_iterate(&tracer->builder, vm_history(vm, level).coordinates,
                      frame->plan->blocks[frame->block].depth);
}

/* Tells the builder of the frames from level `first` to the one below `end`. */
static void tell_frames(Tracer *tracer, Vm *vm, uint32_t first, uint32_t end) {
    for (uint32_t level = first; level < end; level++) {
        const WalkFrame *frame = &tracer->walk.frames.items[level];
        Activation *activation = &tracer->activations.items[level];
        StatementId call = NO_STATEMENT;
        if (level)
            vm_frame(vm, level - 1, &call);
        activation->serial = tracer->serial_count++;
        activation->call = TRACE_NONE;
        activation->next = NO_STATEMENT;
        trace_enter(&tracer->builder, trace_function(&tracer->builder, frame->function->name), call,
                    tracer->arguments.items + activation->first_argument,
                    frame->function->body->parameter_count);
        tell_iteration(tracer, vm, level);
    }
}

static void tell_stack(Tracer *tracer, Vm *vm) {
    const uint32_t depth = tracer->walk.frames.count;
    trace_leave(&tracer->builder, 0);
    tell_frames(tracer, vm, depth > CALLERS_KEPT ? depth - CALLERS_KEPT : 0, depth);
}

static void pop_frame(Tracer *tracer) {
    walk_leave(&tracer->walk);
    tracer->arguments.count = top(tracer)->first_argument;
    tracer->activations.count--;
}

/* call is the instruction that passed the arguments, or NULL if their origins are unknown. */
static void push_frame(Tracer *tracer, Vm *vm, const LlvmInstruction *call) {
    const VmHistory history = vm_history(vm, tracer->walk.frames.count);
    const VmFunction *function = history.function;
    const Activation activation = {.first_argument = tracer->arguments.count, .call = TRACE_NONE};
    const uint64_t *words = history.arguments;
    for (uint32_t i = 0; i < function->body->parameter_count; i++) {
        const LlvmTypeId type = function->body->parameters[i].type;
        const uint32_t word_count = vm_value_words(function->module, type);
        TraceValue value = show(tracer, vm, function, type, word_count ? words : NULL);
        words += word_count;
        if (call && i < call->argument_count) {
            const LlvmFunction *caller = walk_top(&tracer->walk)->function->body;
            value.origin = origin_of(tracer, top(tracer), llvm_operands(caller, call)[1 + i].value);
        }
        VECTOR_PUSH(tracer->arena, &tracer->arguments, value);
    }
    VECTOR_PUSH(tracer->arena, &tracer->activations, activation);
    walk_enter(&tracer->walk, function);
}

/* Brings the walk up to the machine's stack, as a window opens. Frames that have lasted since the
 * previous window keep what that window knew of their arguments. */
static void catch_up(Tracer *tracer, Vm *vm) {
    const Walk *walk = &tracer->walk;
    const uint32_t depth = vm_depth(vm);
    while (walk->frames.count > depth)
        pop_frame(tracer);
    while (walk->frames.count && !vm_history(vm, walk->frames.count - 1).marked)
        pop_frame(tracer);
    for (uint32_t level = 0; level < depth; level++) {
        const VmHistory history = vm_history(vm, level);
        if (!history.entered)
            break;
        if (level == walk->frames.count)
            push_frame(tracer, vm, NULL);
        walk->frames.items[level].block = history.block;
    }
}

static bool is_in_window(const Tracer *tracer, uint64_t step) {
    for (int i = 0; i < WINDOW_COUNT; i++)
        if (step >= tracer->windows[i].start && step < tracer->windows[i].end)
            return true;
    return false;
}

/* The next step at which a window opens or closes, or NO_STEP. */
static uint64_t next_window_edge(const Tracer *tracer, uint64_t step) {
    uint64_t next = NO_STEP;
    for (int i = 0; i < WINDOW_COUNT; i++) {
        const Window window = tracer->windows[i];
        const uint64_t edge = step < window.start ? window.start : window.end;
        if (edge > step)
            next = LESSER(next, edge);
    }
    return next;
}

static void on_alarm(void *context, Vm *vm) {
    Tracer *tracer = context;
    const uint64_t step = vm_steps(vm);
    const uint64_t next = next_window_edge(tracer, step);
    if (next != NO_STEP)
        vm_set_alarm(vm, next);
    const bool keeping = is_in_window(tracer, step);
    if (keeping == tracer->keeping)
        return;
    if (keeping)
        catch_up(tracer, vm);
    tracer->keeping = keeping;
    vm_rewatch(vm);
    /* Between windows, memory is written unseen. */
    tracer->small_writes = (HandleMap){0};
    tracer->large_writes.count = 0;
    tracer->last_return = TRACE_NONE;
    if (keeping)
        tell_stack(tracer, vm);
    else if (tracer->only_start)
        vm_stop(vm, OUTCOME_LIMIT, "the start is traced");
    else
        vm_mark_frames(vm);
}

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)function;
    return ((Tracer *)context)->keeping ? VM_WATCH_STATEMENTS : VM_WATCH_HISTORY;
}

static uint32_t add_event(Tracer *tracer, uint64_t step, StatementId statement, TraceValue value) {
    const Trace *trace = &tracer->builder.trace;
    if (trace->events.count) /* steps must not fall */
        step = GREATER(step, trace->events.items[trace->events.count - 1].step);
    const uint32_t event = trace_add(&tracer->builder, step, statement, value);
    assert(event != TRACE_NONE);
    handle_map_set(tracer->arena, &tracer->latest, latest_key(top(tracer), statement), event);
    return event;
}

/* Adds the event of the caller's call. Returns that call, or NULL if it went to the library, which
 * is calling back with other arguments, as qsort does. */
static const LlvmInstruction *begin_call(Tracer *tracer, Vm *vm, const VmFunction *callee) {
    StatementId statement;
    const VmFunction *caller = vm_frame(vm, vm_depth(vm) - 2, &statement);
    const LlvmInstruction *call = &caller->body->instructions[statement];
    if (top(tracer)->call == TRACE_NONE)
        top(tracer)->call = add_event(tracer, vm_steps(vm) - 1, statement, TRACE_NO_VALUE);
    const LlvmGlobal *named = llvm_callee(caller->module, caller->body, call);
    const bool called_back =
        named && !named->defined && !text_equal(named->name, callee->name.symbol);
    return called_back ? NULL : call;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    Tracer *tracer = context;
    const uint32_t level = tracer->walk.frames.count;
    const LlvmInstruction *call = NULL;
    if (level)
        call = begin_call(tracer, vm, function);
    push_frame(tracer, vm, call);
    tell_frames(tracer, vm, level, level + 1);
}

/* A call of the library that throws never returns, so the machine does not report it. */
static void add_throwing_call(Tracer *tracer, const Vm *vm) {
    if (top(tracer)->next != NO_STATEMENT && top(tracer)->call == TRACE_NONE)
        add_event(tracer, vm_steps(vm) - 1, top(tracer)->next, TRACE_NO_VALUE);
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    Tracer *tracer = context;
    (void)function, (void)result;
    add_throwing_call(tracer, vm);
    pop_frame(tracer);
    if (tracer->builder.stack.count > 1)
        trace_leave(&tracer->builder, tracer->builder.stack.count - 1);
    else /* the builder knows no caller, since it was told of only CALLERS_KEPT frames */
        tell_stack(tracer, vm);
}

/* Before any of the block's phis takes its new value. */
static void note_phi_origins(Tracer *tracer, const LlvmFunction *body, BlockId from, BlockId to) {
    tracer->phi_origins.count = 0;
    for (uint32_t i = 0; i < body->blocks[to].phi_count; i++) {
        const LlvmInstruction *phi = &body->instructions[body->blocks[to].first_statement + i];
        const LlvmOperand *operands = llvm_operands(body, phi);
        uint32_t origin = TRACE_NONE;
        for (uint32_t j = 0; j + 1 < phi->operand_count; j += 2)
            if (llvm_value_index(operands[j + 1].value) == from)
                origin = origin_of(tracer, top(tracer), operands[j].value);
        VECTOR_PUSH(tracer->arena, &tracer->phi_origins, origin);
    }
}

static void hold_earlier_values(Tracer *tracer, Vm *vm, const WalkFrame *frame) {
    const TraceBlock *block = &frame->plan->blocks[frame->block];
    for (uint32_t i = 0; i < block->scalar_count; i++) {
        const StatementId statement = block->scalars[i].statement;
        const LlvmInstruction *definition = &frame->function->body->instructions[statement];
        const uint64_t key = latest_key(top(tracer), statement);
        if (definition->block == frame->block || handle_map_get(&tracer->latest, key) != TABLE_NONE)
            continue;
        trace_hold(&tracer->builder, statement,
                   show(tracer, vm, frame->function, definition->type,
                        vm_value(vm, llvm_value(LLVM_RESULT, statement))));
        handle_map_set(tracer->arena, &tracer->latest, key, HELD);
    }
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    Tracer *tracer = context;
    WalkFrame *frame = walk_top(&tracer->walk);
    const BlockId from = frame->block;
    add_throwing_call(tracer, vm);
    frame->block = block;
    top(tracer)->call = TRACE_NONE;
    top(tracer)->next = function->body->blocks[block].first_statement;
    tell_iteration(tracer, vm, tracer->walk.frames.count - 1);
    note_phi_origins(tracer, function->body, from, block);
    hold_earlier_values(tracer, vm, frame);
}

static uint32_t find_write(const Tracer *tracer, VmAddress address) {
    const uint32_t small = handle_map_get(&tracer->small_writes, address);
    for (uint32_t i = tracer->large_writes.count; i-- > 0;) {
        const uint32_t large = tracer->large_writes.items[i];
        if (small != TRACE_NONE && large < small)
            break;
        if (address - tracer->writes.items[large].address < tracer->writes.items[large].size)
            return large;
    }
    return small;
}

static void on_access(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored) {
    Tracer *tracer = context;
    (void)vm;
    if (!stored) {
        tracer->read_from = find_write(tracer, address);
        tracer->read_size = size;
        return;
    }
    const uint32_t index = tracer->writes.count;
    const Write write = {
        .address = address, .size = size, .event = tracer->builder.trace.events.count};
    VECTOR_PUSH(tracer->arena, &tracer->writes, write);
    if (size > SMALL_STORE_SIZE) {
        VECTOR_PUSH(tracer->arena, &tracer->large_writes, index);
        return;
    }
    for (uint64_t i = 0; i < size; i++)
        handle_map_set(tracer->arena, &tracer->small_writes, address + i, index);
}

static uint32_t loaded_origin(const Tracer *tracer, TraceValue loaded) {
    const Write *write = &tracer->writes.items[tracer->read_from];
    if (write->event >= tracer->builder.trace.events.count)
        return TRACE_NONE;
    /* The library's writes are not watched, and a new frame reuses addresses. So if the value is
     * not the one that was stored, it did not come from that store. */
    const TraceValue stored = tracer->builder.trace.events.items[write->event].value;
    const bool comparable =
        write->size == tracer->read_size && stored.kind == loaded.kind && stored.kind != VALUE_TEXT;
    if (comparable && stored.bits != loaded.bits)
        return TRACE_NONE;
    return write->event;
}

static TraceValue statement_value(Tracer *tracer, Vm *vm, const VmFunction *function,
                                  StatementId statement, const uint64_t *words) {
    const LlvmInstruction *instruction = &function->body->instructions[statement];
    const LlvmOperand *first = llvm_operands(function->body, instruction);
    const bool hands_on = instruction->opcode == LLVM_STORE || instruction->opcode == LLVM_RET ||
                          llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_BRANCH;
    if (hands_on && instruction->operand_count) {
        TraceValue value = show(tracer, vm, function, first->type, vm_value(vm, first->value));
        value.origin = origin_of(tracer, top(tracer), first->value);
        return value;
    }
    TraceValue value = show(tracer, vm, function, instruction->type, words);
    const uint32_t position =
        statement - function->body->blocks[instruction->block].first_statement;
    if (instruction->opcode == LLVM_PHI && position < tracer->phi_origins.count)
        value.origin = tracer->phi_origins.items[position];
    else if (tracer->read_from != TRACE_NONE)
        value.origin = loaded_origin(tracer, value);
    else if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL)
        value.origin = tracer->last_return;
    return value;
}

static void on_statement(void *context, Vm *vm, const VmFunction *function, StatementId statement,
                         const uint64_t *words) {
    Tracer *tracer = context;
    const LlvmOpcode opcode = function->body->instructions[statement].opcode;
    const TraceValue value = statement_value(tracer, vm, function, statement, words);
    /* A call got its event when the callee was entered, and lacks only its value. */
    uint32_t event = top(tracer)->call;
    if (event != TRACE_NONE && tracer->builder.trace.events.items[event].statement == statement)
        trace_set_value(&tracer->builder, event, value);
    else
        event = add_event(tracer, vm_steps(vm) - (opcode != LLVM_PHI), statement, value);
    top(tracer)->call = TRACE_NONE;
    top(tracer)->next = llvm_opcodes[opcode].terminator ? NO_STATEMENT : statement + 1;
    tracer->read_from = TRACE_NONE;
    tracer->last_return = opcode == LLVM_RET ? event : TRACE_NONE;
}

/* The statement that stopped the run never finished, so the machine did not report it. */
static void add_last_statement(Tracer *tracer, const RunSummary *summary) {
    if (!tracer->keeping || !tracer->walk.frames.count)
        return;
    if (summary->outcome == OUTCOME_LIMIT || !summary->stack_depth || !summary->costs.steps)
        return;
    const StatementId statement = summary->stack->statement;
    if (statement == NO_STATEMENT || top(tracer)->call != TRACE_NONE)
        return;
    const uint64_t step = summary->costs.steps - 1;
    const Trace *trace = &tracer->builder.trace;
    if (trace->events.count) {
        const TraceEvent *last = &trace->events.items[trace->events.count - 1];
        if (last->statement == statement && last->step >= step)
            return;
    }
    add_event(tracer, step, statement, TRACE_NO_VALUE);
}

static uint64_t steps_before(uint64_t step, uint64_t count) {
    return step > count ? step - count : 0;
}

static Tracer tracer_for(Arena *arena, Arena *scratch, uint64_t step_count) {
    return (Tracer){
        .arena = scratch,
        .builder = {.arena = arena},
        .windows[WINDOW_START] = {0, TRACE_WINDOW_STEPS},
        .windows[WINDOW_END] = {steps_before(step_count, TRACE_WINDOW_STEPS), NO_STEP},
        .read_from = TRACE_NONE,
    };
}

static VmObserver observer_for(Tracer *tracer) {
    return (VmObserver){.context = tracer,
                        .watch = on_watch,
                        .enter = on_enter,
                        .leave = on_leave,
                        .block = on_block,
                        .statement = on_statement,
                        .access = on_access,
                        .alarm = on_alarm};
}

static RunSummary follow(Tracer *tracer, const BoundCase *bound) {
    tracer->walk = walk_create(tracer->arena, bound->program->program);
    VECTOR_RESERVE(tracer->arena, &tracer->arguments, 1); /* so that no offset is added to NULL */
    const VmObserver observer = observer_for(tracer);
    /* The first window opens as the case starts, after the constructors. */
    const CaseWatch watch = {.observer = &observer, .starting = on_alarm};
    RunSummary summary;
    case_run_once(tracer->arena, bound, &watch, &summary);
    return summary;
}

static bool is_endless(const BoundCase *bound, uint64_t step_count) {
    return step_count >= bound->limits.steps && step_count > ENDLESS_STEPS;
}

void case_trace(Arena *arena, const BoundCase *bound, uint64_t step_count, uint64_t focus,
                Trace *trace) {
    SCOPED(arena_release) Arena scratch = {0};
    Tracer tracer = tracer_for(arena, &scratch, step_count);
    if (focus != NO_STEP)
        tracer.windows[WINDOW_FOCUS] =
            (Window){steps_before(focus, TRACE_WINDOW_STEPS / 2), focus + TRACE_WINDOW_STEPS / 2};
    BoundCase shortened = *bound;
    const bool endless = is_endless(bound, step_count);
    if (endless)
        shortened.limits.steps = GREATER(tracer.windows[WINDOW_FOCUS].end, TRACE_WINDOW_STEPS);
    const RunSummary summary = follow(&tracer, &shortened);
    add_last_statement(&tracer, &summary);
    trace_finish(&tracer.builder, endless ? step_count : summary.costs.steps, trace);
}

void case_trace_from_checkpoint(Arena *arena, const BoundCase *bound, Vm *vm,
                                const RunSummary *summary, Trace *trace) {
    const uint64_t step_count = summary->costs.steps;
    if (is_endless(bound, step_count)) {
        case_trace(arena, bound, step_count, NO_STEP, trace);
        return;
    }
    SCOPED(arena_release) Arena scratch = {0};
    Tracer tracer = tracer_for(arena, &scratch, step_count);
    tracer.only_start = true;
    follow(&tracer, bound);
    const VmObserver observer = observer_for(&tracer);
    vm_run_from_checkpoint(vm, &observer, tracer.windows[WINDOW_END].start);
    add_last_statement(&tracer, summary);
    trace_finish(&tracer.builder, step_count, trace);
}
