/* cargo_tools.c: finds a clang for rustc's IR, and writes the script that has crates counted. */
#include "engine/project/build/cargo_tools.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/digest.h"
#include "engine/base/files.h"
#include "engine/project/build/cargo.h"
#include "engine/project/capture/compilation.h"
#include "engine/rewrite/count.h"

enum { NEWER_CLANGS = 12 }; /* how many versions beyond rustc's are looked for */

/* Proc macros are left alone, as is a library that is built for them or for a build script, to
 * which cargo does not pass our "lto=off". Any other crate is optimized here and not by its
 * profile, so that dependencies build as fast as usual. It keeps the debug assertions that go with
 * level 0. A level in RUSTFLAGS, which cargo puts after the metadata, holds. */
static const char choose_crates[] =
    "linker=cc level= checks=-Cdebug-assertions=on aborts= is_for_host=\n"
    "case \" $* \" in\n"
    "*' --crate-type proc-macro '*) exec \"$@\" ;;\n"
    "*' --crate-type lib '* | *' --crate-type rlib '*) is_for_host=1 ;;\n"
    "esac\n"
    "for word; do\n"
    "    case $word in panic=abort) aborts=1 ;; esac\n"
    "    case ${word#-C} in\n"
    "    linker=*) linker=${word#*=} ;;\n"
    "    opt-level=*) level= checks= ;;\n"
    "    metadata=*) level=-Copt-level=" COUNTED_LEVEL " ;;\n"
    "    debug-assertions*) checks= ;;\n"
    "    lto=off) is_for_host= ;;\n"
    "    esac\n"
    "done\n"
    "[ -z \"$is_for_host\" ] || exec \"$@\"\n";

static const char compile_and_count[] =
    "rm -f \"$stem" PLAN_EXTENSION "\" \"$stem" ABORT_EXTENSION "\"\n"
    "[ -z \"$aborts\" ] || : >\"$stem" ABORT_EXTENSION "\"\n"
    "export " STEM_VARIABLE "=\"$stem\" " LINKER_VARIABLE "=\"$linker\"\n"
    "\"$@\" $level $checks -Ccodegen-units=1 -Clto=off -Clinker-plugin-lto=no \\\n"
    "    -Cdebuginfo=line-tables-only -Csplit-debuginfo=off \\\n"
    "    \"-Clinker=${0%/*}/" CARGO_LINKER_NAME "\" || exit\n"
    "exec \"${0%/*}/" CARGO_ARCHIVER_NAME "\"\n";

/* Playing nightly for the remarks must not make a stable rustc accept what it usually refuses.
 * The exception lets `#[bench]` functions build. */
static const char stay_stable[] = "set -- \"$@\" -Zallow-features=test\n";

/* 0 if rustc does not say. */
static unsigned llvm_release(const Crates *crates) {
    static const char label[] = "LLVM version: ";
    Text rest = text_from(crates->version, text_find(crates->version, label));
    return text_skip(&rest, label) ? (unsigned)strtoul(rest.bytes, NULL, 10) : 0;
}

/* 0 if there is no such clang. */
static unsigned clang_version(Arena *arena, const char *name) {
    Compiler clang = {.program = text_of(name)};
    compiler_identify(arena, &clang);
    return clang_release(&clang);
}

/* The nearer its version is to rustc's, the nearer its code is to what rustc would make. */
static const char *find_clang(Crates *crates, const char *chosen, Error *error) {
    Arena *arena = crates->arena;
    const unsigned needed = llvm_release(crates);
    if (!needed) {
        error_set(error, "`rustc -vV` names no version of LLVM, whose IR irlens counts");
        return NULL;
    }
    TextVector names = {0};
    if (chosen) {
        words_add(arena, &names, text_of(chosen));
    } else {
        for (unsigned version = needed; version <= needed + NEWER_CLANGS; version++)
            words_add(arena, &names, arena_format(arena, "clang-%u", version));
        words_add(arena, &names, TEXT("clang"));
    }
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = process_find(arena, names.items[i].bytes);
        if (path && clang_version(arena, path) >= needed)
            return path_resolve(arena, path).bytes;
    }
    error_set(error,
              "rustc writes the IR of LLVM %u, which takes clang %u or newer, and %s is not one; "
              "install the package clang-%u, which https://apt.llvm.org has for Debian and Ubuntu",
              needed, needed, chosen ? chosen : "what PATH holds", needed);
    return NULL;
}

