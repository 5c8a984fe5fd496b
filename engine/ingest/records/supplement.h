/* supplement.h: what records say of a stage's code: lattice annotations, call links, metrics and
 * findings. It lives in its subject's arena. */
#pragma once

#include "engine/ingest/records/reader.h"

/* Start with {0}. */
typedef struct {
    struct ItemSupplement *items; /* by item; NULL until a record names one */
    TextVector findings;          /* each packed */
} Supplement;

/* Adds one file's records. See records_read. */
void supplement_read(RecordReader *reader, Text content, Supplement *supplement);
/* Changes a function as its records say, which leaves its hashes as they are. What is new lives in
 * arena. */
void supplement_apply(Arena *arena, const Supplement *supplement, uint32_t item,
                      ItemSummary *summary, Listing *listing, Annotations *annotations);
/* As the blob SUPPLIED_FINDINGS holds them. */
void supplement_pack_findings(const Supplement *supplement, Buffer *out);
