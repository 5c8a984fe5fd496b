/* counts_file.h: the file in which a thread keeps its counts for one program or shared library.
 *
 * It has a header, then a CountsModule for each counted module, then their 64-bit counters. It is
 * sparse, and in the host's byte order. runtime/counts.c writes it, and is embedded together with
 * this header, which may therefore include no other of ours. */
#pragma once

#include <stdint.h>

/* Counted programs write their counts to files in the folder that this variable names. Without it
 * they run as they would uncounted. */
#define COUNTS_VARIABLE "IRLENS_COUNTS"

#define COUNTS_MAGIC UINT64_C(0x31746e756f637269)

typedef struct {
    uint64_t magic; /* written last, so 0 if the process ended before it could count */
    uint64_t module_count;
    /* The reads and writes of the threads that ended with this file, and the id of the first. Each
     * library of a program has a file for the thread, and counts the same ones. */
    uint64_t transfers, thread;
} CountsHeader;

typedef struct {
    uint8_t digest[16]; /* of its CountPlan */
    uint64_t start;     /* the offset of its counters in the file */
    uint64_t counter_count;
} CountsModule;
