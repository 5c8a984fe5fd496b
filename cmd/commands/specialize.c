/* specialize.c: irlens specialize. */
#include "engine/rewrite/specialize.h"
#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/base/destination.h"
#include "engine/base/files.h"
#include "engine/listing/names.h"
#include "engine/run/loaded_cases.h"

/* By its demangled name. *count tells how many have that name. */
static const LlvmGlobal *find_demangled(Arena *arena, const LlvmModule *module,
                                        NearestName *nearest, Text name, uint32_t *count) {
    const LlvmGlobal *found = NULL;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const LlvmGlobal *global = &module->globals[module->functions[i].global];
        if (!global->defined)
            continue;
        const Text qualified = name_qualified(arena, global->name);
        if (qualified.length)
            nearest_name_offer(nearest, qualified);
        if (text_equal(qualified, name)) {
            found = global;
            ++*count;
        }
    }
    return found;
}

static const LlvmFunction *find_function(Arena *arena, const LlvmModule *module, Text name,
                                         Error *error) {
    const char *path = module->source.path;
    NearestName nearest = {name};
    uint32_t count = 0;
    const LlvmGlobal *found = llvm_resolve_alias(module, llvm_find_global(module, name));
    if (!found)
        found = find_demangled(arena, module, &nearest, name, &count);
    if (count > 1) {
        error_in_file(error, path, "%u functions are called '%.*s'; give the symbol of one", count,
                      TEXT_FORMAT(name));
        return NULL;
    }
    if (!found || !found->defined || found->function == LLVM_NONE) {
        error_in_file(error, path, "no function '%.*s' is defined%s%.*s", TEXT_FORMAT(name),
                      nearest.name.length ? "; the nearest is " : "", TEXT_FORMAT(nearest.name));
        return NULL;
    }
    return &module->functions[found->function];
}

static int read_known(const Arguments *arguments, HandleVector *known) {
    const char *list = arguments_value(arguments, "known", "");
    Text rest = text_of(list);
    for (Text item; text_split(&rest, ',', &item);) {
        uint64_t position;
        if (!text_to_unsigned(text_trim(item), &position) || position > UINT16_MAX)
            return usage_error(arguments, "--known takes positions from 0, such as 0,1, not '%s'",
                               list);
        VECTOR_PUSH(arguments->arena, known, (uint32_t)position);
    }
    return EXIT_FINE;
}

static bool read_case(const Arguments *arguments, const char *path, SpecializeRequest *request,
                      Error *error) {
    Arena *arena = arguments->arena;
    FileSet set = {0};
    bounds_add_given(arena, &set.bounds, arena_copy_text(arena, path_folder(text_of(path))).bytes);
    const CommitFile inputs = {.path = path_base_name(text_of(path)),
                               .role = ROLE_INPUTS,
                               .origin = path,
                               .may_be_pipe = true};
    LoadedCases loaded;
    if (!settings_read(arena, NULL, &set.settings, error) ||
        !cases_load(arena, &set, &inputs, &loaded, error))
        return false;
    const CaseFile file = loaded.file;
    const char *name = arguments_value(arguments, "case", NULL);
    if (!name && file.cases.count != 1)
        return error_in_file(error, path, "it has %u cases; choose one with --case",
                             file.cases.count);
    const Case *chosen = name ? cases_find(&file, text_of(name), error) : file.cases.items;
    if (!chosen)
        return false;
    if (chosen->mistake.length)
        return cases_blame(&file, chosen, chosen->mistake, error);
    request->arguments = chosen;
    if (!arguments_flag(arguments, "known"))
        request->known = chosen->known;
    return true;
}

