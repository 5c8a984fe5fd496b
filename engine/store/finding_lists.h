/* finding_lists.h: a list of findings as blobs. Private to this folder.
 *
 * A commit's list repeats the open findings of its base's, so lists are cut into pieces that they
 * can share. A piece is a *leaf*, which holds packed findings, or a *branch*, which holds a zero
 * byte and then the digests of other pieces. What a piece ends with decides that it ends there, not
 * its length. So a finding that comes or goes changes one leaf and the branches above it. */
#pragma once

#include "engine/model/finding.h"
#include "engine/store/database.h"

/* Returns the top piece; NO_BLOB for the empty list, or on failure. */
BlobId finding_list_put(Access *access, const FindingList *findings);
bool finding_list_load(Store *store, Arena *arena, BlobId top, FindingList *findings, Error *error);
