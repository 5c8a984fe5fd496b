/* architectures.h: the instruction sets of native assembly. */
#pragma once

#include "engine/formats/assembly/body.h"

extern const Dialect x86_att_dialect, x86_intel_dialect, arm_dialect, riscv_dialect;

/* What is peculiar to one architecture's stack frames. */
typedef struct {
    /* By how many bytes an instruction grows the stack; 0 if it does not. */
    int64_t (*growth)(const BodyLine *line);
    /* The registers whose saving LLVM also calls a spill, for word_in. */
    const char *callee_saved;
} FrameRules;

/* Sets stack bytes and, where the compiler marks them, spills. */
void frame_measure(const Body *body, const FrameRules *rules, Metrics *metrics);
/* Its last number, negated if a minus sign precedes it; 0 if it has none that fits 32 bits. */
int64_t line_immediate(const BodyLine *line);
