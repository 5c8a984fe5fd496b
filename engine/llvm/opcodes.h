/* opcodes.h: LLVM's instructions, flags and predicates. */
#pragma once

#include <stdbool.h>

/* The shape tells the parser an instruction's syntax, and everyone else its operands:
 *   UNARY, CAST  value            BINARY, COMPARE  left, right
 *   LIST         typed values as written: select (condition, then, else), extractelement (vector,
 *                index), insertelement (vector, element, index), shufflevector (left, right, mask),
 *                resume (value), store (value, pointer), cmpxchg (pointer, expected, new),
 *                atomicrmw (pointer, value), ret (nothing or a value), fence (nothing)
 *   BRANCH       its values; labels are not operands but the block's successors: br (nothing or
 *                the condition), switch (selector, then one constant per successor after the
 *                default), indirectbr (address)
 *   CALL         callee, arguments, then the operands of bundles; see argument_count
 *   PHI          pairs of a value and a block (LLVM_BLOCK)
 *   ALLOCA       nothing or the count     LOAD, VA_ARG  pointer     GEP  base, indices
 *   AGGREGATE    the aggregate, for insertvalue the element, then the indices as i32 constants
 *   LANDINGPAD   one constant per clause; a filter's is an array
 *   PAD          the values of Windows exception handling, as written */
