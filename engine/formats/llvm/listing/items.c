/* items.c: the lines of a function or global, and of all that it depends on. */
#include "engine/formats/common/fields.h"
#include "engine/formats/common/homonyms.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/print.h"

static void start_type_uses(Lister *lister, const LlvmGlobal *global) {
    lister->type_use = lister->module->type_uses + global->first_type_use;
    lister->type_uses_end = lister->type_use + global->type_use_count;
}

static void list_variable(Lister *lister, const LlvmGlobal *global, LineKind lines) {
    if (llvm_holds_only_positions(global))
        lister->weight = WEIGHT_POSITION;
    start_type_uses(lister, global);
    listing_open_line(lister->builder, lines, SHOWN_ALWAYS, 0);
    list_symbol(lister, global, TOKEN_DEFINES);
    list_span(lister, (LlvmSpan){global->name_span.end, global->initializer_span.start}, NULL,
              TOKEN_SPACED);
    lister->in_initializer = global;
    lister->initializer_lines = lines;
    list_constant(lister, global->initializer, TOKEN_SPACED);
    lister->in_initializer = NULL;
    const LlvmSpan attributes = {global->initializer_span.end, global->span.end};
    list_span(lister, attributes, NULL, TOKEN_SPACED);
    list_linking(lister, global, attributes);
    const uint32_t rank = lister->unit->ranks[global - lister->module->globals];
    if (rank && global->numbered)
        list_word(lister, WORD_COMMENT,
                  arena_format(lister->arena, "; number %u of its kind", rank + 1), TOKEN_SPACED);
}

static void list_type_definition(Lister *lister, const Dependency *dependency) {
    const LlvmType *type = &lister->module->types[dependency->index];
    listing_open_line(lister->builder, LINE_DEPENDENCY, SHOWN_ALWAYS, 0);
    listing_add_token(lister->builder, dependency->word, TOKEN_DEFINES);
    list_mark(lister, "=", TOKEN_SPACED);
    list_word(lister, WORD_KEYWORD, type->members ? TEXT("type") : TEXT("type opaque"),
              TOKEN_SPACED);
    if (type->members)
        list_members(lister, type, TOKEN_SPACED);
    /* Another data layout moves the members although the text stays. */
    if (type->sized)
        list_word(lister, WORD_COMMENT,
                  arena_format(lister->arena, "; %llu bytes, aligned to %u",
                               (unsigned long long)type->size, type->alignment),
                  TOKEN_SPACED);
}

static bool is_string(const Lister *lister, const Dependency *dependency) {
    if (dependency->is_type)
        return false;
    const LlvmGlobal *global = &lister->module->globals[dependency->index];
    return global->defined && llvm_string_of(lister->module, global);
}

/* Takes a copy, since listing one dependency may add others and so move the vector. */
static void list_dependency(Lister *lister, Dependency dependency, Weight weight) {
    lister->weight = weight;
    if (dependency.is_type)
        list_type_definition(lister, &dependency);
    else if (lister->module->globals[dependency.index].defined)
        list_variable(lister, &lister->module->globals[dependency.index], LINE_DEPENDENCY);
    else
        list_declaration(lister, &dependency);
}

static void list_dependencies(Lister *lister) {
    for (uint32_t i = 0; i < lister->dependencies.count; i++)
        if (!is_string(lister, &lister->dependencies.items[i]))
            list_dependency(lister, lister->dependencies.items[i], WEIGHT_CODE);
    /* Strings come last: only then is it known whether each is used as more than a position. */
    for (uint32_t i = 0; i < lister->dependencies.count; i++) {
        const Dependency dependency = lister->dependencies.items[i];
        if (is_string(lister, &dependency))
            list_dependency(lister, dependency, dependency.is_code ? WEIGHT_CODE : WEIGHT_POSITION);
    }
}

static WordId add_local(Lister *lister, WordClass word_class, Text name, bool numbered,
                        LlvmSpan written) {
    Text original = llvm_text(lister->module, written);
    if (!text_starts_with(original, "%")) {
        SCOPED(buffer_release) Buffer spelt = {0};
        llvm_spell_name('%', name, numbered, &spelt);
        original = buffer_finish(&spelt, lister->arena);
    }
    return listing_local(lister->builder, word_class,
                         word_class == WORD_LABEL ? TEXT("%bb") : TEXT("%"), (Text){0}, original);
}

