/* lines.c: reads DWARF's line tables with libdwfl, which also applies an object's relocations to
 * them. No other file is looked for, and tables that cannot be read are done without. */
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/formats/binary/elf_member.h"

typedef struct {
    Image *image;
    Assembly *assembly;
    Interner file_names;    /* numbered as the assembly's files are */
    HandleMap known_files;  /* from libdw's pointer to a name, within one member */
    HandleMap sections;     /* from the pointer to a section's bytes, to its index in the image */
    const uint64_t *places; /* by a member's section: where the image has it, or 0 */
    size_t place_count;
    Dwfl_Module *module;
    Dwarf_Addr bias;
} LineReader;

static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **path) {
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum;
    *path = NULL;
    return -1;
}

/* The name is kept relative to the compilation's folder, so that it is the same in any build root.
 */
static uint32_t file_number(LineReader *reader, const char *path, Text folder) {
    Arena *arena = reader->image->arena;
    uint32_t number = handle_map_get(&reader->known_files, (uintptr_t)path);
    if (number != TABLE_NONE)
        return number;
    Text name = text_of(path);
    if (folder.length && text_equal(text_slice(name, 0, folder.length), folder) &&
        field_byte(name, folder.length) == '/')
        name = text_from(name, folder.length + 1);
    number = interner_add_copy(arena, &reader->file_names, name);
    if (number == reader->assembly->files.count) {
        const SourceReference file = {.name = reader->file_names.texts.items[number],
                                      .folder = arena_copy_text(arena, folder)};
        VECTOR_PUSH(arena, &reader->assembly->files, file);
    }
    handle_map_set(arena, &reader->known_files, (uintptr_t)path, number);
    return number;
}

/* 0 if the image has nothing there. */
static uint64_t image_address(const LineReader *reader, Dwarf_Line *line) {
    Dwarf_Addr address = 0, bias;
    dwarf_lineaddr(line, &address);
    if (!reader->image->is_relocatable)
        return address;
    address += reader->bias;
    Elf_Scn *section = dwfl_module_address_section(reader->module, &address, &bias);
    const size_t index = section ? elf_ndxscn(section) : 0;
    return index < reader->place_count && reader->places[index] ? reader->places[index] + address
                                                                : 0;
}

static const Position *position_of(LineReader *reader, Dwarf_Line *line, Text folder) {
    int number = 0, column = 0;
    const char *path = dwarf_linesrc(line, NULL, NULL);
    dwarf_lineno(line, &number);
    dwarf_linecol(line, &column);
    if (!path || number <= 0)
        return NULL;
    Position *position = ARENA_NEW(reader->image->arena, Position);
    *position = (Position){.file_number = file_number(reader, path, folder),
                           .line = (uint32_t)number,
                           .column = (uint32_t)column,
                           .id = reader->assembly->position_count++};
    position->file = reader->assembly->files.items[position->file_number].name;
    return position;
}

/* A row holds from its address to the next row's. */
static void read_unit(LineReader *reader, Dwarf_Die *unit) {
    const Image *image = reader->image;
    Dwarf_Lines *lines;
    size_t count;
    if (dwarf_getsrclines(unit, &lines, &count))
        return;
    Dwarf_Attribute attribute;
    const Text folder = text_of(dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)));
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr start = 0, end = 0;
        bool ends = true;
        dwarf_lineendsequence(line, &ends);
        dwarf_lineaddr(line, &start);
        dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &end);
        if (ends || start >= end)
            continue;
        const uint64_t address = image_address(reader, line);
        ImageInstruction *instruction = image_instruction_at(image, address);
        const Position *position = instruction ? position_of(reader, line, folder) : NULL;
        const ImageInstruction *last = image->instructions.items + image->instructions.count;
        for (; position && instruction < last && instruction->address - address < end - start;
             instruction++)
            instruction->position = position;
    }
}

/* Whether the member has a line table. Finds its sections again by where their bytes lie. */
static bool find_places(LineReader *reader, const ElfMember *member) {
    size_t names = 0;
    elf_getshdrstrndx(member->elf, &names);
    elf_getshdrnum(member->elf, &reader->place_count);
    uint64_t *places = ARENA_ARRAY(reader->image->arena, uint64_t, reader->place_count);
    reader->places = places;
    bool has_lines = false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(member->elf, section));) {
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (!data || !gelf_getshdr(section, &header))
            continue;
        has_lines |= word_in(text_of(elf_strptr(member->elf, names, header.sh_name)),
                             ".debug_line .zdebug_line");
        const uint32_t found = handle_map_get(&reader->sections, (uintptr_t)data->d_buf);
        if (found != TABLE_NONE && data->d_size)
            places[elf_ndxscn(section)] = reader->image->sections.items[found].address;
    }
    return has_lines;
}

static void session_release(Dwfl **session) { dwfl_end(*session); }

static void read_file(LineReader *reader, Text content) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file,
                                             .section_address = dwfl_offline_section_address};
    SCOPED(session_release) Dwfl *session = dwfl_begin(&callbacks);
    const int descriptor = memfd_create("irlens", MFD_CLOEXEC);
    reader->module = NULL;
    if (write(descriptor, content.bytes, content.length) == (ssize_t)content.length)
        reader->module = dwfl_report_offline(session, "", "", descriptor);
    if (!reader->module) {
        host_descriptor_close(&descriptor); /* else the session has it */
        return;
    }
    dwfl_report_end(session, NULL, NULL);
    Dwarf *dwarf = dwfl_module_getdwarf(reader->module, &reader->bias);
    reader->known_files = (HandleMap){0};
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL;
         dwarf && !dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL);)
        read_unit(reader, &unit);
}

static bool read_member(ElfMember *member, void *context) {
    LineReader *reader = context;
    size_t length;
    const char *bytes = elf_rawfile(member->elf, &length);
    if (bytes && find_places(reader, member))
        read_file(reader, (Text){bytes, length});
    return true;
}

void lines_read(Image *image, Text content, Assembly *assembly) {
    LineReader reader = {.image = image, .assembly = assembly};
    for (uint32_t i = 0; i < image->sections.count; i++)
        if (image->sections.items[i].executable)
            handle_map_set(image->arena, &reader.sections,
                           (uintptr_t)image->sections.items[i].bytes, i);
    Error ignored;
    ElfMember member = {.image = image, .error = &ignored};
    elf_visit(&member, content, read_member, &reader);
}
