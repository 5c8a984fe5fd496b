/* capture_test.c: irlens capture, with a script in the place of each compiler. The real ones are
 * in tests/peers. */
#include <stdlib.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/model/manifest.h"
#include "tests/support/support.h"

#define ENTRY(file, rest) "{\"directory\": \"ROOT/build\", \"file\": \"" file "\", " rest "}"
#define COMMAND(file, command) ENTRY(file, "\"command\": \"" command "\"")
#define OF_TARGET(target, file)                                                                    \
    COMMAND("../" file, "clang -c ../" file " -o CMakeFiles/" target ".dir/" file ".o")

static const char *tools;

static int install_tools(void **state) {
    static const char *const names[] = {"clang", "g++", "nvcc", "nvdisasm", "cargo", "rustc"};
    (void)state;
    tools = test_folder();
    const Text script = path_resolve(test_arena(), "tests/data/capture/compiler.sh");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(symlink(script.bytes, test_format("%s/%s", tools, names[i])), 0);
    return setenv("PATH", test_format("%s:%s", tools, getenv("PATH")), 1);
}

static void write_in_root(const char *root, const char *name, const char *content) {
    test_write(root, name, strstr(content, "ROOT") ? test_replace(content, "ROOT", root) : content);
}

static Ran capture(const char *root, const char *entries) {
    write_in_root(root, "build/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=ROOT\n");
    write_in_root(root, "build/compile_commands.json", test_format("[%s]", entries));
    return IRLENS_IN(root, "capture", "build", "--out", "ir", "--clang", "clang");
}

static const char *captured(const char *root, const char *name) {
    return test_read(test_format("%s/ir/%s", root, name));
}

static const char *in_manifest(const char *root, const char *path) {
    return test_json_at(test_json(captured(root, MANIFEST_NAME)), path);
}

static const struct Flags {
    const char *name, *entry, *file, *kept, *dropped;
} flag_rows[] = {
    {"nested quotes",
     COMMAND("../a.c", "clang -DA=\\\"\\\\\\\"x y\\\\\\\"\\\" '-DB=\\\\' -c ../a.c"), "a.c.ll",
     "[-DA=\"x y\"][-DB=\\][-w]", "[-c]"},
    {"arguments and a launcher", ENTRY("../a.c", "\"arguments\": [\"ccache\", \"clang\", \"-O2\"]"),
     "a.c.ll", "target [-O2][-w]", "ccache"},
    {"a response file", COMMAND("../a.c", "clang @flags.rsp ../a.c"), "a.c.ll", "[-DINSIDE=1 2]",
     "@"},
    {"outputs and warnings",
     COMMAND("../a.c", "clang -MD -MF a.d -Werror -Wp,-DKEPT -flto=thin -g3 -o a.o ../a.c"),
     "a.c.ll", "target [-Wp,-DKEPT][-w]", "a.o"},
    {"precompiled headers",
     COMMAND("../a.c", "clang -Xclang -include-pch -Xclang a.pch -include a.h ../a.c"), "a.c.ll",
     "target [-Xclang][-include][-Xclang][a.h]", "pch"},
    {"the checkout in a definition",
     COMMAND("../a.c", "clang -DA=ROOT/data -DB=ROOT -DC=/usrROOT/x -I../x ../a.c"), "a.c.ll",
     "[-DA=data][-DB=.][-DC=/usr/", "../x"},
    {"a generated source", OF_TARGET("app", "build/made.c"), "app/build/made.c.ll",
     "/build/=build/]", "[-c]"},
    {"one source twice without targets",
     COMMAND("../a.c", "clang -DONE ../a.c -o one.o") "," COMMAND("../a.c",
                                                                  "clang ../a.c -o two.o"),
     "build/two.o/a.c.ll", "[-w]", "ONE"},
    {"gcc's IR", COMMAND("../a.cc", "g++ -fgcc-only -O2 ../a.cc"), "a.cc.ll",
     "[--driver-mode=g++][--target=x86_64-linux-gnu][-O2]", "gcc-only"},
    {"gcc's assembly", COMMAND("../a.cc", "g++ -fgcc-only -flto ../a.cc"), "a.cc.s",
     "[-fgcc-only][-w]", "lto"},
    {"each architecture", COMMAND("../k.cu", "nvcc -gencode arch=x ../k.cu"), "k.cu.sm_90.ptx",
     "k.cu][-lineinfo][-arch][compute_90]", "gencode"},
    {"nvcc's own flags", COMMAND("../k.cu", "nvcc -Werror all -dc ../k.cu"), "k.cu.sm_80.ptx",
     "target [-rdc=true][-w]", "[all]"},
    {"ptxas's figures", COMMAND("../k.cu", "nvcc ../k.cu"), "k.cu.sm_80.ptxas.txt", "8 registers",
     "time"},
    {"SASS", COMMAND("../k.cu", "nvcc ../k.cu"), "k.cu.sm_80.sass", "sass", "ptx"},
};

