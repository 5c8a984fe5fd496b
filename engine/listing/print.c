/* print.c: cleanup options, spellings and the layout of a line. */
#include "engine/listing/print.h"

#include <assert.h>

#include "engine/listing/names.h"

enum { TAB_WIDTH = 8, WIDEST_ALIGNMENT = 200 };
#define NO_TOKEN UINT32_MAX

#define AS_DEFAULT(Type, name, initial, effect) .name = initial,
const CleanupOptions cleanup_defaults = {CLEANUP_OPTIONS(AS_DEFAULT)};

static bool set_flag(bool *flag, Text name, Text value, Error *error) {
    if (!text_is(value, "true") && !text_is(value, "false"))
        return error_set(error, "the option %.*s takes true or false, not '%.*s'",
                         TEXT_FORMAT(name), TEXT_FORMAT(value));
    *flag = text_is(value, "true");
    return true;
}

static bool set_columns(unsigned *columns, Text name, Text value, Error *error) {
    uint64_t number;
    if (!text_to_unsigned(value, &number) || number > WIDEST_ALIGNMENT)
        return error_set(error, "the option %.*s takes a number from 0 to %d, not '%.*s'",
                         TEXT_FORMAT(name), WIDEST_ALIGNMENT, TEXT_FORMAT(value));
    *columns = (unsigned)number;
    return true;
}

