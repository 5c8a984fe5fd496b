/* specialize_test.c: residual programs do what their originals do, without the dispatch. */
#include <stdlib.h>

#include "tests/support/support.h"

#define DATA "tests/data/specialize/"

static const char *body_of(const char *module, const char *function) {
    const char *text = test_read(module), *start = text;
    while ((start = strstr(start + 1, "\ndefine ")) &&
           !text_contains((Text){start, strcspn(start + 1, "\n")}, test_format("@%s(", function)))
        continue;
    assert_non_null(start);
    return test_string((Text){start, (size_t)(strstr(start, "\n}") - start)});
}

static unsigned count_of(const char *text, const char *part) {
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

typedef struct {
    const char *name, *program, *output;
    int branches; /* -1 for any number */
} Interpreter;

#define LEVELS(name, ...)                                                                          \
    {name ".O0", __VA_ARGS__}, {name ".O1", __VA_ARGS__}, { name ".O2", __VA_ARGS__ }
static const Interpreter interpreters[] = {
    LEVELS("toy", "@collatz", "709\n", 2),          LEVELS("toy-depth", "@collatz", "709\n", 2),
    LEVELS("regex", "@pattern", "111000001\n", -1), LEVELS("tape", "@.str,", "= 0\n", -1),
    LEVELS("threaded", "@program", "2 -2 -7\n", 1),
};

static void test_interpreter(void **state) {
    const Interpreter *row = *state;
    const char *original = test_format(DATA "%s.ll.gz", row->name),
               *residual = test_format("%s/out.ll", test_folder());
    assert_status(IRLENS("specialize", original, "--function", "run", "-o", residual), 0);
    const char *expected = IRLENS("exec", original, "--", "40").output,
               *body = body_of(residual, "run");
    assert_contains(expected, row->output);
    assert_string_equal(IRLENS("exec", residual, "--", "40").output, expected);
    assert_lacks(body, row->program);
    assert_lacks(body, "@interpret");
    assert_lacks(body, "@irlens_concrete");
    assert_lacks(body, "indirectbr");
    if (row->branches >= 0)
        assert_int_equal(count_of(body, "br i1") + count_of(body, "switch"), row->branches);
    if (strstr(row->name, "depth"))
        assert_lacks(body, "alloca");
}

/* The opcodes of toy.c. */
enum { PUSH, POP, PICK, PUT, ADD, SUB, MUL, AND, SHR, EQ, JUMP, JUMP_IF, RETURN };

typedef struct {
    uint8_t bytes[256];
    unsigned length;
    uint64_t seed;
} Guest;

#define EMIT(guest, ...)                                                                           \
    emit(guest, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))
static void emit(Guest *guest, const uint8_t *bytes, size_t count) {
    memcpy(guest->bytes + guest->length, bytes, count);
    guest->length += count;
}

static uint8_t pick(Guest *guest, uint32_t limit) {
    return (uint8_t)test_random(&guest->seed, limit);
}

/* Slots 0 to 2 hold data, and slot 3 counts the rounds of a loop. */
static void emit_statement(Guest *guest, unsigned depth, bool in_loop) {
    const unsigned kind = depth < 2 && guest->length < 150 ? pick(guest, 6) : 0;
    if (kind == 3 && !in_loop) {
        EMIT(guest, PUSH, 1 + pick(guest, 4), PUT, 3);
        const uint8_t start = (uint8_t)guest->length;
        emit_statement(guest, depth + 1, true);
        EMIT(guest, PICK, 3, PUSH, 1, SUB, PUT, 3, PICK, 3, JUMP_IF, start);
    } else if (kind >= 4) {
        EMIT(guest, PICK, pick(guest, 3), PUSH, 1 + pick(guest, 7), AND, JUMP_IF, 0);
        const unsigned target = guest->length - 1;
        emit_statement(guest, depth + 1, in_loop);
        if (kind == 5)
            EMIT(guest, PICK, pick(guest, 3), RETURN);
        guest->bytes[target] = (uint8_t)guest->length;
    } else
        EMIT(guest, PICK, pick(guest, 3), PUSH, pick(guest, 8), ADD + pick(guest, 6), PICK,
             pick(guest, 3), ADD, PUT, pick(guest, 3));
}

static const char *write_cases(const char *folder, const Guest *guest) {
    static const int inputs[] = {0, 1, 6, 27, -40};
    const char *hex = "", *cases = "";
    for (unsigned i = 0; i < guest->length; i++)
        hex = test_format("%s%02x", hex, guest->bytes[i]);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        cases =
            test_format("%s%s{\"name\": \"%zu\", \"function\": \"interpret\", \"known\": [0, 1], "
                        "\"args\": [{\"hex\": \"%s\"}, %u, %d]}",
                        cases, i ? ", " : "", i, hex, guest->length, inputs[i]);
    return test_write(folder, "guest.json", test_format("{\"cases\": [%s]}", cases));
}

