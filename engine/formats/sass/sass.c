/* sass.c: NVIDIA's machine code, as nvdisasm and cuobjdump print it. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/scanner.h"
#include "engine/formats/sass/calls.h"
#include "engine/formats/sass/offsets.h"
#include "engine/listing/print.h"

/* A metric that is stated before the function that it is about. */
typedef struct {
    Text function;
    const char *name;
    int64_t value;
} PendingMetric;

typedef struct {
    Scanner scanner;
    VECTOR(PendingMetric) pending;
    Text attribute; /* the record of .nv.info being read */
    Text subject;   /* the function that it names */
    Text end_label; /* that the latest function's size counts to, until it is seen */
    bool in_fatbin_header;
} Reader;

/* No metric: how many threads a kernel may be launched with, in one dimension. */
static const char LAUNCH_BOUND[] = ".threads";

static void add_pending(Reader *reader, Text function, const char *name, int64_t value) {
    VECTOR_PUSH(reader->scanner.assembly->arena, &reader->pending,
                (PendingMetric){.function = function, .name = name, .value = value});
}

/* What follows `prefix` in the section's name: the function that the section is for. */
static bool in_section(const Reader *reader, const char *prefix, Text *function) {
    *function = reader->scanner.section.name;
    return text_skip(function, prefix);
}

/* The metric of a record that names its function in the line before the number; or NULL. */
static const char *metric_of_subject(Text attribute) {
    if (text_is(attribute, "EIATTR_REGCOUNT"))
        return "registers";
    if (text_is(attribute, "EIATTR_FRAME_SIZE"))
        return "stack_bytes";
    return NULL;
}

/* A line of .nv.info, which is about all functions, or of one function's .nv.info.NAME. */
static void read_info(Reader *reader, Text directive, Text operands) {
    const size_t open = text_find(operands, "index@(");
    if (open != TEXT_NOT_FOUND) {
        reader->subject = text_slice(operands, open + strlen("index@("), operands.length - 1);
        return;
    }
    int64_t value;
    if (!parse_integer(operands, &value))
        return;
    const char *name = metric_of_subject(reader->attribute);
    if (name && reader->subject.length) {
        add_pending(reader, reader->subject, name, value);
        reader->subject = TEXT("");
        return;
    }
    Text function;
    if (!in_section(reader, ".nv.info.", &function))
        return;
    if (text_is(reader->attribute, "EIATTR_NUM_BARRIERS") && text_is(directive, ".byte"))
        add_pending(reader, function, "named_barriers", value);
    else if (word_in(reader->attribute, "EIATTR_MAX_THREADS EIATTR_REQNTID") &&
             text_is(directive, ".word"))
        add_pending(reader, function, LAUNCH_BOUND, value);
}

static void read_metrics(Reader *reader, Text line) {
    Text operands = line, function;
    const Text directive = take_field(&operands);
    Unit *unit = reader->scanner.assembly->unit;
    int64_t value;
    if (text_starts_with(line, "//") && text_contains(line, "nvinfo : ")) {
        reader->attribute = text_from(line, text_find_last(line, ' ') + 1);
        reader->subject = TEXT("");
    } else if (in_section(reader, ".nv.info", &function)) {
        read_info(reader, directive, operands);
    } else if (in_section(reader, ".nv.shared.", &function) && text_is(directive, ".zero")) {
        if (parse_integer(operands, &value))
            add_pending(reader, function, "shared_bytes", value);
    } else if (text_is(directive, ".sectioninfo") && in_section(reader, ".text.", &function)) {
        if (number_after(operands, "SHI_REGISTERS=", &value))
            add_pending(reader, function, "registers", value);
    } else if (text_is(directive, ".target")) {
        unit->cpu = take_field(&operands);
    } else if (text_is(directive, ".headerflags") && !unit->cpu.length) {
        if (number_after(line, "EF_CUDA_SM", &value))
            unit->cpu = arena_format(reader->scanner.assembly->arena, "sm_%d", (int)value);
    }
}

/* Takes cuobjdump's own lines: those around a function, and the header of each part of a fat
 * binary. False for any other line. */
static bool read_frame(Reader *reader, Text line) {
    Scanner *scanner = &reader->scanner;
    if (text_skip(&line, "Function : ")) {
        assembly_symbol(scanner->assembly, line)->flags |= SYMBOL_GLOBAL;
        scanner_open_function(scanner, line);
        scanner->function->variant = scanner->assembly->unit->cpu;
        scanner->unfinished_line = scanner->raw_line;
        reader->in_fatbin_header = false;
    } else if (text_starts_with(line, "....")) {
        scanner->function = NULL;
        scanner->unfinished_line = 0;
    } else if (text_skip(&line, "code for ")) {
        scanner->assembly->unit->cpu = line;
    } else if (text_starts_with(line, "Fatbin ") || text_starts_with(line, "member ")) {
        reader->in_fatbin_header = true;
    } else {
        return reader->in_fatbin_header;
    }
    return true;
}

