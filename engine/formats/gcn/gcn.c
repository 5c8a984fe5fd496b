/* gcn.c: AMD's GPU assembly, as LLVM prints it. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/comments.h"
#include "engine/formats/assembly/scanner.h"
#include "engine/listing/print.h"

/* A metric whose value follows a label in the text. */
typedef struct {
    const char *label, *metric;
} LabelledMetric;

/* The comments that follow each function. */
static const LabelledMetric commented_metrics[] = {
    {"NumSgprs:", "sgprs"},           {"TotalNumSgprs:", "sgprs"},
    {"NumVgprs:", "vgprs"},           {"NumVgprs:", "registers"},
    {"NumAgprs:", "agprs"},           {"Occupancy:", "occupancy"},
    {"ScratchSize:", "stack_bytes"},  {"ScratchSize:", "local_bytes"},
    {"LDSByteSize:", "shared_bytes"}, {"codeLenInByte =", "code_bytes"},
};

/* A kernel's entry in the YAML at the end. Its count of vector registers includes the AGPRs. */
static const LabelledMetric listed_metrics[] = {
    {".sgpr_count:", "sgprs"},
    {".vgpr_count:", "registers"},
    {".agpr_count:", "agprs"},
    {".sgpr_spill_count:", "sgpr_spills"},
    {".vgpr_spill_count:", "vgpr_spills"},
    {".kernarg_segment_size:", "argument_bytes"},
    {".wavefront_size:", "wavefront_size"},
    {".group_segment_fixed_size:", "shared_bytes"},
    {".private_segment_fixed_size:", "stack_bytes"},
    {".private_segment_fixed_size:", "local_bytes"},
};

static void take_metrics(Assembly *assembly, Definition *function, Text text,
                         const LabelledMetric *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Text rest = text;
        if (!text_skip(&rest, rows[i].label))
            continue;
        int64_t value;
        if (!parse_integer(take_field(&rest), &value))
            continue;
        /* Where a callee is in another file, the number only begins an expression. */
        if (!rest.length || text_starts_with(rest, "bytes"))
            assembly_set_metric(assembly, function, rows[i].metric, value);
    }
}

static bool unclosed(const Scanner *scanner, uint32_t raw_line, const char *end, Error *error) {
    return error_at(error, unit_line(scanner->assembly->unit, raw_line),
                    "the file ends before the %s that closes this", end);
}

static bool read_descriptor(Scanner *scanner, Text line, Text name, Error *error) {
    Assembly *assembly = scanner->assembly;
    const uint32_t first_line = scanner->raw_line;
    assembly_symbol(assembly, name)->flags |= SYMBOL_KERNEL;
    Definition *descriptor = assembly_define(assembly, DEFINITION_PRIVATE, TEXT(""), first_line);
    Definition *kernel = assembly_function(assembly, name);
    descriptor->section = TEXT("kernel descriptors");
    if (kernel)
        assembly_attach(assembly, kernel, descriptor);
    do {
        line = text_trim(field_before(line, ";"));
        const bool ends = text_starts_with(line, ".end_amd");
        AssemblyRow row = scanner_row(scanner, ROW_DIRECTIVE, line);
        row.shown = SHOWN_KERNEL_METADATA;
        if (!ends && scanner->raw_line != first_line)
            row.depth = 4;
        if (line.length)
            assembly_add_row(assembly, descriptor, row);
        if (ends)
            return true;
    } while (scanner_next(scanner, &line));
    return unclosed(scanner, first_line, ".end_amdhsa_kernel", error);
}

/* Gives a finished entry of the YAML, and its metrics, to the kernel that it names. The keys of
 * the metrics never occur in an argument's entry, so nesting can be ignored. entry may be NULL. */