static void add_locals(Lister *lister) {
    const LlvmFunction *function = lister->function;
    lister->arguments = ARENA_ARRAY(lister->arena, WordId, function->parameter_count);
    lister->labels = ARENA_ARRAY(lister->arena, WordId, function->block_count);
    lister->results = ARENA_ARRAY(lister->arena, WordId, function->instruction_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const LlvmParameter *parameter = &function->parameters[i];
        lister->arguments[i] = add_local(lister, WORD_VALUE, parameter->name, parameter->numbered,
                                         parameter->name_span);
    }
    for (BlockId i = 0; i < function->block_count; i++)
        lister->labels[i] = add_local(lister, WORD_LABEL, function->blocks[i].name,
                                      function->blocks[i].numbered, (LlvmSpan){0});
    for (StatementId i = 0; i < function->instruction_count; i++) {
        const LlvmInstruction *instruction = &function->instructions[i];
        LlvmSpan written = {instruction->span.start, instruction->span.start};
        if (instruction->operation_start != instruction->span.start)
            written.end =
                llvm_lex(&(LlvmLexer){lister->module->source.text.bytes, written.start}).end;
        if (instruction->type != LLVM_VOID)
            lister->results[i] =
                add_local(lister, WORD_VALUE, instruction->name, instruction->numbered, written);
    }
}

static int compare_incoming(const void *left, const void *right) {
    const uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return field_order(first, second);
}

/* The order of a phi's operands means nothing, so they follow the order of their blocks. */
static void list_phi(Lister *lister, const LlvmInstruction *phi) {
    const LlvmOperand *operands = llvm_operands(lister->function, phi);
    const uint32_t count = phi->operand_count / 2;
    uint64_t *order = ARENA_ARRAY(lister->arena, uint64_t, count);
    /* Each key has the block in its high half, and the index of the value's operand in its low. */
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint64_t)operands[2 * i + 1].value << 32 | 2 * i;
    array_sort(order, count, sizeof *order, compare_incoming);
    list_span(lister, (LlvmSpan){phi->operation_start, lister->type_use->span.end}, phi,
              TOKEN_SPACED);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t operand = (uint32_t)order[i];
        if (i)
            list_mark(lister, ",", 0);
        list_mark(lister, "[", TOKEN_SPACED);
        lister->weight = list_operand_weight(lister, &operands[operand]);
        list_value(lister, operands[operand].value, TOKEN_SPACED);
        lister->weight = WEIGHT_CODE;
        list_mark(lister, ",", 0);
        list_value(lister, operands[operand + 1].value, TOKEN_SPACED);
        list_mark(lister, "]", TOKEN_SPACED);
    }
    /* Attachments may follow the last closing bracket. */
    LlvmLexer rest = {lister->module->source.text.bytes, operands[2 * count - 1].span.end};
    llvm_lex(&rest);
    list_span(lister, (LlvmSpan){rest.at, phi->span.end}, NULL, 0);
}

static uint32_t call_traits(const Lister *lister, const LlvmInstruction *call) {
    static const struct {
        const char *prefix;
        uint32_t traits;
    } known[] = {
        {"llvm.masked.load", TRAIT_LOAD},
        {"llvm.masked.gather", TRAIT_LOAD},
        {"llvm.masked.store", TRAIT_STORE},
        {"llvm.masked.scatter", TRAIT_STORE},
        {"llvm.nvvm.barrier", TRAIT_BARRIER},
        {"llvm.nvvm.bar.sync", TRAIT_BARRIER},
        {"llvm.amdgcn.s.barrier.wait", 0},
        {"llvm.amdgcn.s.barrier", TRAIT_BARRIER},
        {"llvm.", 0},
        {"_Z7barrierj", TRAIT_CALL | TRAIT_BARRIER},
    };
    const LlvmGlobal *callee = llvm_callee(lister->module, lister->function, call);
    if (callee) {
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (text_starts_with(callee->name, known[i].prefix))
                return known[i].traits;
    }
    const LlvmConstant *target =
        llvm_constant(lister->module, llvm_operands(lister->function, call)[0].value);
    if (target && target->kind == LLVM_CONSTANT_ASSEMBLY)
        return 0;
    return TRAIT_CALL;
}