static void test_flags(void **state) {
    const struct Flags *row = *state;
    const char *root = test_folder();
    test_write(root, "build/flags.rsp", "\"-DINSIDE=1 2\"\r\n");
    assert_status(capture(root, row->entry), 0);
    assert_contains(captured(root, row->file), row->kept);
    assert_lacks(captured(root, row->file), row->dropped);
}

static const struct Mistake {
    const char *name, *entries, *message;
} mistakes[] = {
    {"damaged JSON", "{", "compile_commands.json:1:"},
    {"an entry without a command", ENTRY("a.c", "\"output\": \"a.o\""), "entry 1 needs"},
    {"only headers", COMMAND("a.h", "clang a.h"), "no entry compiles"},
    {"an absent compiler", COMMAND("../a.c", "/absent/cc a.c"),
     "cannot run `/absent/cc --version`"},
    {"a response file that names itself", COMMAND("../a.c", "clang @loop.rsp"),
     "too many response"},
};

static void test_mistake(void **state) {
    const struct Mistake *row = *state;
    const char *root = test_folder();
    test_write(root, "build/loop.rsp", "@loop.rsp");
    const Ran ran = capture(root, row->entries);
    assert_status(ran, 2);
    assert_contains(ran.messages, row->message);
}

static const struct Linking {
    const char *name, *files[3][2];
} linkings[] = {
    {"Ninja",
     {{"build.ninja", "build libcore.a: C_STATIC_LIBRARY_LINKER__core_ CMakeFiles/core.dir/a.c.o\n"
                      "build libfast.a: C_STATIC_LIBRARY_LINKER__fast_ CMakeFiles/fast.dir/a.c.o\n"
                      "build app: C_EXECUTABLE_LINKER__app_ CMakeFiles/app.dir/main.c.o | "
                      "libcore.a || libfast.a\n  LINK_LIBRARIES = libcore.a\n"}}},
    {"make",
     {{"CMakeFiles/TargetDirectories.txt", "ROOT/build/CMakeFiles/app.dir\nROOT/build/CMakeFiles/"
                                           "core.dir\nROOT/build/CMakeFiles/x.dir\n"},
      {"CMakeFiles/app.dir/link.txt", "cc CMakeFiles/app.dir/main.c.o -o app libcore.a\n"},
      {"CMakeFiles/core.dir/link.txt", "ar qc libcore.a CMakeFiles/core.dir/a.c.o\n"}}},
};

static void test_linking(void **state) {
    const struct Linking *row = *state;
    const char *root = test_folder();
    for (size_t i = 0; i < COUNT_OF(row->files) && row->files[i][0]; i++)
        write_in_root(root, test_format("build/%s", row->files[i][0]), row->files[i][1]);
    const Ran ran = capture(
        root, OF_TARGET("core", "a.c") "," OF_TARGET("fast", "a.c") "," OF_TARGET("app", "main.c"));
    assert_contains(ran.output, "executable app: ir/app/main.c.ll and 1 more");
    const Text module = text_of(test_format("%s/ir/app/main.c.ll", root));
    const char *folder = test_string(manifest_folder_above(test_arena(), module));
    assert_string_equal(folder, test_format("%s/ir", root));
    Manifest manifest;
    Error error;
    assert_succeeds(
        manifest_read(test_arena(), test_format("%s/" MANIFEST_NAME, folder), &manifest, &error),
        &error);
    const ManifestExecutable *executable = manifest_executable(&manifest, TEXT("app/main.c"));
    assert_non_null(executable);
    assert_int_equal(executable->modules.count, 2);
    assert_text_equal(executable->modules.items[1], "core/a.c");
}

