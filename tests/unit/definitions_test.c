/* definitions_test.c: the values of definitions are found in each spelling, and left out. */
#include "engine/model/definitions.h"
#include "tests/support/support.h"

typedef struct {
    const char *name, *given, *expected;
} Row;

static const Row lines[] = {
    {"none", "-O2 -march=x86-64", "-O2 -march=x86-64"},
    {"joined", "-O2 -DA=secret -DB", "-O2 -DA -DB"},
    {"apart", "-D A=secret -O2", "-DA -O2"},
    {"with blanks", "-DA=top secret -O2", "-DA -O2"},
    {"with a dash in quotes", "-DA=\"top -secret\" -O2", "-DA -O2"},
    {"with parameters", "-DA(x)=secret", "-DA"},
    {"whose word was dropped", "-D -O2", "-O2"},
    {"for the preprocessor", "-Wp,-DA=secret,-DB=secret", "-Wp,-DA"},
    {"passed on in two words", "-Xclang -D -Xclang A=secret -O2", "-Xclang -DA -O2"},
    {"for nvcc's host compiler", "-Xcompiler=-fPIC,-DA=secret", "-Xcompiler=-fPIC,-DA"},
    {"nvcc's long form", "--define-macro A=secret --define-macro=B=secret",
     "--define-macro=A --define-macro=B"},
    {"rustc's", "--cfg key=\"secret\" -Copt-level=3", "--cfg=key -Copt-level=3"},
};

static void test_line(void **state) {
    const Row *row = *state;
    DefinitionList found = {0};
    assert_text_equal(definitions_take_from_line(test_arena(), text_of(row->given), &found),
                      row->expected);
}

static const Row messages[] = {
    {"a known value", "a.c:1:1: error: no 'hunter22'", "a.c:1:1: error: no '...'"},
    {"an excerpt", "<command line>:1:9: note: here\n 1 | #define B \"secret\"",
     "<command line>:1:9: note: here\n 1 | #define B \"...\""},
    {"a quoted command", "`rustc --cfg 'key=\"secret\"'`", "`rustc --cfg 'key=\"...\"'`"},
    {"a build script", "cargo:rustc-env=KEY=secret", "cargo:rustc-env=KEY=..."},
    {"the source's own macro", "a.c:1:9: note: here\n 1 | #define B plain",
     "a.c:1:9: note: here\n 1 | #define B plain"},
};

static void test_message(void **state) {
    const Row *row = *state;
    DefinitionList known = {0};
    definitions_take_from_line(test_arena(), TEXT("-DA=1-hunter22"), &known);
    assert_text_equal(definitions_hide_in_message(test_arena(), text_of(row->given), &known),
                      row->expected);
}

static const Row outputs[] = {
    {"IR's command line", "!1 = !{!\"clang -D A=\\22top\\\\ secret\\22 -O2\"}\n",
     "!1 = !{!\"clang -D A -O2\"}\n"},
    {"a compile unit", "!0 = distinct !DICompileUnit(flags: \"clang -DA=secret\", file: !1)",
     "!0 = distinct !DICompileUnit(flags: \"clang -DA\", file: !1)"},
    {"assembly", ".section .GCC.command.line\n.ascii \"cc -DA=\\\"secret\\\" a.c\"\n",
     ".section .GCC.command.line\n.ascii \"cc -DA a.c\"\n"},
    {"the program's string", "@s = constant [9 x i8] c\"cc -DA=1\\00\"\n",
     "@s = constant [9 x i8] c\"cc -DA=1\\00\"\n"},
    {"the same in assembly", ".section .debug_str\n.section .rodata\n.ascii \"cc -DA=1\"\n",
     ".section .debug_str\n.section .rodata\n.ascii \"cc -DA=1\"\n"},
};

static void test_output(void **state) {
    const Row *row = *state;
    assert_text_equal(definitions_hide_in_output(test_arena(), text_of(row->given)), row->expected);
}

int main(void) {
    return RUN_ROWS(test_line, lines) + RUN_ROWS(test_message, messages) +
           RUN_ROWS(test_output, outputs);
}