static void close_entry(Assembly *assembly, Definition *entry, Text name) {
    if (!entry)
        return;
    Definition *kernel = assembly_function(assembly, name);
    if (!kernel)
        return;
    assembly_attach(assembly, kernel, entry);
    int64_t arguments = 0;
    for (uint32_t i = 0; i < entry->rows.count; i++) {
        Text text = entry->rows.items[i].text;
        text_skip(&text, "- ");
        arguments += text_starts_with(text, ".value_kind:");
        take_metrics(assembly, kernel, text, listed_metrics, COUNT_OF(listed_metrics));
        if (text_skip(&text, ".uses_dynamic_stack:"))
            assembly_set_metric(assembly, kernel, "dynamic_stack", text_contains(text, "true"));
    }
    assembly_set_metric(assembly, kernel, "arguments", arguments);
}

/* Names of arguments and their types come and go with debug info. */
static void add_entry_row(Scanner *scanner, Definition *entry, Text line) {
    const Text text = text_trim(line);
    Text rest = text;
    text_skip(&rest, "- ");
    const bool is_name = word_in(take_field(&rest), ".name: .symbol: .type_name:");
    AssemblyRow row = scanner_row(scanner, is_name ? ROW_NOTE : ROW_DIRECTIVE, text);
    row.shown = SHOWN_METADATA;
    row.depth = (uint8_t)(text.bytes - line.bytes);
    assembly_add_row(scanner->assembly, entry, row);
}

/* "f.kd", which YAML may put in single quotes, describes the kernel f. */
static Text kernel_of_descriptor(Text symbol) {
    text_skip(&symbol, "'");
    return text_slice(symbol, 0, text_find_last(symbol, '.'));
}

static bool read_metadata(Scanner *scanner, Error *error) {
    Assembly *assembly = scanner->assembly;
    const uint32_t first_line = scanner->raw_line;
    Definition *entry = NULL;
    Text name = {0};
    size_t entry_indent = SIZE_MAX; /* the least of any list's, be it blanks or tabs */
    bool in_kernels = false;
    for (Text line; scanner_next(scanner, &line);) {
        const Text text = text_trim(line);
        if (!text.length || word_in(text, ";* #*"))
            continue;
        const size_t indent = (size_t)(text.bytes - line.bytes);
        const bool ends = text_starts_with(text, ".end_amdgpu_metadata");
        const bool opens_entry = text_starts_with(text, "- ") && indent <= entry_indent;
        if (opens_entry)
            entry_indent = indent;
        if (opens_entry || ends || !indent) {
            close_entry(assembly, entry, name);
            entry = NULL;
            if (!opens_entry)
                in_kernels = text_is(text, "amdhsa.kernels:");
        }
        if (ends)
            return true;
        if (opens_entry && in_kernels) {
            entry = assembly_define(assembly, DEFINITION_PRIVATE, TEXT(""), scanner->raw_line);
            entry->section = TEXT("amdhsa.kernels");
        }
        if (!entry)
            continue;
        Text key = text;
        if (text_skip(&key, ".symbol:"))
            name = kernel_of_descriptor(text_trim(key));
        add_entry_row(scanner, entry, line);
    }
    return unclosed(scanner, first_line, ".end_amdgpu_metadata", error);
}

/* "gfx90a" becomes "gfx90a (CDNA 2)". */
static Text with_family(Arena *arena, Text processor) {
    static const struct {
        const char *processors, *family;
    } families[] = {{"gfx6*", "GCN 1"},
                    {"gfx7*", "GCN 2"},
                    {"gfx8*", "GCN 3"},
                    {"gfx908", "CDNA 1"},
                    {"gfx90a", "CDNA 2"},
                    {"gfx94* gfx95* gfx9-4-*", "CDNA 3"},
                    {"gfx90* gfx9-generic", "GCN 5"},
                    {"gfx101* gfx10-1-*", "RDNA 1"},
                    {"gfx103* gfx10-3-*", "RDNA 2"},
                    {"gfx110* gfx11-generic", "RDNA 3"},
                    {"gfx115*", "RDNA 3.5"},
                    {"gfx120* gfx12-generic", "RDNA 4"}};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (word_in(processor, families[i].processors))
            return arena_format(arena, "%.*s (%s)", TEXT_FORMAT(processor), families[i].family);
    return processor;
}

