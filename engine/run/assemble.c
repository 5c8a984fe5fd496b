/* assemble.c: gathers a program's modules.
 *
 * A real linker follows every declaration, so one module may pull in all the others although its
 * cases call none of them. Doing that for each of N modules takes N * N. But where no module has a
 * constructor, a module that the cases' code cannot reach makes no difference to any run. So there
 * only the reachable functions and variables are followed. */
#include "engine/run/assemble.h"

#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/model/test_runs.h"

/* A global of one of the gathered units. */
typedef struct {
    uint32_t unit, global;
} UnitGlobal;

typedef struct {
    Arena *arena; /* of the program */
    Arena scratch;
    const Linker *linker;
    const ProgramRequest *request;
    LinkedProgram *linked;
    VECTOR(VmUnit) units;
    HandleMap unit_of_module; /* LEFT_OUT for one that is unreadable */
    Interner settled;         /* symbols that a required module defines */
    Error *error;
} Gathering;

#define LEFT_OUT (TABLE_NONE - 1)

static void gathering_release(Gathering *gathering) { arena_release(&gathering->scratch); }

static const CommitFile *home_file(const Gathering *gathering) {
    return gathering->request->home->file;
}

static void settle_definitions(Gathering *gathering, const LlvmModule *module) {
    for (uint32_t i = 0; i < module->global_count; i++)
        if (global_is_defined_for_others(&module->globals[i]))
            interner_add(&gathering->scratch, &gathering->settled, module->globals[i].name);
}

/* The unit that the module is, by now; LEFT_OUT if it is unreadable. */
static uint32_t add_unit_of(Gathering *gathering, const Linker *linker, LinkModule *module,
                            bool optional) {
    const uint64_t key = (uintptr_t)module;
    const uint32_t known = handle_map_get(&gathering->unit_of_module, key);
    if (known != TABLE_NONE)
        return known;
    const CommitFile *file = module->file;
    const bool is_home = text_equal(file->module, home_file(gathering)->module);
    Digest digest;
    const LlvmModule *parsed =
        linker_parse(linker, module, is_home ? gathering->arena : NULL, &digest, gathering->error);
    const uint32_t unit = parsed ? gathering->units.count : LEFT_OUT;
    handle_map_set(&gathering->scratch, &gathering->unit_of_module, key, unit);
    if (!parsed) {
        gathering->linked->home_unreadable |= is_home;
        return LEFT_OUT;
    }
    /* An optional module's path counts without its first byte, which tells the two kinds apart. */
    const Digest name = digest_of(text_from(file->path, optional ? 1 : 0));
    gathering->linked->digest =
        digest_combine(digest_combine(gathering->linked->digest, digest), name);
    if (!optional)
        settle_definitions(gathering, parsed);
    const VmUnit added = {
        .module = parsed, .name = file->module, .stage = file->stage.name, .optional = optional};
    VECTOR_PUSH(gathering->arena, &gathering->units, added);
    return unit;
}

static void add_unit(Gathering *gathering, LinkModule *module, bool optional) {
    add_unit_of(gathering, gathering->linker, module, optional);
}

/* All its files in the home's pool: a crate has one for each codegen unit. */
static void require_module(Gathering *gathering, Text name) {
    for (LinkModule *file = linker_named(gathering->linker, name); file; file = file->next)
        if (file->pool == gathering->request->home->pool)
            add_unit(gathering, file, false);
}

static bool runs_at_some_stage(const LinkModule *module) {
    for (; module; module = module->next)
        if (module->runs_in_vm)
            return true;
    return false;
}

/* A module or one of its files, beside the inputs file or else from the top of the folder. */
static bool require_listed(Gathering *gathering, Text listed) {
    Arena *scratch = &gathering->scratch;
    const Text folders[] = {path_folder(home_file(gathering)->path), home_file(gathering)->config};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const Text name = path_normalize(scratch, path_join(scratch, folders[i], listed));
        if (runs_at_some_stage(linker_named(gathering->linker, name))) {
            require_module(gathering, name);
            return true;
        }
    }
    return error_in_file(gathering->error, gathering->request->cases->path,
                         "link: there is no module '%s'", listed.bytes);
}

/* The captured executable that the file is part of; or NULL. */
static const ManifestExecutable *executable_of(const Linker *linker, const CommitFile *file) {
    if (!file->captured)
        return NULL;
    return manifest_executable(linker->set->roots.items[file->root].manifest,
                               file->captured->module);
}

static Text module_name(Gathering *gathering, const ManifestExecutable *executable,
                        uint32_t index) {
    return path_join(&gathering->scratch, home_file(gathering)->config,
                     executable->modules.items[index]);
}

