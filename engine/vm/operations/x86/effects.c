/* effects.c: x86's intrinsics on memory and on the processor's state, and the search for a row. */
#include "engine/vm/machine/machine.h"
#include "engine/vm/operations/x86/rows.h"

static uint32_t lane_size(const Operand *operand) { return (lane_width(operand) + 7) / 8; }

static bool load_lane(Vm *vm, const VmOperation *operation, uint8_t *registers, uint32_t lane,
                      VmAddress address) {
    const uint64_t value = memory_load(vm, address, lane_size(&operation->result));
    lane_set(&operation->result, registers, lane, value);
    return !vm->stopped;
}

/* With `sign`, only the lanes that are negative in the second operand. */
static bool load_lanes(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const VmAddress start = WORD(FIRST, 0);
    const uint64_t size = lane_size(&operation->result);
    EACH_LANE(lane) {
        if (operation->sign && SIGNED(SECOND, lane) >= 0)
            lane_set(&operation->result, registers, lane, 0);
        else if (!load_lane(vm, operation, registers, lane, start + lane * size))
            return false;
    }
    return true;
}

/* variant: the position of the values. The address is at the other end, and the mask between. */
static bool store_lanes(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const Operand *values = &operation->operands[operation->variant];
    const VmAddress start = WORD(&operation->operands[2 - operation->variant], 0);
    const uint32_t size = lane_size(values);
    for (uint32_t lane = 0; lane < values->shape.lanes; lane++)
        if (SIGNED(SECOND, lane) < 0 &&
            !memory_store(vm, start + (uint64_t)lane * size, size, WORD(values, lane)))
            return false;
    return true;
}

/* Operands: the values to keep, a base, indices, a mask and a scale. */
static bool gather(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const Operand *mask = &operation->operands[3];
    const uint64_t scale = WORD(&operation->operands[4], 0);
    EACH_LANE(lane) {
        const VmAddress address = WORD(SECOND, 0) + (uint64_t)SIGNED(THIRD, lane) * scale;
        if (lane >= THIRD->shape.lanes)
            lane_set(&operation->result, registers, lane, 0);
        else if (SIGNED(mask, lane) >= 0)
            lane_set(&operation->result, registers, lane, WORD(FIRST, lane));
        else if (!load_lane(vm, operation, registers, lane, address))
            return false;
    }
    return true;
}

enum { ALL_MASKED = 0x1f80, DENORMAL_RAISED = 2, ROUNDING_SHIFT = 13 };

static bool store_control(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint32_t control = ALL_MASKED | vm->floats.rounding << ROUNDING_SHIFT | vm->floats.raised;
    return memory_store(vm, WORD(FIRST, 0), 4, control);
}

static bool load_control(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    const uint64_t control = memory_load(vm, WORD(FIRST, 0), 4);
    if ((control & ~(uint64_t)(RAISED_ANY | DENORMAL_RAISED | 3 << ROUNDING_SHIFT)) != ALL_MASKED)
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "flushing to zero or trapping on floats (ldmxcsr)");
    vm->floats = (FloatEnvironment){control >> ROUNDING_SHIFT, control & RAISED_ANY};
    return true;
}

static bool give_zero(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    memset(registers + operation->result.offset, 0, operation->result.shape.size);
    return true;
}

const X86Intrinsic x86_effect_rows[] = {
    {"sse3.ldu.dq", load_lanes},
    {"avx.ldu.dq", load_lanes},
    {"avx.maskload", load_lanes, .sign = true},
    {"avx2.maskload", load_lanes, .sign = true},
    {"sse2.maskmov.dqu", store_lanes, 0},
    {"avx.maskstore", store_lanes, 2},
    {"avx2.maskstore", store_lanes, 2},
    {"avx2.gather", gather},
    {"sse.stmxcsr", store_control},
    {"sse.ldmxcsr", load_control},
    {"xgetbv", operation_xgetbv, X86_EAX},
    {"avx.vzeroupper", give_zero},
    {"avx.vzeroall", give_zero},
    {"sse.sfence", give_zero},
    {"sse2.lfence", give_zero},
    {"sse2.mfence", give_zero},
    {"sse2.pause", give_zero},
    {"sse2.clflush", give_zero},
    {"rdtsc", give_zero},
    {"rdtscp", give_zero},
    {0},
};

const X86Intrinsic *x86_find_intrinsic(Text symbol) {
    static const X86Intrinsic *const tables[] = {x86_integer_rows, x86_float_rows, x86_string_rows,
                                                 x86_effect_rows};
    if (!text_skip(&symbol, "llvm.x86."))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const X86Intrinsic *row = tables[i]; row->name; row++)
            if (llvm_intrinsic_is(symbol, row->name))
                return row;
    return NULL;
}
