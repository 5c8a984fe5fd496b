/* formats_edits_test.c: seeded edits of real output. Renumbering and reordering never make a
 * difference; changing an opcode, operand, constant or branch target always does.
 * IRLENS_EDITS sets how many of each kind a file gets. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/formats/common/lexeme.h"
#include "tests/support/formats.h"

typedef struct {
    const char *path;
    const char *numbered; /* what stands before the numbers that mean nothing, for word_in */
    /* Functions start at lines that hold `start`, and stop at the first later one with `end`.
     * `glue` follows each start. */
    const char *start, *end, *glue;
} Sample;

#define PTX_NUMBERS "%r %rd %f %p %rs $L__BB* __local_depot"
#define LLVM_LABELS ".LBB* .LCPI* .LJTI* .Ltmp .Lfunc_end .Lfunc_begin .Lpcrel_hi .L.str."
#define GCC_LABELS ".L .LC .LFB .LFE .LEHB .LEHE .LLSDA .LVL .LBB"

static const Sample samples[] = {
    {"ptx/kernels_llvm.ptx", PTX_NUMBERS, ".visible ."},
    {"ptx/memory_nvcc.ptx", PTX_NUMBERS, ".entry "},
    {"sass/kernels_nvdisasm.sass", ".L_x_ .L_", "--- .text.", "--- .nv.shared"},
    {"sass/memory_rdc.sass", ".L_x_", "--- .text."},
    {"sass/noise/cuobjdump_order.a.sass", "", "Function : "},
    {"gcn/kernels_gfx1100.gcn", LLVM_LABELS, "\t.text\n\t.p", ".AMDGPU.gpr_maximums"},
    {"spirv/scan_opencl.spvasm", "%", " = OpFunction "},
    {"spirv/noise/glsl_order.a.spvasm", "%", " = OpFunction "},
    {"spirv/noise/glsl_rawid.b.spvasm", "%"},
    {"asm/shapes_clang_att.s", LLVM_LABELS, "-- End function", ".ident", "\t.text\n"},
    {"asm/text_clang_riscv64.s", LLVM_LABELS, "-- End function", ".ident", "\t.text\n"},
    {"asm/noise/clang_aarch64.a.s", LLVM_LABELS, "-- End function", ".ident", "\t.text\n"},
    {"asm/noise/rustc_hash.a.s", LLVM_LABELS, "\t.section\t.text.", "\t.type\t.Lanon"},
    {"asm/text_gcc_intel.s", GCC_LABELS},
    {"asm/noise/gcc_cxx_lineinfo.a.s", GCC_LABELS},
    {"julia/arraysum-native-att-1.12.s", LLVM_LABELS},
    {"mir/amdgcn-generic.mir", "% %bb. bb.", "---\n"},
    {"mir/x86-64-isel.mir", "% %bb. bb.", "---\n"},
    {"mir/x86-64-regalloc.mir", "%bb. bb.", "---\n"},
};

static unsigned edit_count(void) {
    const char *given = getenv("IRLENS_EDITS");
    return given ? (unsigned)strtoul(given, NULL, 10) : 12;
}

static bool is_word_byte(char byte) {
    return byte_is_letter(byte) || byte_is_digit(byte) || (byte && strchr("_.$%", byte));
}

/* Exchanges numbers by a bit mask, and moves them all up. */
static void renumber(const Sample *sample, const char *text, uint64_t *seed, Buffer *out) {
    const unsigned mask = test_random(seed, 64), shift = test_random(seed, 500);
    for (const char *word = text, *next = text; *next;) {
        word = is_word_byte(*next) ? word : next + 1;
        if (!byte_is_digit(*next) ||
            !word_in((Text){word, (size_t)(next - word)}, sample->numbered)) {
            buffer_add_byte(out, *next++);
            continue;
        }
        char *end;
        buffer_add_unsigned(out, (strtoul(next, &end, 10) ^ mask) + shift);
        next = end;
    }
}

static const char *line_start(const char *text, const char *place) {
    while (place > text && place[-1] != '\n')
        place--;
    return place;
}

