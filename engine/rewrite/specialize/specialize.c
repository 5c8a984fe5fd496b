/* specialize.c: evaluates again and again, each time with what the last hint demanded. */
#include "engine/rewrite/specialize.h"

#include "engine/rewrite/specialize/evaluator.h"
#include "engine/semantics/integer.h"

/* By global: the functions that call it directly. */
static Lists find_callers(Arena *arena, const LlvmModule *module) {
    PairVector calls = {0};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *function = &module->functions[i];
        for (StatementId j = 0; j < function->instruction_count; j++) {
            const LlvmGlobal *callee = llvm_resolve_alias(
                module, llvm_callee(module, function, &function->instructions[j]));
            if (callee)
                VECTOR_PUSH(arena, &calls, (Pair){(uint32_t)(callee - module->globals), i});
        }
    }
    Lists callers;
    lists_group(arena, &calls, module->global_count, &callers);
    return callers;
}

bool *functions_reaching_hint(Arena *arena, const LlvmModule *module) {
    bool *reaches = ARENA_ARRAY(arena, bool, module->function_count);
    const LlvmGlobal *hint = llvm_find_global(module, TEXT(HINT_NAME));
    if (!hint)
        return reaches;
    const Lists callers = find_callers(arena, module);
    HandleVector pending = {0};
    VECTOR_PUSH(arena, &pending, (uint32_t)(hint - module->globals));
    while (pending.count) {
        const BlockSpan found = lists_get(&callers, pending.items[--pending.count]);
        for (uint32_t i = 0; i < found.count; i++) {
            if (!reaches[found.ids[i]])
                VECTOR_PUSH(arena, &pending, module->functions[found.ids[i]].global);
            reaches[found.ids[i]] = true;
        }
    }
    return reaches;
}

static uint32_t count_arguments_into(const Case *given, uint32_t object) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < given->arguments.count; i++) {
        const CaseValue *argument = &given->arguments.items[i];
        count += argument->kind == CASE_OBJECT && argument->object == object;
    }
    return count;
}

/* The plain bytes that only this argument points into, or NULL. An object that another argument
 * points into as well could be written through that one. */
static const CaseBuffer *own_buffer(const Case *given, const CaseValue *value) {
    const CaseBuffer *buffer = NULL;
    if (value->kind == CASE_BUFFER)
        buffer = value->buffer;
    else if (value->kind == CASE_OBJECT && count_arguments_into(given, value->object) == 1)
        buffer = &given->objects.items[value->object];
    if (!buffer || buffer->pointer_count)
        return NULL;
    const bool in_bounds = value->offset >= 0 && (uint64_t)value->offset <= buffer->size;
    return in_bounds ? buffer : NULL;
}

static bool learn_integer(const Case *given, uint32_t position, unsigned width,
                          KnownArgument *argument, Error *error) {
    const CaseValue *value = &given->arguments.items[position];
    uint8_t bytes[8] = {0};
    if (value->kind != CASE_NUMBER || !case_number_integer(value->text, width, bytes))
        return error_set(error, "known argument %u is not an integer of %u bits", position, width);
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof bytes; i++)
        bits |= (uint64_t)bytes[i] << 8 * i;
    argument->value = known_integer(bits & integer_mask(width));
    return true;
}

static void learn_pointer(Arena *arena, const LlvmModule *module, const Case *given,
                          uint32_t position, KnownArgument *argument) {
    const CaseValue *value = &given->arguments.items[position];
    const CaseBuffer *buffer = own_buffer(given, value);
    const LlvmGlobal *global =
        value->kind == CASE_GLOBAL ? llvm_find_global(module, value->text) : NULL;
    if (value->kind == CASE_NULL && !value->offset) {
        argument->value = (Known){.kind = KNOWN_NULL};
    } else if (global) {
        argument->value = (Known){.kind = KNOWN_GLOBAL,
                                  .base = (uint32_t)(global - module->globals),
                                  .bits = (uint64_t)value->offset};
    } else if (buffer) {
        argument->value = (Known){.kind = KNOWN_BUFFER, .base = position};
        /* Offsets count from the pointer, so any bytes before it would seem out of bounds. */
        if (value->offset)
            return;
        uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, buffer->size);
        case_buffer_fill(buffer, bytes);
        argument->bytes = (Text){(const char *)bytes, buffer->size};
    }
}

