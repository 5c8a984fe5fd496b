/* provenance.c: telling sources apart, and the layout of an archived Provenance. */
#include "engine/model/provenance.h"

#include <inttypes.h>

#include "engine/base/packing.h"

bool source_is_of_toolchain(Text path) {
    static const char *const starts[] = {
        "/usr/lib",       "/usr/local/include/", "/usr/local/cuda", "/opt/rocm",  "/opt/cuda",
        "/opt/homebrew/", "/nix/store/",         "/rustc/",         "/rust/deps/"};
    static const char *const parts[] = {"/usr/include/",
                                        "/lib/gcc/",
                                        "/lib/gcc-cross/",
                                        "/lib/clang/",
                                        "/lib64/clang/",
                                        "/include/c++/",
                                        "-linux-gnu/include/",
                                        "/lib/rustlib/",
                                        "-packages/nvidia/",
                                        "/targets/x86_64-linux/include/",
                                        "/targets/sbsa-linux/include/"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(path, starts[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_contains(path, parts[i]))
            return true;
    return false;
}

Text source_digest(Arena *arena, Text content) {
    uint64_t hash = 0;
    for (Text line; text_split(&content, '\n', &line);) {
        if (text_ends_with(line, "\r"))
            line.length--;
        hash = hash_of(line, hash);
    }
    return arena_format(arena, "%016" PRIx64, hash);
}

void provenance_pack(const Provenance *provenance, Buffer *out) {
    pack_unsigned(out, provenance->passed_over.count);
    for (uint32_t i = 0; i < provenance->passed_over.count; i++)
        pack_text(out, provenance->passed_over.items[i]);
    pack_unsigned(out, provenance->stale.count);
    for (uint32_t i = 0; i < provenance->stale.count; i++) {
        const StaleOutput *stale = &provenance->stale.items[i];
        pack_text(out, stale->path);
        pack_text(out, stale->module);
        pack_text(out, stale->stage);
        pack_text(out, stale->source);
        pack_text(out, stale->digest);
    }
}

bool provenance_unpack(Arena *arena, Text blob, Provenance *provenance) {
    Unpacker unpacker = {.rest = blob};
    for (uint32_t left = unpack_count(&unpacker); left > 0; left--) {
        const Text path = arena_copy_text(arena, unpack_text(&unpacker));
        VECTOR_PUSH(arena, &provenance->passed_over, path);
    }
    for (uint32_t left = unpack_count(&unpacker); left > 0; left--) {
        StaleOutput stale;
        stale.path = unpack_text(&unpacker);
        stale.module = unpack_text(&unpacker);
        stale.stage = unpack_text(&unpacker);
        stale.source = unpack_text(&unpacker);
        stale.digest = unpack_text(&unpacker);
        VECTOR_PUSH(arena, &provenance->stale, stale);
    }
    return !unpacker.failed;
}
