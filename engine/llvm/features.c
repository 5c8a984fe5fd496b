/* features.c: clang lists a function's features, and rustc names only its processor. */
#include "engine/llvm/features.h"

bool llvm_is_for_x86(const LlvmModule *module) {
    const Text triple = module->triple;
    return !triple.length || text_starts_with(triple, "x86") || text_contains(triple, "86-");
}

static bool is_among(Text cpu, const char *names) {
    for (Text rest = text_of(names), name; text_split(&rest, ' ', &name);)
        if (text_equal(cpu, name))
            return true;
    return false;
}

static LlvmFeatures x86_target(Text features, Text cpu) {
    const bool names_cpu_alone = cpu.length && !text_contains(features, "+sse");
    const bool is_baseline = !cpu.length || is_among(cpu, "x86-64 generic pentium4 i686 core2 k8");
    const bool is_before_avx =
        is_baseline || is_among(cpu, "x86-64-v2 penryn nehalem westmere silvermont goldmont");
    const bool is_before_fma = is_before_avx || is_among(cpu, "sandybridge ivybridge btver2");
    LlvmFeatures target = {.is_x86 = true};
    target.has_fma = text_contains(features, "+fma") || text_contains(features, "+avx512");
    if (names_cpu_alone && !is_before_fma && !text_contains(features, "-fma"))
        target.has_fma = true;
    target.has_avx = text_contains(features, "+avx") || (names_cpu_alone && !is_before_avx);
    target.has_sse4 = !is_baseline || target.has_avx || text_contains(features, "+sse4");
    return target;
}

/* 32-bit Arm multiplies and adds in one instruction, but rounds twice. */
static bool other_has_fma(Text triple, Text features) {
    static const char *const fusing[] = {"aarch64", "arm64",  "powerpc",  "s390x",
                                         "nvptx",   "amdgcn", "loongarch"};
    for (size_t i = 0; i < COUNT_OF(fusing); i++)
        if (text_starts_with(triple, fusing[i]))
            return true;
    return text_starts_with(triple, "riscv") && text_contains(features, "+d,");
}

LlvmFeatures llvm_function_features(const LlvmModule *module, const LlvmFunction *body) {
    Text features = {0}, cpu = {0};
    llvm_find_attribute(module, body->trailing, "target-features", &features);
    llvm_find_attribute(module, body->trailing, "target-cpu", &cpu);
    if (llvm_is_for_x86(module))
        return x86_target(features, cpu);
    return (LlvmFeatures){.has_sse4 = true, .has_fma = other_has_fma(module->triple, features)};
}
