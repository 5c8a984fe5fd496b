/* caches.h: three levels of cache, a prefetcher and a TLB. It is compiled into the VM and into
 * counted programs, so it calls nothing, and all zeros are its empty state, but for `pages`.
 *
 * Nothing depends on which pages a program gets, since those differ from run to run. The first
 * level is indexed within a page. For the rest, each line keeps the time at which it came in, by a
 * clock that counts what came in, and stays for a fixed span. The spans are spread evenly around
 * the capacity, so that misses set in gradually, as where pages are scattered over the sets.
 *
 * The first touch of a line is no miss: a short case starts cold where real code would not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/cost/processor.h"

#define SIMULATOR_INLINE static inline __attribute__((always_inline, unused))

/* What one load or store of the program has met with. */
typedef struct {
    uint64_t misses, deep_misses; /* of the first level, and of the second too */
    uint64_t transfer;            /* the cycles for which they kept the bus busy */
    /* Those that no prefetcher foresaw: hits in the second level, and any others. */
    uint64_t near_misses, far_misses, far_wait;
} AccessCounts;

enum {
    PAGE_LINES = 1 << (PAGE_BITS - LINE_BITS),
    RECENT_LINES = 2048,
    PAGE_BUCKETS = 1 << 14,
    PAGE_RECORDS = 1 << 16,
    /* Both outer levels' clocks tick so that a line stays for this many ticks, on average. */
    CACHE_SPAN = L2_LINES / PAGE_LINES,
    L3_LINES_PER_TICK = L3_LINES / CACHE_SPAN,
};

typedef struct {
    uint64_t number;
    uint32_t tlb_time, miss_time;
    uint16_t next; /* an earlier record in the same bucket, or 0 */
    int8_t last_line, last_stride;
    bool was_streamed;
    struct {
        uint16_t l2, l3; /* l3 is 0 until the line is touched */
    } times[PAGE_LINES];
} PageRecord;

typedef struct {
    /* Lines that are in the first level, by their low bits. It only makes hits quick. */
    uint32_t recent[RECENT_LINES];
    uint32_t ways[PAGE_LINES][L1_WAYS]; /* first in, first out */
    uint8_t oldest_way[PAGE_LINES];
    uint16_t l2_clocks[PAGE_LINES];
    uint32_t l3_clock, tlb_clock, miss_clock;
    uint32_t page_count;
    bool has_forgotten; /* the records ran out once, so a line without a time may be an old one */
    uint16_t buckets[PAGE_BUCKETS];
    /* From 1 on, in the order of first touch. Before each look-up the owner sees to it that there
     * is room for one more, up to PAGE_RECORDS. They need not start as zeros. */
    PageRecord *pages;
} Caches;

/* Volatile, so that the loops do not become calls of memset. */
SIMULATOR_INLINE uint32_t caches_add_page(Caches *caches, uint64_t number) {
    uint32_t index = caches->page_count + 1;
    if (index >= PAGE_RECORDS) {
        for (uint32_t i = 0; i < PAGE_BUCKETS; i++)
            ((volatile uint16_t *)caches->buckets)[i] = 0;
        caches->has_forgotten = true;
        index = 1;
    }
    caches->page_count = index;
    PageRecord *page = &caches->pages[index];
    for (uint32_t i = 0; i < PAGE_LINES; i++)
        *(volatile uint16_t *)&page->times[i].l3 = 0;
    page->number = number;
    page->tlb_time = caches->tlb_clock++ - (caches->has_forgotten ? 2 * TLB_PAGES : 0);
    page->miss_time = caches->miss_clock - STREAMS;
    page->last_line = page->last_stride = 0;
    page->was_streamed = true;
    page->next = caches->buckets[number % PAGE_BUCKETS];
    caches->buckets[number % PAGE_BUCKETS] = (uint16_t)index;
    return index;
}

SIMULATOR_INLINE uint32_t caches_find_page(Caches *caches, uint64_t number) {
    uint32_t index = caches->buckets[number % PAGE_BUCKETS];
    /* A signal handler may have linked a record to itself. */
    while (index && caches->pages[index].number != number)
        index = caches->pages[index].next < index ? caches->pages[index].next : 0;
    return index ? index : caches_add_page(caches, number);
}

