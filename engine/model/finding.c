/* finding.c: a finding as a blob. */
#include "engine/model/finding.h"

#include "engine/base/packing.h"

const char *const severity_names[SEVERITY_COUNT] = {"note", "warning", "error"};

bool severity_named(Text name, Severity *severity) {
    for (Severity each = 0; each < SEVERITY_COUNT; each++) {
        if (text_is(name, severity_names[each])) {
            *severity = each;
            return true;
        }
    }
    return false;
}

int64_t finding_ratio(const Finding *finding) {
    int64_t after;
    if (!finding->has_ratio || !text_to_signed(finding->after, &after))
        return 0;
    const double ratio = 1000 * (double)after / (double)GREATER(finding->baseline, 1);
    return (int64_t)LESSER(ratio, 1e18);
}

void finding_spell(const Finding *finding, Buffer *out) {
    if (finding->source_file.length && finding->source_line)
        buffer_format(out, "%.*s:%u: ", TEXT_FORMAT(finding->source_file), finding->source_line);
    buffer_add_text(out, finding->message);
    if (finding->cause.length) {
        buffer_add_byte(out, ' ');
        buffer_add_text(out, finding->cause);
    }
}

/* In the order in which they are stored. */
// clang-format off
#define FINDING_TEXTS(X)                                                                           \
    X(id) X(rule) X(function.module) X(function.stage) X(function.symbol) X(display) X(case_name)  \
    X(case_module) X(message) X(before) X(after) X(cause) X(source_file) X(folded_under) X(since)  \
    X(accepted) X(subject)
// clang-format on

void finding_pack(const Finding *finding, Buffer *out) {
#define PACK_TEXT(member) pack_text(out, finding->member);
    FINDING_TEXTS(PACK_TEXT)
    pack_unsigned(out, finding->severity);
    pack_unsigned(out, finding->source_line);
    pack_handle(out, finding->statement);
    pack_unsigned(out, finding->has_difference);
    pack_unsigned(out, finding->step_before);
    pack_unsigned(out, finding->step_after);
    pack_signed(out, finding->baseline);
    pack_digest(out, finding->evidence);
    pack_digest(out, finding->parts);
    pack_digest(out, finding->input);
    pack_unsigned(out, finding->has_ratio);
    pack_signed(out, finding->baseline_cycles);
    pack_text(out, finding->part);
    pack_text(out, finding->edit);
}

bool finding_unpack(Text blob, Finding *finding, Error *error) {
    Unpacker unpacker = {.rest = blob};
#define UNPACK_TEXT(member) finding->member = unpack_text(&unpacker);
    FINDING_TEXTS(UNPACK_TEXT)
    const uint64_t severity = unpack_unsigned(&unpacker);
    finding->source_line = (uint32_t)unpack_unsigned(&unpacker);
    finding->statement = unpack_handle(&unpacker, NO_STATEMENT);
    finding->has_difference = unpack_unsigned(&unpacker) != 0;
    finding->step_before = unpack_unsigned(&unpacker);
    finding->step_after = unpack_unsigned(&unpacker);
    finding->baseline = unpack_signed(&unpacker);
    finding->evidence = unpack_digest(&unpacker);
    finding->parts = unpacker.rest.length ? unpack_digest(&unpacker) : (Digest){0};
    finding->input = unpacker.rest.length ? unpack_digest(&unpacker) : (Digest){0};
    finding->has_ratio = unpacker.rest.length && unpack_unsigned(&unpacker);
    finding->baseline_cycles = unpacker.rest.length ? unpack_signed(&unpacker) : 0;
    finding->part = unpacker.rest.length ? unpack_text(&unpacker) : (Text){0};
    finding->edit = unpacker.rest.length ? unpack_text(&unpacker) : (Text){0};
    if (unpacker.failed || severity >= SEVERITY_COUNT)
        return error_set(error, "a stored finding is damaged");
    finding->severity = (Severity)severity;
    return true;
}

Text commit_short_name(Text commit) {
    enum { HASH_DIGITS = 40, SHORT_DIGITS = 10 };
    size_t digits = 0;
    while (digits < commit.length && byte_hex_value(commit.bytes[digits]) >= 0)
        digits++;
    if (digits < commit.length || digits < HASH_DIGITS)
        return commit;
    return text_slice(commit, 0, SHORT_DIGITS);
}
