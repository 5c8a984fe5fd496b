/* call_images.c: joins the pieces of the old signature, and cuts those of the new one. */
#include "engine/run/cases/call_images.h"

#include "engine/run/cases/lambdas.h"
#include "engine/run/cases/values.h"

/* A piece may reach past the end of its struct. */
enum { SLACK = 2 * LARGEST_IN_PIECES, LARGEST_IMAGE = 1 << 16 };

typedef struct {
    Arena *arena;
    const LlvmModule *module;
    uint8_t *bytes;
    VECTOR(CasePointer) pointers;
} Image;

/* A function type, and the module that its parts are of. */
typedef struct {
    const LlvmModule *module;
    const LlvmFunction *body;
} Prototype;

static LlvmTypeId result_of(Prototype prototype) {
    const LlvmModule *module = prototype.module;
    return module->types[module->globals[prototype.body->global].type].element;
}

static bool read_recorded(Arena *arena, const BoundCase *bound, Prototype *old) {
    const Text signature = bound->subject->signature;
    *old = (Prototype){bound->entry->module, bound->entry->body};
    if (!signature.length || lambdas_names_match(signature, layouts_signature(arena, bound->entry)))
        return true;
    const size_t bracket = text_find(signature, " (");
    const Text declaration =
        arena_format(arena, "declare %.*s @f%.*s\n", TEXT_FORMAT(text_slice(signature, 0, bracket)),
                     TEXT_FORMAT(text_from(signature, bracket)));
    Error ignored;
    old->module = llvm_parse(arena, &(Source){"signature", declaration}, &ignored);
    if (!text_ends_with(signature, ")") || !old->module || old->module->function_count != 1)
        return false;
    old->body = old->module->functions;
    return true;
}

static bool are_same_type(Prototype old, LlvmTypeId was, Prototype now, LlvmTypeId is) {
    SCOPED(buffer_release) Buffer before = {0};
    SCOPED(buffer_release) Buffer after = {0};
    llvm_spell_type(old.module, was, &before);
    llvm_spell_type(now.module, is, &after);
    return text_equal(buffer_text(&before), buffer_text(&after));
}

/* How the parameter was passed, starting at the old signature's parameter `first`. */
static bool find_old_pieces(const Plan *plan, Prototype old, Prototype now,
                            const SourceParameter *parameter, SourceParameter *was) {
    if (plan->differs) {
        was->is_indirect = plan->old_size > LARGEST_IN_PIECES || parameter->type->is_indirect;
        was->is_indirect &= was->first < old.body->parameter_count &&
                            old.body->parameters[was->first].type == LLVM_PTR;
        was->count = was->is_indirect;
        return was->is_indirect || parameters_take_pieces(old.module, old.body, plan->old_end, was);
    }
    const uint32_t first = was->first;
    *was = *parameter;
    was->first = first;
    if (first + was->count > old.body->parameter_count)
        return false;
    for (uint32_t i = 0; i < was->count; i++)
        if (!are_same_type(old, old.body->parameters[first + i].type, now,
                           now.body->parameters[parameter->first + i].type))
            return false;
    return true;
}

static void put_piece(Image *image, LlvmTypeId id, const CaseValue *value, uint64_t offset) {
    for (uint32_t i = 0; i < value->item_count; i++) {
        const ValuePart part = value_part(image->module, &image->module->types[id], i);
        put_piece(image, part.type, &value->items[i], offset + part.offset);
    }
    if (value->kind == CASE_NUMBER)
        value_encode(&(ValueEncoder){.module = image->module}, id, value, image->bytes + offset);
    else if (value->kind == CASE_NULL)
        memcpy(image->bytes + offset, &value->offset, sizeof value->offset);
    else if (value->kind != CASE_LIST)
        VECTOR_PUSH(image->arena, &image->pointers, (CasePointer){offset, *value});
}

static bool join_pieces(Arena *arena, Prototype old, const SourceParameter *was, uint64_t size,
                        const CaseValue *arguments, CaseValue *joined) {
    if (size > LARGEST_IMAGE)
        return false;
    Image image = {arena, old.module, .bytes = ARENA_ARRAY(arena, uint8_t, size + SLACK)};
    for (uint32_t i = 0; i < was->count; i++) {
        const LlvmTypeId type = old.body->parameters[was->first + i].type;
        SCOPED(buffer_release) Buffer ignored = {0};
        if (!value_check(old.module, type, &arguments[was->first + i], &ignored) ||
            was->offsets[i] + old.module->types[type].size > size + SLACK)
            return false;
        put_piece(&image, type, &arguments[was->first + i], was->offsets[i]);
    }
    for (uint32_t i = 0; i < image.pointers.count; i++)
        if (image.pointers.items[i].offset + sizeof(VmAddress) > size)
            return false;
    CaseBuffer *buffer = ARENA_NEW(arena, CaseBuffer);
    value_make_buffer(arena, (Text){(const char *)image.bytes, size}, buffer);
    buffer->pointers = image.pointers.items;
    buffer->pointer_count = image.pointers.count;
    *joined = (CaseValue){.kind = CASE_BUFFER, .buffer = buffer};
    return true;
}

