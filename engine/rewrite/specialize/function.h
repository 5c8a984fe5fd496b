/* function.h: a function in a form that can be changed, all in one arena. Both the function under
 * evaluation and its residual have this form. A *node* is a value or an instruction. Most nodes
 * point to their original instruction, whose text is copied when they are written, so only the
 * few kinds that are made here need a syntax. Adding a node or block moves all the others. */
#pragma once

#include <assert.h>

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
    NodeId replacement; /* or NO_NODE; function_tidy applies it */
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
    Graph graph; /* as of the last function_tidy */
} MutableFunction;

static inline Node *node_at(const MutableFunction *code, NodeId id) {
    assert(id < code->nodes.count);
    return &code->nodes.items[id];
}
static inline Block *block_at(const MutableFunction *code, BlockId id) {
    assert(id < code->blocks.count);
    return &code->blocks.items[id];
}
static inline bool node_is(const Node *node, LlvmOpcode opcode) {
    return node->kind == NODE_COPY && node->origin->opcode == opcode;
}
static inline bool node_is_call(const Node *node) {
    return node_is(node, LLVM_CALL) || node_is(node, LLVM_INVOKE);
}
static inline bool node_stands_in_block(const Node *node) { return node->kind >= NODE_PHI; }
static inline bool node_is_literal(const Node *node) {
    return node->kind != NODE_ARGUMENT && !node_stands_in_block(node);
}
/* A terminator that was made here, and is no copy of an instruction. */
static inline bool node_is_new_terminator(const Node *node) { return node->kind >= NODE_JUMP; }
static inline const LlvmFunction *node_function(const MutableFunction *code, const Node *node) {
    return code->frames.items[node->frame].function;
}

/* A block's nodes by position: its phis, then its body. */
static inline uint32_t block_node_count(const Block *block) {
    return block->phis.count + block->body.count;
}
static inline NodeId block_node(const Block *block, uint32_t position) {
    if (position < block->phis.count)
        return block->phis.items[position];
    return block->body.items[position - block->phis.count];
}
/* The reachable blocks, each after its dominators. */
static inline BlockId block_in_order(const MutableFunction *code, uint32_t position) {
    return code->graph.postorder[code->graph.reached_count - 1 - position];
}

/* Whether the module defines the global, and the linker cannot put another in its place. */
static inline bool definition_is_final(const LlvmGlobal *global) {
    return global->defined && global->linkage != LLVM_LINKAGE_WEAK &&
           global->linkage != LLVM_LINKAGE_LINKONCE;
}

/* function.c */
NodeId function_add_node(MutableFunction *code, Node node);
/* Also puts it among the block's phis or at the end of its body. operand may be NO_NODE. */
NodeId function_append(MutableFunction *code, BlockId block, Node node, NodeId operand);
/* Puts a node that exists at the end of a block's body. */
void function_place(MutableFunction *code, BlockId block, NodeId id);
BlockId function_add_block(MutableFunction *code, uint32_t frame, BlockId origin);
void function_add_edge(MutableFunction *code, BlockId from, BlockId to);
void function_add_incoming(MutableFunction *code, NodeId phi, BlockId from, NodeId value);
void function_jump(MutableFunction *code, BlockId from, BlockId to);
NodeId node_resolve(const MutableFunction *code, NodeId id); /* follows replacements */
/* What a call calls directly, or NULL. */
const LlvmGlobal *node_callee(const MutableFunction *code, const Node *call);
NodeId phi_input(const Node *phi, BlockId from); /* or NO_NODE */
void replace_handles(const HandleVector *handles, uint32_t old, uint32_t replacement);

/* build.c: `inlined` says, by function of the module, whose calls to inline. */
bool function_build(MutableFunction *code, const LlvmFunction *function, const bool *inlined,
                    Error *error);
bool function_can_be_inlined(const LlvmModule *module, const LlvmGlobal *callee);

/* tidy.c: drops unreachable blocks, phis with one input and what nothing uses. */
void function_tidy(MutableFunction *code);
/* Joins chains of blocks and bypasses empty ones, then tidies. */
void function_straighten(MutableFunction *code);

/* promote.c: turns local memory whose offsets are all constant into values. Needs, and leaves,
 * a tidy function. */
void function_promote(MutableFunction *code);

/* describe.c: "pc", or "%7" where debug info has no name for it. */
void describe_name(const MutableFunction *code, NodeId id, Buffer *out);
void describe_place(const MutableFunction *code, NodeId id, Buffer *out); /* "toy.c:23" */
void describe_operation(const MutableFunction *code, NodeId id, Buffer *out);

/* typed_pointers.c, for a module that spells pointers as i8*. The first gives, by node, the type of
 * each value that may hold a pointer, or else an empty text. */
const Text *typed_values(const MutableFunction *code);
Text typed_operand(const MutableFunction *code, const LlvmFunction *function,
                   const LlvmInstruction *instruction, uint32_t operand);

/* write.c: the module, with the function as the body of its function. */
void function_write(const MutableFunction *code, Buffer *out);
