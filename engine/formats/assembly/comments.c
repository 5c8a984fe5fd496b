/* comments.c: comments by how they start. */
#include "engine/formats/assembly/comments.h"

#define DROPPED SHOWN_COUNT

static const struct {
    const char *start;
    Shown shown;
} kinds[] = {
    {"%", SHOWN_BLOCK_COMMENTS},
    {"=>", SHOWN_LOOP_COMMENTS},
    {"Parent Loop", SHOWN_LOOP_COMMENTS},
    {"Child Loop", SHOWN_LOOP_COMMENTS},
    {"This Loop", SHOWN_LOOP_COMMENTS},
    {"This Inner Loop", SHOWN_LOOP_COMMENTS},
    {"Loop Header", SHOWN_LOOP_COMMENTS},
    {"in Loop", SHOWN_LOOP_COMMENTS},
    {"demoted variable", SHOWN_DEMOTING_COMMENTS},
    {"divergent unreachable", SHOWN_MISC_COMMENTS},
    {"implicit-def:", SHOWN_MISC_COMMENTS},
    {"kill:", SHOWN_MISC_COMMENTS},
    {"DEBUG_", SHOWN_MISC_COMMENTS},
    {"EH_LABEL", SHOWN_MISC_COMMENTS},
    {"code origin:", SHOWN_MISC_COMMENTS},
    {"Location ", SHOWN_DBINFO},
    {"File \"", SHOWN_DBINFO},
    {"┌", SHOWN_DBINFO},
    {"│", SHOWN_DBINFO},
    {"└", SHOWN_DBINFO},
    {"@ ", SHOWN_DBINFO},
    {"@", DROPPED},
    {"--", DROPPED},
    {".globl", DROPPED},
    {"callseq", DROPPED},
    {"begin inline asm", DROPPED},
    {"end inline asm", DROPPED},
};

Text comment_content(Text comment) {
    text_skip(&comment, "@");
    while (comment.length && strchr("/#;!", comment.bytes[0]))
        comment = text_from(comment, 1);
    return text_trim(comment);
}

static Shown shown_of(Text content) {
    if (text_ends_with(content, " has been demoted"))
        return SHOWN_DEMOTING_COMMENTS;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts_with(content, kinds[i].start))
            return kinds[i].shown;
    return SHOWN_ALWAYS;
}

bool comment_is_kept(Text comment, Shown *shown) {
    const Text content = comment_content(comment);
    *shown = shown_of(content);
    return content.length && *shown != DROPPED;
}
