/* intrinsics.h: the one table of the llvm.* functions that mean the same on every target.
 *
 * A row gives an intrinsic's enumerator, its name and its *class*. The class says what it does, in
 * the terms of engine/semantics. So llvm.umin.i32 is LLVM_INTRINSIC_UMIN, of LLVM_CLASS_INTEGER,
 * with the operation INTEGER_UMIN. The VM, the lattice and the specializer switch on the class, or
 * on the enumerator, and spell no name. A new intrinsic of an existing class is one row here.
 *
 * A row stands for its name and whatever follows a dot after it: the types, and variants such as
 * llvm.memcpy.inline or llvm.lifetime.start. So no name may be another's start up to a dot. */
#pragma once

#include "engine/base/text.h"
#include "engine/llvm/opcodes.h"
#include "engine/semantics/floating.h"

/* Each comment names the members of LlvmIntrinsic that the class uses. */
typedef enum {
    LLVM_CLASS_NONE,              /* no intrinsic, a target's own, or one that is not listed */
    LLVM_CLASS_NO_EFFECT,         /* a run may skip it */
    LLVM_CLASS_IDENTITY,          /* gives its first argument */
    LLVM_CLASS_QUERY,             /* asks about the compiler or machine; a run may give `answer` */
    LLVM_CLASS_TRAP,              /* ends the program */
    LLVM_CLASS_COPY_MEMORY,       /* (to, from, size) */
    LLVM_CLASS_SET_MEMORY,        /* (to, byte, size) */
    LLVM_CLASS_MASKED_LOAD,       /* `lanes` */
    LLVM_CLASS_MASKED_STORE,      /* `lanes` */
    LLVM_CLASS_INTEGER,           /* `integer` of two arguments */
    LLVM_CLASS_INTEGER_UNARY,     /* `integer_unary` */
    LLVM_CLASS_FUNNEL,            /* integer_funnel, `rightwards` or not */
    LLVM_CLASS_THREE_WAY,         /* -1, 0 or 1, as `less` orders two arguments */
    LLVM_CLASS_WITH_OVERFLOW,     /* the result of `integer`, and whether it wraps; `is_signed` */
    LLVM_CLASS_FLOAT,             /* `floating` of two arguments */
    LLVM_CLASS_FLOAT_UNARY,       /* `float_unary` */
    LLVM_CLASS_FLOAT_COMPARE,     /* fcmp, with its predicate in a metadata argument */
    LLVM_CLASS_ROUND_TO_INTEGER,  /* `float_unary`, then fptosi */
    LLVM_CLASS_CAST,              /* the same as the instruction `opcode` */
    LLVM_CLASS_SATURATING_CAST,   /* float_to_integer_saturated; `is_signed` */
    LLVM_CLASS_REDUCE,            /* `integer` over a vector's lanes */
    LLVM_CLASS_REDUCE_FLOAT,      /* `floating` over a vector's lanes */
    LLVM_CLASS_REDUCE_FLOAT_FROM, /* the same, from a start that is its first argument */
    LLVM_CLASS_FIXED_POINT,       /* `integer` with a scale, `is_signed`; ".sat" may follow */
    LLVM_CLASS_REARRANGE,         /* picks lanes of one or two vectors, by constants */
    LLVM_CLASS_INTERLEAVE,        /* takes a lane of each argument in turn */
    LLVM_CLASS_DEINTERLEAVE,      /* deals lanes out to so many `parts` */
    LLVM_CLASS_HISTOGRAM,         /* `integer` on the memory behind each active lane */
    LLVM_CLASS_OTHER,             /* one of a kind: switch on `id` */
} LlvmIntrinsicClass;

/* Where in memory the active lanes of a masked access are. */
typedef enum {
    LLVM_LANES_IN_PLACE,   /* each at its own index */
    LLVM_LANES_SCATTERED,  /* each at its own pointer */
    LLVM_LANES_COMPRESSED, /* one after another */
} LlvmLanes;

