/* report_test.c: irlens report, on the demo, the samples and small edits. */
#include <unistd.h>

#include "engine/base/files.h"
#include "tests/support/site.h"

static const char *const demo_commits[] = {"0-base", "1-comment", "2-devectorized", "3-rounding",
                                           "4-spills"};

static int ingest_demo(void **state) {
    const char *store = test_format("%s/demo.db", test_folder());
    for (size_t i = 0; i < COUNT_OF(demo_commits); i++)
        assert_status(IRLENS("ingest", test_format("corpus/commits/%s", demo_commits[i]), "--db",
                             store, "--commit", demo_commits[i]),
                      0);
    *state = (void *)store;
    return 0;
}

#define REPORT(store, folder, ...)                                                                 \
    assert_status(IRLENS("report", "--db", store, "--out", folder, __VA_ARGS__), 0)

static void expect_findings_have_pages(const char *site) {
    const json_t *json = test_json(site_read(site, "report.json"));
    const char *lists[] = {"findings", "open"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < json_array_size(json_object_get(json, lists[list])); i++) {
            const Text page =
                text_of(test_json_at(json, test_format("%s.%zu.page", lists[list], i)));
            const size_t hash = text_find(page, "#");
            assert_contains(site_read(site, test_string(text_slice(page, 0, hash))),
                            test_format("id=\"%s\"", page.bytes + hash + 1));
        }
    }
}

static void test_a_regression_shows_with_its_cause(void **state) {
    const char *site = test_folder();
    REPORT(*state, site, "--commit", "2-devectorized");
    site_crawl(site);
    expect_findings_have_pages(site);
    assert_contains(site_read(site, "index.html"), "class=\"verdict error\"");
    const char *function = site_read(site, "mix-o2*/mix_add-??????????.html");
    assert_contains(function, "class=\"cause\"");
    assert_contains(function, "<b>vectorization-lost</b>");
    assert_contains(function, "<g class=\"loop\">");
    assert_contains(function, "uwtable<cite> \"min-legal-vector-width\"=\"0\"");
    assert_contains(function, "<span class=\"n h4\">");
    assert_contains(function,
                    "changed</span> <a href=\"../index.html\"><code>2-devectorized</code>");
    const char *diff = site_read(site, "mix-o2*/mix_add-*.diff.html");
    assert_contains(diff, "<mark>");
    assert_contains(diff, "class=\"code diff source\"");
    assert_contains(diff, "vectorized loop");
    assert_contains(site_read(site, "mix-o2*/add_quiet_voice-*.case.html"), "class=\"grew\"");
    assert_contains(site_read(site, "history.html"), "<title>1-comment: ");
}

static void test_pages_do_not_depend_on_threads_or_earlier_reports(void **state) {
    const char *fresh = test_folder(), *used = test_folder();
    REPORT(*state, fresh, "--commit", "1-comment", "-j", "1");
    REPORT(*state, used, "--commit", "4-spills", "--base", "0-base");
    site_crawl(used);
    test_write(fresh, "source/notes.txt", "mine");
    test_write(used, "source/notes.txt", "mine");
    REPORT(*state, used, "--commit", "1-comment", "-j", "4");
    site_expect_equal(fresh, used);
    assert_contains(site_read(fresh, "index.html"), "class=\"verdict quiet\"");
}

static void test_nothing_of_others_is_removed(void **state) {
    const char *site = test_folder(), *outside = test_folder();
    const char *kept = test_write(outside, "kept.txt", "mine");
    test_write(site, "index.html", "<p>mine");
    const Ran refused = IRLENS("report", "--db", *state, "--out", site);
    assert_status(refused, 2);
    assert_contains(refused.messages, "index.html: irlens did not write this file");
    assert_string_equal(site_read(site, "index.html"), "<p>mine");

    assert_int_equal(symlink(outside, test_format("%s/link", site)), 0);
    test_write(site, "irlens-files.txt",
               test_format("link/kept.txt\n../%s/kept.txt\n%s\n", strrchr(outside, '/') + 1, kept));
    REPORT(*state, site, "--only", "changed", "--force");
    assert_true(file_exists(kept));
}

static void test_a_range_of_only_what_changed(void **state) {
    const char *site = test_folder();
    REPORT(*state, site, "--range", "1-comment..", "--only", "changed");
    site_crawl(site);
    assert_int_equal(site_count(site, "*/report.json"), 4);
    assert_int_equal(site_count(site, "1_comment-*/mix-*"), 0);
    assert_int_equal(site_count(site, "2_devectorized-*/mix_add-*.diff.html"), 2);
    assert_lacks(site_read(site, "index.html"), "0-base</code>");
    expect_findings_have_pages(
        test_string(path_folder(text_of(site_path(site, "4_spills-*/report.json")))));
}

