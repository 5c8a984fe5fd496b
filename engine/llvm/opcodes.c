/* opcodes.c: the tables of opcodes.h. */
#include "engine/llvm/opcodes.h"

#define AS_ROW(constant, spelling, shape, terminator)                                              \
    [constant] = {spelling, LLVM_SHAPE_##shape, terminator},
#define AS_FLAG_SPELLING(constant, spelling, inferred) [constant] = spelling,
#define AS_SPELLING(constant, spelling) [constant] = spelling,

const LlvmOpcodeRow llvm_opcodes[LLVM_OPCODE_COUNT] = {LLVM_OPCODES(AS_ROW)};
const char *const llvm_flag_spellings[LLVM_FLAG_COUNT] = {LLVM_FLAGS(AS_FLAG_SPELLING)};
const char *const llvm_predicate_spellings[LLVM_PREDICATE_COUNT] = {LLVM_PREDICATES(AS_SPELLING)};
