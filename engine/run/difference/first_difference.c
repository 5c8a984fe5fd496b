/* first_difference.c: pairs the streams of two runs, finds the earliest value in which a pair
 * differs, and words it. */
#include "engine/run/difference/first_difference.h"

#include <assert.h>
#include <inttypes.h>

#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/run/difference/last_writer.h"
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
    SiteTable *sites;
    StreamSet sets[SIDE_COUNT];
    LinePairs lines;
    VECTOR(Suspect) suspects;
    uint64_t horizon;             /* from this step on, a difference may not be the first */
    const Sample *agreed;         /* the latest of the run after that is known to agree; or NULL */
    const Sample *before, *after; /* the earliest difference so far; or NULL */
    ComparedKind kind;            /* of its site */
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
    if (order)
        return order;
    if (left->site.place.column != right->site.place.column)
        return left->site.place.column < right->site.place.column ? -1 : 1;
    return (left > right) - (left < right);
}

static void note_agreement(Search *search, const Sample *after) {
    if (!search->agreed || after->step > search->agreed->step)
        search->agreed = after;
}

/* Notes that two streams of one site agree, or makes them a suspect, or finds them not comparable.
 */
static void compare_pair(Search *search, ValueStream *before, ValueStream *after) {
    if (!before->count || !after->count)
        return;
    /* Stores and returns that were compiled differently still compare if they gave as many values.
     */
    const bool equally_long =
        after->site.place.kind != COMPARED_BRANCH && before->count == after->count;
    if (before->site.shape != after->site.shape && !equally_long)
        return;
    if (equally_long && before->sum == after->sum) { /* at most, they were scheduled differently */
        note_agreement(search, &after->last);
        return;
    }
    const uint32_t chunk_count = LESSER(before->chunks.count, after->chunks.count);
    for (uint32_t i = 0; i < chunk_count; i++) {
        if (before->chunks.items[i].hash == after->chunks.items[i].hash)
            continue;
        const Suspect suspect = {.before = before,
                                 .after = after,
                                 .chunk = i,
                                 .first_step = after->chunks.items[i].first_step};
        VECTOR_PUSH(search->arena, &search->suspects, suspect);
        return;
    }
    if (before->count == after->count)
        note_agreement(search, &after->last);
}

/* One run's streams that compare_lines finds equal, by column. */
typedef struct {
    ValueStream **items;
    uint32_t count;
} LineStreams;

static bool share_column(const ValueStream *before, const ValueStream *after) {
    return before->site.place.column == after->site.place.column;
}

/* Whether an edit has moved the line's sites to other columns, and kept their number and order. */
static bool pairs_in_order(const Search *search, LineStreams before, LineStreams after) {
    if (before.count != after.count)
        return false;
    const SitePlace place = before.items[0]->site.place;
    if (handle_map_get(&search->lines.edited, source_line_key(place.function, place.line)) ==
        TABLE_NONE)
        return false;
    for (uint32_t i = 0; i < after.count; i++)
        for (uint32_t j = 0; j < before.count; j++)
            if (i != j && share_column(before.items[j], after.items[i]))
                return false;
    return true;
}

static void pair_line(Search *search, LineStreams before, LineStreams after) {
    if (pairs_in_order(search, before, after)) {
        for (uint32_t i = 0; i < after.count; i++)
            compare_pair(search, before.items[i], after.items[i]);
        return;
    }
    for (uint32_t i = 0; i < after.count; i++)
        for (uint32_t j = 0; j < before.count; j++)
            if (share_column(before.items[j], after.items[i]))
                compare_pair(search, before.items[j], after.items[i]);
}

/* The array ends with NULL. */
static ValueStream **sorted_streams(Arena *arena, StreamSet *set) {
    ValueStream **sorted = ARENA_ARRAY(arena, ValueStream *, (size_t)set->streams.count + 1);
    for (uint32_t i = 0; i < set->streams.count; i++)
        sorted[i] = &set->streams.items[i];
    array_sort(sorted, set->streams.count, sizeof *sorted, compare_streams);
    return sorted;
}

/* Takes the streams of the first line off the front of a sorted array. */
static LineStreams take_line(ValueStream ***rest) {
    LineStreams line = {.items = *rest, .count = 1};
    while (line.items[line.count] && compare_lines(line.items[0], line.items[line.count]) == 0)
        line.count++;
    *rest += line.count;
    return line;
}

