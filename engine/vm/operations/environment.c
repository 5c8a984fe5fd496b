/* environment.c: the guest's rounding mode and exception flags, as instructions see them. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/operation.h"

/* In the order of FLT_ROUNDS. */
static const FloatRounding modes[] = {ROUND_TOWARD_ZERO, ROUND_TO_NEAREST, ROUND_UPWARD,
                                      ROUND_DOWNWARD};

bool operation_in_environment(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const VmOperation *inner = operation->data;
    float_environment_enter(&vm->floats);
    const bool goes_on = inner->run(vm, inner, registers);
    float_environment_leave(&vm->floats);
    return goes_on;
}

bool operation_get_rounding(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    for (uint32_t i = 0; i < COUNT_OF(modes); i++)
        if (modes[i] == vm->floats.rounding)
            lane_set(&operation->result, registers, 0, i);
    return true;
}

bool operation_set_rounding(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint64_t number = lane_word(&operation->operands[0], registers, 0);
    if (number >= COUNT_OF(modes))
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "rounding away from zero (llvm.set.rounding)");
    vm->floats.rounding = modes[number];
    return true;
}