static void test_the_verdict_names_function_effect_and_cause(void **state) {
    const char *const rows[][2] = {
        {"1-comment", "No regression: the compiled code is unchanged.\n"},
        {"2-devectorized",
         "`mix_add` does 9.8 times the work, because its loop is no longer vectorized ("},
        {"3-rounding", "`filter_halve` gives another result in case halve-ramp, because of the "
                       "edit at filter.c:16 ("},
        {"4-spills", "`echo` spills more registers, because of the edit at echo.cu:2 ("},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_contains(IRLENS("check", "--db", *state, "--commit", rows[i][0]).output, rows[i][1]);
        assert_contains(
            IRLENS("check", "--db", *state, "--commit", rows[i][0], "--format", "markdown").output,
            rows[i][1]);
    }
}

/* Adds a function of a header of the system's, whose body is one instruction and a return. */
static void add_foreign_function(Buffer *module, const char *name, int number, int operand) {
    buffer_format(module,
                  "define i32 @%s(i32 %%x) !dbg !%d {\n  %%y = add i32 %%x, %d\n  ret i32 %%y\n}\n"
                  "!%d = distinct !DISubprogram(name: \"%s\", file: !0, line: %d)\n",
                  name, number, operand, number, name, number);
}

static void write_program_with_foreign_code(const char *folder, int operand) {
    SCOPED(buffer_release) Buffer module = {0};
    buffer_add_string(&module,
                      "!0 = !DIFile(filename: \"/usr/include/other.h\", directory: \"\")\n"
                      "define i32 @own() {\n  %y = call i32 @hot(i32 1)\n  ret i32 %y\n}\n");
    add_foreign_function(&module, "hot", 1, 1);
    add_foreign_function(&module, "cold", 2, 1);
    add_foreign_function(&module, "edited", 3, operand);
    test_write(folder, "in/m.ll", buffer_string(&module));
    test_write(folder, "in/m.inputs.json",
               "{\"cases\": [{\"name\": \"go\", \"function\": \"own\", \"args\": []}]}");
}

static void test_foreign_code_gets_a_page_only_if_it_matters(void **state) {
    (void)state;
    const char *folder = test_folder(), *site = test_format("%s/site", folder);
    for (int operand = 1; operand <= 2; operand++) {
        write_program_with_foreign_code(folder, operand);
        assert_status(IRLENS_IN(folder, "run", "in", "--commit", test_format("n%d", operand),
                                "--out", "site"),
                      0);
    }
    site_crawl(site);
    assert_contains(site_read(site, "index.html"), "and none of the changed code was run");
    assert_int_equal(site_count(site, "m-*/own-*.html"), 1);
    assert_int_equal(site_count(site, "m-*/hot-*.html"), 1);
    assert_int_equal(site_count(site, "m-*/edited-*.html"), 2);
    assert_int_equal(site_count(site, "m-*/cold-*.html"), 0);
    assert_status(IRLENS_IN(folder, "report", "--only", "all", "--out", "site"), 0);
    assert_int_equal(site_count(site, "m-*/cold-*.html"), 1);
}

static void test_templates_can_be_replaced(void **state) {
    const char *site = test_folder(), *templates = test_folder();
    test_write(templates, "bar.html", "<header>Nightly {commit}</header>");
    test_write(templates, "drawings.css", ".ours {}");
    REPORT(*state, site, "--only", "changed", "--templates", templates);
    assert_contains(site_read(site, "index.html"), "<header>Nightly 4-spills</header>");
    assert_contains(site_read(site, "assets/irlens.css"), ".ours {}");
}

