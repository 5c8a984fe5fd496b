/* sass.c: NVIDIA's machine code, as nvdisasm and cuobjdump print it. */
#include "engine/formats/assembly/body.h"
#include "engine/formats/assembly/scanner.h"
#include "engine/formats/sass/calls.h"
#include "engine/formats/sass/offsets.h"
#include "engine/listing/print.h"

/* A figure that comes before the function that it is about. */
typedef struct {
    Text function;
    const char *name;
    int64_t value;
} Figure;

typedef struct {
    Scanner scanner;
    VECTOR(Figure) figures;
    Text attribute; /* the record of .nv.info being read */
    Text subject;   /* the function that it names */
    Text end_label; /* that the latest function's size counts to, until it is seen */
    bool in_fatbin_header;
} Reader;

/* No metric: how many threads a kernel may be launched with, in one dimension. */
static const char LAUNCH_BOUND[] = ".threads";

static void add_figure(Reader *reader, Text function, const char *name, int64_t value) {
    VECTOR_PUSH(reader->scanner.assembly->arena, &reader->figures,
                      (Figure){function, name, value});
}

/* What follows `prefix` in the section's name: the function that the section is for. */
static bool in_section(const Reader *reader, const char *prefix, Text *function) {
    *function = reader->scanner.section.name;
    return text_skip(function, prefix);
}

static void read_info(Reader *reader, Text directive, Text operands) {
    const size_t open = text_find(operands, "index@(");
    const char *name = text_is(reader->attribute, "EIATTR_REGCOUNT")     ? "registers"
                       : text_is(reader->attribute, "EIATTR_FRAME_SIZE") ? "stack_bytes"
                                                                         : NULL;
    Text function;
    int64_t value;
    if (open != TEXT_NOT_FOUND) {
        reader->subject = text_slice(operands, open + strlen("index@("), operands.length - 1);
    } else if (name && reader->subject.length && parse_integer(operands, &value)) {
        add_figure(reader, reader->subject, name, value);
        reader->subject = TEXT("");
    } else if (text_is(reader->attribute, "EIATTR_NUM_BARRIERS") && text_is(directive, ".byte") &&
               in_section(reader, ".nv.info.", &function) && parse_integer(operands, &value)) {
        add_figure(reader, function, "named_barriers", value);
    } else if (word_in(reader->attribute, "EIATTR_MAX_THREADS EIATTR_REQNTID") &&
               text_is(directive, ".word") && in_section(reader, ".nv.info.", &function) &&
               parse_integer(operands, &value)) {
        add_figure(reader, function, LAUNCH_BOUND, value);
    }
}

static void read_figures(Reader *reader, Text line) {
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
            add_figure(reader, function, "shared_bytes", value);
    } else if (text_is(directive, ".sectioninfo") && in_section(reader, ".text.", &function)) {
        if (number_after(operands, "SHI_REGISTERS=", &value))
            add_figure(reader, function, "registers", value);
    } else if (text_is(directive, ".target")) {
        unit->cpu = take_field(&operands);
    } else if (text_is(directive, ".headerflags") && number_after(line, "EF_CUDA_SM", &value) &&
               !unit->cpu.length) {
        unit->cpu = arena_format(reader->scanner.assembly->arena, "sm_%d", (int)value);
    }
}

