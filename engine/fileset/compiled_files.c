/* compiled_files.c: the extensions and magic numbers of compiled files. */
#include "engine/fileset/compiled_files.h"

#include <fcntl.h>
#include <unistd.h>

#include "engine/base/files.h"

static bool has_compiled_extension(Text path) {
    static const char *const extensions[] = {
        "o",   "a",     "lib",    "so",    "dylib", "dll",  "exe",      "ko",  "rlib", "wasm",
        "wat", "cubin", "fatbin", "hsaco", "spv",   "dxil", "metallib", "air", "asm",  "class"};
    const Text extension = path_extension(path_without_gzip(path));
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_is_ignoring_case(extension, extensions[i]))
            return true;
    return false;
}

static bool has_magic_number(Text start) {
    const Text numbers[] = {TEXT("\177ELF"),          TEXT("!<arch>\n"),
                            TEXT("!<thin>\n"),        TEXT("\0asm"),
                            TEXT("BC\xc0\xde"),       TEXT("DXBC"),
                            TEXT("\xcf\xfa\xed\xfe"), TEXT("\xce\xfa\xed\xfe"), /* Mach-O */
                            TEXT("\xca\xfe\xba\xbe"), /* its bundles, and Java's classes */
                            TEXT("MZ\x90\0"),         TEXT("MZx\0"),    /* programs for Windows */
                            TEXT("\x64\x86"),         TEXT("\x64\xaa"), /* their objects */
                            TEXT("\x03\x02\x23\x07"), TEXT("\x07\x23\x02\x03"), /* SPIR-V */
                            TEXT("\x50\xed\x55\xba"), /* CUDA's fat binaries */
                            TEXT("__CLANG_OFFLOAD")};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (text_equal(text_slice(start, 0, numbers[i].length), numbers[i]))
            return true;
    return false;
}

bool file_holds_compiled_code(const char *path) {
    /* macOS leaves a "._x.o" of its own beside each file that it copies. */
    if (text_starts_with(path_base_name(text_of(path)), "._"))
        return false;
    if (has_compiled_extension(text_of(path)))
        return true;
    SCOPED(host_descriptor_close) const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    char start[16];
    const ssize_t length = read(file, start, sizeof start);
    return length > 0 && has_magic_number((Text){start, (size_t)length});
}
