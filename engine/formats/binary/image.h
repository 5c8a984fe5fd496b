/* image.h: a binary as it lies in memory: sections, symbols, relocations and instructions.
 *
 * An image is read from an ELF file (elf*.c) with the instructions that objdump prints for it
 * (objdump*.c), or from objdump's text alone. Everything in it has an address. The sections of an
 * object file have none of their own, so each is placed far from the others, and the members of an
 * archive follow one another. rebuild.h turns an image back into assembly.
 *
 * All of it lives in the unit's arena, and borrows from the file's content. */
#pragma once

#include "engine/formats/assembly/assembly.h"

typedef struct Machine Machine;

typedef enum {
    IMAGE_CODE,
    IMAGE_DATA,
    IMAGE_HANDLERS, /* .gcc_except_table */
    IMAGE_FRAMES,   /* .eh_frame, which tells each function's handlers */
    IMAGE_STUBS,    /* the PLT */
    IMAGE_SLOTS,    /* the GOT */
    IMAGE_LINKING,  /* the dynamic linker's other tables */
    IMAGE_IDENTITY, /* the build id and the like */
} ImageSectionKind;

typedef struct {
    uint64_t address, size, alignment;
    Text name;
    ImageSectionKind kind;
    uint64_t stated_address; /* as objdump prints it */
    const uint8_t *bytes;    /* NULL if it is all zeros, and in objdump's text */
    bool writable, executable;
} ImageSection;

typedef struct ImageSymbol {
    uint64_t address;
    uint64_t size; /* as the file states it; 0 if it does not */
    Text name;
    uint32_t flags; /* SYMBOL_ flags */
    uint32_t
        source_file; /* counts the files that were linked, since their statics may share names */
    bool indirect;   /* it is a resolver, which returns the real function */
    Text export;     /* how the dynamic linker finds it, such as "@@LIB_1.0"; else empty */

    /* Set as the image is rebuilt. */
    uint64_t end;
    struct ImageSymbol
        *owner; /* itself, or the function of a cold part, or what it is an alias in */
    struct ImageSymbol *cold; /* a function's cold part, or NULL */
    uint64_t handlers;        /* the address of its table of exception handlers, or 0 */
    bool is_code;
    bool is_private; /* data whose name a compiler made up */
    Definition *definition;
} ImageSymbol;

/* An address, or a symbol that the linker will look up. */
typedef struct {
    Text symbol;
    uint64_t address; /* with a symbol, what is added to it */
    Text modifier;    /* "GOT" if the target's slot is meant, and the like */
} ImageTarget;

typedef enum {
    RELOCATION_UNKNOWN,
    RELOCATION_IDLE,     /* a hint to the linker */
    RELOCATION_ABSOLUTE, /* the target's address */
    RELOCATION_RELATIVE, /* that, less the relocation's own */
    RELOCATION_IN_TABLE, /* that, less the address of the table that it is in */
    RELOCATION_UPPER,    /* an instruction's part of the address: the upper bits, or all of them */
    RELOCATION_LOWER,
} RelocationForm;

/* A place that holds an address. Those that no relocation tells are added as they are found. */
typedef struct {
    uint64_t place;
    RelocationForm form;
    uint8_t width; /* in bytes; 0 if it is unknown or part of an instruction */
    ImageTarget target;
    Text spelling; /* of a target in data, once it is named */
} ImageRelocation;

typedef enum {
    INSTRUCTION_GOES_ON,
    INSTRUCTION_PADS,  /* a nop */
    INSTRUCTION_TRAPS, /* with which the gaps between functions are filled too */
    INSTRUCTION_CALLS,
    INSTRUCTION_BRANCHES, /* on a condition */
    INSTRUCTION_JUMPS,
    INSTRUCTION_JUMPS_INDIRECTLY,
    INSTRUCTION_ENDS,
} InstructionKind;

/* An operand that is an address. Its name will take the place of bytes start .. end - 1. */
typedef struct ImageReference {
    ImageTarget target;
    uint32_t start, end;
    const char *prefix; /* stands before the name; may be NULL */
    uint8_t width;      /* the most bytes that it reads there; 0 if it only takes the address */
    bool is_page;       /* only the upper half of an address, whose user has not been found */
    Text annotation;    /* objdump's name for it, such as "count+0x4" */
    Text spelling;      /* ours, once it is named */
    struct ImageReference *next; /* further right */
} ImageReference;

