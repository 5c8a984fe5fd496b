/* bounds.c: folders that may be read, and names of files that may. */
#include "engine/fileset/bounds.h"

#include <sys/stat.h>

#include "engine/base/files.h"
#include "engine/fileset/naming.h"

static void add_resolved(Arena *arena, TextVector *folders, Text resolved) {
    if (!resolved.bytes)
        return;
    /* A shell's pattern can name thousands of files in one folder. */
    if (folders->count && text_equal(folders->items[folders->count - 1], resolved))
        return;
    VECTOR_PUSH(arena, folders, resolved);
}

void bounds_add_given(Arena *arena, ReadBounds *bounds, const char *folder) {
    add_resolved(arena, &bounds->given, path_resolve(arena, folder));
}

void bounds_add_source_root(Arena *arena, ReadBounds *bounds, const char *folder) {
    add_resolved(arena, &bounds->source_roots, path_resolve(arena, folder));
}

/* The nearest folder, from `start` upwards, that holds one of the names; or bytes is NULL. */
static Text find_above(Arena *arena, Text start, const char *const *names) {
    for (Text folder = start; folder.length > 1; folder = path_folder(folder)) {
        const Text copy = arena_copy_text(arena, folder);
        for (const char *const *name = names; *name; name++)
            if (folder_holds(copy.bytes, *name))
                return copy;
    }
    return (Text){0};
}

void bounds_add_project(Arena *arena, ReadBounds *bounds, const char *folder) {
    static const char *const repository[] = {".git", NULL};
    static const char *const build_files[] = {"CMakeLists.txt", "Cargo.toml", "meson.build",
                                              "Makefile", NULL};
    const Text start = path_resolve(arena, folder);
    if (start.length <= 1)
        return;
    Text top = find_above(arena, start, repository);
    if (!top.bytes)
        top = find_above(arena, start, build_files);
    add_resolved(arena, &bounds->source_roots, top.bytes ? top : start);
}

void bounds_add_manifest(Arena *arena, ReadBounds *bounds, const Manifest *manifest,
                         const char *folder) {
    ReadBounds projects = {0};
    bounds_add_project(arena, &projects, ".");
    bounds_add_project(arena, &projects, folder);
    for (uint32_t i = 0; i < manifest->roots.count; i++) {
        const Text root = path_resolve(arena, manifest->roots.items[i].folder.bytes);
        if (root.bytes && bounds_contain(&projects, root))
            add_resolved(arena, &bounds->source_roots, root);
    }
}

/* Whether a part of a path rules it out. */
typedef bool NameTest(Text name);

static bool is_hidden(Text name) { return text_starts_with(name, "."); }

/* Where projects keep their tokens. */
static bool is_private(Text name) {
    return text_is(name, ".git") || text_is(name, ".env") || text_starts_with(name, ".env.");
}

static bool has_part(Text path, NameTest *test) {
    for (Text name; text_split(&path, '/', &name);)
        if (test(name))
            return true;
    return false;
}

/* excluded may be NULL. It is asked only about the parts below the folder. */
static bool lies_below(const TextVector *folders, Text resolved, NameTest *excluded) {
    for (uint32_t i = 0; i < folders->count; i++) {
        const Text folder = folders->items[i];
        if (!path_is_within(resolved, folder))
            continue;
        if (!excluded || !has_part(text_from(resolved, folder.length), excluded))
            return true;
    }
    return false;
}

bool bounds_contain(const ReadBounds *bounds, Text resolved) {
    return lies_below(&bounds->given, resolved, NULL) ||
           lies_below(&bounds->source_roots, resolved, NULL);
}

bool bounds_check_case_file(const ReadBounds *bounds, const char *path, Error *error) {
    if (!file_is_regular(path))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const Text resolved = path_resolve(&scratch, path);
    if (!resolved.bytes)
        return error_system(error, path, "open");
    if (lies_below(&bounds->given, resolved, is_private))
        return true;
    if (lies_below(&bounds->source_roots, resolved, is_hidden))
        return true;
    if (bounds_contain(bounds, resolved))
        return error_in_file(error, path,
                             "a hidden file may be private, so it is not read; give the case a "
                             "copy under a plain name");
    return error_in_file(error, path,
                         "it leads outside the given folders, so it is not read; move it there, "
                         "or name its folder with --source-root");
}

/* What irlens would take a file of this name for. False if for nothing. */
static bool classify(Arena *arena, Text path, CommitFile *file) {
    *file = (CommitFile){.path = path_base_name(path)};
    return naming_classify(arena, &(TextVector){0}, file);
}

bool bounds_allow_link(const ReadBounds *bounds, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISLNK(status.st_mode))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    const Text name = text_of(path), target = path_resolve(&scratch, path);
    if (!target.bytes || text_equal(path_base_name(name), path_base_name(target)))
        return true;
    CommitFile promised, found;
    if (classify(&scratch, name, &promised) && classify(&scratch, target, &found) &&
        promised.role == found.role)
        return true;
    /* Within the given folders, "a.inputs.json" may also lead to "shared.json". */
    return text_equal(path_extension(name), path_extension(target)) &&
           lies_below(&bounds->given, target, is_hidden);
}

static bool is_source_extension(Text extension) {
    static const char *const extensions[] = {
        /* C, C++ and Objective-C, with what they include and what generates them */
        "c", "h", "i", "cc", "cp", "cpp", "cxx", "c++", "hh", "hp", "hpp", "hxx", "h++", "ii",
        "cppm", "ccm", "cxxm", "ixx", "m", "mm", "ino", "inc", "inl", "ipp", "tcc", "tpp", "txx",
        "icc", "impl", "def", "tbl", "y", "yy", "ypp", "l", "lex", "lpp", "rl", "re", "gperf",
        "moc",
        /* GPUs */
        "cu", "cuh", "hip", "cl", "clcpp", "ispc", "metal", "glsl", "hlsl", "hlsli", "wgsl",
        "slang", "comp", "vert", "frag", "geom", "tesc", "tese", "mesh", "task", "rgen", "rchit",
        "rahit", "rmiss", "rint", "rcall",
        /* assembly and IR */
        "s", "sx", "asm", "ll", "mlir", "ptx",
        /* other languages */
        "rs", "jl", "zig", "swift", "go", "d", "di", "f", "for", "f77", "f90", "f95", "f03", "f08",
        "adb", "ads", "nim", "odin", "cr", "c3", "hs", "ml", "kt", "scala", "mojo", "chpl", "pas",
        "vala", "py", "pyx", "pxd", "pxi"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_is_ignoring_case(extension, extensions[i]))
            return true;
    return false;
}

static bool has_directive(const char *path) {
    enum { LARGEST_HEADER = 4 << 20 };
    static const char *const directives[] = {"#include", "#ifndef ", "#define ", "#pragma "};
    SCOPED(arena_release) Arena scratch = {0};
    Text content;
    Error ignored;
    if (!file_read_regular(&scratch, path, LARGEST_HEADER, &content, &ignored))
        return false;
    for (Text line; text_split(&content, '\n', &line);)
        for (size_t i = 0; i < COUNT_OF(directives); i++)
            if (text_starts_with(line, directives[i]))
                return true;
    return false;
}

bool file_is_source(Text resolved) {
    if (is_hidden(path_base_name(resolved)) || text_contains(resolved, "/.git/"))
        return false;
    const Text extension = path_extension(resolved);
    if (!extension.length)
        return has_directive(resolved.bytes);
    return is_source_extension(extension);
}
