/* residual.c: the original coloured by what was constant, the pins, and each block's state. */
#include "report/panes/residual.h"

#include "engine/model/residual.h"
#include "engine/store/read.h"
#include "report/draw/graph.h"

typedef struct {
    Page *page;
    View *view;
    ResidualRecord record;
    Subject *originals; /* by evaluated function; all zero where the commit has no such code */
} Panel;

/* Leaves the record without functions if the file has none. */
static bool load_record(Panel *panel, const FileSummary *file, Error *error) {
    const Site *site = panel->page->site;
    Arena *arena = &panel->page->arena;
    const Text path = arena_format(arena, "%.*s" RESIDUAL_RECORD_SUFFIX, TEXT_FORMAT(file->path));
    ArchivedFileList archive = {0};
    if (!store_list_archive(site->store, arena, site->commit.id, &archive, error))
        return false;
    for (uint32_t i = 0; i < archive.count; i++) {
        if (archive.items[i].role != ROLE_DERIVED || !text_equal(archive.items[i].path, path))
            continue;
        Text packed;
        if (!store_load_blob(site->store, arena, archive.items[i].blob, &packed, error))
            return false;
        return residual_record_unpack(arena, packed, &panel->record, error);
    }
    return true;
}

static void describe_check(const Panel *panel, const Subject *subject) {
    static const char *const flags[RESIDUAL_CHECK_COUNT] = {[RESIDUAL_AGREES] = "agrees",
                                                            [RESIDUAL_DISAGREES] = "disagrees",
                                                            [RESIDUAL_UNCHECKED] = "unchecked"};
    const ResidualRecord *record = &panel->record;
    const FileSummary *file = subject->item.file;
    const RunPair *run = comparison_find_run(panel->page->site->comparison, SIDE_AFTER,
                                             file->module, file->stage.name, record->case_name);
    View *view = panel->view;
    view_flag(view, flags[record->check], true);
    view_text(view, "case_name", record->case_name);
    view_text(view, "case_link", page_link_to_case(panel->page, run));
    view_text(view, "original_stage", record->stage);
    view_count(view, "state_count", record->residual.state_count, "state");
    view_count(view, "block_count", record->residual.blocks.count, "block");
    view_count(view, "steps_after", record->steps_after, "step");
    view_number(view, "steps_before", (int64_t)record->steps_before);
    if (record->steps_after >= record->steps_before)
        return;
    SCOPED(buffer_release) Buffer growth = {0};
    spell_growth(&growth, record->steps_before, record->steps_after);
    view_take_text(view, "steps_growth", &growth);
    view_number(view, "steps_saved", (int64_t)(record->steps_before - record->steps_after));
}

/* Colour alone would not do, so a row names each binding that its statement had in some state. */
static void add_bindings(uint8_t bindings, Buffer *out) {
    static const char *const names[] = {"variable", "little", "concrete"};
    MARKUP(out, "<span>");
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (bindings >> bit & 1)
            MARKUP_FORMAT(out, "<span class=\"is-%s\">%s</span>", names[bit], names[bit]);
    MARKUP(out, "</span>");
}

static void add_original(const Panel *panel, uint32_t function, CodeWriter *code, Buffer *out) {
    const Listing *listing = &panel->originals[function].listing;
    const EvaluatedFunction *evaluated = &panel->record.residual.functions.items[function];
    for (uint32_t i = 0; i < listing->line_count; i++) {
        const Line *line = &listing->lines[i];
        if (line->block == NO_BLOCK)
            continue;
        if (line->kind == LINE_STATEMENT) {
            MARKUP_FORMAT(out, "<p id=\"o%us%u\">", function, line->statement);
            add_bindings(evaluated->bindings[line->statement], out);
        } else if (printer_shows_line(&code->printer, i)) {
            MARKUP(out, "<p>");
            add_bindings(0, out);
        } else {
            continue;
        }
        MARKUP(out, "<code>");
        code_add_line(code, i, out);
        MARKUP(out, "</code></p>\n");
    }
}

