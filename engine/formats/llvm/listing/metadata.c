/* metadata.c: attachments by what they say, and not by their numbers. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/names.h"

enum { DEEPEST_NODE = 64, LONGEST_SHOWN_NODE = 72 };

static NodeSummary summarize(LlvmUnit *unit, Text reference, unsigned depth);

static void absorb(LlvmUnit *unit, NodeSummary *summary, Text item, unsigned depth) {
    if (text_starts_with(item, "!") && !text_starts_with(item, "!\"")) {
        const NodeSummary inner = summarize(unit, item, depth + 1);
        summary->flat = false;
        summary->distinct |= inner.distinct;
        if (inner.empty)
            return;
        summary->hash =
            hash_of((Text){(const char *)&inner.hash, sizeof inner.hash}, summary->hash);
        if (!summary->label.length)
            summary->label = inner.label;
    } else {
        const size_t sigil = text_starts_with(item, "!") ? TEXT_NOT_FOUND : text_find(item, "@");
        if (sigil != TEXT_NOT_FOUND) {
            const LlvmToken name = llvm_lex(&(LlvmLexer){item.bytes + sigil});
            item = name_key(unit->arena, llvm_lexeme_content(item.bytes + sigil, name));
        } else if (!summary->label.length && text_starts_with(item, "!"))
            summary->label = text_from(item, 1);
        /* Aliasing is told by the names of types, and a lambda's holds a counter. */
        if (text_starts_with(item, "!\"_ZTS"))
            item = name_key(unit->arena, text_slice(item, 2, item.length - 1));
        summary->hash = hash_of(item, summary->hash);
    }
    summary->empty = false;
}

/* reference is "!N" or a node written in place. Debug info and the node itself add nothing. */
static NodeSummary summarize(LlvmUnit *unit, Text reference, unsigned depth) {
    const uint32_t number = llvm_metadata_number(reference);
    uint32_t index = number == LLVM_NONE ? TABLE_NONE : handle_map_get(&unit->node_indices, number);
    if (index != TABLE_NONE)
        return unit->nodes.items[index];
    const Text node = number == LLVM_NONE ? reference : llvm_metadata_node(unit->module, number);
    NodeSummary summary = {.hash = 1, .empty = true, .flat = true};
    if (!text_starts_with(node, "!{") || depth > DEEPEST_NODE)
        return (NodeSummary){.empty = true};
    index = unit->nodes.count;
    if (number != LLVM_NONE &&
        !(VECTOR_PUSH(unit->arena, &unit->nodes, (NodeSummary){.empty = true, .distinct = true}) &&
          handle_map_set(unit->arena, &unit->node_indices, number, index)))
        return summary;
    size_t position = 0;
    for (Text item; llvm_metadata_next(node, &position, &item);)
        absorb(unit, &summary, item, depth);
    if (number != LLVM_NONE)
        unit->nodes.items[index] = summary;
    return summary;
}

static void add_node_word(Lister *lister, Text text, uint64_t identity, Weight weight,
                          unsigned flags) {
    const Word word = {text, .word_class = WORD_COMMENT, .weight = weight};
    listing_add_token(
        lister->builder,
        listing_word_with(lister->builder, &word, (Text){(const char *)&identity, sizeof identity}),
        flags);
}

static void list_by_content(Lister *lister, Text node, Weight weight, unsigned flags) {
    const NodeSummary summary = summarize(lister->unit, node, 0);
    const uint32_t number = llvm_metadata_number(node);
    Text text =
        number == LLVM_NONE || !summary.flat ? node : llvm_metadata_node(lister->module, number);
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
    const Word word = {text, .word_class = WORD_COMMENT, .weight = weight};
    const WordId id = listing_word_with(lister->builder, &word,
                                        (Text){(const char *)&summary.hash, sizeof summary.hash});
    handle_map_set(lister->arena, &lister->node_words, summary.hash + weight, id);
    listing_add_token(lister->builder, id, flags);
}

/* A scope of aliasing means nothing but itself, and its name holds hashes. */
static void list_by_identity(Lister *lister, uint32_t number, Weight weight, unsigned flags) {
    uint32_t ordinal = handle_map_get(&lister->node_ordinals, number);
    if (ordinal == TABLE_NONE)
        handle_map_set(lister->arena, &lister->node_ordinals, number,
                       ordinal = lister->node_ordinals.count);
    add_node_word(lister, arena_format(lister->arena, "!%u", ordinal), ordinal, weight, flags);
}

void list_node(Lister *lister, Text node, Weight weight, unsigned flags) {
    const uint32_t number = llvm_metadata_number(node);
    const NodeSummary summary = summarize(lister->unit, node, 0);
    /* The fragments that Julia prints leave their nodes out. */
    if (number != LLVM_NONE && (summary.distinct || !summary.hash))
        list_by_identity(lister, number, weight > WEIGHT_FACT ? weight : WEIGHT_FACT, flags);
    else
        list_by_content(lister, node, weight, flags);
}

void list_attachment(Lister *lister, Text name, Text node, bool after_comma) {
    const bool aliasing = text_is(name, "!tbaa"); /* by far the most frequent */
    if (!aliasing &&
        word_in(name, "!dbg !DIAssignID !srcloc !heapallocsite !annotation !pcsections"))
        return;
    const bool loop = text_is(name, "!llvm.loop");
    /* With debug info, every loop has a node for its source position alone. */
    if (loop && summarize(lister->unit, node, 0).empty)
        return;
    const bool inferred =
        aliasing || loop || text_starts_with(name, "!amdgpu.") ||
        text_starts_with(name, "!julia.") ||
        word_in(name, "!noalias !alias.scope !noundef !prof !nonnull !range !tbaa.struct "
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
