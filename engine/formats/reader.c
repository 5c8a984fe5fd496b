/* reader.c: the table of formats, and the choice among them. */
#include "engine/formats/reader.h"

#include "engine/base/files.h"
#include "engine/formats/binary/image.h"
#include "engine/formats/common/fields.h"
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

/* Certainty about the content overrules the extension, but a guess from the content does not. */
static const FormatReader *choose_reader(const Source *source) {
    const Text extension = path_extension(path_without_gzip(text_of(source->path)));
    const FormatReader *named = reader_of_format(format_of_extension(extension));
    if (named && named->recognize(source->text) == RECOGNIZED_CERTAINLY)
        return named;
    const FormatReader *best = named;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i] == named)
            continue;
        const int certainty = readers[i]->recognize(source->text);
        if (certainty == RECOGNIZED_CERTAINLY)
            return readers[i];
        if (certainty == RECOGNIZED_PERHAPS && !best)
            best = readers[i];
    }
    return best;
}

static bool defines_anything(const Unit *unit) {
    for (uint32_t i = 0; i < unit->item_count; i++)
        if (!text_is(unit->items[i].symbol, MODULE_FLAGS_ITEM))
            return true;
    return false;
}

bool unit_read(Arena *arena, const char *path, Text content, Unit *unit, Error *error) {
    *unit = (Unit){0};
    if (!source_decompress(arena, path, &content, error))
        return false;
    if (elf_is_binary(content)) {
        unit->source = (Source){.path = path, .text = content};
        unit->reader = &binary_reader;
        return unit->reader->read(arena, unit, error);
    }
    if (!llvm_decode(arena, path, content, &unit->source, error))
        return false;
    if (!text_trim(unit->source.text).length)
        return error_in_file(error, path, "the file is empty");
    unit->reader = choose_reader(&unit->source);
    if (!unit->reader) {
        SCOPED(buffer_release) Buffer known = {0};
        formats_list_extensions(&known);
        return error_in_file(error, path, "not compiler output that irlens knows: %s",
                             buffer_string(&known));
    }
    if (!unit->reader->read(arena, unit, error))
        return false;
    if (unit->opaque_count && !defines_anything(unit))
        return error_at(error, unit_line(unit, unit->first_opaque_line),
                        "this syntax is unknown, and no function or data was found in the file");
    return true;
}

bool unit_read_file(Arena *arena, const char *path, Unit *unit, Error *error) {
    WORKING_ON_FILE(text_of(path));
    Text content;
    if (!file_read(arena, path, &content, error))
        return false;
    return unit_read(arena, path, content, unit, error);
}

bool unit_expect_text(const Unit *unit, const char *expected, Error *error) {
    const size_t index = first_binary_byte(unit->source.text);
    if (index == TEXT_NOT_FOUND)
        return true;
    return error_at(error, source_locate(&unit->source, index),
                    "expected %s, but found the byte 0x%02x: the file is binary, or not in UTF-8",
                    expected, (uint8_t)unit->source.text.bytes[index]);
}

void unit_count_opaque(Unit *unit, uint32_t line) {
    if (!unit->opaque_count)
        unit->first_opaque_line = line;
    unit->opaque_count++;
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
    static const CfgOps listing_ops = {
        .block_count = block_count, .successors = successors, .block_name = block_name};
    if (unit->reader->cfg)
        return unit->reader->cfg(arena, unit, item, cfg, error);
    if (!listing) {
        Listing *made = ARENA_NEW(arena, Listing);
        if (!unit->reader->list(arena, unit, item, made, &(Metrics){0}, error))
            return false;
        listing = made;
    }
    *cfg = (Cfg){&listing_ops, listing};
    return true;
}
