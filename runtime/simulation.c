/* simulation.c: the entries by which a counted program drives its thread's simulator. It is
 * compiled together with counts.c.
 *
 * Each takes the simulator, and the address of its site's counters. Counted code does the common
 * case of an access and of a two-way branch itself; see engine/rewrite/count/sites.c. The entries
 * keep the caller's registers, and so save those that they use. */
#include "engine/cost/amounts.h"
#include "engine/cost/simulator.h"

#if defined(__x86_64__)
#define KEEPS_REGISTERS __attribute__((preserve_all))
#elif defined(__aarch64__)
#define KEEPS_REGISTERS __attribute__((preserve_most))
#else
#define KEEPS_REGISTERS
#endif
#define ENTRY __attribute__((weak, visibility("hidden")))
#define AT(Type, address) ((Type *)(uintptr_t)(address))

ENTRY KEEPS_REGISTERS void irlens_touch(Simulator *simulator, uint64_t counters, uint64_t address);
ENTRY KEEPS_REGISTERS void irlens_branch(Simulator *simulator, uint64_t counters, uint32_t key);
ENTRY KEEPS_REGISTERS void irlens_jump(Simulator *simulator, uint64_t counters, uint32_t key,
                                       uint32_t target);
ENTRY KEEPS_REGISTERS void irlens_call(Simulator *simulator, uint64_t counters, uint32_t key,
                                       uint64_t target);
ENTRY uint64_t irlens_measure(uint32_t source, uint64_t first, uint64_t second, uint64_t limit,
                              uint64_t result);

/* Code that is not being counted has a simulator that all threads share, and that has no pages. */
static inline bool is_idle(const Simulator *simulator) { return !simulator->caches.pages; }

void irlens_touch(Simulator *simulator, uint64_t counters, uint64_t address) {
    if (!is_idle(simulator))
        caches_look_up(&simulator->caches, address, AT(AccessCounts, counters));
}

void irlens_branch(Simulator *simulator, uint64_t counters, uint32_t key) {
    if (!is_idle(simulator))
        predictor_learn(&simulator->predictor, key, AT(uint64_t, counters));
}

static __attribute__((noinline)) KEEPS_REGISTERS void
learn_target(Simulator *simulator, uint64_t counters, uint32_t key, uint32_t target) {
    if (!is_idle(simulator))
        predictor_learn_target(&simulator->predictor, key, target, AT(uint64_t, counters));
}

void irlens_jump(Simulator *simulator, uint64_t counters, uint32_t key, uint32_t target) {
    if (!predictor_knows_target(&simulator->predictor, key, target))
        learn_target(simulator, counters, key, target);
}

void irlens_call(Simulator *simulator, uint64_t counters, uint32_t key, uint64_t target) {
    if (!is_idle(simulator))
        irlens_jump(simulator, counters, key, predictor_number(&simulator->predictor, target));
}

uint64_t irlens_measure(uint32_t source, uint64_t first, uint64_t second, uint64_t limit,
                        uint64_t result) {
    return amount_in_memory(source, AT(char, first), AT(char, second), limit, result);
}
