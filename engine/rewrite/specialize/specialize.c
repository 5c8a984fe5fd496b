/* specialize.c: evaluates again and again, each time with what the last hint demanded. */
#include "engine/rewrite/specialize.h"

#include "engine/rewrite/specialize/evaluator.h"

bool *functions_reaching_hint(Arena *arena, const LlvmModule *module) {
    bool *reaches = ARENA_ARRAY(arena, bool, module->function_count);
    const LlvmGlobal *hint = llvm_find_global(module, TEXT(HINT_NAME));
    if (!reaches || !hint)
        return reaches;
    PairVector calls = {0};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *function = &module->functions[i];
        for (StatementId j = 0; j < function->instruction_count; j++) {
            const LlvmGlobal *callee = llvm_resolve_alias(
                module, llvm_callee(module, function, &function->instructions[j]));
            if (callee &&
                !VECTOR_PUSH(arena, &calls, (Pair){(uint32_t)(callee - module->globals), i}))
                return NULL;
        }
    }
    Lists callers;
    HandleVector pending = {0};
    if (!lists_group(arena, &calls, module->global_count, &callers) ||
        !VECTOR_PUSH(arena, &pending, (uint32_t)(hint - module->globals)))
        return NULL;
    while (pending.count) {
        const BlockSpan found = lists_get(&callers, pending.items[--pending.count]);
        for (uint32_t i = 0; i < found.count; i++) {
            if (!reaches[found.ids[i]] &&
                !VECTOR_PUSH(arena, &pending, module->functions[found.ids[i]].global))
                return NULL;
            reaches[found.ids[i]] = true;
        }
    }
    return reaches;
}

/* An object that another argument points into as well could be written through that one. */
static const CaseBuffer *own_buffer(const Case *given, const CaseValue *value) {
    uint32_t sharers = 0;
    for (uint32_t i = 0; i < given->arguments.count; i++)
        sharers += given->arguments.items[i].kind == CASE_OBJECT &&
                   given->arguments.items[i].object == value->object;
    const CaseBuffer *buffer = value->kind == CASE_BUFFER ? value->buffer
                               : value->kind == CASE_OBJECT && sharers == 1
                                   ? &given->objects.items[value->object]
                                   : NULL;
    return buffer && !buffer->pointer_count && value->offset >= 0 &&
                   (uint64_t)value->offset <= buffer->size
               ? buffer
               : NULL;
}

/* A value that the evaluator cannot use, such as a float, simply stays an argument. */
static bool learn_argument(Arena *arena, const LlvmModule *module, const SpecializeRequest *request,
                           uint32_t position, KnownArgument *argument, Error *error) {
    const LlvmType *type = &module->types[request->function->parameters[position].type];
    const CaseValue *value = &request->arguments->arguments.items[position];
    const CaseBuffer *buffer = own_buffer(request->arguments, value);
    const LlvmGlobal *global =
        value->kind == CASE_GLOBAL ? llvm_find_global(module, value->text) : NULL;
    if (type->kind == LLVM_TYPE_INTEGER && type->bits <= 64) {
        uint8_t bytes[8] = {0};
        if (value->kind != CASE_NUMBER || !case_number_integer(value->text, type->bits, bytes))
            return error_set(error, "known argument %u is not an integer of %u bits", position,
                             type->bits);
        argument->value = (Known){KNOWN_INTEGER};
        for (size_t i = 0; i < sizeof bytes; i++)
            argument->value.bits |= (uint64_t)bytes[i] << 8 * i;
        argument->value.bits &= UINT64_MAX >> (64 - type->bits);
    } else if (type != &module->types[LLVM_PTR])
        return true;
    else if (value->kind == CASE_NULL && !value->offset)
        argument->value = (Known){KNOWN_NULL};
    else if (global)
        argument->value = (Known){KNOWN_GLOBAL, .base = (uint32_t)(global - module->globals),
                                  .bits = (uint64_t)value->offset};
    else if (buffer) {
        uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, buffer->size);
        if (!bytes)
            return error_memory(error);
        case_buffer_fill(buffer, bytes);
        /* What lies before the pointer would read as out of bounds. */
        *argument = (KnownArgument){{KNOWN_BUFFER, .base = position},
                                    {value->offset ? NULL : (const char *)bytes, buffer->size}};
    }
    return true;
}

