/* history.h: what a compiler's passes did to one module, as a dump of them tells.
 *
 * A *step* is one run of a pass that left some function in a new *version*. A version's text is
 * free of metadata, whose numbers mean nothing outside one dump, and is kept as a delta from the
 * version before it. All that is no function, such as globals and declarations, is the *prelude*,
 * which has versions like a function. A history lives in one arena. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/table.h"
#include "engine/model/stage.h"

typedef enum {
    VERSION_WHOLE,
    VERSION_PARTIAL, /* it has changed, and the dump shows too little to tell how; no text */
    VERSION_REMOVED, /* no text */
    VERSION_KIND_COUNT
} VersionKind;

typedef struct {
    uint32_t step;
    uint8_t kind;    /* VersionKind */
    bool is_machine; /* MachineIR; else LLVM IR */
    /* Its pass is known to have changed the function. That is not so at first sight of it, or if
     * the change may be that of a partial version before. */
    bool is_change;
    uint32_t size;
    Text delta;
    uint32_t instructions, vector_instructions; /* for a partial one, those of the one before */
} PassVersion;

typedef struct {
    Text symbol; /* empty for the prelude */
    VECTOR(PassVersion) versions;
} PassFunction;

typedef struct {
    Text name;    /* as the dump spells it; empty for the start */
    uint32_t run; /* its index among the runs; not stored */
} PassStep;

#define WHOLE_MODULE UINT32_MAX

/* Any run of a pass, whether it changed something or not. */
typedef struct {
    Text name;
    uint32_t function; /* or WHOLE_MODULE */
} PassRun;

/* Why a case gives different results at two stages. */
typedef struct {
    Text case_name, sentences;
} PassBlame;

enum { PRELUDE = 0 };

typedef struct {
    VECTOR(PassStep) steps;
    VECTOR(PassFunction) functions; /* the prelude first */
    Interner symbols;               /* parallel to them */
    VECTOR(PassRun) runs;           /* not stored */
    VECTOR(PassBlame) blames;
    Text warning; /* such as that the dump was cut short; or empty */
} PassHistory;

/* By symbol, or else by its name without parameters. NULL if there is none. */
const PassFunction *pass_history_find(const PassHistory *history, Text name);
static inline Text pass_name_of(const PassHistory *history, const PassVersion *version) {
    return history->steps.items[version->step].name;
}

/* Reads a function's versions in order. Start with `SCOPED(version_cursor_release)
 * VersionCursor cursor = {.function = function}`. */
typedef struct {
    const PassFunction *function;
    uint32_t next;
    const PassVersion *version; /* the one at hand */
    Buffer text;                /* of the latest whole one */
} VersionCursor;

/* False after the last, and if a delta is damaged. */
bool version_cursor_next(VersionCursor *cursor);
/* Goes on to the last version of that step or an earlier one, and at least to the first. */
void version_cursor_seek(VersionCursor *cursor, uint32_t step);
void version_cursor_release(VersionCursor *cursor);

/* Where the store keeps the history of a module, for the stages with that label or for all. */
Text pass_history_path(Arena *arena, Text module, Text label);
void pass_history_pack(const PassHistory *history, Buffer *out);
bool pass_history_unpack(Arena *arena, Text blob, PassHistory *history, Error *error); /* borrows */
