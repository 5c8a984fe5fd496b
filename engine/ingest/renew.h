/* renew.h: derives again, from the archive, what another version of irlens derived. */
#pragma once

#include "engine/ingest/ingest.h"

/* Within a transaction. commit may be NO_COMMIT. */
bool commit_renew(Store *store, CommitId commit, const WorkOptions *options, Error *error);
