/* link.c: decides which units join a program, and gives every function and variable its address.
 *
 * A name means its own module's definition, then the only strong one, then the first weak one.
 * Weak variables and overridable functions are looked up like declarations, because all modules
 * must agree on them. Whatever no module defines is left to the library. */
#include <stdlib.h>

#include "engine/vm/machine/machine.h"

typedef enum { ALIAS_NONE, ALIAS_WAITING, ALIAS_RESOLVED } AliasState;

typedef struct Binding {
    VmAddress address;
    uint32_t unit, global; /* the definition that it stands for; else its first declaration */
    AliasState alias;
} Binding;

/* Later ones win. */
typedef enum {
    RANK_DECLARED,
    RANK_COPY, /* available_externally */
    RANK_OPTIONAL_WEAK,
    RANK_OPTIONAL_STRONG,
    RANK_WEAK,
    RANK_STRONG
} Rank;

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

static bool keeps_own_definition(const LlvmGlobal *global) {
    const bool same_everywhere =
        global->linkage == LLVM_LINKAGE_LINKONCE_ODR || global->linkage == LLVM_LINKAGE_WEAK_ODR;
    return !is_external(global) ||
           (global->defined &&
            (global->linkage == LLVM_LINKAGE_EXTERNAL ||
             (same_everywhere && global->kind == LLVM_GLOBAL_FUNCTION && !global->address_taken)));
}

static External *external_of(const VmProgram *program, const LlvmGlobal *global) {
    return &program->externals[interner_find(&program->names, global->name)];
}

static bool rank_unit(VmProgram *program, uint32_t unit) {
    const LlvmModule *module = module_of(program, unit);
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (!is_external(global))
            continue;
        const uint32_t known = program->names.texts.count;
        const uint32_t number = interner_add(program->arena, &program->names, global->name);
        if (number == TABLE_NONE)
            return false;
        External *external = &program->externals[number];
        const Rank rank = rank_of(global, program->units[unit].given.optional);
        if (number == known || rank > external->rank)
            *external = (External){rank, unit, i, LLVM_NONE};
        else if (rank == external->rank && (rank == RANK_STRONG || rank == RANK_OPTIONAL_STRONG))
            external->rival = unit;
    }
    return true;
}

/* Binds a unit's globals to definitions, and queues the units that hold those. */
static void bind_unit(VmProgram *program, uint32_t unit, uint32_t *queue, uint32_t *queued) {
    const LlvmModule *module = module_of(program, unit);
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        Binding *binding = &program->units[unit].bindings[i];
        *binding = (Binding){.unit = unit, .global = i};
        if (!is_external(global))
            continue;
        External *external = external_of(program, global);
        const bool lacking = external->rank <= RANK_COPY || external->rival != LLVM_NONE;
        if (keeps_own_definition(global) || (global->defined && external->rival != LLVM_NONE)) {
            external->mentioned |= external->rival == LLVM_NONE && external->unit == unit;
            continue;
        }
        /* No unit joins for the sake of what this one can stand for as well. */
        const bool as_good = lacking
                                 ? !global->defined || external->rank == RANK_COPY
                                 : global->linkage != LLVM_LINKAGE_AVAILABLE_EXTERNALLY &&
                                       global->defined && !program->units[external->unit].joined;
        if (!external->mentioned && as_good) {
            external->unit = unit;
            external->global = i;
        }
        external->mentioned = true;
        external->required |= global->linkage != LLVM_LINKAGE_EXTERN_WEAK;
        binding->unit = external->unit;
        binding->global = external->global;
        if (!program->units[external->unit].joined) {
            program->units[external->unit].joined = true;
            queue[(*queued)++] = external->unit;
        }
    }
}

static bool join_units(VmProgram *program) {
    uint32_t *queue = ARENA_ARRAY(program->arena, uint32_t, program->unit_count), queued = 0;
    if (!queue)
        return false;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (program->units[unit].joined)
            queue[queued++] = unit;
    for (uint32_t i = 0; i < queued; i++) {
        LinkedUnit *unit = &program->units[queue[i]];
        unit->bindings = ARENA_ARRAY(program->arena, Binding, unit->given.module->global_count);
        if (!unit->bindings)
            return false;
        bind_unit(program, queue[i], queue, &queued);
    }
    return true;
}

