/* format.c: the table of formats, and the choice among them. */
#include "engine/formats/format.h"

#include "engine/base/files.h"
#include "engine/formats/llvm/load.h"

/* Where content and extension leave a tie, the earlier one wins. Each is defined in its folder. */
#define FORMATS(X) X(llvm) X(mir) X(julia) X(spirv) X(ptx) X(sass) X(gcn) X(asm)
#define AS_DECLARATION(name) extern const Format name##_format;
#define AS_ADDRESS(name) &name##_format,

FORMATS(AS_DECLARATION)
static const Format *const formats[] = {FORMATS(AS_ADDRESS)};

enum { NO_FORMAT = COUNT_OF(formats) };

static size_t index_of_extension(Text extension) {
    size_t index = 0;
    while (index < NO_FORMAT && !text_is_ignoring_case(extension, formats[index]->extension))
        index++;
    return text_is_ignoring_case(extension, "bc") ? 0 : index;
}

const Format *format_of_extension(Text extension) {
    const size_t index = index_of_extension(extension);
    return index == NO_FORMAT ? NULL : formats[index];
}

void formats_list_extensions(Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(out, ".%s %s", formats[i]->extension, i ? "" : ".bc ");
    buffer_add_string(out, "(each also as .gz)");
}

static const Format *choose_format(const Source *source) {
    const size_t named =
        index_of_extension(path_extension(path_without_gzip(text_of(source->path))));
    size_t best = named;
    int highest = named == NO_FORMAT ? 0 : formats[named]->recognize(source->text);
    /* A guess from the content does not overrule the extension; only certainty does. */
    for (size_t i = 0; i < COUNT_OF(formats) && highest < 2; i++) {
        const int certainty = i == named ? 0 : formats[i]->recognize(source->text);
        if (certainty > highest && (certainty == 2 || named == NO_FORMAT)) {
            best = i;
            highest = certainty;
        }
    }
    return best == NO_FORMAT ? NULL : formats[best];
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
    if ((unit->format = choose_format(&unit->source)))
        return unit->format->read(arena, unit, error);
    Buffer known = {0};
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
    if (unit->format->cfg)
        return unit->format->cfg(arena, unit, item, cfg, error);
    Listing *made = listing ? NULL : ARENA_NEW(arena, Listing);
    if (!listing && !made)
        return error_memory(error);
    *cfg = (Cfg){&listing_ops, listing ? listing : made};
    return listing || unit->format->list(arena, unit, item, made, &(Metrics){0}, error);
}
