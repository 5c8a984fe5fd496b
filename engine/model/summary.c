/* summary.c: statuses. */
#include "engine/model/summary.h"

const char *const status_names[STATUS_COUNT] = {
    [STATUS_SAME] = "same",       [STATUS_MOVED] = "moved", [STATUS_FACTS] = "facts",
    [STATUS_CHANGED] = "changed", [STATUS_ADDED] = "added", [STATUS_REMOVED] = "removed",
};

Status status_of_hashes(const CodeHashes *before, const CodeHashes *after) {
    if (digest_equal(before->same, after->same))
        return STATUS_SAME;
    if (digest_equal(before->moved, after->moved))
        return STATUS_MOVED;
    if (digest_equal(before->facts, after->facts))
        return STATUS_FACTS;
    return STATUS_CHANGED;
}
