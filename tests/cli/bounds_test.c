/* bounds_test.c: an input cannot make irlens store or publish a private file. */
#include "tests/support/support.h"

/* Each script runs in project/, whose ir/ has a module that prints the first line of a case's file.
 * private/ lies beside the project. `secret FILE` writes a file that must not be published. */
static const char prelude[] =
    "set -ex\n"
    "irlens() { \"$0\" \"$@\"; }\n"
    "secret() { mkdir -p \"$(dirname \"$1\")\"; echo 'TOKEN=MadeUpSecret' >\"$1\"; }\n"
    "case_file() {\n"
    "  echo '{\"cases\": [{\"name\": \"c\", \"argv\": [\"a\"], \"files\": {\"in\": \"'$1'\"}}]}' "
    ">ir/a.inputs.json\n"
    "}\n"
    "debug_info() { printf '.file 1 \"%s\" %s\\n.text\\n.type f,@function\\nf:\\n.loc 1 1 1\\n"
    "ret\\n.size f,.-f\\n' \"$1\" \"$2\" >ir/b.s; }\n"
    "manifest() {\n"
    "  echo '{\"version\": 1, \"files\": [], \"source_roots\": [{\"prefix\": \"\", \"folder\": "
    "\"'$(realpath $1)'\"}]}' >ir/irlens-manifest.json\n"
    "}\n"
    "secret ../private/key; secret ../private/notes.c; secret ../private/config.json\n";

static const char module[] = "@name = constant [3 x i8] c\"in\\00\"\n"
                             "@mode = constant [2 x i8] c\"r\\00\"\n"
                             "@line = global [80 x i8] zeroinitializer\n"
                             "declare ptr @fopen(ptr, ptr)\n"
                             "declare ptr @fgets(ptr, i32, ptr)\n"
                             "declare i32 @puts(ptr)\n"
                             "define i32 @main() {\n"
                             "  %file = call ptr @fopen(ptr @name, ptr @mode)\n"
                             "  call ptr @fgets(ptr @line, i32 80, ptr %file)\n"
                             "  call i32 @puts(ptr @line)\n"
                             "  ret i32 0\n"
                             "}\n";

typedef struct {
    const char *name, *script;
    const char *arguments; /* of `irlens run` */
    const char *refusal;   /* NULL if the file is to be read */
    int status;
} Row;

#define OUTSIDE "leads outside the given folders"
#define NO_SOURCE "is no source code"
#define HIDDEN "a hidden file"
#define STRAY "leads to another kind of file"