/* As in "amdgcn-amd-amdhsa--gfx90a:xnack-". */
static void read_target(Arena *arena, Unit *unit, Text target) {
    const size_t processor = text_find(target, "-gfx");
    unit->target = text_slice(target, 0, processor);
    while (text_ends_with(unit->target, "-"))
        unit->target.length--;
    const Text cpu = processor == TEXT_NOT_FOUND ? TEXT("") : text_from(target, processor + 1);
    unit->cpu = with_family(arena, field_before(cpu, ":"));
}

static void take_summary(Scanner *scanner, Text comment) {
    AssemblyRow row = scanner_row(scanner, ROW_NOTE, comment);
    row.shown = SHOWN_METADATA;
    assembly_add_row(scanner->assembly, scanner->latest_function, row);
    take_metrics(scanner->assembly, scanner->latest_function, comment_content(comment),
                 commented_metrics, COUNT_OF(commented_metrics));
}

static Role classify(Text name) {
    if (word_in(name, "v# s# a# v s a ttmp* vcc* exec* scc m0 null flat_scratch* src_*") ||
        word_in(field_before(name, "."), "v#"))
        return ROLE_REGISTER;
    if (word_in(name, "off offen idxen offset* glc slc dlc nt sc# vmcnt lgkmcnt expcnt instid# "
                      "instskip VALU_* SALU_* TRANS32_* SKIP_# NEXT op_sel* neg_* clamp mul div "
                      "dst_* src0_sel src1_sel DWORD WORD_# BYTE_# UNUSED_* row_* bank_mask "
                      "bound_ctrl quad_perm sendmsg MSG_* hwreg HW_* scope SCOPE_* th TH_* max or "
                      "v_dual_*"))
        return ROLE_KEYWORD;
    return ROLE_NAME;
}

static uint32_t memory_traits(Text opcode) {
    if (text_starts_with(opcode, "s_wait"))
        return 0;
    if (text_contains(opcode, "_atomic"))
        return TRAIT_LOAD | TRAIT_STORE;
    const bool loads = text_contains(opcode, "_load") || word_in(opcode, "ds_read* image_sample*");
    const bool stores = text_contains(opcode, "_store") || word_in(opcode, "ds_write*");
    return line_access_traits(loads, stores);
}

static void describe(BodyLine *line) {
    const Text opcode = line_opcode(line);
    if (word_in(opcode, "s_branch s_cbranch_*")) {
        line->flow = FLOW_JUMP;
        line->conditional = !text_is(opcode, "s_branch");
    } else if (word_in(opcode, "s_endpgm*")) {
        line->flow = FLOW_RETURN;
    } else if (word_in(opcode, "s_setpc_b64 s_set_pc_i64")) {
        line->flow = text_contains(line->row->text, "s[30:31]") ? FLOW_RETURN : FLOW_INDIRECT;
    } else if (word_in(opcode, "s_swappc_b64 s_swap_pc_i64 s_call*")) {
        line->traits = TRAIT_CALL;
    } else if (word_in(opcode, "s_barrier s_barrier_wait")) {
        line->traits = TRAIT_BARRIER;
    } else {
        line->traits = memory_traits(opcode) | line_spill_trait(line);
        if (word_in(opcode, "v_*"))
            line->traits |= TRAIT_VECTOR;
    }
}

