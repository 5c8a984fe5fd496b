/* parameters.c: matches the declared parameters with the IR's, by their sizes. */
#include "engine/run/cases/parameters.h"

#include "engine/llvm/metadata.h"

static Text follow_field(const LlvmModule *module, Text node, const char *field) {
    return llvm_metadata_node(module, llvm_metadata_number(llvm_metadata_field(node, field)));
}

static Text declared_type(const VmFunction *function) {
    const LlvmModule *module = function->module;
    return follow_field(module, llvm_metadata_node(module, function->body->subprogram), "type");
}

/* The optimizer leaves a mark in the parameter's name or in the debug info. */
bool parameters_were_rewritten(const VmFunction *function) {
    bool rewritten = text_is(llvm_metadata_field(declared_type(function), "cc"), "DW_CC_nocall");
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        rewritten |= text_ends_with(function->body->parameters[i].name, ".val");
    return rewritten && llvm_is_local(&function->module->globals[function->body->global]);
}

/* Where its data ends, and its padding starts. */
static uint64_t data_end(const DataType *type) {
    if (type->kind != DATA_STRUCT && type->kind != DATA_CHOICE)
        return type->size;
    uint64_t end = (type->tag.offset + type->tag.bits + 7) / 8;
    for (uint32_t i = 0; i < type->members.count; i++) {
        const DataMember *member = &type->members.items[i];
        const uint64_t size = LESSER(data_end(member->type), (member->bits + 7) / 8);
        if (size)
            end = GREATER(end, member->offset / 8 + size);
    }
    return end;
}

static bool has_attribute(const VmFunction *function, uint32_t index, const char *name) {
    return llvm_find_attribute(function->module, function->body->parameters[index].attributes, name,
                               &(Text){0});
}

static bool is_passed_by_address(const VmFunction *function, uint32_t index, const DataType *type) {
    if (index == function->body->parameter_count || type->kind == DATA_POINTER)
        return false;
    if (function->module->types[function->body->parameters[index].type].kind != LLVM_TYPE_POINTER)
        return false;
    return type->is_indirect || type->size > LARGEST_IN_PIECES ||
           has_attribute(function, index, "byval");
}

bool parameters_take_pieces(const LlvmModule *module, const LlvmFunction *body, uint64_t end,
                            SourceParameter *parameter) {
    for (uint64_t offset = 0; offset < end; parameter->count++) {
        const uint32_t index = parameter->first + parameter->count;
        if (index >= body->parameter_count || parameter->count == MOST_PIECES)
            return false;
        const LlvmType *piece = &module->types[body->parameters[index].type];
        const uint64_t alignment = LESSER(piece->size, sizeof(uint64_t));
        if (!piece->size || piece->size > end + LARGEST_IN_PIECES)
            return false;
        offset = data_round_up(offset, alignment);
        parameter->offsets[parameter->count] = offset;
        offset += piece->size;
    }
    return true;
}

static bool match_parameter(const VmFunction *function, SourceParameter *parameter) {
    if (!parameter->type)
        return false;
    parameter->is_indirect = is_passed_by_address(function, parameter->first, parameter->type);
    parameter->count = parameter->is_indirect;
    if (parameter->is_indirect)
        return true;
    return parameters_take_pieces(function->module, function->body, data_end(parameter->type),
                                  parameter);
}

static void offer_name(const VmFunction *function, Text reference, SourceSignature *signature) {
    const Text node = llvm_metadata_node(function->module, llvm_metadata_number(reference));
    const uint32_t scope = llvm_metadata_number(llvm_metadata_field(node, "scope"));
    uint64_t position;
    if (scope != function->body->subprogram ||
        !text_to_unsigned(llvm_metadata_field(node, "arg"), &position))
        return;
    if (position >= 1 && position <= signature->parameters.count)
        signature->parameters.items[position - 1].name = llvm_metadata_field(node, "name");
}

/* Optimized code lists its variables; other code names each in a debug record. */
static void find_names(const VmFunction *function, SourceSignature *signature) {
    const LlvmModule *module = function->module;
    const LlvmFunction *body = function->body;
    const Text subprogram = llvm_metadata_node(module, body->subprogram);
    const Text retained = follow_field(module, subprogram, "retainedNodes");
    Text item;
    for (size_t position = 0; llvm_metadata_next(retained, &position, &item);)
        offer_name(function, item, signature);
    for (uint32_t i = 0; i < body->debug_record_count && !llvm_metadata_first(retained).length;
         i++) {
        const Text record = llvm_text(module, body->debug_records[i].span);
        for (size_t position = 0; llvm_metadata_next(record, &position, &item);) {
            text_skip(&item, "metadata ");
            offer_name(function, item, signature);
        }
    }
}

SourceSignature parameters_read(Arena *arena, CaseProgram *program, const VmFunction *function) {
    const LlvmModule *module = function->module;
    const Text types = follow_field(module, declared_type(function), "types");
    SourceSignature signature = {0};
    size_t position = 0;
    Text item;
    if (!llvm_metadata_next(types, &position, &item))
        return signature;
    signature.result.type = data_type_read(program, module, llvm_metadata_number(item));
    signature.result.is_indirect =
        function->body->parameter_count && has_attribute(function, 0, "sret");
    signature.result.count = signature.result.is_indirect;
    signature.is_matched = !parameters_were_rewritten(function);
    uint32_t next = signature.result.count;
    while (llvm_metadata_next(types, &position, &item)) {
        SourceParameter parameter = {
            .type = data_type_read(program, module, llvm_metadata_number(item)), .first = next};
        if (signature.is_matched)
            signature.is_matched = match_parameter(function, &parameter);
        next += parameter.count;
        VECTOR_PUSH(arena, &signature.parameters, parameter);
    }
    signature.is_matched &= next == function->body->parameter_count;
    find_names(function, &signature);
    return signature;
}
