/* seals.h: digests of the rows that are not addressed by content. SQLite has no checksums, so
 * without a seal a flipped bit in a path, or a lost row, would pass for the truth. */
#pragma once

#include "engine/store/database.h"

typedef enum {
    SEAL_COMMIT,
    SEAL_DERIVATION,
    SEAL_PAIR,
    SEAL_BUILD,
    SEAL_KEPT,
    SEAL_KIND_COUNT
} SealKind;

/* Before changing what a seal covers. New rows have no seal to break. */
void seal_break(Access *access, SealKind kind, int64_t id);
/* At the end of a transaction: seals all that is unsealed. */
void seals_renew(Access *outer);
/* Reports damage. Rows whose seal the open transaction has broken are not checked. */
void seal_check(Access *outer, SealKind kind, int64_t id);