static void pair_streams(Search *search) {
    sites_pair_lines(search->sites, &search->lines);
    /* The streams after take their lines' numbers from before, so that partners sort alike. */
    StreamSet *later = &search->sets[SIDE_AFTER];
    for (uint32_t i = 0; i < later->streams.count; i++) {
        SitePlace *place = &later->streams.items[i].site.place;
        place->line =
            handle_map_get(&search->lines.before_of, source_line_key(place->function, place->line));
    }
    ValueStream **before = sorted_streams(search->arena, &search->sets[SIDE_BEFORE]);
    ValueStream **after = sorted_streams(search->arena, later);
    while (*before && *after) {
        const int order = compare_lines(*before, *after);
        if (order < 0)
            take_line(&before);
        else if (order > 0)
            take_line(&after);
        else
            pair_line(search, take_line(&before), take_line(&after));
    }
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
        suspect->before->wanted_chunk = suspect->chunk;
        suspect->after->wanted_chunk = suspect->chunk;
    }
}

static bool samples_agree(const Sample *left, const Sample *right) {
    return left->bits == right->bits && left->offset == right->offset &&
           left->in_object == right->in_object;
}

static void examine(Search *search, const Suspect *suspect) {
    const ValueStream *before = suspect->before, *after = suspect->after;
    const uint32_t count = LESSER(before->samples.count, after->samples.count);
    /* Where a struct has changed, the same member has another offset. */
    const bool is_carried = !text_equal(search->sets[SIDE_BEFORE].bound->carried,
                                        search->sets[SIDE_AFTER].bound->carried);
    for (uint32_t i = 0; i < count; i++) {
        const Sample *old = &before->samples.items[i], *now = &after->samples.items[i];
        if (old->width != now->width || now->step >= search->horizon)
            return;
        /* An optimizer merges stores, reorders them, and splits the objects that they go to. */
        const bool compiled_alike =
            before->site.shape == after->site.shape && old->object_size == now->object_size;
        if (old->offset != now->offset && (!compiled_alike || is_carried))
            return;
        if (is_carried && old->in_object && now->in_object)
            continue;
        if (samples_agree(old, now)) {
            note_agreement(search, now);
            continue;
        }
        /* Where one side has fewer values, the optimizer may have left out just this one. */
        if (before->count != after->count && old->instance != now->instance)
            return;
        /* A value that changes when objects lie elsewhere, such as an address's hash, proves
         * nothing. */
        if (i >= after->displaced.count || !samples_agree(now, &after->displaced.items[i]))
            return;
        search->horizon = now->step;
        search->before = old;
        search->after = now;
        search->kind = after->site.place.kind;
    }
}

static void search_runs(Search *search) {
    streams_hash(&search->sets[SIDE_BEFORE]);
    streams_hash(&search->sets[SIDE_AFTER]);
    pair_streams(search);
    choose_suspects(search);
    streams_sample(&search->sets[SIDE_BEFORE]);
    streams_sample(&search->sets[SIDE_AFTER]);
    streams_sample_displaced(&search->sets[SIDE_AFTER]);
    for (uint32_t i = 0; i < search->suspects.count; i++)
        examine(search, &search->suspects.items[i]);
}

/* ---- The description */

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