static void reorder(const Sample *sample, const char *text, uint64_t *seed, Buffer *out) {
    Text pieces[32];
    uint32_t count = 0;
    const char *first = line_start(text, strstr(text, sample->start));
    const char *end = sample->end ? line_start(text, strstr(first, sample->end)) : strchr(first, 0);
    for (const char *start = first; start < end && count < COUNT_OF(pieces);) {
        const char *found = strstr(strchr(start, '\n') + 1, sample->start);
        const char *next = found && found < end ? line_start(text, found) : end;
        const uint32_t place = test_random(seed, count + 1);
        pieces[count] = (Text){start, (size_t)(next - start)};
        const Text piece = pieces[count];
        pieces[count++] = pieces[place];
        pieces[place] = piece;
        start = next;
    }
    assert_true(count > 1);
    buffer_add(out, text, (size_t)(first - text));
    for (uint32_t i = 0; i < count; i++) {
        const size_t split = text_find(pieces[i], "\n") + 1;
        buffer_add_text(out, text_slice(pieces[i], 0, split));
        buffer_add_text(out, text_of(sample->glue));
        buffer_add_text(out, text_from(pieces[i], split));
    }
    buffer_add_string(out, sample->glue ? "# -- End function\n" : "");
    buffer_add_string(out, end);
}

static Text spelling(const Word *word) {
    return word->original.length ? word->original : word->text;
}

static const char *find_word(const char *line, Text word) {
    for (const char *place = line; *place != '\n'; place++)
        if (!strncmp(place, word.bytes, word.length) && !is_word_byte(place[word.length]) &&
            (place == line || place[-1] == '%' || (!is_word_byte(place[-1]) && place[-1] != '!')))
            return place;
    return NULL;
}

/* Puts another word of the function, of the same class, in the place of one of a statement's. */
static bool change(const Code *code, const char *text, WordClass wanted, uint64_t *seed,
                   Buffer *out) {
    const Listing *listing = &code->items[test_random(seed, code->count)].listing;
    if (!listing->statement_count)
        return false;
    const Statement *statement = &listing->statements[test_random(seed, listing->statement_count)];
    const Line *line = &listing->lines[statement->line];
    const Word *old =
        &listing->words[listing->tokens[line->first_token + test_random(seed, line->token_count)]
                            .word];
    const Word *new = &listing->words[test_random(seed, listing->word_count)];
    if (old->word_class != wanted || new->word_class != wanted ||
        text_equal(spelling(old), spelling(new)))
        return false;
    const char *start = text;
    for (uint32_t i = 1; i < statement->raw_line; i++)
        start = strchr(start, '\n') + 1;
    const char *place = find_word(start, spelling(old));
    if (!place)
        return false;
    buffer_add(out, text, (size_t)(place - text));
    buffer_add_text(out, spelling(new));
    buffer_add_string(out, place + spelling(old).length);
    return true;
}

/* An edit that makes the file unreadable counts as changed. */
static Status status_after(const Sample *sample, const Code *original, Buffer *edited) {
    Arena arena = {0};
    Code code;
    Error error;
    const Status status = code_try(&arena, sample->path, buffer_string(edited), &code, &error)
                              ? code_compare(original, &code).worst
                              : STATUS_CHANGED;
    arena_release(&arena);
    return status;
}

static void expect(const Sample *sample, const Code *original, Buffer *edited, bool same) {
    if ((status_after(sample, original, edited) == STATUS_SAME) != same) {
        fputs(buffer_string(edited), stderr);
        fail_msg("the edit of %s above reads as %s", sample->path, same ? "different" : "same");
    }
    buffer_release(edited);
}

static void test_noise(void **state) {
    const Sample *sample = *state;
    const char *text = test_read(test_format(SAMPLES "%s", sample->path));
    const Code original = code_of(sample->path, text);
    uint64_t seed = 1;
    for (unsigned i = 0; i < edit_count(); i++) {
        Buffer renumbered = {0}, reordered = {0};
        renumber(sample, text, &seed, &renumbered);
        if (sample->start) {
            reorder(sample, buffer_string(&renumbered), &seed, &reordered);
            expect(sample, &original, &reordered, true);
        }
        expect(sample, &original, &renumbered, true);
    }
}

static void test_changes(void **state) {
    static const WordClass classes[] = {WORD_OPCODE, WORD_VALUE, WORD_REGISTER, WORD_LITERAL,
                                        WORD_LABEL};
    enum { MOST_ATTEMPTS = 20000 };
    const Sample *sample = *state;
    const char *text = test_read(test_format(SAMPLES "%s", sample->path));
    const Code original = code_of(sample->path, text);
    uint64_t seed = 2;
    unsigned made = 0;
    for (unsigned i = 0; made < 2 * edit_count() && i < 10 * edit_count(); i++) {
        Buffer edited = {0};
        for (unsigned attempt = 0; attempt < MOST_ATTEMPTS && !edited.length; attempt++)
            made += change(&original, text, classes[i % COUNT_OF(classes)], &seed, &edited);
        if (edited.length)
            expect(sample, &original, &edited, false);
    }
    assert_int_equal(made, 2 * edit_count());
}

int main(void) { return RUN_ROWS(test_noise, samples) + RUN_ROWS(test_changes, samples); }
