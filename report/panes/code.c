/* code.c: a word's markup is made once and copied for each of its tokens. */
#include "report/panes/code.h"

enum { LONGEST_WORD = 2000 };

static const Snapshot *snapshot_of(const Page *page, Side side) {
    return side == SIDE_AFTER ? page->site->comparison->after : page->site->comparison->before;
}

static ItemRef item_of(const SiteEntry *entry, Side side) {
    return side == SIDE_AFTER ? entry->pair->after : entry->pair->before;
}

bool subject_describe(Page *page, const SiteEntry *entry, Side side, const Listing *listing,
                      Subject *subject, Error *error) {
    *subject = (Subject){entry, side, item_of(entry, side), *listing};
    if (!subject->item.item)
        return true;
    Annotations annotations;
    if (!snapshot_annotations(snapshot_of(page, side), &page->arena, subject->item, &annotations,
                              error))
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
    Listing listing;
    return snapshot_listing(snapshot_of(page, side), &page->arena, item_of(entry, side), &listing,
                            error) &&
           subject_describe(page, entry, side, &listing, subject, error);
}

bool code_start(CodeWriter *writer, Page *page, const Subject *subject, CodeStyle style) {
    *writer = (CodeWriter){page, subject, .style = style, .omits_metadata = style == CODE_LEAN};
    writer->uses = ARENA_ARRAY(&page->arena, Text, subject->listing.word_count);
    return writer->uses &&
           printer_start(&page->arena, &subject->listing, &page->site->cleanup,
                         style == CODE_DIFFED ? SPELLING_CLEANED : SPELLING_ORIGINAL,
                         &writer->printer);
}

void code_release(CodeWriter *writer) { buffer_release(&writer->scratch); }

static bool is_plain(const CodeWriter *writer, const Word *word) {
    return writer->style == CODE_LEAN &&
           (word->local || word->word_class == WORD_TYPE || word->word_class == WORD_REGISTER);
}

static void add_tagged(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    static const char *const tags[WORD_CLASS_COUNT][2] = {
        [WORD_OPCODE] = {"<b>", "</b>"},          [WORD_TYPE] = {"<i>", "</i>"},
        [WORD_VALUE] = {"<var>", "</var>"},       [WORD_REGISTER] = {"<var>", "</var>"},
        [WORD_LABEL] = {"<var>", "</var>"},       [WORD_SYMBOL] = {"<em>", "</em>"},
        [WORD_LITERAL] = {"<u>", "</u>"},         [WORD_STRING] = {"<q>", "</q>"},
        [WORD_COMMENT] = {"<small>", "</small>"}, [WORD_OPAQUE] = {"<samp>", "</samp>"},
    };
    const char *const *tag = tags[is_plain(writer, word) ? WORD_PUNCTUATION : word->word_class];
    if (tag[0])
        buffer_add_string(out, tag[0]);
    markup_content(out, text);
    if (tag[0])
        buffer_add_string(out, tag[1]);
}

static void add_symbol(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    Page *page = writer->page;
    const SiteEntry *callee = page->site->output && writer->subject->side == SIDE_AFTER
                                  ? site_callee(page->site, writer->subject->entry, word->symbol)
                                  : NULL;
    const Text name = page_short_name(page, text);
    if (callee && callee->path.length && callee != writer->subject->entry)
        MARKUP_FORMAT(out, "<em><a href=\"%t\">%t</a></em>", page_link(page, callee->path), name);
    else if (name.length != text.length)
        MARKUP_FORMAT(out, "<em title=\"%t\">%t</em>", text, name);
    else
        add_tagged(writer, word, text, out);
}

/* The ids are those that listing.c gives. */
static bool add_use(const CodeWriter *writer, const Word *word, Text text, Buffer *out) {
    if (writer->style == CODE_DIFFED || writer->style == CODE_LEAN || !word->local ||
        word->definition == NO_LINE)
        return false;
    const Line *line = &writer->subject->listing.lines[word->definition];
    const char *kind = "d";
    uint32_t number = word->definition;
    if (line->statement != NO_STATEMENT) {
        kind = "s";
        number = line->statement;
    } else if (line->kind == LINE_LABEL && line->block != NO_BLOCK) {
        kind = "b";
        number = line->block;
    } else if (!printer_shows_line(&writer->printer, word->definition)) {
        return false;
    }
    MARKUP_FORMAT(out, "<a href=\"#%s%u\">%t</a>", kind, number, text);
    return true;
}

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
    else if (!add_use(writer, word, text, out))
        add_tagged(writer, word, text, out);
    writer->page->arena.failed |= out->failed;
    return writer->uses[index] = arena_copy_text(&writer->page->arena, buffer_text(out));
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
    bool marking = false, attaching = false;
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
