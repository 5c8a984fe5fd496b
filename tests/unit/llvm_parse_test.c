/* llvm_parse_test.c: what the reader makes of valid, unknown and damaged LLVM IR. */
#include "engine/formats/llvm/reader.h"
#include "tests/support/support.h"

#define EVERYTHING "tests/data/llvm/everything.ll"

static const LlvmModule *parse(const char *text) {
    Error error;
    const LlvmModule *module = llvm_load(test_arena(), "x.ll", text_of(text), &error);
    assert_succeeds(module != NULL, &error);
    return module;
}

static const LlvmFunction *function_of(const LlvmModule *module, const char *name) {
    return &module->functions[llvm_find_global(module, text_of(name))->function];
}

static const char *result_types(const LlvmModule *module, const char *name) {
    const LlvmFunction *function = function_of(module, name);
    Buffer types = {0};
    for (StatementId i = 0; i < function->instruction_count; i++) {
        llvm_spell_type(module, function->instructions[i].type, &types);
        buffer_add_byte(&types, ';');
    }
    return buffer_finish(&types, test_arena()).bytes;
}

static const char *edges(const LlvmModule *module, const char *name) {
    const LlvmFunction *function = function_of(module, name);
    const char *text = "";
    for (BlockId block = 0; block < function->block_count; block++) {
        text = test_format("%s %.*s:", text, TEXT_FORMAT(function->blocks[block].name));
        for (uint32_t i = 0; i < llvm_successors(function, block).count; i++)
            text = test_format("%s%u", text, llvm_successors(function, block).ids[i]);
    }
    return text;
}

static void test_everything(void **state) {
    (void)state;
    const LlvmModule *module = parse(test_read(EVERYTHING));
    assert_int_equal(module->opaque_count, 0);
    assert_string_equal(result_types(module, "scalars"), "i32;i1;float;i32;i32;i32;void;");
    assert_string_equal(result_types(module, "vectors"),
                        "i32;<2 x i32>;<4 x i32>;<2 x ptr>;<2 x i1>;void;");
    assert_string_equal(
        result_types(module, "memory"),
        "ptr addrspace(1);{ i32, i1 };i32;{ i32, i1 };i32;void;void;i32;void;i32;void;");
    assert_string_equal(edges(module, "flow"),
                        " first:121 second:25 third:43 first.again: jump:1 pad:");
    assert_string_equal(edges(module, "windows"), " 0:41 dispatch:32 handler:4 clean: done:");
    const LlvmFunction *takes = function_of(module, "takes");
    const LlvmType *node =
        &module
             ->types[llvm_attribute_type(module, takes, takes->parameters[0].attributes, "byval")];
    assert_int_equal(node->size, 32);
    assert_int_equal(node->offsets[2], 16);
    assert_int_equal(module->types[function_of(module, "memory")->instructions[0].type].size, 4);
}

static void test_unit(void **state) {
    (void)state;
    Unit unit;
    Error error;
    assert_succeeds(unit_read_file(test_arena(), EVERYTHING, &unit, &error), &error);
    assert_text_equal(unit.compiler, "some compiler 1.0");
    assert_text_equal(unit.cpu, "znver3");
    assert_text_equal(unit.items[7].symbol, "twin");
    assert_true(unit.items[7].alias);
    assert_text_equal(unit.items[unit.item_count - 2].symbol, "module asm");
}

static void test_old_dialect(void **state) {
    (void)state;
    const LlvmModule *module =
        parse("%T = type { i64, i64 }\ndefine i32 @f(%T* byval, i32 (i32)*) {\n"
              "  call i32 %1(i32 1)\n  br label %4\n; <label>:4:\n  ret i32 %3\n}\n");
    const LlvmFunction *function = function_of(module, "f");
    assert_true(module->typed_pointers);
    assert_string_equal(edges(module, "f"), " 2:1 4:");
    assert_int_equal(module
                         ->types[llvm_attribute_type(module, function,
                                                     function->parameters[0].attributes, "byval")]
                         .size,
                     16);
}

static void test_unknown_syntax(void **state) {
    (void)state;
    const LlvmModule *module =
        parse("novelty 1\ndefine i32 @f(i32 shiny %a, f8 %b) {\n  %x = frobnicate i32 %a,\t(\n1)\n"
              "  %y = add eagerly i32 %x, mystery(@g)\n  leap label %end\nend:\n  ret i32 %y\n}\n");
    assert_int_equal(module->opaque_count, 7);
    assert_string_equal(edges(module, "f"), " 0:1 end:");
    assert_string_equal(result_types(module, "f"), "i32;i32;void;void;");
}

