/* library_test.c: the guest's library. Whole programs must print what they printed natively (see
 * tests/data/library/rebuild.sh), and a misused function must stop the run with the reason. */
#include "engine/base/files.h"
#include "tests/support/support.h"

static const struct Program {
    const char *name;
} programs[] = {{"text"},    {"files"}, {"system"}, {"language"}, {"containers"},
                {"streams"}, {"rust"},  {"posix"},  {"floats"}};

static void test_program(void **state) {
    const char *name = ((const struct Program *)*state)->name, *folder = test_folder();
    const Text module =
        path_resolve(test_arena(), test_format("tests/data/library/%s.ll.gz", name));
    const Ran ran = test_run(folder, "12 abc\nrest\n",
                             (const char *const[]){test_irlens(), "exec", module.bytes, NULL});
    assert_status(ran, 0);
    assert_string_equal(ran.output, test_read(test_format("tests/data/library/%s.out", name)));
}

#define LOCATION                                                                                   \
    "@file = constant [6 x i8] c\"lib.rs\"\n"                                                      \
    "@place = constant {ptr, i64, i32, i32} {ptr @file, i64 6, i32 4, i32 9}\n"
#define RUST(path) "@_ZN" path "17h0123456789abcdefE"

/* main has %heap, 4 bytes without a zero, and may use the globals below. */
static const char prelude[] = LOCATION "@long = constant [8 x i8] c\"seventh\\00\"\n"
                                       "@string = constant [3 x i8] c\"%s\\00\"\n"
                                       "@odd = constant [3 x i8] c\"%y\\00\"\n"
                                       "@wide = constant [12 x i8] c\"%999999999d\\00\"\n"
                                       "@write = constant [2 x i8] c\"w\\00\"\n"
                                       "@panic = constant [48 x i8] c\"thread 'main' panicked at "
                                       "a.rs:1:2:\\0Aoh\\0Anote: x\\0A\\00\"\n"
                                       "@_ZTIi = external constant ptr\n"
                                       "declare ptr @malloc(i64)\n";

#define PAST_HEAP(access) "trapped: out of bounds: " access " of a heap object of 4 bytes"

