/* cases_test.c: inputs files, read and written. */
#include "engine/model/cases/cases.h"
#include "tests/support/support.h"

static CaseFile read_cases(const char *json) {
    const Source source = test_source("x.inputs.json", json);
    CaseFile file;
    Error error;
    assert_succeeds(cases_read(test_arena(), &source, NULL, &file, &error), &error);
    return file;
}

static CaseFile with_keys(const char *keys) {
    return read_cases(test_format("{\"cases\": [{\"name\": \"a\", \"function\": \"f\", %s},"
                                  "{\"name\": \"b\", \"argv\": []}]}",
                                  keys));
}

typedef struct {
    const char *name, *given, *expected;
} Row;

static const Row mistakes[] = {
    {"misspelt key", "\"arsg\": []", "arsg: unknown key; the nearest is 'args'"},
    {"misspelt buffer key", "\"args\": [1, {\"u8\": [1], \"repaet\": 2}]",
     "args[1].repaet: unknown key; the nearest is 'repeat'"},
    {"args as an object", "\"args\": {}", "args: expected a list"},
    {"bare text", "\"args\": [\"hello\"]", "args[0]: \"hello\" is not a number"},
    {"element too large", "\"args\": [{\"u8\": [1, 256]}]", "args[0].u8[1]: 256 does not fit u8"},
    {"element too small", "\"args\": [{\"i8\": [-129]}]", "args[0].i8[0]: -129 does not fit i8"},
    {"fraction", "\"args\": [{\"i32\": [1.5]}]", "1.5 does not fit i32"},
    {"odd hex", "\"args\": [{\"hex\": \"abc\"}]", "args[0].hex: expected pairs of hex digits"},
    {"two contents", "\"args\": [{\"zeros\": 1, \"hex\": \"00\"}]", "has both 'zeros' and 'hex'"},
    {"no content", "\"args\": [{}]", "args[0]: expected 'zeros'"},
    {"negative size", "\"args\": [{\"zeros\": -1}]", "args[0].zeros: expected a whole number"},
    {"too large", "\"args\": [{\"zeros\": 1000000000, \"repeat\": 1000000000}]", "buffers exceed"},
    {"size too small", "\"args\": [{\"string\": \"abc\", \"size\": 3}]",
     "size: the content takes 4"},
    {"pointer past the end", "\"args\": [{\"zeros\": 12, \"pointers\": {\"8\": null}}]",
     "args[0].pointers.8: no pointer fits"},
    {"number as a pointer", "\"args\": [{\"zeros\": 8, \"pointers\": {\"0\": 1}}]",
     "expected a pointer"},
    {"unknown object", "\"args\": [{\"object\": \"o\"}]", "objects have no 'o'"},
    {"address with more", "\"args\": [{\"address\": 1, \"offset\": 2}]", "'address' alone"},
    {"known beyond args", "\"args\": [1], \"known\": [1]", "known[0]: expected the position"},
    {"unknown outcome", "\"expect\": {\"outcome\": \"fine\"}", "expect.outcome: expected returned"},
    {"function and argv", "\"argv\": []", "either 'function' or"},
    {"path as a number", "\"files\": {\"in\": 3}", "files.in: expected a string"},
};

static void test_mistake_stays_with_its_case(void **state) {
    const Row *row = *state;
    const CaseFile file = with_keys(row->given);
    assert_contains(test_string(file.cases.items[0].mistake), row->expected);
    assert_text_equal(file.cases.items[1].mistake, "");
}

static const Row spellings[] = {
    {"integer", "-7", "-7"},
    {"boolean", "true", "1"},
    {"real", "0.1", "0.1"},
    {"negative zero", "-0.0", "-0.0"},
    {"beyond a double's integers", "9007199254740993", "\"9007199254740993\""},
    {"hexadecimal", "\"0x1e\"", "\"0x1e\""},
    {"infinity", "\"-inf\"", "\"-inf\""},
    {"list", "[null, {\"address\": 8}]", "[null,{\"address\":8}]"},
    {"elements", "{\"i16\": [-2, 258], \"repeat\": 3}", "{\"i16\":[-2,258],\"repeat\":3}"},
    {"floats", "{\"f32\": [1.5, \"inf\"]}", "{\"f32\":[1.5,\"inf\"]}"},
    {"string", "{\"string\": \"a\\n\"}", "{\"string\":\"a\\n\"}"},
    {"sizes as others write them", "{\"zeros\": 4.0, \"repeat\": \"2\"}", "{\"zeros\":8}"},
    {"repeated zeros", "{\"zeros\": 4, \"repeat\": 2}", "{\"zeros\":8}"},
    {"graph",
     "{\"hex\": \"01\", \"size\": 16, \"pointers\": {\"8\": {\"global\": \"g\", \"offset\": 4}}}",
     "{\"hex\":\"01\",\"size\":16,\"pointers\":{\"8\":{\"global\":\"g\",\"offset\":4}}}"},
};