static void test_mistakes_are_named(void **state) {
    const char *const rows[][3] = {
        {"--range", "1-comment", "takes FIRST..LAST"},
        {"--range", "3-rounding..1-comment", "3-rounding is not among the commits"},
        {"--commit", "absent", "absent"},
        {"--only", "some", "changed"},
        {"--option", "colour=true", "unknown cleanup option"},
        {"--templates", "/no/such/folder", "no such folder of templates"},
        {"--out", "Makefile/site", "Makefile"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Ran ran =
            IRLENS("report", "--db", *state, "--out", test_folder(), rows[i][0], rows[i][1]);
        assert_status(ran, 2);
        assert_contains(ran.messages, rows[i][2]);
    }
}

static void test_awkward_names_stay_text(void **state) {
    (void)state;
    const char *folder = test_folder(), *module = test_read("tests/data/samples/llvm/awkward.ll");
    test_write(folder, "in/<b>.ll", module);
    assert_status(IRLENS_IN(folder, "run", "in", "--commit", "<i>\"", "--out", "a/b/site"), 0);
    const char *site = test_format("%s/a/b/site", folder);
    site_crawl(site);
    uint32_t functions = 0;
    for (const char *at = module; (at = strstr(at + 1, "\ndefine "));)
        functions++;
    assert_int_equal(site_count(site, "b-ll-*/*"), functions + 1);
    assert_int_equal(site_count(site, "*[A-Z]*"), 0);
    assert_int_equal(site_count(folder, "*"), site_count(site, "*") + 2);
    const char *list = site_read(site, "b-ll-*/index.html");
    assert_contains(list, "&lt;script&gt;alert(1)&lt;/script&gt;");
    assert_contains(list, "größe");
    assert_contains(list, "not\\FFutf8\\1B[31m");
    assert_lacks(list, "<i>");
    assert_lacks(site_read(site, "assets/names.js"), "<");

    Error error;
    assert_succeeds(folder_remove(test_format("%s/in", folder), &error), &error);
    assert_status(IRLENS_IN(folder, "report", "--out", "again"), 0);
    site_expect_equal(site, test_format("%s/again", folder));
}

static void test_every_format_has_sound_pages(void **state) {
    (void)state;
    const char *folder = test_folder(), *site = test_format("%s/site", folder);
    const Ran ran = IRLENS("run", "tests/data/samples", "--db", test_format("%s/s.db", folder),
                           "--commit", "samples", "--out", site);
    assert_true(ran.status == 0 || ran.status == 2);
    assert_true(site_crawl(site) > 300);
}

static void test_what_was_lost_keeps_its_links(void **state) {
    (void)state;
    const char *folder = test_folder(), *site = test_format("%s/irlens-report", folder);
    test_write(folder, "1/a.ll",
               "@limit = global i32 1\n"
               "define i32 @gone() { ret i32 1 }\n"
               "define i32 @old_name(i32 %x) { %y = mul i32 %x, 3\n ret i32 %y }\n"
               "define i32 @divide(i32 %x) { %y = sdiv i32 6, 2\n ret i32 %y }\n");
    test_write(folder, "1/b.ll", "define i32 @b() { ret i32 2 }\n");
    test_write(folder, "1/c.ll", "define i32 @c() { ret i32 3 }\n");
    test_write(folder, "2/a.ll",
               "@limit = global i32 2\n"
               "define i32 @new_name(i32 %x) { %y = mul i32 %x, 3\n ret i32 %y }\n"
               "define i32 @divide(i32 %x) { %y = sdiv i32 6, %x\n ret i32 %y }\n");
    test_write(folder, "2/b.ll", "define i32 @b() { ret i32");
    const char *inputs =
        "{\"cases\": [{\"name\": \"zero\", \"function\": \"divide\", \"args\": [0]},"
        "{\"name\": \"lost\", \"function\": \"gone\", \"args\": []}]}";
    test_write(folder, "1/a.inputs.json", inputs);
    test_write(folder, "2/a.inputs.json", inputs);
    assert_status(IRLENS_IN(folder, "ingest", "1", "--commit", "1"), 0);
    assert_status(IRLENS_IN(folder, "run", "2", "--commit", "2"), 2);
    site_crawl(site);
    expect_findings_have_pages(site);
    assert_contains(site_read(site, "index.html"), "b.ll:");
    assert_contains(site_read(site, "a-*/gone-*.html"), "class=\"chip removed\"");
    assert_contains(site_read(site, "a-*/new_name-*.html"), "was old_name");
    assert_contains(site_read(site, "a-*/limit-*.diff.html"), "<mark><u>2</u></mark>");
    assert_contains(site_read(site, "a-*/zero-*.case.html"), "Where it stopped");

    const Ran alone = IRLENS_IN(folder, "diff", "1", "2", "--html");
    assert_contains(alone.output, "<style nonce=");
    assert_contains(alone.output, "<mark><var>%x</var></mark>");
    assert_contains(alone.output, "b.ll:");
    assert_lacks(alone.output, " src=\"");
}

static void test_an_open_finding_outlasts_an_unreadable_file(void **state) {
    (void)state;
    const char *folder = test_folder(), *site = test_format("%s/irlens-report", folder);
    test_write(folder, "1/mix.O2.ll", test_read("corpus/commits/1-comment/mix.O2.ll"));
    test_write(folder, "2/mix.O2.ll", test_read("corpus/commits/2-devectorized/mix.O2.ll"));
    test_write(folder, "3/mix.O2.ll", "define void @mix_add(");
    assert_status(IRLENS_IN(folder, "ingest", "1"), 0);
    assert_status(IRLENS_IN(folder, "ingest", "2"), 0);
    assert_status(IRLENS_IN(folder, "ingest", "3"), 2);
    assert_status(IRLENS_IN(folder, "run", "3", "--commit", "4"), 2);
    site_crawl(site);
    expect_findings_have_pages(site);
    assert_contains(site_read(site, "mix-*/mix_add-*.html"), "<b>vectorization-lost</b>");
}

static void test_noise_stays_off_the_pages(void **state) {
    (void)state;
    const char *folder = test_folder(), *site = test_format("%s/irlens-report", folder);
    const char *module = "define i16 @f(i8 %x, ptr %p) {\n"
                         "  %first = load i8, ptr %p, !noundef !0\n"
                         "  %old = load i8, ptr %p, !range !1\n"
                         "  %wide = zext i8 %x to i16\n"
                         "  %y = mul i16 %wide, 151\n"
                         "  ret i16 %y\n}\n"
                         "!0 = !{}\n!1 = !{i8 -9, i8 9}\n";
    const char *remarks = "--- !Passed\nPass: inline\nName: Inlined\nFunction: f\n"
                          "Args:\n  - String: 'g inlined with (cost=15)'\n...\n";
    test_write(folder, "1/a.ll", module);
    test_write(folder, "1/a.opt.yaml", remarks);
    test_write(folder, "2/a.ll", test_replace(module, "i8 9", "i8 8"));
    test_write(folder, "2/a.opt.yaml", test_replace(remarks, "15", "20"));
    test_write(folder, "2/a.inputs.json",
               "{\"cases\": [{\"name\": \"c\", \"function\": \"f\","
               " \"args\": [255, {\"zeros\": 1}]}]}");
    assert_status(IRLENS_IN(folder, "ingest", "1"), 0);
    assert_status(IRLENS_IN(folder, "run", "2"), 0);
    const char *diff = site_read(site, "a-*/f-*.diff.html");
    assert_contains(diff, "!range");
    assert_lacks(diff, "!noundef");
    assert_lacks(diff, "cost=");
    const char *function = site_read(site, "a-*/f-??????????.html");
    assert_contains(function, "cost=20");
    assert_contains(function, "!noundef");
    assert_contains(function, "0..38505");
    assert_contains(function, "-27031 signed");
}

static void test_every_function_is_in_the_json(void **state) {
    const char *site = test_folder();
    REPORT(*state, site, "--commit", "0-base");
    const json_t *first = test_json(site_read(site, "functions.json"));
    assert_string_equal(
        test_format("%zu", json_array_size(json_object_get(first, "functions"))),
        test_json_at(test_json(site_read(site, "report.json")), "checked.functions"));
    assert_string_equal(test_json_at(first, "functions.0.status"), "null");
    assert_contains(site_read(site, test_json_at(first, "functions.0.page")), "id=\"code\"");

    REPORT(*state, site, "--commit", "2-devectorized", "--only", "changed");
    const char *later = site_read(site, "functions.json");
    assert_contains(later, "{\"name\": \"mix_add\", \"status\": \"changed\"");
    assert_contains(later, "{\"name\": \"mix_peak\", \"status\": \"same\"");
    assert_contains(later, "\"page\": null, \"metrics\": {\"instructions\": 41,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_regression_shows_with_its_cause),
        cmocka_unit_test(test_pages_do_not_depend_on_threads_or_earlier_reports),
        cmocka_unit_test(test_nothing_of_others_is_removed),
        cmocka_unit_test(test_a_range_of_only_what_changed),
        cmocka_unit_test(test_the_verdict_names_function_effect_and_cause),
        cmocka_unit_test(test_foreign_code_gets_a_page_only_if_it_matters),
        cmocka_unit_test(test_templates_can_be_replaced),
        cmocka_unit_test(test_mistakes_are_named),
        cmocka_unit_test(test_an_open_finding_outlasts_an_unreadable_file),
        cmocka_unit_test(test_every_function_is_in_the_json),
        cmocka_unit_test(test_noise_stays_off_the_pages),
        cmocka_unit_test(test_awkward_names_stay_text),
        cmocka_unit_test(test_every_format_has_sound_pages),
        cmocka_unit_test(test_what_was_lost_keeps_its_links),
    };
    return cmocka_run_group_tests(tests, ingest_demo, NULL);
}
