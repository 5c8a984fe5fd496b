/* link.c: decides which units join a program, and gives every function and variable its address.
 *
 * A name means its own module's definition, then the only strong one, then the first weak one.
 * Of libraries whose order is known, the first counts.
 * Weak variables and overridable functions are looked up like declarations, because all modules
 * must agree on them. Whatever no module defines is left to the library.
 *
 * Each pass visits each global once and finds its name by hashing, so linking is linear. */
#include <assert.h>

#include "engine/vm/machine/machine.h"

typedef enum { ALIAS_NONE, ALIAS_WAITING, ALIAS_RESOLVED } AliasState;

/* What one global of one unit stands for. */
typedef struct Binding {
    VmAddress address;
    uint32_t unit, global; /* the definition that it stands for; else its first declaration */
    AliasState alias;
} Binding;

/* How strongly a global claims its name. A later rank wins. */
typedef enum {
    RANK_DECLARED,
    RANK_COPY, /* available_externally */
    RANK_OPTIONAL_WEAK,
    RANK_OPTIONAL_STRONG,
    RANK_WEAK,
    RANK_STRONG
} Rank;

/* A name that units share, and the global with the best claim to it. */
typedef struct External {
    Rank rank;
    uint32_t unit, global;
    uint32_t rival; /* another unit with a strong definition of the same rank, or LLVM_NONE */
    bool mentioned; /* by a unit that joined */
    bool required;  /* by a declaration that is not extern_weak */
} External;

#define ALIAS_DEPTH_LIMIT 16

static const LlvmModule *module_of(const VmProgram *program, uint32_t unit) {
    return program->units[unit].given.module;
}

static bool is_external(const LlvmGlobal *global) {
    return !llvm_is_local(global) && !global->numbered && global->linkage != LLVM_LINKAGE_APPENDING;
}

static Rank rank_of(const LlvmGlobal *global, bool optional) {
    if (!global->defined)
        return RANK_DECLARED;
    if (global->linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY)
        return RANK_COPY;
    if (global->linkage == LLVM_LINKAGE_EXTERNAL)
        return optional ? RANK_OPTIONAL_STRONG : RANK_STRONG;
    return optional ? RANK_OPTIONAL_WEAK : RANK_WEAK;
}

static bool is_strong(Rank rank) { return rank == RANK_STRONG || rank == RANK_OPTIONAL_STRONG; }

/* Whether the compiler took it that no other definition can replace this one. */
static bool is_bound_locally(const LlvmModule *module, const LlvmGlobal *global) {
    const LlvmSpan qualifiers =
        global->kind == LLVM_GLOBAL_FUNCTION
            ? (LlvmSpan){global->span.start, global->name_span.start}
            : (LlvmSpan){global->name_span.end, global->initializer_span.start};
    const Text words =
        llvm_text(module, (LlvmSpan){qualifiers.start, GREATER(qualifiers.start, qualifiers.end)});
    return text_contains(words, " dso_local ") || text_contains(words, " hidden ") ||
           text_contains(words, " protected ");
}

/* Of an external global: whether its unit uses it, whatever other units define. */
static bool keeps_own_definition(const VmUnit *unit, const LlvmGlobal *global) {
    if (!global->defined || (unit->shared && !is_bound_locally(unit->module, global)))
        return false;
    if (global->linkage == LLVM_LINKAGE_EXTERNAL)
        return true;
    /* The copies of an inline function are all alike, unless their addresses are compared. */
    const bool same_everywhere =
        global->linkage == LLVM_LINKAGE_LINKONCE_ODR || global->linkage == LLVM_LINKAGE_WEAK_ODR;
    return same_everywhere && global->kind == LLVM_GLOBAL_FUNCTION && !global->address_taken;
}

static External *external_of(const VmProgram *program, const LlvmGlobal *global) {
    const uint32_t number = interner_find(&program->names, global->name);
    assert(number != TABLE_NONE);
    return &program->externals[number];
}

