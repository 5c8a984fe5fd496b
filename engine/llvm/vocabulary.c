/* vocabulary.c: the lists of words, and the table that is built from them once. */
#include "engine/llvm/vocabulary.h"

#include <pthread.h>

#include "engine/llvm/module.h"

static const char facts[] =
    "align allocalign allockind allocptr allocsize argmemonly captures cold convergent "
    "dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null dso_local "
    "dso_preemptable hot immarg inaccessiblemem_or_argmemonly inaccessiblememonly initializes "
    "inlinehint inrange local_unnamed_addr memory mustprogress noalias nocallback nocapture "
    "nocreateundeforpoison nofpclass nofree nonnull norecurse noreturn nosync noundef nounwind "
    "range readnone readonly returned speculatable unnamed_addr willreturn writable writeonly";

static const char keywords[] =
    /* Globals. */
    "addrspace alias code_model comdat constant default dllexport dllimport externally_initialized "
    "gc global hidden ifunc partition personality prefix prologue protected section thread_local "
    "no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit prefalign "
    /* Instructions. */
    "acq_rel acquire alignstack caller catch filter from inteldialect monotonic release seq_cst "
    "sideeffect syncscope to unordered unwind within x ... cc "
    "xchg nand max min umax umin fmax fmin fmaximum fminimum uinc_wrap udec_wrap usub_cond "
    "usub_sat "
    /* Attributes that change what code is made. */
    "alwaysinline builtin byref byval coro_elide_safe coro_only_destroy_when_complete "
    "denormal_fpenv disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern "
    "hybrid_patchable inreg jumptable minsize naked nest no_sanitize_coverage nobuiltin nocf_check "
    "nodivergencesource noduplicate noext noimplicitfloat noinline nomerge nonlazybind nooutline "
    "noprofile noredzone nosanitize_bounds nosanitize_coverage null_pointer_is_valid optdebug "
    "optforfuzzing optnone optsize preallocated presplitcoroutine returns_twice safestack "
    "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag "
    "sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread "
    "sanitize_type shadowcallstack signext skipprofile speculative_load_hardening sret ssp sspreq "
    "sspstrong strictfp swiftasync swiftself uwtable vscale_range zeroext "
    /* Calling conventions that do not end in "cc". */
    "aarch64_sve_vector_pcs aarch64_vector_pcs amdgpu_cs amdgpu_cs_chain amdgpu_cs_chain_preserve "
    "amdgpu_es amdgpu_gfx amdgpu_gfx_whole_wave amdgpu_gs amdgpu_hs amdgpu_kernel amdgpu_ls "
    "amdgpu_ps amdgpu_vs ptx_device ptx_kernel spir_func spir_kernel "
    "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x1 "
    "aarch64_sme_preservemost_from_x2";

static const char constants[] = "asm blockaddress dso_local_equivalent false no_cfi none null "
                                "poison ptrauth splat true undef zeroinitializer";
static const char entities[] =
    "attributes declare define deplibs module source_filename uselistorder uselistorder_bb";

static const char *const linkages[] = {
    [LLVM_LINKAGE_EXTERNAL] = "external",
    [LLVM_LINKAGE_PRIVATE] = "private",
    [LLVM_LINKAGE_INTERNAL] = "internal",
    [LLVM_LINKAGE_AVAILABLE_EXTERNALLY] = "available_externally",
    [LLVM_LINKAGE_LINKONCE] = "linkonce",
    [LLVM_LINKAGE_LINKONCE_ODR] = "linkonce_odr",
    [LLVM_LINKAGE_WEAK] = "weak",
    [LLVM_LINKAGE_WEAK_ODR] = "weak_odr",
    [LLVM_LINKAGE_COMMON] = "common",
    [LLVM_LINKAGE_APPENDING] = "appending",
    [LLVM_LINKAGE_EXTERN_WEAK] = "extern_weak",
};

static const char *const types[] = {
    [LLVM_TYPE_VOID] = "void",         [LLVM_TYPE_HALF] = "half",
    [LLVM_TYPE_BFLOAT] = "bfloat",     [LLVM_TYPE_FLOAT] = "float",
    [LLVM_TYPE_DOUBLE] = "double",     [LLVM_TYPE_X86_FP80] = "x86_fp80",
    [LLVM_TYPE_FP128] = "fp128",       [LLVM_TYPE_PPC_FP128] = "ppc_fp128",
    [LLVM_TYPE_POINTER] = "ptr",       [LLVM_TYPE_LABEL] = "label",
    [LLVM_TYPE_METADATA] = "metadata", [LLVM_TYPE_OTHER] = "token x86_mmx x86_amx target",
};

#define WORD(word_role, word_type)                                                                 \
    {                                                                                              \
        .role = word_role, .opcode = LLVM_WORD_NONE, .flag = LLVM_WORD_NONE,                       \
        .predicate = LLVM_WORD_NONE, .linkage = LLVM_WORD_NONE, .type = word_type                  \
    }
