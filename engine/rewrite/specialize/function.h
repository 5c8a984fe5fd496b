/* function.h: a function in a form that can be changed. An instruction keeps its original, whose
 * text is copied when it is written, so only the few that are made here need a syntax. Both the
 * function under evaluation and its residual are routines. A failed allocation marks the arena;
 * every step then returns false or stops early. */
#pragma once

#include "engine/llvm/module.h"
#include "engine/ssa/flow/graph.h"

typedef uint32_t NodeId;
#define NO_NODE UINT32_MAX

typedef enum {
    /* These stand in no block. */
    NODE_ARGUMENT, /* `bits` is its position */
    NODE_CONSTANT, /* `bits` is one of the module's */
    NODE_GLOBAL,   /* the address of global `bits` */
    NODE_INTEGER,
    NODE_ZERO,
    /* These do. */
    NODE_PHI,
    NODE_COPY, /* its original instruction, on other operands */
    NODE_HINT,
    NODE_OFFSET,     /* its operand plus `bits` bytes */
    NODE_TO_INTEGER, /* ptrtoint */
    NODE_NONZERO,
    NODE_JUMP,
    NODE_BRANCH,
    NODE_UNREACHABLE,
} NodeKind;

typedef struct {
    NodeKind kind;
    LlvmTypeId type;
    BlockId block;
    uint32_t frame;
    const LlvmInstruction *origin; /* in its frame's function; or NULL */
    HandleVector operands;
    HandleVector incoming; /* of a phi: a block for each operand, and so for each edge */
    uint64_t bits;
    Text text;          /* of a constant, as the file spells it; may be empty */
    NodeId replacement; /* or NO_NODE; routine_tidy applies it */
    bool pinned;
    NodeId pinned_by; /* the hint, or NO_NODE for a phi that splitting made */
} Node;

typedef struct {
    HandleVector phis, body; /* the body ends with the terminator */
    HandleVector successors;
    uint32_t frame;
    BlockId origin;
    uint32_t state; /* in a residual, the state that it was made for */
} Block;

/* The function itself is frame 0, and each inlined call is another. */
typedef struct {
    const LlvmFunction *function;
    uint32_t parent;
    const LlvmInstruction *call;
} InlinedCall;

typedef VECTOR(InlinedCall) FrameVector;

typedef struct {
    Arena *arena;
    const LlvmModule *module;
    VECTOR(Node) nodes; /* the arguments come first */
    VECTOR(Block) blocks;
    FrameVector frames;
    Graph graph; /* as of the last routine_tidy */
} MutableFunction;

static inline Node *routine_node(const MutableFunction *routine, NodeId id) {
    return &routine->nodes.items[id];
}
static inline Block *routine_block(const MutableFunction *routine, BlockId id) {
    return &routine->blocks.items[id];
}
static inline bool node_is(const Node *node, LlvmOpcode opcode) {
    return node->kind == NODE_COPY && node->origin->opcode == opcode;
}
static inline const LlvmFunction *node_function(const MutableFunction *routine, const Node *node) {
    return routine->frames.items[node->frame].function;
}
/* The reachable blocks, each after its dominators. */
static inline BlockId routine_ordered(const MutableFunction *routine, uint32_t position) {
    return routine->graph.postorder[routine->graph.reached_count - 1 - position];
}

/* routine.c. Where memory runs out, the first four give 0, which is valid once there is a node. */
NodeId routine_add(MutableFunction *routine, Node node);
/* Also puts it among the block's phis or at the end of its body. operand may be NO_NODE. */
NodeId routine_append(MutableFunction *routine, BlockId block, Node node, NodeId operand);
BlockId routine_add_block(MutableFunction *routine, uint32_t frame, BlockId origin);
void routine_push(MutableFunction *routine, HandleVector *vector, uint32_t handle);
void routine_add_incoming(MutableFunction *routine, NodeId phi, BlockId from, NodeId value);
void routine_jump(MutableFunction *routine, BlockId from, BlockId to);
NodeId routine_resolve(const MutableFunction *routine, NodeId id); /* follows replacements */
/* What a call calls directly, or NULL. */
const LlvmGlobal *routine_callee(const MutableFunction *routine, const Node *call);

/* build.c: `inlined` says, by function of the module, whose calls to inline. */
bool routine_build(MutableFunction *routine, const LlvmFunction *function, const bool *inlined,
                   Error *error);
bool function_can_be_inlined(const LlvmModule *module, const LlvmGlobal *callee);

/* tidy.c: drops unreachable blocks, phis with one input and what nothing uses. */
bool routine_tidy(MutableFunction *routine);
/* Joins chains of blocks and bypasses empty ones, then tidies. */
bool routine_straighten(MutableFunction *routine);

/* promote.c: turns local memory whose offsets are all constant into values. Needs, and leaves,
 * a tidy routine. */
bool routine_promote(MutableFunction *routine);

/* describe.c: "pc", or "%7" where debug info has no name for it. */
void describe_name(const MutableFunction *routine, NodeId id, Buffer *out);
void describe_place(const MutableFunction *routine, NodeId id, Buffer *out); /* "toy.c:23" */
void describe_operation(const MutableFunction *routine, NodeId id, Buffer *out);

/* typed_pointers.c, for a module that spells pointers as i8*. The first gives, by node, the type of
 * each value that may hold a pointer, or else an empty text; it is NULL if memory runs out. */
const Text *typed_values(const MutableFunction *routine);
Text typed_operand(const MutableFunction *routine, const LlvmFunction *function,
                   const LlvmInstruction *instruction, uint32_t operand);

/* write.c: the module, with the routine as the body of its function. */
bool routine_write(const MutableFunction *routine, Buffer *out);