static bool has_vector_type(const Lister *lister, const LlvmInstruction *instruction) {
    const LlvmType *types = lister->module->types;
    const LlvmOperand *operands = llvm_operands(lister->function, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (types[operands[i].type].kind == LLVM_TYPE_VECTOR)
            return true;
    return types[instruction->type].kind == LLVM_TYPE_VECTOR;
}

static uint32_t traits_of(const Lister *lister, const LlvmInstruction *instruction) {
    static const uint16_t by_opcode[LLVM_OPCODE_COUNT] = {[LLVM_LOAD] = TRAIT_LOAD,
                                                          [LLVM_STORE] = TRAIT_STORE,
                                                          [LLVM_ATOMICRMW] =
                                                              TRAIT_LOAD | TRAIT_STORE,
                                                          [LLVM_CMPXCHG] = TRAIT_LOAD | TRAIT_STORE,
                                                          [LLVM_PHI] = TRAIT_PHI,
                                                          [LLVM_RET] = TRAIT_RETURN,
                                                          [LLVM_RESUME] = TRAIT_RETURN};
    uint32_t traits = by_opcode[instruction->opcode];
    if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL)
        traits |= call_traits(lister, instruction);
    if (llvm_opcodes[instruction->opcode].terminator && !(traits & TRAIT_RETURN) &&
        instruction->opcode != LLVM_UNREACHABLE)
        traits |= TRAIT_BRANCH | latch_traits(lister, instruction);
    /* A phi or a return only passes a vector on. */
    if (!(traits & (TRAIT_PHI | TRAIT_RETURN)) && has_vector_type(lister, instruction))
        traits |= TRAIT_VECTOR;
    return traits;
}

/* A callee's type decides whether it is a library function, and WebAssembly imports it by that. */
static void list_other_callee_type(Lister *lister, const LlvmInstruction *call) {
    const LlvmGlobal *callee = llvm_callee(lister->module, lister->function, call);
    if (!callee || callee->function == LLVM_NONE || callee->type == call->source_type)
        return;
    list_word(lister, WORD_KEYWORD, TEXT("declared"), TOKEN_SPACED);
    list_type(lister, callee->type, (Text){0}, TOKEN_SPACED);
}

static void list_statement(Lister *lister, StatementId statement) {
    const LlvmInstruction *instruction = &lister->function->instructions[statement];
    listing_open_statement(lister->builder, 2, instruction->line,
                           list_statement_place(lister, statement), traits_of(lister, instruction));
    if (instruction->type != LLVM_VOID) {
        listing_add_token(lister->builder, lister->results[statement], TOKEN_DEFINES);
        list_mark(lister, "=", TOKEN_SPACED);
    }
    while (lister->type_use != lister->type_uses_end &&
           lister->type_use->span.start < instruction->span.start)
        lister->type_use++;
    if (instruction->opcode == LLVM_PHI && instruction->operand_count)
        list_phi(lister, instruction);
    else
        list_span(lister, (LlvmSpan){instruction->operation_start, instruction->span.end},
                  instruction, instruction->type != LLVM_VOID ? TOKEN_SPACED : 0);
    if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL)
        list_other_callee_type(lister, instruction);
}

static void list_function(Lister *lister) {
    const LlvmFunction *function = lister->function;
    add_locals(lister);
    start_type_uses(lister, lister->own);
    list_own_scope(lister);
    list_find_addresses(lister);
    list_find_positions(lister);
    list_header(lister);
    for (BlockId id = 0; id < function->block_count; id++) {
        const LlvmBlock *block = &function->blocks[id];
        listing_open_block(lister->builder, block->name);
        listing_open_line(lister->builder, LINE_LABEL, SHOWN_ALWAYS, 0);
        listing_add_token(lister->builder, lister->labels[id], TOKEN_DEFINES);
        list_mark(lister, ":", 0);
        for (uint32_t i = 0; i < block->statement_count; i++)
            list_statement(lister, block->first_statement + i);
        for (uint32_t i = 0; i < block->edge_count; i++)
            listing_add_edge(lister->builder, id, function->successors[block->first_edge + i]);
        const uint32_t loop = list_loop_place(
            lister, &function->instructions[block->first_statement + block->statement_count - 1]);
        if (loop != NO_PLACE)
            listing_set_loop_place(lister->builder, id, loop);
    }
    listing_end_blocks(lister->builder);
    listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    list_mark(lister, "}", 0);
}

/* 0 if the size is only known at run time. */
static uint64_t alloca_bytes(const Lister *lister, const LlvmInstruction *slot) {
    const uint64_t size = lister->module->types[slot->source_type].size;
    if (!slot->operand_count)
        return size;
    const LlvmConstant *count =
        llvm_constant(lister->module, llvm_operands(lister->function, slot)[0].value);
    return count ? size * count->bits : 0;
}

