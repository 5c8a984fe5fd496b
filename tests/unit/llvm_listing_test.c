/* llvm_listing_test.c: which edits of LLVM IR give which status. */
#include <stdlib.h>

#include "engine/base/files.h"
#include "engine/formats/llvm/reader.h"
#include "engine/llvm/lexer.h"
#include "tests/support/support.h"

static Unit read_unit(Arena *arena, const char *text) {
    Unit unit;
    Error error;
    assert_succeeds(unit_read(arena, "x.ll", text_of(text), &unit, &error), &error);
    return unit;
}

static CodeHashes hashes_of(Unit *unit, Text symbol) {
    Arena arena = {0};
    uint32_t item = 0;
    while (item < unit->item_count && !text_equal(unit->items[item].symbol, symbol))
        item++;
    assert_true(item < unit->item_count);
    Listing listing;
    CodeHashes hashes;
    Error error;
    assert_succeeds(unit->reader->list(&arena, unit, item, &listing, &(Metrics){0}, &error),
                    &error);
    listing_hash(&listing, &hashes);
    arena_release(&arena);
    return hashes;
}

static const char *status_between(const char *before, const char *after, Text symbol) {
    Unit old = read_unit(test_arena(), before), new = read_unit(test_arena(), after);
    const CodeHashes first = hashes_of(&old, symbol), second = hashes_of(&new, symbol);
    return status_names[status_of_hashes(&first, &second)];
}

typedef struct {
    const char *name, *text, *old, *replacement, *status;
} Edit;

#define F(lines) "define void @f(ptr %p, i1 %c) {\ntop:\n" lines "  ret void\n}\n"
#define STRING(name, length, text) "@" name " = private constant [" #length " x i8] c\"" text "\"\n"
#define ASSERTION                                                                                  \
    STRING("file", 4, "a.c\\00")                                                                   \
    STRING("test", 2, "x\\00")                                                                     \
    F("  call void @__assert_fail(ptr @test, ptr @file, i32 12, ptr null)\n")
#define PLACES                                                                                     \
    "!0 = !DILocation(line: 12, scope: !1)\n!1 = distinct !DISubprogram(name: \"f\", file: !2)\n"  \
    "!2 = !DIFile(filename: \"src/a.c\")\n"
#define LOG                                                                                        \
    STRING("file", 4, "a.c\\00") F("  call void @log(ptr @file, i32 12, i32 77), !dbg !0\n") PLACES
#define NEAR_LOG(next_line)                                                                        \
    STRING("file", 4, "a.c\\00")                                                                   \
    F("  call void @log(ptr @file, i32 15), !dbg !0\n  call void @g(), !dbg !3\n")                 \
    PLACES "!3 = !DILocation(line: " next_line ", scope: !1)\n"
#define MERGED_LOG                                                                                 \
    STRING("file", 4, "a.c\\00")                                                                   \
    F("  call void @log(ptr @file, i32 12), !dbg !0\n  %l = select i1 %c, i32 20, i32 30\n"        \
      "  call void @log(ptr @file, i32 %l)\n")                                                     \
    "declare void @log(ptr, i32)\n" PLACES
#define PRINTED(format)                                                                            \
    STRING("file", 3, "a.h")                                                                       \
    STRING("format", 8, format)                                                                    \
    F("  call void (ptr, ...) @printf(ptr @format, ptr @file, i32 12, i32 77)\n")
#define PRINTED_BY_CALLEE                                                                          \
    STRING("file", 3, "a.h")                                                                       \
    STRING("format", 7, "line %d")                                                                 \
    F("  call void @log(ptr @file, i32 12)\n")                                                     \
    "define void @log(ptr %f, i32 %l) {\n%s = "                                                    \
    "alloca i32\nstore i32 %l, ptr %s\n"                                                           \
    "%v = load i32, ptr %s\ncall void (ptr, ...) "                                                 \
    "@printf(ptr @format, i32 %v)\nret void\n}\n"