static const Row rows[] = {
    {"a case's file inside", "secret ir/data/x; case_file data/x", "ir"},
    {"a case's file by a relative path", "case_file ../../private/key", "ir", OUTSIDE, 2},
    {"a case's file by an absolute path", "case_file $(realpath ../private/key)", "ir", OUTSIDE, 2},
    {"a case's file by a link", "ln -s ../../private/key ir/x; case_file x", "ir", OUTSIDE, 2},
    {"a case's file in a linked folder", "ln -s ../../private ir/d; case_file d/key", "ir", OUTSIDE,
     2},
    {"a case's file in a folder of a longer name", "secret ir2/x; case_file ../ir2/x", "ir",
     OUTSIDE, 2},
    {"a case's file in a source root", "secret data/x; case_file ../data/x", "ir --source-root ."},
    {"a case's file in a captured project", "secret x; manifest .; case_file ../x", "ir"},
    {"a case's file in a manifest's other root", "manifest ..; case_file ../../private/key", "ir",
     OUTSIDE, 2},
    {"a case's file that is hidden", "secret .netrc; case_file ../.netrc", "ir --source-root .",
     HIDDEN, 2},
    {"a case's file that is git's", "secret .git/config; case_file ../.git/config", ".", HIDDEN, 2},
    {"a source", "secret src/x.c; debug_info src/x.c", "ir --source-root ."},
    {"a header without an extension",
     "secret src/Core; echo '#pragma once' >>src/Core; debug_info src/Core", "."},
    {"debug info that names .env", "secret .env; debug_info .env", ".", NO_SOURCE},
    {"debug info that names git's settings", "secret .git/config; debug_info .git/config", ".",
     NO_SOURCE},
    {"debug info that names a key", "secret ci/id_rsa; manifest .; debug_info ci/id_rsa", "ir",
     NO_SOURCE},
    {"a source that is a link to a key", "secret k.pem; ln -s k.pem x.c; debug_info x.c", ".",
     NO_SOURCE},
    {"a source that is a link to the outside", "ln -s ../private/notes.c x.c; debug_info x.c", ".",
     OUTSIDE},
    {"a source in a manifest's other root", "manifest ../private; debug_info notes.c", "ir",
     OUTSIDE},
    {"a source in a project elsewhere that the compiler has read",
     "manifest ../private; debug_info notes.c \"md5 0x$(md5sum <../private/notes.c | cut -c-32)\"",
     "ir"},
    {"a module that is a link to a key", "ln -s ../../private/key ir/k.ll", "ir", STRAY, 2},
    {"a module that is a link to .env", "secret .env; ln -s ../.env ir/k.s", ".", STRAY, 2},
    {"a module that is a link to text with labels",
     "printf 'token:\\n  MadeUpSecret\\n' >../private/t; ln -s ../../private/t ir/k.s", "ir", STRAY,
     2},
    {"cases that are a link to settings", "ln -s ../../private/config.json ir/a.inputs.json",
     "ir/a.ll", STRAY, 2},
    {"a manifest that is a link", "ln -s ../../private/config.json ir/irlens-manifest.json", "ir",
     STRAY, 2},
    {"a module that is a link to a module",
     "(cat ir/a.ll; echo '; MadeUpSecret') >../private/m.ll; ln -s ../../private/m.ll ir/b.ll",
     "ir"},
};

static Ran run_script(const char *folder, const char *script) {
    return RUN_IN(folder, "sh", "-c", test_format("%s%s", prelude, script), test_irlens());
}

static const char *make_project(void) {
    const char *project = test_format("%s/project", test_folder());
    test_write(project, "ir/a.ll", module);
    return project;
}

static void test_row(void **state) {
    const Row *row = *state;
    const char *project = make_project();
    assert_status(run_script(project, row->script), 0);
    const Ran ran = RUN_IN(project, "sh", "-c", test_format("exec \"$0\" run %s", row->arguments),
                           test_irlens());
    assert_status(ran, row->status);
    assert_status(RUN_IN(project, "grep", "-rq", "MadeUpSecret", "irlens-report"),
                  row->refusal ? 1 : 0);
    if (!row->refusal)
        return;
    assert_contains(ran.messages, row->refusal);
    assert_lacks(ran.messages, "MadeUpSecret");
    const char *query = "SELECT count(*) FROM files WHERE size = length('TOKEN=MadeUpSecret') + 1";
    assert_contains(IRLENS_IN(project, "query", query, "--format", "csv").output, "\n0\n");
}

static void test_by_hand(void **state) {
    (void)state;
    const char *project = make_project();
    assert_status(run_script(project, "case_file ../../private/key"), 0);
    static const char *const commands[] = {"exec", "trace"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const Ran ran = IRLENS_IN(project, commands[i], "ir/a.ll", "--inputs", "ir/a.inputs.json");
        assert_status(ran, 2);
        assert_contains(ran.messages, OUTSIDE);
        assert_status(IRLENS_IN(project, commands[i], "ir/a.ll", "--inputs", "ir/a.inputs.json",
                                "--source-root", "../private"),
                      0);
    }
    assert_status(run_script(project, "secret data/x; case_file ../data/x"), 0);
    assert_status(IRLENS_IN(project, "exec", "ir/a.ll", "--inputs", "ir/a.inputs.json"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_by_hand)};
    return RUN_ROWS(test_row, rows) + cmocka_run_group_tests(tests, NULL, NULL);
}
