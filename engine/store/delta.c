/* delta.c: number-aware deltas. A delta is three streams:
 *   instructions  (bytes of literal, jump in the base, bytes of the base to copy), repeated
 *   corrections   (right guesses before it, error of the next guess), repeated
 *   literals      the bytes that the base does not have
 * Stores hold deltas for good, so what a number is and how it is guessed must never change.
 * How lines are matched may. */
#include "engine/store/delta.h"

#include <endian.h>

#include "engine/base/packing.h"

/* ---- Numbers, and guessing what becomes of them ---- */

enum { DIGIT_LIMIT = 9, CONTEXT_BYTES = 6, NEIGHBOURHOOD_BITS = 4, RECENT_COUNT = 1024 };

typedef struct {
    size_t start, end;
    uint32_t value;
} Number;

/* Reads the digits at start. They are a number if printing its value gives them back. */
static inline bool read_digits(Text text, size_t start, size_t end, Number *number) {
    size_t at = start;
    uint32_t value = 0;
    for (; at < end && byte_is_digit(text.bytes[at]); at++)
        value = value * 10 + (uint32_t)(text.bytes[at] - '0');
    *number = (Number){.start = start, .end = at, .value = value};
    const bool leading_zero = at - start > 1 && text.bytes[start] == '0';
    return at - start <= DIGIT_LIMIT && !leading_zero;
}

/* Eight bytes at a time, which takes about a quarter off making and applying. */
static inline size_t find_digit(Text text, size_t at, size_t end) {
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t word; at + sizeof word <= end; at += sizeof word) {
        memcpy(&word, text.bytes + at, sizeof word);
        word = le64toh(word) ^ ones * '0'; /* digits become 0 to 9 */
        /* Adding 118 sets the top bit of each byte that is 10 or more. */
        const uint64_t digits = ~(((word & ones * 127) + ones * (128 - 10)) | word) & ones * 128;
        if (digits)
            return at + (size_t)__builtin_ctzll(digits) / 8;
    }
    while (at < end && !byte_is_digit(text.bytes[at]))
        at++;
    return at;
}

static inline bool next_number(Text text, size_t at, size_t end, Number *number) {
    for (at = find_digit(text, at, end); at < end; at = find_digit(text, number->end, end))
        if (read_digits(text, at, end, number))
            return true;
    return false;
}

/* Numbers that follow the same sigil ("!", "%") or word ("line: ") tend to shift together. */
static inline uint64_t context_of(Text text, size_t start) {
    const char before = start ? text.bytes[start - 1] : '\n';
    switch (before) {
    case '!':
    case '%':
    case '#':
    case '@': return (uint8_t)before;
    case '\n': return '%'; /* a label, where it is defined */
    default: break;
    }
    uint64_t context = 0;
    for (size_t i = 1; i <= CONTEXT_BYTES && i <= start; i++) {
        if (byte_is_digit(text.bytes[start - i]))
            break;
        context = context << 8 | (uint8_t)text.bytes[start - i];
    }
    return context;
}

static inline uint64_t scramble(uint64_t bits) {
    bits *= UINT64_C(0x9e3779b97f4a7c15);
    return bits ^ bits >> 32;
}

/* An entry of a cache. Its tag tells which number, or which range of numbers, last wrote it. */
typedef struct {
    uint32_t tag, shift;
} KnownShift;

/* Guesses that a number shifts as it did before, else as its neighbours did, else as the last
 * new number of its context did. Shifts wrap around. */
typedef struct {
    KnownShift *cache;
    uint64_t mask;
    uint32_t recent[RECENT_COUNT];
} Guesser;

typedef struct {
    uint32_t shift;
    KnownShift *own, *neighbours; /* neighbours is NULL if the number was known */
    uint32_t own_tag, neighbours_tag;
    uint32_t *recent;
} Guess;

static void guesser_start(Arena *arena, Guesser *guesser, Text base) {
    size_t count = 256;
    while (count < base.length / 32 && count < (size_t)1 << 22)
        count *= 2;
    *guesser = (Guesser){.cache = ARENA_ARRAY(arena, KnownShift, count), .mask = count - 1};
}

