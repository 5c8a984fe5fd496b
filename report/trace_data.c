/* trace_data.c: stored traces as scripts. Each holds the code of the blocks that it visits too, for
 * functions that have no page: the base's, and those that the report leaves out. */
#include "report/trace_data.h"

#include "engine/base/files.h"
#include "engine/base/json_writer.h"
#include "engine/listing/names.h"
#include "engine/model/trace.h"
#include "engine/store/pairs.h"
#include "engine/store/read.h"
#include "report/paths.h"
#include "report/sides.h"
#include "report/site/sources.h"

typedef struct {
    const Site *site;
    const RunSummary *run;
    const Finding *difference; /* the finding that knows the run's first difference; or NULL */
    Arena arena;
    Sources sources;
    /* Of the side that is being written. */
    Side side;
    Trace trace;
    JsonWriter json;
    Buffer piece; /* the text that put_piece writes next */
} Script;

static void script_release(Script *script) {
    buffer_release(&script->piece);
    sources_release(&script->sources);
    arena_release(&script->arena);
}

void trace_data_fragment(Text module, Text stage, Text case_name, uint64_t step, Buffer *out) {
    buffer_add_string(out, "#trace=");
    page_folder_of_trace(module, stage, case_name, out);
    buffer_add_string(out, "&step=");
    buffer_add_unsigned(out, step);
}

static void put_index(Script *script, uint32_t index) {
    json_put_signed(&script->json, NULL, index == TRACE_NONE ? -1 : (int64_t)index);
}

static void put_piece(Script *script, const char *key) {
    json_put_text(&script->json, key, buffer_text(&script->piece));
    script->piece.length = 0;
}

/* The tail of an array: text, origin and run-time type, less what is absent at the end. */
static void put_value(Script *script, TraceValue value) {
    run_value_spell(value.kind, value.bits, script->trace.texts.items, &script->piece);
    put_piece(script, NULL);
    if (value.origin != TRACE_NONE || value.type != TRACE_NONE)
        put_index(script, value.origin);
    if (value.type != TRACE_NONE)
        json_put_text(&script->json, NULL, script->trace.texts.items[value.type]);
}

static bool is_use_of_value(const Listing *listing, const Piece *piece) {
    if (piece->word->word_class != WORD_VALUE || piece->word->definition == NO_LINE)
        return false;
    return !listing->tokens[piece->token].defines;
}

/* Plain text alternates with uses of values, each as [name, the statement that defines it]. */
static void put_code(Script *script, const Printer *printer, uint32_t line) {
    const Listing *listing = printer->listing;
    Piece piece;
    json_open_array(&script->json, "code");
    for (Pieces pieces = printer_pieces(printer, line); pieces_next(&pieces, &piece);) {
        if (piece.blanks)
            buffer_add_byte(&script->piece, ' ');
        if (!is_use_of_value(listing, &piece)) {
            buffer_add_text(&script->piece, piece.text);
            continue;
        }
        put_piece(script, NULL);
        json_open_array(&script->json, NULL);
        json_put_text(&script->json, NULL, piece.text);
        put_index(script, listing->lines[piece.word->definition].statement);
        json_close_array(&script->json);
    }
    put_piece(script, NULL);
    json_close_array(&script->json);
}

/* sources is by scope, and each may be NULL. */
static void put_row(Script *script, const Printer *printer, const SourceText *const *sources,
                    StatementId id) {
    const Listing *listing = printer->listing;
    const Statement *statement = &listing->statements[id];
    json_open_object(&script->json, NULL);
    json_put_unsigned(&script->json, "statement", id);
    json_put_unsigned(&script->json, "block", statement->block);
    json_put_text(&script->json, "label", listing->blocks[statement->block].name);
    if (statement->place != NO_PLACE && listing->places[statement->place].line) {
        const Place *place = &listing->places[statement->place];
        buffer_format(&script->piece, "%.*s:%u",
                      TEXT_FORMAT(path_base_name(listing->scopes[place->scope].file)), place->line);
        put_piece(script, "where");
        const SourceText *text = sources[place->scope];
        if (text && place->line <= text->line_count)
            json_put_text(&script->json, "source", text_trim(text->lines[place->line - 1]));
    }
    put_code(script, printer, statement->line);
    json_close_object(&script->json);
}