bool call_images_gather(Converter *converter, const BoundCase *bound,
                        const SourceSignature *signature, CallImages *images) {
    Arena *arena = converter->arena;
    const CaseValue *arguments = bound->subject->arguments.items;
    const Prototype now = {bound->entry->module, bound->entry->body};
    Prototype old;
    if (!read_recorded(arena, bound, &old) ||
        old.body->parameter_count != bound->subject->arguments.count)
        return false;
    const DataType *result = signature->result.type;
    uint32_t next = signature->result.count;
    if (result && conversion_plan(converter, result)->differs)
        next = result_of(old) == LLVM_VOID;
    else if (!are_same_type(old, result_of(old), now, result_of(now)))
        return false;
    if (next > old.body->parameter_count)
        return false;
    images->result = next ? arguments[0] : (CaseValue){.kind = CASE_NULL};
    images->parameters = ARENA_ARRAY(arena, CaseValue, signature->parameters.count);
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const SourceParameter *parameter = &signature->parameters.items[i];
        const Plan *plan = conversion_plan(converter, parameter->type);
        SourceParameter was = {.first = next};
        if (!find_old_pieces(plan, old, now, parameter, &was))
            return false;
        if (was.is_indirect)
            images->parameters[i] = arguments[next];
        else if (!join_pieces(arena, old, &was, plan->old_size, arguments, &images->parameters[i]))
            return false;
        next += was.count;
    }
    return next == old.body->parameter_count;
}

static CaseValue take_piece(const Image *image, const CaseBuffer *buffer, LlvmTypeId id,
                            uint64_t offset) {
    const LlvmType *type = &image->module->types[id];
    CaseValue value = {.kind = CASE_NULL};
    if (value_has_parts(type)) {
        CaseValue *items = ARENA_ARRAY(image->arena, CaseValue, type->count);
        for (uint32_t i = 0; i < type->count; i++) {
            const ValuePart part = value_part(image->module, type, i);
            items[i] = take_piece(image, buffer, part.type, offset + part.offset);
        }
        return (CaseValue){.kind = CASE_LIST, .items = items, .item_count = (uint32_t)type->count};
    }
    for (uint32_t i = 0; i < buffer->pointer_count; i++)
        if (buffer->pointers[i].offset == offset)
            return buffer->pointers[i].target;
    const ValueDecoder decoder = {.arena = image->arena, .module = image->module};
    value_decode(&decoder, id, (LlvmSpan){0}, image->bytes + offset, &value);
    return value;
}

static bool cut_pieces(Arena *arena, const VmFunction *entry, const SourceParameter *parameter,
                       const CaseValue *joined, Case *carried) {
    const CaseBuffer *buffer = joined->buffer;
    if (joined->kind == CASE_OBJECT)
        buffer = &carried->objects.items[joined->object];
    const uint64_t start = (uint64_t)joined->offset;
    if (!buffer || start > buffer->size || buffer->size - start < parameter->type->size)
        return false;
    const Image image = {arena, entry->module,
                         .bytes = ARENA_ARRAY(arena, uint8_t, buffer->size + SLACK)};
    case_buffer_fill(buffer, image.bytes);
    for (uint32_t i = 0; i < parameter->count; i++) {
        const LlvmTypeId type = entry->body->parameters[parameter->first + i].type;
        VECTOR_PUSH(arena, &carried->arguments,
                    take_piece(&image, buffer, type, start + parameter->offsets[i]));
    }
    return true;
}

bool call_images_scatter(Arena *arena, const VmFunction *entry, const SourceSignature *signature,
                         const CallImages *images, Case *carried) {
    memset(&carried->arguments, 0, sizeof carried->arguments);
    if (signature->result.is_indirect) {
        CaseValue result = images->result;
        if (result.kind == CASE_NULL && signature->result.type) {
            CaseBuffer *buffer = ARENA_NEW(arena, CaseBuffer);
            *buffer = (CaseBuffer){.size = signature->result.type->size, .repeat = 1};
            result = (CaseValue){.kind = CASE_BUFFER, .buffer = buffer};
        }
        VECTOR_PUSH(arena, &carried->arguments, result);
    }
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const SourceParameter *parameter = &signature->parameters.items[i];
        if (parameter->is_indirect)
            VECTOR_PUSH(arena, &carried->arguments, images->parameters[i]);
        else if (!cut_pieces(arena, entry, parameter, &images->parameters[i], carried))
            return false;
    }
    return true;
}