typedef struct {
    const char *name;
    uint64_t bits;
} Literal;

static const Literal literals[] = {
    {"i8 -1", 255},
    {"i1 true", 1},
    {"i64 u0x10", 16},
    {"float 1.5", 0x3fc00000},
    {"float 0x3FB99999A0000000", 0x3dcccccd},
    {"float f0x3F800000", 0x3f800000},
    {"float 0x36A0000000000000", 1},
    {"half 1.0", 0x3c00},
    {"half -inf", 0xfc00},
    {"double 0x1.8p3", 0x4028000000000000},
    {"double +qnan", 0x7ff8000000000000},
    {"double zeroinitializer", 0},
};

static void test_literal(void **state) {
    const Literal *row = *state;
    const LlvmModule *module = parse(test_format("@g = global %s\n", row->name));
    assert_int_equal(module->opaque_count, 0);
    assert_int_equal(module->constants[module->globals[0].initializer].bits, row->bits);
}

typedef struct {
    const char *name, *text, *message;
} Damage;

#define BODY(lines) "define i32 @f(i32 %a) {\n" lines "}\n"
static const Damage damages[] = {
    {"a missing operand", BODY("  %x = add i32 %a,\n  ret i32 %x\n"),
     "x.ll:2:19: expected a value"},
    {"a missing comma", BODY("  %x = add i32 %a 1\n"),
     "x.ll:2:19: expected ',' after the first operand"},
    {"an undefined value", BODY("  ret i32 %b\n"), "x.ll:2:11: '%b' is never defined"},
    {"a value as a label", BODY("  br label %a\n"), "x.ll:2:12: '%a' is not a label"},
    {"another type", BODY("  ret i64 %a\n"), "x.ll:2:11: '%a' is defined with another type"},
    {"a name twice", BODY("  %a = add i32 1, 2\n  ret i32 %a\n"),
     "x.ll:2:3: '%a' is defined twice"},
    {"no terminator", BODY("  %x = add i32 1, 2\n"),
     "x.ll:3:1: the block before this has no terminator"},
    {"a function twice", BODY("  ret i32 1\n") BODY("  ret i32 2\n"),
     "x.ll:4:12: '@f' is already defined on line 1"},
    {"an open body", "define void @f() {\n  ret void\n", "is it cut short?"},
    {"an open string", "@s = constant [2 x i8] c\"a\n",
     "x.ll:1:24: this string or comment does not end"},
    {"too few elements", "@t = constant [2 x i8] [i8 1]\n", "x.ll:1:24: these elements do not fit"},
    {"a type in itself", "%T = type { %T }\n", "contains itself"},
    {"a merge conflict", "<<<<<<< HEAD\n", "x.ll:1:1: expected a function, a global"},
    {"cut before the metadata", "source_filename = \"a\"\n" BODY("  ret i32 1, !dbg !3\n"),
     "'!3' is never defined"},
    {"cut within the metadata", "source_filename = \"a\"\n!0 = !{!1}\n",
     "x.ll:2:8: '!1' is never defined"},
    {"UTF-16", "\xff\xfe;", "UTF-16"},
    {"damaged gzip", "\x1f\x8b\x08", "x.ll: damaged compressed data"},
};

static const char *refusal(const char *text) {
    Error error;
    Buffer message = {0};
    assert_null(llvm_load(test_arena(), "x.ll", text_of(text), &error));
    error_describe(&error, &message);
    return buffer_finish(&message, test_arena()).bytes;
}

static void test_damage(void **state) {
    const Damage *row = *state;
    assert_contains(refusal(row->text), row->message);
}

static void test_nesting_limit(void **state) {
    (void)state;
    Buffer text = {0};
    buffer_add_string(&text, "@g = external global ");
    buffer_add_repeated(&text, '{', 100000);
    assert_contains(refusal(buffer_finish(&text, test_arena()).bytes),
                    "nested deeper than the limit of 256");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_everything), cmocka_unit_test(test_unit),
        cmocka_unit_test(test_old_dialect), cmocka_unit_test(test_unknown_syntax),
        cmocka_unit_test(test_nesting_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_literal, literals) +
           RUN_ROWS(test_damage, damages);
}