static void rank_unit(VmProgram *program, uint32_t unit) {
    const VmUnit *given = &program->units[unit].given;
    const LlvmModule *module = module_of(program, unit);
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (!is_external(global))
            continue;
        const uint32_t known = program->names.texts.count;
        const uint32_t number = interner_add(program->arena, &program->names, global->name);
        External *external = &program->externals[number];
        const Rank rank = rank_of(global, given->optional || given->shared);
        if (number == known || rank > external->rank)
            *external = (External){.rank = rank, .unit = unit, .global = i, .rival = LLVM_NONE};
        else if (rank == external->rank && is_strong(rank) &&
                 !program->units[external->unit].given.ordered)
            external->rival = unit;
    }
}

/* Whether global can stand for its name as well as the best claim does. No further unit needs to
 * join for that name then. */
static bool is_as_good(const VmProgram *program, const LlvmGlobal *global,
                       const External *external) {
    const bool has_one_definition = external->rank > RANK_COPY && external->rival == LLVM_NONE;
    if (!has_one_definition)
        return !global->defined || external->rank == RANK_COPY;
    if (!global->defined || global->linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY)
        return false;
    return !program->units[external->unit].joined;
}

static Binding bind_global(VmProgram *program, uint32_t unit, uint32_t index) {
    const LlvmGlobal *global = &module_of(program, unit)->globals[index];
    const Binding own = {.unit = unit, .global = index};
    if (!is_external(global))
        return own;
    External *external = external_of(program, global);
    const bool ambiguous = external->rival != LLVM_NONE;
    if (ambiguous && global->defined)
        return own;
    if (keeps_own_definition(&program->units[unit].given, global)) {
        if (external->unit == unit)
            external->mentioned = true;
        return own;
    }
    /* The first unit to mention the name settles what it stands for. */
    if (!external->mentioned && is_as_good(program, global, external)) {
        external->unit = unit;
        external->global = index;
    }
    external->mentioned = true;
    if (global->linkage != LLVM_LINKAGE_EXTERN_WEAK)
        external->required = true;
    return (Binding){.unit = external->unit, .global = external->global};
}

/* Binds the globals of the units that are not optional, and then of each unit that they need. */
static void join_units(VmProgram *program) {
    uint32_t *queue = ARENA_ARRAY(program->arena, uint32_t, program->unit_count);
    uint32_t queued = 0;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (program->units[unit].joined)
            queue[queued++] = unit;
    for (uint32_t next = 0; next < queued; next++) {
        const uint32_t unit = queue[next];
        const uint32_t global_count = module_of(program, unit)->global_count;
        Binding *bindings = ARENA_ARRAY(program->arena, Binding, global_count);
        program->units[unit].bindings = bindings;
        for (uint32_t i = 0; i < global_count; i++) {
            bindings[i] = bind_global(program, unit, i);
            LinkedUnit *needed = &program->units[bindings[i].unit];
            if (!needed->joined)
                queue[queued++] = bindings[i].unit; /* once each, so it fits */
            needed->joined = true;
        }
    }
}

const HostSymbol *symbol_host(VmProgram *program, VmSymbol *symbol) {
    if (symbol->asked_library || symbol->problem || symbol->global->defined)
        return symbol->host;
    symbol->host = unwind_find_builtin(symbol->name);
    if (!symbol->host)
        symbol->host = library_find(program->arena, symbol->name);
    symbol->asked_library = true;
    return symbol->host;
}

/* Notes an ambiguity. False if the symbol is weak and absent, and so has no address. */
static bool examine_declaration(VmProgram *program, VmSymbol *symbol) {
    if (!is_external(symbol->global))
        return true;
    const External *external = external_of(program, symbol->global);
    if (external->rival == LLVM_NONE)
        return external->required || symbol_host(program, symbol);
    symbol->problem = "is defined in several modules; choose one with the inputs file's \"link\" "
                      "list or with --link";
    return true;
}

/* Makes a symbol of the global, unless it stands for another. function is its body, or NULL. */
static void add_symbol(VmProgram *program, uint32_t unit, uint32_t index, Function *function) {
    const LlvmGlobal *global = &module_of(program, unit)->globals[index];
    const Binding *binding = &program->units[unit].bindings[index];
    if (binding->unit != unit || binding->global != index)
        return;
    VmSymbol symbol = {.name = global->name, .unit = unit, .global = global, .function = function};
    if (!global->defined && !examine_declaration(program, &symbol))
        return;
    if (global->kind == LLVM_GLOBAL_IFUNC)
        symbol.problem = "is an ifunc";
    if (global->kind == LLVM_GLOBAL_VARIABLE)
        VECTOR_PUSH(program->arena, &program->variables, symbol);
    else
        VECTOR_PUSH(program->arena, &program->callees, symbol);
}