static KnownArgument *learn_arguments(Arena *arena, const LlvmModule *module,
                                      const SpecializeRequest *request, Error *error) {
    const uint32_t count = request->function->parameter_count;
    KnownArgument *arguments = ARENA_ARRAY(arena, KnownArgument, count);
    bool learnt = arguments || error_memory(error);
    for (uint32_t i = 0; learnt && i < count; i++)
        arguments[i].value = (Known){KNOWN_NOTHING, .base = i};
    for (uint32_t i = 0; learnt && i < request->known.count; i++) {
        const uint32_t position = request->known.items[i];
        learnt =
            position < count && request->arguments && position < request->arguments->arguments.count
                ? learn_argument(arena, module, request, position, &arguments[position], error)
                : error_set(error, "there is no argument %u to be known; positions count from 0",
                            position);
    }
    return learnt ? arguments : NULL;
}

typedef struct {
    Arena *arena; /* of the results */
    const LlvmModule *module;
    const SpecializeRequest *request;
    bool *inlined;
    bool rebuild; /* more functions are to be inlined */
    Buffer *out;
    Residual *residual;
    Error *error;
} Job;

static bool finish(const Job *job, Evaluator *evaluator) {
    MutableFunction *residual = &evaluator->residual;
    return (routine_tidy(residual) && routine_straighten(residual) && routine_promote(residual) &&
            routine_straighten(residual) && routine_write(residual, job->out) &&
            explain_residual(job->arena, evaluator, job->residual)) ||
           error_memory(job->error);
}

static bool specialize_routine(Job *job, MutableFunction *source) {
    const SpecializeRequest *request = job->request;
    KnownArgument *arguments = learn_arguments(source->arena, job->module, request, job->error);
    if (!arguments || !routine_build(source, request->function, job->inlined, job->error))
        return false;
    if (!routine_promote(source))
        return error_memory(job->error);
    for (uint32_t i = 0; i < request->function->parameter_count; i++) {
        bool written = false;
        job->rebuild |= arguments[i].bytes.bytes &&
                        inline_users(source, source->arena, i, job->inlined, &written);
        arguments[i].bytes.bytes = written ? NULL : arguments[i].bytes.bytes;
    }
    bool succeeded = !source->arena->failed || error_memory(job->error);
    for (bool done = false; succeeded && !done && !job->rebuild;) {
        SCOPED(arena_release) Arena pass = {0};
        Evaluator evaluator = {&pass, source, arguments,
                               request->state_limit ? request->state_limit : DEFAULT_STATE_LIMIT,
                               job->error};
        succeeded =
            evaluate(&evaluator) && ((done = evaluator.stopped_hint == NO_NODE)
                                         ? finish(job, &evaluator)
                                         : meet_demand(&evaluator, job->inlined, &job->rebuild));
        buffer_release(&evaluator.key);
        arena_release(&pass);
    }
    return succeeded;
}

bool specialize(Arena *arena, const LlvmModule *module, const SpecializeRequest *request,
                Buffer *out, Residual *residual, Error *error) {
    for (uint32_t i = 0; i < module->constant_count; i++)
        if (module->constants[i].kind == LLVM_CONSTANT_BLOCK_ADDRESS &&
            module->constants[i].global == request->function->global)
            return error_at(
                error,
                (Location){module->source.path, module->globals[request->function->global].line},
                "cannot specialize: the addresses of this function's labels are taken; specialize "
                "its caller");
    Job job = {arena, module, request,  functions_reaching_hint(arena, module),
               true,  out,    residual, error};
    bool succeeded = job.inlined || error_memory(error);
    while (succeeded && job.rebuild) {
        SCOPED(arena_release) Arena building = {0};
        job.rebuild = false;
        succeeded = specialize_routine(&job, &(MutableFunction){&building, module});
        arena_release(&building);
    }
    return succeeded;
}
