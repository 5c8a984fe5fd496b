/* occupancy.h: how many warps of a kernel one multiprocessor can hold at a time. */
#pragma once

#include "engine/model/metrics.h"

/* Sets METRIC_OCCUPANCY from the registers, the shared bytes and the launch bounds among the
 * metrics, for an architecture such as "sm_86". Without bounds, a block has 256 threads. Sets
 * nothing for an architecture that is not known. */
void occupancy_add_metric(Text architecture, Metrics *metrics);
