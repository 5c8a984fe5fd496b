/* module.h: one file of LLVM IR, from any version. It is read-only once parsed, and so safe to
 * share between threads. It lives in the arena given to llvm_parse and borrows the source's text.
 *
 * A module is a set of arrays: types, constants, globals and functions. A function is another:
 * parameters, blocks, instructions and operands. They refer to each other by index. A *value* is
 * such an index with a tag that says into which array. A *span* is a range of the file's text. A
 * *raw* name is one without its sigil, quotes and escapes. In `%s = add nsw i32 %x, 1`, the
 * instruction has the opcode LLVM_ADD, one flag, and two operands of type LLVM_I32: an
 * LLVM_ARGUMENT and an LLVM_CONSTANT, whose spans are "%x" and "1".
 *
 * Nothing of the file is lost. What has no member here (attributes, metadata, unknown syntax) stays
 * in the text, inside some span, and is read on demand. So a listing can compare it, and a rewrite
 * can copy it. Syntax that irlens does not know is called *opaque*, and is counted.
 *
 * The parser checks syntax, that every local name is defined, and that a local value has the type
 * that its uses state. It is not LLVM's verifier: a use need not be dominated by its definition,
 * and an operation may have operands that make no sense for it. A global that is used and never
 * declared, as in the fragments that Julia prints, is an external one. */
#pragma once

#include <assert.h>

#include "engine/base/source.h"
#include "engine/base/table.h"
#include "engine/llvm/intrinsics.h"
#include "engine/llvm/opcodes.h"
#include "engine/model/handles.h"

#define LLVM_NONE UINT32_MAX
/* Types and constants nest at most this deep, so code may recurse over them. */
#define LLVM_NESTING_LIMIT 256

/* Bytes start .. end - 1 of the source's text. */
typedef struct {
    uint32_t start, end;
} LlvmSpan;

/* ---- Types. Equal types have one id; every spelling of a pointer is `ptr addrspace(N)`. */

typedef uint32_t LlvmTypeId;

typedef enum {
    LLVM_TYPE_VOID,
    LLVM_TYPE_INTEGER,
    LLVM_TYPE_HALF,
    LLVM_TYPE_BFLOAT,
    LLVM_TYPE_FLOAT,
    LLVM_TYPE_DOUBLE,
    LLVM_TYPE_X86_FP80,
    LLVM_TYPE_FP128,
    LLVM_TYPE_PPC_FP128,
    LLVM_TYPE_POINTER,
    LLVM_TYPE_VECTOR,
    LLVM_TYPE_ARRAY,
    LLVM_TYPE_STRUCT,
    LLVM_TYPE_FUNCTION,
    LLVM_TYPE_LABEL,
    LLVM_TYPE_METADATA,
    LLVM_TYPE_OTHER, /* token, x86_mmx, target("x") and what irlens does not know; see name */
} LlvmTypeKind;

static inline bool llvm_is_float_kind(LlvmTypeKind kind) {
    return kind >= LLVM_TYPE_HALF && kind <= LLVM_TYPE_PPC_FP128;
}

/* A float of more than 64 bits. */
static inline bool llvm_is_wide_float_kind(LlvmTypeKind kind) {
    return kind >= LLVM_TYPE_X86_FP80 && kind <= LLVM_TYPE_PPC_FP128;
}

/* The same ids in every module. */
enum { LLVM_VOID, LLVM_I1, LLVM_I8, LLVM_I32, LLVM_I64, LLVM_PTR };

typedef struct {
    LlvmTypeKind kind;
    uint32_t bits; /* of an integer, a float or a pointer */
    uint32_t address_space;
    LlvmTypeId element;        /* of an array or vector; a function's result */
    uint64_t count;            /* elements, members or parameters */
    const LlvmTypeId *members; /* of a struct (NULL if it is opaque); a function's parameters */
    const uint64_t *offsets;   /* of a struct's members */
    bool packed, variadic, scalable;
    bool sized;          /* if not, the figures below are 0 */
    uint64_t size;       /* with padding: an array's stride. Below 2^48. */
    uint64_t store_size; /* the bytes that a store writes */
    uint32_t alignment;
    Text name; /* of a named struct, raw; or the spelling of LLVM_TYPE_OTHER */
} LlvmType;

