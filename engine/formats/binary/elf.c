/* elf.c: reads ELF files and archives of them with libelf, and takes their sections. */
#include <ar.h>

#include "engine/formats/binary/elf_member.h"

/* .tbss takes no room where it is said to be, so it is put here. */
#define THREAD_ZEROS_SHIFT (UINT64_C(1) << 62)
#define LARGEST_SECTION (UINT64_C(1) << 44)

bool elf_is_binary(Text content) {
    return text_starts_with(content, ELFMAG) || text_starts_with(content, ARMAG) ||
           text_starts_with(content, "!<thin>\n");
}

static bool refuse(const ElfMember *member, const char *reason) {
    if (member->name.length)
        return error_in_file(member->error, member->image->path, "the member %.*s %s",
                             TEXT_FORMAT(member->name), reason);
    return error_in_file(member->error, member->image->path, "the file %s", reason);
}

bool elf_damaged(const ElfMember *member, const char *part) {
    const Text reason =
        arena_format(member->image->arena, "is damaged or cut short: its %s cannot be read", part);
    return refuse(member, reason.bytes);
}

Elf_Scn *elf_find_section(const ElfMember *member, Elf_Scn *after, uint32_t type,
                          GElf_Shdr *header) {
    for (Elf_Scn *section = after; (section = elf_nextscn(member->elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return section;
    return NULL;
}

Text elf_string(const ElfMember *member, size_t section, size_t offset) {
    return image_name(member->image->arena, text_of(elf_strptr(member->elf, section, offset)));
}

static ImageSectionKind section_kind(const Image *image, const GElf_Shdr *header, Text name) {
    if (word_in(name, ".note.gnu.build-id .note.go.buildid .note.package"))
        return IMAGE_IDENTITY;
    if (text_is(name, ".eh_frame"))
        return IMAGE_FRAMES;
    if (word_in(name, ".gcc_except_table*"))
        return IMAGE_HANDLERS;
    if (word_in(name, ".plt .plt.* .iplt"))
        return IMAGE_STUBS;
    if (word_in(name, ".got .got.plt .igot.plt") && !image->is_relocatable)
        return IMAGE_SLOTS;
    if (word_in(name, ".eh_frame_hdr .sframe .dynamic .dynsym .dynstr .hash .gnu.hash "
                      ".gnu.version* .rela.* .relr.*"))
        return IMAGE_LINKING;
    return header->sh_flags & SHF_EXECINSTR ? IMAGE_CODE : IMAGE_DATA;
}

static void add_section(ElfMember *member, size_t index, const GElf_Shdr *header, Text name,
                        const void *bytes) {
    Image *image = member->image;
    ImageSection section = {.address = header->sh_addr,
                            .size = header->sh_size,
                            .alignment = header->sh_addralign,
                            .name = name,
                            .kind = section_kind(image, header, name),
                            .stated_address = header->sh_addr,
                            .bytes = bytes,
                            .writable = header->sh_flags & SHF_WRITE,
                            .executable = header->sh_flags & SHF_EXECINSTR};
    if (image->is_relocatable)
        section.address = image_fresh_address(image);
    else if (header->sh_flags & SHF_TLS && !bytes)
        section.address += THREAD_ZEROS_SHIFT;
    if (header->sh_flags & SHF_TLS && !member->tls_start)
        member->tls_start = header->sh_addr;
    member->sections[index] = image->sections.count;
    VECTOR_PUSH(image->arena, &image->sections, section);
}

static void note_compilers(Image *image, Text comment) {
    for (Text name; text_split(&comment, 0, &name);)
        if (name.length)
            interner_add(image->arena, &image->compilers, image_name(image->arena, name));
}

/* Of the sections that are not loaded, these tell the linker something that ends up in memory. */
static void note_unloaded(Image *image, const GElf_Shdr *header, Text name, Text content) {
    if (text_is(name, ".comment"))
        note_compilers(image, content);
    else if (text_is(name, ".note.GNU-stack"))
        image_add_setting(image, ".stack \"%s\"", header->sh_flags & SHF_EXECINSTR ? "rwx" : "rw");
    else if (word_in(name, ".deplibs .linker-options"))
        image_add_setting(image, "%s \"%s\"", name.bytes, image_name(image->arena, content).bytes);
}

static bool read_section(ElfMember *member, size_t index, size_t names) {
    Elf_Scn *section = elf_getscn(member->elf, index);
    GElf_Shdr header;
    if (!section || !gelf_getshdr(section, &header))
        return elf_damaged(member, "section headers");
    const Elf_Data *data = NULL;
    if (header.sh_size && header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL) {
        data = elf_rawdata(section, NULL);
        if (!data || !data->d_buf || data->d_size != header.sh_size)
            return elf_damaged(member, "sections");
    }
    const Text name = elf_string(member, names, header.sh_name);
    if (!name.length && header.sh_type != SHT_NULL)
        return elf_damaged(member, "sections' names");
    if (!(header.sh_flags & SHF_ALLOC)) {
        note_unloaded(member->image, &header, name,
                      data ? (Text){data->d_buf, data->d_size} : TEXT(""));
        return true;
    }
    if (header.sh_size > LARGEST_SECTION || header.sh_addr + header.sh_size < header.sh_addr)
        return elf_damaged(member, "section headers");
    if (header.sh_flags & SHF_EXECINSTR && header.sh_size && !data)
        return refuse(member, "holds only debug info, and no code");
    if (header.sh_size)
        add_section(member, index, &header, name, data ? data->d_buf : NULL);
    return true;
}

static bool read_sections(ElfMember *member) {
    size_t names;
    if (elf_getshdrnum(member->elf, &member->section_count) || !member->section_count ||
        elf_getshdrstrndx(member->elf, &names))
        return elf_damaged(member, "section headers");
    member->sections = arena_handle_array(member->image->arena, member->section_count);
    for (size_t index = 1; index < member->section_count; index++)
        if (!read_section(member, index, names))
            return false;
    return true;
}

static bool read_header(ElfMember *member) {
    Image *image = member->image;
    GElf_Ehdr header;
    if (!gelf_getehdr(member->elf, &header))
        return elf_damaged(member, "header");
    if (header.e_machine == EM_CUDA)
        return refuse(member, "is a cubin; convert it with `nvdisasm x.cubin > x.sass`");
    const Machine *machine = machine_of_elf(header.e_machine);
    if (!machine || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return refuse(member, "is not for x86-64, AArch64 or RISC-V; compile it with -S");
    if (image->machine && image->machine != machine)
        return refuse(member, "is for another processor than those before it");
    const bool is_linked = header.e_type == ET_EXEC || header.e_type == ET_DYN;
    if (header.e_type != ET_REL && (!is_linked || member->name.length))
        return refuse(member, "is no object, program or shared library");
    image->machine = machine;
    image->pointer_size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    image->is_relocatable = header.e_type == ET_REL;
    image->is_fixed = header.e_type == ET_EXEC;
    image->entry = header.e_entry;
    image_add_setting(image, ".target \"%s\", %u, %#x", machine->name, image->pointer_size * 8,
                      header.e_flags);
    return true;
}

static bool read_member(ElfMember *member, void *context) {
    (void)context;
    if (!read_header(member) || !read_sections(member))
        return false;
    if (!member->image->is_relocatable && !elf_read_linking(member))
        return false;
    return elf_read_symbols(member) && elf_read_relocations(member);
}

static void elf_release(Elf **elf) { elf_end(*elf); }

static bool visit_archive(const ElfMember *archive, size_t length,
                          bool (*visit)(ElfMember *member, void *context), void *context) {
    uint64_t end = SARMAG;
    for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL;) {
        SCOPED(elf_release) Elf *elf = elf_begin(-1, command, archive->elf);
        const Elf_Arhdr *header = elf ? elf_getarhdr(elf) : NULL;
        if (!header || !header->ar_name)
            break;
        end = (uint64_t)elf_getbase(elf) + (uint64_t)header->ar_size;
        ElfMember member = {.image = archive->image,
                            .elf = elf,
                            .name = image_name(archive->image->arena, text_of(header->ar_name)),
                            .error = archive->error};
        const bool is_index = header->ar_name[0] == '/';
        if (!is_index && elf_kind(elf) != ELF_K_ELF)
            return refuse(&member, "is no ELF object; with -flto, add -ffat-lto-objects");
        if (!is_index && !visit(&member, context))
            return false;
        command = elf_next(elf);
    }
    /* A member is padded to an even length. */
    return end + end % 2 == length || end == length || elf_damaged(archive, "members");
}

bool elf_visit(ElfMember *member, Text content, bool (*visit)(ElfMember *member, void *context),
               void *context) {
    elf_version(EV_CURRENT);
    /* libelf does not write to a file that it reads. */
    SCOPED(elf_release) Elf *elf = elf_memory((char *)content.bytes, content.length);
    member->elf = elf;
    if (elf_kind(elf) == ELF_K_AR)
        return visit_archive(member, content.length, visit, context);
    if (text_starts_with(content, "!<thin>"))
        return refuse(member, "is a thin archive, which holds no code; give its objects instead");
    return elf_kind(elf) == ELF_K_ELF ? visit(member, context) : elf_damaged(member, "header");
}

bool elf_read(Image *image, Text content, Error *error) {
    ElfMember member = {.image = image, .error = error};
    return elf_visit(&member, content, read_member, NULL);
}