#define SETTER(field) _Generic(field, bool : set_flag, unsigned : set_columns)
#define AS_SETTING(Type, field, initial, effect)                                                   \
    if (text_is(name, #field))                                                                     \
        return SETTER(options->field)(&options->field, name, value, error);
#define AS_NAME(Type, name, initial, effect) ", " #name

bool cleanup_set(CleanupOptions *options, Text name, Text value, Error *error) {
    CLEANUP_OPTIONS(AS_SETTING)
    static const char known[] = CLEANUP_OPTIONS(AS_NAME);
    return error_set(error, "unknown cleanup option '%.*s'; the known ones are%s",
                     TEXT_FORMAT(text_slice(name, 0, 100)), known + 1);
}

static bool cleanup_shows(const CleanupOptions *options, Shown shown) {
    switch (shown) {
    case SHOWN_DBINFO: return options->dbinfo;
    case SHOWN_LOOP_COMMENTS: return options->keep_loop_comments;
    case SHOWN_BLOCK_COMMENTS: return options->keep_block_comments;
    case SHOWN_DEMOTING_COMMENTS: return options->keep_demoting_comments;
    case SHOWN_MISC_COMMENTS: return options->keep_misc_comments;
    case SHOWN_METADATA: return options->metadata;
    case SHOWN_KERNEL_METADATA: return options->kernel_metadata;
    case SHOWN_LLVMCALL_EXPANDED: return options->expand_llvmcall;
    case SHOWN_LLVMCALL_ESCAPED: return !options->expand_llvmcall;
    default: return true;
    }
}

/* Swaps the name within a word for its readable form, so that sigil, quotes and suffix stay. */
static Text spell_symbol(Arena *arena, Text text, Text symbol) {
    const Text display = name_display(arena, symbol);
    if (text_equal(display, symbol))
        return text;
    Text name = symbol;
    const char *found = memmem(text.bytes, text.length, name.bytes, name.length);
    if (!found) {
        name = name_key(arena, symbol);
        found = name.length ? memmem(text.bytes, text.length, name.bytes, name.length) : NULL;
    }
    if (!found)
        return text;
    const size_t start = (size_t)(found - text.bytes);
    return arena_format(arena, "%.*s%.*s%.*s", TEXT_FORMAT(text_slice(text, 0, start)),
                        TEXT_FORMAT(display), TEXT_FORMAT(text_from(text, start + name.length)));
}

static Text spell_word(Arena *arena, const Word *word, bool demangle, Spelling spelling) {
    const bool original = spelling == SPELLING_ORIGINAL;
    const Text text = original && word->original.length ? word->original : word->text;
    if (word->symbol.length && text.length) {
        const bool readable = name_looks_mangled(word->symbol) ? demangle : !original;
        return readable ? spell_symbol(arena, text, word->symbol) : text;
    }
    const bool may_hold_names = word->word_class == WORD_SYMBOL || word->word_class == WORD_COMMENT;
    if (!demangle || !may_hold_names || !(text_contains(text, "_Z") || text_contains(text, "_R")))
        return text;
    SCOPED(buffer_release) Buffer filtered = {0};
    names_filter(text, false, &filtered);
    return buffer_finish(&filtered, arena);
}

void printer_start(Arena *arena, const Listing *listing, const CleanupOptions *options,
                   Spelling spelling, Printer *printer) {
    Text *spellings = arena_allocate(arena, listing->word_count * sizeof *spellings);
    for (uint32_t i = 0; i < listing->word_count; i++)
        spellings[i] = spell_word(arena, &listing->words[i], options->demangle, spelling);
    *printer = (Printer){.listing = listing, .options = *options, .spellings = spellings};
}

bool printer_shows_line(const Printer *printer, uint32_t line) {
    if (!cleanup_shows(&printer->options, printer->listing->lines[line].shown))
        return false;
    Pieces pieces = printer_pieces(printer, line);
    Piece piece;
    return pieces_next(&pieces, &piece);
}

static uint32_t find_opcode(const Listing *listing, const Line *line) {
    if (line->kind != LINE_STATEMENT || listing->layout == LAYOUT_PLAIN)
        return NO_TOKEN;
    for (uint32_t i = line->first_token; i < line->first_token + line->token_count; i++)
        if (listing->words[listing->tokens[i].word].word_class == WORD_OPCODE)
            return i;
    return NO_TOKEN;
}

Pieces printer_pieces(const Printer *printer, uint32_t line) {
    assert(line < printer->listing->line_count);
    const Line *found = &printer->listing->lines[line];
    return (Pieces){.printer = printer,
                    .line = found,
                    .next = found->first_token,
                    .end = found->first_token + found->token_count,
                    .opcode = find_opcode(printer->listing, found)};
}

/* A guard is pushed left, so that its opcode stands in line with the others. */
static unsigned indentation(const Pieces *pieces) {
    const Printer *printer = pieces->printer;
    const unsigned columns = printer->options.align_preds;
    const uint32_t first = pieces->line->first_token;
    const bool aligns_guards = printer->listing->layout & LAYOUT_ALIGNED_GUARDS && columns;
    const bool has_guard = pieces->opcode != NO_TOKEN && pieces->opcode != first;
    if (!aligns_guards || !has_guard)
        return pieces->line->indent;
    size_t width = 0;
    for (uint32_t i = first; i < pieces->opcode; i++)
        width += printer->spellings[printer->listing->tokens[i].word].length +
                 printer->listing->tokens[i + 1].spaced;
    return width < columns ? columns - (unsigned)width : 0;
}

static unsigned blanks_before_operands(const Pieces *pieces) {
    const uint32_t layout = pieces->printer->listing->layout;
    const unsigned columns = pieces->printer->options.align_operands;
    if (layout & LAYOUT_ALIGNED_OPERANDS) {
        /* The option counts from 1, and the indentation as one tab. */
        const size_t wanted = pieces->line->indent + (columns > 2 ? columns - 2 : 0);
        return wanted > pieces->column ? (unsigned)(wanted - pieces->column) : 1;
    }
    if (layout & LAYOUT_TABBED_OPERANDS)
        return TAB_WIDTH - (unsigned)(pieces->column % TAB_WIDTH);
    return 1;
}

static void place_piece(Pieces *pieces, Token token, Piece *piece) {
    const Printer *printer = pieces->printer;
    const bool wrapping = printer->listing->layout & LAYOUT_WRAPPED_CALLS;
    if (!pieces->started) {
        piece->blanks = indentation(pieces);
    } else if (token.wraps && wrapping && printer->options.indent_calls) {
        piece->breaks = true;
        piece->blanks = pieces->line->indent + (text_is(piece->text, ")") ? 0 : TAB_WIDTH);
        pieces->column = 0;
    } else if (token.spaced && piece->token - 1 == pieces->opcode &&
               piece->word->word_class != WORD_COMMENT) {
        piece->blanks = blanks_before_operands(pieces);
    }
    pieces->started = true;
    pieces->column += piece->blanks + piece->text.length;
}

bool pieces_next(Pieces *pieces, Piece *piece) {
    const Printer *printer = pieces->printer;
    while (pieces->next < pieces->end) {
        const uint32_t index = pieces->next++;
        const Token token = printer->listing->tokens[index];
        const Word *word = &printer->listing->words[token.word];
        /* A token that is set aside is hidden together with the word before it. */
        if (word->shown != SHOWN_ALWAYS)
            pieces->hiding = !cleanup_shows(&printer->options, word->shown);
        else if (!token.aside)
            pieces->hiding = false;
        if (pieces->hiding)
            continue;
        *piece = (Piece){.token = index,
                         .word = word,
                         .text = printer->spellings[token.word],
                         .blanks = token.spaced};
        place_piece(pieces, token, piece);
        return true;
    }
    return false;
}

void printer_add_line(const Printer *printer, uint32_t line, Buffer *out) {
    Piece piece;
    for (Pieces pieces = printer_pieces(printer, line); pieces_next(&pieces, &piece);) {
        if (piece.breaks)
            buffer_add_byte(out, '\n');
        buffer_add_repeated(out, ' ', piece.blanks);
        buffer_add_printable(out, piece.text);
    }
}

void printer_add_listing(const Printer *printer, Buffer *out) {
    for (uint32_t line = 0; line < printer->listing->line_count; line++) {
        if (!printer_shows_line(printer, line))
            continue;
        printer_add_line(printer, line, out);
        buffer_add_byte(out, '\n');
    }
}