/* Whether irlens does not know what the type holds. */
static inline bool llvm_is_opaque_type(const LlvmType *type) {
    return type->kind == LLVM_TYPE_OTHER || (type->kind == LLVM_TYPE_STRUCT && !type->members);
}

/* The type of a struct's member, or of any element of an array or vector. */
static inline LlvmTypeId llvm_member_type(const LlvmType *aggregate, uint64_t index) {
    return aggregate->kind == LLVM_TYPE_STRUCT ? aggregate->members[index] : aggregate->element;
}

/* ---- Values. A kind in the top two bits, and an index below. */

typedef uint32_t LlvmValue;

typedef enum {
    LLVM_RESULT,   /* the index is the StatementId that defines it */
    LLVM_ARGUMENT, /* into the function's parameters */
    LLVM_CONSTANT, /* into the module's constants; globals and functions are constants too */
    LLVM_BLOCK,    /* a BlockId, in a phi */
} LlvmValueKind;

static inline LlvmValueKind llvm_value_kind(LlvmValue value) {
    return (LlvmValueKind)(value >> 30);
}
static inline uint32_t llvm_value_index(LlvmValue value) { return value & 0x3fffffff; }
static inline LlvmValue llvm_value(LlvmValueKind kind, uint32_t index) {
    return (uint32_t)kind << 30 | index;
}

typedef enum {
    LLVM_CONSTANT_INTEGER, /* up to 64 bits in `bits`, zero-extended; wider ones also in `words` */
    LLVM_CONSTANT_FLOAT,   /* the bits of its own type (a float's 32), held like an integer's */
    LLVM_CONSTANT_ZERO,    /* null, none, and zeroinitializer of what is no integer or float */
    LLVM_CONSTANT_UNDEF,
    LLVM_CONSTANT_POISON,
    LLVM_CONSTANT_GLOBAL,     /* the address of globals[global] */
    LLVM_CONSTANT_BYTES,      /* c"...": `text`, unescaped */
    LLVM_CONSTANT_AGGREGATE,  /* an array, struct or vector of `elements` */
    LLVM_CONSTANT_SPLAT,      /* a vector whose lanes are all elements[0] */
    LLVM_CONSTANT_EXPRESSION, /* `opcode` on `elements`, laid out like an instruction's operands */
    LLVM_CONSTANT_BLOCK_ADDRESS, /* block `bits` of the function globals[global] */
    LLVM_CONSTANT_ASSEMBLY,      /* inline assembly; `text` is its constraints, unescaped */
    LLVM_CONSTANT_METADATA,      /* a metadata argument, as written in `text` */
    LLVM_CONSTANT_OPAQUE,        /* as written in `text` */
} LlvmConstantKind;

typedef struct {
    uint8_t kind;      /* LlvmConstantKind */
    uint8_t opcode;    /* LlvmOpcode of an expression */
    uint8_t predicate; /* LlvmPredicate of an expression */
    LlvmTypeId type;
    LlvmTypeId source_type; /* what a getelementptr expression indexes */
    uint32_t flags;         /* of an expression: one bit per LlvmFlag */
    uint32_t global;
    uint32_t element_count;
    const uint32_t *elements; /* indices into the module's constants, each below this one's */
    uint64_t bits;
    LlvmSpan span;         /* of inline assembly: all of it */
    const uint64_t *words; /* least significant first; NULL up to 64 bits */
    Text text;
} LlvmConstant;

static inline bool llvm_is_number(const LlvmConstant *constant) {
    return constant->kind == LLVM_CONSTANT_INTEGER || constant->kind == LLVM_CONSTANT_FLOAT;
}

