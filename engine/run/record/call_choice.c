/* call_choice.c: chooses the calls that are worth recording. */
#include "engine/run/record/call_choice.h"

#include <assert.h>

#include "engine/run/cases/values.h"

typedef struct OpenCall {
    uint64_t ordinal, clock, reached_count; /* all as the call began */
} OpenCall;

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)context, (void)function;
    return VM_WATCH_BLOCKS;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    (void)vm;
    CallChoice *choice = context;
    FunctionCalls *calls = &choice->functions[function->index];
    choice->clock++;
    const OpenCall call = {.ordinal = calls->call_count,
                           .clock = choice->clock,
                           .reached_count = choice->reached_count};
    calls->call_count++;
    calls->last_entered = choice->clock;
    if (!calls->reached)
        calls->reached = ARENA_ARRAY(choice->arena, bool, function->body->block_count);
    if (choice->wanted[function->index])
        VECTOR_PUSH(choice->arena, &choice->open, call);
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    (void)vm;
    CallChoice *choice = context;
    bool *reached = choice->functions[function->index].reached;
    if (choice->open.count && !reached[block]) {
        reached[block] = true;
        choice->reached_count++;
    }
}

static ChosenCall describe_call(CallChoice *choice, const VmFunction *function,
                                const OpenCall *open, const uint64_t *result) {
    const uint32_t words = vm_value_words(function->module, function_result_type(function));
    uint64_t *copy = ARENA_ARRAY(choice->arena, uint64_t, words);
    memcpy(copy, result, words * sizeof *copy);
    ChosenCall call = {.ordinal = open->ordinal,
                       .new_blocks = choice->reached_count - open->reached_count,
                       .result = copy};
    const uint32_t count = vm_function_count(choice->program);
    for (uint32_t i = 0; i < count; i++)
        if (choice->functions[i].last_entered >= open->clock)
            VECTOR_PUSH(choice->arena, &call.functions, i);
    return call;
}

/* The chosen call that reached the fewest new blocks; of several, the last. */
static ChosenCall *weakest_call(const FunctionCalls *calls) {
    assert(calls->chosen.count > 0);
    ChosenCall *weakest = &calls->chosen.items[0];
    for (uint32_t i = 1; i < calls->chosen.count; i++)
        if (calls->chosen.items[i].new_blocks <= weakest->new_blocks)
            weakest = &calls->chosen.items[i];
    return weakest;
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    (void)vm;
    CallChoice *choice = context;
    if (!choice->wanted[function->index])
        return;
    assert(choice->open.count > 0);
    const OpenCall *open = &choice->open.items[--choice->open.count];
    if (!result) /* an exception or a longjmp ended the call */
        return;
    FunctionCalls *calls = &choice->functions[function->index];
    if (calls->chosen.count < choice->most_calls) {
        VECTOR_PUSH(choice->arena, &calls->chosen, describe_call(choice, function, open, result));
        return;
    }
    ChosenCall *weakest = weakest_call(calls);
    if (choice->reached_count - open->reached_count > weakest->new_blocks)
        *weakest = describe_call(choice, function, open, result);
}

VmObserver call_choice_observer(CallChoice *choice) {
    choice->functions =
        ARENA_ARRAY(choice->arena, FunctionCalls, vm_function_count(choice->program));
    return (VmObserver){.context = choice,
                        .watch = on_watch,
                        .enter = on_enter,
                        .leave = on_leave,
                        .block = on_block};
}
