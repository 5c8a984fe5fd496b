/* directives.c: what each of the GNU assembler's directives means to a Scanner. */
#include "engine/formats/assembly/positions.h"
#include "engine/formats/assembly/scanner.h"

#define DATA_DIRECTIVES                                                                            \
    ".long .quad .byte .string* .ascii .asciz .zero .short .value .word .xword .hword .half "      \
    ".dword .2byte .4byte .8byte .octa .int .space .skip .fill .float .double .single .uleb128 "   \
    ".sleb128 .incbin .base64 .inst* .insn .reloc .secrel32 .rva .tlsdesccall .org .option "       \
    ".variant_pcs .variant_cc .indirect_symbol .tc .localentry .gpword .functype .globaltype "     \
    ".tabletype .tagtype .pseudoprobe .int# .set"
/* These describe the file or help a debugger, a linker or an unwinder. */
#define NOTE_DIRECTIVES                                                                            \
    ".cfi_* .seh_* .cv_* .loh .addrsig* .intel_syntax .att_syntax .attribute .arch* .cpu .fpu "    \
    ".eabi_attribute .syntax .code* .thumb* .arm .fnstart .fnend .cantunwind .save .setfp .pad "   \
    ".vsave .personality .def .scl .endef .build_version .macosx_version_min .ios_version_min "    \
    ".amdgpu_hsa_kernel "                                                                          \
    ".subsections_via_symbols "                                                                    \
    ".data_region .end_data_region .local .extern .no_dead_strip .cg_profile .prefalign "          \
    ".abiversion .machine .gnu_attribute .linker_option .amdgcn_target .amdhsa_code_object* "      \
    ".hsa_code_object* .amd_amdgpu_isa .target .elftype .headerflags .sectionflags "               \
    ".sectioninfo .sectionentsize .aeabi_* .stabs .stabn .ent .end .frame .mask .fmask .abicalls " \
    ".nan .module"

static SectionKind section_kind(Text name, Text flags) {
    if (word_in(
            name,
            ".debug* .zdebug* __DWARF* .note* .comment .eh_frame* .llvm* .gnu.lto* .gnu.debuglto* "
            ".GCC.command.line .rmeta .drectve .stab* .AMDGPU.* .nv.info* .nv.compat "
            ".nv.callgraph .nv.prototype .nv.rel.* .nv.constant0* .nv.shared* .nv_debug* "
            ".nv.merc.* .nv.capmerc.* __LLVM* __LD* __TEXT,__eh_frame .custom_section.* .mdebug* "
            ".opd .BTF*"))
        return SECTION_IGNORED;
    if (word_in(name, ".gcc_except_table* __TEXT,__gcc_except_tab .xdata* .ARM.extab*"))
        return SECTION_UNWIND;
    if (text_starts_with(flags, "\"") && text_contains(flags, "x"))
        return SECTION_CODE;
    if (word_in(name, ".text* .ltext* .init .fini __TEXT,__text* __TEXT,__StaticInit"))
        return SECTION_CODE;
    return SECTION_DATA;
}

static void enter_section(Scanner *scanner, Section section) {
    /* gcc may open the cold section between a function's alignment and its label, so there a
     * pending alignment outlives the change of section. */
    const bool stays_in_code =
        scanner->section.kind == SECTION_CODE && section.kind == SECTION_CODE;
    if (scanner->function || !stays_in_code)
        scanner->alignment = (Text){0};
    scanner->previous_section = scanner->section;
    scanner->section = section;
    scanner->data = NULL;
}

static void take_section(Scanner *scanner, Text operands) {
    Text name = without_quotes(take_field(&operands));
    const Text flags = take_field(&operands);
    /* Mach-O names a segment and then a section. */
    if (text_starts_with(name, "__") && text_starts_with(flags, "__"))
        name.length = (size_t)(flags.bytes + flags.length - name.bytes);
    enter_section(scanner, (Section){name, section_kind(name, flags)});
}

/* False if it is no directive that changes the section. */
static bool take_section_directive(Scanner *scanner, Text directive, Text operands) {
    if (word_in(directive, ".text .data .bss .rodata .const .cstring")) {
        take_section(scanner, directive);
    } else if (word_in(directive, ".section .pushsection")) {
        if (text_is(directive, ".pushsection"))
            VECTOR_PUSH(scanner->assembly->arena, &scanner->pushed_sections, scanner->section);
        take_section(scanner, operands);
    } else if (text_is(directive, ".popsection") && scanner->pushed_sections.count) {
        enter_section(scanner, scanner->pushed_sections.items[--scanner->pushed_sections.count]);
    } else if (word_in(directive, ".handlerdata .seh_handlerdata")) {
        enter_section(scanner, (Section){directive, SECTION_UNWIND});
    } else if (text_is(directive, ".previous") ||
               (text_is(directive, ".fnend") && scanner->section.kind == SECTION_UNWIND)) {
        enter_section(scanner, scanner->previous_section);
    } else {
        return false;
    }
    return true;
}