/* A module that has been added before stays as it is. */
static void add_linked(Gathering *gathering, LinkModule *module, ModuleLinking linking) {
    const uint32_t next = gathering->units.count;
    if (add_unit_of(gathering, gathering->linker, module, linking == LINKED_IF_NEEDED) != next ||
        linking == LINKED_WHOLE)
        return;
    VmUnit *unit = &gathering->units.items[next];
    unit->ordered = true;
    unit->shared = linking == LINKED_SHARED;
    settle_definitions(gathering, unit->module);
    gathering->linked->digest = digest_combine(
        gathering->linked->digest, digest_of(unit->shared ? TEXT("shared") : TEXT("archived")));
}

/* False if the home is part of no captured executable. */
static bool add_executable(Gathering *gathering) {
    const ManifestExecutable *executable = executable_of(gathering->linker, home_file(gathering));
    for (uint32_t i = 0; executable && i < executable->modules.count; i++)
        for (LinkModule *file =
                 linker_named(gathering->linker, module_name(gathering, executable, i));
             file; file = file->next)
            if (file->pool == gathering->request->home->pool)
                add_linked(gathering, file, manifest_linking(executable, i));
    return executable != NULL;
}

/* Whether it may define the function that a case names, by its symbol or in the source's words. */
static bool may_define(const LlvmModule *module, Text name) {
    const Text qualified = text_slice(name, 0, text_find(name, "("));
    SCOPED(arena_release) Arena scratch = {0};
    const Text base =
        arena_copy_text(&scratch, text_from(qualified, text_find_last(qualified, ':') + 1));
    const bool is_word = !strpbrk(base.bytes, "~<> ") && !text_starts_with(base, "operator");
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        if (!global->defined || global->linkage == LLVM_LINKAGE_LINKONCE_ODR ||
            (is_word && !text_contains(global->name, base.bytes)))
            continue;
        if (text_equal(global->name, name) ||
            text_equal(name_qualified(&scratch, global->name), qualified))
            return true;
    }
    return false;
}

/* The start of a program needs main, and a case its function, as a caller would. */
static void require_members_for(Gathering *gathering, Text function) {
    for (uint32_t i = 0; function.length && i < gathering->units.count; i++) {
        VmUnit *unit = &gathering->units.items[i];
        if ((!unit->optional || unit->ordered) && may_define(unit->module, function)) {
            unit->optional = false;
            return;
        }
    }
}

/* NULL if a required module defines the symbol, since that definition wins. */
static const SymbolDefinition *definitions_to_add(const Gathering *gathering, Text symbol) {
    if (interner_find(&gathering->settled, symbol) != TABLE_NONE)
        return NULL;
    return pool_definitions(gathering->request->home->pool, symbol);
}

static void add_definers(Gathering *gathering, Text symbol, bool optional) {
    const SymbolDefinition *definition = definitions_to_add(gathering, symbol);
    for (; definition; definition = definition->next)
        add_unit(gathering, definition->module, optional);
}

static bool is_defined_elsewhere(const LlvmGlobal *global) {
    return !global->defined || global->linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY;
}

static void follow_all_declarations(Gathering *gathering) {
    for (uint32_t unit = 0; unit < gathering->units.count; unit++) {
        const LlvmModule *module = gathering->units.items[unit].module;
        for (uint32_t i = 0; i < module->global_count; i++)
            if (is_defined_elsewhere(&module->globals[i]))
                add_definers(gathering, module->globals[i].name, true);
    }
}

/* ---- Following only what the cases can reach */

typedef struct {
    Gathering *gathering;
    VECTOR(UnitGlobal) pending;
    HandleMap seen;
    HandleVector constants; /* of the global at hand, still to be looked into */
} Reach;

static void reach_global(Reach *reach, uint32_t unit, uint32_t global) {
    Arena *scratch = &reach->gathering->scratch;
    const uint64_t key = (uint64_t)unit << 32 | global;
    if (handle_map_get(&reach->seen, key) != TABLE_NONE)
        return;
    handle_map_set(scratch, &reach->seen, key, 0);
    VECTOR_PUSH(scratch, &reach->pending, (UnitGlobal){unit, global});
}

/* False if the unit has no such global. */
static bool reach_named(Reach *reach, uint32_t unit, Text symbol) {
    const LlvmModule *module = reach->gathering->units.items[unit].module;
    const LlvmGlobal *global = llvm_find_global(module, symbol);
    if (global)
        reach_global(reach, unit, (uint32_t)(global - module->globals));
    return global != NULL;
}

