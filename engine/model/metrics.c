/* metrics.c: figures by name, and as part of a blob. */
#include "engine/model/metrics.h"

#include "engine/base/vector.h"

#define AS_NAME(constant, name, heading) [constant] = name,
#define AS_HEADING(constant, name, heading) [constant] = heading,
const char *const metric_names[METRIC_COUNT] = {METRICS(AS_NAME)};
const char *const metric_headings[METRIC_COUNT] = {METRICS(AS_HEADING)};

void metrics_set_named(Arena *arena, Metrics *metrics, Text name, int64_t value) {
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++) {
        if (text_is(name, metric_names[metric])) {
            metrics_set(metrics, metric, value);
            return;
        }
    }
    /* A name without a MetricId replaces its earlier value, or else goes at the end. */
    uint32_t at = 0;
    while (at < metrics->other_count && !text_equal(metrics->others[at].name, name))
        at++;
    if (at >= metrics->other_capacity)
        vector_grow(arena, &metrics->others, &metrics->other_capacity, sizeof(NamedMetric),
                    (size_t)at + 1);
    if (at == metrics->other_count)
        metrics->other_count++;
    metrics->others[at] = (NamedMetric){.name = name, .value = value};
}

bool metrics_next(const Metrics *metrics, uint32_t *position, NamedMetric *metric) {
    /* Positions below METRIC_COUNT are MetricIds, and the other metrics follow them. */
    uint32_t at = *position;
    while (at < METRIC_COUNT && !metrics_has(metrics, at))
        at++;
    if (at >= METRIC_COUNT + metrics->other_count)
        return false;
    if (at < METRIC_COUNT)
        *metric = (NamedMetric){.name = text_of(metric_names[at]), .value = metrics->values[at]};
    else
        *metric = metrics->others[at - METRIC_COUNT];
    *position = at + 1;
    return true;
}

bool metrics_find(const Metrics *metrics, Text name, int64_t *value) {
    NamedMetric metric;
    for (uint32_t position = 0; metrics_next(metrics, &position, &metric);)
        if (text_equal(metric.name, name)) {
            *value = metric.value;
            return true;
        }
    return false;
}

void metrics_pack(const Metrics *metrics, Buffer *out) {
    pack_unsigned(out, metrics->present);
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        if (metrics_has(metrics, metric))
            pack_signed(out, metrics->values[metric]);
    pack_unsigned(out, metrics->other_count);
    for (uint32_t i = 0; i < metrics->other_count; i++) {
        pack_text(out, metrics->others[i].name);
        pack_signed(out, metrics->others[i].value);
    }
}

void metrics_unpack(Arena *arena, Unpacker *unpacker, Metrics *metrics) {
    *metrics = (Metrics){.present = unpack_unsigned(unpacker)};
    unpacker->failed |= metrics->present >> METRIC_COUNT != 0;
    for (MetricId metric = 0; metric < METRIC_COUNT; metric++)
        if (metrics_has(metrics, metric))
            metrics->values[metric] = unpack_signed(unpacker);
    const uint32_t count = unpack_count(unpacker);
    if (!count)
        return;
    metrics->others = ARENA_ARRAY(arena, NamedMetric, count);
    metrics->other_count = metrics->other_capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        metrics->others[i].name = unpack_text(unpacker);
        metrics->others[i].value = unpack_signed(unpacker);
    }
}
