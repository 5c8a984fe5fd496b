/* translator.h: a PTX function on its way to an Ssa.
 *
 * Each instruction becomes one or more *steps*, which are the Ssa's statements. `mad` is a
 * multiplication and an addition, and a guarded instruction ends in a selection. A step reads and
 * assigns *variables*: the function's registers, and new ones for what passes between steps.
 * instructions.c makes the steps, and ssa.c has engine/ssa put them into SSA form. */
#pragma once

#include "engine/formats/assembly/body.h"
#include "engine/formats/common/flat_ssa.h"

/* A variable, or a constant that is a value already. */
typedef struct {
    uint32_t index;
    bool is_constant;
} PtxOperand;

typedef VECTOR(PtxOperand) PtxOperands;

typedef struct {
    FlatStatement flat; /* without its values */
    BlockId block;
    PtxOperands reads, assigns;
} PtxStep;

typedef struct {
    Text name, type;
    Fact fact;
} PtxVariable;

typedef struct {
    Arena *arena;
    const Body *body;
    FlatFunction *function;
    bool is_kernel;
    Interner declared; /* the names of registers and of their families */
    TextVector declared_types;
    Interner registers;
    HandleVector register_variables; /* by that number */
    Interner symbols;
    VECTOR(PtxVariable) variables;
    VECTOR(PtxStep) steps;
    HandleMap constants; /* from a hash to a value */
    HandleMap items;     /* from the id of a function's definition to its item */
    /* Of the instruction at hand. */
    const BodyLine *line;
    StatementId listed;
} PtxTranslator;

/* ---- ssa.c */
extern const FormatAnalyses ptx_analyses;

/* ---- operands.c */
void ptx_read_declarations(PtxTranslator *translator);
/* Whether it is one that the function declares. */
bool ptx_is_register(const PtxTranslator *translator, Text name);
PtxOperand ptx_register(PtxTranslator *translator, Text name);
PtxOperand ptx_temporary(PtxTranslator *translator, unsigned width);
PtxOperand ptx_integer(PtxTranslator *translator, unsigned width, uint64_t bits);
/* What a register, a number, a symbol or an address in brackets stands for; perhaps after steps. */
PtxOperand ptx_operand(PtxTranslator *translator, const Lexeme *first, const Lexeme *end,
                       unsigned width);
unsigned ptx_operand_width(const PtxTranslator *translator, PtxOperand operand);
/* The result lasts until the next step is added. */
PtxStep *ptx_add_step(PtxTranslator *translator, Operation operation);
/* Adds a step with a new result of that width, and gives that. */
PtxOperand ptx_compute(PtxTranslator *translator, Operation operation, unsigned width,
                       const PtxOperand *operands, uint32_t count);
#define PTX_COMPUTE(translator, operation, width, ...)                                             \
    ptx_compute(translator, operation, width, (PtxOperand[]){__VA_ARGS__},                         \
                COUNT_OF(((PtxOperand[]){__VA_ARGS__})))
#define INTEGER_OPERATION(which) ((Operation){.kind = OPERATION_INTEGER, .integer = (which)})
#define PLAIN_OPERATION(which) ((Operation){.kind = (which)})

/* ---- instructions.c */
/* Adds the steps of translator->line. */
void ptx_translate(PtxTranslator *translator);

/* ---- effects.c: what the instruction at hand is to the analyses of threads. */
Uniformity ptx_uniformity(const PtxTranslator *translator);
GpuFacts ptx_gpu_facts(const PtxTranslator *translator);