static const LlvmWord unknown_word = WORD(LLVM_ROLE_UNKNOWN, LLVM_WORD_NONE);
static const LlvmWord plain_keyword = WORD(LLVM_ROLE_KEYWORD, LLVM_WORD_NONE);
static const LlvmWord integer_type = WORD(LLVM_ROLE_TYPE, LLVM_TYPE_INTEGER);
static const LlvmWord byte_type = WORD(LLVM_ROLE_TYPE, LLVM_TYPE_OTHER);
static const LlvmWord number_word = WORD(LLVM_ROLE_CONSTANT, LLVM_WORD_NONE);

static LlvmWord table[2048];
static pthread_once_t table_once = PTHREAD_ONCE_INIT;

/* The slot that holds the word, or the free one where it belongs. */
static LlvmWord *find_slot(Text spelling) {
    const unsigned char *bytes = (const unsigned char *)spelling.bytes;
    const size_t hash = spelling.length * 577 + bytes[0] * (size_t)131 +
                        bytes[spelling.length / 2] * 29 + bytes[spelling.length - 1];
    size_t at = hash % COUNT_OF(table);
    while (table[at].spelling.length && !text_equal(table[at].spelling, spelling))
        at = (at + 1) % COUNT_OF(table);
    return &table[at];
}

/* A word that is defined again takes the new role, and keeps its other meanings. */
static LlvmWord *define_word(Text spelling, LlvmRole role) {
    LlvmWord *word = find_slot(spelling);
    if (!word->spelling.length)
        *word = unknown_word;
    word->spelling = spelling;
    word->role = role;
    return word;
}

static void define_words(const char *list, LlvmRole role) {
    Text rest = text_of(list);
    for (Text spelling; text_split(&rest, ' ', &spelling);)
        define_word(spelling, role);
}

static void build_table(void) {
#define AS_INFERRED(constant, spelling, inferred) inferred,
    static const bool inferred[] = {LLVM_FLAGS(AS_INFERRED)};
    for (LlvmOpcode opcode = 0; opcode < LLVM_OPCODE_COUNT; opcode++)
        if (opcode != LLVM_OPAQUE)
            define_word(text_of(llvm_opcodes[opcode].spelling), LLVM_ROLE_KEYWORD)->opcode = opcode;
    for (LlvmFlag flag = 0; flag < LLVM_FLAG_COUNT; flag++) {
        const LlvmRole role = inferred[flag] ? LLVM_ROLE_FACT : LLVM_ROLE_KEYWORD;
        define_word(text_of(llvm_flag_spellings[flag]), role)->flag = flag;
    }
    for (LlvmPredicate i = 0; i < LLVM_PREDICATE_COUNT; i++)
        define_word(text_of(llvm_predicate_spellings[i]), LLVM_ROLE_KEYWORD)->predicate = i;
    for (LlvmLinkage linkage = 0; linkage < COUNT_OF(linkages); linkage++)
        define_word(text_of(linkages[linkage]), LLVM_ROLE_KEYWORD)->linkage = linkage;
    for (LlvmTypeKind kind = 0; kind < COUNT_OF(types); kind++) {
        Text rest = text_of(types[kind]);
        for (Text spelling; text_split(&rest, ' ', &spelling);)
            define_word(spelling, LLVM_ROLE_TYPE)->type = kind;
    }
    define_words(keywords, LLVM_ROLE_KEYWORD);
    define_words(facts, LLVM_ROLE_FACT);
    define_words(constants, LLVM_ROLE_CONSTANT);
    define_words(entities, LLVM_ROLE_ENTITY);
}

/* Whether all that follows the prefix is a number. */
static bool is_numbered(Text spelling, size_t prefix_length) {
    for (size_t i = prefix_length; i < spelling.length; i++)
        if (!byte_is_digit(spelling.bytes[i]))
            return false;
    return spelling.length > prefix_length;
}

/* u0x1F, s0x1F or f0x3F800000. */
static bool is_hexadecimal(Text spelling) {
    return strchr("usf", spelling.bytes[0]) && text_starts_with(text_from(spelling, 1), "0x");
}

/* fastcc or cc10. */
static bool is_convention(Text spelling) {
    if (text_ends_with(spelling, "cc"))
        return true;
    return text_starts_with(spelling, "cc") && is_numbered(spelling, 2);
}

const LlvmWord *llvm_word(Text spelling) {
    assert(spelling.length > 0);
    if (spelling.bytes[0] == 'i' && is_numbered(spelling, 1))
        return &integer_type;
    pthread_once(&table_once, build_table);
    const LlvmWord *word = find_slot(spelling);
    if (word->spelling.length)
        return word;
    if (spelling.bytes[0] == 'b' && is_numbered(spelling, 1))
        return &byte_type;
    if (is_hexadecimal(spelling))
        return &number_word;
    return is_convention(spelling) ? &plain_keyword : &unknown_word;
}
