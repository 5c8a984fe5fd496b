/* count_files.c: reads the files that counts_file.h describes, and skips their holes. */
#include "engine/base/files.h"
#include "engine/model/counts_file.h"
#include "engine/run/native/native.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COUNTERS_PER_READ = 4096 };

typedef struct {
    CounterSums *sums;
    bool subtracts;
    const char *path;
    int descriptor;
    uint64_t size;
} CountsReader;

static bool fail_as_damaged(const CountsReader *reader, Error *error) {
    return error_in_file(error, reader->path,
                         "these counts are damaged; the test may have overwritten memory");
}

static bool read_at(const CountsReader *reader, uint64_t offset, void *bytes, size_t size,
                    Error *error) {
    const ssize_t taken = pread(reader->descriptor, bytes, size, (off_t)offset);
    if (taken < 0)
        return error_system(error, reader->path, "read");
    return (size_t)taken == size || fail_as_damaged(reader, error);
}

static uint32_t function_of_counter(const CountPlan *plan, uint32_t counter) {
    uint32_t low = 0, high = plan->functions.count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (plan->functions.items[middle].first_counter <= counter)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static uint64_t *find_sums(CounterSums *sums, uint32_t module, uint32_t function) {
    uint32_t position = handle_map_get(&sums->positions, function_key(module, function));
    if (position == TABLE_NONE) {
        const CountPlan *plan = &sums->plans->modules.items[module].plan;
        uint64_t *counters =
            ARENA_ARRAY(sums->arena, uint64_t, plan->functions.items[function].counter_count);
        position = sums->functions.count;
        VECTOR_PUSH(sums->arena, &sums->functions, (FunctionCounters){module, function, counters});
        handle_map_set(sums->arena, &sums->positions, function_key(module, function), position);
    }
    return sums->functions.items[position].counters;
}

/* values are the module's counters first .. end - 1. */
static void take_counters(const CountsReader *reader, uint32_t module, uint32_t first, uint32_t end,
                          const uint64_t *values) {
    const CountPlan *plan = &reader->sums->plans->modules.items[module].plan;
    for (uint32_t counter = first; counter < end;) {
        if (!values[counter - first]) {
            counter++;
            continue;
        }
        const uint32_t index = function_of_counter(plan, counter);
        const CountedFunction *function = &plan->functions.items[index];
        uint64_t *sums = find_sums(reader->sums, module, index);
        const uint32_t stop = LESSER(end, function->first_counter + function->counter_count);
        for (; counter < stop; counter++) {
            uint64_t *sum = &sums[counter - function->first_counter];
            const uint64_t value = values[counter - first];
            *sum = reader->subtracts ? *sum - LESSER(*sum, value) : *sum + value;
        }
    }
}

/* The first offset from this one on that is in no hole. */
static uint64_t skip_hole(const CountsReader *reader, uint64_t offset) {
    const off_t data = lseek(reader->descriptor, (off_t)offset, SEEK_DATA);
    if (data >= 0)
        return (uint64_t)data;
    return errno == ENXIO ? reader->size : offset;
}

static bool read_module(const CountsReader *reader, const CountsModule *row, Error *error) {
    const CountPlans *plans = reader->sums->plans;
    const uint32_t module =
        interner_find(&plans->digests, (Text){(const char *)row->digest, sizeof row->digest});
    /* Such as a program that the test itself compiled. */
    if (module == TABLE_NONE)
        return true;
    const uint32_t count = plans->modules.items[module].plan.counter_count;
    if (row->counter_count != count || row->start > reader->size ||
        count > (reader->size - row->start) / sizeof(uint64_t))
        return fail_as_damaged(reader, error);
    uint64_t values[COUNTERS_PER_READ];
    for (uint64_t first = 0; first < count; first += COUNTERS_PER_READ) {
        first =
            (skip_hole(reader, row->start + first * sizeof *values) - row->start) / sizeof *values;
        if (first >= count)
            break;
        const uint64_t end = LESSER(count, first + COUNTERS_PER_READ);
        if (!read_at(reader, row->start + first * sizeof *values, values,
                     (end - first) * sizeof *values, error))
            return false;
        take_counters(reader, module, (uint32_t)first, (uint32_t)end, values);
    }
    return true;
}

/* Of the files of one folder. */
typedef struct {
    HandleMap by_thread; /* the most that a file of that thread has */
    uint64_t total;
} Transfers;

static void note_transfers(Arena *arena, Transfers *transfers, const CountsHeader *header) {
    uint32_t known = handle_map_get(&transfers->by_thread, header->thread);
    if (known == TABLE_NONE)
        known = 0;
    const uint32_t count = (uint32_t)LESSER(header->transfers, TABLE_NONE - 1);
    if (count <= known)
        return;
    handle_map_set(arena, &transfers->by_thread, header->thread, count);
    transfers->total += count - known;
}

static bool read_counts_file(CounterSums *sums, const char *path, bool subtracts,
                             Transfers *transfers, Error *error) {
    SCOPED(host_descriptor_close) const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return error_system(error, path, "read");
    const CountsReader reader = {sums, subtracts, path, descriptor, (uint64_t)status.st_size};
    /* A process may be killed while it makes its file. */
    if (reader.size == 0)
        return true;
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_RANDOM);
    CountsHeader header;
    if (!read_at(&reader, 0, &header, sizeof header, error))
        return false;
    if (header.magic == 0)
        return true;
    if (header.magic != COUNTS_MAGIC || header.module_count > reader.size / sizeof(CountsModule))
        return fail_as_damaged(&reader, error);
    note_transfers(sums->arena, transfers, &header);

    SCOPED(arena_release) Arena scratch = {0};
    CountsModule *rows = ARENA_ARRAY(&scratch, CountsModule, header.module_count);
    if (!read_at(&reader, sizeof header, rows, header.module_count * sizeof *rows, error))
        return false;
    for (uint64_t i = 0; i < header.module_count; i++)
        if (!read_module(&reader, &rows[i], error))
            return false;
    return true;
}

static bool read_counts_folder(CounterSums *sums, const char *folder, bool subtracts,
                               Error *error) {
    TextVector names = {0};
    if (!folder_list(sums->arena, folder, &names, error))
        return false;
    Transfers transfers = {0};
    for (uint32_t i = 0; i < names.count; i++) {
        const Text path = path_join(sums->arena, text_of(folder), names.items[i]);
        if (!read_counts_file(sums, path.bytes, subtracts, &transfers, error))
            return false;
    }
    if (subtracts)
        sums->transfers -= LESSER(sums->transfers, transfers.total);
    else
        sums->transfers += transfers.total;
    return true;
}

bool counter_sums_add(CounterSums *sums, const char *folder, Error *error) {
    return read_counts_folder(sums, folder, false, error);
}

bool counter_sums_subtract(CounterSums *sums, const char *folder, Error *error) {
    return read_counts_folder(sums, folder, true, error);
}
