/* listing.c: rows leave out their end tags and their empty cells, to keep large functions small. */
#include "report/panes/listing.h"

#include <assert.h>

#include "report/draw/graph.h"
#include "report/html/deferred_rows.h"

enum { WIDEST_CELL = 16, MOST_BRANCHES_TOLD = 6 };
/* Beyond these, a browser is asked to lay out only what is in sight, and the graph on request. */
enum { LONG_LISTING_LINES = 1000, LONG_GRAPH_BLOCKS = 600 };

typedef struct {
    Page *page;
    const ListingRequest *request;
    const Listing *listing;
    const Annotations *annotations;
    const Observed *observed;
    const uint8_t *heat;
    CodeWriter code;
    Buffer out;
    Buffer cell;   /* the text of the cell that is being written */
    bool inferred; /* some row has a cell of inferred facts */
    DeferredRows deferred;
    BlockId open_block; /* whose <div> is open, or NO_BLOCK */
    BlockId next_block; /* the first that has no <div> yet */
} Rows;

static void rows_release(Rows *rows) {
    code_release(&rows->code);
    buffer_release(&rows->out);
    buffer_release(&rows->cell);
}

static void add_reason(Rows *rows, StatementId cause, const char *reason, const char *label) {
    if (cause == NO_STATEMENT)
        MARKUP_FORMAT(&rows->out, "<b title=\"%s\">%s</b> ", reason, label);
    else
        MARKUP_FORMAT(&rows->out, "<a href=\"#s%u\" title=\"%s\">%s</a> ", cause, reason, label);
}

static void add_divergence(Rows *rows, const StatementFacts *facts, bool branch) {
    static const char *const reasons[] = {
        [DIVERGENCE_NONE] = "Threads of a warp may take different ways",
        [DIVERGENCE_SOURCE] = "Differs between threads by its nature",
        [DIVERGENCE_OPERAND] = "Uses a value that differs between threads",
        [DIVERGENCE_JOIN] = "Paths from a divergent branch meet here",
        [DIVERGENCE_TEMPORAL] = "Threads leave a loop at different iterations",
        [DIVERGENCE_IRREDUCIBLE] = "A divergent branch enters a cycle in several places",
    };
    const char *reason = reasons[DIVERGENCE_NONE];
    if (facts->divergence < COUNT_OF(reasons))
        reason = reasons[facts->divergence];
    const char *label = "◇ divergent";
    if (branch)
        label = "◆ divergent branch";
    else if (facts->divergence == DIVERGENCE_SOURCE)
        label = "◇ per thread";
    add_reason(rows, facts->divergence_cause, reason, label);
}

static void add_lanes(Rows *rows, const GpuFacts *facts, Text spelling) {
    if (gpu_access_is_wasteful(facts))
        MARKUP_FORMAT(&rows->out, "<b class=\"worse\">%t</b> ", spelling);
    else
        MARKUP_FORMAT(&rows->out, "%t ", spelling);
}

static bool ends_block(const Listing *listing, StatementId statement) {
    const ListingBlock *block = &listing->blocks[listing->statements[statement].block];
    return statement == block->first_statement + block->statement_count - 1;
}

static const ObservedValue *value_of(const Rows *rows, StatementId statement) {
    static const ObservedValue none = {0};
    if (!rows->observed || statement >= rows->observed->statement_count)
        return &none;
    return &rows->observed->values[statement];
}

static LatticeKind inferred_kind(const Rows *rows, StatementId statement) {
    if (statement >= rows->annotations->statement_count)
        return LATTICE_NONE;
    return rows->annotations->statements[statement].kind;
}

static void open_cell(Buffer *out, const char *column, const char *kind, Text text) {
    MARKUP_FORMAT(out, "<span class=\"%s%s", column, kind);
    if (text.length > WIDEST_CELL)
        MARKUP_FORMAT(out, "\" title=\"%t", text);
    MARKUP(out, "\">");
}

