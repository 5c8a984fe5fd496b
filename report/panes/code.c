/* code.c: a word's markup is made once and copied for each of its tokens. */
#include "report/panes/code.h"

#include "report/sides.h"

enum { LONGEST_WORD = 2000 };

bool subject_describe(Page *page, const SiteEntry *entry, Side side, const Listing *listing,
                      Subject *subject, Error *error) {
    *subject = (Subject){
        .entry = entry, .side = side, .item = side_item(entry->pair, side), .listing = *listing};
    if (!subject->item.item)
        return true;
    const Snapshot *snapshot = side_snapshot(page->site->comparison, side);
    Annotations annotations;
    if (!snapshot_annotations(snapshot, &page->arena, subject->item, &annotations, error))
        return false;
    /* Facts that were made for other code, as by a plugin, must not index this. */
    if (annotations.block_count == listing->block_count &&
        annotations.statement_count == listing->statement_count)
        subject->annotations = annotations;
    const Observed *observed = entry->observed[side];
    if (observed && observed->block_count == listing->block_count)
        subject->observed = observed;
    return true;
}

bool subject_load(Page *page, const SiteEntry *entry, Side side, Subject *subject, Error *error) {
    const Snapshot *snapshot = side_snapshot(page->site->comparison, side);
    Listing listing;
    if (!snapshot_listing(snapshot, &page->arena, side_item(entry->pair, side), &listing, error))
        return false;
    return subject_describe(page, entry, side, &listing, subject, error);
}

void code_start(CodeWriter *writer, Page *page, const Subject *subject, CodeStyle style) {
    *writer = (CodeWriter){
        .page = page,
        .subject = subject,
        .style = style,
        .omits_metadata = style == CODE_LEAN,
        .uses = ARENA_ARRAY(&page->arena, Text, subject->listing.word_count),
    };
    const Spelling spelling = style == CODE_DIFFED ? SPELLING_CLEANED : SPELLING_ORIGINAL;
    printer_start(&page->arena, &subject->listing, &page->site->cleanup, spelling,
                  &writer->printer);
}

void code_release(CodeWriter *writer) { buffer_release(&writer->scratch); }

static bool is_plain(const CodeWriter *writer, const Word *word) {
    if (writer->style != CODE_LEAN)
        return false;
    return word->local || word->word_class == WORD_TYPE || word->word_class == WORD_REGISTER;
}

static void add_tagged(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    static const char *const tags[WORD_CLASS_COUNT][2] = {
        [WORD_OPCODE] = {"<b>", "</b>"},          [WORD_TYPE] = {"<i>", "</i>"},
        [WORD_VALUE] = {"<var>", "</var>"},       [WORD_REGISTER] = {"<var>", "</var>"},
        [WORD_LABEL] = {"<var>", "</var>"},       [WORD_SYMBOL] = {"<em>", "</em>"},
        [WORD_LITERAL] = {"<u>", "</u>"},         [WORD_STRING] = {"<q>", "</q>"},
        [WORD_COMMENT] = {"<small>", "</small>"}, [WORD_OPAQUE] = {"<samp>", "</samp>"},
    };
    const char *const *tag = tags[word->word_class];
    if (!tag[0] || is_plain(writer, word)) {
        markup_content(out, text);
        return;
    }
    buffer_add_string(out, tag[0]);
    markup_content(out, text);
    buffer_add_string(out, tag[1]);
}

/* The other function or global whose page a symbol links to; or NULL. */
static const SiteEntry *link_target(const CodeWriter *writer, Text symbol) {
    const Site *site = writer->page->site;
    const Subject *subject = writer->subject;
    if (!site->output || subject->side != SIDE_AFTER)
        return NULL;
    const SiteEntry *callee = site_callee(site, subject->entry, symbol);
    if (!entry_has_page(callee) || callee == subject->entry)
        return NULL;
    return callee;
}

static void add_symbol(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    Page *page = writer->page;
    const SiteEntry *callee = link_target(writer, word->symbol);
    const Text name = page_short_name(page, text);
    if (callee)
        MARKUP_FORMAT(out, "<em><a href=\"%t\">%t</a></em>", page_link(page, callee->path), name);
    else if (name.length != text.length)
        MARKUP_FORMAT(out, "<em title=\"%t\">%t</em>", text, name);
    else
        add_tagged(writer, word, text, out);
}

