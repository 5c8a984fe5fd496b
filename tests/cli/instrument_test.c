/* instrument_test.c: an instrumented module, run by `exec`, prints what `trace` prints for the
 * original. tests/peers/instrument_test.sh runs such modules natively. */
#include "tests/support/support.h"

typedef struct {
    const char *name, *path, *text;
} Program;

static const Program programs[] = {
    {"nested loops and a call", "tests/data/trace/nest.ll"},
    {"an irreducible cycle, with no pointer", NULL,
     "define i32 @main() {\n"
     "  br i1 true, label %b, label %a\n"
     "a:\n"
     "  %x = phi i8 [ 0, %0 ], [ %z, %b ], [ %z, %b ]\n"
     "  br label %b\n"
     "b:\n"
     "  %y = phi i8 [ -3, %0 ], [ %x, %a ]\n"
     "  %\"100%~{f}\" = phi float [ 1.5, %0 ], [ 0.25, %a ]\n"
     "  %z = add i8 %y, 1\n"
     "  switch i8 %z, label %a [ i8 1, label %end i8 0, label %a ]\n"
     "end:\n"
     "  ret i32 0\n"
     "dead:\n"
     "  br label %dead\n"
     "}\n"},
    {"typed pointers", NULL,
     "%\"file~{x}\" = type opaque\n"
     "declare i32 @fflush(%\"file~{x}\"*)\n"
     "declare i32 @printf(i8* readonly, ...)\n"
     "define i32 @first(i8 %a, i32* %b) readnone { ret i32 0 }\n"
     "define i32 @main() {\n"
     "  %none = bitcast i8* null to i32*\n"
     "  %callee = select i1 true, i32 (i8, i32*)* null, i32 (i8, i32*)* @first\n"
     "  br label %test\n"
     "test:\n"
     "  %same = phi i16* [ null, %0 ]\n"
     "  %empty = icmp eq i32* null, %none\n"
     "  br i1 %empty, label %end, label %call\n"
     "call:\n"
     "  %result = call i32 %callee(i8 1, i32* %none) readnone\n"
     "  br label %end\n"
     "end:\n"
     "  ret i32 0\n"
     "}\n"},
};

static void prints_its_trace(void **state) {
    const Program *row = *state;
    const char *folder = test_folder(), *traced = test_format("%s/traced.ll", folder);
    const char *path = row->path ? row->path : test_write(folder, "in.ll", row->text);
    assert_status(IRLENS("instrument", path, "-o", traced), 0);
    assert_string_equal(IRLENS("exec", traced).output, IRLENS("trace", path).output);
    assert_status(IRLENS("instrument", path, "--scalars", "-o", traced), 0);
    const Ran ran = IRLENS("exec", traced);
    assert_contains(ran.output, "Stmt_");
    assert_string_equal(ran.output, IRLENS("trace", path, "--scalars").output);
    assert_lacks(test_read(traced), "readnone");
}

static void follows_exceptions(void **state) {
    (void)state;
    const char *traced = test_format("%s/traced.ll", test_folder());
    const char *path = "tests/data/vm/exceptions.ll.gz";
    assert_status(IRLENS("instrument", path, "-o", traced), 0);
    assert_string_equal(IRLENS("exec", traced).output, IRLENS("trace", path).output);
    const Ran again = IRLENS("instrument", traced, "-o", "-");
    assert_status(again, 2);
    assert_contains(again.messages, "instrumented already");
}

static void a_kernel_prints_through_vprintf(void **state) {
    (void)state;
    const Ran ran = IRLENS("instrument", "tests/data/instrument/kernel.ll", "--scalars", "-o", "-");
    assert_status(ran, 0);
    assert_contains(ran.output, "[%u,%u,%u:%u,%u,%u]%*cStmt_body(%llu) %%i=%lld %%value=%.17g "
                                "%%own=0x%llx\\0A");
    assert_contains(ran.output, "call i32 @vprintf(");
    assert_lacks(ran.output, "thread_local");
    assert_status(IRLENS("clean", test_write(test_folder(), "kernel.ll", ran.output)), 0);
}

static void counts_once_and_for_linux(void **state) {
    (void)state;
    const char *counted = test_format("%s/counted.ll", test_folder());
    const char *path = "tests/data/vm/exceptions.ll.gz";
    assert_status(IRLENS("instrument", path, "--count", "-o", counted), 0);
    assert_status(IRLENS("instrument", path, "--count", "-o", counted), 0);
    assert_contains(test_read(counted), "steps %llu");
    Ran ran = IRLENS("instrument", counted, "--count", "-o", "-");
    assert_status(ran, 2);
    assert_contains(ran.messages, "counted already");
    ran = IRLENS("instrument", "tests/data/instrument/kernel.ll", "--count", "-o", "-");
    assert_status(ran, 2);
    assert_contains(ran.messages, "cannot count for nvptx");
    assert_status(IRLENS("instrument", path, "--count", "--scalars", "-o", "-"), 2);
}

typedef struct {
    const char *name, *text, *message;
} Refusal;

static const Refusal refusals[] = {
    {"a target without printf", "target triple = \"amdgcn-amd-amdhsa\"\n", "amdgcn-amd-amdhsa"},
    {"a local fflush", "\n@fflush = internal global i32 0\n", "in.ll:2: this 'fflush' hides"},
    {"funclets",
     "define void @f() personality ptr null {\n  %pad = cleanuppad within none []\n"
     "  unreachable\n}\n",
     "in.ll:2: cannot instrument Windows exception handling"},
    {"bad syntax", "define void @f( {\n", "in.ll:"},
};

static void refuses(void **state) {
    const Refusal *row = *state;
    const Ran ran = IRLENS("instrument", test_write(test_folder(), "in.ll", row->text), "-o", "-");
    assert_status(ran, 2);
    assert_contains(ran.messages, row->message);
    assert_string_equal(ran.output, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(follows_exceptions),
                                       cmocka_unit_test(counts_once_and_for_linux),
                                       cmocka_unit_test(a_kernel_prints_through_vprintf)};
    return RUN_ROWS(prints_its_trace, programs) + RUN_ROWS(refuses, refusals) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