#define OWN_CALL(callee, rest)                                                                     \
    OWN_FILE("x/a.c")                                                                              \
    STRING("__func__.f", 1, "f")                                                                   \
    "declare void @" callee                                                                        \
    "(ptr, i32, ...)\n" F("  call void (ptr, i32, ...) @" callee "(ptr @file, i32 12" rest ")\n")
#define MICROSOFT_STRING                                                                           \
    "@\"??_C@_AAAA\" = linkonce_odr constant [1 x i8] c\"a\"\n" F(                                 \
        "  call void @g(ptr @\"??_C@_AAAA\")\n")
#define RECORD(start)                                                                              \
    STRING("file", 3, "a.c")                                                                       \
    "@" start " { ptr, i32, i32 } { ptr @file, i32 12, i32 3 }\n" F("  call void @g(ptr @0)\n")
#define OPENMP                                                                                     \
    STRING("0", 13, ";a.c;f;12;1;;")                                                               \
    "@1 = private constant { i32, i32, i32, i32, ptr } { i32 0, i32 2, i32 0, i32 13, ptr @0 "     \
    "}\n" F("  call void @__kmpc_barrier(ptr @1)\n")
#define ANNOTATIONS                                                                                \
    "!nvvm.annotations = !{!0, !1}\n!0 = !{ptr @f, !\"kernel\", i32 1}\n"                          \
    "!1 = !{ptr @f, !\"maxntidx\", i32 128}\n"
#define OWN_FILE(path) "source_filename = \"" path "\"\n" STRING("file", 6, path "\\00")
#define PLAIN_LOG                                                                                  \
    OWN_FILE("x/a.c")                                                                              \
    "declare void @log(i32, ptr, i32, i32)\n" F(                                                   \
        "  call void @log(i32 5, ptr @file, i32 12, i32 77)\n")
#define RETURNS(name, body) "define i32 @\"" name "\"() {\n" body "\n}\n"
#define PANIC                                                                                      \
    STRING("path", 4, "a.rs")                                                                      \
    "@alloc_1 = private constant <{ ptr, [16 x i8] }> <{ ptr @path, [16 x i8] "                    \
    "c\"\\04\\00\\00\\00\\00\\00\\00\\00\\09\\00\\00\\00\\05\\00\\00\\00\" }>\n" F(                \
        "  call void @panic(ptr @alloc_1)\n")
#define ALIASING F("  store i8 0, ptr %p, !tbaa !0\n") "!0 = !{!1, !1, i64 0}\n!1 = !{!\"char\"}\n"
#define JULIA(lines) F(lines) "define void @julia_g_12() {\ntop:\n  ret void\n}\n"

