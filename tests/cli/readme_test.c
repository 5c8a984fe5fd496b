/* readme_test.c: the README's session runs as it is written, and the docs' links lead somewhere. */
#include <unistd.h>

#include "engine/base/files.h"
#include "tests/support/support.h"

static void test_session(void **state) {
    (void)state;
    const char *folder = test_folder(), *output = NULL;
    test_write(folder, "build/.keep", "");
    assert_int_equal(symlink(test_irlens(), test_format("%s/build/irlens", folder)), 0);
    assert_status(RUN("cp", "-r", "corpus", folder), 0);
    Text rest = text_of(strstr(test_read("README.md"), "```console\n") + strlen("```console\n"));
    for (Text line; text_split(&rest, '\n', &line) && !text_is(line, "```");) {
        if (!text_skip(&line, "$ ")) {
            assert_contains(output, test_string(line));
            continue;
        }
        const Ran ran = RUN_IN(folder, "sh", "-c", test_string(line));
        assert_status(ran, text_contains(line, "irlens diff"));
        assert_string_not_equal(output = ran.output, "");
    }
    assert_non_null(output);
}

static void check_links(const char *folder, const char *page) {
    for (const char *at = test_read(test_format("%s/%s", folder, page)); (at = strstr(at, "]("));) {
        at += 2;
        const char *target = test_string((Text){at, strcspn(at, "#)")});
        if (*target && !strpbrk(target, ": ,") &&
            access(test_format("%s/%s", folder, target), F_OK) != 0)
            fail_msg("%s links to %s, which does not exist", page, target);
    }
}

static void test_links(void **state) {
    (void)state;
    TextVector pages = {0};
    Error error;
    assert_succeeds(folder_list(test_arena(), "docs", &pages, &error), &error);
    check_links(".", "README.md");
    for (uint32_t i = 0; i < pages.count; i++)
        if (text_ends_with(pages.items[i], ".md"))
            check_links("docs", pages.items[i].bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_session),
                                       cmocka_unit_test(test_links)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