/* cuobjdump's own lines: those around a function, and the header of each part of a fat binary. */
static bool read_frame(Reader *reader, Text line) {
    Scanner *scanner = &reader->scanner;
    if (text_skip(&line, "Function : ")) {
        assembly_symbol(scanner->assembly, line)->flags |= SYMBOL_GLOBAL;
        scanner_open_function(scanner, line);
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
    read_figures(reader, line);
    track_end(reader, line);
    if (text_starts_with(line, ".section\t") || text_starts_with(line, ".section "))
        scanner->function = NULL; /* none resumes in a later section */
    const uint32_t known = scanner->function ? scanner->function->rows.count : 0;
    scanner_take(scanner, line);
    Definition *function = scanner->function;
    if (function && !function->section.length)
        function->section = scanner->section.name;
    if (function && has_offset && function->rows.count > known) {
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

/* What is part of a kernel although no instruction shows it. */
static void add_property(Assembly *assembly, Definition *function, const char *name,
                         int64_t value) {
    assembly_add_row(assembly, function,
                     (AssemblyRow){arena_format(assembly->arena, "%s %lld", name, (long long)value),
                                   .kind = ROW_DIRECTIVE, .shown = SHOWN_METADATA});
}

static void apply_figures(Reader *reader) {
    Assembly *assembly = reader->scanner.assembly;
    for (uint32_t i = 0; i < reader->figures.count; i++) {
        const Figure *figure = &reader->figures.items[i];
        Definition *function = assembly_function(assembly, figure->function);
        if (!function)
            continue;
        if (figure->name == LAUNCH_BOUND) {
            add_property(assembly, function, LAUNCH_BOUND, figure->value);
            continue;
        }
        const bool is_shared = strcmp(figure->name, "shared_bytes") == 0;
        int64_t earlier = 0;
        if (is_shared)
            metrics_find(&function->stated_metrics, TEXT("shared_bytes"), &earlier);
        assembly_set_metric(assembly, function, figure->name,
                            (int64_t)((uint64_t)earlier + (uint64_t)figure->value));
        if (is_shared)
            add_property(assembly, function, ".shared", figure->value);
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

static Role classify(Text name) {
    const Text stem = text_slice(name, 0, text_find(name, "."));
    if (word_in(stem, "R# UR# P# UP# B# SB# RZ URZ PT UPT PR SR_* SRZ"))
        return ROLE_REGISTER;
    return word_in(stem, "c cx desc gdesc INF QNAN") || !stem.length ? ROLE_KEYWORD : ROLE_NAME;
}

static void describe(BodyLine *line) {
    const Text whole = line_opcode(line), opcode = text_slice(whole, 0, text_find(whole, "."));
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
    const bool atomic = word_in(opcode, "ATOM* RED REDG");
    const bool loads = atomic || word_in(opcode, "LD LDG* LDS* LDL LDC* ULDC");
    const bool stores = atomic || word_in(opcode, "ST STG STS* STL");
    line->traits = (loads ? TRAIT_LOAD : 0) | (stores ? TRAIT_STORE : 0) |
                   (word_in(opcode, "CALL CAL JCAL") ? TRAIT_CALL : 0) |
                   (text_is(opcode, "BAR") ? TRAIT_BARRIER : 0) |
                   ((loads || stores) && text_contains(whole, ".128") ? TRAIT_VECTOR : 0);
}

static void measure(const Body *body, Metrics *metrics) {
    static const OpcodeMetric counted[] = {
        {"barriers", "BAR BAR.*"}, {"reconvergences", "BSYNC*"}, {"warp_syncs", "WARPSYNC*"},
        {"local_loads", "LDL*"}, {"local_stores", "STL*"},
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
            return 2;
    }
    return 0;
}

static bool read_sass(Arena *arena, Unit *unit, Error *error) {
    Assembly *assembly = assembly_begin(arena, unit, &dialect);
    if (!assembly)
        return error_memory(error);
    unit->target = TEXT("nvidia");
    Reader reader = {scanner_start(assembly, SYNTAX_SEMICOLON_ENDS)};
    for (Text line; scanner_next(&reader.scanner, &line);)
        read_line(&reader, line);
    if (!reader.scanner.latest_function && text_contains(unit->source.text, ".nv.info.") &&
        !arena->failed)
        return error_at(error, (Location){unit->source.path, reader.scanner.raw_line},
                        "the file ends before the code of the functions that it describes");
    label_offsets(assembly);
    apply_figures(&reader);
    attach_constants(assembly);
    return scanner_finish(&reader.scanner, error);
}

const FormatReader sass_reader = {
    .format = &sass_format,
    .recognize = recognize,
    .read = read_sass,
    .list = assembly_list,
    .sources = assembly_sources,
};
