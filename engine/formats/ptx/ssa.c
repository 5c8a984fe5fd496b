/* ssa.c: makes the Ssa of a PTX function from its steps. */
#include "engine/formats/ptx/translator.h"
#include "engine/ssa/construction.h"

typedef struct {
    PtxTranslator *translator;
    Graph graph;
    VECTOR(Mention) mentions;
    Construction construction;
    ValueId *values; /* by definition */
    ValueId undefined;
} Assembler;

static void find_graph(Assembler *assembler) {
    const Body *body = assembler->translator->body;
    Arena *arena = assembler->translator->arena;
    PairVector edges = {0};
    for (uint32_t i = 0; i < body->edges.count; i++)
        VECTOR_PUSH(arena, &edges, (Pair){body->edges.items[i].from, body->edges.items[i].to});
    Lists successors;
    lists_group(arena, &edges, body->block_count, &successors);
    graph_from_lists(arena, body->block_count, successors, 0, &assembler->graph);
}

static void add_mentions(Assembler *assembler, const PtxOperands *operands, BlockId block,
                         bool assigns) {
    for (uint32_t i = 0; i < operands->count; i++)
        if (!operands->items[i].is_constant)
            VECTOR_PUSH(assembler->translator->arena, &assembler->mentions,
                        (Mention){operands->items[i].index, block, assigns});
}

/* The second value of a register is "%r5.1". One between the steps of an instruction is "#12". */
static ValueId add_value(Assembler *assembler, uint32_t index, uint32_t *versions) {
    PtxTranslator *translator = assembler->translator;
    const PtxVariable *variable = &translator->variables.items[index];
    FlatValue value = {.kind = VALUE_RESULT,
                       .name = variable->name,
                       .type = variable->type,
                       .fact = variable->fact};
    if (!variable->name.length)
        value.name = arena_format(translator->arena, "#%u", index);
    else if (versions[index]++)
        value.name = arena_format(translator->arena, "%.*s.%u", TEXT_FORMAT(variable->name),
                                  versions[index] - 1);
    VECTOR_PUSH(translator->arena, &translator->function->values, value);
    return translator->function->values.count - 1;
}

static void number_definitions(Assembler *assembler) {
    PtxTranslator *translator = assembler->translator;
    const Construction *construction = &assembler->construction;
    const uint32_t count = assembler->mentions.count;
    uint32_t *versions = ARENA_ARRAY(translator->arena, uint32_t, translator->variables.count);
    assembler->undefined = translator->function->values.count;
    VECTOR_PUSH(translator->arena, &translator->function->values,
                (FlatValue){.kind = VALUE_UNDEFINED, .fact = fact_other()});
    assembler->values =
        arena_handle_array(translator->arena, (size_t)count + construction->phi_count);
    for (uint32_t i = 0; i < count; i++)
        if (assembler->mentions.items[i].assigns)
            assembler->values[i] =
                add_value(assembler, assembler->mentions.items[i].variable, versions);
    for (uint32_t i = 0; i < construction->phi_count; i++)
        assembler->values[count + i] =
            add_value(assembler, construction->phis[i].variable, versions);
}

static ValueId value_of(const Assembler *assembler, uint32_t definition) {
    return definition == NO_DEFINITION ? assembler->undefined : assembler->values[definition];
}

static void add_statement(const Assembler *assembler, BlockId block, FlatStatement statement) {
    FlatFunction *function = assembler->translator->function;
    VECTOR_PUSH(assembler->translator->arena, &function->statements, statement);
    function->block_sizes.items[block]++;
}

static void add_phis(const Assembler *assembler, BlockId block) {
    const BlockSpan phis = lists_get(&assembler->construction.phis_of_block, block);
    const BlockSpan sources = graph_predecessors(&assembler->graph, block);
    for (uint32_t i = 0; i < phis.count; i++) {
        const PlacedPhi *phi = &assembler->construction.phis[phis.ids[i]];
        ValueId *operands = arena_handle_array(assembler->translator->arena, sources.count);
        for (uint32_t k = 0; k < sources.count; k++)
            operands[k] = value_of(assembler, phi->definitions[k]);
        const SsaStatement statement = {
            .results = {&assembler->values[assembler->mentions.count + phis.ids[i]], 1},
            .operands = {operands, sources.count},
            .incoming = sources.ids};
        add_statement(assembler, block,
                      (FlatStatement){.statement = statement, .listed = NO_STATEMENT});
    }
}