static Function *add_function(VmProgram *program, uint32_t unit, const LlvmFunction *body) {
    const VmUnit *given = &program->units[unit].given;
    const uint32_t index = program->function_count++;
    program->functions[index].function = (VmFunction){
        .name = {given->name, given->stage, given->module->globals[body->global].name},
        .module = given->module,
        .body = body,
        .unit = unit,
        .index = index,
    };
    return &program->functions[index];
}

static void add_symbols(VmProgram *program, uint32_t unit) {
    const LlvmModule *module = module_of(program, unit);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *body = &module->functions[i];
        Function *function = body->block_count ? add_function(program, unit, body) : NULL;
        add_symbol(program, unit, body->global, function);
    }
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobalKind kind = module->globals[i].kind;
        if (kind == LLVM_GLOBAL_ALIAS)
            program->units[unit].bindings[i].alias = ALIAS_WAITING;
        else if (kind != LLVM_GLOBAL_FUNCTION)
            add_symbol(program, unit, i, NULL);
    }
}

static Binding *definition_of(const VmProgram *program, uint32_t unit, uint32_t global) {
    const Binding *binding = &program->units[unit].bindings[global];
    return &program->units[binding->unit].bindings[binding->global];
}

VmAddress program_address(VmProgram *program, uint32_t unit, uint32_t global) {
    Binding *definition = definition_of(program, unit, global);
    if (definition->alias == ALIAS_WAITING && program->alias_depth < ALIAS_DEPTH_LIMIT) {
        const LlvmModule *module = module_of(program, definition->unit);
        const uint32_t target = module->globals[definition->global].initializer;
        definition->alias = ALIAS_RESOLVED; /* already, so that a cycle of aliases ends at 0 */
        program->alias_depth++;
        if (target == LLVM_NONE ||
            !constant_word(program, definition->unit, target, &definition->address))
            definition->address = 0;
        program->alias_depth--;
    }
    return definition->address;
}

VmAddress program_address_by_name(VmProgram *program, Text name) {
    const uint32_t number = interner_find(&program->names, name);
    if (number == TABLE_NONE || !program->units[program->externals[number].unit].joined)
        return 0;
    return program_address(program, program->externals[number].unit,
                           program->externals[number].global);
}

static void rank_units(VmProgram *program) {
    size_t global_count = 0;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        global_count += module_of(program, unit)->global_count;
    program->externals = ARENA_ARRAY(program->arena, External, global_count);
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        rank_unit(program, unit);
}

static void order_symbols(const VmProgram *program, SymbolVector *symbols) {
    if (!program->layout.number || !symbols->count)
        return;
    SCOPED(arena_release) Arena scratch = {0};
    uint32_t *order = ARENA_ARRAY(&scratch, uint32_t, symbols->count);
    VmSymbol *found = ARENA_ARRAY(&scratch, VmSymbol, symbols->count);
    memcpy(found, symbols->items, symbols->count * sizeof *found);
    address_layout_order(&program->layout, symbols->count, order, symbols->count);
    for (uint32_t i = 0; i < symbols->count; i++)
        symbols->items[i] = found[order[i]];
}

static void place_symbol(VmProgram *program, VmSymbol *symbol, VmAddress address) {
    const size_t index = symbol->global - module_of(program, symbol->unit)->globals;
    symbol->address = address;
    program->units[symbol->unit].bindings[index].address = address;
}

static void place_variable(VmProgram *program, VmSymbol *symbol) {
    const LlvmGlobal *global = symbol->global;
    const LlvmModule *module = module_of(program, symbol->unit);
    uint64_t size = global->defined ? module->types[global->type].size : 0;
    if (size > OBJECT_SIZE_LIMIT) {
        symbol->problem = "is too large";
        size = 0;
    }
    place_symbol(program, symbol,
                 object_first_address(&program->layout, program->slot_count, global->alignment));
    program->slot_count += object_slot_count(size);
    if (program->slot_count >= SLOT_LIMIT) /* each machine's table of objects would take 16 GiB */
        out_of_memory();
}