static const struct Stop {
    const char *name, *declarations, *body, *message;
} stops[] = {
    {"a string without an end", "declare i64 @strlen(ptr)", "call i64 @strlen(ptr %heap)",
     PAST_HEAP("read of 1 byte at offset 4")},
    {"a copy that does not fit", "declare ptr @strcpy(ptr, ptr)",
     "call ptr @strcpy(ptr %heap, ptr @long)", PAST_HEAP("write of 8 bytes at offset 0")},
    {"a comparison past the end", "declare i32 @strcmp(ptr, ptr)",
     "call i32 @strcmp(ptr %heap, ptr %heap)", PAST_HEAP("read of 5 bytes at offset 0")},
    {"a search past the end", "declare ptr @memchr(ptr, i32, i64)",
     "call ptr @memchr(ptr %heap, i32 0, i64 5)", PAST_HEAP("read of 5 bytes at offset 0")},
    {"a number without an end", "declare i32 @atoi(ptr)", "call i32 @atoi(ptr %heap)",
     PAST_HEAP("read of 5 bytes at offset 0")},
    {"printing past the end", "declare i32 @sprintf(ptr, ptr, ...)",
     "call i32 (ptr, ptr, ...) @sprintf(ptr %heap, ptr @string, ptr @long)",
     PAST_HEAP("write of 8 bytes at offset 0")},
    {"scanning past the end", "declare i32 @sscanf(ptr, ptr, ...)",
     "call i32 (ptr, ptr, ...) @sscanf(ptr @long, ptr @string, ptr %heap)",
     PAST_HEAP("write of 8 bytes at offset 0")},
    {"sorting past the end", "declare void @qsort(ptr, i64, i64, ptr)",
     "call void @qsort(ptr %heap, i64 -1, i64 4, ptr null)",
     PAST_HEAP("read of 18446744073709551615 bytes at offset 0")},
    {"an unknown conversion", "declare i32 @printf(ptr, ...)",
     "call i32 (ptr, ...) @printf(ptr @odd)", "the conversion %y of printf"},
    {"a field beyond the memory limit", "declare i32 @printf(ptr, ...)",
     "call i32 (ptr, ...) @printf(ptr @wide, i32 1)", "memory limit"},
    {"a closed stream", "declare ptr @fopen(ptr, ptr)\ndeclare i32 @fclose(ptr)",
     "%file = call ptr @fopen(ptr @long, ptr @write)\n"
     "call i32 @fclose(ptr %file)\ncall i32 @fclose(ptr %file)",
     "trapped: use after free: read of 4 bytes"},
    {"a division by zero", "declare i64 @div(i32, i32)", "call i64 @div(i32 1, i32 0)",
     "division by zero"},
    {"a shell command", "declare i32 @system(ptr)", "call i32 @system(ptr @long)",
     "unsupported: 'system'"},
    {"an assertion", "declare void @__assert_fail(ptr)", "call void @__assert_fail(ptr @long)",
     "assertion failed: seventh"},
    {"abort", "declare void @abort()", "call void @abort()", "abort was called"},
    {"an uncaught int", "declare void @__cxa_throw(ptr, ptr, ptr)",
     "call void @__cxa_throw(ptr %heap, ptr @_ZTIi, ptr null)", "uncaught exception int"},
    {"an uncaught standard exception", "declare void @_ZSt19__throw_logic_errorPKc(ptr)",
     "call void @_ZSt19__throw_logic_errorPKc(ptr @long)",
     "uncaught exception std::logic_error: seventh"},
    {"nothing to throw again", "declare void @__cxa_rethrow()", "call void @__cxa_rethrow()",
     "no exception to throw again"},
    {"terminate", "declare void @_ZSt9terminatev()", "call void @_ZSt9terminatev()",
     "std::terminate was called"},
    {"a tree that is a circle", "declare ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr)",
     "%node = alloca [4 x ptr]\n%left = getelementptr ptr, ptr %node, i64 2\n"
     "%right = getelementptr ptr, ptr %node, i64 3\n"
     "store ptr %node, ptr %left\nstore ptr %node, ptr %right\n"
     "call ptr @_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base(ptr %node)",
     "a map or set is damaged"},
    {"a string of the old ABI", "declare i64 @_ZNKSs4sizeEv(ptr)",
     "call i64 @_ZNKSs4sizeEv(ptr %heap)", "unsupported"},
    {"a class that is not the library's", "declare ptr @_ZNSt6stream5rdbufEv(ptr)",
     "call ptr @_ZNSt6stream5rdbufEv(ptr %heap)", "unsupported"},
    {"a Rust panic", "declare void " RUST("4core9panicking5panic") "(ptr, i64, ptr)",
     "call void " RUST("4core9panicking5panic") "(ptr @long, i64 5, ptr @place)",
     "panicked at lib.rs:4:9: seven"},
    {"a Rust index", "declare void " RUST("4core9panicking18panic_bounds_check") "(i64, i64, ptr)",
     "call void " RUST("4core9panicking18panic_bounds_check") "(i64 5, i64 2, ptr @place)",
     "lib.rs:4:9: index out of bounds: the len is 2 but the index is 5"},
    {"a Rust unwrap", "declare void " RUST("4core6option13unwrap_failed") "(ptr)",
     "call void " RUST("4core6option13unwrap_failed") "(ptr @place)",
     "panicked at lib.rs:4:9: unwrap_failed"},
    {"a panic of Rust's own library",
     "declare i32 @dprintf(i32, ptr, ...)\n"
     "declare void @_Unwind_RaiseException()",
     "call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @panic)\ncall void @_Unwind_RaiseException()",
     "panicked at a.rs:1:2: oh"},
    {"memory that Rust has moved",
     "declare ptr @__rust_alloc(i64, i64)\ndeclare ptr @__rust_realloc(ptr, i64, i64, i64)\n"
     "declare void @__rust_dealloc(ptr)",
     "%old = call ptr @__rust_alloc(i64 8, i64 8)\n"
     "call ptr @__rust_realloc(ptr %old, i64 8, i64 8, i64 16)\ncall void @__rust_dealloc(ptr "
     "%old)",
     "trapped: double free of a heap object"},
};

static Ran exec_body(const char *folder, const char *declarations, const char *body) {
    test_write(folder, "main.ll",
               test_format("%s%s\ndefine i32 @main() {\n%%heap = call ptr @malloc(i64 4)\n"
                           "store i32 u0x31313131, ptr %%heap\n%s\nret i32 0\n}\n",
                           prelude, declarations, body));
    return IRLENS_IN(folder, "exec", "main.ll", "--max-memory", "64M");
}

static void test_stop(void **state) {
    const struct Stop *row = *state;
    const Ran ran = exec_body(test_folder(), row->declarations, row->body);
    assert_status(ran, 125);
    assert_contains(ran.messages, row->message);
}

static void test_host_files_are_out_of_reach(void **state) {
    (void)state;
    const char *folder = test_folder(), *path = test_write(folder, "seventh", "the host's");
    const Ran ran = exec_body(folder,
                              "declare i32 @access(ptr, i32)\ndeclare ptr @fopen(ptr, "
                              "ptr)\ndeclare i32 @fputs(ptr, ptr)\n"
                              "declare i32 @remove(ptr)\ndeclare void @exit(i32)",
                              "%seen = call i32 @access(ptr @long, i32 0)\n%file = call ptr "
                              "@fopen(ptr @long, ptr @write)\n"
                              "call i32 @fputs(ptr @long, ptr %file)\ncall i32 @remove(ptr "
                              "@long)\ncall void @exit(i32 %seen)");
    assert_status(ran, 255);
    assert_string_equal(test_read(path), "the host's");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_host_files_are_out_of_reach)};
    return RUN_ROWS(test_program, programs) + RUN_ROWS(test_stop, stops) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