static bool make_residual(const Arguments *arguments, SpecializeRequest *request, Buffer *text,
                          Residual *residual, Error *error) {
    const LlvmModule *module = llvm_load_file(arguments->arena, arguments->operands[0], error);
    if (!module)
        return false;
    const Text name = text_of(arguments_value(arguments, "function", NULL));
    request->function = find_function(arguments->arena, module, name, error);
    if (!request->function)
        return false;
    const char *inputs = arguments_value(arguments, "inputs", NULL);
    if (inputs && !read_case(arguments, inputs, request, error))
        return false;
    return specialize(arguments->arena, module, request, text, residual, error);
}

/* One variable of the source can be several phis, so each reason is told once. */
static void print_pins(Arena *arena, const Residual *residual) {
    Interner told = {0};
    for (uint32_t i = 0; i < residual->pins.count; i++) {
        const Text reason = residual->pins.items[i].reason;
        const uint32_t known = told.texts.count;
        if (interner_add(arena, &told, reason) == known)
            print_message("%s", reason.bytes);
    }
}

static bool save(const Arguments *arguments, const char *path, Text module, Error *error) {
    Overwriting overwriting = {.force = arguments_flag(arguments, "force"),
                               .inputs = arguments_values(arguments, "inputs")};
    VECTOR_PUSH(arguments->arena, &overwriting.inputs, text_of(arguments->operands[0]));
    return destination_write_file(&overwriting, path, specialize_wrote, module, error);
}

static int run(const Arguments *arguments) {
    const char *name = arguments_value(arguments, "function", NULL);
    const char *output = arguments_value(arguments, "out", NULL);
    if (!name || !output)
        return usage_error(arguments, "expected --function NAME and -o OUT");
    const bool needs_inputs =
        arguments_flag(arguments, "known") || arguments_flag(arguments, "case");
    if (needs_inputs && !arguments_flag(arguments, "inputs"))
        return usage_error(arguments, "--case and --known need --inputs");
    SpecializeRequest request = {0};
    if (read_known(arguments, &request.known) != EXIT_FINE)
        return EXIT_BAD_INPUT;
    if (!arguments_number(arguments, "max-states", &request.state_limit))
        return EXIT_BAD_INPUT;

    WORKING_ON_FILE(text_of(arguments->operands[0]));
    SCOPED(buffer_release) Buffer text = {0};
    Residual residual;
    Error error;
    if (!make_residual(arguments, &request, &text, &residual, &error))
        return print_error(&error);
    const bool to_stdout = strcmp(output, "-") == 0;
    if (!to_stdout && !save(arguments, output, buffer_text(&text), &error))
        return print_error(&error);
    print_pins(arguments->arena, &residual);
    print_message("Specialized %s: %u state%s became %u block%s.", name, residual.state_count,
                  plural_ending(residual.state_count), residual.blocks.count,
                  plural_ending(residual.blocks.count));
    return to_stdout ? print_result(&text, EXIT_FINE) : EXIT_FINE;
}

const Command specialize_command = {
    .name = "specialize",
    .operands = "FILE",
    .summary = "partially evaluate a function, such as an interpreter on a fixed program",
    .description =
        "Writes the module with one function partially evaluated. The value that is passed\n"
        "to irlens_concrete must be constant, and so becomes all that it is computed\n"
        "from. The function keeps its signature. If a hint depends on a dynamic value,\n"
        "the error shows the chain that leads to it.\n",
    .example = "irlens specialize toy.ll --function run -o toy.residual.ll\n"
               "irlens specialize vm.ll --function interpret --inputs vm.inputs.json \\\n"
               "    --case fibonacci --known 0,1 -o fibonacci.ll\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .options =
        (const Option[]){
            {"function", 0, "NAME", "the function: its symbol or demangled name"},
            {"out", 'o', "OUT", "where the module goes; - for stdout"},
            {"inputs", 0, "FILE", "recorded inputs that give the known arguments"},
            {"case", 0, "NAME", "which of their cases"},
            {"known", 0, "N,...",
             "the positions of the known arguments, from 0 (default: the case's `known`)"},
            {"max-states", 0, "N", "give up beyond this many states (default 200k)"},
            OPTION_FORCE,
            {0}},
    .run = run,
};
