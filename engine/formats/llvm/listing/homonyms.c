/* homonyms.c: ranks the globals that only their rank tells apart (see common/homonyms.h). Those
 * that differ by a hash have no rank, and are told apart when both sides are paired. */
#include "engine/formats/common/homonyms.h"
#include "engine/formats/llvm/listing/lister.h"

typedef struct {
    Text key;
    const LlvmGlobal *global;
} Homonym;

/* Within a key, by counter. */
static int compare_homonyms(const void *left, const void *right) {
    const Homonym *first = left, *second = right;
    const int order = text_compare(first->key, second->key);
    return order ? order : homonyms_compare_counters(first->global->name, second->global->name);
}

/* Whether its rank among the names with its key is the same in another compilation. */
static bool goes_by_rank(const Homonym *homonym) {
    const LlvmGlobal *global = homonym->global;
    if (global->numbered)
        return true;
    /* Counters at the end of a name keep their order, whereas hashes have none. */
    if (text_equal(text_slice(global->name, 0, homonym->key.length), homonym->key))
        return true;
    /* A lambda's counter shifts with any other lambda. So it is relied on only for variables, which
     * may be alike and yet not interchangeable. */
    if (global->kind != LLVM_GLOBAL_VARIABLE || global->constant)
        return false;
    return text_contains(homonym->key, "2$_") || text_contains(homonym->key, "<lambda_>");
}

/* Variables without a name share a key if their content is alike. */
static Text content_key(Arena *arena, LlvmUnit *unit, uint32_t global) {
    SCOPED(arena_release) Arena scratch = {0};
    const unsigned long long hash = llvm_hash_global(&scratch, unit, global);
    return arena_format(arena, "%llx", hash);
}

/* A sanitizer's record is written to, but only by the check that it belongs to. */
static bool is_unnamed_variable(const LlvmModule *module, const LlvmGlobal *global) {
    if (!global->numbered || global->constant)
        return false;
    const LlvmConstant *record = &module->constants[global->initializer];
    if (record->kind != LLVM_CONSTANT_AGGREGATE || !record->element_count)
        return true;
    const LlvmConstant *first = &module->constants[record->elements[0]];
    return first->kind != LLVM_CONSTANT_AGGREGATE ||
           llvm_first_position(module, global, first) == LLVM_NONE;
}

void llvm_rank_homonyms(LlvmUnit *unit) {
    const LlvmModule *module = unit->module;
    SCOPED(arena_release) Arena scratch = {0};
    Homonym *all = ARENA_ARRAY(&scratch, Homonym, module->global_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (llvm_is_reserved(global->name))
            continue;
        if (!llvm_is_dependency(global))
            all[count++] = (Homonym){llvm_global_key(unit, global), global};
        else if (is_unnamed_variable(module, global))
            all[count++] = (Homonym){content_key(&scratch, unit, i), global};
    }
    array_sort(all, count, sizeof *all, compare_homonyms);
    for (uint32_t i = 1, first = 0; i < count; i++) {
        if (!text_equal(all[i].key, all[first].key))
            first = i;
        if (goes_by_rank(&all[i]))
            unit->ranks[all[i].global - module->globals] = i - first;
    }
}
