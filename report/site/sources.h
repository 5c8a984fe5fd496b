/* sources.h: source files as highlighted lines. One thread keeps one cache for one module. */
#pragma once

#include "report/site/page.h"

typedef struct {
    Text name;
    Text path;        /* of its page; empty if it has none */
    Text *lines;      /* line N is lines[N - 1] */
    bool *in_comment; /* by line, likewise: it starts inside a block comment */
    uint32_t line_count;
    bool hash_comments; /* "#" starts a comment, as in Julia */
} SourceText;

/* Start with `SCOPED(sources_release) Sources sources = {.site = site}`. */
typedef struct {
    const Site *site;
    Arena arena;
    Interner names[SIDE_COUNT]; /* by Side */
    VECTOR(const SourceText *) texts[SIDE_COUNT];
} Sources;

/* The source that `file` calls `name`; *text is NULL if it was not archived. In a report, the first
 * request for one of the commit's sources also writes its page. */
bool sources_find(Sources *sources, Side side, const FileSummary *file, Text name,
                  const SourceText **text, Error *error);
void sources_release(Sources *sources);

SourceText *source_text_split(Arena *arena, Text name, Text content); /* borrows both */
/* line counts from 1 and is within the text. */
void source_highlight(const SourceText *text, uint32_t line, Buffer *out);