static void reach_constant(Reach *reach, uint32_t unit, uint32_t root) {
    if (root == LLVM_NONE)
        return;
    Arena *scratch = &reach->gathering->scratch;
    const LlvmModule *module = reach->gathering->units.items[unit].module;
    VECTOR_PUSH(scratch, &reach->constants, root);
    while (reach->constants.count) {
        const LlvmConstant *constant =
            &module->constants[reach->constants.items[--reach->constants.count]];
        if (constant->kind == LLVM_CONSTANT_GLOBAL || constant->kind == LLVM_CONSTANT_BLOCK_ADDRESS)
            reach_global(reach, unit, constant->global);
        for (uint32_t i = 0; i < constant->element_count; i++)
            VECTOR_PUSH(scratch, &reach->constants, constant->elements[i]);
    }
}

static void reach_from_function(Reach *reach, uint32_t unit, const LlvmFunction *function) {
    reach_constant(reach, unit, function->personality);
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[i];
        const LlvmOperand *operands = llvm_operands(function, instruction);
        for (uint32_t j = 0; j < instruction->operand_count; j++)
            if (llvm_value_kind(operands[j].value) == LLVM_CONSTANT)
                reach_constant(reach, unit, llvm_value_index(operands[j].value));
    }
}

/* Whether another module's definition may take the place of this one, and be another. */
static bool can_be_overridden(const LlvmGlobal *global) {
    return global->linkage == LLVM_LINKAGE_WEAK || global->linkage == LLVM_LINKAGE_LINKONCE ||
           global->linkage == LLVM_LINKAGE_COMMON;
}

/* False if which definition counts depends on modules that nothing reaches. */
static bool reach_from_global(Reach *reach, UnitGlobal reached) {
    Gathering *gathering = reach->gathering;
    const LlvmModule *module = gathering->units.items[reached.unit].module;
    const LlvmGlobal *global = &module->globals[reached.global];
    reach_constant(reach, reached.unit, global->initializer);
    if (global->function != LLVM_NONE)
        reach_from_function(reach, reached.unit, &module->functions[global->function]);
    if (llvm_is_local(global))
        return true;
    const SymbolDefinition *definition =
        pool_definitions(gathering->request->home->pool, global->name);
    if (!is_defined_elsewhere(global))
        return !can_be_overridden(global) || !definition || !definition->next;
    add_definers(gathering, global->name, true);
    for (; definition; definition = definition->next) {
        const uint64_t key = (uintptr_t)definition->module;
        const uint32_t unit = handle_map_get(&gathering->unit_of_module, key);
        if (unit < gathering->units.count)
            reach_named(reach, unit, global->name);
    }
    return true;
}

/* A case may name a function or a global in ways that only the whole program can resolve. */
static bool reach_from_value(Reach *reach, const CaseValue *value);

static bool reach_from_buffer(Reach *reach, const CaseBuffer *buffer) {
    for (uint32_t i = 0; i < buffer->pointer_count; i++)
        if (!reach_from_value(reach, &buffer->pointers[i].target))
            return false;
    return true;
}

static bool reach_from_value(Reach *reach, const CaseValue *value) {
    if (value->kind == CASE_GLOBAL)
        return reach_named(reach, 0, value->text);
    if (value->kind == CASE_BUFFER)
        return reach_from_buffer(reach, value->buffer);
    for (uint32_t i = 0; i < value->item_count; i++)
        if (!reach_from_value(reach, &value->items[i]))
            return false;
    return true;
}

static bool reach_from_case(Reach *reach, const Case *subject) {
    const Text entry = subject->function.length ? subject->function : TEXT("main");
    if (subject->module.length || !reach_named(reach, 0, entry))
        return false;
    for (uint32_t i = 0; i < subject->arguments.count; i++)
        if (!reach_from_value(reach, &subject->arguments.items[i]))
            return false;
    for (uint32_t i = 0; i < subject->objects.count; i++)
        if (!reach_from_buffer(reach, &subject->objects.items[i]))
            return false;
    for (uint32_t i = 0; i < subject->globals.count; i++) {
        const CaseBuffer *global = &subject->globals.items[i];
        if (!reach_named(reach, 0, global->name) || !reach_from_buffer(reach, global))
            return false;
    }
    return !subject->expect.returned || reach_from_value(reach, subject->expect.returned);
}

/* Rust registers its constructors by placing pointers in such a section. */
static bool places_constructors(const LlvmModule *module) {
    for (uint32_t i = 0; i < module->global_count; i++) {
        const Text section = module->globals[i].section;
        if (text_starts_with(section, ".init_array") || text_starts_with(section, ".fini_array"))
            return true;
    }
    return false;
}

/* False if that is not enough, and all declarations must be followed after all. */
static bool follow_what_cases_reach(Gathering *gathering) {
    const CaseFile *cases = gathering->request->cases;
    if (!cases || gathering->request->home->pool->has_constructors)
        return false;
    Reach reach = {.gathering = gathering};
    for (uint32_t i = 0; i < cases->cases.count; i++)
        if (!reach_from_case(&reach, &cases->cases.items[i]))
            return false;
    while (reach.pending.count)
        if (!reach_from_global(&reach, reach.pending.items[--reach.pending.count]))
            return false;
    for (uint32_t unit = 0; unit < gathering->units.count; unit++)
        if (places_constructors(gathering->units.items[unit].module))
            return false;
    return true;
}

