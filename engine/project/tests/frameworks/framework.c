/* framework.c: recognizes a framework by the names in a program's file. Those of its types are
 * there even if the program is stripped, and those of its functions if it is a shared library. */
#include "engine/project/tests/frameworks/framework.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "engine/base/files.h"

static const Framework *const frameworks[] = {&google_test, &catch2_v2, &catch2_v3, &doctest,
                                              &google_benchmark};

bool file_mentions_name(Text file, const char *mangled) {
    for (size_t at; (at = text_find(file, mangled)) != TEXT_NOT_FOUND;) {
        if (at > 0 && file.bytes[at - 1] == 'N')
            return true;
        file = text_from(file, at + 1);
    }
    return false;
}

static const Framework *find_framework(Text file) {
    if (!text_starts_with(file, ELFMAG))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(frameworks); i++)
        if (frameworks[i]->is_in(file))
            return frameworks[i];
    return NULL;
}

const Framework *framework_recognize(const char *path) {
    if (!file_is_regular(path))
        return NULL;
    SCOPED(host_descriptor_close) const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return NULL;
    const size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    const Framework *framework = find_framework((Text){bytes, size});
    munmap(bytes, size);
    return framework;
}

Text invocation_ask(Arena *arena, const FrameworkCall *invocation, const TextVector *arguments) {
    TestCommand question = *invocation->command;
    question.arguments = (TextVector){0};
    words_add_all(arena, &question.arguments, &invocation->options);
    words_add_all(arena, &question.arguments, arguments);
    ProcessResult result;
    Error ignored; /* the program then runs as a whole, which tells what is wrong */
    if (!test_command_run(arena, &question, NULL, false, &result, &ignored))
        return TEXT("");
    return result.signal || result.timed_out ? TEXT("") : result.output;
}

TextVector lines_without(Arena *arena, Text listing, Text noise) {
    Interner seen = {0};
    for (Text line; text_split(&noise, '\n', &line);)
        interner_add(arena, &seen, line);
    TextVector lines = {0};
    for (Text line; text_split(&listing, '\n', &line);)
        if (line.length && interner_find(&seen, line) == TABLE_NONE)
            VECTOR_PUSH(arena, &lines, arena_copy_text(arena, line));
    return lines;
}

Text filter_plain_name(Arena *arena, Text filter, const char *special) {
    SCOPED(buffer_release) Buffer name = {0};
    for (size_t i = 0; i < filter.length; i++) {
        if (strchr(special, filter.bytes[i]))
            return TEXT("");
        if (filter.bytes[i] == '\\' && i + 1 < filter.length)
            i++;
        buffer_add_byte(&name, filter.bytes[i]);
    }
    return buffer_finish(&name, arena);
}
