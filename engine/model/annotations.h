/* annotations.h: what the analyses found in one function, in terms that know no format. */
#pragma once

#include "engine/base/error.h"
#include "engine/model/gpu_facts.h"
#include "engine/model/handles.h"

/* Stored blobs hold these numbers, so new rows go at the end. */
#define LATTICE_KINDS(X)                                                                           \
    X(LATTICE_NONE, "none") /* the statement has no value, or nothing was inferred */              \
    X(LATTICE_UNREACHABLE, "unreachable")                                                          \
    X(LATTICE_CONSTANT, "constant")                                                                \
    X(LATTICE_RANGE, "range")                                                                      \
    X(LATTICE_TYPE, "type")                                                                        \
    /* The classes of a dynamic language's inference, from narrow to wide. */                      \
    X(LATTICE_BOTTOM, "bottom")                                                                    \
    X(LATTICE_CONST, "const")                                                                      \
    X(LATTICE_PARTIAL, "partial")                                                                  \
    X(LATTICE_CONCRETE, "concrete")                                                                \
    X(LATTICE_SMALL_UNION, "small_union")                                                          \
    X(LATTICE_ABSTRACT, "abstract")                                                                \
    X(LATTICE_BOX, "box")                                                                          \
    X(LATTICE_UNKNOWN, "unknown")

#define LATTICE_AS_CONSTANT(constant, name) constant,
typedef enum { LATTICE_KINDS(LATTICE_AS_CONSTANT) LATTICE_KIND_COUNT } LatticeKind;

extern const char *const lattice_kind_names[LATTICE_KIND_COUNT];

/* Whether it is a class of a dynamic language's inference. */
static inline bool lattice_kind_is_dynamic(uint8_t kind) { return kind >= LATTICE_BOTTOM; }

/* Whether values of that class need a check of their type at run time. */
static inline bool lattice_kind_is_unstable(uint8_t kind) {
    return kind == LATTICE_SMALL_UNION || kind == LATTICE_ABSTRACT || kind == LATTICE_BOX;
}

typedef enum {
    DIVERGENCE_NONE,        /* uniform */
    DIVERGENCE_SOURCE,      /* a thread id, a private load, an atomic */
    DIVERGENCE_OPERAND,     /* it uses the divergent value of `divergence_cause` */
    DIVERGENCE_JOIN,        /* paths from that divergent branch meet here */
    DIVERGENCE_TEMPORAL,    /* threads leave a cycle at different iterations, by that branch */
    DIVERGENCE_IRREDUCIBLE, /* that branch enters an irreducible cycle in several places */
} DivergenceReason;

/* What in the source leaves a statement's type open. */
typedef struct {
    Text text; /* "the field `weight::Real` of `Gain`" */
    Text file;
    uint32_t line;
} Declaration;

typedef struct {
    Text text;           /* the fact: "7", "0..49", "non-null", "Float64"; empty for a bare type */
    StatementId lost_at; /* where precision was lost, perhaps here; or NO_STATEMENT */
    StatementId divergence_cause; /* NO_STATEMENT for a source or a divergent argument */
    uint8_t kind;                 /* LatticeKind */
    uint8_t divergence;           /* DivergenceReason */
    const GpuFacts *gpu;          /* or NULL */
    const Declaration *declared;  /* or NULL */
} StatementFacts;

typedef struct {
    BlockId idom, ipdom; /* or NO_BLOCK */
    CycleId cycle;       /* the innermost one, or NO_CYCLE */
    bool dead;           /* no run can reach it */
    bool divergent_branch;
    BlockId divergent_control; /* a block whose divergent branch decides if this one runs */
} BlockFacts;

typedef struct {
    BlockId header;
    CycleId parent;
    uint32_t depth; /* the outermost is 1 */
    bool irreducible;
} CycleFacts;

typedef struct {
    StatementFacts *statements;
    BlockFacts *blocks;
    CycleFacts *cycles;
    uint32_t statement_count, block_count, cycle_count;
    bool has_divergence;     /* the target has threads, so "uniform" means something */
    StatementFacts returned; /* the fact about the function's result */
} Annotations;

void annotations_pack(const Annotations *annotations, Buffer *out);
/* Borrows from blob. Every handle in the result is within the result's own counts. */
bool annotations_unpack(Arena *arena, Text blob, Annotations *annotations, Error *error);
