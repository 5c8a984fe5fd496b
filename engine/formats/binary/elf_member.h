/* elf_member.h: one ELF file on its way into an image: the whole input, or a member of an archive.
 */
#pragma once

#include <gelf.h>

#include "engine/formats/binary/machine.h"

typedef struct {
    Image *image;
    Elf *elf;
    Text name; /* of a member; else empty */
    size_t section_count;
    uint32_t *sections; /* by the file's index: the image's, or TABLE_NONE if it is not loaded */
    uint64_t tls_start; /* what the values of thread-local symbols count from */
    Interner exported;  /* "ADDRESS NAME" of each symbol that the dynamic linker sees */
    TextVector exports; /* by that number: its ImageSymbol.export */
    Error *error;
} ElfMember;

typedef struct {
    Elf_Data *entries, *large_indexes;
    size_t names; /* the index of the section that holds them */
    uint32_t count;
} ElfSymbolTable;

typedef struct {
    GElf_Sym entry;
    Text name;                   /* without a version */
    const ImageSection *section; /* NULL unless it is defined in one that is loaded */
    uint64_t address;
} ElfSymbol;

/* ---- elf.c */
/* Calls visit for each ELF file in content, until that returns false. */
bool elf_visit(ElfMember *member, Text content, bool (*visit)(ElfMember *member, void *context),
               void *context);
/* Fails, saying that the file is damaged in that part. */
bool elf_damaged(const ElfMember *member, const char *part);
/* The first section of that type after `after`, which may be NULL; or NULL. */
Elf_Scn *elf_find_section(const ElfMember *member, Elf_Scn *after, uint32_t type,
                          GElf_Shdr *header);
/* Empty if there is no such string. */
Text elf_string(const ElfMember *member, size_t section, size_t offset);

/* ---- elf_symbols.c */
bool elf_open_symbols(const ElfMember *member, size_t section, ElfSymbolTable *table);
bool elf_symbol(const ElfMember *member, const ElfSymbolTable *table, size_t index,
                ElfSymbol *symbol);
bool elf_read_symbols(ElfMember *member);

/* ---- elf_relocations.c */
bool elf_read_relocations(ElfMember *member);

/* ---- elf_linking.c: what the dynamic linker is told: libraries, imports, exports and flags. */
bool elf_read_linking(ElfMember *member);
