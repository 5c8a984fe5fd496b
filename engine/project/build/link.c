/* link.c: links as the build asked, with counted objects for its sources and with the runtime. */
#include <stdio.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/project/build/call.h"
#include "engine/project/build/units.h"
#include "engine/rewrite/count.h"

/* The objects were compiled without these. */
#define NOT_LINKED                                                                                 \
    "-flto* -fuse-linker-plugin -fwhole-program* -fsanitize* -fno-sanitize* --coverage "           \
    "-fprofile-arcs -fprofile*-generate* -static-lib?san -shared-libsan"
/* A partial link gets the runtime at its final link, and the runtime needs the C library. */
#define WITHOUT_RUNTIME "-r -Wl,-r -Wl,-r,* -Wl,--relocatable* -nostdlib -nodefaultlibs -nolibc"
/* With these, clang's objects need libraries that gcc would not link. */
#define LINKED_BY_CLANG "-fopenmp -fopenmp=* -stdlib=* -rtlib=* --rtlib=*"

static bool has_flag(const WrappedCall *call, const char *patterns) {
    const TextVector *flags = &call->invocation.flags;
    for (uint32_t i = 0; i < flags->count; i++)
        if (word_matches(flags->items[i], patterns))
            return true;
    return false;
}

/* The first link for a machine compiles it. Others may be doing the same, so it is renamed into
 * place. */
static bool add_runtime(WrappedCall *call, Text scratch, TextVector *link, Error *error) {
    Arena *arena = call->arena;
    TextVector start = clang_in_place_of(arena, call->clang, &call->compiler);
    const TextVector *flags = &call->invocation.flags;
    for (uint32_t i = 0; i < flags->count; i++)
        if (word_matches(flags->items[i], "-m32 -m64 -mx32 --target=* --sysroot=*"))
            words_add(arena, &start, flags->items[i]);
    Digest key = digest_of(count_runtime_source());
    for (uint32_t i = 1; i < start.count; i++)
        if (!text_starts_with(start.items[i], "--driver-mode"))
            key = digest_combine(key, digest_of(start.items[i]));
    const Text object = arena_format(arena, "%s/runtime/%s.o", call->toolbox.workspace.bytes,
                                     digest_hex(key).digits);
    words_add(arena, link, object);
    if (file_exists(object.bytes))
        return true;
    const Text source = path_join(arena, scratch, TEXT("irlens-runtime.c"));
    if (!file_write(source.bytes, count_runtime_source(), error))
        return false;
    if (!folder_create_for(object.bytes, error))
        return false;
    const Text draft = arena_format(arena, "%s.%d", object.bytes, (int)getpid());
    TextVector words = {0};
    WORDS_ADD(arena, &words, "-w", "-O2", "-fPIC", "-c", "-x", "c", source.bytes, "-o",
              draft.bytes);
    if (!call_run(call, &start, words, error))
        return false;
    if (!call->result->status && rename(draft.bytes, object.bytes) != 0)
        return error_system(error, object.bytes, "write");
    return true;
}

static void add_if_present(const WrappedCall *call, Text path, TextVector *inputs) {
    const Text real = path_resolve(call->arena, path.bytes);
    if (real.bytes && path_is_within(real, call->toolbox.workspace))
        words_add(call->arena, inputs, real);
}

/* The value of a flag such as -L at that position; empty if another word stands there. */
static Text value_at(const TextVector *flags, uint32_t at, const char *flag) {
    Text word = flags->items[at];
    if (!text_skip(&word, flag))
        return TEXT("");
    return word.length || at + 1 == flags->count ? word : flags->items[at + 1];
}

static void add_library(const WrappedCall *call, Text name, TextVector *inputs) {
    const TextVector *flags = &call->invocation.flags;
    const uint32_t count = inputs->count;
    for (uint32_t i = 0; i < flags->count && inputs->count == count; i++) {
        const Text folder = value_at(flags, i, "-L");
        if (!folder.length)
            continue;
        const Text stem = arena_format(call->arena, "%s/lib%s", folder.bytes, name.bytes);
        add_if_present(call, arena_format(call->arena, "%s.so", stem.bytes), inputs);
        if (inputs->count == count)
            add_if_present(call, arena_format(call->arena, "%s.a", stem.bytes), inputs);
    }
}

static bool record_link(const WrappedCall *call, Text output, Error *error) {
    const Invocation *invocation = &call->invocation;
    Link link = {.output = call_absolute(call, output)};
    for (uint32_t i = 0; i < invocation->inputs.count; i++)
        add_if_present(call, invocation->inputs.items[i].path, &link.inputs);
    for (uint32_t i = 0; i < invocation->flags.count; i++) {
        const Text name = value_at(&invocation->flags, i, "-l");
        if (name.length)
            add_library(call, name, &link.inputs);
    }
    /* Flags and inputs are kept apart here, so it is not known which archives are meant. */
    if (has_flag(call, "*-whole-archive*"))
        link.whole_archives = link.inputs;
    const LinkRecord record = {link, .is_program = !has_flag(call, "-shared -r -Wl,-r")};
    return link_record_write(call->toolbox.workspace, &record, error);
}

static bool is_left_out(const WrappedCall *call, uint32_t position) {
    const TextVector *words = &call->invocation.words;
    if (position > 0 && text_starts_with(words->items[position - 1], "-X"))
        return false;
    const Text word = words->items[position];
    return flag_is_warning(word) || word_matches(word, NOT_LINKED);
}

bool call_link(WrappedCall *call, Error *error) {
    Arena *arena = call->arena;
    const Invocation *invocation = &call->invocation;
    const Text output = invocation->output.length ? invocation->output : TEXT("a.out");
    SCOPED(folder_discard) const char *scratch = folder_create_temporary(arena, error);
    if (!scratch)
        return false;
    TextVector words = {0};
    const bool has_runtime = !has_flag(call, WITHOUT_RUNTIME);
    if (has_runtime && !add_runtime(call, text_of(scratch), &words, error))
        return false;
    if (call->result->status)
        return true;
    const InvocationInput *input = invocation->inputs.items;
    for (uint32_t i = 0, inputs_left = invocation->inputs.count; i < invocation->words.count; i++) {
        const InvocationInput *here = NULL;
        if (inputs_left && input->position == i) {
            here = input++;
            inputs_left--;
        }
        if (!here || !here->is_source) {
            if (!is_left_out(call, i))
                words_add(arena, &words, invocation->words.items[i]);
            continue;
        }
        const Text object = arena_format(arena, "%s/%u.o", scratch, i);
        if (!call_compile(call, here, object, output, error))
            return false;
        if (call->result->status)
            return true;
        WORDS_ADD(arena, &words, "-x", "none", object.bytes);
    }
    TextVector start = call_real_compiler(call);
    if (has_flag(call, LINKED_BY_CLANG))
        start = clang_in_place_of(arena, call->clang, &call->compiler);
    WORDS_ADD(arena, &start, "-w");
    if (!call_run(call, &start, words, error))
        return false;
    return call->result->status || record_link(call, output, error);
}