static void put_parameters(Script *script, const Printer *printer) {
    const Listing *listing = printer->listing;
    json_open_array(&script->json, "parameters");
    for (uint32_t line = 0; line < listing->line_count; line++) {
        if (listing->lines[line].kind != LINE_HEADER)
            break;
        for (uint32_t i = 0; i < listing->lines[line].token_count; i++) {
            const Token token = listing->tokens[listing->lines[line].first_token + i];
            if (token.defines && listing->words[token.word].word_class == WORD_VALUE)
                json_put_text(&script->json, NULL, printer->spellings[token.word]);
        }
    }
    json_close_array(&script->json);
}

static void mark_visit(const Listing *listing, StatementId statement, bool *visited) {
    if (statement < listing->statement_count && listing->statements[statement].block != NO_BLOCK)
        visited[listing->statements[statement].block] = true;
}

/* By block: whether the trace has an event in it, or a call from it. */
static const bool *find_visited_blocks(Arena *arena, const Trace *trace, uint32_t function,
                                       const Listing *listing) {
    bool *visited = ARENA_ARRAY(arena, bool, listing->block_count);
    for (uint32_t i = 0; i < trace->events.count; i++)
        if (trace->frames.items[trace->events.items[i].frame].function == function)
            mark_visit(listing, trace->events.items[i].statement, visited);
    for (uint32_t i = 0; i < trace->frames.count; i++) {
        const TraceFrame *frame = &trace->frames.items[i];
        if (frame->parent != TRACE_NONE && trace->frames.items[frame->parent].function == function)
            mark_visit(listing, frame->call, visited);
    }
    return visited;
}

static void put_rows(Script *script, Arena *arena, uint32_t function, const Listing *listing,
                     const SourceText *const *sources) {
    const bool *visited = find_visited_blocks(arena, &script->trace, function, listing);
    Printer printer;
    printer_start(arena, listing, &script->site->cleanup, SPELLING_ORIGINAL, &printer);
    put_parameters(script, &printer);
    json_open_array(&script->json, "rows");
    for (StatementId i = 0; i < listing->statement_count; i++)
        if (listing->statements[i].block != NO_BLOCK && visited[listing->statements[i].block])
            put_row(script, &printer, sources, i);
    json_close_array(&script->json);
}

static bool put_function(Script *script, uint32_t function, Error *error) {
    const FunctionName name = script->trace.functions.items[function];
    const Side side = script->side;
    const SiteEntry *entry = site_entry(script->site, side, name);
    SCOPED(arena_release) Arena scratch = {0};
    Listing listing = {0};
    if (entry) {
        const Snapshot *snapshot = side_snapshot(script->site->comparison, side);
        if (!snapshot_listing(snapshot, &scratch, side_item(entry->pair, side), &listing, error))
            return false;
    }
    /* A function with a page shows its source there. */
    const bool has_page = side == SIDE_AFTER && entry_has_page(entry);
    const SourceText **sources = ARENA_ARRAY(&scratch, const SourceText *, listing.scope_count);
    for (uint32_t i = 0; !has_page && i < listing.scope_count; i++)
        if (!sources_find(&script->sources, side, side_item(entry->pair, side).file,
                          listing.scopes[i].file, &sources[i], error))
            return false;
    json_open_object(&script->json, NULL);
    json_put_text(&script->json, "name", name_qualified(&scratch, name.symbol));
    if (has_page)
        page_of_function(name, &script->piece);
    put_piece(script, "page");
    put_rows(script, &scratch, function, &listing, sources);
    json_close_object(&script->json);
    return true;
}

static void put_frames(Script *script) {
    const Trace *trace = &script->trace;
    JsonWriter *json = &script->json;
    json_open_array(json, "frames");
    for (uint32_t i = 0; i < trace->frames.count; i++) {
        const TraceFrame *frame = &trace->frames.items[i];
        json_open_array(json, NULL);
        put_index(script, frame->function);
        put_index(script, frame->parent);
        put_index(script, frame->call);
        for (uint32_t j = 0; j < frame->argument_count; j++) {
            json_open_array(json, NULL);
            put_value(script, trace->arguments.items[frame->first_argument + j]);
            json_close_array(json);
        }
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "held");
    for (uint32_t i = 0; i < trace->held.count; i++) {
        json_open_array(json, NULL);
        put_index(script, trace->held.items[i].frame);
        put_index(script, trace->held.items[i].statement);
        put_value(script, trace->held.items[i].value);
        json_close_array(json);
    }
    json_close_array(json);
}