/* A value that the evaluator cannot use, such as a float, simply stays an argument. */
static KnownArgument *learn_arguments(Arena *arena, const LlvmModule *module,
                                      const SpecializeRequest *request, Error *error) {
    const Case *given = request->arguments;
    const uint32_t count = request->function->parameter_count;
    KnownArgument *arguments = ARENA_ARRAY(arena, KnownArgument, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i].value = known_variable(i);
    for (uint32_t i = 0; i < request->known.count; i++) {
        const uint32_t position = request->known.items[i];
        if (position >= count || !given || position >= given->arguments.count) {
            error_set(error, "there is no argument %u to be known; positions count from 0",
                      position);
            return NULL;
        }
        const LlvmTypeId type = request->function->parameters[position].type;
        if (type == LLVM_PTR) {
            learn_pointer(arena, module, given, position, &arguments[position]);
        } else if (is_small_integer(&module->types[type])) {
            if (!learn_integer(given, position, module->types[type].bits, &arguments[position],
                               error))
                return NULL;
        }
    }
    return arguments;
}

typedef struct {
    Arena *arena; /* of the results */
    const LlvmModule *module;
    const SpecializeRequest *request;
    bool *inlined; /* by function of the module */
    bool rebuild;  /* more functions are to be inlined */
    Buffer *out;
    Residual *residual;
    Error *error;
} Specialization;

static void finish(const Specialization *job, Evaluator *evaluator) {
    MutableFunction *residual = &evaluator->residual;
    function_tidy(residual);
    function_straighten(residual);
    /* Evaluation has made more offsets constant, such as those into a guest's registers. */
    function_promote(residual);
    function_straighten(residual);
    function_write(residual, job->out);
    explain_residual(job->arena, evaluator, job->residual);
}

/* Forgets the bytes of each known buffer that the function may write to. */
static void check_buffers(Specialization *job, const MutableFunction *source,
                          KnownArgument *arguments) {
    for (uint32_t i = 0; i < job->request->function->parameter_count; i++) {
        if (!arguments[i].bytes.bytes)
            continue;
        bool written;
        job->rebuild |= inline_users(source, source->arena, i, job->inlined, &written);
        if (written)
            arguments[i].bytes = (Text){0};
    }
}

/* Works with the functions that are marked as inlined, until it is done or sets job->rebuild. */
static bool build_and_evaluate(Specialization *job) {
    const SpecializeRequest *request = job->request;
    SCOPED(arena_release) Arena building = {0};
    KnownArgument *arguments = learn_arguments(&building, job->module, request, job->error);
    if (!arguments)
        return false;
    MutableFunction source = {.arena = &building, .module = job->module};
    if (!function_build(&source, request->function, job->inlined, job->error))
        return false;
    function_promote(&source);
    check_buffers(job, &source, arguments);
    while (!job->rebuild) {
        SCOPED(arena_release) Arena pass = {0};
        Evaluator evaluator = {
            .arena = &pass,
            .source = &source,
            .arguments = arguments,
            .state_limit = request->state_limit ? request->state_limit : DEFAULT_STATE_LIMIT,
            .error = job->error,
        };
        if (!evaluate(&evaluator))
            return false;
        if (evaluator.stopped_hint == NO_NODE) {
            finish(job, &evaluator);
            break;
        }
        if (!meet_demand(&evaluator, job->inlined, &job->rebuild))
            return false;
    }
    return true;
}

static bool has_labels_taken(const LlvmModule *module, const LlvmFunction *function) {
    for (uint32_t i = 0; i < module->constant_count; i++) {
        const LlvmConstant *constant = &module->constants[i];
        if (constant->kind == LLVM_CONSTANT_BLOCK_ADDRESS && constant->global == function->global)
            return true;
    }
    return false;
}

bool specialize(Arena *arena, const LlvmModule *module, const SpecializeRequest *request,
                Buffer *out, Residual *residual, Error *error) {
    if (has_labels_taken(module, request->function))
        return error_at(
            error, (Location){module->source.path, module->globals[request->function->global].line},
            "cannot specialize: the addresses of this function's labels are taken; specialize "
            "its caller");
    Specialization job = {
        .arena = arena,
        .module = module,
        .request = request,
        .inlined = functions_reaching_hint(arena, module),
        .out = out,
        .residual = residual,
        .error = error,
    };
    do {
        job.rebuild = false;
        if (!build_and_evaluate(&job))
            return false;
    } while (job.rebuild);
    return true;
}
