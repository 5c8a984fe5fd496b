/* address_layout.h: where a program's labels, functions and objects lie. Whatever a run does under
 * one layout and not under another depends on addresses.
 *
 * Layout 0 is the one that results are stored for, so it never changes. Each other layout moves all
 * addresses, in their high bits and in the low ones that alignment leaves free. Layout 1 also puts
 * functions and objects in the reverse order, and the later ones shuffle them. */
#pragma once

#include "engine/vm/vm.h"

#define SLOT_BITS 24 /* see objects.h */
#define FUNCTION_SPACING 16

typedef struct {
    uint32_t number;
    VmAddress blocks;    /* plus a BlockId */
    VmAddress functions; /* of the first */
    uint64_t first_slot; /* the address of the first slot, shifted right by SLOT_BITS */
} AddressLayout;

AddressLayout address_layout_make(uint32_t number);
/* Bits that look random, and depend only on the layout and on salt. */
uint64_t address_layout_random(const AddressLayout *layout, uint64_t salt);
/* Fills order with 0 .. count - 1, in the layout's order. */
void address_layout_order(const AddressLayout *layout, uint32_t salt, uint32_t *order,
                          uint32_t count);

static inline VmAddress callee_address(const AddressLayout *layout, uint64_t number) {
    return layout->functions + number * FUNCTION_SPACING;
}

/* The inverse. The low bits are rotated to the top, so an address that is not a function's gives a
 * number beyond any count. */
static inline uint64_t callee_number(const AddressLayout *layout, VmAddress address) {
    const uint64_t offset = address - layout->functions;
    return offset / FUNCTION_SPACING | offset << 60;
}