/* The iteration that the step is in. If its own frame is in no cycle, the nearest caller's. */
static void spell_iteration(const Trace *trace, uint64_t step, Buffer *out) {
    uint32_t frame = TRACE_NONE;
    for (uint32_t i = trace->events.count; i-- > 0;) {
        const TraceEvent *event = &trace->events.items[i];
        /* Backwards: first to the step's own event, and from there to the call in each caller. */
        const bool wanted = frame == TRACE_NONE ? event->step == step : event->frame == frame;
        if (!wanted)
            continue;
        if (event->iteration != TRACE_NONE) {
            buffer_add_string(out, ", iteration ");
            spell_coordinates(trace, event->iteration, out);
            buffer_add_byte(out, ')');
            return;
        }
        frame = trace->frames.items[event->frame].parent;
        if (frame == TRACE_NONE)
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
    if (search->kind == COMPARED_BRANCH) {
        buffer_add_string(out, "goes to ");
        spell_target(search->arena, after, out);
        buffer_add_string(out, ", went to ");
        spell_target(search->arena, before, out);
    } else if (before->offset != after->offset) {
        buffer_format(out, "stores at byte %" PRIu64 ", was %" PRIu64, after->offset,
                      before->offset);
    } else {
        buffer_add_string(out, search->kind == COMPARED_RETURN ? "returns " : "");
        spell_sample(after, out);
        buffer_add_string(out, ", was ");
        spell_sample(before, out);
    }
}

/* One edit of a function that several callers inline has one place in all of them. */
static void trace_to_cause(Arena *arena, const Search *search, const VmFunction *function,
                           RunDifference *difference, Buffer *out) {
    const StatementId site = difference->place.statement;
    const StatementId cause = sites_inlined_cause(search->sites, function, site);
    if (cause == site)
        return;
    difference->place = sites_place(arena, function, cause);
    buffer_add_string(out, " (computed at ");
    spell_place(search->arena, function, cause, out);
    buffer_add_byte(out, ')');
}

/* False if neither run wrote the spot. */
static bool describe_writer(Arena *arena, const Search *search, ComparedRun *before,
                            ComparedRun *after, RunDifference *difference) {
    const LastWriter old = last_writer_find(before->bound, before->spot);
    const LastWriter now = last_writer_find(after->bound, after->spot);
    const LastWriter *shown = now.function ? &now : &old;
    if (!shown->function)
        return false;
    /* The side that wrote nothing is shown at its end. */
    *difference = (RunDifference){
        .found = true,
        .place = sites_place(arena, shown->function, shown->statement),
        .step_before = old.function ? old.step : GREATER(before->step_count, 1) - 1,
        .step_after = now.function ? now.step : GREATER(after->step_count, 1) - 1,
    };
    case_trace(arena, before->bound, before->step_count, difference->step_before, &before->trace);
    case_trace(arena, after->bound, after->step_count, difference->step_after, &after->trace);
    SCOPED(buffer_release) Buffer out = {0};
    buffer_add_string(&out, "first differs at ");
    spell_place(search->arena, shown->function, shown->statement, &out);
    if (now.function) {
        spell_iteration(&after->trace, now.step, &out);
        buffer_format(&out, ", which %.*s", TEXT_FORMAT(after->deed));
        trace_to_cause(arena, search, now.function, difference, &out);
    } else {
        buffer_format(&out, " of the old code, which %.*s", TEXT_FORMAT(before->deed));
        difference->place.function = after->bound->entry->name;
        difference->place.statement = 0;
    }
    difference->description = buffer_finish(&out, arena);
    return true;
}

static RunDifference describe(Arena *arena, const Search *search, ComparedRun *before,
                              ComparedRun *after) {
    const bool found = search->after != NULL;
    const Sample *shown = found ? search->after : search->agreed;
    if (!shown)
        return (RunDifference){.description = TEXT("the two runs could not be aligned")};
    RunDifference difference = {.found = found,
                                .place = sites_place(arena, shown->function, shown->statement),
                                .step_after = shown->step};
    case_trace(arena, after->bound, after->step_count, shown->step, &after->trace);
    SCOPED(buffer_release) Buffer out = {0};
    if (found) {
        difference.step_before = search->before->step;
        case_trace(arena, before->bound, before->step_count, difference.step_before,
                   &before->trace);
        buffer_add_string(&out, "first differs at ");
    } else {
        buffer_add_string(&out, "where they can be aligned, the runs agree as far as ");
    }
    spell_place(search->arena, shown->function, shown->statement, &out);
    spell_iteration(&after->trace, shown->step, &out);
    if (found) {
        spell_difference(search, &out);
        trace_to_cause(arena, search, shown->function, &difference, &out);
    }
    difference.description = buffer_finish(&out, arena);
    return difference;
}

void first_difference_find(Arena *arena, ComparedRun *before, ComparedRun *after,
                           RunDifference *difference) {
    assert(before->bound->fit == CASE_FITS && after->bound->fit == CASE_FITS);
    SCOPED(arena_release) Arena scratch = {0};
    SiteTable sites = {.arena = &scratch};
    PathTable paths = {.sites = &sites};
    Search search = {
        .arena = &scratch,
        .sites = &sites,
        .sets[SIDE_BEFORE] = {.paths = &paths, .side = SIDE_BEFORE, .bound = before->bound},
        .sets[SIDE_AFTER] = {.paths = &paths, .side = SIDE_AFTER, .bound = after->bound},
        .horizon = NO_STEP,
    };
    search_runs(&search);
    if (!search.after && describe_writer(arena, &search, before, after, difference))
        return;
    *difference = describe(arena, &search, before, after);
}
