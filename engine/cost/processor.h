/* processor.h: the one processor that cycles are estimated for: an ordinary out-of-order core of a
 * 64-bit server. Times are in cycles.
 *
 * "Measured" names the line of tests/bench/tables/measure that a figure is rounded from. It ran on
 * an Intel Xeon (Sapphire Rapids) in a virtual machine. "Chosen" sizes are those of common cores,
 * such as AMD's Zen 4 and Arm's Neoverse N2, or smaller.
 *
 * This header is also compiled into counted programs, so it includes no other of ours. */
#pragma once

enum {
    ISSUE_WIDTH = 4,       /* chosen: operations in a cycle, sustained */
    REORDER_WINDOW = 256,  /* chosen: operations under way at once */
    SCHEDULER_SIZE = 96,   /* chosen: operations that can wait for their operands */
    WIDEST_VECTOR = 256,   /* chosen: bits */
    MISSES_UNDER_WAY = 12, /* measured: memory's latency over its scattered line */
    /* Chosen: how much of a loop's chain the code around the loop runs beside. */
    LOOP_OVERLAP = 20,

    LINE_BITS = 6,      /* chosen: 64 bytes */
    PAGE_BITS = 12,     /* chosen: 4 KB */
    L1_WAYS = 8,        /* chosen: 32 KB */
    L2_LINES = 1 << 14, /* chosen: 1 MB */
    L3_LINES = 1 << 18, /* chosen: 16 MB */
    TLB_PAGES = 2048,   /* chosen */
    STREAMS = 32,       /* chosen: how many pages the prefetcher follows */

    /* What a hit there takes beyond one in the first level. */
    L2_WAIT = 11,      /* measured: L2 latency, less L1's */
    L3_WAIT = 90,      /* measured: L3 latency, less half a walk of the page table */
    MEMORY_WAIT = 310, /* measured: memory latency, less a walk */
    PAGE_WALK = 110,   /* measured: page walk */

    /* Between one line from there and the next. */
    L2_TRANSFER = 2,      /* measured: L2 line of a stream */
    L3_TRANSFER = 7,      /* measured: L3 line of a stream */
    MEMORY_TRANSFER = 18, /* measured: memory line of a stream */

    MISPREDICTION = 22,  /* measured: misprediction, less the load and the test before it */
    CALL_AND_RETURN = 5, /* measured: call and return */
    ATOMIC_UPDATE = 18,  /* measured: atomic, and fence */
    SYSTEM_CALL = 800,   /* measured: system call, writing a line */

    /* From a store to a load of the same variable. */
    INTEGER_FORWARDING = 0, /* measured: load, add and store an integer, less the addition */
    GLOBAL_FORWARDING = 6,  /* measured: the same of a global */
    FLOAT_FORWARDING = 7,   /* measured: the same of a float */
};
