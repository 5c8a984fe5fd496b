/* data.c: writes the rows of variables, of pieces, and of the bytes that are left over. */
#include "engine/formats/assembly/sections.h"
#include "engine/formats/binary/rebuild.h"

enum { LONGEST_SHOWN = 16 << 10, WORD = 4, WORDS_IN_ROW = 4, RUST_LOCATION_BYTES = 16 };

AssemblyRow *rebuild_add_row(Rebuilder *rebuilder, Definition *definition, AssemblyRowKind kind,
                             const char *format, ...) {
    SCOPED(buffer_release) Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    const AssemblyRow row = {.text = buffer_finish(&text, rebuilder->arena), .kind = kind};
    assembly_add_row(rebuilder->assembly, definition, row);
    return &definition->rows.items[definition->rows.count - 1];
}

void rebuild_add_digest(Rebuilder *rebuilder, Definition *definition, Text bytes) {
    rebuild_add_row(rebuilder, definition, ROW_DIRECTIVE, ".incbin \"<%zu bytes, %s>\"",
                    bytes.length, digest_hex(digest_of(bytes)).digits);
}

static void write_string(Rebuilder *rebuilder, Definition *definition, Text string) {
    SCOPED(buffer_release) Buffer escaped = {0};
    for (size_t i = 0; i < string.length; i++) {
        const unsigned char byte = (unsigned char)string.bytes[i];
        if (byte == '"' || byte == '\\')
            buffer_format(&escaped, "\\%c", byte);
        else if (byte == '\n')
            buffer_add_string(&escaped, "\\n");
        else if (byte < ' ' || byte > '~')
            buffer_format(&escaped, "\\%03o", byte);
        else
            buffer_add_byte(&escaped, (char)byte);
    }
    rebuild_add_row(rebuilder, definition, ROW_DIRECTIVE, ".ascii \"%s\"", buffer_string(&escaped));
}

/* A record's few numbers each get a row, as they do from a compiler. The last may be short. */
static void write_words(Rebuilder *rebuilder, Definition *definition, Text bytes) {
    const size_t row_length = bytes.length <= (size_t)2 * WORD ? WORD : WORD * WORDS_IN_ROW;
    for (; bytes.length; bytes = text_from(bytes, row_length)) {
        SCOPED(buffer_release) Buffer words = {0};
        for (Text rest = text_slice(bytes, 0, row_length); rest.length;
             rest = text_from(rest, WORD)) {
            const unsigned width = (unsigned)LESSER(rest.length, WORD);
            const unsigned word = (unsigned)little_endian((const uint8_t *)rest.bytes, width);
            buffer_add_string(&words, words.length ? ", " : " ");
            buffer_format(&words, word < 1u << 16 ? "%u" : "0x%08x", word);
        }
        rebuild_add_row(rebuilder, definition, ROW_DIRECTIVE, ".long%s", buffer_string(&words));
    }
}

/* Such as a string with its length before it. Five characters in a row are seldom a number. */
static bool is_mostly_text(Text bytes) {
    size_t in_words = 0;
    for (Text rest = bytes; rest.length;) {
        const size_t length = text_prefix_length(rest);
        in_words += length > WORD ? length : 0;
        rest = text_from(rest, length + 1);
    }
    return 2 * in_words > bytes.length;
}

static Text without_final_zeros(Text bytes) {
    while (bytes.length && !bytes.bytes[bytes.length - 1])
        bytes.length--;
    return bytes;
}

static bool is_shown_as_string(const Rebuilder *rebuilder, const Definition *definition,
                               Text bytes) {
    if (!bytes.length || is_mostly_text(bytes))
        return bytes.length > 0;
    const bool follows_pointer = definition->content_count > 0;
    /* As rustc writes the length, line and column of a panic's location. */
    if (follows_pointer)
        return rebuilder->is_rust && bytes.length <= RUST_LOCATION_BYTES;
    return definition->kind == DEFINITION_PRIVATE && text_prefix_length(bytes) == bytes.length;
}

static void write_bytes(Rebuilder *rebuilder, Definition *definition, const ImageSection *section,
                        ByteRange range) {
    if (range.start >= range.end)
        return;
    Text bytes = section->bytes ? without_final_zeros(section_bytes(section, range)) : TEXT("");
    if (bytes.length > LONGEST_SHOWN) {
        rebuild_add_digest(rebuilder, definition, bytes);
    } else if (is_shown_as_string(rebuilder, definition, bytes)) {
        write_string(rebuilder, definition, bytes);
    } else {
        write_words(rebuilder, definition, bytes);
        bytes.length += (WORD - bytes.length % WORD) % WORD;
    }
    if (range.end - range.start > bytes.length)
        rebuild_add_row(rebuilder, definition, ROW_DIRECTIVE, ".zero %llu",
                        (unsigned long long)(range.end - range.start - bytes.length));
}

