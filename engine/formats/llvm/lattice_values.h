/* lattice_values.h: what LLVM IR says of a value by itself: its type, its constant, or the range
 * and nonnull that are declared for it. lattice_operations.c is the other half of the adapter.
 * The objects are the module's globals, and after them a number for each instruction. */
#pragma once

#include "engine/formats/llvm/ssa.h"

typedef struct LlvmLattice {
    Arena *arena;
    Fact *types;            /* by type: the fact that says only that a value has it */
    uint32_t *first_object; /* for each function, and one past the last */
    bool *may_change;       /* for each global */
    bool noundef_attributes, noundef_metadata; /* whether the file has any */
} LlvmLattice;

LlvmLattice *llvm_lattice_share(Arena *arena, const LlvmModule *module);
/* Fills in the scales and cases of ssa. */
void llvm_lattice_open(Arena *arena, LlvmSsa *ssa);

/* Applies one index of a getelementptr, which descends into *type unless it is the first. A
 * constant index is added to *offset, and another gives its *scale. False if the layout is not
 * known. */
bool llvm_apply_index(const LlvmModule *module, LlvmTypeId *type, bool first,
                      const LlvmConstant *index, uint64_t *offset, uint64_t *scale);
/* Whether the linker may take another definition, which behaves differently. */
bool llvm_is_replaceable(const LlvmGlobal *global);

/* As in LatticeAdapter. */
Fact llvm_lattice_value(const void *function, ValueId id);
Fact llvm_lattice_read(const void *function, StatementId load, uint32_t object, uint64_t offset);
LatticeObject llvm_lattice_object(const void *function, uint32_t object);
void llvm_lattice_spell(const void *function, uint32_t object, Buffer *out);
