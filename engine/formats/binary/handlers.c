/* handlers.c: finds each function's table of exception handlers, which .eh_frame points to. */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "engine/formats/binary/rebuild.h"

typedef struct {
    const Image *image;
    const ImageSection *section;
    unsigned char identity[EI_NIDENT];
    Elf_Data data;
} FrameTable;

/* How the frames that share one header write their addresses. */
typedef struct {
    uint8_t code, handlers;
} FrameEncodings;

static unsigned encoded_width(const Image *image, uint8_t encoding) {
    switch (encoding & 7) {
    case DW_EH_PE_udata2: return 2;
    case DW_EH_PE_udata4: return 4;
    case DW_EH_PE_udata8: return 8;
    default: return image->pointer_size;
    }
}

/* 0 if there is none. */
static uint64_t read_address(const FrameTable *table, const uint8_t *at, uint8_t encoding) {
    const uint64_t place = table->section->address + (uint64_t)(at - table->section->bytes);
    const ImageRelocation *relocation = image_relocation_at(table->image, place);
    if (relocation)
        return relocation->target.symbol.length ? 0 : relocation->target.address;
    const unsigned width = encoded_width(table->image, encoding);
    uint64_t value;
    if (!image_read(table->image, place, width, &value) || !value)
        return 0;
    if (width == 4 && encoding & DW_EH_PE_signed)
        value = (uint64_t)(int32_t)value;
    return (encoding & 0x70) == DW_EH_PE_pcrel ? place + value : value;
}

/* False if those frames have no handlers. */
static bool read_encodings(FrameTable *table, Dwarf_Off offset, FrameEncodings *encodings) {
    Dwarf_CFI_Entry entry;
    Dwarf_Off next;
    if (dwarf_next_cfi(table->identity, &table->data, true, offset, &next, &entry) ||
        !dwarf_cfi_cie_p(&entry) || entry.cie.augmentation[0] != 'z')
        return false;
    *encodings = (FrameEncodings){.handlers = DW_EH_PE_omit};
    size_t at = 0;
    for (const char *letter = entry.cie.augmentation + 1;
         *letter && strchr("LPR", *letter) && at < entry.cie.augmentation_data_size; letter++) {
        const uint8_t encoding = entry.cie.augmentation_data[at++];
        if (*letter == 'L')
            encodings->handlers = encoding;
        else if (*letter == 'R')
            encodings->code = encoding;
        else
            at += encoded_width(table->image, encoding);
    }
    return encodings->handlers != DW_EH_PE_omit;
}

/* A frame holds its code's address and length, a byte for the length of the rest, and the table. */
static void read_frame(const Rebuilder *rebuilder, FrameTable *table, const Dwarf_FDE *frame) {
    FrameEncodings encodings;
    if (!read_encodings(table, frame->CIE_pointer, &encodings))
        return;
    const ptrdiff_t offset = 2 * encoded_width(table->image, encodings.code) + 1;
    if (frame->end - frame->start <= offset)
        return;
    const uint64_t code = read_address(table, frame->start, encodings.code);
    const uint64_t handlers = read_address(table, frame->start + offset, encodings.handlers);
    ImageSymbol *function = symbol_at(rebuilder, code);
    const ImageSection *section = image_section_at(table->image, handlers);
    if (function && function->is_code && section && section->kind == IMAGE_HANDLERS)
        function->handlers = handlers;
}

void handlers_find(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        if (section->kind != IMAGE_FRAMES || !section->bytes)
            continue;
        FrameTable table = {
            .image = image,
            .section = section,
            .identity = {[EI_CLASS] = image->pointer_size == 8 ? ELFCLASS64 : ELFCLASS32,
                         [EI_DATA] = ELFDATA2LSB},
            .data = {.d_buf = (void *)section->bytes, .d_size = section->size}};
        Dwarf_CFI_Entry entry;
        for (Dwarf_Off offset = 0;
             !dwarf_next_cfi(table.identity, &table.data, true, offset, &offset, &entry);)
            if (!dwarf_cfi_cie_p(&entry))
                read_frame(rebuilder, &table, &entry.fde);
    }
}
