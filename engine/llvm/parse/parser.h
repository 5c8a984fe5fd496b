/* parser.h: the state and steps that the parse_*.c files share. Every step that returns bool
 * returns false after filling the parser's error. */
#pragma once

#include "engine/llvm/lexer.h"
#include "engine/llvm/module.h"
#include "engine/llvm/vocabulary.h"

/* The result type of an instruction that irlens cannot work out; its first use supplies it. */
enum { TYPE_UNKNOWN = LLVM_PTR + 1 };

/* What a function's parser gathers; the vectors serve one function after another. */
typedef struct {
    VECTOR(LlvmParameter) parameters;
    VECTOR(LlvmBlock) blocks;
    VECTOR(LlvmInstruction) instructions;
    VECTOR(LlvmOperand) operands;
    VECTOR(LlvmTarget) targets;
    VECTOR(LlvmDebugRecord) debug_records;
    /* Until the function ends, an operand or target holds its name's index in `locals`. */
    HandleVector locals; /* the LlvmValue of each name; LLVM_NONE until it is defined */
    Arena arena;         /* for the names, which end with the function */
    Interner names[2];   /* named, numbered */
    HandleVector locals_by_name[2];
    uint64_t next_number;
    bool open;
} ParsedBody;

typedef struct {
    uint32_t constant, offset;
    Text block;
    bool numbered;
} BlockAddress;

typedef struct {
    uint32_t number, offset;
} NumberUse;

typedef struct {
    Arena *arena;  /* the module's */
    Arena scratch; /* ends with the parse */
    Error *error;
    LlvmModule *module;
    const char *text;
    LlvmLexer lexer;
    LlvmToken token;
    const LlvmWord *word; /* of the token; NULL unless it is a word */
    uint32_t previous_end;
    unsigned depth, constant_depth;

    VECTOR(LlvmType) types;
    VECTOR(LlvmConstant) constants;
    VECTOR(LlvmGlobal) globals;
    VECTOR(LlvmFunction) functions;
    VECTOR(LlvmTypeUse) type_uses;
    VECTOR(LlvmSpan) assembly;
    HandleVector named_metadata_offsets;

    Interner type_keys, type_names;
    HandleVector types_by_key, types_by_name;
    LlvmTypeId integer_types[129];
    HandleMap simple_constants;
    HandleVector global_constants; /* by global */
    HandleVector stack;            /* members and elements of what is being parsed */
    Buffer key;
    VECTOR(BlockAddress) block_addresses;
    NumberUse highest_node, highest_attribute_set; /* used by code; offset 0 if none is */
    ParsedBody body;
} Parser;

#define PARSER_PUSH(parser, arena, vector, ...)                                                    \
    (VECTOR_PUSH(arena, vector, __VA_ARGS__) || error_memory((parser)->error))

/* parse_tokens.c */
void parser_advance(Parser *parser);
LlvmToken parser_peek(const Parser *parser);
bool parser_fail(Parser *parser, uint32_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool parser_expected(Parser *parser, const char *what);
bool parser_accept(Parser *parser, int kind);
bool parser_expect(Parser *parser, int kind, const char *what);
bool parser_accept_word(Parser *parser, const char *word);
bool parser_expect_word(Parser *parser, const char *word);
bool parser_number(Parser *parser, uint64_t limit, uint64_t *number);
bool parser_address_space(Parser *parser, uint32_t *space); /* "(N)" */
/* The raw name or bytes of the current token. */
bool parser_content(Parser *parser, Text *content);
/* Skips the token, and if it opens a bracket all up to the closing one. */
bool parser_skip(Parser *parser);
/* Skips a word or string with its arguments: "align 8", "byval(%T)", "key"="value", "#3". */
bool parser_skip_attribute(Parser *parser);
/* Skips "!name !N" or "!name !{...}"; sets *debug_node if the name is "dbg". */
bool parser_skip_attachment(Parser *parser, uint32_t *debug_node);
void parser_note_opaque(Parser *parser);
bool parser_enter(Parser *parser); /* one level of nesting; leave with depth-- */
/* A copy of count items in the module's arena, or NULL after an error. */
void *parser_keep(Parser *parser, const void *items, size_t count, size_t size);

static inline Text parser_text(const Parser *parser) {
    return llvm_lexeme_text(parser->text, parser->token);
}

static inline bool parser_at_word(const Parser *parser, const char *word) {
    return parser->word && text_is(parser_text(parser), word);
}

static inline bool parser_at_role(const Parser *parser, LlvmRole role) {
    return parser->word && parser->word->role == role;
}

/* parse_types.c */
bool parse_basic_types(Parser *parser);
bool parser_starts_type(const Parser *parser, LlvmToken token);
/* Whether the token is a flag, convention or attribute that stands before a type. */
bool parser_before_type(const Parser *parser);
bool parse_type(Parser *parser, LlvmTypeId *type);
bool parse_type_definition(Parser *parser);
/* The id of the type that equals `type`, whose members it copies. */
bool parser_intern_type(Parser *parser, LlvmType type, LlvmTypeId *id);
bool parser_pointer_type(Parser *parser, uint32_t address_space, LlvmTypeId *id);

/* layout.c */
bool parser_lay_out_types(Parser *parser);

/* parse_numbers.c: fills kind, bits and words from the token; leaves it opaque if it cannot. */
bool parse_number(Parser *parser, LlvmConstant *constant);

/* parse_constants.c */
bool parse_constant(Parser *parser, LlvmTypeId type, uint32_t *constant);
bool parse_typed_constant(Parser *parser, uint32_t *constant);
bool parser_add_constant(Parser *parser, LlvmConstant constant, uint32_t *index);
/* The global that the token names, which is added if this is its first mention. */
bool parser_global(Parser *parser, uint32_t *global);

/* parse_operands.c */
bool parser_local(Parser *parser, Text name, bool numbered, uint32_t *local);
bool parse_value(Parser *parser, LlvmTypeId type, uint32_t type_start, uint32_t attributes_start);
bool parse_operand(Parser *parser);  /* a type and a value */
bool parse_argument(Parser *parser); /* a type, attributes and a value */
bool parse_target(Parser *parser);   /* "label %name" */

/* parse_instructions.c: from its opcode to its last attachment. */
bool parse_instruction(Parser *parser, LlvmInstruction *instruction);

/* parse_functions.c */
bool parse_function(Parser *parser);

/* parse_module.c: takes the token as the name of a global that is being declared or defined. */
bool parser_declare_global(Parser *parser, LlvmGlobal *global, uint32_t *index);
bool parser_finish_global(Parser *parser, LlvmGlobal *global, uint32_t index);
