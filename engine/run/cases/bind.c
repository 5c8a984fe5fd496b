/* bind.c: checks a case against the program that is to run it. */
#include "engine/run/cases/carry.h"
#include "engine/run/cases/lambdas.h"
#include "engine/run/cases/symbols.h"
#include "engine/run/cases/values.h"

typedef struct {
    Arena *arena;
    BoundCase *bound;
    Buffer *reason;
} Binder;

/* Always false. */
__attribute__((format(printf, 3, 4))) static bool reject(Binder *binder, CaseFit fit,
                                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(binder->reason, format, arguments);
    va_end(arguments);
    binder->bound->fit = fit;
    return false;
}

static bool is_recorded(const Binder *binder) { return binder->bound->subject->signature.length; }

/* What is a mistake in a case that someone wrote means, in a recorded one, that the code changed.
 */
static CaseFit misfit(const Binder *binder) {
    return is_recorded(binder) ? CASE_STALE : CASE_MISTAKEN;
}

static bool find_entry(Binder *binder) {
    const Case *subject = binder->bound->subject;
    const CaseFit absent = is_recorded(binder) ? CASE_STALE : CASE_ABSENT;
    const FunctionMatch match =
        symbols_find_function(binder->arena, binder->bound->program, subject);
    binder->bound->entry = match.function;
    if (!match.function && !subject->function.length)
        return reject(binder, absent, "argv: the program has no main");
    if (!match.function) {
        reject(binder, absent, "function: there is no '%s'", subject->function.bytes);
        if (subject->module.length)
            reject(binder, absent, " in module '%s'", subject->module.bytes);
        if (match.nearest.length && !text_equal(match.nearest, subject->function))
            reject(binder, absent, "; the nearest is '%.*s'", TEXT_FORMAT(match.nearest));
        return false;
    }
    if (!match.rival)
        return true;
    return reject(binder, misfit(binder),
                  "function: it may be %.*s of %.*s or %.*s of %.*s; give its symbol or a 'module'",
                  TEXT_FORMAT(match.function->name.symbol),
                  TEXT_FORMAT(match.function->name.module), TEXT_FORMAT(match.rival->name.symbol),
                  TEXT_FORMAT(match.rival->name.module));
}

/* Where a struct has changed, puts a case for the new layout in the written one's place. */
static bool check_layouts(Binder *binder) {
    BoundCase *bound = binder->bound;
    const Case *subject = bound->subject;
    const Text signature = layouts_signature(binder->arena, bound->entry);
    const LayoutChanges changes =
        layouts_compare(binder->arena, bound->program, bound->entry, subject);
    if (!changes.difference.length) {
        if (!is_recorded(binder) || lambdas_names_match(signature, subject->signature))
            return true;
        return reject(binder, CASE_STALE, "the signature is now %.*s, was %s",
                      TEXT_FORMAT(signature), subject->signature.bytes);
    }
    if (changes.lacks_names)
        return reject(binder, CASE_STALE, "%s", changes.difference.bytes);
    Error obstacle;
    const Case *carried = carry_case(binder->arena, bound, &changes, &obstacle);
    if (!carried)
        return reject(binder, CASE_STALE, "%s, and %s", changes.difference.bytes, obstacle.message);
    bound->subject = carried;
    bound->carried = changes.difference;
    return true;
}

static bool check_targets(Binder *binder, const char *key, const CaseValue *value);

static bool check_buffer_targets(Binder *binder, const char *key, const CaseBuffer *buffer) {
    for (uint32_t i = 0; i < buffer->pointer_count; i++)
        if (!check_targets(binder, key, &buffer->pointers[i].target))
            return false;
    return true;
}

static bool check_targets(Binder *binder, const char *key, const CaseValue *value) {
    for (uint32_t i = 0; i < value->item_count; i++)
        if (!check_targets(binder, key, &value->items[i]))
            return false;
    if (value->kind == CASE_BUFFER)
        return check_buffer_targets(binder, key, value->buffer);
    if (value->kind != CASE_GLOBAL)
        return true;
    if (symbols_find_global(binder->bound->program, binder->bound->entry, value->text).address)
        return true;
    return reject(binder, misfit(binder), "%s: there is no global '%s'", key, value->text.bytes);
}

static bool check_value(Binder *binder, const char *key, LlvmTypeId type, const CaseValue *value) {
    buffer_add_string(binder->reason, key);
    if (!value_check(binder->bound->entry->module, type, value, binder->reason)) {
        binder->bound->fit = misfit(binder);
        return false;
    }
    binder->reason->length = 0;
    return check_targets(binder, key, value);
}