#define LLVM_OPCODES(X) /* constant, spelling, shape, terminator */                                \
    X(LLVM_RET, "ret", LIST, true)                                                                 \
    X(LLVM_BR, "br", BRANCH, true)                                                                 \
    X(LLVM_SWITCH, "switch", BRANCH, true)                                                         \
    X(LLVM_INDIRECTBR, "indirectbr", BRANCH, true)                                                 \
    X(LLVM_INVOKE, "invoke", CALL, true)                                                           \
    X(LLVM_CALLBR, "callbr", CALL, true)                                                           \
    X(LLVM_RESUME, "resume", LIST, true)                                                           \
    X(LLVM_CATCHSWITCH, "catchswitch", PAD, true)                                                  \
    X(LLVM_CATCHRET, "catchret", PAD, true)                                                        \
    X(LLVM_CLEANUPRET, "cleanupret", PAD, true)                                                    \
    X(LLVM_UNREACHABLE, "unreachable", LIST, true)                                                 \
    X(LLVM_FNEG, "fneg", UNARY, false)                                                             \
    X(LLVM_FREEZE, "freeze", UNARY, false)                                                         \
    X(LLVM_ADD, "add", BINARY, false)                                                              \
    X(LLVM_SUB, "sub", BINARY, false)                                                              \
    X(LLVM_MUL, "mul", BINARY, false)                                                              \
    X(LLVM_UDIV, "udiv", BINARY, false)                                                            \
    X(LLVM_SDIV, "sdiv", BINARY, false)                                                            \
    X(LLVM_UREM, "urem", BINARY, false)                                                            \
    X(LLVM_SREM, "srem", BINARY, false)                                                            \
    X(LLVM_SHL, "shl", BINARY, false)                                                              \
    X(LLVM_LSHR, "lshr", BINARY, false)                                                            \
    X(LLVM_ASHR, "ashr", BINARY, false)                                                            \
    X(LLVM_AND, "and", BINARY, false)                                                              \
    X(LLVM_OR, "or", BINARY, false)                                                                \
    X(LLVM_XOR, "xor", BINARY, false)                                                              \
    X(LLVM_FADD, "fadd", BINARY, false)                                                            \
    X(LLVM_FSUB, "fsub", BINARY, false)                                                            \
    X(LLVM_FMUL, "fmul", BINARY, false)                                                            \
    X(LLVM_FDIV, "fdiv", BINARY, false)                                                            \
    X(LLVM_FREM, "frem", BINARY, false)                                                            \
    X(LLVM_TRUNC, "trunc", CAST, false)                                                            \
    X(LLVM_ZEXT, "zext", CAST, false)                                                              \
    X(LLVM_SEXT, "sext", CAST, false)                                                              \
    X(LLVM_FPTRUNC, "fptrunc", CAST, false)                                                        \
    X(LLVM_FPEXT, "fpext", CAST, false)                                                            \
    X(LLVM_FPTOUI, "fptoui", CAST, false)                                                          \
    X(LLVM_FPTOSI, "fptosi", CAST, false)                                                          \
    X(LLVM_UITOFP, "uitofp", CAST, false)                                                          \
    X(LLVM_SITOFP, "sitofp", CAST, false)                                                          \
    X(LLVM_PTRTOINT, "ptrtoint", CAST, false)                                                      \
    X(LLVM_PTRTOADDR, "ptrtoaddr", CAST, false)                                                    \
    X(LLVM_INTTOPTR, "inttoptr", CAST, false)                                                      \
    X(LLVM_BITCAST, "bitcast", CAST, false)                                                        \
    X(LLVM_ADDRSPACECAST, "addrspacecast", CAST, false)                                            \
    X(LLVM_ICMP, "icmp", COMPARE, false)                                                           \
    X(LLVM_FCMP, "fcmp", COMPARE, false)                                                           \
    X(LLVM_SELECT, "select", LIST, false)                                                          \
    X(LLVM_EXTRACTELEMENT, "extractelement", LIST, false)                                          \
    X(LLVM_INSERTELEMENT, "insertelement", LIST, false)                                            \
    X(LLVM_SHUFFLEVECTOR, "shufflevector", LIST, false)                                            \
    X(LLVM_EXTRACTVALUE, "extractvalue", AGGREGATE, false)                                         \
    X(LLVM_INSERTVALUE, "insertvalue", AGGREGATE, false)                                           \
    X(LLVM_ALLOCA, "alloca", ALLOCA, false)                                                        \
    X(LLVM_LOAD, "load", LOAD, false)                                                              \
    X(LLVM_STORE, "store", LIST, false)                                                            \
    X(LLVM_FENCE, "fence", LIST, false)                                                            \
    X(LLVM_CMPXCHG, "cmpxchg", LIST, false)                                                        \
    X(LLVM_ATOMICRMW, "atomicrmw", LIST, false)                                                    \
    X(LLVM_GETELEMENTPTR, "getelementptr", GEP, false)                                             \
    X(LLVM_PHI, "phi", PHI, false)                                                                 \
    X(LLVM_CALL, "call", CALL, false)                                                              \
    X(LLVM_VA_ARG, "va_arg", VA_ARG, false)                                                        \
    X(LLVM_LANDINGPAD, "landingpad", LANDINGPAD, false)                                            \
    X(LLVM_CATCHPAD, "catchpad", PAD, false)                                                       \
    X(LLVM_CLEANUPPAD, "cleanuppad", PAD, false)                                                   \
    /* An opcode that irlens does not know: its operands are the values that its line names. */    \
    X(LLVM_OPAQUE, "", OPAQUE, false)

/* The words between an opcode and its first type. */
#define LLVM_FLAGS(X) /* constant, spelling, whether it only states what was inferred */           \
    X(LLVM_FLAG_NUW, "nuw", true)                                                                  \
    X(LLVM_FLAG_NSW, "nsw", true)                                                                  \
    X(LLVM_FLAG_NUSW, "nusw", true)                                                                \
    X(LLVM_FLAG_EXACT, "exact", true)                                                              \
    X(LLVM_FLAG_DISJOINT, "disjoint", true)                                                        \
    X(LLVM_FLAG_NNEG, "nneg", true)                                                                \
    X(LLVM_FLAG_SAMESIGN, "samesign", true)                                                        \
    X(LLVM_FLAG_INBOUNDS, "inbounds", true)                                                        \
    X(LLVM_FLAG_TAIL, "tail", true)                                                                \
    X(LLVM_FLAG_MUSTTAIL, "musttail", false)                                                       \
    X(LLVM_FLAG_NOTAIL, "notail", false)                                                           \
    X(LLVM_FLAG_VOLATILE, "volatile", false)                                                       \
    X(LLVM_FLAG_ATOMIC, "atomic", false)                                                           \
    X(LLVM_FLAG_WEAK, "weak", false)                                                               \
    X(LLVM_FLAG_CLEANUP, "cleanup", false)                                                         \
    X(LLVM_FLAG_FAST, "fast", false)                                                               \
    X(LLVM_FLAG_NNAN, "nnan", false)                                                               \
    X(LLVM_FLAG_NINF, "ninf", false)                                                               \
    X(LLVM_FLAG_NSZ, "nsz", false)                                                                 \
    X(LLVM_FLAG_ARCP, "arcp", false)                                                               \
    X(LLVM_FLAG_CONTRACT, "contract", false)                                                       \
    X(LLVM_FLAG_AFN, "afn", false)                                                                 \
    X(LLVM_FLAG_REASSOC, "reassoc", false)                                                         \
    X(LLVM_FLAG_INALLOCA, "inalloca", false)                                                       \
    X(LLVM_FLAG_SWIFTERROR, "swifterror", false)

