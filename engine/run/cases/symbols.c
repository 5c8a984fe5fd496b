/* symbols.c: the functions and globals that a case names. */
#include "engine/run/cases/symbols.h"

#include <fnmatch.h>

#include "engine/listing/names.h"
#include "engine/run/cases/lambdas.h"
#include "engine/run/cases/layouts.h"

static FunctionSpellings spell(Arena *arena, Text symbol) {
    return (FunctionSpellings){.key = name_key(arena, symbol),
                               .display = name_display(arena, symbol),
                               .qualified = name_qualified(arena, symbol)};
}

const FunctionSpellings *symbols_spellings(CaseProgram *program) {
    if (program->spellings)
        return program->spellings;
    Arena *arena = program->arena;
    const uint32_t count = vm_function_count(program->program);
    FunctionSpellings *all = ARENA_ARRAY(arena, FunctionSpellings, count);
    for (uint32_t i = 0; i < count; i++) {
        const VmFunction *function = vm_function(program->program, i);
        const Text symbol = function->name.symbol;
        if (vm_find_function(program->program, function->unit, symbol) != function)
            continue;
        all[i] = spell(arena, symbol);
    }
    program->spellings = all;
    return all;
}

bool symbols_is_module(Text name, Text wanted) {
    if (!wanted.length)
        return true;
    const Text longer = name.length > wanted.length ? name : wanted;
    const Text shorter = name.length > wanted.length ? wanted : name;
    const size_t start = longer.length - shorter.length;
    if (start && longer.bytes[start - 1] != '/')
        return false;
    return text_equal(text_from(longer, start), shorter);
}

typedef struct {
    Arena *arena;
    const Case *subject;
    FunctionMatch *match;
    unsigned rank;
    Text key; /* of the wanted name */
} Search;

enum { RANK_ANY = 1, RANK_HOME = 2, RANK_SIGNATURE = 4, RANK_EXACT = 8 };

/* Among functions of one name, the recorded signature decides, and then the case's own module. */
static void offer(Search *search, const VmFunction *function, bool exact) {
    if (!function || !symbols_is_module(function->name.module, search->subject->module))
        return;
    const bool signed_alike =
        search->subject->signature.length &&
        lambdas_names_match(search->subject->signature, layouts_signature(search->arena, function));
    unsigned rank = RANK_ANY;
    if (exact)
        rank |= RANK_EXACT;
    if (signed_alike)
        rank |= RANK_SIGNATURE;
    if (function->unit == 0)
        rank |= RANK_HOME;
    if (rank > search->rank)
        *search->match = (FunctionMatch){.function = function};
    else if (rank == search->rank && function != search->match->function)
        search->match->rival = function;
    search->rank = GREATER(rank, search->rank);
}

/* The variants of a C++ constructor or destructor share their whole name; any will do. */
static bool are_variants(const FunctionSpellings *all, const FunctionMatch *match) {
    const FunctionSpellings *one = &all[match->function->index], *other = &all[match->rival->index];
    return match->function->unit == match->rival->unit && !text_equal(one->key, other->key) &&
           text_equal(one->display, other->display) && text_contains(one->display, "(");
}

static bool has_name(const FunctionSpellings *spellings, Text name, Text key) {
    if (text_equal(spellings->key, key))
        return true;
    /* A deleting destructor has the plain one's name, but also frees the object. */
    if (text_ends_with(spellings->key, "D0Ev") && text_contains(spellings->display, "~"))
        return false;
    return text_equal(spellings->display, name) || text_equal(spellings->qualified, name);
}

/* Calls visit for each alias of a function, which is what is left of one that was merged with its
 * twin. */
static void each_alias(const CaseProgram *program, void *context,
                       void (*visit)(void *context, const VmFunction *function,
                                     const FunctionSpellings *spellings)) {
    for (uint32_t unit = 0; unit < program->unit_count; unit++) {
        const LlvmModule *module = program->units[unit].module;
        for (uint32_t i = 0; i < module->global_count; i++) {
            if (module->globals[i].kind != LLVM_GLOBAL_ALIAS)
                continue;
            SCOPED(arena_release) Arena scratch = {0};
            const VmFunction *function =
                vm_find_function(program->program, unit, module->globals[i].name);
            const FunctionSpellings spellings = spell(&scratch, module->globals[i].name);
            if (function)
                visit(context, function, &spellings);
        }
    }
}

static void offer_alias(void *context, const VmFunction *function,
                        const FunctionSpellings *spellings) {
    Search *search = context;
    if (has_name(spellings, search->subject->function, search->key))
        offer(search, function, false);
}

static Text nearest_function(CaseProgram *program, Text name) {
    const FunctionSpellings *all = symbols_spellings(program);
    const bool has_parameters = text_contains(name, "(");
    NearestName nearest = {.wanted = name};
    for (uint32_t i = 0; i < vm_function_count(program->program); i++)
        if (all[i].key.length)
            nearest_name_offer(&nearest, has_parameters ? all[i].display : all[i].qualified);
    return nearest.name;
}