static void assign_addresses(VmProgram *program) {
    order_symbols(program, &program->callees);
    for (uint32_t i = 0; i < program->callees.count; i++)
        place_symbol(program, &program->callees.items[i], callee_address(&program->layout, i));
    order_symbols(program, &program->variables);
    program->slot_count = slots_below_variables(&program->layout);
    for (uint32_t i = 0; i < program->variables.count; i++)
        place_variable(program, &program->variables.items[i]);
}

static void collect_symbols(VmProgram *program) {
    size_t function_count = 0;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (program->units[unit].joined)
            function_count += module_of(program, unit)->function_count;
    program->functions = ARENA_ARRAY(program->arena, Function, function_count);
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (program->units[unit].joined)
            add_symbols(program, unit);
}

static void resolve_aliases(VmProgram *program) {
    for (uint32_t unit = 0; unit < program->unit_count; unit++) {
        if (!program->units[unit].joined)
            continue;
        for (uint32_t i = 0; i < module_of(program, unit)->global_count; i++)
            program_address(program, unit, i);
    }
}

static bool is_for_aarch64(const LlvmModule *module) {
    return text_starts_with(module->triple, "aarch64") || text_starts_with(module->triple, "arm64");
}

static bool uses_float_environment(const VmProgram *program) {
    static const char *const names[] = {"fesetround", "fetestexcept", "llvm.set.rounding",
                                        "llvm.x86.sse.ldmxcsr", "llvm.x86.sse.stmxcsr"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (interner_find(&program->names, text_of(names[i])) != TABLE_NONE)
            return true;
    return false;
}

VmProgram *vm_link(Arena *arena, const VmUnit *units, uint32_t unit_count) {
    return vm_link_moved(arena, units, unit_count, 0);
}

VmProgram *vm_link_moved(Arena *arena, const VmUnit *units, uint32_t unit_count, uint32_t layout) {
    VmProgram *program = ARENA_NEW(arena, VmProgram);
    program->arena = arena;
    program->layout = address_layout_make(layout);
    program->units = ARENA_ARRAY(arena, LinkedUnit, unit_count);
    program->unit_count = unit_count;
    for (uint32_t i = 0; i < unit_count; i++) {
        program->units[i] = (LinkedUnit){.given = units[i], .joined = !units[i].optional};
        if (!units[i].optional && is_for_aarch64(units[i].module))
            program->aarch64 = true;
    }
    rank_units(program);
    join_units(program);
    program->uses_float_environment = uses_float_environment(program);
    collect_symbols(program);
    assign_addresses(program);
    resolve_aliases(program);
    for (uint32_t i = 0; i < program->function_count; i++) {
        const VmFunction *function = &program->functions[i].function;
        program->functions[i].address =
            program_address(program, function->unit, function->body->global);
    }
    return program;
}

uint32_t vm_function_count(const VmProgram *program) { return program->function_count; }

const VmFunction *vm_function(const VmProgram *program, uint32_t index) {
    assert(index < program->function_count);
    return &program->functions[index].function;
}

VmSymbol *program_callee(const VmProgram *program, VmAddress address) {
    const uint64_t number = callee_number(&program->layout, address);
    return number < program->callees.count ? &program->callees.items[number] : NULL;
}

static VmAddress address_if_joined(const VmProgram *program, uint32_t unit, uint32_t global) {
    return program->units[unit].joined ? definition_of(program, unit, global)->address : 0;
}

VmAddress vm_find_address(const VmProgram *program, uint32_t unit, Text symbol) {
    assert(unit < program->unit_count);
    const LlvmModule *module = module_of(program, unit);
    const LlvmGlobal *global = llvm_find_global(module, symbol);
    if (global)
        return address_if_joined(program, unit, global - module->globals);
    const uint32_t number = interner_find(&program->names, symbol);
    if (number == TABLE_NONE)
        return 0;
    const External *external = &program->externals[number];
    if (external->rival != LLVM_NONE)
        return 0;
    return address_if_joined(program, external->unit, external->global);
}

const VmFunction *vm_find_function(const VmProgram *program, uint32_t unit, Text symbol) {
    const VmSymbol *callee = program_callee(program, vm_find_address(program, unit, symbol));
    if (!callee || !callee->function)
        return NULL;
    return &callee->function->function;
}
