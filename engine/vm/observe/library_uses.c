/* library_uses.c: what the library does for a statement. What it does for itself, through a call
 * back, counts towards the statement that called it first. */
#include "engine/vm/observe/profile.h"

static const LlvmInstruction *current_call(const Vm *vm) {
    return &vm->top->code->function->function.body->instructions[frame_place(vm->top)->statement];
}

static void describe_use(const Vm *vm, Text callee, const LibraryFunction *row, LibraryUse *use) {
    const VmFunction *function = &vm->top->code->function->function;
    const LlvmInstruction *call = current_call(vm);
    use->statement = frame_place(vm->top)->statement;
    use->block = call->block;
    use->callee = callee;
    use->function = row;
    use->cycles_per_call = library_call_cycles(row, function->module, function->body, call);
}

static uint64_t amount_asked_for(const LibraryFunction *row, const uint64_t *words) {
    uint64_t amount = words[row->size - 1];
    if (row->times && __builtin_mul_overflow(amount, words[row->times - 1], &amount))
        return 0;
    return amount < LARGEST_ALLOCATION ? amount : 0;
}

void profile_host_call(VmSymbol *callee, HostCall *call) {
    Vm *vm = call->vm;
    if (!vm->top->code->function) {
        call->symbol->function(call);
        return;
    }
    if (!callee->asked_cost)
        callee->cost = library_function(callee->name);
    callee->asked_cost = true;
    const LibraryFunction *row = callee->cost;
    LibraryUse *use = profile_library_use(vm);
    if (use->calls++ == 0)
        describe_use(vm, callee->name, row, use);
    const uint8_t traits = row ? row->traits : 0;
    const bool handles_bytes =
        !(traits & (LIBRARY_ALLOCATES | LIBRARY_COUNTS_ITEMS)) || row->amount != AMOUNT_OPERAND;
    if (!handles_bytes)
        use->amount += amount_asked_for(row, call->words);
    const uint64_t bytes_before = vm->costs.library_bytes, transfers_before = vm->transfers;
    call->symbol->function(call);
    if (handles_bytes)
        use->amount += vm->costs.library_bytes - bytes_before;
    if (traits & LIBRARY_STREAM)
        use->transfers += vm->transfers - transfers_before;
}

void profile_copy(Vm *vm, uint64_t size) {
    LibraryUse *use = profile_library_use(vm);
    if (use->calls++ == 0) {
        const VmFunction *function = &vm->top->code->function->function;
        const Text name = llvm_callee(function->module, function->body, current_call(vm))->name;
        describe_use(vm, name, library_function(name), use);
    }
    use->amount += size < LARGEST_ALLOCATION ? size : 0;
}
