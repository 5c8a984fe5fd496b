/* meter.h: the cost model's simulator, as a profiled run drives it.
 *
 * The machine's addresses are scattered, and would fill a cache unlike a real program's. So each
 * object also gets the address that an allocator like glibc's would give it, and the simulator sees
 * those. An object within a frame has none, and always hits. */
#pragma once

#include "engine/cost/simulator.h"
#include "engine/vm/machine/machine.h"

enum { SIZE_CLASSES = 256 };

typedef struct Meter {
    uint64_t *shifts; /* by slot: from its object's address to the simulated one; or 0 */
    uint64_t slot_count;
    uint64_t heap_end;
    uint32_t page_capacity;
    Arena arena;
    VECTOR(uint64_t) vacant[SIZE_CLASSES]; /* the chunk that was freed last is used first */
    Simulator simulator;
} Meter;

void meter_start(Vm *vm);
void meter_end(Vm *vm);

/* For the object that has come to life in that slot, or has died there. */
void meter_place(Vm *vm, uint32_t slot, VmAddress address, uint64_t alignment);
void meter_vacate(Vm *vm, uint32_t slot);

/* The simulated address, or 0. */
static inline uint64_t meter_address(const Meter *meter, uint64_t slot, VmAddress address) {
    if (slot >= meter->slot_count || !meter->shifts[slot])
        return 0;
    return address + meter->shifts[slot];
}

/* The slow parts of the simulator, out of line. Each takes the counters of its site. */
void meter_look_up(Meter *meter, uint64_t simulated, uint64_t *counters);
void meter_learn(Meter *meter, uint32_t key, uint64_t *counters);
void meter_jump(Meter *meter, uint32_t key, uint32_t target, uint64_t *counters);
void meter_call(Meter *meter, uint32_t key, VmAddress target, uint64_t *counters);
