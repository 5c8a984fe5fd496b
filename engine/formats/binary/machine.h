/* machine.h: what differs between the instruction sets of binaries. objdump has decoded each
 * instruction; a machine only finds, in that text, the operands that are addresses. */
#pragma once

#include "engine/formats/binary/image.h"

typedef struct {
    uint32_t number;
    const char *name;
    RelocationForm form;
    uint8_t width;
    const char *modifier; /* or NULL */
} RelocationType;

/* A row for a constant of <elf.h>. */
#define RELOCATION(constant, ...)                                                                  \
    { constant, #constant, __VA_ARGS__ }

enum { REGISTER_COUNT = 32, SPILL_COUNT = 8 };

/* AArch64 and RISC-V make an address in two instructions, which may lie far apart. At one place in
 * a function, this tells which instruction made the upper half that a register holds; else NULL. */
typedef struct {
    ImageInstruction *registers[REGISTER_COUNT];
    struct {
        int64_t offset; /* from the stack pointer */
        ImageInstruction *upper;
    } spills[SPILL_COUNT];
} UpperHalves;

struct Machine {
    const char *name; /* as the target of its assembly is called */
    uint16_t elf_number;
    const char *triple;                /* of the binutils for it */
    const char *formats;               /* the names of objdump's file formats for it, for word_in */
    const char *signatures;            /* operands and opcodes that only it has, for word_in */
    const char *comment;               /* what starts objdump's comments */
    const RelocationType *relocations; /* those that are common; ends with one that has no name */
    uint32_t relative_type, indirect_type; /* R_*_RELATIVE and R_*_IRELATIVE */
    const Dialect *(*dialect)(const Image *image);
    /* Sets its kind, and adds the references that it shows by itself. */
    void (*decode)(const Image *image, ImageInstruction *instruction);
    /* Puts a relocation's target where it belongs. False if that is not known. */
    bool (*relocate)(const Image *image, ImageInstruction *instruction,
                     const ImageRelocation *relocation);
    /* Optional: completes an address whose upper half it uses, and notes what it overwrites. */
    void (*follow)(const Image *image, ImageInstruction *instruction, UpperHalves *halves);
};

extern const Machine x86_machine, aarch64_machine, riscv_machine;

/* Each gives NULL for one that is not supported. */
const Machine *machine_of_elf(unsigned number);
const Machine *machine_of_format(Text format);
const Machine *machine_of_word(Text word); /* whose signature it is */

/* Sets the form, the width and the modifier. A type that is not common becomes the modifier. */
void relocation_set_type(const Image *image, ImageRelocation *relocation, uint32_t number);
void relocation_set_named_type(const Image *image, ImageRelocation *relocation, Text name);

/* ---- For the machines */

/* Makes `operand`, which is part of its text or the empty end of that, stand for an address. */
ImageReference *instruction_refer(const Image *image, ImageInstruction *instruction, Text operand,
                                  ImageTarget target);
/* The same for a last operand that is a bare address, as a branch has. NULL if it is not. */
ImageReference *instruction_refer_by_last(const Image *image, ImageInstruction *instruction);
/* Whether a number may be an address, in an image that is linked for fixed ones. */
bool image_may_hold(const Image *image, uint64_t address);
bool instruction_may_name(const Image *image, const ImageInstruction *instruction,
                          uint64_t address);
/* Hexadecimal, with or without "0x". */
bool parse_address(Text text, uint64_t *address);

static inline Text text_end(Text text) { return (Text){text.bytes + text.length, 0}; }

void halves_spill(UpperHalves *halves, int64_t offset, ImageInstruction *upper);
ImageInstruction *halves_reload(const UpperHalves *halves, int64_t offset);