static inline Guess guess_shift(Guesser *guesser, Text base, const Number *number) {
    const uint64_t context = scramble(context_of(base, number->start));
    /* Consecutive numbers get consecutive entries, which is fast to read. */
    Guess guess = {.own = &guesser->cache[(context + number->value) & guesser->mask],
                   .own_tag = ((uint32_t)(context >> 32) + 2 * number->value) | 1};
    if (guess.own->tag == guess.own_tag) {
        guess.shift = guess.own->shift;
        return guess;
    }
    const uint64_t area = scramble(~context + (number->value >> NEIGHBOURHOOD_BITS));
    guess.neighbours = &guesser->cache[area & guesser->mask];
    guess.neighbours_tag = (uint32_t)(area >> 32) | 1;
    guess.recent = &guesser->recent[context % RECENT_COUNT];
    if (guess.neighbours->tag == guess.neighbours_tag)
        guess.shift = guess.neighbours->shift;
    else
        guess.shift = *guess.recent;
    return guess;
}

static inline void learn_shift(const Guess *guess, uint32_t shift) {
    if (guess->neighbours) {
        *guess->neighbours = (KnownShift){guess->neighbours_tag, shift};
        *guess->recent = shift;
    }
    *guess->own = (KnownShift){guess->own_tag, shift};
}

/* ---- Matching lines ---- */

enum { WINDOW = 4, NEARBY = 24, CANDIDATE_LIMIT = 16, RUN_LIMIT = 48, STEADY_LIMIT = 100 };

typedef struct {
    uint32_t start;
    uint32_t shape;    /* a hash of all but its numbers; lines of one shape can be copied */
    uint32_t likeness; /* and of its small numbers after a blank, such as columns, which stay */
} TextLine;

typedef struct {
    Text text;
    TextLine *lines; /* with one more, which starts at the end */
    uint32_t count;
} Lines;

static bool is_steady(Text text, size_t line_start, const Number *number) {
    return number->value < STEADY_LIMIT && number->start > line_start &&
           text.bytes[number->start - 1] == ' ';
}

static TextLine hash_line(Text text, size_t start, size_t end) {
    uint64_t shape = 0;
    uint64_t steady = 0;
    for (size_t at = start; at < end;) {
        Number number;
        if (!next_number(text, at, end, &number)) {
            shape = hash_of(text_slice(text, at, end), 2 * shape);
            break;
        }
        if (is_steady(text, start, &number))
            steady = scramble(steady + number.value + 1);
        shape = hash_of(text_slice(text, at, number.start), 2 * shape + 1);
        at = number.end;
    }
    return (TextLine){
        .start = (uint32_t)start, .shape = (uint32_t)shape, .likeness = (uint32_t)(shape + steady)};
}

static size_t line_end(Text text, size_t start) {
    const char *newline = memchr(text.bytes + start, '\n', text.length - start);
    return newline ? (size_t)(newline - text.bytes) + 1 : text.length;
}

static void split_lines(Arena *arena, Text text, Lines *lines) {
    *lines = (Lines){.text = text};
    for (size_t start = 0; start < text.length; start = line_end(text, start))
        lines->count++;
    lines->lines = ARENA_ARRAY(arena, TextLine, (size_t)lines->count + 1);
    for (size_t i = 0, start = 0; i < lines->count; i++) {
        const size_t end = line_end(text, start);
        lines->lines[i] = hash_line(text, start, end);
        start = end;
    }
    lines->lines[lines->count].start = (uint32_t)text.length;
}

typedef struct {
    Lines base, target;
    /* Chains of the base's lines, by the hash of the window that each begins. */
    uint32_t *heads, *next;
    uint32_t head_mask;
    Guesser guesser;
    Buffer instructions, corrections, literals;
    uint64_t right_guesses;        /* since the last correction */
    size_t base_done, target_done; /* bytes, where the last instruction ended */
} Encoder;

static void encoder_release(Encoder *encoder) {
    buffer_release(&encoder->instructions);
    buffer_release(&encoder->corrections);
    buffer_release(&encoder->literals);
}

