/* body.h: one definition of an Assembly on its way to a listing: lexed, with the private data that
 * it uses, its names resolved and its blocks found. A Dialect looks at it in this form. */
#pragma once

#include "engine/formats/assembly/assembly.h"

#define NO_LABEL UINT32_MAX

typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,     /* to the label that it names last; to a symbol, it is a tail call */
    FLOW_INDIRECT, /* through a table, or a tail call through a pointer */
    FLOW_RETURN,
    FLOW_STOP,
} ControlTransfer;

typedef struct {
    const AssemblyRow *row;
    const Definition *definition;
    Lexeme *lexemes; /* its own; they stay where they are */
    uint32_t count;
    uint32_t opcode; /* an instruction's, as an index of lexemes; guards and prefixes precede it */
    uint32_t label;  /* that a ROW_LABEL defines */
    uint32_t traits;
    ControlTransfer flow;
    bool conditional; /* it may also go on to the next instruction */
    BlockId block;    /* or NO_BLOCK */
} BodyLine;

typedef struct {
    Text name;
    uint32_t line;
    uint32_t next; /* the next label of the same name, or NO_LABEL */
    bool used;     /* something that is compared names it */
    bool shown;    /* something that is always shown does */
    bool target;   /* control may be sent to it */
} Label;

typedef struct {
    BlockId from, to;
} BodyEdge;

typedef struct {
    Arena *arena;
    const Assembly *assembly;
    const Definition *definition;
    VECTOR(BodyLine) lines;
    uint32_t own_count; /* the lines after these belong to the private data that it uses */
    VECTOR(Label) labels;
    VECTOR(BodyEdge) edges;
    uint32_t block_count;
} Body;

/* How calls get their arguments, which is needed to find the source positions among those. */
typedef struct {
    /* The registers for the first integers and pointers, as whole_register names them. */
    const char *arguments, *windows_arguments; /* the second is optional */
    const char *moves;                         /* opcodes that copy, for word_in */
    /* Optional: one name for a register and its parts. */
    Text (*whole_register)(Text name);
    /* Optional: the callee, where the call's own line does not name it. */
    Text (*callee)(const Body *body, uint32_t call);
    const char *fillers;   /* optional: operands that a move has besides its source */
    bool target_is_last;   /* of the operands */
    bool stores_arguments; /* a move to an argument counts as a store */
} CallRules;

struct Dialect {
    uint32_t layout;    /* the LAYOUT_ flags of print.h */
    unsigned lex_rules; /* the LEX_ flags */
    unsigned indent;
    const char *label_sort, *data_sort; /* what labels and private data are renamed to */
    const char *prefixes;               /* words that may precede an opcode, for word_in */
    /* ROLE_REGISTER, ROLE_KEYWORD or ROLE_TYPE; else ROLE_NAME. */
    Role (*classify)(Text name);
    /* Sets an instruction's flow, conditional and traits. */
    void (*describe)(BodyLine *line);
    /* The rest is optional. This one gets a definition's lines before their names are resolved. */
    void (*refine)(Body *body, uint32_t first_line);
    const CallRules *calls;
    /* Adds what the format knows beyond the definition's stated metrics. */
    void (*measure)(const Body *body, Metrics *metrics);
};

/* The phases, in their order. Only a function goes through the second and the third. */
void body_read(Arena *arena, const Assembly *assembly, const Definition *definition, Body *body);
void body_find_blocks(Body *body);
/* These two give WEIGHT_POSITION to what only tells a position in the source. */
void body_mark_position_calls(Body *body);
void body_mark_position_data(Body *body);

/* Gives all its lexemes WEIGHT_POSITION. */
void line_lower_weight(BodyLine *line);
/* The first line of the private data that a lexeme names; else NULL. lexeme may be NULL. */
BodyLine *body_data_at(const Body *body, const Lexeme *lexeme);
/* The string that a line of data holds, with its escapes; else empty. line may be NULL. */
Text body_string_in(const Body *body, const BodyLine *line);

static inline bool line_is_instruction(const BodyLine *line) {
    return line->row->kind == ROW_INSTRUCTION;
}

/* TRAIT_LOAD, TRAIT_STORE, both or neither. */
static inline uint32_t line_access_traits(bool loads, bool stores) {
    return (loads ? TRAIT_LOAD : 0) | (stores ? TRAIT_STORE : 0);
}

static inline bool line_accesses_memory(const BodyLine *line) {
    return line->traits & (TRAIT_LOAD | TRAIT_STORE);
}

/* TRAIT_SPILL if LLVM's comment on the line says so. */
static inline uint32_t line_spill_trait(const BodyLine *line) {
    return text_ends_with(line->row->comment, " Spill") ? TRAIT_SPILL : 0;
}

static inline Text line_opcode(const BodyLine *line) {
    return line->opcode < line->count ? line->lexemes[line->opcode].text : TEXT("");
}

/* The lexeme `index` places after the opcode, or the empty text. */
static inline Text line_operand(const BodyLine *line, uint32_t index) {
    const uint32_t place = line->opcode + 1 + index;
    return place < line->count ? line->lexemes[place].text : TEXT("");
}

/* Its last lexeme in that role, or NULL. */
Lexeme *line_last(const BodyLine *line, Role role);
/* The raw name of the last symbol that it names, or the empty text. */
Text body_callee(const Body *body, const BodyLine *line);
/* A metric that counts the instructions with one of some opcodes, which are a list for word_in. */
typedef struct {
    const char *metric, *opcodes;
} OpcodeMetric;

void body_count_opcodes(const Body *body, const OpcodeMetric *rows, size_t count, Metrics *metrics);
/* Adds to a metric, which counts from 0. The name is copied. */
void body_add_metric(const Body *body, Metrics *metrics, const char *name, int64_t amount);