static inline bool llvm_is_undefined(const LlvmConstant *constant) {
    return constant->kind == LLVM_CONSTANT_UNDEF || constant->kind == LLVM_CONSTANT_POISON;
}

/* ---- Functions */

typedef struct {
    LlvmValue value;
    LlvmTypeId type;
    LlvmSpan span;             /* the value alone */
    uint32_t type_start;       /* where its type starts; span.start if none is written before it */
    uint32_t attributes_start; /* a call's argument has attributes from here to span.start */
} LlvmOperand;

/* A label that a terminator names. */
typedef struct {
    BlockId block;
    LlvmSpan span; /* "%name", without the word "label" */
} LlvmTarget;

typedef struct {
    uint8_t opcode;    /* LlvmOpcode */
    uint8_t predicate; /* LlvmPredicate of a comparison */
    uint32_t flags;    /* one bit per LlvmFlag */
    LlvmTypeId type;   /* of its result, or LLVM_VOID */
    /* What alloca allocates or getelementptr indexes; for a call, its function type. */
    LlvmTypeId source_type;
    uint32_t first_operand, operand_count; /* into the function's operands */
    uint32_t argument_count;               /* of a call: operands 1 .. argument_count */
    uint32_t alignment;                    /* 0 if none is written */
    BlockId block;
    uint32_t location;          /* the number of its !dbg node, or LLVM_NONE */
    uint32_t line;              /* in the file */
    LlvmSpan span;              /* all of it: result, operation and attachments */
    uint32_t operation_start;   /* after "%name = " */
    uint32_t attachments_start; /* at ", !name !N"; span.end if it has none */
    /* A call's result attributes and convention, and its function attributes; for atomicrmw,
     * `leading` is the operation, such as "umax". */
    LlvmSpan leading, trailing;
    Text name; /* of its result: raw, or its number in decimal. Empty for void. */
    bool numbered;
} LlvmInstruction;

typedef struct {
    Text name; /* raw, or its number in decimal */
    bool numbered;
    LlvmSpan label; /* "name:"; empty and at its first instruction if the file leaves it out */
    StatementId first_statement;
    uint32_t statement_count; /* at least one; the last is the terminator */
    uint32_t phi_count;
    uint32_t first_edge, edge_count; /* into the function's successors and targets */
} LlvmBlock;

typedef struct {
    LlvmTypeId type;
    Text name; /* raw, or its number in decimal */
    bool numbered;
    LlvmSpan span; /* type, attributes and name */
    LlvmSpan attributes;
    LlvmSpan name_span; /* empty if the file leaves it out */
} LlvmParameter;

/* A type as it is written in a function's header, an instruction or a global. */
typedef struct {
    LlvmSpan span;
    LlvmTypeId type;
    LlvmTypeId pointee; /* of a typed pointer; else LLVM_NONE */
} LlvmTypeUse;

/* A debug call or record. It is no statement and no use, but a rewrite must know where it is. */
typedef struct {
    LlvmSpan span;
    StatementId before; /* the statement that follows it */
} LlvmDebugRecord;

typedef struct {
    uint32_t global;
    const LlvmParameter *parameters;
    const LlvmBlock *blocks; /* none in a declaration */
    const LlvmInstruction *instructions;
    const LlvmOperand *operands;
    const BlockId *successors; /* in LLVM's order; duplicates stay */
    const LlvmTarget *targets; /* parallel to successors */
    const LlvmDebugRecord *debug_records;
    uint32_t parameter_count, block_count, instruction_count, edge_count, debug_record_count;
    LlvmSpan leading;  /* between "define" and the result type: linkage, convention, attributes */
    LlvmSpan trailing; /* between ")" and "{": attributes, personality, attachments */
    LlvmSpan body;     /* from "{" to "}", both included */
    uint32_t personality; /* a constant, or LLVM_NONE */
    uint32_t subprogram;  /* the number of its !dbg node, or LLVM_NONE */
    Text annotations;     /* what !nvvm.annotations says of it: !"maxntidx", i32 256 */
    bool kernel;          /* by its calling convention or its annotations */
} LlvmFunction;