/* *mention is the step's first, and becomes the next step's. */
static void add_step(const Assembler *assembler, const PtxStep *step, uint32_t *mention) {
    ValueId *operands = arena_handle_array(assembler->translator->arena, step->reads.count);
    for (uint32_t i = 0; i < step->reads.count; i++) {
        const PtxOperand read = step->reads.items[i];
        operands[i] = read.is_constant
                          ? read.index
                          : value_of(assembler, assembler->construction.definitions[(*mention)++]);
    }
    FlatStatement flat = step->flat;
    flat.statement.operands = (ValueSpan){operands, step->reads.count};
    flat.statement.results = (ValueSpan){&assembler->values[*mention], step->assigns.count};
    *mention += step->assigns.count;
    add_statement(assembler, step->block, flat);
}

static void assemble(PtxTranslator *translator) {
    Arena *arena = translator->arena;
    Assembler assembler = {.translator = translator};
    find_graph(&assembler);
    Dominators dominators;
    dominators_compute(arena, &assembler.graph, &dominators);
    for (uint32_t i = 0; i < translator->steps.count; i++) {
        const PtxStep *step = &translator->steps.items[i];
        add_mentions(&assembler, &step->reads, step->block, false);
        add_mentions(&assembler, &step->assigns, step->block, true);
    }
    construction_compute(arena, &assembler.graph, &dominators, assembler.mentions.items,
                         assembler.mentions.count, translator->variables.count,
                         &assembler.construction);
    number_definitions(&assembler);
    uint32_t step = 0, mention = 0;
    for (BlockId block = 0; block < assembler.graph.block_count; block++) {
        VECTOR_PUSH(arena, &translator->function->block_sizes, 0);
        add_phis(&assembler, block);
        for (; step < translator->steps.count && translator->steps.items[step].block == block;
             step++)
            add_step(&assembler, &translator->steps.items[step], &mention);
    }
}

static bool names_table_of_turns(const BodyLine *line) {
    return text_contains(line->row->text, "__cudart_i2opi");
}

/* sinf and its like keep digits of pi in local memory, on a path that only huge arguments take. The
 * source lines that do so are known by the table that they read. */
static void pass_over_slow_paths(PtxTranslator *translator, const BodyLine *const *lines) {
    HandleMap slow = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < translator->steps.count; i++) {
            FlatStatement *step = &translator->steps.items[i].flat;
            const Position *position = lines[step->listed]->row->position;
            const uint64_t key =
                position ? (uint64_t)position->file_number << 32 | position->line : 0;
            if (pass == 0 && names_table_of_turns(lines[step->listed]))
                handle_map_set(translator->arena, &slow, key, 0);
            if (pass == 1 && step->gpu.facts.space == SPACE_LOCAL &&
                handle_map_get(&slow, key) != TABLE_NONE)
                step->gpu.facts = (GpuFacts){0};
        }
    }
}

static bool share(Arena *arena, Unit *unit, void **shared, Error *error) {
    (void)error;
    const Assembly *assembly = unit->state;
    HandleMap *items = ARENA_NEW(arena, HandleMap);
    for (uint32_t item = 0; item < assembly->items.count; item++)
        if (assembly->items.items[item]->kind == DEFINITION_FUNCTION)
            handle_map_set(arena, items, assembly->items.items[item]->id, item);
    *shared = items;
    return true;
}

static bool make_ssa(Arena *arena, Unit *unit, void *shared, uint32_t item, Ssa *ssa,
                     Error *error) {
    (void)error;
    const Assembly *assembly = unit->state;
    Body *body = ARENA_NEW(arena, Body);
    body_read(arena, assembly, assembly->items.items[item], body);
    body_find_blocks(body);
    PtxTranslator translator = {.arena = arena,
                                .body = body,
                                .function = ARENA_NEW(arena, FlatFunction),
                                .is_kernel = unit->items[item].kernel,
                                .items = *(const HandleMap *)shared};
    translator.function->has_threads = true;
    ptx_read_declarations(&translator);
    const BodyLine **lines = ARENA_ARRAY(arena, const BodyLine *, body->own_count);
    for (uint32_t i = 0; i < body->own_count; i++) {
        translator.line = &body->lines.items[i];
        if (!line_is_instruction(translator.line))
            continue;
        lines[translator.listed] = translator.line;
        ptx_translate(&translator);
        translator.listed++;
    }
    pass_over_slow_paths(&translator, lines);
    assemble(&translator);
    *ssa = (Ssa){&flat_ssa_ops, translator.function};
    return true;
}

const FormatAnalyses ptx_analyses = {.share = share,
                                     .ssa = make_ssa,
                                     .divergence = &flat_divergence,
                                     .lattice = &flat_lattice,
                                     .gpu = &flat_gpu,
                                     .listed = flat_listed};
