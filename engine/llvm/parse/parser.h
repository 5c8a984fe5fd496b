/* parser.h: what the files of the parser share. It is a recursive descent with one token of
 * lookahead, and copies the lexer where it needs more.
 *
 * A parse_* or parser_expect* function that returns false has filled the parser's error, and the
 * parse is over. A parser_at* function only looks at the token. A parser_accept* function takes the
 * token if it is the one asked for, and says whether it was. */
#pragma once

#include "engine/llvm/lexer.h"
#include "engine/llvm/module.h"
#include "engine/llvm/vocabulary.h"

/* The result type of an instruction that irlens cannot work out; its first use supplies it. */
enum { LLVM_UNKNOWN_TYPE = LLVM_PTR + 1 };

/* The local names of one sort. %5 and %"5" are different names, so numbered ones are kept apart. */
typedef struct {
    Interner names;
    HandleVector locals; /* by name, its index in the body's `locals` */
} ParsedNames;

/* The function that is being parsed. The vectors serve one function after another. */
typedef struct {
    VECTOR(LlvmParameter) parameters;
    VECTOR(LlvmBlock) blocks;
    VECTOR(LlvmInstruction) instructions;
    VECTOR(LlvmOperand) operands;
    VECTOR(LlvmTarget) targets;
    VECTOR(LlvmDebugRecord) debug_records;
    /* A name may be used before it is defined. So until the function ends, an operand or target
     * holds its name's index in `locals`. */
    HandleVector locals; /* the LlvmValue of each name; LLVM_NONE until it is defined */
    Arena arena;         /* for the interners, which end with the function */
    ParsedNames named, numbered;
    uint64_t next_number; /* of the next value or block that has no name */
    bool block_is_open;   /* the last block has no terminator yet */
} ParsedBody;

/* A blockaddress constant, whose block is looked up when the module ends. */
typedef struct {
    uint32_t constant;
    uint32_t offset; /* of the block's name */
    Text block;
    bool numbered;
} ParsedBlockAddress;

/* A use of "!12" or "#12". */
typedef struct {
    uint32_t number;
    uint32_t offset; /* 0 if there is none */
} ParsedReference;

typedef struct {
    Arena *arena;  /* the module's */
    Arena scratch; /* ends with the parse */
    Error *error;
    LlvmModule *module;
    const char *text;
    LlvmLexer lexer;
    LlvmToken token;
    const LlvmWord *word;    /* of the token; NULL unless it is a word */
    uint32_t previous_end;   /* of the token before */
    unsigned depth;          /* of the types and constants that are being parsed */
    unsigned constant_depth; /* of the constants alone */

    /* These become the module's arrays. */
    VECTOR(LlvmType) types;
    VECTOR(LlvmConstant) constants;
    VECTOR(LlvmGlobal) globals;
    VECTOR(LlvmFunction) functions;
    VECTOR(LlvmTypeUse) type_uses;
    VECTOR(LlvmSpan) assembly;
    HandleVector named_metadata_offsets;

    Interner type_keys, type_names;
    HandleVector types_by_key, types_by_name;
    LlvmTypeId integer_types[129]; /* by width; 0 until it is needed */
    HandleMap simple_constants;
    HandleVector global_constants; /* by global, the constant that is its address; or LLVM_NONE */
    HandleVector stack;            /* members and elements of what is being parsed */
    Buffer key;
    VECTOR(ParsedBlockAddress) block_addresses;
    ParsedReference highest_node, highest_attribute_set; /* among those that code uses */
    ParsedBody body;
} LlvmParser;

static inline Text parser_text(const LlvmParser *parser) {
    return llvm_lexeme_text(parser->text, parser->token);
}

static inline LlvmSpan parser_token_span(const LlvmParser *parser) {
    return (LlvmSpan){parser->token.start, parser->token.end};
}

