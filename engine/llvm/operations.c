/* operations.c: from LLVM's words to the operations of engine/semantics. */
#include "engine/llvm/operations.h"

bool llvm_integer_operation(LlvmOpcode opcode, IntegerOperation *operation) {
    switch (opcode) {
    case LLVM_ADD: *operation = INTEGER_ADD; return true;
    case LLVM_SUB: *operation = INTEGER_SUB; return true;
    case LLVM_MUL: *operation = INTEGER_MUL; return true;
    case LLVM_UDIV: *operation = INTEGER_UDIV; return true;
    case LLVM_SDIV: *operation = INTEGER_SDIV; return true;
    case LLVM_UREM: *operation = INTEGER_UREM; return true;
    case LLVM_SREM: *operation = INTEGER_SREM; return true;
    case LLVM_SHL: *operation = INTEGER_SHL; return true;
    case LLVM_LSHR: *operation = INTEGER_LSHR; return true;
    case LLVM_ASHR: *operation = INTEGER_ASHR; return true;
    case LLVM_AND: *operation = INTEGER_AND; return true;
    case LLVM_OR: *operation = INTEGER_OR; return true;
    case LLVM_XOR: *operation = INTEGER_XOR; return true;
    default: return false;
    }
}

bool llvm_integer_predicate(LlvmPredicate written, IntegerPredicate *predicate) {
    switch (written) {
    case LLVM_EQ: *predicate = INTEGER_EQ; return true;
    case LLVM_NE: *predicate = INTEGER_NE; return true;
    case LLVM_UGT: *predicate = INTEGER_UGT; return true;
    case LLVM_UGE: *predicate = INTEGER_UGE; return true;
    case LLVM_ULT: *predicate = INTEGER_ULT; return true;
    case LLVM_ULE: *predicate = INTEGER_ULE; return true;
    case LLVM_SGT: *predicate = INTEGER_SGT; return true;
    case LLVM_SGE: *predicate = INTEGER_SGE; return true;
    case LLVM_SLT: *predicate = INTEGER_SLT; return true;
    case LLVM_SLE: *predicate = INTEGER_SLE; return true;
    default: return false;
    }
}

bool llvm_float_operation(LlvmOpcode opcode, FloatOperation *operation) {
    switch (opcode) {
    case LLVM_FADD: *operation = FLOAT_ADD; return true;
    case LLVM_FSUB: *operation = FLOAT_SUB; return true;
    case LLVM_FMUL: *operation = FLOAT_MUL; return true;
    case LLVM_FDIV: *operation = FLOAT_DIV; return true;
    case LLVM_FREM: *operation = FLOAT_REM; return true;
    default: return false;
    }
}

bool llvm_float_predicate(LlvmPredicate written, FloatPredicate *predicate) {
    switch (written) {
    case LLVM_FALSE: *predicate = 0; return true;
    case LLVM_OEQ: *predicate = FLOAT_EQUAL; return true;
    case LLVM_OGT: *predicate = FLOAT_GREATER; return true;
    case LLVM_OGE: *predicate = FLOAT_GREATER | FLOAT_EQUAL; return true;
    case LLVM_OLT: *predicate = FLOAT_LESS; return true;
    case LLVM_OLE: *predicate = FLOAT_LESS | FLOAT_EQUAL; return true;
    case LLVM_ONE: *predicate = FLOAT_LESS | FLOAT_GREATER; return true;
    case LLVM_ORD: *predicate = FLOAT_LESS | FLOAT_GREATER | FLOAT_EQUAL; return true;
    case LLVM_UNO: *predicate = FLOAT_UNORDERED; return true;
    case LLVM_UEQ: *predicate = FLOAT_UNORDERED | FLOAT_EQUAL; return true;
    case LLVM_UGT: *predicate = FLOAT_UNORDERED | FLOAT_GREATER; return true;
    case LLVM_UGE: *predicate = FLOAT_UNORDERED | FLOAT_GREATER | FLOAT_EQUAL; return true;
    case LLVM_ULT: *predicate = FLOAT_UNORDERED | FLOAT_LESS; return true;
    case LLVM_ULE: *predicate = FLOAT_UNORDERED | FLOAT_LESS | FLOAT_EQUAL; return true;
    case LLVM_UNE: *predicate = FLOAT_UNORDERED | FLOAT_LESS | FLOAT_GREATER; return true;
    case LLVM_TRUE: *predicate = ~0u; return true;
    default: return false;
    }
}

bool llvm_float_format(const LlvmType *type, FloatFormat *format) {
    switch (type->kind) {
    case LLVM_TYPE_HALF: *format = FLOAT_HALF; return true;
    case LLVM_TYPE_BFLOAT: *format = FLOAT_BFLOAT; return true;
    case LLVM_TYPE_FLOAT: *format = FLOAT_SINGLE; return true;
    case LLVM_TYPE_DOUBLE: *format = FLOAT_DOUBLE; return true;
    case LLVM_TYPE_X86_FP80: *format = FLOAT_EXTENDED; return true;
    case LLVM_TYPE_FP128: *format = FLOAT_QUAD; return true;
    default: return false;
    }
}