/* ---- Globals */

typedef enum {
    LLVM_GLOBAL_VARIABLE,
    LLVM_GLOBAL_FUNCTION,
    LLVM_GLOBAL_ALIAS,
    LLVM_GLOBAL_IFUNC,
} LlvmGlobalKind;

typedef enum {
    LLVM_LINKAGE_EXTERNAL,
    LLVM_LINKAGE_PRIVATE,
    LLVM_LINKAGE_INTERNAL,
    LLVM_LINKAGE_AVAILABLE_EXTERNALLY,
    LLVM_LINKAGE_LINKONCE,
    LLVM_LINKAGE_LINKONCE_ODR,
    LLVM_LINKAGE_WEAK,
    LLVM_LINKAGE_WEAK_ODR,
    LLVM_LINKAGE_COMMON,
    LLVM_LINKAGE_APPENDING,
    LLVM_LINKAGE_EXTERN_WEAK,
} LlvmLinkage;

typedef struct {
    LlvmGlobalKind kind;
    LlvmLinkage linkage;
    Text name; /* raw, or its number in decimal */
    bool numbered;
    bool defined; /* it has a body, an initializer or a target */
    bool constant, thread_local, externally_initialized;
    bool address_taken; /* it is named other than as the callee of a call */
    uint16_t intrinsic; /* LlvmIntrinsicId, by its name alone */
    LlvmTypeId type;    /* of its value; for a function, the function type */
    uint32_t address_space;
    uint32_t alignment;   /* 0 if none is written */
    uint32_t initializer; /* a constant, or an alias's target; LLVM_NONE if there is none */
    uint32_t function;    /* into the module's functions, or LLVM_NONE */
    Text section;
    LlvmSpan span, name_span, initializer_span;
    uint32_t line;
    /* Into the module's type_uses: those of its whole span, outside constants, in order. */
    uint32_t first_type_use, type_use_count;
} LlvmGlobal;

typedef struct {
    Source source;
    Text triple, data_layout, source_filename;
    bool big_endian;
    bool typed_pointers; /* the file spells pointers as i8*, so text added to it must too */
    const LlvmType *types;
    const LlvmConstant *constants; /* equal ones need not share an index */
    const LlvmGlobal *globals;     /* in order of first mention */
    const LlvmFunction *functions; /* definitions and declarations, in the file's order */
    const LlvmTypeUse *type_uses;
    uint32_t type_count, constant_count, global_count, function_count;
    Interner global_names;    /* numbers them as `globals` does */
    HandleVector metadata;    /* by a node's number, the offset of its text; or 0 */
    HandleMap far_metadata;   /* the same for numbers far beyond the rest */
    HandleMap attribute_sets; /* from the number of a #N to the offset after its "{" */
    Interner named_metadata;  /* "llvm.ident" */
    const uint32_t *named_metadata_offsets;
    Interner comdats;         /* those whose kind is not `any` */
    TextVector comdat_kinds;  /* by their number there */
    const LlvmSpan *assembly; /* each `module asm "..."`, and each unknown line at the top level */
    uint32_t assembly_count;
    uint32_t opaque_count, first_opaque_line;
} LlvmModule;

/* On failure, fills error and returns NULL. */
const LlvmModule *llvm_parse(Arena *arena, const Source *source, Error *error);
/* From a file's bytes, which a zero must follow: text, gzipped text, or bitcode through an
 * installed llvm-dis. Borrows path and content. */
const LlvmModule *llvm_load(Arena *arena, const char *path, Text content, Error *error);
const LlvmModule *llvm_load_file(Arena *arena, const char *path, Error *error);

static inline Text llvm_text(const LlvmModule *module, LlvmSpan span) {
    return (Text){module->source.text.bytes + span.start, span.end - span.start};
}

