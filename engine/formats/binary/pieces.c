/* pieces.c: how far the data reaches that an address without a symbol stands for. */
#include "engine/formats/assembly/sections.h"
#include "engine/formats/binary/rebuild.h"

/* How far a string may reach beyond the next cut, where another one starts within it. */
enum { LONGEST_SHARED_END = 4096 };

uint64_t next_cut(const Rebuilder *rebuilder, const ImageSection *section, uint64_t address) {
    const uint32_t next = FIRST_FROM(&rebuilder->cuts, address + 1);
    if (next == rebuilder->cuts.count)
        return section_end(section);
    return LESSER(rebuilder->cuts.items[next], section_end(section));
}

Text section_bytes(const ImageSection *section, ByteRange range) {
    return (Text){(const char *)section->bytes + (range.start - section->address),
                  range.end - range.start};
}

size_t text_prefix_length(Text bytes) {
    size_t end = 0;
    while (end < bytes.length) {
        const char byte = bytes.bytes[end];
        const bool is_control = (unsigned char)byte < ' ' && !byte_is_space(byte) && byte != '\033';
        const size_t length = is_control ? 0 : text_character_length(text_from(bytes, end));
        if (!length)
            break;
        end += length;
    }
    return end;
}

/* A table of small numbers looks like strings of one character. */
static bool holds_only_strings(Text bytes) {
    for (Text string; text_split(&bytes, 0, &string);)
        if (string.length == 1 || text_prefix_length(string) < string.length)
            return false;
    return true;
}

/* The linker leaves strings that nothing uses, and lets one string be the end of another. */
static uint64_t end_of_string(const Rebuilder *rebuilder, const ImageSection *section,
                              ByteRange range) {
    const uint64_t limit = rebuilder->is_rust
                               ? range.end
                               : LESSER(range.end + LONGEST_SHARED_END, section_end(section));
    const Text bytes = section_bytes(section, (ByteRange){range.start, limit});
    const size_t length = text_prefix_length(bytes);
    if (length == bytes.length || bytes.bytes[length])
        return range.end;
    const uint64_t end = range.start + length;
    if (end >= range.end || holds_only_strings(section_bytes(section, (ByteRange){end, range.end})))
        return end;
    return range.end;
}

/* Zeros at the end are left out, since they may be padding. */
static ByteRange piece_bytes(const Rebuilder *rebuilder, const ImageSection *section,
                             uint64_t address, unsigned width) {
    const Image *image = rebuilder->image;
    const ImageSymbol *symbol = symbol_at(rebuilder, address);
    ByteRange range = {address, symbol ? symbol->end : next_cut(rebuilder, section, address)};
    if (width)
        range.end = LESSER(range.end, address + width);
    const uint32_t next = FIRST_FROM(&image->relocations, range.end);
    const ImageRelocation *last = next ? &image->relocations.items[next - 1] : NULL;
    const uint64_t least = last && last->place >= address ? last->place + 1 : address;
    if (!section->bytes)
        return (ByteRange){address, least};
    if (!width && !symbol && least == address && section->kind == IMAGE_DATA)
        range.end = end_of_string(rebuilder, section, range);
    while (range.end > least && !section->bytes[range.end - 1 - section->address])
        range.end--;
    return range;
}

static Definition *add_piece(Rebuilder *rebuilder, uint64_t key, Text name, ByteRange bytes) {
    Assembly *assembly = rebuilder->assembly;
    Definition *piece = assembly_define(assembly, DEFINITION_PRIVATE, TEXT(""), 1);
    const Text label =
        arena_format(rebuilder->arena, ".LC%.*s%u", TEXT_FORMAT(name), rebuilder->pieces.count);
    assembly_add_label(assembly, piece, (AssemblyRow){.text = label});
    piece->symbol = assembly_symbol(assembly, label);
    handle_map_set(rebuilder->arena, &rebuilder->piece_numbers, key, rebuilder->pieces.count);
    VECTOR_PUSH(rebuilder->arena, &rebuilder->pieces, (DataPiece){bytes, piece});
    return piece;
}

/* Two variables may hold the same, so one without a name is known by the first code to use it. */
static void add_first_use(Rebuilder *rebuilder, Definition *piece, const ImageSymbol *user) {
    rebuild_add_row(rebuilder, piece, ROW_DIRECTIVE, ".first_use \"%.*s\", %u",
                    TEXT_FORMAT(symbol_name(user)), ++rebuilder->first_uses);
}

static Definition *find_piece(const Rebuilder *rebuilder, uint64_t key) {
    const uint32_t number = handle_map_get(&rebuilder->piece_numbers, key);
    return number == TABLE_NONE ? NULL : rebuilder->pieces.items[number].definition;
}

Definition *piece_at(Rebuilder *rebuilder, uint64_t address, unsigned width,
                     const ImageSymbol *user) {
    const ImageSection *section = image_section_at(rebuilder->image, address);
    const bool is_variable = section->writable && !section_holds_constants(section);
    if (is_variable)
        width = 0;
    const uint64_t key = hash_of((Text){(const char *)&address, sizeof address}, width);
    Definition *piece = find_piece(rebuilder, key);
    if (piece)
        return piece;
    /* The name of a function's name helps to find the line that is passed beside it. */
    const ImageSymbol *symbol = symbol_at(rebuilder, address);
    const bool is_function_name =
        symbol && word_in(symbol->name, "__func__* __FUNCTION__* __PRETTY*");
    piece = add_piece(rebuilder, key, text_of(is_function_name ? "__func__" : ""),
                      piece_bytes(rebuilder, section, address, width));
    piece->section = section_family(section->name);
    piece->unwinds = section->kind == IMAGE_HANDLERS;
    if (is_variable && user)
        add_first_use(rebuilder, piece, user);
    return piece;
}

Definition *piece_unseen(Rebuilder *rebuilder, uint64_t key, const ImageSymbol *user) {
    Definition *piece = find_piece(rebuilder, key);
    if (piece)
        return piece;
    piece = add_piece(rebuilder, key, TEXT(""), (ByteRange){0});
    add_first_use(rebuilder, piece, user);
    return piece;
}
