/* flame.c: each frame is an inner <svg>, placed in per cent, so it clips its own label at any
 * width of the page. */
#include "report/draw/flame.h"

#include "engine/base/table.h"
#include "report/html/markup.h"

#define NONE UINT32_MAX
enum { ROW_HEIGHT = 22, DEEPEST = 64 };
enum { WHOLE = 10000, NARROWEST = 10 }; /* shares of the width */

typedef struct {
    uint64_t total;         /* with its callees' */
    uint64_t start;         /* what lies to its left */
    uint64_t filled;        /* of the callees that have been placed so far */
    uint32_t depth, before; /* the same call path in the base, or NONE */
} Frame;

/* A function's cycles are shared among its call paths as its steps are. */
static uint64_t weight_of(const RunProfile *profile, const CallNode *call, bool in_cycles) {
    const FunctionProfile *function = &profile->functions[call->function];
    if (!in_cycles || !function->steps)
        return call->steps;
    return (uint64_t)((double)function->estimate.cycles * (double)call->steps /
                          (double)function->steps +
                      0.5);
}

/* One for each of the profile's calls, in which a caller comes before its callees. */
static Frame *sum_frames(Arena *arena, const RunProfile *profile, bool in_cycles) {
    Frame *frames = ARENA_ARRAY(arena, Frame, profile->call_count);
    for (uint32_t i = profile->call_count; i-- > 0;) {
        frames[i].total += weight_of(profile, &profile->calls[i], in_cycles);
        if (profile->calls[i].parent != NONE)
            frames[profile->calls[i].parent].total += frames[i].total;
    }
    return frames;
}

static uint64_t path_key(uint32_t parent, uint32_t function) {
    return (uint64_t)parent << 32 | function;
}

/* Returns the total of the whole case. */
static uint64_t place_frames(const RunProfile *profile, const FlameFunction *functions,
                             const HandleMap *paths_before, Frame *frames) {
    Frame root = {.before = NONE};
    for (uint32_t i = 0; i < profile->call_count; i++) {
        const CallNode *call = &profile->calls[i];
        const bool outermost = call->parent == NONE;
        Frame *parent = outermost ? &root : &frames[call->parent];
        Frame *frame = &frames[i];
        frame->start = parent->start + parent->filled;
        frame->depth = outermost ? 0 : parent->depth + 1;
        parent->filled += frame->total;
        /* The base can have this call path only if it has the parent's. */
        const uint64_t key = path_key(parent->before, functions[call->function].in_before);
        frame->before = NONE;
        if (outermost || parent->before != NONE)
            frame->before = handle_map_get(paths_before, key);
    }
    return root.filled;
}

static uint32_t share_of(uint64_t part, uint64_t whole) {
    return (uint32_t)((double)part / (double)whole * WHOLE);
}

static void add_percent(Buffer *out, uint32_t share) {
    MARKUP_FORMAT(out, "%u.%u%u%%", share / 100, share / 10 % 10, share % 10);
}

static const char *class_of(const Frame *frame, const Frame *old, bool compared) {
    if (!old)
        return compared ? "grew" : "level";
    const uint64_t noise = old->total / 50;
    if (frame->total > old->total + noise)
        return "grew";
    if (frame->total < old->total - noise)
        return "shrank";
    return "level";
}

static void draw_frame(const Frame *frame, const FlameFunction *function, const Frame *old,
                       bool compared, uint64_t whole, Buffer *out) {
    SCOPED(buffer_release) Buffer label = {0};
    buffer_add_text(&label, function->name);
    buffer_add_string(&label, " · ");
    spell_grouped(&label, frame->total);
    if (old && old->total && old->total != frame->total) {
        buffer_add_string(&label, " · ");
        spell_growth(&label, old->total, frame->total);
    } else if (compared && !old) {
        buffer_add_string(&label, " · new");
    }
    MARKUP_FORMAT(out, "<svg class=\"%s\" y=\"%u\" height=\"%u\" x=\"",
                  class_of(frame, old, compared), frame->depth * ROW_HEIGHT, ROW_HEIGHT);
    add_percent(out, share_of(frame->start, whole));
    MARKUP(out, "\" width=\"");
    add_percent(out, share_of(frame->total, whole));
    MARKUP(out, "\"><a");
    if (function->link.length)
        MARKUP_FORMAT(out, " href=\"%t\"", function->link);
    MARKUP_FORMAT(out,
                  "><title>%t</title><rect width=\"100%%\" height=\"100%%\"/>"
                  "<text x=\"6\" y=\"15\">%t</text></a></svg>\n",
                  buffer_text(&label), buffer_text(&label));
}

static bool is_drawn(const Frame *frame, uint64_t whole) {
    return frame->depth < DEEPEST && share_of(frame->total, whole) >= NARROWEST;
}

void flame_draw(Arena *arena, const RunProfile *profile, const FlameFunction *functions,
                const RunProfile *before, Buffer *out) {
    static const RunProfile none = {0};
    const bool in_cycles = run_profile_estimate(profile).cycles > 0;
    if (in_cycles && !run_profile_estimate(before).cycles)
        before = &none;
    Frame *frames = sum_frames(arena, profile, in_cycles);
    const Frame *old = sum_frames(arena, before, in_cycles);
    HandleMap paths = {0};
    for (uint32_t i = 0; i < before->call_count; i++)
        handle_map_set(arena, &paths, path_key(before->calls[i].parent, before->calls[i].function),
                       i);
    const uint64_t whole = place_frames(profile, functions, &paths, frames);
    if (whole == 0)
        return;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < profile->call_count; i++)
        if (is_drawn(&frames[i], whole))
            rows = GREATER(rows, frames[i].depth + 1);
    MARKUP_FORMAT(out, "<svg class=\"flame\" width=\"100%%\" height=\"%u\">", rows * ROW_HEIGHT);
    for (uint32_t i = 0; i < profile->call_count; i++)
        if (is_drawn(&frames[i], whole))
            draw_frame(&frames[i], &functions[profile->calls[i].function],
                       frames[i].before == NONE ? NULL : &old[frames[i].before],
                       before->call_count > 0, whole, out);
    MARKUP(out, "</svg>");
}
