/* shards.c: the rule shard-missing. */
#include "engine/store/shards.h"

#include "engine/compare/rules/rules.h"

bool check_shards(Judge *judge) {
    const Snapshot *commit = judge->comparison->after;
    if (commit->missing_shards.count == 0)
        return true;
    Draft draft = draft_new(judge, RULE_SHARD_MISSING);
    const Text shards = shards_describe(judge->arena, &commit->missing_shards);
    /* With the commit in its id, a shard that is missing again is a new finding again. */
    draft.finding.subject =
        arena_format(judge->arena, "%.*s %s", TEXT_FORMAT(commit->name), shards.bytes);
    draft_explain(judge, &draft, "Merge the store of every shard's job.");
    draft_submit(judge, &draft, "The commit lacks %s, whose modules were not checked.",
                 shards.bytes);
    return true;
}