FunctionMatch symbols_find_function(Arena *arena, CaseProgram *program, const Case *subject) {
    const Text name = subject->function.length ? subject->function : TEXT("main");
    FunctionMatch match = {.function = lambdas_find(arena, program, subject)};
    if (match.function)
        return match;
    Search search = {.arena = arena, .subject = subject, .match = &match};
    /* As a symbol: first what it means in the case's own module, then in any other. */
    offer(&search, vm_find_function(program->program, 0, name), true);
    if (match.function)
        return match;
    for (uint32_t unit = 1; unit < program->unit_count; unit++)
        offer(&search, vm_find_function(program->program, unit, name), true);
    if (match.function)
        return match;
    const FunctionSpellings *all = symbols_spellings(program);
    search.key = name_key(arena, name);
    for (uint32_t i = 0; i < vm_function_count(program->program); i++)
        if (has_name(&all[i], name, search.key))
            offer(&search, vm_function(program->program, i), false);
    if (!match.function && subject->function.length)
        each_alias(program, &search, offer_alias);
    if (match.rival && are_variants(all, &match))
        match.rival = NULL;
    if (!match.function)
        match.nearest = nearest_function(program, name);
    return match;
}

/* For a name with a hash, which another compilation changes. */
static const LlvmGlobal *find_by_key(const LlvmModule *module, Text name) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text key = name_key(&scratch, name);
    if (text_equal(key, name))
        return NULL;
    for (uint32_t i = 0; i < module->global_count; i++)
        if (text_equal(name_key(&scratch, module->globals[i].name), key))
            return &module->globals[i];
    return NULL;
}

typedef const LlvmGlobal *GlobalLookup(const LlvmModule *module, Text name);

/* The definition that the first mention stands for; else that mention. */
static GlobalMatch search_units(const CaseProgram *program, uint32_t first_unit, Text name,
                                GlobalLookup *look_up) {
    GlobalMatch declared = {0};
    for (uint32_t i = 0; i < program->unit_count; i++) {
        const uint32_t unit = (first_unit + i) % program->unit_count;
        const LlvmModule *module = program->units[unit].module;
        const LlvmGlobal *global = look_up(module, name);
        const VmAddress address =
            global ? vm_find_address(program->program, unit, global->name) : 0;
        if (!address)
            continue;
        const GlobalMatch match = {.address = address, .module = module, .global = global};
        if (!declared.address)
            declared = match;
        if (global->defined && address == declared.address)
            return match;
    }
    return declared;
}

GlobalMatch symbols_find_global(const CaseProgram *program, const VmFunction *entry, Text name) {
    const GlobalMatch match = search_units(program, entry->unit, name, llvm_find_global);
    if (match.address)
        return match;
    return search_units(program, entry->unit, name, find_by_key);
}

static bool matches(Arena *scratch, Text pattern, Text name) {
    return text_equal(pattern, name) ||
           fnmatch(pattern.bytes, arena_copy_text(scratch, name).bytes, 0) == 0;
}

typedef struct {
    Text pattern;
    bool *chosen, any;
} AliasChoice;

static void choose_alias(void *context, const VmFunction *function,
                         const FunctionSpellings *spellings) {
    AliasChoice *choice = context;
    SCOPED(arena_release) Arena scratch = {0};
    if (matches(&scratch, choice->pattern, spellings->qualified) ||
        text_equal(choice->pattern, spellings->display))
        choice->chosen[function->index] = choice->any = true;
}

static bool choose(CaseProgram *program, Text pattern, bool *chosen, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    const FunctionSpellings *all = symbols_spellings(program);
    NearestName nearest = {.wanted = pattern};
    AliasChoice aliases = {.pattern = pattern, .chosen = chosen};
    each_alias(program, &aliases, choose_alias);
    bool any = aliases.any;
    for (uint32_t unit = 0; unit < program->unit_count; unit++) { /* it may be an alias's symbol */
        const VmFunction *function = vm_find_function(program->program, unit, pattern);
        if (function) {
            chosen[function->index] = true;
            any = true;
        }
    }
    for (uint32_t i = 0; i < vm_function_count(program->program); i++) {
        if (!all[i].key.length)
            continue;
        if (matches(&scratch, pattern, all[i].qualified) || text_equal(pattern, all[i].display) ||
            matches(&scratch, pattern, vm_function(program->program, i)->name.symbol)) {
            chosen[i] = true;
            any = true;
        } else if (!any) {
            nearest_name_offer(&nearest, all[i].qualified);
        }
    }
    if (any)
        return true;
    return error_set(error, "no function matches '%s'; the nearest is '%.*s'", pattern.bytes,
                     TEXT_FORMAT(nearest.name));
}

bool *symbols_choose(Arena *arena, CaseProgram *program, const TextVector *patterns, Error *error) {
    bool *chosen = ARENA_ARRAY(arena, bool, vm_function_count(program->program));
    for (uint32_t i = 0; i < patterns->count; i++)
        if (!choose(program, patterns->items[i], chosen, error))
            return NULL;
    return chosen;
}
