/* share_verdict.h: the verdict of a job that was given one shard of a commit. */
#pragma once

#include "engine/compare/verdict.h"

/* The job cannot have the other shards, so that they are missing becomes a note. */
bool verdict_excuse_other_shards(Arena *arena, Verdict *verdict, Error *error);