/* nvdisasm gives a function's size, as "(.L_x_8 - NAME)", before its code. */
static void track_end(Reader *reader, Text line) {
    const size_t label = text_find(line, "(.L");
    if (text_starts_with(line, ".size") && label != TEXT_NOT_FOUND &&
        reader->scanner.section.kind == SECTION_CODE) {
        Text rest = text_from(line, label + 1);
        reader->end_label = take_field(&rest);
        reader->scanner.unfinished_line = reader->scanner.raw_line;
    } else if (text_ends_with(line, ":") &&
               text_equal(text_slice(line, 0, line.length - 1), reader->end_label)) {
        reader->scanner.unfinished_line = 0;
    }
}

static bool take_offset(Text *line, uint32_t *offset) {
    size_t end = 2;
    *offset = 0;
    for (; end < line->length && byte_hex_value(line->bytes[end]) >= 0; end++)
        *offset = *offset << 4 | (uint32_t)byte_hex_value(line->bytes[end]);
    if (!text_starts_with(*line, "/*") || !text_starts_with(text_from(*line, end), "*/"))
        return false;
    *line = text_trim(text_from(*line, end + 2));
    return true;
}

static void read_line(Reader *reader, Text line) {
    Scanner *scanner = &reader->scanner;
    uint32_t offset;
    line = text_trim(line);
    const bool has_offset = take_offset(&line, &offset);
    if (read_frame(reader, line))
        return;
    read_metrics(reader, line);
    track_end(reader, line);
    if (text_starts_with(line, ".section\t") || text_starts_with(line, ".section "))
        scanner->function = NULL; /* none resumes in a later section */
    const uint32_t known = scanner->function ? scanner->function->rows.count : 0;
    scanner_take(scanner, line);
    Definition *function = scanner->function;
    if (!function)
        return;
    if (!function->section.length)
        function->section = scanner->section.name;
    if (has_offset && function->rows.count > known) {
        function->rows.items[function->rows.count - 1].offset = offset;
        function->rows.items[function->rows.count - 1].has_offset = true;
    }
}

/* Callees that are embedded in a kernel's section count their offsets from the kernel's start. */
static void label_offsets(Assembly *assembly) {
    Definition *first = NULL;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *function = assembly->definitions.items[i];
        if (function->kind != DEFINITION_FUNCTION)
            continue;
        if (!first || !text_equal(first->section, function->section) ||
            text_is(function->section, ".text")) {
            first = function;
            offset = 0;
        }
        int64_t padding = 0;
        offset = sass_label_offsets(assembly, function, offset, &padding);
        assembly_set_metric(assembly, first, "padding_instructions", padding);
    }
}

/* Adds a row for a property that no instruction shows, so that a change in it counts. */
static void add_property(Assembly *assembly, Definition *function, const char *name,
                         int64_t value) {
    assembly_add_row(
        assembly, function,
        (AssemblyRow){.text = arena_format(assembly->arena, "%s %lld", name, (long long)value),
                      .kind = ROW_DIRECTIVE,
                      .shown = SHOWN_METADATA});
}

static void apply_metrics(Reader *reader) {
    Assembly *assembly = reader->scanner.assembly;
    for (uint32_t i = 0; i < reader->pending.count; i++) {
        const PendingMetric *metric = &reader->pending.items[i];
        Definition *function = assembly_function(assembly, metric->function);
        if (!function)
            continue;
        if (metric->name == LAUNCH_BOUND) {
            add_property(assembly, function, LAUNCH_BOUND, metric->value);
            continue;
        }
        const bool is_shared = strcmp(metric->name, "shared_bytes") == 0;
        int64_t earlier = 0;
        if (is_shared)
            metrics_find(&function->stated_metrics, TEXT("shared_bytes"), &earlier);
        assembly_set_metric(assembly, function, metric->name,
                            (int64_t)((uint64_t)earlier + (uint64_t)metric->value));
        if (is_shared)
            add_property(assembly, function, ".shared", metric->value);
    }
}

/* A kernel's literals and jump tables are in a bank of its own, which it reads by offset. */
static void attach_constants(Assembly *assembly) {
    for (uint32_t i = 0; i < assembly->definitions.count; i++) {
        Definition *data = assembly->definitions.items[i];
        Text name = data->section;
        if (data->kind != DEFINITION_PRIVATE || !text_skip(&name, ".nv.constant"))
            continue;
        Definition *kernel = assembly_function(assembly, text_from(name, text_find(name, ".") + 1));
        if (kernel)
            assembly_attach(assembly, kernel, data);
    }
}

