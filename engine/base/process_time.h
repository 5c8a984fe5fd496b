/* process_time.h: how much a tree of running processes has computed. */
#pragma once

#include <stdint.h>

/* The processor time of a process and its descendants, those that have ended included. */
int64_t process_tree_milliseconds(int process);
