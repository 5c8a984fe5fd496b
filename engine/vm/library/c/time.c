/* time.c: a clock that starts at the same moment in every run and moves only when it is read or
 * the guest sleeps, and calendars, always in UTC. */
#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "engine/vm/library/library.h"

#define BILLION UINT64_C(1000000000)
enum { START_OF_RUN = 1704067200 /* 2024-01-01 */, TICK = 1000000 /* nanoseconds a reading */ };
/* struct tm is nine ints, an offset and the zone's name. */
enum { TM_FIELDS = 9 * sizeof(int), TM_OFFSET = 40, TM_ZONE = 48, TM_SIZE = 56 };
enum { RUSAGE_SIZE = 144, ASCTIME_SIZE = 64 };
/* Bits of a variant: the caller gives the result's buffer, and the argument is a time_t. */
enum { REENTRANT = 1, FROM_SECONDS = 2 };

uint64_t guest_elapsed(Call *call) {
    call->library->nanoseconds += TICK;
    return call->library->nanoseconds;
}

uint64_t guest_now(Call *call) { return START_OF_RUN * BILLION + guest_elapsed(call); }

static uint64_t c_time(Call *call) {
    const uint64_t seconds = guest_now(call) / BILLION;
    if (call->words[0])
        store_word(call->vm, call->words[0], seconds);
    return seconds;
}

static uint64_t c_clock(Call *call) { return guest_elapsed(call) / 1000; }

/* Fills a timespec if unit is 1, or a timeval if it is 1000. */
static void store_time(Vm *vm, VmAddress address, uint64_t nanoseconds, uint64_t unit) {
    if (!address)
        return;
    store_word(vm, address, nanoseconds / BILLION);
    store_word(vm, address + 8, nanoseconds % BILLION / unit);
}

static uint64_t c_gettimeofday(Call *call) {
    store_time(call->vm, call->words[0], guest_now(call), 1000);
    return 0;
}

static uint64_t c_clock_gettime(Call *call) {
    const bool calendar = (int32_t)call->words[0] == CLOCK_REALTIME;
    store_time(call->vm, call->words[1], calendar ? guest_now(call) : guest_elapsed(call), 1);
    return 0;
}

static uint64_t c_getrusage(Call *call) {
    guest_fill(call->vm, call->words[1], 0, RUSAGE_SIZE);
    store_time(call->vm, call->words[1], guest_elapsed(call), 1000);
    return 0;
}

static uint64_t c_clock_getres(Call *call) {
    store_time(call->vm, call->words[1], 1, 1);
    return 0;
}

static uint64_t c_timespec_get(Call *call) {
    store_time(call->vm, call->words[0], guest_now(call), 1);
    return call->words[1];
}

/* variant: the nanoseconds in one unit of the argument. */
static uint64_t c_sleep(Call *call) {
    call->library->nanoseconds += (uint32_t)call->words[0] * (uint64_t)call->row->variant;
    return 0;
}

static uint64_t load_time(Vm *vm, VmAddress address) {
    return load_word(vm, address) * BILLION + load_word(vm, address + 8);
}

void guest_sleep_until(Call *call, VmAddress deadline, bool calendar) {
    const uint64_t start = calendar ? START_OF_RUN * BILLION : 0;
    const uint64_t wanted = load_time(call->vm, deadline) - start;
    if ((int64_t)wanted > (int64_t)call->library->nanoseconds)
        call->library->nanoseconds = wanted;
}

static uint64_t c_nanosleep(Call *call) {
    call->library->nanoseconds += load_time(call->vm, call->words[0]);
    return 0;
}

static uint64_t c_clock_nanosleep(Call *call) {
    if (call->words[1] & TIMER_ABSTIME)
        guest_sleep_until(call, call->words[2], (int32_t)call->words[0] == CLOCK_REALTIME);
    else
        call->library->nanoseconds += load_time(call->vm, call->words[2]);
    return 0;
}

static uint64_t c_difftime(Call *call) {
    return double_to_bits(difftime((time_t)call->words[0], (time_t)call->words[1]));
}

static struct tm load_calendar(Vm *vm, VmAddress address) {
    struct tm calendar = {.tm_zone = "UTC"};
    memory_read(vm, address, &calendar, TM_FIELDS);
    return calendar;
}

static void store_calendar(Vm *vm, VmAddress address, const struct tm *calendar) {
    memory_write(vm, address, calendar, TM_FIELDS);
    store_word(vm, address + TM_OFFSET, 0);
    store_word(vm, address + TM_ZONE, host_symbol_address(vm, "libc zone"));
}