static void measure(const Body *body, Metrics *metrics) {
    static const OpcodeMetric counted[] = {
        {"scalar_instructions", "s_*"},
        {"vector_instructions", "v_*"},
        {"barriers", "s_barrier s_barrier_wait"},
        {"waits", "s_waitcnt* s_wait_*"},
        {"complex_branches", "s_cbranch_join s_cbranch_g_fork s_cbranch_i_fork"},
    };
    body_count_opcodes(body, counted, COUNT_OF(counted), metrics);
    int64_t spills;
    if (metrics_find(metrics, TEXT("sgpr_spills"), &spills))
        body_add_metric(body, metrics, "spills", spills);
    if (metrics_find(metrics, TEXT("vgpr_spills"), &spills))
        body_add_metric(body, metrics, "spills", spills);
    if (metrics_has(metrics, METRIC_SPILLS) || !body->assembly->marks_spills)
        return;
    /* Only kernels state their spills, so those of other functions are counted. */
    for (uint32_t i = 0; i < body->own_count; i++)
        body_add_metric(body, metrics, "spills", (body->lines.items[i].traits & TRAIT_SPILL) != 0);
}

/* A call goes through registers, to the function that its block named last. */
static Text callee(const Body *body, uint32_t call) {
    const BodyLine *lines = body->lines.items;
    for (uint32_t i = call; i-- > 0;) {
        if (lines[i].block != lines[call].block || lines[i].traits & TRAIT_CALL)
            break;
        if (line_last(&lines[i], ROLE_SYMBOL))
            return body_callee(body, &lines[i]);
    }
    return TEXT("");
}

/* A pointer takes two registers, so these suit only an assertion's arguments. */
static const CallRules call_rules = {
    .arguments = "v0 v2 v4 v5", .moves = "v_mov_b32* v_dual_mov_b32", .callee = callee};

static const Dialect dialect = {
    .layout = LAYOUT_ALIGNED_OPERANDS,
    .indent = 4,
    .label_sort = ".LBB",
    .data_sort = ".LC",
    .prefixes = "",
    .classify = classify,
    .describe = describe,
    .calls = &call_rules,
    .measure = measure,
};

static int recognize(Text text) {
    text = text_slice(text, 0, 1 << 14);
    for (Text line; text_split(&text, '\n', &line);)
        if (word_in(take_field(&line), ".amdgcn_target .amdhsa_* .hsa_code_object* .amd_amdgpu_isa "
                                       "s_endpgm s_waitcnt s_load_* s_mov_b32 v_mov_b32*"))
            return RECOGNIZED_CERTAINLY;
    return RECOGNIZED_NO;
}

static bool read_line(Scanner *scanner, Text line, Error *error) {
    Text rest = line;
    const Text first = take_field(&rest);
    if (text_is(first, ".amdhsa_kernel"))
        return read_descriptor(scanner, line, without_quotes(take_field(&rest)), error);
    if (text_is(first, ".amd_kernel_code_t") && scanner->function)
        return read_descriptor(scanner, line, scanner->function->symbol->name.raw, error);
    if (text_is(first, ".amdgpu_metadata"))
        return read_metadata(scanner, error);
    if (text_is(first, ".amdgcn_target"))
        read_target(scanner->assembly->arena, scanner->assembly->unit,
                    without_quotes(take_field(&rest)));
    if (text_is(first, ";") && scanner->latest_function &&
        text_is(scanner->section.name, ".AMDGPU.csdata"))
        take_summary(scanner, text_trim(line));
    else
        scanner_take(scanner, line);
    return true;
}

static bool read_gcn(Arena *arena, Unit *unit, Error *error) {
    Assembly *assembly = assembly_begin(arena, unit, &dialect);
    Scanner scanner = scanner_start(assembly, SYNTAX_SEMICOLON_COMMENTS);
    for (Text line; scanner_next(&scanner, &line);)
        if (!read_line(&scanner, line, error))
            return false;
    const Text text = unit->source.text;
    scanner.needs_ending = text_contains(text, ".amdgcn_target") &&
                           text_contains(text, ".AMDGPU.csdata") &&
                           !text_contains(text, ".end_amdgpu_metadata");
    return scanner_finish(&scanner, error);
}

const FormatReader gcn_reader = {
    .format = &gcn_format,
    .recognize = recognize,
    .read = read_gcn,
    .list = assembly_list,
    .sources = assembly_sources,
};