static void test_value_is_written(void **state) {
    const Row *row = *state;
    const CaseFile file = with_keys(test_format("\"args\": [%s]", row->given));
    Buffer out = {0};
    assert_text_equal(file.cases.items[0].mistake, "");
    case_value_write(file.cases.items[0].arguments.items, &out);
    json_t *written = test_json(test_format("[%s]", buffer_string(&out)));
    assert_true(json_equal(written, test_json(test_format("[%s]", row->expected))));
    buffer_release(&out);
}

static const Row unusable[] = {
    {"not JSON", "{\"cases\": [\n}", "x.inputs.json:2:1: "},
    {"no cases", "{}", "cases: expected a list"},
    {"misspelt top key", "{\"case\": []}", "the nearest is 'cases'"},
    {"link as text", "{\"cases\": [], \"link\": \"a\"}", "link: expected a list"},
};

static void test_unusable_file(void **state) {
    const Row *row = *state;
    const Source source = test_source("x.inputs.json", row->given);
    Error error;
    Buffer message = {0};
    assert_false(cases_read(test_arena(), &source, NULL, &(CaseFile){0}, &error));
    error_describe(&error, &message);
    assert_contains(buffer_string(&message), row->expected);
    buffer_release(&message);
}

static void test_every_key_survives_writing(void **state) {
    (void)state;
    const char *json = "{\"link\": [\"other\"], \"cases\": [{\"name\": \"a\", \"function\": \"f\", "
                       "\"module\": \"m\","
                       "\"args\": [{\"object\": \"o\"}], \"objects\": {\"o\": {\"zeros\": 8}},"
                       "\"globals\": {\"g\": {\"hex\": \"ff\"}}, \"stdin\": {\"hex\": \"00ff\"}, "
                       "\"files\": {\"in\": \"a.txt\"},"
                       "\"known\": [0], \"signature\": \"void (ptr)\", \"layouts\": {\"T\": \"8 "
                       "bytes\"}, \"command\": \"c\","
                       "\"expect\": {\"outcome\": \"exited\", \"return\": 1, \"stdout\": \"x\", "
                       "\"memory\": \"00\"}},"
                       "{\"name\": \"b\", \"argv\": [\"p\"], \"stdin\": \"text\"}]}";
    const CaseFile file = read_cases(json);
    Buffer out = {0};
    cases_write(&file, &out);
    assert_true(json_equal(test_json(buffer_string(&out)), test_json(json)));
    buffer_release(&out);
}

static void test_names_are_needed_and_unique(void **state) {
    (void)state;
    const CaseFile file = read_cases("{\"cases\": [{\"argv\": []}, {\"name\": \"a\", \"argv\": "
                                     "[]}, {\"name\": \"a\", \"argv\": []}, 4]}");
    assert_text_equal(file.cases.items[0].name, "#1");
    assert_contains(test_string(file.cases.items[0].mistake), "name: every case needs one");
    assert_text_equal(file.cases.items[1].mistake, "");
    assert_contains(test_string(file.cases.items[2].mistake), "an earlier case has it too");
    assert_contains(test_string(file.cases.items[3].mistake), "expected an object");
}

static void test_deep_nesting_is_refused(void **state) {
    (void)state;
    const char *value = "1";
    for (int i = 0; i <= CASE_NESTING_LIMIT; i++)
        value = test_format("[%s]", value);
    assert_contains(
        test_string(with_keys(test_format("\"args\": [%s]", value)).cases.items[0].mistake),
        "nested too deeply");
}

static Digest input_digest(const char *keys, const char *file_content) {
    Digest digest;
    const Text content = text_of(file_content);
    case_digest(with_keys(keys).cases.items, &content, &digest);
    return digest;
}

static void test_digest_covers_the_input_alone(void **state) {
    (void)state;
    const char *keys = "\"args\": [1], \"files\": {\"in\": \"a\"}";
    const Digest plain = input_digest(keys, "x");
    assert_true(digest_equal(
        plain,
        input_digest("\"args\": [1], \"files\": {\"in\": \"moved\"}, \"expect\": {\"return\": 2}",
                     "x")));
    assert_false(digest_equal(plain, input_digest(keys, "y")));
    assert_false(digest_equal(plain, input_digest(test_replace(keys, "[1]", "[2]"), "x")));
}

static void test_integers_of_any_width_read_back(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t bits = 1; bits <= 200; bits++) {
        uint8_t bytes[25] = {0}, read[25] = {0};
        for (uint32_t bit = 0; bit < bits; bit++)
            bytes[bit / 8] |= test_random(&seed, 2) << bit % 8;
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            assert_true(case_number_integer(
                case_spell_integer(test_arena(), bytes, bits, is_signed), bits, read));
            assert_memory_equal(bytes, read, sizeof bytes);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_key_survives_writing),
        cmocka_unit_test(test_names_are_needed_and_unique),
        cmocka_unit_test(test_deep_nesting_is_refused),
        cmocka_unit_test(test_digest_covers_the_input_alone),
        cmocka_unit_test(test_integers_of_any_width_read_back),
    };
    return RUN_ROWS(test_mistake_stays_with_its_case, mistakes) +
           RUN_ROWS(test_value_is_written, spellings) + RUN_ROWS(test_unusable_file, unusable) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
