/* ptxas.c: reads the output of `ptxas -v`. */
#include "engine/formats/ptx/ptxas.h"

#include "engine/formats/common/lexeme.h"

/* Each follows its number, as in "80 bytes spill stores". */
static const struct {
    const char *words, *metric;
} phrases[] = {
    {"registers", "registers"},
    {"barriers", "named_barriers"},
    {"bytes stack frame", "stack_bytes"},
    {"bytes spill stores", "spills"},
    {"bytes spill stores", "spill_store_bytes"},
    {"bytes spill loads", "spill_load_bytes"},
    {"bytes smem", "shared_bytes"},
    {"bytes lmem", "local_bytes"},
};

static void read_metrics(Arena *arena, Text line, Metrics *metrics) {
    for (Text phrase; text_split(&line, ',', &phrase);) {
        int64_t value;
        Text word = take_field(&phrase);
        if (word_in(word, "Used used"))
            word = take_field(&phrase);
        for (size_t i = 0; i < COUNT_OF(phrases); i++)
            if (text_is(phrase, phrases[i].words) && parse_integer(word, &value))
                metrics_set_named(arena, metrics, text_of(phrases[i].metric), value);
    }
}

static uint32_t find_function(Arena *arena, PtxasReport *report, Text name) {
    const uint32_t id = interner_add(arena, &report->functions, name);
    if (id == report->metrics.count)
        VECTOR_PUSH(arena, &report->metrics, (Metrics){0});
    return id;
}

void ptxas_read(Arena *arena, Text text, PtxasReport *report) {
    *report = (PtxasReport){0};
    /* The line of registers is the kernel's, although a callee's properties may come between. */
    uint32_t kernel = TABLE_NONE, function = TABLE_NONE;
    for (Text line; text_split(&text, '\n', &line);) {
        line = text_trim(line);
        if (text_starts_with(line, "ptxas info"))
            line = text_trim(text_from(line, text_find(line, ":") + 1));
        if (text_skip(&line, "Compiling entry function '")) {
            kernel = find_function(arena, report, field_before(line, "'"));
            report->architecture = text_from(line, text_find(line, " for 'sm_"));
        } else if (text_skip(&line, "Function properties for ")) {
            function = find_function(arena, report, line);
        } else {
            const uint32_t subject = text_starts_with(line, "Used ") ? kernel : function;
            if (subject < report->metrics.count)
                read_metrics(arena, line, &report->metrics.items[subject]);
        }
    }
}

void ptxas_add_metrics(Arena *arena, const PtxasReport *report, Text symbol, Metrics *metrics) {
    const uint32_t id = interner_find(&report->functions, symbol);
    if (id == TABLE_NONE)
        return;
    NamedMetric metric;
    for (uint32_t position = 0; metrics_next(&report->metrics.items[id], &position, &metric);)
        metrics_set_named(arena, metrics, metric.name, metric.value);
}