static const char *specialize_guest(const char *original, const Guest *guest) {
    const char *folder = test_folder(), *inputs = write_cases(folder, guest),
               *residual = test_format("%s/out.ll", folder);
    assert_status(IRLENS("specialize", original, "--function", "interpret", "--inputs", inputs,
                         "--case", "0", "-o", residual),
                  0);
    const json_t *before = test_json(IRLENS("exec", original, "--inputs", inputs, "--json").output);
    const json_t *after = test_json(IRLENS("exec", residual, "--inputs", inputs, "--json").output);
    for (size_t i = 0; i < json_array_size(json_object_get(before, "cases")); i++) {
        const char *returned = test_format("cases.%zu.return", i);
        assert_string_equal(test_json_at(after, test_format("cases.%zu.outcome", i)), "returned");
        assert_string_equal(test_json_at(after, returned), test_json_at(before, returned));
    }
    return body_of(residual, "interpret");
}

/* GUESTS=200 gives the long run. */
static void test_random_guests(void **state) {
    (void)state;
    uint64_t count = 6;
    text_to_unsigned(text_of(getenv("GUESTS")), &count);
    for (uint64_t seed = 0; seed < count; seed++) {
        Guest guest = {.seed = seed};
        EMIT(&guest, PUSH, 5, PUSH, 9, PUSH, 0);
        for (const unsigned length = 10 + pick(&guest, 170); guest.length < length;)
            emit_statement(&guest, 0, false);
        EMIT(&guest, PICK, 0, RETURN);
        for (int level = 0; level < 3; level++) {
            const char *body = specialize_guest(
                test_format(DATA "toy%s.O%d.ll.gz", seed % 2 ? "-depth" : "", level), &guest);
            assert_lacks(body, "load i8");
            assert_in_range(count_of(body, "\n  "), 1, 6 * guest.length);
        }
    }
}

static void test_pushed_constants_merge(void **state) {
    (void)state;
    Guest guest = {0};
    EMIT(&guest, PICK, 0, JUMP_IF, 8, PUSH, 42, JUMP, 10, PUSH, 7, PICK, 0, MUL, RETURN);
    const char *body = specialize_guest(DATA "toy-depth.O1.ll.gz", &guest);
    assert_int_equal(count_of(body, " mul "), 1);
    assert_int_equal(count_of(body, " phi "), 1);
}

typedef struct {
    const char *name, *function, *messages[3];
} Mistake;

static const Mistake mistakes[] = {
    {"a dynamic origin shows its chain",
     "dynamic",
     {"mistakes.c:6: ", "mistakes.c:5: ", "an argument that is not known"}},
    {"a runaway names its value",
     "runaway",
     {"counter (mistakes.c:", "kept changing", "--max-states"}},
    {"a buffer that is written is not folded",
     "patched",
     {"mistakes.c:18: ", "loaded from writable memory", ""}},
    {"a misspelt function", "runway", {"no function 'runway'", "the nearest is runaway", ""}},
};

static void test_mistake(void **state) {
    const Mistake *row = *state;
    const char *inputs =
        test_write(test_folder(), "in.json",
                   test_format("{\"cases\": [{\"name\": \"a\", \"function\": \"patched\", "
                               "\"args\": [{\"zeros\": 4}], \"known\": [%s]}]}",
                               strcmp(row->function, "patched") ? "" : "0"));
    const Ran ran = IRLENS("specialize", DATA "mistakes.ll.gz", "--function", row->function,
                           "--inputs", inputs, "-o", "-");
    assert_status(ran, 2);
    assert_string_equal(ran.output, "");
    for (size_t i = 0; i < COUNT_OF(row->messages); i++)
        assert_contains(ran.messages, row->messages[i]);
}

static void test_typed_pointers_stay_typed(void **state) {
    (void)state;
    const char *folder = test_folder(), *residual = test_format("%s/residual.ll", folder);
    const char *module =
        test_write(folder, "typed.ll",
                   "@cells = global [4 x i32] zeroinitializer\n"
                   "declare i64 @irlens_concrete(i64)\n"
                   "define i32 @f(i32* %given, i1 %which) {\n"
                   "entry:\n  %index = call i64 @irlens_concrete(i64 2)\n"
                   "  %cell = getelementptr [4 x i32], [4 x i32]* @cells, i64 0, i64 %index\n"
                   "  store i32 1, i32* %cell\n  br i1 %which, label %other, label %end\n"
                   "other:\n  store i32 2, i32* %given\n  br label %end\n"
                   "end:\n  %either = phi i32* [ %cell, %entry ], [ %given, %other ]\n"
                   "  %value = load i32, i32* %either\n  ret i32 %value\n}\n");
    assert_status(IRLENS("specialize", module, "--function", "f", "-o", residual), 0);
    assert_lacks(body_of(residual, "f"), " ptr ");
    assert_contains(body_of(residual, "f"), "bitcast [4 x i32]* @cells to i8*");
    assert_contains(body_of(residual, "f"), " to i32*\n  store i32 1, i32* %cast.");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_guests),
                                       cmocka_unit_test(test_typed_pointers_stay_typed),
                                       cmocka_unit_test(test_pushed_constants_merge)};
    return RUN_ROWS(test_interpreter, interpreters) + RUN_ROWS(test_mistake, mistakes) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
