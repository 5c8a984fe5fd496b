/* effects.c: the operations that touch memory or the stack. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/operation.h"

#define ARGUMENT(index) lane_word(&operation->operands[index], registers, 0)
#define GIVE(value) lane_set(&operation->result, registers, 0, value)

/* llvm.frameaddress counts down from here, for programs that watch their stack's depth. */
#define STACK_BASE 0x7ffc00000000
#define NOMINAL_FRAME_SIZE 128

static bool access_lanes(Vm *vm, const VmOperation *operation, uint8_t *registers, bool stores) {
    const Operand *values = &operation->operands[2];
    const Shape shape = stores ? values->shape : operation->result.shape;
    const uint32_t size = (shape.bits + 7) / 8;
    if (size > sizeof(FloatBits) || shape_is_packed(shape))
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "masked access to lanes of %u bits", shape.bits);
    uint64_t active_count = 0;
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        FloatBits value = lane_bits(values, registers, lane);
        if (lane_word(&operation->operands[1], registers, lane)) {
            VmAddress address = lane_word(&operation->operands[0], registers, lane);
            if (operation->variant == LLVM_LANES_IN_PLACE)
                address += (uint64_t)lane * size;
            else if (operation->variant == LLVM_LANES_COMPRESSED)
                address += active_count++ * size;
            if (stores && !memory_write(vm, address, &value, size))
                return false;
            if (!stores && !memory_read(vm, address, &value, size))
                return false;
        }
        if (!stores)
            lane_set(&operation->result, registers, lane, value);
    }
    return true;
}

bool operation_masked_load(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    return access_lanes(vm, operation, registers, false);
}

bool operation_masked_store(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    return access_lanes(vm, operation, registers, true);
}

bool operation_alloca(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    uint64_t size;
    if (__builtin_mul_overflow(ARGUMENT(0), ARGUMENT(1), &size))
        size = UINT64_MAX;
    GIVE(stack_push(vm, size, ARGUMENT(2)));
    return !vm->stopped;
}

bool operation_stack_save(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    GIVE(STACK_BASE - vm->memory.stack_top);
    return true;
}

bool operation_stack_restore(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint64_t top = STACK_BASE - ARGUMENT(0);
    if (top >= vm->top->stack_mark && top < vm->memory.stack_top)
        stack_pop_to(vm, top);
    return true;
}

bool operation_frame_address(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    GIVE(STACK_BASE - (uint64_t)vm_depth(vm) * NOMINAL_FRAME_SIZE);
    return true;
}

static uint32_t list_size(const Vm *vm) { return vm->program->aarch64 ? 32 : 24; }

/* The list says that the processor's registers are used up, so all is taken from the stack. */
bool operation_va_start(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint32_t used_up[8] = {48, 176};
    if (!memory_write(vm, ARGUMENT(0), used_up, list_size(vm)))
        return false;
    return memory_store(vm, variadic_cursor_address(vm, ARGUMENT(0)), 8, vm->top->variadic);
}

bool operation_va_copy(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint8_t *list = memory_readable(vm, ARGUMENT(1), list_size(vm));
    if (!list)
        return false;
    return memory_write(vm, ARGUMENT(0), list, list_size(vm));
}

bool operation_va_next(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const VmAddress kept = variadic_cursor_address(vm, ARGUMENT(0));
    VmAddress cursor = memory_load(vm, kept, 8);
    GIVE(variadic_take(&cursor, ARGUMENT(1), ARGUMENT(2)));
    return memory_store(vm, kept, 8, cursor);
}

bool operation_landing(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    GIVE(operation->variant ? vm->unwinding.selector : vm->unwinding.exception);
    return true;
}

bool operation_load_relative(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const VmAddress base = ARGUMENT(0);
    const uint32_t entry =
        memory_load(vm, base + lane_signed(&operation->operands[1], registers, 0), 4);
    GIVE(constant_relative_target(vm->program, base, entry));
    return !vm->stopped;
}
