/* julia_test.c: the reader of Julia code, against the compiler's own view and on edited text. */
#include "engine/base/files.h"
#include "engine/formats/analyses.h"
#include "engine/formats/julia/types.h"
#include "tests/support/formats.h"

#define TYPED(body, result) "CodeInfo(\n" body ") => " result "\n"
#define ONE(statement) TYPED("1 ─ %1 = " statement "\n└──      return %1\n", "Any")

static Annotations annotate(Code *code, uint32_t item) {
    Error error;
    Annotations annotations;
    UnitAnalyses *facts = unit_analyses_prepare(test_arena(), &code->unit, &error);
    assert_succeeds(facts && unit_analyses_annotate(test_arena(), facts, item,
                                                    &code->items[item].listing, &annotations,
                                                    &(Metrics){0}, &error),
                    &error);
    return annotations;
}

static json_int_t member(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* IRCode's order of successors depends on how a block was inlined, which the text does not show. */
static void expect_blocks(const Listing *listing, const Annotations *annotations, json_t *blocks) {
    assert_int_equal(listing->block_count, json_array_size(blocks));
    for (BlockId id = 0; id < listing->block_count; id++) {
        const json_t *block = json_array_get(blocks, id),
                     *expected = json_object_get(block, "succs");
        const BlockSpan successors = listing_successors(listing, id);
        assert_int_equal(listing->blocks[id].first_statement + 1, member(block, "first"));
        assert_int_equal((BlockId)(annotations->blocks[id].idom + 1), member(block, "idom"));
        assert_int_equal(successors.count, json_array_size(expected));
        for (uint32_t i = 0; i < successors.count; i++) {
            const json_int_t wanted = json_integer_value(json_array_get(expected, i)) - 1;
            assert_true(wanted == successors.ids[0] ||
                        wanted == successors.ids[successors.count - 1]);
        }
    }
}

static void test_compilers_view(void **state) {
    (void)state;
    TextVector names = {0};
    Error error;
    uint32_t files = 0;
    assert_succeeds(folder_list(test_arena(), SAMPLES "julia", &names, &error), &error);
    for (uint32_t i = 0; i < names.count; i++) {
        if (!text_ends_with(names.items[i], ".cfg.json"))
            continue;
        const char *path = test_format(SAMPLES "julia/%s", names.items[i].bytes);
        const json_t *view = test_json(test_read(path)),
                     *classes = json_object_get(view, "classes");
        Code code = code_of_file(test_replace(path, ".cfg.json", ".jlir"));
        const Annotations annotations = annotate(&code, 0);
        assert_int_equal(code.unit.opaque_count, 0);
        expect_blocks(&code.items[0].listing, &annotations, json_object_get(view, "blocks"));
        assert_int_equal(annotations.statement_count, json_array_size(classes));
        assert_string_equal(lattice_kind_names[annotations.returned.kind],
                            test_json_at(view, "return_class"));
        for (StatementId id = 0; id < annotations.statement_count; id++) {
            const StatementFacts *facts = &annotations.statements[id];
            if (facts->kind != LATTICE_UNKNOWN || facts->text.length)
                assert_string_equal(lattice_kind_names[facts->kind],
                                    json_string_value(json_array_get(classes, id)));
        }
        files++;
    }
    assert_true(files >= 50);
}

static void test_sample_pairs(void **state) {
    (void)state;
    TextVector names = {0};
    Error error;
    uint32_t pairs = 0;
    assert_succeeds(folder_list(test_arena(), SAMPLES "julia", &names, &error), &error);
    for (uint32_t i = 0; i < names.count; i++) {
        if (!text_ends_with(names.items[i], ".a.jlir"))
            continue;
        const char *path = test_format(SAMPLES "julia/%s", names.items[i].bytes);
        const Code before = code_of_file(path),
                   after = code_of_file(test_replace(path, ".a.", ".b."));
        assert_text_equal(before.items[0].item.key, test_string(after.items[0].item.key));
        assert_int_equal(status_of_hashes(&before.items[0].hashes, &after.items[0].hashes),
                         strstr(path, "/noise/") ? STATUS_SAME : STATUS_CHANGED);
        pairs++;
    }
    assert_int_equal(pairs, 8);
}

typedef struct {
    const char *type, *class;
    JuliaColour colour;
} TypeCase;

static const TypeCase types[] = {
    {"Vector{Any}", "concrete"},
    {"Vector", "abstract"},
    {"Array{Float64}", "abstract"},
    {"Vector{<:Real}", "abstract"},
    {"Vector{T} where T<:Real", "abstract"},
    {"Type{Int64}", "concrete"},
    {"DataType", "abstract"},
    {"Tuple{DataType}", "concrete"},
    {"Tuple{}", "concrete"},
    {"Tuple{Any}", "abstract"},
    {"Tuple{Vararg{Int64}}", "abstract"},
    {"Tuple{Union{Nothing, Int64}}", "abstract"},
    {"NTuple{4, Int64}", "concrete"},
    {"NTuple{4, Real}", "abstract"},
    {"@NamedTuple{a::Int64, b}", "concrete"},
    {"typeof(+)", "concrete"},
    {"Base.RefValue{Any}", "concrete"},
    {"Union{}", "bottom"},
    {"Union{Nothing, Int64, String}", "small_union"},
    {"Union{Nothing, Core.Box}", "abstract"},
    {"Union{Nothing, Int64, String, Char}", "abstract"},
    {"Union{Nothing, Bag}", "unknown"},
    {"Bag", "unknown"},
    {"Tuple{Bag, Any}", "abstract"},
    {"Shapes.Pair{1, 2}", "unknown"},
    {"AbstractShape", "abstract"},
    {"Bag{Int64}", "concrete", JULIA_PLAIN},
    {"BAG{INT64}", "abstract", JULIA_PLAIN},
    {"UUID", "unknown", JULIA_PLAIN},
    {"UNION{NOTHING, BAG}", "unknown", JULIA_PLAIN},
    {"Shape", "abstract", JULIA_RED},
    {"Union{Bag, Nothing}", "small_union", JULIA_YELLOW},
};

static void test_type(void **state) {
    const TypeCase *row = *state;
    const LatticeKind kind =
        julia_type_class(test_arena(), text_of(row->type), row->colour, &(Interner){0});
    assert_string_equal(lattice_kind_names[kind], row->class);
}

typedef struct {
    const char *name, *text, *old, *replacement;
    Status status;
} EditCase;

#define SLOTS TYPED("1 ─  (s = a - b)::Int64\n│    (t = 2)::Int64\n└──  return s\n", "Int64")
static const EditCase edits[] = {
    {"a renamed variable", SLOTS, "(t =", "(u =", STATUS_SAME},
    {"another variable", SLOTS, "return s", "return t", STATUS_CHANGED},
    {"swapped arguments", SLOTS, "a - b", "b - a", STATUS_CHANGED},
    {"another type", ONE("f(x)::Int64"), "Int64", "Any", STATUS_CHANGED},
    {"a named tuple's key", ONE("(shift = 1,)::Any"), "shift", "scale", STATUS_CHANGED},
    {"a label of 1.12", ONE("Base.neg_int(x)::Int64"), "= ", "= intrinsic ", STATUS_SAME},
    {"one gensym for two", ONE("f(a#1, a#2)::Any"), "a#2", "a#1", STATUS_CHANGED},
    {"a gensym as a symbol", ONE("f(Symbol(\"##a#12\"))::Any"), "12", "345", STATUS_SAME},
    {"a number in a string", ONE("f(\"item #12\")::Any"), "12", "13", STATUS_CHANGED},
    {"an address on 1.10", ONE("f(Ptr{Nothing} @0x00007f0000001000)::Any"), "7f", "7e",
     STATUS_SAME},
    {"a small pointer", ONE("f(Ptr{Int8}(0x0000000000000010))::Any"), "10)", "20)", STATUS_CHANGED},
    {"a large constant", ONE("f(0x00007f0000001000)::Any"), "7f", "7e", STATUS_CHANGED},
    {"a quoted line", ONE("f(:(#= a.jl:3 =#))::Any"), ":3", ":4", STATUS_MOVED},
    {"a constant of several lines", ONE("f(quote\n    1\nend)::Any"), "  1\n", "  2\n",
     STATUS_CHANGED},
    {"a nested CodeInfo", ONE("f(CodeInfo(\n\n1 ─ return 1\n))::Any"), "return 1", "return 2",
     STATUS_CHANGED},
    {"inline LLVM IR", ONE("Base.llvmcall(\"ret i8 1\", Int8)::Int8"), "i8 1", "i8 2",
     STATUS_CHANGED},
    {"unknown text", ONE("x::Any") "what\n", "what", "else", STATUS_CHANGED},
    {"a prompt and a comment", ONE("x::Any"), "CodeInfo(",
     "julia> @code_typed f(1)\n# Look\nCodeInfo(", STATUS_SAME},
};

static void test_edit(void **state) {
    const EditCase *row = *state;
    const Code before = code_of("x.jlir", row->text);
    const Code after = code_of("x.jlir", test_replace(row->text, row->old, row->replacement));
    assert_int_equal(before.count, 1);
    assert_int_equal(status_of_hashes(&before.items[0].hashes, &after.items[0].hashes),
                     row->status);
}

typedef struct {
    const char *message, *text;
    uint32_t line;
} Refusal;

static const Refusal refusals[] = {
    {"cut short", "CodeInfo(\n1 ─ return 1\n", 2},
    {"lacks its closing", "CodeInfo(\n1 ─ f(CodeInfo(\n\n", 3},
    {"before any statement", "CodeInfo(\n)\n", 2},
    {"before the first block", "CodeInfo(\n│ return 1\n)\n", 2},
    {"does not follow", TYPED("1 ─ goto #3\n3 ─ return 1\n", "Int64"), 3},
    {"that the function lacks", TYPED("1 ─ goto #7\n", "Int64"), 2},
    {"a line is missing", TYPED("1 ─ %2 = f()::Any\n└── return %2\n", "Any"), 2},
    {"no code follows", "# function f()\n", 1},
    {"expected Julia's code", "\nERROR: UndefVarError\n", 2},
};

static void test_refusal(void **state) {
    const Refusal *row = *state;
    Code code;
    Error error;
    assert_false(code_try(test_arena(), "x.jlir", row->text, &code, &error));
    assert_contains(error.message, row->message);
    assert_int_equal(error.line, row->line);
}

typedef struct {
    const char *sample;
    uint32_t dispatches, boxes;
    const char *starts; /* each unstable statement and its start, then the result's */
} InstabilityCase;

static const InstabilityCase instabilities[] = {
    {"anyfield-opt-1.10", 2, 0, "1:1 2:2 3:2 4:1 =1"},
    {"anyfield-opt-1.12", 2, 0, "1:1 2:2 3:2 4:1 =1"},
    {"unionsplit-typed-1.12", 0, 0, "2:2 4:2 5:2 =2"},
    {"unionsplit-warntype-1.12", 0, 0, "2:2 4:2 5:2 =2"},
    {"wideunion-warntype-color-1.12", 0, 0, "=13"},
    {"boxed-lowered-1.12", 0, 1, ""},
    {"boxed-opt-1.12", 0, 1, "1:1 4:4 5:5 9:1 10:1 12:12 =1"},
    {"swaploop-opt-1.10", 0, 0, ""},
};

static void test_instability(void **state) {
    const InstabilityCase *row = *state;
    Code code = code_of_file(test_format(SAMPLES "julia/%s.jlir", row->sample));
    const Annotations annotations = annotate(&code, 0);
    const char *starts = "";
    for (StatementId i = 0; i < annotations.statement_count; i++)
        if (annotations.statements[i].lost_at != NO_STATEMENT)
            starts = test_format("%s%u:%u ", starts, i + 1, annotations.statements[i].lost_at + 1);
    if (annotations.returned.lost_at != NO_STATEMENT)
        starts = test_format("%s=%u", starts, annotations.returned.lost_at + 1);
    assert_string_equal(starts, row->starts);
    assert_int_equal(listing_count_trait(&code.items[0].listing, TRAIT_DISPATCH), row->dispatches);
    assert_int_equal(listing_count_trait(&code.items[0].listing, TRAIT_BOX), row->boxes);
}

static void test_names_and_links(void **state) {
    (void)state;
    const Code code = code_of(
        "lib/x.optimized.jlir",
        "# function g(::Tuple{Int8, Int8}, ::Int64)\n" ONE("x::Any")
            ONE("invoke Main.g(t::Tuple{Int8, Int8}, 2::Int64)::Any")
                ONE("invoke Main.g(1::Int8)::Any") "MethodInstance for h()\n  from h() @ Main a "
                                                   "b.jl:7\nBody::Int64\n1 ─ return 1\n");
    assert_int_equal(code.count, 4);
    assert_text_equal(code.items[1].item.symbol, "x");
    assert_text_equal(code.items[2].item.symbol, "x (2)");
    assert_text_equal(code.items[3].item.symbol, "h()");
    assert_text_equal(code.items[3].listing.scopes[0].file, "a b.jl");
    assert_text_equal(listing_callee(&code.items[1].listing, 0), "g(::Tuple{Int8, Int8}, ::Int64)");
    assert_text_equal(listing_callee(&code.items[2].listing, 0), "");
}

static const char *places_of(const Listing *listing, StatementId statement) {
    const char *text = "";
    for (uint32_t at = listing->statements[statement].place; at != NO_PLACE;
         at = listing->places[at].inlined_at)
        text = test_format("%s%s:%u ", text,
                           test_string(listing->scopes[listing->places[at].scope].name),
                           listing->places[at].line);
    return text;
}

static void test_places(void **state) {
    (void)state;
    const Code code = code_of("f.jlir", test_read(SAMPLES "julia/dualgrad-opt-src-1.12.jlir"));
    assert_string_equal(places_of(&code.items[0].listing, 0), "*:497 *:113 model:115 f:116 ");
    assert_string_equal(places_of(&code.items[0].listing, 2), "+:495 *:113 model:115 f:116 ");
    assert_string_equal(places_of(&code.items[0].listing, 4), "sin:114 model:115 f:116 ");
    const Code ircode =
        code_of("f.jlir", test_read(SAMPLES "julia/collatz-ircode-color-1.12.jlir"));
    assert_string_equal(places_of(&ircode.items[0].listing, 7), "f:15 ");
}

static void test_llvmcall(void **state) {
    (void)state;
    const Code code = code_of_file(SAMPLES "julia/llvmadd-opt-1.12.jlir");
    CleanupOptions options = cleanup_defaults;
    assert_contains(listing_text(&code.items[0].listing, &options),
                    "Int32\n        %s = add i32 %0, %1\n");
    assert_lacks(listing_text(&code.items[0].listing, &options), "\\n");
    options.expand_llvmcall = false;
    assert_contains(listing_text(&code.items[0].listing, &options), "(\"%s = add i32 %0, %1\\n%t");
    assert_lacks(listing_text(&code.items[0].listing, &options), "  %s = add");
}

static void test_a_vector_as_println_writes_it(void **state) {
    (void)state;
    const Code apart = code_of("x.jlir", TYPED("1 ─     return 1\n", "Int64")
                                             TYPED("1 ─     return v\n", "Vector{Int64}"));
    const Code listed = code_of("x.jlir", "Any[CodeInfo(\n1 ─     return 1\n) => Int64, CodeInfo(\n"
                                          "1 ─     return v\n) => Vector{Int64}]\n");
    assert_int_equal(listed.unit.opaque_count, 0);
    assert_int_equal(listed.unit.item_count, 2);
    for (int i = 0; i < 2; i++)
        assert_memory_equal(&listed.items[i].hashes, &apart.items[i].hashes, sizeof(CodeHashes));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_compilers_view),
                                       cmocka_unit_test(test_sample_pairs),
                                       cmocka_unit_test(test_names_and_links),
                                       cmocka_unit_test(test_places),
                                       cmocka_unit_test(test_llvmcall),
                                       cmocka_unit_test(test_a_vector_as_println_writes_it)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_ROWS(test_type, types) +
           RUN_ROWS(test_edit, edits) + RUN_ROWS(test_refusal, refusals) +
           RUN_ROWS(test_instability, instabilities);
}
