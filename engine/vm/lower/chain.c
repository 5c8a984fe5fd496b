/* chain.c: chooses each op's handler: the chained one, if the op before it has just computed the
 * operand. handlers.h says why. */
#include "engine/vm/machine/bytecode.h"

typedef enum { LINK_NONE, LINK_WORD, LINK_SINGLE, LINK_DOUBLE } Link;

typedef struct {
    uint8_t gives, takes; /* Link */
    bool takes_index;     /* c instead of b */
    bool commutes;
} Linkage;

/* clang-format off */
#define SYMMETRIC(name) (INTEGER_##name == INTEGER_ADD || INTEGER_##name == INTEGER_MUL || INTEGER_##name >= INTEGER_AND)
#define INTEGER_ROWS(unused, name)                                                                 \
    [OP_##name##_32] = {LINK_WORD, LINK_WORD, .commutes = SYMMETRIC(name)},                        \
    [OP_##name##_64] = {LINK_WORD, LINK_WORD, .commutes = SYMMETRIC(name)},                        \
    [OP_##name##_32_K] = {LINK_WORD, LINK_WORD}, [OP_##name##_64_K] = {LINK_WORD, LINK_WORD},
#define COMPARISON_ROWS(unused, name)                                                              \
    [OP_SET_##name] = {LINK_WORD}, [OP_SET_##name##_K] = {LINK_WORD},                              \
    [OP_SELECT_IF_##name] = {LINK_WORD}, [OP_IF_##name##_K] = {.takes = LINK_WORD},                \
    [OP_IF_##name] = {.takes = LINK_WORD, .commutes = INTEGER_##name <= INTEGER_NE},
/* Swapping could change which of two NaNs comes out, and all ways of lowering must agree. */
#define FLOAT_ROWS(unused, name)                                                                   \
    [OP_F##name##_32] = {LINK_SINGLE, LINK_SINGLE}, [OP_F##name##_32_K] = {LINK_SINGLE, LINK_SINGLE}, \
    [OP_F##name##_64] = {LINK_DOUBLE, LINK_DOUBLE}, [OP_F##name##_64_K] = {LINK_DOUBLE, LINK_DOUBLE},
#define LOADED(size) ((size) <= 8 ? LINK_WORD : LINK_NONE)
#define LOAD_ROWS(unused, size)                                                                    \
    [OP_LOAD_##size] = {LOADED(size), LINK_WORD}, [OP_LOAD_##size##_GLOBAL] = {LOADED(size)},      \
    [OP_LOAD_##size##_INDEXED] = {LOADED(size), LINK_WORD, true}, [OP_GET_##size] = {LOADED(size)},

static const Linkage linkages[OPCODE_COUNT] = {
    FAST_INTEGER_OPERATIONS(INTEGER_ROWS, )
    INTEGER_PREDICATES(COMPARISON_ROWS, )
    FAST_FLOAT_OPERATIONS(FLOAT_ROWS, )
    ACCESS_SIZES(LOAD_ROWS, )
    [OP_IF_ANY] = {.takes = LINK_WORD}, [OP_IF_NONE] = {.takes = LINK_WORD},
    [OP_SWITCH_DENSE] = {.takes = LINK_WORD}, [OP_SEXT] = {LINK_WORD, LINK_WORD},
    [OP_ADDRESS] = {LINK_WORD, LINK_WORD, true}, [OP_ADDRESS_GLOBAL] = {LINK_WORD},
    [OP_SELECT] = {LINK_WORD, LINK_WORD}, [OP_SELECT_K] = {LINK_WORD}, [OP_FUNNEL] = {LINK_WORD},
    [OP_FSQRT_64] = {LINK_DOUBLE, LINK_DOUBLE},
    [OP_FMULADD_32] = {LINK_SINGLE}, [OP_FMULADD_32_K] = {LINK_SINGLE}, [OP_FROM_INTEGER_32] = {LINK_SINGLE},
    [OP_FMULADD_64] = {LINK_DOUBLE}, [OP_FMULADD_64_K] = {LINK_DOUBLE}, [OP_FROM_INTEGER_64] = {LINK_DOUBLE},
};
/* clang-format on */

static bool link_to_previous(Op *op, const OpPlace *place) {
    const Linkage linkage = linkages[place->opcode];
    /* A jump can arrive at a point, and then the op before it has not just run. */
    if (place->point != NO_POINT)
        return false;
    if (!linkage.takes || linkages[place[-1].opcode].gives != linkage.takes)
        return false;
    const uint32_t computed = op[-1].a;
    if (linkage.commutes && op->c == computed) {
        op->c = op->b;
        op->b = computed;
    }
    return (linkage.takes_index ? op->c : op->b) == computed;
}

void chain_ops(Op *ops, const OpPlace *places, uint32_t count) {
    ops[0].handler = dispatch_handler(places[0].opcode, false);
    for (uint32_t i = 1; i < count; i++) {
        const bool chained = link_to_previous(&ops[i], &places[i]);
        ops[i].handler = dispatch_handler(places[i].opcode, chained);
    }
}
