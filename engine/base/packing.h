/* packing.h: the variable-length encoding that stored blobs are made of. */
#pragma once

#include "engine/base/buffer.h"
#include "engine/base/digest.h"

void pack_unsigned(Buffer *buffer, uint64_t number);
void pack_signed(Buffer *buffer, int64_t number);
void pack_handle(Buffer *buffer, uint32_t handle); /* UINT32_MAX, "none", takes one byte */
void pack_text(Buffer *buffer, Text text);
void pack_digest(Buffer *buffer, Digest digest);

/* Reads what pack_* wrote. A damaged blob sets `failed` and yields zeros, so check at the end. */
typedef struct {
    Text rest;
    bool failed;
} Unpacker;

uint64_t unpack_unsigned(Unpacker *unpacker);
int64_t unpack_signed(Unpacker *unpacker);
/* A handle below limit, or UINT32_MAX for "none"; anything else fails. */
uint32_t unpack_handle(Unpacker *unpacker, uint32_t limit);
/* The number of items to come, each of at least one byte, so it is safe to allocate for. */
uint32_t unpack_count(Unpacker *unpacker);
Text unpack_text(Unpacker *unpacker); /* borrowed from the blob */
Digest unpack_digest(Unpacker *unpacker);
