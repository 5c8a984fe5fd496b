/* frames.c: the metrics of a native function's stack frame. */
#include "engine/formats/asm/architectures.h"

int64_t line_immediate(const BodyLine *line) {
    const Lexeme *number = line_last(line, ROLE_NUMBER);
    int64_t value;
    if (!number || !parse_integer(number->text, &value))
        return 0;
    if (value < 0 || value > UINT32_MAX)
        return 0;
    const bool negative = number > line->lexemes && lexeme_is_mark(number - 1, '-');
    return negative ? -value : value;
}

/* The prologue is in the first block that grows the stack, and ends at a call. */
static int64_t stack_bytes(const Body *body, const FrameRules *rules) {
    int64_t bytes = 0;
    BlockId prologue = NO_BLOCK;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (!line_is_instruction(line))
            continue;
        if (bytes && (line->block != prologue || line->traits & TRAIT_CALL))
            break;
        const int64_t growth = rules->growth(line);
        bytes += GREATER(growth, 0);
        prologue = line->block;
    }
    return bytes;
}

/* A register of the caller's that is stored for the first time is saved, not spilled. */
static uint32_t spills(const Body *body, const FrameRules *rules) {
    Interner saved = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->own_count; i++) {
        const BodyLine *line = &body->lines.items[i];
        if (!(line->traits & TRAIT_SPILL))
            continue;
        const uint32_t known = saved.texts.count;
        for (uint32_t index = 0; index < line->count; index++) {
            /* The second register of a pair is saved only if the first is. */
            const bool is_stored = index == line->opcode + 1 || saved.texts.count > known;
            if (is_stored && word_in(line->lexemes[index].text, rules->callee_saved))
                interner_add(body->arena, &saved, line->lexemes[index].text);
        }
        count += saved.texts.count == known;
    }
    return count;
}

void frame_measure(const Body *body, const FrameRules *rules, Metrics *metrics) {
    metrics_set(metrics, METRIC_STACK_BYTES, stack_bytes(body, rules));
    if (body->assembly->marks_spills)
        metrics_set(metrics, METRIC_SPILLS, spills(body, rules));
}
