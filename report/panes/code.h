/* code.h: the tokens of a listing as markup. Tags are as short as they can be, since tokens are
 * most of a report: b opcode, i type, var value, u literal, q string, em symbol, small comment,
 * cite attached metadata. */
#pragma once

#include "report/site/page.h"

/* One function or global of one side, with all that is known about its statements. */
typedef struct {
    const SiteEntry *entry;
    Side side;
    ItemRef item;
    Listing listing;
    Annotations annotations;  /* all zeros if there are none */
    const Observed *observed; /* or NULL */
} Subject;

bool subject_load(Page *page, const SiteEntry *entry, Side side, Subject *subject, Error *error);
/* The same for a listing that is at hand. */
bool subject_describe(Page *page, const SiteEntry *entry, Side side, const Listing *listing,
                      Subject *subject, Error *error);

/* The place of the call that `place` was inlined at, or NO_PLACE. Always an earlier place, so a
 * walk outwards ends even in a damaged listing. */
static inline uint32_t code_outer_place(const Listing *listing, uint32_t place) {
    const uint32_t outer = listing->places[place].inlined_at;
    return outer < place ? outer : NO_PLACE;
}

typedef enum {
    CODE_LINKED, /* a use links to its definition */
    CODE_DIFFED, /* symbols are spelt as they are compared, and values do not link */
    CODE_LEAN,   /* values and types get no tags, for code that has a fuller page elsewhere */
} CodeStyle;

typedef struct {
    Page *page;
    const Subject *subject;
    Printer printer;
    CodeStyle style;
    const bool *marked; /* by token, or NULL */
    bool omits_metadata;
    Text *uses; /* by word: its markup, once it has been needed */
    Buffer scratch;
} CodeWriter;

/* Start with `SCOPED(code_release) CodeWriter writer = {0}`. */
void code_start(CodeWriter *writer, Page *page, const Subject *subject, CodeStyle style);
void code_add_line(CodeWriter *writer, uint32_t line, Buffer *out);
void code_release(CodeWriter *writer);
