/* report_html_test.c: escaping, spellings, paths and the template language. */
#include "report/html/markup.h"
#include "report/html/template.h"
#include "report/paths.h"
#include "report/site/observed.h"
#include "tests/support/support.h"

static const char *finish(Buffer *buffer) { return buffer_finish(buffer, test_arena()).bytes; }

typedef struct {
    const char *name;
    void (*spell)(Buffer *out, Text text);
    const char *text, *expected;
} TextCase;

static void spell_nine_ends(Buffer *out, Text text) { spell_ends(out, text, 9); }

static const TextCase text_cases[] = {
    {"a long name keeps its end", spell_nine_ends, "nächtlich-1234", "nä…h-1234"},
    {"a name that just fits stays", spell_nine_ends, "nächtlich", "nächtlich"},
    {"markup is escaped", markup_text, "<a b=\"&\">", "&lt;a b=&quot;&amp;&quot;&gt;"},
    {"content keeps quotes", markup_content, "\"<\"", "\"&lt;\""},
    {"broken UTF-8 is spelt out", markup_text, "é\xff\x01\t\n", "é\\FF\\01\t\n"},
    {"a short name stays", spell_short_name, "f<int>(int)", "f<int>(int)"},
    {"template arguments collapse", spell_short_name,
     "std::vector<long, std::allocator<long> >::push_back(long const&, int)",
     "std::vector<…>::push_back(…)"},
    {"a Rust impl keeps its head", spell_short_name,
     "<alloc::vec::Vec<T, alloc::Global> as core::ops::Drop>::drop",
     "<alloc::vec::Vec<…> as core::ops::Drop>::drop"},
    {"a shift operator opens nothing", spell_short_name,
     "Stream::operator<<(std::basic_string<char, std::char_traits<char> > const&)",
     "Stream::operator<<(…)"},
};

static void test_text(void **state) {
    const TextCase *row = *state;
    Buffer out = {0};
    row->spell(&out, text_of(row->text));
    assert_string_equal(finish(&out), row->expected);
}

typedef struct {
    const char *name; /* the number grouped, in brief, and as growth */
    uint64_t before, after;
} NumberCase;

static const NumberCase number_cases[] = {
    {"0 0 −100%", 5, 0},
    {"1,036 1036 +4%", 1000, 1036},
    {"1,003 1003 +0.3%", 1000, 1003},
    {"5,125 5125 ×9.8", 523, 5125},
    {"12,335 12.3k +23%", 10000, 12335},
    {"100,001 100k +<0.1%", 100000, 100001},
    {"18,446,744,073,709,551,615 18.4E ×18.4E", 1, UINT64_MAX},
};

static void test_number(void **state) {
    const NumberCase *row = *state;
    Buffer out = {0};
    MARKUP_FORMAT(&out, "%n ", row->after);
    spell_brief(&out, row->after);
    buffer_add_byte(&out, ' ');
    spell_growth(&out, row->before, row->after);
    assert_string_equal(finish(&out), row->name);
}

static void test_paths_are_safe_and_distinct(void **state) {
    (void)state;
    const char *names[] = {"f", "F", "../f", "f/", "", ".", "..", "con", "é", "index", "a?b#c%41"};
    const char *paths[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Buffer path = {0};
        page_of_function((FunctionName){TEXT("../m"), TEXT("ll"), text_of(names[i])}, &path);
        paths[i] = finish(&path);
        assert_int_equal(strspn(paths[i], "abcdefghijklmnopqrstuvwxyz0123456789_-./"),
                         strlen(paths[i]));
        assert_lacks(paths[i], "..");
        assert_ptr_equal(strchr(paths[i], '/'), strrchr(paths[i], '/'));
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(paths[i], paths[j]);
    }
}

typedef struct {
    const char *name, *template, *expected; /* the page, or part of the error */
    bool refused;
} TemplateCase;

