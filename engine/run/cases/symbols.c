/* symbols.c: the functions and globals that a case names. */
#include "engine/run/cases/symbols.h"

#include <fnmatch.h>

#include "engine/listing/names.h"
#include "engine/run/cases/layouts.h"

/* By VmFunction.index; NULL if memory runs out. */
static const FunctionSpellings *symbols_spellings(CaseProgram *program) {
    if (program->spellings)
        return program->spellings;
    Arena *arena = program->arena;
    const uint32_t count = vm_function_count(program->program);
    FunctionSpellings *all = ARENA_ARRAY(arena, FunctionSpellings, count);
    for (uint32_t i = 0; all && i < count; i++) {
        const VmFunction *function = vm_function(program->program, i);
        const Text symbol = function->name.symbol;
        if (vm_find_function(program->program, function->unit, symbol) != function)
            continue;
        all[i] = (FunctionSpellings){name_key(arena, symbol), name_display(arena, symbol),
                                     name_qualified(arena, symbol)};
        if (!all[i].key.bytes || !all[i].display.bytes || !all[i].qualified.bytes)
            return NULL;
    }
    return program->spellings = all;
}

bool symbols_is_module(Text name, Text wanted) {
    const Text longer = name.length > wanted.length ? name : wanted;
    const Text shorter = name.length > wanted.length ? wanted : name;
    const size_t start = longer.length - shorter.length;
    return !wanted.length || (text_equal(text_from(longer, start), shorter) &&
                              (!start || longer.bytes[start - 1] == '/'));
}

typedef struct {
    Arena *arena;
    const Case *subject;
    FunctionMatch *match;
    unsigned rank;
} Search;

/* Among functions of one name, the recorded signature decides, and then the case's own module. */
static void offer(Search *search, const VmFunction *function, bool exact) {
    if (!function || !symbols_is_module(function->name.module, search->subject->module))
        return;
    const bool signed_alike =
        search->subject->signature.length &&
        text_equal(search->subject->signature, layouts_signature(search->arena, function));
    const unsigned rank = 1 + 4 * exact + 2 * signed_alike + (function->unit == 0);
    if (rank > search->rank)
        *search->match = (FunctionMatch){function};
    else if (rank == search->rank && function != search->match->function)
        search->match->rival = function;
    search->rank = rank > search->rank ? rank : search->rank;
}

/* The variants of a C++ constructor or destructor share their whole name; any will do. */
static bool are_variants(const FunctionSpellings *all, const FunctionMatch *match) {
    const FunctionSpellings *one = &all[match->function->index], *other = &all[match->rival->index];
    return match->function->unit == match->rival->unit && !text_equal(one->key, other->key) &&
           text_equal(one->display, other->display) && text_contains(one->display, "(");
}

bool symbols_find_function(Arena *arena, CaseProgram *program, const Case *subject,
                           FunctionMatch *match) {
    const Text name = subject->function.length ? subject->function : TEXT("main");
    Search search = {arena, subject, match};
    *match = (FunctionMatch){0};
    for (uint32_t unit = 0; unit < program->unit_count && !(unit == 1 && match->function); unit++)
        offer(&search, vm_find_function(program->program, unit, name), true);
    if (match->function)
        return !arena->failed;
    const FunctionSpellings *all = symbols_spellings(program);
    const Text key = name_key(arena, name);
    if (!all || !key.bytes)
        return false;
    const uint32_t count = vm_function_count(program->program);
    for (uint32_t i = 0; i < count; i++) {
        /* A deleting destructor has the plain one's name, but also frees the object. */
        const bool deletes =
            text_ends_with(all[i].key, "D0Ev") && text_contains(all[i].display, "~");
        if (text_equal(all[i].key, key) ||
            (!deletes && (text_equal(all[i].display, name) || text_equal(all[i].qualified, name))))
            offer(&search, vm_function(program->program, i), false);
    }
    if (match->rival && are_variants(all, match))
        match->rival = NULL;
    NearestName nearest = {name};
    for (uint32_t i = 0; !match->function && i < count; i++)
        if (all[i].key.length)
            nearest_name_offer(&nearest,
                               text_contains(name, "(") ? all[i].display : all[i].qualified);
    match->nearest = nearest.name;
    return !arena->failed;
}

static const LlvmGlobal *find_by_key(const LlvmModule *module, Text name) {
    SCOPED(arena_release) Arena scratch = {0};
    const LlvmGlobal *found = NULL;
    const Text key = name_key(&scratch, name);
    const bool has_hash = key.bytes && !text_equal(key, name);
    for (uint32_t i = 0; has_hash && i < module->global_count && !found; i++)
        if (text_equal(name_key(&scratch, module->globals[i].name), key))
            found = &module->globals[i];
    arena_release(&scratch);
    return found;
}

GlobalMatch symbols_find_global(const CaseProgram *program, const VmFunction *entry, Text name) {
    GlobalMatch declared = {0};
    for (int by_key = 0; by_key < 2 && !declared.address; by_key++) {
        for (uint32_t i = 0; i < program->unit_count; i++) {
            const uint32_t unit = (entry->unit + i) % program->unit_count;
            const LlvmModule *module = program->units[unit].module;
            const LlvmGlobal *global = (by_key ? find_by_key : llvm_find_global)(module, name);
            const GlobalMatch match = {
                global ? vm_find_address(program->program, unit, global->name) : 0, module, global};
            if (match.address && global->defined &&
                (!declared.address || declared.address == match.address))
                return match;
            declared = declared.address ? declared : match;
        }
    }
    return declared;
}

static bool matches(Arena *scratch, Text pattern, Text name) {
    const char *string = arena_copy_text(scratch, name).bytes;
    return text_equal(pattern, name) || (string && fnmatch(pattern.bytes, string, 0) == 0);
}

static bool choose(CaseProgram *program, Text pattern, bool *chosen, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    NearestName nearest = {pattern};
    bool any = false;
    for (uint32_t unit = 0; unit < program->unit_count; unit++) { /* it may be an alias */
        const VmFunction *function = vm_find_function(program->program, unit, pattern);
        if (function)
            any = chosen[function->index] = true;
    }
    for (uint32_t i = 0; i < vm_function_count(program->program); i++) {
        const FunctionSpellings *names = &program->spellings[i];
        if (!names->key.length)
            continue;
        if (matches(&scratch, pattern, names->qualified) || text_equal(pattern, names->display) ||
            matches(&scratch, pattern, vm_function(program->program, i)->name.symbol))
            any = chosen[i] = true;
        else if (!any)
            nearest_name_offer(&nearest, names->qualified);
    }
    const bool failed = scratch.failed;
    arena_release(&scratch);
    if (failed)
        return error_memory(error);
    return any || error_set(error, "no function matches '%s'; the nearest is '%.*s'", pattern.bytes,
                            TEXT_FORMAT(nearest.name));
}

bool *symbols_choose(Arena *arena, CaseProgram *program, const TextVector *patterns, Error *error) {
    bool *chosen = ARENA_ARRAY(arena, bool, vm_function_count(program->program));
    if (!chosen || !symbols_spellings(program)) {
        error_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < patterns->count; i++)
        if (!choose(program, patterns->items[i], chosen, error))
            return NULL;
    return chosen;
}