static const Edit edits[] = {
    {"typed pointers", F("  store i8 0, ptr %p\n"), "ptr %p", "i8* %p", "same"},
    {"a cast of a global", F("  store ptr @g, ptr %p\n"), "@g", "bitcast (i32* @g to i8*)", "same"},
    {"nocapture", F("  call void @g(ptr nocapture readonly %p)\n"), "nocapture readonly",
     "readonly captures(none)", "same"},
    {"nocapture before a type", F("  call void @g(ptr nocapture byval(i8) %p)\n"),
     "nocapture byval(i8)", "byval(i8) captures(none)", "same"},
    {"a lifetime's size", F("  call void @llvm.lifetime.end.p0(i64 4, ptr %p)\n"), "i64 4, ", "",
     "same"},
    {"a float's spelling", F("  store double 1.0, ptr %p\n"), "1.0", "0x3FF0000000000000", "same"},
    {"zeros", F("  store [2 x i8] [i8 0, i8 0], ptr %p\n"), "[i8 0, i8 0]", "zeroinitializer",
     "same"},
    {"a zero's sign", F("  store double 0.0, ptr %p\n"), "0.0", "-0.0", "changed"},
    {"a wide constant's top", F("  store i128 1, ptr %p\n"), "i128 1", "i128 18446744073709551617",
     "changed"},
    {"a type's counter", "%T.1 = type { i8 }\n" F("  %x = alloca [2 x %T.1]\n"), "T.1", "T.22",
     "same"},
    {"the data layout",
     "target datalayout = \"i64:64\"\n%T = type { i8, i64 }\n" F("  %x = alloca %T\n"), ":64",
     ":32", "changed"},
    {"debug records", F("  store i8 0, ptr %p\n"), "  store",
     "  #dbg_value(ptr %p, !1, !DIExpression(), !2)\n  store", "same"},
    {"a loop's position alone",
     F("  br label %b\nb:\n") "!0 = distinct !{!0, !1}\n!1 = !DILocation(line: 1)\n", "%b\n",
     "%b, !llvm.loop !0\n", "same"},
    {"a node's number", ALIASING, "!1", "!7", "same"},
    {"a node's content", ALIASING, "char", "int", "facts"},
    {"an unknown attachment", F("  store i8 0, ptr %p, !nontemporal !{i32 1}\n"), "i32 1}",
     "i32 0}", "changed"},
    {"an assertion's line", ASSERTION, "12", "13", "moved"},
    {"an assertion's root", ASSERTION, "4 x i8] c\"a.c", "6 x i8] c\"b/a.c", "moved"},
    {"an assertion's text", ASSERTION, "c\"x", "c\"y", "changed"},
    {"merged assertions",
     F("  %l = select i1 %c, i32 12, i32 20\n  call void @__assert_fail(ptr null, ptr null, i32 "
       "%l, ptr null)\n"),
     "12", "13", "moved"},
    {"a number after the file's name", PLAIN_LOG, "12", "13", "changed"},
    {"a number near the call's line", NEAR_LOG("14"), "i32 15", "i32 16", "changed"},
    {"the last line of a long macro", NEAR_LOG("17"), "i32 15", "i32 16", "moved"},
    {"a line that another call gives away", MERGED_LOG, "i32 30", "i32 31", "moved"},
    {"a line that is printed as one", PRINTED("%s:%d %d"), "12", "13", "moved"},
    {"a number that is printed after it", PRINTED("%s:%d %d"), "77", "78", "changed"},
    {"a line that is printed as a number", PRINTED("%s %d %d"), "12", "13", "changed"},
    {"a line that the callee prints", PRINTED_BY_CALLEE, "12", "13", "moved"},
    {"a line before the function's name", OWN_CALL("log", ", ptr @__func__.f"), "12", "13",
     "moved"},
    {"the line of a project's assertion", OWN_CALL("gpuAssert", ""), "12", "13", "moved"},
    {"a function named like the library's assertion",
     F("  call void @assert_fail(ptr null, ptr null, i32 12)\n"), "12", "13", "changed"},
    {"a Microsoft string", MICROSOFT_STRING, "c\"a", "c\"b", "changed"},
    {"a Microsoft string's name", MICROSOFT_STRING, "AAAA", "BBBB", "same"},
    {"a Microsoft lambda's counter", F("  call void @\"??R<lambda_1>@@Z\"()\n"), "_1>", "_12>",
     "same"},
    {"a sanitizer's check", RECORD("0 = private global"), "12", "13", "moved"},
    {"a record like a sanitizer's", RECORD("0 = private constant"), "12", "13", "changed"},
    {"where an OpenMP construct stands", OPENMP, ";12;", ";13;", "moved"},
    {"an OpenMP construct's flags", OPENMP, "i32 2,", "i32 66,", "changed"},
    {"a lambda's counter in a type's name",
     F("  store i8 0, ptr %p, !tbaa !0\n") "!0 = !{!1}\n!1 = !{!\"_ZTS3$_0\"}\n", "$_0", "$_1",
     "same"},
    {"a weak declaration", "declare void @g()\n" F("  call void @g()\n"), "declare",
     "declare extern_weak", "changed"},
    {"a thread's own variable", "@g = external global i8\n" F("  store i8 0, ptr @g\n"), "external",
     "external thread_local", "changed"},
    {"a weak alias", "@f = alias i32 (), ptr @g\n" RETURNS("g", "ret i32 0"), "alias", "weak alias",
     "changed"},
    {"an alias for a definition", "@f = weak alias i32 (), ptr @g\n" RETURNS("g", "ret i32 0"),
     "@f = weak alias i32 (), ptr @g\ndefine i32 @\"g\"", "define weak i32 @f", "same"},
    {"a kernel's launch bounds", F("") ANNOTATIONS, "128", "256", "changed"},
    {"a C name like Julia's", F("  call void @julia_set_1()\n"), "set_1", "set_2", "changed"},
    {"a logger's level without debug info", PLAIN_LOG, "i32 5", "i32 6", "changed"},
    {"a logger's value without debug info", PLAIN_LOG, "77", "78", "changed"},
    {"a logger's build root", PLAIN_LOG, OWN_FILE("x/a.c"), OWN_FILE("y/a.c"), "moved"},
    {"a lambda's counter", F("  call void @\"_ZN3$_9clEv\"()\n"), "3$_9", "4$_10", "same"},
    {"a logger's line", LOG, "12", "13", "moved"},
    {"a logger's other number", LOG, "77", "78", "changed"},
    {"a panic's place", PANIC, "\\09", "\\0A", "moved"},
    {"Julia's addresses", JULIA("  store ptr inttoptr (i64 140593481269888 to ptr), ptr %p\n"),
     "1405", "1397", "same"},
    {"other addresses", F("  store ptr inttoptr (i64 140593481269888 to ptr), ptr %p\n"), "1405",
     "1397", "changed"},
    {"Julia's large numbers", JULIA("  store i64 140593481269888, ptr %p\n"), "1405", "1397",
     "changed"},
    {"two globals with one key", F("  call void @g(ptr @x.1, ptr @x.2)\n"), "x.2", "x.1",
     "changed"},
    {"the other global of a key",
     "@x.3 = global i8 0\n@x.8 = global i8 0\n" F("  store i8 1, ptr @x.3\n"), "ptr @x.3",
     "ptr @x.8", "changed"},
    {"an internal global's counter",
     "@x.3 = internal global i8 0\n@x.8 = internal global i8 0\n" F("  store i8 1, ptr @x.8\n"),
     "x.8", "x.11", "same"},
    {"the number that ends an exported name", "@x.8 = global i8 0\n" F("  store i8 1, ptr @x.8\n"),
     "x.8", "x.11", "changed"},
    {"inline assembly", F("  call void asm \"nop\", \"\"()\n"), "nop", "pause", "changed"},
    {"an unknown instruction", F("  frobnicate ptr %p, 1\n"), ", 1", ", 2", "changed"},
    {"an unknown attribute", F("  call void @g() shiny(1)\n"), "(1)", "(2)", "changed"},
};