static uint64_t fill_zone(Call *call) {
    guest_put_string(call->vm, call->words[0], TEXT("UTC"));
    return 0;
}

static bool load_moment(Vm *vm, VmAddress address, struct tm *calendar) {
    const time_t seconds = (time_t)load_word(vm, address);
    if (gmtime_r(&seconds, calendar))
        return true;
    guest_fail(vm, EOVERFLOW);
    return false;
}

static VmAddress result_buffer(Call *call, const char *shared) {
    if (call->row->variant & REENTRANT)
        return call->words[1];
    return host_symbol_address(call->vm, shared);
}

static uint64_t c_gmtime(Call *call) {
    struct tm calendar;
    if (!load_moment(call->vm, call->words[0], &calendar))
        return 0;
    const VmAddress result = result_buffer(call, "libc tm");
    store_calendar(call->vm, result, &calendar);
    return result;
}

static uint64_t c_mktime(Call *call) {
    struct tm calendar = load_calendar(call->vm, call->words[0]);
    const time_t seconds = timegm(&calendar);
    store_calendar(call->vm, call->words[0], &calendar);
    return (uint64_t)seconds;
}

static uint64_t c_asctime(Call *call) {
    struct tm calendar;
    char text[ASCTIME_SIZE];
    if (!(call->row->variant & FROM_SECONDS))
        calendar = load_calendar(call->vm, call->words[0]);
    else if (!load_moment(call->vm, call->words[0], &calendar))
        return 0;
    if (!asctime_r(&calendar, text))
        return 0;
    const VmAddress result = result_buffer(call, "libc asctime");
    guest_put_string(call->vm, result, text_of(text));
    return result;
}

/* %s would go through the host's time zone, so it is written out first. */
static void expand_seconds(Text format, struct tm calendar, Buffer *out) {
    while (format.length) {
        const Text piece = text_slice(format, 0, format.bytes[0] == '%' ? 2 : 1);
        if (text_is(piece, "%s"))
            buffer_add_signed(out, timegm(&calendar));
        else
            buffer_add_text(out, piece);
        format = text_from(format, piece.length);
    }
}

static uint64_t c_strftime(Call *call) {
    char text[4096];
    const struct tm calendar = load_calendar(call->vm, call->words[3]);
    SCOPED(buffer_release) Buffer format = {0};
    expand_seconds(guest_string(call->vm, call->words[2]), calendar, &format);
    const size_t length =
        strftime(text, least(sizeof text, call->words[1]), buffer_string(&format), &calendar);
    if (library_buffer_fits(call->vm, &format, 0))
        guest_put_cut(call->vm, call->words[0], call->words[1], (Text){text, length});
    return length;
}

static uint64_t c_strptime(Call *call) {
    struct tm calendar = load_calendar(call->vm, call->words[2]);
    /* The host indexes its tables by the month that it is given. */
    calendar.tm_mon = (int)((unsigned)calendar.tm_mon % 12);
    const Text text = guest_string(call->vm, call->words[0]);
    const char *end = strptime(text.bytes, guest_string(call->vm, call->words[1]).bytes, &calendar);
    memory_write(call->vm, call->words[2], &calendar, TM_FIELDS);
    return end ? call->words[0] + (uint64_t)(end - text.bytes) : 0;
}

const LibraryRow time_rows[] = {
    {"time", c_time},
    {"clock", c_clock},
    {"gettimeofday", c_gettimeofday},
    {"clock_gettime", c_clock_gettime},
    {"getrusage", c_getrusage},
    {"clock_getres", c_clock_getres},
    {"timespec_get", c_timespec_get},
    {"sleep", c_sleep, BILLION},
    {"usleep", c_sleep, 1000},
    {"nanosleep", c_nanosleep},
    {"clock_nanosleep", c_clock_nanosleep},
    {"difftime", c_difftime},
    {"gmtime|localtime", c_gmtime},
    {"gmtime_r|localtime_r", c_gmtime, REENTRANT},
    {"mktime|timegm", c_mktime},
    {"asctime", c_asctime},
    {"asctime_r", c_asctime, REENTRANT},
    {"ctime", c_asctime, FROM_SECONDS},
    {"ctime_r", c_asctime, FROM_SECONDS | REENTRANT},
    {"strftime", c_strftime},
    {"strptime", c_strptime},
    {"tzset", return_variant},
    {"timezone", .size = 8},
    {"libc tm", .size = TM_SIZE},
    {"libc asctime", .size = ASCTIME_SIZE},
    {"libc zone", fill_zone, .size = sizeof "UTC"},
    {0},
};