static void test_a_failure_spares_the_rest(void **state) {
    (void)state;
    const char *root = test_folder();
    const Ran ran = capture(root, COMMAND("../broken.c", "g++ -O2 ../broken.c") "," COMMAND(
                                      "../a.c", "g++ -fgcc-only -O2 -I.. ../a.c"));
    assert_status(ran, 2);
    assert_contains(ran.messages, "broken.c:1:2: error: expected");
    assert_contains(ran.messages, "clang rejects: -fgcc-only\n");
    assert_string_equal(in_manifest(root, "failures.0.module"), "broken.c");
    assert_string_equal(in_manifest(root, "files.0.flags"), "-O2");
    assert_string_equal(in_manifest(root, "files.0.cpu"), "fast");
    assert_contains(in_manifest(root, "files.0.note"), "clang's");
}

static void test_a_file_of_the_users_is_not_replaced(void **state) {
    (void)state;
    const char *root = test_folder();
    test_write(root, "ir/app/a.c.ll", "mine");
    const Ran ran = capture(root, OF_TARGET("app", "a.c"));
    assert_status(ran, 2);
    assert_contains(ran.messages, "ir/app/a.c.ll: irlens did not write");
    assert_string_equal(captured(root, "app/a.c.ll"), "mine");
    assert_false(file_exists(test_format("%s/ir/" MANIFEST_NAME, root)));
    assert_status(IRLENS_IN(root, "capture", "build", "--out", "ir", "--force"), 0);
    assert_lacks(captured(root, "app/a.c.ll"), "mine");
}

static void test_capturing_again_leaves_only_the_users_files(void **state) {
    (void)state;
    const char *root = test_folder();
    assert_status(capture(root, OF_TARGET("old", "a.c") "," OF_TARGET("app", "b.c")), 0);
    test_write(root, "ir/app/b.c.inputs.json", "mine");
    assert_status(capture(root, OF_TARGET("app", "c.c")), 0);
    assert_false(folder_exists(test_format("%s/ir/old", root)));
    assert_false(file_exists(test_format("%s/ir/app/b.c.ll", root)));
    assert_string_equal(captured(root, "app/b.c.inputs.json"), "mine");
    test_write(root, "ir/" MANIFEST_NAME,
               "{\"version\": 1, \"files\": [{\"path\": \"../build/x\", \"module\": \"x\"}]}");
    assert_contains(capture(root, OF_TARGET("app", "c.c")).messages, "a path inside the folder");
}

static void test_the_manifest_lists_sources_and_no_values(void **state) {
    (void)state;
    const char *root = test_folder();
    test_write(root, "a.c", "USED");
    test_write(root, "a b.h", "");
    assert_status(capture(root, COMMAND("../a.c", "clang -DUSED=1 -D TOKEN=secret1 ../a.c")), 0);
    assert_lacks(captured(root, MANIFEST_NAME), "secret");
    assert_string_equal(in_manifest(root, "files.0.flags"), "-DUSED -DTOKEN");
    assert_string_equal(in_manifest(root, "files.0.sources"), "0 1");
    assert_string_equal(in_manifest(root, "sources.1.name"), "a b.h");
    const char *all = in_manifest(root, "files.0.definitions");
    const char *used = in_manifest(root, "files.0.used_definitions");
    assert_status(capture(root, COMMAND("../a.c", "clang -DUSED=1 -D TOKEN=secret2 ../a.c")), 0);
    assert_string_not_equal(in_manifest(root, "files.0.definitions"), all);
    assert_string_equal(in_manifest(root, "files.0.used_definitions"), used);
    assert_status(capture(root, COMMAND("../a.c", "clang -DUSED=2 -D TOKEN=secret2 ../a.c")), 0);
    assert_string_not_equal(in_manifest(root, "files.0.used_definitions"), used);
    const Ran ran = capture(root, COMMAND("../broken.c", "clang -DA=expected ../broken.c"));
    assert_contains(ran.messages, "error: ... '-O2'");
    assert_lacks(captured(root, MANIFEST_NAME), "expected");
}