static void test_edit(void **state) {
    const Edit *row = *state;
    assert_string_equal(
        status_between(row->text, test_replace(row->text, row->old, row->replacement), TEXT("f")),
        row->status);
}

static void test_annotated_kernel(void **state) {
    (void)state;
    assert_true(read_unit(test_arena(), F("") ANNOTATIONS).items[0].kernel);
    assert_false(read_unit(test_arena(), F("")).items[0].kernel);
}

static void test_module_flags(void **state) {
    (void)state;
    const char *text =
        F("") "!llvm.module.flags = !{!0, !1}\n"
              "!0 = !{i32 7, !\"Dwarf Version\", i32 5}\n!1 = !{i32 1, !\"Code Model\", i32 3}\n";
    const Text item = TEXT("module flags");
    assert_string_equal(status_between(text, test_replace(text, "i32 5", "i32 4"), item), "same");
    assert_string_equal(status_between(text, test_replace(text, "i32 3", "i32 4"), item),
                        "changed");
}

static void test_constructors_are_not_renamed(void **state) {
    (void)state;
    const char *text = "@llvm.global_ctors = appending global [1 x ptr] [ptr @f]\n" F("");
    Unit before = read_unit(test_arena(), text);
    Unit after = read_unit(test_arena(), test_replace(text, "ctors", "dtors"));
    const CodeHashes first = hashes_of(&before, TEXT("llvm.global_ctors"));
    const CodeHashes second = hashes_of(&after, TEXT("llvm.global_dtors"));
    assert_int_equal(status_of_hashes(&first, &second), STATUS_CHANGED);
}

