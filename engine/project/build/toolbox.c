/* toolbox.c: fills the toolbox before a build, and reads it in the wrapper. */
#include "engine/project/build/toolbox.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/packing.h"

#define SETTINGS_NAME "irlens-toolbox"
#define COMPILER_NAMES                                                                             \
    "cc c++ gcc g++ clang clang++ gcc-[0-9]* g++-[0-9]* clang-[0-9]* clang++-[0-9]* "              \
    "*-linux-*-gcc *-linux-*-g++ *-linux-*-gcc-[0-9]* *-linux-*-g++-[0-9]*"
#define CLANG_ADVICE "install the package clang, or name one with --clang"

static void pack_compiler(Buffer *out, const Compiler *compiler) {
    pack_unsigned(out, compiler->kind);
    pack_text(out, compiler->program);
    pack_text(out, compiler->version);
    pack_text(out, compiler->machine);
}

static Compiler unpack_compiler(Arena *arena, Unpacker *in) {
    Compiler compiler = {.kind = (CompilerKind)unpack_unsigned(in)};
    compiler.program = arena_copy_text(arena, unpack_text(in));
    compiler.version = arena_copy_text(arena, unpack_text(in));
    compiler.machine = arena_copy_text(arena, unpack_text(in));
    return compiler;
}

static bool choose_clang(Arena *arena, const char *named, Compiler *clang, Error *error) {
    const char *program = clang_locate(arena, named);
    if (!program)
        return error_set(error, "there is no clang, which counting needs; " CLANG_ADVICE);
    program = process_find(arena, program);
    if (!program)
        return error_set(error, "there is no program %s; " CLANG_ADVICE, named);
    *clang = (Compiler){.program = text_of(program)};
    compiler_identify(arena, clang);
    if (clang->problem.length)
        return error_set(error, "%s; " CLANG_ADVICE, clang->problem.bytes);
    if (clang->kind != COMPILER_CLANG)
        return error_set(error, "%s is no clang; " CLANG_ADVICE, program);
    if (clang_release(clang) < OLDEST_COUNTED_CLANG)
        return error_set(error,
                         "%s is clang %u, which is too old; install the package clang-%d or a "
                         "later one, or name one with --clang",
                         program, clang_release(clang), OLDEST_COUNTED_CLANG);
    return true;
}

static bool add_link(Arena *arena, const Toolbox *toolbox, Text name, Error *error) {
    const char *link = path_join(arena, toolbox->folder, name).bytes;
    if (file_exists(link))
        return true;
    const Text self = path_resolve(arena, "/proc/self/exe");
    if (!self.bytes || symlink(self.bytes, link) != 0)
        return error_system(error, link, "write");
    return true;
}

/* Only installed compilers get a link, so that a build which looks for one chooses as it would. */
static bool add_links(Arena *arena, const Toolbox *toolbox, Error *error) {
    Text folders = text_of(getenv("PATH"));
    for (Text folder; text_split(&folders, ':', &folder);) {
        SCOPED(folder_close) DIR *listing = opendir(arena_copy_text(arena, folder).bytes);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            const Text name = text_of(entry->d_name);
            if (word_matches(name, COMPILER_NAMES) && !add_link(arena, toolbox, name, error))
                return false;
        }
    }
    if (!add_link(arena, toolbox, TEXT(LAUNCHER_NAME), error))
        return false;
    /* Where clang is the only compiler, it serves as these. */
    return add_link(arena, toolbox, TEXT("cc"), error) &&
           add_link(arena, toolbox, TEXT("c++"), error);
}

static const char *chosen_path(Arena *arena, const Toolbox *toolbox, Text name) {
    return arena_format(arena, "%s/chosen/%.*s", toolbox->folder.bytes, TEXT_FORMAT(name)).bytes;
}

bool toolbox_wrap(Arena *arena, const Toolbox *toolbox, Text command, Text *wrapped, Error *error) {
    *wrapped = command;
    Text word, rest = command;
    while (text_split(&rest, ' ', &word)) {
        const Text name = arena_copy_text(arena, path_base_name(word));
        if (!word_matches(name, COMPILER_NAMES))
            continue;
        *wrapped =
            arena_format(arena, "%s%s%.*s", name.bytes, rest.length ? " " : "", TEXT_FORMAT(rest));
        if (!text_contains(word, "/"))
            return true;
        if (!add_link(arena, toolbox, name, error))
            return false;
        return file_write(chosen_path(arena, toolbox, name), word, error);
    }
    return true;
}

void workspace_add_roots(Arena *arena, const Workspace *workspace, Manifest *manifest) {
    VECTOR_PUSH(arena, &manifest->roots, (ManifestRoot){TEXT(""), workspace->mirror});
    VECTOR_PUSH(arena, &manifest->roots, (ManifestRoot){TEXT("build/"), workspace->build});
}

static bool write_settings(Arena *arena, const Toolbox *toolbox, const Workspace *workspace,
                           Error *error) {
    SCOPED(buffer_release) Buffer out = {0};
    pack_text(&out, workspace->folder);
    pack_text(&out, workspace->mirror);
    pack_text(&out, workspace->build);
    pack_compiler(&out, &toolbox->clang);
    pack_unsigned(&out, toolbox->is_clang_chosen);
    const Text path = path_join(arena, toolbox->folder, TEXT(SETTINGS_NAME));
    return file_write(path.bytes, buffer_text(&out), error);
}

