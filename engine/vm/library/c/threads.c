/* threads.c: what a program with one thread uses of pthreads. Locks are always free. */
#include <errno.h>
#include <time.h>

#include "engine/vm/library/library.h"

static uint64_t c_once(Call *call) {
    enum { ONCE_DONE = 2 }; /* as in glibc */
    const VmAddress control = call->words[0];
    if (memory_load(call->vm, control, 4))
        return 0;
    GUEST_CALL(call->vm, call->words[1], 0);
    /* If the function threw, the next call tries again. */
    if (!vm_stopped(call->vm))
        memory_store(call->vm, control, 4, ONCE_DONE);
    return 0;
}

/* The main thread's values are never destroyed. */
static uint64_t c_key_create(Call *call) {
    if (call->library->thread_key_count == THREAD_KEY_LIMIT)
        return EAGAIN;
    memory_store(call->vm, call->words[0], 4, call->library->thread_key_count++);
    return 0;
}

static uint64_t c_getspecific(Call *call) {
    const uint32_t key = (uint32_t)call->words[0];
    return key < THREAD_KEY_LIMIT ? call->library->thread_values[key] : 0;
}

static uint64_t c_setspecific(Call *call) {
    const uint32_t key = (uint32_t)call->words[0];
    if (key >= call->library->thread_key_count)
        return EINVAL;
    call->library->thread_values[key] = call->words[1];
    return 0;
}

/* Rust's test harness runs a test itself if it cannot have a thread. Any other program would take
 * that answer for a failure of its own. */
static uint64_t c_create(Call *call) {
    for (uint32_t level = 0; level < vm_depth(call->vm); level++) {
        StatementId statement = {0};
        const Text caller = vm_frame(call->vm, level, &statement)->name.symbol;
        if (text_contains(caller, "4test8run_test"))
            return EAGAIN;
    }
    return vm_stop(call->vm, OUTCOME_UNSUPPORTED, "a second thread (pthread_create)");
}

static uint64_t c_equal(Call *call) { return call->words[0] == call->words[1]; }

/* No other thread could signal the condition, so these waits last until their deadlines. */
static uint64_t c_timed_wait(Call *call) {
    guest_sleep_until(call, call->words[2], true);
    return ETIMEDOUT;
}

static uint64_t c_clock_wait(Call *call) {
    const bool calendar = (int32_t)call->words[2] == CLOCK_REALTIME;
    guest_sleep_until(call, call->words[3], calendar);
    return ETIMEDOUT;
}

/* The compiler calls these for atomics that no instruction can handle. The size comes first. */
static uint64_t c_atomic_load(Call *call) {
    guest_move(call->vm, call->words[2], call->words[1], call->words[0]);
    return 0;
}

static uint64_t c_atomic_store(Call *call) {
    guest_move(call->vm, call->words[1], call->words[2], call->words[0]);
    return 0;
}

static uint64_t c_atomic_compare_exchange(Call *call) {
    const uint64_t size = call->words[0];
    const VmAddress object = call->words[1], expected = call->words[2], desired = call->words[3];
    if (guest_compare(call->vm, object, expected, size) != 0) {
        guest_move(call->vm, expected, object, size);
        return false;
    }
    guest_move(call->vm, object, desired, size);
    return true;
}

const LibraryRow thread_rows[] = {
    {"pthread_mutex_init|pthread_mutex_destroy|pthread_mutex_lock|pthread_mutex_trylock|"
     "pthread_mutex_unlock|pthread_mutexattr_init|pthread_mutexattr_settype|"
     "pthread_mutexattr_destroy",
     return_variant},
    {"pthread_rwlock_init|pthread_rwlock_destroy|pthread_rwlock_rdlock|pthread_rwlock_wrlock|"
     "pthread_rwlock_tryrdlock|pthread_rwlock_trywrlock|pthread_rwlock_unlock",
     return_variant},
    {"pthread_cond_init|pthread_cond_destroy|pthread_cond_signal|pthread_cond_broadcast",
     return_variant},
    {"pthread_cond_timedwait", c_timed_wait},
    {"pthread_cond_clockwait", c_clock_wait},
    {"pthread_condattr_init|pthread_condattr_destroy", return_variant},
    {"pthread_spin_init|pthread_spin_destroy|pthread_spin_lock|pthread_spin_trylock|"
     "pthread_spin_unlock",
     return_variant},
    {"mtx_init|mtx_destroy|mtx_lock|mtx_trylock|mtx_unlock", return_variant},
    {"pthread_attr_setstacksize|pthread_attr_init|pthread_attr_destroy", return_variant},
    {"pthread_key_delete|sched_yield", return_variant},
    {"__atomic_load", c_atomic_load},
    {"__atomic_store", c_atomic_store},
    {"__atomic_compare_exchange", c_atomic_compare_exchange},
    {"pthread_create", c_create},
    {"pthread_self|thrd_current", return_variant, 1},
    {"pthread_equal|thrd_equal", c_equal},
    {"pthread_getattr_np", return_variant, ENOSYS},
    {"pthread_once|call_once", c_once},
    {"pthread_key_create|__pthread_key_create", c_key_create},
    {"pthread_getspecific", c_getspecific},
    {"pthread_setspecific", c_setspecific},
    {"__libc_single_threaded", fill_one, .size = 1},
    {0},
};
