/* mutex.h: a lock that is given up however its block is left, by unwinding too. */
#pragma once

#include <pthread.h>

#include "engine/base/scoped.h"

static inline pthread_mutex_t *mutex_take(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void mutex_give_up(pthread_mutex_t **held) { pthread_mutex_unlock(*held); }

#define HOLDING(mutex) SCOPED(mutex_give_up) pthread_mutex_t *held_mutex = mutex_take(mutex)
