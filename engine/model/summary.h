/* summary.h: what is known of a file and its functions without loading any code. */
#pragma once

#include "engine/model/handles.h"
#include "engine/model/metrics.h"
#include "engine/model/stage.h"

/* In order of weight; see docs/diffs.md. */
typedef enum {
    STATUS_SAME,
    STATUS_MOVED,
    STATUS_FACTS,
    STATUS_CHANGED,
    STATUS_ADDED,
    STATUS_REMOVED,
    STATUS_COUNT
} Status;

extern const char *const status_names[STATUS_COUNT];

/* More differs than source positions: `facts`, `changed`, `added` or `removed`. */
static inline bool status_changes_code_or_facts(Status status) { return status >= STATUS_FACTS; }
/* The instructions differ: `changed`, `added` or `removed`. */
static inline bool status_changes_code(Status status) { return status >= STATUS_CHANGED; }

/* Two listings have the first status whose hashes agree, else STATUS_CHANGED. The item's own
 * name is in none of them, so a renamed function keeps its hashes. */
typedef struct {
    Digest same;  /* code, inferred facts and source positions held in code */
    Digest moved; /* code and inferred facts */
    Digest facts; /* code alone */
} CodeHashes;

Status status_of_hashes(const CodeHashes *before, const CodeHashes *after);

/* An alias of a function is a function with its target's body. */
typedef enum { ITEM_FUNCTION, ITEM_GLOBAL } ItemKind;

/* A defined function or global. */
typedef struct {
    ItemKind kind;
    Text symbol;  /* raw, without sigil or quotes; unique in its file */
    Text key;     /* what pairs it across commits: no hashes or counters, so not always unique */
    Text display; /* demangled */
    bool internal, kernel;
    CodeHashes hashes;
    Metrics metrics;
    const Text *callees;  /* raw symbols that it calls directly, each once */
    const Text *mentions; /* the other raw symbols that it names, each once */
    uint32_t callee_count, mention_count;
    /* These three move with every added comment, so they are no part of what is stored by content.
     */
    Text source_file;
    uint32_t source_line; /* 0 if unknown */
    uint32_t raw_line;    /* where it starts in the compiler's output */
} ItemSummary;

/* One file of compiler output. A crate's codegen units share their module and stage. */
typedef struct {
    Text path;                         /* below the PATH that was given */
    Text module;                       /* "a/x" */
    Stage stage;                       /* its format is unknown_format if the file is unreadable */
    Digest content;                    /* of the file as it was given */
    Text compiler, target, cpu, flags; /* each empty if unknown */
    Text problem;          /* why it is unreadable, as "file:line:column: reason"; else empty */
    Text note;             /* advice for the reader of the report, such as whose IR this is */
    uint32_t opaque_count; /* pieces of syntax that the reader does not know */
    bool derived;          /* made by irlens (a residual); never exported */
    const struct ManifestFile *captured; /* what `capture` knows of it; or NULL */
    ItemSummary *items;
    uint32_t item_count;
} FileSummary;

/* A source file that debug info names. */
typedef struct {
    Text name;     /* as positions spell it */
    Text folder;   /* the compilation's folder, which a relative name starts from; may be empty */
    Text checksum; /* MD5 in lower-case hexadecimal; empty if there is none */
} SourceReference;

/* Its callees and then its mentions. */
static inline uint32_t item_reference_count(const ItemSummary *item) {
    return item->callee_count + item->mention_count;
}

static inline Text item_reference(const ItemSummary *item, uint32_t index) {
    if (index < item->callee_count)
        return item->callees[index];
    return item->mentions[index - item->callee_count];
}

/* The global that holds what a file says of all its code, such as the target and the code model. */
#define MODULE_FLAGS_ITEM "module flags"
/* The global that stands for a binary as a whole. Its METRIC_BYTES are those of all sections that
 * are loaded, and it has a metric for each of these, such as "section .text". */
#define WHOLE_FILE_ITEM "(file)"
#define SECTION_METRIC_PREFIX "section "
#define FILE_BYTES_METRIC "file_bytes" /* with debug info and symbols */
#define COLD_BYTES_METRIC "cold_bytes" /* of the part of a function that gcc has moved away */