static const TemplateCase template_cases[] = {
    {"a value is escaped", "<b title='x {text}'>{text}</b>",
     "<b title=\"x &lt;&quot;\">&lt;&quot;</b>"},
    {"markup stays only in content", "<b title='{markup}'>{markup}</b>",
     "<b title=\"&lt;hr&gt;\"><hr></b>"},
    {"an empty attribute is left out", "<a href='{absent}'>x</a>", "<a>x</a>"},
    {"conditions", "<group><b if='text'/><i unless='text'/><u if='absent'/><br if='rows'/></group>",
     "<b></b><br>"},
    {"a loop sees its item and the page",
     "<b each='rows' unless='skip'>{cell}{text}{page.text}</b>",
     "<b>1&lt;&quot;</b><b>3&lt;&quot;</b>"},
    {"indentation goes", "<group>\n  <b>a\n  b</b> <i/>\n</group>", "<b>a b</b> <i></i>"},
    {"a tag left open", "<p>\n<b></p>", "absent.html:2:", true},
    {"a brace left open", "<p>\n<b>{text</b></p>", "absent.html:2: expected '}'", true},
    {"a value in a handler", "<b onclick='{text}'/>", "cannot be used safely", true},
    {"an inline script", "<script>{text}</script>", "blocks an inline script", true},
    {"an unknown include", "<include file='x.html'/>", "no template called x.html", true},
    {"an endless include", "<include file='absent.html'/>", "nested too deeply", true},
};

static void test_template(void **state) {
    const TemplateCase *row = *state;
    const char *folder = test_folder();
    test_write(folder, "absent.html", row->template);
    Templates templates;
    Error error;
    Buffer out = {0};
    if (row->refused) {
        assert_false(templates_load(test_arena(), folder, &templates, &error));
        error_describe(&error, &out);
        assert_contains(finish(&out), row->expected);
        return;
    }
    assert_succeeds(templates_load(test_arena(), folder, &templates, &error), &error);
    View *view = view_new(test_arena());
    view_string(view, "text", "<\"");
    Buffer markup = {0};
    MARKUP(&markup, "<hr>");
    view_take_markup(view, "markup", &markup);
    for (int cell = 1; cell <= 3; cell++) {
        View *item = view_item(view, "rows");
        view_number(item, "cell", cell);
        view_flag(item, "skip", cell == 2);
    }
    template_render(templates_find(&templates, "absent.html"), view, &out);
    assert_string_equal(finish(&out), row->expected);
}

typedef struct {
    const char *name; /* what is shown for both cases together */
    Observation cases[2];
} ObservedCase;

#define SEEN(kind, least, greatest)                                                                \
    { least, greatest, least, greatest, kind, least == greatest, UINT32_MAX }
#define HALF UINT64_C(0x3FE0000000000000)
#define MINUS_TWO UINT64_C(0xC000000000000000)

static const ObservedCase observed_cases[] = {
    {"7", {SEEN(VALUE_INTEGER, 7, 7), SEEN(VALUE_NONE, 0, 0)}},
    {"-1..7", {SEEN(VALUE_INTEGER, 7, 7), SEEN(VALUE_INTEGER, UINT64_MAX, UINT64_MAX)}},
    {"-2 .. 0.5", {SEEN(VALUE_FLOAT, HALF, HALF), SEEN(VALUE_FLOAT, MINUS_TWO, MINUS_TWO)}},
    {"null at times", {SEEN(VALUE_POINTER, 64, 96), SEEN(VALUE_POINTER, 0, 0)}},
    {"first 1.5, last 2.5", {SEEN(VALUE_TEXT, 0, 0), SEEN(VALUE_TEXT, 1, 1)}},
    {"was Float64 all 40 times: 1.5", {{0, 0, 0, 0, VALUE_TEXT, true, 2}, SEEN(VALUE_TEXT, 0, 0)}},
};

static void test_observed(void **state) {
    const ObservedCase *row = *state;
    const Text texts[] = {TEXT("1.5"), TEXT("2.5"), TEXT("Float64 all 40 times")};
    Observed *observed = NULL;
    for (uint32_t run = 0; run < 2; run++) {
        Observation seen = row->cases[run];
        const FunctionProfile function = {.observations = &seen, .statement_count = 1};
        observed_add(test_arena(), &observed, run, &function, texts);
    }
    Buffer out = {0};
    observed_spell(&observed->values[0], &out);
    assert_string_equal(finish(&out), row->name);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_paths_are_safe_and_distinct)};
    return RUN_ROWS(test_text, text_cases) + RUN_ROWS(test_number, number_cases) +
           RUN_ROWS(test_observed, observed_cases) + RUN_ROWS(test_template, template_cases) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
