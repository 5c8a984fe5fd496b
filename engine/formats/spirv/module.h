/* module.h: one file of SPIR-V assembly, read. It lives in the unit's arena. */
#pragma once

#include "engine/base/table.h"
#include "engine/formats/analyses.h"
#include "engine/formats/common/homonyms.h"
#include "engine/formats/common/lexeme.h"

#define SPIRV_NONE UINT32_MAX

/* An operand that is an id has ROLE_VALUE, and the id's number as its referent. */
typedef struct {
    Text opcode;
    const Lexeme *operands; /* a result's type is the first */
    uint32_t count;
    uint32_t result; /* or SPIRV_NONE */
    uint32_t raw_line;
    bool debug; /* it only serves a debugger, and is no statement */
} SpirvInstruction;

typedef enum {
    ID_UNDEFINED,
    ID_LOCAL,      /* a value or label of a function */
    ID_STRUCTURAL, /* a type, a constant or an instruction set: it is what its definition says */
    ID_VARIABLE,
    ID_FUNCTION,
} SpirvIdKind;

typedef struct {
    SpirvIdKind kind;
    uint32_t definition;      /* its instruction */
    Text given_name;          /* by OpName */
    HandleVector decorations; /* with a function's entry points and execution modes */
    uint64_t hash;            /* of its definition and decorations */
    CleanName name;           /* the text is without "%" */
    uint32_t end;             /* after a function's last instruction */
    uint32_t item;            /* of a function with a body, or a variable; else SPIRV_NONE */
    uint32_t block;           /* of a label */
    uint32_t function;        /* that a local id is in, or that last used any other */
    bool kernel, exported;
} SpirvId;

typedef struct {
    VECTOR(SpirvInstruction) instructions;
    Interner spellings; /* of the ids, with "%" */
    VECTOR(SpirvId) ids;
    HandleVector items;    /* the id of each of the unit's; SPIRV_NONE for the module's own */
    HandleVector preamble; /* capabilities, the memory model and what else concerns no id */
    HandleVector built_in_constants; /* such as the workgroup's size, which no code need name */
} SpirvModule;

/* The id that an operand names, or SPIRV_NONE. */
static inline uint32_t spirv_operand_id(const SpirvInstruction *instruction, uint32_t index) {
    const bool is_id =
        index < instruction->count && instruction->operands[index].role == ROLE_VALUE;
    return is_id ? instruction->operands[index].referent : SPIRV_NONE;
}

static inline Text spirv_operand_text(const SpirvInstruction *instruction, uint32_t index) {
    return index < instruction->count ? instruction->operands[index].text : TEXT("");
}

/* The instruction that defines an id; one without opcode or operands if there is none. */
const SpirvInstruction *spirv_definition(const SpirvModule *module, uint32_t id);
/* What follows the decoration's name, if the id has it; else bytes is NULL. */
Text spirv_decoration(const SpirvModule *module, uint32_t id, const char *name);
/* The block of the label that an operand names in that function, or NO_BLOCK. */
BlockId spirv_operand_block(const SpirvModule *module, uint32_t function,
                            const SpirvInstruction *instruction, uint32_t index);
/* Whether an instruction between OpFunction and OpFunctionEnd is one of its listing's statements.
 */
bool spirv_is_statement(const SpirvInstruction *instruction);

/* Gives the ids outside functions their hashes and names, and the unit its items. */
bool spirv_name_ids(Arena *arena, SpirvModule *module, Unit *unit, Error *error);
/* metrics may be NULL. */
bool spirv_list_id(Arena *arena, const SpirvModule *module, uint32_t id, Listing *listing,
                   Metrics *metrics, Error *error);
extern const FormatAnalyses spirv_analyses;
