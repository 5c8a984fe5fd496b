/* module.c: what a module holds outside its globals. All of that is compared, but for what is known
 * to leave the code alone. */
#include "engine/formats/common/fields.h"
#include "engine/formats/llvm/listing/lister.h"
#include "engine/listing/print.h"

const char LLVM_ASSEMBLY_ITEM[] = "module asm";

/* They concern debug info or the linker's optimizer, or repeat each function's attributes. */
static bool is_idle_flag(Text name) {
    static const char *const spaced[] = {"Dwarf Version", "Debug Info Version", "SDK Version"};
    for (size_t i = 0; i < COUNT_OF(spaced); i++)
        if (text_is(name, spaced[i]))
            return true;
    return word_in(name, "CodeView* DWARF64 debug-info-* uwtable frame-pointer "
                         "EnableSplitLTOUnit ThinLTO UnifiedLTO LTOPostLink julia.*");
}

/* Some versions of clang write what others leave out. */
static bool is_default(Text name, Text value) {
    if (text_is(name, "wchar_size"))
        return text_is(value, "i32 4");
    return text_is(value, "i32 0") &&
           word_in(name, "branch-* sign-return-address* guarded-control-stack ptrauth-* "
                         "aarch64-elf-pauthabi-* nvvm-reflect-* cf-protection-*");
}

/* These name the compiler or the sources, or are listed with the functions that they name. */
#define IDLE_METADATA                                                                              \
    "llvm.module.flags llvm.dbg.* llvm.ident llvm.commandline llvm.errno.tbaa llvm.gcov "          \
    "llvm.asan.globals llvm.pseudo_probe_desc nvvm.annotations nvvmir.version opencl.* "           \
    "omp_offload.info julia.*"

typedef struct {
    Text name, value;
    Weight weight;
} Flag;

/* A flag reads !{behaviour, name, value}. */
static bool read_flag(Text node, Flag *flag) {
    size_t position = 0;
    Text behaviour;
    if (!llvm_metadata_next(node, &position, &behaviour))
        return false;
    if (!llvm_metadata_next(node, &position, &flag->name))
        return false;
    return llvm_metadata_next(node, &position, &flag->value);
}

/* Takes the next flag that matters off !llvm.module.flags. */
static bool next_flag(const LlvmModule *module, size_t *position, Flag *flag) {
    const Text flags = llvm_metadata_named(module, "llvm.module.flags");
    for (Text reference; llvm_metadata_next(flags, position, &reference);) {
        if (!read_flag(llvm_metadata_node(module, llvm_metadata_number(reference)), flag))
            continue;
        const Text name = without_quotes(text_from(flag->name, 1));
        const bool is_profile =
            text_is(name, "CG Profile") || text_contains(name, "ProfileSummary");
        flag->weight = is_profile ? WEIGHT_FACT : WEIGHT_CODE;
        if (!is_default(name, flag->value) && !is_idle_flag(name))
            return true;
    }
    return false;
}

static bool names_code_metadata(const LlvmModule *module, Text name, Text *node) {
    if (word_in(name, IDLE_METADATA))
        return false;
    SCOPED(buffer_release) Buffer spelt = {0};
    buffer_add_text(&spelt, name);
    *node = llvm_metadata_named(module, buffer_string(&spelt));
    return llvm_metadata_first(*node).length > 0;
}

/* Private data that goes into the object file, although no code need name it. */
static bool is_free_data(const LlvmGlobal *global) {
    if (!llvm_is_dependency(global) || llvm_holds_only_positions(global))
        return false;
    return !global->address_taken && !text_is(global->section, "llvm.metadata");
}

bool llvm_has_flags(const LlvmModule *module) {
    if (module->triple.length || next_flag(module, &(size_t){0}, &(Flag){0}))
        return true;
    for (uint32_t i = 0; i < module->named_metadata.texts.count; i++)
        if (names_code_metadata(module, module->named_metadata.texts.items[i], &(Text){0}))
            return true;
    for (uint32_t i = 0; i < module->global_count; i++)
        if (is_free_data(&module->globals[i]))
            return true;
    return false;
}