static bool describe_original(Panel *panel, uint32_t function, Error *error) {
    Page *page = panel->page;
    const ResidualRecord *record = &panel->record;
    const EvaluatedFunction *evaluated = &record->residual.functions.items[function];
    const FunctionName name = {
        .module = record->module, .stage = record->stage, .symbol = evaluated->symbol};
    const SiteEntry *entry = site_entry(page->site, SIDE_AFTER, name);
    if (!entry)
        return true;
    Subject original;
    if (!subject_load(page, entry, SIDE_AFTER, &original, error))
        return false;
    if (original.listing.statement_count != evaluated->statement_count)
        return true; /* the record is about other code */
    panel->originals[function] = original;
    View *view = view_item(panel->view, "originals");
    SCOPED(code_release) CodeWriter code = {0};
    SCOPED(buffer_release) Buffer out = {0};
    code_start(&code, page, &original, CODE_LEAN);
    add_original(panel, function, &code, &out);
    view_take_markup(view, "lines", &out);
    view_text(view, "name", page_short_name(page, entry->item.item->display));
    view_text(view, "link", page_link(page, entry->path));
    return true;
}

/* Sets `origin` to the name of an original block, and `target` to the id of a statement in it. */
static void link_original(const Panel *panel, View *view, uint32_t function,
                          StatementId statement) {
    const Subject *original = &panel->originals[function];
    SCOPED(buffer_release) Buffer name = {0};
    if (statement >= original->listing.statement_count)
        return;
    if (function != 0) /* a callee of the function that was specialized */
        buffer_format(&name, "%.*s: ",
                      TEXT_FORMAT(page_short_name(panel->page, original->item.item->display)));
    graph_spell_block(&original->listing, original->listing.statements[statement].block, &name);
    view_take_text(view, "origin", &name);
    view_format(view, "target", "o%us%u", function, statement);
}

static void describe_pins(const Panel *panel) {
    for (uint32_t i = 0; i < panel->record.residual.pins.count; i++) {
        const Pin *pin = &panel->record.residual.pins.items[i];
        View *view = view_item(panel->view, "pins");
        view_text(view, "reason", pin->reason);
        link_original(panel, view, pin->function, pin->statement);
    }
}

static void describe_blocks(const Panel *panel, const Listing *listing) {
    const Residual *residual = &panel->record.residual;
    for (BlockId id = 0; id < residual->blocks.count && id < listing->block_count; id++) {
        const ResidualBlock *block = &residual->blocks.items[id];
        const Listing *original = &panel->originals[block->function].listing;
        View *view = view_item(panel->view, "copies");
        SCOPED(buffer_release) Buffer name = {0};
        graph_spell_block(listing, id, &name);
        view_take_text(view, "copy", &name);
        view_format(view, "copy_id", "b%u", id);
        view_text(view, "state", block->state);
        if (block->original < original->block_count)
            link_original(panel, view, block->function,
                          original->blocks[block->original].first_statement);
    }
}

bool residual_describe(Page *page, const Subject *subject, Error *error) {
    Panel panel = {.page = page};
    const Residual *residual = &panel.record.residual;
    if (subject->side != SIDE_AFTER || !subject->item.file->derived || !page->site->store)
        return true;
    if (!load_record(&panel, subject->item.file, error))
        return false;
    if (!residual->functions.count ||
        !text_equal(residual->functions.items[0].symbol, subject->item.item->symbol))
        return true;
    panel.originals = ARENA_ARRAY(&page->arena, Subject, residual->functions.count);
    panel.view = view_item(page->view, "residual");
    for (uint32_t i = 0; i < residual->functions.count; i++)
        if (!describe_original(&panel, i, error))
            return false;
    describe_check(&panel, subject);
    describe_pins(&panel);
    describe_blocks(&panel, &subject->listing);
    return true;
}
