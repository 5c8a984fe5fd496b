/* reader.c: the table of formats, and the choice among them. */
#include "engine/formats/reader.h"

#include "engine/base/files.h"
#include "engine/llvm/load.h"

#define AS_DECLARATION(name, ...) extern const FormatReader name##_reader;
#define AS_ADDRESS(name, ...) &name##_reader,

FORMATS(AS_DECLARATION)
static const FormatReader *const readers[] = {FORMATS(AS_ADDRESS)};

const FormatReader *reader_of_format(const Format *format) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (readers[i]->format == format)
            return readers[i];
    return NULL;
}

static const FormatReader *choose_reader(const Source *source) {
    const Text extension = path_extension(path_without_gzip(text_of(source->path)));
    const FormatReader *named = reader_of_format(format_of_extension(extension));
    const FormatReader *best = named;
    int highest = named ? named->recognize(source->text) : 0;
    /* A guess from the content does not overrule the extension; only certainty does. */
    for (size_t i = 0; i < COUNT_OF(readers) && highest < 2; i++) {
        const int certainty = readers[i] == named ? 0 : readers[i]->recognize(source->text);
        if (certainty > highest && (certainty == 2 || !named)) {
            best = readers[i];
            highest = certainty;
        }
    }
    return best;
}

bool unit_read(Arena *arena, const char *path, Text content, Unit *unit, Error *error) {
    *unit = (Unit){0};
    if (text_starts_with(content, "\177ELF"))
        return error_at(error, (Location){path},
                        "this is a binary, not text; convert a cubin with `nvdisasm x.cubin > "
                        "x.sass`, and compile anything else with -S");
    if (!llvm_decode(arena, path, content, &unit->source, error))
        return false;
    if (!text_trim(unit->source.text).length)
        return error_at(error, (Location){path}, "the file is empty");
    if ((unit->reader = choose_reader(&unit->source)))
        return unit->reader->read(arena, unit, error);
    SCOPED(buffer_release) Buffer known = {0};
    formats_list_extensions(&known);
    error_at(error, (Location){path}, "not compiler output that irlens knows: %s",
             buffer_string(&known));
    buffer_release(&known);
    return false;
}

bool unit_read_file(Arena *arena, const char *path, Unit *unit, Error *error) {
    Text content;
    return file_read(arena, path, &content, error) && unit_read(arena, path, content, unit, error);
}

static uint32_t block_count(const void *listing) { return ((const Listing *)listing)->block_count; }
static BlockSpan successors(const void *listing, BlockId block) {
    return listing_successors(listing, block);
}
static Text block_name(const void *listing, BlockId block) {
    return ((const Listing *)listing)->blocks[block].name;
}

bool unit_cfg(Arena *arena, Unit *unit, uint32_t item, const Listing *listing, Cfg *cfg,
              Error *error) {
    static const CfgOps listing_ops = {block_count, successors, block_name};
    if (unit->reader->cfg)
        return unit->reader->cfg(arena, unit, item, cfg, error);
    Listing *made = listing ? NULL : ARENA_NEW(arena, Listing);
    if (!listing && !made)
        return error_memory(error);
    *cfg = (Cfg){&listing_ops, listing ? listing : made};
    return listing || unit->reader->list(arena, unit, item, made, &(Metrics){0}, error);
}
