/* blobs.h: content, stored once under its digest. Private to this folder; write.h and read.h
 * declare the rest of blobs.c. */
#pragma once

#include "engine/store/database.h"
#include "engine/store/write.h"

/* As store_prepare_blob, but the empty text is no blob. */
bool blob_prepare_optional(Store *store, Arena *arena, Text content, PreparedBlob *blob,
                           Error *error);
/* NO_BLOB if it is not present, or on failure. */
BlobId blob_put(Access *access, const PreparedBlob *blob);
/* Prepares and puts in one go, for small things on the writing thread. */
BlobId blob_put_text(Access *access, Text content);
