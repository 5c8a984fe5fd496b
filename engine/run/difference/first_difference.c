/* first_difference.c: pairs the streams of two runs, and finds the earliest value in which a pair
 * differs. A difference that the optimizer's choices could explain is passed over, never reported.
 */
#include "engine/run/difference/first_difference.h"

#include <inttypes.h>

#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/run/difference/streams.h"
#include "engine/run/trace/stored_trace.h"

/* How many of the pairs that differ are sampled, the earliest first. */
enum { SUSPECT_LIMIT = 1024 };

typedef struct {
    ValueStream *before, *after;
    uint32_t chunk;
    uint64_t first_step; /* of that chunk, after */
} Suspect;

typedef struct {
    Arena *arena;
    StreamSet sets[SIDE_COUNT];
    LinePairs lines;
    VECTOR(Suspect) suspects;
    uint64_t horizon; /* from this step on, a difference may not be the first */
    const Sample *agreed, *before, *after;
    SiteKind kind;
} Search;

/* Streams of one kind on one line of one call path stand together, by column. */
static int compare_lines(const ValueStream *left, const ValueStream *right) {
    const uint32_t first[] = {left->path, left->site.place.function, left->site.place.line,
                              left->site.place.kind};
    const uint32_t second[] = {right->path, right->site.place.function, right->site.place.line,
                               right->site.place.kind};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (first[i] != second[i])
            return first[i] < second[i] ? -1 : 1;
    return 0;
}

static int compare_streams(const void *left_pointer, const void *right_pointer) {
    const ValueStream *left = *(ValueStream *const *)left_pointer,
                      *right = *(ValueStream *const *)right_pointer;
    const int order = compare_lines(left, right);
    const uint32_t first = left->site.place.column, second = right->site.place.column;
    return order             ? order
           : first != second ? (first > second) - (first < second)
                             : (left > right) - (left < right);
}

static void note_agreement(Search *search, const Sample *after) {
    if (!search->agreed || after->step > search->agreed->step)
        search->agreed = after;
}

static bool pair(Search *search, ValueStream *before, ValueStream *after) {
    const bool equally_long =
        after->site.place.kind != SITE_BRANCH && before->count == after->count;
    if (!before->count || !after->count ||
        (before->site.shape != after->site.shape && !equally_long))
        return true;
    if (equally_long && before->sum == after->sum) { /* at most, they were scheduled differently */
        note_agreement(search, &after->last);
        return true;
    }
    for (uint32_t i = 0; i < before->chunks.count && i < after->chunks.count; i++)
        if (before->chunks.items[i].hash != after->chunks.items[i].hash)
            return VECTOR_PUSH(search->arena, &search->suspects,
                               (Suspect){before, after, i, after->chunks.items[i].first_step});
    if (before->count == after->count)
        note_agreement(search, &after->last);
    return true;
}

/* By column; in order where an edit has moved columns and left their number alone. */
static bool pair_line(Search *search, ValueStream **before, uint32_t before_count,
                      ValueStream **after, uint32_t after_count) {
    if (!before_count || !after_count)
        return true;
    const SitePlace place = before[0]->site.place;
    bool in_order = before_count == after_count &&
                    handle_map_get(&search->lines.edited,
                                   source_line_key(place.function, place.line)) != TABLE_NONE;
    for (uint32_t i = 0; in_order && i < after_count; i++)
        for (uint32_t j = 0; j < before_count; j++)
            in_order &= i == j || before[j]->site.place.column != after[i]->site.place.column;
    for (uint32_t i = 0; i < after_count; i++)
        for (uint32_t j = 0; j < before_count; j++)
            if ((in_order ? i == j : before[j]->site.place.column == after[i]->site.place.column) &&
                !pair(search, before[j], after[i]))
                return false;
    return true;
}

static ValueStream **sorted_streams(Arena *arena, StreamSet *set) {
    ValueStream **sorted = ARENA_ARRAY(arena, ValueStream *, (size_t)set->streams.count + 1);
    for (uint32_t i = 0; sorted && i < set->streams.count; i++)
        sorted[i] = &set->streams.items[i];
    if (sorted)
        array_sort(sorted, set->streams.count, sizeof *sorted, compare_streams);
    return sorted;
}

static uint32_t line_length(ValueStream **streams) {
    uint32_t count = 1;
    while (streams[count] && compare_lines(streams[0], streams[count]) == 0)
        count++;
    return count;
}

