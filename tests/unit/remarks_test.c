/* remarks_test.c: reading optimization remarks, against libyaml as the reference, and packing them.
 */
#include "tests/support/support.h"

#include <yaml.h>

#include "engine/formats/remarks/remarks.h"

#define REAL_REMARKS "corpus/commits/2-devectorized/mix.O2.opt.yaml"
#define REMARK(position, arguments)                                                                \
    "--- !Missed\nPass: inline\nName: TooCostly\nDebugLoc: " position                              \
    "\nFunction: f\nArgs:\n" arguments "...\n"
#define AT_LINE_3 "{ File: a.c, Line: 3, Column: 9 }"

static RemarkList read_remarks(const char *text) {
    const Source source = test_source("x.opt.yaml", text);
    RemarkList remarks;
    Error error;
    assert_succeeds(remarks_read(test_arena(), &source, &remarks, &error), &error);
    return remarks;
}

static yaml_node_t *member(yaml_document_t *document, const yaml_node_t *mapping, const char *key) {
    for (yaml_node_pair_t *pair = mapping ? mapping->data.mapping.pairs.start : NULL;
         mapping && pair < mapping->data.mapping.pairs.top; pair++)
        if (!key || strcmp((char *)yaml_document_get_node(document, pair->key)->data.scalar.value,
                           key) == 0)
            return yaml_document_get_node(document, pair->value);
    return NULL;
}

static Text scalar(const yaml_node_t *node) {
    return node ? (Text){(const char *)node->data.scalar.value, node->data.scalar.length}
                : TEXT("");
}

static void expect_document(yaml_document_t *document, RemarkList remarks) {
    const yaml_node_t *root = yaml_document_get_root_node(document);
    const yaml_node_t *position = member(document, root, "DebugLoc"),
                      *arguments = member(document, root, "Args");
    Buffer message = {0};
    for (yaml_node_item_t *item = arguments->data.sequence.items.start;
         item < arguments->data.sequence.items.top; item++)
        buffer_add_text(&message,
                        scalar(member(document, yaml_document_get_node(document, *item), NULL)));
    const Text wanted = text_trim(buffer_finish(&message, test_arena()));
    uint64_t line = 0;
    (void)text_to_unsigned(scalar(member(document, position, "Line")), &line);
    const RemarkList found =
        remarks_on_line(remarks_of_function(remarks, scalar(member(document, root, "Function"))),
                        scalar(member(document, position, "File")), (uint32_t)line);
    for (uint32_t i = 0; i < found.count; i++)
        if (text_equal(found.items[i].message, wanted) &&
            text_equal(found.items[i].pass, scalar(member(document, root, "Pass"))))
            return;
    fail_msg("no remark '%.*s' on line %u", TEXT_FORMAT(wanted), (unsigned)line);
}