static void add_inferred(Rows *rows, StatementId statement) {
    const StatementFacts *facts = &rows->annotations->statements[statement];
    const BlockId block = rows->listing->statements[statement].block;
    const bool branch =
        rows->annotations->blocks[block].divergent_branch && ends_block(rows->listing, statement);
    const ObservedValue *value = value_of(rows, statement);
    const bool lost_elsewhere = facts->lost_at != NO_STATEMENT && facts->lost_at != statement;
    /* Where an integer never varied, it is worth asking why that could not be proved. */
    const bool never_varied = value->constant && value->kind == VALUE_INTEGER;
    const bool unproved = never_varied && facts->kind == LATTICE_TYPE && lost_elsewhere;
    const bool divergent = branch || facts->divergence != DIVERGENCE_NONE;
    const Text text = facts->kind == LATTICE_UNREACHABLE ? TEXT("unreachable") : facts->text;
    SCOPED(buffer_release) Buffer lanes = {0};
    if (facts->gpu)
        gpu_facts_spell(facts->gpu, &lanes);
    if (!text.length && !divergent && !unproved && !lanes.length)
        return;
    rows->inferred = true;
    open_cell(&rows->out, "f ", lattice_kind_names[facts->kind],
              lanes.length ? buffer_text(&lanes) : text);
    if (lanes.length && gpu_facts_are_of_access(facts->gpu))
        add_lanes(rows, facts->gpu, buffer_text(&lanes));
    else if (divergent)
        add_divergence(rows, facts, branch);
    const bool unstable = lattice_kind_is_unstable(facts->kind);
    if (unstable && facts->lost_at == statement)
        add_reason(rows, NO_STATEMENT, "The instability starts here", "⚑ starts");
    else if (unproved)
        add_reason(rows, facts->lost_at, "Go to where precision was lost", "any ↖");
    else if (unstable && lost_elsewhere)
        add_reason(rows, facts->lost_at, "Go to where precision was lost", "↖");
    MARKUP_FORMAT(&rows->out, "%t</span>",
                  facts->gpu && facts->gpu->operation == GPU_BRANCH ? buffer_text(&lanes) : text);
}

/* "→ body ×49, exit ×1" */
static void spell_branches(const Rows *rows, BlockId block, Buffer *out) {
    const ListingBlock *from = &rows->listing->blocks[block];
    uint32_t told = 0;
    for (uint32_t i = from->first_edge; i < from->first_edge + from->edge_count; i++) {
        if (!rows->observed->edge_counts[i])
            continue;
        if (told == MOST_BRANCHES_TOLD) {
            buffer_add_string(out, ", …");
            return;
        }
        buffer_add_string(out, told ? ", " : "→ ");
        told++;
        graph_spell_block(rows->listing, rows->listing->edges[i], out);
        buffer_add_string(out, " ×");
        spell_brief(out, rows->observed->edge_counts[i]);
    }
}

/* Run-time types lead where inference left them open. Elsewhere they would hide the value. */
static void spell_observed(const Rows *rows, StatementId statement, Buffer *out) {
    ObservedValue value = *value_of(rows, statement);
    const Text types = value.types;
    const LatticeKind kind = inferred_kind(rows, statement);
    const bool type_left_open = lattice_kind_is_unstable(kind) || kind == LATTICE_UNKNOWN;
    if (value.kind != VALUE_NONE && !type_left_open)
        value.types = TEXT("");
    observed_spell(&value, out);
    /* A negative value would seem to lie outside an inferred range that is spelt as unsigned. */
    const bool negative = value.kind == VALUE_INTEGER && (int64_t)value.least < 0;
    if (negative && kind == LATTICE_RANGE) {
        const Text range = rows->annotations->statements[statement].text;
        if (!text_starts_with(range, "-"))
            buffer_add_string(out, " signed");
    }
    if (kind == LATTICE_NONE && types.length > value.types.length)
        buffer_format(out, " (%.*s)", TEXT_FORMAT(types));
}

static bool has_edge_counts(const Subject *subject) {
    return subject->observed && subject->observed->edge_count == subject->listing.edge_count;
}

static bool has_branches_to_tell(const Rows *rows, StatementId statement) {
    const Listing *listing = rows->listing;
    if (!ends_block(listing, statement) || !has_edge_counts(rows->request->subject))
        return false;
    return listing->blocks[listing->statements[statement].block].edge_count > 1;
}

