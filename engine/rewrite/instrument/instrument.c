/* instrument.c: what is added to each function. No block is split or added.
 *
 * A line is indented by its call depth, which a variable passes from caller to callee. A function
 * reads the variable as it starts, stores its own depth plus one before each call, and stores its
 * own depth before it returns. So depths are right again after an exception or a longjmp, and in
 * callbacks from code that has no trace. */
#include "engine/rewrite/instrument.h"

#include "engine/llvm/cfg.h"
#include "engine/rewrite/instrument/instrumenter.h"

typedef struct {
    Instrumenter *instrumenter;
    const LlvmFunction *function;
    bool kernel;
    TracePlan plan;
    Graph graph;
} Tracer;

static void add_prologue(const Tracer *tracer) {
    Instrumenter *instrumenter = tracer->instrumenter;
    Buffer *out = instrumenter->out;
    /* The counters are volatile so that a longjmp finds their latest values. */
    for (uint32_t level = 0; level < tracer->plan.depth; level++)
        buffer_format(out, "%%irlens.count.%u = alloca i64\n  ", level);
    if (instrumenter->device)
        splice_format(instrumenter, out,
                      "%%irlens.arguments = alloca i64, i32 %u, align 8\n  "
                      "%%irlens.own = call ~{i8} @irlens.own.depth()\n  "
                      "%%irlens.depth = %s\n  "
                      "%%irlens.deeper = add i8 %%irlens.depth, 1\n  "
                      "%%irlens.wide = zext i8 %%irlens.depth to i32\n  "
                      "%%irlens.indent = shl i32 %%irlens.wide, 1\n  ",
                      lines_slot_count(&tracer->plan),
                      tracer->kernel ? "add i8 0, 0" : "load i8, ~{i8} %irlens.own");
    else
        splice_format(instrumenter, out,
                      "%%irlens.depth = load i32, ~{i32} @irlens_depth\n  "
                      "%%irlens.deeper = add i32 %%irlens.depth, 1\n  "
                      "%%irlens.indent = shl i32 %%irlens.depth, 1\n  ");
}

static void store_depth(Instrumenter *instrumenter, const char *depth) {
    splice_format(instrumenter, instrumenter->out,
                  instrumenter->device ? "store i8 %%irlens.%s, ~{i8} %%irlens.own\n  "
                                       : "store i32 %%irlens.%s, ~{i32} @irlens_depth\n  ",
                  depth);
}

/* The fewest coordinates that an edge into block keeps. */
static uint32_t always_kept(const Tracer *tracer, BlockId block) {
    const BlockSpan sources = graph_predecessors(&tracer->graph, block);
    uint32_t kept = tracer->plan.blocks[block].depth;
    for (uint32_t i = 0; i < sources.count; i++) {
        const TraceMove move = trace_plan_move(&tracer->plan, sources.ids[i], block);
        if (move.kept < kept)
            kept = move.kept;
    }
    return kept;
}

/* For each cycle that block is an entry of, a phi says whether control came from within it. */
static void add_phis(const Tracer *tracer, BlockId block, uint32_t first_level) {
    Buffer *out = tracer->instrumenter->out;
    const BlockSpan sources = graph_predecessors(&tracer->graph, block);
    for (uint32_t level = first_level; level < tracer->plan.blocks[block].depth; level++) {
        buffer_format(out, "\n  %%irlens.within.%u.%u = phi i1", block, level);
        for (uint32_t i = 0; i < sources.count; i++) {
            const LlvmBlock *source = &tracer->function->blocks[sources.ids[i]];
            const bool within = trace_plan_move(&tracer->plan, sources.ids[i], block).kept > level;
            buffer_format(out, "%s [ %s, ", i ? "," : "", within ? "true" : "false");
            llvm_spell_name('%', source->name, source->numbered, out);
            buffer_add_string(out, " ]");
        }
        buffer_add_byte(out, ' ');
    }
}

static void add_counting(const Tracer *tracer, BlockId block, uint32_t first_level) {
    Instrumenter *instrumenter = tracer->instrumenter;
    const uint32_t depth = tracer->plan.blocks[block].depth;
    const bool header = nest_headed_by(&tracer->plan.cycles, block) != NO_CYCLE;
    for (uint32_t level = first_level; level < depth; level++) {
        const uint32_t name = instrumenter->name_count++;
        splice_format(instrumenter, instrumenter->out,
                      "%%irlens.was.%u = load volatile i64, ~{i64} %%irlens.count.%u\n  "
                      "%%irlens.next.%u = add i64 %%irlens.was.%u, %d\n  "
                      "%%irlens.%u = select i1 %%irlens.within.%u.%u, i64 %%irlens.next.%u, i64 0\n"
                      "  store volatile i64 %%irlens.%u, ~{i64} %%irlens.count.%u\n  ",
                      name, level, name, name, header && level + 1 == depth, name, block, level,
                      name, name, level);
    }
}

