/* trimming.c: watches every access of one run of the case. */
#include "engine/run/record/trimming.h"

#include <stdlib.h>

#include "engine/run/cases/arguments.h"
#include "engine/run/cases/symbols.h"
#include "engine/vm/machine/memory.h"

enum { LARGEST_WHOLE_BUFFER = 16 << 10, MARGIN = 256, LEAST_SPREAD = 8 };

bool trimming_may_help(const Case *subject) {
    for (uint32_t i = 0; i < case_named_buffer_count(subject); i++)
        if (case_named_buffer(subject, i)->pattern.length > LARGEST_WHOLE_BUFFER)
            return true;
    return false;
}

/* ---- Watching */

typedef struct {
    VmAddress start;
    uint64_t size;
    uint8_t *is_written; /* by byte */
    ReadSpan *span;
} WatchedBuffer;

typedef struct {
    Arena *scratch;
    const BoundCase *bound;
    CaseReads reads;
    VECTOR(WatchedBuffer) buffers; /* the large ones, by address */
} Watcher;

static int compare_starts(const void *left, const void *right) {
    const WatchedBuffer *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_address(const void *address, const void *item) {
    const WatchedBuffer *buffer = item;
    if (*(const VmAddress *)address < buffer->start)
        return -1;
    return *(const VmAddress *)address - buffer->start >= buffer->size;
}

static void on_placed(void *context, const CaseArguments *arguments) {
    Watcher *watcher = context;
    const BoundCase *bound = watcher->bound;
    for (uint32_t i = 0; i < case_named_buffer_count(bound->subject); i++) {
        const CaseBuffer *buffer = case_named_buffer(bound->subject, i);
        if (buffer->pattern.length <= LARGEST_WHOLE_BUFFER)
            continue;
        const VmAddress start =
            i < bound->subject->objects.count
                ? arguments->objects[i]
                : symbols_find_global(bound->program, bound->entry, buffer->name).address;
        const size_t size = buffer->pattern.length;
        VECTOR_PUSH(watcher->scratch, &watcher->buffers,
                    (WatchedBuffer){start, size, ARENA_ARRAY(watcher->scratch, uint8_t, size),
                                    &watcher->reads.spans[i]});
    }
    VECTOR_SORT(&watcher->buffers, compare_starts);
}

static void on_access(void *context, Vm *vm, VmAddress address, uint64_t size, bool stored) {
    (void)vm;
    const Watcher *watcher = context;
    const WatchedBuffer *buffer = NULL;
    if (watcher->buffers.count)
        buffer = bsearch(&address, watcher->buffers.items, watcher->buffers.count, sizeof *buffer,
                         compare_address);
    if (!buffer)
        return;
    const uint64_t start = address - buffer->start, length = LESSER(size, buffer->size - start);
    if (stored) {
        memset(buffer->is_written + start, true, length);
        return;
    }
    if (!memchr(buffer->is_written + start, false, length))
        return;
    ReadSpan *span = buffer->span;
    span->start = span->end ? LESSER(span->start, start) : start;
    span->end = GREATER(span->end, start + length);
}

static void on_other_read(void *context, Vm *vm, VmAddress address, uint64_t size) {
    on_access(context, vm, address, size, false);
}

static VmWatch on_watch(void *context, const VmFunction *function) {
    (void)function;
    const Watcher *watcher = context;
    return trimming_may_help(watcher->bound->subject) ? VM_WATCH_STATEMENTS : VM_WATCH_NOTHING;
}

static void on_ended(void *context, Vm *vm, const RunSummary *summary) {
    (void)summary;
    const Watcher *watcher = context;
    for (uint32_t i = 0; i < watcher->bound->subject->files.count; i++)
        watcher->reads.used_files[i] = vm_file_was_used(vm, i);
}

CaseReads trimming_watch(Arena *arena, const BoundCase *bound) {
    SCOPED(arena_release) Arena scratch = {0};
    Watcher watcher = {.scratch = &scratch, .bound = bound};
    watcher.reads.used_files = ARENA_ARRAY(arena, bool, bound->subject->files.count);
    if (bound->fit != CASE_FITS)
        return watcher.reads;
    watcher.reads.spans = ARENA_ARRAY(arena, ReadSpan, case_named_buffer_count(bound->subject));
    const VmObserver observer = {
        .context = &watcher, .watch = on_watch, .access = on_access, .other_read = on_other_read};
    RunSummary summary;
    case_run_once(&scratch, bound,
                  &(CaseWatch){.observer = &observer, .placed = on_placed, .ended = on_ended},
                  &summary);
    return watcher.reads;
}

/* ---- Cutting */

/* What would be kept of a buffer, if no other case had it. */
static ReadSpan needed_part(const Case *subject, const CaseReads *reads, uint32_t index) {
    const uint64_t length = case_named_buffer(subject, index)->pattern.length;
    if (!reads->spans || length <= LARGEST_WHOLE_BUFFER)
        return (ReadSpan){0, length};
    const ReadSpan read = reads->spans[index];
    if (read.end - read.start >= length / LEAST_SPREAD)
        return (ReadSpan){0, length};
    if (read.end == 0)
        return read;
    const uint64_t start = read.start / MARGIN * MARGIN;
    return (ReadSpan){start - LESSER(start, MARGIN),
                      LESSER((read.end / MARGIN + 2) * MARGIN, length)};
}

static uint64_t key_of(const CaseBuffer *buffer) { return (uintptr_t)buffer->pattern.bytes; }

void trimming_plan(Trimmer *trimmer, const Case *subject, const CaseReads *reads) {
    for (uint32_t i = 0; i < case_named_buffer_count(subject); i++) {
        const uint64_t key = key_of(case_named_buffer(subject, i));
        if (handle_map_get(&trimmer->numbers, key) == TABLE_NONE) {
            handle_map_set(trimmer->arena, &trimmer->numbers, key, trimmer->needs.count);
            VECTOR_PUSH(trimmer->arena, &trimmer->needs, 0);
        }
        const ReadSpan part = needed_part(subject, reads, i);
        trimmer->needs.items[handle_map_get(&trimmer->numbers, key)] += part.end - part.start;
    }
}

uint64_t trimming_apply(const Trimmer *trimmer, Case *subject, const CaseReads *reads) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < case_named_buffer_count(subject); i++) {
        CaseBuffer *buffer = case_named_buffer(subject, i);
        const ReadSpan part = needed_part(subject, reads, i);
        if (trimmer->needs.items[handle_map_get(&trimmer->numbers, key_of(buffer))] <
            buffer->pattern.length) {
            buffer->at = part.start;
            buffer->pattern = text_slice(buffer->pattern, part.start, part.end);
        }
        bytes += buffer->pattern.length + buffer->pointer_count * sizeof(VmAddress);
    }
    return bytes;
}