static bool add_environment(Arena *arena, const Toolbox *toolbox, TextVector *environment,
                            Error *error) {
    words_add(arena, environment,
              arena_format(arena, "PATH=%s:%.*s", toolbox->folder.bytes,
                           TEXT_FORMAT(text_of(getenv("PATH")))));
    /* An object from a compiler cache would come without its IR. */
    WORDS_ADD(arena, environment, "CCACHE_DISABLE=1");
    static const char *const variables[] = {"CC", "CXX"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        Text command = text_of(getenv(variables[i]));
        if (!command.length)
            continue;
        if (!toolbox_wrap(arena, toolbox, command, &command, error))
            return false;
        words_add(arena, environment, arena_format(arena, "%s=%s", variables[i], command.bytes));
    }
    return true;
}

bool toolbox_install(Arena *arena, const Workspace *workspace, const char *clang, Toolbox *toolbox,
                     TextVector *environment, Error *error) {
    *toolbox = (Toolbox){.folder = path_join(arena, workspace->folder, TEXT("compilers")),
                         .workspace = workspace->folder,
                         .is_clang_chosen = clang != NULL};
    if (text_contains(toolbox->folder, ":"))
        return error_in_file(error, workspace->folder.bytes,
                             "a folder in PATH cannot have a colon; set XDG_CACHE_HOME to another");
    if (!choose_clang(arena, clang, &toolbox->clang, error))
        return false;
    if (!folder_remove(toolbox->folder.bytes, error))
        return false;
    if (!write_settings(arena, toolbox, workspace, error))
        return false;
    if (!add_links(arena, toolbox, error))
        return false;
    return add_environment(arena, toolbox, environment, error);
}

Digest toolbox_digest(const Toolbox *toolbox) {
    static const char *const variables[] = {"CC",       "CXX",      "CFLAGS",
                                            "CXXFLAGS", "CPPFLAGS", "LDFLAGS"};
    SCOPED(arena_release) Arena arena = {0};
    Text self = {0};
    Error ignored;
    file_read(&arena, "/proc/self/exe", &self, &ignored);
    Digest digest = digest_combine(digest_of(self), digest_of(toolbox->clang.version));
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        digest = digest_combine(digest, digest_of(text_of(getenv(variables[i]))));
    Compiler usual = {.program = TEXT("cc")};
    compiler_identify(&arena, &usual);
    return digest_combine(digest, digest_of(usual.version));
}

bool toolbox_has_link(const char *link) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", TEXT_FORMAT(path_folder(text_of(link))));
    return folder_holds(folder, SETTINGS_NAME);
}

/* So that a compiler which is itself a wrapper, as ccache's links are, does not come back here. */
static void leave_path(Arena *arena) {
    SCOPED(buffer_release) Buffer path = {0};
    Text folders = text_of(getenv("PATH"));
    for (Text folder; text_split(&folders, ':', &folder);)
        if (!folder_holds(arena_copy_text(arena, folder).bytes, SETTINGS_NAME))
            buffer_format(&path, "%s%.*s", path.length ? ":" : "", TEXT_FORMAT(folder));
    setenv("PATH", buffer_string(&path), 1);
}

bool toolbox_open(Arena *arena, const char *link, Toolbox *toolbox, Error *error) {
    *toolbox = (Toolbox){.folder = arena_copy_text(arena, path_folder(text_of(link)))};
    const char *path = path_join(arena, toolbox->folder, TEXT(SETTINGS_NAME)).bytes;
    Unpacker in = {0};
    if (!file_read(arena, path, &in.rest, error))
        return false;
    Workspace workspace = {.folder = arena_copy_text(arena, unpack_text(&in))};
    workspace.mirror = arena_copy_text(arena, unpack_text(&in));
    workspace.build = arena_copy_text(arena, unpack_text(&in));
    toolbox->workspace = workspace.folder;
    workspace_add_roots(arena, &workspace, &toolbox->roots);
    toolbox->clang = unpack_compiler(arena, &in);
    toolbox->is_clang_chosen = unpack_unsigned(&in);
    if (in.failed)
        return error_in_file(error, path, "this is damaged; run `irlens test` again");
    leave_path(arena);
    return true;
}

bool toolbox_find_compiler(Arena *arena, const Toolbox *toolbox, Text name, Compiler *compiler,
                           Error *error) {
    Error ignored;
    if (path_is_within(name, toolbox->folder))
        name = path_base_name(name);
    Text program;
    if (!file_read(arena, chosen_path(arena, toolbox, name), &program, &ignored))
        program = text_of(process_find(arena, name.bytes));
    if (!program.length) {
        *compiler = toolbox->clang;
        compiler->program = name;
        compiler->problem = TEXT("not installed");
        return true;
    }
    /* Its answers are kept, since asking takes as long as compiling a small file. */
    const char *path = arena_format(arena, "%s/known/%s", toolbox->folder.bytes,
                                    digest_hex(digest_of(program)).digits)
                           .bytes;
    Unpacker in = {0};
    if (file_read(arena, path, &in.rest, &ignored)) {
        *compiler = unpack_compiler(arena, &in);
        if (!in.failed)
            return true;
    }
    *compiler = (Compiler){.program = program};
    compiler_identify(arena, compiler);
    if (compiler->problem.length)
        return error_set(error, "%s", compiler->problem.bytes);
    SCOPED(buffer_release) Buffer out = {0};
    pack_compiler(&out, compiler);
    return file_write(path, buffer_text(&out), error);
}