static void expect_as_libyaml(const char *text) {
    const RemarkList remarks = read_remarks(text);
    yaml_parser_t parser;
    yaml_document_t document;
    uint32_t documents = 0, counted = 0;
    assert_true(yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    for (bool more = true; more; yaml_document_delete(&document)) {
        assert_true(yaml_parser_load(&parser, &document));
        more = yaml_document_get_root_node(&document) != NULL;
        if (more)
            expect_document(&document, remarks);
        documents += more;
    }
    yaml_parser_delete(&parser);
    for (uint32_t i = 0; i < remarks.count; i++)
        counted += remarks.items[i].count;
    assert_int_equal(counted, documents);
}

typedef struct {
    const char *name, *text, *problem;
} ReadCase;

static const ReadCase read_cases[] = {
    {"quotes",
     REMARK(AT_LINE_3, "  - String: ''''\n  - Callee: g\n  - String: ''' is not: inlined'\n")},
    {"escapes", REMARK(AT_LINE_3, "  - String: \"a\\n\\\"\\x01\\u00e9\\u20ac\\U0001F600\\\\\"\n")},
    {"a wrapped position",
     REMARK("{ File: 'a, b.c', \n                   Line: 3, Column: 9 }", "  - String: x\n")},
    {"a callee's own position",
     REMARK(AT_LINE_3, "  - Callee: g\n    DebugLoc: { File: b.c, Line: 7, Column: 0 }\n")},
    {"a block of text", REMARK(AT_LINE_3, "  - Code: |\n      one\n        two\n  - String: x\n")},
    {"no position",
     "--- !Passed\nPass: p\nName: n\nFunction: f\nHotness: 3\nArgs:\n  - String: x\n...\n"},
    {"a repetition", REMARK(AT_LINE_3, "  - String: x\n") REMARK(AT_LINE_3, "  - String: x\n")},
    {"only a comment", "# nothing\n"},
    {"other YAML", "rules: []\n", "x.opt.yaml:1:1: expected a remark"},
    {"cut short", "--- !Missed\nPass: inline\n", "x.opt.yaml:3:1: the file ends inside a remark"},
    {"an open quotation", "--- !Missed\nPass: 'inline\n",
     "x.opt.yaml:2:7: this quotation is never closed"},
    {"no key", "--- !Missed\nPass\n...\n", "x.opt.yaml:2:1: expected a key"},
    {"a bad line", REMARK("{ File: a.c, Line: x }", ""), "expected a number"},
    {"a bad position", REMARK("a.c", ""), "expected '{'"},
    {"an open position", REMARK("{ File: a.c", ""), "expected '}'"},
};

static void test_reading(void **state) {
    const ReadCase *row = *state;
    if (!row->problem) {
        expect_as_libyaml(row->text);
        return;
    }
    const Source source = test_source("x.opt.yaml", row->text);
    RemarkList remarks;
    Error error;
    Buffer problem = {0};
    assert_false(remarks_read(test_arena(), &source, &remarks, &error));
    error_describe(&error, &problem);
    assert_contains(buffer_finish(&problem, test_arena()).bytes, row->problem);
}

static void test_real_remarks(void **state) {
    (void)state;
    expect_as_libyaml(test_read(REAL_REMARKS));
}

static void pack(RemarkList remarks, Text parts[REMARKS_PART_COUNT]) {
    Buffer buffers[REMARKS_PART_COUNT] = {0};
    remarks_pack(remarks, buffers);
    for (int i = 0; i < REMARKS_PART_COUNT; i++)
        parts[i] = buffer_finish(&buffers[i], test_arena());
}

static void test_packing_restores(void **state) {
    (void)state;
    const RemarkList remarks = read_remarks(test_read(REAL_REMARKS));
    Text parts[REMARKS_PART_COUNT];
    RemarkList restored;
    Error error;
    pack(remarks, parts);
    assert_succeeds(remarks_unpack(test_arena(), parts, &restored, &error), &error);
    assert_int_equal(restored.count, remarks.count);
    for (uint32_t i = 0; i < remarks.count; i++) {
        const Remark *a = &remarks.items[i], *b = &restored.items[i];
        assert_true(text_equal(a->message, b->message) && text_equal(a->file, b->file) &&
                    text_equal(a->function, b->function) && text_equal(a->callee, b->callee));
        assert_true(a->line == b->line && a->column == b->column && a->kind == b->kind &&
                    a->count == b->count);
    }
    for (parts[REMARKS_TEXT].length--; parts[REMARKS_TEXT].length > 0;
         parts[REMARKS_TEXT].length /= 2)
        assert_false(remarks_unpack(test_arena(), parts, &restored, &error));
}

static void test_a_comment_changes_only_the_lines(void **state) {
    (void)state;
    Text before[REMARKS_PART_COUNT], after[REMARKS_PART_COUNT];
    pack(read_remarks(test_read("corpus/commits/0-base/mix.O2.opt.yaml")), before);
    pack(read_remarks(test_read("corpus/commits/1-comment/mix.O2.opt.yaml")), after);
    assert_true(text_equal(before[REMARKS_TEXT], after[REMARKS_TEXT]));
    assert_false(text_equal(before[REMARKS_LINES], after[REMARKS_LINES]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_real_remarks),
        cmocka_unit_test(test_packing_restores),
        cmocka_unit_test(test_a_comment_changes_only_the_lines),
    };
    return RUN_ROWS(test_reading, read_cases) + cmocka_run_group_tests(tests, NULL, NULL);
}