/* Of the private data that it uses, but for strings that only tell a position. */
static uint64_t dependency_bytes(const Lister *lister) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < lister->dependencies.count; i++) {
        const Dependency *dependency = &lister->dependencies.items[i];
        if (dependency->is_type || !dependency->is_code)
            continue;
        const LlvmGlobal *global = &lister->module->globals[dependency->index];
        bytes += lister->module->types[global->type].size;
    }
    return bytes;
}

static void measure(const Lister *lister, const Listing *listing, Metrics *metrics) {
    const LlvmFunction *function = lister->function;
    uint64_t stack_bytes = 0;
    for (StatementId i = 0; i < function->instruction_count; i++)
        if (function->instructions[i].opcode == LLVM_ALLOCA)
            stack_bytes += alloca_bytes(lister, &function->instructions[i]);
    listing_measure(listing, metrics);
    metrics_set(metrics, METRIC_STACK_BYTES, (int64_t)stack_bytes);
    const uint64_t constant_bytes = dependency_bytes(lister);
    if (constant_bytes)
        metrics_set(metrics, METRIC_CONSTANT_BYTES, (int64_t)constant_bytes);
    const bool is_for_gpu = word_in(lister->module->triple, "nvptx* amdg* spir*");
    if (is_for_gpu) {
        metrics_set(metrics, METRIC_BARRIERS, listing_count_trait(listing, TRAIT_BARRIER));
        metrics_set(metrics, METRIC_SHARED_BYTES, (int64_t)lister->shared_bytes);
    }
}

/* Begins the listing of lister->own, and adds all but its dependencies. */
static void list_global(Lister *lister) {
    lister->builder = listing_begin(lister->arena, lister->own->line, LAYOUT_PLAIN);
    if (lister->function)
        list_function(lister);
    else
        list_variable(lister, lister->own, LINE_HEADER);
}

uint64_t llvm_hash_global(Arena *arena, LlvmUnit *unit, uint32_t index) {
    const LlvmGlobal *global = &unit->module->globals[index];
    Lister lister = {
        .arena = arena, .unit = unit, .module = unit->module, .own = global, .named = global};
    unit->listing_count++;
    list_global(&lister);
    list_dependencies(&lister);
    /* A global that cannot be listed is reported when its own listing is asked for. */
    Listing listing;
    if (!listing_finish(lister.builder, &listing, &(Error){0}))
        return 0;
    return homonyms_hash_content(&listing);
}

/* Some commands make no listing, so these tables wait until the first is asked for. */
static void prepare_tables(LlvmUnit *unit) {
    unit->types = ARENA_ARRAY(unit->arena, Spelt, unit->module->type_count);
    unit->constants = ARENA_ARRAY(unit->arena, Spelt, unit->module->constant_count);
    unit->ranks = ARENA_ARRAY(unit->arena, uint32_t, unit->module->global_count);
    unit->declarations = ARENA_ARRAY(unit->arena, Declared, unit->module->global_count);
    unit->globals = ARENA_ARRAY(unit->arena, Spelt, unit->module->global_count);
    llvm_find_retentions(unit);
    if (!unit->julia)
        llvm_rank_homonyms(unit);
}

bool llvm_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
               Error *error) {
    LlvmUnit *state = unit->state;
    const LlvmModule *module = state->module;
    if (!state->globals)
        prepare_tables(state);
    state->listing_count++;
    Lister lister = {.arena = arena,
                     .unit = state,
                     .module = module,
                     .function = llvm_unit_function(unit, item),
                     .skips_places = unit->skips_places};
    const uint32_t global = state->item_globals[item];
    if (global == LLVM_NONE) {
        list_module_item(&lister, unit->items[item].symbol);
    } else {
        lister.named = &module->globals[global];
        lister.own = lister.function ? &module->globals[lister.function->global] : lister.named;
        list_global(&lister);
    }
    list_dependencies(&lister);
    if (!listing_finish(lister.builder, listing, error))
        return false;
    if (lister.function)
        measure(&lister, listing, metrics);
    else if (lister.own && lister.own->kind == LLVM_GLOBAL_VARIABLE &&
             !global_is_gpu_shared(lister.own))
        metrics_set(metrics, METRIC_BYTES, (int64_t)module->types[lister.own->type].size);
    return true;
}
