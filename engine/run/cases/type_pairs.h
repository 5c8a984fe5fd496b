/* type_pairs.h: what two versions of a type have in common.
 *
 * Members pair by name, also across bases and unnamed structs; one that was renamed pairs by its
 * place. A member that only one version has is left out. Swapping the two versions gives the same
 * members, under the same names and in the same order, so two runs that each list their memory by
 * their pair list the same fields. */
#pragma once

#include "engine/run/cases/data_types.h"

typedef struct TypePair TypePair;

typedef struct {
    Text name;
    uint64_t offset, bits; /* in the own version, in bits */
    const TypePair *type;
    bool is_last; /* of the own version */
} MemberPair;

struct TypePair {
    const DataType *own, *other;
    DataKind kind; /* DATA_OPAQUE if they are of different kinds, or unions of several things */
    bool is_same;  /* they are laid out alike, to the last member */
    const TypePair *element;
    VECTOR(MemberPair) members; /* of a struct or a choice */
};

/* Start with the first three members. */
typedef struct {
    Arena *arena;
    CaseProgram *own, *other;
    VECTOR(const TypePair *) pairs;
    HandleMap numbers;
} TypePairer;

/* NULL unless both are known. */
const TypePair *type_pair(TypePairer *pairer, const DataType *own, const DataType *other);
const TypePair *type_pair_target(TypePairer *pairer, const TypePair *pointer);
/* An array of any length. */
const TypePair *type_pair_row(TypePairer *pairer, const TypePair *element);
/* The one of two names that both sides use. */
Text type_pair_name(Text own, Text other);
