/* shared_globals.c: an external variable pairs by its name, and an internal one by its module too.
 */
#include "engine/run/difference/shared_globals.h"

#include "engine/listing/names.h"
#include "engine/run/cases/fields.h"
#include "engine/vm/machine/variables.h"

typedef struct {
    Interner keys;
    HandleVector numbers; /* of the variables, by key */
    bool *changed;        /* by variable */
} Variables;

/* Not those that the compiler made, such as counters of coverage and guards of statics. */
static bool is_the_programs_state(const LlvmGlobal *global) {
    if (!global->defined || global->constant || global->numbered)
        return false;
    if (global->linkage == LLVM_LINKAGE_PRIVATE || global->linkage == LLVM_LINKAGE_APPENDING)
        return false;
    return !text_starts_with(global->name, "_ZGV");
}

/* The static of an inline C++ function is linked like an external variable, but cannot be named. */
static bool is_internal(const LlvmGlobal *global) {
    return llvm_is_local(global) || text_starts_with(global->name, "_ZZ");
}

static Text key_of(Arena *arena, const CaseProgram *program, VmVariable variable) {
    Text name = variable.global->name;
    if (name_looks_mangled(name))
        name = name_key(arena, name);
    if (!llvm_is_local(variable.global))
        return name;
    /* The case's own module goes unnamed, since it may have been renamed. */
    const Text module = variable.unit ? program->units[variable.unit].name : TEXT("");
    return arena_format(arena, "%.*s %.*s", TEXT_FORMAT(module), TEXT_FORMAT(name));
}

static Variables list_variables(Arena *arena, const CaseProgram *program, HandleVector changed) {
    const uint32_t count = vm_variable_count(program->program);
    Variables variables = {.changed = ARENA_ARRAY(arena, bool, count)};
    for (uint32_t i = 0; i < changed.count; i++)
        variables.changed[changed.items[i]] = true;
    for (uint32_t i = 0; i < count; i++) {
        const VmVariable variable = vm_variable(program->program, i);
        if (!is_the_programs_state(variable.global))
            continue;
        const uint32_t key = interner_add(arena, &variables.keys, key_of(arena, program, variable));
        if (key == variables.numbers.count)
            VECTOR_PUSH(arena, &variables.numbers, i);
        else /* it is not known which of the two is meant */
            variables.numbers.items[key] = TABLE_NONE;
    }
    return variables;
}

typedef struct {
    const LlvmModule *left, *right;
    Arena *arena;
    HandleMap matched; /* from a type on the left to one on the right */
} TypeMatch;

/* By their members, since a struct's name stays when those change, and gains a number by chance. */
static bool types_match(TypeMatch *match, LlvmTypeId left_id, LlvmTypeId right_id, unsigned depth) {
    const LlvmType *left = &match->left->types[left_id], *right = &match->right->types[right_id];
    if (handle_map_get(&match->matched, left_id) == right_id)
        return true;
    if (left->kind != right->kind || left->size != right->size || left->bits != right->bits)
        return false;
    if (left->count != right->count || depth > LLVM_NESTING_LIMIT)
        return false;
    if (left->kind == LLVM_TYPE_ARRAY || left->kind == LLVM_TYPE_VECTOR)
        return types_match(match, left->element, right->element, depth + 1);
    for (uint64_t i = 0; left->kind == LLVM_TYPE_STRUCT && i < left->count; i++)
        if (!types_match(match, left->members[i], right->members[i], depth + 1))
            return false;
    handle_map_set(match->arena, &match->matched, left_id, right_id);
    return true;
}

SharedGlobals shared_globals_find(Arena *arena, const BoundCase *const cases[SIDE_COUNT],
                                  const HandleVector changed[SIDE_COUNT]) {
    SharedGlobals shared = {0};
    if (!changed[SIDE_BEFORE].count && !changed[SIDE_AFTER].count)
        return shared;
    SCOPED(arena_release) Arena scratch = {0};
    CaseProgram *earlier = cases[SIDE_BEFORE]->program, *later = cases[SIDE_AFTER]->program;
    const Variables before = list_variables(&scratch, earlier, changed[SIDE_BEFORE]);
    const Variables after = list_variables(&scratch, later, changed[SIDE_AFTER]);
    const bool ends_program = text_is(cases[SIDE_AFTER]->entry->name.symbol, "main");
    for (uint32_t i = 0; i < after.numbers.count; i++) {
        const Text key = after.keys.texts.items[i];
        const uint32_t partner = interner_find(&before.keys, key);
        if (partner == TABLE_NONE)
            continue;
        const uint32_t old_number = before.numbers.items[partner], number = after.numbers.items[i];
        if (old_number == TABLE_NONE || number == TABLE_NONE)
            continue;
        if (!before.changed[old_number] && !after.changed[number])
            continue;
        const VmVariable old = vm_variable(earlier->program, old_number);
        const VmVariable now = vm_variable(later->program, number);
        TypeMatch match = {.left = old.module, .right = now.module, .arena = &scratch};
        if (!types_match(&match, old.global->type, now.global->type, 0) &&
            !fields_pair_globals((FieldsGlobal){earlier, old.module, old.global},
                                 (FieldsGlobal){later, now.module, now.global}))
            continue;
        const SharedGlobal global = {.key = digest_of(key),
                                     .units = {old.unit, now.unit},
                                     .globals = {old.global, now.global},
                                     .internal = ends_program || is_internal(now.global)};
        VECTOR_PUSH(arena, &shared, global);
    }
    return shared;
}
