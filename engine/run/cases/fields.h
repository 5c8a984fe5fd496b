/* fields.h: the memory of a finished run as named fields, so that two runs can be compared although
 * their objects lie elsewhere or their structs are laid out differently.
 *
 * A *field* is one scalar, one array of scalars, or one stretch of memory whose type is not known.
 * Its *path* says how it is reached, as C would: "list->items[2].last". Each object is listed once,
 * under the first path that reaches it, and as the largest type that a pointer to it has.
 *
 * A run is listed for comparison with one *other* program, by the types that the two have in common
 * (type_pairs.h). So a member that only one of them has is no field, a number that has another
 * width there is widened, and memory that only one of them has a type for is bytes on both sides.
 */
#pragma once

#include "engine/run/cases/result.h"

typedef struct {
    Text path;           /* for people; it may be shortened */
    Digest identity;     /* of the whole path: equal for the same field in two runs */
    Text type;           /* "int"; or empty if there is no debug info */
    CaseElement element; /* how its bytes are best spelt; zero if that is not known */
    bool is_pointer;     /* then bytes says in words where it leads, and holds no address */
    bool is_optional;    /* it is no difference if the other run lacks it */
    VmAddress address;   /* of its first byte in this run; 0 if it is not in memory */
    Text bytes;          /* a copy; padding is left out */
} Field;

typedef VECTOR(Field) FieldList;

/* All that the arguments and the returned value reach, while the machine still lives. Linear. */
FieldList fields_of_result(Arena *arena, const CaseArguments *arguments, const CaseResult *result,
                           const BoundCase *other);
/* Whether both return a struct whose fields are listed, and say more than the value itself does.
 */
bool fields_replace_return(const BoundCase *bound, const BoundCase *other);

typedef struct {
    CaseProgram *program;
    const LlvmModule *module;
    const LlvmGlobal *global;
} FieldsGlobal;

/* Whether both are structs of one name, or equally many of those, whatever their members are. */
bool fields_pair_globals(FieldsGlobal own, FieldsGlobal other);
/* The fields of one variable of the program, and the heap objects that it reaches. */
FieldList fields_of_global(Arena *arena, Vm *vm, VmAddress address, FieldsGlobal own,
                           FieldsGlobal other);
