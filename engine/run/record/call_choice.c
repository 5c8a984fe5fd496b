/* call_choice.c: chooses the calls that are worth recording. */
#include "engine/run/record/call_choice.h"

#include "engine/run/cases/values.h"
#include "engine/vm/machine/host.h"

typedef struct OpenCall {
    uint64_t ordinal, clock, reached_count; /* all as the call began */
} OpenCall;

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)context, (void)function;
    return VM_WATCH_BLOCKS;
}

static void on_enter(void *context, Vm *vm, const VmFunction *function) {
    CallChoice *choice = context;
    FunctionCalls *calls = &choice->functions[function->index];
    const OpenCall call = {calls->call_count++, calls->last_entered = ++choice->clock,
                           choice->reached_count};
    if (!calls->reached)
        calls->reached = ARENA_ARRAY(choice->arena, bool, function->body->block_count);
    if (!calls->reached ||
        (choice->wanted[function->index] && !VECTOR_PUSH(choice->arena, &choice->open, call)))
        host_out_of_memory(vm);
}

static void on_block(void *context, Vm *vm, const VmFunction *function, BlockId block) {
    CallChoice *choice = context;
    bool *reached = choice->functions[function->index].reached;
    (void)vm;
    if (choice->open.count && reached && !reached[block]) {
        reached[block] = true;
        choice->reached_count++;
    }
}

static bool describe_call(CallChoice *choice, const VmFunction *function, const OpenCall *open,
                          const uint64_t *result, ChosenCall *call) {
    const uint32_t words = vm_value_words(function->module, function_result_type(function));
    uint64_t *copy = ARENA_ARRAY(choice->arena, uint64_t, words);
    *call =
        (ChosenCall){open->ordinal, choice->reached_count - open->reached_count, .result = copy};
    if (!copy)
        return false;
    memcpy(copy, result, words * sizeof *copy);
    const uint32_t count = vm_function_count(choice->program);
    for (uint32_t i = 0; i < count; i++)
        if (choice->functions[i].last_entered >= open->clock &&
            !VECTOR_PUSH(choice->arena, &call->functions, i))
            return false;
    return true;
}

static void on_leave(void *context, Vm *vm, const VmFunction *function, const uint64_t *result) {
    CallChoice *choice = context;
    if (!choice->wanted[function->index] || choice->arena->failed)
        return;
    const OpenCall *open = &choice->open.items[--choice->open.count];
    FunctionCalls *calls = &choice->functions[function->index];
    const bool has_room = calls->chosen.count < choice->most_calls;
    ChosenCall call, *weakest = calls->chosen.items;
    for (uint32_t i = 1; i < calls->chosen.count; i++)
        if (calls->chosen.items[i].new_blocks <= weakest->new_blocks)
            weakest = &calls->chosen.items[i];
    if (!result ||
        (!has_room && weakest->new_blocks >= choice->reached_count - open->reached_count))
        return;
    if (!describe_call(choice, function, open, result, &call) ||
        (has_room && !VECTOR_PUSH(choice->arena, &calls->chosen, call)))
        host_out_of_memory(vm);
    else if (!has_room)
        *weakest = call;
}

bool call_choice_observer(CallChoice *choice, VmObserver *observer) {
    *observer = (VmObserver){choice, on_watch, on_enter, on_leave, on_block};
    choice->functions =
        ARENA_ARRAY(choice->arena, FunctionCalls, vm_function_count(choice->program));
    return choice->functions != NULL;
}
