/* compiled_files.c: the extensions and magic numbers of compiled files. */
#include "engine/fileset/compiled_files.h"

#include <fcntl.h>
#include <gelf.h>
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

/* macOS leaves a "._x.o" of its own beside each file that it copies. */
static bool is_left_by_macos(Text path) { return text_starts_with(path_base_name(path), "._"); }

static void elf_release(Elf **elf) { elf_end(*elf); }

static bool is_supported_elf(Elf *elf) {
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return false;
    return header.e_type != ET_CORE && header.e_ident[EI_DATA] == ELFDATA2LSB &&
           (header.e_machine == EM_X86_64 || header.e_machine == EM_AARCH64 ||
            header.e_machine == EM_RISCV);
}

/* Its first member decides. */
static bool is_supported_archive(int file, Elf *archive) {
    for (Elf_Cmd command = ELF_C_READ; command != ELF_C_NULL;) {
        SCOPED(elf_release) Elf *member = elf_begin(file, command, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (header && header->ar_name && header->ar_name[0] != '/')
            return is_supported_elf(member);
        command = elf_next(member);
    }
    return false;
}

bool file_is_supported_binary(const char *path) {
    static const char *const by_products[] = {"debug", "dwo", "dwp", "rlib", "rmeta"};
    for (size_t i = 0; i < COUNT_OF(by_products); i++)
        if (text_is(path_extension(text_of(path)), by_products[i]))
            return false;
    SCOPED(host_descriptor_close)
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    char start[SELFMAG];
    if (file < 0 || is_left_by_macos(text_of(path)) || pread(file, start, SELFMAG, 0) != SELFMAG)
        return false;
    elf_version(EV_CURRENT);
    SCOPED(elf_release) Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    if (elf_kind(elf) == ELF_K_AR)
        return is_supported_archive(file, elf);
    /* One that libelf cannot open is damaged, which is to be reported. */
    return elf_kind(elf) == ELF_K_ELF ? is_supported_elf(elf) : memcmp(start, ELFMAG, SELFMAG) == 0;
}

bool file_holds_compiled_code(const char *path) {
    if (is_left_by_macos(text_of(path)))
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
