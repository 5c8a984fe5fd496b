/* result.h: what a case's run left behind, in a form that holds no address. */
#pragma once

#include "engine/run/cases/arguments.h"

typedef struct {
    LlvmTypeId type;       /* of what it returned, or i32 for an exit status; void if neither */
    const uint64_t *words; /* that value */
    CaseValue returned;    /* the same, spelt like an argument */
    Digest memory;         /* of what the arguments and that value reach */
    Digest all;            /* of that memory and the value */
} CaseResult;

/* Fills in the rest from type and words. Memory counts only if the entry `returned`: how far a run
 * got before it stopped depends on the optimizer. */
void result_describe(Arena *arena, const CaseArguments *arguments, bool returned,
                     CaseResult *result);

/* What a run did besides. All is empty unless it returned or exited, for the same reason. */
typedef struct {
    Text errors;          /* stderr */
    VmFileList files;     /* as it left them */
    HandleVector changed; /* the variables (variables.h) that it changed after the constructors */
} CaseEffects;

/* For RunSummary.effects. It also covers what the result reaches through tagged pointers.
 * `returned` is NULL unless the entry returned. */
Digest effects_digest(Arena *arena, const CaseArguments *arguments, const CaseResult *returned,
                      const CaseEffects *effects);

/* All of it lasts only as long as the run's machine. */
struct FinishedRun {
    CaseArguments *arguments;
    const CaseResult *result;
    const CaseEffects *effects;
    const RunSummary *summary;
};
