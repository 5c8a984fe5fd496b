/* rebuild.h: turns an Image back into assembly, in which no address is left.
 *
 * The linker gives everything an address, so one function that grows changes the bytes of most
 * others. Here each address becomes a name again:
 *
 *     call 1030 <puts@plt>           call puts@PLT          a stub or a slot is what it leads to
 *     jne 1182 <tally+0x32>          jne .L1                a place in the function is a label
 *     mov 0x2e9a(%rip),%eax          mov count(%rip),%eax
 *     lea 0xe7d(%rip),%rdi           lea .LC0(%rip),%rdi    .LC0: .ascii "hello"
 *
 * Data that no symbol covers is divided at the *cuts*: the addresses that code or pointers name.
 * What lies at one is a *piece*, which is listed with its users as private data is in assembly.
 *
 * The invariant: every byte of code, and every byte of data but zeros, is listed somewhere. What
 * belongs to no symbol and no piece is listed under its section. So a wrong guess at a piece's end,
 * or at what is a pointer, may report a change too many, but hides none. */
#pragma once

#include "engine/formats/binary/machine.h"

typedef struct {
    uint64_t address;
    ImageSymbol *symbol;
} PlacedSymbol;

typedef struct {
    uint64_t start, end;
} ByteRange;

typedef struct {
    ByteRange bytes;
    Definition *definition;
} DataPiece;

typedef struct {
    Arena *arena;
    Image *image;
    Assembly *assembly;
    VECTOR(PlacedSymbol)
    placed;                /* the functions and variables, by address; none overlaps another */
    HandleMap markers;     /* from an address to a symbol without a size, such as _end */
    VECTOR(uint64_t) cuts; /* sorted */
    VECTOR(DataPiece) pieces;
    HandleMap piece_numbers; /* from a hash of a piece's address and width */
    uint32_t first_uses;     /* how many nameless variables the current function was first to use */
    bool is_rust;            /* so a string does not end in a zero */
} Rebuilder;

/* The phases, in their order. */
void references_decode(Rebuilder *rebuilder);
void symbols_place(Rebuilder *rebuilder);
void references_complete(Rebuilder *rebuilder);
void handlers_find(Rebuilder *rebuilder);
void pointers_find(Rebuilder *rebuilder);
void symbols_define(Rebuilder *rebuilder);
void addresses_name(Rebuilder *rebuilder);
void code_write(Rebuilder *rebuilder);
void data_write(Rebuilder *rebuilder);

/* ---- symbols.c */
/* The function, cold part or variable that covers an address; or NULL. */
ImageSymbol *symbol_at(const Rebuilder *rebuilder, uint64_t address);
/* The instructions of a function or of a cold part. */
typedef struct {
    ImageInstruction *first, *end;
} InstructionRange;
InstructionRange symbol_instructions(const Image *image, const ImageSymbol *symbol);
/* As the assembly knows it, which differs if the name is not unique. */
Text symbol_name(const ImageSymbol *symbol);

/* ---- references.c */
/* If the target is a stub or a slot, makes it what that leads to. */
void target_follow_linkage(const Rebuilder *rebuilder, ImageTarget *target);

/* ---- pieces.c */
/* The first cut after an address, or else the end of its section. */
uint64_t next_cut(const Rebuilder *rebuilder, const ImageSection *section, uint64_t address);
/* The piece there, which is made if it is new. user may be NULL. */
Definition *piece_at(Rebuilder *rebuilder, uint64_t address, unsigned width,
                     const ImageSymbol *user);
/* Stands for data that objdump's text neither names nor shows. key tells it from other such data.
 */
Definition *piece_unseen(Rebuilder *rebuilder, uint64_t key, const ImageSymbol *user);
/* How many bytes at the start are characters of a text. */
size_t text_prefix_length(Text bytes);
/* range lies in a section that has bytes. */
Text section_bytes(const ImageSection *section, ByteRange range);

/* ---- addresses.c */
Text label_name(Arena *arena, uint64_t address);
/* In quotes, if the assembler would need them. */
void add_symbol_name(Buffer *out, Text name);

/* ---- data.c */
AssemblyRow *rebuild_add_row(Rebuilder *rebuilder, Definition *definition, AssemblyRowKind kind,
                             const char *format, ...) __attribute__((format(printf, 4, 5)));
/* A row that stands for bytes by their digest. */
void rebuild_add_digest(Rebuilder *rebuilder, Definition *definition, Text bytes);

/* ---- whole_file.c */
/* Defines the global that holds the file's settings and sizes. */
void whole_file_write(Rebuilder *rebuilder, size_t file_size);
/* For a stripped file: defines a global for each section. */
void whole_sections_write(Rebuilder *rebuilder);