static void test_large_table(void **state) {
    (void)state;
    Buffer text = {0};
    buffer_add_string(&text,
                      F("  call void @g(ptr @t)\n") "@t = private constant [20001 x i8] c\"");
    buffer_add_repeated(&text, 'a', 20000);
    buffer_add_string(&text, "Y\"\n");
    const char *before = buffer_finish(&text, test_arena()).bytes;
    assert_string_equal(status_between(before, test_replace(before, "Y", "Z"), TEXT("f")),
                        "changed");
}

static void test_cleaned_text(void **state) {
    (void)state;
    const Ran ran = IRLENS("clean", "tests/data/llvm/everything.ll");
    assert_status(ran, 0);
    assert_string_equal(ran.output, test_read("tests/data/llvm/everything.clean"));
}

/* Chooses another opcode, target, constant or operand. False if the dice gave no real edit. */
static bool change_token(const LlvmModule *module, const LlvmFunction *function, uint64_t *seed,
                         LlvmSpan *span, const char **text) {
    const LlvmInstruction *instruction =
        &function->instructions[test_random(seed, function->instruction_count)];
    const LlvmBlock *block = &function->blocks[instruction->block];
    const uint32_t choice = test_random(seed, 4);
    if (choice == 0 && instruction->opcode >= LLVM_ADD && instruction->opcode <= LLVM_XOR) {
        *span = (LlvmSpan){instruction->operation_start,
                           llvm_operands(function, instruction)->type_start};
        *text = instruction->opcode == LLVM_XOR ? "or " : "xor ";
        return true;
    }
    if (choice == 1 && llvm_opcodes[instruction->opcode].terminator && block->edge_count) {
        const LlvmTarget *target =
            &function->targets[block->first_edge + test_random(seed, block->edge_count)];
        const BlockId other = test_random(seed, function->block_count);
        Buffer name = {0};
        llvm_spell_name('%', function->blocks[other].name, function->blocks[other].numbered, &name);
        *span = target->span;
        *text = buffer_finish(&name, test_arena()).bytes;
        return other != target->block;
    }
    if (!instruction->operand_count)
        return false;
    const LlvmOperand *operand =
        &llvm_operands(function, instruction)[test_random(seed, instruction->operand_count)];
    const LlvmConstant *constant = llvm_constant(module, operand->value);
    const LlvmInstruction *donor =
        &function->instructions[test_random(seed, function->instruction_count)];
    const LlvmOperand *other = llvm_operands(function, donor);
    const LlvmGlobal *callee = llvm_callee(module, function, instruction);
    *span = operand->span;
    if (constant && constant->kind == LLVM_CONSTANT_INTEGER)
        *text = constant->bits ? "0" : "1";
    else if (!constant && donor->operand_count && other->type == operand->type &&
             other->value != operand->value)
        *text = test_string(llvm_text(module, other->span));
    else
        return false;
    /* An aggregate's index decides a type, and a lifetime's size is a spelling. */
    return llvm_opcodes[instruction->opcode].shape != LLVM_SHAPE_AGGREGATE &&
           !(constant && callee && text_starts_with(callee->name, "llvm.lifetime."));
}

/* Every local gets another name, and the functions come in reverse. */
static const char *disguise(const LlvmModule *module) {
    Buffer out = {0};
    uint32_t end = (uint32_t)module->source.text.length;
    Buffer rest = {0};
    for (uint32_t i = module->function_count; i-- > 0;) {
        const LlvmFunction *function = &module->functions[i];
        const LlvmSpan span = module->globals[function->global].span;
        buffer_add_text(&rest, llvm_text(module, (LlvmSpan){span.end, end}));
        end = span.start;
        LlvmLexer lexer = {module->source.text.bytes, span.start};
        for (uint32_t at = span.start; at < span.end; at = lexer.at) {
            const LlvmToken token = llvm_lex(&lexer);
            uint64_t number;
            buffer_add_text(&out, llvm_text(module, (LlvmSpan){at, token.start}));
            if ((token.kind == LEXEME_LOCAL || token.kind == LEXEME_LABEL) &&
                text_to_unsigned(llvm_lexeme_content(lexer.text, token), &number))
                buffer_format(&out, token.kind == LEXEME_LABEL ? "%llu:" : "%%%llu",
                              (unsigned long long)number +
                                  1000 * (number > function->parameter_count));
            else
                buffer_add_text(&out, llvm_lexeme_text(lexer.text, token));
        }
        buffer_add_byte(&out, '\n');
    }
    const char *text = test_format("%.*s%s%s", (int)end, module->source.text.bytes,
                                   buffer_string(&out), buffer_string(&rest));
    buffer_release(&out);
    buffer_release(&rest);
    return text;
}