const HostSymbol *symbol_host(VmProgram *program, VmSymbol *symbol) {
    if (!symbol->asked_library && !symbol->problem && !symbol->global->defined) {
        symbol->host = unwind_find_builtin(symbol->name);
        if (!symbol->host)
            symbol->host = library_find(program->arena, symbol->name);
        symbol->asked_library = !program->arena->failed;
    }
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

static bool add_symbol(VmProgram *program, uint32_t unit, uint32_t index, Function *function) {
    const LlvmModule *module = module_of(program, unit);
    const LlvmGlobal *global = &module->globals[index];
    Binding *binding = &program->units[unit].bindings[index];
    if (binding->unit != unit || binding->global != index)
        return true;
    VmSymbol symbol = {.name = global->name, .unit = unit, .global = global, .function = function};
    if (!global->defined && !examine_declaration(program, &symbol))
        return true;
    if (global->kind == LLVM_GLOBAL_IFUNC)
        symbol.problem = "is an ifunc";
    if (global->kind != LLVM_GLOBAL_VARIABLE) {
        symbol.address = FUNCTION_ADDRESSES + (uint64_t)program->callees.count * FUNCTION_SPACING;
        binding->address = symbol.address;
        return VECTOR_PUSH(program->arena, &program->callees, symbol);
    }
    uint64_t size = global->defined ? module->types[global->type].size : 0;
    if (size > OBJECT_SIZE_LIMIT) {
        symbol.problem = "is too large";
        size = 0;
    }
    symbol.address = object_first_address(program->slot_count, global->alignment);
    binding->address = symbol.address;
    program->slot_count += object_slot_count(size);
    return program->slot_count < SLOT_LIMIT &&
           VECTOR_PUSH(program->arena, &program->variables, symbol);
}

static bool add_symbols(VmProgram *program, uint32_t unit) {
    const VmUnit *given = &program->units[unit].given;
    const LlvmModule *module = given->module;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *body = &module->functions[i];
        Function *function = NULL;
        if (body->block_count) {
            const FunctionName name = {given->name, given->stage,
                                       module->globals[body->global].name};
            function = &program->functions[program->function_count];
            function->function = (VmFunction){name, module, body, unit, program->function_count++};
        }
        if (!add_symbol(program, unit, body->global, function))
            return false;
    }
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobalKind kind = module->globals[i].kind;
        if (kind == LLVM_GLOBAL_ALIAS)
            program->units[unit].bindings[i].alias = ALIAS_WAITING;
        else if (kind != LLVM_GLOBAL_FUNCTION && !add_symbol(program, unit, i, NULL))
            return false;
    }
    return true;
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
        definition->alias = ALIAS_RESOLVED;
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

static bool link_units(VmProgram *program) {
    size_t global_count = 0, function_count = 0;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        global_count += module_of(program, unit)->global_count;
    program->externals = ARENA_ARRAY(program->arena, External, global_count);
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (!program->externals || !rank_unit(program, unit))
            return false;
    if (!join_units(program))
        return false;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        function_count +=
            program->units[unit].joined ? module_of(program, unit)->function_count : 0;
    program->functions = ARENA_ARRAY(program->arena, Function, function_count);
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        if (!program->functions || (program->units[unit].joined && !add_symbols(program, unit)))
            return false;
    for (uint32_t unit = 0; unit < program->unit_count; unit++)
        for (uint32_t i = 0;
             program->units[unit].joined && i < module_of(program, unit)->global_count; i++)
            program_address(program, unit, i);
    for (uint32_t i = 0; i < program->function_count; i++) {
        const VmFunction *function = &program->functions[i].function;
        program->functions[i].address =
            program_address(program, function->unit, function->body->global);
    }
    return !program->arena->failed;
}

VmProgram *vm_link(Arena *arena, const VmUnit *units, uint32_t unit_count, Error *error) {
    VmProgram *program = ARENA_NEW(arena, VmProgram);
    LinkedUnit *own = ARENA_ARRAY(arena, LinkedUnit, unit_count);
    if (program && own) {
        *program = (VmProgram){.arena = arena, .units = own, .unit_count = unit_count};
        for (uint32_t i = 0; i < unit_count; i++) {
            const Text triple = units[i].module->triple;
            own[i] = (LinkedUnit){units[i], .joined = !units[i].optional};
            program->aarch64 |= own[i].joined && (text_starts_with(triple, "aarch64") ||
                                                  text_starts_with(triple, "arm64"));
        }
        if (link_units(program))
            return program;
    }
    error_memory(error);
    return NULL;
}

uint32_t vm_function_count(const VmProgram *program) { return program->function_count; }

const VmFunction *vm_function(const VmProgram *program, uint32_t index) {
    return &program->functions[index].function;
}

VmSymbol *program_callee(const VmProgram *program, VmAddress address) {
    const uint64_t number = callee_number(address);
    return number < program->callees.count ? &program->callees.items[number] : NULL;
}

VmAddress vm_find_address(const VmProgram *program, uint32_t unit, Text symbol) {
    const LlvmModule *module = module_of(program, unit);
    const LlvmGlobal *global = llvm_find_global(module, symbol);
    uint32_t index = global ? (uint32_t)(global - module->globals) : 0;
    if (!global) {
        const uint32_t number = interner_find(&program->names, symbol);
        if (number == TABLE_NONE || program->externals[number].rival != LLVM_NONE)
            return 0;
        unit = program->externals[number].unit;
        index = program->externals[number].global;
    }
    return program->units[unit].joined ? definition_of(program, unit, index)->address : 0;
}

const VmFunction *vm_find_function(const VmProgram *program, uint32_t unit, Text symbol) {
    const VmSymbol *callee = program_callee(program, vm_find_address(program, unit, symbol));
    return callee && callee->function ? &callee->function->function : NULL;
}
