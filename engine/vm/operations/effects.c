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

bool operation_set_pattern(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const Operand *pattern = &operation->operands[1];
    const uint32_t size = pattern->shape.stored_size;
    for (uint64_t i = 0; i < ARGUMENT(2); i++)
        if (!memory_write(vm, ARGUMENT(0) + i * size, operand_bytes(pattern, registers), size))
            return false;
    host_count_bytes(vm, ARGUMENT(2) * size);
    return !vm->stopped;
}

bool operation_histogram(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const Operand *addresses = &operation->operands[0], *mask = &operation->operands[2];
    const uint32_t width = LESSER(operation->operands[1].shape.bits, 64), size = (width + 7) / 8;
    for (uint32_t lane = 0; lane < addresses->shape.lanes && !vm->stopped; lane++) {
        if (!lane_word(mask, registers, lane))
            continue;
        const VmAddress bucket = lane_word(addresses, registers, lane);
        const uint64_t old = memory_load(vm, bucket, size);
        memory_store(vm, bucket, size, integer_binary(operation->variant, width, old, ARGUMENT(1)));
    }
    return !vm->stopped;
}

bool operation_matrix_access(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const Operand *values = operation->variant ? &operation->operands[3] : &operation->result;
    const uint32_t size = LESSER(values->shape.stride, sizeof(FloatBits));
    const uint64_t rows = GREATER(ARGUMENT(2), 1);
    for (uint32_t lane = 0; lane < values->shape.lanes; lane++) {
        const VmAddress address = ARGUMENT(0) + (lane / rows * ARGUMENT(1) + lane % rows) * size;
        FloatBits value = lane_bits(values, registers, lane);
        if (operation->variant ? !memory_write(vm, address, &value, size)
                               : !memory_read(vm, address, &value, size))
            return false;
        if (!operation->variant)
            lane_set(values, registers, lane, value);
    }
    return true;
}
