/* contrast.c: runs a case on both sides, and compares the results part by part.
 *
 * A part that differs under layout 0 is a *dispute*, and a piece of it (pieces.h) that differs is a
 * *point*. Each further layout shows which bits of each point vary on each side. A point stands if
 * addresses cannot explain it:
 *
 *     before, by layout    after, by layout
 *     7 7 7 7              8 8 8 8              stands
 *     0x..10 0x..90 ...    0x..31 0x..f1 ...    stands: the last bit is steady, and differs
 *     0 0 0 0              0x..30 0x..f0 ...    stands: the two sides never agree
 *     0 0 5 0              3 0 0 9              varies
 *
 * Only layout 0 is kept whole, so memory does not grow with the number of layouts. */
#include "engine/run/difference/contrast.h"

#include "engine/run/cases/moved.h"
#include "engine/run/cases/pieces.h"
#include "engine/run/difference/parts.h"

/* How many layouts it takes to trust that a value never occurs, and that a bit never varies. */
enum { LAYOUTS_FOR_VALUES = 12, LAYOUTS_FOR_BITS = 24 };

typedef struct {
    uint64_t key;
    uint64_t values[SIDE_COUNT];     /* under layout 0 */
    uint64_t varied[SIDE_COUNT];     /* the bits that were otherwise under some layout */
    uint32_t agreements[SIDE_COUNT]; /* layouts in which this side had the other's value */
    size_t at[SIDE_COUNT];
} Point;

typedef struct {
    const ResultPart *parts[SIDE_COUNT]; /* one may be NULL */
    PieceCut cut;
    bool opened; /* it has been cut into points, which only a part that varies needs */
    VECTOR(Point) points;
} Dispute;

typedef struct {
    Arena *arena;
    const ContrastRequest *request;
    RunContrast *contrast;
    SharedGlobals globals;
    RunParts first[SIDE_COUNT]; /* under layout 0 */
    VECTOR(Dispute) disputes;
    LayoutTrial trial;
    uint32_t layouts[SIDE_COUNT]; /* that gave the outcome of layout 0, which is one of them */
    bool outcome_varies;          /* on the before side, like the next */
    /* Only then can cycles vary by much, since the simulator sees no layout's addresses. */
    bool costs_vary;
    bool kind_varies[PART_KIND_COUNT];
    Error *error;
} Contraster;

static Side other_side(Side side) { return side == SIDE_BEFORE ? SIDE_AFTER : SIDE_BEFORE; }

static const ResultPart *either_part(const Dispute *dispute) {
    return dispute->parts[SIDE_AFTER] ? dispute->parts[SIDE_AFTER] : dispute->parts[SIDE_BEFORE];
}

static Text bytes_of(const ResultPart *part) { return part ? part->field.bytes : TEXT(""); }

static bool parts_equal(const ResultPart *left, const ResultPart *right) {
    return left && right ? text_equal(left->field.bytes, right->field.bytes) : left == right;
}

static bool outcomes_differ(const Contraster *contraster) {
    const RunParts *first = contraster->first;
    return first[SIDE_BEFORE].summary.outcome != first[SIDE_AFTER].summary.outcome;
}

/* ---- Layout 0 */

static bool collect(Contraster *contraster, Arena *arena, const BoundCase *bound, Side side,
                    RunParts *parts) {
    const PartsRequest request = {bound,
                                  contraster->request->cases[other_side(side)],
                                  side,
                                  contraster->globals,
                                  contraster->request->masks,
                                  contraster->costs_vary && contraster->request->costs_differ};
    return parts_collect(arena, &request, parts, contraster->error);
}

static bool collect_first(Contraster *contraster) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!collect(contraster, contraster->arena, contraster->request->cases[side], side,
                     &contraster->first[side]))
            return false;
    return true;
}

static PieceList pieces_of(Arena *arena, const Dispute *dispute, const ResultPart *part) {
    return part ? pieces_cut(arena, dispute->cut, part->field.bytes) : (PieceList){0};
}

