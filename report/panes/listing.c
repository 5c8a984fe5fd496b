/* listing.c: rows leave out their end tags and their empty cells, to keep large functions small. */
#include "report/panes/listing.h"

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
    Buffer out, cell;
    bool inferred;
} Rows;

/* By block: 0 to 4, on a scale where each level ran about a quarter as often as the next. */
static const uint8_t *measure_heat(Arena *arena, const Observed *observed) {
    uint8_t *heat = observed ? ARENA_ARRAY(arena, uint8_t, observed->block_count) : NULL;
    uint64_t most = 0;
    for (BlockId block = 0; heat && block < observed->block_count; block++)
        most = observed->block_counts[block] > most ? observed->block_counts[block] : most;
    for (BlockId block = 0; heat && block < observed->block_count; block++)
        for (int shift = 7; shift > 0 && observed->block_counts[block] > 1; shift -= 2)
            heat[block] += observed->block_counts[block] > most >> shift;
    return heat;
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
    add_reason(rows, facts->divergence_cause,
               reasons[facts->divergence < COUNT_OF(reasons) ? facts->divergence : 0],
               branch                                   ? "◆ divergent branch"
               : facts->divergence == DIVERGENCE_SOURCE ? "◇ per thread"
                                                        : "◇ divergent");
}

static bool ends_block(const Listing *listing, StatementId statement) {
    const ListingBlock *block = &listing->blocks[listing->statements[statement].block];
    return statement == block->first_statement + block->statement_count - 1;
}

static const ObservedValue *value_of(const Rows *rows, StatementId statement) {
    static const ObservedValue none = {0};
    const bool seen = rows->observed && statement < rows->observed->statement_count;
    return seen ? &rows->observed->values[statement] : &none;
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
    const bool unproved = facts->kind == LATTICE_TYPE && lost_elsewhere && value->constant &&
                          value->kind == VALUE_INTEGER;
    const Text text = facts->kind == LATTICE_UNREACHABLE ? TEXT("unreachable") : facts->text;
    if (!text.length && !branch && !facts->divergence && !unproved)
        return;
    rows->inferred = true;
    open_cell(&rows->out, "f ", lattice_kind_names[facts->kind], text);
    if (branch || facts->divergence)
        add_divergence(rows, facts, branch);
    if (lattice_kind_is_unstable(facts->kind) && facts->lost_at == statement)
        add_reason(rows, NO_STATEMENT, "The instability starts here", "⚑ starts");
    else if (unproved || (lattice_kind_is_unstable(facts->kind) && lost_elsewhere))
        add_reason(rows, facts->lost_at, "Go to where precision was lost",
                   unproved ? "any ↖" : "↖");
    MARKUP_FORMAT(&rows->out, "%t</span>", text);
}

static void spell_branches(const Rows *rows, BlockId block, Buffer *out) {
    const ListingBlock *from = &rows->listing->blocks[block];
    uint32_t told = 0;
    for (uint32_t i = from->first_edge; i < from->first_edge + from->edge_count; i++) {
        if (!rows->observed->edge_counts[i] || told++ > MOST_BRANCHES_TOLD)
            continue;
        if (told > MOST_BRANCHES_TOLD) {
            buffer_add_string(out, ", …");
            continue;
        }
        buffer_add_string(out, told > 1 ? ", " : "→ ");
        graph_spell_block(rows->listing, rows->listing->edges[i], out);
        buffer_add_string(out, " ×");
        spell_brief(out, rows->observed->edge_counts[i]);
    }
}

/* Run-time types lead where inference left them open. Elsewhere they would hide the value. */
static void spell_observed(const Rows *rows, StatementId statement, Buffer *out) {
    ObservedValue value = *value_of(rows, statement);
    const Text types = value.types;
    const LatticeKind kind = statement < rows->annotations->statement_count
                                 ? rows->annotations->statements[statement].kind
                                 : LATTICE_NONE;
    if (value.kind != VALUE_NONE && !lattice_kind_is_unstable(kind) && kind != LATTICE_UNKNOWN)
        value.types = TEXT("");
    observed_spell(&value, out);
    /* Else it would seem to lie outside an inferred range that is spelt as unsigned. */
    if (value.kind == VALUE_INTEGER && (int64_t)value.least < 0 && kind == LATTICE_RANGE &&
        !text_starts_with(rows->annotations->statements[statement].text, "-"))
        buffer_add_string(out, " signed");
    if (kind == LATTICE_NONE && types.length > value.types.length)
        buffer_format(out, " (%.*s)", TEXT_FORMAT(types));
}