static void add_observed(Rows *rows, StatementId statement) {
    const BlockId block = rows->listing->statements[statement].block;
    const uint64_t count = rows->observed->block_counts[block];
    if (!count)
        return;
    MARKUP_FORMAT(&rows->out, "<span class=\"n h%u\">", rows->heat[block]);
    spell_brief(&rows->out, count);
    MARKUP(&rows->out, "</span>");
    SCOPED(buffer_release) Buffer costs = {0};
    observed_spell_costs(rows->observed, statement, count, &costs);
    rows->cell.length = 0;
    const bool is_branch = rows->listing->statements[statement].traits & TRAIT_BRANCH;
    if (!is_branch || value_of(rows, statement)->kind != VALUE_TEXT)
        spell_observed(rows, statement, &rows->cell);
    if (!rows->cell.length && has_branches_to_tell(rows, statement))
        spell_branches(rows, block, &rows->cell);
    if (!rows->cell.length && !costs.length)
        return;
    open_cell(&rows->out, "o", "", buffer_text(&rows->cell));
    if (costs.length)
        MARKUP_FORMAT(&rows->out, "<b class=\"cost\" title=\"%t\">%t</b> ", buffer_text(&costs),
                      buffer_text(&costs));
    MARKUP_FORMAT(&rows->out, "%t</span>", buffer_text(&rows->cell));
}

/* Returns the last line that the statement's row took. */
static uint32_t add_statement(Rows *rows, uint32_t line) {
    const Listing *listing = rows->listing;
    const ListingRequest *request = rows->request;
    const StatementId statement = listing->lines[line].statement;
    const Text callout = request->callouts ? request->callouts[statement] : (Text){0};
    Buffer *out = &rows->out;
    MARKUP_FORMAT(out, "<p id=\"%ss%u\"", request->prefix, statement);
    if (listing->statements[statement].place != NO_PLACE && rows->page->site->cleanup.dbinfo)
        source_pane_add_attributes(&request->places[listing->statements[statement].place], out);
    const LatticeKind kind = inferred_kind(rows, statement);
    if (lattice_kind_is_unstable(kind))
        MARKUP_FORMAT(out, " data-unstable=\"%s\"", lattice_kind_names[kind]);
    if (callout.length)
        MARKUP(out, " class=\"cause\"");
    MARKUP(out, "><code>");
    code_add_line(&rows->code, line, out);
    while (line + 1 < listing->line_count && listing->lines[line + 1].kind == LINE_CONTINUED) {
        line++;
        if (printer_shows_line(&rows->code.printer, line)) {
            buffer_add_byte(out, '\n');
            code_add_line(&rows->code, line, out);
        }
    }
    MARKUP(out, "</code>");
    if (request->annotated && rows->annotations->statement_count)
        add_inferred(rows, statement);
    if (request->annotated && rows->observed)
        add_observed(rows, statement);
    buffer_add_byte(out, '\n');
    buffer_add_text(out, callout);
    return line;
}

static void add_block_notes(Rows *rows, BlockId block) {
    const BlockFacts *facts = &rows->annotations->blocks[block];
    if (facts->dead) {
        MARKUP(&rows->out, " <ins>dead</ins>");
        return;
    }
    if (facts->cycle == NO_CYCLE)
        return;
    const CycleFacts *cycle = &rows->annotations->cycles[facts->cycle];
    if (cycle->header == block)
        MARKUP_FORMAT(&rows->out, " <ins>⟳ %s, depth %u</ins>",
                      cycle->irreducible ? "irreducible cycle" : "loop", cycle->depth);
}

static void add_other_line(Rows *rows, uint32_t index) {
    const Line *line = &rows->listing->lines[index];
    if (!printer_shows_line(&rows->code.printer, index))
        return;
    const bool label = line->kind == LINE_LABEL && line->block != NO_BLOCK;
    if (label)
        MARKUP(&rows->out, "<p class=\"label\"><code>");
    else
        MARKUP_FORMAT(&rows->out, "<p id=\"%sd%u\"><code>", rows->request->prefix, index);
    code_add_line(&rows->code, index, &rows->out);
    if (label && rows->annotations->block_count)
        add_block_notes(rows, line->block);
    MARKUP(&rows->out, "</code>\n");
}

static void start_block(Rows *rows, BlockId block) {
    MARKUP_FORMAT(&rows->out, "<div id=\"%sb%u\"", rows->request->prefix, block);
    if (rows->annotations->block_count && rows->annotations->blocks[block].dead)
        MARKUP(&rows->out, " class=\"dead\"");
    MARKUP(&rows->out, ">");
}