static bool check_arguments(Binder *binder) {
    const Case *subject = binder->bound->subject;
    const VmFunction *entry = binder->bound->entry;
    if (subject->arguments.count != entry->body->parameter_count)
        return reject(binder, misfit(binder), "args: %u given, but %s takes %u: %.*s",
                      subject->arguments.count, subject->function.bytes,
                      entry->body->parameter_count,
                      TEXT_FORMAT(layouts_signature(binder->arena, entry)));
    for (uint32_t i = 0; i < subject->arguments.count; i++) {
        const char *key = arena_format(binder->arena, "args[%u]", i).bytes;
        if (!check_value(binder, key, entry->body->parameters[i].type,
                         &subject->arguments.items[i]))
            return false;
    }
    return true;
}

/* The optimizer splits an internal struct into "name.0", "name.1" and so on. */
static bool was_split(const CaseProgram *program, Text name) {
    for (uint32_t unit = 0; unit < program->unit_count; unit++) {
        const LlvmModule *module = program->units[unit].module;
        for (uint32_t i = 0; i < module->global_count; i++) {
            Text rest = module->globals[i].name;
            if (text_skip(&rest, name.bytes) && text_skip(&rest, ".") &&
                text_to_unsigned(rest, &(uint64_t){0}))
                return true;
        }
    }
    return false;
}

static bool check_global(Binder *binder, const CaseBuffer *content) {
    const BoundCase *bound = binder->bound;
    const char *name = content->name.bytes;
    const GlobalMatch match = symbols_find_global(bound->program, bound->entry, content->name);
    if (!match.address) {
        /* One that was optimized away whole is one that nothing reads. */
        if (is_recorded(binder) && !was_split(bound->program, content->name))
            return true;
        return reject(binder, misfit(binder), "globals.%s: there is no such global", name);
    }
    const LlvmGlobal *global = match.global;
    if (global->kind != LLVM_GLOBAL_VARIABLE || global->constant || !global->defined) {
        if (is_recorded(binder))
            return true;
        return reject(binder, CASE_MISTAKEN, "globals.%s: it is no variable of the program", name);
    }
    /* Whoever writes a case may give only the start of a global. */
    const LlvmType *type = &match.module->types[global->type];
    if (content->size > type->size || (is_recorded(binder) && content->size < type->size))
        return reject(binder, misfit(binder), "globals.%s: %llu bytes given, but it has %llu", name,
                      (unsigned long long)content->size, (unsigned long long)type->size);
    return check_buffer_targets(binder, "globals", content);
}

static bool check_case(Binder *binder) {
    const Case *subject = binder->bound->subject;
    if (subject->mistake.length)
        return reject(binder, CASE_MISTAKEN, "%s", subject->mistake.bytes);
    if (!find_entry(binder))
        return false;
    if (!check_layouts(binder))
        return false;
    subject = binder->bound->subject;
    if (subject->function.length && !check_arguments(binder))
        return false;
    for (uint32_t i = 0; i < subject->objects.count; i++)
        if (!check_buffer_targets(binder, "objects", &subject->objects.items[i]))
            return false;
    for (uint32_t i = 0; i < subject->globals.count; i++)
        if (!check_global(binder, &subject->globals.items[i]))
            return false;
    const CaseExpectation *expect = &subject->expect;
    if (!expect->returned)
        return true;
    const bool expects_exit = expect->has_outcome && expect->outcome == OUTCOME_EXITED;
    const bool gives_status = expects_exit || !subject->function.length;
    const LlvmTypeId type = gives_status ? LLVM_I32 : function_result_type(binder->bound->entry);
    return check_value(binder, "expect.return", type, expect->returned);
}

void case_bind(Arena *arena, CaseProgram *program, const Case *subject, const Text *contents,
               VmLimits limits, BoundCase *bound) {
    VmFile *files = ARENA_ARRAY(arena, VmFile, subject->files.count);
    for (uint32_t i = 0; i < subject->files.count; i++)
        files[i] = (VmFile){subject->files.items[i].name, contents[i]};
    *bound = (BoundCase){.program = program,
                         .subject = subject,
                         .written = subject,
                         .limits = limits,
                         .files = files};
    case_digest(subject, contents, &bound->input);
    SCOPED(buffer_release) Buffer reason = {0};
    check_case(&(Binder){.arena = arena, .bound = bound, .reason = &reason});
    const bool is_carried = bound->fit == CASE_FITS && bound->carried.length;
    if (is_carried)
        buffer_add_text(&reason, bound->carried);
    if ((is_carried || bound->fit == CASE_STALE) && subject->command.length)
        buffer_format(&reason, "; record it again with: %s", subject->command.bytes);
    const Text said = buffer_finish(&reason, arena);
    bound->reason = is_carried ? TEXT("") : said;
    bound->carried = is_carried ? said : TEXT("");
}