static bool pair_streams(Search *search, SiteTable *sites) {
    StreamSet *later = &search->sets[SIDE_AFTER];
    if (!sites_pair_lines(sites, &search->lines))
        return false;
    for (uint32_t i = 0; i < later->streams.count; i++) {
        SitePlace *place = &later->streams.items[i].site.place;
        place->line =
            handle_map_get(&search->lines.before_of, source_line_key(place->function, place->line));
    }
    ValueStream **before = sorted_streams(search->arena, &search->sets[SIDE_BEFORE]);
    ValueStream **after = sorted_streams(search->arena, later);
    if (!before || !after)
        return false;
    while (*before && *after) {
        const int order = compare_lines(*before, *after);
        const uint32_t before_count = order <= 0 ? line_length(before) : 0;
        const uint32_t after_count = order >= 0 ? line_length(after) : 0;
        if (!pair_line(search, before, before_count, after, after_count))
            return false;
        before += before_count;
        after += after_count;
    }
    return true;
}

static int compare_suspects(const void *left_suspect, const void *right_suspect) {
    const Suspect *left = left_suspect, *right = right_suspect;
    return (left->first_step > right->first_step) - (left->first_step < right->first_step);
}

static void choose_suspects(Search *search) {
    VECTOR_SORT(&search->suspects, compare_suspects);
    if (search->suspects.count > SUSPECT_LIMIT) {
        search->horizon = search->suspects.items[SUSPECT_LIMIT].first_step;
        search->suspects.count = SUSPECT_LIMIT;
    }
    for (uint32_t i = 0; i < search->suspects.count; i++) {
        const Suspect *suspect = &search->suspects.items[i];
        suspect->before->wanted_chunk = suspect->after->wanted_chunk = suspect->chunk;
    }
}

static bool samples_agree(const Sample *left, const Sample *right) {
    return left->bits == right->bits && left->offset == right->offset &&
           left->in_object == right->in_object;
}

static void examine(Search *search, const Suspect *suspect) {
    const ValueStream *before = suspect->before, *after = suspect->after;
    for (uint32_t i = 0; i < before->samples.count && i < after->samples.count; i++) {
        const Sample *old = &before->samples.items[i], *now = &after->samples.items[i];
        /* An optimizer merges stores, reorders them, and splits the objects that they go to. */
        const bool same_means =
            before->site.shape == after->site.shape && old->object_size == now->object_size;
        if (old->width != now->width || now->step >= search->horizon ||
            (old->offset != now->offset && !same_means))
            return;
        if (samples_agree(old, now)) {
            note_agreement(search, now);
            continue;
        }
        /* Where one side has fewer values, the optimizer may have left out just this one. */
        if (before->count != after->count && old->instance != now->instance)
            return;
        /* What is computed from an address, such as a hash, differs for no reason. */
        if (i >= after->displaced.count || !samples_agree(now, &after->displaced.items[i]))
            return;
        search->horizon = now->step;
        search->before = old;
        search->after = now;
        search->kind = after->site.place.kind;
    }
}

static bool search_runs(Search *search, SiteTable *sites, Error *error) {
    if (!streams_hash(&search->sets[SIDE_BEFORE], error) ||
        !streams_hash(&search->sets[SIDE_AFTER], error))
        return false;
    if (!pair_streams(search, sites))
        return error_memory(error);
    choose_suspects(search);
    if (!streams_sample(&search->sets[SIDE_BEFORE], false, error) ||
        !streams_sample(&search->sets[SIDE_AFTER], false, error) ||
        !streams_sample(&search->sets[SIDE_AFTER], true, error))
        return false;
    for (uint32_t i = 0; i < search->suspects.count; i++)
        examine(search, &search->suspects.items[i]);
    return true;
}

/* ---- Saying it */

static void spell_place(Arena *arena, const VmFunction *function, StatementId statement,
                        Buffer *out) {
    const RunPlace place = sites_place(arena, function, statement);
    const LlvmFunction *body = function->body;
    if (place.source_line)
        buffer_format(out, "%.*s:%u", TEXT_FORMAT(path_base_name(place.source_file)),
                      place.source_line);
    else
        buffer_format(out, "block %.*s of %.*s",
                      TEXT_FORMAT(body->blocks[body->instructions[statement].block].name),
                      TEXT_FORMAT(name_qualified(arena, function->name.symbol)));
}

static void spell_coordinates(const Trace *trace, uint32_t iteration, Buffer *out) {
    const TraceIteration *turn = &trace->iterations.items[iteration];
    if (turn->parent != TRACE_NONE)
        spell_coordinates(trace, turn->parent, out);
    buffer_format(out, "%c%" PRIu64, turn->parent == TRACE_NONE ? '(' : ',', turn->count);
}

/* That of the step's own frame or, outside any cycle there, of the nearest caller that is in one.
 */
