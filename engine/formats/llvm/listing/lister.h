/* lister.h: the state and steps that the list_*.c files share. A listing follows the file's own
 * tokens, so what the parser passed over is still compared; only types, operands and labels are
 * written from their parsed form, which evens out how versions spell them. A failed allocation
 * marks its arena, and is reported once at the end. */
#pragma once

#include "engine/formats/llvm/reader.h"
#include "engine/listing/builder.h"
#include "engine/llvm/lexer.h"
#include "engine/llvm/metadata.h"

#define ADDRESS_UNLISTED (TABLE_NONE - 1)

/* What is known of one type, constant or global: its text for good, and its word for one listing.
 */
typedef struct {
    Text text;
    uint32_t listing; /* the one that `word` belongs to */
    WordId word;
} Spelt;

/* What a metadata node says, apart from debug info and its number. */
typedef struct {
    uint64_t hash;
    Text label; /* its first string, for people */
    bool empty, flat, distinct;
} NodeSummary;

/* A Unit's state. Its tables fill as listings are made. */
typedef struct {
    Arena *arena;
    const LlvmModule *module;
    const uint32_t *item_globals; /* by item; LLVM_NONE for the module's assembly or flags */
    bool julia;                   /* its code holds addresses, which differ from run to run */
    uint32_t listing_count;
    Spelt *types, *constants, *globals;
    uint64_t *marks; /* by global: what tells it from others with its key; 0 if nothing need */
    uint32_t *line_parameters; /* by global, a bit for each that is a source line; may be NULL */
    HandleMap node_indices, scope_indices;
    VECTOR(NodeSummary) nodes;
    VECTOR(LlvmScope) scopes;
} LlvmUnit;

/* A named type, a private constant or a telling declaration, listed after the body that uses it. */
typedef struct {
    uint32_t index; /* of the type or the global */
    WordId word;
    bool is_type;
    bool is_code; /* some use of it is more than a source position */
} Dependency;

typedef struct {
    Arena *arena;
    LlvmUnit *unit;
    const LlvmModule *module;
    const LlvmGlobal *own, *named; /* they differ for an alias, which has its target's body */
    const LlvmFunction *function;  /* NULL for a global */
    ListingBuilder *builder;
    Weight weight; /* of the types and constants that are being added */
    const LlvmTypeUse *type_use, *type_uses_end; /* the next one to come */
    bool skips_places, capture_pending, in_attribute_set;
    const LlvmGlobal *in_initializer; /* whose initializer is being added, or NULL */
    LineKind initializer_lines;
    Text comment_file; /* if positions come from Julia's comments */
    uint32_t comment_place;
    WordId *results, *arguments, *labels;
    bool *positional;     /* by operand of the function: it is a source position; may be NULL */
    uint32_t *use_counts; /* by statement, where `positional` is not NULL */
    VECTOR(Dependency) dependencies;
    HandleMap dependency_indices, node_ordinals, node_words, places, scopes;
    HandleMap addresses; /* from a number that is one to its word */
    Interner keys;
    HandleVector key_uses;
    HandleVector *mentions; /* if not NULL, gets each other global that is named, once */
    uint64_t shared_bytes;
} Lister;

/* list_words.c */
void list_mark(Lister *lister, const char *mark, unsigned flags);
void list_word(Lister *lister, WordClass word_class, Text text, unsigned flags);
void list_type(Lister *lister, LlvmTypeId id, Text original, unsigned flags);
void list_members(Lister *lister, const LlvmType *type, unsigned flags);
void list_symbol(Lister *lister, const LlvmGlobal *global, unsigned flags);
/* Whether the global is listed with its users, and is no item of its own. */
bool llvm_is_dependency(const LlvmGlobal *global);

/* The global itself, or its target if it is a local alias without a name. */
const LlvmGlobal *llvm_named_global(const LlvmModule *module, const LlvmGlobal *global);
Text llvm_global_key(LlvmUnit *unit, const LlvmGlobal *global);

/* list_namesakes.c: fills unit->marks. */
void llvm_mark_homonyms(LlvmUnit *unit);

/* list_constants.c */
void list_constant(Lister *lister, uint32_t index, unsigned flags);
void list_value(Lister *lister, LlvmValue value, unsigned flags);

/* list_tokens.c: a span of the file. instruction is the one that it is part of, or NULL. */
void list_span(Lister *lister, LlvmSpan span, const LlvmInstruction *instruction, unsigned flags);

/* list_metadata.c */
void list_attachment(Lister *lister, Text name, Text node, bool after_comma);
void list_node(Lister *lister, Text node, Weight weight, unsigned flags);

/* list_places.c: each gives a place or NO_PLACE. */
void list_own_scope(Lister *lister);
uint32_t list_statement_place(Lister *lister, StatementId statement);
uint32_t list_loop_place(Lister *lister, const LlvmInstruction *latch);

/* list_position_calls.c: fills lister->positional. */
void list_find_positions(Lister *lister);

static inline Weight list_operand_weight(const Lister *lister, const LlvmOperand *operand) {
    return lister->positional && lister->positional[operand - lister->function->operands]
               ? WEIGHT_POSITION
               : WEIGHT_CODE;
}

/* list_position_data.c. The string that a dependency holds, or NULL. */
const LlvmConstant *llvm_string_of(const LlvmModule *module, const LlvmGlobal *global);
/* The bytes of the one that a constant points to, without the final zero; else empty. */
Text llvm_pointed_string(const LlvmModule *module, uint32_t constant);
/* From which member on a record in owner's initializer is a source position; or LLVM_NONE. */
uint32_t llvm_first_position(const LlvmModule *module, const LlvmGlobal *owner,
                             const LlvmConstant *record);
bool llvm_holds_only_positions(const LlvmGlobal *global);

/* list_addresses.c: fills lister->addresses. */
void list_find_addresses(Lister *lister);
bool llvm_is_address(uint64_t number);

/* list_header.c: a function's signature, and what the module says of it elsewhere. */
void list_header(Lister *lister);

/* list_module.c: the items that stand for no global, and the lines of each. */
extern const char LLVM_ASSEMBLY_ITEM[], LLVM_FLAGS_ITEM[];
bool llvm_has_code_flags(const LlvmModule *module);
void list_module_item(Lister *lister, Text item);

/* list_items.c. The first leaves the hash alone where there is no body or initializer. */
bool llvm_hash_global(Arena *arena, LlvmUnit *unit, uint32_t global, uint64_t *hash,
                      HandleVector *mentions);
bool llvm_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
               Error *error);
