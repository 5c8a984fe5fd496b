/* count.c: the steps from a module to its counted form. */
#include "engine/rewrite/count.h"

#include "engine/rewrite/count/counting.h"

static bool check_countable(const LlvmModule *module, Error *error) {
    const LlvmGlobal *counters = llvm_find_global(module, TEXT("irlens.counters"));
    if (counters)
        return error_at(error, (Location){module->source.path, counters->line},
                        "this module is counted already");
    if (module->triple.length && !text_contains(module->triple, "linux"))
        return error_in_file(error, module->source.path,
                             "cannot count for %.*s; compile the module for Linux",
                             TEXT_FORMAT(module->triple));
    return true;
}

static bool is_countable(const LlvmModule *module, const LlvmFunction *function) {
    if (!function->block_count)
        return false;
    /* No code is made from such a body. */
    if (module->globals[function->global].linkage == LLVM_LINKAGE_AVAILABLE_EXTERNALLY)
        return false;
    return !llvm_find_attribute(module, function->trailing, "naked", NULL);
}

/* Other modules call a C++ constructor by an alias. */
static void plan_aliases(Counting *counting) {
    const LlvmModule *module = counting->splicer.module;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *alias = &module->globals[i];
        if (alias->kind != LLVM_GLOBAL_ALIAS)
            continue;
        const LlvmGlobal *target = llvm_resolve_alias(module, alias);
        if (!target || target->function == LLVM_NONE)
            continue;
        const uint32_t from = counting_symbol(counting, alias);
        const uint32_t to = counting_symbol(counting, target);
        counting->plan.symbols.items[from].function = counting->plan.symbols.items[to].function;
    }
}

static void skip_debug_records(Instrumenter *splicer, const LlvmFunction *function) {
    for (uint32_t i = 0; i < function->debug_record_count; i++) {
        splice_copy(splicer, function->debug_records[i].span.start);
        splicer->copied = function->debug_records[i].span.end;
    }
}

/* Writes all but the support code to text, and makes the plan. */
static Counting count_functions(Arena *arena, const LlvmModule *module, bool only_steps,
                                Buffer *text) {
    SCOPED(buffer_release) Buffer tables = {0};
    const bool typed = splice_wants_typed_pointers(module);
    Counting counting = {
        .splicer =
            {.arena = arena, .module = module, .typed = typed, .out = text, .formats = &tables},
        .only_steps = only_steps,
        .rows = arena_handle_array(arena, module->global_count),
        .to_counter = typed ? "i64*" : "ptr",
        .symbols = arena_handle_array(arena, module->global_count),
    };
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *function = &module->functions[i];
        if (!function->block_count)
            continue;
        splice_copy_attributes(&counting.splicer, function->body.start);
        if (is_countable(module, function))
            counting_add_function(&counting, function);
        else
            skip_debug_records(&counting.splicer, function);
        splice_copy(&counting.splicer, function->body.end);
    }
    splice_copy_attributes(&counting.splicer, (uint32_t)module->source.text.length);
    buffer_add_byte(text, '\n');
    buffer_add_text(text, buffer_text(&tables));
    counting.splicer.formats = NULL;
    plan_aliases(&counting);

    SCOPED(buffer_release) Buffer packed = {0};
    count_plan_pack(&counting.plan, &packed);
    counting.plan.digest =
        digest_combine(digest_of(module->source.text), digest_of(buffer_text(&packed)));
    return counting;
}

static void finish(Counting *counting, Buffer *out) {
    tallies_declare_imports(counting);
    Buffer *text = counting->splicer.out;
    debug_info_strip(counting->splicer.module, (Text){buffer_string(text), text->length}, out);
}

bool count_module(const LlvmModule *module, Buffer *out, Buffer *plan, Error *error) {
    if (!check_countable(module, error))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer text = {0};
    Counting counting = count_functions(&arena, module, false, &text);
    support_add_for_runtime(&counting);
    finish(&counting, out);
    count_plan_pack(&counting.plan, plan);
    return true;
}

bool count_module_standalone(const LlvmModule *module, Buffer *out, Error *error) {
    if (!check_countable(module, error))
        return false;
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer text = {0};
    Counting counting = count_functions(&arena, module, true, &text);
    if (!support_add_standalone(&counting, error))
        return false;
    finish(&counting, out);
    return true;
}
