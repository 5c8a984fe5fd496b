/* diff_sameness_test.c: small edits that look like noise and are not, and the reverse. */
#include "tests/support/support.h"

typedef struct {
    const char *name;
    const char *file, *text, *old, *replacement;
    int status;
    const char *says; /* on stdout or stderr; may be NULL */
} Edit;

#define USER(body) "define i32 @user(ptr %p) {\n" body "  ret i32 0\n}\n"
#define GIVES(name, value) "define internal i32 @\"" name "\"() {\n  ret i32 " value "\n}\n"
#define THUNK(name, callee)                                                                        \
    "define internal i32 @\"" name "\"() {\n  %r = call i32 @\"" callee "\"()\n  ret i32 %r\n}\n"
#define CALLS(callee) "declare i32 @" callee "()\n" USER("  call i32 @" callee "()\n")
#define LOADS(declaration) "@v = " declaration "\n" USER("  load volatile i32, ptr @v\n")
#define FLAG(flag) USER("") "!llvm.module.flags = !{!0}\n!0 = !{i32 1, " flag "}\n"
#define LAMBDAS                                                                                    \
    USER("  store ptr @\"_Z1tI3$_0Eiv\", ptr %p\n  store ptr @\"_Z1tI3$_1Eiv\", ptr null\n")       \
    THUNK("_Z1tI3$_0Eiv", "_ZN3$_0clEv")                                                           \
    THUNK("_Z1tI3$_1Eiv", "_ZN3$_1clEv") GIVES("_ZN3$_0clEv", "2") GIVES("_ZN3$_1clEv", "9")
#define FIRST_TWIN "_RINvCs1_3lib4sortmEB2_"
#define SECOND_TWIN "_RINvCs1_3lib4sortmECs2_4tool"
#define TWINS USER("  store ptr @" FIRST_TWIN ", ptr %p\n") GIVES(FIRST_TWIN, "1") "; twin\n"
#define ROUTINE(name, body)                                                                        \
    ".type " name ",@function\n" name ":\n" body ".size " name ",.-" name "\n"
#define KERNEL(architecture, number)                                                               \
    "\tcode for " architecture "\n\t\tFunction : fill\n"                                           \
    "        /*0000*/ MOV R2, " number " ;\n        /*0010*/ EXIT ;\n\t\t..........\n"
#define MACHINE_CALL(callee)                                                                       \
    "---\nname: user\nbody: |\n  bb.0:\n    CALL64pcrel32 @" callee "\n    RET64\n...\n"