// clang-format off
#define LLVM_INTRINSICS(X) /* enumerator, name after "llvm.", class, what the class asks for */    \
    /* Hints and markers */                                                                        \
    X(ASSUME, "assume", NO_EFFECT)                                                                 \
    X(DBG, "dbg", NO_EFFECT)                                                                       \
    X(DONOTHING, "donothing", NO_EFFECT)                                                           \
    X(LIFETIME, "lifetime", NO_EFFECT)                                                             \
    X(NOALIAS_SCOPE_DECL, "experimental.noalias.scope.decl", NO_EFFECT)                            \
    X(FAKE_USE, "fake.use", NO_EFFECT)                                                             \
    X(INVARIANT_END, "invariant.end", NO_EFFECT)                                                   \
    X(PREFETCH, "prefetch", NO_EFFECT)                                                             \
    X(PSEUDOPROBE, "pseudoprobe", NO_EFFECT)                                                       \
    X(SIDEEFFECT, "sideeffect", NO_EFFECT)                                                         \
    X(VA_END, "va_end", NO_EFFECT)                                                                 \
    X(VAR_ANNOTATION, "var.annotation", NO_EFFECT)                                                 \
    X(INSTRPROF, "instrprof", NO_EFFECT)                                                           \
    X(CLEAR_CACHE, "clear_cache", NO_EFFECT)                                                       \
    X(EH_UNWIND_INIT, "eh.unwind.init", NO_EFFECT)                                                 \
    X(RELOC_NONE, "reloc.none", NO_EFFECT)                                                         \
    X(CODEVIEW_ANNOTATION, "codeview.annotation", NO_EFFECT)                                       \
    X(XRAY, "xray", NO_EFFECT)                                                                     \
    X(EXPECT, "expect", IDENTITY)                                                                  \
    X(ANNOTATION, "annotation", IDENTITY)                                                          \
    X(PTR_ANNOTATION, "ptr.annotation", IDENTITY)                                                  \
    X(LAUNDER_INVARIANT_GROUP, "launder.invariant.group", IDENTITY)                                \
    X(STRIP_INVARIANT_GROUP, "strip.invariant.group", IDENTITY)                                    \
    X(THREADLOCAL_ADDRESS, "threadlocal.address", IDENTITY)                                        \
    X(SSA_COPY, "ssa.copy", IDENTITY)                                                              \
    X(ARITHMETIC_FENCE, "arithmetic.fence", IDENTITY)                                              \
    X(CANONICALIZE, "canonicalize", IDENTITY)                                                      \
    X(PRESERVE_STATIC_OFFSET, "preserve.static.offset", IDENTITY)                                  \
    X(INVARIANT_START, "invariant.start", QUERY, .answer = 0)                                      \
    X(IS_CONSTANT, "is.constant", QUERY, .answer = 0)                                              \
    X(RETURNADDRESS, "returnaddress", QUERY, .answer = 0)                                          \
    X(READCYCLECOUNTER, "readcyclecounter", QUERY, .answer = 0)                                    \
    X(PUBLIC_TYPE_TEST, "public.type.test", QUERY, .answer = 1)                                    \
    X(TYPE_TEST, "type.test", QUERY, .answer = 1)                                                  \
    X(READSTEADYCOUNTER, "readsteadycounter", QUERY, .answer = 0)                                  \
    X(WIDENABLE_CONDITION, "experimental.widenable.condition", QUERY, .answer = 1)                 \
    X(DYNAMIC_AREA_OFFSET, "get.dynamic.area.offset", QUERY, .answer = 0)                          \
    X(ALLOW_SANITIZE, "allow.sanitize", QUERY, .answer = 0)                                        \
    X(ALLOW_RUNTIME_CHECK, "allow.runtime.check", QUERY, .answer = 1)                              \
    X(ALLOW_UBSAN_CHECK, "allow.ubsan.check", QUERY, .answer = 1)                                  \
    X(OBJECTSIZE, "objectsize", OTHER)                                                             \
    /* Control */                                                                                  \
    X(TRAP, "trap", TRAP)                                                                          \
    X(DEBUGTRAP, "debugtrap", TRAP)                                                                \
    X(UBSANTRAP, "ubsantrap", TRAP)                                                                \
    X(EH_TYPEID_FOR, "eh.typeid.for", OTHER)                                                       \
    X(DEOPTIMIZE, "experimental.deoptimize", OTHER)                                                \
    X(READ_REGISTER, "read_register", OTHER)                                                       \
    /* Memory */                                                                                   \
    X(MEMCPY, "memcpy", COPY_MEMORY)                                                               \
    X(MEMMOVE, "memmove", COPY_MEMORY)                                                             \
    X(MEMSET, "memset", SET_MEMORY)                                                                \
    X(MEMSET_PATTERN, "experimental.memset.pattern", OTHER)                                        \
    X(MASKED_LOAD, "masked.load", MASKED_LOAD, .lanes = LLVM_LANES_IN_PLACE)                       \
    X(MASKED_GATHER, "masked.gather", MASKED_LOAD, .lanes = LLVM_LANES_SCATTERED)                  \
    X(MASKED_EXPANDLOAD, "masked.expandload", MASKED_LOAD, .lanes = LLVM_LANES_COMPRESSED)         \
    X(MASKED_STORE, "masked.store", MASKED_STORE, .lanes = LLVM_LANES_IN_PLACE)                    \
    X(MASKED_SCATTER, "masked.scatter", MASKED_STORE, .lanes = LLVM_LANES_SCATTERED)               \
    X(MASKED_COMPRESSSTORE, "masked.compressstore", MASKED_STORE, .lanes = LLVM_LANES_COMPRESSED)  \
    X(LOAD_RELATIVE, "load.relative", OTHER)                                                       \
    X(STACKSAVE, "stacksave", OTHER)                                                               \
    X(STACKRESTORE, "stackrestore", OTHER)                                                         \
    X(FRAMEADDRESS, "frameaddress", OTHER)                                                         \
    X(STACKADDRESS, "stackaddress", OTHER)                                                         \
    X(ADDRESSOFRETURNADDRESS, "addressofreturnaddress", OTHER)                                     \
    X(SPONENTRY, "sponentry", OTHER)                                                               \
    X(THREAD_POINTER, "thread.pointer", QUERY, .answer = 1)                                        \
    X(VA_START, "va_start", OTHER)                                                                 \
    X(VA_COPY, "va_copy", OTHER)                                                                   \
    /* Integers */                                                                                 \
    X(ABS, "abs", INTEGER_UNARY, .integer_unary = INTEGER_ABS)                                     \
    X(CTPOP, "ctpop", INTEGER_UNARY, .integer_unary = INTEGER_CTPOP)                               \
    X(CTLZ, "ctlz", INTEGER_UNARY, .integer_unary = INTEGER_CTLZ)                                  \
    X(CTTZ, "cttz", INTEGER_UNARY, .integer_unary = INTEGER_CTTZ)                                  \
    X(BSWAP, "bswap", INTEGER_UNARY, .integer_unary = INTEGER_BSWAP)                               \
    X(BITREVERSE, "bitreverse", INTEGER_UNARY, .integer_unary = INTEGER_BITREVERSE)                \
    X(PTRMASK, "ptrmask", INTEGER, .integer = INTEGER_AND)                                         \
    X(UMIN, "umin", INTEGER, .integer = INTEGER_UMIN)                                              \
    X(UMAX, "umax", INTEGER, .integer = INTEGER_UMAX)                                              \
    X(SMIN, "smin", INTEGER, .integer = INTEGER_SMIN)                                              \
    X(SMAX, "smax", INTEGER, .integer = INTEGER_SMAX)                                              \
    X(UADD_SAT, "uadd.sat", INTEGER, .integer = INTEGER_UADD_SAT)                                  \
    X(SADD_SAT, "sadd.sat", INTEGER, .integer = INTEGER_SADD_SAT)                                  \
    X(USUB_SAT, "usub.sat", INTEGER, .integer = INTEGER_USUB_SAT)                                  \
    X(SSUB_SAT, "ssub.sat", INTEGER, .integer = INTEGER_SSUB_SAT)                                  \
    X(USHL_SAT, "ushl.sat", INTEGER, .integer = INTEGER_USHL_SAT)                                  \
    X(SSHL_SAT, "sshl.sat", INTEGER, .integer = INTEGER_SSHL_SAT)                                  \
    X(FSHL, "fshl", FUNNEL, .rightwards = false)                                                   \
    X(FSHR, "fshr", FUNNEL, .rightwards = true)                                                    \
    X(UCMP, "ucmp", THREE_WAY, .less = INTEGER_ULT)                                                \
    X(SCMP, "scmp", THREE_WAY, .less = INTEGER_SLT)                                                \
    X(CLMUL, "clmul", OTHER)                                                                       \
    X(UMUL_FIX, "umul.fix", FIXED_POINT, .integer = INTEGER_MUL)                                   \
    X(SMUL_FIX, "smul.fix", FIXED_POINT, .integer = INTEGER_MUL, .is_signed = true)                \
    X(UDIV_FIX, "udiv.fix", FIXED_POINT, .integer = INTEGER_UDIV)                                  \
    X(SDIV_FIX, "sdiv.fix", FIXED_POINT, .integer = INTEGER_UDIV, .is_signed = true)               \
    X(UADD_WITH_OVERFLOW, "uadd.with.overflow", WITH_OVERFLOW, .integer = INTEGER_ADD)             \
    X(SADD_WITH_OVERFLOW, "sadd.with.overflow", WITH_OVERFLOW,                                     \
      .integer = INTEGER_ADD, .is_signed = true)                                                   \
    X(USUB_WITH_OVERFLOW, "usub.with.overflow", WITH_OVERFLOW, .integer = INTEGER_SUB)             \
    X(SSUB_WITH_OVERFLOW, "ssub.with.overflow", WITH_OVERFLOW,                                     \
      .integer = INTEGER_SUB, .is_signed = true)                                                   \
    X(UMUL_WITH_OVERFLOW, "umul.with.overflow", WITH_OVERFLOW, .integer = INTEGER_MUL)             \
    X(SMUL_WITH_OVERFLOW, "smul.with.overflow", WITH_OVERFLOW,                                     \
      .integer = INTEGER_MUL, .is_signed = true)                                                   \
    /* Floats */                                                                                   \
    X(FABS, "fabs", FLOAT_UNARY, .float_unary = FLOAT_ABS)                                         \
    X(SQRT, "sqrt", FLOAT_UNARY, .float_unary = FLOAT_SQRT)                                        \
    X(FLOOR, "floor", FLOAT_UNARY, .float_unary = FLOAT_FLOOR)                                     \
    X(CEIL, "ceil", FLOAT_UNARY, .float_unary = FLOAT_CEIL)                                        \
    X(TRUNC, "trunc", FLOAT_UNARY, .float_unary = FLOAT_TRUNC)                                     \
    X(RINT, "rint", FLOAT_UNARY, .float_unary = FLOAT_RINT)                                        \
    X(NEARBYINT, "nearbyint", FLOAT_UNARY, .float_unary = FLOAT_NEARBYINT)                         \
    X(ROUNDEVEN, "roundeven", FLOAT_UNARY, .float_unary = FLOAT_ROUNDEVEN)                         \
    X(ROUND, "round", FLOAT_UNARY, .float_unary = FLOAT_ROUND)                                     \
    X(SIN, "sin", FLOAT_UNARY, .float_unary = FLOAT_SIN)                                           \
    X(COS, "cos", FLOAT_UNARY, .float_unary = FLOAT_COS)                                           \
    X(TAN, "tan", FLOAT_UNARY, .float_unary = FLOAT_TAN)                                           \
    X(ASIN, "asin", FLOAT_UNARY, .float_unary = FLOAT_ASIN)                                        \
    X(ACOS, "acos", FLOAT_UNARY, .float_unary = FLOAT_ACOS)                                        \
    X(ATAN, "atan", FLOAT_UNARY, .float_unary = FLOAT_ATAN)                                        \
    X(SINH, "sinh", FLOAT_UNARY, .float_unary = FLOAT_SINH)                                        \
    X(COSH, "cosh", FLOAT_UNARY, .float_unary = FLOAT_COSH)                                        \
    X(TANH, "tanh", FLOAT_UNARY, .float_unary = FLOAT_TANH)                                        \
    X(EXP, "exp", FLOAT_UNARY, .float_unary = FLOAT_EXP)                                           \
    X(EXP2, "exp2", FLOAT_UNARY, .float_unary = FLOAT_EXP2)                                        \
    X(EXP10, "exp10", FLOAT_UNARY, .float_unary = FLOAT_EXP10)                                     \
    X(LOG, "log", FLOAT_UNARY, .float_unary = FLOAT_LOG)                                           \
    X(LOG2, "log2", FLOAT_UNARY, .float_unary = FLOAT_LOG2)                                        \
    X(LOG10, "log10", FLOAT_UNARY, .float_unary = FLOAT_LOG10)                                     \
    X(LRINT, "lrint", ROUND_TO_INTEGER, .float_unary = FLOAT_RINT)                                 \
    X(LLRINT, "llrint", ROUND_TO_INTEGER, .float_unary = FLOAT_RINT)                               \
    X(LROUND, "lround", ROUND_TO_INTEGER, .float_unary = FLOAT_ROUND)                              \
    X(LLROUND, "llround", ROUND_TO_INTEGER, .float_unary = FLOAT_ROUND)                            \
    X(POW, "pow", FLOAT, .floating = FLOAT_POW)                                                    \
    X(ATAN2, "atan2", FLOAT, .floating = FLOAT_ATAN2)                                              \
    X(COPYSIGN, "copysign", FLOAT, .floating = FLOAT_COPYSIGN)                                     \
    X(MINNUM, "minnum", FLOAT, .floating = FLOAT_MINNUM)                                           \
    X(MAXNUM, "maxnum", FLOAT, .floating = FLOAT_MAXNUM)                                           \
    X(MINIMUMNUM, "minimumnum", FLOAT, .floating = FLOAT_MINNUM)                                   \
    X(MAXIMUMNUM, "maximumnum", FLOAT, .floating = FLOAT_MAXNUM)                                   \
    X(MINIMUM, "minimum", FLOAT, .floating = FLOAT_MINIMUM)                                        \
    X(MAXIMUM, "maximum", FLOAT, .floating = FLOAT_MAXIMUM)                                        \
    X(FPTOUI_SAT, "fptoui.sat", SATURATING_CAST)                                                   \
    X(FPTOSI_SAT, "fptosi.sat", SATURATING_CAST, .is_signed = true)                                \
    X(FMULADD, "fmuladd", OTHER)                                                                   \
    X(FMA, "fma", OTHER)                                                                           \
    X(POWI, "powi", OTHER)                                                                         \
    X(LDEXP, "ldexp", OTHER)                                                                       \
    X(FREXP, "frexp", OTHER)                                                                       \
    X(MODF, "modf", OTHER)                                                                         \
    X(SINCOS, "sincos", OTHER)                                                                     \
    X(IS_FPCLASS, "is.fpclass", OTHER)                                                             \
    X(TO_FP16, "convert.to.fp16", OTHER)                                                           \
    X(FROM_FP16, "convert.from.fp16", OTHER)                                                       \
    X(GET_ROUNDING, "get.rounding", OTHER)                                                         \
    X(FLT_ROUNDS, "flt.rounds", OTHER)                                                             \
    X(SET_ROUNDING, "set.rounding", OTHER)                                                         \
    /* Vectors */                                                                                  \
    X(REDUCE_ADD, "vector.reduce.add", REDUCE, .integer = INTEGER_ADD)                             \
    X(REDUCE_MUL, "vector.reduce.mul", REDUCE, .integer = INTEGER_MUL)                             \
    X(REDUCE_AND, "vector.reduce.and", REDUCE, .integer = INTEGER_AND)                             \
    X(REDUCE_OR, "vector.reduce.or", REDUCE, .integer = INTEGER_OR)                                \
    X(REDUCE_XOR, "vector.reduce.xor", REDUCE, .integer = INTEGER_XOR)                             \
    X(REDUCE_UMIN, "vector.reduce.umin", REDUCE, .integer = INTEGER_UMIN)                          \
    X(REDUCE_UMAX, "vector.reduce.umax", REDUCE, .integer = INTEGER_UMAX)                          \
    X(REDUCE_SMIN, "vector.reduce.smin", REDUCE, .integer = INTEGER_SMIN)                          \
    X(REDUCE_SMAX, "vector.reduce.smax", REDUCE, .integer = INTEGER_SMAX)                          \
    X(REDUCE_FADD, "vector.reduce.fadd", REDUCE_FLOAT_FROM, .floating = FLOAT_ADD)                 \
    X(REDUCE_FMUL, "vector.reduce.fmul", REDUCE_FLOAT_FROM, .floating = FLOAT_MUL)                 \
    X(REDUCE_FMIN, "vector.reduce.fmin", REDUCE_FLOAT, .floating = FLOAT_MINNUM)                   \
    X(REDUCE_FMAX, "vector.reduce.fmax", REDUCE_FLOAT, .floating = FLOAT_MAXNUM)                   \
    X(REDUCE_FMINIMUM, "vector.reduce.fminimum", REDUCE_FLOAT, .floating = FLOAT_MINIMUM)          \
    X(REDUCE_FMAXIMUM, "vector.reduce.fmaximum", REDUCE_FLOAT, .floating = FLOAT_MAXIMUM)          \
    X(PARTIAL_REDUCE_ADD, "vector.partial.reduce.add", OTHER)                                      \
    X(PARTIAL_REDUCE_FADD, "vector.partial.reduce.fadd", OTHER)                                    \
    X(REVERSE, "vector.reverse", REARRANGE)                                                        \
    X(SPLICE, "vector.splice", REARRANGE)                                                          \
    X(VECTOR_EXTRACT, "vector.extract", REARRANGE)                                                 \
    X(VECTOR_INSERT, "vector.insert", REARRANGE)                                                   \
    X(TRANSPOSE, "matrix.transpose", REARRANGE)                                                    \
    X(INTERLEAVE2, "vector.interleave2", INTERLEAVE)                                               \
    X(INTERLEAVE3, "vector.interleave3", INTERLEAVE)                                               \
    X(INTERLEAVE4, "vector.interleave4", INTERLEAVE)                                               \
    X(INTERLEAVE5, "vector.interleave5", INTERLEAVE)                                               \
    X(INTERLEAVE6, "vector.interleave6", INTERLEAVE)                                               \
    X(INTERLEAVE7, "vector.interleave7", INTERLEAVE)                                               \
    X(INTERLEAVE8, "vector.interleave8", INTERLEAVE)                                               \
    X(DEINTERLEAVE2, "vector.deinterleave2", DEINTERLEAVE, .parts = 2)                             \
    X(DEINTERLEAVE3, "vector.deinterleave3", DEINTERLEAVE, .parts = 3)                             \
    X(DEINTERLEAVE4, "vector.deinterleave4", DEINTERLEAVE, .parts = 4)                             \
    X(DEINTERLEAVE5, "vector.deinterleave5", DEINTERLEAVE, .parts = 5)                             \
    X(DEINTERLEAVE6, "vector.deinterleave6", DEINTERLEAVE, .parts = 6)                             \
    X(DEINTERLEAVE7, "vector.deinterleave7", DEINTERLEAVE, .parts = 7)                             \
    X(DEINTERLEAVE8, "vector.deinterleave8", DEINTERLEAVE, .parts = 8)                             \
    X(STEPVECTOR, "stepvector", OTHER)                                                             \
    X(CTTZ_ELTS, "experimental.cttz.elts", OTHER)                                                  \
    X(ACTIVE_LANE_MASK, "get.active.lane.mask", OTHER)                                             \
    X(VECTOR_LENGTH, "experimental.get.vector.length", OTHER)                                      \
    X(COMPRESS, "experimental.vector.compress", OTHER)                                             \
    X(LAST_ACTIVE, "experimental.vector.extract.last.active", OTHER)                               \
    X(MATCH, "experimental.vector.match", OTHER)                                                   \
    X(HISTOGRAM_ADD, "experimental.vector.histogram.add", HISTOGRAM, .integer = INTEGER_ADD)       \
    X(HISTOGRAM_SAT, "experimental.vector.histogram.uadd", HISTOGRAM, .integer = INTEGER_UADD_SAT) \
    X(HISTOGRAM_UMAX, "experimental.vector.histogram.umax", HISTOGRAM, .integer = INTEGER_UMAX)    \
    X(HISTOGRAM_UMIN, "experimental.vector.histogram.umin", HISTOGRAM, .integer = INTEGER_UMIN)    \
    X(MATRIX_MULTIPLY, "matrix.multiply", OTHER)                                                   \
    X(MATRIX_LOAD, "matrix.column.major.load", OTHER)                                              \
    X(MATRIX_STORE, "matrix.column.major.store", OTHER)                                            \
    /* Instructions as strict floating-point code writes them */                                   \
    X(CONSTRAINED_FADD, "experimental.constrained.fadd", FLOAT, .floating = FLOAT_ADD)             \
    X(CONSTRAINED_FSUB, "experimental.constrained.fsub", FLOAT, .floating = FLOAT_SUB)             \
    X(CONSTRAINED_FMUL, "experimental.constrained.fmul", FLOAT, .floating = FLOAT_MUL)             \
    X(CONSTRAINED_FDIV, "experimental.constrained.fdiv", FLOAT, .floating = FLOAT_DIV)             \
    X(CONSTRAINED_FREM, "experimental.constrained.frem", FLOAT, .floating = FLOAT_REM)             \
    X(CONSTRAINED_FCMP, "experimental.constrained.fcmp", FLOAT_COMPARE)                            \
    X(CONSTRAINED_FCMPS, "experimental.constrained.fcmps", FLOAT_COMPARE)                          \
    X(CONSTRAINED_FPEXT, "experimental.constrained.fpext", CAST, .opcode = LLVM_FPEXT)             \
    X(CONSTRAINED_FPTRUNC, "experimental.constrained.fptrunc", CAST, .opcode = LLVM_FPTRUNC)       \
    X(CONSTRAINED_FPTOSI, "experimental.constrained.fptosi", CAST, .opcode = LLVM_FPTOSI)          \
    X(CONSTRAINED_FPTOUI, "experimental.constrained.fptoui", CAST, .opcode = LLVM_FPTOUI)          \
    X(CONSTRAINED_SITOFP, "experimental.constrained.sitofp", CAST, .opcode = LLVM_SITOFP)          \
    X(CONSTRAINED_UITOFP, "experimental.constrained.uitofp", CAST, .opcode = LLVM_UITOFP)
