/* features.c: the instructions by which a program asks what its processor can do. */
#include "engine/vm/operations/x86/features.h"

#include "engine/vm/operations/x86/rows.h"

#define EXTENDED_LEAVES 0x80000000u

static uint32_t identify(uint32_t leaf, uint32_t subleaf, X86Register wanted) {
#define AS_ROW(its_leaf, its_register, bit, number) {its_leaf, its_register, bit},
    static const struct { uint32_t leaf, in, bit; } features[] = {X86_FEATURES(AS_ROW)};
    /* Some libraries look no further unless they know the maker: "GenuineIntel". */
    static const uint32_t first_leaf[] = {7, 0x756e6547, 0x6c65746e, 0x49656e69};
    if (leaf == 0)
        return first_leaf[wanted];
    if (leaf == EXTENDED_LEAVES && wanted == X86_EAX)
        return EXTENDED_LEAVES + 1;
    uint32_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(features) && (leaf != 7 || subleaf == 0); i++)
        if (features[i].leaf == leaf && features[i].in == wanted)
            bits |= 1u << features[i].bit;
    return bits;
}

bool operation_cpuid(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    (void)vm;
    const uint32_t leaf = (uint32_t)WORD(FIRST, 0), subleaf = (uint32_t)WORD(SECOND, 0);
    lane_set(&operation->result, registers, 0, identify(leaf, subleaf, operation->variant));
    return true;
}

bool operation_xgetbv(Vm *vm, const VmOperation *operation, uint8_t *registers) {
    enum { SAVES_X87_SSE_AND_AVX = 7 };
    (void)vm;
    lane_set(&operation->result, registers, 0,
             operation->variant == X86_EAX ? SAVES_X87_SSE_AND_AVX : 0);
    return true;
}
