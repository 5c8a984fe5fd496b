/* code.h: a .jlir file, read: what Julia prints of a CodeInfo or an IRCode. All of it lives in the
 * unit's arena and borrows from its source. */
#pragma once

#include <assert.h>

#include "engine/base/table.h"
#include "engine/formats/analyses.h"
#include "engine/formats/julia/lexer.h"
#include "engine/formats/julia/types.h"

#define NO_TOKEN UINT32_MAX

typedef enum {
    JULIA_VALUE, /* any statement that is none of the rest */
    JULIA_CALL,
    JULIA_INVOKE,
    JULIA_PHI,
    JULIA_PI,
    JULIA_CATCH_PHI, /* φᶜ and ϒ */
    JULIA_DEAD,      /* code that inference never reached, wrapped in Core.Const */
    /* Those from here on have no value. */
    JULIA_MARKER, /* leave, NewvarNode */
    JULIA_GOTO,
    JULIA_GOTO_IF_NOT,
    JULIA_ENTER,
    JULIA_RETURN,
    JULIA_UNREACHABLE,
} JuliaStatementKind;

static inline bool julia_has_value(JuliaStatementKind kind) { return kind < JULIA_MARKER; }
static inline bool julia_is_terminator(JuliaStatementKind kind) { return kind >= JULIA_GOTO; }

/* Whether it is written with a word of its own, such as φ or goto, and not as a call or a value. */
static inline bool julia_has_keyword(JuliaStatementKind kind) { return kind >= JULIA_PHI; }

/* Whether only the optimizer makes it. */
static inline bool julia_is_optimized_only(JuliaStatementKind kind) {
    return kind >= JULIA_INVOKE && kind <= JULIA_CATCH_PHI;
}

/* Whether the next block may follow a block that ends in it. */
static inline bool julia_falls_through(JuliaStatementKind kind) {
    return kind != JULIA_GOTO && kind != JULIA_RETURN && kind != JULIA_UNREACHABLE;
}

typedef struct {
    Text text;
    uint32_t raw_line, place;
    JuliaColour colour;
    /* julia_parse_statement sets the rest. These are indexes of tokens, or NO_TOKEN. */
    JuliaTokens tokens;
    uint32_t body;   /* the first after "%N =", the call's labels and "slot =" */
    uint32_t slot;   /* what it assigns */
    uint32_t callee; /* a name, an operator or a value */
    uint32_t type;   /* the "::" before its type, or the comma in a π */
    uint32_t target; /* the block that it may jump to */
    JuliaStatementKind kind;
    bool labelled_dynamic, labelled_primitive;
} JuliaStatement;

/* A line outside the blocks, such as a slot's type in code_warntype. */
typedef struct {
    Text text;
    JuliaColour colour;
    bool opaque;
} JuliaNote;

typedef struct {
    StatementId first_statement;
    BlockId successors[2];
    uint32_t successor_count;
} JuliaBlock;

typedef struct {
    Text name; /* empty if the text has none */
    uint32_t raw_line;
    bool warntype, optimized;
    JuliaNote returned; /* its text is empty in lowered code */
    VECTOR(JuliaNote) notes;
    VECTOR(JuliaStatement) statements;
    VECTOR(JuliaBlock) blocks;
    VECTOR(Scope) scopes;
    VECTOR(Place) places;
    Interner slots; /* the variables that it assigns, which are never arguments */
} JuliaFunction;

typedef struct {
    VECTOR(JuliaFunction) functions; /* by item */
    Interner symbols;                /* by item */
    Interner concrete;               /* types that the file makes instances of */
} JuliaFile;

static inline StatementId julia_block_end(const JuliaFunction *function, BlockId block) {
    if (block + 1 == function->blocks.count)
        return function->statements.count;
    return function->blocks.items[block + 1].first_statement;
}

/* The name of the slot that a statement assigns; it must assign one. */
static inline Text julia_assigned_slot(const JuliaStatement *statement) {
    assert(statement->slot < statement->tokens.count);
    return statement->tokens.items[statement->slot].text;
}

/* frames.c: splits the text into functions, blocks and statements, with their source places. */
bool julia_read_frames(Arena *arena, Unit *unit, JuliaFile *file, Error *error);

/* statements.c */
void julia_parse_statement(Arena *arena, JuliaStatement *statement);
bool julia_is_numbered(const JuliaStatement *statement);    /* it starts with "%N =" */
Text julia_statement_type(const JuliaStatement *statement); /* or empty */
/* The statement that a token such as %3 names, or NO_STATEMENT. */
StatementId julia_value_named(const JuliaFunction *function, const JuliaToken *token);
/* The block that a statement's token names, or NO_BLOCK: #3 may be a slot too. */
BlockId julia_block_named(const JuliaFunction *function, const JuliaStatement *statement,
                          uint32_t token);
/* What a statement calls, as in "Base.add_int", even where an earlier one loads it; or empty. */
Text julia_callee_name(const JuliaFunction *function, const JuliaStatement *statement);
/* Whether it calls a builtin or an intrinsic, which have no methods. */
bool julia_calls_primitive(const JuliaFunction *function, const JuliaStatement *statement);
/* The item that an invoke calls, or TABLE_NONE. */
uint32_t julia_invoked_item(const JuliaFile *file, const JuliaStatement *statement);

/* listing.c */
bool julia_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                Error *error);

/* ssa.c */
extern const FormatAnalyses julia_analyses;