static void write_pointer(Rebuilder *rebuilder, Definition *definition,
                          const ImageRelocation *pointer) {
    const char *directive = ".reloc";
    if (pointer->width)
        directive = pointer->width == 8 ? ".quad" : ".long";
    SCOPED(buffer_release) Buffer origin = {0};
    if (pointer->form == RELOCATION_IN_TABLE && definition->symbol) {
        buffer_add_byte(&origin, '-');
        add_symbol_name(&origin, definition->symbol->name.raw);
    } else if (pointer->form == RELOCATION_IN_TABLE || pointer->form == RELOCATION_RELATIVE) {
        buffer_add_string(&origin, "-.");
    }
    rebuild_add_row(rebuilder, definition, ROW_DIRECTIVE, "%s %.*s%s", directive,
                    TEXT_FORMAT(pointer->spelling), buffer_string(&origin));
}

/* Returns where it ended, which is further if the last pointer reaches beyond the range. */
static uint64_t write_range(Rebuilder *rebuilder, Definition *definition, ByteRange range) {
    const Image *image = rebuilder->image;
    const ImageSection *section = image_section_at(image, range.start);
    for (uint32_t i = FIRST_FROM(&image->relocations, range.start);
         i < image->relocations.count && image->relocations.items[i].place < range.end; i++) {
        const ImageRelocation *pointer = &image->relocations.items[i];
        write_bytes(rebuilder, definition, section, (ByteRange){range.start, pointer->place});
        write_pointer(rebuilder, definition, pointer);
        range.start = GREATER(range.start, pointer->place + pointer->width);
    }
    write_bytes(rebuilder, definition, section, range);
    return GREATER(range.start, range.end);
}

/* Leaves the zeros at both ends out. Empty if that is all. */
static ByteRange trim(const Image *image, const ImageSection *section, ByteRange range) {
    const uint32_t first = FIRST_FROM(&image->relocations, range.start);
    const uint32_t next = FIRST_FROM(&image->relocations, range.end);
    const uint64_t latest_start = first < next ? image->relocations.items[first].place : range.end;
    const uint64_t earliest_end = first < next ? image->relocations.items[next - 1].place + 1 : 0;
    if (!section->bytes)
        return (ByteRange){latest_start, GREATER(latest_start, earliest_end)};
    while (range.start < latest_start && !section->bytes[range.start - section->address])
        range.start++;
    while (range.end > GREATER(range.start, earliest_end) &&
           !section->bytes[range.end - 1 - section->address])
        range.end--;
    return range;
}

/* Each string stands alone, as the padding between them depends on where they lie. */
static void write_left_over(Rebuilder *rebuilder, const ImageSection *section, ByteRange range) {
    const Image *image = rebuilder->image;
    for (range = trim(image, section, range); range.start < range.end;
         range = trim(image, section, range)) {
        Definition *data = assembly_define(rebuilder->assembly, DEFINITION_PRIVATE, TEXT(""), 1);
        data->section = section_family(section_without_symbol(section->name, TEXT("")));
        uint64_t end = range.end;
        if (section->bytes &&
            FIRST_FROM(&image->relocations, range.start) == FIRST_FROM(&image->relocations, end)) {
            const Text bytes = section_bytes(section, range);
            const size_t length = text_prefix_length(bytes);
            if (length > 1 && !field_byte(bytes, length))
                end = range.start + length;
        }
        range.start =
            LESSER(write_range(rebuilder, data, (ByteRange){range.start, end}), range.end);
    }
}

static int compare_ranges(const void *left, const void *right) {
    return field_order(((const ByteRange *)left)->start, ((const ByteRange *)right)->start);
}

void data_write(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    VECTOR(ByteRange) listed = {0};
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        const ImageSymbol *symbol = rebuilder->placed.items[i].symbol;
        if (symbol->is_code || symbol->is_private)
            continue;
        const ByteRange range = {symbol->address, symbol->end};
        write_range(rebuilder, symbol->definition, range);
        /* A row of words may stand for a zero or three more. */
        if (symbol->size % WORD)
            rebuild_add_row(rebuilder, symbol->definition, ROW_DIRECTIVE, ".size %llu",
                            (unsigned long long)symbol->size);
        VECTOR_PUSH(rebuilder->arena, &listed, range);
    }
    for (uint32_t i = 0; i < rebuilder->pieces.count && !image->is_listing; i++) {
        DataPiece piece = rebuilder->pieces.items[i];
        piece.bytes.end = write_range(rebuilder, piece.definition, piece.bytes);
        if (!piece.definition->content_count)
            write_string(rebuilder, piece.definition, TEXT(""));
        VECTOR_PUSH(rebuilder->arena, &listed, piece.bytes);
    }
    VECTOR_SORT(&listed, compare_ranges);
    uint32_t next = 0;
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        uint64_t start = section->address;
        for (; next < listed.count && listed.items[next].start < section_end(section); next++) {
            if (section_is_compared(section) && start < listed.items[next].start)
                write_left_over(rebuilder, section, (ByteRange){start, listed.items[next].start});
            start = GREATER(start, listed.items[next].end);
        }
        if (section_is_compared(section) && start < section_end(section))
            write_left_over(rebuilder, section, (ByteRange){start, section_end(section)});
    }
}
