/* banners.c: the spellings of LLVM 14 to 22, with either pass manager. */
#include "engine/passes/banners.h"

static bool drop_ending(Text *text, const char *ending) {
    if (!text_ends_with(*text, ending))
        return false;
    text->length -= strlen(ending);
    return true;
}

static void read_unit(Text unit, Banner *banner) {
    banner->is_on_module = text_is(unit, "[module]");
    banner->is_on_loop = text_starts_with(unit, "loop %") ||
                         text_contains(unit, "Loop at depth ") ||
                         text_contains(unit, "<unnamed loop>");
    const size_t function = text_find(unit, " in function ");
    if (function != TEXT_NOT_FOUND)
        banner->function = text_from(unit, function + strlen(" in function "));
    else if (text_skip(&unit, "(")) /* functions that call each other */
        banner->function = text_slice(unit, 0, LESSER(text_find(unit, ","), text_find(unit, ")")));
    else if (!banner->is_on_loop && !banner->is_on_module)
        banner->function = unit;
}

bool banner_parse(Text line, Banner *banner) {
    if (!text_skip(&line, "; "))
        text_skip(&line, "# ");
    if (!text_skip(&line, "*** IR "))
        return false;
    line = text_trim(line);
    drop_ending(&line, ":");
    *banner = (Banner){.kind = BANNER_OTHER};
    if (!drop_ending(&line, " ***") || text_ends_with(line, " filtered out") ||
        text_ends_with(line, " ignored"))
        return true;
    if (text_is(line, "Dump At Start"))
        banner->kind = BANNER_START;
    else if (text_skip(&line, "Pass ") && drop_ending(&line, " invalidated"))
        banner->kind = BANNER_INVALIDATED;
    else if (text_skip(&line, "Dump Before "))
        banner->kind = BANNER_BEFORE;
    else if (text_skip(&line, "Dump After "))
        banner->kind = BANNER_AFTER;
    if (drop_ending(&line, " omitted because no change"))
        banner->kind = BANNER_NO_CHANGE;
    else if (drop_ending(&line, " (invalidated)"))
        banner->kind = BANNER_INVALIDATED;
    /* The old pass manager gives a phrase, which may hold " on ", and then a name in brackets. */
    size_t end = text_find(line, ") on ");
    const bool has_no_unit = text_ends_with(line, ")") && !text_contains(line, " on (");
    if (end != TEXT_NOT_FOUND)
        end++;
    else if (!has_no_unit)
        end = text_find(line, " on ");
    /* What only runs other passes is told of when one of those removes a loop. */
    if (text_starts_with(line, "PassManager<"))
        banner->kind = BANNER_OTHER;
    banner->pass = banner->kind == BANNER_START ? TEXT("") : text_slice(line, 0, end);
    if (end != TEXT_NOT_FOUND)
        read_unit(text_from(line, end + strlen(" on ")), banner);
    return true;
}
