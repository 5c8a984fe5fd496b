/* address_layout.c: labels, functions and objects each get a region of 4 GiB, in that order; that
 * of the objects is open at its end. */
#include "engine/vm/link/address_layout.h"

#define REGION_SIZE (UINT64_C(1) << 32)
#define USUAL_REGIONS UINT64_C(0x4d9c00000000)

uint64_t address_layout_random(const AddressLayout *layout, uint64_t salt) {
    return hash_of((Text){(const char *)&salt, sizeof salt}, layout->number);
}

/* Addresses are far from small numbers, and their fifth byte is not ASCII, so that pointers can be
 * told from data. */
static VmAddress choose_regions(const AddressLayout *layout) {
    const uint64_t sixth =
        (layout->number % 2 ? 0x21 : 0x41) + address_layout_random(layout, 0) % 31;
    const uint64_t fifth = 0x80 + address_layout_random(layout, 1) % 0x70;
    return sixth << 40 | fifth << 32;
}

AddressLayout address_layout_make(uint32_t number) {
    AddressLayout layout = {.number = number};
    VmAddress regions = USUAL_REGIONS;
    uint64_t offsets[3] = {0};
    if (number) {
        regions = choose_regions(&layout);
        for (size_t i = 0; i < COUNT_OF(offsets); i++)
            offsets[i] = address_layout_random(&layout, 2 + i) % (REGION_SIZE / 8 * 7);
    }
    layout.blocks = regions + offsets[0];
    layout.functions = regions + REGION_SIZE + offsets[1] / FUNCTION_SPACING * FUNCTION_SPACING;
    layout.first_slot = (regions + 2 * REGION_SIZE + offsets[2]) >> SLOT_BITS;
    return layout;
}

void address_layout_order(const AddressLayout *layout, uint32_t salt, uint32_t *order,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        order[i] = layout->number == 1 ? count - 1 - i : i;
    if (layout->number <= 1)
        return;
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t other = address_layout_random(layout, (uint64_t)salt << 32 | i) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}