static size_t first_unlike_byte(Text left, Text right, size_t at) {
    while (at < LESSER(left.length, right.length) && left.bytes[at] == right.bytes[at])
        at++;
    return at;
}

static void open_dispute(Arena *arena, Dispute *dispute) {
    if (dispute->opened)
        return;
    dispute->opened = true;
    SCOPED(arena_release) Arena scratch = {0};
    const PieceList pieces[] = {pieces_of(&scratch, dispute, dispute->parts[SIDE_BEFORE]),
                                pieces_of(&scratch, dispute, dispute->parts[SIDE_AFTER])};
    const PieceList unlike = pieces_unlike(&scratch, &pieces[SIDE_BEFORE], &pieces[SIDE_AFTER]);
    VECTOR_RESERVE(arena, &dispute->points, unlike.count);
    for (uint32_t i = 0; i < unlike.count; i++) {
        Point point = {.key = unlike.items[i].key};
        for (Side side = 0; side < SIDE_COUNT; side++) {
            const ResultPiece *own = pieces_find(&pieces[side], point.key);
            const ResultPiece *shown =
                own ? own : pieces_find(&pieces[other_side(side)], point.key);
            point.values[side] = own ? own->value : 0;
            point.at[side] = LESSER(shown->at, bytes_of(dispute->parts[side]).length);
        }
        VECTOR_PUSH(arena, &dispute->points, point);
    }
}

/* Widens each byte that has a bit set to a whole one. */
static uint64_t whole_bytes(uint64_t bits) {
    for (unsigned shift = 0; shift < 64; shift += 8)
        if (bits >> shift & 0xff)
            bits |= UINT64_C(0xff) << shift;
    return bits;
}

/* What differed at the start, and neither run changed, is no deed of the case. */
static void drop_untouched_points(Contraster *contraster, Dispute *dispute) {
    SCOPED(arena_release) Arena scratch = {0};
    PieceList initial[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        initial[side] =
            pieces_of(&scratch, dispute,
                      parts_find(&contraster->first[side].initial, either_part(dispute)->key));
    open_dispute(contraster->arena, dispute);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dispute->points.count; i++) {
        const Point point = dispute->points.items[i];
        uint64_t touched = 0;
        for (Side side = 0; side < SIDE_COUNT; side++)
            touched |= point.values[side] ^ pieces_value(&initial[side], point.key);
        if (whole_bytes(touched) & (point.values[SIDE_BEFORE] ^ point.values[SIDE_AFTER]))
            dispute->points.items[kept++] = point;
    }
    dispute->points.count = kept;
}

static PieceCut cut_of(const Dispute *dispute) {
    bool is_binary = part_is_field(either_part(dispute)->kind);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const ResultPart *part = dispute->parts[side];
        if (part && part->field.is_pointer)
            return PIECES_WHOLE;
        if (memchr(bytes_of(part).bytes, 0, bytes_of(part).length))
            is_binary = true;
    }
    return is_binary ? PIECES_WORDS : PIECES_TALLY;
}

static void consider(Contraster *contraster, const ResultPart *before, const ResultPart *after) {
    Dispute dispute = {.parts = {before, after}};
    const ResultPart *part = either_part(&dispute);
    if (parts_equal(before, after) || (part->field.is_optional && !(before && after)))
        return;
    dispute.cut = cut_of(&dispute);
    if (part_is_global(part->kind))
        drop_untouched_points(contraster, &dispute);
    if (!dispute.opened || dispute.points.count)
        VECTOR_PUSH(contraster->arena, &contraster->disputes, dispute);
}