// clang-format on

#define LLVM_INTRINSIC_AS_CONSTANT(constant, ...) LLVM_INTRINSIC_##constant,
typedef enum {
    LLVM_NO_INTRINSIC,
    LLVM_INTRINSICS(LLVM_INTRINSIC_AS_CONSTANT) LLVM_INTRINSIC_COUNT
} LlvmIntrinsicId;

typedef struct {
    LlvmIntrinsicId id;
    const char *name;
    LlvmIntrinsicClass class;
    union {
        IntegerOperation integer;
        IntegerUnary integer_unary;
        IntegerPredicate less;
        FloatOperation floating;
        FloatUnary float_unary;
        LlvmOpcode opcode;
        LlvmLanes lanes;
        unsigned answer, parts;
        bool rightwards;
    };
    bool is_signed;
} LlvmIntrinsic;

extern const LlvmIntrinsic llvm_intrinsics[LLVM_INTRINSIC_COUNT];

/* Searches the table. The parser does so for each global, so ask module.h's llvm_intrinsic. */
LlvmIntrinsicId llvm_find_intrinsic(Text symbol);

/* Whether LLVM keeps the symbol for itself: any intrinsic, or a variable such as llvm.used. */
static inline bool llvm_is_reserved(Text symbol) { return text_starts_with(symbol, "llvm."); }

/* llvm.experimental.constrained.sqrt has the row of llvm.sqrt, since the two agree under the
 * default rounding mode. A client that may not assume that mode must ask this too. */
bool llvm_is_constrained(Text symbol);

/* For a target's own intrinsics, which have no rows: whether name is that intrinsic's, with or
 * without further parts after a dot. */
bool llvm_intrinsic_is(Text name, const char *intrinsic);
bool llvm_intrinsic_among(Text name, const char *const *intrinsics, size_t count);