/* The vendor tells who built the compiler, and so does the version after "msvc". */
static void list_target(Lister *lister) {
    SCOPED(buffer_release) Buffer target = {0};
    for (Text rest = lister->module->triple, part; text_split(&rest, '-', &part);) {
        if (word_in(part, "pc unknown conda redhat suse alpine w64"))
            continue;
        if (target.length)
            buffer_add_byte(&target, '-');
        buffer_add_text(&target, text_starts_with(part, "msvc") ? TEXT("msvc") : part);
    }
    if (!target.length)
        return;
    listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
    list_word(lister, WORD_KEYWORD, TEXT("target"), 0);
    list_word(lister, WORD_LITERAL, buffer_finish(&target, lister->arena), TOKEN_SPACED);
}

static int compare_flags(const void *left, const void *right) {
    return text_compare(((const Flag *)left)->name, ((const Flag *)right)->name);
}

static void list_flags(Lister *lister) {
    VECTOR(Flag) flags = {0};
    size_t position = 0;
    for (Flag flag; next_flag(lister->module, &position, &flag);)
        VECTOR_PUSH(lister->arena, &flags, flag);
    VECTOR_SORT(&flags, compare_flags);
    for (uint32_t i = 0; i < flags.count; i++) {
        const Flag *flag = &flags.items[i];
        lister->weight = flag->weight;
        listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
        list_word(lister, WORD_STRING, flag->name, 0);
        if (llvm_metadata_number(flag->value) != LLVM_NONE)
            list_node(lister, flag->value, flag->weight, TOKEN_SPACED);
        else
            list_word(lister, WORD_LITERAL, flag->value, TOKEN_SPACED);
    }
    lister->weight = WEIGHT_CODE;
}

static void list_named_metadata(Lister *lister) {
    const TextVector *names = &lister->module->named_metadata.texts;
    for (uint32_t i = 0; i < names->count; i++) {
        Text node;
        if (!names_code_metadata(lister->module, names->items[i], &node))
            continue;
        size_t position = 0;
        for (Text member; llvm_metadata_next(node, &position, &member);) {
            listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
            list_word(lister, WORD_KEYWORD, names->items[i], 0);
            list_node(lister, member, WEIGHT_CODE, TOKEN_SPACED);
        }
    }
}

typedef struct {
    uint64_t hash;
    const LlvmGlobal *global;
} FreeData;

static int compare_free_data(const void *left, const void *right) {
    return field_order(((const FreeData *)left)->hash, ((const FreeData *)right)->hash);
}

/* By content, since its place follows the order of the functions. */
static void list_free_data(Lister *lister) {
    const LlvmModule *module = lister->module;
    VECTOR(FreeData) found = {0};
    for (uint32_t i = 0; i < module->global_count; i++) {
        const LlvmGlobal *global = &module->globals[i];
        const bool is_retained = lister->unit->retentions[i] && global->section.length &&
                                 llvm_is_dependency(global) && !llvm_holds_only_positions(global);
        if (!is_free_data(global) && !is_retained)
            continue;
        SCOPED(arena_release) Arena scratch = {0};
        VECTOR_PUSH(lister->arena, &found,
                    (FreeData){llvm_hash_global(&scratch, lister->unit, i), global});
    }
    /* The words of those listings are not this one's. */
    lister->unit->listing_count++;
    VECTOR_SORT(&found, compare_free_data);
    for (uint32_t i = 0; i < found.count; i++)
        list_unnamed_dependency(lister, found.items[i].global);
}

void list_module_item(Lister *lister, Text item) {
    const LlvmModule *module = lister->module;
    if (text_is(item, LLVM_ASSEMBLY_ITEM)) {
        const Location start = source_locate(&module->source, module->assembly[0].start);
        lister->builder = listing_begin(lister->arena, start.line, LAYOUT_PLAIN);
        for (uint32_t i = 0; i < module->assembly_count; i++) {
            listing_open_line(lister->builder, LINE_HEADER, SHOWN_ALWAYS, 0);
            list_span(lister, module->assembly[i], NULL, 0);
        }
        return;
    }
    lister->builder = listing_begin(lister->arena, 1, LAYOUT_PLAIN);
    list_target(lister);
    list_flags(lister);
    list_named_metadata(lister);
    list_free_data(lister);
}
