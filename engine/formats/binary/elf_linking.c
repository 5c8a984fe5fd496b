/* elf_linking.c: what a linked file tells the dynamic linker. */
#include "engine/formats/binary/elf_member.h"

enum { VERSION_INDEX = 0x7fff, VERSION_HIDDEN = 0x8000, FIRST_VERSION = 2 };

typedef struct {
    HandleMap indexes;
    TextVector names;
} Versions;

static void add_version(const ElfMember *member, Versions *versions, unsigned index, Text name) {
    handle_map_set(member->image->arena, &versions->indexes, index, versions->names.count);
    VECTOR_PUSH(member->image->arena, &versions->names, name);
}

/* Moves on to the next entry of a chain. False at its end. */
static bool advance(int *offset, uint32_t distance, const Elf_Data *data) {
    if (!distance || distance >= data->d_size - (size_t)*offset)
        return false;
    *offset += (int)distance;
    return true;
}

static void read_needed_versions(const ElfMember *member, Versions *versions) {
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_find_section(member, NULL, SHT_GNU_verneed, &header), NULL);
    GElf_Verneed library;
    for (int offset = 0; data && gelf_getverneed(data, offset, &library);) {
        GElf_Vernaux version = {.vna_next = library.vn_aux};
        for (int at = offset; versions->names.count < VERSION_INDEX &&
                              advance(&at, version.vna_next, data) &&
                              gelf_getvernaux(data, at, &version);)
            add_version(member, versions, version.vna_other,
                        elf_string(member, header.sh_link, version.vna_name));
        if (!advance(&offset, library.vn_next, data))
            break;
    }
}

static void read_defined_versions(const ElfMember *member, Versions *versions) {
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(elf_find_section(member, NULL, SHT_GNU_verdef, &header), NULL);
    GElf_Verdef version;
    for (int offset = 0; data && gelf_getverdef(data, offset, &version);) {
        GElf_Verdaux name;
        int at = offset;
        if (advance(&at, version.vd_aux, data) && gelf_getverdaux(data, at, &name))
            add_version(member, versions, version.vd_ndx,
                        elf_string(member, header.sh_link, name.vda_name));
        if (!advance(&offset, version.vd_next, data))
            break;
    }
}

static Text version_name(const Versions *versions, GElf_Versym version) {
    const uint32_t found = handle_map_get(&versions->indexes, version & VERSION_INDEX);
    if ((version & VERSION_INDEX) < FIRST_VERSION || found == TABLE_NONE)
        return TEXT("");
    return versions->names.items[found];
}

static void add_dynamic_symbol(ElfMember *member, const ElfSymbol *symbol, Text version,
                               bool is_hidden) {
    Image *image = member->image;
    if (symbol->entry.st_shndx == SHN_UNDEF) {
        const bool weak = GELF_ST_BIND(symbol->entry.st_info) == STB_WEAK;
        VECTOR_PUSH(image->arena, &image->imports, (ImageImport){symbol->name, version, weak});
        return;
    }
    const Text key = arena_format(image->arena, "%llx %s",
                                  (unsigned long long)symbol->entry.st_value, symbol->name.bytes);
    if (interner_add(image->arena, &member->exported, key) < member->exports.count)
        return;
    const Text export =
        arena_format(image->arena, "%s%.*s", is_hidden ? "@" : "@@", TEXT_FORMAT(version));
    VECTOR_PUSH(image->arena, &member->exports, export);
}

static bool read_dynamic_symbols(ElfMember *member) {
    GElf_Shdr header;
    Elf_Scn *section = elf_find_section(member, NULL, SHT_DYNSYM, &header);
    ElfSymbolTable table;
    if (!section)
        return true;
    if (!elf_open_symbols(member, elf_ndxscn(section), &table))
        return false;
    Versions versions = {0};
    read_needed_versions(member, &versions);
    read_defined_versions(member, &versions);
    Elf_Data *indexes = elf_getdata(elf_find_section(member, NULL, SHT_GNU_versym, &header), NULL);
    for (uint32_t i = 1; i < table.count; i++) {
        ElfSymbol symbol;
        if (!elf_symbol(member, &table, i, &symbol))
            return false;
        GElf_Versym version = 0;
        gelf_getversym(indexes, (int)i, &version);
        add_dynamic_symbol(member, &symbol, version_name(&versions, version),
                           version & VERSION_HIDDEN);
    }
    return true;
}

static void read_dynamic_entries(const ElfMember *member) {
    static const struct {
        int64_t tag;
        const char *directive;
        bool is_string;
    } rows[] = {{DT_NEEDED, ".needed", true},       {DT_SONAME, ".soname", true},
                {DT_RPATH, ".rpath", true},         {DT_RUNPATH, ".runpath", true},
                {DT_AUXILIARY, ".auxiliary", true}, {DT_FILTER, ".filter", true},
                {DT_AUDIT, ".audit", true},         {DT_FLAGS, ".flags"},
                {DT_FLAGS_1, ".flags_1"},           {DT_BIND_NOW, ".bind_now"},
                {DT_SYMBOLIC, ".symbolic"},         {DT_TEXTREL, ".textrel"}};
    GElf_Shdr header;
    Elf_Data *entries = elf_getdata(elf_find_section(member, NULL, SHT_DYNAMIC, &header), NULL);
    GElf_Dyn entry;
    for (int index = 0; gelf_getdyn(entries, index, &entry); index++) {
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            if (entry.d_tag != rows[i].tag)
                continue;
            if (rows[i].is_string)
                image_add_setting(member->image, "%s \"%s\"", rows[i].directive,
                                  elf_string(member, header.sh_link, entry.d_un.d_val).bytes);
            else
                image_add_setting(member->image, "%s %#llx", rows[i].directive,
                                  (unsigned long long)entry.d_un.d_val);
        }
    }
}

static void read_segments(const ElfMember *member) {
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(member->elf, index, &segment); index++) {
        const bool runs = segment.p_flags & PF_X;
        if (segment.p_type == PT_GNU_STACK)
            image_add_setting(member->image, ".stack \"%s\", %llu", runs ? "rwx" : "rw",
                              (unsigned long long)segment.p_memsz);
        else if (segment.p_type == PT_GNU_RELRO)
            image_add_setting(member->image, ".relro");
        else if (segment.p_type == PT_LOAD && runs && segment.p_flags & PF_W)
            image_add_setting(member->image, ".segment \"rwx\"");
    }
}

bool elf_read_linking(ElfMember *member) {
    read_dynamic_entries(member);
    read_segments(member);
    return read_dynamic_symbols(member) || elf_damaged(member, "dynamic symbols");
}
