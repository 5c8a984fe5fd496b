/* wrapper_test.c: how the wrapper reads a compiler's command, and maps the paths in its output. */
#include "engine/project/build/invocation.h"
#include "engine/project/build/systems.h"
#include "tests/support/support.h"

typedef struct {
    const char *command;
    InvocationKind kind;
    const char *flags; /* with which a source is compiled; NULL not to look */
} CommandCase;

static const CommandCase commands[] = {
    {"-c a.c -o a.o -Wall -MD -MF a.d -MT a.o", ASKS_OBJECTS, "-c -O2"},
    {"-c -I b.c -O0 -Wp,-MMD,a.d a.c", ASKS_OBJECTS, "-c -I b.c -O0 -O2"},
    {"-c -O3 -O0 a.c", ASKS_OBJECTS, "-c -O3 -O0"},
    {"-c -x c++ a.txt -Os", ASKS_OBJECTS, "-c -Os"},
    {"-c a.c -include-pch a.pch", ASKS_OBJECTS, "-c -include a.pch -O2"},
    {"-c a.c -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h", ASKS_OBJECTS,
     "-c -include a.h -O2"},
    {"-c /dev/shm/a.c", ASKS_OBJECTS, NULL},
    {"a.c b.o -Xlinker -O1 -o a", ASKS_LINK, "-Xlinker -O1 -O2"},
    {"-shared -o a.so -Wl,--whole-archive,a.a", ASKS_LINK, NULL},
    {"-c a.S", ASKS_OTHER, NULL},
    {"-MM a.c", ASKS_OTHER, NULL},
    {"-S a.c -o -", ASKS_OTHER, NULL},
    {"-c a.h", ASKS_PRECOMPILED, NULL},
    {"--version", ASKS_PROBE, NULL},
    {"-E -dM -", ASKS_PROBE, NULL},
    {"conftest.c -o conftest", ASKS_PROBE, NULL},
    {"-c CMakeFiles/CMakeScratch/TryCompile-a/src.c", ASKS_PROBE, NULL},
    {"-c a.c -o /dev/null", ASKS_PROBE, NULL},
};

static void test_command(void **state) {
    const CommandCase *row = *state;
    TextVector words = {0};
    words_split(test_arena(), text_of(row->command), &words);
    Invocation invocation;
    invocation_parse(test_arena(), TEXT("/w"), &words, &invocation);
    assert_int_equal(invocation.kind, row->kind);
    if (!row->flags)
        return;
    const TextVector flags = flags_optimized(test_arena(), &invocation.flags);
    const char *line = flags.items[0].bytes;
    for (uint32_t i = 1; i < flags.count; i++)
        line = test_format("%s %s", line, flags.items[i].bytes);
    assert_string_equal(line, row->flags);
}

typedef struct {
    const char *name;
    void (*map)(const Manifest *, const Compilation *, Text, Buffer *);
    const char *real, *portable;
} PathCase;

static const PathCase paths[] = {
    {"a string keeps its length", portable_module, "[15 x i8] c\"/\\C3\\A4/source/a.c\\00\"",
     "[15 x i8] c\".//////////a.c\\00\""},
    {"a source is named from its root", portable_module,
     "!1 = !DIFile(filename: \"../source/a.c\", directory: \".\", checksumkind: CSK_MD5)",
     "!1 = !DIFile(filename: \"a.c\", directory: \".\", checksumkind: CSK_MD5)"},
    {"a generated source", portable_module,
     "!1 = !DIFile(filename: \"/\\C3\\A4/build/a.c\", directory: \"\")",
     "!1 = !DIFile(filename: \"build/a.c\", directory: \".\")"},
    {"a remark", portable_remarks, "{ File: '../source/it''s.c', \n   Line: 1, Column: 2 }\n",
     "{ File: 'it''s.c', Line: 1, Column: 2 }\n"},
};

static void test_path(void **state) {
    const PathCase *row = *state;
    const Workspace workspace = {.mirror = TEXT("/\303\244/source"),
                                 .build = TEXT("/\303\244/build")};
    Manifest roots = {0};
    workspace_add_roots(test_arena(), &workspace, &roots);
    SCOPED(buffer_release) Buffer out = {0};
    row->map(&roots, &(Compilation){.directory = workspace.build}, text_of(row->real), &out);
    assert_string_equal(buffer_string(&out), row->portable);
}

typedef struct {
    const char *name, *log, *excerpt;
} LogCase;

static const LogCase logs[] = {
    {"from the first error", "cc a.c\na.c:1:1: warning: x\na.c:2:1: error: y\nmake: *** [a]\n",
     "a.c:2:1: error: y\nmake: *** [a]"},
    {"what came before make's own words", "no input\nmake: *** [a]\nmake: Leaving\n",
     "no input\nmake: *** [a]"},
    {"the end", "gave up\n", "gave up"},
};

static void test_log(void **state) {
    const LogCase *row = *state;
    assert_text_equal(build_log_excerpt(text_of(row->log)), row->excerpt);
}

int main(void) {
    return RUN_ROWS(test_command, commands) + RUN_ROWS(test_path, paths) + RUN_ROWS(test_log, logs);
}