static void spell_iteration(const Trace *trace, uint64_t step, Buffer *out) {
    uint32_t frame = TRACE_NONE;
    for (uint32_t i = trace->events.count; i-- > 0;) {
        const TraceEvent *event = &trace->events.items[i];
        if (frame == TRACE_NONE ? event->step != step : event->frame != frame)
            continue;
        if (event->iteration != TRACE_NONE) {
            buffer_add_string(out, ", iteration ");
            spell_coordinates(trace, event->iteration, out);
            buffer_add_byte(out, ')');
            return;
        }
        if ((frame = trace->frames.items[event->frame].parent) == TRACE_NONE)
            return;
    }
}

/* Where a branch leads: the first statement of its target that has a line. */
static void spell_target(Arena *arena, const Sample *sample, Buffer *out) {
    const LlvmFunction *body = sample->function->body;
    const LlvmBlock *target =
        &body->blocks[llvm_successors(body, body->instructions[sample->statement].block)
                          .ids[sample->bits]];
    StatementId statement = target->first_statement;
    while (statement + 1 < target->first_statement + target->statement_count &&
           !sites_place(arena, sample->function, statement).source_line)
        statement++;
    spell_place(arena, sample->function, statement, out);
}

static void spell_sample(const Sample *sample, Buffer *out) {
    if (sample->in_object && sample->bits > UINT32_MAX)
        buffer_format(out, "a pointer with the tag 0x%" PRIx64 " to byte %" PRIu32,
                      sample->bits >> 48, (uint32_t)sample->bits);
    else if (sample->in_object)
        buffer_format(out, "a pointer to byte %" PRIu64, sample->bits);
    else if (sample->kind == VALUE_NONE)
        buffer_format(out, "an i%u with the hash %04x", sample->width,
                      (unsigned)sample->bits & 0xffff);
    else if (sample->kind == VALUE_POINTER && !sample->bits)
        buffer_add_string(out, "null");
    else /* most bytes are unsigned, and the IR does not tell */
        run_value_spell(sample->kind, sample->width == 8 ? sample->bits & 0xff : sample->bits, NULL,
                        out);
}

static void spell_difference(const Search *search, Buffer *out) {
    const Sample *before = search->before, *after = search->after;
    if (after->lane)
        buffer_format(out, ", lane %u", after->lane - 1);
    buffer_add_string(out, ": ");
    if (search->kind == SITE_BRANCH) {
        buffer_add_string(out, "goes to ");
        spell_target(search->arena, after, out);
        buffer_add_string(out, ", went to ");
        spell_target(search->arena, before, out);
    } else if (before->offset != after->offset) {
        buffer_format(out, "stores at byte %" PRIu64 ", was %" PRIu64, after->offset,
                      before->offset);
    } else {
        buffer_add_string(out, search->kind == SITE_RETURN ? "returns " : "");
        spell_sample(after, out);
        buffer_add_string(out, ", was ");
        spell_sample(before, out);
    }
}

static bool describe(Arena *arena, const Search *search, ComparedRun *before, ComparedRun *after,
                     RunDifference *difference, Error *error) {
    const Sample *shown = search->after ? search->after : search->agreed;
    if (!shown) {
        difference->description = TEXT("the two runs could not be aligned");
        return true;
    }
    *difference = (RunDifference){
        search->after != NULL, sites_place(arena, shown->function, shown->statement),
        .step_before = search->before ? search->before->step : 0, .step_after = shown->step};
    if (!case_trace(arena, after->bound, after->step_count, shown->step, &after->trace, error) ||
        (difference->found && !case_trace(arena, before->bound, before->step_count,
                                          difference->step_before, &before->trace, error)))
        return false;
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, difference->found
                                ? "first differs at "
                                : "where they can be aligned, the runs agree as far as ");
    spell_place(search->arena, shown->function, shown->statement, &out);
    spell_iteration(&after->trace, shown->step, &out);
    if (difference->found)
        spell_difference(search, &out);
    difference->description = buffer_finish(&out, arena);
    return (difference->description.bytes && !search->arena->failed && !arena->failed) ||
           error_memory(error);
}

bool first_difference_find(Arena *arena, ComparedRun *before, ComparedRun *after,
                           RunDifference *difference, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    SiteTable sites = {&scratch};
    PathTable paths = {&sites};
    Search search = {&scratch,
                     {{&paths, SIDE_BEFORE, before->bound}, {&paths, SIDE_AFTER, after->bound}},
                     .horizon = NO_STEP};
    *difference = (RunDifference){0};
    const bool done = search_runs(&search, &sites, error) &&
                      describe(arena, &search, before, after, difference, error);
    arena_release(&scratch);
    return done;
}