static inline const LlvmOperand *llvm_operands(const LlvmFunction *function,
                                               const LlvmInstruction *instruction) {
    return function->operands + instruction->first_operand;
}

static inline BlockSpan llvm_successors(const LlvmFunction *function, BlockId block) {
    assert(block < function->block_count);
    const LlvmBlock *found = &function->blocks[block];
    return (BlockSpan){function->successors + found->first_edge, found->edge_count};
}

static inline bool llvm_has_flag(uint32_t flags, LlvmFlag flag) { return flags >> flag & 1; }

static inline bool llvm_is_local(const LlvmGlobal *global) {
    return global->linkage == LLVM_LINKAGE_PRIVATE || global->linkage == LLVM_LINKAGE_INTERNAL;
}

/* The callee's row of intrinsics.h. Never NULL: the class is LLVM_CLASS_NONE if callee is NULL or
 * is not in the table. */
static inline const LlvmIntrinsic *llvm_intrinsic(const LlvmGlobal *callee) {
    return &llvm_intrinsics[callee ? callee->intrinsic : LLVM_NO_INTRINSIC];
}

/* The constant that value is, or NULL. */
static inline const LlvmConstant *llvm_constant(const LlvmModule *module, LlvmValue value) {
    if (llvm_value_kind(value) != LLVM_CONSTANT)
        return NULL;
    assert(llvm_value_index(value) < module->constant_count);
    return &module->constants[llvm_value_index(value)];
}

/* The instruction whose result value is, or NULL. */
static inline const LlvmInstruction *llvm_definition(const LlvmFunction *function,
                                                     LlvmValue value) {
    if (llvm_value_kind(value) != LLVM_RESULT)
        return NULL;
    assert(llvm_value_index(value) < function->instruction_count);
    return &function->instructions[llvm_value_index(value)];
}

/* By raw name; NULL if there is none. */
const LlvmGlobal *llvm_find_global(const LlvmModule *module, Text name);
/* The global that a constant is the address of, through casts and all-zero indices; or NULL. */
const LlvmGlobal *llvm_constant_global(const LlvmModule *module, uint32_t constant);
/* The end of a chain of aliases, which is global itself if that is no alias; or NULL. */
const LlvmGlobal *llvm_resolve_alias(const LlvmModule *module, const LlvmGlobal *global);
/* What a call, invoke or callbr calls directly, through casts; else NULL. */
const LlvmGlobal *llvm_callee(const LlvmModule *module, const LlvmFunction *function,
                              const LlvmInstruction *instruction);

/* Looks among the attributes in span, and in each #N there, for a word ("nonnull", "byval") or a
 * quoted key ("target-cpu", given without quotes). *value, if asked for, is what stands in its
 * parentheses, after "align", or in the quotes after "=". */
bool llvm_find_attribute(const LlvmModule *module, LlvmSpan span, const char *name, Text *value);

/* Where the attributes of "#12" start, given "12"; LLVM_NONE if the file has no such set. */
uint32_t llvm_attribute_set_offset(const LlvmModule *module, Text digits);

static inline LlvmSpan llvm_argument_attributes(const LlvmOperand *operand) {
    return (LlvmSpan){operand->attributes_start, operand->span.start};
}

/* The type in byval(T), sret(T) or the like among those attributes of function. Before LLVM 12
 * the attribute has none, and this is what the pointer before it points to. Else LLVM_NONE. */
LlvmTypeId llvm_attribute_type(const LlvmModule *module, const LlvmFunction *function,
                               LlvmSpan span, const char *name);

/* As the current LLVM spells them. */
void llvm_spell_type(const LlvmModule *module, LlvmTypeId id, Buffer *out);
void llvm_spell_name(char sigil, Text name, bool numbered, Buffer *out); /* sigil 0 for none */
void llvm_spell_string(Text bytes, Buffer *out);                         /* in quotes */