static void put_events(Script *script) {
    const Trace *trace = &script->trace;
    JsonWriter *json = &script->json;
    json_open_array(json, "iterations");
    for (uint32_t i = 0; i < trace->iterations.count; i++) {
        json_open_array(json, NULL);
        put_index(script, trace->iterations.items[i].parent);
        json_put_unsigned(json, NULL, trace->iterations.items[i].count);
        json_close_array(json);
    }
    json_close_array(json);
    json_open_array(json, "events");
    uint64_t previous_step = 0;
    for (uint32_t i = 0; i < trace->events.count; i++) {
        const TraceEvent *event = &trace->events.items[i];
        json_open_array(json, NULL);
        json_put_unsigned(json, NULL, event->step - previous_step);
        previous_step = event->step;
        put_index(script, event->frame);
        put_index(script, event->statement);
        put_index(script, event->iteration);
        put_value(script, event->value);
        json_close_array(json);
    }
    json_close_array(json);
}

static bool put_trace(Script *script, Text path, Error *error) {
    JsonWriter *json = &script->json;
    const Verdict *verdict = script->site->verdict;
    const bool after = script->side == SIDE_AFTER;
    buffer_add_string(json->out, "irlensStepper.receive(");
    json_open_object(json, NULL);
    json_put_text(json, "path", path);
    json_put_text(json, "name", script->run->case_name);
    json_put_text(json, "commit", after ? verdict->commit : verdict->base);
    json_put_unsigned(json, "stepCount", script->trace.step_count);
    json_put_text(json, "ending", after ? script->run->message : TEXT(""));
    if (script->difference) {
        json_open_object(json, "firstDifference");
        json_put_unsigned(json, "commit", script->difference->step_after);
        json_put_unsigned(json, "base", script->difference->step_before);
        json_close_object(json);
    }
    json_open_array(json, "functions");
    for (uint32_t i = 0; i < script->trace.functions.count; i++)
        if (!put_function(script, i, error))
            return false;
    json_close_array(json);
    put_frames(script);
    put_events(script);
    json_close_object(json);
    buffer_add_string(json->out, ");\n");
    return true;
}

static bool write_side(Script *script, Side side, Text packed, Error *error) {
    const RunSummary *run = script->run;
    SCOPED(buffer_release) Buffer path = {0};
    SCOPED(buffer_release) Buffer out = {0};
    page_folder_of_trace(run->module, run->stage, run->case_name, &path);
    buffer_add_string(&path, side == SIDE_AFTER ? "/commit.js" : "/base.js");
    script->side = side;
    script->json = (JsonWriter){.out = &out};
    script->trace = (Trace){0};
    if (packed.length && !trace_unpack(&script->arena, packed, &script->trace, error))
        return false;
    if (!put_trace(script, buffer_text(&path), error))
        return false;
    return site_write(script->site, buffer_text(&path), buffer_text(&out), error);
}

/* Traces of a first difference are kept only with the commit that brought it. */
static const Finding *find_difference(const FindingRefs *findings) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i]->has_difference && !findings->items[i]->since.length)
            return findings->items[i];
    return NULL;
}

/* Each side's trace around the first difference; empty where none is stored. */
static bool load_difference(Script *script, Text packed[SIDE_COUNT], Error *error) {
    static const char *const kinds[SIDE_COUNT] = {TRACE_DIFFERENCE_BEFORE, TRACE_DIFFERENCE_AFTER};
    const Site *site = script->site;
    const RunSummary *run = script->run;
    const CommitPair pair = {.commit = site->commit.id, .base = site->base.id};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const PairBlobName name = {.kind = kinds[side],
                                   .module = run->module,
                                   .stage = run->stage,
                                   .case_name = run->case_name};
        if (!store_load_pair_blob(site->store, &script->arena, pair, &name, &packed[side], error))
            return false;
    }
    return true;
}

bool trace_data_write(const Site *site, const RunPair *pair, Error *error) {
    const RunSummary *run = pair->after;
    SCOPED(script_release) Script script = {.site = site, .run = run, .sources = {.site = site}};
    script.difference = find_difference(site_findings_of_run(site, pair));
    Text packed[SIDE_COUNT] = {0};
    if (script.difference && !load_difference(&script, packed, error))
        return false;
    if (packed[SIDE_AFTER].length) {
        if (!write_side(&script, SIDE_BEFORE, packed[SIDE_BEFORE], error))
            return false;
    } else {
        /* Then there is only the trace that was stored with the run. */
        script.difference = NULL;
        if (!store_load_trace(site->store, &script.arena, site->commit.id, run->module, run->stage,
                              run->case_name, &packed[SIDE_AFTER], error))
            return false;
    }
    return write_side(&script, SIDE_AFTER, packed[SIDE_AFTER], error);
}