/* A miss near the page's last one, or at the same stride, while that is still being followed. A
 * stream that went through a page before is taken up again at its edge. */
SIMULATOR_INLINE bool caches_follow_stream(Caches *caches, PageRecord *page, int line) {
    const int stride = line - page->last_line;
    const bool is_followed = ++caches->miss_clock - page->miss_time <= STREAMS;
    bool is_streamed = page->was_streamed & (line == 0 || line == PAGE_LINES - 1);
    if (is_followed)
        is_streamed = (stride >= -2 && stride <= 2) | (stride == page->last_stride);
    page->miss_time = caches->miss_clock;
    page->last_line = (int8_t)line;
    page->last_stride = (int8_t)stride;
    page->was_streamed = is_streamed && (is_followed || stride);
    return is_streamed;
}

/* From half the average to one and a half times it. */
SIMULATOR_INLINE uint32_t caches_span(uint32_t identity, uint32_t average) {
    return average / 2 + (identity * 0x9e3779b1u >> 16) % average;
}

SIMULATOR_INLINE void caches_miss(Caches *caches, uint64_t address, AccessCounts *counts) {
    const uint32_t index = caches_find_page(caches, address >> PAGE_BITS);
    PageRecord *page = &caches->pages[index];
    const uint32_t line = (address >> LINE_BITS) % PAGE_LINES;
    const bool is_streamed = caches_follow_stream(caches, page, (int)line);
    const bool is_first = page->times[line].l3 == 0;

    uint32_t far_wait = 0, transfer = L2_TRANSFER;
    if (caches->tlb_clock - page->tlb_time > caches_span(index, TLB_PAGES)) {
        page->tlb_time = caches->tlb_clock++;
        far_wait = PAGE_WALK;
    }
    const uint32_t span = caches_span(index * PAGE_LINES + line, CACHE_SPAN);
    const bool is_deep =
        is_first || (uint16_t)(caches->l2_clocks[line] - page->times[line].l2) > span;
    if (is_deep) {
        page->times[line].l2 = caches->l2_clocks[line]++;
        const uint16_t now = (uint16_t)(caches->l3_clock / L3_LINES_PER_TICK) | 1;
        const bool is_in_l3 = !is_first && (uint16_t)(now - page->times[line].l3) <= span;
        if (!is_in_l3) {
            page->times[line].l3 = now;
            caches->l3_clock++;
        }
        far_wait += is_in_l3 ? L3_WAIT : MEMORY_WAIT;
        transfer = is_in_l3 ? L3_TRANSFER : MEMORY_TRANSFER;
    }
    if (is_first && !caches->has_forgotten)
        return;
    counts->misses++;
    counts->deep_misses += is_deep;
    counts->transfer += transfer;
    if (is_streamed)
        return;
    counts->near_misses += far_wait == 0;
    counts->far_misses += far_wait != 0;
    counts->far_wait += far_wait;
}

SIMULATOR_INLINE bool caches_hit_recently(const Caches *caches, uint64_t address) {
    const uint32_t line = (uint32_t)(address >> LINE_BITS);
    return caches->recent[line % RECENT_LINES] == line;
}

/* For an access that did not hit recently. */
SIMULATOR_INLINE void caches_look_up(Caches *caches, uint64_t address, AccessCounts *counts) {
    const uint32_t line = (uint32_t)(address >> LINE_BITS), set = line % PAGE_LINES;
    uint32_t *ways = caches->ways[set];
    uint32_t matches = 0;
    for (uint32_t way = 0; way < L1_WAYS; way++)
        matches += ways[way] == line;
    caches->recent[line % RECENT_LINES] = line;
    if (matches)
        return;
    uint32_t *oldest = &ways[caches->oldest_way[set]++ % L1_WAYS];
    uint32_t *noted = &caches->recent[*oldest % RECENT_LINES];
    *noted = *noted == *oldest ? 0 : *noted;
    *oldest = line;
    caches_miss(caches, address, counts);
}