static void add_observed(Rows *rows, StatementId statement) {
    const BlockId block = rows->listing->statements[statement].block;
    const uint64_t count = rows->observed->block_counts[block];
    if (!count)
        return;
    MARKUP_FORMAT(&rows->out, "<span class=\"n h%u\">", rows->heat[block]);
    spell_brief(&rows->out, count);
    MARKUP(&rows->out, "</span>");
    rows->cell.length = 0;
    if (!(rows->listing->statements[statement].traits & TRAIT_BRANCH) ||
        value_of(rows, statement)->kind != VALUE_TEXT)
        spell_observed(rows, statement, &rows->cell);
    if (!rows->cell.length && ends_block(rows->listing, statement) &&
        rows->listing->blocks[block].edge_count > 1 &&
        rows->observed->edge_count == rows->listing->edge_count)
        spell_branches(rows, block, &rows->cell);
    if (!rows->cell.length)
        return;
    open_cell(&rows->out, "o", "", buffer_text(&rows->cell));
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
    const LatticeKind kind = statement < rows->annotations->statement_count
                                 ? rows->annotations->statements[statement].kind
                                 : LATTICE_NONE;
    if (lattice_kind_is_unstable(kind))
        MARKUP_FORMAT(out, " data-unstable=\"%s\"", lattice_kind_names[kind]);
    if (callout.length)
        MARKUP(out, " class=\"cause\"");
    MARKUP(out, "><code>");
    code_add_line(&rows->code, line, out);
    while (line + 1 < listing->line_count && listing->lines[line + 1].kind == LINE_CONTINUED) {
        if (printer_shows_line(&rows->code.printer, ++line)) {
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
    const CycleFacts *cycle =
        facts->cycle == NO_CYCLE ? NULL : &rows->annotations->cycles[facts->cycle];
    if (facts->dead)
        MARKUP(&rows->out, " <ins>dead</ins>");
    else if (cycle && cycle->header == block)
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

static void open_block(Rows *rows, BlockId block) {
    MARKUP_FORMAT(&rows->out, "<div id=\"%sb%u\"", rows->request->prefix, block);
    if (rows->annotations->block_count && rows->annotations->blocks[block].dead)
        MARKUP(&rows->out, " class=\"dead\"");
    MARKUP(&rows->out, ">");
}

static bool holds_shelves(const Listing *listing, BlockId block) {
    return listing->blocks[block].statement_count > SHELF_ROWS;
}

static void add_rows(Rows *rows) {
    const Listing *listing = rows->listing;
    Shelves shelves = {&rows->out, listing->line_count};
    BlockId open = NO_BLOCK, next = 0;
    for (uint32_t index = 0; index <= listing->line_count; index++) {
        const bool ended = index == listing->line_count;
        const BlockId block = ended ? NO_BLOCK : listing->lines[index].block;
        if (block != open && open != NO_BLOCK) {
            if (holds_shelves(listing, open))
                shelves_close(&shelves);
            MARKUP(&rows->out, "</div>");
        }
        open = block == open ? open : NO_BLOCK;
        if (open == NO_BLOCK && block != NO_BLOCK && holds_shelves(listing, block))
            shelves_close(&shelves);
        else if (!ended && (open == NO_BLOCK || holds_shelves(listing, open)))
            shelves_offer(&shelves);
        /* A block without lines is still the target of links. */
        while (next < listing->block_count && (ended || (block != NO_BLOCK && next <= block))) {
            open_block(rows, next);
            if (next++ == block)
                open = block;
            else
                MARKUP(&rows->out, "</div>");
        }
        if (!ended && listing->lines[index].kind == LINE_STATEMENT)
            index = add_statement(rows, index);
        else if (!ended)
            add_other_line(rows, index);
    }
    shelves_close(&shelves);
}

void listing_describe(Page *page, View *view, const ListingRequest *request) {
    const Subject *subject = request->subject;
    Rows rows = {page,
                 request,
                 &subject->listing,
                 &subject->annotations,
                 subject->observed,
                 measure_heat(&page->arena, subject->observed)};
    const CodeStyle style = request->annotated ? CODE_LINKED : CODE_LEAN;
    if (code_start(&rows.code, page, subject, style) && !page->arena.failed)
        add_rows(&rows);
    rows.out.failed |= rows.cell.failed;
    view_take_markup(view, "code", &rows.out);
    view_flag(view, "counted", request->annotated && subject->observed);
    view_flag(view, "long", subject->listing.line_count > LONG_LISTING_LINES);
    view_flag(view, "plain", style != CODE_LINKED);
    view_flag(view, "inferred", rows.inferred);
    buffer_release(&rows.cell);
    code_release(&rows.code);
}

void listing_describe_graph(Page *page, View *view, const Subject *subject, const char *prefix,
                            const DiffBlock *changes) {
    if (!subject->listing.edge_count)
        return;
    const Observed *observed = subject->observed;
    const GraphSubject graph = {
        .listing = &subject->listing,
        .annotations = &subject->annotations,
        .block_counts = observed ? observed->block_counts : NULL,
        .edge_counts = observed && observed->edge_count == subject->listing.edge_count
                           ? observed->edge_counts
                           : NULL,
        .block_heat = measure_heat(&page->arena, observed),
        .changes = changes,
        .prefix = prefix,
    };
    SCOPED(buffer_release) Buffer out = {0};
    Shelves shelves = {&out};
    if (subject->listing.block_count > LONG_GRAPH_BLOCKS) {
        view_count(view, "long_graph", subject->listing.block_count, "block");
        shelves_open(&shelves);
    }
    if (!page->arena.failed)
        graph_draw(&page->arena, &graph, &out);
    shelves_close(&shelves);
    view_take_markup(view, "graph", &out);
}