static const Edit edits[] = {
    {"a foreign instance", "x.ll", CALLS("_ZN3lib3max17h0123456789abcdefE"), "h0123", "h4567", 1,
     "h4567"},
    {"a new twin of an instance", "x.ll", TWINS, "; twin\n", GIVES(SECOND_TWIN, "2"), 1,
     "1 added, 2 same"},
    {"the address of the other twin", "x.ll", TWINS GIVES(SECOND_TWIN, "2"), "ptr @" FIRST_TWIN,
     "ptr @" SECOND_TWIN, 1, "changed user"},
    {"the addresses of two lambdas", "x.ll", LAMBDAS, "0Eiv\", ptr %p\n  store ptr @\"_Z1tI3$_1",
     "1Eiv\", ptr %p\n  store ptr @\"_Z1tI3$_0", 1, "changed user"},
    {"the values of two statics with one name", "x.ll",
     "@n = internal global i8 1\n@n.1 = internal global i8 2\n" USER("  store i8 0, ptr @n\n"),
     "1\n@n.1 = internal global i8 2", "2\n@n.1 = internal global i8 1", 1, "changed"},
    {"two unnamed variables", "x.ll",
     "@0 = private global i8 0\n@1 = private global i8 0\n" USER(
         "  store i8 1, ptr @0\n") "define ptr @first() {\n  ret ptr @0\n}\ndefine ptr @second() "
                                   "{\n  ret ptr @1\n}\n",
     "1, ptr @0", "1, ptr @1", 1, "changed user"},
    {"a declaration's TLS model", "x.ll", LOADS("external thread_local global i32"), "local",
     "local(initialexec)", 1, "initialexec"},
    {"a declaration's visibility", "x.ll", LOADS("external global i32"), "external",
     "external hidden", 1, "hidden"},
    {"an import", "x.ll", CALLS("g"), "declare", "declare dllimport", 1, "dllimport"},
    {"a declared result's extension", "x.ll", CALLS("g"), "declare", "declare signext", 1,
     "signext"},
    {"the number that ends a foreign name", "x.ll", CALLS("impl.1"), ".1", ".2", 1, "impl.2"},
    {"a symbol's version", "x.ll", CALLS("\"copy@LIB_2.2.5\""), "2.5", "2.6", 1, "LIB_2.2.6"},
    {"a foreign name in MachineIR", "x.mir", MACHINE_CALL("impl.1"), ".1", ".2", 1, "impl.2"},
    {"the ABI", "x.ll", FLAG("!\"target-abi\", !\"lp64d\""), "64d", "64", 1, "target-abi"},
    {"a flag that is unknown", "x.ll", FLAG("!\"future\", i32 4"), "4}", "5}", 1, "future"},
    {"the version of debug info", "x.ll", FLAG("!\"Dwarf Version\", i32 4"), "4}", "5}", 0, NULL},
    {"a comdat's kind", "x.ll", "$v = comdat any\n" LOADS("weak global i32 0, comdat"), "any",
     "largest", 1, "largest"},
    {"retaining", "x.ll",
     LOADS("global i32 0") "@llvm.used = appending global [1 x ptr] [ptr @v], section "
                           "\"llvm.metadata\"\n",
     "llvm.used", "llvm.compiler.used", 1, "changed"},
    {"rare spellings of numbers", "x.ll", LOADS("global [4 x i8] zeroinitializer, align 4"),
     "4 x i8] zeroinitializer, align 4", "4x i8] zeroinitializer, align u0x4", 0, NULL},
    {"Julia's negative counters", "x.ll",
     "define i64 @julia_-_-40(i64 %0) {\ntop:\n  ret i64 %0\n}\n", "-40", "-977", 0, NULL},
    {"the other twin in assembly", "x.s",
     ROUTINE(FIRST_TWIN, "ret\n") ROUTINE(SECOND_TWIN, "ud2\n")
         ROUTINE("f", "jmp " FIRST_TWIN "\n"),
     "jmp " FIRST_TWIN, "jmp " SECOND_TWIN, 1, "changed f"},
    {"a declaration that disagrees with its call", "x.ll", CALLS("g"), "declare i32", "declare i8",
     1, "declared i8 ()"},
    {"a clone's inner counter", "x.s",
     ROUTINE("g.part.0.isra.0", "ret\n") ROUTINE("f", "jmp g.part.0.isra.0\n"), "part.0", "part.3",
     0, NULL},
    {"kernels that trade architectures", "x.sass", KERNEL("sm_75", "0x1") KERNEL("sm_90", "0x2"),
     KERNEL("sm_75", "0x1") KERNEL("sm_90", "0x2"), KERNEL("sm_75", "0x2") KERNEL("sm_90", "0x1"),
     1, "2 changed"},
    {"MASM", "x.s", "_TEXT SEGMENT\nf PROC\n\tret 0\nf ENDP\nEND\n", "0", "8", 2, "MASM"},
    {"Triton's SASS", "x.sass", "Function:f\n        /*0000*/ EXIT ;\n", ":f", ":g", 2, "Triton"},
    {"code in no function", "x.s", "f BEGIN\n\tload 1\n\tback\ng BEGIN\n\tback\n", "1", "2", 2,
     "dialect"},
};

static void test_edit(void **state) {
    const Edit *row = *state;
    const char *before = test_write(test_folder(), row->file, row->text);
    const char *after =
        test_write(test_folder(), row->file, test_replace(row->text, row->old, row->replacement));
    const Ran ran = IRLENS("diff", before, after);
    assert_status(ran, row->status);
    if (row->says)
        assert_contains(test_format("%s%s", ran.output, ran.messages), row->says);
}

static const char *const commands[] = {"clean", "analyze", "ingest", "run"};

static void test_an_empty_module_is_fine(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(folder, "x.s", "\t.file \"x.c\"\n\t.text\n\t.ident \"GCC\"\n");
    test_write(folder, "x.ll", "source_filename = \"x.c\"\ntarget triple = \"x86_64-linux-gnu\"\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_status(IRLENS_IN(folder, commands[i], "x.s"), 0);
        assert_status(IRLENS_IN(folder, commands[i], "x.ll"), 0);
    }
    assert_status(IRLENS_IN(folder, "diff", "x.s", "x.s"), 0);
    assert_status(IRLENS_IN(folder, "diff", ".", "."), 0);
}

static void test_unsplit_code_fails_every_command(void **state) {
    (void)state;
    const char *folder = test_folder();
    static const char *const names[] = {"x.s", "x.ll", "x.mir", "x.gcn"};
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        test_write(folder, names[name], "f BEGIN\n\tload 1\n\tback\n");
        for (size_t i = 0; i < COUNT_OF(commands); i++) {
            const Ran ran = IRLENS_IN(folder, commands[i], names[name]);
            assert_status(ran, 2);
            assert_contains(ran.messages, test_format("%s:", names[name]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_an_empty_module_is_fine),
                                       cmocka_unit_test(test_unsplit_code_fails_every_command)};
    return RUN_ROWS(test_edit, edits) + cmocka_run_group_tests(tests, NULL, NULL);
}
