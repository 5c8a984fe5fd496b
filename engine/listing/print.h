/* print.h: a listing as people see it. The cleanup options choose and arrange what is shown; they
 * never affect a hash. The terminal and the pages print the same pieces. */
#pragma once

#include "engine/base/error.h"
#include "engine/listing/listing.h"

#define CLEANUP_OPTIONS(X) /* type, name, default, effect */                                       \
    X(bool, dbinfo, true, "show source positions")                                                 \
    X(bool, demangle, true, "demangle C++ and Rust names")                                         \
    X(bool, keep_loop_comments, false, "show LLVM's comments on loops")                            \
    X(bool, keep_block_comments, false, "show comments that name blocks")                          \
    X(bool, keep_demoting_comments, false, "PTX: show comments on demoted variables")              \
    X(bool, keep_misc_comments, false, "show implicit-def, kill and like comments")                \
    X(bool, indent_calls, true, "PTX: give each argument of a call a line")                        \
    X(unsigned, align_preds, 8, "PTX: columns before a guarded opcode; 0 for off")                 \
    X(unsigned, align_operands, 24, "GCN: column of the first operand; 0 for off")                 \
    X(bool, metadata, false, "show directives, types and other metadata")                          \
    X(bool, kernel_metadata, false, "GCN: show kernel descriptors")                                \
    X(bool, expand_llvmcall, true, "Julia: show inline LLVM IR as a block")

#define CLEANUP_AS_FIELD(Type, name, initial, effect) Type name;
typedef struct {
    CLEANUP_OPTIONS(CLEANUP_AS_FIELD)
} CleanupOptions;

extern const CleanupOptions cleanup_defaults;

/* The error for an unknown name lists the known ones. */
bool cleanup_set(CleanupOptions *options, Text name, Text value, Error *error);

/* A listing's layout: which arrangements suit its format. */
enum {
    LAYOUT_PLAIN = 0,
    LAYOUT_WRAPPED_CALLS = 1 << 0,    /* indent_calls applies to tokens that wrap */
    LAYOUT_ALIGNED_GUARDS = 1 << 1,   /* align_preds applies to what precedes an opcode */
    LAYOUT_ALIGNED_OPERANDS = 1 << 2, /* align_operands applies */
    LAYOUT_TABBED_OPERANDS = 1 << 3,  /* operands start at the next multiple of 8 columns */
};

typedef enum {
    SPELLING_CLEANED,  /* canonical numbers, no hashes or counters */
    SPELLING_ORIGINAL, /* values, labels and symbols as the file names them */
} Spelling;

/* Borrows the listing; the rest lives in the arena given to printer_start. */
typedef struct {
    const Listing *listing;
    CleanupOptions options;
    const Text *spellings; /* by word, demangled if the options say so; still users' text */
} Printer;

/* O(words). */
void printer_start(Arena *arena, const Listing *listing, const CleanupOptions *options,
                   Spelling spelling, Printer *printer);
/* False for a line that the options hide, or all of whose words they hide. A hidden line can still
 * differ, and can be printed. */
bool printer_shows_line(const Printer *printer, uint32_t line);

/* One shown token, with the white space before it. */
typedef struct {
    uint32_t token; /* index into the listing's tokens */
    const Word *word;
    Text text;
    bool breaks;     /* a new printed line starts here, before the blanks */
    unsigned blanks; /* on a printed line's first piece, its indentation */
} Piece;

/* Walks a line:
 *     Piece piece;
 *     for (Pieces pieces = printer_pieces(printer, line); pieces_next(&pieces, &piece);) ... */
typedef struct {
    const Printer *printer;
    const Line *line;
    uint32_t next, end;
    uint32_t opcode; /* the token of a statement's opcode, where the layout needs it */
    size_t column;
    bool started, hiding;
} Pieces;

Pieces printer_pieces(const Printer *printer, uint32_t line);
bool pieces_next(Pieces *pieces, Piece *piece);

/* Appends one line, shown or not, as text that is safe for a terminal. No newline ends it, but a
 * wrapped call holds some. */
void printer_add_line(const Printer *printer, uint32_t line, Buffer *out);
/* Appends every shown line, each with its newline. */
void printer_add_listing(const Printer *printer, Buffer *out);
