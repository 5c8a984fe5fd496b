/* listing_test.c: numbering, hashes and blobs of listings, and the names of symbols. */
#include "engine/base/table.h"
#include "engine/listing/builder.h"
#include "engine/listing/encoding.h"
#include "engine/listing/names.h"
#include "tests/support/formats.h"

/* Statements part at ";". A word is a local one if it starts with "%" or "$", which "=" before it
 * defines and "(" makes an aside. "~" marks a fact, "@" a position and "#" a comment. */
static Listing build(const char *script) {
    Arena *arena = test_arena();
    ListingBuilder *builder = listing_begin(arena, 10, LAYOUT_PLAIN);
    Interner names = {0};
    HandleVector locals = {0};
    listing_add_scope(builder, (Scope){TEXT("f"), TEXT("f.c"), 5});
    listing_open_block(builder, TEXT("entry"));
    listing_add_edge(builder, 0, 0);
    for (Text rest = text_of(script), line, word; text_split(&rest, ';', &line);) {
        listing_open_statement(builder, 2, 11,
                               listing_add_place(builder, (Place){0, 4, 1, NO_PLACE}), 0);
        while (text_split(&line, ' ', &word)) {
            const unsigned flags = TOKEN_SPACED | text_skip(&word, "=") * TOKEN_DEFINES |
                                   text_skip(&word, "(") * TOKEN_ASIDE;
            const Weight weight = word.bytes[0] == '~'   ? WEIGHT_FACT
                                  : word.bytes[0] == '@' ? WEIGHT_POSITION
                                  : word.bytes[0] == '#' ? WEIGHT_NONE
                                                         : WEIGHT_CODE;
            const bool local = strchr("%$", word.bytes[0]);
            const uint32_t name = local ? interner_add(arena, &names, word) : TABLE_NONE;
            if (name == locals.count)
                VECTOR_PUSH(
                    arena, &locals,
                    listing_local(builder, WORD_VALUE, text_slice(word, 0, 1), (Text){0}, word));
            listing_add_token(builder,
                              local ? locals.items[name]
                                    : listing_word(builder, WORD_KEYWORD, weight, word),
                              flags);
        }
    }
    Listing listing;
    Error error;
    assert_succeeds(listing_finish(builder, &listing, &error), &error);
    return listing;
}

typedef struct {
    const char *name, *before, *after;
    Status status;
} Comparison;

static const Comparison comparisons[] = {
    {"names of values", "=%a x;=%b y %a", "=%q x;=%a y %q", STATUS_SAME},
    {"exchanged operands", "=%a x;=%b x;y %a %b", "=%a x;=%b x;y %b %a", STATUS_CHANGED},
    {"the sort of a value", "=%a x", "=$a x", STATUS_CHANGED},
    {"a comment", "x #one", "x", STATUS_SAME},
    {"a value that only a comment names", "x #see (%z;y %u", "x;y %u", STATUS_SAME},
    {"a position", "x @1", "x @2", STATUS_MOVED},
    {"a fact", "x ~nsw @1", "x @2", STATUS_FACTS},
    {"where a statement ends", "x y;z", "x;y z", STATUS_CHANGED},
};

static void test_comparison(void **state) {
    const Comparison *row = *state;
    const Listing before = build(row->before), after = build(row->after);
    CodeHashes hashes[2];
    listing_hash(&before, &hashes[0]);
    listing_hash(&after, &hashes[1]);
    assert_int_equal(status_of_hashes(&hashes[0], &hashes[1]), row->status);
}

static void test_definitions_are_numbered_first(void **state) {
    (void)state;
    const Listing listing = build("phi %free %late;=%early x;=%late x");
    assert_string_equal(listing_text(&listing, &cleanup_defaults), "  phi %2 %1\n  %0 x\n  %1 x\n");
    assert_int_equal(listing.words[listing.tokens[2].word].definition, 2);
}

static void pack(const Listing *listing, Text parts[LISTING_PART_COUNT]) {
    Buffer buffers[LISTING_PART_COUNT] = {0};
    listing_pack(listing, buffers);
    for (int i = 0; i < LISTING_PART_COUNT; i++)
        parts[i] = buffer_finish(&buffers[i], test_arena());
}

static void test_names_stay_out_of_the_code_part(void **state) {
    (void)state;
    const Listing before = build("=%a x;y %a"), after = build("=%b x;y %b");
    Text first[LISTING_PART_COUNT], second[LISTING_PART_COUNT];
    pack(&before, first);
    pack(&after, second);
    for (int i = 0; i < LISTING_PART_COUNT; i++)
        assert_int_equal(text_equal(first[i], second[i]), i != LISTING_NAMES);
}