static uint32_t *window_head(const Encoder *encoder, const TextLine *first) {
    uint64_t hash = 0;
    for (int i = 0; i < WINDOW; i++)
        hash = scramble(hash + first[i].likeness);
    return &encoder->heads[hash & encoder->head_mask];
}

static void index_base(Arena *arena, Encoder *encoder) {
    const Lines *base = &encoder->base;
    while (encoder->head_mask < base->count)
        encoder->head_mask = 2 * encoder->head_mask + 1;
    encoder->heads = arena_handle_array(arena, (size_t)encoder->head_mask + 1);
    encoder->next = arena_handle_array(arena, base->count);
    /* Backwards, so that each chain starts with its earliest line. */
    for (uint32_t end = base->count; end >= WINDOW; end--) {
        uint32_t *head = window_head(encoder, &base->lines[end - WINDOW]);
        encoder->next[end - WINDOW] = *head;
        *head = end - WINDOW;
    }
}

/* How many lines are alike, from the base's line `from` and the target's line `to`. */
static uint32_t alike_run(const Encoder *encoder, uint32_t from, uint32_t to) {
    uint32_t run = 0;
    while (run < RUN_LIMIT && from + run < encoder->base.count &&
           to + run < encoder->target.count &&
           encoder->base.lines[from + run].likeness == encoder->target.lines[to + run].likeness)
        run++;
    return run;
}

typedef struct {
    uint32_t line, run;
} Match;

static void consider(const Encoder *encoder, uint32_t from, uint32_t to, Match *best) {
    const uint32_t run = alike_run(encoder, from, to);
    if (run > best->run)
        *best = (Match){from, run};
}

/* The base's line to copy for the target's line `to`, or UINT32_MAX. `from` is next in turn. */
static uint32_t choose_line(const Encoder *encoder, uint32_t from, uint32_t to) {
    const Lines *base = &encoder->base;
    const TextLine *line = &encoder->target.lines[to];
    const bool fits = from < base->count && base->lines[from].shape == line->shape;
    if (fits && base->lines[from].likeness == line->likeness)
        return from;
    /* A jump must do better than passing over this one line. */
    Match best = {fits ? from : UINT32_MAX, 1 + alike_run(encoder, from + 1, to + 1)};
    for (uint32_t distance = 1; distance <= NEARBY && best.run < RUN_LIMIT; distance++) {
        consider(encoder, from + distance, to, &best);
        if (distance <= from)
            consider(encoder, from - distance, to, &best);
    }
    if (to + WINDOW > encoder->target.count)
        return best.line;
    uint32_t other = *window_head(encoder, line);
    for (int tries = 0; tries < CANDIDATE_LIMIT && other != UINT32_MAX; tries++) {
        consider(encoder, other, to, &best);
        other = encoder->next[other];
    }
    return best.line;
}

/* ---- Making and applying ---- */

/* Writes the literal up to the target's line `to`, then count lines as a copy. */
static void add_instruction(Encoder *encoder, uint32_t from, uint32_t to, uint32_t count) {
    const Text base = encoder->base.text;
    const Text target = encoder->target.text;
    const size_t base_start = encoder->base.lines[from].start;
    const size_t base_end = encoder->base.lines[from + count].start;
    const size_t target_start = encoder->target.lines[to].start;
    const size_t target_end = encoder->target.lines[to + count].start;
    buffer_add_text(&encoder->literals, text_slice(target, encoder->target_done, target_start));
    pack_unsigned(&encoder->instructions, target_start - encoder->target_done);
    pack_signed(&encoder->instructions, (int64_t)base_start - (int64_t)encoder->base_done);
    pack_unsigned(&encoder->instructions, base_end - base_start);
    Number old = {.end = base_start};
    Number new = {.end = target_start};
    /* The lines have one shape, so the text between their numbers has the same length. */
    for (size_t done = base_start; next_number(base, done, base_end, &old); done = old.end) {
        const size_t at = new.end + (old.start - done);
        if (at >= target_end)
            break; /* two shapes had one hash, which the caller's check will find */
        read_digits(target, at, target_end, &new);
        const Guess guess = guess_shift(&encoder->guesser, base, &old);
        const uint32_t shift = new.value - old.value;
        learn_shift(&guess, shift);
        if (shift == guess.shift) {
            encoder->right_guesses++;
            continue;
        }
        pack_unsigned(&encoder->corrections, encoder->right_guesses);
        pack_signed(&encoder->corrections, (int32_t)(shift - guess.shift));
        encoder->right_guesses = 0;
    }
    encoder->base_done = base_end;
    encoder->target_done = target_end;
}

