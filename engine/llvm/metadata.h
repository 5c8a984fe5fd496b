/* metadata.h: metadata and debug info. Over half of a file is metadata, so the parser only
 * indexes the nodes, and these functions read one when asked. Texts are borrowed from the file. */
#pragma once

#include "engine/llvm/module.h"

uint32_t llvm_metadata_offset(const LlvmModule *module, uint32_t number); /* or LLVM_NONE */
/* What follows "!N = ", less "distinct", to the end of the node; empty if there is no such node. */
Text llvm_metadata_node(const LlvmModule *module, uint32_t number);
Text llvm_metadata_named(const LlvmModule *module, const char *name); /* "!{!0, !1}" */
/* N for the text "!N"; else LLVM_NONE. */
uint32_t llvm_metadata_number(Text reference);
/* Takes the next item off a node: "i32 4" or "!7" from "!{...}", "line: 3" from "!DIFile(...)".
 * Start with *position = 0. */
bool llvm_metadata_next(Text node, size_t *position, Text *item);
/* The first item of a node; or empty. */
Text llvm_metadata_first(Text node);
/* The value of a specialized node's field, a string without its quotes; or empty. */
Text llvm_metadata_field(Text node, const char *name);
/* The node that "!name !N" attaches, or LLVM_NONE. span is an instruction's from its
 * attachments_start, or a function's `trailing`. */
uint32_t llvm_find_attachment(const LlvmModule *module, LlvmSpan span, const char *name);

typedef struct {
    uint32_t line, column;
    uint32_t scope;      /* a node */
    uint32_t inlined_at; /* a location's node, or LLVM_NONE */
} LlvmLocation;

typedef struct {
    uint32_t subprogram; /* its node */
    Text name, file;     /* escapes are kept; see llvm_unescape */
    uint32_t line;
} LlvmScope;

/* Both are false if node is LLVM_NONE or not of the kind. */
bool llvm_read_location(const LlvmModule *module, uint32_t node, LlvmLocation *location);
/* The source function around a scope, with the file of the scope itself. */
bool llvm_read_scope(const LlvmModule *module, uint32_t node, LlvmScope *scope);

/* The bytes that a quoted string or name stands for: text itself if it has no escape. */
Text llvm_unescape(Arena *arena, Text text);
