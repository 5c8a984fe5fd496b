/* reader.h: what the reader of a format offers, and the choice of one for a file.
 *
 * A *unit* is one file of compiler output, read. Its *items* are the functions and globals that it
 * defines. A reader works in two phases: `read` finds the items of the whole file, and `list` makes
 * the Listing of one item when that is asked for. Hashing, diffing and printing work on listings,
 * so nothing outside this folder knows a format's syntax.
 *
 * The invariant: two compilations of the same code give equal listings, and no difference in the
 * code is lost. So a reader removes noise, such as the numbers of labels, but keeps syntax that it
 * does not know. Such text is *opaque*: it is compared as it stands, and counted for a warning.
 *
 *     Unit unit;
 *     if (!unit_read_file(arena, "sum.ptx", &unit, error))
 *         return false;
 *     for (uint32_t item = 0; item < unit.item_count; item++)
 *         if (!unit.reader->list(arena, &unit, item, &listing, &metrics, error))
 *             return false;
 *
 * To add a format, add a row to FORMATS in model/format.h and a folder here. */
#pragma once

#include "engine/base/source.h"
#include "engine/listing/listing.h"
#include "engine/model/format.h"
#include "engine/model/struct_sizes.h"
#include "engine/ssa/cfg.h"

typedef struct FormatReader FormatReader;
typedef struct FormatAnalyses FormatAnalyses;

typedef struct {
    ItemKind kind;
    Text symbol; /* raw, without sigil or quotes; unique in its file */
    bool internal, kernel;
    bool alias; /* it has another item's body; `analyze` leaves it out */
    Text key;   /* what pairs it across commits, where name_key cannot tell; else empty */
} UnitItem;

/* One file, read. It lives in the arena given to `read`, which must stay in place since a reader
 * may keep using it. One thread uses a unit at a time. */
typedef struct {
    const FormatReader *reader;
    void *state; /* the reader's own */
    Source source;
    UnitItem *items; /* defined functions and globals, each kind in the file's order */
    uint32_t item_count;
    Text compiler, target, cpu; /* each empty if the file does not tell */
    Text note;                  /* a sentence on what it cannot show; or empty */
    uint32_t opaque_count;      /* pieces of unknown syntax */
    uint32_t first_opaque_line;
    /* A caller that needs only hashes sets this; a reader may then leave source places out. */
    bool skips_places;
} Unit;

/* What `recognize` returns. */
enum { RECOGNIZED_NO, RECOGNIZED_PERHAPS, RECOGNIZED_CERTAINLY };

struct FormatReader {
    const Format *format;
    /* How sure it is, from a quick look, that text is in its format. */
    int (*recognize)(Text text);
    /* Fills in unit, which is zero but for its reader and source. Text in which the reader
     * understands nothing is an error; a well-formed module without functions is none. */
    bool (*read)(Arena *arena, Unit *unit, Error *error);
    /* What follows allocates in an arena that may be shorter-lived than the unit's. */
    /* Sets *metrics too: listing_measure, and what else the format knows. */
    bool (*list)(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                 Error *error);
    /* Optional, where it is quicker than a listing; see unit_cfg. */
    bool (*cfg)(Arena *arena, Unit *unit, uint32_t item, Cfg *cfg, Error *error);
    /* Optional: every source file that its positions name. */
    bool (*sources)(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                    Error *error);
    /* Optional. The names are borrowed from the unit. */
    StructSizeList (*struct_sizes)(Arena *arena, Unit *unit);
    /* Optional: Ssa and the analyses' adapters; see analyses.h. */
    const FormatAnalyses *analyses;
};

/* NULL for unknown_format. */
const FormatReader *reader_of_format(const Format *format);

/* Reads a file's bytes, which a zero must follow, in whichever format they are: plain, gzipped,
 * bitcode or ELF. Borrows path and content. A file with no function is no error here. */
bool unit_read(Arena *arena, const char *path, Text content, Unit *unit, Error *error);
bool unit_read_file(Arena *arena, const char *path, Unit *unit, Error *error);

/* For a reader's messages. */
static inline Location unit_line(const Unit *unit, uint32_t line) {
    return (Location){.file = unit->source.path, .line = line};
}

/* For a reader that knows nothing in the file: fails if a byte in it is not text. `expected` names
 * the format for the message. */
bool unit_expect_text(const Unit *unit, const char *expected, Error *error);
/* Counts one piece of unknown syntax, on that line. */
void unit_count_opaque(Unit *unit, uint32_t line);
/* The graph of a function. listing is the item's, or NULL to have one made if it is needed. */
bool unit_cfg(Arena *arena, Unit *unit, uint32_t item, const Listing *listing, Cfg *cfg,
              Error *error);