/* An edited function is read with the module's types and globals alone, to keep each edit cheap. */
static CodeHashes hashes_after(const LlvmModule *module, const LlvmFunction *function,
                               LlvmSpan span, const char *text) {
    const LlvmGlobal *global = &module->globals[function->global];
    const Text start =
        llvm_text(module, (LlvmSpan){0, module->globals[module->functions[0].global].span.start});
    Arena arena = {0};
    const size_t named = text_find(start, "target ");
    const Text edited =
        arena_format(&arena, "%.*s%.*s%s%.*s\n", TEXT_FORMAT(text_from(start, named)),
                     TEXT_FORMAT(llvm_text(module, (LlvmSpan){global->span.start, span.start})),
                     text, TEXT_FORMAT(llvm_text(module, (LlvmSpan){span.end, global->span.end})));
    Unit unit = read_unit(&arena, edited.bytes);
    const CodeHashes hashes = hashes_of(&unit, global->name);
    arena_release(&arena);
    return hashes;
}

/* MODULES=FOLDER EDITS=N gives a long run on other code, with N edits of each file. */
static void test_random_edits(void **state) {
    (void)state;
    const char *folder = getenv("MODULES") ? getenv("MODULES") : "corpus/commits/0-base";
    uint64_t seed = 1, wanted = 40, made = 0;
    text_to_unsigned(text_of(getenv("EDITS")), &wanted);
    TextVector paths = {0};
    Error error;
    assert_succeeds(folder_list(test_arena(), folder, &paths, &error), &error);
    for (uint32_t i = 0; i < paths.count; i++) {
        if (!text_ends_with(paths.items[i], ".ll"))
            continue;
        Arena arena = {0};
        Unit unit =
            read_unit(&arena, test_read(test_format("%s/%s", folder, paths.items[i].bytes)));
        const LlvmModule *module = llvm_unit_module(&unit);
        Unit disguised = read_unit(&arena, disguise(module));
        for (uint32_t item = 0; item < unit.item_count; item++) {
            const CodeHashes before = hashes_of(&unit, unit.items[item].symbol),
                             after = hashes_of(&disguised, unit.items[item].symbol);
            assert_int_equal(status_of_hashes(&before, &after), STATUS_SAME);
        }
        for (const uint64_t last = made + wanted; made < last;) {
            const LlvmFunction *function =
                &module->functions[test_random(&seed, module->function_count)];
            LlvmSpan span;
            const char *text;
            if (!function->block_count || !change_token(module, function, &seed, &span, &text))
                continue;
            const CodeHashes before =
                hashes_after(module, function, span, test_string(llvm_text(module, span)));
            const CodeHashes after = hashes_after(module, function, span, text);
            if (status_of_hashes(&before, &after) == STATUS_SAME)
                fail_msg("%s:%u: '%s' reads as the same", paths.items[i].bytes,
                         source_locate(&module->source, span.start).line, text);
            made++;
        }
        arena_release(&arena);
    }
    assert_true(made >= wanted);
    print_message("%llu edits\n", (unsigned long long)made);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_annotated_kernel),
                                       cmocka_unit_test(test_module_flags),
                                       cmocka_unit_test(test_constructors_are_not_renamed),
                                       cmocka_unit_test(test_large_table),
                                       cmocka_unit_test(test_cleaned_text),
                                       cmocka_unit_test(test_random_edits)};
    return RUN_ROWS(test_edit, edits) + cmocka_run_group_tests(tests, NULL, NULL);
}
