/* sections.c: the names that compilers and linkers give to sections. */
#include "engine/formats/assembly/sections.h"

#include "engine/formats/common/fields.h"

Text section_without_symbol(Text section, Text symbol) {
    if (section.length > symbol.length) {
        const Text rest = text_slice(section, 0, section.length - symbol.length);
        if (text_equal(text_from(section, rest.length), symbol) &&
            (text_ends_with(rest, ".") || text_ends_with(rest, "$")))
            return text_slice(rest, 0, rest.length - 1);
    }
    /* Of merged or renamed functions, it may be another's name. */
    static const char *const mangled[] = {"._Z", "._R", "$_Z", "$_R", "..L"};
    for (size_t i = 0; i < COUNT_OF(mangled); i++)
        section = text_slice(section, 0, text_find(section, mangled[i]));
    return section;
}

bool section_is_usual_for_code(Text section) {
    return word_in(section, ".text .text.unlikely .text.hot .text.startup .text.exit .text.split "
                            ".ltext __TEXT,__text __TEXT,__StaticInit");
}

Text section_family(Text name) {
    static const char *const families[] = {".rodata", ".data.rel.ro", ".data",  ".bss",
                                           ".tdata",  ".tbss",        ".sdata", ".srodata",
                                           ".sbss",   ".lrodata",     ".text"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (text_starts_with(name, families[i]))
            return text_of(families[i]);
    return name;
}
