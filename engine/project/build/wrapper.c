/* wrapper.c: decides what becomes of a compiler's command. */
#include <sys/auxv.h>

#include "engine/base/files.h"
#include "engine/project/build/call.h"
#include "engine/project/build/cargo.h"

void wrapper_result_release(WrapperResult *result) {
    buffer_release(&result->output);
    buffer_release(&result->messages);
}

const char *wrapper_link(void) {
    /* Unlike the first argument, this has the folder in which PATH led to the link. */
    const char *link = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return link && (toolbox_has_link(link) || cargo_is_link(link)) ? link : NULL;
}

/* Runs the command on the real compiler, less its sources of C and C++ if those are done. */
static bool pass_on(WrappedCall *call, bool has_sources, Error *error) {
    const Invocation *invocation = &call->invocation;
    bool *is_done = ARENA_ARRAY(call->arena, bool, invocation->words.count);
    for (uint32_t i = 0; i < invocation->inputs.count && !has_sources; i++)
        is_done[invocation->inputs.items[i].position] = invocation->inputs.items[i].is_source;
    TextVector words = {0};
    for (uint32_t i = 0; i < invocation->words.count; i++)
        if (!is_done[i])
            words_add(call->arena, &words, invocation->words.items[i]);
    const TextVector start = call_real_compiler(call);
    return call_run(call, &start, words, error);
}

static bool compile_objects(WrappedCall *call, Error *error) {
    const Invocation *invocation = &call->invocation;
    if (invocation->output.length && invocation->inputs.count > 1)
        return pass_on(call, true, error); /* which refuses that in its own words */
    bool has_others = false;
    for (uint32_t i = 0; i < invocation->inputs.count && !call->result->status; i++) {
        const InvocationInput *input = &invocation->inputs.items[i];
        has_others |= !input->is_source;
        Text object = invocation->output;
        if (!object.length)
            object = path_with_extension(call->arena, path_base_name(input->path), "o");
        if (input->is_source && !call_compile(call, input, object, object, error))
            return false;
    }
    if (!has_others || call->result->status)
        return true;
    return pass_on(call, false, error);
}

/* clang and gcc both compile the sources, and neither reads the other's precompiled header. So its
 * file only includes the header. gcc passes over such a file, if it is long enough to examine. */
static bool write_precompiled(WrappedCall *call, Error *error) {
    Arena *arena = call->arena;
    const Invocation *invocation = &call->invocation;
    const InvocationInput *header = &invocation->inputs.items[0];
    Text output = invocation->output;
    if (!output.length)
        output = arena_format(arena, "%s.gch", header->path.bytes);
    if (invocation->dependency_flags.count) {
        TextVector words = {0};
        words_add_all(arena, &words, &invocation->flags);
        call_add_dependency_flags(call, output, call_dependency_file(call, output), &words);
        if (header->language.length)
            WORDS_ADD(arena, &words, "-x", header->language.bytes);
        WORDS_ADD(arena, &words, "-w", "-Qunused-arguments", "-E", header->path.bytes, "-o",
                  "/dev/null");
        const TextVector start = clang_in_place_of(arena, call->clang, &call->compiler);
        if (!call_run(call, &start, words, error))
            return false;
        if (call->result->status)
            return true;
    }
    const Text content =
        arena_format(arena, "/* This stands for a precompiled header. */\n#include \"%s\"\n",
                     call_absolute(call, header->path).bytes);
    return file_write(output.bytes, content, error);
}

static bool is_fit_clang(const WrappedCall *call) {
    const Compiler *compiler = &call->compiler;
    if (call->toolbox.is_clang_chosen || compiler->problem.length)
        return false;
    return clang_release(compiler) >= OLDEST_COUNTED_CLANG;
}

bool wrapper_run(const char *link, char *const *words, WrapperResult *result, Error *error) {
    if (cargo_is_link(link))
        return cargo_run_link(link, words, error);
    SCOPED(arena_release) Arena arena = {0};
    WrappedCall call = {.arena = &arena, .directory = path_resolve(&arena, "."), .result = result};
    if (!call.directory.bytes)
        return error_system(error, ".", "open");
    if (!toolbox_open(&arena, link, &call.toolbox, error))
        return false;
    Text name = path_base_name(text_of(link));
    if (text_is(name, LAUNCHER_NAME) && *words)
        name = text_of(*words++);
    if (!toolbox_find_compiler(&arena, &call.toolbox, name, &call.compiler, error))
        return false;
    call.clang = is_fit_clang(&call) ? &call.compiler : &call.toolbox.clang;
    TextVector given = {0};
    words_add_strings(&arena, &given, (const char *const *)words);
    invocation_parse(&arena, call.directory, &given, &call.invocation);
    switch (call.invocation.kind) {
    case ASKS_PROBE: return call_probe(&call, &given, error);
    case ASKS_PRECOMPILED: return write_precompiled(&call, error);
    case ASKS_OBJECTS: return compile_objects(&call, error);
    case ASKS_LINK: return call_link(&call, error);
    case ASKS_OTHER: break;
    }
    return pass_on(&call, true, error);
}
