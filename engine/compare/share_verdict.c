/* share_verdict.c: changes a loaded verdict; what is stored stays, for `check`. */
#include "engine/compare/share_verdict.h"

#include "engine/compare/sentence.h"

bool verdict_excuse_other_shards(Arena *arena, Verdict *verdict, Error *error) {
    FindingList *findings = &verdict->findings;
    uint32_t at = 0;
    while (at < findings->count && rule_named(findings->items[at].rule) != RULE_SHARD_MISSING)
        at++;
    if (at == findings->count)
        return true;
    Finding finding = findings->items[at];
    verdict->counts[finding.severity]--;
    verdict->counts[SEVERITY_NOTE]++;
    finding.severity = SEVERITY_NOTE;
    /* Notes come last. */
    for (; at + 1 < findings->count; at++)
        findings->items[at] = findings->items[at + 1];
    findings->items[at] = finding;
    SCOPED(buffer_release) Buffer sentence = {0};
    if (!sentence_of_verdict(verdict, &sentence, error))
        return false;
    verdict->sentence = buffer_finish(&sentence, arena);
    return true;
}
