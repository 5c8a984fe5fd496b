/* vocabulary.h: what each bare word of LLVM IR means. A word that is missing here is still read
 * and compared; it is only counted as unknown and never taken for an inferred fact. */
#pragma once

#include "engine/base/text.h"

#define LLVM_WORD_NONE UINT8_MAX

typedef enum {
    LLVM_ROLE_UNKNOWN,
    LLVM_ROLE_KEYWORD,  /* part of the code */
    LLVM_ROLE_FACT,     /* states what was inferred; so does all in its parentheses */
    LLVM_ROLE_TYPE,     /* starts a type */
    LLVM_ROLE_CONSTANT, /* starts a constant that is no expression */
    LLVM_ROLE_ENTITY,   /* starts something at the top level */
} LlvmRole;

/* One word can be several things: "add" is an opcode and an operation of atomicrmw. */
typedef struct {
    Text spelling; /* empty for a word that is not listed, such as i32 or u0x1F */
    uint8_t role;  /* LlvmRole */
    uint8_t opcode, flag, predicate, linkage, type; /* each LLVM_WORD_NONE if it is not one */
} LlvmWord;

/* Never NULL. spelling must not be empty. */
const LlvmWord *llvm_word(Text spelling);
