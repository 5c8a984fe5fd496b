/* elf_relocations.c: reads an object's relocations, or those that the dynamic linker applies. */
#include "engine/formats/binary/elf_member.h"

enum { PACKED_RELOCATIONS = 19 }; /* SHT_RELR, which older headers lack */

/* A name that the linker looks up stays a name; any other symbol is only an address. */
static bool find_target(const ElfMember *member, const ElfSymbolTable *table,
                        const GElf_Rela *entry, ImageTarget *target) {
    target->address = (uint64_t)entry->r_addend;
    if (!GELF_R_SYM(entry->r_info))
        return true;
    ElfSymbol symbol;
    if (!elf_symbol(member, table, GELF_R_SYM(entry->r_info), &symbol))
        return false;
    if (symbol.section && GELF_ST_BIND(symbol.entry.st_info) == STB_LOCAL)
        target->address += symbol.address;
    else
        target->symbol = symbol.name.length ? symbol.name : TEXT("(empty section)");
    return true;
}

static bool read_entries(ElfMember *member, Elf_Scn *section, const GElf_Shdr *header,
                         uint64_t origin) {
    Image *image = member->image;
    Elf_Data *entries = elf_getdata(section, NULL);
    ElfSymbolTable table = {0};
    if (!entries || (header->sh_link && !elf_open_symbols(member, header->sh_link, &table)))
        return false;
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
        const uint32_t type = GELF_R_TYPE(entry.r_info);
        ImageRelocation relocation = {.place = origin + entry.r_offset,
                                      .form = RELOCATION_ABSOLUTE,
                                      .width = (uint8_t)image->pointer_size};
        if (type != image->machine->relative_type && type != image->machine->indirect_type)
            relocation_set_type(image, &relocation, type);
        if (relocation.form == RELOCATION_IDLE)
            continue;
        if (!find_target(member, &table, &entry, &relocation.target))
            return false;
        VECTOR_PUSH(image->arena, &image->relocations, relocation);
    }
    return true;
}

/* The places ascend, so the search for their section goes on from the last one. */
static void add_packed(Image *image, const ImageSection **section, uint64_t place) {
    const unsigned width = image->pointer_size;
    const ImageSection *end = image->sections.items + image->sections.count;
    if (*section == end || place < (*section)->address)
        *section = image->sections.items;
    while (*section < end && place - (*section)->address >= (*section)->size)
        ++*section;
    if (*section == end || !(*section)->bytes || section_end(*section) - place < width)
        return;
    ImageRelocation relocation = {
        .place = place, .form = RELOCATION_ABSOLUTE, .width = (uint8_t)width};
    const uint8_t *bytes = (*section)->bytes + (place - (*section)->address);
    relocation.target.address = little_endian(bytes, width);
    VECTOR_PUSH(image->arena, &image->relocations, relocation);
}

/* An even word is a place. An odd one has a bit for each of the places that follow. */
static void read_packed(Image *image, const Elf_Data *words) {
    const unsigned width = image->pointer_size;
    const ImageSection *section = image->sections.items;
    uint64_t next = 0;
    for (size_t at = 0; words && words->d_buf && at + width <= words->d_size; at += width) {
        uint64_t word = little_endian((const uint8_t *)words->d_buf + at, width);
        if (word % 2 == 0) {
            add_packed(image, &section, word);
            next = word + width;
            continue;
        }
        for (unsigned bit = 1; bit < 8 * width; bit++, next += width)
            if (word >> bit & 1)
                add_packed(image, &section, next);
    }
}

bool elf_read_relocations(ElfMember *member) {
    Image *image = member->image;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL;
         (section = elf_find_section(member, section, SHT_RELA, &header));) {
        uint64_t origin = 0;
        if (image->is_relocatable) {
            if (header.sh_info >= member->section_count)
                return elf_damaged(member, "relocations");
            if (member->sections[header.sh_info] == TABLE_NONE)
                continue;
            origin = image->sections.items[member->sections[header.sh_info]].address;
        } else if (!(header.sh_flags & SHF_ALLOC)) {
            continue;
        }
        if (header.sh_size && !read_entries(member, section, &header, origin))
            return elf_damaged(member, "relocations");
    }
    Elf_Scn *packed = elf_find_section(member, NULL, PACKED_RELOCATIONS, &header);
    if (packed && image->sections.count)
        read_packed(image, elf_rawdata(packed, NULL));
    return true;
}
