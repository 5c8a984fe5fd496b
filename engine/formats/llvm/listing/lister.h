/* lister.h: what the files of this folder share while they make the listing of one LLVM item.
 *
 * A listing follows the file's own tokens, so what the parser passed over is still compared. Only
 * types, operands and labels are written from their parsed form, which evens out how versions of
 * LLVM spell them. After the item's own lines come its *dependencies*: the named types and private
 * constants that it uses, whose names and numbers are noise but whose content is part of its code.
 *
 *     %5 = load i32, i32* @.str.3, align 4, !dbg !17     is listed as
 *     %0 = load i32, ptr @.str, align 4                  and later: @.str = private constant ...
 *
 * Each list_ function adds tokens to the open line. Its `flags` are those of its first token. */
#pragma once

#include "engine/formats/llvm/reader.h"
#include "engine/listing/builder.h"
#include "engine/llvm/lexer.h"
#include "engine/llvm/metadata.h"

/* In Lister.addresses: the number is an address, but has no word yet. */
#define ADDRESS_UNLISTED (TABLE_NONE - 1)

/* The cached spelling of a type, constant or global. The text lasts as long as the unit, and the
 * word for one listing. */
typedef struct {
    Text text;
    uint32_t listing; /* the unit's listing_count when `word` was made */
    WordId word;
} Spelt;

/* What a metadata node says, apart from debug info and its number. */
typedef struct {
    uint64_t hash;
    Text label;    /* its first string, for people */
    bool empty;    /* it holds nothing but debug info */
    bool flat;     /* it holds no other node */
    bool distinct; /* it, or a node within it, refers to itself */
} NodeSummary;

/* What a declaration says that shapes the code which uses it. Either text may be empty. */
typedef struct {
    Text code, facts;
    bool is_read;
} Declared;

/* Whether a global is to be kept although nothing may use it. */
typedef enum { RETAINED_NOT, RETAINED_BY_COMPILER, RETAINED_BY_LINKER } Retention;

/* A Unit's state. Its tables fill as listings are made. */
typedef struct {
    Arena *arena;
    const LlvmModule *module;
    const uint32_t *item_globals; /* by item; LLVM_NONE for the module's assembly or flags */
    bool julia;                   /* its code holds addresses, which differ from run to run */
    uint32_t listing_count;
    Spelt *types, *constants, *globals;
    uint32_t *ranks;           /* by global: what tells it from its homonyms; or 0 */
    uint8_t *retentions;       /* by global: a Retention */
    Declared *declarations;    /* by global */
    uint32_t *line_parameters; /* by global, a bit for each that is a source line; may be NULL */
    HandleMap node_indices, scope_indices;
    VECTOR(NodeSummary) nodes;
    VECTOR(LlvmScope) scopes;
} LlvmUnit;

/* A named type, a private constant, or a declaration. */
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
    bool skips_places;
    bool capture_pending; /* captures(none) is to follow the other attributes */
    bool in_attribute_set;
    const LlvmGlobal *in_initializer; /* whose initializer is being added, or NULL */
    LineKind initializer_lines;
    Text comment_file; /* if positions come from Julia's comments */
    uint32_t comment_place;
    WordId *results, *arguments, *labels;
    bool *positional;     /* by operand of the function: it is a source position; may be NULL */
    uint32_t *use_counts; /* by statement, where `positional` is not NULL */
    VECTOR(Dependency) dependencies;
    HandleMap dependency_indices, node_ordinals, node_words, places, scopes;
    HandleMap addresses;   /* from each of Julia's addresses to its word */
    Interner keys;         /* of the globals and types that were named */
    HandleVector key_uses; /* by key: how many of them have it */
    uint64_t shared_bytes;
} Lister;

/* What encloses the parts of a type, or of a constant of that type. */
typedef struct {
    const char *open, *close;
    unsigned inner_flags; /* TOKEN_SPACED if a blank stands inside each bracket */
} Brackets;

/* words.c */
Brackets llvm_brackets(const LlvmType *type);
void list_mark(Lister *lister, const char *mark, unsigned flags);
void list_word(Lister *lister, WordClass word_class, Text text, unsigned flags);
void list_type(Lister *lister, LlvmTypeId id, Text original, unsigned flags);
void list_members(Lister *lister, const LlvmType *type, unsigned flags);
void list_symbol(Lister *lister, const LlvmGlobal *global, unsigned flags);
/* Whether the global is listed with its users, and is no item of its own. */
bool llvm_is_dependency(const LlvmGlobal *global);