typedef struct {
    uint64_t address;
    Text text;       /* without objdump's annotation and comment */
    Text annotation; /* what objdump prints between < and > */
    uint64_t noted;  /* the address in objdump's comment, or 0 */
    ImageReference *references;
    const Position *position;
    uint32_t raw_line; /* in objdump's text */
    uint8_t length;    /* 0 if it is unknown */
    uint8_t kind;      /* InstructionKind */
    bool is_label;     /* something sends control to it */
    bool is_absorbed;  /* it made the upper half of an address, which its user now shows whole */
} ImageInstruction;

/* A symbol of another library. */
typedef struct {
    Text name, version;
    bool weak;
} ImageImport;

typedef struct {
    Arena *arena;
    const char *path;
    const Machine *machine;
    unsigned pointer_size;
    bool is_relocatable; /* an object, or an archive of them */
    bool is_fixed;       /* linked for one address, so any number may be a pointer */
    bool is_listing;     /* read from objdump's text, so it has no data */
    bool is_stripped;
    uint64_t entry, global_pointer; /* each 0 if there is none */
    /* image_sort orders these four by address. */
    VECTOR(ImageSection) sections;
    VECTOR(ImageSymbol) symbols;
    VECTOR(ImageRelocation) relocations;
    VECTOR(ImageInstruction) instructions;
    VECTOR(ImageImport) imports;
    Interner settings;  /* directives about the whole file, such as the libraries that it needs */
    Interner compilers; /* as they signed it */
    Text source_name;   /* of the last file that was compiled into it */
} Image;

/* Fails if two sections overlap. */
bool image_sort(Image *image, Error *error);
void image_sort_relocations(Image *image);
/* For a section of an object file: an address far beyond all others. */
uint64_t image_fresh_address(const Image *image);
void image_add_setting(Image *image, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A name from the file, made fit to stand between quotes on one line. */
Text image_name(Arena *arena, Text name);

/* The index of the first item whose key is `wanted` or more. Each item starts with that key. */
uint32_t first_at_or_after(const void *items, uint32_t count, size_t size, uint64_t wanted);
#define FIRST_FROM(vector, wanted)                                                                 \
    first_at_or_after((vector)->items, (vector)->count, sizeof *(vector)->items, wanted)

/* Each of these gives NULL if there is none. */
const ImageSection *image_section_at(const Image *image, uint64_t address);
ImageInstruction *image_instruction_at(const Image *image, uint64_t address);
ImageRelocation *image_relocation_at(const Image *image, uint64_t place);

uint64_t little_endian(const uint8_t *bytes, unsigned width);
/* The number of `width` bytes there. False if they are not all in one section. */
bool image_read(const Image *image, uint64_t address, unsigned width, uint64_t *value);

static inline uint64_t section_end(const ImageSection *section) {
    return section->address + section->size;
}

/* Whether its bytes are data of the program's own. */
static inline bool section_is_compared(const ImageSection *section) {
    return section->kind == IMAGE_DATA || section->kind == IMAGE_HANDLERS;
}

/* RISC-V's linker puts small constants among the small variables, which all have names. */
static inline bool section_holds_constants(const ImageSection *section) {
    return section->kind == IMAGE_DATA &&
           (!section->writable || word_in(section->name, ".data.rel.ro* .sdata"));
}

static inline bool symbol_is_function(const ImageSymbol *symbol) {
    return symbol->is_code && symbol->owner == symbol;
}

static inline bool instruction_may_pad(const ImageInstruction *instruction) {
    return instruction->kind == INSTRUCTION_PADS || instruction->kind == INSTRUCTION_TRAPS;
}

/* Whether it is objdump's text of an object, which was saved without -r. */
static inline bool image_lacks_relocations(const Image *image) {
    return image->is_listing && image->is_relocatable && !image->relocations.count;
}

/* ---- elf.c */
/* Whether content starts as an ELF file or an archive does. */
bool elf_is_binary(Text content);
/* All but the instructions. */
bool elf_read(Image *image, Text content, Error *error);

/* ---- lines.c: gives the instructions their positions, and the assembly its files. */
void lines_read(Image *image, Text content, Assembly *assembly);

/* ---- objdump.c */
/* Runs an objdump that knows the machine, and reads its instructions. Tells which it was. */
bool objdump_run(Image *image, Text content, Text *version, Error *error);

/* ---- objdump_text.c */
bool objdump_is_text(Text text);
/* Takes the "+0x10" or "-0x4" off the end of a name, and gives that number; else 0. */
uint64_t objdump_take_offset(Text *name);
/* Adds the instructions, and to an image that is only a listing all else that the text tells. */
bool objdump_read(Image *image, Text text, Error *error);
