/* binary.c: ELF objects, archives, programs and shared libraries, and objdump's text of them. */
#include "engine/formats/asm/architectures.h"
#include "engine/formats/binary/rebuild.h"

static int recognize(Text text) {
    return elf_is_binary(text) || objdump_is_text(text) ? RECOGNIZED_CERTAINLY : RECOGNIZED_NO;
}

static void rebuild(Rebuilder *rebuilder) {
    references_decode(rebuilder);
    symbols_place(rebuilder);
    references_complete(rebuilder);
    handlers_find(rebuilder);
    pointers_find(rebuilder);
    symbols_define(rebuilder);
    addresses_name(rebuilder);
    code_write(rebuilder);
    data_write(rebuilder);
}

static Rebuilder start_rebuilding(Image *image, Unit *unit) {
    const Machine *machine = image->machine;
    unit->target = text_of(machine ? machine->name : "");
    const Dialect *dialect = machine ? machine->dialect(image) : &x86_att_dialect;
    Rebuilder rebuilder = {.arena = image->arena,
                           .image = image,
                           .assembly = assembly_begin(image->arena, unit, dialect)};
    rebuilder.assembly->source_name = image->source_name;
    for (uint32_t i = 0; i < image->compilers.texts.count; i++)
        rebuilder.is_rust |= text_contains(image->compilers.texts.items[i], "rustc");
    return rebuilder;
}

/* Another disassembler spells the same code otherwise, so it is part of the toolchain. */
static Text describe_toolchain(const Image *image, Text disassembler) {
    SCOPED(buffer_release) Buffer names = {0};
    for (uint32_t i = 0; i < image->compilers.texts.count; i++)
        buffer_format(&names, "%s%s", i ? "; " : "", image->compilers.texts.items[i].bytes);
    if (disassembler.length)
        buffer_format(&names, "%sread with %.*s", names.length ? "; " : "",
                      TEXT_FORMAT(disassembler));
    return buffer_finish(&names, image->arena);
}

static bool has_code(const Image *image) {
    for (uint32_t i = 0; i < image->sections.count; i++)
        if (image->sections.items[i].executable)
            return true;
    return false;
}

static bool read_elf(Image *image, Unit *unit, Error *error) {
    const Text content = unit->source.text;
    Text disassembler = {0};
    if (!elf_read(image, content, error))
        return false;
    const bool has_functions = !image->is_stripped && has_code(image);
    if (has_functions ? !objdump_run(image, content, &disassembler, error)
                      : !image_sort(image, error))
        return false;
    unit->compiler = describe_toolchain(image, disassembler);
    Rebuilder rebuilder = start_rebuilding(image, unit);
    if (image->is_stripped) {
        unit->note = TEXT("It is stripped, so it is compared by section, and a change cannot be "
                          "traced to a function.");
        whole_sections_write(&rebuilder);
    } else if (image->machine) {
        lines_read(image, content, rebuilder.assembly);
        rebuild(&rebuilder);
    }
    whole_file_write(&rebuilder, content.length);
    return assembly_finish(rebuilder.assembly, error);
}

static bool read_listing(Image *image, Unit *unit, Error *error) {
    image->is_listing = true;
    if (!objdump_read(image, unit->source.text, error))
        return false;
    unit->note = image_lacks_relocations(image)
                     ? TEXT("Without -r, objdump's text does not show what an object calls or "
                            "reads, nor any data, so those are not compared.")
                     : TEXT("objdump's text holds no strings or other data, so only the "
                            "instructions are compared.");
    Rebuilder rebuilder = start_rebuilding(image, unit);
    rebuild(&rebuilder);
    return assembly_finish(rebuilder.assembly, error);
}

static bool read_binary(Arena *arena, Unit *unit, Error *error) {
    Image *image = ARENA_NEW(arena, Image);
    *image = (Image){.arena = arena, .path = unit->source.path};
    if (elf_is_binary(unit->source.text))
        return read_elf(image, unit, error);
    if (objdump_is_text(unit->source.text))
        return read_listing(image, unit, error);
    return error_in_file(error, image->path,
                         "expected an ELF file, an archive, or the text of `objdump -d`");
}

const FormatReader binary_reader = {
    .format = &binary_format,
    .recognize = recognize,
    .read = read_binary,
    .list = assembly_list,
    .sources = assembly_sources,
};