static void add_instructions(Encoder *encoder) {
    uint32_t from = 0;
    uint32_t copied = 0; /* lines before `from` and `to` that no instruction has yet */
    for (uint32_t to = 0; to < encoder->target.count; to++) {
        const uint32_t chosen = choose_line(encoder, from, to);
        if (chosen != from && copied > 0) {
            add_instruction(encoder, from - copied, to - copied, copied);
            copied = 0;
        }
        if (chosen != UINT32_MAX) {
            from = chosen + 1;
            copied++;
        }
    }
    add_instruction(encoder, from - copied, encoder->target.count - copied, copied);
}

void delta_make(Text base, Text target, Buffer *out) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(encoder_release) Encoder encoder = {0};
    split_lines(&arena, base, &encoder.base);
    split_lines(&arena, target, &encoder.target);
    index_base(&arena, &encoder);
    guesser_start(&arena, &encoder.guesser, base);
    add_instructions(&encoder);
    pack_text(out, buffer_text(&encoder.instructions));
    pack_text(out, buffer_text(&encoder.corrections));
    buffer_add_text(out, buffer_text(&encoder.literals));
}

typedef struct {
    Text base;
    Guesser guesser;
    Unpacker corrections;
    uint64_t right_guesses; /* before the next correction */
} Decoder;

static void await_correction(Decoder *decoder) {
    if (decoder->corrections.rest.length > 0)
        decoder->right_guesses = unpack_unsigned(&decoder->corrections);
    else
        decoder->right_guesses = UINT64_MAX;
}

static void copy_lines(Decoder *decoder, size_t start, size_t end, Buffer *out) {
    const Text base = decoder->base;
    for (Number old = {.end = start}; next_number(base, old.end, end, &old);) {
        const Guess guess = guess_shift(&decoder->guesser, base, &old);
        uint32_t shift = guess.shift;
        if (decoder->right_guesses > 0) {
            decoder->right_guesses--;
        } else {
            shift += (uint32_t)unpack_signed(&decoder->corrections);
            await_correction(decoder);
        }
        learn_shift(&guess, shift);
        /* A number that stays is copied later, with the text around it. */
        if (shift != 0) {
            buffer_add_text(out, text_slice(base, start, old.start));
            buffer_add_unsigned(out, (uint32_t)(old.value + shift));
            start = old.end;
        }
    }
    buffer_add_text(out, text_slice(base, start, end));
}

bool delta_apply(Text base, Text delta, size_t size, Buffer *out) {
    Unpacker streams = {delta};
    Unpacker instructions = {unpack_text(&streams)};
    Decoder decoder = {.base = base, .corrections = {unpack_text(&streams)}};
    Text literals = streams.rest;
    if (streams.failed)
        return false;
    SCOPED(arena_release) Arena arena = {0};
    guesser_start(&arena, &decoder.guesser, base);
    buffer_reserve(out, size);
    const size_t goal = out->length + size;
    await_correction(&decoder);
    for (size_t done = 0; instructions.rest.length > 0;) {
        const uint64_t literal = unpack_unsigned(&instructions);
        const uint64_t start = done + (uint64_t)unpack_signed(&instructions);
        const uint64_t length = unpack_unsigned(&instructions);
        if (instructions.failed || literal > literals.length)
            return false;
        if (start > base.length || length > base.length - start)
            return false;
        if (out->length > goal)
            return false;
        buffer_add_text(out, text_slice(literals, 0, literal));
        literals = text_from(literals, literal);
        done = start + length;
        copy_lines(&decoder, start, done, out);
    }
    return !decoder.corrections.failed && out->length == goal;
}
