/* metadata.c: attachments by what they say, and not by their numbers. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/names.h"

enum { DEEPEST_NODE = 64, LONGEST_SHOWN_NODE = 72 };

static NodeSummary summarize(LlvmUnit *unit, Text reference, unsigned depth);

static void absorb_node(NodeSummary *summary, NodeSummary inner) {
    summary->flat = false;
    summary->distinct |= inner.distinct;
    if (inner.empty)
        return;
    summary->empty = false;
    summary->hash = hash_of((Text){(const char *)&inner.hash, sizeof inner.hash}, summary->hash);
    if (!summary->label.length)
        summary->label = inner.label;
}

/* For a string, as in !"int", or a constant, as in "i32 7" or "ptr @table". */
static void absorb_leaf(Arena *arena, NodeSummary *summary, Text item) {
    if (!text_starts_with(item, "!")) {
        const size_t sigil = text_find(item, "@");
        if (sigil != TEXT_NOT_FOUND) {
            const LlvmToken name = llvm_lex(&(LlvmLexer){.text = item.bytes + sigil});
            item = name_key(arena, llvm_lexeme_content(item.bytes + sigil, name));
        }
    } else if (!summary->label.length) {
        summary->label = text_from(item, 1);
    }
    /* Aliasing is told by the names of types, and a lambda's holds a counter. */
    if (text_starts_with(item, "!\"_ZTS"))
        item = name_key(arena, text_slice(item, 2, item.length - 1));
    summary->empty = false;
    summary->hash = hash_of(item, summary->hash);
}

static NodeSummary summarize_items(LlvmUnit *unit, Text node, unsigned depth) {
    NodeSummary summary = {.hash = 1, .empty = true, .flat = true};
    size_t position = 0;
    for (Text item; llvm_metadata_next(node, &position, &item);) {
        if (text_starts_with(item, "!") && !text_starts_with(item, "!\""))
            absorb_node(&summary, summarize(unit, item, depth + 1));
        else
            absorb_leaf(unit->arena, &summary, item);
    }
    return summary;
}

/* reference is "!N" or a node written in place. Debug info and the node itself add nothing. */
static NodeSummary summarize(LlvmUnit *unit, Text reference, unsigned depth) {
    const uint32_t number = llvm_metadata_number(reference);
    Text node = reference;
    if (number != LLVM_NONE) {
        const uint32_t known = handle_map_get(&unit->node_indices, number);
        if (known != TABLE_NONE)
            return unit->nodes.items[known];
        node = llvm_metadata_node(unit->module, number);
    }
    if (!text_starts_with(node, "!{") || depth > DEEPEST_NODE)
        return (NodeSummary){.empty = true};
    if (number == LLVM_NONE)
        return summarize_items(unit, node, depth);
    /* A node that refers to itself finds this entry while its items are read. */
    const uint32_t index = unit->nodes.count;
    VECTOR_PUSH(unit->arena, &unit->nodes, (NodeSummary){.empty = true, .distinct = true});
    handle_map_set(unit->arena, &unit->node_indices, number, index);
    const NodeSummary summary = summarize_items(unit, node, depth);
    unit->nodes.items[index] = summary;
    return summary;
}

uint64_t llvm_hash_node(LlvmUnit *unit, Text node) { return summarize(unit, node, 0).hash; }

static void add_node_word(Lister *lister, Text text, uint64_t identity, Weight weight,
                          unsigned flags) {
    const Word word = {.text = text, .word_class = WORD_COMMENT, .weight = weight};
    listing_add_token(
        lister->builder,
        listing_word_with(lister->builder, &word, (Text){(const char *)&identity, sizeof identity}),
        flags);
}

static void list_by_content(Lister *lister, Text node, Weight weight, unsigned flags) {
    const NodeSummary summary = summarize(lister->unit, node, 0);
    const uint32_t number = llvm_metadata_number(node);
    Text text = node;
    if (number != LLVM_NONE && summary.flat)
        text = llvm_metadata_node(lister->module, number);
    /* A node that is nested, long or names a global is shown as its label and a short hash. */
    if (!summary.flat || text.length > LONGEST_SHOWN_NODE || text_contains(text, "@")) {
        const uint32_t known = handle_map_get(&lister->node_words, summary.hash + weight);
        if (known != TABLE_NONE) {
            listing_add_token(lister->builder, known, flags);
            return;
        }
        text = arena_format(
            lister->arena, "!{%.*s%s%04x}",
            TEXT_FORMAT(summary.label.length > LONGEST_SHOWN_NODE ? TEXT("") : summary.label),
            summary.label.length ? " " : "", (unsigned)(summary.hash >> 48));
    }
    const Word word = {.text = text, .word_class = WORD_COMMENT, .weight = weight};
    const WordId id = listing_word_with(lister->builder, &word,
                                        (Text){(const char *)&summary.hash, sizeof summary.hash});
    handle_map_set(lister->arena, &lister->node_words, summary.hash + weight, id);
    listing_add_token(lister->builder, id, flags);
}

/* Numbers a node by its first use. This is for an alias scope, which has no content but a name, and
 * that name holds hashes. */
static void list_by_identity(Lister *lister, uint32_t number, Weight weight, unsigned flags) {
    uint32_t ordinal = handle_map_get(&lister->node_ordinals, number);
    if (ordinal == TABLE_NONE) {
        ordinal = lister->node_ordinals.count;
        handle_map_set(lister->arena, &lister->node_ordinals, number, ordinal);
    }
    add_node_word(lister, arena_format(lister->arena, "!%u", ordinal), ordinal, weight, flags);
}

void list_node(Lister *lister, Text node, Weight weight, unsigned flags) {
    const uint32_t number = llvm_metadata_number(node);
    const NodeSummary summary = summarize(lister->unit, node, 0);
    /* The fragments that Julia prints leave their nodes out. */
    if (number != LLVM_NONE && (summary.distinct || !summary.hash))
        list_by_identity(lister, number, GREATER(weight, WEIGHT_FACT), flags);
    else
        list_by_content(lister, node, weight, flags);
}

void list_attachment(Lister *lister, Text name, Text node, bool after_comma) {
    const bool aliasing = text_is(name, "!tbaa"); /* by far the most frequent */
    if (!aliasing && word_in(name, "!dbg !DIAssignID !srcloc !heapallocsite !annotation"))
        return;
    const bool loop = text_is(name, "!llvm.loop");
    /* With debug info, every loop has a node for its source position alone. */
    if (loop && summarize(lister->unit, node, 0).empty)
        return;
    const bool inferred =
        aliasing || loop ||
        word_in(name, "!amdgpu.* !julia.* "
                      "!noalias !alias.scope !noundef !prof !nonnull !range !tbaa.struct "
                      "!align !dereferenceable !dereferenceable_or_null !invariant.load "
                      "!invariant.group !callees !unpredictable !nosanitize !llvm.access.group "
                      "!noalias.addrspace !captures !nofpclass !nofree !type !vcall_visibility "
                      "!inline_history !irr_loop !section_prefix !callback");
    const Weight weight = inferred ? WEIGHT_FACT : WEIGHT_CODE;
    if (after_comma)
        listing_add_token(lister->builder,
                          listing_word(lister->builder, WORD_PUNCTUATION, weight, TEXT(",")), 0);
    listing_add_token(lister->builder, listing_word(lister->builder, WORD_COMMENT, weight, name),
                      TOKEN_SPACED);
    if (loop)
        list_by_content(lister, node, weight, TOKEN_SPACED);
    else
        list_node(lister, node, weight, TOKEN_SPACED);
}