/* From start to the end of the last token that was taken. */
static inline Text parser_text_since(const LlvmParser *parser, uint32_t start) {
    return (Text){parser->text + start, parser->previous_end - start};
}

static inline bool parser_at(const LlvmParser *parser, int kind) {
    return parser->token.kind == kind;
}

static inline bool parser_at_word(const LlvmParser *parser, const char *word) {
    return parser->word && text_is(parser_text(parser), word);
}

static inline bool parser_at_role(const LlvmParser *parser, LlvmRole role) {
    return parser->word && parser->word->role == role;
}

static inline bool parser_at_opcode(const LlvmParser *parser) {
    return parser->word && parser->word->opcode != LLVM_WORD_NONE;
}

static inline bool parser_at_flag(const LlvmParser *parser) {
    return parser->word && parser->word->flag != LLVM_WORD_NONE;
}

static inline bool parser_at_predicate(const LlvmParser *parser) {
    return parser->word && parser->word->predicate != LLVM_WORD_NONE;
}

static inline bool parser_at_linkage(const LlvmParser *parser) {
    return parser->word && parser->word->linkage != LLVM_WORD_NONE;
}

/* A known word that may be an attribute. */
static inline bool parser_at_attribute_word(const LlvmParser *parser) {
    if (parser_at_opcode(parser))
        return false;
    return parser_at_role(parser, LLVM_ROLE_KEYWORD) || parser_at_role(parser, LLVM_ROLE_FACT);
}

/* "#3", or the key of "key"="value". */
static inline bool parser_at_set_or_string(const LlvmParser *parser) {
    return parser_at(parser, LEXEME_ATTRIBUTE_SET) || parser_at(parser, LEXEME_STRING);
}

/* ---- tokens.c */