static bool find_disputes(Contraster *contraster) {
    const RunParts *before = &contraster->first[SIDE_BEFORE],
                   *after = &contraster->first[SIDE_AFTER];
    const bool same_effects = digest_equal(before->summary.effects, after->summary.effects);
    if (same_effects && digest_equal(before->summary.result, after->summary.result))
        return true;
    /* Which globals count is only known once both have run, so they run again. */
    const HandleVector changed[] = {before->changed, after->changed};
    if (!same_effects)
        contraster->globals =
            shared_globals_find(contraster->arena, contraster->request->cases, changed);
    if (contraster->globals.count && !collect_first(contraster))
        return false;

    for (uint32_t i = 0; i < after->left.parts.count; i++) {
        const ResultPart *part = &after->left.parts.items[i];
        consider(contraster, parts_find(&before->left, part->key), part);
    }
    for (uint32_t i = 0; i < before->left.parts.count; i++) {
        const ResultPart *part = &before->left.parts.items[i];
        if (!parts_find(&after->left, part->key))
            consider(contraster, part, NULL);
    }
    return true;
}

/* ---- Further layouts */

/* A run that was not profiled has no cycles, and leaves their range as it is. */
static void note_costs(Contraster *contraster, Side side, RunCosts costs) {
    RunCosts *least = &contraster->contrast->least[side];
    RunCosts *greatest = &contraster->contrast->greatest[side];
    if (!costs.estimate.cycles)
        costs.estimate = least->estimate;
    run_costs_widen(least, greatest, &costs);
    if (memcmp(least, greatest, sizeof *least) == 0)
        return;
    contraster->trial.varies = true;
    contraster->costs_vary = true;
}

static void note_part(Contraster *contraster, Dispute *dispute, Side side, const ResultPart *part) {
    if (parts_equal(part, dispute->parts[side]))
        return;
    open_dispute(contraster->arena, dispute);
    SCOPED(arena_release) Arena scratch = {0};
    const PieceList pieces = pieces_of(&scratch, dispute, part);
    for (uint32_t i = 0; i < dispute->points.count; i++) {
        Point *point = &dispute->points.items[i];
        const uint64_t value = pieces_value(&pieces, point->key);
        point->varied[side] |= value ^ point->values[side];
        point->agreements[side] += value == point->values[other_side(side)];
    }
}

static void note_parts(Contraster *contraster, Side side, const RunParts *parts) {
    for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++) {
        if (parts->sums[kind] == contraster->first[side].sums[kind])
            continue;
        contraster->trial.varies = true;
        contraster->kind_varies[kind] |= side == SIDE_BEFORE;
    }
    for (uint32_t i = 0; i < contraster->disputes.count; i++) {
        Dispute *dispute = &contraster->disputes.items[i];
        note_part(contraster, dispute, side, parts_find(&parts->left, either_part(dispute)->key));
    }
}

static bool try_layout(Contraster *contraster, Side side) {
    SCOPED(arena_release) Arena scratch = {0};
    const BoundCase moved =
        case_moved(&scratch, contraster->request->cases[side], contraster->trial.layout);
    RunParts parts = {0};
    if (!contraster->disputes.count)
        case_run_once(&scratch, &moved, NULL, &parts.summary);
    else if (!collect(contraster, &scratch, &moved, side, &parts))
        return false;
    contraster->trial.steps += parts.summary.costs.steps;
    /* A run that ends otherwise says nothing about the costs or the parts. */
    if (parts.summary.outcome != contraster->first[side].summary.outcome) {
        contraster->outcome_varies |= side == SIDE_BEFORE;
        contraster->trial.varies = true;
        return true;
    }
    contraster->layouts[side]++;
    note_costs(contraster, side, parts.summary.costs);
    if (contraster->disputes.count)
        note_parts(contraster, side, &parts);
    return true;
}

static bool try_layouts(Contraster *contraster) {
    const bool differs = outcomes_differ(contraster) || contraster->disputes.count;
    if (!differs && !contraster->request->costs_differ)
        return true;
    while (layout_trial_next(&contraster->trial))
        if (!try_layout(contraster, SIDE_BEFORE) || !try_layout(contraster, SIDE_AFTER))
            return false;
    return true;
}

