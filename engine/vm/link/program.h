/* program.h: the inside of a linked program: what each global of each unit stands for, and the
 * values of constants. All of it lives in the program's arena.
 *
 * A unit is one module given to vm_link. A symbol is one function or variable of the program: if
 * a.ll declares @f and b.ll defines it, both globals are bound to one VmSymbol with one address.
 * A callee is a symbol that is a function, with or without a body. */
#pragma once

#include "engine/cost/library.h"
#include "engine/cost/plan.h"
#include "engine/vm/link/address_layout.h"
#include "engine/vm/machine/host.h"
#include "engine/vm/machine/values.h"

#define CELL_ADDRESSES 0x400000000000 /* of locals that live in registers; never accessed */

typedef struct VmCode VmCode;
typedef struct RegisterMap RegisterMap;

static inline const LlvmType *function_type(const VmFunction *function) {
    const LlvmModule *module = function->module;
    return &module->types[module->globals[function->body->global].type];
}

typedef struct {
    VmFunction function;
    VmAddress address;                      /* of the definition that won, if this one is weak */
    const RegisterMap *registers;           /* NULL until it is first lowered */
    const CostPlan *cost_plan;              /* NULL until it is first lowered for a profile */
    const VmCode *codes[2][VM_WATCH_COUNT]; /* by whether it is profiled, and how it is watched */
} Function;

/* A function or a variable, however many modules name it. */
typedef struct {
    Text name;
    uint32_t unit;
    const LlvmGlobal *global; /* its definition, or else the first declaration */
    VmAddress address;
    Function *function;     /* if it has a body */
    const HostSymbol *host; /* see symbol_host */
    bool asked_library;     /* so `host` is known */
    bool asked_cost;
    const LibraryFunction *cost; /* its row of the cost model's table, once that has been asked */
    const char *problem;         /* why it cannot be used, such as an ambiguity; or NULL */
} VmSymbol;

typedef VECTOR(VmSymbol) SymbolVector;

typedef struct {
    VmUnit given;
    bool joined;
    struct Binding *bindings; /* by global */
} LinkedUnit;

struct VmProgram {
    Arena *arena;
    AddressLayout layout;
    LinkedUnit *units;
    uint32_t unit_count;
    Function *functions;
    uint32_t function_count;
    SymbolVector callees;       /* in order of address */
    SymbolVector variables;     /* in order of address */
    uint32_t slot_count;        /* of a machine's table of objects, up to the last variable's */
    Interner names;             /* of external symbols */
    struct External *externals; /* by name */
    uint32_t alias_depth;       /* of the aliases that are being resolved, one within another */
    /* A relative table holds 32-bit differences of addresses, and objects lie further apart than
     * that. So this maps the wrong address that an entry leads to, to the one that was meant. */
    HandleMap relative_numbers;
    VECTOR(VmAddress) relative_targets;
    bool aarch64;
    /* It may change the rounding mode or read the exceptions, so all that it does with floats goes
     * through operation_in_environment. */
    bool uses_float_environment;
};

/* 0 for an undefined weak symbol, and for an alias of nothing that has an address. */
VmAddress program_address(VmProgram *program, uint32_t unit, uint32_t global);
/* Of an external symbol that some module mentions; or 0. */
VmAddress program_address_by_name(VmProgram *program, Text name);

/* The function that starts at address, or NULL. */
VmSymbol *program_callee(const VmProgram *program, VmAddress address);
/* The row of the machine or the library that stands for symbol, or NULL. */
const HostSymbol *symbol_host(VmProgram *program, VmSymbol *symbol);

/* ---- constants.c. The first two are false if irlens cannot evaluate the constant. */

/* Writes it as it lies in memory, over `room` bytes that are zero. */
bool constant_write(VmProgram *program, uint32_t unit, uint32_t constant, uint8_t *bytes,
                    uint64_t room);
/* Of a constant that fits one word. */
bool constant_word(VmProgram *program, uint32_t unit, uint32_t constant, uint64_t *word);
/* As it lies in registers, allocated in arena; NULL if irlens cannot evaluate it. */
const uint64_t *constant_registers(VmProgram *program, uint32_t unit, uint32_t constant,
                                   Shape shape, Arena *arena);
/* What llvm.load.relative makes of an entry of the table at base. */
VmAddress constant_relative_target(const VmProgram *program, VmAddress base, uint32_t entry);
