/* floats.c: fenv.h. An fenv_t or fexcept_t holds the machine's own form, which only these read. */
#include "engine/vm/library/library.h"

#define DEFAULT_ENVIRONMENT UINT64_MAX /* FE_DFL_ENV */

enum { ROUNDING_SHIFT = 8 }; /* in an fenv_t, above the raised exceptions */

/* AArch64 lacks x86's second bit, which is for subnormal operands. */
static unsigned exceptions_argument(const Call *call, uint32_t index) {
    const uint64_t given = call->words[index];
    return (host_is_aarch64(call->vm) ? (given & 1) | (given & ~1u) << 1 : given) & RAISED_ANY;
}

static uint64_t c_testexcept(Call *call) {
    const unsigned raised = host_floats(call->vm)->raised & exceptions_argument(call, 0);
    return host_is_aarch64(call->vm) ? (raised & 1) | raised >> 1 : raised;
}

static uint64_t c_clearexcept(Call *call) {
    host_floats(call->vm)->raised &= ~exceptions_argument(call, 0);
    return 0;
}

static uint64_t c_raiseexcept(Call *call) {
    host_floats(call->vm)->raised |= exceptions_argument(call, 0);
    return 0;
}

static uint64_t c_getexceptflag(Call *call) {
    memory_store(call->vm, call->words[0], 2,
                 host_floats(call->vm)->raised & exceptions_argument(call, 1));
    return 0;
}

static uint64_t c_setexceptflag(Call *call) {
    FloatEnvironment *floats = host_floats(call->vm);
    const unsigned chosen = exceptions_argument(call, 1);
    floats->raised &= ~chosen;
    floats->raised |= memory_load(call->vm, call->words[0], 2) & chosen;
    return 0;
}

static uint64_t number_of(const Call *call, FloatRounding rounding) {
    static const uint32_t aarch64[] = {0, 0x800000, 0x400000, 0xc00000};
    return host_is_aarch64(call->vm) ? aarch64[rounding] : rounding << 10;
}

static uint64_t c_getround(Call *call) { return number_of(call, host_floats(call->vm)->rounding); }

static uint64_t c_setround(Call *call) {
    for (FloatRounding rounding = ROUND_TO_NEAREST; rounding <= ROUND_TOWARD_ZERO; rounding++)
        if (number_of(call, rounding) == (uint32_t)call->words[0]) {
            host_floats(call->vm)->rounding = rounding;
            return 0;
        }
    return 1;
}

/* variant: whether it goes on to clear the exceptions. */
static uint64_t c_getenv(Call *call) {
    FloatEnvironment *floats = host_floats(call->vm);
    store_word(call->vm, call->words[0], floats->rounding << ROUNDING_SHIFT | floats->raised);
    if (call->row->variant)
        floats->raised = 0;
    return 0;
}

/* variant: whether the exceptions that are raised stay so. */
static uint64_t c_setenv(Call *call) {
    FloatEnvironment *floats = host_floats(call->vm);
    const uint64_t saved =
        call->words[0] == DEFAULT_ENVIRONMENT ? 0 : load_word(call->vm, call->words[0]);
    floats->rounding = saved >> ROUNDING_SHIFT & 3;
    floats->raised = (saved & RAISED_ANY) | (call->row->variant ? floats->raised : 0);
    return 0;
}

const LibraryRow float_environment_rows[] = {
    {"fetestexcept", c_testexcept},
    {"feclearexcept", c_clearexcept},
    {"feraiseexcept|fesetexcept", c_raiseexcept},
    {"fegetexceptflag", c_getexceptflag},
    {"fesetexceptflag", c_setexceptflag},
    {"fegetround", c_getround},
    {"fesetround", c_setround},
    {"fegetenv", c_getenv, false},
    {"feholdexcept", c_getenv, true},
    {"fesetenv", c_setenv, false},
    {"feupdateenv", c_setenv, true},
    {"fegetexcept|fedisableexcept", return_variant},
    {0},
};
