/* process_time.c: reads it from /proc. A process that ends meanwhile counts as 0. */
#include "engine/base/process_time.h"

#include <unistd.h>

#include "engine/base/files.h"

enum { DEEPEST_TREE = 64 };

/* After the name in brackets: its own time in the program and in the kernel, and its children's. */
enum { FIRST_TIME_FIELD = 12, LAST_TIME_FIELD = 15 };

static Text read_entry(Arena *arena, uint64_t process, const char *name) {
    Text content;
    Error ignored;
    const Text path = arena_format(arena, "/proc/%llu/%s", (unsigned long long)process, name);
    return file_read(arena, path.bytes, &content, &ignored) ? content : TEXT("");
}

static uint64_t count_ticks(Arena *arena, uint64_t process, unsigned depth) {
    uint64_t ticks = 0, number;
    Text rest = read_entry(arena, process, "stat"), word;
    rest = text_from(rest, text_find_last(rest, ')'));
    for (unsigned field = 0; field <= LAST_TIME_FIELD && text_split(&rest, ' ', &word); field++)
        if (field >= FIRST_TIME_FIELD && text_to_unsigned(word, &number))
            ticks += number;
    rest = read_entry(arena, process,
                      arena_format(arena, "task/%llu/children", (unsigned long long)process).bytes);
    while (depth < DEEPEST_TREE && text_split(&rest, ' ', &word))
        if (text_to_unsigned(word, &number))
            ticks += count_ticks(arena, number, depth + 1);
    return ticks;
}

int64_t process_tree_milliseconds(int process) {
    SCOPED(arena_release) Arena arena = {0};
    return (int64_t)count_ticks(&arena, (uint64_t)process, 0) * 1000 / sysconf(_SC_CLK_TCK);
}
