/* module.h: one file of MachineIR. The YAML around the code is read line by line: LLVM prints one
 * key to a line, and listings need those lines as they stand. */
#pragma once

#include "engine/base/table.h"
#include "engine/formats/analyses.h"
#include "engine/formats/common/homonyms.h"
#include "engine/formats/common/lexeme.h"

#define MIR_NONE UINT32_MAX

/* A function's document, or a global of the IR module. */
typedef struct {
    CleanName name;
    Text frame;      /* a function's keys before its body, or a global's definition after the "=" */
    Text body, rest; /* rest: keys after the body */
    uint32_t raw_line, body_line;
    uint32_t item; /* or MIR_NONE */
    bool is_function, is_private, internal, kernel;
} MirSymbol;

/* It lives in the unit's arena. */
typedef struct {
    const char *path;
    Interner names;
    VECTOR(MirSymbol) symbols; /* by their number in names; those only declared too */
    HandleVector items;        /* the symbol of each of the unit's */
    Unit *ir; /* the module, read only where debug locations refer to it; else NULL */
    bool is_amdgcn;
} MirModule;

/* A virtual register has ROLE_VALUE and a block ROLE_LABEL, each with its index as the referent.
 * What only serves a debugger is left out. */
typedef struct {
    Lexeme *lexemes;
    uint32_t count;
    uint32_t opcode; /* index of lexemes; count if the line is no instruction */
    uint32_t memory; /* index of the "::" before the memory operands, or count */
    uint32_t raw_line;
    uint32_t location; /* the number of its debug-location, or MIR_NONE */
    bool opens_block, is_statement;
} MirLine;

typedef struct {
    Text name;
    Text register_class, type; /* each empty if it is not given */
    uint32_t definition_count;
    bool class_in_body;
} MirRegister;

typedef struct {
    Text name; /* "bb.3" */
    uint32_t first_line, end_line;
    HandleVector successors;
} MirBlock;

/* One function's body, parsed when it is needed. */
typedef struct {
    VECTOR(MirLine) lines;
    VECTOR(MirBlock) blocks;
    VECTOR(MirRegister) registers;
    Interner register_names, block_names;
} MirBody;

bool mir_read_body(Arena *arena, const MirModule *module, const MirSymbol *function, MirBody *body,
                   Error *error);
/* Lexes a line of the frame or of the IR module, with registers and blocks resolved in body. */
void mir_lex(Arena *arena, MirBody *body, Text text, MirLine *line);

static inline Text mir_opcode(const MirLine *line) {
    return line->opcode < line->count ? line->lexemes[line->opcode].text : TEXT("");
}

static inline bool mir_is_register(const Lexeme *lexeme) {
    return lexeme->role == ROLE_VALUE || lexeme->role == ROLE_REGISTER;
}

bool mir_is_phi(const MirLine *line);
/* Whether control never goes on to the next instruction. */
bool mir_ends_flow(const MirLine *line);
/* What follows "key:" at the start of one of text's lines or after "{ " or ", "; or empty. */
Text mir_field(Text text, const char *key);

bool mir_list_symbol(Arena *arena, const MirModule *module, const MirSymbol *symbol,
                     Listing *listing, Metrics *metrics, Error *error);
extern const FormatAnalyses mir_analyses;