static bool link_to_self(Arena *arena, Text folder, const char *name, Error *error) {
    const Text self = path_resolve(arena, "/proc/self/exe");
    if (!self.bytes)
        return error_system(error, "/proc/self/exe", "read");
    const Text path = path_join(arena, folder, text_of(name));
    if (unlink(path.bytes) != 0 && errno != ENOENT)
        return error_system(error, path.bytes, "remove");
    if (symlink(self.bytes, path.bytes) != 0)
        return error_system(error, path.bytes, "write");
    return true;
}

/* Another irlens or clang makes other objects, so the script names both, and cargo builds again. */
static bool write_script(Crates *crates, Text folder, const char *clang, Text *path, Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    Text self;
    if (!file_read(&scratch, "/proc/self/exe", &self, error))
        return false;
    SCOPED(buffer_release) Buffer script = {0};
    buffer_format(&script, "# irlens %.16s, clang %u\n", digest_hex(digest_of(self)).digits,
                  clang_version(&scratch, clang));
    buffer_add_string(&script, choose_crates);
    buffer_add_string(&script, RUSTC_SCRIPT_START RUSTC_SCRIPT_REMARKS);
    const bool is_nightly =
        text_contains(crates->version, "-nightly") || text_contains(crates->version, "-dev");
    if (!is_nightly && !getenv("RUSTC_BOOTSTRAP"))
        buffer_add_string(&script, stay_stable);
    buffer_add_string(&script, compile_and_count);
    return crates_write_script(crates, folder, buffer_text(&script), path, error);
}

static bool compile_runtime(Arena *arena, const char *clang, Text path, Error *error) {
    if (file_exists(path.bytes))
        return true;
    const ProcessRequest request = {
        .arguments =
            (const char *const[]){clang, "-O2", "-fPIC", "-c", "-xc", "-", "-o", path.bytes, NULL},
        .input = count_runtime_source()};
    ProcessResult result;
    if (!process_run(arena, &request, &result, error))
        return false;
    if (result.status != 0)
        return error_in_file(error, clang, "cannot compile the counters' runtime: %.*s",
                             TEXT_FORMAT(result.messages));
    return true;
}

bool cargo_tools_install(Crates *crates, Text folder, const char *clang, TextVector *environment,
                         Error *error) {
    Arena *arena = crates->arena;
    clang = find_clang(crates, clang, error);
    if (!clang)
        return false;
    if (!process_find(arena, "ar"))
        return error_set(error, "cannot run ar: no such program; install the package binutils");
    Text script;
    if (!write_script(crates, folder, clang, &script, error))
        return false;
    if (!link_to_self(arena, folder, CARGO_LINKER_NAME, error))
        return false;
    if (!link_to_self(arena, folder, CARGO_ARCHIVER_NAME, error))
        return false;
    const Text runtime = arena_format(arena, "%s-runtime.o", script.bytes);
    if (!compile_runtime(arena, clang, runtime, error))
        return false;
    words_add(arena, environment, arena_format(arena, "RUSTC_WORKSPACE_WRAPPER=%s", script.bytes));
    words_add(arena, environment, arena_format(arena, CLANG_VARIABLE "=%s", clang));
    words_add(arena, environment, arena_format(arena, RUNTIME_VARIABLE "=%s", runtime.bytes));
    /* A cache such as sccache would bring back a crate without its IR. */
    words_add(arena, environment, TEXT("RUSTC_WRAPPER="));
    return true;
}