static void trace_statements(const Tracer *tracer, StatementId first, StatementId end) {
    Instrumenter *instrumenter = tracer->instrumenter;
    for (StatementId id = first; id < end; id++) {
        const LlvmInstruction *instruction = &tracer->function->instructions[id];
        const LlvmGlobal *callee = llvm_callee(instrumenter->module, tracer->function, instruction);
        const bool calls = llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_CALL;
        const bool leaves = instruction->opcode == LLVM_RET || instruction->opcode == LLVM_RESUME;
        /* Nothing may stand between such a call and its ret. */
        const bool replaces = llvm_has_flag(instruction->flags, LLVM_FLAG_MUSTTAIL) ||
                              llvm_intrinsic(callee)->id == LLVM_INTRINSIC_DEOPTIMIZE;
        const bool calls_intrinsic = callee && llvm_is_reserved(callee->name);
        const bool changes_depth = calls ? !calls_intrinsic : leaves && !tracer->kernel;
        if (!replaces && !changes_depth)
            continue;
        splice_copy(instrumenter, instruction->span.start);
        store_depth(instrumenter, leaves ? "depth" : "deeper");
        if (calls) {
            splice_copy(instrumenter, instruction->trailing.start);
            splice_copy_attributes(instrumenter, instruction->trailing.end);
        }
        if (replaces)
            return;
    }
}

static void trace_block(const Tracer *tracer, BlockId id) {
    Instrumenter *instrumenter = tracer->instrumenter;
    const LlvmBlock *block = &tracer->function->blocks[id];
    const StatementId end = block->first_statement + block->statement_count;
    const uint32_t first_level = always_kept(tracer, id);
    StatementId first = block->first_statement + block->phi_count;
    first += tracer->function->instructions[first].opcode == LLVM_LANDINGPAD;
    splice_copy(instrumenter, block->label.end);
    add_phis(tracer, id, first_level);
    splice_copy(instrumenter, tracer->function->instructions[first].span.start);
    if (id == 0)
        add_prologue(tracer);
    add_counting(tracer, id, first_level);
    lines_add(instrumenter, tracer->function, &tracer->plan, id);
    trace_statements(tracer, first, end);
}

static bool trace_function(Instrumenter *instrumenter, const LlvmFunction *function, Error *error) {
    const LlvmModule *module = instrumenter->module;
    for (StatementId id = 0; id < function->instruction_count; id++) {
        const LlvmInstruction *instruction = &function->instructions[id];
        if (llvm_opcodes[instruction->opcode].shape == LLVM_SHAPE_PAD)
            return error_at(error, (Location){module->source.path, instruction->line},
                            "cannot instrument Windows exception handling ('%s')",
                            llvm_opcodes[instruction->opcode].spelling);
    }
    /* A naked function has no frame to call from. */
    if (llvm_find_attribute(module, function->trailing, "naked", NULL))
        return true;
    SCOPED(arena_release) Arena scratch = {0};
    Tracer tracer = {.instrumenter = instrumenter,
                     .function = function,
                     .kernel = instrumenter->device && function->kernel};
    trace_plan_make(&scratch, module, function, &tracer.plan);
    graph_from_cfg(&scratch, llvm_cfg(function), &tracer.graph);
    for (BlockId block = 0; block < function->block_count; block++)
        trace_block(&tracer, block);
    return true;
}

static bool check_module(const LlvmModule *module, Error *error) {
    static const char *const without_printf[] = {"amdgcn", "r600", "spir", "dxil", "bpf", "air64"};
    const LlvmGlobal *depth = llvm_find_global(module, TEXT("irlens_depth"));
    if (depth)
        return error_at(error, (Location){module->source.path, depth->line},
                        "this module is instrumented already");
    for (size_t i = 0; i < COUNT_OF(without_printf); i++)
        if (text_starts_with(module->triple, without_printf[i]))
            return error_at(error, (Location){module->source.path},
                            "cannot instrument for %.*s, which has neither a C library nor vprintf",
                            TEXT_FORMAT(module->triple));
    return true;
}

bool instrument(Arena *arena, const LlvmModule *module, bool scalars, Buffer *out, Error *error) {
    if (!check_module(module, error))
        return false;
    SCOPED(buffer_release) Buffer formats = {0};
    Instrumenter instrumenter = {
        .arena = arena,
        .module = module,
        .scalars = scalars,
        .typed = splice_wants_typed_pointers(module),
        .device = text_starts_with(module->triple, "nvptx"),
        .out = out,
        .formats = &formats,
    };
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmFunction *function = &module->functions[i];
        if (!function->block_count)
            continue;
        splice_copy_attributes(&instrumenter, function->body.start);
        if (!trace_function(&instrumenter, function, error))
            return false;
        splice_copy(&instrumenter, function->body.end);
    }
    splice_copy_attributes(&instrumenter, (uint32_t)module->source.text.length);
    if (!runtime_add(&instrumenter, error))
        return false;
    buffer_add_text(out, buffer_text(&formats));
    return true;
}
