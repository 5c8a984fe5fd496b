/* data_types.h: the source language's types, as debug info describes them.
 *
 * Typedefs and qualifiers are seen through. A type that one module only declares is looked for in
 * the program's other modules. Types are read when first asked for, and live in the program's
 * arena. NULL is the type of which nothing is known, such as what a `void *` points to. */
#pragma once

#include "engine/run/cases/run_case.h"

typedef enum {
    DATA_OPAQUE, /* only its size is known, and that may be 0 */
    DATA_NUMBER,
    DATA_POINTER,
    DATA_ARRAY,
    DATA_STRUCT,
    DATA_UNION,  /* also a class with a virtual base: its members do not tell where its data is */
    DATA_CHOICE, /* a Rust enum: its tag says which of its members is there */
} DataKind;

typedef struct DataType DataType;

typedef struct {
    Text name;       /* empty for a base class, or an anonymous struct or union */
    uint64_t offset; /* in bits */
    uint64_t bits;
    const DataType *type; /* never NULL */
    bool has_tag;         /* of a variant; the one without stands for all other tags */
    uint64_t tag;
} DataMember;

struct DataType {
    DataKind kind;
    Text name;     /* a struct without one has its typedef's, or "Outer::member" */
    uint64_t size; /* 0 for an array of unknown length */
    /* Of a number: 'i', 'u' or 'f'. Of a pointer: 'p', or 'r' for a reference. Else 'b'. */
    char sort;
    const DataType *element; /* of an array; never NULL there */
    VECTOR(DataMember) members;
    DataMember tag;   /* of a choice */
    bool is_library;  /* of the C++ or Rust standard library */
    bool is_standard; /* of namespace std, whose layouts do not change */
    bool is_declared; /* and defined nowhere */
    bool is_indirect; /* a call passes it by its address, however small it is */
    /* A container's node. A pointer to one may lead to the links in the container instead, which
     * have the type of its first member. */
    bool is_node;
    struct NodeKind *nodes; /* of a pointer within such a container; see library_types.h */
    const LlvmModule *module;
    uint32_t node; /* of a pointer, that of its target */
    Text alias;    /* of a pointer, the name for a target that has none */
};

typedef VECTOR(const DataType *) DataTypeList;

const DataType *data_type_read(CaseProgram *program, const LlvmModule *module, uint32_t node);
const DataType *data_type_target(CaseProgram *program, const DataType *pointer);
const DataType *data_type_of_global(CaseProgram *program, const LlvmModule *module,
                                    const LlvmGlobal *global);
/* The class of the objects that start with a pointer into that global, if it is a vtable. */
const DataType *data_type_of_vtable(CaseProgram *program, Text symbol);

/* The first local variable of that type, if it is a closure or has no name; else empty. */
Text data_type_variable(CaseProgram *program, const DataType *type);

/* Adds those that type mentions: its members', element's, target and template arguments. Of a
 * standard type, only the template arguments. */
void data_type_add_neighbours(Arena *arena, CaseProgram *program, const DataType *type,
                              DataTypeList *list);

/* Stands for a pointer in a copy of memory. It is not 0, which as a tag may mean `None`. */
#define DATA_ANY_ADDRESS ((uint64_t)1 << 40)

/* The member of a choice that these bytes hold; or NULL. */
const DataMember *data_type_variant(const DataType *choice, const uint8_t *bytes);
/* How a case spells a number of that type; zero if it cannot. */
CaseElement data_type_spelling(const DataType *type);
/* Whether they are one type, although they may be from two modules. */
bool data_types_are_alike(const DataType *left, const DataType *right);
/* It holds no data, although it may have a size, as an allocator does. */
bool data_type_is_empty(const DataType *type);
/* The natural one, which debug info does not state. */
uint64_t data_type_alignment(const DataType *type);
/* Whether it ends in an array of unknown length, or of one element as older C has it. */
bool data_type_is_open(const DataType *type);

static inline uint64_t data_round_up(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/* An integer of up to 64 bits, at any bit. */
uint64_t data_bits_load(const uint8_t *bytes, uint64_t offset, uint64_t bits, bool is_signed);
void data_bits_store(uint8_t *bytes, uint64_t offset, uint64_t bits, uint64_t value);