/* ---- What stands */

/* The bits in which the point differs for a reason other than addresses; 0 if there are none. */
static uint64_t standing_bits(const Contraster *contraster, PartKind kind, const Point *point) {
    const uint32_t layouts =
        LESSER(contraster->layouts[SIDE_BEFORE], contraster->layouts[SIDE_AFTER]);
    const uint64_t unlike = point->values[SIDE_BEFORE] ^ point->values[SIDE_AFTER];
    const uint64_t before = point->varied[SIDE_BEFORE], after = point->varied[SIDE_AFTER];
    if (!before && !after)
        return unlike;
    if (before && after)
        return layouts >= LAYOUTS_FOR_BITS ? unlike & ~before & ~after : 0;
    if (layouts < LAYOUTS_FOR_VALUES)
        return 0;
    const uint32_t agreements = point->agreements[before ? SIDE_BEFORE : SIDE_AFTER];
    if (!agreements)
        return unlike;
    /* A slot of a table that is keyed by pointers may be empty under every layout by chance. But
     * where nothing varied before, what often varies now has come to depend on addresses. */
    const uint32_t disagreements = contraster->layouts[SIDE_AFTER] - agreements;
    const bool was_steady = !contraster->kind_varies[kind];
    return was_steady && 4 * disagreements >= GREATER(layouts, LAYOUTS_FOR_BITS) ? unlike : 0;
}

/* How a dispute ends. */
typedef struct {
    const Dispute *dispute;
    bool stands;
    size_t at[SIDE_COUNT];       /* of the first point that stands, or else of the first at all */
    uint64_t hashes[SIDE_COUNT]; /* of what stands */
} Ruling;

static void point_at_bytes(Ruling *ruling, size_t from) {
    const Dispute *dispute = ruling->dispute;
    const size_t at = first_unlike_byte(bytes_of(dispute->parts[SIDE_BEFORE]),
                                        bytes_of(dispute->parts[SIDE_AFTER]), from);
    ruling->at[SIDE_BEFORE] = ruling->at[SIDE_AFTER] = at;
}

static void add_standing(Ruling *ruling, const Point *point, uint64_t bits) {
    const bool is_word = ruling->dispute->cut == PIECES_WORDS && point->key;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const uint64_t steady = point->values[side] & bits & ~point->varied[side];
        ruling->hashes[side] += hash_of((Text){(const char *)&steady, sizeof steady}, point->key);
        if (!ruling->stands)
            ruling->at[side] = point->at[side] + (is_word ? (size_t)__builtin_ctzll(bits) / 8 : 0);
    }
    ruling->stands = true;
}

static Ruling rule_on(const Contraster *contraster, const Dispute *dispute) {
    Ruling ruling = {.dispute = dispute, .stands = !dispute->opened};
    point_at_bytes(&ruling, 0);
    for (Side side = 0; !dispute->opened && side < SIDE_COUNT; side++)
        ruling.hashes[side] = hash_of(bytes_of(dispute->parts[side]), !dispute->parts[side]);
    for (uint32_t i = 0; i < dispute->points.count; i++) {
        const Point *point = &dispute->points.items[i];
        const uint64_t bits = standing_bits(contraster, either_part(dispute)->kind, point);
        if (bits)
            add_standing(&ruling, point, bits);
    }
    return ruling;
}

static void describe_ends(Arena *arena, const Contraster *contraster) {
    contraster->contrast->in_summary = true;
    for (Side side = 0; side < SIDE_COUNT; side++)
        contraster->contrast->deeds[side] =
            run_describe_end(arena, &contraster->first[side].summary);
}

