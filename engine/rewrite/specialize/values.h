/* values.h: what the evaluator knows of a value, and the folding of operations on such values. */
#pragma once

#include "engine/rewrite/specialize/function.h"

typedef enum {
    KNOWN_NOTHING, /* a variable */
    KNOWN_INTEGER,
    KNOWN_GLOBAL, /* `bits` bytes into global `base`; as a pointer or as an integer */
    KNOWN_BUFFER, /* the same for the known buffer of argument `base` */
    KNOWN_NULL,
    KNOWN_CONSTANT,  /* the module's constant `bits`, spelt by node `base` unless that is NO_NODE */
    KNOWN_UNDEFINED, /* computing it is undefined behaviour, so no correct run gets here */
} KnownKind;

typedef struct {
    KnownKind kind;
    bool concrete; /* else a little constant, or a variable */
    uint32_t base; /* of a variable: its node in the residual */
    uint64_t bits;
} Known;

typedef struct {
    Known value;
    Text bytes; /* of its buffer; NULL unless nothing writes to that */
} KnownArgument;

static inline Known known_nothing(void) { return (Known){.kind = KNOWN_NOTHING}; }
static inline Known known_variable(NodeId id) { return (Known){.kind = KNOWN_NOTHING, .base = id}; }
static inline Known known_integer(uint64_t bits) {
    return (Known){.kind = KNOWN_INTEGER, .bits = bits};
}
static inline bool is_known(Known value) { return value.kind != KNOWN_NOTHING; }
static inline bool known_is_address(Known value) {
    return value.kind == KNOWN_GLOBAL || value.kind == KNOWN_BUFFER;
}
/* Whether KNOWN_INTEGER can hold every value of the type. */
static inline bool is_small_integer(const LlvmType *type) {
    return type->kind == LLVM_TYPE_INTEGER && type->bits <= 64;
}

/* Of a node that stands in no block, other than an argument. */
Known known_literal(const MutableFunction *code, NodeId id);
/* What a load of that type gives. arguments may be NULL. */
Known known_load(const LlvmModule *module, const KnownArgument *arguments, Known address,
                 LlvmTypeId type);
/* Whether known_fold can ever give a constant for the node. */
bool node_can_fold(const MutableFunction *code, const Node *node);
/* A variable if it does not fold. A select on a known condition gives its operand as it is. */
Known known_fold(const MutableFunction *code, const KnownArgument *arguments, const Node *node,
                 const Known *operands);
/* The node, made in `block` if need be, that has the constant as its value. */
NodeId known_place(MutableFunction *code, BlockId block, Known value, LlvmTypeId type);
/* The offset that a getelementptr adds, if its indices are all known. */
bool known_offset(const MutableFunction *code, const Node *node, const Known *operands,
                  uint64_t *offset);