/* Links a value or a label to the row that defines it, by an id that listing.c gives. */
static void add_local(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    const Line *line = &writer->subject->listing.lines[word->definition];
    if (line->statement != NO_STATEMENT)
        MARKUP_FORMAT(out, "<a href=\"#s%u\">%t</a>", line->statement, text);
    else if (line->kind == LINE_LABEL && line->block != NO_BLOCK)
        MARKUP_FORMAT(out, "<a href=\"#b%u\">%t</a>", line->block, text);
    else if (printer_shows_line(&writer->printer, word->definition))
        MARKUP_FORMAT(out, "<a href=\"#d%u\">%t</a>", word->definition, text);
    else
        add_tagged(writer, word, text, out);
}

/* The markup of word number `index` where it is used, not defined. */
static Text use_of(CodeWriter *writer, uint32_t index, const Piece *piece) {
    if (writer->uses[index].bytes)
        return writer->uses[index];
    const Word *word = piece->word;
    Text text = piece->text;
    Buffer *out = &writer->scratch;
    out->length = 0;
    if (text.length > LONGEST_WORD) {
        SCOPED(buffer_release) Buffer clipped = {0};
        spell_clipped(&clipped, text, LONGEST_WORD);
        text = buffer_finish(&clipped, &writer->page->arena);
    }
    if (word->word_class == WORD_SYMBOL && word->symbol.length && !word->local)
        add_symbol(writer, word, text, out);
    else if (writer->style == CODE_LINKED && word->local && word->definition != NO_LINE)
        add_local(writer, word, text, out);
    else
        add_tagged(writer, word, text, out);
    writer->uses[index] = arena_copy_text(&writer->page->arena, buffer_text(out));
    return writer->uses[index];
}

/* Whether a token is metadata that a statement carries, or the comma before that; or one of the
 * "key"="value" settings that would bury a signature. */
static bool is_attachment(const Listing *listing, uint32_t line, const Pieces *pieces,
                          const Piece *piece) {
    const Word *word = piece->word;
    if (listing->lines[line].kind == LINE_HEADER && word->word_class == WORD_STRING)
        return text_starts_with(word->text, "\"") && text_contains(word->text, "\"=\"");
    if (word->weight != WEIGHT_FACT)
        return false;
    if (word->word_class == WORD_PUNCTUATION && pieces->next < pieces->end)
        word = &listing->words[listing->tokens[pieces->next].word];
    return word->word_class == WORD_COMMENT && word->weight == WEIGHT_FACT;
}

void code_add_line(CodeWriter *writer, uint32_t line, Buffer *out) {
    bool marking = false, attaching = false; /* whether a <mark> or a <cite> is open */
    Piece piece;
    for (Pieces pieces = printer_pieces(&writer->printer, line); pieces_next(&pieces, &piece);) {
        const Token token = writer->subject->listing.tokens[piece.token];
        const bool marked = writer->marked && writer->marked[piece.token];
        const bool metadata = is_attachment(&writer->subject->listing, line, &pieces, &piece);
        const bool attached = metadata && writer->style != CODE_DIFFED;
        if (metadata && writer->omits_metadata)
            continue;
        if (attached != attaching)
            buffer_add_string(out, attached ? "<cite>" : "</cite>");
        attaching = attached;
        if (marking && !marked)
            MARKUP(out, "</mark>");
        if (piece.breaks)
            buffer_add_byte(out, '\n');
        if (piece.blanks)
            buffer_add_repeated(out, ' ', piece.blanks);
        if (marked && !marking)
            MARKUP(out, "<mark>");
        marking = marked;
        if (attached)
            markup_content(out, piece.text);
        else if (marked || token.defines) /* never shortened */
            add_tagged(writer, piece.word, piece.text, out);
        else
            buffer_add_text(out, use_of(writer, token.word, &piece));
    }
    if (attaching)
        MARKUP(out, "</cite>");
    if (marking)
        MARKUP(out, "</mark>");
}