void parser_advance(LlvmParser *parser);
LlvmToken parser_peek(const LlvmParser *parser);
/* Whether the token is of the first kind, and the one after it of the second. */
bool parser_at_pair(const LlvmParser *parser, int first, int second);
/* Both return false. */
bool parser_fail(LlvmParser *parser, uint32_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool parser_expected(LlvmParser *parser, const char *what);
bool parser_accept(LlvmParser *parser, int kind);
bool parser_accept_word(LlvmParser *parser, const char *word);
bool parser_expect(LlvmParser *parser, int kind, const char *what);
bool parser_expect_word(LlvmParser *parser, const char *word);
bool parser_expect_mark(LlvmParser *parser, char mark);
/* The bracket that closes a list, where a comma would have done too. */
bool parser_expect_list_end(LlvmParser *parser, char closing);
bool parse_unsigned(LlvmParser *parser, uint64_t limit, uint64_t *number);
bool parse_alignment(LlvmParser *parser, uint32_t *alignment); /* after "align" */
bool parse_address_space(LlvmParser *parser, uint32_t *space); /* "(N)" */
bool parse_string(LlvmParser *parser, const char *what, Text *content);
/* The raw name or bytes of the token. */
Text parser_content(LlvmParser *parser);
bool parser_name_is_numbered(const LlvmParser *parser);
/* Skips the token, and if it opens a bracket all up to the closing one. */
bool parser_skip(LlvmParser *parser);
/* Skips a word or string with its arguments: "align 8", "byval(%T)", "key"="value", "#3". */
bool parser_skip_attribute(LlvmParser *parser);
/* Skips "!name !N" or "!name !{...}"; sets *debug_node if the name is "dbg". */
bool parser_skip_attachment(LlvmParser *parser, uint32_t *debug_node);
/* Counts the token as syntax that irlens does not know. */
void parser_note_opaque(LlvmParser *parser);
bool parser_enter(LlvmParser *parser); /* one level of nesting; leave with depth-- */
/* A copy of count items in the module's arena. */
void *parser_keep(LlvmParser *parser, const void *items, size_t count, size_t size);

/* ---- types.c */

void parser_add_basic_types(LlvmParser *parser);
bool parser_starts_type(const LlvmParser *parser, LlvmToken token);
/* Whether a token such as %T names a type that the file has mentioned. */
bool parser_names_type(const LlvmParser *parser, LlvmToken token);
/* Whether the token is a flag, convention or attribute that stands before a type. */
bool parser_before_type(const LlvmParser *parser);
bool parse_type(LlvmParser *parser, LlvmTypeId *type);
bool parse_type_definition(LlvmParser *parser);
/* The id of the type that equals `type`, whose members it copies. Moves the parser's types. */
LlvmTypeId parser_intern_type(LlvmParser *parser, LlvmType type);
LlvmTypeId parser_pointer_type(LlvmParser *parser, uint32_t address_space);

/* ---- layout.c: fails if a type contains itself. */

bool parser_lay_out_types(LlvmParser *parser);

/* ---- numbers.c: fills kind, bits and words from the token. If it cannot read the number, it
 * leaves the constant opaque and the token in place. */

bool parse_number(LlvmParser *parser, LlvmConstant *constant);

/* ---- constants.c */

bool parse_constant(LlvmParser *parser, LlvmTypeId type, uint32_t *constant);
bool parse_typed_constant(LlvmParser *parser, uint32_t *constant);
uint32_t parser_add_constant(LlvmParser *parser, LlvmConstant constant);

/* ---- operands.c: each parse_* adds to the body's operands or targets. */

uint32_t parser_local(LlvmParser *parser, Text name, bool numbered); /* its index in `locals` */
bool parse_value(LlvmParser *parser, LlvmTypeId type, uint32_t type_start,
                 uint32_t attributes_start);
bool parse_bare_value(LlvmParser *parser, LlvmTypeId type); /* with no type written before it */
bool parse_operand(LlvmParser *parser);                     /* a type and a value */
bool parse_arguments(LlvmParser *parser, char closing);     /* after the opening bracket */
bool parse_target(LlvmParser *parser);                      /* "label %name" */
bool parse_targets(LlvmParser *parser);                     /* "[label %a, label %b]" */

/* Of the instruction that is being parsed. */
static inline const LlvmOperand *parser_operands(const LlvmParser *parser,
                                                 const LlvmInstruction *instruction) {
    return &parser->body.operands.items[instruction->first_operand];
}

static inline uint32_t parser_operand_count(const LlvmParser *parser,
                                            const LlvmInstruction *instruction) {
    return parser->body.operands.count - instruction->first_operand;
}

/* ---- control.c: what follows the opcode and its flags, by the shapes of opcodes.h. */

bool parse_branch(LlvmParser *parser, const LlvmInstruction *instruction);
bool parse_call(LlvmParser *parser, LlvmInstruction *instruction);
bool parse_landing_pad(LlvmParser *parser, LlvmInstruction *instruction);
bool parse_pad(LlvmParser *parser, LlvmInstruction *instruction);

/* ---- instructions.c */

/* From its opcode to its last attachment. */
bool parse_instruction(LlvmParser *parser, LlvmInstruction *instruction);
/* Whether the token is an attribute or ordering that still belongs to the instruction. */
bool parser_at_trailing_word(const LlvmParser *parser);

/* ---- functions.c */

bool parse_function(LlvmParser *parser);

/* ---- globals.c */

/* The global that the token names, which is added if this is its first mention. */
bool parse_global_name(LlvmParser *parser, uint32_t *global);
/* The same for one that is being declared or defined. It is filled in apart from the module's
 * array, and parser_finish_global stores it there. */
bool parser_declare_global(LlvmParser *parser, LlvmGlobal *global, uint32_t *index);
bool parser_finish_global(LlvmParser *parser, LlvmGlobal *global, uint32_t index);
bool parse_global(LlvmParser *parser); /* a variable, an alias or an ifunc */

/* ---- truncation.c: fails if the file refers to something that should have followed. */

bool parser_check_complete(LlvmParser *parser);