/* ---- An old version of the tests, with the new library */

static bool is_test_module(const LinkModule *module) {
    const ManifestFile *captured = module->file->captured;
    return captured && captured->sources.count &&
           source_is_of_tests(captured, captured->sources.items[0]->name);
}

/* An old module holds a copy of what it took from the library's headers. */
static bool add_old_test(Gathering *gathering, LinkModule *module, const Interner *sources) {
    const ManifestFile *captured = module->file->captured;
    for (uint32_t i = 0; captured && i < captured->sources.count; i++) {
        const ManifestSource *source = captured->sources.items[i];
        if (!source_is_of_tests(captured, source->name) &&
            interner_find(sources, source->digest) == TABLE_NONE)
            return error_set(gathering->error,
                             "its earlier version was compiled with %s, which has changed",
                             source->name.bytes);
    }
    return add_unit_of(gathering, gathering->request->old_tests, module, false) != LEFT_OUT;
}

static bool gather_with_old_tests(Gathering *gathering) {
    const Linker *linker = gathering->linker, *old = gathering->request->old_tests;
    const CommitFile *home = home_file(gathering);
    LinkModule *old_home = linker_find(old, home->module, home->stage.name);
    if (!old_home)
        return error_set(gathering->error, "its module has another name now");
    Interner sources = {0};
    const Manifest *manifest = linker->set->roots.items[home->root].manifest;
    for (uint32_t i = 0; manifest && i < manifest->files.count; i++)
        for (uint32_t j = 0; j < manifest->files.items[i].sources.count; j++)
            interner_add(&gathering->scratch, &sources,
                         manifest->files.items[i].sources.items[j]->digest);
    if (!add_old_test(gathering, old_home, &sources))
        return false;
    const ManifestExecutable *executable = executable_of(old, old_home->file);
    for (uint32_t i = 0; executable && i < executable->modules.count; i++) {
        LinkModule *module =
            linker_find(old, module_name(gathering, executable, i), home->stage.name);
        if (module && is_test_module(module) && !add_old_test(gathering, module, &sources))
            return false;
    }
    executable = executable_of(linker, home);
    for (uint32_t i = 0; executable && i < executable->modules.count; i++) {
        LinkModule *module =
            linker_find(linker, module_name(gathering, executable, i), home->stage.name);
        if (module && module != gathering->request->home && !is_test_module(module))
            add_linked(gathering, module, manifest_linking(executable, i));
    }
    require_members_for(gathering, TEXT("main"));
    return true;
}

/* ---- The whole */

static bool gather(Gathering *gathering) {
    const ProgramRequest *request = gathering->request;
    const CaseFile *cases = request->cases;
    if (request->old_tests)
        return gather_with_old_tests(gathering);
    add_unit(gathering, request->home, false);
    require_module(gathering, home_file(gathering)->module);
    if (gathering->linked->home_unreadable)
        return false;
    for (uint32_t i = 0; cases && i < cases->link.count; i++)
        if (!require_listed(gathering, cases->link.items[i]))
            return false;
    for (uint32_t i = 0; i < request->named_count; i++)
        add_unit(gathering, request->named[i], false);
    const bool is_executable = add_executable(gathering);
    if (is_executable)
        require_members_for(gathering, TEXT("main"));
    Interner functions = {0};
    for (uint32_t i = 0; cases && i < cases->cases.count; i++) {
        const Text function = cases->cases.items[i].function;
        if (llvm_find_global(gathering->units.items[0].module, function))
            continue;
        add_definers(gathering, function, false);
        if (interner_add(&gathering->scratch, &functions, function) + 1 == functions.texts.count)
            require_members_for(gathering, function);
    }
    if (is_executable ? request->has_chosen_pool : !follow_what_cases_reach(gathering))
        follow_all_declarations(gathering);
    return true;
}

bool program_assemble(Arena *arena, const Linker *linker, const ProgramRequest *request,
                      LinkedProgram *linked, Error *error) {
    *linked = (LinkedProgram){0};
    SCOPED(gathering_release)
    Gathering gathering = {
        .arena = arena, .linker = linker, .request = request, .linked = linked, .error = error};
    if (!gather(&gathering))
        return false;
    linked->program =
        (CaseProgram){.arena = arena,
                      .program = vm_link(arena, gathering.units.items, gathering.units.count),
                      .units = gathering.units.items,
                      .unit_count = gathering.units.count};
    return true;
}