static uint32_t symbol_flags(Text directive, Text rest) {
    static const struct {
        const char *directives;
        uint32_t flag;
    } rows[] = {{".globl .global", SYMBOL_GLOBAL},
                {".weak .weak_reference .weak_definition .weak_def_can_be_hidden", SYMBOL_WEAK},
                {".hidden .private_extern .internal", SYMBOL_HIDDEN},
                {".protected", SYMBOL_PROTECTED},
                {".size", SYMBOL_SIZED}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (word_in(directive, rows[i].directives))
            return rows[i].flag;
    if (text_is(directive, ".other"))
        return text_contains(rest, "STO_CUDA_ENTRY") ? SYMBOL_KERNEL : 0;
    /* What is left is .type. */
    if (text_contains(rest, "function") || text_contains(rest, "FUNC"))
        return SYMBOL_FUNCTION;
    return SYMBOL_OBJECT;
}

static void take_symbol_directive(Scanner *scanner, Text directive, Text operands) {
    AssemblySymbol *symbol =
        assembly_symbol(scanner->assembly, without_quotes(take_field(&operands)));
    symbol->flags |= symbol_flags(directive, operands);
    if (!text_is(directive, ".size"))
        return;
    int64_t bytes;
    if (symbol->definition && parse_integer(operands, &bytes)) {
        if (!symbol->is_label)
            metrics_set(&symbol->definition->stated_metrics, METRIC_BYTES, bytes);
        else if (symbol->definition->kind == DEFINITION_FUNCTION)
            assembly_set_metric(scanner->assembly, symbol->definition, COLD_BYTES_METRIC, bytes);
    }
    /* A symbol's size follows its last line. */
    if (scanner->function && symbol == scanner->function->symbol) {
        scanner->function = NULL;
        scanner->position = NULL;
    }
    if (scanner->data && symbol == scanner->data->symbol)
        scanner->data = NULL;
}

/* function may be NULL. */
static void add_note(Scanner *scanner, Definition *function, Text statement) {
    if (!function)
        return;
    AssemblyRow row = scanner_row(scanner, ROW_NOTE, statement);
    row.shown = SHOWN_METADATA;
    assembly_add_row(scanner->assembly, function, row);
}

/* Defines a name by one directive, without ending the data that is being read around it. */
static Definition *define_by_directive(Scanner *scanner, Text name, Text statement) {
    Definition *interrupted = scanner->data;
    scanner_open_data(scanner, name);
    Definition *data = scanner->data;
    data->section = TEXT("symbols");
    assembly_add_row(scanner->assembly, data, scanner_row(scanner, ROW_DIRECTIVE, statement));
    scanner->data = interrupted;
    return data;
}

void scanner_take_assignment(Scanner *scanner, Text name, Text value, Text statement) {
    Assembly *assembly = scanner->assembly;
    const AssemblySymbol *symbol = assembly_symbol(assembly, name);
    const Text suffix = text_from(name, text_find_last(name, '.'));
    int64_t address;
    const bool is_local_alias = !text_equal(symbol->name.raw, name);
    if (is_local_alias || !name.length)
        return;
    /* These only serve the linker or debug info. */
    if (word_in(name, "@feat.00 .LVU# Lset# amdgpu.max_*"))
        return;
    if (word_in(suffix, ".num_* .numbered_sgpr .private_seg_size .uses_* .has_*")) {
        add_note(scanner, scanner->latest_function, statement); /* AMD's counts of resources */
    } else if (text_is(suffix, ".jit") && parse_integer(value, &address)) {
        handle_map_set(assembly->arena, &assembly->addresses, (uint64_t)address, symbol->name.id);
    } else if (text_is(value, ".") || text_is(value, ". + 0") ||
               word_in(name, ".Lfunc_begin# $func_begin#")) {
        scanner_take_label(scanner, name, TEXT(""));
    } else {
        define_by_directive(scanner, name, statement)->alias_of = without_quotes(value);
    }
}

static void take_common(Scanner *scanner, Text directive, Text operands, Text statement) {
    if (text_is(directive, ".zerofill")) {
        /* Mach-O's segment and section precede the name. */
        take_field(&operands);
        take_field(&operands);
    }
    const Text name = without_quotes(take_field(&operands));
    if (!name.length)
        return;
    assembly_symbol(scanner->assembly, name)->flags |= SYMBOL_OBJECT | SYMBOL_SIZED;
    Definition *data = define_by_directive(scanner, name, statement);
    int64_t bytes;
    if (parse_integer(take_field(&operands), &bytes))
        metrics_set(&data->stated_metrics, METRIC_BYTES, bytes);
}

static void take_note(Scanner *scanner, Text directive, Text statement) {
    if (text_is(directive, ".cfi_startproc") && !scanner->unfinished_line)
        scanner->unfinished_line = scanner->raw_line;
    if (text_is(directive, ".cfi_endproc"))
        scanner->unfinished_line = 0;
    if (text_is(directive, ".def"))
        scanner->assembly->for_windows = true;
    if (scanner->section.kind == SECTION_CODE)
        add_note(scanner, scanner->function, statement);
}

/* LLVM pads the end of AMD's code against prefetching. */
static bool is_final_padding(const Scanner *scanner, Text directive) {
    if (scanner->function || scanner->section.kind != SECTION_CODE)
        return false;
    return text_is(directive, ".fill") && text_starts_with(scanner->alignment, ".p2alignl");
}

static void take_content(Scanner *scanner, Text statement, Text comment) {
    AssemblyRow row = scanner_row(scanner, ROW_DIRECTIVE, statement);
    row.comment = comment;
    scanner_add_content(scanner, row);
}

/* False if it is no directive about the source or the compiler. */
static bool take_source_directive(Scanner *scanner, Text directive, Text operands) {
    Assembly *assembly = scanner->assembly;
    if (text_is(directive, ".loc")) {
        scanner->position = positions_read_loc(assembly, operands);
    } else if (text_is(directive, ".cv_loc")) {
        take_field(&operands); /* CodeView numbers the function first */
        scanner->position = positions_read_loc(assembly, operands);
    } else if (text_is(directive, ".cv_file")) {
        /* CodeView's checksum is a second string, which would pass for the name after a folder. */
        const size_t quote = text_find(operands, "\"");
        const size_t end = quote + quoted_length(text_from(operands, quote));
        positions_read_file(assembly, text_slice(operands, 0, end));
    } else if (text_is(directive, ".file")) {
        positions_read_file(assembly, operands);
    } else if (text_is(directive, ".ident")) {
        assembly->unit->compiler = without_quotes(operands);
    } else {
        return false;
    }
    return true;
}

/* False if it is no directive that defines or describes a symbol. */
static bool take_naming_directive(Scanner *scanner, Text directive, Text operands, Text statement) {
    if (word_in(directive, ".comm .lcomm .zerofill .tbss .amdgpu_lds")) {
        take_common(scanner, directive, operands, statement);
    } else if (word_in(directive, ".set .equ .equiv .thumb_set") && text_contains(operands, ",")) {
        const Text name = without_quotes(take_field(&operands));
        scanner_take_assignment(scanner, name, operands, statement);
    } else if (word_in(directive, ".type .size .globl .global .weak .weak_def* .weak_reference "
                                  ".hidden .internal .private_extern .protected .other")) {
        take_symbol_directive(scanner, directive, operands);
    } else {
        return false;
    }
    return true;
}

/* False, with nothing done, for an unknown directive in a section that is compared. */
static bool take_known_directive(Scanner *scanner, Text statement, Text comment) {
    Text operands = statement;
    const Text directive = take_field(&operands);
    const bool is_ignored = scanner->section.kind == SECTION_IGNORED;
    /* With debug info, this is most of a file. */
    if (is_ignored &&
        word_in(directive, ".byte .uleb128 .long .quad .value .short .string .asciz .sleb128"))
        return true;
    if (take_source_directive(scanner, directive, operands))
        return true;
    if (take_section_directive(scanner, directive, operands))
        return true;
    if (take_naming_directive(scanner, directive, operands, statement))
        return true;
    if (is_ignored || is_final_padding(scanner, directive))
        return true;
    const bool is_file_option = !scanner->function && text_is(directive, ".option");
    if (word_in(directive, ".p2align* .align .balign*"))
        scanner->alignment = statement;
    else if (is_file_option || word_in(directive, NOTE_DIRECTIVES))
        take_note(scanner, directive, statement);
    else if (word_in(directive, DATA_DIRECTIVES))
        take_content(scanner, statement, comment);
    else
        return false;
    return true;
}

void scanner_take_directive(Scanner *scanner, Text statement, Text comment) {
    if (text_starts_with(statement, ".macro"))
        scanner->macro_depth++;
    if (text_starts_with(statement, ".endm") && scanner->macro_depth)
        scanner->macro_depth--;
    if (take_known_directive(scanner, statement, comment)) {
        scanner->is_assembly = true;
    } else {
        unit_count_opaque(scanner->assembly->unit, scanner->raw_line);
        take_content(scanner, statement, comment);
    }
}
