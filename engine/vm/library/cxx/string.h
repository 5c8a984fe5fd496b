/* string.h: the inside of std::string, for its members. It is a pointer, a length, and 16 bytes
 * that hold either a short string or the capacity. cxx.h has what the rest of the library uses. */
#pragma once

#include "engine/vm/library/cxx/cxx.h"

enum { STRING_LENGTH = 8, STRING_LOCAL = 16, STRING_LOCAL_CAPACITY = 15, STRING_SIZE = 32 };
#define STRING_MAX_SIZE (UINT64_MAX >> 2)
#define STRING_NO_POSITION UINT64_MAX

/* Characters to put into a string: those at an address, or one of them repeated. */
typedef struct {
    VmAddress address; /* 0 leaves room that the caller fills */
    uint64_t length;
    bool repeats;
    char byte;
} Characters;

/* Allocates for *capacity characters. A string that grows at least doubles, and *capacity is then
 * raised to match. */
VmAddress string_create(Vm *vm, uint64_t *capacity, uint64_t old_capacity);
void characters_put(Vm *vm, VmAddress to, Characters added);
/* Replaces a part while moving to a new buffer. The length is left to the caller. */
bool string_mutate(Vm *vm, VmAddress string, uint64_t start, uint64_t removed, Characters added);
/* The added characters may be the string's own, so those are set aside before its tail moves. */
void string_replace_in_place(Vm *vm, CxxString old, uint64_t start, uint64_t removed,
                             Characters added);
/* start is within the string; removed is cut to fit. */
bool string_replace(Vm *vm, VmAddress string, uint64_t start, uint64_t removed, Characters added);
uint64_t string_length(Vm *vm, VmAddress string);
/* A new string gets exactly the room that it needs. */
void string_construct_from(Vm *vm, VmAddress string, Characters characters);
void string_move_from(Vm *vm, VmAddress string, VmAddress other);
