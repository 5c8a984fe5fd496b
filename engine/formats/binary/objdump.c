/* objdump.c: has an installed objdump disassemble a file. It gets the bytes that libelf has read,
 * and no path, so a file from a store is read like any other. */
#include "engine/base/process.h"
#include "engine/formats/binary/machine.h"

enum { MOST_SECONDS = 1800 };

static bool run(Arena *arena, const char *const *arguments, Text input, ProcessResult *result,
                Error *error) {
    static const char *const environment[] = {"LC_ALL=C", "DEBUGINFOD_URLS", NULL};
    const ProcessRequest request = {.arguments = arguments,
                                    .environment = environment,
                                    .input = input,
                                    .seconds = MOST_SECONDS};
    return process_run(arena, &request, result, error);
}

/* "GNU objdump (GNU Binutils for Debian) 2.40", or "LLVM version 22.1.8". */
static Text version_of(Arena *arena, const char *tool) {
    ProcessResult result;
    Error ignored;
    if (!run(arena, (const char *const[]){tool, "--version", NULL}, TEXT(""), &result, &ignored))
        return TEXT("");
    for (Text line; text_split(&result.output, '\n', &line);)
        if (text_contains(line, "objdump") || text_contains(line, "version"))
            return text_trim(line);
    return TEXT("");
}

static const char *find_tool(const Image *image, unsigned choice) {
    const Text own = arena_format(image->arena, "%s-objdump", image->machine->triple);
    switch (choice) {
    case 0: return process_find(image->arena, own.bytes);
    case 1: return process_find(image->arena, "objdump");
    default: return process_find_llvm_tool(image->arena, "llvm-objdump");
    }
}

/* A tool may pass over what it cannot read, and still succeed. */
static bool expect_all_code(const Image *image, Error *error) {
    for (uint32_t i = 0; i < image->sections.count; i++) {
        const ImageSection *section = &image->sections.items[i];
        const uint32_t first = FIRST_FROM(&image->instructions, section->address);
        if (section->executable && first == FIRST_FROM(&image->instructions, section_end(section)))
            return error_in_file(error, image->path, "objdump did not disassemble the section %.*s",
                                 TEXT_FORMAT(section->name));
    }
    return true;
}

bool objdump_run(Image *image, Text content, Text *version, Error *error) {
    enum { CHOICES = 3 };
    Text complaint = {0};
    for (unsigned choice = 0; choice < CHOICES; choice++) {
        const char *tool = find_tool(image, choice);
        if (!tool)
            continue;
        const char *const arguments[] = {tool, "-dz", "--no-show-raw-insn", "/dev/stdin", NULL};
        ProcessResult result;
        if (!run(image->arena, arguments, content, &result, error))
            return false;
        if (result.status == 0) {
            *version = version_of(image->arena, tool);
            return objdump_read(image, result.output, error) && expect_all_code(image, error);
        }
        /* The machine's own objdump may be for another. */
        if (!complaint.length && !text_contains(result.messages, "for architecture UNKNOWN"))
            complaint =
                arena_format(image->arena, "%s ended with status %d: %.*s", tool, result.status,
                             TEXT_FORMAT(field_before(result.messages, "\n")));
    }
    if (complaint.length)
        return error_in_file(error, image->path, "%s", complaint.bytes);
    return error_in_file(error, image->path,
                         "no objdump in PATH can disassemble it; install binutils for %s, or LLVM",
                         image->machine->triple);
}
