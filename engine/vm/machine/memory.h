/* memory.h: a guest's memory. An address is an object's number above 24 bits of offset, and fits
 * 47 bits up to 8 million live objects. An object lies near the middle of its range, so a pointer
 * may stray and come back. Fresh memory is zero. A checked access that fails stops the run with a
 * trap, and returns false or NULL. Host pointers stay valid until their object dies. */
#pragma once

#include "engine/vm/vm.h"

typedef enum {
    OBJECT_HEAP,
    OBJECT_STACK,
    OBJECT_GLOBAL,
    OBJECT_LIBRARY,  /* made by the library or for argv; the guest cannot free it */
    OBJECT_FUNCTION, /* it has no bytes */
} ObjectKind;

typedef struct {
    ObjectKind kind;
    VmAddress start;
    uint64_t size;
    uint8_t *bytes; /* NULL if it is dead, a function, or a global that nothing defines */
    bool live, read_only;
    /* Of a global or a function, also one of the library's: its raw name. */
    Text symbol;
    /* The same, if a module mentions it: the unit and the global that define or declare it. */
    uint32_t unit;
    const LlvmGlobal *global;
} MemoryObject;

/* ---- Checked access. A size of 0 succeeds at any address. */

const uint8_t *memory_readable(Vm *vm, VmAddress address, uint64_t size);
uint8_t *memory_writable(Vm *vm, VmAddress address, uint64_t size);
bool memory_read(Vm *vm, VmAddress address, void *bytes, uint64_t size);
bool memory_write(Vm *vm, VmAddress address, const void *bytes, uint64_t size);
/* An integer or pointer of 1 to 8 bytes. A load that fails gives 0; see vm_stopped in host.h. */
uint64_t memory_load(Vm *vm, VmAddress address, unsigned size);
bool memory_store(Vm *vm, VmAddress address, unsigned size, uint64_t value);
/* The bytes before the first zero, or the first `most` if there is no zero among them. */
bool memory_string(Vm *vm, VmAddress address, uint64_t most, Text *string);
/* The bytes from address to its object's end; empty if there are none. Never traps. */
Text memory_rest(Vm *vm, VmAddress address);

/* ---- Allocation. Passing the memory limit stops the run and gives 0. */

/* kind is OBJECT_HEAP, which counts in RunCosts, or OBJECT_LIBRARY. alignment is a power of two;
 * less than 16 means 16. A size of 2^47 or more gives 0 without stopping, as malloc would. */
VmAddress memory_allocate(Vm *vm, ObjectKind kind, uint64_t size, uint64_t alignment);
/* Traps unless address is 0 or the start of a live object of that kind. */
bool memory_free(Vm *vm, ObjectKind kind, VmAddress address);
/* As realloc, but a size of 0 is an object too. The old address always dies. */
VmAddress memory_reallocate(Vm *vm, VmAddress address, uint64_t size, uint64_t alignment);
/* A new OBJECT_LIBRARY that holds text and a zero byte. */
VmAddress memory_copy_string(Vm *vm, Text text);

/* ---- Inspection, which never traps */

/* The object that address points into or just past. An address that has strayed from its object,
 * or whose object is long dead, gives one that is empty and not live. */
bool memory_find(Vm *vm, VmAddress address, MemoryObject *object);
/* Finds the next 8 bytes, at or after *offset and at any alignment, that memory_find accepts as an
 * address; go on from *offset + 8. Memory has no types, but addresses are so sparse that other
 * data is rarely taken for one. */
bool memory_next_pointer(Vm *vm, const MemoryObject *object, uint64_t *offset, VmAddress *pointer);

/* An address that a program keeps in a word together with other bits. */
typedef struct {
    VmAddress address;
    MemoryObject object; /* it is live */
    int shift;           /* how far the address was moved to the left; negative to the right */
    uint64_t tag;        /* the word less the address */
} TaggedPointer;

/* Whether word holds the address of a live object: shifted or not, with any bits around it. Low
 * bits that still lead into the object count as an offset. A number passes by chance more often
 * than with memory_find, but not under several address layouts. */
bool memory_find_tagged(Vm *vm, uint64_t word, TaggedPointer *found);
/* Whether a global variable's bytes differ from its initializer. */
bool memory_global_changed(Vm *vm, const MemoryObject *object);
