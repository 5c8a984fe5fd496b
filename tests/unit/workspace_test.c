/* workspace_test.c: the mirror follows the working tree or a commit, and the project stays as it
 * is. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/project/workspace.h"
#include "tests/support/support.h"

#define GIT "git -c user.name=a -c user.email=a@b -c protocol.file.allow=always"
#define COMMIT GIT " add -A && " GIT " commit -qm change"

static const char *shell(const char *folder, const char *command) {
    const Ran ran = RUN_IN(folder, "sh", "-ec", command);
    assert_status(ran, 0);
    return ran.output;
}

static const char *listing(const Workspace *workspace) {
    return shell(workspace->mirror.bytes,
                 "find . -name .git -prune -o ! -type d -print | cut -c3- | LC_ALL=C sort | xargs");
}

static void open_workspace(const char *project, Workspace *workspace) {
    setenv("XDG_CACHE_HOME", test_folder(), 1);
    Error error;
    assert_succeeds(workspace_open(test_arena(), project, TEXT(""), workspace, &error), &error);
}

static void sync_to(const Workspace *workspace, const char *commit) {
    Error error;
    assert_succeeds(workspace_sync(workspace, commit, &error), &error);
}

static void test_working_tree_and_commits(void **state) {
    (void)state;
    const char *project = test_folder();
    shell(project, "git init -q; mkdir d; echo 1 >a; echo 1 >same; echo 1 >d/f; ln -s a link;"
                   "touch run Cargo.toml; chmod +x run; printf 'Cargo.lock\\nlog\\n' >.gitignore;"
                   "touch Cargo.lock log; " COMMIT "; " GIT " tag -am v1 v1;"
                   "echo 2 >a; rm -r d; echo 2 >d; " COMMIT "; echo 3 >a; touch new irlens.db;"
                   "mkdir out; touch out/CMakeCache.txt out/made");
    const char *survey = "find . -type f -exec md5sum {} + | sort";
    const char *before = shell(project, survey);
    SCOPED(workspace_release) Workspace workspace = {0};
    open_workspace(project, &workspace);
    const char *mirror = workspace.mirror.bytes;
    sync_to(&workspace, NULL);
    assert_string_equal(listing(&workspace),
                        ".gitignore Cargo.lock Cargo.toml a d link new run same\n");
    assert_string_equal(shell(mirror, "test -x run -a -L link -a ! -x a; cat link"), "3\n");
    assert_contains(shell(mirror, "git describe --dirty"), "v1-1-g");
    const char *time = shell(mirror, "touch built; stat -c %y same");

    sync_to(&workspace, "v1");
    assert_string_equal(listing(&workspace),
                        ".gitignore Cargo.lock Cargo.toml a built d/f link run same\n");
    assert_string_equal(shell(mirror, "cat a; git describe --dirty"), "1\nv1\n");
    assert_string_equal(shell(mirror, "stat -c %y same"), time);
    assert_string_equal(shell(project, survey), before);

    Error error;
    assert_false(workspace_sync(&workspace, "absent", &error));
    assert_contains(error.message, "lacks the commit absent");
}

static void test_taking_files(void **state) {
    (void)state;
    const char *project = test_folder();
    shell(project, "git init -q; echo 1 >a; touch same old; " COMMIT "; echo 2 >a; mv old new");
    SCOPED(workspace_release) Workspace workspace = {0};
    open_workspace(project, &workspace);
    sync_to(&workspace, NULL);
    TextVector paths;
    Error error;
    assert_succeeds(workspace_list_changes(test_arena(), &workspace, "HEAD", &paths, &error),
                    &error);
    assert_int_equal(paths.count, 3);
    assert_succeeds(workspace_take_files(&workspace, "HEAD", &paths, &error), &error);
    assert_string_equal(listing(&workspace), "a old same\n");
    assert_string_equal(shell(workspace.mirror.bytes, "cat a"), "1\n");
    assert_succeeds(workspace_list_changes(test_arena(), &workspace, "HEAD", &paths, &error),
                    &error);
    assert_int_equal(paths.count, 3);
    sync_to(&workspace, NULL);
    assert_string_equal(listing(&workspace), "a new same\n");
    assert_string_equal(shell(workspace.mirror.bytes, "cat a"), "2\n");
}

static void test_submodule(void **state) {
    (void)state;
    const char *folder = test_folder();
    shell(folder, "git init -q inner; cd inner; echo 1 >f; " COMMIT "; cd ..; git init -q outer;"
                  "cd outer; mkdir app; touch app/g; " GIT " submodule add -q ../inner sub; " COMMIT
                  "; cd sub; echo 2 >f; " COMMIT);
    SCOPED(workspace_release) Workspace workspace = {0};
    open_workspace(test_format("%s/outer/app", folder), &workspace);
    sync_to(&workspace, NULL);
    assert_string_equal(shell(workspace.source.bytes, "cat g ../sub/f"), "2\n");
    sync_to(&workspace, "HEAD");
    assert_string_equal(shell(workspace.source.bytes, "cat g ../sub/f"), "1\n");
}

static void test_outside_git(void **state) {
    (void)state;
    const char *folder = test_folder();
    shell(folder, "echo 1 >outer; mkdir p; cd p; mkdir build target report src;"
                  "touch src/a.c src/a.o build/CMakeCache.txt target/CACHEDIR.TAG irlens.db "
                  "report/irlens-files.txt; printf '\\177ELF' >program; ln -s ../outer link");
    SCOPED(workspace_release) Workspace workspace = {0};
    open_workspace(test_format("%s/p", folder), &workspace);
    sync_to(&workspace, NULL);
    assert_string_equal(listing(&workspace), "link program src/a.c\n");
    /* The program has no counters, so make must take it for out of date, after each sync. */
    const char *is_outdated = "test program -ot src/a.c; echo built >program; cat link";
    assert_string_equal(shell(workspace.mirror.bytes, is_outdated), "1\n");
    sync_to(&workspace, NULL);
    shell(workspace.mirror.bytes, is_outdated);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_working_tree_and_commits), cmocka_unit_test(test_taking_files),
        cmocka_unit_test(test_submodule), cmocka_unit_test(test_outside_git)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
