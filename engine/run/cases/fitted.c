/* fitted.c: whether an optimizer may have fitted a case's entry to its callers. */
#include "engine/llvm/metadata.h"
#include "engine/run/cases/run_case.h"

static bool has_attribute(const VmFunction *function, LlvmSpan span, const char *name) {
    return llvm_find_attribute(function->module, span, name, &(Text){0});
}

/* "clang version 22.1.0"; or empty. */
static Text producer_of(const LlvmModule *module) {
    const Text first = llvm_metadata_first(llvm_metadata_named(module, "llvm.ident"));
    return llvm_metadata_first(llvm_metadata_node(module, llvm_metadata_number(first)));
}

static bool has_unoptimized_debug_info(const VmFunction *function) {
    const Text node = llvm_metadata_node(function->module, function->body->subprogram);
    return text_contains(llvm_metadata_field(node, "spFlags"), "DISPFlagDefinition") &&
           !text_contains(llvm_metadata_field(node, "spFlags"), "DISPFlagOptimized");
}

static bool spills_an_argument(const LlvmFunction *body) {
    for (StatementId i = 0; i < body->blocks[0].statement_count; i++) {
        if (body->instructions[i].opcode != LLVM_STORE)
            continue;
        const LlvmOperand *operands = llvm_operands(body, &body->instructions[i]);
        const LlvmInstruction *target = llvm_definition(body, operands[1].value);
        const bool to_local = target && target->opcode == LLVM_ALLOCA;
        if (to_local && llvm_value_kind(operands[0].value) == LLVM_ARGUMENT)
            return true;
    }
    return false;
}

static bool is_as_the_front_end_wrote_it(const VmFunction *function) {
    const LlvmFunction *body = function->body;
    /* LLVM's pipelines give this convention to each function whose callers they all know. */
    if (has_attribute(function, body->leading, "fastcc"))
        return false;
    if (has_attribute(function, body->trailing, "optnone") || has_unoptimized_debug_info(function))
        return true;
    /* rustc has no other mark for opt-level 0. Older versions do not name themselves. */
    const Text producer = producer_of(function->module);
    if (text_contains(producer, "rustc") || has_attribute(function, body->trailing, "probe-stack"))
        return true;
    /* clang leaves optnone out where it conflicts with an attribute, but still spills arguments. */
    return text_contains(producer, "clang") && spills_an_argument(body);
}

bool case_entry_is_fitted(const BoundCase *bound) {
    const LlvmGlobal *global = &bound->entry->module->globals[bound->entry->body->global];
    if (!llvm_is_local(global) || global->address_taken)
        return false;
    return !is_as_the_front_end_wrote_it(bound->entry);
}
