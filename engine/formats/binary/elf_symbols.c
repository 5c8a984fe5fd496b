/* elf_symbols.c: reads an ELF file's symbols. */
#include "engine/formats/binary/elf_member.h"

bool elf_open_symbols(const ElfMember *member, size_t section, ElfSymbolTable *table) {
    Elf_Scn *symbols = elf_getscn(member->elf, section);
    GElf_Shdr header;
    if (!symbols || !gelf_getshdr(symbols, &header))
        return false;
    *table = (ElfSymbolTable){.entries = elf_getdata(symbols, NULL), .names = header.sh_link};
    if (!table->entries)
        return false;
    table->count = table->entries->d_size / gelf_fsize(member->elf, ELF_T_SYM, 1, EV_CURRENT);
    if (member->section_count >= SHN_LORESERVE && header.sh_type == SHT_SYMTAB)
        table->large_indexes =
            elf_getdata(elf_find_section(member, NULL, SHT_SYMTAB_SHNDX, &header), NULL);
    return true;
}

bool elf_symbol(const ElfMember *member, const ElfSymbolTable *table, size_t index,
                ElfSymbol *symbol) {
    *symbol = (ElfSymbol){0};
    GElf_Sym *entry = &symbol->entry;
    Elf32_Word section = 0;
    if (index >= table->count ||
        !gelf_getsymshndx(table->entries, table->large_indexes, (int)index, entry, &section))
        return false;
    const char *name = elf_strptr(member->elf, table->names, entry->st_name);
    if (!name)
        return false;
    symbol->name = image_name(member->image->arena, field_before(text_of(name), "@"));
    if (entry->st_shndx < SHN_LORESERVE)
        section = entry->st_shndx;
    if (section >= member->section_count || member->sections[section] == TABLE_NONE)
        return true;
    symbol->section = &member->image->sections.items[member->sections[section]];
    symbol->address = entry->st_value - symbol->section->stated_address + symbol->section->address;
    if (GELF_ST_TYPE(entry->st_info) == STT_TLS && !member->image->is_relocatable)
        symbol->address += member->tls_start;
    return true;
}

static uint32_t flags_of(const GElf_Sym *entry) {
    static const uint32_t bindings[16] = {
        [STB_GLOBAL] = SYMBOL_GLOBAL, [STB_WEAK] = SYMBOL_WEAK, [STB_GNU_UNIQUE] = SYMBOL_WEAK};
    static const uint32_t visibilities[] = {[STV_INTERNAL] = SYMBOL_HIDDEN,
                                            [STV_HIDDEN] = SYMBOL_HIDDEN,
                                            [STV_PROTECTED] = SYMBOL_PROTECTED};
    static const uint32_t types[16] = {[STT_FUNC] = SYMBOL_FUNCTION,
                                       [STT_GNU_IFUNC] = SYMBOL_FUNCTION,
                                       [STT_OBJECT] = SYMBOL_OBJECT,
                                       [STT_TLS] = SYMBOL_OBJECT};
    return bindings[GELF_ST_BIND(entry->st_info)] | types[GELF_ST_TYPE(entry->st_info)] |
           visibilities[GELF_ST_VISIBILITY(entry->st_other)];
}

/* The assembler's own labels, its marks of code and data, and second names that compilers add. */
static bool is_scaffolding(const ElfSymbol *symbol) {
    if (!symbol->name.length || GELF_ST_TYPE(symbol->entry.st_info) == STT_SECTION)
        return true;
    if (text_ends_with(symbol->name, ".localalias") || text_ends_with(symbol->name, "$local"))
        return true;
    if (text_contains(symbol->name, "_MergedGlobals"))
        return true;
    return !symbol->entry.st_size && word_in(symbol->name, ".L* $x* $d*");
}

/* The linker has yet to find room for it. */
static void place_common(Image *image, ElfSymbol *symbol) {
    const ImageSection section = {.address = image_fresh_address(image),
                                  .size = (uint32_t)symbol->entry.st_size,
                                  .alignment = symbol->entry.st_value,
                                  .name = TEXT("COMMON"),
                                  .kind = IMAGE_DATA,
                                  .writable = true};
    VECTOR_PUSH(image->arena, &image->sections, section);
    symbol->section = &image->sections.items[image->sections.count - 1];
    symbol->address = section.address;
}

static void add_defined(ElfMember *member, const ElfSymbol *found, uint32_t source_file) {
    Image *image = member->image;
    ImageSymbol symbol = {.address = found->address,
                          .size = found->entry.st_size,
                          .name = found->name,
                          .flags = flags_of(&found->entry),
                          .source_file = source_file,
                          .indirect = GELF_ST_TYPE(found->entry.st_info) == STT_GNU_IFUNC};
    if (member->exports.count) {
        const Text key = arena_format(image->arena, "%llx %s",
                                      (unsigned long long)found->entry.st_value, found->name.bytes);
        const uint32_t export = interner_find(&member->exported, key);
        if (export != TABLE_NONE)
            symbol.export = member->exports.items[export];
    }
    VECTOR_PUSH(image->arena, &image->symbols, symbol);
}

static void add_symbol(ElfMember *member, ElfSymbol *symbol, uint32_t source_file) {
    Image *image = member->image;
    const GElf_Sym *entry = &symbol->entry;
    if (image->is_relocatable && entry->st_shndx == SHN_COMMON && (uint32_t)entry->st_size)
        place_common(image, symbol);
    if (text_is(symbol->name, "__global_pointer$") && entry->st_shndx != SHN_UNDEF) {
        image->global_pointer = entry->st_value;
    } else if (symbol->section) {
        add_defined(member, symbol, source_file);
    } else if (image->is_relocatable && entry->st_shndx == SHN_UNDEF) {
        const ImageImport import = {.name = symbol->name, .weak = flags_of(entry) & SYMBOL_WEAK};
        VECTOR_PUSH(image->arena, &image->imports, import);
    } else if (image->is_relocatable && entry->st_shndx == SHN_ABS) {
        image_add_setting(image, ".set \"%s\", %#llx", symbol->name.bytes,
                          (unsigned long long)entry->st_value);
    }
}

bool elf_read_symbols(ElfMember *member) {
    Image *image = member->image;
    GElf_Shdr header;
    Elf_Scn *section = elf_find_section(member, NULL, SHT_SYMTAB, &header);
    if (!section) {
        image->is_stripped = !member->name.length;
        return true;
    }
    ElfSymbolTable table;
    if (!elf_open_symbols(member, elf_ndxscn(section), &table))
        return elf_damaged(member, "symbols");
    uint32_t source_file = image->symbols.count;
    for (uint32_t i = 1; i < table.count; i++) {
        ElfSymbol symbol;
        if (!elf_symbol(member, &table, i, &symbol))
            return elf_damaged(member, "symbols");
        if (text_is(symbol.name, "__gnu_lto_slim"))
            return error_in_file(member->error, image->path,
                                 "-flto left no machine code in it; add -ffat-lto-objects");
        if (GELF_ST_TYPE(symbol.entry.st_info) == STT_FILE) {
            source_file = image->symbols.count;
            image->source_name = symbol.name;
        } else if (!is_scaffolding(&symbol)) {
            add_symbol(member, &symbol, source_file);
        }
    }
    return true;
}