/* Has such a global listed after the item, although no line names it. */
void list_unnamed_dependency(Lister *lister, const LlvmGlobal *global);

/* The global itself, or its target if it is a local alias without a name. */
const LlvmGlobal *llvm_named_global(const LlvmModule *module, const LlvmGlobal *global);
Text llvm_global_key(LlvmUnit *unit, const LlvmGlobal *global);

/* homonyms.c: fills unit->ranks. */
void llvm_rank_homonyms(LlvmUnit *unit);

/* declarations.c */
const Declared *llvm_declared(LlvmUnit *unit, const LlvmGlobal *global);
void list_declaration(Lister *lister, const Dependency *dependency);

/* linking.c: what the linker is told of a global elsewhere in the module. `attributes` is where
 * the global may name a comdat. */
void llvm_find_retentions(LlvmUnit *unit);
void list_linking(Lister *lister, const LlvmGlobal *global, LlvmSpan attributes);
/* Of an alias or a list whose own text is not shown. global may be NULL. */
void list_partition(Lister *lister, const LlvmGlobal *global);

/* constants.c */
void list_constant(Lister *lister, uint32_t index, unsigned flags);
void list_value(Lister *lister, LlvmValue value, unsigned flags);

/* tokens.c: a span of the file. instruction is the one that it is part of, or NULL. */
void list_span(Lister *lister, LlvmSpan span, const LlvmInstruction *instruction, unsigned flags);

/* metadata.c */
void list_attachment(Lister *lister, Text name, Text node, bool after_comma);
void list_node(Lister *lister, Text node, Weight weight, unsigned flags);
/* Of what a node says, whatever its number. */
uint64_t llvm_hash_node(LlvmUnit *unit, Text node);

/* places.c: each gives a place or NO_PLACE. */
void list_own_scope(Lister *lister);
uint32_t list_statement_place(Lister *lister, StatementId statement);
uint32_t list_loop_place(Lister *lister, const LlvmInstruction *latch);
/* What a branch's !llvm.loop says of its loop; 0 if it has none. */
uint32_t latch_traits(const Lister *lister, const LlvmInstruction *latch);

/* position_calls.c: fills lister->positional. */
void list_find_positions(Lister *lister);

static inline Weight list_operand_weight(const Lister *lister, const LlvmOperand *operand) {
    if (lister->positional && lister->positional[operand - lister->function->operands])
        return WEIGHT_POSITION;
    return WEIGHT_CODE;
}

/* position_data.c. The string that a dependency holds, or NULL. */
const LlvmConstant *llvm_string_of(const LlvmModule *module, const LlvmGlobal *global);
/* The bytes of the one that a constant points to, without the final zero; else empty. */
Text llvm_pointed_string(const LlvmModule *module, uint32_t constant);
/* From which member on a record in owner's initializer is a source position; or LLVM_NONE. */
uint32_t llvm_first_position(const LlvmModule *module, const LlvmGlobal *owner,
                             const LlvmConstant *record);
bool llvm_holds_only_positions(const LlvmGlobal *global);

/* addresses.c: fills lister->addresses. */
void list_find_addresses(Lister *lister);
bool llvm_is_address(uint64_t number);

/* header.c: a function's signature, and what the module says of it elsewhere. */
void list_header(Lister *lister);

/* module.c: the items that stand for no global. list_module_item begins the listing too. */
extern const char LLVM_ASSEMBLY_ITEM[];
bool llvm_has_flags(const LlvmModule *module);
void list_module_item(Lister *lister, Text item);

/* items.c. A hash of a variable's definition. */
uint64_t llvm_hash_global(Arena *arena, LlvmUnit *unit, uint32_t index);
bool llvm_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
               Error *error);

/* A variable in a GPU's shared memory, which takes no room in the program. */
static inline bool global_is_gpu_shared(const LlvmGlobal *global) {
    enum { GPU_SHARED_SPACE = 3 };
    return global->kind == LLVM_GLOBAL_VARIABLE && global->address_space == GPU_SHARED_SPACE;
}