/* Whether the returned values, as they are spelt, tell more than the field would. */
static bool shows_in_return(const Contraster *contraster, const ResultPart *part) {
    if (part->kind != PART_MEMORY || !text_starts_with(part->field.path, "return"))
        return part->kind == PART_RETURN;
    const RunParts *first = contraster->first;
    if (text_equal(first[SIDE_BEFORE].summary.returned, first[SIDE_AFTER].summary.returned))
        return false;
    return !text_contains(part->field.path, ".") && !text_contains(part->field.path, "->");
}

static void describe(Arena *arena, const Contraster *contraster, const Ruling *ruling) {
    RunContrast *contrast = contraster->contrast;
    const ResultPart *part = either_part(ruling->dispute);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const ResultPart *own = ruling->dispute->parts[side];
        contrast->deeds[side] = part_describe(arena, own, part, ruling->at[side]);
        contrast->spots[side] = part_spot(own, ruling->at[side]);
    }
    contrast->in_summary = part->kind == PART_STDOUT;
    if (shows_in_return(contraster, part))
        describe_ends(arena, contraster);
}

static bool outweighs(const Ruling *ruling, const Ruling *other) {
    if (!other->dispute || ruling->stands != other->stands)
        return !other->dispute || ruling->stands;
    return either_part(ruling->dispute)->kind < either_part(other->dispute)->kind;
}

static void settle_disputes(Arena *arena, const Contraster *contraster) {
    RunContrast *contrast = contraster->contrast;
    Ruling weightiest = {0};
    uint64_t sums[SIDE_COUNT] = {0}; /* blind to the order of the disputes */
    for (uint32_t i = 0; i < contraster->disputes.count; i++) {
        const Ruling ruling = rule_on(contraster, &contraster->disputes.items[i]);
        for (Side side = 0; ruling.stands && side < SIDE_COUNT; side++)
            sums[side] += hash_of((Text){(const char *)&ruling.hashes[side], sizeof(uint64_t)},
                                  either_part(ruling.dispute)->key);
        if (outweighs(&ruling, &weightiest))
            weightiest = ruling;
    }
    if (!weightiest.dispute)
        return;
    describe(arena, contraster, &weightiest);
    contrast->change = RESULT_VARIES;
    if (!weightiest.stands)
        return;
    const bool is_internal = either_part(weightiest.dispute)->kind >= PART_INTERNAL_GLOBAL;
    contrast->change = is_internal ? RESULT_INTERNAL : RESULT_CHANGED;
    for (Side side = 0; side < SIDE_COUNT; side++)
        contrast->digests[side] = digest_of((Text){(const char *)&sums[side], sizeof sums[side]});
}

static void settle_outcomes(Arena *arena, const Contraster *contraster) {
    RunContrast *contrast = contraster->contrast;
    describe_ends(arena, contraster);
    contrast->change = contraster->outcome_varies ? RESULT_VARIES : RESULT_CHANGED;
    for (Side side = 0; !contraster->outcome_varies && side < SIDE_COUNT; side++)
        contrast->digests[side] =
            digest_of(text_of(outcome_names[contraster->first[side].summary.outcome]));
}

bool runs_contrast(Arena *arena, const ContrastRequest *request, RunContrast *contrast,
                   Error *error) {
    SCOPED(arena_release) Arena scratch = {0};
    *contrast = (RunContrast){0};
    Contraster contraster = {.arena = &scratch,
                             .request = request,
                             .contrast = contrast,
                             .layouts = {1, 1},
                             .error = error};
    if (!collect_first(&contraster))
        return false;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        contrast->least[side] = contraster.first[side].summary.costs;
        contrast->least[side].estimate = request->estimates[side];
        contrast->greatest[side] = contrast->least[side];
        contraster.trial.steps += contrast->least[side].steps;
    }
    if (!outcomes_differ(&contraster) && !find_disputes(&contraster))
        return false;
    if (!try_layouts(&contraster))
        return false;
    if (outcomes_differ(&contraster))
        settle_outcomes(arena, &contraster);
    else
        settle_disputes(arena, &contraster);
    return true;
}