/* icmp and fcmp share the spellings ugt to ule; for fcmp they mean "unordered or". */
#define LLVM_PREDICATES(X)                                                                         \
    X(LLVM_EQ, "eq")                                                                               \
    X(LLVM_NE, "ne")                                                                               \
    X(LLVM_UGT, "ugt")                                                                             \
    X(LLVM_UGE, "uge")                                                                             \
    X(LLVM_ULT, "ult")                                                                             \
    X(LLVM_ULE, "ule")                                                                             \
    X(LLVM_SGT, "sgt")                                                                             \
    X(LLVM_SGE, "sge")                                                                             \
    X(LLVM_SLT, "slt")                                                                             \
    X(LLVM_SLE, "sle")                                                                             \
    X(LLVM_FALSE, "false")                                                                         \
    X(LLVM_OEQ, "oeq")                                                                             \
    X(LLVM_OGT, "ogt")                                                                             \
    X(LLVM_OGE, "oge")                                                                             \
    X(LLVM_OLT, "olt")                                                                             \
    X(LLVM_OLE, "ole")                                                                             \
    X(LLVM_ONE, "one")                                                                             \
    X(LLVM_ORD, "ord")                                                                             \
    X(LLVM_UEQ, "ueq")                                                                             \
    X(LLVM_UNE, "une")                                                                             \
    X(LLVM_UNO, "uno")                                                                             \
    X(LLVM_TRUE, "true")

#define LLVM_AS_CONSTANT(constant, ...) constant,
typedef enum { LLVM_OPCODES(LLVM_AS_CONSTANT) LLVM_OPCODE_COUNT } LlvmOpcode;
typedef enum { LLVM_FLAGS(LLVM_AS_CONSTANT) LLVM_FLAG_COUNT } LlvmFlag;
typedef enum { LLVM_PREDICATES(LLVM_AS_CONSTANT) LLVM_PREDICATE_COUNT } LlvmPredicate;

typedef enum {
    LLVM_SHAPE_UNARY,
    LLVM_SHAPE_BINARY,
    LLVM_SHAPE_CAST,
    LLVM_SHAPE_COMPARE,
    LLVM_SHAPE_LIST,
    LLVM_SHAPE_BRANCH,
    LLVM_SHAPE_CALL,
    LLVM_SHAPE_PHI,
    LLVM_SHAPE_ALLOCA,
    LLVM_SHAPE_LOAD,
    LLVM_SHAPE_VA_ARG,
    LLVM_SHAPE_GEP,
    LLVM_SHAPE_AGGREGATE,
    LLVM_SHAPE_LANDINGPAD,
    LLVM_SHAPE_PAD,
    LLVM_SHAPE_OPAQUE,
} LlvmShape;

typedef struct {
    const char *spelling;
    LlvmShape shape;
    bool terminator;
} LlvmOpcodeRow;

extern const LlvmOpcodeRow llvm_opcodes[LLVM_OPCODE_COUNT];
extern const char *const llvm_flag_spellings[LLVM_FLAG_COUNT];
extern const char *const llvm_predicate_spellings[LLVM_PREDICATE_COUNT];
