/* contrast.c: words for what a run did. A finding's id is made from them, so they must not change.
 */
#include "engine/model/contrast.h"

enum { SHOWN_BEFORE_DIFFERENCE = 30 };

Text run_describe_end(Arena *arena, const RunSummary *run) {
    if (!outcome_is_normal_end(run->outcome)) {
        const char *verb = run->outcome == OUTCOME_LIMIT ? "hits a limit" : "traps";
        return arena_format(arena, "%s (%s)", verb, text_brief(arena, run->message).bytes);
    }
    const bool returned = run->outcome == OUTCOME_RETURNED;
    if (run->returned.length == 0)
        return returned ? TEXT("returns") : TEXT("exits");
    return arena_format(arena, "%s %s", returned ? "returns" : "exits with",
                        text_brief(arena, run->returned).bytes);
}

Text output_quote(Arena *arena, Text output, size_t at) {
    at = LESSER(at, output.length);
    size_t start = at;
    while (start > 0 && output.bytes[start - 1] != '\n' && at - start < SHOWN_BEFORE_DIFFERENCE)
        start--;
    const Text rest = text_from(output, start);
    if (rest.length == 0)
        return output.length ? TEXT("nothing more") : TEXT("nothing");
    const bool within_line = start && output.bytes[start - 1] != '\n';
    const Text line = text_slice(rest, 0, text_find(rest, "\n"));
    return arena_format(arena, "\"%s%s\"", within_line ? "..." : "", text_brief(arena, line).bytes);
}

void outputs_describe(Arena *arena, Text before, Text after, Text deeds[SIDE_COUNT]) {
    size_t at = 0;
    while (at < LESSER(before.length, after.length) && before.bytes[at] == after.bytes[at])
        at++;
    deeds[SIDE_BEFORE] = arena_format(arena, "prints %s", output_quote(arena, before, at).bytes);
    deeds[SIDE_AFTER] = arena_format(arena, "prints %s", output_quote(arena, after, at).bytes);
}