/* cuobjdump lists a kernel once for each architecture, and each is to be compared with its like. */
static void separate_architectures(Assembly *assembly) {
    const DefinitionVector *all = &assembly->definitions;
    bool are_several = false;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i]->variant.length &&
            !text_equal(all->items[i]->variant, assembly->unit->cpu))
            are_several = true;
    for (uint32_t i = 0; i < all->count; i++) {
        Definition *function = all->items[i];
        if (!are_several)
            function->variant = (Text){0};
        if (!function->variant.length)
            continue;
        const Text text =
            arena_format(assembly->arena, ".target %.*s", TEXT_FORMAT(function->variant));
        assembly_add_row(assembly, function, (AssemblyRow){.text = text, .kind = ROW_DIRECTIVE});
    }
}

static Role classify(Text name) {
    const Text stem = field_before(name, ".");
    if (word_in(stem, "R# UR# P# UP# B# SB# RZ URZ PT UPT PR SR_* SRZ"))
        return ROLE_REGISTER;
    return word_in(stem, "c cx desc gdesc INF QNAN") || !stem.length ? ROLE_KEYWORD : ROLE_NAME;
}

static void describe(BodyLine *line) {
    const Text whole = line_opcode(line), opcode = field_before(whole, ".");
    line->conditional = line->opcode > 0;
    if (word_in(opcode, "BRA JMP")) {
        line->flow = FLOW_JUMP;
        /* A second predicate or a test of convergence may come as an operand. */
        line->conditional |= line_last(line, ROLE_REGISTER) || word_in(whole, "BRA.DIV* BRA.CONV*");
    } else if (word_in(opcode, "BRX JMX BRXU JMXU")) {
        line->flow = FLOW_INDIRECT;
    } else if (word_in(opcode, "EXIT RET")) {
        line->flow = FLOW_RETURN;
    } else if (word_in(opcode, "KILL") || text_is(whole, "BPT.TRAP")) {
        line->flow = FLOW_STOP;
    }
    if (word_in(opcode, "ATOM* RED REDG"))
        line->traits = TRAIT_LOAD | TRAIT_STORE;
    else if (word_in(opcode, "CALL CAL JCAL"))
        line->traits = TRAIT_CALL;
    else if (text_is(opcode, "BAR"))
        line->traits = TRAIT_BARRIER;
    else
        line->traits = line_access_traits(word_in(opcode, "LD LDG* LDS* LDL LDC* ULDC"),
                                          word_in(opcode, "ST STG STS* STL"));
    if (line_accesses_memory(line) && text_contains(whole, ".128"))
        line->traits |= TRAIT_VECTOR;
}

static void measure(const Body *body, Metrics *metrics) {
    static const OpcodeMetric counted[] = {
        {"barriers", "BAR BAR.*"}, {"reconvergences", "BSYNC*"}, {"warp_syncs", "WARPSYNC*"},
        {"local_loads", "LDL*"},   {"local_stores", "STL*"},
    };
    body_count_opcodes(body, counted, COUNT_OF(counted), metrics);
    int64_t padding;
    if (metrics_find(metrics, TEXT("padding_instructions"), &padding))
        body_add_metric(body, metrics, "instructions", padding);
}

static const Dialect dialect = {
    .layout = LAYOUT_ALIGNED_GUARDS,
    .lex_rules = LEX_DOLLAR_NAMES,
    .indent = 8,
    .label_sort = ".L_x_",
    .data_sort = ".L_data_",
    .prefixes = "",
    .classify = classify,
    .describe = describe,
    .calls = &sass_call_rules,
    .measure = measure,
};

static int recognize(Text text) {
    text = text_slice(text, 0, 1 << 14);
    for (Text line; text_split(&text, '\n', &line);) {
        line = text_trim(line);
        if (word_in(line, ".headerflags* .elftype*") || text_starts_with(line, "code for sm_") ||
            text_starts_with(line, "Fatbin elf code"))
            return RECOGNIZED_CERTAINLY;
    }
    return RECOGNIZED_NO;
}

static bool read_sass(Arena *arena, Unit *unit, Error *error) {
    if (text_starts_with(text_trim(unit->source.text), "Function:"))
        return error_in_file(
            error, unit->source.path,
            "irlens does not understand Triton's own form of SASS; run nvdisasm on "
            "the kernel's cubin");
    Assembly *assembly = assembly_begin(arena, unit, &dialect);
    unit->target = TEXT("nvidia");
    Reader reader = {.scanner = scanner_start(assembly, SYNTAX_SEMICOLON_ENDS)};
    for (Text line; scanner_next(&reader.scanner, &line);)
        read_line(&reader, line);
    if (!reader.scanner.latest_function && text_contains(unit->source.text, ".nv.info."))
        return error_at(error, unit_line(unit, reader.scanner.raw_line),
                        "the file ends before the code of the functions that it describes");
    label_offsets(assembly);
    apply_metrics(&reader);
    attach_constants(assembly);
    separate_architectures(assembly);
    return scanner_finish(&reader.scanner, error);
}

const FormatReader sass_reader = {
    .format = &sass_format,
    .recognize = recognize,
    .read = read_sass,
    .list = assembly_list,
    .sources = assembly_sources,
};