static void test_a_failed_capture_marks_what_it_leaves(void **state) {
    (void)state;
    const char *root = test_folder();
    const char *mark = test_format("%s/ir/" UNFINISHED_CAPTURE_NAME, root);
    assert_status(capture(root, OF_TARGET("app", "a.c")), 0);
    assert_status(capture(root, "{"), 2);
    assert_true(file_exists(mark));
    assert_status(capture(root, OF_TARGET("app", "a.c")), 0);
    assert_false(file_exists(mark));
}

static void test_other_languages_are_passed_over(void **state) {
    (void)state;
    const char *root = test_folder();
    assert_status(capture(root, OF_TARGET("app", "a.c") "," OF_TARGET("app", "a.h") "," OF_TARGET(
                                    "app", "fast.S")),
                  0);
    assert_string_equal(in_manifest(root, "passed_over"), "[\"fast.S\"]");
}

static void test_host_code_is_passed_over(void **state) {
    (void)state;
    const char *root = test_folder();
    assert_status(capture(root, COMMAND("../k.cu", "nvcc ../k.cu")), 0);
    assert_string_equal(in_manifest(root, "passed_over"), "[\"k.cu (host code)\"]");
}

static void test_a_project_without_cmake(void **state) {
    (void)state;
    const char *root = test_folder();
    test_write(root, ".git/HEAD", "");
    const char *source = test_write(root, "src/a.c", "");
    write_in_root(root, "build/compile_commands.json", "[" COMMAND("../src/a.c", "clang -O2") "]");
    assert_status(IRLENS_IN(root, "capture", ".", "--out", "ir", "--stage", "O0"), 0);
    assert_contains(captured(root, "src/a.c.O0.ll"), "[-O2][-O0]");
    Manifest manifest;
    Error error;
    assert_succeeds(
        manifest_read(test_arena(), test_format("%s/ir/" MANIFEST_NAME, root), &manifest, &error),
        &error);
    assert_text_equal(manifest_source(test_arena(), &manifest, TEXT("./src/a.c")), source);
    assert_null(manifest_source(test_arena(), &manifest, TEXT("../a.c")).bytes);
    assert_status(IRLENS_IN(root, "capture", ".", "--stage", "fast"), 2);
    assert_contains(IRLENS_IN(root, "capture", "src").messages, "found neither");
}

static void test_cargo(void **state) {
    (void)state;
    const char *root = test_folder();
    test_write(root, "Cargo.toml", "");
    assert_int_equal(setenv("XDG_CACHE_HOME", test_folder(), 1) | unsetenv("CARGO_TARGET_DIR"), 0);
    assert_status(IRLENS_IN(root, "capture", "Cargo.toml", "--out", "ir"), 0);
    assert_string_equal(captured(root, "core/core.lib.ll"), "current\n");
    assert_string_equal(captured(root, "core/core.lib.opt.yaml"), "remark\n");
    assert_string_equal(captured(root, "app/app.bin.ll"), "program\n");
    assert_string_equal(in_manifest(root, "files.3"), "(absent)");
    assert_string_equal(RUN_IN(root, "ls").output, "Cargo.toml\nir\n");
    test_write(root, "broken", "");
    const Ran ran = IRLENS_IN(root, "capture", "Cargo.toml", "--out", "ir");
    assert_status(ran, 2);
    assert_contains(ran.messages, "error: no such name");
    assert_false(file_exists(test_format("%s/ir/app/app.bin.ll", root)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_failure_spares_the_rest),
        cmocka_unit_test(test_a_file_of_the_users_is_not_replaced),
        cmocka_unit_test(test_capturing_again_leaves_only_the_users_files),
        cmocka_unit_test(test_the_manifest_lists_sources_and_no_values),
        cmocka_unit_test(test_a_failed_capture_marks_what_it_leaves),
        cmocka_unit_test(test_other_languages_are_passed_over),
        cmocka_unit_test(test_host_code_is_passed_over),
        cmocka_unit_test(test_a_project_without_cmake),
        cmocka_unit_test(test_cargo),
    };
    const int failures = cmocka_run_group_tests(tests, install_tools, NULL);
    return failures + RUN_ROWS(test_flags, flag_rows) + RUN_ROWS(test_mistake, mistakes) +
           RUN_ROWS(test_linking, linkings);
}