/* A large block has batches of deferred rows inside it. Any other goes into one as a whole. */
static bool is_large(const Listing *listing, BlockId block) {
    return block != NO_BLOCK && listing->blocks[block].statement_count > DEFERRED_ELEMENT_ROWS;
}

static void end_open_block(Rows *rows) {
    if (rows->open_block == NO_BLOCK)
        return;
    if (is_large(rows->listing, rows->open_block))
        deferred_rows_end_batch(&rows->deferred);
    MARKUP(&rows->out, "</div>");
    rows->open_block = NO_BLOCK;
}

/* A block without lines is still the target of links. */
static void add_empty_blocks_before(Rows *rows, BlockId end) {
    for (; rows->next_block < end; rows->next_block++) {
        start_block(rows, rows->next_block);
        MARKUP(&rows->out, "</div>");
    }
}

/* Writes what must come before a row of that block, which may be NO_BLOCK. */
static void prepare_row(Rows *rows, BlockId block) {
    if (block != NO_BLOCK && block == rows->open_block) {
        if (is_large(rows->listing, block))
            deferred_rows_may_split(&rows->deferred);
        return;
    }
    end_open_block(rows);
    if (is_large(rows->listing, block))
        deferred_rows_end_batch(&rows->deferred);
    else
        deferred_rows_may_split(&rows->deferred);
    /* A block gets one <div>. Lines that return to it later stand outside any. */
    if (block == NO_BLOCK || block < rows->next_block)
        return;
    add_empty_blocks_before(rows, block);
    start_block(rows, block);
    rows->open_block = block;
    rows->next_block = block + 1;
}

static void add_rows(Rows *rows) {
    const Listing *listing = rows->listing;
    rows->deferred = (DeferredRows){.out = &rows->out, .row_count = listing->line_count};
    for (uint32_t index = 0; index < listing->line_count; index++) {
        prepare_row(rows, listing->lines[index].block);
        if (listing->lines[index].kind == LINE_STATEMENT)
            index = add_statement(rows, index);
        else
            add_other_line(rows, index);
    }
    end_open_block(rows);
    add_empty_blocks_before(rows, listing->block_count);
    deferred_rows_end_batch(&rows->deferred);
}

void listing_describe(Page *page, View *view, const ListingRequest *request) {
    const Subject *subject = request->subject;
    assert(!request->annotated || !*request->prefix);
    SCOPED(rows_release)
    Rows rows = {
        .page = page,
        .request = request,
        .listing = &subject->listing,
        .annotations = &subject->annotations,
        .observed = subject->observed,
        .open_block = NO_BLOCK,
    };
    if (subject->observed)
        rows.heat = observed_heat(&page->arena, subject->observed);
    const CodeStyle style = request->annotated ? CODE_LINKED : CODE_LEAN;
    code_start(&rows.code, page, subject, style);
    add_rows(&rows);
    view_take_markup(view, "code", &rows.out);
    view_flag(view, "counted", request->annotated && subject->observed);
    view_flag(view, "long", subject->listing.line_count > LONG_LISTING_LINES);
    view_flag(view, "plain", style != CODE_LINKED);
    view_flag(view, "inferred", rows.inferred);
}

void listing_describe_graph(Page *page, View *view, const Subject *subject, const char *prefix,
                            const DiffBlock *changes) {
    if (!subject->listing.edge_count)
        return;
    GraphSubject graph = {
        .listing = &subject->listing,
        .annotations = &subject->annotations,
        .changes = changes,
        .prefix = prefix,
    };
    if (subject->observed) {
        graph.block_counts = subject->observed->block_counts;
        graph.block_heat = observed_heat(&page->arena, subject->observed);
    }
    if (has_edge_counts(subject))
        graph.edge_counts = subject->observed->edge_counts;
    SCOPED(buffer_release) Buffer out = {0};
    DeferredRows deferred = {.out = &out};
    if (subject->listing.block_count > LONG_GRAPH_BLOCKS) {
        view_count(view, "long_graph", subject->listing.block_count, "block");
        deferred_rows_start_batch(&deferred);
    }
    graph_draw(&page->arena, &graph, &out);
    deferred_rows_end_batch(&deferred);
    view_take_markup(view, "graph", &out);
}