/* A blob that is cut short is refused. One with a byte changed is refused or safe to use. */
static void test_damaged_blobs(void **state) {
    (void)state;
    const Listing listing = build("=%a x ~nsw;=$b y %a #c (%a;z $b");
    Text parts[LISTING_PART_COUNT];
    pack(&listing, parts);
    for (int part = 0; part < LISTING_PART_COUNT; part++) {
        const Text whole = parts[part];
        for (size_t i = 0; i < whole.length * 8; i++) {
            Listing copy;
            CodeHashes hashes;
            Error error;
            parts[part] = text_slice(whole, 0, i / 8);
            assert_false(listing_unpack(test_arena(), parts, &copy, &error));
            assert_contains(error.message, "damaged");
            char *bytes =
                memcpy(arena_allocate(test_arena(), whole.length), whole.bytes, whole.length);
            bytes[i / 8] ^= (char)(1 << i % 8);
            parts[part] = (Text){bytes, whole.length};
            if (listing_unpack(test_arena(), parts, &copy, &error)) {
                listing_hash(&copy, &hashes);
                assert_non_null(listing_text(&copy, &cleanup_defaults));
            }
        }
        parts[part] = whole;
    }
}

typedef struct {
    const char *symbol, *display, *qualified, *base, *key; /* NULL for the symbol itself */
} Name;

static const Name names[] = {
    {"_ZN3geo4areaEi", "geo::area(int)", "geo::area", "area"},
    {"_ZNSolsIcEERSoT_", "std::ostream& std::ostream::operator<< <char>(char)",
     "std::ostream::operator<< <char>", "operator<<"},
    {"_ZN1a1f17h351d99edd7370418E.llvm.37", "a::f", "a::f", "f", "_ZN1a1fE"},
    {"_RNvCsd7U9rWHuKO9_5names3run", "names::run", "names::run", "run", "names::run"},
    {"_Zebra"},
    {"julia_step_2_310", "step_2", "step_2", "step_2", "julia_step_2"},
    {"j__grow!_77", "_grow!", "_grow!", "_grow!", "j__grow!"},
    {"jfptr_f_2", "jfptr_f", "jfptr_f", "f", "jfptr_f"},
    {"julia_#sort#12_9", "#sort#12", "#sort#12", "#sort#12", "julia_#sort##"},
    {"tojlinvoke41", "tojlinvoke", "tojlinvoke", "tojlinvoke", "tojlinvoke"},
    {"+Main.Point#501.jit", "+Main.Point.jit", "+Main.Point.jit", "+Main.Point.jit",
     "+Main.Point.jit"},
    {"obj_size_12"},
    {"f.constprop.3", NULL, NULL, "f", "f.constprop"},
    {"__hip_cuid_7eee49b1f8248570", NULL, NULL, NULL, "__hip_cuid_"},
};

static void test_name(void **state) {
    const Name *row = *state;
    const Text symbol = text_of(row->symbol);
    assert_text_equal(name_display(test_arena(), symbol),
                      row->display ? row->display : row->symbol);
    assert_text_equal(name_qualified(test_arena(), symbol),
                      row->qualified ? row->qualified : row->symbol);
    assert_text_equal(name_base(test_arena(), symbol), row->base ? row->base : row->symbol);
    assert_text_equal(name_key(test_arena(), symbol), row->key ? row->key : row->symbol);
}

/* libiberty reads neither Microsoft's names nor a requires clause. */
static void test_sample_base_names(void **state) {
    (void)state;
    Text rest = text_of(test_read(SAMPLES "demangle.tsv")), line, symbol, ignored;
    unsigned checked = 0;
    text_split(&rest, '\n', &line);
    while (text_split(&rest, '\n', &line) && text_split(&line, '\t', &symbol) &&
           text_split(&line, '\t', &ignored)) {
        if (text_starts_with(symbol, "?") || text_starts_with(symbol, "_Z4wideIiQ"))
            continue;
        assert_text_equal(name_base(test_arena(), symbol), test_string(line));
        checked++;
    }
    assert_int_equal(checked, 60);
}

/* Its output does not fit the room that the first attempt has. */
static void test_long_name_is_demangled(void **state) {
    (void)state;
    const char *symbol = "_ZN", *display = "";
    for (int i = 0; i < 200; i++) {
        symbol = test_format("%s5outer", symbol);
        display = test_format("%souter::", display);
    }
    assert_text_equal(name_display(test_arena(), text_of(test_format("%s1fEv", symbol))),
                      test_format("%sf()", display));
}

static void test_explosive_name_stays_mangled(void **state) {
    (void)state;
    const char *symbol = "_Z1f1a1pIS_S_E";
    for (const char *digit = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *digit; digit++)
        symbol = test_format("%sS0_IS%c_S%c_E", symbol, *digit, *digit);
    assert_text_equal(name_display(test_arena(), text_of(symbol)), symbol);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_definitions_are_numbered_first),
                                       cmocka_unit_test(test_names_stay_out_of_the_code_part),
                                       cmocka_unit_test(test_damaged_blobs),
                                       cmocka_unit_test(test_sample_base_names),
                                       cmocka_unit_test(test_long_name_is_demangled),
                                       cmocka_unit_test(test_explosive_name_stays_mangled)};
    return RUN_ROWS(test_comparison, comparisons) + RUN_ROWS(test_name, names) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
